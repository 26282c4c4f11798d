#include "planner/hordes.h"

#include "base/error.h"

/// A goal is worth a tree if LEAST_HORDE of the first MOST_SAMPLED in a queue are bound for it.
enum { LEAST_HORDE = 12, MOST_SAMPLED = 64, WORK_PER_SAMPLE = 20 };

/// A tree that the level has changed under is replaced no sooner than this.
enum { FRESH_MILLISECONDS = 1000 };
/// A tree that nobody has used for this long is dropped.
enum { IDLE_MILLISECONDS = 10000 };

/// A goal that moves may be this share of the way from where its tree has it.
static const double DRIFT_SHARE = 0.1;

static bool has_same_prices(const plan_query *one, const plan_query *other) {
    if (one->price_count != other->price_count) return false;
    for (uint32_t i = 0; i < one->price_count; i++)
        if (one->prices[i].name != other->prices[i].name || one->prices[i].cost != other->prices[i].cost)
            return false;
    return true;
}

static bool is_tree_for(const goal_tree *tree, const plan_query *query) {
    if (tree->stage == TREE_UNUSED || tree->query.radius != query->radius) return false;

    vec3 drift = vec3_sub(query->to, tree->query.to);
    double allowed =
        query->goal_may_drift ? DRIFT_SHARE * vec2_distance(plan(query->from), plan(query->to)) : 0;
    return vec3_dot(drift, drift) <= allowed * allowed && has_same_prices(&tree->query, query);
}

/// The first tree at a stage that serves `query`, or any query if that is NULL. NULL if there is none.
static goal_tree *find_tree(planner *planner, const plan_query *query, goal_tree_stage stage) {
    for (int i = 0; i < GOAL_TREES; i++)
        if (planner->trees[i].stage == stage && (!query || is_tree_for(&planner->trees[i], query)))
            return &planner->trees[i];
    return NULL;
}

static void note_change(void *has_changed, const nav_change *change) {
    (void)change;
    *(bool *)has_changed = true;
}

static bool is_stale(const planner *planner, const goal_tree *tree) {
    bool has_changed = false;
    snapshot_visit_changes(&tree->snapshot, planner->nav, (change_visitor){note_change, &has_changed});
    return has_changed;
}

// Growing.

/// A tree that has just become ready takes over from any older one for its goal.
static void put_into_service(planner *planner, goal_tree *tree) {
    for (int i = 0; i < GOAL_TREES; i++)
        if (&planner->trees[i] != tree && is_tree_for(&planner->trees[i], &tree->query))
            planner->trees[i].stage = TREE_UNUSED;
    tree->ready_at = tree->used_at = planner->queues.now;
}

skulk_status hordes_grow(planner *planner, uint64_t allowed, uint64_t *spent, skulk_error *error) {
    for (int i = 0; i < GOAL_TREES; i++) {
        goal_tree *tree = &planner->trees[i];
        if (tree->stage == TREE_READY && planner->queues.now - tree->used_at > IDLE_MILLISECONDS)
            tree->stage = TREE_UNUSED;
    }

    goal_tree *tree = find_tree(planner, NULL, TREE_GROWING);
    if (!tree) return SKULK_OK;

    uint64_t before = goal_tree_work(tree);
    if (!goal_tree_grow(tree, before + allowed)) return error_no_memory(error);
    *spent += goal_tree_work(tree) - before;
    if (tree->stage == TREE_READY) put_into_service(planner, tree);
    return SKULK_OK;
}

// Planting.

static bool leads_a_horde(const planner *planner, const plan_lane *lane, uint64_t *spent) {
    const plan_service *service = &planner->service;
    uint32_t fellows = 0;
    uint32_t client = queues_first(&planner->queues, lane->need);
    for (int i = 0; i < MOST_SAMPLED && client != NONE && fellows < LEAST_HORDE; i++) {
        fellows += service->have_same_goal(service->user, lane->client, client);
        client = planner->queues.clients.items[client].next;
        *spent += WORK_PER_SAMPLE;
    }
    return fellows == LEAST_HORDE;
}

/// An unused tree, or else the one that has gone longest without use, if that is not just now.
static goal_tree *find_room(planner *planner) {
    goal_tree *chosen = find_tree(planner, NULL, TREE_UNUSED);
    if (chosen) return chosen;

    uint32_t longest = FRESH_MILLISECONDS;
    for (int i = 0; i < GOAL_TREES; i++) {
        uint32_t idle = planner->queues.now - planner->trees[i].used_at;
        if (idle <= longest) continue;
        longest = idle;
        chosen = &planner->trees[i];
    }
    return chosen;
}

/// One tree grows at a time.
static skulk_status plant_for_horde(planner *planner, const plan_lane *lane, const plan_query *query,
                                    uint64_t *spent, skulk_error *error) {
    if (find_tree(planner, NULL, TREE_GROWING) || !leads_a_horde(planner, lane, spent)) return SKULK_OK;
    goal_tree *tree = find_room(planner);
    if (!tree) return SKULK_OK;

    job_site site = {planner->memory, planner->nav, &tree->snapshot};
    tree->stage = TREE_UNUSED;
    if (!snapshot_take(&tree->snapshot, planner->memory, planner->nav) ||
        !goal_tree_plant(tree, &site, query))
        return error_no_memory(error);

    *spent += goal_tree_work(tree);
    tree->ready_at = tree->used_at = planner->queues.now;
    if (tree->stage == TREE_READY) put_into_service(planner, tree);
    return SKULK_OK;
}

// Answering.

static skulk_status answer_from(planner *planner, plan_lane *lane, goal_tree *tree, plan_query query,
                                uint64_t *spent, skulk_error *error) {
    nav_path *path = &lane->job.answer.path;
    uint64_t work = 0;
    if (!goal_tree_find_path(tree, query.from, path, &work)) return error_no_memory(error);
    if (path->corners.count == 0) {
        *spent += work;
        return SKULK_OK;
    }

    job_site site = {planner->memory, planner->nav, &tree->snapshot};
    query.to = tree->query.to;
    return plan_job_adopt(&lane->job, &site, &query, work) ? SKULK_OK : error_no_memory(error);
}

skulk_status hordes_answer(planner *planner, plan_lane *lane, const plan_query *query, uint64_t *spent,
                           skulk_error *error) {
    bool is_plain = lane->owner == OWNER_CLIENT && !query->flies && query->disc_count == 0;
    if (!query->may_break || !is_plain) return SKULK_OK;

    goal_tree *tree = find_tree(planner, query, TREE_READY);
    if (!tree) return plant_for_horde(planner, lane, query, spent, error);
    tree->used_at = planner->queues.now;
    if (!is_stale(planner, tree)) return answer_from(planner, lane, tree, *query, spent, error);

    // While many wait, a stale answer is better than none. Its body is told what has changed, and asks again.
    if (!queues_is_longer(&planner->queues, lane->need, LEAST_HORDE)) return SKULK_OK;
    TRY(answer_from(planner, lane, tree, *query, spent, error));

    // Planting comes last, since a new tree may take this one's place at once.
    bool is_fresh = planner->queues.now - tree->ready_at <= FRESH_MILLISECONDS;
    return is_fresh ? SKULK_OK : plant_for_horde(planner, lane, query, spent, error);
}
