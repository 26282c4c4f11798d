#include "planner/reach.h"

#include "planner/work.h"

/// A search runs alone for this long. From then on the flood gets one part in so many of its work, and so
/// does the search back.
enum { WORK_ALONE = 300 * WORK_PER_MICROSECOND, FLOOD_SHARE = 6, BACKWARD_SHARE = 12 };

// Choosing a place to try.

static bool may_hold_target(const void *user, uint32_t face) {
    const reach *reach = user;
    if (!space_allows(reach->space, face)) return false;
    if (reach->forward_progress == RUN_OUT) return face_set_has(&reach->forward.seen, face);
    return reach->flood_progress != RUN_OUT || face_set_has(&reach->flood.reached, face);
}

/// Goes through the places from the nearest again, since more of the mesh has been ruled out.
static void restart_places(reach *reach) {
    const search_space *space = reach->space;
    bool is_all_open =
        space->is_plain && reach->forward_progress != RUN_OUT && reach->flood_progress != RUN_OUT;
    face_filter filter = {may_hold_target, reach};

    disc_places_end(&reach->places);
    disc_places_begin(&reach->places, space->memory, space->mesh, space->query->radius, space->goal,
                      is_all_open ? NULL : &filter);
    reach->stage = REACH_CHOOSING;
}

void reach_start(reach *reach, search_space *space, estimator *estimator, mesh_point start) {
    reach->space = space;
    reach->estimator = estimator;
    reach->start = start;
    reach->greed = 1;
    reach->least_distance = 0;
    reach->forward_progress = NOT_BEGUN;
    reach->flood_progress = NOT_BEGUN;
    reach->backward_progress = NOT_BEGUN;

    space_clear_discs_from(space, start.at);
    restart_places(reach);
}

/// The target is out of reach.
static search_status give_up_target(reach *reach) {
    if (reach->space->query->must_reach) return SEARCH_EXHAUSTED;

    reach->least_distance = reach->target.distance;
    reach->stage = REACH_CHOOSING;
    return SEARCH_GOING;
}

static search_status search_for_target(reach *reach) {
    reach->stage = REACH_SEARCHING;
    reach->forward_work = reach->flood_work = reach->backward_work = 0;
    reach->is_target_reachable = false;
    if (reach->forward_progress == RUN_OUT) return disc_search_retarget(&reach->forward, reach->target.where);

    space_clear_discs_from(reach->space, reach->target.where.at);
    estimator_aim(reach->estimator, reach->target.where);
    reach->forward_progress = UNDER_WAY;
    if (reach->backward_progress == UNDER_WAY) reach->backward_progress = NOT_BEGUN;

    search_status status = disc_search_start(&reach->forward, reach->space, reach->estimator, false,
                                             reach->start, reach->target.where);
    if (status == SEARCH_GOING && reach->greed > 1) disc_search_set_greed(&reach->forward, reach->greed);
    return status;
}

static search_status choose_target(reach *reach) {
    switch (disc_places_next(&reach->places, &reach->target, &reach->space->work)) {
    case DISC_PLACES_PENDING: return SEARCH_GOING;
    case DISC_PLACES_DONE: return SEARCH_EXHAUSTED;
    case DISC_PLACES_NO_MEMORY: return SEARCH_NO_MEMORY;
    case DISC_PLACE_FOUND: break;
    }
    if (reach->target.distance < reach->least_distance) return SEARCH_GOING;

    bool has_pocket = reach->backward_progress == RUN_OUT && reach->forward_progress != RUN_OUT;
    if (!has_pocket) return search_for_target(reach);

    reach->stage = REACH_TRYING_POCKET;
    return disc_search_retarget(&reach->backward, reach->target.where);
}

/// A place from which the pocket can be reached is out of the start's reach too.
static search_status try_pocket(reach *reach) {
    search_status status = disc_search_continue(&reach->backward);
    if (status == SEARCH_FOUND) return give_up_target(reach);
    return status == SEARCH_EXHAUSTED ? search_for_target(reach) : status;
}

// The search for a place, and its two checks.

