// Tiled's JSON, parsed by cJSON, and then converted to the elements that the XML would have had.
#include "levels/tiled/parse.h"

#ifdef SKULK_WITH_CJSON

#include "levels/json_document.h"
#include "platform/number.h"
#include "platform/text.h"

#include <math.h>
#include <string.h>

typedef struct json_file {
    tree_builder *builder;
    const level_reader *reader;
    const char *path;
} json_file;

static bool is_same(const char *a, const char *b) { return strcmp(a, b) == 0; }

static location locate_object(const json_file *json, const cJSON *object) {
    return (location){json->path, json_line(object)};
}

// In cJSON, a member of an object has its key in `string`.

// Adds a string, a number or a boolean as an attribute, and passes over any other value.
static skulk_status add_scalar(json_file *json, tree_element *element, const char *name, const cJSON *value) {
    char number[NUMBER_TEXT_SIZE];
    const char *text = NULL;
    if (cJSON_IsString(value)) text = value->valuestring;
    if (cJSON_IsNumber(value)) text = number_format(value->valuedouble, number);
    if (cJSON_IsBool(value)) text = cJSON_IsTrue(value) ? "true" : "false";

    return text ? tree_add_attribute(json->builder, element, name, text) : SKULK_OK;
}

// The type of a property that does not name its own.
static const char *infer_type(const cJSON *value) {
    if (cJSON_IsObject(value)) return "class";
    if (cJSON_IsArray(value)) return "list";
    if (cJSON_IsNumber(value)) return value->valuedouble == floor(value->valuedouble) ? "int" : "float";
    return cJSON_IsBool(value) ? "bool" : "string";
}

typedef struct json_property {
    const char *name; // May be NULL.
    const char *type;
    const cJSON *value;
} json_property;

// Tiled writes a property or an item of a list as {name, type, value}. But it writes a class's members as
// plain values, and so it did all properties before 1.2. Other programs write plain items too.
static json_property unwrap_property(const cJSON *given) {
    const cJSON *value = given->string ? NULL : json_member(given, "value");
    if (!value) return (json_property){given->string, infer_type(given), given};

    const char *type = json_string(given, "type");
    return (json_property){json_string(given, "name"), type ? type : infer_type(value), value};
}

static skulk_status add_properties(json_file *json, tree_element *owner, const cJSON *properties);

// Adds a <property>, or an <item> of a list, as `element_name` says.
static skulk_status add_property(json_file *json, tree_element *parent, const char *element_name,
                                 const cJSON *given) {
    json_property property = unwrap_property(given);
    location where = cJSON_IsObject(given) ? locate_object(json, given) : parent->where;
    bool needs_name = is_same(element_name, "property");
    if (needs_name && !property.name)
        return bad_data(json->reader, where, "a property needs a name and a value");

    tree_element *element;
    TRY(tree_add_element(json->builder, parent, element_name, where, &element));
    if (needs_name) TRY(tree_add_attribute(json->builder, element, "name", property.name));
    TRY(tree_add_attribute(json->builder, element, "type", property.type));

    if (cJSON_IsObject(property.value)) return add_properties(json, element, property.value);
    for (const cJSON *item = property.value->child; item; item = item->next)
        TRY(add_property(json, element, "item", item));
    return add_scalar(json, element, "value", property.value);
}

static skulk_status add_properties(json_file *json, tree_element *owner, const cJSON *properties) {
    tree_element *list;
    TRY(tree_add_element(json->builder, owner, "properties", owner->where, &list));

    for (const cJSON *property = properties->child; property; property = property->next)
        TRY(add_property(json, list, "property", property));
    return SKULK_OK;
}

// Writes the points as the XML has them, as far as they are sound. Returns whether all were.
static bool format_points(const cJSON *points, text_buffer *text) {
    for (const cJSON *point = points->child; point; point = point->next) {
        const cJSON *x = json_member(point, "x");
        const cJSON *y = json_member(point, "y");
        if (!cJSON_IsNumber(x) || !cJSON_IsNumber(y)) return false;
        text_format(text, "%.17g,%.17g ", x->valuedouble, y->valuedouble);
    }
    return true;
}

// Adds a <polygon> or a <polyline>.
static skulk_status add_point_list(json_file *json, tree_element *owner, const cJSON *points) {
    tree_element *shape;
    TRY(tree_add_element(json->builder, owner, points->string, owner->where, &shape));

    text_buffer text = {.heap = *json->reader->memory};
    bool is_sound = format_points(points, &text);

    skulk_status status;
    if (text.failed)
        status = no_memory_at(json->reader, owner->where);
    else if (!is_sound)
        status = bad_data(json->reader, owner->where, "each point of the %s needs a number for x and for y",
                          shape->name);
    else
        status = tree_add_attribute(json->builder, shape, "points", text_string(&text));
    text_free(&text);
    return status;
}

