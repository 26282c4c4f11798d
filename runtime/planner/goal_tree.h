// The cheapest ways from everywhere to one goal, through breakable obstacles or round them.
//
// Weighing a wall against the walk round it takes a search of all that lies between, which is too much to do
// for each of a horde. So the planner does it once, backward from their goal, and a body's path then takes
// only its first leg. Like a job, a tree follows from its query, its snapshot and the work that has been
// done.
#ifndef SKULK_PLANNER_GOAL_TREE_H
#define SKULK_PLANNER_GOAL_TREE_H

#include "planner/distance_field.h"
#include "planner/job.h"
#include "planner/work.h"

/// On a large level a tree stops growing after this much work, and serves those whom it has reached.
#define MOST_GOAL_TREE_WORK ((uint64_t)600 * WORK_PER_MILLISECOND)

typedef enum goal_tree_stage { TREE_UNUSED, TREE_GROWING, TREE_READY, TREE_STAGES } goal_tree_stage;

/// A zeroed one is unused. It must not move while it is in use.
typedef struct goal_tree {
    goal_tree_stage stage;
    plan_query query; ///< Only its goal, radius and prices count.
    ARRAY(nav_price) prices;
    level_snapshot snapshot;
    uint32_t ready_at, used_at; ///< By the clock of the planner's queues.

    distance_field field;
    bool reaches_goal; ///< If not, it serves nobody, and only keeps another from being grown for that goal.
    sort_array candidates;
    breach_array breaches;
} goal_tree;

// All that return a bool return false if memory runs out.

/// Starts the tree on its snapshot, which must have been taken or restored.
bool goal_tree_plant(goal_tree *tree, const job_site *site, const plan_query *query);

/// Grows it until it is ready, or its work in all has come to `until`. After a failure it is unused.
bool goal_tree_grow(goal_tree *tree, uint64_t until);

static inline uint64_t goal_tree_work(const goal_tree *tree) { return distance_field_work(&tree->field); }

/// Finds the path from a point to the goal of a tree that is ready. The path has no corners if the tree does
/// not know the cheapest. It adds to `work`.
bool goal_tree_find_path(goal_tree *tree, vec3 from, nav_path *path, uint64_t *work);

void goal_tree_free(goal_tree *tree, const skulk_allocator *memory);

#endif
