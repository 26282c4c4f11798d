#include "planner/space.h"

#include "level/level.h"
#include "mesh/disc_places.h"
#include "mesh/prices.h"
#include "mesh/walk.h"
#include "planner/work.h"

/// A disc that held a point shrinks to this share of the distance to it.
static const double SHRUNK_SHARE = 0.98;

/// A damaged save may have a search break what is barred to it, and that must still cost some number.
static const double MOST_BREAKING_PRICE = 1e30;

static bool price_areas(search_space *space) {
    const prepared_level *level = space->mesh->level;
    const plan_query *query = space->query;
    if (!array_reserve(space->memory, &space->area_costs, level->areas.count)) return false;

    space->area_costs.count = level->areas.count;
    space->cheapest = space->dearest = 1;
    space->is_plain = true;
    space->is_uniform = true;
    for (uint32_t i = 0; i < level->areas.count; i++) {
        const prepared_area *area = &level->areas.items[i];
        double cost = price_of(space->mesh, area->name, area->cost, query->prices, query->price_count);
        space->area_costs.items[i] = isinf(cost) ? cost : lesser(cost, MOST_AREA_COST);
        space->cheapest = lesser(space->cheapest, cost);
        if (!isinf(cost)) space->dearest = greater(space->dearest, space->area_costs.items[i]);
        space->is_plain &= cost == 1;
        space->is_uniform &= cost == 1 || isinf(cost);
    }

    space->work += WORK_PER_PRICE * (uint64_t)level->areas.count * (1 + query->price_count);
    return true;
}

static void place_discs(search_space *space) {
    const lattice *lattice = &space->mesh->level->lattice;
    ASSERT(space->query->disc_count <= PLAN_MOST_DISCS);

    space->disc_count = space->query->disc_count;
    for (uint32_t i = 0; i < space->disc_count; i++) {
        const plan_disc *disc = &space->query->discs[i];
        space->discs[i] = (space_disc){
            .centre = ipoint_to_vec2(snap_to_lattice(lattice, plan(disc->centre))),
            .height = disc->centre.z,
            .radius = lesser(disc->radius * lattice->scale, LATTICE_FLOOR),
            .toll = disc->toll * lattice->scale,
        };
        space->is_uniform &= isinf(disc->toll);
    }
}

/// A point above or below a floor means that floor, even if a ledge beside it is nearer.
static vec3 meant_point(const nav_mesh *mesh, vec3 point) {
    mesh_point floor;
    if (!mesh->level->stacked || !mesh_locate(mesh, point, NULL, &floor)) return point;

    bool is_over_floor = same_point(floor.at, snap_to_lattice(&mesh->level->lattice, plan(point)));
    return is_over_floor ? (vec3){point.x, point.y, mesh_point_position(mesh, floor).z} : point;
}

bool space_open(search_space *space, const skulk_allocator *memory, const nav_mesh *mesh,
                const plan_query *query) {
    space->memory = memory;
    space->mesh = mesh;
    space->query = query;
    space->goal = meant_point(mesh, query->to);
    space->work = WORK_PER_JOB;
    space->counts_length = false;
    space->breakables = NULL;
    space->breaking_rate = lesser(price_of_breaking(query->prices, query->price_count), MOST_BREAKING_PRICE) *
                           mesh->level->lattice.scale;
    space->probe = disc_probe_for(mesh, query->radius);
    space->radius = space->probe.clearance / DISC_CLEARANCE;

    if (!price_areas(space)) return false;
    place_discs(space);
    return true;
}

void space_free(search_space *space) { array_free(space->memory, &space->area_costs); }

void space_count_length(search_space *space) {
    ASSERT(space->disc_count == 0);
    space->counts_length = space->is_uniform = space->is_plain = true;
    space->cheapest = space->dearest = 1;

    for (uint32_t i = 0; i < space->area_costs.count; i++) {
        if (isinf(space->area_costs.items[i]))
            space->is_plain = false;
        else
            space->area_costs.items[i] = 1;
    }
}

static bool is_allowed(const void *space, uint32_t face) { return space_allows(space, face); }

face_filter space_allowed_faces(const search_space *space) { return (face_filter){is_allowed, space}; }

void space_clear_discs_from(search_space *space, ipoint point) {
    for (uint32_t i = 0; i < space->disc_count; i++) {
        space_disc *disc = &space->discs[i];
        if (!isinf(disc->toll)) continue;
        disc->radius =
            lesser(disc->radius, SHRUNK_SHARE * vec2_distance(disc->centre, ipoint_to_vec2(point)));
    }
}

