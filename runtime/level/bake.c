// The `.skulk` format, laid out in docs/navigation.md. Reading goes through the calls that build a level, so
// a file is checked just as a host's shapes are.
#include "base/error.h"
#include "base/value.h"
#include "level/level.h"

#define MAGIC "SKULKLVL"
enum { VERSION = 1, CELLS_PER_BYTE = 4, EXTRA_NAME_SIZE = 4 };

static void write_shapes(writer *out, const skulk_level *level) {
    write_u32(out, level->shapes.count);
    for (uint32_t i = 0; i < level->shapes.count; i++) {
        const level_shape *shape = &level->shapes.items[i];
        write_u8(out, (uint8_t)shape->kind);
        if (shape->kind == SHAPE_AREA) {
            write_text(out, shape->name);
            write_f64(out, shape->cost);
        }
        write_u32(out, shape->count);
        for (uint32_t k = 0; k < shape->count; k++)
            write_vec3(out, swap_axes(level->up, level->points.items[shape->first + k]));
    }
}

static void write_grid(writer *out, const level_grid *grid, skulk_up up) {
    write_u32(out, grid->width);
    write_u32(out, grid->depth);
    write_vec3(out, swap_axes(up, grid->origin));
    write_f64(out, grid->cell_width);
    write_f64(out, grid->cell_depth);
    size_t count = (size_t)grid->width * grid->depth;
    for (size_t i = 0; i < count; i += CELLS_PER_BYTE) {
        unsigned packed = 0;
        for (size_t k = 0; k < CELLS_PER_BYTE && i + k < count; k++)
            packed |= (unsigned)grid->cells[i + k] << (2 * k);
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

static void write_spawn(writer *out, const level_spawn *spawn) {
    write_u8(out, spawn->spawn.has_body);
    write_vec3(out, spawn->spawn.at);
    write_text(out, spawn->behaviour);
    write_text(out, spawn->tag);
    value_write(out, &spawn->fields);
}

skulk_status skulk_level_bake(const skulk_level *level, skulk_bytes *out, skulk_error *error) {
    if (!level || !out) return error_set(error, SKULK_INVALID, "%s is NULL", level ? "out" : "level");
    *out = (skulk_bytes){0};
    writer file = {.memory = &level->memory};
    write_header(&file, MAGIC, VERSION);
    write_u8(&file, (uint8_t)level->up);
    write_f64(&file, level->max_climb);
    write_shapes(&file, level);
    write_u32(&file, level->grids.count);
    for (uint32_t i = 0; i < level->grids.count; i++) write_grid(&file, &level->grids.items[i], level->up);
    write_u32(&file, level->links.count);
    for (uint32_t i = 0; i < level->links.count; i++) write_link(&file, &level->links.items[i], level->up);
    write_u32(&file, level->spawns.count);
    for (uint32_t i = 0; i < level->spawns.count; i++) write_spawn(&file, &level->spawns.items[i]);
    return writer_finish(&file, out, error);
}

static bool read_flag(reader *in) {
    uint8_t flag = read_u8(in);
    return read_check(in, flag <= 1) && flag;
}

static skulk_status read_shape(reader *in, skulk_level *level, skulk_error *error) {
    uint8_t kind = read_u8(in);
    const char *name = kind == SHAPE_AREA ? read_text(in) : NULL;
    double cost = kind == SHAPE_AREA ? read_f64(in) : 1;
    uint32_t count = read_count(in, POINT_SIZE);
    if (!read_check(in, kind < SHAPE_KINDS)) return SKULK_BAD_DATA;
    vec3 *points = memory_take(&level->memory, count, sizeof *points);
    if (!points) return error_no_memory(error);
    for (uint32_t i = 0; i < count; i++) points[i] = read_vec3(in);
    skulk_status status =
        level_add_shape(level, (shape_kind)kind, (skulk_shape){points, count}, name, cost, error);
    memory_free(&level->memory, points);
    return status;
}

static skulk_status read_grid(reader *in, skulk_level *level, skulk_error *error) {
    skulk_grid grid;
    grid.width = read_u32(in);
    grid.depth = read_u32(in);
    grid.origin = read_vec3(in);
    grid.cell_width = read_finite(in);
    grid.cell_depth = read_finite(in);
    if (!read_check(in, (uint64_t)grid.width * grid.depth <= MOST_GRID_CELLS)) return SKULK_BAD_DATA;
    size_t count = grid.width * grid.depth;
    const uint8_t *packed = read_raw(in, (count + CELLS_PER_BYTE - 1) / CELLS_PER_BYTE);
    if (!packed) return SKULK_BAD_DATA;
    uint8_t *cells = memory_take(&level->memory, count, 1);
    if (!cells) return error_no_memory(error);
    for (size_t i = 0; i < count; i++)
        cells[i] = packed[i / CELLS_PER_BYTE] >> (2 * (i % CELLS_PER_BYTE)) & 3;
    grid.cells = cells;
    skulk_status status = skulk_level_add_grid(level, &grid, error);
    memory_free(&level->memory, cells);
    return status;
}

static skulk_status read_link(reader *in, skulk_level *level, skulk_error *error) {
    skulk_link link;
    skulk_link_init(&link);
    link.name = read_text(in);
    link.action = read_text(in);
    link.from = read_vec3(in);
    link.to = read_vec3(in);
    link.cost = read_f64(in);
    link.both_ways = read_flag(in);
    return skulk_level_add_link(level, &link, error);
}

static skulk_status read_spawn(reader *in, skulk_level *level, skulk_error *error) {
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.has_body = read_flag(in);
    spawn.at = read_vec3(in);
    spawn.behaviour = read_text(in);
    spawn.tag = read_text(in);
    skulk_value fields;
    if (!value_read(&level->memory, in, 0, &fields)) return error_no_memory(error);
    skulk_status status = SKULK_BAD_DATA;
    if (read_check(in, fields.kind == SKULK_TABLE)) {
        spawn.fields = fields.as.table.entries;
        spawn.field_count = fields.as.table.count;
        status = skulk_level_add_spawn(level, &spawn, error);
    }
    value_free(&level->memory, &fields);
    return status;
}

static skulk_status read_lists(reader *in, skulk_level *level, skulk_error *error) {
    skulk_status (*const readers[])(reader *, skulk_level *, skulk_error *) = {read_shape, read_grid,
                                                                               read_link, read_spawn};
    for (size_t list = 0; list < COUNT_OF(readers); list++)
        for (uint32_t left = read_count(in, 1); left > 0 && !in->failed; left--)
            TRY(readers[list](in, level, error));
    // Extras are what a later Skulk may add for itself, and this one can do without.
    while (in->left > 0 && read_raw(in, EXTRA_NAME_SIZE)) read_raw(in, read_u32(in));
    return in->failed ? SKULK_BAD_DATA : SKULK_OK;
}

skulk_status skulk_level_unbake(const void *data, size_t size, const skulk_allocator *allocator,
                                skulk_level **out, skulk_error *error) {
    if (!out) return error_set(error, SKULK_INVALID, "out is NULL");
    *out = NULL;
    reader in;
    uint32_t version;
    TRY(reader_open(&in, data, size, MAGIC, VERSION, "baked level", &version, error));
    skulk_level_options options;
    skulk_level_options_init(&options);
    if (allocator) options.allocator = *allocator;
    options.up = read_flag(&in) ? SKULK_UP_Y : SKULK_UP_Z;
    options.max_climb = read_finite(&in);
    skulk_error cause = {0};
    skulk_status status = skulk_level_create(&options, out, &cause);
    if (status == SKULK_OK) status = read_lists(&in, *out, &cause);
    if (status == SKULK_OK) return SKULK_OK;
    skulk_level_destroy(*out);
    *out = NULL;
    if (status == SKULK_NO_MEMORY) return error_no_memory(error);
    return error_set(error, SKULK_BAD_DATA, "the baked level is damaged: %s",
                     in.failed ? "it holds what Skulk never writes" : cause.message);
}
