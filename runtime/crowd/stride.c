// A body's move in one step. Each pair of bodies shares out the gap between them, and neither takes more than
// its share: so they stay apart whatever they have decided. The mesh has the last word.
#include "crowd/walker.h"

/// How far a wall may deflect a body into another, as a share of the two radii.
static const double DEFLECTION = 0.004;
/// A body that is checked by another keeps trying for its old velocity for about this many seconds, so that a
/// brush does not cost it a whole new start.
static const double DRIVE_SECONDS = 0.05;

/// A body scrambles out of the way of a driven one, which will not wait, at this many times its acceleration.
static const double SCRAMBLE = 8;

typedef struct fence {
    limit limits[MOST_CONTACTS + MOST_WALLS + 1];
    double allowances[MOST_CONTACTS]; ///< How far a wall may deflect the body past each of the first limits.
    uint32_t count;
} fence;

static vec2 accelerate(const walker *walker, vec2 from, vec2 to) {
    vec2 change = vec2_sub(to, from);
    double most = walker->build->acceleration * walker->dt *
                  (walker->was->rank.claim > URGENT_CLAIM / 2 ? SCRAMBLE : 1),
           square = vec2_square(change);
    return square <= most * most ? to : vec2_along(from, change, most / sqrt(square));
}

/// Both work out their shares from the same figures, so the two make one.
static double share_of_gap(const presence *me, const presence *other, vec2 normal, double radii) {
    if (other->flags & (ASLEEP | FIXED)) return 1;
    double least = 0.02 * radii;
    double mine =
        greater(vec2_dot(vec2_unpack(me->intent), normal), vec2_dot(vec2_unpack(me->velocity), normal));
    double theirs =
        -lesser(vec2_dot(vec2_unpack(other->intent), normal), vec2_dot(vec2_unpack(other->velocity), normal));
    return greater(mine, least) / (greater(mine, least) + greater(theirs, least));
}

/// False if the other is too far to matter in this step, or too deep in this one.
static bool find_limit(const walker *walker, const presence *other, limit *out, double *allowance) {
    const presence *me = walker->was;
    vec2 offset = vec2_sub(other->at, me->at);
    double radii = me->radius + other->radius, square = vec2_square(offset), dt = walker->dt;
    double reach = radii + (walker->build->speed + greater(walker->build->speed, other->pace)) * dt;
    if (square > reach * reach || square < radii * radii * (1 - PILE) * (1 - PILE) || !(other->flags & SOLID))
        return false;
    double distance = sqrt(square), gap = distance - radii * (1 - CONTACT_SLOP);
    vec2 normal = vec2_scale(offset, 1 / distance);
    *out = (limit){normal, greater(gap, 0) * share_of_gap(me, other, normal, radii) / dt};
    *allowance = clamp(gap + (DEFLECTION - CONTACT_SLOP) * radii, 0, DEFLECTION * radii) / 2;
    return true;
}

/// A bit for each of the walker's close neighbours that it could touch.
static uint32_t touching(const walker *walker) {
    uint32_t all = (uint32_t)(((uint64_t)1 << walker->close_count) - 1);
    return walker->body->flags & CROWDED ? all : walker->body->touching & all;
}

/// Nearly every stride is clear, so this looks only at those ahead, and keeps nothing.
static bool is_checked(const walker *walker, vec2 velocity) {
    for (uint32_t bits = touching(walker); bits != 0; bits &= bits - 1) {
        const presence *other = &walker->crowd->now[walker->close[lowest_bit(bits)]];
        limit limit;
        double allowance;
        if (vec2_dot(velocity, vec2_sub(other->at, walker->was->at)) > 0 &&
            find_limit(walker, other, &limit, &allowance) && vec2_dot(velocity, limit.normal) > limit.most)
            return true;
    }
    return false;
}

static void fence_in(const walker *walker, fence *fence) {
    fence->count = 0;
    for (uint32_t bits = touching(walker); bits != 0; bits &= bits - 1)
        fence->count += find_limit(walker, &walker->crowd->now[walker->close[lowest_bit(bits)]],
                                   &fence->limits[fence->count], &fence->allowances[fence->count]);
}

/// Where a wall turns the body toward another, it stops short. Gives the velocity that it was left with.
static vec2 stop_short(walker *walker, nav_spot from) {
    body *body = walker->body;
    fence fence;
    fence_in(walker, &fence);
    vec2 moved = vec2_sub(plan(body->spot.at), plan(from.at));
    double dt = walker->dt, share = 1;
    if (vec2_length(moved) > walker->build->speed * dt * (1 + 1e-5))
        share = walker->build->speed * dt / vec2_length(moved);
    for (uint32_t i = 0; i < fence.count; i++) {
        double toward = vec2_dot(moved, fence.limits[i].normal);
        double most = fence.limits[i].most * dt + fence.allowances[i];
        if (toward * share > most) share = most / toward;
    }
    if (share < 1) {
        body->spot = from;
        disc_walk(&walker->build->disc, &body->spot, vec2_along(plan(from.at), moved, share));
        moved = vec2_sub(plan(body->spot.at), plan(from.at));
    }
    body->flags |= STRAYED | BUMPED;
    return vec2_at_most(vec2_scale(moved, 1 / dt), walker->build->speed);
}

static vec2 move(walker *walker, vec2 velocity) {
    body *body = walker->body;
    const body_build *build = walker->build;
    double length = (fabs(velocity.x) + fabs(velocity.y)) * walker->dt;
    if (length < body->room && length > 0) {
        body->room = (float)((body->room - length) * (1 - 1e-6));
        body->spot.at.x += velocity.x * walker->dt;
        body->spot.at.y += velocity.y * walker->dt;
        body_set_velocity(body, (vec3){velocity.x, velocity.y, 0});
        return velocity;
    }
    nav_spot from = body->spot;
    if (length == 0 || from.face == NONE) {
        body_set_velocity(body, (vec3){0, 0, 0});
        return (vec2){0, 0};
    }
    vec2 to = vec2_along(plan(from.at), velocity, walker->dt);
    body->room = 0;
    disc_slide(&build->disc, &body->spot, to);
    if (body->spot.at.x != to.x || body->spot.at.y != to.y) velocity = stop_short(walker, from);
    double climb = body->spot.at.z - from.at.z;
    body_set_velocity(body, (vec3){velocity.x, velocity.y, climb == 0 ? 0 : climb / walker->dt});
    return velocity;
}

static vec2 keep_within(const walker *walker, vec2 velocity, const limit *stop) {
    fence fence;
    fence_in(walker, &fence);
    if (fence.count > 0) fence.count += contact_walls(walker, walker->dt, fence.limits + fence.count);
    if (stop) fence.limits[fence.count++] = *stop;
    return solver_nearest(fence.limits, fence.count, velocity, walker->build->speed);
}

void stride_take(walker *walker, vec2 aim, const limit *stop) {
    body *body = walker->body;
    vec2 drive = accelerate(walker, vec2_unpack(body->drive), aim);
    bool checked = is_checked(walker, drive);
    vec2 velocity = checked || stop ? keep_within(walker, drive, stop) : drive;
    if (!(walker->was->flags & DRIVEN)) {
        velocity = move(walker, velocity);
        if (checked)
            velocity =
                vec2_along(drive, vec2_sub(velocity, drive), walker->dt / (walker->dt + DRIVE_SECONDS));
    }
    body->drive = vec2_pack_down(velocity);
}
