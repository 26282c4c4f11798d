// Tests a point against those who must see it, and those who must not.
#include "sense/point_query.h"

/// In the planner's units.
enum { WORK_PER_RAY = 400 };

static bool sees(const point_query *query, body_axis watcher, vec3 at, uint64_t *work) {
    *work += WORK_PER_RAY;
    return query->sight.is_clear(query->sight.user, watcher, (body_axis){at, query->height, 0});
}

point_verdict point_query_judge_sight(const point_query *query, vec3 at, uint64_t *work) {
    for (uint32_t i = 0; i < query->hidden_from.count; i++)
        if (sees(query, query->hidden_from.items[i], at, work)) return POINT_EXPOSED;
    for (uint32_t i = 0; i < query->seen_from.count; i++)
        if (!sees(query, query->seen_from.items[i], at, work)) return POINT_UNSEEN;
    return POINT_FITS;
}

/// Whether every watcher's view of the points to both sides of `at` is as `is_seen` says.
static bool flanks_agree(const point_query *query, const watcher_list *watchers, bool is_seen, vec3 at,
                         double margin, uint64_t *work) {
    for (uint32_t i = 0; i < watchers->count; i++) {
        body_axis watcher = watchers->items[i];
        vec2 line = vec2_sub(plan(at), plan(watcher.feet));
        double length = vec2_length(line);

        // One who stands on the point looks at its middle again. So the work depends only on what is seen.
        vec2 aside = vec2_scale((vec2){-line.y, line.x}, length <= margin ? 0 : margin / length);
        vec3 left = {at.x + aside.x, at.y + aside.y, at.z};
        vec3 right = {at.x - aside.x, at.y - aside.y, at.z};
        if (sees(query, watcher, left, work) != is_seen || sees(query, watcher, right, work) != is_seen)
            return false;
    }
    return true;
}

bool point_query_is_marginal(const point_query *query, vec3 at, double margin, uint64_t *work) {
    return !flanks_agree(query, &query->hidden_from, false, at, margin, work) ||
           !flanks_agree(query, &query->seen_from, true, at, margin, work);
}
