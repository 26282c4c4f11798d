// Layers of tiles. The whole map is floor, less the walls and pits that they hold. One that fills a cell of
// the map is marked in its grid, and any other becomes a shape of its own.
#include "levels/tiled/cells.h"
#include "levels/tiled/tiled.h"

#include <inttypes.h>
#include <string.h>

// What a tile does to any cell of one layer.
typedef struct tile_collision {
    uint32_t gid;
    const tile *tile;
    transform to_first_cell; // From the tile's own pixels to the cell at (0, 0).
    skulk_cell fill;         // What the whole cell becomes. It is floor if the tile leaves it alone.
    int64_t *tally;          // The count of its kind in the layer's tally.
} tile_collision;

typedef struct chunk_reader {
    tiled_map *map;
    floor_grid *grid;
    cell_box occupied; // Around all cells that hold a tile.
    index_array gids;  // Room for the chunk at hand.
} chunk_reader;

// Boxes of cells.

static bool box_is_empty(cell_box box) { return box_width(box) == 0; }

static bool box_contains(cell_box box, int64_t x, int64_t y) {
    bool contains_x = x >= box.left && x < box.right;
    bool contains_y = y >= box.top && y < box.bottom;
    return contains_x && contains_y;
}

static void box_extend(cell_box *box, cell_box more) {
    if (box_is_empty(more)) return;
    if (box_is_empty(*box)) *box = more;

    if (more.left < box->left) box->left = more.left;
    if (more.top < box->top) box->top = more.top;
    if (more.right > box->right) box->right = more.right;
    if (more.bottom > box->bottom) box->bottom = more.bottom;
}

static skulk_status check_box(const level_reader *reader, const tree_element *element, cell_box box) {
    if (box_is_empty(box) || box_width(box) <= READ_MAX_CELLS / box_height(box)) return SKULK_OK;

    return past_limit(reader, element->where,
                      "the %s is %" PRId64 " by %" PRId64 " tiles, and the limit is %" PRId64, element->name,
                      box_width(box), box_height(box), READ_MAX_CELLS);
}

skulk_status tiled_read_box(const level_reader *reader, const tree_element *element, cell_box *box) {
    int64_t x = 0;
    int64_t y = 0;
    TRY(element_integer(reader, element, "x", INT32_MIN, INT32_MAX, &x));
    TRY(element_integer(reader, element, "y", INT32_MIN, INT32_MAX, &y));

    // Their range leaves room to add x and y.
    int64_t width = box_width(*box);
    int64_t height = box_height(*box);
    TRY(element_integer(reader, element, "width", 0, INT64_MAX / 2, &width));
    TRY(element_integer(reader, element, "height", 0, INT64_MAX / 2, &height));

    bool is_empty = width == 0 || height == 0;
    *box = is_empty ? (cell_box){0} : (cell_box){x, y, x + width, y + height};
    return check_box(reader, element, *box);
}

// Listing chunks.

static skulk_status add_chunk(tiled_map *map, tile_chunk chunk) {
    location where = chunk.element->where;
    map->tile_count += box_area(chunk.box);
    if (map->tile_count > TILED_MAX_TILES)
        return past_limit(map->reader, where, "past the limit of %d tiles in all layers", TILED_MAX_TILES);

    return reader_push(map->reader, where, &map->chunks, chunk);
}

static bool is_blank(const char *text) { return text[strspn(text, WHITESPACE)] == '\0'; }

skulk_status tiled_list_chunks(tiled_map *map, tiled_layer *layer) {
    // In JSON the layer holds its data itself.
    const tree_element *data = element_child(layer->element, "data");
    if (!data) data = layer->element;

    if (!element_child(data, "chunk")) {
        // An empty layer of an infinite map has no chunks, and no cells either.
        if (map->is_infinite && is_blank(data->text)) return SKULK_OK;

        tile_chunk whole = {.layer = layer, .data = data, .element = data, .box = map->box};
        TRY(tiled_read_box(map->reader, layer->element, &whole.box));
        return add_chunk(map, whole);
    }

    for (const tree_element *child = data->first_child; child; child = child->next) {
        if (!element_is(child, "chunk")) continue;

        tile_chunk chunk = {.layer = layer, .data = data, .element = child};
        TRY(tiled_read_box(map->reader, child, &chunk.box));
        TRY(add_chunk(map, chunk));
    }
    return SKULK_OK;
}

