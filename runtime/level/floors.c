// Gives each floor a surface to lie in, and a shape on that surface.
#include "level/floors.h"

#include "level/grids.h"

/// An outline stands upright if the vertical part of its normal is no more than this fraction of the rest.
#define UPRIGHT_NORMAL 1e-9

typedef struct floor_builder {
    prepared_level *prepared;
    const skulk_level *level;
    ear_clipper *clipper;
    ipoint_array outline;        ///< The floor that is being added, on the lattice.
    sort_array horizontal_faces; ///< Indices of the level's shapes, keyed by height.
} floor_builder;

/// Adds a shape on a surface, and returns its index. NONE if `surface_id` is NONE, or memory runs out.
static uint32_t add_shape(prepared_level *prepared, shape_role role, uint32_t surface_id) {
    if (surface_id == NONE) return NONE;

    const surface *surface = &prepared->surfaces.items[surface_id];
    prepared_shape shape = {
        .role = role,
        .index = surface_id,
        .box = prepared->box,
        .low = surface->low,
        .high = surface->high,
    };
    return array_push(&prepared->memory, &prepared->shapes, shape) ? prepared->shapes.count - 1 : NONE;
}

static bool add_grid(prepared_level *prepared, const level_grid *grid) {
    double scale = prepared->lattice.scale;
    double area = (double)level_grid_cell_count(grid) * grid->cell_width * grid->cell_depth * scale * scale;
    uint32_t surface = prepared_add_horizontal_surface(prepared, grid->origin.z, prepared->climb, 2 * area);

    uint32_t floor_shape = add_shape(prepared, ROLE_FLOOR, surface);
    uint32_t pit_shape = add_shape(prepared, ROLE_PIT, surface);
    if (floor_shape == NONE || pit_shape == NONE) return false;
    return grid_trace(prepared, grid, floor_shape, pit_shape);
}

/// Puts some points on the lattice as the builder's outline.
static bool set_outline(floor_builder *builder, const vec3 *points, uint32_t count) {
    const prepared_level *prepared = builder->prepared;
    return lattice_outline(&prepared->memory, &prepared->lattice, points, count, &builder->outline);
}

static bool add_outline_segments(floor_builder *builder, uint32_t shape) {
    prepared_level *prepared = builder->prepared;
    return segments_add_outline(&prepared->memory, &prepared->segments, builder->outline.items,
                                builder->outline.count, shape);
}

/// What the builder's outline adds to the size of its surface. The two lobes of a bow tie may cancel, and yet
/// it is floor, which must collide with others. Only an outline that lies on one line has no size.
static double outline_size(const floor_builder *builder) {
    const ipoint *points = builder->outline.items;
    double size = fabs(outline_area(points, builder->outline.count));
    if (size > 0) return size;

    for (uint32_t i = 2; i < builder->outline.count; i++)
        size += fabs((double)orient(points[0], points[i - 1], points[i]));
    return size;
}

/// Sets the position and slope of `surface` from an outline. False if the outline stands upright, or one of
/// its points is too far off the plane.
static bool fit_plane(const prepared_level *prepared, const vec3 *points, uint32_t count, surface *surface) {
    const lattice *lattice = &prepared->lattice;
    vec3 normal = outline_normal(points, count);
    bool has_area_from_above = fabs(normal.z) > UPRIGHT_NORMAL * (fabs(normal.x) + fabs(normal.y));
    if (!has_area_from_above) return false;

    vec3 first = points[0];
    surface->anchor = snap_to_lattice(lattice, plan(first));
    surface->height = first.z;
    surface->slope_x = -normal.x / normal.z / lattice->scale;
    surface->slope_y = -normal.y / normal.z / lattice->scale;
    surface->low = first.z;
    surface->high = first.z;

    for (uint32_t i = 1; i < count; i++) {
        surface->low = lesser(surface->low, points[i].z);
        surface->high = greater(surface->high, points[i].z);

        // A triangle is planar, whatever rounding says.
        double rise = (normal.x * (first.x - points[i].x) + normal.y * (first.y - points[i].y)) / normal.z;
        if (count > 3 && fabs(first.z + rise - points[i].z) > prepared->plane_tolerance) return false;
    }
    return true;
}

/// Adds an outline that lies in `surface`.
static bool add_planar_floor(floor_builder *builder, const vec3 *points, uint32_t count, surface surface) {
    prepared_level *prepared = builder->prepared;
    if (!set_outline(builder, points, count)) return false;

    // In a flat level, it goes on the one surface that there is.
    surface.size = outline_size(builder);
    if (!prepared->flat && !array_push(&prepared->memory, &prepared->surfaces, surface)) return false;
    ASSERT(!prepared->flat || prepared->surfaces.count == 1);

    uint32_t shape = add_shape(prepared, ROLE_FLOOR, prepared->surfaces.count - 1);
    return shape != NONE && add_outline_segments(builder, shape);
}

