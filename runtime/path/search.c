// Grows search trees by A*.
#include "path/search.h"

#include "path/heap.h"

enum { SHORTEST_REACH = 1 << 20, LONG_REACH = UNLIMITED_REACH / 4, REQUEUES_PER_STEP = 8 };
/// A guided search compares every link with the guide's, so with more links it does without a guide.
enum { MOST_LINKS_WITH_GUIDE = 2048 };

/// A tree first looks this many times as far as its path is likely to be long, and then this many times
/// further at each try.
#define FIRST_REACH 1.25
#define WIDER_REACH 4.0

typedef struct visit {
    uint64_t weight; ///< From the root.
    uint32_t parent; ///< Perhaps with BY_LINK. It is NONE next to the root.
    uint16_t onward;
    bool is_open : 1;
    bool sees_tip : 1;
    bool is_tied : 1;   ///< Another parent gives the same weight.
    bool is_guided : 1; ///< It has been queued with the guide's bound, and not only with the straight line.
} visit;

struct search_tree {
    mesh_point root; ///< It has no face while the tree is empty.
    /// The tree has looked only this far from each node, so it is sure only of paths that are no longer. Thus
    /// a short trip across a vast hall costs no more than in a small one.
    int32_t reach;
    uint32_t uses;

    /// How many nodes it has expanded, and how many it has queued anew for another tip. Once queueing has
    /// cost more than expanding, the tree drops its heuristic and grows evenly, as in Dijkstra's search.
    uint64_t steps, requeued;
    bool is_aimless;

    ARRAY(visit) visits; ///< For each node.
    index_array touched;
    sort_array open;
};

/// All that one run of a search works with.
typedef struct search_context {
    search *search;
    graph *graph;
    search_caches *caches;
    path_scratch *scratch;
    search_tree *tree;
    heuristic heuristic;
    bool has_neared_tip; ///< A node that sees the tip has got a new weight.
} search_context;

// Trees.

static void clear_tree(search_tree *tree) {
    for (uint32_t i = 0; i < tree->touched.count; i++)
        tree->visits.items[tree->touched.items[i]] = (visit){.weight = UNREACHED};
    tree->touched.count = 0;
    tree->open.count = 0;
    tree->root.face = NONE;
    tree->uses = 0;
    tree->steps = 0;
    tree->requeued = 0;
    tree->is_aimless = false;
}

void search_caches_forget_trees(search_caches *caches) {
    for (int i = 0; i < KEPT_TREES; i++)
        if (caches->trees[i]) clear_tree(caches->trees[i]);
}

void search_caches_free(const skulk_allocator *memory, search_caches *caches) {
    for (int i = 0; i < KEPT_TREES; i++) {
        search_tree *tree = caches->trees[i];
        if (!tree) continue;
        array_free(memory, &tree->visits);
        array_free(memory, &tree->touched);
        array_free(memory, &tree->open);
        memory_free(memory, tree);
        caches->trees[i] = NULL;
    }
    arc_cache_free(memory, &caches->arcs);
    anchor_cache_free(memory, &caches->anchors);
}

void search_free(const skulk_allocator *memory, search *search) {
    array_free(memory, &search->from_root);
    array_free(memory, &search->from_tip);
    array_free(memory, &search->route);
    distance_bound_free(memory, &search->bound);
}

/// The tree with this root, or else an empty one. Those that have served more than one query last longest.
/// NULL if memory runs out.
static search_tree *tree_for(const skulk_allocator *memory, search_caches *caches, mesh_point root) {
    search_tree **trees = caches->trees;
    uint32_t at = 0;
    uint32_t spare = KEPT_TREES - 1;
    for (; at < KEPT_TREES; at++) {
        const search_tree *tree = trees[at];
        if (tree && tree->root.face == root.face && same_point(tree->root.at, root.at)) break;
        if (!tree || (tree->uses <= 1 && at > 0)) spare = at;
    }

    if (at == KEPT_TREES) {
        at = spare;
        if (!trees[at]) trees[at] = memory_zeroed(memory, 1, sizeof(search_tree));
        if (!trees[at]) return NULL;
        clear_tree(trees[at]);
    }

    search_tree *tree = trees[at];
    for (; at > 0; at--) trees[at] = trees[at - 1];
    trees[0] = tree;
    return tree;
}

