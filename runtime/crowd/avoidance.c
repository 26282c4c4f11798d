// Samples velocities, and scores each against the nearest threats. The loops over the fan are in floats, with
// no branches and no sums across it, so compilers turn them into vector code of any width that gives the same
// bits.
#include "crowd/avoidance.h"

#include "crowd/arrival.h"
#include "crowd/following.h"
#include "crowd/motion.h"
#include "crowd/queueing.h"

enum { FAN = 32, MOST_THREATS = 12 };

/// The fan, as shares of the preferred velocity: x along it and y to its left.
static const float FAN_X[FAN] = {1.000F, 0.998F, 0.998F, 0.990F, 0.990F, 0.974F, 0.974F, 0.946F,
                                 0.946F, 0.899F, 0.899F, 0.819F, 0.819F, 0.707F, 0.707F, 0.500F,
                                 0.500F, 0.174F, 0.174F, 0.750F, 0.724F, 0.724F, 0.614F, 0.614F,
                                 0.500F, 0.453F, 0.453F, 0.287F, 0.287F, 0.000F, 0.000F, 0.200F};
static const float FAN_Y[FAN] = {0.000F, -0.061F, 0.061F, -0.139F, 0.139F,  -0.225F, 0.225F,  -0.324F,
                                 0.324F, -0.438F, 0.438F, -0.573F, 0.573F,  -0.707F, 0.707F,  -0.866F,
                                 0.866F, -0.984F, 0.984F, 0.000F,  -0.194F, 0.194F,  -0.430F, 0.430F,
                                 0.000F, -0.211F, 0.211F, -0.410F, 0.410F,  -0.600F, 0.600F,  0.000F};

/// How many seconds ahead a body cares about others, and about walls.
static const double HORIZON = 1.6;
static const double WALL_HORIZON = 0.4;
/// It looks this many sizes past a corner at which it does not stop.
static const double PAST_CORNER_SIZES = 4;
/// The room that it likes to leave in passing, as a share of the two radii.
static const double MARGIN = 0.2;
/// Oncoming bodies are taken to be this share of the two radii further left, so both pass on their right.
static const double SIDE_SHIFT = 0.15;
/// What a head-on hit costs, against 1 for standing still. One that will step aside costs YIELDER_SHARE of
/// that, and a hit at the horizon costs FADING less.
static const double HIT_COST = 2.5;
static const double YIELDER_SHARE = 0.4;
static const float FADING = 0.8F;
/// No number of hits costs more than this, so a body with no clear way walks on and leaves the rest to the
/// right of way. It falls to a half after a second without progress, a third after two, and so on.
static const double WORST_COST = 0.85;
/// What it costs to change course, and to be left of the preferred line with traffic coming.
static const double CHANGE_COST = 0.15;
static const double LEFT_COST = 0.1;
/// Bodies whose courses are within this cosine walk the same way.
static const double SAME_STREAM = 0.3;
/// One of those is worth overtaking if the square of its pace is below this share of the body's own.
static const double OVERTAKING = 0.8;
/// Threats are kept within these bounds, so that floats can hold the sums.
static const double FURTHEST_THREAT = 1e6;
static const double FASTEST_THREAT = 1e3;
/// Keeps a division finite when two velocities are the same.
static const float TINY = 1e-6F;

/// A neighbour in the body's own frame, where its preferred velocity is (1, 0) and time is in seconds.
typedef struct threat {
    float x, y;
    float velocity_x, velocity_y;
    float contact; ///< The distance at which it counts as hit.
    float cost;
    float gap;
    uint32_t slot;
} threat;

typedef struct threats {
    threat items[MOST_THREATS];
    uint32_t count;
    bool is_pressing; ///< Walking straight on would hit one.
    bool has_oncoming;
} threats;

typedef struct fan {
    float x[FAN], y[FAN], hit[FAN];
} fan;

static void keep_nearest(threats *threats, const threat *found) {
    uint32_t at = threats->count;
    if (at < MOST_THREATS) threats->count++;
    for (; at > 0; at--) {
        const threat *before = &threats->items[at - 1];
        if (before->gap < found->gap || (before->gap == found->gap && before->slot < found->slot)) break;
        if (at < MOST_THREATS) threats->items[at] = *before;
    }
    if (at < MOST_THREATS) threats->items[at] = *found;
}

