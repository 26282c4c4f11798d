// Writes a level in the `.skulk` format. Points are stored in the level's own axes, as the host gave them.
#include "base/error.h"
#include "base/value.h"
#include "level/baked_format.h"

static void write_shape(writer *out, const skulk_level *level, const level_shape *shape) {
    write_u8(out, baked_shape_kind(shape->kind));
    if (shape->kind == SHAPE_AREA) {
        write_text(out, shape->name);
        write_f64(out, shape->cost);
    }

    const vec3 *points = level_shape_points(level, shape);
    write_u32(out, shape->count);
    for (uint32_t i = 0; i < shape->count; i++) write_vec3(out, swap_axes(level->up, points[i]));
}

static void write_grid(writer *out, const level_grid *grid, skulk_up up) {
    write_u32(out, grid->width);
    write_u32(out, grid->depth);
    write_vec3(out, swap_axes(up, grid->origin));
    write_f64(out, grid->cell_width);
    write_f64(out, grid->cell_depth);

    size_t count = level_grid_cell_count(grid);
    for (size_t first = 0; first < count; first += BAKED_CELLS_PER_BYTE) {
        unsigned packed = 0;
        for (size_t i = 0; i < BAKED_CELLS_PER_BYTE && first + i < count; i++)
            packed |= (unsigned)grid->cells[first + i] << (BAKED_CELL_BITS * i);
        write_u8(out, (uint8_t)packed);
    }
}

static void write_link(writer *out, const level_link *link, skulk_up up) {
    write_text(out, link->name);
    write_text(out, link->action);
    write_vec3(out, swap_axes(up, link->from));
    write_vec3(out, swap_axes(up, link->to));
    write_f64(out, link->cost);
    write_u8(out, link->both_ways);
}

static void write_capacities(writer *out, const skulk_level *level) {
    bool has_any = false;
    for (uint32_t i = 0; i < level->links.count; i++) has_any |= level->links.items[i].capacity > 0;
    if (!has_any) return;

    write_raw(out, BAKED_EXTRA_CAPACITIES, BAKED_EXTRA_NAME_SIZE);
    write_u32(out, level->links.count * (uint32_t)sizeof(uint32_t));
    for (uint32_t i = 0; i < level->links.count; i++) write_u32(out, level->links.items[i].capacity);
}

static void write_former(writer *out, const skulk_level *level) {
    if (!level->former.exists) return;

    write_raw(out, BAKED_EXTRA_FORMER, BAKED_EXTRA_NAME_SIZE);
    write_u32(out, sizeof(uint64_t));
    write_u64(out, level_former_fingerprint(level));
}

static void write_room(writer *out, const skulk_level *level) {
    if (!level->has_room) return;

    write_raw(out, BAKED_EXTRA_ROOM, BAKED_EXTRA_NAME_SIZE);
    write_u32(out, 2 * POINT_SIZE);
    write_vec3(out, swap_axes(level->up, level->room.low));
    write_vec3(out, swap_axes(level->up, level->room.high));
}

static void write_spawn(writer *out, const level_spawn *spawn) {
    write_u8(out, spawn->spawn.has_body);
    write_vec3(out, spawn->spawn.at);
    write_text(out, spawn->behaviour);
    write_text(out, spawn->tag);
    value_write(out, &spawn->fields);
}

void level_write(const skulk_level *level, writer *out) {
    write_header(out, BAKED_MAGIC, BAKED_VERSION);
    write_u8(out, baked_up(level->up));
    write_f64(out, level->max_climb);

    write_u32(out, level->shapes.count);
    for (uint32_t i = 0; i < level->shapes.count; i++) write_shape(out, level, &level->shapes.items[i]);

    write_u32(out, level->grids.count);
    for (uint32_t i = 0; i < level->grids.count; i++) write_grid(out, &level->grids.items[i], level->up);

    write_u32(out, level->links.count);
    for (uint32_t i = 0; i < level->links.count; i++) write_link(out, &level->links.items[i], level->up);

    write_u32(out, level->spawns.count);
    for (uint32_t i = 0; i < level->spawns.count; i++) write_spawn(out, &level->spawns.items[i]);

    write_capacities(out, level);
    write_room(out, level);
    write_former(out, level);
}

skulk_status skulk_level_bake(const skulk_level *level, skulk_bytes *out, skulk_error *error) {
    if (!level || !out) return error_set(error, SKULK_INVALID, "%s is NULL", level ? "out" : "level");
    *out = (skulk_bytes){0};

    writer file = {.memory = &level->memory};
    level_write(level, &file);
    return writer_finish(&file, out, error);
}
