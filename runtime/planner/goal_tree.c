#include "planner/goal_tree.h"

#include "path/heap.h"
#include "planner/path_writer.h"

/// A query is charged by these, since the search's own count depends on what earlier queries have left
/// cached.
enum { WORK_PER_QUERY = 4000, WORK_PER_VIEW = 15, WORK_PER_TRY = 80, WORK_PER_WAY = 1000 };

// Growing.

static bool take_query(goal_tree *tree, const skulk_allocator *memory, const plan_query *query) {
    if (!array_reserve(memory, &tree->prices, query->price_count)) return false;
    for (uint32_t i = 0; i < query->price_count; i++) tree->prices.items[i] = query->prices[i];

    tree->query = (plan_query){.to = query->to,
                               .radius = query->radius,
                               .prices = tree->prices.items,
                               .price_count = query->price_count};
    return true;
}

bool goal_tree_plant(goal_tree *tree, const job_site *site, const plan_query *query) {
    level_snapshot *snapshot = &tree->snapshot;
    distance_field *field = &tree->field;
    tree->stage = TREE_UNUSED;
    if (!take_query(tree, site->memory, query) || !snapshot_breach(snapshot, site->memory, site->nav))
        return false;

    plan_query searched = breaking_query(&tree->query, snapshot);
    vec3 goal = searched.to;
    if (!space_open(&field->space, site->memory, &snapshot->mesh, &searched) ||
        !space_fit_goal(&field->space, &goal))
        return false;

    distance_query ways = {.from = goal,
                           .radius = searched.radius,
                           .furthest = INFINITY,
                           .prices = searched.prices,
                           .price_count = searched.price_count,
                           .breakables = &snapshot->carved->tree};
    if (!distance_field_start(field, site->memory, &snapshot->breached.mesh, &ways)) return false;

    mesh_point root;
    tree->reaches_goal = field->start.face != NONE &&
                         mesh_point_of_spot(field->space.mesh, field->start, &root) &&
                         space_counts_as_goal(&field->space, root);
    tree->stage = tree->reaches_goal ? TREE_GROWING : TREE_READY;
    return true;
}

bool goal_tree_grow(goal_tree *tree, uint64_t until) {
    ASSERT(tree->stage == TREE_GROWING);
    if (!distance_field_spread(&tree->field, INFINITY,
                               until < MOST_GOAL_TREE_WORK ? until : MOST_GOAL_TREE_WORK)) {
        tree->stage = TREE_UNUSED;
        return false;
    }

    if (tree->field.is_done || goal_tree_work(tree) >= MOST_GOAL_TREE_WORK) tree->stage = TREE_READY;
    return true;
}

// Paths.

/// Makes a heap of the nodes that see a point's face.
static bool list_candidates(goal_tree *tree, mesh_point point) {
    const distance_field *field = &tree->field;
    const viewed_face *viewed = distance_field_views_of(field, point.face);
    sort_array *candidates = &tree->candidates;
    candidates->count = 0;

    for (uint32_t view = viewed ? viewed->last_view : NONE; view != NONE;
         view = field->views.items[view].earlier) {
        uint32_t node = field->views.items[view].node;
        if (!array_reserve(field->space.memory, candidates, candidates->count + 1)) return false;
        heap_push(candidates, sort_key(distance_field_least_cost_by(field, node, point.at)), node);
    }
    return true;
}

/// Sets `best` to the node at the first bend of the cheapest way from a point; or to NONE if that is not
/// known.
static bool find_first_bend(goal_tree *tree, mesh_point point, uint32_t *best, uint64_t *work) {
    distance_field *field = &tree->field;
    *best = NONE;
    if (!list_candidates(tree, point)) return false;
    *work += WORK_PER_VIEW * (uint64_t)tree->candidates.count;

    double least = distance_field_covered(field) * field->space.mesh->level->lattice.scale;
    while (tree->candidates.count > 0) {
        uint32_t node = heap_pop(&tree->candidates).index;
        if (distance_field_least_cost_by(field, node, point.at) >= least) break;

        double cost;
        if (!disc_search_cost_by(&field->search, node, point, &cost)) return false;
        *work += isinf(cost) ? WORK_PER_TRY : WORK_PER_WAY;
        if (cost >= least) continue;

        least = cost;
        *best = node;
    }
    return true;
}

static bool write_path(goal_tree *tree, uint32_t first_bend, mesh_point start, nav_path *path) {
    disc_search *search = &tree->field.search;
    if (!disc_search_add_end(search, first_bend, start)) return false;
    bool is_written = path_write(search, path);
    disc_search_drop_end(search);
    if (!is_written) return false;

    path_reverse(path);
    path->corners.items[path->corners.count - 1].at = tree->field.start.at;
    path->complete = true;
    if (!breaking_finish_path(search->space->memory, &tree->snapshot, &tree->query, &tree->breaches, path))
        return false;
    path_measure(path);
    return true;
}

static bool find_path(goal_tree *tree, vec3 from, nav_path *path, uint64_t *work) {
    search_space *space = &tree->field.space;
    mesh_point start;
    uint32_t first_bend = NONE;
    if (!space_place_near(space, from, space_furthest_move(space), &start)) return false;
    if (start.face != NONE && !find_first_bend(tree, start, &first_bend, work)) return false;
    return first_bend == NONE || write_path(tree, first_bend, start, path);
}

bool goal_tree_find_path(goal_tree *tree, vec3 from, nav_path *path, uint64_t *work) {
    ASSERT(tree->stage == TREE_READY);
    path->corners.count = 0;
    if (!tree->reaches_goal) return true;

    // The tree's own work says how far it has grown.
    uint64_t growth = tree->field.space.work;
    *work += WORK_PER_QUERY;
    bool has_memory = find_path(tree, from, path, work);
    tree->field.space.work = growth;
    return has_memory;
}

void goal_tree_free(goal_tree *tree, const skulk_allocator *memory) {
    distance_field_free(&tree->field, memory);
    snapshot_free(&tree->snapshot, memory);
    array_free(memory, &tree->prices);
    array_free(memory, &tree->candidates);
    array_free(memory, &tree->breaches);
    *tree = (goal_tree){.stage = TREE_UNUSED};
}
