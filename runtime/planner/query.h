// What is asked of the planner, and what it answers. Points are in the core's axes and the level's units.
#ifndef SKULK_PLANNER_QUERY_H
#define SKULK_PLANNER_QUERY_H

#include "path/query.h"

enum { PLAN_MOST_DISCS = 32 };

/// Ground that the centre of a body should keep out of, for one query.
typedef struct plan_disc {
    vec3 centre;
    double radius;
    /// What entering it adds to a path's cost, as a door's queue does. It is infinite for a disc that must be
    /// walked round, such as a body that will not move.
    double toll;
} plan_disc;

/// How long a search may go on.
typedef enum plan_effort {
    /// A fraction of a millisecond, for one of many goals that are being weighed.
    PLAN_GLANCE,
    /// Less still, to get one of a great many bodies under way. It may find only the first part of the path.
    PLAN_HASTY,
    /// A few milliseconds, to get a body under way. The longer it takes, the less it cares for the shortest
    /// path.
    PLAN_QUICK,
    /// As greedy as that, but it goes on for a second or two to find where the path ends.
    PLAN_DOGGED,
    /// Whatever the shortest path takes, up to a second or two.
    PLAN_EXACT,
    /// Whatever it takes. No lane has such a job.
    PLAN_UNBOUNDED,
    PLAN_EFFORTS
} plan_effort;

/// What a query may go by on a level that has edits. A job that has any of the first three lasts only until
/// the next edit.
typedef struct edited_guidance {
    bool has_labels;      ///< The edited level's table for its radius gives whole paths.
    bool has_base_bounds; ///< That for radius 0 guides searches.
    bool has_own_bounds;  ///< So does that for its radius.

    /// Work is short, so a search that drags on with no guide may go by the distances of the level as it was
    /// loaded. It may then overlook a way that has been opened since.
    bool accepts_stale_guide;
} edited_guidance;

typedef struct plan_query {
    vec3 from, to;
    double radius;
    plan_effort effort;

    /// A body of radius 0 keeps clear of the tips of ramps.
    bool is_for_body;
    /// It is for a body that flies, and so is searched in the nav's airspace.
    bool flies;
    /// Many bodies have this radius, so it is worth a table of its own, which is built if it was not
    /// prepared.
    bool is_common_radius;
    /// The path on the level without its obstacles will do for now, even if one of them is in its way.
    bool accepts_obstructed;
    /// A path that cannot reach the goal is of no use, so the search does not look for the nearest point.
    bool must_reach;
    /// The level has breakable obstacles, and the path may go through them at their costs.
    bool may_break;
    /// The goal is somebody who moves, so a path to where that lately was will do.
    bool goal_may_drift;
    edited_guidance edited;

    const nav_price *prices;
    uint32_t price_count;
    plan_disc discs[PLAN_MOST_DISCS];
    uint32_t disc_count;
} plan_query;

typedef enum plan_quality {
    /// The shortest path on the level without its obstacles, none of which is in its way. Taking an obstacle
    /// away cannot give a shorter one, and it is cheap to find again.
    PLAN_UNOBSTRUCTED,
    /// That path, mended where obstacles touch it, and as good as the shortest. Taking one away cannot give a
    /// better.
    PLAN_MENDED,
    /// The shortest path on the level as it is, or the best that any search will find.
    PLAN_SHORTEST,
    /// Good enough to set off on. It may be longer than need be, stop short of the goal, or run into an
    /// obstacle far ahead. An exact search will do better.
    PLAN_PROVISIONAL
} plan_quality;

typedef struct plan_answer {
    nav_path path; ///< It has no corners if no floor is wide enough.
    plan_quality quality;
    bool is_unfinished;  ///< It is provisional, and a longer search may find that it ends somewhere else.
    bool is_well_guided; ///< A table guided the search, so an exact one would not take long.
} plan_answer;

#endif
