// Tilesets: the size and the shapes of each tile, and where it is drawn.
#include "levels/tiled/tiled.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static skulk_status read_tile_shapes(tiled_map *map, tile *out) {
    const element *group = element_child(out->node, "objectgroup");
    if (!group) return SKULK_OK;
    out->shapes = arena_take(&map->trees.memory, group->child_count, sizeof *out->shapes);
    if (!out->shapes) return no_memory_at(map->reading, group->where);
    for (const element *node = group->first; node; node = node->next) {
        if (!element_is(node, "object")) continue;
        tiled_object object;
        outline shape;
        TRY(tiled_read_object(map, node, 0, 0, false, &object));
        TRY(tiled_object_outline(map, &object, &shape));
        if (shape.count < 2) continue;
        skulk_vec *kept = arena_take(&map->trees.memory, shape.count, sizeof *kept);
        if (!kept) return no_memory_at(map->reading, node->where);
        shape.points = memcpy(kept, shape.points, shape.count * sizeof *kept);
        out->shapes[out->shape_count++] = shape;
    }
    return SKULK_OK;
}

static skulk_status read_tile(tiled_map *map, const tileset *set, const element *node, tile *out) {
    const reader *reading = map->reading;
    const element *image = element_child(node, "image");
    *out = set->plain;
    out->node = node;
    out->is_solid |= tiled_is_solid(node);
    TRY(element_integer(reading, node, "id", 0, TILE_NUMBER, &out->id));
    // In a collection of images a tile has its image's size, or that of a part of it.
    TRY(element_number(reading, image, "width", &out->width));
    TRY(element_number(reading, image, "height", &out->height));
    TRY(element_number(reading, node, "imagewidth", &out->width));
    TRY(element_number(reading, node, "imageheight", &out->height));
    TRY(element_number(reading, node, "width", &out->width));
    TRY(element_number(reading, node, "height", &out->height));
    if (!(out->width > 0 && out->height > 0)) {
        out->width = set->plain.width;
        out->height = set->plain.height;
    }
    TRY(read_tile_shapes(map, out));
    if (out->shape_count == 0 || !set->is_isometric) return SKULK_OK;
    return fail_at(reading, node->where, SKULK_UNSUPPORTED,
                   "the tile's shapes are on an isometric grid; set the tileset's orientation to orthogonal");
}

static int by_id(const void *a, const void *b) {
    int64_t first = ((const tile *)a)->id, second = ((const tile *)b)->id;
    return (first > second) - (first < second);
}

static skulk_status read_tiles(tiled_map *map, tileset *set) {
    set->tiles = arena_take(&map->trees.memory, set->node->child_count, sizeof *set->tiles);
    if (!set->tiles) return no_memory_at(map->reading, set->node->where);
    for (const element *node = set->node->first; node; node = node->next)
        if (element_is(node, "tile")) TRY(read_tile(map, set, node, &set->tiles[set->tile_count++]));
    qsort(set->tiles, set->tile_count, sizeof *set->tiles, by_id);
    for (size_t i = 1; i < set->tile_count; i++)
        if (set->tiles[i].id == set->tiles[i - 1].id)
            return bad_data(map->reading, set->node->where, "the tileset has two tiles with the id %" PRId64,
                            set->tiles[i].id);
    return SKULK_OK;
}

static void read_alignment(const char *alignment, tileset *set) {
    bool unspecified = !*alignment || strcmp(alignment, "unspecified") == 0;
    set->anchor_x = unspecified || strstr(alignment, "left") ? 0 : strstr(alignment, "right") ? 1 : 0.5;
    set->anchor_y = unspecified || strstr(alignment, "bottom") ? 1 : strstr(alignment, "top") ? 0 : 0.5;
}

