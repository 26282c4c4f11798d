// Keeping bodies and routes true to a level that changes.
#include "base/error.h"
#include "crowd/footing.h"
#include "crowd/grounding.h"
#include "crowd/motion.h"
#include "crowd/riding.h"
#include "crowd/route_watch.h"
#include "planner/planner.h"

static bool concerns(const nav_change *change, const body *body) {
    return change->kind != CHANGE_REBUILT_IN_AIR || is_flying(body);
}

static bool may_touch_routes(const nav_change *change) {
    return change->kind != CHANGE_REBUILT && change->kind != CHANGE_REBUILT_IN_AIR;
}

static void notice_underfoot(crowd *crowd, const nav_change *change) {
    box3 box = change->box;
    if (change->kind != CHANGE_REBUILT_IN_AIR) lanes_forget(&crowd->lanes, box);

    // Between steps the list of the awake is free to borrow.
    crowd->awake_changed = true;
    grid_query query = {plan(box.low), plan(box.high), plan(box.low), true};
    uint32_t count = grid_gather(&crowd->grid, &query, crowd->capacity, crowd->awake, crowd->capacity);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = crowd->awake[i];
        const body *body = &crowd->bodies[slot];
        if (concerns(change, body) && box3_distance_in_plan(box, crowd->now[slot].at) <= body->build->radius)
            grounding_follow_level(crowd, slot);
    }
}

static void notice_around(crowd *crowd, uint32_t slot, const nav_change *changes, uint32_t count) {
    body *body = &crowd->bodies[slot];
    if (is_driven(body)) footing_restore(crowd, slot);

    // Its room ends a radius short of the walls, so a change beyond its face may have shrunk it.
    double reach = body->motion.room + body->build->radius;
    for (uint32_t i = 0; i < count && body->motion.room > 0; i++)
        if (box3_distance_in_plan(changes[i].box, plan(body->spot.at)) <= reach)
            motion_forget_room(&body->motion);
}

void crowd_notice_changes(crowd *crowd) {
    uint32_t count;
    const nav_change *changes = nav_changes(crowd->nav, &count);
    if (count > 0 && crowd->capacity > 0) {
        bool had_stranded = crowd->has_stranded;
        crowd->has_stranded = false;
        for (uint32_t slot = 0; had_stranded && slot < crowd->capacity; slot++)
            if (crowd_has(crowd, slot) && crowd->bodies[slot].spot.face == NONE)
                grounding_follow_level(crowd, slot);
        for (uint32_t i = 0; i < count; i++) notice_underfoot(crowd, &changes[i]);
        crowd_list_awake(crowd);
        for (uint32_t i = 0; i < crowd->awake_count; i++)
            notice_around(crowd, crowd->awake[i], changes, count);
        crowd_list_awake(crowd);
        for (uint32_t i = 0; i < count; i++)
            if (may_touch_routes(&changes[i])) route_watch_notice_all(crowd, &changes[i]);
    }
    footing_evict(crowd);
    nav_forget_changes(crowd->nav);
}

/// It keeps its place, its route and its prices. Its face is found again with the new nav's changes.
static void move_to_form(crowd *crowd, uint32_t slot, body_build *build) {
    body *body = &crowd->bodies[slot];
    build_release(&crowd->shelf, body->build);
    body->build = build;
}

static void move_to_level(crowd *crowd, uint32_t slot, body_build *build) {
    body *body = &crowd->bodies[slot];
    build_release(&crowd->shelf, body->build);
    body->build = build;
    crowd_restart_move(crowd, slot);

    vec3 at = crowd_position(crowd, slot);
    if (!grounding_has_floor(body, at)) {
        grounding_lose(crowd, slot, at);
        return;
    }

    if (is_ungrounded(body)) body->footing = (footing){.state = FOOTING_FIRM};
    if (homes_find(crowd, slot, at) && !is_driven(body)) {
        footing_place(crowd, slot, at, (nav_spot){at, NONE});
        body->footing = HOUSED_FOOTING;
    } else {
        footing_settle(crowd, slot);
    }
}

static skulk_status replace_nav(crowd *crowd, nav *nav, bool is_same_level, skulk_error *error) {
    body_build **builds = memory_zeroed(crowd->memory, crowd->capacity, sizeof(body_build *));
    if (!builds) return error_no_memory(error);
    build_shelf shelf = {.memory = crowd->memory, .nav = nav};
    skulk_status status = SKULK_OK;
    for (uint32_t slot = 0; slot < crowd->capacity && status == SKULK_OK; slot++) {
        if (!crowd_has(crowd, slot)) continue;

        const body_build *old = crowd->bodies[slot].build;
        uint32_t price_count = is_same_level ? old->price_count : 0;
        status = build_acquire(&shelf, &old->traits, old->prices, price_count, &builds[slot], error);
    }
    if (status == SKULK_OK) (is_same_level ? planner_follow_nav : planner_change_nav)(crowd->planner, nav);

    for (uint32_t slot = 0; slot < crowd->capacity; slot++) {
        if (status != SKULK_OK)
            build_release(&shelf, builds[slot]);
        else if (builds[slot])
            (is_same_level ? move_to_form : move_to_level)(crowd, slot, builds[slot]);
    }
    build_shelf_free(status == SKULK_OK ? &crowd->shelf : &shelf);
    memory_free(crowd->memory, builds);
    if (status != SKULK_OK) return status;

    crowd->shelf = shelf;
    crowd->nav = nav;
    return SKULK_OK;
}

skulk_status crowd_change_nav(crowd *crowd, nav *nav, skulk_error *error) {
    TRY(replace_nav(crowd, nav, false, error));
    crowd->lanes.count = 0;
    crowd->bottlenecks.count = 0;
    return SKULK_OK;
}

skulk_status crowd_follow_nav(crowd *crowd, nav *nav, skulk_error *error) {
    return replace_nav(crowd, nav, true, error);
}
