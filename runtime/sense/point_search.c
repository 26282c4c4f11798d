// A best-first search over sampled points, which makes each test only when it must.
#include "sense/point_search.h"

#include "path/heap.h"
#include "planner/work.h"

/// The grid has so many steps from its middle to its rim, which makes about 150 points.
static const double GRID_STEPS = 7;
/// In radii: how far from a wall a sample beside it stands, and the smallest step to a neighbour.
static const double CORNER_OFFSET = 1.05;
static const double FINEST_STEP = 0.5;
/// A body with little or no radius is searched for as if it had this share of the grid's step.
static const double LEAST_SIZE = 1.0 / 16;

/// A point that only just hides the body counts as this many radii worse.
static const double MARGINAL_PENALTY = 4;
/// For a body that is elsewhere, the straight way from it counts for this share.
static const double PULL_OF_BODY = 0.25;

/// No walk is this many times as long as the level is wide. An infinite `within` counts as that.
static const double MOST_WINDING = 1e4;

enum { NEIGHBOUR_COUNT = 8, MOST_REGIONS_TRIED = 8, SPREADING_AT_A_TIME = 5 * WORK_PER_MICROSECOND };

static double scale_of(const point_search *search) { return search->field.space.mesh->level->lattice.scale; }

/// The body's radius, in the level's units, or what stands for that.
static double size_of(const point_search *search) {
    return greater(search->query->radius, LEAST_SIZE * search->sampler.spacing / scale_of(search));
}

vec3 point_search_position(const point_search *search, const point_candidate *candidate) {
    return spot_of(search->field.space.mesh, candidate->place, plan(search->field.start.at)).at;
}

uint64_t point_search_work(const point_search *search) {
    uint64_t under_way = search->trial != NONE ? plan_job_work(&search->job) : 0;
    return distance_field_work(&search->field) + search->job_work + under_way;
}

// The queue.

/// It is 0 at the nearest that any point could be to the body.
static double pull_on(const point_search *search, const point_candidate *candidate) {
    if (!search->wishes.is_elsewhere) return 0;

    vec2 body = plan(search->wishes.position);
    double least = greater(vec2_distance(body, plan(search->query->around)) - search->query->within, 0);
    return PULL_OF_BODY * (vec2_distance(body, plan(point_search_position(search, candidate))) - least);
}

/// The lower, the better. No later test makes it lower, but for one case. Any point may turn out to be the
/// furthest, so a search for that would have to measure them all. It settles for one within half a step of
/// the rim, whose neighbours take it the rest of the way.
static double score_of(const point_search *search, const point_candidate *candidate) {
    const point_query *query = search->query;
    double penalty =
        pull_on(search, candidate) + (candidate->is_marginal ? MARGINAL_PENALTY * size_of(search) : 0);
    if (search->wishes.preference != PREFER_FAR) return greater(candidate->distance, query->beyond) + penalty;

    double rim = lesser(query->within, MOST_WINDING * LATTICE_REACH / scale_of(search));
    double short_of_rim = greater(rim - candidate->distance, 0);
    if (candidate->is_measured) return short_of_rim + penalty;
    return lesser(short_of_rim, search->sampler.spacing / 2 / scale_of(search)) + penalty;
}

static bool enqueue(point_search *search, uint32_t id) {
    if (!array_reserve(search->site.memory, &search->queue, search->queue.count + 1)) return false;

    search->field.space.work += WORK_PER_OFFER;
    heap_push(&search->queue, sort_key(score_of(search, &search->candidates.items[id])), id);
    return true;
}

static bool add_candidate(point_search *search, mesh_point place, double step) {
    double straight = ipoint_distance(place.at, search->sampler.origin) / scale_of(search);
    point_candidate candidate = {.place = place, .distance = straight, .step = step, .link = NONE};
    return array_push(search->site.memory, &search->candidates, candidate) &&
           enqueue(search, search->candidates.count - 1);
}

static bool take_samples(point_search *search) {
    if (!point_sampler_continue(&search->sampler, &search->field, &search->samples)) return false;
    for (uint32_t i = 0; i < search->samples.count; i++)
        if (!add_candidate(search, search->samples.items[i], search->sampler.spacing / 2)) return false;
    return true;
}

// The tests. Each leaves a verdict if the candidate fails it.

/// Moves a candidate that is too near a wall to where the body fits.
static bool place(point_search *search, point_candidate *candidate) {
    search_space *space = &search->field.space;
    candidate->is_placed = true;
    if (space_fits(space, candidate->place)) return true;

    mesh_point moved;
    vec3 at = mesh_point_position(space->mesh, candidate->place);
    if (!space_place_near(space, at, space_furthest_move(space), &moved)) return false;
    if (moved.face == NONE)
        candidate->verdict = POINT_CRAMPED;
    else
        candidate->place = moved;
    return true;
}

