// Turns a request for a point into a search of the level, and the search's result into the answer.
#include "brain/point_finder.h"

#include "brain/agents.h"
#include "brain/fields.h"
#include "brain/internal.h"
#include "nav/airspace.h"
#include "planner/planner.h"

/// In the planner's units.
enum { WORK_PER_KEPT_POINT = 4, MOST_SPREADING = 72 * WORK_PER_MILLISECOND };
/// Without `within`, a search looks as far as its seeker walks in so many seconds.
static const double DEFAULT_SECONDS = 4;

/// What a search tried is shown for so many seconds.
static const double SHOWN_SECONDS = 2;

static point_queue *queue_of(brain *brain) { return &brain->sim.tactics.point_queue; }

static skulk_status make_finder(brain *brain) {
    point_queue *queue = queue_of(brain);
    if (!queue->finder) queue->finder = memory_zeroed(brain->memory, 1, sizeof *queue->finder);
    return queue->finder ? SKULK_OK : error_no_memory(brain->error);
}

skulk_status point_finder_obtain(brain *brain, point_finder **out) {
    TRY(make_finder(brain));
    *out = queue_of(brain)->finder;
    return SKULK_OK;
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
    array_free(memory, &finder->looks.answers);
    for (int i = 0; i < SHOWN_SEARCHES; i++) array_free(memory, &finder->shown[i].points);

    memory_free(memory, finder);
    queue_of(brain)->finder = NULL;
}

// One search.

static point_preference preference_of(const point_request *request) {
    if (request->preference == SKULK_PREFER_NONE) return PREFER_NONE;
    return request->preference == SKULK_PREFER_FAR ? PREFER_FAR : PREFER_NEAR;
}

static bool look_on_record(const void *user, body_axis from, body_axis to) {
    look_record *looks = (look_record *)user;
    if (looks->used < looks->answers.count) return looks->answers.items[looks->used++];

    bool is_clear = looks->source.is_clear(looks->source.user, from, to);
    looks->has_failed |= !array_push(looks->memory, &looks->answers, is_clear);
    looks->used = looks->answers.count;
    return is_clear;
}

/// Looks at the watchers afresh, and works until the search has done this much in all.
static skulk_status run_search(brain *brain, point_request *request, uint64_t until) {
    point_finder *finder = queue_of(brain)->finder;
    places_aim_query(brain, &request->terms, request->watchers, &finder->query);
    finder->looks.source = finder->query.sight;
    finder->query.sight = (sight_test){look_on_record, &finder->looks};

    bool has_memory = point_search_run(&finder->search, until) && !finder->looks.has_failed;
    return has_memory ? SKULK_OK : error_no_memory(brain->error);
}

skulk_status point_finder_site(const brain *brain, job_site *out) {
    point_finder *finder = brain->sim.tactics.point_queue.finder;
    nav *nav = brain->sim.nav;
    if (finder->is_in_air) TRY(nav_open_airspace(nav, &nav, brain->error));

    level_snapshot *snapshot = nav == brain->sim.nav ? &finder->snapshot : &finder->air_snapshot;
    *out = (job_site){brain->memory, nav, snapshot};
    return SKULK_OK;
}

skulk_status point_finder_resume(brain *brain, point_request *request, bool is_elsewhere, vec3 position,
                                 uint64_t work) {
    point_finder *finder = queue_of(brain)->finder;
    point_wishes wishes = {
        .preference = preference_of(request),
        .is_elsewhere = is_elsewhere,
        .position = position,
        .taken = finder->taken.items,
        .taken_count = finder->taken.count,
        .apart = request->apart,
        .most_spreading = MOST_SPREADING,
    };
    finder->query.prices = finder->prices;
    finder->looks.memory = brain->memory;
    finder->looks.used = 0;

    // The search asks only whether there are watchers, until it runs.
    finder->query.hidden_from.count = request->terms.hidden_count;
    finder->query.seen_from.count = request->terms.seen_count;

    job_site site;
    TRY(point_finder_site(brain, &site));
    if (!point_search_start(&finder->search, &site, &finder->query, &wishes))
        return error_no_memory(brain->error);
    finder->request = request;

    // Doing the work again must leave the watchers where they were last seen.
    place watchers[2 * MOST_WATCHERS];
    size_t size = (request->terms.hidden_count + request->terms.seen_count) * sizeof *watchers;
    memcpy(watchers, request->watchers, size);
    skulk_status status = run_search(brain, request, work);
    memcpy(request->watchers, watchers, size);
    return status;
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
    return core_fields_read_body_costs(brain, &costs, traits->height, finder->prices, &query->price_count);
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

    job_site site;
    finder->is_in_air = crowd_traits(brain->sim.crowd, seeker->slot)->flying;
    finder->looks.answers.count = 0;
    TRY(point_finder_site(brain, &site));
    if (!snapshot_take(site.snapshot, brain->memory, site.nav)) return error_no_memory(brain->error);

    bool is_elsewhere =
        request->terms.has_origin && !agents_are_same(brain, request->terms.around.agent, request->seeker);
    TRY(point_finder_resume(brain, request, is_elsewhere, crowd_position(brain->sim.crowd, seeker->slot), 0));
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

skulk_status point_finder_work_on(brain *brain, point_request *request, bool *is_done) {
    point_queue *queue = queue_of(brain);
    const agent *seeker = agents_find(brain, request->seeker);
    *is_done = !agent_is_in_play(seeker);
    if (*is_done) return SKULK_OK;

    TRY(make_finder(brain));
    point_finder *finder = queue->finder;
    if (finder->request != request) TRY(begin_search(brain, request, seeker));

    point_search *search = &finder->search;
    uint64_t before = point_search_work(search);
    TRY(run_search(brain, request, before + (uint64_t)(queue->allowance > 0 ? queue->allowance : 0)));

    queue->allowance -= (int64_t)(point_search_work(search) - before);
    *is_done = search->is_done;
    return *is_done ? take_answer(brain, request, seeker) : SKULK_OK;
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
