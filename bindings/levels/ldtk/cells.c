// The cells of a level's layers. The whole level is floor, less the walls and pits that they hold. Those of
// layers whose cells fit the level are marked in its grid. All others, and areas, become boxes.
#include "levels/ldtk/ldtk.h"

#ifdef SKULK_WITH_CJSON

#include "platform/number.h"

#include <inttypes.h>
#include <string.h>

#define SEPARATORS ", \t\r\n"

// The cells of one layer, row by row. 0 is an empty one.
typedef struct layer_cells {
    uint32_t *numbers;
    int64_t columns, rows;
} layer_cells;

// Decoding.

static skulk_status decode_int_grid(const level_reader *reader, const ldtk_layer *layer, layer_cells *cells) {
    location where = ldtk_where(layer->item);
    const char *name = layer->definition->name;
    if (!json_member(layer->item.json, "intGridCsv"))
        return unsupported(reader, where,
                           "layer \"%.100s\" has no intGridCsv; save the project with LDtk 0.8 or later",
                           name);

    const char *text = ldtk_text(layer->item, "intGridCsv");
    int64_t wanted = cells->columns * cells->rows;
    int64_t count = 0;
    for (text += strspn(text, SEPARATORS); *text; text += strspn(text, SEPARATORS), count++) {
        size_t length = strcspn(text, SEPARATORS);
        int64_t number;
        if (!number_parse_integer(text, length, &number) || number < 0 || number > INT32_MAX)
            return bad_data(reader, where,
                            "cell %" PRId64 " of layer \"%.100s\" must be a whole number from 0 up",
                            count + 1, name);
        if (count < wanted) cells->numbers[count] = (uint32_t)number;
        text += length;
    }

    if (count == wanted) return SKULK_OK;
    return bad_data(reader, where, "layer \"%.100s\" has %" PRId64 " cells, and its size calls for %" PRId64,
                    name, count, wanted);
}

// A layer of tiles defines no values, so any number but 0 will do for a cell that holds one.
static skulk_status decode_tiles(const level_reader *reader, const ldtk_layer *layer, const char *key,
                                 layer_cells *cells) {
    FOR_EACH_ITEM(tile, layer->item, key) {
        vec2 at;
        TRY(ldtk_pair(reader, tile, "px", &at));
        double x = floor(at.x / layer->cell_size);
        double y = floor(at.y / layer->cell_size);
        bool is_inside = x >= 0 && y >= 0 && x < (double)cells->columns && y < (double)cells->rows;
        if (is_inside) cells->numbers[(int64_t)y * cells->columns + (int64_t)x] = UINT32_MAX;
    }
    return SKULK_OK;
}

static skulk_status count_cells(ldtk_project *project, const ldtk_layer *layer, layer_cells *cells) {
    TRY(ldtk_integer(project->reader, layer->item, "__cWid", 0, &cells->columns));
    TRY(ldtk_integer(project->reader, layer->item, "__cHei", 0, &cells->rows));

    project->cell_count += cells->columns * cells->rows;
    if (project->cell_count <= READ_MAX_CELLS) return SKULK_OK;
    return past_limit(project->reader, ldtk_where(layer->item),
                      "past the limit of %" PRId64 " cells in all layers", READ_MAX_CELLS);
}

// The numbers are the caller's to free, even after a failure.
static skulk_status decode(ldtk_project *project, const ldtk_layer *layer, layer_cells *cells) {
    const level_reader *reader = project->reader;
    TRY(count_cells(project, layer, cells));
    cells->numbers =
        memory_zeroed(reader->memory, (size_t)(cells->columns * cells->rows), sizeof *cells->numbers);
    if (!cells->numbers) return no_memory_at(reader, ldtk_where(layer->item));

    if (layer->definition->is_int_grid) return decode_int_grid(reader, layer, cells);
    TRY(decode_tiles(reader, layer, "gridTiles", cells));
    return decode_tiles(reader, layer, "autoLayerTiles", cells);
}

// The level's grid.

