// The rules about height: which surfaces join or collide, and which of them a shape applies to.
#include "level/prepared.h"

// Allowances for rounding, in lattice units: of the height of a shape, of the heights of two surfaces, and of
// the position at which a sloping surface is measured.
#define SHAPE_HEIGHT_ERROR 16
#define SURFACE_HEIGHT_ERROR 8
#define POSITION_ERROR 4

/// How much the height of a step may change along its edge, as a fraction of that edge's length.
#define MOST_STEP_TILT 0.01

uint32_t prepared_add_horizontal_surface(prepared_level *prepared, double height, double climb, double size) {
    if (prepared->flat) {
        if (prepared->surfaces.count > 0) return 0;
        height = prepared->bounds.low.z;
    }

    surface surface = {.height = height, .low = height, .high = height, .climb = climb, .size = size};
    return array_push(&prepared->memory, &prepared->surfaces, surface) ? prepared->surfaces.count - 1 : NONE;
}

static const surface *surface_at(const prepared_level *prepared, uint32_t id) {
    ASSERT(id < prepared->surfaces.count);
    return &prepared->surfaces.items[id];
}

/// How far apart in height rounding alone can put two surfaces that meet.
static double rounding_between(const prepared_level *prepared, const surface *a, const surface *b) {
    double slopes = fabs(a->slope_x) + fabs(a->slope_y) + fabs(b->slope_x) + fabs(b->slope_y);
    return SURFACE_HEIGHT_ERROR / prepared->lattice.scale + POSITION_ERROR * slopes;
}

/// How far `to` is above `from` at a point.
static double rise(const surface *from, const surface *to, ipoint at) {
    return surface_height(to, ipoint_to_vec2(at)) - surface_height(from, ipoint_to_vec2(at));
}

bool surfaces_join(const prepared_level *prepared, uint32_t one, uint32_t other, ipoint a, ipoint b) {
    if (one == other) return true;
    const surface *from = surface_at(prepared, one);
    const surface *to = surface_at(prepared, other);
    double rounding = rounding_between(prepared, from, to);
    double rise_at_a = rise(from, to, a);
    double rise_at_b = rise(from, to, b);

    // An edit joins the floors round it across the level's own step.
    bool is_at_rim_of_edit = from->patch != to->patch;
    double own_climb = greater(from->climb, to->climb);
    double climb = is_at_rim_of_edit ? prepared->climb : own_climb;
    if (greater(fabs(rise_at_a), fabs(rise_at_b)) > climb + rounding) return false;

    // Models that were baked apart follow the same ground only roughly.
    bool is_between_models = is_at_rim_of_edit && own_climb == 0;
    if (is_between_models) return true;

    // A step must also be even. Otherwise the side of a ramp would join the floor wherever its edge happened
    // to be cut.
    double most_tilt = MOST_STEP_TILT * ipoint_distance(a, b) / prepared->lattice.scale;
    return fabs(rise_at_a - rise_at_b) <= 2 * rounding + most_tilt;
}

bool surface_outranks(const prepared_level *prepared, uint32_t one, uint32_t other) {
    const surface *a = surface_at(prepared, one);
    const surface *b = surface_at(prepared, other);
    if ((a->size > 0) != (b->size > 0)) return a->size > 0;
    if (a->patch != b->patch) return a->patch > b->patch;
    if (a->size != b->size) return a->size < b->size;
    if (a->high != b->high) return a->high > b->high;
    return one < other;
}

void surface_reach(const prepared_level *prepared, uint32_t id, double *lowest, double *highest) {
    const surface *surface = surface_at(prepared, id);
    double climb = surface->patch != 0 ? greater(surface->climb, prepared->climb) : surface->climb;
    double step = climb + rounding_between(prepared, surface, surface);
    *lowest = surface->low - step;
    *highest = surface->high + step;
}

bool surfaces_collide(const prepared_level *prepared, uint32_t one, uint32_t other, const ipoint corners[3]) {
    const surface *from = surface_at(prepared, one);
    const surface *to = surface_at(prepared, other);
    double step = greater(from->climb, to->climb) + rounding_between(prepared, from, to);

    // The rise between two planes is least and greatest at corners of the triangle.
    double a = rise(from, to, corners[0]);
    double b = rise(from, to, corners[1]);
    double c = rise(from, to, corners[2]);
    return lesser(a, lesser(b, c)) <= step && greater(a, greater(b, c)) >= -step;
}

bool surface_displaces(const prepared_level *prepared, uint32_t winner, uint32_t loser) {
    uint64_t key = collision_key(winner, loser);
    uint32_t low = 0;
    uint32_t high = prepared->collisions.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (prepared->collisions.items[middle].key == key) return true;
        if (prepared->collisions.items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

double prepared_step(const prepared_level *prepared) {
    return prepared->climb + SHAPE_HEIGHT_ERROR / prepared->lattice.scale;
}

prepared_shape prepared_shape_of(const prepared_level *prepared, shape_role role, const vec3 *points,
                                 size_t count, ibox box) {
    prepared_shape shape = {.role = role, .box = box, .low = INFINITY, .high = -INFINITY};

    // A shape applies to a floor that is up to one step above its top, or up to two below its bottom.
    double step = prepared_step(prepared);
    for (size_t i = 0; i < count; i++) {
        bool applies_to_all = prepared->flat || is_ground(points[i].z);
        shape.low = lesser(shape.low, applies_to_all ? -INFINITY : points[i].z - 2 * step);
        shape.high = greater(shape.high, applies_to_all ? INFINITY : points[i].z + step);
    }
    return shape;
}

bool shape_reaches_surface(const prepared_shape *shape, const surface *surface) {
    if (surface->high < shape->low || surface->low > shape->high) return false;

    // Inside the shape's box, a plane is lowest and highest at two opposite corners.
    ibox box = shape->box;
    bool rises_with_x = surface->slope_x > 0;
    bool rises_with_y = surface->slope_y > 0;
    vec2 lowest = {rises_with_x ? box.low.x : box.high.x, rises_with_y ? box.low.y : box.high.y};
    vec2 highest = {rises_with_x ? box.high.x : box.low.x, rises_with_y ? box.high.y : box.low.y};
    return surface_height(surface, highest) >= shape->low && surface_height(surface, lowest) <= shape->high;
}
