// Keeping bodies and routes true to a level that changes.
#include "base/error.h"
#include "crowd/footing.h"
#include "crowd/motion.h"
#include "crowd/planner.h"

static double distance_to_box(box3 box, vec2 at) {
    return vec2_distance(at, (vec2){clamp(at.x, box.low.x, box.high.x), clamp(at.y, box.low.y, box.high.y)});
}

static bool leg_meets_box(box3 box, vec2 from, vec2 to) {
    if (greater(from.x, to.x) < box.low.x || lesser(from.x, to.x) > box.high.x ||
        greater(from.y, to.y) < box.low.y || lesser(from.y, to.y) > box.high.y)
        return false;
    vec2 leg = vec2_sub(to, from), half = vec2_scale(vec2_sub(plan(box.high), plan(box.low)), 0.5);
    vec2 middle = vec2_sub(vec2_add(plan(box.low), half), from);
    return fabs(vec2_cross(leg, middle)) <= fabs(leg.x) * half.y + fabs(leg.y) * half.x;
}

static bool is_affected(const crowd *crowd, const body *body, const nav_change *change) {
    const route *route = &body->route;
    double radius = body->build->radius;
    box3 box = change->box;
    box.low = (vec3){box.low.x - radius, box.low.y - radius, box.low.z};
    box.high = (vec3){box.high.x + radius, box.high.y + radius, box.high.z};
    vec2 start = plan(body->spot.at), from = start;
    double length = 0;
    for (uint32_t left = route->left + 1U; left-- > 0;) {
        vec2 to = plan(route_corner(&crowd->routes, route, left));
        if (leg_meets_box(box, from, to)) return true;
        length += vec2_distance(from, to);
        from = to;
    }
    // Where the rest of a long path runs is not known, but it is no longer than it was.
    if (route->is_part) {
        length += route->rest;
        from = route_point(route, body->sought);
    } else if (change->kind == CHANGE_CLOSED) {
        return false;
    }
    if (!(body->flags & ROUTE_COMPLETE) || body->flags & ROUTE_PRICED || body->build->price_count > 0 ||
        nav_has_shortcuts(crowd->nav))
        return true;
    return distance_to_box(box, start) + distance_to_box(box, from) < length;
}

static void notice_underfoot(crowd *crowd, box3 box) {
    lanes_forget(&crowd->lanes, box);

    // Between steps the list of the awake is free to borrow.
    crowd->awake_changed = true;
    grid_query query = {plan(box.low), plan(box.high), plan(box.low), true};
    uint32_t count = grid_gather(&crowd->grid, &query, crowd->capacity, crowd->awake, crowd->capacity);
    for (uint32_t i = 0; i < count; i++)
        if (distance_to_box(box, crowd->now[crowd->awake[i]].at) <=
            crowd->bodies[crowd->awake[i]].build->radius)
            footing_restore(crowd, crowd->awake[i]);
}

static void notice_on_route(crowd *crowd, uint32_t slot, const nav_change *changes, uint32_t count) {
    body *body = &crowd->bodies[slot];
    // Its room ends a radius short of the walls, so a change beyond its face may have shrunk it.
    motion_forget_room(&body->motion);
    if (body->build->traits.driven) footing_restore(crowd, slot);
    if (!(body->flags & HAS_ROUTE) || !has_order(body)) return;
    for (uint32_t i = 0; i < count && !(body->flags & ROUTE_OUTDATED); i++) {
        if (changes[i].kind == CHANGE_REBUILT || !is_affected(crowd, body, &changes[i])) continue;
        body->flags |= ROUTE_OUTDATED;
        body_notice_change(body);
        planner_ask(crowd, slot);
    }
}

void crowd_notice_changes(crowd *crowd) {
    uint32_t count;
    const nav_change *changes = nav_changes(crowd->nav, &count);
    if (count > 0 && crowd->capacity > 0) {
        bool had_stranded = crowd->has_stranded;
        crowd->has_stranded = false;
        for (uint32_t slot = 0; had_stranded && slot < crowd->capacity; slot++)
            if (crowd_has(crowd, slot) && crowd->bodies[slot].spot.face == NONE) footing_restore(crowd, slot);
        for (uint32_t i = 0; i < count; i++) notice_underfoot(crowd, changes[i].box);
        crowd_list_awake(crowd);
        for (uint32_t i = 0; i < crowd->awake_count; i++)
            notice_on_route(crowd, crowd->awake[i], changes, count);
    }
    footing_evict(crowd);
    nav_forget_changes(crowd->nav);
}

static void move_to_level(crowd *crowd, uint32_t slot, body_build *build) {
    body *body = &crowd->bodies[slot];
    build_release(&crowd->shelf, body->build);
    body->build = build;
    crowd_restart_move(crowd, slot);
    footing_settle(crowd, slot);
}

skulk_status crowd_change_nav(crowd *crowd, nav *nav, skulk_error *error) {
    body_build **builds = memory_zeroed(crowd->memory, crowd->capacity, sizeof(body_build *));
    if (!builds) return error_no_memory(error);
    build_shelf shelf = {.memory = crowd->memory, .nav = nav};
    skulk_status status = SKULK_OK;
    for (uint32_t slot = 0; slot < crowd->capacity && status == SKULK_OK; slot++)
        if (crowd_has(crowd, slot))
            status = build_acquire(&shelf, crowd_traits(crowd, slot), NULL, 0, &builds[slot], error);
    for (uint32_t slot = 0; slot < crowd->capacity; slot++) {
        if (status != SKULK_OK)
            build_release(&shelf, builds[slot]);
        else if (builds[slot])
            move_to_level(crowd, slot, builds[slot]);
    }
    build_shelf_free(status == SKULK_OK ? &crowd->shelf : &shelf);
    if (status == SKULK_OK) crowd->shelf = shelf, crowd->nav = nav, crowd->lanes.count = 0;
    memory_free(crowd->memory, builds);
    return status;
}
