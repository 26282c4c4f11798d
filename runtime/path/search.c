#include "path/search.h"

#include "path/heap.h"

enum { REQUEUES_PER_STEP = 8, SHORTEST_REACH = 1 << 20, LONG_REACH = ALL_THE_WAY / 4 };
/// Each search takes the bearings of all link ends, so with more links it does without landmarks.
enum { MOST_LINKS_FOR_LANDMARKS = 2048 };

typedef struct visit {
    uint64_t weight; ///< From the root.
    uint32_t parent; ///< Perhaps with BY_LINK; NONE next to the root.
    uint16_t onward;
    bool is_open;
    bool sees_tip;
} visit;

struct search_tree {
    mesh_point root; ///< Has no face while the tree is empty.
    /// It has looked only this far from each node, so it is sure only of ways that are no longer. Thus a
    /// short trip across a vast hall costs no more than in a small one.
    int32_t reach;
    uint32_t uses;
    /// Steps taken, and nodes queued anew for another tip. Once those are more, it stops aiming at tips.
    uint64_t steps, requeued;
    bool is_aimless;
    ARRAY(visit) visits; ///< For each node.
    index_array touched;
    sort_array open;
};

/// Bounds on the weight from any node to the tip: by the straight line, and by the landmarks.
typedef struct guess {
    ipoint tip;
    double rate;
    uint64_t by_shortcut; ///< The least that a way by a link can weigh, if that beats the straight line.
    landmarks *marks;
    bearing tip_bearing;
    uint64_t by_link; ///< The least that a way by any link can weigh.
    bool came_near;   ///< A node that sees the tip has been reached more cheaply.
} guess;

void search_tree_clear(search_tree *tree) {
    if (!tree) return;
    for (uint32_t i = 0; i < tree->touched.count; i++)
        tree->visits.items[tree->touched.items[i]] = (visit){.weight = FAR};
    tree->touched.count = tree->open.count = tree->uses = 0;
    tree->steps = tree->requeued = 0;
    tree->is_aimless = false;
    tree->root.face = NONE;
}

void search_tree_destroy(const skulk_allocator *memory, search_tree *tree) {
    if (!tree) return;
    array_free(memory, &tree->visits);
    array_free(memory, &tree->touched);
    array_free(memory, &tree->open);
    memory_free(memory, tree);
}

void search_free(const skulk_allocator *memory, search *query) {
    array_free(memory, &query->from_root);
    array_free(memory, &query->from_tip);
    array_free(memory, &query->route);
}

static inline uint64_t by_landmarks(graph *ways, const guess *bound, uint32_t id) {
    bearing *own = &ways->bearings.items[id];
    if (own->doubt < 0) *own = landmarks_bearing(bound->marks, ways->mesh, node_place(ways, id));
    float apart = bearings_apart(own, &bound->tip_bearing);
    return apart > 0 ? (uint64_t)(int64_t)(apart * bound->rate) : 0;
}

static guess guess_for(graph *ways, const search *query, int32_t reach) {
    guess made = {
        .tip = query->tip.at, .rate = ways->cheapest * ways->scale, .by_shortcut = FAR, .by_link = FAR};
    for (uint32_t i = 0; i < ways->shortcuts.count; i++) {
        uint32_t end = ways->shortcuts.items[i];
        uint64_t weight =
            (uint64_t)(ipoint_distance(ways->nodes.items[end ^ ways->forward].at, made.tip) * made.rate) +
            graph_link_weight(ways, end / 2) - 2;
        if (weight < made.by_shortcut) made.by_shortcut = weight;
    }
    if (!query->marks || reach < LONG_REACH || ways->link_count > MOST_LINKS_FOR_LANDMARKS ||
        !graph_has_bearings(ways))
        return made;
    made.marks = query->marks;
    made.tip_bearing = landmarks_bearing(made.marks, ways->mesh, query->tip);
    for (uint32_t end = 0; end < 2 * ways->link_count; end++) {
        if (!can_enter_link(ways, end)) continue;
        uint64_t weight = by_landmarks(ways, &made, end) + graph_link_weight(ways, end / 2);
        if (weight < made.by_link) made.by_link = weight;
    }
    return made;
}

static inline uint64_t weight_to_tip(graph *ways, const guess *bound, uint32_t id) {
    uint64_t straight =
        (uint64_t)(int64_t)(ipoint_distance(ways->nodes.items[id].at, bound->tip) * bound->rate);
    if (straight > bound->by_shortcut) straight = bound->by_shortcut;
    if (!bound->marks) return straight;
    uint64_t winding = by_landmarks(ways, bound, id);
    if (winding > bound->by_link) winding = bound->by_link;
    return winding > straight ? winding : straight;
}