// The grid.

static uint8_t *grid_cell(const floor_grid *grid, int64_t x, int64_t y) {
    cell_box box = grid->box;
    ASSERT(box_contains(box, x, y));
    return &grid->cells[(y - box.top) * box_width(box) + (x - box.left)];
}

// Makes a grid that is all floor. That of an infinite map covers its chunks, if it has any.
static skulk_status make_grid(const tiled_map *map, floor_grid *grid) {
    cell_box box = {0};
    if (map->is_infinite)
        for (uint32_t i = 0; i < map->chunks.count; i++) box_extend(&box, map->chunks.items[i].box);
    if (box_is_empty(box)) box = map->box;

    if (box_is_empty(box))
        return bad_data(map->reader, map->root->where, "the level has no floor: its width or height is 0");
    TRY(check_box(map->reader, map->root, box));

    size_t cell_count = (size_t)box_area(box);
    *grid = (floor_grid){memory_take(map->reader->memory, cell_count, 1), box};
    if (!grid->cells) return no_memory_at(map->reader, map->root->where);
    memset(grid->cells, SKULK_CELL_FLOOR, cell_count);
    return SKULK_OK;
}

// Cuts the grid down, in place, to a box that lies within it.
static void crop_grid(floor_grid *grid, cell_box box) {
    ASSERT(box_contains(grid->box, box.right - 1, box.bottom - 1));

    floor_grid cropped = {grid->cells, box};
    for (int64_t y = box.top; y < box.bottom; y++)
        memmove(grid_cell(&cropped, box.left, y), grid_cell(grid, box.left, y), (size_t)box_width(box));
    *grid = cropped;
}

// The top left corner of the box around a cell, in a layer with this offset.
static skulk_vec cell_corner(const tiled_map *map, vec2 offset, int64_t x, int64_t y) {
    vec2 corner = vec2_add(projection_cell_corner(&map->projection, x, y), offset);
    return (skulk_vec){corner.x, corner.y, SKULK_GROUND};
}

// The walls of tiles.

// Whether the tile has one shape, which `by` takes to exactly the cell at (0, 0).
static bool shape_fills_cell(const tiled_map *map, const tile *tile, transform by) {
    if (tile->shape_count != 1 || map->projection.orientation != MAP_ORTHOGONAL) return false;
    const outline *shape = &tile->shapes[0];
    if (shape->count != 4 || !shape->is_closed) return false;

    // Each point must be another corner of the cell, and each edge one of its sides.
    bool has_corner[2][2] = {{false}};
    for (size_t i = 0; i < 4; i++) {
        skulk_vec point = transform_point(by, shape->points[i]);
        bool is_left_or_right = point.x == 0 || point.x == map->tile_width;
        bool is_top_or_bottom = point.y == 0 || point.y == map->tile_height;
        if (!is_left_or_right || !is_top_or_bottom) return false;

        skulk_vec next = transform_point(by, shape->points[(i + 1) % 4]);
        if (point.x != next.x && point.y != next.y) return false;

        bool *is_seen = &has_corner[point.x != 0][point.y != 0];
        if (*is_seen) return false;
        *is_seen = true;
    }
    return true;
}

static phrase layer_label(const tiled_layer *layer) {
    phrase label = {0};
    phrase_add(&label, "layer \"%.100s\"", element_string(layer->element, "name"));
    return label;
}

