// Answers a query from a hub table: the best hub is the one nearest to both ends together.
#include "path/hubs.h"

/// Goes through the labels by which a path may go on after an arc: the node's own, then a run of the rest.
typedef struct taut_labels {
    const label *at, *next;
    ptrdiff_t stride;
    uint32_t left;
    int32_t limit; ///< Of a label's heading, times the stride.
} taut_labels;

static inline taut_labels labels_after(const label_side *side, arc step) {
    const label *own = &side->packed[side->first[step.to]];
    uint32_t rest = side->first[step.to + 1] - side->first[step.to] - 1;
    if (step.onward < AGAINST_WALLS) return (taut_labels){own, own + 1, 1, rest, step.onward};
    return (taut_labels){own, own + rest, -1, rest, -step.onward};
}

static inline bool next_label(taut_labels *labels) {
    if (labels->left-- == 0 || labels->next->leaving * labels->stride > labels->limit) return false;
    labels->at = labels->next;
    labels->next += labels->stride;
    return true;
}

/// A node on the way to a hub always has a label for it, and all but always a taut one.
static const label *find_label(const label_side *side, arc step, uint32_t hub) {
    taut_labels labels = labels_after(side, step);
    labels.limit = LAST_HEADING;
    while (labels.at->hub != hub && next_label(&labels)) continue;
    return labels.at;
}

/// Adds the nodes from the end of `step` to the hub. One with BY_LINK is linked to the one before it.
static void climb(graph *ways, const label_side *side, arc step, uint32_t hub, index_array *route) {
    for (uint32_t by_link = 0; !ways->failed;) {
        const label *next = find_label(side, step, hub);
        ways->failed = !array_push(ways->memory, route, step.to | by_link);
        if (next->step == LABEL_AT_HUB) return;
        by_link = next->step == LABEL_BY_LINK ? BY_LINK : 0;
        step = by_link ? (arc){0, step.to ^ 1, 0, 0}
                       : ways->arcs.items[ways->nodes.items[step.to].arcs.first + next->step];
    }
}

/// Turns round the half of a route that was climbed from the goal, and drops its copy of the hub.
static void turn_round(index_array *route, uint32_t middle) {
    route->count--;
    for (uint32_t i = middle; i < route->count; i++)
        route->items[i] = (route->items[i] & ~BY_LINK) | (route->items[i + 1] & BY_LINK);
    for (uint32_t low = middle, high = route->count - 1; low < high; low++, high--) {
        uint32_t swapped = route->items[low];
        route->items[low] = route->items[high];
        route->items[high] = swapped;
    }
}

static void look_from(graph *ways, mesh_point end, arc_array *out) {
    const hub_table *table = ways->table;
    bool is_listed = true;
    graph_fan(ways, end);
    for (uint32_t i = 0; i < ways->fan.count; i++) is_listed &= table->is_listed[ways->fan.items[i]];
    if (is_listed)
        graph_look_up(ways, end, table->sightings, table->first_sighting, out);
    else
        graph_look(ways, end, ALL_THE_WAY, out);
}

/// Notes how far each hub is from the goal. It stays noted until the goal changes.
static void note_goal(graph *ways, mesh_point goal) {
    hub_table *table = ways->table;
    if (table->goal.face == goal.face && same_point(table->goal.at, goal.at)) return;
    for (uint32_t i = 0; i < table->noted.count; i++) table->to_hub[table->noted.items[i]] = FAR;
    uint32_t count = table->noted.count = 0, *noted = table->noted.items;
    uint64_t *to_hub = table->to_hub;
    table->goal.face = NONE;
    look_from(ways, goal, &table->from_goal);
    if (ways->failed) return;
    for (uint32_t i = 0; i < table->from_goal.count; i++) {
        arc step = table->from_goal.items[i];
        taut_labels labels = labels_after(&table->sides[table->side_count - 1], step);
        do {
            uint32_t hub = labels.at->hub;
            uint64_t weight = step.weight + labels.at->weight, before = to_hub[hub];
            noted[count] = hub;
            count += (before == FAR) & (weight < FAR);
            table->last_arc[hub] = weight < before ? i : table->last_arc[hub];
            to_hub[hub] = weight < before ? weight : before;
        } while (next_label(&labels));
    }
    table->noted.count = count;
    table->goal = goal;
}

void hub_table_search(graph *ways, search *query) {
    const hub_table *table = ways->table;
    note_goal(ways, query->root);
    look_from(ways, query->tip, &query->from_tip);
    if (ways->failed) return;
    uint64_t best = query->best;
    uint32_t hub = NONE, first = 0;
    for (uint32_t i = 0; i < query->from_tip.count; i++) {
        arc step = query->from_tip.items[i];
        taut_labels labels = labels_after(&table->sides[0], step);
        do {
            uint64_t weight = step.weight + labels.at->weight + table->to_hub[labels.at->hub];
            if (weight >= best) continue;
            best = weight;
            hub = labels.at->hub;
            first = i;
        } while (next_label(&labels));
    }
    if (hub == NONE) return;
    query->best = best;
    climb(ways, &table->sides[0], query->from_tip.items[first], hub, &query->route);
    uint32_t middle = query->route.count;
    climb(ways, &table->sides[table->side_count - 1], table->from_goal.items[table->last_arc[hub]], hub,
          &query->route);
    if (!ways->failed) turn_round(&query->route, middle);
}