static bool fits_level(const ldtk_level *level, const ldtk_layer *layer, const layer_cells *cells) {
    bool is_in_place = layer->origin.x == level->origin.x && layer->origin.y == level->origin.y;
    bool covers_it = (double)cells->columns * layer->cell_size == level->size.x &&
                     (double)cells->rows * layer->cell_size == level->size.y;
    return is_in_place && covers_it && (!level->cells || level->cell_size == layer->cell_size);
}

static skulk_status make_grid(ldtk_project *project, ldtk_level *level, const ldtk_layer *layer,
                              const layer_cells *cells) {
    size_t count = (size_t)(cells->columns * cells->rows);
    level->cells = arena_take(&project->arena, count, 1);
    if (!level->cells) return no_memory_at(project->reader, ldtk_where(level->item));

    memset(level->cells, SKULK_CELL_FLOOR, count);
    level->columns = cells->columns;
    level->rows = cells->rows;
    level->cell_size = layer->cell_size;
    return SKULK_OK;
}

// Moves a layer's walls and pits into the grid. A wall stays one, whatever other layers hold.
static void mark_grid(ldtk_level *level, const ldtk_layer *layer, layer_cells *cells) {
    for (int64_t i = 0; i < cells->columns * cells->rows; i++) {
        if (cells->numbers[i] == 0) continue;
        grid_value *value = ldtk_find_value(layer->definition, cells->numbers[i]);
        if (!role_blocks(value->role)) continue;

        if (level->cells[i] != SKULK_CELL_WALL)
            level->cells[i] = value->role == AS_WALL ? SKULK_CELL_WALL : SKULK_CELL_PIT;
        value->cell_count++;
        cells->numbers[i] = 0;
    }
}

// Notes the walls and pits of a layer that does not fit the grid, so that entities inside them can be told.
static skulk_status note_blocked_cells(ldtk_project *project, ldtk_layer *layer, const layer_cells *cells) {
    layer->columns = cells->columns;
    layer->rows = cells->rows;
    layer->is_blocked = arena_take(&project->arena, (size_t)(cells->columns * cells->rows), sizeof(bool));
    if (!layer->is_blocked) return no_memory_at(project->reader, ldtk_where(layer->item));

    for (int64_t i = 0; i < cells->columns * cells->rows; i++) {
        level_role role =
            cells->numbers[i] ? ldtk_find_value(layer->definition, cells->numbers[i])->role : AS_NOTHING;
        layer->is_blocked[i] = role_blocks(role);
    }
    return SKULK_OK;
}

static bool is_blocked_by(const ldtk_layer *layer, vec2 point) {
    double x = floor((point.x - layer->origin.x) / layer->cell_size);
    double y = floor((point.y - layer->origin.y) / layer->cell_size);
    bool is_inside = x >= 0 && y >= 0 && x < (double)layer->columns && y < (double)layer->rows;
    return is_inside && layer->is_blocked[(int64_t)y * layer->columns + (int64_t)x];
}

bool ldtk_is_on_floor(const ldtk_level *level, vec2 point) {
    for (size_t i = 0; i < level->layer_count; i++)
        if (is_blocked_by(&level->layers[i], point)) return false;

    vec2 at = vec2_sub(point, level->origin);
    bool is_inside = at.x >= 0 && at.y >= 0 && at.x < level->size.x && at.y < level->size.y;
    if (!is_inside || !level->cells) return is_inside;

    int64_t cell = (int64_t)(at.y / level->cell_size) * level->columns + (int64_t)(at.x / level->cell_size);
    return level->cells[cell] == SKULK_CELL_FLOOR;
}

// Boxes.

skulk_status ldtk_add_box(ldtk_project *project, location where, const grid_value *value, vec2 low,
                          vec2 high) {
    if (value->role == AS_NOTHING || low.x >= high.x || low.y >= high.y) return SKULK_OK;

    const level_reader *reader = project->reader;
    skulk_vec corners[] = {{low.x, low.y, SKULK_GROUND},
                           {high.x, low.y, SKULK_GROUND},
                           {high.x, high.y, SKULK_GROUND},
                           {low.x, high.y, SKULK_GROUND}};
    if (value->role == AS_WALL) return reader_add_wall(reader, where, corners, COUNT_OF(corners));
    if (value->role == AS_PIT) return reader_add_pit(reader, where, corners, COUNT_OF(corners));
    return reader_add_area(reader, where, value->area_name, value->area_cost, corners, COUNT_OF(corners));
}

