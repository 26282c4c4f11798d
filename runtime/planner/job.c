#include "planner/job.h"

#include "base/error.h"
#include "mesh/prices.h"
#include "mesh/walk.h"
#include "planner/path_writer.h"
#include "planner/work.h"

#include <string.h>

/// A search that has gone on for `work` becomes weighted A*: from then on its estimates are multiplied by
/// `greed`.
typedef struct greed_level {
    uint64_t work;
    double greed;
} greed_level;

enum { GREED_LEVELS = 4 };

/// The nearest ways out of a barred area may be behind walls. So many are tried.
enum { MOST_WAYS_OUT = 16 };

/// The search for one stretch of a path that is being mended takes no more than this.
enum { MOST_STRETCH_WORK = 150 * WORK_PER_MICROSECOND };

/// A search that may take a stale guide does so after this much work without one.
enum { MOST_UNGUIDED_WORK = 20 * WORK_PER_MICROSECOND };
/// That guide knows nothing of what has been closed, so without some greed the search would spread out there.
static const double STALE_GREED = 1.03;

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
    [PLAN_HASTY] = {{{0, 1.1}, {MICROSECONDS(100), 1.2}, {MICROSECONDS(150), 1.5}, {MICROSECONDS(175), 3}},
                    MICROSECONDS(200)},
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
    [PLAN_UNBOUNDED] = {{{UINT64_MAX, 1}}, UINT64_MAX},
};

uint64_t plan_job_most_work(plan_effort effort) { return EFFORT_LIMITS[effort].most_work; }

/// Whether the search in hand is for one stretch of the bare path.
static bool is_repairing(const plan_job *job) { return job->repair_until > 0; }

// The answer.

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

    if (job->is_breaking &&
        !breaking_finish_path(job->space.memory, job->site.snapshot, &job->query, &job->breaches, path))
        return false;

    path_measure(path);
    path->complete = is_found && space_counts_as_goal(&job->space, job->reach.target.where);
    job->stage = JOB_DONE;
    return true;
}

// The stages.

static void look_for_start(plan_job *job, vec3 near, const face_filter *filter) {
    disc_places_end(&job->places);
    disc_places_begin(&job->places, job->space.memory, job->space.mesh, job->space.query->radius, near,
                      filter);
}

static void start_reaching(plan_job *job) {
    disc_places_end(&job->places);
    reach_start(&job->reach, &job->space, &job->estimator, job->start.where);
    if (job->query.is_for_body && !is_repairing(job))
        reach_set_greed(&job->reach, job->has_stale_guide ? STALE_GREED : NEAR_ENOUGH_TO_SHORTEST);
    job->stage = JOB_REACHING;
}

static bool start_search(plan_job *job, const plan_query *query);

/// The start has been placed clear of all obstacles. This places the goal, and goes on to the breached mesh.
static bool start_breaking(plan_job *job) {
    const job_site *site = &job->site;
    vec3 goal = job->breaking.to;
    if (!space_fit_goal(&job->space, &goal) || !snapshot_breach(site->snapshot, site->memory, site->nav))
        return false;

    job->breaking.from = job->origin.spot.at;
    job->breaking.to = goal;
    job->is_breaking = true;
    return start_search(job, &job->breaking);
}

