// Reads a level in the `.skulk` format. Everything goes in through the calls that build a level, so a file is
// checked just as a host's shapes are.
#include "base/error.h"
#include "base/value.h"
#include "level/baked_format.h"

#include <string.h>

/// Fails the reader unless the byte is 0 or 1.
static bool read_baked_flag(reader *in) {
    uint8_t flag = read_u8(in);
    return read_check(in, flag <= 1) && flag;
}

static skulk_status read_shape(reader *in, skulk_level *level, skulk_error *error) {
    shape_kind kind = SHAPE_FLOOR;
    if (!read_check(in, shape_kind_from_baked(read_u8(in), &kind))) return SKULK_BAD_DATA;

    const char *name = NULL;
    double cost = 1;
    if (kind == SHAPE_AREA) {
        name = read_text(in);
        cost = read_f64(in);
    }
    uint32_t count = read_count(in, POINT_SIZE);
    if (in->failed) return SKULK_BAD_DATA;

    vec3 *points = memory_take(&level->memory, count, sizeof *points);
    if (!points) return error_no_memory(error);
    for (uint32_t i = 0; i < count; i++) points[i] = read_vec3(in);

    skulk_status status = level_add_shape(level, kind, (skulk_shape){points, count}, name, cost, error);
    memory_free(&level->memory, points);
    return status;
}

static uint8_t unpack_cell(const uint8_t *packed, size_t index) {
    size_t shift = BAKED_CELL_BITS * (index % BAKED_CELLS_PER_BYTE);
    return packed[index / BAKED_CELLS_PER_BYTE] >> shift & BAKED_CELL_MASK;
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
    const uint8_t *packed = read_raw(in, (count + BAKED_CELLS_PER_BYTE - 1) / BAKED_CELLS_PER_BYTE);
    if (!packed) return SKULK_BAD_DATA;

    uint8_t *cells = memory_take(&level->memory, count, 1);
    if (!cells) return error_no_memory(error);
    for (size_t i = 0; i < count; i++) cells[i] = unpack_cell(packed, i);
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
    link.both_ways = read_baked_flag(in);
    return skulk_level_add_link(level, &link, error);
}

static skulk_status read_spawn(reader *in, skulk_level *level, skulk_error *error) {
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.has_body = read_baked_flag(in);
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

typedef skulk_status item_reader(reader *in, skulk_level *level, skulk_error *error);

static skulk_status read_list(reader *in, item_reader *read_item, skulk_level *level, skulk_error *error) {
    uint32_t count = read_count(in, 1);
    for (uint32_t i = 0; i < count && !in->failed; i++) TRY(read_item(in, level, error));
    return SKULK_OK;
}

/// False if it is damaged.
static bool read_capacities(reader extra, skulk_level *level) {
    if (extra.left != level->links.count * sizeof(uint32_t)) return false;
    for (uint32_t i = 0; i < level->links.count; i++) level->links.items[i].capacity = read_u32(&extra);
    return true;
}

/// The tables are checked only when a world is made of the level. False if memory runs out.
static bool keep_path_tables(reader extra, skulk_level *level) {
    if (!array_reserve(&level->memory, &level->path_tables, extra.left)) return false;
    if (extra.left > 0) memcpy(level->path_tables.items, extra.at, extra.left);
    level->path_tables.count = (uint32_t)extra.left;
    return true;
}

/// False if it is damaged.
static bool read_room(reader extra, skulk_level *level) {
    vec3 low = read_vec3(&extra);
    vec3 high = read_vec3(&extra);
    return !extra.failed && skulk_level_set_bounds(level, low, high, NULL) == SKULK_OK;
}

/// False if it is damaged.
static bool read_former(reader extra, skulk_level *level) {
    if (extra.left != sizeof(uint64_t)) return false;

    level_set_former(level, (former_level){.hash = read_u64(&extra)});
    return true;
}

static bool is_named(const void *name, const char *wanted) {
    return memcmp(name, wanted, BAKED_EXTRA_NAME_SIZE) == 0;
}

/// Extras are what a Skulk that does not know them can do without, so any that is unknown is skipped.
static skulk_status read_extras(reader *in, skulk_level *level, skulk_error *error) {
    while (in->left > 0) {
        const void *name = read_raw(in, BAKED_EXTRA_NAME_SIZE);
        reader extra = read_sized(in);
        if (in->failed) break;

        if (is_named(name, BAKED_EXTRA_CAPACITIES)) read_check(in, read_capacities(extra, level));
        if (is_named(name, BAKED_EXTRA_FORMER)) read_check(in, read_former(extra, level));
        if (is_named(name, BAKED_EXTRA_ROOM)) read_check(in, read_room(extra, level));
        if (is_named(name, BAKED_EXTRA_PATH_TABLES) && !keep_path_tables(extra, level))
            return error_no_memory(error);
    }
    return SKULK_OK;
}

static skulk_status read_contents(reader *in, skulk_level *level, skulk_error *error) {
    TRY(read_list(in, read_shape, level, error));
    TRY(read_list(in, read_grid, level, error));
    TRY(read_list(in, read_link, level, error));
    TRY(read_list(in, read_spawn, level, error));
    TRY(read_extras(in, level, error));
    return in->failed ? SKULK_BAD_DATA : SKULK_OK;
}

skulk_status skulk_level_unbake(const void *data, size_t size, const skulk_allocator *allocator,
                                skulk_level **out, skulk_error *error) {
    if (!out) return error_set(error, SKULK_INVALID, "out is NULL");
    *out = NULL;

    reader in;
    uint32_t version;
    TRY(reader_open(&in, data, size, BAKED_MAGIC, BAKED_VERSION, "baked level", &version, error));

    skulk_level_options options;
    skulk_level_options_init(&options);
    if (allocator) options.allocator = *allocator;
    options.up = read_baked_flag(&in) == BAKED_Y_UP ? SKULK_UP_Y : SKULK_UP_Z;
    options.max_climb = read_finite(&in);

    skulk_error cause = {0};
    skulk_status status = skulk_level_create(&options, out, &cause);
    if (status == SKULK_OK) status = read_contents(&in, *out, &cause);
    if (status == SKULK_OK) return SKULK_OK;

    // Skulk bakes only levels that it has accepted, so any refusal but for memory means a damaged file.
    skulk_level_destroy(*out);
    *out = NULL;
    if (status == SKULK_NO_MEMORY) return error_no_memory(error);
    return error_set(error, SKULK_BAD_DATA, "the baked level is damaged: %s",
                     in.failed ? "it holds what Skulk never writes" : cause.message);
}
