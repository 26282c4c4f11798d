#include "planner/job.h"

#include "base/error.h"
#include "mesh/walk.h"
#include "planner/path_writer.h"
#include "planner/work.h"

#include <string.h>

/// A search that has gone on for `work` makes for its goal with this `greed` from then on.
typedef struct greed_level {
    uint64_t work;
    double greed;
} greed_level;

enum { GREED_LEVELS = 4 };

/// The nearest ways out of a barred area may be behind walls. So many are tried.
enum { MOST_WAYS_OUT = 16 };

typedef struct effort_limits {
    greed_level levels[GREED_LEVELS];
    uint64_t most_work;
} effort_limits;

#define MICROSECONDS(count) ((uint64_t)(count)*WORK_PER_MICROSECOND)
#define MILLISECONDS(count) ((uint64_t)(count)*WORK_PER_MILLISECOND)

static const effort_limits EFFORT_LIMITS[PLAN_EFFORTS] = {
    [PLAN_GLANCE] = {{{MICROSECONDS(50), 1.05},
                      {MICROSECONDS(100), 1.2},
                      {MICROSECONDS(200), 1.5},
                      {MICROSECONDS(300), 3}},
                     MICROSECONDS(500)},
    [PLAN_QUICK] =
        {{{MICROSECONDS(300), 1.03}, {MICROSECONDS(600), 1.15}, {MILLISECONDS(1), 1.5}, {MILLISECONDS(2), 3}},
         MILLISECONDS(5)},
    [PLAN_DOGGED] =
        {{{MILLISECONDS(1), 1.03}, {MILLISECONDS(2), 1.15}, {MILLISECONDS(4), 1.5}, {MILLISECONDS(8), 3}},
         MILLISECONDS(1500)},
    [PLAN_EXACT] = {{{MILLISECONDS(400), 1.01},
                     {MILLISECONDS(500), 1.05},
                     {MILLISECONDS(600), 1.25},
                     {MILLISECONDS(700), 3}},
                    MILLISECONDS(1500)},
};

uint64_t plan_job_most_work(plan_effort effort) { return EFFORT_LIMITS[effort].most_work; }

// The answer.

static void measure(nav_path *path) {
    const nav_corner *corners = path->corners.items;
    path->length = 0;
    for (uint32_t i = 1; i < path->corners.count; i++)
        path->length += vec2_distance(plan(corners[i - 1].at), plan(corners[i].at));
}

/// Ends the job with a path that goes nowhere.
static bool stay_at_origin(plan_job *job) {
    nav_path *path = &job->answer.path;
    path->corners.count = 0;
    path->length = path->cost = 0;
    path->complete = false;
    job->stage = JOB_DONE;
    return array_push(job->space.memory, &path->corners, (nav_corner){job->origin.spot.at, NONE});
}

/// Puts the walk out of a barred area before the path.
static bool prepend_origin(plan_job *job) {
    nav_path *path = &job->answer.path;
    if (!array_reserve(job->space.memory, &path->corners, path->corners.count + 1)) return false;

    memmove(path->corners.items + 1, path->corners.items, path->corners.count++ * sizeof(nav_corner));
    path->corners.items[0] = (nav_corner){job->origin.spot.at, NONE};
    path->cost += vec2_distance(plan(job->origin.spot.at), plan(job->start.spot.at));
    return true;
}

/// Ends the job with the way to the target if that was found, or else to wherever seemed nearest.
static bool finish(plan_job *job, bool is_found) {
    nav_path *path = &job->answer.path;
    if (job->reach.forward_progress == NOT_BEGUN) return stay_at_origin(job);
    if (!path_write(&job->reach.forward, path)) return false;

    // The ends keep the caller's very numbers, where they have not moved.
    path->corners.items[0].at = job->start.spot.at;
    if (is_found) {
        nav_corner end = {job->reach.target.spot.at, NONE};
        if (path->corners.count > 1) path->corners.count--;
        if (!array_push(job->space.memory, &path->corners, end)) return false;
    }

    bool has_left_barred = job->start.where.face != job->origin.where.face;
    if (has_left_barred && !prepend_origin(job)) return false;

    measure(path);
    path->complete = is_found && space_counts_as_goal(&job->space, job->reach.target.where);
    job->stage = JOB_DONE;
    return true;
}

// The stages.

static bool is_allowed(const void *space, uint32_t face) { return space_allows(space, face); }

