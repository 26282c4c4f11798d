#include "level/level.h"

#include "base/error.h"
#include "base/value.h"

#include <string.h>

void skulk_level_options_init(skulk_level_options *options) {
    if (options) *options = (skulk_level_options){.size = sizeof *options, .max_climb = 0.9};
}

void skulk_link_init(skulk_link *link) {
    if (link) *link = (skulk_link){.size = sizeof *link, .cost = -1};
}

skulk_status skulk_level_create(const skulk_level_options *options, skulk_level **out, skulk_error *error) {
    if (!out) return error_set(error, SKULK_INVALID, "out is NULL");
    *out = NULL;
    skulk_level_options chosen;
    skulk_level_options_init(&chosen);
    TRY(options_read(&chosen, sizeof chosen, options, "skulk_level_options_init", error));
    if (chosen.up != SKULK_UP_Z && chosen.up != SKULK_UP_Y)
        return error_set(error, SKULK_INVALID, "up is %d; it must be SKULK_UP_Z or SKULK_UP_Y",
                         (int)chosen.up);
    if (!(chosen.max_climb >= 0 && chosen.max_climb <= MOST_COORDINATE))
        return error_set(error, SKULK_INVALID, "max_climb must be a finite number, 0 or more");
    skulk_level *level = memory_take(&chosen.allocator, 1, sizeof *level);
    if (!level) return error_no_memory(error);
    *level = (skulk_level){.memory = chosen.allocator, .up = chosen.up, .max_climb = chosen.max_climb};
    *out = level;
    return SKULK_OK;
}

static void free_spawn(const skulk_allocator *memory, level_spawn *spawn) {
    memory_free(memory, spawn->behaviour);
    memory_free(memory, spawn->tag);
    value_free(memory, &spawn->fields);
}

static void free_link(const skulk_allocator *memory, level_link *link) {
    memory_free(memory, link->name);
    memory_free(memory, link->action);
}

void skulk_level_destroy(skulk_level *level) {
    if (!level) return;
    skulk_allocator memory = level->memory;
    for (uint32_t i = 0; i < level->shapes.count; i++) memory_free(&memory, level->shapes.items[i].name);
    for (uint32_t i = 0; i < level->links.count; i++) free_link(&memory, &level->links.items[i]);
    for (uint32_t i = 0; i < level->grids.count; i++) memory_free(&memory, level->grids.items[i].cells);
    for (uint32_t i = 0; i < level->spawns.count; i++) free_spawn(&memory, &level->spawns.items[i]);
    array_free(&memory, &level->points);
    array_free(&memory, &level->shapes);
    array_free(&memory, &level->links);
    array_free(&memory, &level->grids);
    array_free(&memory, &level->spawns);
    memory_free(&memory, level);
}

skulk_up skulk_level_up(const skulk_level *level) { return level ? level->up : SKULK_UP_Z; }

static bool in_range(vec3 a) {
    return vec3_is_finite(a) && fabs(a.x) <= MOST_COORDINATE && fabs(a.y) <= MOST_COORDINATE &&
           (is_ground(a.z) || fabs(a.z) <= MOST_COORDINATE);
}

static skulk_status refuse_point(vec3 a, const char *what, size_t number, skulk_error *error) {
    if (!vec3_is_finite(a))
        return error_set(error, SKULK_INVALID, "point %zu of the %s is NaN or infinite", number, what);
    return error_set(error, SKULK_LIMIT, "point %zu of the %s is further than 1e12 from zero", number, what);
}

static skulk_status check_points(const vec3 *points, size_t count, skulk_up up, const char *what,
                                 skulk_error *error) {
    if (count < 3)
        return error_set(error, SKULK_INVALID, "the %s has %zu points; it needs at least 3", what, count);
    if (!points) return error_set(error, SKULK_INVALID, "the points of the %s are NULL", what);
    if (count > MOST_OUTLINE_POINTS)
        return error_set(error, SKULK_LIMIT, "the %s has %zu points; the limit is %d", what, count,
                         MOST_OUTLINE_POINTS);
    for (size_t i = 0; i < count; i++)
        if (!in_range(swap_axes(up, points[i]))) return refuse_point(points[i], what, i + 1, error);
    return SKULK_OK;
}

