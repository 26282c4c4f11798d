// Tracks' requests for points. They are answered one at a time, in the order of asking, with a fixed amount
// of work for each second of play. So each search knows of every point that was found before it.
//
// A request belongs to its track, and ends with it.
#ifndef SKULK_BRAIN_POINT_REQUESTS_H
#define SKULK_BRAIN_POINT_REQUESTS_H

#include "brain/kept_points.h"
#include "brain/places.h"

typedef struct point_request {
    struct point_request *previous, *next; ///< In the queue.
    uint32_t waiter;                       ///< The slot of the agent whose track it is.
    bool is_answered;
    ARRAY(skulk_vec) answer; ///< In the level's axes.

    skulk_agent seeker; ///< Whose body the point is for.
    skulk_preference preference;
    double apart;
    point_terms terms;
    place watchers[];
} point_request;

/// A simulation's part. A zeroed one is empty.
typedef struct point_queue {
    point_request *first, *last;
    /// The work that it may still do in this step. Below zero, later steps make up for it.
    int64_t allowance;
    struct point_finder *finder; ///< What searches work in. It is NULL until one is needed.
} point_queue;

/// Checks the options, and queues a request. An agent that is gone gets an answer with no point.
skulk_status point_requests_open(brain *brain, skulk_agent id, const skulk_point_options *options,
                                 uint32_t waiter, point_request **out);

/// Makes a request like `draft`, with these watchers, and queues it unless it is answered.
skulk_status point_requests_add(brain *brain, const point_request *draft, const place *watchers,
                                point_request **out);

/// Moves a request to the end of the queue.
void point_requests_put_last(brain *brain, point_request *request);

/// Frees a request, whether it has been answered or not.
void point_requests_close(brain *brain, point_request *request);

void point_requests_begin_step(brain *brain, double dt);

/// Does the step's work, and wakes those whose requests it answers.
void point_requests_serve(brain *brain);

/// Does what skulk_world_random_point_with promises. `point` is in the core's axes.
skulk_status point_requests_pick(brain *brain, const skulk_point_options *options, vec3 *point,
                                 bool *is_found);

/// Lets go of all that refers to the nav. The search under way starts again.
void point_requests_leave_nav(brain *brain);

/// A point that a search has tried.
typedef struct weighed_point {
    vec3 at;
    point_verdict verdict;
} weighed_point;

/// The points that the agent's last search tried, if that was a moment ago. They are for drawing alone.
const weighed_point *point_requests_weighed(const brain *brain, const agent *agent, uint32_t *count);

#endif