/// Makes room for every node found so far, and for `more` in the queue.
static bool make_room(graph *ways, search_tree *tree, const guess *bound, uint32_t more) {
    ways->failed |= bound->marks && !graph_has_bearings(ways);
    ways->failed |= !array_reserve(ways->memory, &tree->visits, ways->nodes.count) ||
                    !array_reserve(ways->memory, &tree->touched, ways->nodes.count) ||
                    !array_reserve(ways->memory, &tree->open, (size_t)tree->open.count + more);
    while (!ways->failed && tree->visits.count < ways->nodes.count)
        tree->visits.items[tree->visits.count++] = (visit){.weight = FAR};
    return !ways->failed;
}

static inline void relax(graph *ways, search_tree *tree, guess *bound, arc step, uint32_t parent,
                         uint64_t weight) {
    visit *next = &tree->visits.items[step.to];
    weight += step.weight;
    if (weight >= next->weight) return;
    if (next->weight == FAR) tree->touched.items[tree->touched.count++] = step.to;
    const graph_node *node = &ways->nodes.items[step.to];
    // A dead end is known only once its arcs are.
    bool is_open = !is_dead_end(node, step.onward) || ways->is_glade;
    *next = (visit){weight, parent, step.onward, is_open, next->sees_tip};
    bound->came_near |= next->sees_tip;
    if (next->is_open) heap_push(&tree->open, weight + weight_to_tip(ways, bound, step.to), step.to);
}

/// The tree with this root; or else an empty one. Those that have served more than one query last longest.
static search_tree *tree_for(graph *ways, mesh_point root) {
    uint32_t at = 0, spare = TREES_PER_GRAPH - 1;
    for (; at < TREES_PER_GRAPH; at++) {
        const search_tree *tree = ways->trees[at];
        if (tree && tree->root.face == root.face && same_point(tree->root.at, root.at)) break;
        if (!tree || (tree->uses <= 1 && at > 0)) spare = at;
    }
    if (at == TREES_PER_GRAPH) {
        at = spare;
        if (!ways->trees[at]) ways->trees[at] = memory_zeroed(ways->memory, 1, sizeof(search_tree));
        search_tree_clear(ways->trees[at]);
    }
    search_tree *tree = ways->trees[at];
    for (; at > 0; at--) ways->trees[at] = ways->trees[at - 1];
    ways->failed |= !tree;
    return ways->trees[0] = tree;
}

/// Orders the queue for a new tip.
static void aim(graph *ways, search_tree *tree, const guess *bound) {
    uint32_t count = tree->open.count;
    tree->open.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = tree->open.items[i].index;
        visit *node = &tree->visits.items[id];
        if (node->is_open) heap_push(&tree->open, node->weight + weight_to_tip(ways, bound, id), id);
        node->is_open = false;
    }
    for (uint32_t i = 0; i < tree->open.count; i++)
        tree->visits.items[tree->open.items[i].index].is_open = true;
}

/// The best node next to the tip, by the weights found so far; or NONE if none beats `best`.
static uint32_t best_finish(const search_tree *tree, const arc_array *from_tip, uint64_t *best) {
    uint32_t found = NONE;
    for (uint32_t i = 0; i < from_tip->count; i++) {
        arc last = from_tip->items[i];
        if (tree->visits.items[last.to].weight + last.weight >= *best) continue;
        *best = tree->visits.items[last.to].weight + last.weight;
        found = last.to;
    }
    return found;
}

static bool expand(graph *ways, search_tree *tree, guess *bound, uint32_t id) {
    if (has_arcs(&ways->nodes.items[id], tree->reach))
        spend(&ways->work, ways->nodes.items[id].work);
    else
        graph_find_arcs(ways, id, tree->reach, NULL);
    visit here = tree->visits.items[id];
    range arcs = taut_arcs(ways, id, here.onward);
    if (!make_room(ways, tree, bound, arcs.count + 1)) return false;
    for (uint32_t i = 0; i < arcs.count; i++)
        relax(ways, tree, bound, ways->arcs.items[arcs.first + i], id, here.weight);
    if (can_cross_link(ways, id, ways->forward))
        relax(ways, tree, bound, (arc){graph_link_weight(ways, id / 2), id ^ 1, 0, 0}, id | BY_LINK,
              here.weight);
    return true;
}

/// The tree finds every way that weighs less than this.
static uint64_t horizon(const graph *ways, const search_tree *tree) {
    return tree->reach == ALL_THE_WAY ? FAR : (uint64_t)(tree->reach * ways->cheapest * ways->scale);
}

