// Finds the bodies that stand on a piece, and moves them with it.
#include "crowd/riding.h"

#include "crowd/footing.h"
#include "crowd/routing.h"
#include "nav/edits.h"

/// A point that is no more than this many of a body's sizes off a floor is on it but for rounding.
static const double ON_FLOOR_SIZES = 0.01;

bool crowd_list_riders(const crowd *crowd, uint64_t edit, index_array *out) {
    out->count = 0;
    for (uint32_t slot = 0; slot < crowd->capacity; slot++) {
        if (!crowd_has(crowd, slot)) continue;

        const body *body = &crowd->bodies[slot];
        bool is_on_foot = !is_driven(body) && !is_flying(body);
        if (!is_on_foot || body->crossing.state == CROSSING_WALKED) continue;
        if (nav_edit_under(crowd->nav, body->spot) == edit && !array_push(crowd->memory, out, slot))
            return false;
    }
    return true;
}

/// Moves a point along if it was on a piece, which has just been moved `by` so much.
static void carry_point(const crowd *crowd, const body *body, uint64_t edit, vec3 by, vec3 *point) {
    vec3 moved = {point->x + by.x, point->y + by.y, is_ground(point->z) ? point->z : point->z + by.z};
    nav_spot floor;
    if (!nav_snap(body->build->mesh, moved, &floor) || nav_edit_under(crowd->nav, floor) != edit) return;

    bool is_level = is_ground(moved.z) || fabs(floor.at.z - moved.z) <= body->build->headroom;
    bool is_over_floor = vec2_distance(plan(floor.at), plan(moved)) <= ON_FLOOR_SIZES * body->build->size;
    if (is_level && is_over_floor) *point = moved;
}

/// A goal or a route's end that was left behind could never be reached, so those on the piece go with it.
static void carry_move(const crowd *crowd, body *body, uint64_t edit, vec3 by) {
    bool goes_to_point = body->order.kind == ORDER_GO_TO ||
                         (body->order.kind == ORDER_WANDER && body->routing.has_chosen_point);
    if (goes_to_point) carry_point(crowd, body, edit, by, &body->order.point);

    // A route's corners are measured from its end.
    if (routing_has_route(body) && !body->route.is_part && !route_has_link(&body->route))
        carry_point(crowd, body, edit, by, &body->route.end);
}

void crowd_carry(crowd *crowd, const index_array *riders, uint64_t edit, vec3 by) {
    for (uint32_t i = 0; i < riders->count; i++) {
        uint32_t slot = riders->items[i];
        body *body = &crowd->bodies[slot];
        carry_move(crowd, body, edit, by);

        vec3 to = {body->spot.at.x + by.x, body->spot.at.y + by.y, body->spot.at.z + by.z};

        // The face is stale, and is found again with those of all who stand where the mesh has changed.
        footing_place(crowd, slot, to, (nav_spot){to, body->spot.face});
    }
}
