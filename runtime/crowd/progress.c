// Noticing a body that gets nowhere. Waiting in traffic is no fault, however long it takes; leaning on bodies
// that do not move is.
#include "crowd/walker.h"

/// Getting this many sizes nearer counts as progress.
static const double PROGRESS_SIZES = 0.5;
/// Seconds without progress before a body settles for where it is: next to its goal, and behind others who
/// have settled there.
static const double NEAR_GOAL_SECONDS = 0.6;
static const double BEHIND_MATES_SECONDS = 0.8;
static const double JOSTLING_SECONDS = 2;
/// Seconds of hindrance before each try of another route.
static const double DETOUR_SECONDS = 1.2;
/// Seconds for which a body waits behind others at its target before it reports that it is blocked.
static const double SETTLED_SECONDS = 4;
enum { MOST_DETOURS = 3 };

/// How fast each kind of obstruction wears out a body's patience.
static double hindrance(const walker *walker) {
    uint32_t flags = walker->body->flags;
    if (flags & MET_FIXED) return flags & MET_TRAFFIC ? 0.5 : 1;
    if (flags & MET_TRAFFIC) return 0;
    // One that was backed a long way is not hindered while it walks that way again.
    bool is_walking = vec2_length(vec2_unpack(walker->body->velocity)) > walker->build->speed / 2;
    return is_walking && !(flags & MET_ANY) ? 0 : 0.5;
}

static void review_stall(walker *walker, const wish *wish) {
    body *body = walker->body;
    bool near_goal =
        wish->left < walker->build->size && !body->route.is_part && body->order.kind != ORDER_APPROACH;
    double behind_mates =
        body->flags & (WEDGING | BERTHING | MET_TRAFFIC) ? JOSTLING_SECONDS : BEHIND_MATES_SECONDS;
    if (!(body->flags & ROUTE_OUTDATED) && ((near_goal && body->stalled > NEAR_GOAL_SECONDS) ||
                                            (body->flags & MET_MATE && body->stalled > behind_mates))) {
        goal_settle(walker);
        return;
    }
    body->hindered += (float)(LOOK_SECONDS * hindrance(walker));
    if (body->hindered < DETOUR_SECONDS) return;
    body->hindered = 0;
    if (body->detours < MOST_DETOURS) {
        body->detours++;
        body->flags |= WANTS_DETOUR;
        walker_ask_route(walker);
    } else if (body->order.kind == ORDER_FOLLOW || body->order.kind == ORDER_ESCORT) {
        body->detours = 0;
    } else {
        walker_report(walker, REPORT_BLOCKED);
    }
}

void progress_review(walker *walker, const wish *wish) {
    body *body = walker->body;
    if (walker_has_reported(walker)) return;
    if (body->flags & SETTLED) {
        body->stalled += (float)LOOK_SECONDS;
        if (body->order.kind == ORDER_APPROACH && body->stalled > SETTLED_SECONDS)
            walker_report(walker, REPORT_BLOCKED);
    } else if (wish->speed > 0 && wish->left < INFINITY) {
        // A slow body is given the time that it needs.
        double enough = lesser(PROGRESS_SIZES * walker->build->size, walker->build->speed * LOOK_SECONDS);
        bool keeps_up = body->flags & DIRECT && !(body->flags & MET_ANY) && wish->left < walker->build->size;
        if (wish->left < body->nearest - enough || keeps_up) {
            body->nearest = narrow(wish->left);
            if (body->stalled == 0 &&
                !(body->flags & (MET_FIXED | MET_STANDING | MET_MATE | ON_DETOUR | WEDGING)))
                body->detours = 0;
            body->stalled = body->hindered = 0;
        } else if (body->flags & MET_ANY || !(walker->was->flags & DRIVEN)) {
            // Walking round to a free place brings it no nearer, but is nearly as good.
            bool is_going_round =
                body->flags & BERTHING && vec2_length(vec2_unpack(body->velocity)) > walker->build->speed / 3;
            body->stalled += (float)(is_going_round ? LOOK_SECONDS / 4 : LOOK_SECONDS);
            body->flags |= STRAYED;
            review_stall(walker, wish);
        }
    }
    body->flags &= ~(uint32_t)MET_ANY;
}