static bool is_taken(point_search *search, vec3 at) {
    const point_wishes *wishes = &search->wishes;
    body_axis body = {at, search->query->height, 0};
    search->field.space.work += WORK_PER_NEAR_POINT * (uint64_t)wishes->taken_count;
    for (uint32_t i = 0; i < wishes->taken_count; i++)
        if (range_to_point(body, wishes->taken[i]) < wishes->apart) return true;
    return false;
}

static void check(point_search *search, point_candidate *candidate) {
    uint64_t *work = &search->field.space.work;
    vec3 at = point_search_position(search, candidate);
    point_verdict verdict =
        is_taken(search, at) ? POINT_TAKEN : point_query_judge_sight(search->query, at, work);
    candidate->is_checked = true;
    if (verdict != POINT_FITS)
        candidate->verdict = verdict;
    else if (search->wishes.preference != PREFER_NONE)
        candidate->is_marginal = point_query_is_marginal(search->query, at, size_of(search), work);
}

/// Distances up to this are final.
static double covered(const point_search *search) {
    bool has_given_up = distance_field_work(&search->field) >= search->wishes.most_spreading;
    return has_given_up ? INFINITY : distance_field_covered(&search->field);
}

/// If the field has yet to cover the way that it finds, the candidate only learns that it is further than
/// that.
static bool measure(point_search *search, point_candidate *candidate) {
    field_way way;
    double final = covered(search);
    if (!distance_field_way_to(&search->field, candidate->place, &way)) return false;

    candidate->is_measured = way.distance <= final;
    candidate->distance =
        candidate->is_measured ? way.distance : greater(candidate->distance, final + size_of(search));
    candidate->link = way.link;

    bool is_in_range = way.distance >= search->query->beyond && way.distance <= search->query->within;
    if (candidate->is_measured && !is_in_range) candidate->verdict = POINT_OUT_OF_RANGE;
    return true;
}

// Whether the body can get there.

static const region_verdict *find_region(const point_search *search, uint32_t link) {
    for (uint32_t i = 0; i < search->regions.count; i++)
        if (search->regions.items[i].link == link) return &search->regions.items[i];
    return NULL;
}

static bool begin_trial(point_search *search, uint32_t id) {
    const point_query *query = search->query;
    plan_query way = {
        .from = search->wishes.position,
        .to = point_search_position(search, &search->candidates.items[id]),
        .radius = query->radius,
        .effort = PLAN_DOGGED,
        .must_reach = true,
        .prices = query->prices,
        .price_count = query->price_count,
    };
    search->trial = id;
    return plan_job_begin_on_snapshot(&search->job, &search->site, &way, NULL) == SKULK_OK;
}

/// Those who have crossed the same link last can walk to each other, so one trial decides for them all.
static bool continue_trial(point_search *search, uint64_t most_work) {
    plan_job *job = &search->job;
    if (plan_job_run(job, plan_job_work(job) + most_work, NULL) != SKULK_OK) return false;
    if (job->stage != JOB_DONE) return true;

    uint32_t id = search->trial;
    region_verdict region = {search->candidates.items[id].link, job->answer.path.complete};
    search->job_work += plan_job_work(job);
    search->trial = NONE;
    plan_job_stop(job, search->site.memory);
    return array_push(search->site.memory, &search->regions, region) && enqueue(search, id);
}

// The best.

static bool try_neighbours(point_search *search, uint32_t id) {
    point_candidate best = search->candidates.items[id];
    search->candidates.items[id].step /= 2;

    for (int i = 0; i < NEIGHBOUR_COUNT; i++) {
        vec2 step = vec2_scale(vec2_from_angle(2 * PI * i / NEIGHBOUR_COUNT), best.step);
        mesh_point place = point_samples_step(&search->field.space, best.place, step);
        bool is_allowed = place.face != NONE && space_allows(&search->field.space, place.face);
        if (is_allowed && !add_candidate(search, place, best.step / 2)) return false;
    }
    return enqueue(search, id);
}

/// Deals with a candidate that has passed every test of its own, and has come to the top.
static bool accept(point_search *search, uint32_t id) {
    point_candidate *candidate = &search->candidates.items[id];
    const region_verdict *region = find_region(search, candidate->link);
    if (search->wishes.is_elsewhere && !region && search->regions.count < MOST_REGIONS_TRIED)
        return begin_trial(search, id);
    if (search->wishes.is_elsewhere && !(region && region->is_in_reach)) {
        candidate->verdict = POINT_OUT_OF_REACH;
        return true;
    }

    candidate->verdict = POINT_FITS;
    bool wants_best = search->wishes.preference != PREFER_NONE;
    bool can_be_bettered = score_of(search, candidate) > 0;
    if (wants_best && can_be_bettered && candidate->step >= FINEST_STEP * size_of(search) * scale_of(search))
        return try_neighbours(search, id);

    search->is_done = wants_best;
    return array_push(search->site.memory, &search->found, point_search_position(search, candidate));
}