static void look_for_start(plan_job *job, vec3 near, const face_filter *filter) {
    disc_places_end(&job->places);
    disc_places_begin(&job->places, job->space.memory, job->space.mesh, job->query.radius, near, filter);
}

static void start_reaching(plan_job *job) {
    disc_places_end(&job->places);
    reach_start(&job->reach, &job->space, &job->estimator, job->start.where);
    job->stage = JOB_REACHING;
}

static bool continue_placing(plan_job *job) {
    switch (disc_places_next(&job->places, &job->origin, &job->space.work)) {
    case DISC_PLACES_PENDING: return true;
    case DISC_PLACES_NO_MEMORY: return false;
    case DISC_PLACES_DONE: job->stage = JOB_DONE; return true;
    case DISC_PLACE_FOUND: break;
    }

    job->start = job->origin;
    if (space_allows(&job->space, job->origin.where.face)) {
        start_reaching(job);
    } else {
        look_for_start(job, job->origin.spot.at, &(face_filter){is_allowed, &job->space});
        job->stage = JOB_LEAVING_BARRED;
    }
    return true;
}

static bool can_walk_out(plan_job *job) {
    const nav_mesh *mesh = job->space.mesh;
    mesh_point from = job->origin.where;
    mesh_point to = job->start.where;

    disc_probe probe = job->space.probe;
    disc_ray ray = disc_ray_between(ipoint_to_vec2(from.at), ipoint_to_vec2(to.at));
    bool fits = disc_first_contact(&probe, from, ray).wall == NONE;
    job->space.work += probe.work;

    return fits && mesh_walk(&(tracer){.mesh = mesh}, &from, ipoint_to_vec2(to.at)) &&
           same_floor(mesh, from, to);
}

/// A body in a barred area first walks straight out of it, if it can.
static bool continue_leaving(plan_job *job) {
    switch (disc_places_next(&job->places, &job->start, &job->space.work)) {
    case DISC_PLACES_PENDING: return true;
    case DISC_PLACES_NO_MEMORY: return false;
    case DISC_PLACES_DONE: return stay_at_origin(job);
    case DISC_PLACE_FOUND: break;
    }

    if (can_walk_out(job)) {
        start_reaching(job);
        return true;
    }
    return ++job->ways_out_tried < MOST_WAYS_OUT || stay_at_origin(job);
}

/// An exact job is the last word, even where it had to settle for less.
static void note_haste(plan_job *job) {
    if (job->query.effort != PLAN_EXACT) job->answer.quality = PLAN_PROVISIONAL;
}

/// Searches until the work has come to `until`, or the search must get greedier.
static bool continue_reaching(plan_job *job, uint64_t until) {
    const effort_limits *limits = &EFFORT_LIMITS[job->query.effort];
    if (job->greed_level < GREED_LEVELS) {
        const greed_level *next = &limits->levels[job->greed_level];
        if (job->space.work >= next->work) {
            reach_set_greed(&job->reach, next->greed);
            job->greed_level++;
            note_haste(job);
            return true;
        }
        if (next->work < until) until = next->work;
    }

    search_status status = SEARCH_GOING;
    while (status == SEARCH_GOING && job->space.work < until) status = reach_continue(&job->reach);
    if (status == SEARCH_GOING) return true;
    return status != SEARCH_NO_MEMORY && finish(job, status == SEARCH_FOUND);
}

static bool give_up(plan_job *job) {
    // The longest jobs have the last word on where a path ends.
    bool is_short = job->query.effort < PLAN_DOGGED;
    job->answer.quality = is_short ? PLAN_PROVISIONAL : PLAN_SHORTEST;
    job->answer.is_unfinished = is_short;
    if (job->stage == JOB_REACHING) return finish(job, false);

    if (job->stage == JOB_PLACING) job->origin.spot.at = job->query.from;
    return stay_at_origin(job);
}

skulk_status plan_job_run(plan_job *job, uint64_t until, skulk_error *error) {
    ASSERT(job->stage != JOB_IDLE);
    uint64_t most = plan_job_most_work(job->query.effort);

    bool has_memory = true;
    while (has_memory && job->stage != JOB_DONE && job->space.work < until) {
        if (job->space.work >= most)
            has_memory = give_up(job);
        else if (job->stage == JOB_PLACING)
            has_memory = continue_placing(job);
        else if (job->stage == JOB_LEAVING_BARRED)
            has_memory = continue_leaving(job);
        else
            has_memory = continue_reaching(job, until < most ? until : most);
    }
    if (has_memory) return SKULK_OK;

    plan_job_stop(job, job->space.memory);
    return error_no_memory(error);
}

