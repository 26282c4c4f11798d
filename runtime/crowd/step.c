// A step of the whole crowd: plan, step each body that is awake, then run the errands that they leave.
#include "base/error.h"
#include "crowd/planner.h"
#include "crowd/walker.h"

/// Fewer bodies than this are not worth handing to a thread.
enum { LEAST_SHARE = 256, MOST_SHARES = 64 };

/// A leader waits for this many seconds after its escort last asked.
static const double HOLD_SECONDS = 3 * LOOK_SECONDS;

/// A run of the awake bodies. Its errands go to the same run of the crowd's errands.
typedef struct share {
    uint32_t first, count;
    uint32_t errand_count;
    double farthest; ///< The square of the longest move.
} share;

typedef struct shift {
    const crowd *crowd;
    double dt;
    share shares[MOST_SHARES];
} shift;

void crowd_list_awake(crowd *crowd) {
    if (!crowd->awake_changed) return;
    crowd->awake_changed = false;
    crowd->awake_count = 0;
    for (uint32_t word = 0; word < (crowd->capacity + 63) / 64; word++) {
        uint32_t slot = word * 64;
        for (uint64_t bits = crowd->awake_bits[word]; bits != 0; bits >>= 1, slot++)
            if (bits & 1) crowd->awake[crowd->awake_count++] = slot;
    }
}

static void step_share(void *context, uint32_t index) {
    shift *shift = context;
    const crowd *crowd = shift->crowd;
    share share = shift->shares[index];
    walker walker = {.crowd = crowd, .dt = shift->dt, .turn = {1, 0}};
    for (uint32_t i = share.first; i < share.first + share.count; i++) {
        walker.slot = crowd->awake[i];
        walker.body = &crowd->bodies[walker.slot];
        walker.build = walker.body->build;
        walker.was = &crowd->now[walker.slot];
        walker.me = &crowd->next[walker.slot];
        vec3 from = walker.body->spot.at;
        walk_step(&walker);
        vec3 to = walker.body->spot.at;
        double moved = vec2_square(vec2_sub(plan(to), plan(from))) + (to.z - from.z) * (to.z - from.z);
        share.farthest = greater(share.farthest, moved);
        if (walker.errand.flags != 0 || walker.errand.wake != NONE)
            crowd->errands[share.first + share.errand_count++] = walker.errand;
    }
    shift->shares[index] = share;
}

static void put_to_sleep(crowd *crowd, uint32_t slot) {
    crowd->awake_bits[slot / 64] &= ~((uint64_t)1 << slot % 64);
    crowd->awake_changed = true;
    crowd->now[slot].flags = (uint16_t)((crowd->now[slot].flags & ~(FORCED | SHUFFLING)) | ASLEEP);
    crowd->next[slot] = crowd->now[slot];
}

/// Has the close neighbours of a body that has just appeared look around.
static void announce(crowd *crowd, const body *body) {
    for (uint32_t i = 0; i < body->close_count; i++) crowd->bodies[body->close[i]].flags |= LOOK_NOW;
}

static void report(crowd *crowd, uint32_t slot, report_kind kind) {
    body *body = &crowd->bodies[slot];
    crowd_report report = {.body = slot, .kind = kind, .link = NONE};
    if (kind == REPORT_AT_LINK) {
        report.link = body->route.link;
        report.link_end =
            route_corner_at(&crowd->routes, &body->route, route_next(&crowd->routes, body->route.ahead)).at;
    }
    // Without memory the body is left as it was, and so has the same to report again.
    if (!array_push(crowd->memory, &crowd->reports, report)) {
        body->flags &= ~(uint32_t)(AT_LINK | SETTLED);
        crowd->has_lost_bodies = true;
        return;
    }
    if (kind == REPORT_AT_LINK) return;
    bool gathered = body->order.kind == ORDER_GO_TO && kind != REPORT_BLOCKED;
    crowd_order(crowd, slot, &(order){.kind = ORDER_NONE, .target = NONE});
    body->gathered = gathered;
}

static void run_errand(crowd *crowd, errand errand) {
    body *body = &crowd->bodies[errand.body];
    if (errand.flags & ERRAND_REFILE) grid_move(&crowd->grid, errand.body, crowd->now[errand.body].at);
    if (errand.flags & ERRAND_PLAN) planner_ask(crowd, errand.body);
    if (errand.flags & ERRAND_ANNOUNCE) announce(crowd, body);
    if (errand.flags & ERRAND_HOLD_LEADER)
        crowd->bodies[body->order.target].pace_until = (float)(crowd->time + HOLD_SECONDS);
    if (errand.flags & ERRAND_REPORT) report(crowd, errand.body, (report_kind)errand.report);
    if (errand.flags & ERRAND_SLEEP) put_to_sleep(crowd, errand.body);
    if (errand.wake != NONE) crowd_wake(crowd, errand.wake);
}

static uint32_t share_out(const crowd *crowd, shift *shift) {
    uint32_t count = crowd->jobs.run ? crowd->awake_count / LEAST_SHARE : 1;
    if (count > crowd->jobs.threads) count = crowd->jobs.threads;
    if (count > MOST_SHARES) count = MOST_SHARES;
    if (count == 0) count = 1;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = (uint32_t)((uint64_t)crowd->awake_count * i / count);
        uint32_t end = (uint32_t)((uint64_t)crowd->awake_count * (i + 1) / count);
        shift->shares[i] = (share){.first = first, .count = end - first};
    }
    return count;
}

skulk_status crowd_step(crowd *crowd, double dt, skulk_error *error) {
    crowd->reports.count = 0;
    crowd_list_awake(crowd);
    skulk_status status = planner_serve(crowd, dt, error);
    shift shift = {.crowd = crowd, .dt = dt};
    uint32_t share_count = share_out(crowd, &shift);
    if (share_count > 1)
        crowd->jobs.run(crowd->jobs.user, step_share, &shift, share_count);
    else
        step_share(&shift, 0);
    presence *stepped = crowd->next;
    crowd->next = crowd->now;
    crowd->now = stepped;
    crowd->time += dt;
    crowd->has_lost_bodies = false;
    double farthest = 0;
    for (const share *share = shift.shares; share < shift.shares + share_count; share++) {
        farthest = greater(farthest, share->farthest);
        for (uint32_t i = 0; i < share->errand_count; i++)
            run_errand(crowd, crowd->errands[share->first + i]);
    }
    crowd->odometer += sqrt(farthest);
    crowd->odometer_read = crowd->odometer;
    return status;
}

const crowd_report *crowd_reports(const crowd *crowd, uint32_t *count) {
    *count = crowd->reports.count;
    return crowd->reports.items;
}