/// Starts the tree again, unless it already looks as far as `length`.
static void widen_tree(search_tree *tree, double length) {
    bool looks_far_enough = tree->reach >= length || tree->reach == UNLIMITED_REACH;
    if (tree->root.face != NONE && looks_far_enough) return;

    uint32_t uses = tree->uses;
    clear_tree(tree);
    tree->uses = uses;

    tree->reach = SHORTEST_REACH;
    while (tree->reach < length && tree->reach < UNLIMITED_REACH) tree->reach *= 2;
    if (tree->reach > LONG_REACH) tree->reach = UNLIMITED_REACH;
}

/// The tree finds every path that weighs less than this.
static uint64_t horizon(const search_context *context) {
    const price_table *prices = &context->graph->prices;
    int32_t reach = context->tree->reach;
    return reach == UNLIMITED_REACH ? UNREACHED : (uint64_t)(reach * prices->cheapest * prices->scale);
}

/// Makes room for every node that has been found so far, and for `more` in the queue.
static bool make_room(search_context *context, uint32_t more) {
    const skulk_allocator *memory = context->graph->memory;
    search_tree *tree = context->tree;
    uint32_t count = context->graph->nodes.count;

    bool has_room = array_reserve(memory, &tree->open, (size_t)tree->open.count + more) &&
                    array_reserve(memory, &tree->visits, count) &&
                    array_reserve(memory, &tree->touched, count) &&
                    arc_cache_cover(&context->caches->arcs, context->graph);
    context->scratch->failed |= !has_room;
    if (context->scratch->failed) return false;

    while (tree->visits.count < count)
        tree->visits.items[tree->visits.count++] = (visit){.weight = UNREACHED};
    return true;
}

// Growing.

/// Orders the parents that tie, by what no history changes. The root comes first.
static bool parent_is_before(const graph *graph, uint32_t parent, uint32_t other) {
    if (parent == NONE || other == NONE) return parent == NONE;

    const graph_node *one = &graph->nodes.items[parent & ~BY_LINK];
    const graph_node *two = &graph->nodes.items[other & ~BY_LINK];
    if (!same_point(one->at, two->at)) return point_key(one->at) < point_key(two->at);
    return one->salt != two->salt ? one->salt < two->salt : (parent & BY_LINK) < (other & BY_LINK);
}

/// Queues a node with the guide's bound. `key` is the least that a whole path through it is known to weigh.
static void queue_with_guide(search_context *context, uint32_t id, uint64_t key) {
    visit *visit = &context->tree->visits.items[id];
    heuristic_hint hint = {visit->parent & BY_LINK ? NONE : visit->parent, key - visit->weight};
    uint64_t guided = visit->weight + heuristic_by_guide(&context->heuristic, id, hint);
    visit->is_guided = true;
    heap_push(&context->tree->open, guided > key ? guided : key, id);
}

/// Offers a path to the end of an arc. It comes from `parent`, whose weight is given. `parent_key` is the
/// least that a whole path by that walk can weigh, or 0.
static inline void relax(search_context *context, arc step, uint32_t parent, uint64_t parent_weight,
                         uint64_t parent_key) {
    search_tree *tree = context->tree;
    visit *next = &tree->visits.items[step.to];
    uint64_t weight = parent_weight + step.weight;
    if (weight > next->weight || weight >= UNREACHED) return;

    bool is_tied = weight == next->weight;
    if (is_tied) {
        if (parent == next->parent) return;
        next->is_tied = true;
        if (!parent_is_before(context->graph, parent, next->parent)) return;
    }

    if (next->weight == UNREACHED) tree->touched.items[tree->touched.count++] = step.to;
    context->has_neared_tip |= next->sees_tip;

    // Whether a node is known to be a dead end depends on the cache, so a dense graph does not ask.
    bool is_open =
        context->search->is_dense || !arc_cache_is_dead_end(&context->caches->arcs, step.to, step.onward);
    *next = (visit){weight, parent, step.onward, is_open, next->sees_tip, is_tied, false};
    if (!is_open) return;

    // The guide is asked only about the nodes that the straight line does not rule out.
    uint64_t key = weight + heuristic_by_straight_line(&context->heuristic, step.to);
    if (context->heuristic.bound && key <= parent_key)
        queue_with_guide(context, step.to, parent_key);
    else
        heap_push(&tree->open, key, step.to);
}

