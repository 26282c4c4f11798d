// Accelerates a body, holds it to its share of each gap, and slides it over the mesh.
#include "crowd/motion.h"

#include "crowd/following.h"
#include "crowd/poise.h"
#include "crowd/right_of_way.h"

/// How far a wall may deflect a body into another, as a share of the two radii.
static const double DEFLECTION = 0.004;
/// A body that is checked by another keeps trying for its old velocity for about this many seconds, so that a
/// brush does not cost it a whole new start.
static const double MOMENTUM_SECONDS = 0.05;
/// A body scrambles out of the way of a driven one, which will not wait, at this many times its acceleration.
static const double SCRAMBLE = 8;
/// One that another holds up closes up at this many times. Else every body would come to a door from a
/// standing start, and the door would pass an eighth fewer.
static const double CLOSING_UP = 2;
/// In sharing out a gap, each body counts as closing it by at least this share of the two radii a second.
static const double LEAST_CLOSING = 0.02;
/// A body measures its room as far as it walks in so many seconds, but no further than so many sizes.
static const double ROOM_SECONDS = 1;
static const double ROOM_SIZES = 12;
/// Room is stored and used up a little short, so that rounding never overstates it.
static const double ROOM_SHARE = 0.999;
static const double ROOM_ROUNDING = 1 - 1e-6;

/// The half-planes of the neighbours that a body could touch in this step, and then those of walls and a
/// stop.
typedef struct enclosure {
    half_plane planes[MOST_CONTACTS + MOST_WALLS + 1];
    double allowances[MOST_CONTACTS]; ///< How far a wall may deflect the body past each neighbour's.
    uint32_t count;
} enclosure;

void motion_measure_room(steering *steering) {
    body *body = steering->body;
    motion *motion = &body->motion;
    const body_build *build = steering->build;
    if (body->spot.face == NONE) return;

    double needed = build->speed * LOOK_SECONDS;
    if (motion->room < needed) {
        double reach = lesser(build->speed * ROOM_SECONDS, ROOM_SIZES * build->size);
        motion->room = (float)(ROOM_SHARE * lesser(disc_room(&build->disc, body->spot, reach), VAST));
    }
    if (motion->face_room < needed && motion->room > 0)
        motion->face_room = (float)lesser(ROOM_SHARE * nav_room(build->mesh, body->spot), motion->room);
}

uint32_t motion_walls_near(const steering *steering, double range, nav_wall walls[MOST_WALLS]) {
    const body *body = steering->body;
    if (range < body->motion.room || body->spot.face == NONE) return 0;
    return disc_walls_near(&steering->build->disc, body->spot, range, walls, MOST_WALLS);
}

uint32_t motion_wall_planes(const steering *steering, double seconds, half_plane *out) {
    nav_wall walls[MOST_WALLS];
    uint32_t count = motion_walls_near(steering, steering->build->speed * seconds, walls);
    vec2 centre = plan(steering->body->spot.at);

    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        vec2 along = vec2_sub(walls[i].to, walls[i].from);
        vec2 seen = vec2_seen(vec2_sub(centre, walls[i].from), along);
        double square = vec2_square(along);

        // The line of a wall that the body is not beside would bar the way round that wall's end.
        if (square == 0 || seen.x < 0 || seen.x > square) continue;
        double per_length = 1 / sqrt(square);
        vec2 into_wall = {along.y * per_length, -along.x * per_length};
        out[kept++] = (half_plane){into_wall, greater(seen.y * per_length, 0) / seconds};
    }
    return kept;
}

static vec2 accelerate(const steering *steering, vec2 from, vec2 to) {
    // The default acceleration follows the speed, so a body whose speed has become 0 would never brake.
    if (steering->build->speed == 0 && steering->build->traits.acceleration == 0) return (vec2){0, 0};

    double most = steering->build->acceleration * steering->dt;
    if (rank_is_urgent(steering->was->rank))
        most *= SCRAMBLE;
    else if (steering->body->right_of_way.blocker != NONE)
        most *= CLOSING_UP;

    vec2 change = vec2_sub(to, from);
    double square = vec2_square(change);
    return square <= most * most ? to : vec2_along(from, change, most / sqrt(square));
}

/// How fast a body moves, or means to, along `normal`.
static double closing_of(const presence *presence, vec2 normal) {
    return greater(vec2_dot(vec2_unpack(presence->intent), normal),
                   vec2_dot(vec2_unpack(presence->velocity), normal));
}

/// Both bodies work out their shares from the same figures, so the two shares make one.
static double share_of_gap(const presence *me, const presence *other, vec2 normal, double radii) {
    if (other->flags & (ASLEEP | FIXED)) return 1;
    double mine = greater(closing_of(me, normal), LEAST_CLOSING * radii);
    double theirs = greater(closing_of(other, vec2_scale(normal, -1)), LEAST_CLOSING * radii);
    return mine / (mine + theirs);
}

/// False if the other body is too far to matter in this step, or too deep in this one.
static bool find_plane(const steering *steering, const presence *other, half_plane *out, double *allowance) {
    const presence *me = steering->was;
    vec2 offset = vec2_sub(other->at, me->at);
    double square = vec2_square(offset);
    double radii = me->radius + other->radius;
    double reach = radii + (coarse_value(me->top_speed) + coarse_value(other->top_speed)) * steering->dt;
    double pile = radii * (1 - PILE);
    if (square > reach * reach || square < pile * pile || !(other->flags & SOLID)) return false;

    double distance = sqrt(square);
    double gap = distance - radii * (1 - CONTACT_SLOP);
    vec2 normal = vec2_scale(offset, 1 / distance);
    *out = (half_plane){normal, greater(gap, 0) * share_of_gap(me, other, normal, radii) / steering->dt};
    *allowance = clamp(gap + (DEFLECTION - CONTACT_SLOP) * radii, 0, DEFLECTION * radii) / 2;
    return true;
}

