// Formations and swarms.
#include "crowd/walker.h"

/// A formation wheels after its leader by at most ten degrees in each look.
static const vec2 WHEEL = {0.98480775301220805937, 0.17364817766693034885};
/// A leader slows for an escort that is this many sizes from its place, and not much faster than itself.
static const double STRAGGLING_SIZES = 1.2;
static const double MUCH_FASTER = 1.2;
/// A formation starts to narrow this many seconds before a door.
static const double NARROWING_SECONDS = 1.5;
/// A swarm's pull below this share of a body's speed leaves it at rest.
static const double FAINT_PULL = 0.05;

/// The share of its way out to the side that a place keeps, if it is to miss the walls ahead.
static double narrowing(const walker *walker, nav_spot spine, nav_spot post, vec2 ahead, double speed) {
    double range = speed * NARROWING_SECONDS;
    vec2 from = plan(post.at), middle = plan(spine.at);
    if (range == 0 || disc_walk(&walker->build->disc, &post, vec2_along(from, ahead, range))) return 1;
    disc_walk(&walker->build->disc, &spine, vec2_along(middle, ahead, range));
    double clear = vec2_distance(from, plan(post.at));
    // A wall that stops the leader too is not a door.
    if (vec2_distance(middle, plan(spine.at)) < clear + walker->build->size / 2) return 1;
    return clamp(1.5 * clear / range - 0.5, 0, 1);
}

/// Along the leader's line first and then out to the side. What walls take from the width goes to the length,
/// so the formation folds into a file, with the left and the right taking turns.
static nav_spot find_post(const walker *walker, nav_spot spine, vec2 ahead, double speed) {
    const disc *disc = &walker->build->disc;
    vec2 place = {narrow(walker->body->order.point.x), narrow(walker->body->order.point.y)};
    disc_slide(disc, &spine, vec2_along(plan(spine.at), ahead, place.x));
    nav_spot post = spine;
    disc_walk(disc, &post, vec2_along(plan(spine.at), vec2_left(ahead), place.y));
    double width =
        vec2_distance(plan(post.at), plan(spine.at)) * narrowing(walker, spine, post, ahead, speed);
    double lost = fabs(place.y) - width;
    if (lost <= walker->build->size / 100) return post;
    double back = lost / 2 + (place.y < 0 ? 2.2 * walker->build->size * lost / fabs(place.y) : 0);
    disc_slide(disc, &spine, vec2_along(plan(spine.at), ahead, -back));
    disc_walk(disc, &spine, vec2_along(plan(spine.at), vec2_left(ahead), place.y < 0 ? -width : width));
    return spine;
}

void group_find_post(walker *walker) {
    body *body = walker->body;
    const body_build *build = walker->build;
    const presence *leader = &walker->crowd->now[body->order.target];
    vec2 velocity = vec2_unpack(leader->velocity), ahead = vec2_unpack(body->escort.bearing);
    if (leader->flags & (WALKING | DRIVEN))
        ahead = vec2_turn_toward(
            ahead, vec2_unit_or(leader->flags & WALKING ? course_of(leader) : velocity, ahead), WHEEL);
    body->escort.bearing = vec2_pack(ahead);
    nav_spot spine;
    if (!nav_snap(build->mesh, presence_point(leader), &spine)) return;
    nav_spot post = find_post(walker, spine, ahead, leader->pace);
    vec2 offset = vec2_sub(plan(post.at), leader->at);
    body->escort.post = (vec2f){narrow(offset.x), narrow(offset.y)};
    body->escort.lift = narrow(post.at.z - leader->z);
    double lag = vec2_dot(vec2_sub(plan(post.at), walker->was->at), ahead);
    if ((leader->flags & (WALKING | DRIVEN)) == WALKING && lag > STRAGGLING_SIZES * build->size &&
        build->speed < MUCH_FASTER * walker->crowd->bodies[body->order.target].build->speed)
        walker->errand.flags |= ERRAND_HOLD_LEADER;
}

/// Sums in whole numbers, whose order does not matter.
typedef struct tally {
    int64_t x, y;
} tally;

enum { TALLY_UNIT = 1 << 24 };

static void tally_add(tally *sum, vec2 a) {
    sum->x += (int64_t)(clamp(a.x, -1e3, 1e3) * TALLY_UNIT);
    sum->y += (int64_t)(clamp(a.y, -1e3, 1e3) * TALLY_UNIT);
}

static vec2 tally_times(tally sum, double weight) {
    return vec2_scale((vec2){(double)sum.x, (double)sum.y}, lesser(weight, 1e6) / TALLY_UNIT);
}

/// Reynolds's three rules (1987), each scaled so that a weight of 1 pulls at up to the body's speed.
void group_swarm(walker *walker, const view *view) {
    const body_build *build = walker->build;
    tally apart = {0}, together = {0}, along = {0};
    uint32_t count = 0;
    double range = build->swarm_range;
    for (uint32_t i = 0; i < view->count && build->speed > 0; i++) {
        uint32_t slot = view->seen[i].slot;
        vec2 offset = vec2_unpack(view->seen[i].offset);
        double distance = vec2_length(offset), nearness = 1 - distance / range;
        if (nearness < 0 || walker->crowd->bodies[slot].build->traits.swarm != build->traits.swarm) continue;
        vec2 toward = vec2_unit_or(offset, vec2_from_angle(walker->slot * 2.4));
        tally_add(&apart, vec2_scale(toward, -nearness * nearness));
        tally_add(&together, vec2_scale(toward, greater(view->seen[i].gap, 0) / range));
        tally_add(&along, vec2_scale(vec2_unpack(walker->crowd->now[slot].velocity), 1 / build->speed));
        count++;
    }
    vec2 pull = {0, 0};
    if (count > 0) {
        pull = vec2_add(tally_times(apart, build->traits.separation),
                        tally_times(together, build->traits.cohesion / count));
        // With no order, matching the others must not be a way to speed up for ever.
        double matching =
            has_order(walker->body) ? build->traits.alignment : lesser(build->traits.alignment, 0.9);
        pull = vec2_add(pull, tally_times(along, matching / count));
    }
    if (vec2_length(pull) < FAINT_PULL) pull = (vec2){0, 0};
    walker->body->single.drift = vec2_pack(vec2_scale(vec2_at_most(pull, 2), build->speed));
}