static int64_t count_alike(const uint32_t *numbers, int64_t most, uint32_t number) {
    int64_t count = 0;
    while (count < most && numbers[count] == number) count++;
    return count;
}

// The top left corner of a cell, or the nearest point of the level, since a layer may reach past that.
static vec2 cell_corner(const ldtk_level *level, const ldtk_layer *layer, int64_t x, int64_t y) {
    vec2 end = vec2_add(level->origin, level->size);
    return (vec2){clamp(layer->origin.x + (double)x * layer->cell_size, level->origin.x, end.x),
                  clamp(layer->origin.y + (double)y * layer->cell_size, level->origin.y, end.y)};
}

// Adds the widest box of equal cells that starts at this one, as far down as it goes, and empties its cells.
static skulk_status take_box(ldtk_project *project, const ldtk_level *level, const ldtk_layer *layer,
                             layer_cells *cells, int64_t x, int64_t y) {
    uint32_t number = cells->numbers[y * cells->columns + x];
    int64_t width = count_alike(&cells->numbers[y * cells->columns + x], cells->columns - x, number);

    int64_t bottom = y;
    for (; bottom < cells->rows; bottom++) {
        uint32_t *row = &cells->numbers[bottom * cells->columns + x];
        if (count_alike(row, width, number) < width) break;
        memset(row, 0, (size_t)width * sizeof *row);
    }

    grid_value *value = ldtk_find_value(layer->definition, number);
    value->cell_count += width * (bottom - y);
    return ldtk_add_box(project, ldtk_where(layer->item), value, cell_corner(level, layer, x, y),
                        cell_corner(level, layer, x + width, bottom));
}

// Levels.

static skulk_status add_layer(ldtk_project *project, ldtk_level *level, ldtk_layer *layer,
                              layer_cells *cells) {
    TRY(decode(project, layer, cells));
    if (layer->definition->blocks && fits_level(level, layer, cells)) {
        if (!level->cells) TRY(make_grid(project, level, layer, cells));
        mark_grid(level, layer, cells);
    } else if (layer->definition->blocks) {
        TRY(note_blocked_cells(project, layer, cells));
    }

    for (int64_t i = 0; i < cells->columns * cells->rows; i++)
        if (cells->numbers[i] != 0)
            TRY(take_box(project, level, layer, cells, i % cells->columns, i / cells->columns));
    return SKULK_OK;
}

// A level in which no layer has made a grid is a grid of one cell.
static skulk_status add_floor(const level_reader *reader, const ldtk_level *level) {
    static const uint8_t open_cell = SKULK_CELL_FLOOR;
    skulk_grid grid = {.cells = &open_cell,
                       .width = 1,
                       .depth = 1,
                       .cell_width = level->size.x,
                       .cell_depth = level->size.y};
    if (level->cells)
        grid = (skulk_grid){.cells = level->cells,
                            .width = (size_t)level->columns,
                            .depth = (size_t)level->rows,
                            .cell_width = level->cell_size,
                            .cell_depth = level->cell_size};
    grid.origin = reader_point(reader, (skulk_vec){level->origin.x, level->origin.y, SKULK_GROUND});

    skulk_status status = skulk_level_add_grid(reader->level, &grid, reader->error);
    return reader_locate_error(reader, ldtk_where(level->item), status);
}

skulk_status ldtk_add_cells(ldtk_project *project, ldtk_level *level) {
    // The layers go from the bottom up, since a later area lies over an earlier.
    for (size_t i = level->layer_count; i-- > 0;) {
        ldtk_layer *layer = &level->layers[i];
        layer_definition *definition = layer->definition;
        if (!definition->is_int_grid && !definition->blocks) {
            definition->other.cell_count += (int64_t)ldtk_count(layer->item, "gridTiles");
            continue;
        }

        layer_cells cells = {0};
        skulk_status status = add_layer(project, level, layer, &cells);
        memory_free(project->reader->memory, cells.numbers);
        TRY(status);
    }
    return add_floor(project->reader, level);
}

#endif