/// `key` is the one that the node was queued with.
static bool expand(search_context *context, uint32_t id, uint64_t key) {
    arc_cache *cache = &context->caches->arcs;
    arc_cache_fill(cache, context->graph, context->scratch, id, context->tree->reach);
    if (context->scratch->failed) return false;

    visit here = context->tree->visits.items[id];
    range arcs = taut_arcs(cache->arcs.items, cache->of_node.items[id].arcs, here.onward);
    if (!make_room(context, arcs.count + 1)) return false;

    for (uint32_t i = 0; i < arcs.count; i++)
        relax(context, cache->arcs.items[arcs.first + i], id, here.weight, key);
    if (graph_can_cross_link(context->graph, id, false))
        relax(context, graph_link_arc(context->graph, id), id | BY_LINK, here.weight, 0);
    return true;
}

/// The last node of a path, next to the tip.
typedef struct finish {
    uint64_t weight;
    uint32_t node; ///< NONE if no path beats the weight that the search was given.
    bool is_tied;
} finish;

/// The lightest path to the tip, by the weights that have been found so far.
static finish best_finish(const search_context *context) {
    const arc_array *from_tip = &context->search->from_tip;
    finish best = {context->search->weight, NONE, false};
    for (uint32_t i = 0; i < from_tip->count; i++) {
        arc last = from_tip->items[i];
        uint64_t weight = context->tree->visits.items[last.to].weight + last.weight;
        if (weight < best.weight) {
            best = (finish){weight, last.to, false};
        } else if (weight == best.weight && best.node != NONE) {
            best.is_tied = true;
            if (parent_is_before(context->graph, last.to, best.node)) best.node = last.to;
        }
    }
    return best;
}

/// Expands nodes until none could lead to a path as light as the best. False if it gave up.
static bool grow(search_context *context) {
    search *search = context->search;
    search_tree *tree = context->tree;
    uint64_t limit = horizon(context);

    context->has_neared_tip = true;
    while (tree->open.count) {
        if (context->has_neared_tip) {
            uint64_t best = best_finish(context).weight;
            if (best < limit) limit = best;
            context->has_neared_tip = false;
        }
        if (tree->open.items[0].key > limit) break;
        if (search->steps >= search->most_steps || context->scratch->work > search->work_limit) return false;

        sort_item top = heap_pop(&tree->open);
        visit *visit = &tree->visits.items[top.index];
        if (!visit->is_open) continue;
        if (context->heuristic.bound && !visit->is_guided) {
            uint64_t straight = heuristic_by_straight_line(&context->heuristic, top.index);
            queue_with_guide(context, top.index, visit->weight + straight);
            continue;
        }

        visit->is_open = false;
        search->steps++;
        tree->steps++;
        if (!expand(context, top.index, top.key)) return false;
    }
    return true;
}

/// Orders the queue for a new heuristic, and drops the nodes that stand in it twice or are closed.
static void requeue(search_context *context) {
    search_tree *tree = context->tree;
    uint32_t count = tree->open.count;
    tree->open.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = tree->open.items[i].index;
        visit *visit = &tree->visits.items[id];
        if (!visit->is_open) continue;

        heap_push(&tree->open, visit->weight + heuristic_by_straight_line(&context->heuristic, id), id);
        visit->is_guided = false;
        visit->is_open = false;
    }

    for (uint32_t i = 0; i < tree->open.count; i++)
        tree->visits.items[tree->open.items[i].index].is_open = true;
}

static void find_arcs_from_end(search_context *context, mesh_point end, arc_array *arcs) {
    const arc_source *source = context->caches->arcs.source;
    sweep sweep = {.arcs = arcs, .reach = context->tree->reach};
    arcs->count = 0;
    if (source)
        source->from_point(source->user, context->scratch, end, &sweep);
    else
        sweep_from_point(context->graph, context->scratch, end, &sweep);
}

