// A step of the whole crowd: plan routes, step each body that is awake, and then grant what they have asked
// for.
#include "base/error.h"
#include "crowd/congestion.h"
#include "crowd/crossing.h"
#include "crowd/deadlock.h"
#include "crowd/footing.h"
#include "crowd/formation.h"
#include "crowd/prefetch.h"
#include "crowd/queueing.h"
#include "crowd/rest.h"
#include "crowd/right_of_way.h"
#include "crowd/routing.h"
#include "crowd/schedule.h"
#include "crowd/yielding.h"
#include "planner/planner.h"

#include <stdatomic.h>

/// Bodies are dealt to threads in equal batches, so many to each. A thread takes its own first, which are in
/// its cache, and then helps the others from the far end of theirs. It must get at least LEAST_SHARE bodies.
enum { BATCHES_PER_THREAD = 16, LEAST_SHARE = 192, MOST_THREADS = 64 };

/// The work for each second of play that goes to tracing lanes and finding refuges: so much in any case, and
/// more for each body that is awake. A unit takes a microsecond or two.
static const double SEARCH_WORK = 6000;
static const double SEARCH_WORK_PER_BODY = 4;

/// What the threads of one step share.
typedef struct step {
    const crowd *crowd;
    double dt;
    uint32_t threads;
    uint32_t batch_size;
    atomic_bool *is_taken;         ///< For each batch.
    double furthest[MOST_THREADS]; ///< The square of each thread's longest move.
} step;

static void step_body(steering *steering) {
    if (steering_coast(steering)) return;
    steering_step(steering);

    step_result *result = &steering->crowd->results[steering->slot];
    *result = (step_result){steering->request, stance_of(steering->shown)};
    result->request.flags |= REQUEST_SHOW;
}

/// Steps the awake bodies from `first` up to `end`. Returns the square of the longest move.
static double step_batch(steering *steering, uint32_t first, uint32_t end) {
    const crowd *crowd = steering->crowd;
    bool is_large = crowd->awake_count > CACHED_BODIES;
    double furthest = 0;
    for (uint32_t i = first; i < end; i++) {
        if (is_large && i + PREFETCH_BODIES < end) prefetch_for_steps(crowd, &crowd->awake[i], steering->dt);

        uint32_t slot = crowd->awake[i];
        body *body = &crowd->bodies[slot];
        steering->slot = slot;
        steering->body = body;
        steering->build = body->build;
        steering->was = &crowd->now[slot];

        vec3 from = body->spot.at;
        step_body(steering);
        vec3 moved = vec3_sub(body->spot.at, from);
        furthest = greater(furthest, vec3_dot(moved, moved));
    }
    return furthest;
}

static void step_share(void *context, uint32_t thread) {
    step *step = context;
    presence shown;
    steering steering = {.crowd = step->crowd, .shown = &shown, .dt = step->dt, .turn = {1, 0}};
    uint32_t count = step->crowd->awake_count;
    uint32_t batches = step->threads * BATCHES_PER_THREAD;
    uint32_t own = thread * BATCHES_PER_THREAD;

    double furthest = 0;
    for (uint32_t turn = 0; turn < batches; turn++) {
        uint32_t helping = (own + batches + BATCHES_PER_THREAD - 1 - turn) % batches;
        uint32_t batch = turn < BATCHES_PER_THREAD ? own + turn : helping;
        uint32_t first = batch * step->batch_size;
        uint32_t end = first + step->batch_size;
        if (first < count && !atomic_exchange(&step->is_taken[batch], true))
            furthest = greater(furthest, step_batch(&steering, first, end < count ? end : count));
    }
    step->furthest[thread] = furthest;
}

static uint32_t count_threads(const crowd *crowd) {
    uint32_t count = crowd->jobs.run ? crowd->awake_count / LEAST_SHARE : 1;
    if (count > crowd->jobs.threads) count = crowd->jobs.threads;
    if (count > MOST_THREADS) count = MOST_THREADS;
    return count > 0 ? count : 1;
}

