// Objects, with what their templates and tiles add to them.
#include "base/maths.h"
#include "levels/tiled/tiled.h"
#include "platform/text.h"

const element *tiled_property(const element *owner, const char *name) {
    const element *list = element_child(owner, "properties"), *property = list ? list->first : NULL;
    while (property && !text_same_any_case(element_text(property, "name"), name)) property = property->next;
    return property;
}

const char *tiled_property_text(const element *property) {
    const char *value = element_value(property, "value");
    return value ? value : property ? property->text : "";
}

const element *tiled_object_property(const tiled_object *object, const char *name) {
    const element *property = tiled_property(object->own, name);
    if (!property) property = tiled_property(object->base, name);
    if (!property && object->tile.set) property = tiled_property(object->tile.tile->node, name);
    return property;
}

static const element *find_shape(const element *node) {
    static const char *const shapes[] = {"polygon", "polyline", "ellipse", "capsule", "point", "text"};
    const element *shape = NULL;
    for (size_t i = 0; i < COUNT_OF(shapes) && !shape; i++) shape = element_child(node, shapes[i]);
    return shape;
}

static skulk_status read_size(const tiled_map *map, const element *node, tiled_object *object) {
    object->width = object->height = 0;
    TRY(element_number(map->reading, node, "width", &object->width));
    return element_number(map->reading, node, "height", &object->height);
}

/// A template numbers its tile by a tileset of its own.
static skulk_status read_tile(tiled_map *map, const element *template_root, tiled_object *object) {
    const element *node = element_value(object->own, "gid") || !object->base ? object->own : object->base;
    int64_t gid = 0;
    TRY(element_integer(map->reading, node, "gid", INT32_MIN, UINT32_MAX, &gid));
    if (((uint32_t)gid & TILE_NUMBER) == 0) return SKULK_OK;
    if (node == object->own)
        return tiled_find_tile(map, map->tilesets.items, map->tilesets.count, (uint32_t)gid, node->where,
                               &object->tile);
    const element *reference = element_child(template_root, "tileset");
    if (!element_value(reference, "source"))
        return bad_data(map->reading, node->where, "the template has a tile, and names no tileset's file");
    numbered_tileset set;
    TRY(tiled_read_tileset(map, reference, &set));
    return tiled_find_tile(map, &set, 1, (uint32_t)gid, node->where, &object->tile);
}

skulk_status tiled_read_object(tiled_map *map, const element *node, double x, double y, bool with_tile,
                               tiled_object *out) {
    *out = (tiled_object){.own = node, .shape = find_shape(node)};
    const element *template_root = NULL;
    if (element_value(node, "template")) {
        linked_file *file;
        TRY(tiled_link(map, node, "template", "template", &file));
        template_root = file->root;
        TRY(tiled_reuse(map, template_root, node->where));
        out->base = element_child(template_root, "object");
        if (!out->base) return bad_data(map->reading, template_root->where, "the template has no object");
        if (!out->shape) out->shape = find_shape(out->base);
    }
    if (with_tile) TRY(read_tile(map, template_root, out));

    double own_x = 0, own_y = 0, rotation = 0;
    TRY(element_integer(map->reading, node, "id", 0, INT64_MAX, &out->id));
    TRY(element_number(map->reading, node, "x", &own_x));
    TRY(element_number(map->reading, node, "y", &own_y));
    TRY(element_number(map->reading, out->base, "rotation", &rotation));
    TRY(element_number(map->reading, node, "rotation", &rotation));
    TRY(read_size(map, node, out));
    // Tiled takes the template's size unless the object has both a width and a height of its own.
    if (out->base && !(out->width > 0 && out->height > 0)) TRY(read_size(map, out->base, out));
    vec2 turn = vec2_from_degrees(rotation);
    out->placing = (transform){turn.x, -turn.y, x + own_x, turn.y, turn.x, y + own_y};
    if (!out->tile.set) return SKULK_OK;

    TRY(tiled_reuse(map, out->tile.tile->node, node->where));
    out->shape = NULL;
    if (out->width == 0) out->width = out->tile.tile->width;
    if (out->height == 0) out->height = out->tile.tile->height;
    transform anchor =
        transform_shift(-out->tile.set->anchor_x * out->width, -out->tile.set->anchor_y * out->height);
    out->placing = transform_then(anchor, out->placing);
    return SKULK_OK;
}
