// One of the planner's two lanes: the job that it has in hand, whose that is, and the level as the job sees
// it.
#ifndef SKULK_PLANNER_LANE_H
#define SKULK_PLANNER_LANE_H

#include "planner/job.h"
#include "planner/queues.h"
#include "planner/snapshot.h"

typedef enum lane_owner { OWNER_NONE, OWNER_CLIENT, OWNER_REQUEST } lane_owner;

typedef struct plan_lane {
    /// A lane with an owner and an idle job is about to pose the owner's query.
    lane_owner owner;
    uint32_t client;
    plan_need need;
    uint64_t request;

    plan_job job;
    level_snapshot snapshot;
    level_snapshot air_snapshot; ///< Of the nav's airspace, for the jobs of bodies that fly.
} plan_lane;

static inline bool lane_serves(const plan_lane *lane, uint32_t client) {
    return lane->owner == OWNER_CLIENT && lane->client == client;
}

/// Drops the lane's job, if it has one, and its owner.
static inline void lane_release(plan_lane *lane, const skulk_allocator *memory) {
    plan_job_stop(&lane->job, memory);
    lane->owner = OWNER_NONE;
}

#endif
