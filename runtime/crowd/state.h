// What a crowd holds, and the bookkeeping that its files share.
#ifndef SKULK_CROWD_STATE_H
#define SKULK_CROWD_STATE_H

#include "base/bits.h"
#include "crowd/body.h"
#include "crowd/bottleneck.h"
#include "crowd/escape.h"
#include "crowd/grid.h"
#include "crowd/homes.h"
#include "crowd/lanes.h"
#include "crowd/retreat.h"
#include "crowd/slides.h"
#include "mesh/disc_places.h"
#include "planner/breakables.h"

/// While bodies are stepped, each writes only to itself. What it needs done to anything else, it asks for.
enum request_flag {
    REQUEST_SHOW = 1 << 0,        ///< It has a new stance.
    REQUEST_ROUTE = 1 << 1,       ///< It wants a new route.
    REQUEST_REPORT = 1 << 2,      ///< It has `report` to make.
    REQUEST_ANNOUNCE = 1 << 3,    ///< Its close neighbours must look around, and notice it.
    REQUEST_SLEEP = 1 << 4,       ///< It has nothing to do.
    REQUEST_SLOW_LEADER = 1 << 5, ///< It is an escort that has fallen behind.
    REQUEST_LINK = 1 << 6,        ///< It is at the start of a link.
    REQUEST_LAND = 1 << 7,        ///< It is at the end of a link.
    REQUEST_LANE = 1 << 8,        ///< It has seen a lane ahead, or is using one.
    REQUEST_QUEUE = 1 << 9,       ///< It has seen others wait at a lane.
    REQUEST_YIELD = 1 << 10,      ///< It is yielding, and asks whether it still must.
    REQUEST_UNBLOCK = 1 << 11,    ///< Its blocker will not get out of its way by itself.
    REQUEST_NEXT_PART = 1 << 12,  ///< Its route is running out, and its path goes on.
    REQUEST_COUNT = 1 << 13       ///< It is delayed, or is bound through a bottleneck.
};

typedef struct request {
    uint32_t wake;   ///< A sleeper in its way, or NONE.
    uint32_t waiter; ///< One that it has seen waiting at a lane, with REQUEST_QUEUE.
    uint16_t flags;
    uint8_t report; ///< A report_kind.
} request;

/// What a body's step leaves to be done once all have been stepped. Its `request.flags` are 0 if it has only
/// coasted, and else have at least REQUEST_SHOW.
typedef struct step_result {
    request request;
    stance stance;
} step_result;

struct crowd {
    const skulk_allocator *memory;
    nav *nav;
    skulk_jobs jobs;
    build_shelf shelf;

    // By slot.
    uint32_t capacity;
    body *bodies;
    presence *now;
    void *presence_block;
    step_result *results;
    uint64_t *awake_bits;
    uint64_t *asking_bits; ///< Of the bodies whose requests have yet to be granted.
    grid grid;

    uint32_t *awake; ///< The awake slots, rising; made from `awake_bits` when they have changed.
    uint32_t awake_count;
    bool awake_changed;
    bool has_lost_bodies; ///< Since the last step, some order may have lost its target.
    bool has_stranded;    ///< Some body may have no floor that it fits, and so no face.
    bool has_evictions;   ///< Some body may have a footing that needs seeing to.
    double top_speed;     ///< No body has ever been faster.
    ARRAY(crowd_report) reports;

    index_array links_in_use; ///< The link of each body that is on one with a capacity, in no order.
    slide_array slides;
    home_array homes;
    lane_table lanes;
    busy_lanes busy_lanes; ///< Made from `lanes` at the start of each step.
    bottleneck_table bottlenecks;
    retreat_array retreats;
    double search_credit; ///< The work that is left in this step for tracing lanes and finding refuges.
    disc_places places;   ///< Kept between searches for the memory that it holds.

    planner *planner;
    breach_array breaches; ///< Scratch for breaching.c.
    route_pool routes;
    itinerary_pool itineraries;
    escape escape;
    random_stream random; ///< For those who wander.

    double time;
    double odometer, odometer_read;
};

enum { SLOTS_PER_WORD = 64 };

/// `point`, or the nearest to it that is not absurdly far from the level.
vec3 crowd_within_bounds(const crowd *crowd, vec3 point);

/// The longer side of the level's box.
double crowd_level_width(const crowd *crowd);

/// Makes room for slots below `count`. False if memory runs out.
bool crowd_reserve(crowd *crowd, size_t count);
/// The same in all but the grid.
bool crowd_reserve_bodies(crowd *crowd, size_t count);

static inline bool crowd_is_awake(const crowd *crowd, uint32_t slot) {
    return crowd->awake_bits[slot / SLOTS_PER_WORD] >> slot % SLOTS_PER_WORD & 1;
}

void crowd_mark_awake(crowd *crowd, uint32_t slot, bool is_awake);

/// Brings `awake` up to date.
void crowd_list_awake(crowd *crowd);

/// Has a sleeping body take steps again.
void crowd_wake(crowd *crowd, uint32_t slot);

/// Files a body in the grid, and shows its neighbours its build.
void crowd_file(crowd *crowd, uint32_t slot);

/// The same for a body that is filed already, and whose build has changed.
void crowd_refile(crowd *crowd, uint32_t slot);

/// Sets those flags of a presence that say how others can touch and move the body.
void crowd_show_solidity(const body *body, presence *presence);

/// Puts a body somewhere by other means than walking. The caller sets its spot.
void crowd_shift(crowd *crowd, uint32_t slot, vec3 to);

/// Fills an empty slot with a body that stands at `at`, and has no order. It takes over the use of `build`,
/// for which body_prepare_for must have been called.
void crowd_start_body(crowd *crowd, uint32_t slot, body_build *build, vec3 at, nav_spot spot);

/// Takes the body off any link, and has it set about its order afresh from where it stands.
void crowd_restart_move(crowd *crowd, uint32_t slot);

/// Lists up to `most` bodies that may be within `reach` of a point, and returns how many.
uint32_t crowd_gather(const crowd *crowd, vec2 centre, double reach, uint32_t *slots, uint32_t most);

#endif
