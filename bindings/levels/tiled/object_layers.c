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

    if (is_from_template)
        TRY(find_template_tile(map, gid, object));
    else
        TRY(tile_find(map->reader, map->tilesets.items, map->tilesets.count, gid, owner->where,
                      &object->tile_use));

    if (object->tile_use.is_past_count)
        tile_warn_past_count(map->reader, owner->where, tiled_object_label(object).text, object->tile_use,
                             gid);
    return SKULK_OK;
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

static bool has_tile_shapes(const tiled_object *object) {
    return object->tile_use.tile && object->tile_use.tile->shape_count > 0;
}

static bool is_solid(const tiled_object *object) {
    const tileset *tileset = object->tile_use.tileset;
    if (tileset && tileset->default_tile.is_solid) return true;

    return property_is_true(tiled_object_property(object, "collides")) ||
           property_is_true(tiled_object_property(object, "solid"));
}

// Gives an object that is no spawn its role. If that is not just its layer's, it returns the reason.
static const char *choose_role(tiled_map *map, const tiled_layer *layer, tiled_object *object) {
    object->role = AS_WALL;
    if (has_tile_shapes(object)) return "its tile has collision shapes";
    if (is_solid(object)) return "it is solid";

    object->role = tiled_role_of_name(map, tiled_object_class(object));
    if (object->role != AS_NOTHING) return "of its class";

    object->role = layer->role;
    return NULL;
}

static skulk_status place(tiled_map *map, const tiled_layer *layer, tiled_object *object) {
    TRY(tiled_place_object(map, map->projection.of_objects, layer->offset, object));
    if (object->tile_use.tile) fit_to_tile(object);
    return SKULK_OK;
}

static skulk_status add_to_level(tiled_map *map, tiled_layer *layer, const tiled_object *object,
                                 const char *reason) {
    if (reason)
        reader_explain(map->reader, object->element->where, "%s is %s %s, because %s",
                       tiled_object_label(object).text, object->role == AS_AREA ? "an" : "a",
                       role_word(object->role), reason);
    else
        layer->tally.objects++;

    return object->role == AS_WALL ? tiled_add_object_walls(map, object) : tiled_add_feature(map, object);
}

static skulk_status read_object(tiled_map *map, tiled_layer *layer, const tree_element *element) {
    tiled_object object;
    TRY(tiled_begin_object(map, element, &object));
    object.layer = (uint32_t)(layer - map->layers.items);

    // Even an object whose tile is not to be found may say what it is for.
    skulk_status status = find_tile(map, &object);
    if (status != SKULK_OK && status != SKULK_BAD_DATA) return status;
    bool is_spawn = tiled_is_spawn(&object);
    const char *reason = is_spawn ? NULL : choose_role(map, layer, &object);
    object.is_used = is_spawn || object.role != AS_NOTHING;

    // A fault in a piece of art moves no wall.
    if (status == SKULK_OK) status = place(map, layer, &object);
    if (status != SKULK_OK)
        return object.is_used ? status
                              : reader_leave_out(map->reader, status, tiled_object_label(&object).text);

    TRY(tiled_count_reuse(map, tiled_object_tile_element(&object), element->where));
    TRY(reader_push(map->reader, element->where, &map->objects, object));
    return object.role == AS_NOTHING ? SKULK_OK : add_to_level(map, layer, &object, reason);
}

skulk_status tiled_read_object_layer(tiled_map *map, tiled_layer *layer) {
    for (const tree_element *child = layer->element->first_child; child; child = child->next)
        if (element_is(child, "object")) TRY(read_object(map, layer, child));
    return SKULK_OK;
}