static skulk_status find_collision(const tiled_map *map, const tile_chunk *chunk, uint32_t gid,
                                   tile_collision *out) {
    tile_use use;
    TRY(tile_find(map->reader, map->tilesets.items, map->tilesets.count, gid, chunk->element->where, &use));
    use.turns_by_sixths = map->projection.turns_by_sixths;
    const tile *tile = use.tile;

    layer_tally *tally = &chunk->layer->tally;
    if (use.is_past_count && !tally->has_warned_of_tiles) {
        tile_warn_past_count(map->reader, chunk->element->where, layer_label(chunk->layer).text, use, gid);
        tally->has_warned_of_tiles = true;
    }

    // A tile stands on its cell's bottom left corner.
    double width = use.tileset->fits_grid ? map->tile_width : tile->width;
    double height = use.tileset->fits_grid ? map->tile_height : tile->height;
    transform to_bottom = transform_translation(0, map->projection.cell_size.y - height);
    transform to_first_cell = transform_then(tile_transform(use, width, height), to_bottom);

    *out = (tile_collision){gid, tile, to_first_cell, SKULK_CELL_FLOOR, &tally->art_tiles};

    // A tile that has shapes collides by those alone, even in a wall layer.
    if (tile->shape_count > 0) {
        out->tally = &tally->shaped_tiles;
        if (shape_fills_cell(map, tile, to_first_cell)) out->fill = SKULK_CELL_WALL;
    } else if (tile->is_solid) {
        out->tally = &tally->solid_tiles;
        out->fill = SKULK_CELL_WALL;
    } else if (tile->is_pit) {
        out->tally = &tally->pit_tiles;
        out->fill = SKULK_CELL_PIT;
    } else if (chunk->layer->role != AS_NOTHING) {
        out->tally = &tally->filled_cells;
        out->fill = chunk->layer->role == AS_PIT ? SKULK_CELL_PIT : SKULK_CELL_WALL;
    } else if (tile->collision_hint) {
        out->tally = &tally->hinted;
        tally->collision_hint = tile->collision_hint;
    }
    return SKULK_OK;
}

static skulk_status add_filled_shape(tiled_map *map, location where, skulk_cell fill, skulk_vec *corners,
                                     size_t count) {
    TRY(tiled_count_points(map, count, where));
    if (fill == SKULK_CELL_PIT) return reader_add_pit(map->reader, where, corners, count);
    return reader_add_wall(map->reader, where, corners, count);
}

// The cells of a layer with an offset are not those of the grid.
static skulk_status fill_offset_run(tiled_map *map, const tile_chunk *chunk, skulk_cell fill, cell_box run) {
    vec2 offset = chunk->layer->offset;
    if (map->projection.orientation == MAP_ORTHOGONAL) {
        skulk_vec corners[] = {
            cell_corner(map, offset, run.left, run.top),
            cell_corner(map, offset, run.right, run.top),
            cell_corner(map, offset, run.right, run.bottom),
            cell_corner(map, offset, run.left, run.bottom),
        };
        return add_filled_shape(map, chunk->element->where, fill, corners, COUNT_OF(corners));
    }

    for (int64_t x = run.left; x < run.right; x++) {
        skulk_vec corners[MOST_CELL_CORNERS];
        uint32_t count = projection_cell_outline(&map->projection, x, run.top, offset, corners);
        TRY(add_filled_shape(map, chunk->element->where, fill, corners, count));
    }
    return SKULK_OK;
}

// A run is a box of cells in one row that all hold the same gid.
static skulk_status fill_run(chunk_reader *chunks, const tile_chunk *chunk, skulk_cell fill, cell_box run) {
    vec2 offset = chunk->layer->offset;
    if (offset.x != 0 || offset.y != 0) return fill_offset_run(chunks->map, chunk, fill, run);

    // A layer may reach past the map. A wall stays one, whatever other layers hold.
    for (int64_t x = run.left; x < run.right; x++) {
        if (!box_contains(chunks->grid->box, x, run.top)) continue;

        uint8_t *cell = grid_cell(chunks->grid, x, run.top);
        if (*cell != SKULK_CELL_WALL) *cell = (uint8_t)fill;
    }
    return SKULK_OK;
}

