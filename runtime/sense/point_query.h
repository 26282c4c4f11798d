// What a point must be like to be found, and the tests that need no search. Points are in the core's axes.
#ifndef SKULK_SENSE_POINT_QUERY_H
#define SKULK_SENSE_POINT_QUERY_H

#include "mesh/queries.h"
#include "sense/range.h"

enum { MOST_WATCHERS = 32 };

/// Eyes that a point is to be hidden from, or seen by. They look all round, however far.
typedef struct watcher_list {
    body_axis items[MOST_WATCHERS];
    uint32_t count;
} watcher_list;

/// Whether nothing stands between the eyes of two bodies.
typedef struct sight_test {
    bool (*is_clear)(const void *user, body_axis from, body_axis to);
    const void *user;
} sight_test;

typedef struct point_query {
    // The body that is to stand there.
    double radius, height;
    const nav_price *prices;
    uint32_t price_count;

    // The distance that it would walk from `around` is from `beyond` to `within`.
    vec3 around;
    double beyond, within;

    watcher_list hidden_from, seen_from; ///< Each of them must not see it, or must.
    sight_test sight;
} point_query;

/// Why a point was passed over, if it was.
typedef enum point_verdict {
    POINT_UNJUDGED,
    POINT_FITS,
    POINT_CRAMPED, ///< The body does not fit there.
    POINT_OUT_OF_RANGE,
    POINT_OUT_OF_REACH,
    POINT_TAKEN,
    POINT_EXPOSED,
    POINT_UNSEEN
} point_verdict;

static inline bool point_query_has_watchers(const point_query *query) {
    return query->hidden_from.count > 0 || query->seen_from.count > 0;
}

/// POINT_FITS, POINT_EXPOSED or POINT_UNSEEN, for a body whose feet are at `at`. It adds to `work`.
point_verdict point_query_judge_sight(const point_query *query, vec3 at, uint64_t *work);

/// Whether a point that fits would stop fitting `margin` to either side, as some watcher sees it.
bool point_query_is_marginal(const point_query *query, vec3 at, double margin, uint64_t *work);

#endif