/// Now that no body reads another's presence, brings them all up to date. Notes who has asked for more.
static void show_steps(crowd *crowd, double dt) {
    bool is_large = crowd->awake_count > CACHED_BODIES;
    for (uint32_t i = 0; i < crowd->awake_count; i++) {
        uint32_t slot = crowd->awake[i];
        if (is_large && i + 2 * PREFETCH_BODIES < crowd->awake_count)
            prefetch_for_showing(&crowd->bodies[crowd->awake[i + 2 * PREFETCH_BODIES]]);
        presence *presence = &crowd->now[slot];
        step_result *result = &crowd->results[slot];
        if (result->request.flags != 0) {
            presence_take_stance(presence, &result->stance);
            result->request.flags &= (uint16_t)~REQUEST_SHOW;
            uint64_t asks = result->request.flags != 0 || result->request.wake != NONE;
            crowd->asking_bits[slot / SLOTS_PER_WORD] |= asks << slot % SLOTS_PER_WORD;
        } else {
            presence->rank.seniority = seniority_after(presence->rank.seniority, dt);
        }

        steering_show_motion(&crowd->bodies[slot], presence);
        grid_move(&crowd->grid, slot, presence->at);
    }
}

// Granting requests.

static void put_to_sleep(crowd *crowd, uint32_t slot) {
    // Another may have asked it to yield since it asked to sleep.
    if (crowd->bodies[slot].yielding.retreat || footing_is_pending(&crowd->bodies[slot].footing)) return;

    crowd_mark_awake(crowd, slot, false);
    crowd->now[slot].flags = (crowd->now[slot].flags & (SOLID | FIXED | DRIVEN | FLYING)) | ASLEEP;
}

/// Has the close neighbours of a body that has just appeared look around.
static void announce(crowd *crowd, const neighbours *neighbours) {
    for (uint32_t i = 0; i < neighbours->count; i++)
        schedule_look_now(&crowd->bodies[neighbours->slots[i]].schedule);
}

static void end_order(crowd *crowd, uint32_t slot, report_kind kind) {
    // Without memory the body is left as it was, and so has the same to report again.
    body *body = &crowd->bodies[slot];
    crowd_report report = {.body = slot, .kind = kind, .link = NONE};
    if (kind == REPORT_OBSTACLE) report.obstacle = body->annex->obstacle_ahead;
    if (!array_push(crowd->memory, &crowd->reports, report)) {
        body_notice_change(body);
        crowd->has_lost_bodies = true;
        return;
    }

    bool has_gathered = body->order.kind == ORDER_GO_TO && kind != REPORT_BLOCKED && kind != REPORT_OBSTACLE;
    crowd_order(crowd, slot, &(order){.kind = ORDER_NONE, .target = NONE});
    body->gathered = has_gathered;
    rest_start(&body->rest, has_gathered);
    yielding_reset(crowd, slot, kind == REPORT_BLOCKED);
}

static void begin_link(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    if (body->yielding.retreat || !array_reserve(crowd->memory, &crowd->reports, crowd->reports.count + 1))
        return;
    if (!crossing_begin(crowd, slot)) return;

    vec3 end = route_corner(&crowd->routes, &body->route, body->route.left);
    crowd->reports.items[crowd->reports.count++] =
        (crowd_report){.body = slot, .kind = REPORT_AT_LINK, .link = body->crossing.link, .link_end = end};
}

/// The requests that change only the body itself, or that others must see before they are served.
static void grant_own(crowd *crowd, uint32_t slot, const request *request) {
    body *body = &crowd->bodies[slot];
    if (request->flags & REQUEST_ROUTE) routing_ask(crowd, slot);
    if (request->flags & REQUEST_NEXT_PART) routing_extend(crowd, slot);
    if (request->flags & REQUEST_ANNOUNCE) announce(crowd, &body->neighbours);
    if (request->flags & REQUEST_SLOW_LEADER)
        formation_slow_leader(&crowd->bodies[body->order.target].leading);
    if (request->flags & REQUEST_REPORT) end_order(crowd, slot, (report_kind)request->report);
    if (request->flags & REQUEST_LINK) begin_link(crowd, slot);
    if (request->flags & REQUEST_LAND) crossing_land(crowd, slot);
    if (request->flags & REQUEST_SLEEP) put_to_sleep(crowd, slot);
}

