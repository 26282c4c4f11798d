// Wheels a formation with its leader, and folds it into a file where walls leave no room.
#include "crowd/formation.h"

/// A formation wheels after its leader by at most ten degrees in each look.
static const vec2 WHEEL = {0.98480775301220805937, 0.17364817766693034885};
/// A leader slows for an escort that is this many sizes from its place, and not much faster than itself.
static const double STRAGGLING_SIZES = 1.2;
static const double MUCH_FASTER = 1.2;
/// It slows to this share of its speed, for this many seconds after the escort last asked.
static const double WAITING_PACE = 0.75;
static const double WAITING_SECONDS = 3 * LOOK_SECONDS;
/// A formation starts to narrow this many seconds before a door, and is a file with this share of them left.
static const double NARROWING_SECONDS = 1.5;
static const double NARROWED_SHARE = 1.0 / 3;
/// In a file, those on the right fall this many sizes behind those on the left.
static const double STAGGER_SIZES = 2.2;

/// The share of its way out to the side that a place keeps, if it is to miss the walls ahead. `spine` is the
/// point of the leader's line that is abreast of the place.
static double narrowing(const steering *steering, nav_spot spine, nav_spot place, vec2 ahead, double speed) {
    const disc *disc = &steering->build->disc;
    double range = speed * NARROWING_SECONDS;
    vec2 from = plan(place.at);
    if (range == 0 || disc_walk(disc, &place, vec2_along(from, ahead, range))) return 1;
    double clear = vec2_distance(from, plan(place.at));

    // A wall that stops the leader too is not a door.
    vec2 middle = plan(spine.at);
    disc_walk(disc, &spine, vec2_along(middle, ahead, range));
    if (vec2_distance(middle, plan(spine.at)) < clear + steering->build->size / 2) return 1;
    return clamp((clear / range - NARROWED_SHARE) / (1 - NARROWED_SHARE), 0, 1);
}

/// Goes along the leader's line first, and then out to the side. What walls take from the width goes to the
/// length, so the formation folds into a file, with the left and the right taking turns.
static nav_spot find_place(const steering *steering, nav_spot spine, vec2 ahead, double speed) {
    const disc *disc = &steering->build->disc;
    double size = steering->build->size;
    vec2 wanted = {narrow(steering->body->order.point.x), narrow(steering->body->order.point.y)};
    disc_slide(disc, &spine, vec2_along(plan(spine.at), ahead, wanted.x));
    nav_spot place = spine;
    disc_walk(disc, &place, vec2_along(plan(spine.at), vec2_left(ahead), wanted.y));

    double width =
        vec2_distance(plan(place.at), plan(spine.at)) * narrowing(steering, spine, place, ahead, speed);
    double lost = fabs(wanted.y) - width;
    if (lost <= size / 100) return place;

    bool is_on_right = wanted.y < 0;
    double back = lost / 2 + (is_on_right ? STAGGER_SIZES * size * lost / fabs(wanted.y) : 0);
    disc_slide(disc, &spine, vec2_along(plan(spine.at), ahead, -back));
    disc_walk(disc, &spine, vec2_along(plan(spine.at), vec2_left(ahead), is_on_right ? -width : width));
    return spine;
}

bool formation_join(crowd *crowd, body *body) {
    if (!body_need_annex(crowd->memory, body)) return false;
    body->annex->formation = (formation){.bearing = vec2_pack(crowd_facing(crowd, body->order.target))};
    return true;
}

void formation_find_place(steering *steering) {
    if (!formation_is_joined(steering->body)) return;
    formation *formation = &steering->body->annex->formation;
    const body_build *build = steering->build;
    uint32_t slot = steering->body->order.target;
    const presence *leader = &steering->crowd->now[slot];

    vec2 ahead = vec2_unpack(formation->bearing);
    if (leader->flags & (WALKING | DRIVEN)) {
        vec2 heading = leader->flags & WALKING ? course_of(leader) : vec2_unpack(leader->velocity);
        ahead = vec2_turn_toward(ahead, vec2_unit_or(heading, ahead), WHEEL);
    }
    formation->bearing = vec2_pack(ahead);

    nav_spot spine;
    if (!nav_snap(build->mesh, presence_point(leader), &spine)) return;
    nav_spot place = find_place(steering, spine, ahead, leader->pace);
    formation->offset = (vec2f){narrow(place.at.x - leader->at.x), narrow(place.at.y - leader->at.y)};
    formation->rise = narrow(place.at.z - leader->z);

    bool straggles =
        vec2_dot(vec2_sub(plan(place.at), steering->was->at), ahead) > STRAGGLING_SIZES * build->size;
    bool can_catch_up = build->speed >= MUCH_FASTER * steering->crowd->bodies[slot].build->speed;
    if (straggles && !can_catch_up && (leader->flags & (WALKING | DRIVEN)) == WALKING)
        steering->request.flags |= REQUEST_SLOW_LEADER;
}

void formation_slow_leader(leading *leading) { leading->slow_for = (float)WAITING_SECONDS; }

double formation_limit_speed(steering *steering, double speed) {
    leading *leading = &steering->body->leading;
    if (leading->slow_for == 0) return speed;
    leading->slow_for = (float)greater(leading->slow_for - steering->elapsed, 0);
    return lesser(speed, WAITING_PACE * steering->build->speed);
}