skulk_status check_outline(const vec3 *points, size_t count, skulk_up up, const char *what,
                           skulk_error *error) {
    TRY(check_points(points, count, up, what, error));
    vec2 first = plan(swap_axes(up, points[0])), along = {0, 0};
    for (size_t i = 1; i < count; i++) {
        vec2 to = vec2_sub(plan(swap_axes(up, points[i])), first);
        if (vec2_cross(along, to) != 0) return SKULK_OK;
        if (along.x == 0 && along.y == 0) along = to;
    }
    return error_set(error, SKULK_INVALID, "the %s has no area: seen from above, its points lie on one line",
                     what);
}

static skulk_status reserve_shapes(skulk_level *level, size_t shapes, size_t points, skulk_error *error) {
    if (points > MOST_LEVEL_POINTS - level->points.count)
        return error_set(error, SKULK_LIMIT, "the level's shapes have more than %d points in all",
                         MOST_LEVEL_POINTS);
    if (!array_reserve(&level->memory, &level->points, level->points.count + points) ||
        !array_reserve(&level->memory, &level->shapes, level->shapes.count + shapes))
        return error_no_memory(error);
    return SKULK_OK;
}

/// Floors and solids have a height at every point; other shapes may stay at SKULK_GROUND.
static void add_point(skulk_level *level, shape_kind kind, vec3 point) {
    point = swap_axes(level->up, point);
    if (is_ground(point.z))
        point.z = kind == SHAPE_FLOOR || kind == SHAPE_FACE || kind == SHAPE_SOLID ? 0 : SKULK_GROUND;
    level->points.items[level->points.count++] = point;
}

bool is_level(const vec3 *points, size_t count, skulk_up up) {
    for (size_t i = 1; i < count; i++)
        if (swap_axes(up, points[i]).z != swap_axes(up, points[0]).z) return false;
    return true;
}

