// One query, from the caller's points to the caller's path, done a little at a time.
//
// A job is a pure function of its query and its snapshot of the level: after any amount of work, it is in the
// same state in every run. So a save need hold only the query and that amount, and a load catches up by doing
// the work again.
#ifndef SKULK_PLANNER_JOB_H
#define SKULK_PLANNER_JOB_H

#include "nav/table_schedule.h"
#include "planner/breaking.h"
#include "planner/reach.h"
#include "planner/repair.h"

typedef enum job_stage {
    JOB_IDLE,
    JOB_PLACING,        ///< It is finding the nearest place to the start where the disc fits.
    JOB_LEAVING_BARRED, ///< That is in a barred area, and it is finding the nearest place outside.
    JOB_REACHING,
    JOB_DONE
} job_stage;

/// Where a job is done. The snapshot must not change until the job is over.
typedef struct job_site {
    const skulk_allocator *memory;
    nav *nav;
    level_snapshot *snapshot;
} job_site;

/// A zeroed one is idle. It must not move while it is in use.
typedef struct plan_job {
    job_stage stage;
    plan_query query;
    ARRAY(nav_price) prices; ///< The query's own copy.
    uint64_t bare_work;      ///< What looking in the bare level's table took.
    bool has_searched;       ///< The table did not give the answer, so the job works on the snapshot.

    job_site site;
    path_repair repair;
    bool began_with_repair;
    /// The work at which it gives up the stretch that it is mending; 0 if it is not mending the bare path.
    uint64_t repair_until;
    /// The query with the end of the bare path for its goal, where that path stops short. No other can end
    /// nearer, so a search that gets there need not go everywhere else to show that.
    plan_query stand_in;

    // For a query that may break obstacles.
    plan_query breaking; ///< What is searched in its place.
    bool is_breaking;    ///< Its ends have been placed, and the search is on the breached mesh.
    breach_array breaches;

    // The search in hand, which is for a stretch of that path or for the whole query.
    search_space space;
    estimator estimator;
    disc_places places;
    disc_place origin; ///< Where the path starts.
    disc_place start;  ///< Where the search starts: the same, unless that is in a barred area.
    uint32_t ways_out_tried;
    reach reach;
    uint32_t greed_level;
    bool has_stale_guide; ///< The search has started again, as `accepts_stale_guide` lets it.

    plan_answer answer;
} plan_job;

/// Starts a job on the level as it is now. It may be done at once.
skulk_status plan_job_begin(plan_job *job, const job_site *site, const plan_query *query, skulk_error *error);

typedef struct job_progress {
    uint64_t bare_work, work;
    bool began_with_repair;
} job_progress;

/// Starts a job again that was not done at once, on the snapshot that it had, and brings it to where it was.
skulk_status plan_job_resume(plan_job *job, const job_site *site, const plan_query *query,
                             job_progress progress, skulk_error *error);

/// Starts a search on the snapshot as it is, and not on the level as it is now.
static inline skulk_status plan_job_begin_on_snapshot(plan_job *job, const job_site *site,
                                                      const plan_query *query, skulk_error *error) {
    return plan_job_resume(job, site, query, (job_progress){.work = 0}, error);
}

/// Makes an idle job one that is done, whose answer's path has been found on the snapshot by other means.
/// False if memory runs out.
bool plan_job_adopt(plan_job *job, const job_site *site, const plan_query *query, uint64_t work);

/// Works until the job is done, or its work in all has come to `until`. After a failure the job is idle.
skulk_status plan_job_run(plan_job *job, uint64_t until, skulk_error *error);

static inline uint64_t plan_job_work(const plan_job *job) { return job->space.work; }

/// Whether an edit has taken away the tables that a job under way works with. It must then be stopped.
static inline bool plan_job_is_outdated(const plan_job *job) {
    bool has_tables = job->query.edited.has_labels || job->query.edited.has_base_bounds;
    return job->stage != JOB_IDLE && has_tables && !nav_edited_labels_are_due(job->site.nav, 0);
}

/// The work after which a job settles for the best that it has.
uint64_t plan_job_most_work(plan_effort effort);

/// Makes the job idle. Its answer stays until it begins again.
void plan_job_stop(plan_job *job, const skulk_allocator *memory);
void plan_job_free(plan_job *job, const skulk_allocator *memory);

#endif
