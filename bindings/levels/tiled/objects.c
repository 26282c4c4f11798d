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

skulk_status tiled_place_object(const tiled_map *map, transform projection, vec2 offset,
                                tiled_object *object) {
    const level_reader *reader = map->reader;
    const tree_element *element = object->element;
    TRY(element_integer(reader, element, "id", 0, INT64_MAX, &object->id));

    skulk_vec position = {0};
    TRY(element_number(reader, element, "x", &position.x));
    TRY(element_number(reader, element, "y", &position.y));
    position = transform_point(projection, position);

    TRY(element_number(reader, object->template_object, "rotation", &object->degrees));
    TRY(element_number(reader, element, "rotation", &object->degrees));

    // Tiled takes the template's size unless the object has both a width and a height of its own.
    TRY(read_size(reader, element, object));
    bool has_own_size = object->width > 0 && object->height > 0;
    if (object->template_object && !has_own_size) TRY(read_size(reader, object->template_object, object));

    vec2 x_axis = vec2_from_degrees(object->degrees);
    transform turn_and_place = {
        .xx = x_axis.x,
        .xy = -x_axis.y,
        .x0 = offset.x + position.x,
        .yx = x_axis.y,
        .yy = x_axis.x,
        .y0 = offset.y + position.y,
    };

    // A shape lies on the ground, and is slanted with it before it is turned. A tile's image stands upright.
    transform slant = {.xx = projection.xx, .xy = projection.xy, .yx = projection.yx, .yy = projection.yy};
    object->placement = object->tile_use.tile ? turn_and_place : transform_then(slant, turn_and_place);
    return SKULK_OK;
}

const char *tiled_object_name(const tiled_object *object) {
    const char *name = element_string(object->element, "name");
    return *name ? name : element_string(object->template_object, "name");
}

const char *tiled_object_class(const tiled_object *object) {
    const char *name = element_class(object->element);
    if (!*name) name = element_class(object->template_object);
    if (!*name) name = element_class(tiled_object_tile_element(object));
    return name;
}

phrase tiled_object_label(const tiled_object *object) {
    const char *id = element_attribute(object->element, "id");
    const char *name = tiled_object_name(object);

    phrase label = {0};
    phrase_add(&label, "%s%.20s", id ? "object " : "an object", id ? id : "");
    if (*name) phrase_add(&label, " \"%.60s\"", name);
    return label;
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

bool tiled_object_is_marker(const tiled_object *object) {
    return element_is(object->shape, "point") || element_is(object->shape, "text");
}

bool tiled_object_has_point_list(const tiled_object *object) {
    return element_is(object->shape, "polygon") || element_is(object->shape, "polyline");
}