static skulk_status add_run_walls(chunk_reader *chunks, const tile_chunk *chunk,
                                  const tile_collision *collision, cell_box run) {
    ASSERT(box_height(run) == 1);
    *collision->tally += box_width(run);
    bool fills_cell = collision->fill != SKULK_CELL_FLOOR;
    if (!fills_cell && collision->tile->shape_count == 0) return SKULK_OK;

    tiled_map *map = chunks->map;
    map->has_walls = true;
    if (fills_cell) return fill_run(chunks, chunk, collision->fill, run);

    for (int64_t x = run.left; x < run.right; x++) {
        skulk_vec corner = cell_corner(map, chunk->layer->offset, x, run.top);
        transform to_cell =
            transform_then(collision->to_first_cell, transform_translation(corner.x, corner.y));
        TRY(tiled_add_tile_walls(map, collision->tile, to_cell, chunk->element->where));
    }
    return SKULK_OK;
}

// `collision` caches the latest tile's collision from one run to the next, since neighbours are often alike.
static skulk_status read_row(chunk_reader *chunks, const tile_chunk *chunk, int64_t y,
                             tile_collision *collision) {
    int64_t width = box_width(chunk->box);
    const uint32_t *gids = chunks->gids.items + (y - chunk->box.top) * width;

    for (int64_t end = 0; end < width;) {
        int64_t start = end;
        uint32_t gid = gids[start];
        while (end < width && gids[end] == gid) end++;
        if (gid_is_empty(gid)) continue;

        if (!collision->tile || collision->gid != gid)
            TRY(find_collision(chunks->map, chunk, gid, collision));
        cell_box run = {chunk->box.left + start, y, chunk->box.left + end, y + 1};
        box_extend(&chunks->occupied, run);
        TRY(add_run_walls(chunks, chunk, collision, run));
    }
    return SKULK_OK;
}

static skulk_status read_chunk(chunk_reader *chunks, const tile_chunk *chunk) {
    const level_reader *reader = chunks->map->reader;
    const char *layer_name = element_string(chunk->layer->element, "name");

    // The decoder needs an address to write to, even for a chunk of no cells.
    size_t count = (size_t)box_area(chunk->box);
    TRY(reader_reserve(reader, chunk->element->where, &chunks->gids, count + 1));
    TRY(cells_decode(reader, layer_name, chunk->data, chunk->element, chunks->gids.items, count));

    tile_collision collision = {0};
    for (int64_t y = chunk->box.top; y < chunk->box.bottom; y++) TRY(read_row(chunks, chunk, y, &collision));
    return SKULK_OK;
}

// A layer that can move no wall is not worth refusing the map for. The tiles of an infinite map say how far
// its floor reaches.
static skulk_status read_chunk_unless_art(chunk_reader *chunks, const tile_chunk *chunk) {
    const tiled_map *map = chunks->map;
    skulk_status status = read_chunk(chunks, chunk);

    bool is_art = chunk->layer->role == AS_NOTHING && !map->has_colliding_tiles && !map->is_infinite;
    return is_art ? reader_leave_out(map->reader, status, layer_label(chunk->layer).text) : status;
}

skulk_status tiled_read_chunks(tiled_map *map, floor_grid *out) {
    *out = (floor_grid){0};
    TRY(make_grid(map, out));

    chunk_reader chunks = {.map = map, .grid = out};
    skulk_status status = SKULK_OK;
    for (uint32_t i = 0; i < map->chunks.count && status == SKULK_OK; i++)
        status = read_chunk_unless_art(&chunks, &map->chunks.items[i]);
    array_free(map->reader->memory, &chunks.gids);
    TRY(status);

    // An infinite map reaches as far as its tiles do.
    if (map->is_infinite && !box_is_empty(chunks.occupied)) crop_grid(out, chunks.occupied);
    return SKULK_OK;
}