static skulk_status read_definition(tiled_map *map, const element *node, const tileset **out) {
    const reader *reading = map->reading;
    tileset *set = arena_take(&map->trees.memory, 1, sizeof *set);
    if (!set) return no_memory_at(reading, node->where);
    *out = set;
    *set = (tileset){.node = node,
                     .count = -1,
                     .fits_grid = strcmp(element_text(node, "tilerendersize"), "grid") == 0,
                     .keeps_aspect = strcmp(element_text(node, "fillmode"), "preserve-aspect-fit") == 0,
                     .is_isometric =
                         strcmp(element_text(element_child(node, "grid"), "orientation"), "isometric") == 0,
                     .plain.is_solid = tiled_is_solid(node)};
    read_alignment(element_text(node, "objectalignment"), set);
    TRY(element_integer(reading, node, "tilecount", 0, TILE_NUMBER, &set->count));
    TRY(element_number(reading, node, "tilewidth", &set->plain.width));
    TRY(element_number(reading, node, "tileheight", &set->plain.height));
    if (!(set->plain.width > 0 && set->plain.height > 0)) {
        set->plain.width = map->tile_width;
        set->plain.height = map->tile_height;
    }
    // Tiled counts no tiles in a set whose image it could not find.
    if (set->count == 0) set->count = -1;
    TRY(element_number(reading, element_child(node, "tileoffset"), "x", &set->offset_x));
    TRY(element_number(reading, element_child(node, "tileoffset"), "y", &set->offset_y));
    return read_tiles(map, set);
}

skulk_status tiled_read_tileset(tiled_map *map, const element *node, numbered_tileset *out) {
    *out = (numbered_tileset){.first = 1};
    TRY(element_integer(map->reading, node, "firstgid", 1, TILE_NUMBER, &out->first));
    if (!element_value(node, "source")) return read_definition(map, node, &out->set);
    linked_file *file;
    TRY(tiled_link(map, node, "source", "tileset", &file));
    if (!file->set) TRY(read_definition(map, file->root, &file->set));
    out->set = file->set;
    return SKULK_OK;
}

skulk_status tiled_find_tile(const tiled_map *map, const numbered_tileset *sets, size_t count, uint32_t gid,
                             place where, tile_use *out) {
    int64_t number = gid & TILE_NUMBER;
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (sets[middle].first <= number)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return bad_data(map->reading, where, "tile %" PRId64 " is out of range: it is in no tileset", number);
    const tileset *set = sets[low - 1].set;
    tile key = {.id = number - sets[low - 1].first};
    const tile *found = bsearch(&key, set->tiles, set->tile_count, sizeof key, by_id);
    // A collection of images that has lost some has ids past its count.
    if (!found && set->count >= 0 && key.id >= set->count)
        return bad_data(map->reading, where,
                        "tile %" PRId64 " is out of range: tileset \"%s\" has %" PRId64
                        " tiles, from %" PRId64,
                        number, element_text(set->node, "name"), set->count, sets[low - 1].first);
    *out = (tile_use){set, found ? found : &set->plain, gid & ~TILE_NUMBER};
    return SKULK_OK;
}

transform tiled_tile_transform(tile_use use, double width, double height) {
    double own_width = use.tile->width, own_height = use.tile->height;
    double scale_x = width / own_width, scale_y = height / own_height;
    if (use.set->keeps_aspect) scale_x = scale_y = fmin(scale_x, scale_y);
    // Flips go about the middle of the image, the diagonal one first. The bottom left corner stays in place.
    transform by = {scale_x, 0, -own_width / 2 * scale_x, 0, scale_y, -own_height / 2 * scale_y};
    double middle_x = width / 2, middle_y = height / 2;
    if (use.flips & FLIP_DIAGONAL) {
        by = transform_then(by, (transform){0, 1, 0, 1, 0, 0});
        middle_x = height / 2;
        middle_y = height - width / 2;
    }
    return transform_then(
        by, (transform){use.flips & FLIP_ACROSS ? -1 : 1, 0, middle_x + use.set->offset_x * scale_x, 0,
                        use.flips & FLIP_DOWN ? -1 : 1, middle_y + use.set->offset_y * scale_y});
}