static bool is_on_course(vec2 offset, vec2 velocity, double contact, double horizon) {
    vec2 closing = {1 - velocity.x, -velocity.y};
    double ahead = vec2_dot(offset, closing);
    if (ahead <= 0) return false;

    vec2 miss = vec2_along(offset, closing, -lesser(ahead / vec2_square(closing), horizon));
    return vec2_square(miss) < contact * contact;
}

/// Whether a neighbour is one that the body goes up to, and not round.
static bool is_part_of_goal(const steering *steering, uint32_t slot) {
    const body *body = steering->body;
    if (is_escort(body)) return false;
    if (slot == body->order.target) return body->order.kind != ORDER_FLEE;
    if (body->arrival.state == ARRIVAL_CIRCLING && arrival_shares_goal(steering, slot)) return true;
    return arrival_has_taken_goal(steering->crowd, slot, steering->slot);
}

static void consider(const steering *steering, const neighbour *seen, const preference *preference,
                     double horizon, threats *threats) {
    const presence *me = steering->was;
    const presence *other = &steering->crowd->now[seen->slot];
    vec2 frame = vec2_scale(preference->direction, 1 / preference->speed);
    vec2 offset = vec2_seen(vec2_unpack(seen->offset), frame);
    double touching = (me->radius + other->radius) / preference->speed;
    bool is_behind = offset.x < -touching / 2 && !(other->flags & DRIVEN);
    if (!(other->flags & SOLID) || is_behind || is_part_of_goal(steering, seen->slot)) return;

    vec2 velocity = {0, 0};
    bool may_press = true;
    double cost = HIT_COST;
    if (other->flags & (DRIVEN | WALKING)) velocity = vec2_seen(vec2_unpack(other->intent), frame);
    if (other->flags & WALKING) {
        vec2 theirs = vec2_seen(vec2_scale(course_of(other), other->pace), frame);
        if (theirs.x > 0 && theirs.x * theirs.x > SAME_STREAM * SAME_STREAM * vec2_square(theirs)) {
            // One that is only slow because it queues is not overtaken.
            may_press = vec2_square(theirs) < OVERTAKING;
            velocity = theirs;
        } else if (theirs.x < 0) {
            offset.y += SIDE_SHIFT * touching;
            threats->has_oncoming = true;
        }
        if (!(other->flags & FIXED) && other->rank.priority < me->rank.priority) cost *= YIELDER_SHARE;
    }

    double contact = lesser(touching * (1 + MARGIN), vec2_length(offset));
    if (!(contact > touching / 4 && contact < FURTHEST_THREAT)) return;
    velocity = vec2_at_most(velocity, FASTEST_THREAT);
    threats->is_pressing |= may_press && is_on_course(offset, velocity, contact, horizon);
    keep_nearest(threats, &(threat){(float)offset.x, (float)offset.y, (float)velocity.x, (float)velocity.y,
                                    (float)contact, (float)cost, seen->gap, seen->slot});
}

/// Takes from each velocity the part that would carry it into a wall, as sliding would.
static void clip_to_wall(fan *fan, vec2 from, vec2 to) {
    vec2 along = vec2_unit_or(vec2_sub(to, from), (vec2){0, 0});
    float along_x = (float)along.x;
    float along_y = (float)along.y;
    float away = narrow(greater(vec2_cross(from, along), 0));
    float most = away / (float)WALL_HORIZON;
    float start = narrow(vec2_dot(from, along));
    float end = narrow(vec2_dot(to, along));

    for (int i = 0; i < FAN; i++) {
        float into = fan->x[i] * along_y - fan->y[i] * along_x;
        float beside = (fan->x[i] * along_x + fan->y[i] * along_y) * away;
        float excess = into - most;
        excess = ((excess > 0) & (beside >= start * into) & (beside <= end * into)) ? excess : 0;
        fan->x[i] -= excess * along_y;
        fan->y[i] += excess * along_x;
    }
}