static bool is_on_disc_floor(const search_space *space, const space_disc *disc, mesh_point from,
                             mesh_point to) {
    const prepared_level *level = space->mesh->level;
    if (!level->stacked) return true;

    double a = mesh_point_position(space->mesh, from).z;
    double b = mesh_point_position(space->mesh, to).z;
    return disc->height >= lesser(a, b) - level->climb && disc->height <= greater(a, b) + level->climb;
}

/// The toll for a walk from `from` to `to`, by a path that was at `before` just now.
static double toll_after(const search_space *space, ipoint before, mesh_point from, mesh_point to) {
    double toll = 0;
    for (uint32_t i = 0; i < space->disc_count; i++) {
        const space_disc *disc = &space->discs[i];
        double square = disc->radius * disc->radius;
        vec2 nearest = nearest_on_segment(ipoint_to_vec2(from.at), ipoint_to_vec2(to.at), disc->centre);
        bool meets = squared_distance(nearest, disc->centre) < square;
        bool has_paid = !isinf(disc->toll) && squared_distance(ipoint_to_vec2(before), disc->centre) < square;
        if (meets && !has_paid && is_on_disc_floor(space, disc, from, to)) toll += disc->toll;
    }
    return toll;
}

double space_leg_toll(const search_space *space, mesh_point from, mesh_point to) {
    return toll_after(space, from.at, from, to);
}

double space_landing_toll(const search_space *space, mesh_point from, mesh_point to) {
    return toll_after(space, from.at, to, to);
}

static swept_leg leg_between(const search_space *space, mesh_point from, mesh_point to, double reach) {
    swept_leg leg = {ipoint_to_vec2(from.at), ipoint_to_vec2(to.at), reach, -INFINITY, INFINITY, false};
    if (!space->mesh->level->stacked) return leg;

    double from_height = mesh_point_position(space->mesh, from).z;
    double to_height = mesh_point_position(space->mesh, to).z;
    leg.low = lesser(from_height, to_height);
    leg.high = greater(from_height, to_height);
    return leg;
}

static double walk_toll(search_space *space, mesh_point from, mesh_point to, double reach) {
    if (!space->breakables) return 0;
    return breakables_toll(space->breakables, leg_between(space, from, to, reach), &space->work) *
           space->breaking_rate;
}

swept_leg space_swept_leg(const search_space *space, mesh_point from, mesh_point to, bool is_grazing) {
    return leg_between(space, from, to, space->probe.least * (is_grazing ? GRAZING_SHARE : 1));
}

swept_leg space_swept_link_end(const search_space *space, mesh_point end) {
    swept_leg leg = space_swept_leg(space, end, end, false);
    leg.is_link_end = true;
    return leg;
}

bool space_fit_goal(search_space *space, vec3 *goal) {
    mesh_point place;
    if (!space_place_near(space, space->goal, space_furthest_move(space), &place)) return false;

    bool has_moved = !same_point(place.at, snap_to_lattice(&space->mesh->level->lattice, plan(*goal)));
    if (place.face != NONE && has_moved && space_counts_as_goal(space, place))
        *goal = mesh_point_position(space->mesh, place);
    return true;
}

bool space_fits(search_space *space, mesh_point point) {
    disc_probe probe = space->probe;
    uint32_t wall = disc_wall_within(&probe, point, ipoint_to_vec2(point.at), probe.least);
    space->work += probe.work;
    return wall == NONE;
}

static tracer centre_tracer(const search_space *space) {
    return (tracer){
        .mesh = space->mesh,
        .rule = space->is_plain ? WALK_FLOOR : WALK_ALLOWED,
        .prices = space->query->prices,
        .price_count = space->query->price_count,
        .sums_cost = !space->is_uniform,
    };
}

/// Follows the centre's line, which tells what it costs and whether it ends on the right floor.
static double traced_cost(search_space *space, mesh_point from, mesh_point to) {
    tracer tracer = centre_tracer(space);
    bool arrives = mesh_trace_between(&tracer, from, to);

    // From the foot of a ramp, a line along its side is on both floors, and is followed on just one of them.
    bool may_be_on_both_floors = space->radius == 0 && space->mesh->level->stacked;
    if (!arrives && may_be_on_both_floors) {
        mesh_point back = to;
        arrives = mesh_trace(&tracer, &back, from.at) && same_floor(space->mesh, back, from);
    }
    space->work += WORK_PER_TRACED_FACE * (uint64_t)tracer.faces_crossed;

    if (!arrives) return INFINITY;
    return tracer.sums_cost ? tracer.cost : ipoint_distance(from.at, to.at);
}

