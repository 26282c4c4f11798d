#include "planner/distance_field.h"

#include "mesh/disc_places.h"
#include "planner/work.h"

/// What finding the face under a point takes.
enum { WORK_PER_LOCATION = 200 };

static double scale_of(const distance_field *field) { return field->space.mesh->level->lattice.scale; }

/// NULL if the face has not come into view.
static viewed_face *find_face(const distance_field *field, uint32_t face) {
    uint32_t index = field->by_face.items[face];
    bool is_viewed = index < field->faces.count && field->faces.items[index].face == face;
    return is_viewed ? &field->faces.items[index] : NULL;
}

const viewed_face *distance_field_views_of(const distance_field *field, uint32_t face) {
    return find_face(field, face);
}

static bool see_face(void *user, uint32_t face, uint32_t node) {
    distance_field *field = user;
    const skulk_allocator *memory = field->space.memory;
    if (!find_face(field, face)) {
        field->by_face.items[face] = field->faces.count;
        if (!array_push(memory, &field->faces, (viewed_face){face, NONE, node})) return false;
    }

    viewed_face *viewed = find_face(field, face);
    if (viewed->last_view != NONE && field->views.items[viewed->last_view].node == node) return true;
    if (!array_push(memory, &field->views, (face_view){node, viewed->last_view})) return false;
    viewed->last_view = field->views.count - 1;
    return true;
}

/// Finds the nearest allowed place to the query's point where the disc fits, if one is near enough to matter.
static disc_places_result find_start(distance_field *field, const distance_query *query, disc_place *out) {
    search_space *space = &field->space;
    face_filter filter = space_allowed_faces(space);

    disc_places places;
    disc_places_begin(&places, space->memory, space->mesh, query->radius, space->goal,
                      space->is_plain ? NULL : &filter);
    places.furthest = query->furthest + 2 * query->radius;
    disc_places_result result = DISC_PLACES_PENDING;
    while (result == DISC_PLACES_PENDING) result = disc_places_next(&places, out, &space->work);
    disc_places_end(&places);
    return result;
}

bool distance_field_start(distance_field *field, const skulk_allocator *memory, const nav_mesh *mesh,
                          const distance_query *query) {
    field->faces.count = field->views.count = 0;
    field->start.face = NONE;
    field->is_done = true;

    // The space works out which floor its goal means, so the start is given as that.
    field->query = (plan_query){
        .from = query->from,
        .to = query->from,
        .radius = query->radius,
        .prices = query->prices,
        .price_count = query->price_count,
    };
    if (!space_open(&field->space, memory, mesh, &field->query)) return false;
    if (!fill_to(memory, &field->by_face, mesh->faces.count, NONE)) return false;
    field->space.breakables = query->breakables;
    if (!query->breakables) space_count_length(&field->space);

    disc_place start;
    disc_places_result result = find_start(field, query, &start);
    if (result != DISC_PLACE_FOUND) return result != DISC_PLACES_NO_MEMORY;

    field->start = start.spot;
    field->is_done = false;
    field->exploration = (exploration){.furthest = query->furthest * scale_of(field) + ROUNDING,
                                       .see_face = see_face,
                                       .user = field,
                                       .is_backward = query->breakables != NULL};
    return disc_search_explore(&field->search, &field->space, &field->exploration, start.where) !=
           SEARCH_NO_MEMORY;
}

/// No way that the search has yet to find is shorter than this, in lattice units.
static double frontier(const disc_search *search) {
    if (!scan_is_done(&search->scan)) return search->nodes.items[search->scanning].cost;
    return search->open.count > 0 ? search->nodes.items[search->open.items[0].index].cost : INFINITY;
}

double distance_field_covered(const distance_field *field) {
    return field->is_done ? INFINITY : frontier(&field->search) / scale_of(field);
}

bool distance_field_spread(distance_field *field, double distance, uint64_t most_work) {
    double wanted = distance * scale_of(field);
    while (!field->is_done && field->space.work < most_work && frontier(&field->search) <= wanted) {
        search_status status = disc_search_continue(&field->search);
        if (status == SEARCH_NO_MEMORY) return false;
        field->is_done = status == SEARCH_EXHAUSTED;
    }
    return true;
}

double distance_field_least_cost_by(const distance_field *field, uint32_t id, ipoint point) {
    const search_node *node = &field->search.nodes.items[id];
    ipoint bend = pivots_polygon(&field->search.pivots, node->pivot)[node->vertex].place.at;
    return node->cost + ipoint_distance(bend, point) * field->space.cheapest;
}

/// A view that is to be tried, in the order of `least` and then of `view`.
typedef struct view_rank {
    double least;
    uint32_t view;
} view_rank;

static bool ranks_before(view_rank a, view_rank b) {
    return a.least != b.least ? a.least < b.least : a.view < b.view;
}

/// The view of a point's face that comes next after `tried`. Its `view` is NONE if there is none.
static view_rank next_view(distance_field *field, const viewed_face *viewed, ipoint point, view_rank tried) {
    view_rank next = {INFINITY, NONE};
    for (uint32_t view = viewed->last_view; view != NONE; view = field->views.items[view].earlier) {
        view_rank rank = {distance_field_least_cost_by(field, field->views.items[view].node, point), view};
        if (ranks_before(tried, rank) && ranks_before(rank, next)) next = rank;
        field->space.work += WORK_PER_NEAR_POINT;
    }
    return next;
}

static uint32_t last_link_before(const disc_search *search, uint32_t id) {
    while (id != NONE && !search->nodes.items[id].is_by_link) id = search->nodes.items[id].parent;
    return id == NONE ? NONE : search->pivots.pivots.items[search->nodes.items[id].pivot].link_end / 2;
}

bool distance_field_way_to(distance_field *field, mesh_point point, field_way *out) {
    *out = (field_way){INFINITY, NONE};
    const viewed_face *viewed = find_face(field, point.face);
    if (!viewed) return true;

    // A node that sees the face need not see the point. The most promising are tried first.
    double best = field->exploration.furthest;
    uint32_t best_node = NONE;
    view_rank rank = {-1, 0};
    while ((rank = next_view(field, viewed, point.at, rank)).least < best) {
        double cost;
        uint32_t node = field->views.items[rank.view].node;
        if (!disc_search_cost_by(&field->search, node, point, &cost)) return false;
        if (cost > best) continue;

        best = cost;
        best_node = node;
    }

    if (best_node != NONE)
        *out = (field_way){best / scale_of(field), last_link_before(&field->search, best_node)};
    return true;
}

bool distance_field_at(distance_field *field, vec3 point, double *distance) {
    search_space *space = &field->space;
    *distance = INFINITY;
    if (field->faces.count == 0) return true;

    mesh_point floor;
    space->work += WORK_PER_LOCATION;
    if (!mesh_locate(space->mesh, point, NULL, &floor)) return true;

    mesh_point end = floor;
    bool must_move = space->radius > 0 && !space_fits(space, floor);
    vec3 on_floor = mesh_point_position(space->mesh, floor);
    if (must_move && !space_place_near(space, on_floor, space_furthest_move(space), &end)) return false;
    if (end.face == NONE) return true;

    field_way way;
    if (!distance_field_way_to(field, end, &way)) return false;
    *distance = way.distance + vec2_distance(plan(mesh_point_position(space->mesh, end)), plan(point));
    return true;
}

void distance_field_free(distance_field *field, const skulk_allocator *memory) {
    disc_search_free(&field->search, memory);
    array_free(memory, &field->space.area_costs);
    array_free(memory, &field->faces);
    array_free(memory, &field->views);
    array_free(memory, &field->by_face);
}