/// Adds an outline as one surface if it is planar, and otherwise as one for each of its triangles.
static bool add_floor(floor_builder *builder, const vec3 *points, uint32_t count, double climb) {
    const prepared_level *prepared = builder->prepared;
    surface surface = {.height = points[0].z, .low = points[0].z, .high = points[0].z, .climb = climb};
    if (points_are_horizontal(points, count, SKULK_UP_Z) || fit_plane(prepared, points, count, &surface))
        return add_planar_floor(builder, points, count, surface);

    if (!clip_ears(&prepared->memory, builder->clipper, points, count, EARS_FROM_ABOVE)) return false;
    const index_array *triangles = &builder->clipper->triangles;
    for (uint32_t i = 0; i < triangles->count; i += 3) {
        const uint32_t *index = &triangles->items[i];
        const vec3 corners[3] = {points[index[0]], points[index[1]], points[index[2]]};
        bool is_upright = !fit_plane(prepared, corners, 3, &surface);
        if (!is_upright && !add_planar_floor(builder, corners, 3, surface)) return false;
    }
    return true;
}

/// Adds one face to the shape that all the faces at its height share.
static bool add_horizontal_face(floor_builder *builder, const level_shape *face, uint32_t shape) {
    prepared_level *prepared = builder->prepared;
    uint32_t first = prepared->segments.count;
    if (!set_outline(builder, level_shape_points(builder->level, face), face->count)) return false;
    if (!add_outline_segments(builder, shape)) return false;

    prepared->surfaces.items[prepared->shapes.items[shape].index].size += outline_size(builder);

    // Every face must wind the same way, or one would cancel another that it overlaps.
    if (outline_area(builder->outline.items, builder->outline.count) < 0)
        for (uint32_t i = first; i < prepared->segments.count; i++) prepared->segments.items[i].weight = -1;
    return true;
}

/// The horizontal faces at one height share a surface and a shape, so that the edges between them cancel.
static bool add_horizontal_faces(floor_builder *builder) {
    prepared_level *prepared = builder->prepared;
    sort_array *faces = &builder->horizontal_faces;
    if (!sort_array_sort(&prepared->memory, faces)) return false;

    uint32_t first_segment = prepared->segments.count;
    uint32_t shape = NONE;
    for (uint32_t i = 0; i < faces->count; i++) {
        const level_shape *face = &builder->level->shapes.items[faces->items[i].index];
        bool is_new_height = i == 0 || faces->items[i].key != faces->items[i - 1].key;
        if (is_new_height) {
            double height = level_shape_points(builder->level, face)[0].z;
            shape = add_shape(prepared, ROLE_FLOOR, prepared_add_horizontal_surface(prepared, height, 0, 0));
            if (shape == NONE) return false;
        }
        if (!add_horizontal_face(builder, face, shape)) return false;
    }
    return segments_cancel(&prepared->memory, &prepared->segments, first_segment);
}

/// Adds one of the level's shapes if it is floor. A horizontal face is only listed, to be added later.
static bool add_if_floor(floor_builder *builder, uint32_t id) {
    const skulk_level *level = builder->level;
    const level_shape *shape = &level->shapes.items[id];
    const vec3 *points = level_shape_points(level, shape);

    if (shape->kind == SHAPE_FLOOR) return add_floor(builder, points, shape->count, level->max_climb);
    if (shape->kind != SHAPE_FACE) return true;

    // A model has its own steps and ramps, so its faces get no climb.
    if (!points_are_horizontal(points, shape->count, SKULK_UP_Z))
        return add_floor(builder, points, shape->count, 0);
    sort_item by_height = {sort_key(points[0].z), id};
    return array_push(&builder->prepared->memory, &builder->horizontal_faces, by_height);
}

static bool add_outlines_and_faces(floor_builder *builder) {
    for (uint32_t i = 0; i < builder->level->shapes.count; i++)
        if (!add_if_floor(builder, i)) return false;
    return add_horizontal_faces(builder);
}

bool floors_add(prepared_level *prepared, const skulk_level *level, ear_clipper *clipper) {
    if (prepared->flat && prepared_add_horizontal_surface(prepared, 0, 0, 0) == NONE) return false;
    for (uint32_t i = 0; i < level->grids.count; i++)
        if (!add_grid(prepared, &level->grids.items[i])) return false;

    floor_builder builder = {.prepared = prepared, .level = level, .clipper = clipper};
    bool added = add_outlines_and_faces(&builder);
    array_free(&prepared->memory, &builder.outline);
    array_free(&prepared->memory, &builder.horizontal_faces);
    return added;
}
