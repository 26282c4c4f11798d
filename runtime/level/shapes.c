// The public calls that add shapes to a level: single outlines, and the indexed faces of a 3D model. Each
// checks all of its input before it changes the level.
#include "base/error.h"
#include "level/level.h"

/// A shape that may slope may have to be cut into triangles, which takes quadratic time.
enum { MOST_SLOPED_POINTS = 1 << 12 };

static const char *const SHAPE_NAMES[] = {
    [SHAPE_FLOOR] = "floor", [SHAPE_WALL] = "wall", [SHAPE_PIT] = "pit",
    [SHAPE_AREA] = "area",   [SHAPE_FACE] = "face", [SHAPE_SOLID] = "solid",
};

static skulk_status reserve_shapes(skulk_level *level, size_t shapes, size_t points, skulk_error *error) {
    if (points > MOST_LEVEL_POINTS - level->points.count)
        return error_set(error, SKULK_LIMIT, "the level's shapes have more than %d points in all",
                         MOST_LEVEL_POINTS);

    if (!array_reserve(&level->memory, &level->points, level->points.count + points))
        return error_no_memory(error);
    if (!array_reserve(&level->memory, &level->shapes, level->shapes.count + shapes))
        return error_no_memory(error);
    return SKULK_OK;
}

/// Appends a shape, whose `count` points the caller appends next. There is room for it.
static void append_shape(skulk_level *level, shape_kind kind, uint32_t count, char *name, double cost) {
    ASSERT(level->shapes.count < level->shapes.capacity);
    level->shapes.items[level->shapes.count++] =
        (level_shape){.kind = kind, .first = level->points.count, .count = count, .name = name, .cost = cost};
}

/// Floors and solids need a real height at every point. Other shapes may stay at SKULK_GROUND.
static void append_point(skulk_level *level, shape_kind kind, vec3 given) {
    vec3 point = swap_axes(level->up, given);
    bool needs_height = shape_kind_is_floor(kind) || kind == SHAPE_SOLID;
    if (is_ground(point.z)) point.z = needs_height ? 0 : SKULK_GROUND;

    ASSERT(level->points.count < level->points.capacity);
    level->points.items[level->points.count++] = point;
}

// Single outlines.

static skulk_status check_shape(const skulk_level *level, shape_kind kind, skulk_shape shape, double cost,
                                skulk_error *error) {
    // A model's polygon may stand upright, and so have no area from above.
    const char *what = SHAPE_NAMES[kind];
    bool is_from_model = kind == SHAPE_FACE || kind == SHAPE_SOLID;
    if (is_from_model)
        TRY(check_polygon(shape.points, shape.count, level->up, what, error));
    else
        TRY(check_outline(shape.points, shape.count, level->up, what, error));

    bool is_sloping_floor =
        kind == SHAPE_FLOOR && !points_are_horizontal(shape.points, shape.count, level->up);
    bool may_slope = is_from_model || is_sloping_floor;
    if (may_slope && shape.count > MOST_SLOPED_POINTS)
        return error_set(error, SKULK_LIMIT, "the %s has %zu points; the limit for one that may slope is %d",
                         what, shape.count, MOST_SLOPED_POINTS);

    bool is_valid_cost = cost >= 0 && (cost <= MOST_AREA_COST || isinf(cost));
    if (kind == SHAPE_AREA && !is_valid_cost)
        return error_set(error, SKULK_INVALID, "an area's cost must be from 0 to 1e6, or infinite to bar it");
    return SKULK_OK;
}

skulk_status level_add_shape(skulk_level *level, shape_kind kind, skulk_shape shape, const char *name,
                             double cost, skulk_error *error) {
    ASSERT(kind == SHAPE_AREA || (!name && cost == 1));
    if (!level) return error_set(error, SKULK_INVALID, "level is NULL");
    TRY(check_shape(level, kind, shape, cost, error));

    TRY(reserve_shapes(level, 1, shape.count, error));
    char *own_name = name ? memory_copy_text(&level->memory, name) : NULL;
    if (name && !own_name) return error_no_memory(error);

    append_shape(level, kind, (uint32_t)shape.count, own_name, cost);
    for (size_t i = 0; i < shape.count; i++) append_point(level, kind, shape.points[i]);
    return SKULK_OK;
}

