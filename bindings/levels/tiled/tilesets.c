// Reading tilesets: the size and the shapes of each tile, and how it is drawn.
#include "levels/tiled/tiled.h"

#include <string.h>

// An isometric tileset has its shapes drawn on a grid of one cell, which lies at the bottom of the tile.
static transform shape_projection(const tileset *tileset, const tile *tile) {
    vec2 grid = tileset->isometric_grid;
    if (grid.y == 0) return transform_translation(0, 0);
    return transform_then(isometric_transform(grid, 1), transform_translation(0, tile->height - grid.y));
}

// Appends the outline of an <object> to the tile's shapes, unless it is a single point.
static skulk_status read_tile_shape(tiled_map *map, const tileset *tileset, const tree_element *element,
                                    tile *tile) {
    tiled_object object;
    outline shape;
    TRY(tiled_begin_object(map, element, &object));
    TRY(tiled_place_object(map, shape_projection(tileset, tile), (vec2){0}, &object));
    TRY(tiled_object_outline(map, &object, &shape));
    if (shape.count < 2) return SKULK_OK;

    skulk_vec *points = arena_take(&map->trees.arena, shape.count, sizeof *points);
    if (!points) return no_memory_at(map->reader, element->where);
    memcpy(points, shape.points, shape.count * sizeof *points);

    shape.points = points;
    tile->shapes[tile->shape_count++] = shape;
    return SKULK_OK;
}

static skulk_status read_tile_shapes(tiled_map *map, const tileset *tileset, tile *tile) {
    const tree_element *group = element_child(tile->element, "objectgroup");
    if (!group) return SKULK_OK;

    tile->shapes = arena_take(&map->trees.arena, group->child_count, sizeof *tile->shapes);
    if (!tile->shapes) return no_memory_at(map->reader, group->where);

    for (const tree_element *child = group->first_child; child; child = child->next)
        if (element_is(child, "object")) TRY(read_tile_shape(map, tileset, child, tile));
    return SKULK_OK;
}

static bool has_size(const tile *tile) { return tile->width > 0 && tile->height > 0; }

// In a collection of images a tile has its image's size, or that of a part of it. The XML gives the image's
// in a child, and the JSON in the tile itself.
static skulk_status read_tile_size(const level_reader *reader, const tileset *tileset, tile *tile) {
    const tree_element *image = element_child(tile->element, "image");
    TRY(element_number(reader, image, "width", &tile->width));
    TRY(element_number(reader, image, "height", &tile->height));
    TRY(element_number(reader, tile->element, "imagewidth", &tile->width));
    TRY(element_number(reader, tile->element, "imageheight", &tile->height));
    TRY(element_number(reader, tile->element, "width", &tile->width));
    TRY(element_number(reader, tile->element, "height", &tile->height));

    if (!has_size(tile)) {
        tile->width = tileset->default_tile.width;
        tile->height = tileset->default_tile.height;
    }
    return SKULK_OK;
}

// Adds what a <tile> or a <tileset> says to what the tile has already.
static void read_tile_role(tiled_map *map, const tree_element *element, tile *tile) {
    level_role role = role_of_name(element_class(element), map->reader->options.edition);
    if (role != role_of_name(element_class(element), 1)) map->needs_edition_2 = true;
    tile->is_solid |= role == AS_WALL || element_is_solid(element);
    tile->is_pit |= role == AS_PIT;
    if (!tile->collision_hint) tile->collision_hint = element_collision_hint(element);
}

static skulk_status read_tile(tiled_map *map, const tileset *tileset, const tree_element *element,
                              tile *tile) {
    *tile = tileset->default_tile;
    tile->element = element;
    read_tile_role(map, element, tile);

    TRY(element_integer(map->reader, element, "id", 0, GID_NUMBER_MASK, &tile->id));
    TRY(read_tile_size(map->reader, tileset, tile));
    TRY(read_tile_shapes(map, tileset, tile));

    if (tile_collides(tile)) map->has_colliding_tiles = true;
    return SKULK_OK;
}

static skulk_status read_tiles(tiled_map *map, tileset *tileset) {
    const tree_element *element = tileset->element;
    tileset->listed_tiles =
        arena_take(&map->trees.arena, element->child_count, sizeof *tileset->listed_tiles);
    if (!tileset->listed_tiles) return no_memory_at(map->reader, element->where);

    for (const tree_element *child = element->first_child; child; child = child->next) {
        if (!element_is(child, "tile")) continue;
        TRY(read_tile(map, tileset, child, &tileset->listed_tiles[tileset->listed_count]));
        tileset->listed_count++;
    }
    return tileset_sort(map->reader, tileset);
}

