// Tests a path against the obstacles and the raised prices.
#include "nav/bare_path.h"

/// In lattice units. It covers snap rounding, and the plugs in the cracks beside an obstacle.
enum { OBSTACLE_MARGIN = 16 };
/// The obstacles are looked up for so many legs at a time, since most legs of a rounded corner are tiny.
enum { LEGS_PER_LOOKUP = 8 };
enum { WORK_PER_TREE_NODE = 5, WORK_PER_LEG = 10, WORK_PER_SIDE = 30, WORK_PER_PRICED_LEG = 1000 };

static const price_table *own_prices_of(const bare_mesh *bare) { return &bare->roadmap->graph.prices; }

price_change bare_path_compare_prices(const nav *nav, const price_table *own) {
    const price_table *askers = &nav->asker_prices;
    price_change change = PRICES_ARE_OWN;

    for (uint32_t area = 0; area < nav->level->areas.count; area++) {
        if (askers->area_costs[area] < own->area_costs[area]) return PRICES_ARE_LOWERED;
        if (askers->area_costs[area] > own->area_costs[area]) change = PRICES_ARE_RAISED;
    }

    for (uint32_t link = 0; link < nav->level->links.count; link++) {
        double cost = askers->link_costs[link];
        if (cost == own->link_costs[link]) continue;

        // A link that costs its length has another length for each radius.
        bool is_raised = isinf(cost) || (own->link_costs[link] >= 0 && cost > own->link_costs[link]);
        if (!is_raised) return PRICES_ARE_LOWERED;
        change = PRICES_ARE_RAISED;
    }
    return change;
}

// Obstacles.

static bool is_near_segment(ipoint point, ipoint from, ipoint to, double reach) {
    vec2 at = ipoint_to_vec2(point);
    return squared_distance(at, nearest_on_segment(ipoint_to_vec2(from), ipoint_to_vec2(to), at)) <=
           reach * reach;
}

static bool are_on_opposite_sides(ipoint one, ipoint other, ipoint from, ipoint to) {
    return (orient(from, to, one) < 0) != (orient(from, to, other) < 0);
}

/// Whether the segment from `from` to `to` comes within `reach` of an outline, or starts inside it.
static bool touches_outline(const ipoint_array *outline, ipoint from, ipoint to, double reach) {
    int winding = 0;
    for (uint32_t i = 0; i < outline->count; i++) {
        ipoint a = outline->items[i];
        ipoint b = outline->items[i + 1 < outline->count ? i + 1 : 0];
        if (are_on_opposite_sides(a, b, from, to) && are_on_opposite_sides(from, to, a, b)) return true;
        if (is_near_segment(a, from, to, reach)) return true;
        if (is_near_segment(from, a, b, reach) || is_near_segment(to, a, b, reach)) return true;

        if (a.y <= from.y && b.y > from.y && orient(a, b, from) > 0) winding++;
        if (a.y > from.y && b.y <= from.y && orient(a, b, from) < 0) winding--;
    }
    return winding != 0;
}

/// Whether a line passes wide of a box. It is a quick test, which misses some that do.
static bool passes_wide_of(ibox box, ipoint from, ipoint to) {
    if (!boxes_meet(box, box_around(from, to))) return true;

    vec2 along = ipoint_to_vec2(ipoint_sub(to, from));
    vec2 low = ipoint_to_vec2(box.low);
    vec2 high = ipoint_to_vec2(box.high);
    vec2 to_middle = vec2_sub(vec2_scale(vec2_add(low, high), 0.5), ipoint_to_vec2(from));
    double width = fabs(along.x) * (high.y - low.y) + fabs(along.y) * (high.x - low.x);
    return 2 * fabs(vec2_cross(along, to_middle)) > width;
}

/// Whether an obstacle comes within `reach` of the legs between `count` bends. Of a link, only the ends
/// count.
static bool legs_touch_obstacle(const obstacle_tree *tree, const bend *bends, uint32_t count, int32_t reach,
                                int64_t *work) {
    ibox box = EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++) box = box_with(box, bends[i].place.at);

    obstacle_cursor cursor;
    obstacles_in_box(&cursor, tree, box_grown(box, reach));
    bool touches = false;
    for (const obstacle *obstacle; !touches && (obstacle = next_obstacle(&cursor)) != NULL;) {
        ibox near = box_grown(obstacle->box, reach);
        *work += WORK_PER_LEG * (int64_t)count;

        for (uint32_t i = 0; i < count && !touches; i++) {
            ipoint from = bends[i].place.at;
            ipoint to = i + 1 < count && bends[i].link == NONE ? bends[i + 1].place.at : from;
            if (passes_wide_of(near, from, to)) continue;

            *work += WORK_PER_SIDE * (int64_t)obstacle->outline.count;
            touches = touches_outline(&obstacle->outline, from, to, reach);
        }
    }
    *work += WORK_PER_TREE_NODE * (int64_t)cursor.visited;
    return touches;
}