static search_status continue_flood(reach *reach) {
    bool has_memory = reach->flood_progress == NOT_BEGUN
                          ? flood_start(&reach->flood, reach->space, reach->start.face)
                          : flood_continue(&reach->flood, reach->space, &reach->forward.pivots);
    if (!has_memory) return SEARCH_NO_MEMORY;

    reach->flood_progress = flood_is_done(&reach->flood) ? RUN_OUT : UNDER_WAY;
    if (reach->flood_progress != RUN_OUT || face_set_has(&reach->flood.reached, reach->target.where.face))
        return SEARCH_GOING;

    restart_places(reach);
    return give_up_target(reach);
}

static search_status continue_backward(reach *reach) {
    search_status status;
    if (reach->backward_work == 0) {
        estimator_open(&reach->backward_estimator, reach->space, (estimate_source){.nav = NULL});
        estimator_aim(&reach->backward_estimator, reach->start);
        status = disc_search_start(&reach->backward, reach->space, &reach->backward_estimator, true,
                                   reach->target.where, reach->start);
    } else {
        status = disc_search_continue(&reach->backward);
    }

    reach->backward_progress = status == SEARCH_EXHAUSTED ? RUN_OUT : UNDER_WAY;
    if (status == SEARCH_EXHAUSTED) return give_up_target(reach);

    reach->is_target_reachable = status == SEARCH_FOUND;
    return status == SEARCH_FOUND ? SEARCH_GOING : status;
}

static search_status continue_forward(reach *reach) {
    search_status status = disc_search_continue(&reach->forward);
    if (status != SEARCH_EXHAUSTED) return status;

    if (reach->forward_progress != RUN_OUT) {
        reach->forward_progress = RUN_OUT;
        restart_places(reach);
    }
    return give_up_target(reach);
}

/// The flood has nothing more to say once it has run out, or has come to the target.
static bool may_flood_rule_out_target(const reach *reach) {
    if (reach->flood_progress != UNDER_WAY) return reach->flood_progress == NOT_BEGUN;
    return !face_set_has(&reach->flood.reached, reach->target.where.face);
}

/// Takes one step of whichever of the three is furthest behind its share.
static search_status continue_searching(reach *reach) {
    bool is_in_doubt = reach->forward_progress != RUN_OUT && !reach->is_target_reachable;
    uint64_t shared = is_in_doubt && reach->forward_work > WORK_ALONE ? reach->forward_work - WORK_ALONE : 0;

    // Where even the bare level has no way, the flood need not wait.
    bool may_flood = is_in_doubt && may_flood_rule_out_target(reach);
    bool seems_out_of_reach = estimate_is_out_of_reach(reach->forward.best_estimate);

    uint64_t *work = &reach->forward_work;
    search_status (*step)(struct reach *) = continue_forward;
    if (may_flood && (seems_out_of_reach || reach->flood_work * FLOOD_SHARE < shared)) {
        work = &reach->flood_work;
        step = continue_flood;
    } else if (reach->backward_work * BACKWARD_SHARE < shared) {
        work = &reach->backward_work;
        step = continue_backward;
    }

    uint64_t before = reach->space->work;
    search_status status = step(reach);
    *work += reach->space->work - before;
    return status;
}

search_status reach_continue(reach *reach) {
    reach->space->work += WORK_PER_STEP;
    switch (reach->stage) {
    case REACH_CHOOSING: return choose_target(reach);
    case REACH_TRYING_POCKET: return try_pocket(reach);
    default: return continue_searching(reach);
    }
}

void reach_set_greed(reach *reach, double greed) {
    reach->greed = greed;
    if (reach->forward_progress == UNDER_WAY) disc_search_set_greed(&reach->forward, greed);
}

void reach_stop(reach *reach, const skulk_allocator *memory) {
    disc_places_end(&reach->places);
    disc_search_trim(&reach->forward, memory);
    disc_search_trim(&reach->backward, memory);
}

bool reach_reserve(reach *reach, const skulk_allocator *memory, const nav_mesh *mesh) {
    return disc_search_reserve(&reach->forward, memory, mesh) &&
           disc_search_reserve(&reach->backward, memory, mesh) &&
           face_set_reset(&reach->flood.reached, memory, mesh);
}

void reach_free(reach *reach, const skulk_allocator *memory) {
    disc_places_end(&reach->places);
    disc_search_free(&reach->forward, memory);
    disc_search_free(&reach->backward, memory);
    flood_free(&reach->flood, memory);
}
