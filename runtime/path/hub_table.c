// Answers a query from a hub table: the best hub is the one that is nearest to both ends together.
#include "path/hub_table.h"

enum { WORK_PER_RUN = 30, WORK_PER_LABEL = 2, WORK_PER_STORED_LABEL = 4, WORK_PER_ROUTE_NODE = 40 };

void hub_table_free(const skulk_allocator *memory, hub_table *table) {
    array_free(memory, &table->nodes);
    array_free(memory, &table->labels);
    view_index_free(memory, &table->views);
}

void hub_ways_free(const skulk_allocator *memory, hub_ways *ways) {
    array_free(memory, &ways->of_hub);
    array_free(memory, &ways->hubs);
    array_free(memory, &ways->arcs);
}

void hub_query_free(const skulk_allocator *memory, hub_query *query) {
    hub_ways_free(memory, &query->to_goal);
    array_free(memory, &query->from_start);
    query->has_goal = false;
}

/// Empties `ways`, and makes room for `hub_count` hubs.
static bool clear_ways(const skulk_allocator *memory, hub_ways *ways, uint32_t hub_count) {
    for (uint32_t i = 0; i < ways->hubs.count; i++)
        ways->of_hub.items[ways->hubs.items[i]].weight = UNREACHED;
    ways->hubs.count = 0;
    ways->arcs.count = 0;

    // add_ways writes one hub past the last.
    if (!array_reserve(memory, &ways->hubs, (size_t)hub_count + 1)) return false;
    if (!array_reserve(memory, &ways->of_hub, hub_count)) return false;
    while (ways->of_hub.count < hub_count)
        ways->of_hub.items[ways->of_hub.count++] = (hub_way){.weight = UNREACHED};
    return true;
}

/// Adds the ways that start with one of the place's arcs. Returns how many labels it read.
static inline uint32_t add_ways(hub_ways *ways, const hub_table *table, uint32_t side, uint32_t arc_index) {
    taut_labels labels = hub_table_labels_after(table, side, ways->arcs.items[arc_index]);
    uint32_t *hubs = ways->hubs.items;
    uint32_t hub_count = ways->hubs.count;

    // Whether a way is lighter is a toss-up, so the loop's body has no branch.
    const hub_label *label = labels.label;
    for (; label->key <= labels.limit; label++) {
        uint32_t hub = label->key & HUB_NODE_MASK;
        hub_way *known = &ways->of_hub.items[hub];
        hub_way way = {labels.base + label->weight, arc_index, (uint32_t)(label - table->labels.items)};

        hubs[hub_count] = hub;
        hub_count += (known->weight == UNREACHED) & (way.weight < UNREACHED);
        const hub_way *lighter = way.weight < known->weight ? &way : known;
        *known = *lighter;
    }
    ways->hubs.count = hub_count;
    return (uint32_t)(label - labels.label);
}

bool hub_ways_find(hub_ways *ways, const hub_table *table, graph *graph, path_scratch *scratch,
                   const point_sides *sides, uint32_t side, int64_t most_work) {
    int64_t work_limit = most_work ? scratch->work + most_work : INT64_MAX;
    scratch->failed |= !clear_ways(scratch->memory, ways, table->nodes.count);
    if (scratch->failed) return false;

    for (uint32_t i = 0; i < sides->count; i++) {
        sweep sweep = {.arcs = &ways->arcs, .most_cones = (uint32_t)(most_work / WORK_PER_CONE)};
        view_index_sweep(&table->views, graph, scratch, sides->places[i], &sweep);
        if (sweep.was_cut_short || scratch->failed) return false;
    }

    for (uint32_t i = 0; i < ways->arcs.count; i++) {
        if (scratch->work > work_limit) return false;
        scratch->work += WORK_PER_RUN + WORK_PER_STORED_LABEL * (int64_t)add_ways(ways, table, side, i);
    }
    return true;
}

/// All the labels of a node for one direction of travel.
static taut_labels labels_of(const hub_table *table, uint32_t side, uint32_t id, uint32_t direction) {
    uint16_t loosest = direction == HUB_WITH_WALLS ? AGAINST_WALLS - 1 : AGAINST_WALLS;
    return hub_table_labels_after(table, side, (arc){.to = id, .onward = loosest});
}

void hub_table_note_hub(const hub_table *table, uint32_t id, index_array *nodes, int64_t *work) {
    // A hub is the node that has the label which leads no further.
    taut_labels labels = labels_of(table, HUB_OUTBOUND, id, HUB_WITH_WALLS);
    const hub_label *label = labels.label;
    for (; label->key <= labels.limit; label++) {
        bool is_own = hub_label_ahead(label) == table->nodes.items[id].ahead[HUB_WITH_WALLS];
        if (is_own && label->next == HUB_END) nodes->items[label->key & HUB_NODE_MASK] = id;
    }
    *work += WORK_PER_RUN + WORK_PER_LABEL * (label - labels.label);
}

