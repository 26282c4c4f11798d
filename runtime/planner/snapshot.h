// The level as one lane of the planner sees it: the edits, obstacles and costs of the moment when its job
// began.
//
// While the lane has no job its snapshot is only a cache, which trails the level so that the next job has
// little to catch up on. That is not charged to the budget, since it costs no more than the changes cost the
// host.
#ifndef SKULK_PLANNER_SNAPSHOT_H
#define SKULK_PLANNER_SNAPSHOT_H

#include "nav/changes.h"
#include "nav/planning.h"
#include "planner/breached_mesh.h"

/// A zeroed one has never been taken. It must not move while it is in use.
typedef struct level_snapshot {
    nav_mesh mesh; ///< The mesh of radius 0, with these costs. Its arrays are `carved`'s, or the bare mesh's.
    carved_mesh *carved; ///< NULL until an obstacle needs it.
    ARRAY(double) name_costs;
    breached_mesh breached; ///< It matches the rest only after snapshot_breach.

    /// The nav's versions when it was last the same as the nav, or NO_VERSION.
    uint64_t obstacle_version, cost_version;
} level_snapshot;

/// Makes it the same as the nav. False if memory runs out.
bool snapshot_take(level_snapshot *snapshot, const skulk_allocator *memory, nav *nav);

/// One that has no mesh of its own, and so lasts only until the nav changes. It needs no freeing.
static inline level_snapshot snapshot_borrow(const nav *nav) {
    return (level_snapshot){.mesh = nav_current_mesh(nav)->mesh};
}

/// A level as a save holds it.
typedef struct saved_level {
    obstacle_list obstacles;
    patch_list patches;
    double *name_costs;
} saved_level;

/// Gives it a save's level instead. Fails if memory runs out, or if no level could have had those obstacles
/// and patches.
skulk_status snapshot_restore(level_snapshot *snapshot, const skulk_allocator *memory, nav *nav,
                              const saved_level *saved, skulk_error *error);

/// Brings `breached` up to date. False if memory runs out.
bool snapshot_breach(level_snapshot *snapshot, const skulk_allocator *memory, nav *nav);

/// Makes its copy of the mesh now, and not at the first obstacle. False if memory runs out.
bool snapshot_prepare(level_snapshot *snapshot, nav *nav);

/// Makes a few of the changes that it lags by.
void snapshot_keep_up(level_snapshot *snapshot, nav *nav);

/// How many calls of snapshot_keep_up would leave it nothing to carve; or `most`, if that is less.
uint32_t snapshot_steps_behind(const level_snapshot *snapshot, const nav *nav, uint32_t most);
/// About the same for a level that has been edited.
uint32_t snapshot_steps_behind_edits(const level_snapshot *snapshot, const nav *nav, uint32_t most);

const obstacle_list *snapshot_obstacles(const level_snapshot *snapshot);
const patch_list *snapshot_patches(const level_snapshot *snapshot);

/// Shows how the nav has changed since the snapshot was taken.
void snapshot_visit_changes(const level_snapshot *snapshot, const nav *nav, change_visitor visitor);

void snapshot_free(level_snapshot *snapshot, const skulk_allocator *memory);

#endif