// The cells are base64, or a list that json_parse has made a string, or an empty list.
static skulk_status add_cells(json_file *json, tree_element *layer, const cJSON *data) {
    bool is_empty_list = cJSON_IsArray(data) && !data->child;
    const char *cells = is_empty_list ? "" : cJSON_GetStringValue(data);
    if (!cells)
        return bad_data(json->reader, layer->where, "\"data\" must be a list of tile numbers, or base64");

    return tree_set_text(json->builder, layer, cells, strlen(cells));
}

// The name of the element that each item of the list under `key` becomes, or NULL if Tiled has no such list.
static const char *list_item_name(const char *key) {
    static const struct {
        const char *key;
        const char *item_name;
    } lists[] = {
        {"layers", "layer"},        {"tilesets", "tileset"}, {"tiles", "tile"},
        {"tileproperties", "tile"}, {"objects", "object"},   {"chunks", "chunk"},
    };

    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (is_same(key, lists[i].key)) return lists[i].item_name;
    return NULL;
}

// A layer's type is the name of its element, but for a layer of tiles.
static const char *layer_element_name(const cJSON *layer) {
    const char *type = json_string(layer, "type");
    return !type || is_same(type, "tilelayer") ? "layer" : type;
}

static skulk_status add_object(json_file *json, tree_element *parent, const char *name, const cJSON *object,
                               tree_element **out);

static skulk_status add_list(json_file *json, tree_element *owner, const char *item_name, const cJSON *list) {
    if (cJSON_IsObject(list))
        return unsupported(json->reader, locate_object(json, list),
                           "\"%s\" is an object, as before Tiled 1.2; save the file again with a newer Tiled",
                           list->string);

    for (const cJSON *item = list->child; item; item = item->next) {
        if (!cJSON_IsObject(item))
            return bad_data(json->reader, owner->where, "\"%s\" must be a list of objects", list->string);

        const char *name = is_same(item_name, "layer") ? layer_element_name(item) : item_name;
        tree_element *child;
        TRY(add_object(json, owner, name, item, &child));
    }
    return SKULK_OK;
}

static skulk_status add_member(json_file *json, tree_element *element, const cJSON *member) {
    const char *key = member->string;
    const char *item_name = list_item_name(key);
    if (item_name) return add_list(json, element, item_name, member);
    if (is_same(key, "properties")) return add_properties(json, element, member);
    if (is_same(key, "data")) return add_cells(json, element, member);

    // An object's shape is a child in the XML. Here it is a list of points, or a flag.
    tree_element *child;
    bool is_shape_with_points = is_same(key, "polygon") || is_same(key, "polyline");
    bool is_shape_flag = is_same(key, "ellipse") || is_same(key, "capsule") || is_same(key, "point");
    if (is_shape_with_points && cJSON_IsArray(member)) return add_point_list(json, element, member);
    if (is_shape_flag && cJSON_IsTrue(member))
        return tree_add_element(json->builder, element, key, element->where, &child);

    if (cJSON_IsObject(member)) return add_object(json, element, key, member, &child);
    return add_scalar(json, element, key, member);
}

static skulk_status add_object(json_file *json, tree_element *parent, const char *name, const cJSON *object,
                               tree_element **out) {
    TRY(tree_add_element(json->builder, parent, name, locate_object(json, object), out));
    for (const cJSON *member = object->child; member; member = member->next)
        TRY(add_member(json, *out, member));
    return SKULK_OK;
}

skulk_status parse_json(tree_builder *builder, parse_input input, const tree_element **out) {
    const level_reader *reader = builder->reader;
    cJSON *parsed;
    TRY(json_parse(reader, (json_input){input.text, input.size, input.start, "\"data\"", TREE_MAX_ITEMS},
                   &parsed));

    json_file json = {builder, reader, input.start.path};
    tree_element *root = NULL;
    skulk_status status = add_object(&json, NULL, input.root_name, parsed, &root);
    cJSON_Delete(parsed);
    TRY(status);

    const char *type = element_attribute(root, "type");
    if (type && !is_same(type, input.root_name))
        return bad_data(reader, root->where, "the file's type is \"%.40s\", where a Tiled %s has \"%s\"",
                        type, input.root_name, input.root_name);
    *out = root;
    return SKULK_OK;
}

#else

skulk_status parse_json(tree_builder *builder, parse_input input, const tree_element **out) {
    (void)out;
    return missing_library(builder->reader, whole_file(input.start.path), "Tiled's JSON format", "cJSON");
}

#endif