static void spread_fan(const steering *steering, const preference *preference, fan *fan) {
    for (int i = 0; i < FAN; i++) {
        fan->x[i] = FAN_X[i];
        fan->y[i] = FAN_Y[i];
        fan->hit[i] = 0;
    }

    nav_wall walls[MOST_WALLS];
    uint32_t count = motion_walls_near(steering, preference->speed * WALL_HORIZON, walls);
    vec2 frame = vec2_scale(preference->direction, 1 / preference->speed);
    vec2 at = plan(steering->body->spot.at);
    for (uint32_t i = 0; i < count; i++)
        clip_to_wall(fan, vec2_seen(vec2_sub(walls[i].from, at), frame),
                     vec2_seen(vec2_sub(walls[i].to, at), frame));
}

/// Each velocity pays for how deep it would cut into the threat, and the more the sooner.
static void charge(fan *restrict fan, const threat *restrict threat, float horizon) {
    float per_contact = 1 / threat->contact;
    float per_horizon = 1 / (float)HORIZON;
    for (int i = 0; i < FAN; i++) {
        float closing_x = fan->x[i] - threat->velocity_x;
        float closing_y = fan->y[i] - threat->velocity_y;
        float time = (threat->x * closing_x + threat->y * closing_y) /
                     (closing_x * closing_x + closing_y * closing_y + TINY);
        time = time > 0 ? time : 0;
        time = time < horizon ? time : horizon;

        float miss_x = threat->x - closing_x * time;
        float miss_y = threat->y - closing_y * time;
        float depth = 1 - sqrtf(miss_x * miss_x + miss_y * miss_y) * per_contact;
        depth = depth > 0 ? depth : 0;
        fan->hit[i] += threat->cost * depth * (1 - FADING * time * per_horizon);
    }
}

/// The index of the best velocity of the fan, for a body whose swerve was `was`.
static int cheapest(const steering *steering, const fan *fan, vec2f was, bool has_oncoming) {
    float left_cost = has_oncoming ? (float)LEFT_COST : 0;
    float per_worst = (float)((1 + steering->body->progress.stuck_time) / WORST_COST);
    float costs[FAN];
    for (int i = 0; i < FAN; i++) {
        float change_x = fan->x[i] - was.x;
        float change_y = fan->y[i] - was.y;
        costs[i] = 1 - fan->x[i] + left_cost * fan->y[i] + fan->hit[i] / (1 + fan->hit[i] * per_worst) +
                   (float)CHANGE_COST * sqrtf(change_x * change_x + change_y * change_y);
    }

    int best = 0;
    for (int i = 1; i < FAN; i++)
        if (costs[i] < costs[best]) best = i;
    return best;
}

void avoidance_choose(steering *steering, const view *view, const preference *preference) {
    body *body = steering->body;
    vec2f was = body->avoidance.swerve;
    avoidance_reset(&body->avoidance);

    // In a lane there is no way round anybody, and one that wedges itself in means to touch.
    bool is_walking = preference->speed > steering->build->speed / 100;
    bool may_swerve =
        (steering->was->flags & (SOLID | SHUFFLING)) == SOLID && !queueing_is_in_file(steering->crowd, body);
    if (view->count == 0 || !is_walking || !may_swerve) return;

    double straight =
        preference->straight + (preference->stops ? 0 : PAST_CORNER_SIZES * steering->build->size);
    double horizon = lesser(HORIZON, straight / preference->speed);
    threats threats;
    threats.count = 0;
    threats.is_pressing = threats.has_oncoming = false;
    for (uint32_t i = 0; i < view->count; i++)
        consider(steering, &view->seen[i], preference, horizon, &threats);
    if (!threats.is_pressing) return;

    fan fan;
    spread_fan(steering, preference, &fan);
    for (uint32_t i = 0; i < threats.count; i++) charge(&fan, &threats.items[i], (float)horizon);
    int best = cheapest(steering, &fan, was, threats.has_oncoming);
    if (best == 0) return;

    body->avoidance.swerve = vec2_pack(vec2_at_most((vec2){fan.x[best], fan.y[best]}, 1));
    following_note_stray(&body->following);
}
