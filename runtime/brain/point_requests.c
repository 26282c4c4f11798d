#include "brain/point_requests.h"

#include "brain/agents.h"
#include "brain/bodies.h"
#include "brain/budget.h"
#include "brain/core_fields.h"
#include "brain/fields.h"
#include "brain/internal.h"
#include "nav/airspace.h"
#include "planner/planner.h"
#include "sense/random_point.h"

/// In the planner's units: 1.2 ms in each of 60 steps a second.
static const double WORK_PER_SECOND = 72.0 * WORK_PER_MILLISECOND;
enum { WORK_PER_REQUEST = 2000, WORK_PER_KEPT_POINT = 4, MOST_SPREADING = 72 * WORK_PER_MILLISECOND };

/// Without `within`, a search looks as far as its seeker walks in so many seconds.
static const double DEFAULT_SECONDS = 4;

/// What so many of the latest searches tried is kept for so many seconds.
enum { SHOWN_SEARCHES = 32 };
static const double SHOWN_SECONDS = 2;

typedef struct shown_search {
    uint64_t seeker; ///< Its serial, or 0.
    double time;
    ARRAY(weighed_point) points;
} shown_search;

typedef struct point_finder {
    /// The level stands still for the length of a search.
    level_snapshot snapshot, air_snapshot;
    point_request *request; ///< The one that is being searched for, or NULL.
    point_query query;
    nav_price prices[MOST_PRICES];
    point_array taken;
    point_search search;

    point_picker picker;

    shown_search shown[SHOWN_SEARCHES];
    uint32_t next_shown;
} point_finder;

static point_queue *queue_of(brain *brain) { return &brain->sim.tactics.point_queue; }

static skulk_status make_finder(brain *brain) {
    point_queue *queue = queue_of(brain);
    if (!queue->finder) queue->finder = memory_zeroed(brain->memory, 1, sizeof *queue->finder);
    return queue->finder ? SKULK_OK : error_no_memory(brain->error);
}

void point_requests_leave_nav(brain *brain) {
    point_finder *finder = queue_of(brain)->finder;
    if (!finder) return;

    const skulk_allocator *memory = brain->memory;
    point_search_free(&finder->search, memory);
    point_picker_free(&finder->picker, memory);
    snapshot_free(&finder->snapshot, memory);
    snapshot_free(&finder->air_snapshot, memory);
    array_free(memory, &finder->taken);
    for (int i = 0; i < SHOWN_SEARCHES; i++) array_free(memory, &finder->shown[i].points);

    memory_free(memory, finder);
    queue_of(brain)->finder = NULL;
}

// The queue.

static skulk_status check_wishes(brain *brain, const skulk_point_options *options) {
    if (!(isfinite(options->apart) && options->apart >= 0))
        return error_set(brain->error, SKULK_INVALID, "\"apart\" is %s; expected a distance from 0 up",
                         DECIMAL(options->apart));
    if ((unsigned)options->prefer > SKULK_PREFER_NONE)
        return error_set(brain->error, SKULK_INVALID, "\"prefer\" is no skulk_preference");
    return budget_check_memory(brain);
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

    uint32_t count = terms.hidden_count + terms.seen_count;
    point_request *request = memory_take(brain_pool(brain), sizeof *request + count * sizeof(place), 1);
    if (!request) return error_no_memory(brain->error);

    point_queue *queue = queue_of(brain);
    *request = (point_request){.previous = queue->last,
                               .waiter = waiter,
                               .seeker = id,
                               .preference = options->prefer,
                               .apart = options->apart,
                               .terms = terms};
    for (uint32_t i = 0; i < count; i++) request->watchers[i] = watchers[i];
    *(queue->last ? &queue->last->next : &queue->first) = request;
    queue->last = request;
    *out = request;
    return SKULK_OK;
}

