// Keeps the queue of requests for points, and shares each step's work among them. point_finder.c searches.
#include "brain/point_requests.h"

#include "brain/agents.h"
#include "brain/bodies.h"
#include "brain/budget.h"
#include "brain/core_fields.h"
#include "brain/fields.h"
#include "brain/internal.h"
#include "brain/point_finder.h"
#include "planner/planner.h"

/// In the planner's units: 1.2 ms in each of 60 steps a second.
static const double WORK_PER_SECOND = 72.0 * WORK_PER_MILLISECOND;
enum { WORK_PER_REQUEST = 2000 };

static point_queue *queue_of(brain *brain) { return &brain->sim.tactics.point_queue; }

static skulk_status check_wishes(brain *brain, const skulk_point_options *options) {
    if (!(isfinite(options->apart) && options->apart >= 0))
        return error_set(brain->error, SKULK_INVALID, "\"apart\" is %s; expected a distance from 0 up",
                         DECIMAL(options->apart));
    if ((unsigned)options->prefer > SKULK_PREFER_NONE)
        return error_set(brain->error, SKULK_INVALID, "\"prefer\" is no skulk_preference");
    return budget_check_memory(brain);
}

static void join_queue(point_queue *queue, point_request *request) {
    request->previous = queue->last;
    request->next = NULL;
    *(queue->last ? &queue->last->next : &queue->first) = request;
    queue->last = request;
}

static void unlink_request(point_queue *queue, const point_request *request) {
    *(request->previous ? &request->previous->next : &queue->first) = request->next;
    *(request->next ? &request->next->previous : &queue->last) = request->previous;
}

skulk_status point_requests_add(brain *brain, const point_request *draft, const place *watchers,
                                point_request **out) {
    uint32_t count = draft->terms.hidden_count + draft->terms.seen_count;
    point_request *request = memory_take(brain_pool(brain), sizeof *request + count * sizeof(place), 1);
    if (!request) return error_no_memory(brain->error);

    *request = *draft;
    for (uint32_t i = 0; i < count; i++) request->watchers[i] = watchers[i];
    if (!request->is_answered) join_queue(queue_of(brain), request);
    *out = request;
    return SKULK_OK;
}

void point_requests_put_last(brain *brain, point_request *request) {
    unlink_request(queue_of(brain), request);
    join_queue(queue_of(brain), request);
}

skulk_status point_requests_open(brain *brain, skulk_agent id, const skulk_point_options *options,
                                 uint32_t waiter, point_request **out) {
    agent *seeker;
    skulk_status status = agents_get(brain, id, &seeker);
    if (status != SKULK_OK && status != SKULK_GONE) return status;
    if (status == SKULK_OK) TRY(bodies_require(brain, seeker));
    TRY(check_wishes(brain, options));

    point_terms terms;
    place watchers[2 * MOST_WATCHERS];
    double height = status == SKULK_OK ? fields_number(brain, seeker, NAME_HEIGHT) : 0;
    TRY(places_read_terms(brain, options, height, &terms, watchers));

    point_request draft = {.waiter = waiter,
                           .seeker = id,
                           .preference = options->prefer,
                           .apart = options->apart,
                           .terms = terms};
    return point_requests_add(brain, &draft, watchers, out);
}

static void leave_queue(brain *brain, point_request *request) {
    point_queue *queue = queue_of(brain);
    unlink_request(queue, request);

    if (queue->finder && queue->finder->request == request) {
        point_search_stop(&queue->finder->search, brain->memory);
        queue->finder->request = NULL;
    }
}

void point_requests_close(brain *brain, point_request *request) {
    if (!request->is_answered) leave_queue(brain, request);
    array_free(brain_pool(brain), &request->answer);
    memory_free(brain_pool(brain), request);
}

void point_requests_begin_step(brain *brain, double dt) {
    // What was not used is not saved up, and a debt is owed only by those who were waiting already.
    point_queue *queue = queue_of(brain);
    if (queue->allowance > 0 || !queue->first) queue->allowance = 0;
    queue->allowance += (int64_t)ceil(WORK_PER_SECOND * dt);
}

void point_requests_serve(brain *brain) {
    point_queue *queue = queue_of(brain);
    while (queue->first && queue->allowance > 0) {
        point_request *request = queue->first;
        bool is_done;

        // If memory runs out, the search starts again in the next step.
        if (point_finder_work_on(brain, request, &is_done) != SKULK_OK) {
            point_requests_leave_nav(brain);
            return;
        }
        if (!is_done) return;

        leave_queue(brain, request);
        request->is_answered = true;
        queue->allowance -= WORK_PER_REQUEST;
        agents_wake_slot(brain, request->waiter);
    }

    if (queue->finder && !queue->finder->request) snapshot_keep_up(&queue->finder->snapshot, brain->sim.nav);
}