// A job's life.

static bool take_query(plan_job *job, const skulk_allocator *memory, const plan_query *query) {
    ASSERT(job->stage == JOB_IDLE);
    if (!array_reserve(memory, &job->prices, query->price_count)) return false;
    for (uint32_t i = 0; i < query->price_count; i++) job->prices.items[i] = query->prices[i];
    job->prices.count = query->price_count;

    job->query = *query;
    job->query.prices = job->prices.items;
    job->bare_work = 0;
    job->has_searched = false;
    job->answer.is_unfinished = false;
    return true;
}

static bool crosses_a_disc(const plan_query *query, const nav_path *path) {
    const nav_corner *corners = path->corners.items;
    for (uint32_t k = 0; k < query->disc_count; k++) {
        vec2 centre = plan(query->discs[k].centre);
        for (uint32_t i = 1; i < path->corners.count; i++) {
            vec2 nearest = nearest_on_segment(plan(corners[i - 1].at), plan(corners[i].at), centre);
            if (vec2_distance(nearest, centre) < query->discs[k].radius) return true;
        }
    }
    return false;
}

/// Looks the path up in the bare level's table, and ends the job if that path will do.
static skulk_status try_bare_path(plan_job *job, nav *nav, skulk_error *error) {
    const plan_query *query = &job->query;
    nav_path *path = &job->answer.path;
    nav_bare_query bare_query = {query->radius,      query->from,   query->to,
                                 query->is_for_body, query->prices, query->price_count};
    nav_bare_answer bare;
    TRY(nav_find_bare_path(nav, &bare_query, path, &bare, error));

    job->bare_work = (uint64_t)bare.work;
    if (!bare.has_path) return SKULK_OK;

    job->bare_work += WORK_PER_NEAR_POINT * (uint64_t)query->disc_count * path->corners.count;
    bool is_answer = bare.is_current && !crosses_a_disc(query, path);
    if (is_answer || (query->accepts_obstructed && query->disc_count == 0 && query->price_count == 0)) {
        job->answer.quality = is_answer ? PLAN_UNOBSTRUCTED : PLAN_PROVISIONAL;
        job->answer.is_unfinished = !is_answer && !path->complete;
        job->space.work = job->bare_work;
        job->stage = JOB_DONE;
    }
    return SKULK_OK;
}

/// The snapshot must be ready.
static skulk_status start_searching(plan_job *job, const job_site *site, skulk_error *error) {
    if (!space_open(&job->space, site->memory, &site->snapshot->mesh, site->links, &job->query))
        return error_no_memory(error);
    job->space.work += job->bare_work;
    estimator_open(&job->estimator, &job->space, site->nav);

    job->has_searched = true;
    job->greed_level = 0;
    job->ways_out_tried = 0;
    job->answer.quality = PLAN_SHORTEST;
    job->answer.path.corners.count = 0;

    look_for_start(job, job->query.from, NULL);
    job->stage = JOB_PLACING;
    return SKULK_OK;
}

skulk_status plan_job_begin(plan_job *job, const job_site *site, const plan_query *query,
                            skulk_error *error) {
    if (!take_query(job, site->memory, query)) return error_no_memory(error);

    if (query->is_common_radius && !query->must_reach) TRY(try_bare_path(job, site->nav, error));
    if (job->stage == JOB_DONE) return SKULK_OK;

    if (!snapshot_take(site->snapshot, site->memory, site->nav)) return error_no_memory(error);
    return start_searching(job, site, error);
}

skulk_status plan_job_resume(plan_job *job, const job_site *site, const plan_query *query,
                             job_progress progress, skulk_error *error) {
    if (!take_query(job, site->memory, query)) return error_no_memory(error);

    job->bare_work = progress.bare_work;
    TRY(start_searching(job, site, error));
    return plan_job_run(job, progress.work, error);
}

void plan_job_stop(plan_job *job, const skulk_allocator *memory) {
    disc_places_end(&job->places);
    reach_stop(&job->reach, memory);
    job->stage = JOB_IDLE;
}

void plan_job_free(plan_job *job, const skulk_allocator *memory) {
    disc_places_end(&job->places);
    reach_free(&job->reach, memory);
    estimator_free(&job->estimator);
    space_free(&job->space);
    array_free(memory, &job->prices);
    array_free(memory, &job->answer.path.corners);
}
