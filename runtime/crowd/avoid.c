// Looking ahead. A body tries a fan of velocities against where its neighbours mean to go, and takes the one
// that best trades progress against near misses. The loops over the fan are in floats, with no branches and
// no sums across it, so compilers turn them into vector code of any width that gives the same bits.
#include "crowd/walker.h"

enum { FAN = 32, MOST_THREATS = 12 };

/// The fan, as shares of the wished velocity: x along it and y to its left.
static const float FAN_X[FAN] = {1.000F, 0.998F, 0.998F, 0.990F, 0.990F, 0.974F, 0.974F, 0.946F,
                                 0.946F, 0.899F, 0.899F, 0.819F, 0.819F, 0.707F, 0.707F, 0.500F,
                                 0.500F, 0.174F, 0.174F, 0.750F, 0.724F, 0.724F, 0.614F, 0.614F,
                                 0.500F, 0.453F, 0.453F, 0.287F, 0.287F, 0.000F, 0.000F, 0.200F};
static const float FAN_Y[FAN] = {0.000F, -0.061F, 0.061F, -0.139F, 0.139F,  -0.225F, 0.225F,  -0.324F,
                                 0.324F, -0.438F, 0.438F, -0.573F, 0.573F,  -0.707F, 0.707F,  -0.866F,
                                 0.866F, -0.984F, 0.984F, 0.000F,  -0.194F, 0.194F,  -0.430F, 0.430F,
                                 0.000F, -0.211F, 0.211F, -0.410F, 0.410F,  -0.600F, 0.600F,  0.000F};

/// Seconds: how far ahead a body cares about others, and about walls.
static const double HORIZON = 1.6;
static const double WALL_HORIZON = 0.4;
/// The room that it likes to leave in passing, as a share of the two radii.
static const double MARGIN = 0.2;
/// Oncoming bodies are taken to be this share of the two radii further left, so both pass on their right.
static const double SIDE_SHIFT = 0.15;
/// What a head-on hit costs, against 1 for standing still; and less against those who will step aside.
static const double HIT_COST = 2.5;
static const double YIELDER_SHARE = 0.4;
/// No number of hits costs more than this, so a body with no clear way walks on and leaves the rest to the
/// right of way. It falls to a half after a second without progress, a third after two, and so on.
static const double WORST_COST = 0.85;
/// What it costs to change course, and to be left of the wished line with traffic coming.
static const double CHANGE_COST = 0.15;
static const double LEFT_COST = 0.1;
/// Bodies whose wishes are within this cosine walk the same way.
static const double ONE_STREAM = 0.3;

/// In the body's own frame, where its wished velocity is (1, 0) and time is in seconds.
typedef struct threat {
    float x, y;
    float velocity_x, velocity_y;
    float contact;
    float cost;
    float gap;
    uint32_t slot;
} threat;

typedef struct threats {
    threat items[MOST_THREATS];
    uint32_t count;
    bool pressing; ///< Walking straight on would hit one.
    bool oncoming;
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
    double ahead = vec2_dot(offset, closing), square = vec2_square(closing);
    if (ahead <= 0) return false;
    vec2 miss = vec2_along(offset, closing, -lesser(ahead / square, horizon));
    return vec2_square(miss) < contact * contact;
}

static void consider(const walker *walker, const neighbour *seen, const wish *wish, double horizon,
                     threats *threats) {
    const presence *me = walker->was, *other = &walker->crowd->now[seen->slot];
    vec2 frame = vec2_scale(wish->direction, 1 / wish->speed);
    vec2 offset = vec2_seen(vec2_unpack(seen->offset), frame), velocity = {0, 0};
    double touching = (me->radius + other->radius) / wish->speed, cost = HIT_COST;
    if (!(other->flags & SOLID) || (offset.x < -touching / 2 && !(other->flags & DRIVEN))) return;
    if (seen->slot == walker->body->order.target && walker->body->order.kind != ORDER_ESCORT &&
        walker->body->order.kind != ORDER_FLEE)
        return;
    // One that is backing out of a lane cannot be passed, only followed.
    if (other->flags & IN_LANE && (other->flags & FORCED || other->rank.priority < me->rank.priority)) return;
    bool may_press = true;
    if (other->flags & (DRIVEN | WALKING)) velocity = vec2_seen(vec2_unpack(other->intent), frame);
    if (walker->body->flags & BERTHING && berth_is_fellow(walker, seen->slot)) return;
    if (other->flags & WALKING) {
        vec2 theirs = vec2_seen(vec2_scale(course_of(other), other->pace), frame);
        if (theirs.x > 0 && theirs.x * theirs.x > ONE_STREAM * ONE_STREAM * vec2_square(theirs)) {
            // One that is only slow because it queues is not overtaken.
            may_press = vec2_square(theirs) < 0.8;
            velocity = theirs;
        } else if (theirs.x < 0) {
            offset.y += SIDE_SHIFT * touching;
            threats->oncoming = true;
        }
    } else if (walker->body->order.kind != ORDER_ESCORT &&
               berth_is_mate(walker->crowd, walker->slot, seen->slot)) {
        return;
    }
    if (!(other->flags & FIXED) && other->rank.priority < me->rank.priority && other->flags & WALKING)
        cost *= YIELDER_SHARE;
    double contact = lesser(touching * (1 + MARGIN), vec2_length(offset));
    if (!(contact > touching / 4 && contact < 1e6)) return;
    velocity = vec2_at_most(velocity, 1e3);
    threats->pressing |= may_press && is_on_course(offset, velocity, contact, horizon);
    keep_nearest(threats, &(threat){(float)offset.x, (float)offset.y, (float)velocity.x, (float)velocity.y,
                                    (float)contact, (float)cost, seen->gap, seen->slot});
}

