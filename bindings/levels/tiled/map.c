// A map's layers. The whole map is floor, less the walls that they hold.
#include "levels/tiled/cells.h"
#include "levels/tiled/tiled.h"
#include "platform/files.h"
#include "platform/text.h"

#include <inttypes.h>
#include <string.h>

/// Cells, from (`left`, `top`) up to but without (`right`, `bottom`). Empty if zeroed.
typedef struct span {
    int64_t left, top, right, bottom;
} span;

/// A layer, with what the groups around it add.
typedef struct layer {
    const element *node;
    double x, y;
    bool is_wall;
} layer;

/// The tiles of a layer or, in an infinite map, one chunk of them.
typedef struct block {
    layer layer;
    const element *data, *node;
    span cells;
} block;

typedef struct map_file {
    tiled_map map;
    const element *root;
    bool is_infinite;
    LIST(layer) layers;
    LIST(block) blocks;
    int64_t tiles;
    span whole, used; ///< The cells of `grid`, and those that hold a tile.
    uint8_t *grid;
    LIST(uint32_t) numbers;
    text_buffer names;
} map_file;

static int64_t width_of(span cells) { return cells.right - cells.left; }
static int64_t height_of(span cells) { return cells.bottom - cells.top; }

static void widen(span *cells, span more) {
    if (width_of(*cells) == 0) *cells = more;
    if (more.left < cells->left) cells->left = more.left;
    if (more.top < cells->top) cells->top = more.top;
    if (more.right > cells->right) cells->right = more.right;
    if (more.bottom > cells->bottom) cells->bottom = more.bottom;
}

static skulk_status check_span(const reader *reading, const element *node, span cells) {
    if (height_of(cells) == 0 || width_of(cells) <= READ_MAX_CELLS / height_of(cells)) return SKULK_OK;
    return fail_at(reading, node->where, SKULK_LIMIT,
                   "the %s is %" PRId64 " by %" PRId64 " tiles, and the limit is %" PRId64, node->name,
                   width_of(cells), height_of(cells), READ_MAX_CELLS);
}

/// What `node` does not say stays as it is in `cells`.
static skulk_status read_span(const reader *reading, const element *node, span *cells) {
    int64_t x = 0, y = 0, width = width_of(*cells), height = height_of(*cells);
    TRY(element_integer(reading, node, "x", INT32_MIN, INT32_MAX, &x));
    TRY(element_integer(reading, node, "y", INT32_MIN, INT32_MAX, &y));
    TRY(element_integer(reading, node, "width", 0, INT64_MAX / 2, &width));
    TRY(element_integer(reading, node, "height", 0, INT64_MAX / 2, &height));
    *cells = width && height ? (span){x, y, x + width, y + height} : (span){0};
    return check_span(reading, node, *cells);
}

static skulk_status read_header(map_file *file) {
    tiled_map *map = &file->map;
    const element *root = file->root;
    const char *orientation = element_text(root, "orientation");
    if (*orientation && !text_same_any_case(orientation, "orthogonal"))
        return fail_at(map->reading, root->where, SKULK_UNSUPPORTED,
                       "the map is %.40s, and Skulk reads only orthogonal maps", orientation);
    file->is_infinite = value_is_true(element_text(root, "infinite"));
    TRY(element_number(map->reading, root, "tilewidth", &map->tile_width));
    TRY(element_number(map->reading, root, "tileheight", &map->tile_height));
    if (!(map->tile_width > 0 && map->tile_height > 0))
        return bad_data(map->reading, root->where, "the map needs a tilewidth and a tileheight above 0");
    TRY(read_span(map->reading, root, &file->whole));

    for (const element *node = root->first; node; node = node->next) {
        if (!element_is(node, "tileset")) continue;
        numbered_tileset set;
        TRY(tiled_read_tileset(map, node, &set));
        if (map->tilesets.count == TILED_MAX_FILES)
            return fail_at(map->reading, node->where, SKULK_LIMIT, "past the limit of %d tilesets",
                           TILED_MAX_FILES);
        if (!list_push(map->reading->heap, &map->tilesets, set))
            return no_memory_at(map->reading, node->where);
        size_t at = map->tilesets.count - 1;
        for (; at > 0 && map->tilesets.items[at - 1].first > set.first; at--)
            map->tilesets.items[at] = map->tilesets.items[at - 1];
        map->tilesets.items[at] = set;
    }
    return SKULK_OK;
}

