// Cuts a path short at a breakable obstacle, and reports that when the body gets there.
#include "crowd/breaching.h"

#include "crowd/routing.h"
#include "mesh/obstacle_outline.h"
#include "nav/planning.h"

/// A body is beside an obstacle with a gap of up to this many sizes: while it walks, and once it can get no
/// nearer.
static const double TOUCHING_SIZES = 0.1;
static const double BESIDE_SIZES = 1;

bool breaching_is_allowed(const crowd *crowd, const body *body) {
    bool has_destination = body->order.kind == ORDER_GO_TO || is_chase(&body->order);
    return has_destination && nav_lets_break(crowd->nav, body->build->prices, body->build->price_count);
}

bool breaching_cut_path(crowd *crowd, body *body, nav_path *path, uint64_t *obstacle) {
    *obstacle = 0;
    breach_array *breaches = &crowd->breaches;
    if (!breakables_on_path(crowd->memory, nav_current_mesh(crowd->nav), path, body->build->radius, 1,
                            breaches))
        return false;
    if (breaches->count == 0) return true;
    if (!body_need_annex(crowd->memory, body)) return false;

    // An obstacle on either end of a link is met at the near one.
    path_breach breach = breaches->items[0];
    nav_corner *corners = path->corners.items;
    uint32_t last = breach.corner;
    if (last > 0 && corners[last - 1].link != NONE && breach.share == 0) {
        last--;
    } else if (corners[last].link == NONE && last + 1 < path->corners.count) {
        vec3 from = corners[last].at;
        vec3 leg = vec3_sub(corners[++last].at, from);
        corners[last].at = (vec3){from.x + leg.x * breach.share, from.y + leg.y * breach.share,
                                  from.z + leg.z * breach.share};
    }

    // The floor need not slope evenly along the leg.
    nav_spot end;
    if (nav_snap(body->build->mesh, corners[last].at, &end)) corners[last].at.z = end.at.z;

    corners[last].link = NONE;
    path->corners.count = last + 1;
    *obstacle = breach.obstacle->id;
    return true;
}

static const obstacle *obstacle_ahead(const crowd *crowd, const body *body) {
    ASSERT(body->routing.ends_at_obstacle);
    return nav_find_obstacle(crowd->nav, body->annex->obstacle_ahead);
}

bool breaching_has_lost_obstacle(const crowd *crowd, const body *body) {
    return body->routing.ends_at_obstacle && !obstacle_ahead(crowd, body);
}

static bool is_beside_obstacle(const steering *steering, double sizes) {
    const obstacle *obstacle = obstacle_ahead(steering->crowd, steering->body);
    if (!obstacle) return false;

    const body_build *build = steering->build;
    const lattice *lattice = &nav_bare_mesh(steering->crowd->nav)->level->lattice;
    vec2 at = to_lattice(lattice, steering->was->at);
    double gap = sizes * build->size + build->radius;
    return obstacle_is_near(obstacle, at, at, gap * lattice->scale);
}

void breaching_review(steering *steering) {
    const body *body = steering->body;
    if (!body->routing.ends_at_obstacle || !routing_is_final(body) || !route_is_on_last_leg(&body->route))
        return;
    if (is_beside_obstacle(steering, TOUCHING_SIZES)) steering_report(steering, REPORT_OBSTACLE);
}

void breaching_arrive(steering *steering) {
    const body *body = steering->body;
    if (!routing_is_final(body)) return;

    double left = vec2_distance(plan(body->route.end), steering->was->at);
    if (!obstacle_ahead(steering->crowd, body))
        routing_request(steering);
    else if (left <= BESIDE_SIZES * steering->build->size || is_beside_obstacle(steering, BESIDE_SIZES))
        steering_report(steering, REPORT_OBSTACLE);
    else if (body->order.kind == ORDER_GO_TO)
        steering_report(steering, REPORT_BLOCKED);
}