bool hub_ways_is_needless(const hub_ways *ways, const hub_table *table, uint32_t side, uint32_t hub,
                          uint32_t id, int64_t *work) {
    const hub_way *of_hub = ways->of_hub.items;
    uint32_t other_side = side == HUB_OUTBOUND ? HUB_INBOUND : HUB_OUTBOUND;
    for (uint32_t direction = HUB_WITH_WALLS; direction <= HUB_AGAINST_WALLS; direction++) {
        taut_labels labels = labels_of(table, other_side, id, direction);
        for (const hub_label *label = labels.label; label->key <= labels.limit; label++) {
            uint32_t higher = label->key & HUB_NODE_MASK;
            *work += WORK_PER_LABEL;
            if (higher < hub && of_hub[higher].weight + labels.base + label->weight <= of_hub[hub].weight)
                return true;
        }
    }
    return false;
}

/// Appends the nodes of a way, from its first to the hub.
static void append_way(const hub_table *table, path_scratch *scratch, uint32_t side, arc first,
                       uint32_t label_index, index_array *route) {
    uint32_t id = first.to;
    uint32_t direction = hub_direction(first.onward);
    uint32_t flags = 0;

    // No way passes a node twice. A table from a file is not trusted to keep to that.
    for (uint32_t steps = 0; steps <= table->nodes.count; steps++) {
        if (!array_reserve(scratch->memory, route, (size_t)route->count + HUB_LONGEST_CHAIN)) {
            scratch->failed = true;
            return;
        }

        // Follow the chain to the node that has the label.
        const hub_label *label = &table->labels.items[label_index];
        uint32_t ahead = table->nodes.items[id].ahead[direction];
        route->items[route->count++] = id | flags;
        for (; ahead > hub_label_ahead(label); ahead--) {
            id = direction == HUB_WITH_WALLS ? id + 1 : id - 1;
            route->items[route->count++] = id;
        }
        if (label->next == HUB_END) return;

        id = label->next & HUB_NODE_MASK;
        flags = label->next & BY_LINK;
        direction = hub_next_direction(label->next);
        label_index = table->nodes.items[id].runs[side][direction] + hub_next_index(label->next);
    }
}

/// Turns round the half of a route that was followed from the goal, and drops its copy of the hub.
static void reverse_second_half(index_array *route, uint32_t middle) {
    uint32_t *nodes = route->items;
    route->count--;
    for (uint32_t i = middle; i < route->count; i++)
        nodes[i] = (nodes[i] & ~BY_LINK) | (nodes[i + 1] & BY_LINK);

    for (uint32_t low = middle, high = route->count - 1; low < high; low++, high--) {
        uint32_t swapped = nodes[low];
        nodes[low] = nodes[high];
        nodes[high] = swapped;
    }
}

static void find_ways_to_goal(const hub_table *table, graph *graph, hub_query *query, path_scratch *scratch,
                              mesh_point goal) {
    if (query->has_goal && query->goal.face == goal.face && same_point(query->goal.at, goal.at)) {
        scratch->work += query->goal_work;
        return;
    }

    int64_t work_before = scratch->work;
    point_sides sides = {{goal}, 1};
    query->has_goal = hub_ways_find(&query->to_goal, table, graph, scratch, &sides, HUB_INBOUND, 0);
    query->goal = goal;
    query->goal_work = scratch->work - work_before;
}

void hub_table_find_route(const hub_table *table, graph *graph, hub_query *query, path_scratch *scratch,
                          mesh_point start, mesh_point goal, uint64_t *weight, index_array *route) {
    find_ways_to_goal(table, graph, query, scratch, goal);
    query->from_start.count = 0;
    view_index_sweep(&table->views, graph, scratch, start, &(sweep){.arcs = &query->from_start});
    if (scratch->failed) return;

    const hub_way *to_goal = query->to_goal.of_hub.items;
    hub_way best = {*weight, NONE, NONE};
    for (uint32_t i = 0; i < query->from_start.count; i++) {
        taut_labels labels = hub_table_labels_after(table, HUB_OUTBOUND, query->from_start.items[i]);
        const hub_label *label = labels.label;
        for (; label->key <= labels.limit; label++) {
            uint64_t whole = labels.base + label->weight + to_goal[label->key & HUB_NODE_MASK].weight;
            if (whole < best.weight) best = (hub_way){whole, i, (uint32_t)(label - table->labels.items)};
        }
        scratch->work += WORK_PER_RUN + WORK_PER_LABEL * (label - labels.label);
    }
    if (best.label == NONE) return;

    hub_way rest = to_goal[table->labels.items[best.label].key & HUB_NODE_MASK];
    if (rest.weight >= UNREACHED) return;
    *weight = best.weight;

    append_way(table, scratch, HUB_OUTBOUND, query->from_start.items[best.arc], best.label, route);
    uint32_t middle = route->count;
    append_way(table, scratch, HUB_INBOUND, query->to_goal.arcs.items[rest.arc], rest.label, route);
    if (!scratch->failed) reverse_second_half(route, middle);
    scratch->work += WORK_PER_ROUTE_NODE * (int64_t)route->count;
}