static bool is_named(const element *node, const char *name) {
    return text_same_any_case(element_text(node, "name"), name);
}

static skulk_status list_layers(map_file *file, layer group) {
    const reader *reading = file->map.reading;
    for (const element *node = group.node->first; node; node = node->next) {
        if (!element_is(node, "layer") && !element_is(node, "objectgroup") && !element_is(node, "group"))
            continue;
        layer found = {node, 0, 0,
                       group.is_wall || tiled_names_wall(element_text(node, "name")) || tiled_is_solid(node)};
        for (size_t i = 0; i < reading->options.wall_layer_count; i++)
            found.is_wall |= is_named(node, reading->options.wall_layers[i]);
        TRY(element_number(reading, node, "offsetx", &found.x));
        TRY(element_number(reading, node, "offsety", &found.y));
        found.x += group.x;
        found.y += group.y;
        file->map.has_walls |= found.is_wall;
        if (!list_push(reading->heap, &file->layers, found)) return no_memory_at(reading, node->where);
        if (element_is(node, "group")) TRY(list_layers(file, found));
    }
    return SKULK_OK;
}

/// The names of the first layers, for a message. It lasts as long as the map.
static const char *layer_names(map_file *file) {
    enum { MOST_SHOWN = 20 };
    for (size_t i = 0; i < file->layers.count && i < MOST_SHOWN; i++)
        text_format(&file->names, "%s%.30s", i ? ", " : "", element_text(file->layers.items[i].node, "name"));
    if (file->layers.count > MOST_SHOWN) text_add(&file->names, ", ...");
    return file->layers.count ? text_string(&file->names) : "none";
}

static skulk_status check_wall_layers(map_file *file) {
    const reader *reading = file->map.reading;
    for (size_t i = 0; i < reading->options.wall_layer_count; i++) {
        const char *name = reading->options.wall_layers[i];
        size_t at = 0;
        while (at < file->layers.count && !is_named(file->layers.items[at].node, name)) at++;
        if (at < file->layers.count) continue;
        return fail_at(reading, ((place){file->root->where.path, 0}), SKULK_NOT_FOUND,
                       "wall_layers names \"%.100s\", which is no layer of this map (layers: %s)", name,
                       layer_names(file));
    }
    return SKULK_OK;
}

static skulk_status add_block(map_file *file, block tiles) {
    const reader *reading = file->map.reading;
    file->tiles += width_of(tiles.cells) * height_of(tiles.cells);
    if (file->tiles > TILED_MAX_TILES)
        return fail_at(reading, tiles.node->where, SKULK_LIMIT, "past the limit of %d tiles in all layers",
                       TILED_MAX_TILES);
    return list_push(reading->heap, &file->blocks, tiles) ? SKULK_OK
                                                          : no_memory_at(reading, tiles.node->where);
}

static skulk_status list_blocks(map_file *file, layer tiles) {
    // In JSON the layer holds its data itself.
    const element *data = element_child(tiles.node, "data");
    if (!data) data = tiles.node;
    const element *chunk = element_child(data, "chunk");
    if (!chunk && !(file->is_infinite && data->text[strspn(data->text, " \t\r\n")] == '\0')) {
        block whole = {tiles, data, data, file->whole};
        TRY(read_span(file->map.reading, tiles.node, &whole.cells));
        return add_block(file, whole);
    }
    for (; chunk; chunk = chunk->next) {
        if (!element_is(chunk, "chunk")) continue;
        block part = {.layer = tiles, .data = data, .node = chunk};
        TRY(read_span(file->map.reading, chunk, &part.cells));
        TRY(add_block(file, part));
    }
    return SKULK_OK;
}

static skulk_status make_grid(map_file *file) {
    const reader *reading = file->map.reading;
    span chunks = {0};
    for (size_t i = 0; file->is_infinite && i < file->blocks.count; i++)
        if (width_of(file->blocks.items[i].cells) > 0) widen(&chunks, file->blocks.items[i].cells);
    if (width_of(chunks) > 0) file->whole = chunks;
    if (width_of(file->whole) == 0)
        return bad_data(reading, file->root->where, "the level has no floor: its width or height is 0");
    TRY(check_span(reading, file->root, file->whole));
    size_t count = (size_t)(width_of(file->whole) * height_of(file->whole));
    file->grid = heap_resize(reading->heap, NULL, count, 1);
    if (!file->grid) return no_memory_at(reading, file->root->where);
    memset(file->grid, SKULK_CELL_FLOOR, count);
    return SKULK_OK;
}