skulk_status skulk_level_add_floor(skulk_level *level, skulk_shape shape, skulk_error *error) {
    return level_add_shape(level, SHAPE_FLOOR, shape, NULL, 1, error);
}

skulk_status skulk_level_add_wall(skulk_level *level, skulk_shape shape, skulk_error *error) {
    return level_add_shape(level, SHAPE_WALL, shape, NULL, 1, error);
}

skulk_status skulk_level_add_pit(skulk_level *level, skulk_shape shape, skulk_error *error) {
    return level_add_shape(level, SHAPE_PIT, shape, NULL, 1, error);
}

skulk_status skulk_level_add_area(skulk_level *level, const char *name, skulk_shape shape, double cost,
                                  skulk_error *error) {
    return level_add_shape(level, SHAPE_AREA, shape, name, cost, error);
}

// The faces of a model.

/// Faces without a list of sizes are triangles.
static uint32_t face_size(const skulk_faces *faces, size_t face) {
    return faces->sizes ? faces->sizes[face] : 3;
}

/// Checks one face, whose indices start at `first`.
static skulk_status check_face(const skulk_level *level, const skulk_faces *faces, size_t face, size_t first,
                               skulk_error *error) {
    uint32_t size = face_size(faces, face);
    if (size < 3 || size > MOST_SLOPED_POINTS)
        return error_set(error, size < 3 ? SKULK_INVALID : SKULK_LIMIT,
                         "face %zu has %u vertices; it needs from 3 to %d", face, (unsigned)size,
                         MOST_SLOPED_POINTS);

    for (uint32_t i = 0; i < size; i++) {
        uint32_t vertex = faces->indices[first + i];
        if (vertex >= faces->vertex_count)
            return error_set(error, SKULK_INVALID, "face %zu uses vertex %u, and there are only %zu", face,
                             (unsigned)vertex, faces->vertex_count);
        vec3 point = swap_axes(level->up, faces->vertices[vertex]);
        TRY(check_level_point(point, "vertices", (size_t)vertex + 1, error));
    }
    return SKULK_OK;
}

/// Also counts the points of all the faces. It stops once there are too many, which reserve_shapes refuses.
static skulk_status check_faces(const skulk_level *level, const skulk_faces *faces, size_t *point_count,
                                skulk_error *error) {
    bool has_arrays = faces->vertices && faces->indices;
    if (faces->face_count > 0 && !has_arrays)
        return error_set(error, SKULK_INVALID, "the faces' vertices or indices are NULL");
    if (faces->face_count > MOST_LEVEL_POINTS / 3)
        return error_set(error, SKULK_LIMIT, "there are %zu faces; a level may have %d points in all",
                         faces->face_count, MOST_LEVEL_POINTS);

    for (size_t face = 0; face < faces->face_count && *point_count <= MOST_LEVEL_POINTS; face++) {
        TRY(check_face(level, faces, face, *point_count, error));
        *point_count += face_size(faces, face);
    }
    return SKULK_OK;
}

static skulk_status add_faces(skulk_level *level, shape_kind kind, const skulk_faces *faces,
                              skulk_error *error) {
    if (!level || !faces) return error_set(error, SKULK_INVALID, "%s is NULL", level ? "faces" : "level");
    size_t point_count = 0;
    TRY(check_faces(level, faces, &point_count, error));
    TRY(reserve_shapes(level, faces->face_count, point_count, error));

    const uint32_t *index = faces->indices;
    for (size_t face = 0; face < faces->face_count; face++) {
        uint32_t size = face_size(faces, face);
        append_shape(level, kind, size, NULL, 1);
        for (uint32_t i = 0; i < size; i++) append_point(level, kind, faces->vertices[*index++]);
    }
    return SKULK_OK;
}

skulk_status skulk_level_add_faces(skulk_level *level, const skulk_faces *faces, skulk_error *error) {
    return add_faces(level, SHAPE_FACE, faces, error);
}

skulk_status skulk_level_add_solids(skulk_level *level, const skulk_faces *faces, skulk_error *error) {
    return add_faces(level, SHAPE_SOLID, faces, error);
}