static bool advance_candidate(point_search *search, uint32_t id) {
    point_candidate *candidate = &search->candidates.items[id];
    if (candidate->is_measured && candidate->is_checked) return accept(search, id);

    // A test of sight is the cheaper, and rules out the most, unless the distance is what is looked for.
    bool is_distance_first =
        search->wishes.preference == PREFER_FAR || candidate->distance < search->query->beyond;
    if (!candidate->is_placed && !place(search, candidate)) return false;
    if (candidate->verdict == POINT_CRAMPED) return true;

    if (!candidate->is_checked && (candidate->is_measured || !is_distance_first))
        check(search, candidate);
    else if (!measure(search, candidate))
        return false;
    return candidate->verdict != POINT_UNJUDGED || enqueue(search, id);
}

/// Whether no sample that is still to come could be better than the top of the queue.
static bool is_top_due(const point_search *search) {
    double final = covered(search);
    if (isinf(final)) return true;

    bool is_in_order = search->wishes.preference == PREFER_NEAR && search->queue.count > 0;
    return is_in_order && search->queue.items[0].key <= sort_key(final);
}

static bool take_step(point_search *search, uint64_t most_work) {
    distance_field *field = &search->field;
    if (search->trial != NONE) return continue_trial(search, most_work);
    if (point_sampler_is_behind(&search->sampler, field)) return take_samples(search);
    if (!is_top_due(search))
        return distance_field_spread(field, INFINITY, distance_field_work(field) + SPREADING_AT_A_TIME);

    search->is_done = search->queue.count == 0;
    field->space.work += WORK_PER_POP;
    return search->is_done || advance_candidate(search, heap_pop(&search->queue).index);
}

bool point_search_run(point_search *search, uint64_t until) {
    for (uint64_t work; !search->is_done && (work = point_search_work(search)) < until;)
        if (!take_step(search, until - work)) return false;
    return true;
}

// A search's life.

/// On open floor, the best point for a body that is elsewhere lies straight toward it, on the inner ring.
static bool sample_toward_body(point_search *search, mesh_point start) {
    const lattice *lattice = &search->field.space.mesh->level->lattice;
    vec2 toward = vec2_sub(to_lattice(lattice, plan(search->wishes.position)), ipoint_to_vec2(start.at));
    double length = vec2_length(toward);
    double ring = search->query->beyond * lattice->scale + 2 * ROUNDING;
    if (!search->wishes.is_elsewhere || search->query->beyond == 0 || length == 0) return true;

    mesh_point place = point_samples_step(&search->field.space, start, vec2_scale(toward, ring / length));
    bool is_allowed = place.face != NONE && space_allows(&search->field.space, place.face);
    return !is_allowed || add_candidate(search, place, search->sampler.spacing / 2);
}

bool point_search_start(point_search *search, const job_site *site, const point_query *query,
                        const point_wishes *wishes) {
    point_search_stop(search, site->memory);
    search->query = query;
    search->wishes = *wishes;
    search->site = *site;
    search->job_work = 0;
    search->candidates.count = search->queue.count = search->regions.count = search->found.count = 0;

    const nav_mesh *mesh = &site->snapshot->mesh;
    distance_field *field = &search->field;
    distance_query range = {query->around, query->radius,      query->within,
                            query->prices, query->price_count, NULL};
    if (!distance_field_start(field, site->memory, mesh, &range)) return false;
    search->is_done = field->start.face == NONE;
    if (search->is_done) return true;

    // A grid that reached far beyond the level would have few points on it.
    ibox box = mesh->level->box;
    double reach = lesser(query->within * scale_of(search), ipoint_distance(box.low, box.high));
    mesh_point start = {snap_to_lattice(&mesh->level->lattice, plan(field->start.at)), field->start.face};
    search->sampler = (point_sampler){start.at, reach, .spacing = greater(reach / GRID_STEPS, ROUNDING)};
    if (point_query_has_watchers(query))
        search->sampler.corner_offset = CORNER_OFFSET * size_of(search) * scale_of(search);
    return sample_toward_body(search, start);
}

void point_search_stop(point_search *search, const skulk_allocator *memory) {
    plan_job_stop(&search->job, memory);
    search->trial = NONE;
    search->is_done = true;
}

void point_search_free(point_search *search, const skulk_allocator *memory) {
    distance_field_free(&search->field, memory);
    plan_job_free(&search->job, memory);
    array_free(memory, &search->samples);
    array_free(memory, &search->candidates);
    array_free(memory, &search->queue);
    array_free(memory, &search->regions);
    array_free(memory, &search->found);
}