/// Whether the tile's one shape is the box that the cell at (0, 0) has.
static bool fills_cell(const tiled_map *map, const tile *shaped, transform by) {
    if (shaped->shape_count != 1 || shaped->shapes[0].count != 4 || !shaped->shapes[0].is_closed)
        return false;
    unsigned corners = 0;
    for (size_t i = 0; i < 4; i++) {
        skulk_vec p = transform_point(by, shaped->shapes[0].points[i]);
        skulk_vec next = transform_point(by, shaped->shapes[0].points[(i + 1) % 4]);
        if ((p.x != 0 && p.x != map->tile_width) || (p.y != 0 && p.y != map->tile_height)) return false;
        if (p.x != next.x && p.y != next.y) return false;
        corners |= 1U << ((p.x != 0) + 2 * (p.y != 0));
    }
    return corners == 15;
}

/// What a tile does to any cell of one layer.
typedef struct stamp {
    uint32_t gid;
    tile_use use;
    transform by; ///< To the cell at (0, 0).
    bool blocks_cell;
} stamp;

static skulk_status make_stamp(const tiled_map *map, const block *tiles, uint32_t gid, stamp *out) {
    out->gid = gid;
    TRY(tiled_find_tile(map, map->tilesets.items, map->tilesets.count, gid, tiles->node->where, &out->use));
    const tile *found = out->use.tile;
    double width = out->use.set->fits_grid ? map->tile_width : found->width;
    double height = out->use.set->fits_grid ? map->tile_height : found->height;
    // A tile stands on its cell's bottom left corner.
    out->by = transform_then(tiled_tile_transform(out->use, width, height),
                             transform_shift(0, map->tile_height - height));
    out->blocks_cell =
        found->shape_count ? fills_cell(map, found, out->by) : found->is_solid || tiles->layer.is_wall;
    return SKULK_OK;
}

static skulk_vec corner_of(const tiled_map *map, layer tiles, int64_t x, int64_t y) {
    return (skulk_vec){(double)x * map->tile_width + tiles.x, (double)y * map->tile_height + tiles.y,
                       SKULK_GROUND};
}

/// To `cells`, which are in one row.
static skulk_status apply_stamp(map_file *file, const block *tiles, const stamp *mark, span cells) {
    tiled_map *map = &file->map;
    if (!mark->blocks_cell && mark->use.tile->shape_count == 0) return SKULK_OK;
    map->has_walls = true;
    if (mark->blocks_cell && tiles->layer.x == 0 && tiles->layer.y == 0) {
        span whole = file->whole;
        for (int64_t x = cells.left, y = cells.top; x < cells.right; x++)
            if (x >= whole.left && x < whole.right && y >= whole.top && y < whole.bottom)
                file->grid[(y - whole.top) * width_of(whole) + x - whole.left] = SKULK_CELL_WALL;
        return SKULK_OK;
    }
    skulk_vec low = corner_of(map, tiles->layer, cells.left, cells.top),
              high = corner_of(map, tiles->layer, cells.right, cells.bottom);
    if (mark->blocks_cell) {
        skulk_vec box[] = {low, {high.x, low.y, SKULK_GROUND}, high, {low.x, high.y, SKULK_GROUND}};
        TRY(tiled_count_points(map, COUNT_OF(box), tiles->node->where));
        return reader_add_wall(map->reading, tiles->node->where, box, COUNT_OF(box));
    }
    for (int64_t x = cells.left; x < cells.right; x++) {
        low = corner_of(map, tiles->layer, x, cells.top);
        TRY(tiled_add_tile_shapes(map, mark->use, transform_then(mark->by, transform_shift(low.x, low.y)),
                                  tiles->node->where));
    }
    return SKULK_OK;
}