// An alignment is a word such as "topleft", "bottom" or "center".
static vec2 anchor_for(const tiled_map *map, const char *alignment) {
    if (!*alignment || strcmp(alignment, "unspecified") == 0)
        alignment = map->projection.orientation == MAP_ISOMETRIC ? "bottom" : "bottomleft";

    vec2 anchor = {0.5, 0.5};
    if (strstr(alignment, "right")) anchor.x = 1;
    if (strstr(alignment, "left")) anchor.x = 0;
    if (strstr(alignment, "top")) anchor.y = 0;
    if (strstr(alignment, "bottom")) anchor.y = 1;
    return anchor;
}

static skulk_status read_default_tile(tiled_map *map, const tree_element *tileset_element, tile *tile) {
    read_tile_role(map, tileset_element, tile);
    TRY(element_number(map->reader, tileset_element, "tilewidth", &tile->width));
    TRY(element_number(map->reader, tileset_element, "tileheight", &tile->height));

    if (!has_size(tile)) {
        tile->width = map->tile_width;
        tile->height = map->tile_height;
    }
    return SKULK_OK;
}

static skulk_status read_grid(const level_reader *reader, tileset *tileset) {
    const tree_element *grid = element_child(tileset->element, "grid");
    if (!element_string_is(grid, "orientation", "isometric")) return SKULK_OK;

    vec2 size = {0};
    TRY(element_number(reader, grid, "width", &size.x));
    TRY(element_number(reader, grid, "height", &size.y));
    bool is_given = size.x > 0 && size.y > 0;
    tileset->isometric_grid =
        is_given ? size : (vec2){tileset->default_tile.width, tileset->default_tile.height};
    return SKULK_OK;
}

// Reads a <tileset> that holds its tiles itself.
static skulk_status read_definition(tiled_map *map, const tree_element *element, const tileset **out) {
    const level_reader *reader = map->reader;
    tileset *tileset = arena_take(&map->trees.arena, 1, sizeof *tileset);
    if (!tileset) return no_memory_at(reader, element->where);
    *out = tileset;

    tileset->element = element;
    tileset->fits_grid = element_string_is(element, "tilerendersize", "grid");
    tileset->keeps_aspect = element_string_is(element, "fillmode", "preserve-aspect-fit");
    tileset->anchor = anchor_for(map, element_string(element, "objectalignment"));

    // Tiled counts no tiles in a set whose image it could not find.
    int64_t tile_count = 0;
    skulk_status status = element_integer(reader, element, "tilecount", 0, GID_NUMBER_MASK, &tile_count);
    TRY(reader_leave_out(reader, status, "the count"));
    tileset->tile_count = status == SKULK_OK && tile_count > 0 ? tile_count : TILE_COUNT_UNKNOWN;

    TRY(read_default_tile(map, element, &tileset->default_tile));
    TRY(read_grid(reader, tileset));
    if (tile_collides(&tileset->default_tile)) map->has_colliding_tiles = true;

    const tree_element *offset = element_child(element, "tileoffset");
    TRY(element_number(reader, offset, "x", &tileset->offset.x));
    TRY(element_number(reader, offset, "y", &tileset->offset.y));
    return read_tiles(map, tileset);
}

skulk_status tiled_read_tileset(tiled_map *map, const tree_element *element, tileset_use *out) {
    *out = (tileset_use){.first_gid = 1};
    TRY(element_integer(map->reader, element, "firstgid", 1, GID_NUMBER_MASK, &out->first_gid));
    if (!element_attribute(element, "source")) return read_definition(map, element, &out->tileset);

    external_file *file;
    TRY(tiled_load_external(map, element, "source", "tileset", &file));
    if (!file->tileset) TRY(read_definition(map, file->root, &file->tileset));
    out->tileset = file->tileset;
    return SKULK_OK;
}

// Adds a tileset to the map's, in the order of their first gids.
static skulk_status insert_tileset(tiled_map *map, tileset_use use, location where) {
    if (map->tilesets.count == TILED_MAX_FILES)
        return past_limit(map->reader, where, "past the limit of %d tilesets", TILED_MAX_FILES);
    TRY(reader_push(map->reader, where, &map->tilesets, use));

    tileset_use *uses = map->tilesets.items;
    uint32_t at = map->tilesets.count - 1;
    for (; at > 0 && uses[at - 1].first_gid > use.first_gid; at--) uses[at] = uses[at - 1];
    uses[at] = use;
    return SKULK_OK;
}

skulk_status tiled_read_map_tilesets(tiled_map *map) {
    for (const tree_element *child = map->root->first_child; child; child = child->next) {
        if (!element_is(child, "tileset")) continue;

        tileset_use use;
        TRY(tiled_read_tileset(map, child, &use));
        TRY(insert_tileset(map, use, child->where));
    }
    return SKULK_OK;
}
