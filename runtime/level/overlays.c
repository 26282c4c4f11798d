// Turns a wall, a pit or an area into a shape with its segments.
#include "level/overlays.h"

// A path can pass from one area to another at the corners of their outlines, which are called gates. So the
// long edges of an area get more corners. These say about how many gates go around an area, how many at most
// fit across the level, and how many at most are added to one outline.
enum { GATES_AROUND_AREA = 48, GATES_ACROSS_LEVEL = 128, MOST_ADDED_GATES = 4096 };
/// An outline counts as no longer than this many diagonals of the level, so a long one keeps its gates close.
enum { MOST_COUNTED_DIAGONALS = 3 };

/// The distance between an area's gates, in lattice units.
static double gate_spacing(const prepared_level *prepared, const ipoint_array *outline) {
    double perimeter = 0;
    for (uint32_t i = 0; i < outline->count; i++)
        perimeter += ipoint_distance(outline->items[i], outline->items[(i + 1) % outline->count]);
    double diagonal = prepared->floor_diagonal > 0 ? prepared->floor_diagonal : perimeter;

    double spacing = lesser(perimeter, MOST_COUNTED_DIAGONALS * diagonal) / GATES_AROUND_AREA;
    spacing = greater(spacing, diagonal / GATES_ACROSS_LEVEL);
    return greater(spacing, perimeter / MOST_ADDED_GATES);
}

/// Adds the edges of an area, each cut into equal parts.
static bool add_area_segments(prepared_level *prepared, const ipoint_array *outline, uint32_t shape) {
    double spacing = gate_spacing(prepared, outline);
    for (uint32_t i = 0; i < outline->count; i++) {
        ipoint from = outline->items[i];
        ipoint to = outline->items[(i + 1) % outline->count];
        int64_t parts = (int64_t)lesser(ipoint_distance(from, to) / spacing, GATES_ACROSS_LEVEL) + 1;

        ipoint last_gate = from;
        for (int64_t part = 1; part <= parts; part++) {
            ipoint gate = {from.x + scale_exactly(to.x - from.x, part, parts),
                           from.y + scale_exactly(to.y - from.y, part, parts)};
            if (!segments_add(&prepared->memory, &prepared->segments, last_gate, gate, shape)) return false;
            last_gate = gate;
        }
    }
    return true;
}

/// The index of the area for a shape in `box`: the latest area if that has the same name and cost, and
/// otherwise a new one. NONE if memory runs out.
static uint32_t area_for(prepared_level *prepared, const level_shape *given, ibox box) {
    prepared_area area = {.cost = given->cost, .box = box};
    if (!prepared_add_name(prepared, given->name, &area.name)) return NONE;

    ASSERT(prepared->areas.count > PLAIN_FLOOR_AREA);
    uint32_t latest = prepared->areas.count - 1;
    prepared_area *previous = &prepared->areas.items[latest];
    bool is_alike = previous->name == area.name && previous->cost == area.cost;
    if (is_alike && latest != PLAIN_FLOOR_AREA) {
        previous->box = box_union(previous->box, box);
        return latest;
    }
    return array_push(&prepared->memory, &prepared->areas, area) ? latest + 1 : NONE;
}

static shape_role role_of(shape_kind kind) {
    ASSERT(kind == SHAPE_WALL || kind == SHAPE_PIT || kind == SHAPE_AREA);
    if (kind == SHAPE_WALL) return ROLE_WALL;
    return kind == SHAPE_PIT ? ROLE_PIT : ROLE_AREA;
}

bool overlay_add(prepared_level *prepared, const level_shape *given, const vec3 *points,
                 ipoint_array *scratch) {
    ipoint_array *outline = scratch;
    if (!lattice_outline(&prepared->memory, &prepared->lattice, points, given->count, outline)) return false;
    ibox box = outline_box(outline->items, outline->count);
    prepared_shape shape = prepared_shape_of(prepared, role_of(given->kind), points, given->count, box);

    if (shape.role == ROLE_PIT) {
        // Where a pit has no floor to lie on, it lies on a surface of its own.
        double height = is_ground(points[0].z) ? prepared->bounds.low.z : points[0].z;
        shape.index = prepared_add_horizontal_surface(prepared, height, 0, 0);
    } else if (shape.role == ROLE_AREA) {
        shape.index = area_for(prepared, given, box);
    }
    if (shape.index == NONE) return false;

    uint32_t id = prepared->shapes.count;
    if (!array_push(&prepared->memory, &prepared->shapes, shape)) return false;
    if (shape.role == ROLE_AREA) return add_area_segments(prepared, outline, id);
    return segments_add_outline(&prepared->memory, &prepared->segments, outline->items, outline->count, id);
}
