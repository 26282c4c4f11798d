// Mends the bare level's shortest path where obstacles lie across it. Only the stretches that they touch are
// searched again, which takes a small part of the work of a whole search.
//
// No path among obstacles can cost less than the bare one. So a mended path that costs hardly more is as good
// as the shortest, and it is proved to be. Nor can any path end nearer to a goal that is out of reach.
#ifndef SKULK_PLANNER_REPAIR_H
#define SKULK_PLANNER_REPAIR_H

#include "planner/query.h"
#include "planner/snapshot.h"

/// A body's path counts as the shortest if it costs no more than this many times as much.
#define NEAR_ENOUGH_TO_SHORTEST 1.002

/// A zeroed one is ready for repair_start.
typedef struct path_repair {
    nav_path bare;
    nav_path mended; ///< As far as the work has got.
    uint32_t corner; ///< The corner of the bare path at which `mended` ends.

    plan_query stretch;   ///< The query for the stretch in hand, which starts at that corner.
    uint32_t stretch_end; ///< The corner at which it ends.
} path_repair;

/// Whether obstacles alone can have spoilt a bare path for this query, on this snapshot.
bool repair_may_serve(const plan_query *query, const nav_path *bare, const level_snapshot *snapshot);

/// Starts on the path that the caller has put in `repair->bare`. False if memory runs out.
bool repair_start(path_repair *repair, const skulk_allocator *memory, const plan_query *query);

typedef enum repair_status {
    REPAIR_NEEDS_STRETCH, ///< The caller is to answer `stretch`.
    REPAIR_DONE,
    REPAIR_NO_MEMORY
} repair_status;

/// Goes along the bare path to the next stretch that an obstacle may touch, and adds to `work`.
repair_status repair_continue(path_repair *repair, const skulk_allocator *memory,
                              const level_snapshot *snapshot, uint64_t *work);

/// Whether the answer for the stretch in hand joins the corners at its two ends.
bool repair_accepts(const path_repair *repair, const nav_path *answer);

/// Puts an accepted answer in the place of the stretch. False if memory runs out.
bool repair_splice(path_repair *repair, const skulk_allocator *memory, const nav_path *answer);

/// Whether the path, as far as it has been mended, is still as good as the shortest.
static inline bool repair_is_near_enough(const path_repair *repair) {
    return repair->mended.cost <= NEAR_ENOUGH_TO_SHORTEST * repair->bare.cost;
}

void repair_free(path_repair *repair, const skulk_allocator *memory);

#endif