/// A bit for each of the close neighbours that the body could touch.
static uint32_t touchable(const steering *steering) {
    const neighbours *neighbours = &steering->body->neighbours;
    uint32_t all = (uint32_t)(((uint64_t)1 << steering->close_count) - 1);
    return neighbours->is_overfull ? all : neighbours->touchable & all;
}

/// Whether a neighbour is in the way. Nearly every step is clear, so this looks only at those ahead, and
/// keeps nothing.
static bool is_checked(const steering *steering, vec2 velocity) {
    for (uint32_t bits = touchable(steering); bits != 0; bits &= bits - 1) {
        const presence *other = &steering->crowd->now[steering->close[lowest_bit(bits)]];
        if (vec2_dot(velocity, vec2_sub(other->at, steering->was->at)) <= 0) continue;

        half_plane plane;
        double allowance;
        if (find_plane(steering, other, &plane, &allowance) && vec2_dot(velocity, plane.normal) > plane.most)
            return true;
    }
    return false;
}

static void enclose(const steering *steering, enclosure *enclosure) {
    enclosure->count = 0;
    for (uint32_t bits = touchable(steering); bits != 0; bits &= bits - 1) {
        const presence *other = &steering->crowd->now[steering->close[lowest_bit(bits)]];
        uint32_t at = enclosure->count;
        enclosure->count += find_plane(steering, other, &enclosure->planes[at], &enclosure->allowances[at]);
    }
}

/// A wall has turned the body aside on its way from `from`. If that was toward another body, it stops short.
/// Returns the velocity that it is left with.
static vec2 stop_short(steering *steering, nav_spot from) {
    body *body = steering->body;
    double dt = steering->dt;
    vec2 moved = vec2_sub(plan(body->spot.at), plan(from.at));
    double furthest = steering->build->speed * dt;
    double share = vec2_length(moved) > furthest ? furthest / vec2_length(moved) : 1;

    enclosure enclosure;
    enclose(steering, &enclosure);
    for (uint32_t i = 0; i < enclosure.count; i++) {
        double toward = vec2_dot(moved, enclosure.planes[i].normal);
        double most = enclosure.planes[i].most * dt + enclosure.allowances[i];
        if (toward * share > most) share = most / toward;
    }

    if (share < 1) {
        body->spot = from;
        disc_walk(&steering->build->disc, &body->spot, vec2_along(plan(from.at), moved, share));
        moved = vec2_sub(plan(body->spot.at), plan(from.at));
    }
    following_note_bump(&body->following);
    return vec2_at_most(vec2_scale(moved, 1 / dt), steering->build->speed);
}

/// Moves the body over the mesh, and returns the velocity that the walls left it.
static vec2 move(steering *steering, vec2 velocity) {
    body *body = steering->body;
    motion *motion = &body->motion;
    double longest = (fabs(velocity.x) + fabs(velocity.y)) * steering->dt;
    bool is_clear = longest < motion->room;
    bool keeps_face = longest < motion->face_room;
    motion->room = is_clear ? (float)((motion->room - longest) * ROOM_ROUNDING) : 0;
    motion->face_room = keeps_face ? (float)((motion->face_room - longest) * ROOM_ROUNDING) : 0;
    if (is_clear && keeps_face && longest > 0) {
        body->spot.at.x += velocity.x * steering->dt;
        body->spot.at.y += velocity.y * steering->dt;
        motion_set_velocity(motion, (vec3){velocity.x, velocity.y, 0});
        return velocity;
    }

    nav_spot from = body->spot;
    if (longest == 0 || from.face == NONE) {
        motion_set_velocity(motion, (vec3){0, 0, 0});
        return (vec2){0, 0};
    }

    vec2 to = vec2_along(plan(from.at), velocity, steering->dt);
    if (is_clear)
        nav_slide(steering->build->mesh, &body->spot, to);
    else
        disc_slide(&steering->build->disc, &body->spot, to);
    if (body->spot.at.x != to.x || body->spot.at.y != to.y) velocity = stop_short(steering, from);
    motion_set_velocity(motion, (vec3){velocity.x, velocity.y, (body->spot.at.z - from.at.z) / steering->dt});
    return velocity;
}

static vec2 keep_enclosed(const steering *steering, vec2 velocity, const half_plane *stop) {
    enclosure enclosure;
    enclose(steering, &enclosure);
    if (enclosure.count > 0)
        enclosure.count += motion_wall_planes(steering, steering->dt, enclosure.planes + enclosure.count);
    if (stop) enclosure.planes[enclosure.count++] = *stop;
    return solver_nearest(enclosure.planes, enclosure.count, velocity, steering->build->speed);
}

void motion_step(steering *steering, const half_plane *stop) {
    motion *motion = &steering->body->motion;
    vec2 momentum = accelerate(steering, vec2_unpack(motion->momentum), vec2_unpack(motion->chosen));
    bool checked = is_checked(steering, momentum);
    vec2 velocity = checked || stop ? keep_enclosed(steering, momentum, stop) : momentum;

    velocity = poise_step(steering, velocity);

    // The host moves a driven body, and reads its momentum as the velocity that it would like.
    if (!(steering->was->flags & DRIVEN)) {
        velocity = move(steering, velocity);
        double fading = steering->dt / (steering->dt + MOMENTUM_SECONDS);
        if (checked) velocity = vec2_along(momentum, vec2_sub(velocity, momentum), fading);
    }
    motion->momentum = vec2_pack_down(velocity);
}