static bool touches_obstacle(nav *nav, const nav_mesh *mesh, const obstacle_tree *tree, vec3 goal) {
    const bend_array *bends = &nav->pathfinder.bends;
    int64_t *work = &nav->pathfinder.scratch.work;
    if (tree->count == 0) return false;

    for (uint32_t first = 0; first < bends->count; first += LEGS_PER_LOOKUP) {
        uint32_t count = bends->count - first;
        if (count > LEGS_PER_LOOKUP + 1) count = LEGS_PER_LOOKUP + 1;
        if (legs_touch_obstacle(tree, &bends->items[first], count, mesh->lattice_radius + OBSTACLE_MARGIN,
                                work))
            return true;
    }

    // Whether the path is complete depends on the ground between its end and a goal that is near.
    bend rest[2] = {bends->items[bends->count - 1], {.link = NONE}};
    rest[1].place.at = snap_to_lattice(&nav->level->lattice, plan(goal));
    double short_by = ipoint_distance(rest[0].place.at, rest[1].place.at);
    if (short_by == 0 || short_by > 2.0 * mesh->lattice_radius + OBSTACLE_MARGIN) return false;
    return legs_touch_obstacle(tree, rest, 2, OBSTACLE_MARGIN, work);
}

static bool find_obstacle_at_link_end(const nav *nav, const graph *graph) {
    int32_t reach = graph->mesh->lattice_radius + OBSTACLE_MARGIN;
    int64_t uncharged = 0;
    for (uint32_t end = 0; end < graph_link_end_count(graph); end++) {
        if (!graph_has_place(graph, end)) continue;
        bend place = {.place = graph_place(graph, end), .link = NONE};
        if (legs_touch_obstacle(&nav_carved_base(nav)->tree, &place, 1, reach, &uncharged)) return true;
    }
    return false;
}

bool bare_path_may_have_moved_link(nav *nav, const bare_mesh *bare) {
    if (bare->mesh->lattice_radius == 0 || nav->level->links.count == 0) return false;

    link_verdict *known = &nav->moved_links;
    if (known->radius != bare->mesh->radius || known->obstacle_version != nav->obstacle_version)
        *known = (link_verdict){bare->mesh->radius, nav->obstacle_version,
                                find_obstacle_at_link_end(nav, &bare->roadmap->graph)};
    return known->may_have_moved;
}

// Prices.

static bool is_raised_face(const nav *nav, const bare_mesh *bare, uint32_t face) {
    uint32_t area = bare->mesh->faces.items[face].area;
    return nav->asker_prices.area_costs[area] != own_prices_of(bare)->area_costs[area];
}

/// Whether the straight walk between two places costs the asker just what it costs at the level's own prices.
static bool costs_the_same(const nav *nav, const bare_mesh *bare, mesh_point from, ipoint to) {
    nav_mesh repriced = *bare->mesh;
    repriced.name_costs = nav->name_costs;
    tracer own = price_table_tracer(own_prices_of(bare), bare->mesh);
    tracer askers = price_table_tracer(&nav->asker_prices, &repriced);
    own.sums_cost = true;
    askers.sums_cost = true;

    mesh_point own_end = from;
    mesh_point askers_end = from;
    return mesh_trace(&own, &own_end, to) && mesh_trace(&askers, &askers_end, to) && own.cost == askers.cost;
}

static bool touches_raised_price(nav *nav, const bare_mesh *bare, vec3 goal) {
    const bend_array *bends = &nav->pathfinder.bends;
    path_scratch *scratch = &nav->pathfinder.scratch;

    for (uint32_t i = 0; i < bends->count; i++) {
        const bend *bend = &bends->items[i];
        scratch->work += WORK_PER_PRICED_LEG;
        if (!graph_fan(&bare->roadmap->graph, bend->place, &scratch->fan)) {
            scratch->failed = true;
            return true;
        }
        for (uint32_t k = 0; k < scratch->fan.count; k++)
            if (is_raised_face(nav, bare, scratch->fan.items[k])) return true;

        if (bend->link != NONE) {
            if (nav->asker_prices.link_costs[bend->link] != own_prices_of(bare)->link_costs[bend->link])
                return true;
        } else if (i + 1 < bends->count && !costs_the_same(nav, bare, bend->place, bend[1].place.at)) {
            return true;
        }
    }

    // Whether a path that stops short is complete depends on the prices of the rest of the way.
    return !same_point(bends->items[bends->count - 1].place.at,
                       snap_to_lattice(&nav->level->lattice, plan(goal)));
}

bool bare_path_is_clear(nav *nav, const bare_mesh *bare, const obstacle_tree *obstacles, vec3 goal,
                        price_change prices) {
    if (touches_obstacle(nav, bare->mesh, obstacles, goal)) return false;
    return prices == PRICES_ARE_OWN || !touches_raised_price(nav, bare, goal);
}

bool bare_path_is_current(nav *nav, const bare_mesh *bare, vec3 goal, price_change prices) {
    if (prices == PRICES_ARE_LOWERED || nav->pathfinder.has_guessed_side) return false;
    return !bare_path_may_have_moved_link(nav, bare) &&
           bare_path_is_clear(nav, bare, &nav_carved_base(nav)->tree, goal, prices);
}