/// Takes from each velocity the part that would carry it into a wall, as sliding would.
static void clip_to_wall(fan *fan, vec2 from, vec2 to, double seconds) {
    vec2 along = vec2_unit_or(vec2_sub(to, from), (vec2){0, 0});
    float along_x = (float)along.x, along_y = (float)along.y;
    float away = (float)vec2_cross(from, along);
    if (away < -1e-4F) return;
    away = away > 0 ? away : 0;
    float most = away / (float)seconds;
    float start = narrow(vec2_dot(from, along)), end = narrow(vec2_dot(to, along));
    for (int i = 0; i < FAN; i++) {
        float into = fan->x[i] * along_y - fan->y[i] * along_x;
        float beside = (fan->x[i] * along_x + fan->y[i] * along_y) * away;
        float excess = into - most;
        excess = ((excess > 0) & (beside >= start * into) & (beside <= end * into)) ? excess : 0;
        fan->x[i] -= excess * along_y;
        fan->y[i] += excess * along_x;
    }
}

static void clip_to_walls(const walker *walker, const wish *wish, fan *fan) {
    nav_wall walls[MOST_WALLS];
    uint32_t count = walker_walls(walker, wish->speed * WALL_HORIZON, walls);
    vec2 frame = vec2_scale(wish->direction, 1 / wish->speed), at = plan(walker->body->spot.at);
    for (uint32_t i = 0; i < count; i++)
        clip_to_wall(fan, vec2_seen(vec2_sub(walls[i].from, at), frame),
                     vec2_seen(vec2_sub(walls[i].to, at), frame), WALL_HORIZON);
}

/// Each velocity pays for how deep it would cut into the threat, and the more the sooner.
static void charge(fan *restrict fan, const threat *restrict threat, float horizon) {
    float per_contact = 1 / threat->contact, per_horizon = 1 / (float)HORIZON;
    for (int i = 0; i < FAN; i++) {
        float closing_x = fan->x[i] - threat->velocity_x, closing_y = fan->y[i] - threat->velocity_y;
        float time = (threat->x * closing_x + threat->y * closing_y) /
                     (closing_x * closing_x + closing_y * closing_y + 1e-6F);
        time = time > 0 ? time : 0;
        time = time < horizon ? time : horizon;
        float miss_x = threat->x - closing_x * time, miss_y = threat->y - closing_y * time;
        float depth = 1 - sqrtf(miss_x * miss_x + miss_y * miss_y) * per_contact;
        depth = depth > 0 ? depth : 0;
        fan->hit[i] += threat->cost * depth * (1 - 0.8F * time * per_horizon);
    }
}

void avoid_choose(walker *walker, const view *view, const wish *wish) {
    body *body = walker->body;
    vec2f was = body->swerve;
    body->swerve = (vec2f){1, 0};
    if (!(wish->speed > walker->build->speed / 100) || !(walker->was->flags & SOLID) ||
        walker->was->flags & (SHUFFLING | IN_LANE))
        return;
    double horizon = lesser(
        HORIZON, (wish->stops ? wish->straight : wish->straight + 4 * walker->build->size) / wish->speed);
    threats threats;
    threats.count = 0;
    threats.pressing = threats.oncoming = false;
    for (uint32_t i = 0; i < view->count; i++) consider(walker, &view->seen[i], wish, horizon, &threats);
    if (!threats.pressing) return;
    fan fan;
    for (int i = 0; i < FAN; i++) fan.x[i] = FAN_X[i], fan.y[i] = FAN_Y[i], fan.hit[i] = 0;
    clip_to_walls(walker, wish, &fan);
    for (uint32_t i = 0; i < threats.count; i++) charge(&fan, &threats.items[i], (float)horizon);
    float left_cost = threats.oncoming ? (float)LEFT_COST : 0, costs[FAN];
    float per_worst = (float)((1 + body->stalled) / WORST_COST);
    for (int i = 0; i < FAN; i++) {
        float change_x = fan.x[i] - was.x, change_y = fan.y[i] - was.y;
        costs[i] = 1 - fan.x[i] + left_cost * fan.y[i] + fan.hit[i] / (1 + fan.hit[i] * per_worst) +
                   (float)CHANGE_COST * sqrtf(change_x * change_x + change_y * change_y);
    }
    int best = 0;
    for (int i = 1; i < FAN; i++)
        if (costs[i] < costs[best]) best = i;
    if (best == 0) return;
    body->swerve = (vec2f){fan.x[best], fan.y[best]};
    body->flags |= STRAYED;
}
