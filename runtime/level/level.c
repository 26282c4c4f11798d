// The public calls that create and destroy a level, and that add its links, grids and spawns. Each checks all
// of its input before it changes the level.
#include "level/level.h"

#include "base/error.h"
#include "base/value.h"

#include <string.h>

#define DEFAULT_MAX_CLIMB 0.9
#define COST_OF_LENGTH (-1)

void skulk_level_options_init(skulk_level_options *options) {
    if (options) *options = (skulk_level_options){.size = sizeof *options, .max_climb = DEFAULT_MAX_CLIMB};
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

static void free_link(const skulk_allocator *memory, level_link *link) {
    memory_free(memory, link->name);
    memory_free(memory, link->action);
}

static void free_spawn(const skulk_allocator *memory, level_spawn *spawn) {
    memory_free(memory, spawn->behaviour);
    memory_free(memory, spawn->tag);
    value_free(memory, &spawn->fields);
}

void skulk_level_destroy(skulk_level *level) {
    if (!level) return;
    skulk_allocator memory = level->memory; // A copy, since the level itself is freed with it.

    for (uint32_t i = 0; i < level->shapes.count; i++) memory_free(&memory, level->shapes.items[i].name);
    for (uint32_t i = 0; i < level->links.count; i++) free_link(&memory, &level->links.items[i]);
    for (uint32_t i = 0; i < level->grids.count; i++) memory_free(&memory, level->grids.items[i].cells);
    for (uint32_t i = 0; i < level->spawns.count; i++) free_spawn(&memory, &level->spawns.items[i]);

    array_free(&memory, &level->points);
    array_free(&memory, &level->shapes);
    array_free(&memory, &level->links);
    array_free(&memory, &level->grids);
    array_free(&memory, &level->spawns);
    array_free(&memory, &level->path_tables);
    former_level_free(&memory, &level->former);
    memory_free(&memory, level);
}

skulk_up skulk_level_up(const skulk_level *level) { return level ? level->up : SKULK_UP_Z; }

// Links.

void skulk_link_init_sized(skulk_link *link, size_t size) {
    const skulk_link defaults = {.cost = COST_OF_LENGTH};
    options_init(link, size, &defaults, sizeof defaults);
}

void(skulk_link_init)(skulk_link *link) { skulk_link_init_sized(link, offsetof(skulk_link, capacity)); }

/// Copies the texts into `link`, and appends it. If memory runs out, the caller frees what was copied.
static bool store_link(skulk_level *level, level_link *link, const char *name, const char *action) {
    if (!copy_optional_text(&level->memory, name, &link->name)) return false;
    if (!copy_optional_text(&level->memory, action, &link->action)) return false;
    return array_push(&level->memory, &level->links, *link);
}

skulk_status skulk_level_add_link(skulk_level *level, const skulk_link *link, skulk_error *error) {
    if (!level || !link) return error_set(error, SKULK_INVALID, "%s is NULL", level ? "link" : "level");
    skulk_link given;
    skulk_link_init(&given);
    TRY(options_read(&given, sizeof given, link, "skulk_link_init", error));

    level_link stored = {
        .from = swap_axes(level->up, given.from),
        .to = swap_axes(level->up, given.to),
        .cost = given.cost < 0 ? COST_OF_LENGTH : given.cost,
        .both_ways = given.both_ways,
        .capacity = given.capacity < UINT32_MAX ? (uint32_t)given.capacity : 0,
    };
    TRY(check_level_point(stored.from, "link", 1, error));
    TRY(check_level_point(stored.to, "link", 2, error));
    if (isnan(stored.cost)) return error_set(error, SKULK_INVALID, "the link's cost is NaN");
    if (level->links.count == MOST_LINKS)
        return error_set(error, SKULK_LIMIT, "the level has more than %d links", MOST_LINKS);

    if (store_link(level, &stored, given.name, given.action)) return SKULK_OK;
    free_link(&level->memory, &stored);
    return error_no_memory(error);
}

// Grids.

static skulk_status check_grid(const skulk_level *level, const skulk_grid *grid, skulk_error *error) {
    bool has_size = grid->width > 0 && grid->depth > 0;
    if (!has_size || !grid->cells) return error_set(error, SKULK_INVALID, "the grid has no cells");
    // This divides, because the product of the two sides could overflow.
    if (grid->width > (MOST_GRID_CELLS - level->cell_count) / grid->depth)
        return error_set(error, SKULK_LIMIT, "the grid is %zu by %zu; a level may have %d cells in all",
                         grid->width, grid->depth, MOST_GRID_CELLS);
    if (!(grid->cell_width > 0 && grid->cell_depth > 0))
        return error_set(error, SKULK_INVALID, "the grid's cell_width and cell_depth must be above 0");

    vec3 low = swap_axes(level->up, grid->origin);
    vec3 high = {low.x + (double)grid->width * grid->cell_width,
                 low.y + (double)grid->depth * grid->cell_depth, low.z};
    TRY(check_level_point(low, "grid's corners", 1, error));
    TRY(check_level_point(high, "grid's corners", 2, error));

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

    // A grid is floor, so it needs a real height.
    vec3 origin = swap_axes(level->up, grid->origin);
    if (is_ground(origin.z)) origin.z = 0;

    level->grids.items[level->grids.count++] = (level_grid){
        .cells = cells,
        .width = (uint32_t)grid->width,
        .depth = (uint32_t)grid->depth,
        .origin = origin,
        .cell_width = grid->cell_width,
        .cell_depth = grid->cell_depth,
    };
    level->cell_count += count;
    return SKULK_OK;
}

// Bounds.

skulk_status skulk_level_set_bounds(skulk_level *level, skulk_vec low, skulk_vec high, skulk_error *error) {
    if (!level) return error_set(error, SKULK_INVALID, "level is NULL");

    box3 room = EMPTY_BOX3;
    const vec3 corners[] = {swap_axes(level->up, low), swap_axes(level->up, high)};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        TRY(check_level_point(corners[i], "bounds", i + 1, error));
        double height = is_ground(corners[i].z) ? 0 : corners[i].z;
        room = box3_with(room, (vec3){corners[i].x, corners[i].y, height});
    }
    if (room.low.x == room.high.x || room.low.y == room.high.y)
        return error_set(error, SKULK_INVALID, "the bounds have no area");

    level->has_room = true;
    level->room = room;
    return SKULK_OK;
}

