// Picks a random point that suits a query, at once.
//
// It draws points evenly over the floor until one passes. Only if many have failed does it list those that
// pass, so that it gives nothing just where a search would find nothing.
#ifndef SKULK_SENSE_RANDOM_POINT_H
#define SKULK_SENSE_RANDOM_POINT_H

#include "sense/point_search.h"

/// The room that it works in. A zeroed one is ready.
typedef struct point_picker {
    search_space space;
    point_search search;
} point_picker;

typedef struct random_point_request {
    const skulk_allocator *memory;
    nav *nav;
    random_stream *random;

    const point_query *query;
    bool has_origin; ///< If not, any point of the level will do, and the query's distances mean nothing.
} random_point_request;

typedef struct random_point {
    bool is_found;
    vec3 at;
    uint64_t work; ///< In the planner's units.
} random_point;

/// False if memory runs out.
bool point_picker_pick(point_picker *picker, const random_point_request *request, random_point *out);

void point_picker_free(point_picker *picker, const skulk_allocator *memory);

#endif