static double leg_cost(search_space *space, disc_probe probe, mesh_point from, mesh_point to) {
    double toll = space_leg_toll(space, from, to);
    space->work += WORK_PER_NEAR_POINT * (uint64_t)space->disc_count;
    if (isinf(toll)) return INFINITY;

    // Most legs that fail cross a wall outright, which the centre's line finds at less cost than a sweep.
    double cost = traced_cost(space, from, to);
    if (isinf(cost) || space->radius == 0 || same_point(from.at, to.at)) return cost + toll;

    disc_ray ray = disc_ray_between(ipoint_to_vec2(from.at), ipoint_to_vec2(to.at));
    disc_contact contact = disc_first_contact(&probe, from, ray);
    space->work += probe.work;
    return contact.wall == NONE ? cost + toll + walk_toll(space, from, to, probe.least) : INFINITY;
}

double space_leg_cost(search_space *space, mesh_point from, mesh_point to) {
    return leg_cost(space, space->probe, from, to);
}

double space_grazing_leg_cost(search_space *space, mesh_point from, mesh_point to) {
    disc_probe loose = space->probe;
    loose.least *= GRAZING_SHARE;
    return leg_cost(space, loose, from, to);
}

bool space_place_near(search_space *space, vec3 point, double within, mesh_point *out) {
    const nav_mesh *mesh = space->mesh;
    const prepared_level *level = mesh->level;
    double furthest = within / level->lattice.scale;
    *out = (mesh_point){snap_to_lattice(&level->lattice, plan(point)), NONE};

    disc_places places;
    disc_place place;
    disc_places_begin(&places, space->memory, mesh, space->query->radius, point, NULL);
    places.furthest = 2 * furthest + level->climb;
    disc_places_result result = DISC_PLACES_PENDING;
    while (result == DISC_PLACES_PENDING) result = disc_places_next(&places, &place, &space->work);
    disc_places_end(&places);
    if (result != DISC_PLACE_FOUND) return result != DISC_PLACES_NO_MEMORY;

    // A place that is moved along a slope also moves up or down, by as much again at the most.
    bool is_near = ipoint_distance(place.where.at, out->at) <= within;
    bool is_level = is_ground(point.z) || fabs(place.spot.at.z - point.z) <= level->climb + 2 * furthest;
    if (is_near && is_level && space_allows(space, place.where.face)) *out = place.where;
    return true;
}

bool space_counts_as_goal(const search_space *space, mesh_point end) {
    const nav_mesh *mesh = space->mesh;
    vec2 target = to_lattice(&mesh->level->lattice, plan(space->query->to));
    double short_by = vec2_distance(ipoint_to_vec2(end.at), target);
    if (short_by > space_furthest_move(space)) return false;
    if (short_by <= ROUNDING && !mesh->level->stacked) return true;

    tracer tracer = centre_tracer(space);
    mesh_point meant;
    return mesh_walk(&tracer, &end, target) && mesh_locate(mesh, space->query->to, NULL, &meant) &&
           ipoint_distance(end.at, meant.at) <= 2 * ROUNDING && same_floor(mesh, end, meant);
}

link_cursor space_links_near(const search_space *space, uint32_t face) {
    int32_t margin = (int32_t)lesser(space_furthest_move(space) + 1, LATTICE_REACH);
    ibox box = box_grown(space->mesh->faces.items[face].box, margin);
    return (link_cursor){box, link_index_first_from(space->mesh->level, box.low.x)};
}

uint32_t space_next_link_end(search_space *space, link_cursor *cursor) {
    while (cursor->next < space->mesh->level->link_ends.count) {
        const indexed_link_end *entry = &space->mesh->level->link_ends.items[cursor->next++];
        space->work += WORK_PER_NEAR_POINT;
        if (entry->at.x > cursor->box.high.x) break;
        if (box_holds(cursor->box, entry->at)) return entry->end;
    }
    return NONE;
}

double space_link_price(const search_space *space, uint32_t link) {
    const prepared_link *entry = &space->mesh->level->links.items[link];
    const plan_query *query = space->query;
    double price = price_of(space->mesh, entry->name, entry->cost, query->prices, query->price_count);
    return space->counts_length && !isinf(price) ? -1 : price;
}

bool space_can_enter_link(const search_space *space, uint32_t end) {
    bool is_way_in = end % 2 == 0 || space->mesh->level->links.items[end / 2].both_ways;
    return is_way_in && !isinf(space_link_price(space, end / 2));
}

double space_link_cost(const search_space *space, uint32_t link, mesh_point from, mesh_point to) {
    vec3 across = vec3_sub(mesh_point_position(space->mesh, to), mesh_point_position(space->mesh, from));
    double price = space_link_price(space, link);
    return (price >= 0 ? price : sqrt(vec3_dot(across, across))) * space->mesh->level->lattice.scale;
}
