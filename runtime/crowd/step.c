// A step of the whole crowd: plan, step each body that is awake, then run the errands that they leave.
#include "base/error.h"
#include "crowd/planner.h"
#include "crowd/walker.h"

#ifdef __GNUC__
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) ((void)(address))
#endif

/// Bodies are dealt to threads in runs of so many, and a thread must get at least two runs.
enum { RUN = 128, MOST_THREADS = 64 };
/// A crowd of so many no longer fits the cache, and is sorted by place in one of so many steps.
enum { LARGE_CROWD = 1024, SORT_STEPS = 64 };
/// How many bodies ahead memory is asked for.
enum { FETCH_AHEAD = 8 };

/// A leader waits for this many seconds after its escort last asked.
static const double HOLD_SECONDS = 3 * LOOK_SECONDS;

typedef struct shift {
    const crowd *crowd;
    double dt;
    uint32_t threads;
    double farthest[MOST_THREADS]; ///< The square of each thread's longest move.
} shift;

typedef struct chart {
    const presence *presences;
    vec2 low;
    double cells_per_unit;
} chart;

static uint32_t spread_bits(double cell) {
    uint32_t bits = (uint32_t)clamp(cell, 0, 255);
    bits = (bits | bits << 4) & 0x0f0f;
    bits = (bits | bits << 2) & 0x3333;
    return (bits | bits << 1) & 0x5555;
}

/// A body's place along a Z-order curve over the level.
static uint32_t place_key(const void *user, uint32_t slot) {
    const chart *chart = user;
    vec2 cell = vec2_scale(vec2_sub(chart->presences[slot].at, chart->low), chart->cells_per_unit);
    return spread_bits(cell.x) | spread_bits(cell.y) << 1;
}

static void order_roster(crowd *crowd) {
    roster_update(&crowd->roster, crowd->capacity);
    if (crowd->roster.count < LARGE_CROWD || crowd->unsorted_steps++ % SORT_STEPS != 0) return;
    nav_box box = nav_bounds(crowd->nav);
    chart chart = {crowd->now, plan(box.low), 256 / greater(box.high.x - box.low.x, box.high.y - box.low.y)};
    roster_sort(&crowd->roster, place_key, &chart, crowd->scratch);
}

static void fetch_ahead(const crowd *crowd, const uint32_t *slots, double dt) {
    uint32_t slot = slots[FETCH_AHEAD];
    const char *bytes = (const char *)&crowd->bodies[slot];
    for (size_t at = 0; at < offsetof(body, close) + CACHE_LINE; at += CACHE_LINE) PREFETCH(bytes + at);
    PREFETCH(&crowd->now[slot]);
    PREFETCH(&crowd->next[slot]);
    PREFETCH(&crowd->grid.nodes[slot]);
    const body *nearer = &crowd->bodies[slots[FETCH_AHEAD / 2]];
    if (nearer->look_in - dt > nearer->decide_at) return;
    bytes = (const char *)nearer;
    for (size_t at = offsetof(body, order); at < offsetof(body, waypoint) + CACHE_LINE; at += CACHE_LINE)
        PREFETCH(bytes + at);
}

/// Lists those with errands in the run's own part of the scratch space, and gives the square of the longest
/// move.
static double step_run(walker *walker, uint32_t first, uint32_t end) {
    const crowd *crowd = walker->crowd;
    uint32_t *noted = &crowd->scratch[first];
    double farthest = 0;
    for (uint32_t i = first; i < end; i++) {
        if (i + FETCH_AHEAD < end) fetch_ahead(crowd, &crowd->roster.slots[i], walker->dt);
        walker->slot = crowd->roster.slots[i];
        walker->body = &crowd->bodies[walker->slot];
        walker->build = walker->body->build;
        walker->was = &crowd->now[walker->slot];
        walker->me = &crowd->next[walker->slot];
        vec3 from = walker->body->spot.at;
        walk_step(walker);
        vec3 to = walker->body->spot.at;
        farthest = greater(farthest,
                           vec2_square(vec2_sub(plan(to), plan(from))) + (to.z - from.z) * (to.z - from.z));
        if (walker->errand.flags == 0 && walker->errand.wake == NONE) continue;
        walker->body->errand = walker->errand;
        *noted++ = walker->slot;
    }
    if (noted < &crowd->scratch[end]) *noted = NONE;
    return farthest;
}

static void step_share(void *context, uint32_t thread) {
    shift *shift = context;
    walker walker = {.crowd = shift->crowd, .dt = shift->dt, .turn = {1, 0}};
    uint32_t count = shift->crowd->roster.count;
    double farthest = 0;
    for (uint32_t first = thread * RUN; first < count; first += shift->threads * RUN)
        farthest = greater(farthest, step_run(&walker, first, count - first < RUN ? count : first + RUN));
    shift->farthest[thread] = farthest;
}

static void put_to_sleep(crowd *crowd, uint32_t slot) {
    roster_drop(&crowd->roster, slot);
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

static void run_errand(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    errand errand = body->errand;
    if (errand.flags & ERRAND_REFILE) grid_move(&crowd->grid, slot, crowd->now[slot].at);
    if (errand.flags & ERRAND_PLAN) planner_ask(crowd, slot);
    if (errand.flags & ERRAND_ANNOUNCE) announce(crowd, body);
    if (errand.flags & ERRAND_HOLD_LEADER)
        crowd->bodies[body->order.target].pace_until = (float)(crowd->time + HOLD_SECONDS);
    if (errand.flags & ERRAND_REPORT) report(crowd, slot, (report_kind)errand.report);
    if (errand.flags & ERRAND_SLEEP) put_to_sleep(crowd, slot);
    if (errand.wake != NONE) crowd_wake(crowd, errand.wake);
}

/// In the order of slots, whatever the roster's was.
static void run_errands(crowd *crowd) {
    uint32_t low = NONE, high = 0, slots[64];
    for (uint32_t first = 0; first < crowd->roster.count; first += RUN)
        for (uint32_t i = first; i < first + RUN && i < crowd->roster.count && crowd->scratch[i] != NONE;
             i++) {
            uint32_t word = crowd->scratch[i] / 64;
            bits_add(crowd->errand_bits, crowd->scratch[i]);
            low = word < low ? word : low;
            high = word > high ? word : high;
        }
    for (uint32_t word = low; word <= high; word++) {
        uint32_t count = bits_list(crowd->errand_bits[word], word * 64, slots, 0);
        crowd->errand_bits[word] = 0;
        for (uint32_t i = 0; i < count; i++) run_errand(crowd, slots[i]);
    }
}

static uint32_t count_threads(const crowd *crowd) {
    uint32_t count = crowd->jobs.run ? crowd->roster.count / (2 * RUN) : 1;
    if (count > crowd->jobs.threads) count = crowd->jobs.threads;
    if (count > MOST_THREADS) count = MOST_THREADS;
    return count > 0 ? count : 1;
}

skulk_status crowd_step(crowd *crowd, double dt, skulk_error *error) {
    crowd->reports.count = 0;
    order_roster(crowd);
    skulk_status status = planner_serve(crowd, dt, error);
    shift shift = {.crowd = crowd, .dt = dt, .threads = count_threads(crowd)};
    if (shift.threads > 1)
        crowd->jobs.run(crowd->jobs.user, step_share, &shift, shift.threads);
    else
        step_share(&shift, 0);
    presence *stepped = crowd->next;
    crowd->next = crowd->now;
    crowd->now = stepped;
    crowd->time += dt;
    crowd->has_lost_bodies = false;
    run_errands(crowd);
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