static bool grow(graph *ways, search_tree *tree, search *query, guess *bound) {
    uint64_t best = query->best < horizon(ways, tree) ? query->best : horizon(ways, tree);
    best_finish(tree, &query->from_tip, &best);
    while (tree->open.count && tree->open.items[0].key < best) {
        if (query->steps == query->most_steps || ways->work.left < 0) return false;
        uint32_t id = heap_pop(&tree->open).index;
        if (!tree->visits.items[id].is_open) continue;
        tree->visits.items[id].is_open = bound->came_near = false;
        query->steps++;
        tree->steps++;
        if (!expand(ways, tree, bound, id)) return false;
        if (bound->came_near) best_finish(tree, &query->from_tip, &best);
    }
    return true;
}

static void mark_tip(search_tree *tree, const arc_array *from_tip, bool sees) {
    for (uint32_t i = 0; i < from_tip->count; i++) tree->visits.items[from_tip->items[i].to].sees_tip = sees;
}

static bool plant(graph *ways, search_tree *tree, guess *bound, mesh_point root, arc_array *from_root) {
    graph_look(ways, root, tree->reach, from_root);
    if (!make_room(ways, tree, bound, from_root->count)) return false;
    for (uint32_t i = 0; i < from_root->count; i++) relax(ways, tree, bound, from_root->items[i], NONE, 0);
    tree->root = root;
    return true;
}

bool search_spread(graph *ways, mesh_point root, uint32_t steps) {
    search_tree *tree = tree_for(ways, root);
    search all = {.best = FAR, .most_steps = steps};
    guess none = {0};
    if (tree) tree->reach = ALL_THE_WAY;
    bool planted = tree && (tree->root.face != NONE || plant(ways, tree, &none, root, &all.from_root));
    search_free(ways->memory, &all);
    return planted && grow(ways, tree, &all, &none);
}

uint64_t search_spread_weight(const graph *ways, uint32_t id) {
    return id < ways->trees[0]->visits.count ? ways->trees[0]->visits.items[id].weight : FAR;
}

/// Grows the tree until the best way within its horizon is known. False if it gave up.
static bool grow_to_tip(graph *ways, search_tree *tree, search *query) {
    graph_look(ways, query->tip, tree->reach, &query->from_tip);
    bool was_aimless = tree->is_aimless;
    tree->requeued += tree->open.count;
    tree->is_aimless |= tree->requeued > REQUEUES_PER_STEP * tree->steps && !ways->forward;
    guess bound = tree->is_aimless ? (guess){0} : guess_for(ways, query, tree->reach);
    if (!make_room(ways, tree, &bound, 0)) return false;
    if (!was_aimless) aim(ways, tree, &bound);
    if (tree->root.face == NONE && !plant(ways, tree, &bound, query->root, &query->from_root)) return false;
    mark_tip(tree, &query->from_tip, true);
    bool finished = grow(ways, tree, query, &bound);
    mark_tip(tree, &query->from_tip, false);
    return finished;
}

/// Starts the tree again, unless it looks as far as `length` already.
static void widen(search_tree *tree, double length) {
    if (tree->root.face != NONE && (tree->reach >= length || tree->reach == ALL_THE_WAY)) return;
    uint32_t uses = tree->uses;
    search_tree_clear(tree);
    tree->uses = uses;
    for (tree->reach = SHORTEST_REACH; tree->reach < length && tree->reach < ALL_THE_WAY;) tree->reach *= 2;
    if (tree->reach > LONG_REACH) tree->reach = ALL_THE_WAY;
}

bool search_run(graph *ways, search *query) {
    query->route.count = 0;
    search_tree *tree = tree_for(ways, query->root);
    if (!tree) return false;
    tree->uses++;
    uint32_t id;
    if (ways->is_glade) search_tree_clear(tree);
    widen(tree, ways->is_glade
                    ? ALL_THE_WAY
                    : 1.25 * ipoint_distance(query->root.at, query->tip.at) / greater(ways->cheapest, 1e-9));
    for (;; widen(tree, 4.0 * tree->reach)) {
        if (!grow_to_tip(ways, tree, query)) return false;
        uint64_t best = query->best;
        id = best_finish(tree, &query->from_tip, &best);
        if (best > horizon(ways, tree)) continue;
        query->best = best;
        break;
    }
    for (; id != NONE && !ways->failed; id = tree->visits.items[id & ~BY_LINK].parent)
        ways->failed = !array_push(ways->memory, &query->route, id);
    return !ways->failed;
}