box3 level_floor_bounds(const skulk_level *level) {
    box3 bounds = EMPTY_BOX3;
    for (uint32_t i = 0; i < level->shapes.count; i++) {
        const level_shape *shape = &level->shapes.items[i];
        if (!shape_kind_is_floor(shape->kind)) continue;

        const vec3 *points = level_shape_points(level, shape);
        for (uint32_t k = 0; k < shape->count; k++) bounds = box3_with(bounds, points[k]);
    }

    for (uint32_t i = 0; i < level->grids.count; i++) {
        const level_grid *grid = &level->grids.items[i];
        vec3 far_corner = {grid->origin.x + grid->width * grid->cell_width,
                           grid->origin.y + grid->depth * grid->cell_depth, grid->origin.z};
        bounds = box3_with(box3_with(bounds, grid->origin), far_corner);
    }
    return bounds;
}

// Spawns.

static skulk_status check_spawn(const skulk_level *level, const skulk_spawn *spawn, skulk_error *error) {
    if (spawn->has_body) TRY(check_level_point(swap_axes(level->up, spawn->at), "spawn", 1, error));
    if (spawn->field_count > 0 && !spawn->fields)
        return error_set(error, SKULK_INVALID, "the spawn's fields are NULL");

    for (size_t i = 0; i < spawn->field_count; i++)
        if (spawn->fields[i].key.kind != SKULK_STRING)
            return error_set(error, SKULK_INVALID, "field %zu of the spawn has %s for a name", i + 1,
                             value_kind_name(spawn->fields[i].key.kind));
    return SKULK_OK;
}

/// `value` must be a copy made by value_copy, which limits its nesting and so this recursion.
static bool holds_agent(const skulk_value *value) {
    if (value->kind != SKULK_TABLE) return value->kind == SKULK_AGENT;

    for (size_t i = 0; i < value->as.table.count; i++)
        if (holds_agent(&value->as.table.entries[i].key) || holds_agent(&value->as.table.entries[i].value))
            return true;
    return false;
}

/// Appends a spawn whose fields have been copied already. On failure the caller frees it.
static skulk_status store_spawn(skulk_level *level, level_spawn *stored, skulk_error *error) {
    if (holds_agent(&stored->fields))
        return error_set(error, SKULK_INVALID,
                         "the spawn's fields hold an agent, which belongs to a world and not to a level");

    skulk_spawn *spawn = &stored->spawn;
    if (!copy_optional_text(&level->memory, spawn->behaviour, &stored->behaviour))
        return error_no_memory(error);
    if (!copy_optional_text(&level->memory, spawn->tag, &stored->tag)) return error_no_memory(error);

    // From here on it points to the level's copies, and not into the host's memory.
    spawn->behaviour = stored->behaviour;
    spawn->tag = stored->tag;
    spawn->fields = stored->fields.as.table.entries;
    spawn->field_count = stored->fields.as.table.count;
    if (!spawn->has_body) spawn->at = (vec3){0, 0, 0};

    return array_push(&level->memory, &level->spawns, *stored) ? SKULK_OK : error_no_memory(error);
}

skulk_status skulk_level_add_spawn(skulk_level *level, const skulk_spawn *spawn, skulk_error *error) {
    if (!level || !spawn) return error_set(error, SKULK_INVALID, "%s is NULL", level ? "spawn" : "level");
    level_spawn stored = {0};
    skulk_spawn_init(&stored.spawn);
    TRY(options_read(&stored.spawn, sizeof stored.spawn, spawn, "skulk_spawn_init", error));
    TRY(check_spawn(level, &stored.spawn, error));

    skulk_value fields = skulk_table(stored.spawn.fields, stored.spawn.field_count);
    TRY(value_copy(&level->memory, &fields, "the spawn's fields", &stored.fields, error));

    skulk_status status = store_spawn(level, &stored, error);
    if (status != SKULK_OK) free_spawn(&level->memory, &stored);
    return status;
}

size_t skulk_level_spawn_count(const skulk_level *level) { return level ? level->spawns.count : 0; }

const skulk_spawn *skulk_level_spawn(const skulk_level *level, size_t index) {
    return index < skulk_level_spawn_count(level) ? &level->spawns.items[index].spawn : NULL;
}
