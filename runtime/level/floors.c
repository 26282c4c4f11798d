#include "level/floors.h"

#include <string.h>

uint32_t floors_level_surface(prepared_level *prepared, double height, double climb, double size) {
    if (prepared->flat && prepared->surfaces.count) return 0;
    if (prepared->flat) height = prepared->bounds.low.z;
    surface plane = {.height = height, .low = height, .high = height, .climb = climb, .size = size};
    return array_push(&prepared->memory, &prepared->surfaces, plane) ? prepared->surfaces.count - 1 : NONE;
}

/// The id of a new channel on `surface`. NONE if that is, or memory runs out.
static uint32_t add_channel(prepared_level *prepared, shape_role kind, uint32_t surface_id) {
    if (surface_id == NONE) return NONE;
    const surface *plane = &prepared->surfaces.items[surface_id];
    prepared_shape made = {kind, surface_id, {0, 0}, prepared->box, plane->low, plane->high};
    return array_push(&prepared->memory, &prepared->shapes, made) ? prepared->shapes.count - 1 : NONE;
}

static ipoint grid_corner(const prepared_level *prepared, const level_grid *grid, uint32_t x, uint32_t y) {
    return snap_to_lattice(&prepared->lattice, (vec2){grid->origin.x + x * grid->cell_width,
                                                      grid->origin.y + y * grid->cell_depth});
}

/// Where a run of like cell sides began: along a row, or up a column.
typedef struct run {
    uint32_t start;
    int32_t side; ///< 1 or -1 for the way that it runs, 0 for no edge.
} run;

static bool add_run(prepared_level *prepared, ipoint start, ipoint end, int32_t side, uint32_t channel_id) {
    return side == 0 || segments_add(&prepared->memory, &prepared->segments, side > 0 ? start : end,
                                     side > 0 ? end : start, channel_id);
}

/// Outlines the cells that are at least `least`. `columns` has an idle run for each line between columns, and
/// `empty` is a row of walls.
static bool outline_cells(prepared_level *prepared, const level_grid *grid, uint8_t least,
                          uint32_t channel_id, run *columns, const uint8_t *empty) {
    for (uint32_t y = 0; y <= grid->depth; y++) {
        const uint8_t *row = y < grid->depth ? grid->cells + (size_t)y * grid->width : empty;
        const uint8_t *below = y > 0 ? grid->cells + (size_t)(y - 1) * grid->width : empty;
        run along = {0, 0};
        int32_t left = 0;
        for (uint32_t x = 0; x <= grid->width; x++) {
            int32_t here = x < grid->width && row[x] >= least;
            int32_t side = here - (x < grid->width && below[x] >= least);
            if (side != along.side) {
                if (!add_run(prepared, grid_corner(prepared, grid, along.start, y),
                             grid_corner(prepared, grid, x, y), along.side, channel_id))
                    return false;
                along = (run){x, side};
            }
            if (left - here != columns[x].side) {
                if (!add_run(prepared, grid_corner(prepared, grid, x, columns[x].start),
                             grid_corner(prepared, grid, x, y), columns[x].side, channel_id))
                    return false;
                columns[x] = (run){y, left - here};
            }
            left = here;
        }
    }
    return true;
}

/// How many edges outline_cells gives along the line below row `y`.
static uint32_t count_runs(const level_grid *grid, uint32_t y, uint8_t least) {
    const uint8_t *row = grid->cells + (size_t)y * grid->width;
    uint32_t runs = 0;
    int32_t last = 0;
    for (ptrdiff_t x = 0, width = (ptrdiff_t)grid->width; x < width; x++) {
        int32_t side = (y < grid->depth && row[x] >= least) - (y > 0 && row[x - width] >= least);
        runs += (side != 0) & (side != last);
        last = side;
    }
    return runs;
}

bool floors_grids_exceed(const skulk_level *level, uint32_t most) {
    if (8 * (uint64_t)level->cell_count <= most) return false;
    uint64_t edges = 0;
    for (uint32_t i = 0; i < level->grids.count; i++) {
        const level_grid *grid = &level->grids.items[i];
        bool has_pits = memchr(grid->cells, SKULK_CELL_PIT, (size_t)grid->width * grid->depth) != NULL;
        // An outline has as many edges up columns as along rows.
        for (uint32_t y = 0; y <= grid->depth && edges <= most; y++)
            edges += 2 * ((uint64_t)count_runs(grid, y, SKULK_CELL_FLOOR) +
                          (has_pits ? count_runs(grid, y, SKULK_CELL_PIT) : 0));
    }
    return edges > most;
}

static bool add_grid(prepared_level *prepared, const level_grid *grid) {
    size_t count = (size_t)grid->width * grid->depth;
    double scale = prepared->lattice.scale,
           size = (double)count * grid->cell_width * grid->cell_depth * scale * scale;
    uint32_t plane = floors_level_surface(prepared, grid->origin.z, prepared->climb, 2 * size);
    uint32_t floor_id = add_channel(prepared, ROLE_FLOOR, plane),
             pit_id = add_channel(prepared, ROLE_PIT, plane);
    run *columns = memory_zeroed(&prepared->memory, grid->width + 1, sizeof *columns);
    uint8_t *empty = memory_zeroed(&prepared->memory, grid->width, 1);
    bool added = floor_id != NONE && pit_id != NONE && columns && empty &&
                 outline_cells(prepared, grid, SKULK_CELL_FLOOR, floor_id, columns, empty) &&
                 (!memchr(grid->cells, SKULK_CELL_PIT, count) ||
                  outline_cells(prepared, grid, SKULK_CELL_PIT, pit_id, columns, empty));
    memory_free(&prepared->memory, columns);
    memory_free(&prepared->memory, empty);
    return added;
}