/// Starts an empty tree with the arcs from its root.
static bool seed_tree(search_context *context) {
    search *search = context->search;
    find_arcs_from_end(context, search->root, &search->from_root);
    if (!make_room(context, search->from_root.count)) return false;

    uint64_t key = context->heuristic.bound ? search->least_weight : 0;
    if (context->heuristic.bound && key == 0) key = heuristic_by_guide_at(&context->heuristic, search->root);
    for (uint32_t i = 0; i < search->from_root.count; i++)
        relax(context, search->from_root.items[i], NONE, 0, key);
    context->tree->root = search->root;
    return true;
}

static void choose_heuristic(search_context *context) {
    search *search = context->search;
    context->heuristic = (heuristic){0};
    if (context->tree->is_aimless) return;

    context->heuristic = heuristic_of_straight_line(context->graph, search->tip.at);
    if (!search->guide || context->graph->mesh->level->links.count > MOST_LINKS_WITH_GUIDE) return;
    // On a short trip, landmarks cost more than they save.
    if (search->guide->kind == GUIDE_LANDMARKS && context->tree->reach < LONG_REACH) return;

    ASSERT(!search->is_dense);
    heuristic_add_guide(&context->heuristic, search->guide, search->tip, &search->bound,
                        &context->caches->anchors, context->scratch);
    search->was_guided = context->heuristic.bound != NULL;
}

static void mark_nodes_that_see_tip(search_context *context, bool sees_tip) {
    const arc_array *from_tip = &context->search->from_tip;
    for (uint32_t i = 0; i < from_tip->count; i++)
        context->tree->visits.items[from_tip->items[i].to].sees_tip = sees_tip;
}

/// Grows the tree until the best path within its horizon is known. False if it gave up.
static bool grow_to_tip(search_context *context) {
    search *search = context->search;
    search_tree *tree = context->tree;
    find_arcs_from_end(context, search->tip, &search->from_tip);

    bool was_aimless = tree->is_aimless;
    tree->requeued += tree->open.count;
    tree->is_aimless |= tree->requeued > REQUEUES_PER_STEP * tree->steps;
    choose_heuristic(context);

    if (!make_room(context, 0)) return false;
    if (!was_aimless) requeue(context);
    if (tree->root.face == NONE && !seed_tree(context)) return false;

    mark_nodes_that_see_tip(context, true);
    bool has_finished = grow(context);
    mark_nodes_that_see_tip(context, false);
    return has_finished && !context->scratch->failed;
}

static bool trace_route(search_context *context, finish best) {
    search *search = context->search;
    search->weight = best.weight;
    search->is_tied = best.is_tied;

    for (uint32_t id = best.node; id != NONE;) {
        const visit *visit = &context->tree->visits.items[id & ~BY_LINK];
        if (!array_push(context->graph->memory, &search->route, id)) return false;
        search->is_tied |= visit->is_tied;
        id = visit->parent;
    }
    return true;
}

bool search_run(search *search, graph *graph, search_caches *caches, path_scratch *scratch) {
    search->route.count = 0;
    search->was_guided = false;
    search->is_tied = false;
    search_tree *tree = tree_for(graph->memory, caches, search->root);
    scratch->failed |= !tree;
    if (!tree) return false;

    tree->uses++;
    if (search->is_dense) {
        clear_tree(tree);
        widen_tree(tree, UNLIMITED_REACH);
    } else {
        double cost = greater(ipoint_distance(search->root.at, search->tip.at), search->likely_cost);
        widen_tree(tree, FIRST_REACH * cost / greater(graph->prices.cheapest, 1e-9));
    }

    search_context context = {
        .search = search, .graph = graph, .caches = caches, .scratch = scratch, .tree = tree};
    while (grow_to_tip(&context)) {
        finish best = best_finish(&context);
        if (best.weight <= horizon(&context)) {
            scratch->failed |= !trace_route(&context, best);
            return !scratch->failed;
        }
        widen_tree(tree, WIDER_REACH * tree->reach);
    }
    return false;
}