static void leave_queue(brain *brain, point_request *request) {
    point_queue *queue = queue_of(brain);
    *(request->previous ? &request->previous->next : &queue->first) = request->next;
    *(request->next ? &request->next->previous : &queue->last) = request->previous;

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

// One search.

static point_preference preference_of(const point_request *request) {
    if (request->preference == SKULK_PREFER_NONE) return PREFER_NONE;
    return request->preference == SKULK_PREFER_FAR ? PREFER_FAR : PREFER_NEAR;
}

static skulk_status pose_query(brain *brain, point_request *request, const agent *seeker) {
    point_finder *finder = queue_of(brain)->finder;
    const body_traits *traits = crowd_traits(brain->sim.crowd, seeker->slot);
    point_terms *terms = &request->terms;
    point_query *query = &finder->query;

    query->radius = traits->radius;
    query->height = traits->height;
    query->around = terms->has_origin ? places_look_at(brain, &terms->around).feet
                                      : crowd_position(brain->sim.crowd, seeker->slot);
    query->beyond = terms->beyond;
    query->within = terms->within >= 0 ? terms->within : terms->beyond + DEFAULT_SECONDS * traits->speed;
    places_aim_query(brain, terms, request->watchers, query);

    skulk_value costs = fields_get(brain, seeker, NAME_COSTS, NULL);
    query->prices = finder->prices;
    TRY(core_fields_read_costs(brain, &costs, finder->prices, &query->price_count));
    nav_bar_low_ceilings(brain->sim.nav, traits->height, finder->prices, &query->price_count, MOST_PRICES);
    return SKULK_OK;
}

static skulk_status begin_search(brain *brain, point_request *request, const agent *seeker) {
    point_queue *queue = queue_of(brain);
    point_finder *finder = queue->finder;
    const point_query *query = &finder->query;
    TRY(pose_query(brain, request, seeker));

    // The walk starts where the body fits, which may be a little way from `around`.
    finder->taken.count = 0;
    if (request->apart > 0) {
        double reach = 2 * (query->within + query->radius) + request->apart;
        TRY(kept_points_list_near(brain, seeker, query->around, reach, &finder->taken));
        queue->allowance -= WORK_PER_KEPT_POINT * (int64_t)brain->sim.tactics.kept_points.count;
    }

    point_wishes wishes = {
        .preference = preference_of(request),
        .is_elsewhere = request->terms.has_origin &&
                        !agents_are_same(brain, request->terms.around.agent, request->seeker),
        .position = crowd_position(brain->sim.crowd, seeker->slot),
        .taken = finder->taken.items,
        .taken_count = finder->taken.count,
        .apart = request->apart,
        .most_spreading = MOST_SPREADING,
    };
    nav *nav = brain->sim.nav;
    if (crowd_traits(brain->sim.crowd, seeker->slot)->flying) TRY(nav_open_airspace(nav, &nav, brain->error));
    level_snapshot *snapshot = nav == brain->sim.nav ? &finder->snapshot : &finder->air_snapshot;
    job_site site = {brain->memory, nav, snapshot};
    if (!snapshot_take(snapshot, brain->memory, nav) ||
        !point_search_start(&finder->search, &site, query, &wishes))
        return error_no_memory(brain->error);

    finder->request = request;
    queue->allowance -= (int64_t)point_search_work(&finder->search);
    return SKULK_OK;
}

/// If memory runs out, fewer are shown.
static void show_search(brain *brain, const agent *seeker) {
    point_finder *finder = queue_of(brain)->finder;
    shown_search *shown = &finder->shown[finder->next_shown++ % SHOWN_SEARCHES];
    shown->seeker = seeker->serial;
    shown->time = brain->sim.time;
    shown->points.count = 0;

    const point_search *search = &finder->search;
    for (uint32_t i = 0; i < search->candidates.count; i++) {
        const point_candidate *candidate = &search->candidates.items[i];
        bool has_passed_so_far = candidate->verdict == POINT_UNJUDGED && candidate->is_checked;
        weighed_point point = {point_search_position(search, candidate),
                               has_passed_so_far ? POINT_FITS : candidate->verdict};
        if (point.verdict != POINT_UNJUDGED && !array_push(brain->memory, &shown->points, point)) return;
    }
}

static skulk_status take_answer(brain *brain, point_request *request, const agent *seeker) {
    const point_search *search = &queue_of(brain)->finder->search;
    uint32_t count = search->found.count;
    if (!array_reserve(brain_pool(brain), &request->answer, count)) return error_no_memory(brain->error);
    if (count > 0 && request->preference != SKULK_PREFER_NONE)
        TRY(kept_points_keep(brain, seeker, (kept_point){.at = search->found.items[0]}));

    for (uint32_t i = 0; i < count; i++)
        request->answer.items[i] = swap_axes(brain->up, search->found.items[i]);
    request->answer.count = count;
    show_search(brain, seeker);
    return SKULK_OK;
}

/// Works on a request for as long as the allowance lasts. It says whether the request can be answered.
static skulk_status work_on(brain *brain, point_request *request, bool *is_done) {
    point_queue *queue = queue_of(brain);
    const agent *seeker = agents_find(brain, request->seeker);
    *is_done = !agent_is_in_play(seeker);
    if (*is_done) return SKULK_OK;

    TRY(make_finder(brain));
    point_finder *finder = queue->finder;
    if (finder->request != request) TRY(begin_search(brain, request, seeker));

    point_search *search = &finder->search;
    uint64_t before = point_search_work(search);
    places_aim_query(brain, &request->terms, request->watchers, &finder->query);
    if (queue->allowance > 0 && !point_search_run(search, before + (uint64_t)queue->allowance))
        return error_no_memory(brain->error);

    queue->allowance -= (int64_t)(point_search_work(search) - before);
    *is_done = search->is_done;
    return *is_done ? take_answer(brain, request, seeker) : SKULK_OK;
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
        if (work_on(brain, request, &is_done) != SKULK_OK) {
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

const weighed_point *point_requests_weighed(const brain *brain, const agent *agent, uint32_t *count) {
    const point_finder *finder = brain->sim.tactics.point_queue.finder;
    *count = 0;
    for (uint32_t age = 1; finder && age <= SHOWN_SEARCHES; age++) {
        const shown_search *shown = &finder->shown[(finder->next_shown - age) % SHOWN_SEARCHES];
        if (shown->seeker != agent->serial || brain->sim.time > shown->time + SHOWN_SECONDS) continue;

        *count = shown->points.count;
        return shown->points.items;
    }
    return NULL;
}

// At random.

skulk_status point_requests_pick(brain *brain, const skulk_point_options *options, vec3 *point,
                                 bool *is_found) {
    point_terms terms;
    place watchers[2 * MOST_WATCHERS];
    double height = core_fields_default_number(NAME_HEIGHT, 0);
    TRY(places_read_terms(brain, options, height, &terms, watchers));
    if (!terms.has_origin && (terms.within >= 0 || terms.beyond > 0))
        return error_set(brain->error, SKULK_INVALID,
                         "\"within\" and \"beyond\" need \"around\", to count from");

    nav_price prices[MOST_PRICES];
    point_query query = {
        .radius = options->radius,
        .height = height,
        .prices = prices,
        .around = terms.around.last.feet,
        .beyond = terms.beyond,
        .within = terms.within >= 0 ? terms.within : INFINITY,
    };
    TRY(core_fields_read_costs(brain, &options->costs, prices, &query.price_count));
    places_aim_query(brain, &terms, watchers, &query);

    TRY(make_finder(brain));
    random_point picked;
    random_point_request request = {brain->memory, brain->sim.nav, &brain->sim.random, &query,
                                    terms.has_origin};
    if (!point_picker_pick(&queue_of(brain)->finder->picker, &request, &picked))
        return error_no_memory(brain->error);

    *point = picked.at;
    *is_found = picked.is_found;
    return SKULK_OK;
}