skulk_status level_add_shape(skulk_level *level, shape_kind kind, skulk_shape shape, const char *name,
                             double cost, skulk_error *error) {
    static const char *const names[] = {"floor", "wall", "pit", "area", "face", "solid"};
    if (!level) return error_set(error, SKULK_INVALID, "level is NULL");
    bool is_face = kind == SHAPE_FACE || kind == SHAPE_SOLID;
    TRY((is_face ? check_points : check_outline)(shape.points, shape.count, level->up, names[kind], error));
    if (shape.count > MOST_SLOPED_POINTS &&
        (is_face || (kind == SHAPE_FLOOR && !is_level(shape.points, shape.count, level->up))))
        return error_set(error, SKULK_LIMIT, "the %s has %zu points; the limit for one that may slope is %d",
                         names[kind], shape.count, MOST_SLOPED_POINTS);
    if (kind == SHAPE_AREA && !(cost >= 0 && (cost <= MOST_AREA_COST || isinf(cost))))
        return error_set(error, SKULK_INVALID, "an area's cost must be from 0 to 1e6, or infinite to bar it");
    TRY(reserve_shapes(level, 1, shape.count, error));
    char *copy = name ? memory_copy_text(&level->memory, name) : NULL;
    if (name && !copy) return error_no_memory(error);
    level->shapes.items[level->shapes.count++] =
        (level_shape){kind, level->points.count, (uint32_t)shape.count, copy, cost};
    for (size_t i = 0; i < shape.count; i++) add_point(level, kind, shape.points[i]);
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

/// Copies `text`, which may be NULL. False if memory runs out.
static bool copy_optional(const skulk_allocator *memory, const char *text, char **out) {
    *out = text ? memory_copy_text(memory, text) : NULL;
    return !text || *out;
}

skulk_status skulk_level_add_link(skulk_level *level, const skulk_link *link, skulk_error *error) {
    if (!level || !link) return error_set(error, SKULK_INVALID, "%s is NULL", level ? "link" : "level");
    skulk_link given;
    skulk_link_init(&given);
    TRY(options_read(&given, sizeof given, link, "skulk_link_init", error));
    level_link made = {.from = swap_axes(level->up, given.from),
                       .to = swap_axes(level->up, given.to),
                       .cost = given.cost < 0 ? -1 : given.cost,
                       .both_ways = given.both_ways};
    if (!in_range(made.from)) return refuse_point(made.from, "link", 1, error);
    if (!in_range(made.to)) return refuse_point(made.to, "link", 2, error);
    if (isnan(made.cost)) return error_set(error, SKULK_INVALID, "the link's cost is NaN");
    if (level->links.count == MOST_LINKS)
        return error_set(error, SKULK_LIMIT, "the level has more than %d links", MOST_LINKS);
    if (copy_optional(&level->memory, given.name, &made.name) &&
        copy_optional(&level->memory, given.action, &made.action) &&
        array_push(&level->memory, &level->links, made))
        return SKULK_OK;
    free_link(&level->memory, &made);
    return error_no_memory(error);
}

static skulk_status check_grid(const skulk_level *level, const skulk_grid *grid, skulk_error *error) {
    if (grid->width == 0 || grid->depth == 0 || !grid->cells)
        return error_set(error, SKULK_INVALID, "the grid has no cells");
    if (grid->width > (MOST_GRID_CELLS - level->cell_count) / grid->depth)
        return error_set(error, SKULK_LIMIT, "the grid is %zu by %zu; a level may have %d cells in all",
                         grid->width, grid->depth, MOST_GRID_CELLS);
    if (!(grid->cell_width > 0 && grid->cell_depth > 0))
        return error_set(error, SKULK_INVALID, "the grid's cell_width and cell_depth must be above 0");
    vec3 low = swap_axes(level->up, grid->origin);
    vec3 high = {low.x + (double)grid->width * grid->cell_width,
                 low.y + (double)grid->depth * grid->cell_depth, low.z};
    if (!in_range(low)) return refuse_point(low, "grid's corners", 1, error);
    if (!in_range(high)) return refuse_point(high, "grid's corners", 2, error);
    for (size_t i = 0; i < grid->width * grid->depth; i++)
        if (grid->cells[i] > SKULK_CELL_PIT)
            return error_set(error, SKULK_INVALID,
                             "cell (%zu, %zu) of the grid is %d, which is no skulk_cell", i % grid->width,
                             i / grid->width, grid->cells[i]);
    return SKULK_OK;
}

skulk_status skulk_level_add_grid(skulk_level *level, const skulk_grid *grid, skulk_error *error) {
    if (!level || !grid) return error_set(error, SKULK_INVALID, "%s is NULL", level ? "grid" : "level");
    TRY(check_grid(level, grid, error));
    size_t count = grid->width * grid->depth;
    if (!array_reserve(&level->memory, &level->grids, level->grids.count + 1)) return error_no_memory(error);
    uint8_t *cells = memory_take(&level->memory, count, 1);
    if (!cells) return error_no_memory(error);
    memcpy(cells, grid->cells, count);
    vec3 origin = swap_axes(level->up, grid->origin);
    if (is_ground(origin.z)) origin.z = 0;
    level->grids.items[level->grids.count++] = (level_grid){
        cells, (uint32_t)grid->width, (uint32_t)grid->depth, origin, grid->cell_width, grid->cell_depth};
    level->cell_count += count;
    return SKULK_OK;
}

static skulk_status check_faces(const skulk_level *level, const skulk_faces *faces, size_t *total,
                                skulk_error *error) {
    if (faces->face_count && (!faces->vertices || !faces->indices))
        return error_set(error, SKULK_INVALID, "the faces' vertices or indices are NULL");
    if (faces->face_count > MOST_LEVEL_POINTS / 3)
        return error_set(error, SKULK_LIMIT, "there are %zu faces; a level may have %d points in all",
                         faces->face_count, MOST_LEVEL_POINTS);
    for (size_t face = 0; face < faces->face_count && *total <= MOST_LEVEL_POINTS; face++) {
        uint32_t size = faces->sizes ? faces->sizes[face] : 3;
        if (size < 3 || size > MOST_SLOPED_POINTS)
            return error_set(error, size < 3 ? SKULK_INVALID : SKULK_LIMIT,
                             "face %zu has %u vertices; it needs from 3 to %d", face, (unsigned)size,
                             MOST_SLOPED_POINTS);
        for (uint32_t i = 0; i < size; i++) {
            uint32_t index = faces->indices[(*total)++];
            if (index >= faces->vertex_count)
                return error_set(error, SKULK_INVALID, "face %zu uses vertex %u, and there are only %zu",
                                 face, (unsigned)index, faces->vertex_count);
            if (!in_range(swap_axes(level->up, faces->vertices[index])))
                return refuse_point(faces->vertices[index], "vertices", (size_t)index + 1, error);
        }
    }
    return SKULK_OK;
}

static skulk_status add_faces(skulk_level *level, shape_kind kind, const skulk_faces *faces,
                              skulk_error *error) {
    if (!level || !faces) return error_set(error, SKULK_INVALID, "%s is NULL", level ? "faces" : "level");
    size_t total = 0;
    TRY(check_faces(level, faces, &total, error));
    TRY(reserve_shapes(level, faces->face_count, total, error));
    const uint32_t *index = faces->indices;
    for (size_t face = 0; face < faces->face_count; face++) {
        uint32_t size = faces->sizes ? faces->sizes[face] : 3;
        level->shapes.items[level->shapes.count++] = (level_shape){kind, level->points.count, size, NULL, 1};
        for (uint32_t i = 0; i < size; i++) add_point(level, kind, faces->vertices[*index++]);
    }
    return SKULK_OK;
}

skulk_status skulk_level_add_faces(skulk_level *level, const skulk_faces *faces, skulk_error *error) {
    return add_faces(level, SHAPE_FACE, faces, error);
}

skulk_status skulk_level_add_solids(skulk_level *level, const skulk_faces *faces, skulk_error *error) {
    return add_faces(level, SHAPE_SOLID, faces, error);
}

/// Takes a copy, whose nesting is within the limit.
static bool holds_agent(const skulk_value *value) {
    for (size_t i = 0; value->kind == SKULK_TABLE && i < value->as.table.count; i++)
        if (holds_agent(&value->as.table.entries[i].key) || holds_agent(&value->as.table.entries[i].value))
            return true;
    return value->kind == SKULK_AGENT;
}

static skulk_status check_spawn(const skulk_level *level, const skulk_spawn *spawn, skulk_error *error) {
    if (spawn->has_body && !in_range(swap_axes(level->up, spawn->at)))
        return refuse_point(spawn->at, "spawn", 1, error);
    if (spawn->field_count && !spawn->fields)
        return error_set(error, SKULK_INVALID, "the spawn's fields are NULL");
    for (size_t i = 0; i < spawn->field_count; i++)
        if (spawn->fields[i].key.kind != SKULK_STRING)
            return error_set(error, SKULK_INVALID, "field %zu of the spawn has %s for a name", i + 1,
                             value_kind_name(spawn->fields[i].key.kind));
    return SKULK_OK;
}

skulk_status skulk_level_add_spawn(skulk_level *level, const skulk_spawn *spawn, skulk_error *error) {
    if (!level || !spawn) return error_set(error, SKULK_INVALID, "%s is NULL", level ? "spawn" : "level");
    level_spawn made = {0};
    skulk_spawn_init(&made.spawn);
    TRY(options_read(&made.spawn, sizeof made.spawn, spawn, "skulk_spawn_init", error));
    TRY(check_spawn(level, &made.spawn, error));
    skulk_value fields = skulk_table(made.spawn.fields, made.spawn.field_count);
    TRY(value_copy(&level->memory, &fields, "the spawn's fields", &made.fields, error));
    if (holds_agent(&made.fields)) {
        free_spawn(&level->memory, &made);
        return error_set(error, SKULK_INVALID,
                         "the spawn's fields hold an agent, which belongs to a world and not to a level");
    }
    if (!copy_optional(&level->memory, made.spawn.behaviour, &made.behaviour) ||
        !copy_optional(&level->memory, made.spawn.tag, &made.tag) ||
        !array_reserve(&level->memory, &level->spawns, level->spawns.count + 1)) {
        free_spawn(&level->memory, &made);
        return error_no_memory(error);
    }
    if (!made.spawn.has_body) made.spawn.at = (vec3){0, 0, 0};
    made.spawn.behaviour = made.behaviour;
    made.spawn.tag = made.tag;
    made.spawn.fields = made.fields.as.table.entries;
    made.spawn.field_count = made.fields.as.table.count;
    level->spawns.items[level->spawns.count++] = made;
    return SKULK_OK;
}

size_t skulk_level_spawn_count(const skulk_level *level) { return level ? level->spawns.count : 0; }

const skulk_spawn *skulk_level_spawn(const skulk_level *level, size_t index) {
    return index < skulk_level_spawn_count(level) ? &level->spawns.items[index].spawn : NULL;
}