/// The requests that concern several bodies.
static void grant_shared(crowd *crowd, uint32_t slot, const request *request) {
    if (request->wake != NONE) crowd_wake(crowd, request->wake);
    if (request->flags & REQUEST_LANE) queueing_serve(crowd, slot);
    if (request->flags & REQUEST_QUEUE) queueing_join(crowd, slot, request->waiter);
    if (request->flags & REQUEST_COUNT) congestion_count(crowd, slot);
    if (request->flags & REQUEST_YIELD) yielding_serve(crowd, slot);
    if (request->flags & REQUEST_UNBLOCK) deadlock_resolve(crowd, slot);
}

/// Goes through the requests in the order of their slots, whichever threads made them.
static void grant_requests(crowd *crowd) {
    uint32_t words = crowd->capacity / SLOTS_PER_WORD;
    for (uint32_t word = 0; word < words; word++) {
        for (uint64_t bits = crowd->asking_bits[word]; bits != 0; bits &= bits - 1) {
            uint32_t slot = word * SLOTS_PER_WORD + lowest_bit(bits);
            grant_own(crowd, slot, &crowd->results[slot].request);
        }
    }

    for (uint32_t word = 0; word < words; word++) {
        for (uint64_t *bits = &crowd->asking_bits[word]; *bits != 0; *bits &= *bits - 1) {
            uint32_t slot = word * SLOTS_PER_WORD + lowest_bit(*bits);
            grant_shared(crowd, slot, &crowd->results[slot].request);
            crowd->results[slot].request.flags = 0;
        }
    }
}

skulk_status crowd_step(crowd *crowd, double dt, skulk_error *error) {
    crowd->reports.count = 0;
    footing_step(crowd);
    slides_step(crowd, dt);
    congestion_step(&crowd->bottlenecks, dt);
    lanes_list_busy(&crowd->lanes, crowd->time, &crowd->busy_lanes);
    crowd_list_awake(crowd);
    skulk_status status = planner_serve(crowd->planner, crowd->time, dt, crowd->awake_count, error);

    atomic_bool is_taken[MOST_THREADS * BATCHES_PER_THREAD];
    step step = {.crowd = crowd, .dt = dt, .threads = count_threads(crowd), .is_taken = is_taken};
    step.batch_size = crowd->awake_count / step.threads / BATCHES_PER_THREAD + 1;
    for (uint32_t i = 0; i < step.threads * BATCHES_PER_THREAD; i++) atomic_init(&is_taken[i], false);
    if (step.threads > 1)
        crowd->jobs.run(crowd->jobs.user, step_share, &step, step.threads);
    else
        step_share(&step, 0);

    show_steps(crowd, dt);
    crowd->time += dt;
    crowd->has_lost_bodies = false;

    double furthest = 0;
    for (uint32_t i = 0; i < step.threads; i++) furthest = greater(furthest, step.furthest[i]);
    crowd->odometer += sqrt(furthest);
    crowd->odometer_read = crowd->odometer;

    // Work that is left over is not saved up, but a search that overran is paid for.
    double work = (SEARCH_WORK + SEARCH_WORK_PER_BODY * crowd->awake_count) * dt;
    crowd->search_credit = lesser(crowd->search_credit, 0) + work;
    grant_requests(crowd);
    crowd->odometer_read = crowd->odometer;
    return status;
}

const crowd_report *crowd_reports(const crowd *crowd, uint32_t *count) {
    *count = crowd->reports.count;
    return crowd->reports.items;
}