static skulk_status read_block(map_file *file, const block *tiles) {
    const reader *reading = file->map.reading;
    size_t count = (size_t)(width_of(tiles->cells) * height_of(tiles->cells));
    if (!list_reserve(reading->heap, &file->numbers, count)) return no_memory_at(reading, tiles->node->where);
    const uint32_t *gid = file->numbers.items;
    TRY(cells_decode(reading, element_text(tiles->layer.node, "name"), tiles->data, tiles->node,
                     file->numbers.items, count));
    stamp mark = {0};
    for (int64_t y = tiles->cells.top; y < tiles->cells.bottom; y++) {
        for (int64_t x = tiles->cells.left, length; x < tiles->cells.right; x += length, gid += length) {
            for (length = 1; x + length < tiles->cells.right && gid[length] == *gid;) length++;
            if ((*gid & TILE_NUMBER) == 0) continue;
            if (!mark.use.tile || *gid != mark.gid) TRY(make_stamp(&file->map, tiles, *gid, &mark));
            span run = {x, y, x + length, y + 1};
            widen(&file->used, run);
            TRY(apply_stamp(file, tiles, &mark, run));
        }
    }
    return SKULK_OK;
}

static skulk_status read_objects(tiled_map *map, layer objects) {
    for (const element *node = objects.node->first; node; node = node->next) {
        if (!element_is(node, "object")) continue;
        tiled_object object;
        TRY(tiled_read_object(map, node, objects.x, objects.y, true, &object));
        if (!list_push(map->reading->heap, &map->objects, object))
            return no_memory_at(map->reading, node->where);
        if (!tiled_is_spawn(&object)) TRY(tiled_add_object_walls(map, &object, objects.is_wall));
    }
    return SKULK_OK;
}

/// An infinite map reaches as far as its tiles do.
static skulk_status add_floor(map_file *file) {
    const tiled_map *map = &file->map;
    span whole = file->whole, kept = file->is_infinite && width_of(file->used) > 0 ? file->used : whole;
    size_t width = (size_t)width_of(kept), depth = (size_t)height_of(kept);
    for (int64_t y = kept.top; y < kept.bottom; y++)
        memmove(file->grid + (y - kept.top) * width_of(kept),
                file->grid + (y - whole.top) * width_of(whole) + kept.left - whole.left, width);
    place where = {file->root->where.path, 0};
    if (!memchr(file->grid, SKULK_CELL_FLOOR, width * depth))
        return bad_data(map->reading, where, "the level has no floor: every cell is a wall (layers: %s)",
                        layer_names(file));
    skulk_vec origin = reader_point(map->reading, corner_of(map, (layer){0}, kept.left, kept.top));
    skulk_grid grid = {file->grid, width, depth, origin, map->tile_width, map->tile_height};
    return reader_blame(map->reading, where,
                        skulk_level_add_grid(map->reading->level, &grid, map->reading->error));
}

static skulk_status read_map(map_file *file, source_file source) {
    tiled_map *map = &file->map;
    TRY(tree_parse(&map->trees, source, "map", &file->root));
    TRY(read_header(file));
    TRY(list_layers(file, (layer){.node = file->root}));
    TRY(check_wall_layers(file));
    for (size_t i = 0; i < file->layers.count; i++) {
        layer each = file->layers.items[i];
        if (element_is(each.node, "layer")) TRY(list_blocks(file, each));
        if (element_is(each.node, "objectgroup")) TRY(read_objects(map, each));
    }
    TRY(make_grid(file));
    for (size_t i = 0; i < file->blocks.count; i++) TRY(read_block(file, &file->blocks.items[i]));
    if (!map->has_walls && !map->reading->options.wall_layers)
        return bad_data(
            map->reading, ((place){source.path, 0}),
            "no walls found; name a layer \"walls\", or pass wall_layers (layers: %s), as in a scene with "
            "level = { file = \"%s\", wall_layers = { \"NAME\" } }",
            layer_names(file), file_name(source.path));
    TRY(add_floor(file));
    return tiled_add_spawns(map);
}

skulk_status read_tiled_file(reader *reading, source_file source) {
    const skulk_allocator *heap = reading->heap;
    map_file file = {.map = {.reading = reading,
                             .trees = {.reading = reading, .memory.heap = heap},
                             .bytes_read = source.size},
                     .names.heap = *heap};
    skulk_status status = read_map(&file, source);
    const void *owned[] = {
        file.map.tilesets.items, file.map.files.items, file.map.objects.items, file.map.points.items,
        file.layers.items,       file.blocks.items,    file.numbers.items,     file.grid};
    for (size_t i = 0; i < COUNT_OF(owned); i++) heap_free(heap, owned[i]);
    text_free(&file.names);
    arena_free(&file.map.trees.memory);
    return status;
}
