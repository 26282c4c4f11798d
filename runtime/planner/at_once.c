// Weighs breaking obstacles against a path that goes round them, for a caller who waits for the answer.
#include "base/error.h"
#include "planner/planner.h"

/// Two costs or distances that differ by less than this share differ only by rounding.
static const double SAME_SHARE = 1e-9;

static double least_breaking_cost(const nav *nav) {
    const obstacle_list *obstacles = nav_obstacles(nav);
    double least = INFINITY;
    for (uint32_t i = 0; i < obstacles->count; i++)
        least = lesser(least, obstacles->items[i]->obstacle.traits.cost);
    return least;
}

static vec3 end_of(const nav_path *path) { return path->corners.items[path->corners.count - 1].at; }

/// Whether even a straight line through the cheapest obstacle would cost no less than a path does.
static bool is_cheaper_than_any_breach(const nav *nav, const nav_query *query, const nav_path *path) {
    if (!path->complete || query->price_count > 0 || nav_has_shortcuts(nav)) return false;

    double straight = vec2_distance(plan(path->corners.items[0].at), plan(end_of(path)));
    return path->cost <= straight + least_breaking_cost(nav);
}

/// Getting to the goal, or nearer to it by more than `slack`, comes before the cost.
static bool is_better(const nav_path *path, const nav_path *other, vec3 goal, double slack) {
    if (path->complete != other->complete) return path->complete;

    double gain =
        vec2_distance(plan(end_of(other)), plan(goal)) - vec2_distance(plan(end_of(path)), plan(goal));
    if (!path->complete && fabs(gain) > slack) return gain > 0;
    return path->cost < other->cost * (1 - SAME_SHARE);
}

skulk_status planner_improve_by_breaking(planner *planner, const nav_query *query, nav_path *path,
                                         skulk_error *error) {
    if (!nav_lets_break(planner->nav, query->prices, query->price_count)) return SKULK_OK;
    if (is_cheaper_than_any_breach(planner->nav, query, path)) return SKULK_OK;

    plan_query asked = {.from = query->from.at,
                        .to = query->to,
                        .radius = query->radius,
                        .effort = PLAN_UNBOUNDED,
                        .may_break = true,
                        .prices = query->prices,
                        .price_count = query->price_count};
    plan_job *job = &planner->at_once.job;
    job_site site;
    job->breaches.count = 0;
    skulk_status status = planner_find_site(planner, &planner->at_once, &asked, &site, error);
    if (status == SKULK_OK) status = plan_job_begin(job, &site, &asked, error);
    if (status == SKULK_OK) status = plan_job_run(job, UINT64_MAX, error);
    plan_job_stop(job, planner->memory);
    TRY(status);

    // A path that breaks nothing is no better than the one given, which is exact.
    double slack = breaking_radius(site.snapshot->mesh.level, query->radius);
    if (job->breaches.count == 0 || !is_better(&job->answer.path, path, query->to, slack)) return SKULK_OK;

    nav_path_swap(path, &job->answer.path);
    return SKULK_OK;
}
