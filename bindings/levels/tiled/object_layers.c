// Layers of objects. Unlike the shapes of a tile, an object here may itself show a tile.
#include "levels/tiled/tiled.h"

// A template numbers its tile by a tileset of its own.
static skulk_status find_template_tile(tiled_map *map, uint32_t gid, tiled_object *object) {
    location where = object->template_object->where;
    const tree_element *reference = element_child(object->template_root, "tileset");
    if (!element_attribute(reference, "source"))
        return bad_data(map->reader, where, "the template has a tile, and names no tileset's file");

    tileset_use use;
    TRY(tiled_read_tileset(map, reference, &use));
    return tile_find(map->reader, &use, 1, gid, where, &object->tile_use);
}

// Finds the tile, if any, that the object or else its template shows.
static skulk_status find_tile(tiled_map *map, tiled_object *object) {
    bool is_from_template = object->template_object && !element_attribute(object->element, "gid");
    const tree_element *owner = is_from_template ? object->template_object : object->element;

    // Some exporters write a flipped tile's gid as a signed number.
    int64_t number = 0;
    TRY(element_integer(map->reader, owner, "gid", INT32_MIN, UINT32_MAX, &number));
    uint32_t gid = (uint32_t)number;
    if (gid_is_empty(gid)) return SKULK_OK;

    if (is_from_template) return find_template_tile(map, gid, object);
    return tile_find(map->reader, map->tilesets.items, map->tilesets.count, gid, owner->where,
                     &object->tile_use);
}

// A tile object is a box of its tile's size unless it has its own, and its position is its tileset's anchor.
static void fit_to_tile(tiled_object *object) {
    const tile *tile = object->tile_use.tile;
    object->shape = NULL;
    if (object->width == 0) object->width = tile->width;
    if (object->height == 0) object->height = tile->height;

    vec2 anchor = object->tile_use.tileset->anchor;
    transform from_anchor = transform_translation(-anchor.x * object->width, -anchor.y * object->height);
    object->placement = transform_then(from_anchor, object->placement);
}

static skulk_status read_object(tiled_map *map, const tree_element *element, vec2 offset,
                                tiled_object *object) {
    TRY(tiled_begin_object(map, element, object));
    TRY(find_tile(map, object));
    TRY(tiled_place_object(map, offset, object));
    if (!object->tile_use.tile) return SKULK_OK;

    TRY(tiled_count_reuse(map, tiled_object_tile_element(object), element->where));
    fit_to_tile(object);
    return SKULK_OK;
}

skulk_status tiled_read_object_layer(tiled_map *map, tiled_layer layer) {
    for (const tree_element *child = layer.element->first_child; child; child = child->next) {
        if (!element_is(child, "object")) continue;

        tiled_object object;
        TRY(read_object(map, child, layer.offset, &object));
        TRY(reader_push(map->reader, child->where, &map->objects, object));
        if (!tiled_is_spawn(&object)) TRY(tiled_add_object_walls(map, &object, layer.is_wall));
    }
    return SKULK_OK;
}
