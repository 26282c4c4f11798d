// A step of the whole crowd: plan, step each body that is awake, then run the errands that they leave.
#include "base/error.h"
#include "crowd/planner.h"
#include "crowd/walker.h"

#include <stdatomic.h>

/// Bodies are dealt to threads in equal runs, so many to each. A thread takes its own first, which are in its
/// cache, and then helps the others from the far end of theirs. It must get at least so many bodies.
enum { RUNS_PER_THREAD = 16, LEAST_SHARE = 192, MOST_THREADS = 64 };

/// A leader waits for this many seconds after its escort last asked.
static const double HOLD_SECONDS = 3 * LOOK_SECONDS;

typedef struct shift {
    const crowd *crowd;
    double dt;
    uint32_t threads, run;
    atomic_bool *is_taken;         ///< For each run.
    double farthest[MOST_THREADS]; ///< The square of each thread's longest move.
} shift;

void crowd_list_awake(crowd *crowd) {
    if (!crowd->awake_changed) return;
    crowd->awake_changed = false;
    crowd->awake_count = 0;
    for (uint32_t word = 0; word < crowd->capacity / 64; word++)
        for (uint64_t bits = crowd->awake_bits[word]; bits != 0; bits &= bits - 1)
            crowd->awake[crowd->awake_count++] = word * 64 + lowest_bit(bits);
}

/// Leaves errands in the run's own part of the crowd's list, and gives the square of the longest move.
static double step_run(walker *walker, uint32_t first, uint32_t end) {
    const crowd *crowd = walker->crowd;
    errand *errands = &crowd->errands[first];
    double farthest = 0;
    for (uint32_t i = first; i < end; i++) {
        walker->slot = crowd->awake[i];
        walker->body = &crowd->bodies[walker->slot];
        walker->build = walker->body->build;
        walker->was = &crowd->now[walker->slot];
        walker->me = &crowd->next[walker->slot];
        vec3 from = walker->body->spot.at;
        walk_step(walker);
        vec3 to = walker->body->spot.at;
        farthest = greater(farthest,
                           vec2_square(vec2_sub(plan(to), plan(from))) + (to.z - from.z) * (to.z - from.z));
        if (walker->errand.flags != 0 || walker->errand.wake != NONE) *errands++ = walker->errand;
    }
    if (errands < &crowd->errands[end]) errands->body = NONE;
    return farthest;
}

static void step_share(void *context, uint32_t thread) {
    shift *shift = context;
    walker walker = {.crowd = shift->crowd, .dt = shift->dt, .turn = {1, 0}};
    uint32_t count = shift->crowd->awake_count;
    double farthest = 0;
    uint32_t runs = shift->threads * RUNS_PER_THREAD, own = thread * RUNS_PER_THREAD;
    for (uint32_t turn = 0; turn < runs; turn++) {
        uint32_t index =
            turn < RUNS_PER_THREAD ? own + turn : (own + runs + RUNS_PER_THREAD - 1 - turn) % runs;
        uint32_t first = index * shift->run, end = first + shift->run;
        if (first < count && !atomic_exchange(&shift->is_taken[index], true))
            farthest = greater(farthest, step_run(&walker, first, end < count ? end : count));
    }
    shift->farthest[thread] = farthest;
}

static void put_to_sleep(crowd *crowd, uint32_t slot) {
    crowd_mark_awake(crowd, slot, false);
    crowd->now[slot].flags = (crowd->now[slot].flags & (SOLID | FIXED | DRIVEN)) | ASLEEP;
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
        report.link = route_link(&crowd->routes, &body->route);
        report.link_end = route_corner(&crowd->routes, &body->route, body->route.left - 1U);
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
    uint32_t slot = errand.body;
    body *body = &crowd->bodies[slot];
    if (errand.flags & ERRAND_REFILE) grid_move(&crowd->grid, slot, crowd->now[slot].at);
    if (errand.flags & ERRAND_PLAN) planner_ask(crowd, slot);
    if (errand.flags & ERRAND_ANNOUNCE) announce(crowd, body);
    if (errand.flags & ERRAND_HOLD_LEADER)
        crowd->bodies[body->order.target].own.pace_until = (float)(crowd->time + HOLD_SECONDS);
    if (errand.flags & ERRAND_REPORT) report(crowd, slot, (report_kind)errand.report);
    if (errand.flags & ERRAND_SLEEP) put_to_sleep(crowd, slot);
    if (errand.wake != NONE) crowd_wake(crowd, errand.wake);
}

static void run_errands(crowd *crowd, uint32_t run) {
    for (uint32_t first = 0; first < crowd->awake_count; first += run)
        for (uint32_t i = first; i < first + run && i < crowd->awake_count && crowd->errands[i].body != NONE;
             i++)
            run_errand(crowd, crowd->errands[i]);
}

static uint32_t count_threads(const crowd *crowd) {
    uint32_t count = crowd->jobs.run ? crowd->awake_count / LEAST_SHARE : 1;
    if (count > crowd->jobs.threads) count = crowd->jobs.threads;
    if (count > MOST_THREADS) count = MOST_THREADS;
    return count > 0 ? count : 1;
}

skulk_status crowd_step(crowd *crowd, double dt, skulk_error *error) {
    crowd->reports.count = 0;
    crowd_list_awake(crowd);
    skulk_status status = planner_serve(crowd, dt, error);
    atomic_bool is_taken[MOST_THREADS * RUNS_PER_THREAD];
    shift shift = {.crowd = crowd, .dt = dt, .threads = count_threads(crowd), .is_taken = is_taken};
    for (uint32_t i = 0; i < shift.threads * RUNS_PER_THREAD; i++) atomic_init(&is_taken[i], false);
    shift.run = crowd->awake_count / shift.threads / RUNS_PER_THREAD + 1;
    if (shift.threads > 1)
        crowd->jobs.run(crowd->jobs.user, step_share, &shift, shift.threads);
    else
        step_share(&shift, 0);
    presence *stepped = crowd->next;
    crowd->next = crowd->now;
    crowd->now = stepped;
    crowd->time += dt;
    crowd->has_lost_bodies = false;
    run_errands(crowd, shift.run);
    double farthest = 0;
    for (uint32_t i = 0; i < shift.threads; i++) farthest = greater(farthest, shift.farthest[i]);
    crowd->odometer += sqrt(farthest);
    crowd->odometer_read = crowd->odometer;
    return status;
}

const crowd_report *crowd_reports(const crowd *crowd, uint32_t *count) {
    *count = crowd->reports.count;
    return crowd->reports.items;
}
