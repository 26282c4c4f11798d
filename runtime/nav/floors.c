#include "nav/floors.h"

#include <string.h>

/// The normal of an outline, as long as twice its area.
static vec3 outline_normal(const vec3 *points, uint32_t count) {
    vec3 sum = {0, 0, 0}, first = points[0];
    for (uint32_t i = 2; i < count; i++) {
        vec3 a = {points[i - 1].x - first.x, points[i - 1].y - first.y, points[i - 1].z - first.z};
        vec3 b = {points[i].x - first.x, points[i].y - first.y, points[i].z - first.z};
        sum = (vec3){sum.x + a.y * b.z - a.z * b.y, sum.y + a.z * b.x - a.x * b.z,
                     sum.z + a.x * b.y - a.y * b.x};
    }
    return sum;
}

/// Above zero if the three turn as an outline with this normal does.
static double turn(vec3 normal, vec3 a, vec3 b, vec3 c) {
    vec3 own = outline_normal((vec3[]){a, b, c}, 3);
    return own.x * normal.x + own.y * normal.y + own.z * normal.z;
}

static bool same_place(vec3 a, vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

static double ear_cut(const vec3 *points, const ear *ears, vec3 normal, uint32_t tip) {
    vec3 a = points[ears[tip].before], b = points[tip], c = points[ears[tip].after];
    if (same_place(a, b) || same_place(b, c)) return 0;
    if (turn(normal, a, b, c) <= 0) return INFINITY;
    for (uint32_t i = ears[ears[tip].after].after; i != ears[tip].before; i = ears[i].after) {
        vec3 p = points[i];
        if (turn(normal, c, a, p) >= 0 && turn(normal, a, b, p) >= 0 && turn(normal, b, c, p) >= 0 &&
            !same_place(p, a) && !same_place(p, b) && !same_place(p, c))
            return INFINITY;
    }
    return squared_distance(plan(a), plan(c)) + (a.z - c.z) * (a.z - c.z);
}

void cut_into_triangles(const vec3 *points, uint32_t count, bool from_above, ear *scratch,
                        uint32_t *triangles) {
    vec3 normal = outline_normal(points, count);
    if (from_above) normal.x = normal.y = 0;
    ear *ears = scratch;
    for (uint32_t i = 0; i < count; i++) ears[i] = (ear){(i + count - 1) % count, (i + 1) % count, 0};
    for (uint32_t i = 0; count > 3 && i < count; i++) ears[i].cut = ear_cut(points, ears, normal, i);
    // An outline that crosses itself may have no ear. Then any corner goes.
    for (uint32_t start = 0, left = count; left >= 3; left--) {
        uint32_t tip = start;
        for (uint32_t i = ears[start].after; i != start; i = ears[i].after)
            if (ears[i].cut < ears[tip].cut) tip = i;
        uint32_t before = ears[tip].before, after = ears[tip].after;
        *triangles++ = before;
        *triangles++ = tip;
        *triangles++ = after;
        ears[before].after = start = after;
        ears[after].before = before;
        if (left <= 4) continue;
        ears[before].cut = ear_cut(points, ears, normal, before);
        ears[after].cut = ear_cut(points, ears, normal, after);
    }
}

uint32_t floors_level_surface(nav_ground *ground, double height, double climb, double size) {
    if (ground->flat && ground->surfaces.count) return 0;
    if (ground->flat) height = ground->bounds.low.z;
    surface plane = {.height = height, .low = height, .high = height, .climb = climb, .size = size};
    return array_push(&ground->memory, &ground->surfaces, plane) ? ground->surfaces.count - 1 : NONE;
}

/// The id of a new channel on `surface`. NONE if that is, or memory runs out.
static uint32_t add_channel(nav_ground *ground, channel_kind kind, uint32_t surface_id) {
    if (surface_id == NONE) return NONE;
    const surface *plane = &ground->surfaces.items[surface_id];
    channel made = {kind, surface_id, {0, 0}, ground->box, plane->low, plane->high};
    return array_push(&ground->memory, &ground->channels, made) ? ground->channels.count - 1 : NONE;
}

static ipoint grid_corner(const nav_ground *ground, const level_grid *grid, uint32_t x, uint32_t y) {
    return snap_to_lattice(
        &ground->grid, (vec2){grid->origin.x + x * grid->cell_width, grid->origin.y + y * grid->cell_depth});
}

/// Where a run of like cell sides began: along a row, or up a column.
typedef struct run {
    uint32_t start;
    int32_t side; ///< 1 or -1 for the way that it runs, 0 for no edge.
} run;

static bool add_run(nav_ground *ground, ipoint start, ipoint end, int32_t side, uint32_t channel_id) {
    return side == 0 || strokes_add(&ground->memory, &ground->strokes, side > 0 ? start : end,
                                    side > 0 ? end : start, channel_id);
}

/// Outlines the cells that are at least `least`. `columns` has an idle run for each line between columns, and
/// `empty` is a row of walls.
static bool outline_cells(nav_ground *ground, const level_grid *grid, uint8_t least, uint32_t channel_id,
                          run *columns, const uint8_t *empty) {
    for (uint32_t y = 0; y <= grid->depth; y++) {
        const uint8_t *row = y < grid->depth ? grid->cells + (size_t)y * grid->width : empty;
        const uint8_t *below = y > 0 ? grid->cells + (size_t)(y - 1) * grid->width : empty;
        run along = {0, 0};
        int32_t left = 0;
        for (uint32_t x = 0; x <= grid->width; x++) {
            int32_t here = x < grid->width && row[x] >= least;
            int32_t side = here - (x < grid->width && below[x] >= least);
            if (side != along.side) {
                if (!add_run(ground, grid_corner(ground, grid, along.start, y),
                             grid_corner(ground, grid, x, y), along.side, channel_id))
                    return false;
                along = (run){x, side};
            }
            if (left - here != columns[x].side) {
                if (!add_run(ground, grid_corner(ground, grid, x, columns[x].start),
                             grid_corner(ground, grid, x, y), columns[x].side, channel_id))
                    return false;
                columns[x] = (run){y, left - here};
            }
            left = here;
        }
        if (ground->strokes.count > MOST_LEVEL_POINTS) return true;
    }
    return true;
}

static bool add_grid(nav_ground *ground, const level_grid *grid) {
    size_t count = (size_t)grid->width * grid->depth;
    double scale = ground->grid.scale,
           size = (double)count * grid->cell_width * grid->cell_depth * scale * scale;
    uint32_t plane = floors_level_surface(ground, grid->origin.z, ground->climb, 2 * size);
    uint32_t floor_id = add_channel(ground, CHANNEL_FLOOR, plane),
             pit_id = add_channel(ground, CHANNEL_PIT, plane);
    run *columns = memory_zeroed(&ground->memory, grid->width + 1, sizeof *columns);
    uint8_t *empty = memory_zeroed(&ground->memory, grid->width, 1);
    bool added = floor_id != NONE && pit_id != NONE && columns && empty &&
                 outline_cells(ground, grid, SKULK_CELL_FLOOR, floor_id, columns, empty) &&
                 (!memchr(grid->cells, SKULK_CELL_PIT, count) ||
                  outline_cells(ground, grid, SKULK_CELL_PIT, pit_id, columns, empty));
    memory_free(&ground->memory, columns);
    memory_free(&ground->memory, empty);
    return added;
}

typedef struct floor_builder {
    nav_ground *ground;
    ipoint_array outline;
    ARRAY(ear) ears;
    index_array triangles;
    sort_array level_faces; ///< By height.
} floor_builder;

static bool is_level(const vec3 *points, uint32_t count) {
    for (uint32_t i = 1; i < count; i++)
        if (points[i].z != points[0].z) return false;
    return true;
}

/// Fits a plane to an outline. False if it stands upright, or its points stray from the plane.
static bool fit_plane(const nav_ground *ground, const vec3 *points, uint32_t count, surface *plane) {
    vec3 normal = outline_normal(points, count);
    double scale = ground->grid.scale;
    if (!(fabs(normal.z) > 1e-9 * (fabs(normal.x) + fabs(normal.y)))) return false;
    plane->anchor = snap_to_lattice(&ground->grid, plan(points[0]));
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
    nav_ground *ground = builder->ground;
    if (!lattice_outline(&ground->memory, &ground->grid, points, count, &builder->outline)) return false;
    plane.size = fabs(outline_area(builder->outline.items, builder->outline.count));
    if (!ground->flat && !array_push(&ground->memory, &ground->surfaces, plane)) return false;
    uint32_t id = add_channel(ground, CHANNEL_FLOOR, ground->surfaces.count - 1);
    return id != NONE && strokes_add_outline(&ground->memory, &ground->strokes, builder->outline.items,
                                             builder->outline.count, id);
}

/// Adds an outline as one surface if it is plane, and else as one for each of its triangles.
static bool add_outline(floor_builder *builder, const vec3 *points, uint32_t count, double climb) {
    nav_ground *ground = builder->ground;
    surface plane = {.height = points[0].z, .low = points[0].z, .high = points[0].z, .climb = climb};
    if (is_level(points, count) || fit_plane(ground, points, count, &plane))
        return add_plane(builder, points, count, plane);
    if (!array_reserve(&ground->memory, &builder->ears, count) ||
        !array_reserve(&ground->memory, &builder->triangles, 3 * (size_t)count))
        return false;
    cut_into_triangles(points, count, true, builder->ears.items, builder->triangles.items);
    for (size_t i = 0; i + 2 < count; i++) {
        const uint32_t *index = &builder->triangles.items[3 * i];
        vec3 corners[3] = {points[index[0]], points[index[1]], points[index[2]]};
        if (fit_plane(ground, corners, 3, &plane) && !add_plane(builder, corners, 3, plane)) return false;
    }
    return true;
}

/// Level faces of one height share a channel, so the edges between them cancel.
static bool add_level_faces(floor_builder *builder, const skulk_level *level) {
    nav_ground *ground = builder->ground;
    if (!sort_array_sort(&ground->memory, &builder->level_faces)) return false;
    uint32_t id = NONE, first = ground->strokes.count;
    for (uint32_t i = 0; i < builder->level_faces.count; i++) {
        const sort_item *face = &builder->level_faces.items[i];
        const level_shape *shape = &level->shapes.items[face->index];
        const vec3 *points = &level->points.items[shape->first];
        if (i == 0 || face->key != face[-1].key)
            id = add_channel(ground, CHANNEL_FLOOR, floors_level_surface(ground, points[0].z, 0, 0));
        uint32_t before = ground->strokes.count;
        ipoint_array *outline = &builder->outline;
        if (id == NONE || !lattice_outline(&ground->memory, &ground->grid, points, shape->count, outline) ||
            !strokes_add_outline(&ground->memory, &ground->strokes, outline->items, outline->count, id))
            return false;
        double area = outline_area(outline->items, outline->count);
        ground->surfaces.items[ground->channels.items[id].index].size += fabs(area);
        for (uint32_t k = before; area < 0 && k < ground->strokes.count; k++)
            ground->strokes.items[k].weight = -1;
    }
    return strokes_cancel(&ground->memory, &ground->strokes, first);
}

static bool add_shapes(floor_builder *builder, const skulk_level *level) {
    for (uint32_t i = 0; i < level->shapes.count; i++) {
        const level_shape *shape = &level->shapes.items[i];
        const vec3 *points = &level->points.items[shape->first];
        bool added = true;
        if (shape->kind == SHAPE_FACE && is_level(points, shape->count))
            added = array_push(&builder->ground->memory, &builder->level_faces,
                               (sort_item){sort_key(points[0].z), i});
        else if (shape->kind == SHAPE_FACE || shape->kind == SHAPE_FLOOR)
            added =
                add_outline(builder, points, shape->count, shape->kind == SHAPE_FLOOR ? level->max_climb : 0);
        if (!added) return false;
    }
    return add_level_faces(builder, level);
}

bool floors_add(nav_ground *ground, const skulk_level *level) {
    if (ground->flat && floors_level_surface(ground, 0, 0, 0) == NONE) return false;
    for (uint32_t i = 0; i < level->grids.count; i++)
        if (!add_grid(ground, &level->grids.items[i])) return false;
    floor_builder builder = {.ground = ground};
    bool added = add_shapes(&builder, level);
    array_free(&ground->memory, &builder.outline);
    array_free(&ground->memory, &builder.ears);
    array_free(&ground->memory, &builder.triangles);
    array_free(&ground->memory, &builder.level_faces);
    return added;
}