static bool continue_placing(plan_job *job) {
    switch (disc_places_next(&job->places, &job->origin, &job->space.work)) {
    case DISC_PLACES_PENDING: return true;
    case DISC_PLACES_NO_MEMORY: return false;
    case DISC_PLACES_DONE: job->stage = JOB_DONE; return true;
    case DISC_PLACE_FOUND: break;
    }

    if (job->query.may_break && !job->is_breaking) return start_breaking(job);

    job->start = job->origin;
    if (space_allows(&job->space, job->origin.where.face)) {
        start_reaching(job);
    } else {
        face_filter allowed = space_allowed_faces(&job->space);
        look_for_start(job, job->origin.spot.at, &allowed);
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
    if (!is_repairing(job) && job->greed_level < GREED_LEVELS) {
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
    job->answer.is_well_guided = estimator_has_table(&job->estimator) && !job->has_stale_guide;

    // Any way through obstacles will do to set off on.
    disc_search *search = &job->reach.forward;
    bool is_searching = job->stage == JOB_REACHING && job->reach.stage == REACH_SEARCHING;
    if (job->is_breaking && is_searching && search->best_to_goal != NONE) {
        search->best = search->best_to_goal;
        job->answer.is_unfinished = false;
        return finish(job, true);
    }
    if (job->stage == JOB_REACHING) return finish(job, false);

    if (job->stage == JOB_PLACING) job->origin.spot.at = job->query.from;
    return stay_at_origin(job);
}

// One search after another.

/// Starts the search for the whole query, or for a stretch of it. False if memory runs out.
static bool start_search(plan_job *job, const plan_query *query) {
    const job_site *site = &job->site;
    uint64_t work = job->space.work;
    const nav_mesh *mesh = job->is_breaking ? &site->snapshot->breached.mesh : &site->snapshot->mesh;
    if (!space_open(&job->space, site->memory, mesh, query)) return false;
    if (job->is_breaking) job->space.breakables = &site->snapshot->carved->tree;
    job->space.work += work;

    // A stretch is too short to gain by the table.
    bool is_whole = query != &job->repair.stretch;
    estimate_source source = {
        .nav = is_whole ? site->nav : NULL,
        .has_bare_tables =
            job->has_stale_guide || nav_mesh_is_bounded_by_bare(site->nav, site->snapshot->carved),
        .has_edited_tables = job->query.edited.has_base_bounds,
    };
    estimator_open(&job->estimator, &job->space, source);
    job->repair_until = is_whole ? 0 : job->space.work + MOST_STRETCH_WORK;

    job->greed_level = 0;
    job->ways_out_tried = 0;
    job->answer.quality = job->has_stale_guide ? PLAN_PROVISIONAL : PLAN_SHORTEST;
    job->answer.path.corners.count = 0;
    look_for_start(job, query->from, NULL);
    job->stage = JOB_PLACING;
    return true;
}

/// Starts the search for the next stretch, or else ends the job with the mended path.
static bool continue_repair(plan_job *job) {
    path_repair *repair = &job->repair;
    repair_status status = repair_continue(repair, job->site.memory, job->site.snapshot, &job->space.work);
    if (status != REPAIR_DONE) return status == REPAIR_NEEDS_STRETCH && start_search(job, &repair->stretch);

    nav_path_swap(&job->answer.path, &repair->mended);
    path_measure(&job->answer.path);

    bool is_near_enough = job->answer.path.cost <= NEAR_ENOUGH_TO_SHORTEST * repair->bare.cost;
    job->answer.quality = is_near_enough ? PLAN_MENDED : PLAN_PROVISIONAL;
    job->repair_until = 0;
    job->stage = JOB_DONE;
    return true;
}

static bool give_up_repair(plan_job *job) {
    const nav_path *bare = &job->repair.bare;
    if (bare->complete) return start_search(job, &job->query);

    job->stand_in = job->query;
    job->stand_in.to = bare->corners.items[bare->corners.count - 1].at;
    job->stand_in.must_reach = true;
    return start_search(job, &job->stand_in);
}

/// The search for the stand-in's goal is over.
static bool end_stand_in(plan_job *job) {
    if (!job->answer.path.complete) return start_search(job, &job->query);

    job->answer.path.complete = false;
    return true;
}

/// The search for a stretch is over, or has taken too long.
static bool end_stretch(plan_job *job) {
    path_repair *repair = &job->repair;
    if (job->stage != JOB_DONE || !repair_accepts(repair, &job->answer.path)) return give_up_repair(job);
    if (!repair_splice(repair, job->site.memory, &job->answer.path)) return false;

    // Any way will do to set off on.
    bool will_do = repair_is_near_enough(repair) || job->query.effort != PLAN_EXACT;
    return will_do ? continue_repair(job) : give_up_repair(job);
}

static bool may_take_stale_guide(const plan_job *job) {
    bool is_searching_unguided = job->stage == JOB_REACHING && !job->estimator.source.nav;
    return job->query.edited.accepts_stale_guide && is_searching_unguided && job->space.query == &job->query;
}

/// Does one small step, which ends soon after the work has come to `until`.
static bool continue_job(plan_job *job, uint64_t until) {
    uint64_t most = is_repairing(job) ? job->repair_until : plan_job_most_work(job->query.effort);
    if (job->space.work >= most) return is_repairing(job) ? end_stretch(job) : give_up(job);

    if (may_take_stale_guide(job)) {
        job->has_stale_guide = job->space.work >= MOST_UNGUIDED_WORK;
        if (job->has_stale_guide) return start_search(job, &job->query);
        most = MOST_UNGUIDED_WORK;
    }

    job->answer.path.complete = false;
    bool has_memory;
    if (job->stage == JOB_PLACING)
        has_memory = continue_placing(job);
    else if (job->stage == JOB_LEAVING_BARRED)
        has_memory = continue_leaving(job);
    else
        has_memory = continue_reaching(job, until < most ? until : most);

    if (!has_memory || job->stage != JOB_DONE) return has_memory;
    if (is_repairing(job)) return end_stretch(job);
    return job->space.query != &job->stand_in || end_stand_in(job);
}

skulk_status plan_job_run(plan_job *job, uint64_t until, skulk_error *error) {
    ASSERT(job->stage != JOB_IDLE);
    while (job->stage != JOB_DONE && job->space.work < until) {
        if (continue_job(job, until)) continue;

        plan_job_stop(job, job->site.memory);
        return error_no_memory(error);
    }
    return SKULK_OK;
}

// A job's life.

/// Takes from a query the guidance that the level cannot give it.
static void fit_guidance(plan_query *query, const nav *nav) {
    edited_guidance *edited = &query->edited;
    edited->has_labels &= query->is_common_radius && nav_edited_labels_are_due(nav, query->radius);
    edited->has_base_bounds &= nav_edited_bounds_are_due(nav, 0);
    edited->has_own_bounds &= edited->has_labels && nav_edited_bounds_are_due(nav, query->radius);
    edited->accepts_stale_guide &=
        nav_has_bare_guides(nav) && nav_bare_mesh(nav)->nodes.items[MESH_ROOT].floor_area > 0;
}

static bool take_query(plan_job *job, const job_site *site, const plan_query *query) {
    ASSERT(job->stage == JOB_IDLE);
    if (!array_reserve(site->memory, &job->prices, query->price_count)) return false;
    for (uint32_t i = 0; i < query->price_count; i++) job->prices.items[i] = query->prices[i];
    job->prices.count = query->price_count;

    job->site = *site;
    job->query = *query;
    job->query.prices = job->prices.items;
    fit_guidance(&job->query, site->nav);

    job->has_searched = job->began_with_repair = job->is_breaking = job->has_stale_guide = false;
    job->answer.is_unfinished = job->answer.is_well_guided = false;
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

static skulk_status find_bare_path(plan_job *job, nav_bare_answer *answer, skulk_error *error) {
    const plan_query *query = &job->query;
    nav_bare_query bare_query = {.radius = query->radius,
                                 .from = query->from,
                                 .to = query->to,
                                 .is_for_body = query->is_for_body,
                                 .prices = query->prices,
                                 .price_count = query->price_count,
                                 .has_edits = query->edited.has_labels};
    return nav_find_bare_path(job->site.nav, &bare_query, &job->repair.bare, answer, error);
}

/// Whether the table's path is that of the level as it was before its edits.
static bool is_bare_path_stale(const plan_job *job) {
    return nav_is_edited(job->site.nav) && !job->query.edited.has_labels;
}

/// A stale path is never the answer. It serves only to get a long queue under way.
static bool has_use_for_bare_path(const plan_job *job) {
    const plan_query *query = &job->query;
    if (!query->is_common_radius || query->must_reach) return false;
    if (!is_bare_path_stale(job)) return true;
    return query->accepts_obstructed && query->effort == PLAN_HASTY && nav_has_bare_guides(job->site.nav);
}

/// An end that is on an edit's floor is not on the bare level.
static bool joins_the_ends(const plan_query *query, const nav_path *bare) {
    vec3 gap = vec3_sub(bare->corners.items[0].at, query->from);
    return bare->complete && vec3_dot(gap, gap) <= query->radius * query->radius;
}

static bool bars_anything(const plan_query *query) {
    for (uint32_t i = 0; i < query->price_count; i++)
        if (isinf(query->prices[i].cost) && query->prices[i].name != BREAKING_NAME) return true;
    return query->disc_count > 0;
}

/// Ends the job with the bare path, if that will do.
static void try_bare_path(plan_job *job, const nav_bare_answer *bare) {
    const plan_query *query = &job->query;
    job->bare_work += WORK_PER_NEAR_POINT * (uint64_t)query->disc_count * job->repair.bare.corners.count;
    bool is_answer = bare->is_current && !crosses_a_disc(query, &job->repair.bare);
    if (!is_answer && (!query->accepts_obstructed || bars_anything(query))) return;

    nav_path_swap(&job->answer.path, &job->repair.bare);

    // The next edit takes an edited level's table away, so its paths may not be cheap to find again.
    plan_quality best = query->edited.has_labels ? PLAN_MENDED : PLAN_UNOBSTRUCTED;
    job->answer.quality = is_answer ? best : PLAN_PROVISIONAL;
    job->answer.is_unfinished = !is_answer && !job->answer.path.complete;
    job->space.work = job->bare_work;
    job->stage = JOB_DONE;
}

/// The snapshot must be ready.
static skulk_status start_on_snapshot(plan_job *job, skulk_error *error) {
    job->has_searched = true;
    job->space.work = job->bare_work;

    // A damaged save may say that there is something to break where there cannot be.
    job->query.may_break &= job->site.snapshot->carved != NULL;
    job->query.may_break &= !isinf(price_of_breaking(job->query.prices, job->query.price_count));
    if (job->query.may_break) job->breaking = breaking_query(&job->query, job->site.snapshot);

    bool has_memory;
    if (job->began_with_repair)
        has_memory = repair_start(&job->repair, job->site.memory, &job->query) && continue_repair(job);
    else
        has_memory = start_search(job, job->query.may_break ? &job->breaking : &job->query);
    return has_memory ? SKULK_OK : error_no_memory(error);
}

skulk_status plan_job_begin(plan_job *job, const job_site *site, const plan_query *query,
                            skulk_error *error) {
    if (!take_query(job, site, query)) return error_no_memory(error);

    nav_bare_answer bare = {.has_path = false};
    if (has_use_for_bare_path(job)) TRY(find_bare_path(job, &bare, error));
    job->bare_work = (uint64_t)bare.work;

    bool is_stale = is_bare_path_stale(job);
    if (bare.has_path && (!is_stale || joins_the_ends(query, &job->repair.bare))) try_bare_path(job, &bare);
    if (job->stage == JOB_DONE) return SKULK_OK;

    if (!snapshot_take(site->snapshot, site->memory, site->nav)) return error_no_memory(error);
    job->began_with_repair =
        bare.has_path && !is_stale && repair_may_serve(query, &job->repair.bare, site->snapshot);
    return start_on_snapshot(job, error);
}

skulk_status plan_job_resume(plan_job *job, const job_site *site, const plan_query *query,
                             job_progress progress, skulk_error *error) {
    if (!take_query(job, site, query)) return error_no_memory(error);

    nav_bare_answer bare = {.has_path = false};
    if (progress.began_with_repair) TRY(find_bare_path(job, &bare, error));
    job->bare_work = progress.bare_work;
    job->began_with_repair = bare.has_path && repair_may_serve(query, &job->repair.bare, site->snapshot);

    TRY(start_on_snapshot(job, error));
    return plan_job_run(job, progress.work, error);
}

bool plan_job_adopt(plan_job *job, const job_site *site, const plan_query *query, uint64_t work) {
    if (!take_query(job, site, query)) return false;

    job->has_searched = true;
    job->answer.quality = PLAN_SHORTEST;
    job->space.work = work;
    job->stage = JOB_DONE;
    return true;
}

void plan_job_stop(plan_job *job, const skulk_allocator *memory) {
    disc_places_end(&job->places);
    reach_stop(&job->reach, memory);
    job->stage = JOB_IDLE;
}

void plan_job_free(plan_job *job, const skulk_allocator *memory) {
    disc_places_end(&job->places);
    reach_free(&job->reach, memory);
    repair_free(&job->repair, memory);
    estimator_free(&job->estimator);
    space_free(&job->space);
    array_free(memory, &job->prices);
    array_free(memory, &job->breaches);
    array_free(memory, &job->answer.path.corners);
}
