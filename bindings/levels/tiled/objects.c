// Objects, with what their templates add to them. They stand in object layers, and are the shapes of tiles.
#include "levels/tiled/tiled.h"

static const tree_element *find_shape(const tree_element *object) {
    static const char *const names[] = {"polygon", "polyline", "ellipse", "capsule", "point", "text"};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const tree_element *shape = element_child(object, names[i]);
        if (shape) return shape;
    }
    return NULL;
}

skulk_status tiled_begin_object(tiled_map *map, const tree_element *element, tiled_object *out) {
    *out = (tiled_object){.element = element, .shape = find_shape(element)};
    if (!element_attribute(element, "template")) return SKULK_OK;

    external_file *file;
    TRY(tiled_load_external(map, element, "template", "template", &file));
    TRY(tiled_count_reuse(map, file->root, element->where));

    out->template_root = file->root;
    out->template_object = element_child(file->root, "object");
    if (!out->template_object) return bad_data(map->reader, file->root->where, "the template has no object");
    if (!out->shape) out->shape = find_shape(out->template_object);
    return SKULK_OK;
}

static skulk_status read_size(const level_reader *reader, const tree_element *element, tiled_object *object) {
    object->width = 0;
    object->height = 0;
    TRY(element_number(reader, element, "width", &object->width));
    return element_number(reader, element, "height", &object->height);
}

skulk_status tiled_place_object(const tiled_map *map, vec2 offset, tiled_object *object) {
    const level_reader *reader = map->reader;
    const tree_element *element = object->element;
    TRY(element_integer(reader, element, "id", 0, INT64_MAX, &object->id));

    vec2 position = {0};
    TRY(element_number(reader, element, "x", &position.x));
    TRY(element_number(reader, element, "y", &position.y));

    double degrees = 0;
    TRY(element_number(reader, object->template_object, "rotation", &degrees));
    TRY(element_number(reader, element, "rotation", &degrees));

    // Tiled takes the template's size unless the object has both a width and a height of its own.
    TRY(read_size(reader, element, object));
    bool has_own_size = object->width > 0 && object->height > 0;
    if (object->template_object && !has_own_size) TRY(read_size(reader, object->template_object, object));

    vec2 x_axis = vec2_from_degrees(degrees);
    object->placement = (transform){
        .xx = x_axis.x,
        .xy = -x_axis.y,
        .x0 = offset.x + position.x,
        .yx = x_axis.y,
        .yy = x_axis.x,
        .y0 = offset.y + position.y,
    };
    return SKULK_OK;
}

const tree_element *tiled_object_tile_element(const tiled_object *object) {
    const tile *tile = object->tile_use.tile;
    return tile ? tile->element : NULL;
}

const tree_element *tiled_object_property(const tiled_object *object, const char *name) {
    const tree_element *property = property_find(object->element, name);
    if (!property) property = property_find(object->template_object, name);
    if (!property) property = property_find(tiled_object_tile_element(object), name);
    return property;
}

bool tiled_object_has_point_list(const tiled_object *object) {
    return element_is(object->shape, "polygon") || element_is(object->shape, "polyline");
}
