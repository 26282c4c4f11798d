// Gives the level its floor. An orthogonal map is a grid, and any other has a face for each cell.
#include "levels/tiled/tiled.h"

#include <inttypes.h>
#include <string.h>

static skulk_status add_grid(const tiled_map *map, location where, const floor_grid *grid) {
    const level_reader *reader = map->reader;
    vec2 origin = projection_cell_corner(&map->projection, grid->box.left, grid->box.top);
    skulk_grid floor = {
        .cells = grid->cells,
        .width = (size_t)box_width(grid->box),
        .depth = (size_t)box_height(grid->box),
        .origin = reader_point(reader, (skulk_vec){origin.x, origin.y, SKULK_GROUND}),
        .cell_width = map->tile_width,
        .cell_depth = map->tile_height,
    };
    return reader_locate_error(reader, where, skulk_level_add_grid(reader->level, &floor, reader->error));
}

// A cell is added as a face, and not as a floor's outline, since the level drops the edges that faces share
// before it triangulates them.
static skulk_status add_cell(const tiled_map *map, location where, int64_t x, int64_t y, skulk_cell cell) {
    static const uint32_t indices[MOST_CELL_CORNERS] = {0, 1, 2, 3, 4, 5};
    const level_reader *reader = map->reader;
    skulk_vec corners[MOST_CELL_CORNERS];
    uint32_t count = projection_cell_outline(&map->projection, x, y, (vec2){0}, corners);
    if (cell == SKULK_CELL_PIT) return reader_add_pit(reader, where, corners, count);

    for (uint32_t i = 0; i < count; i++)
        corners[i] = reader_point(reader, (skulk_vec){corners[i].x, corners[i].y, 0});
    skulk_faces face = {corners, count, indices, &count, 1};
    return reader_locate_error(reader, where, skulk_level_add_faces(reader->level, &face, reader->error));
}

static skulk_status add_cells(const tiled_map *map, location where, const floor_grid *grid) {
    cell_box box = grid->box;
    if (box_area(box) > TILED_MAX_SLANTED_CELLS)
        return past_limit(map->reader, where,
                          "the map is %" PRId64 " by %" PRId64
                          " tiles, and the limit is %d unless it is orthogonal",
                          box_width(box), box_height(box), TILED_MAX_SLANTED_CELLS);

    const uint8_t *cell = grid->cells;
    for (int64_t y = box.top; y < box.bottom; y++)
        for (int64_t x = box.left; x < box.right; x++, cell++)
            if (*cell != SKULK_CELL_WALL) TRY(add_cell(map, where, x, y, (skulk_cell)*cell));
    return SKULK_OK;
}

skulk_status tiled_add_floor(const tiled_map *map, const floor_grid *grid) {
    location where = whole_file(map->root->where.path);
    if (!memchr(grid->cells, SKULK_CELL_FLOOR, (size_t)box_area(grid->box))) {
        char names[LAYER_NAMES_SIZE];
        return bad_data(map->reader, where, "the level has no floor: every cell is a wall (layers: %s)",
                        tiled_layer_names(map, names));
    }

    bool is_grid = map->projection.orientation == MAP_ORTHOGONAL;
    return is_grid ? add_grid(map, where, grid) : add_cells(map, where, grid);
}
