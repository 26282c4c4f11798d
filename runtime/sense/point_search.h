// Finds the best point for a query, a little at a time.
//
// Samples wait in a queue by the best score that they could have. The one at the top takes its next test and
// goes back, so the dear tests are made of few, and the field of distances spreads no further than it must.
// The first to come to the top with all its tests passed is the best. Its neighbours are then tried at ever
// smaller steps, down to half the body's radius.
#ifndef SKULK_SENSE_POINT_SEARCH_H
#define SKULK_SENSE_POINT_SEARCH_H

#include "planner/job.h"
#include "sense/point_query.h"
#include "sense/point_samples.h"

typedef enum point_preference {
    PREFER_NEAR, ///< The shortest walk from `around`.
    PREFER_FAR,
    PREFER_NONE ///< Every sample that fits is an answer, for the asker to choose from.
} point_preference;

/// What is asked besides the query.
typedef struct point_wishes {
    point_preference preference;
    /// Where the body is, if not at `around`. It must be able to reach the point from there too, and of two
    /// points that are about as good it gets the nearer.
    bool is_elsewhere;
    vec3 position;

    /// The point must be at least `apart` from each of these.
    const vec3 *taken;
    uint32_t taken_count;
    double apart;

    uint64_t most_spreading; ///< The work after which the field counts as done.
} point_wishes;

typedef struct point_candidate {
    mesh_point place;
    double distance; ///< In the level's units. Until it is measured, it is the least that it could be.
    double step;     ///< How far off its neighbours would be tried, in lattice units.
    uint32_t link;   ///< The last on the way to it, or NONE.

    point_verdict verdict;
    bool is_placed; ///< The body fits there.
    bool is_measured, is_checked;
    bool is_marginal; ///< Its sides are not hidden, or not seen, as its middle is.
} point_candidate;

/// Whether the body can get to the points that lie beyond a link, or before any.
typedef struct region_verdict {
    uint32_t link;
    bool is_in_reach;
} region_verdict;

/// A zeroed one is ready for point_search_start. It must not move while it is in use.
typedef struct point_search {
    const point_query *query;
    point_wishes wishes;
    job_site site;
    bool is_done;

    distance_field field;
    point_sampler sampler;
    sample_array samples;
    ARRAY(point_candidate) candidates;
    sort_array queue;

    plan_job job;      ///< Looks for the way from the body to the candidate `trial`.
    uint32_t trial;    ///< NONE unless the job is under way.
    uint64_t job_work; ///< Of those that are over.
    ARRAY(region_verdict) regions;

    ARRAY(vec3) found; ///< The answers.
} point_search;

// Each of these returns false if memory runs out. The search can then only be stopped.

/// The site's snapshot has been taken. It, the query and what they point to must last while the search is in
/// use. Only the watchers may change meanwhile.
bool point_search_start(point_search *search, const job_site *site, const point_query *query,
                        const point_wishes *wishes);

/// Works until the search is done, or its work in all has come to `until`.
bool point_search_run(point_search *search, uint64_t until);

/// In the planner's units. It depends on no cache.
uint64_t point_search_work(const point_search *search);

vec3 point_search_position(const point_search *search, const point_candidate *candidate);

void point_search_stop(point_search *search, const skulk_allocator *memory);
void point_search_free(point_search *search, const skulk_allocator *memory);

#endif