typedef struct floor_builder {
    prepared_level *prepared;
    ipoint_array outline;
    ear_clipper *cutter;
    sort_array level_faces; ///< By height.
} floor_builder;

/// Fits a plane to an outline. False if it stands upright, or its points stray from the plane.
static bool fit_plane(const prepared_level *prepared, const vec3 *points, uint32_t count, surface *plane) {
    vec3 normal = outline_normal(points, count);
    double scale = prepared->lattice.scale;
    if (!(fabs(normal.z) > 1e-9 * (fabs(normal.x) + fabs(normal.y)))) return false;
    plane->anchor = snap_to_lattice(&prepared->lattice, plan(points[0]));
    plane->height = plane->low = plane->high = points[0].z;
    plane->slope_x = -normal.x / normal.z / scale;
    plane->slope_y = -normal.y / normal.z / scale;
    for (uint32_t i = 1; i < count; i++) {
        plane->low = lesser(plane->low, points[i].z);
        plane->high = greater(plane->high, points[i].z);
        double rise =
            (normal.x * (points[0].x - points[i].x) + normal.y * (points[0].y - points[i].y)) / normal.z;
        if (count > 3 && fabs(points[0].z + rise - points[i].z) > 1 / scale) return false;
    }
    return true;
}

static bool add_plane(floor_builder *builder, const vec3 *points, uint32_t count, surface plane) {
    prepared_level *prepared = builder->prepared;
    if (!lattice_outline(&prepared->memory, &prepared->lattice, points, count, &builder->outline))
        return false;
    plane.size = fabs(outline_area(builder->outline.items, builder->outline.count));
    if (!prepared->flat && !array_push(&prepared->memory, &prepared->surfaces, plane)) return false;
    uint32_t id = add_channel(prepared, ROLE_FLOOR, prepared->surfaces.count - 1);
    return id != NONE && segments_add_outline(&prepared->memory, &prepared->segments, builder->outline.items,
                                              builder->outline.count, id);
}

/// Adds an outline as one surface if it is plane, and else as one for each of its triangles.
static bool add_outline(floor_builder *builder, const vec3 *points, uint32_t count, double climb) {
    prepared_level *prepared = builder->prepared;
    surface plane = {.height = points[0].z, .low = points[0].z, .high = points[0].z, .climb = climb};
    if (is_level(points, count, SKULK_UP_Z) || fit_plane(prepared, points, count, &plane))
        return add_plane(builder, points, count, plane);
    if (!clip_ears(&prepared->memory, builder->cutter, points, count, EARS_FROM_ABOVE)) return false;
    for (uint32_t i = 0; i < builder->cutter->triangles.count; i += 3) {
        const uint32_t *index = &builder->cutter->triangles.items[i];
        vec3 corners[3] = {points[index[0]], points[index[1]], points[index[2]]};
        if (fit_plane(prepared, corners, 3, &plane) && !add_plane(builder, corners, 3, plane)) return false;
    }
    return true;
}

/// Level faces of one height share a channel, so the edges between them cancel.
static bool add_level_faces(floor_builder *builder, const skulk_level *level) {
    prepared_level *prepared = builder->prepared;
    if (!sort_array_sort(&prepared->memory, &builder->level_faces)) return false;
    uint32_t id = NONE, first = prepared->segments.count;
    for (uint32_t i = 0; i < builder->level_faces.count; i++) {
        const sort_item *face = &builder->level_faces.items[i];
        const level_shape *shape = &level->shapes.items[face->index];
        const vec3 *points = &level->points.items[shape->first];
        if (i == 0 || face->key != face[-1].key)
            id = add_channel(prepared, ROLE_FLOOR, floors_level_surface(prepared, points[0].z, 0, 0));
        uint32_t before = prepared->segments.count;
        ipoint_array *outline = &builder->outline;
        if (id == NONE ||
            !lattice_outline(&prepared->memory, &prepared->lattice, points, shape->count, outline) ||
            !segments_add_outline(&prepared->memory, &prepared->segments, outline->items, outline->count, id))
            return false;
        double area = outline_area(outline->items, outline->count);
        prepared->surfaces.items[prepared->shapes.items[id].index].size += fabs(area);
        for (uint32_t k = before; area < 0 && k < prepared->segments.count; k++)
            prepared->segments.items[k].weight = -1;
    }
    return segments_cancel(&prepared->memory, &prepared->segments, first);
}

static bool add_shapes(floor_builder *builder, const skulk_level *level) {
    for (uint32_t i = 0; i < level->shapes.count; i++) {
        const level_shape *shape = &level->shapes.items[i];
        const vec3 *points = &level->points.items[shape->first];
        bool added = true;
        if (shape->kind == SHAPE_FACE && is_level(points, shape->count, SKULK_UP_Z))
            added = array_push(&builder->prepared->memory, &builder->level_faces,
                               (sort_item){sort_key(points[0].z), i});
        else if (shape->kind == SHAPE_FACE || shape->kind == SHAPE_FLOOR)
            added =
                add_outline(builder, points, shape->count, shape->kind == SHAPE_FLOOR ? level->max_climb : 0);
        if (!added) return false;
    }
    return add_level_faces(builder, level);
}

bool floors_add(prepared_level *prepared, const skulk_level *level, ear_clipper *cutter) {
    if (prepared->flat && floors_level_surface(prepared, 0, 0, 0) == NONE) return false;
    for (uint32_t i = 0; i < level->grids.count; i++)
        if (!add_grid(prepared, &level->grids.items[i])) return false;
    floor_builder builder = {.prepared = prepared, .cutter = cutter};
    bool added = add_shapes(&builder, level);
    array_free(&prepared->memory, &builder.outline);
    array_free(&prepared->memory, &builder.level_faces);
    return added;
}
