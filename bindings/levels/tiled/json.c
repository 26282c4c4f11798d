#include "levels/tiled/tree.h"

#ifdef SKULK_WITH_CJSON

#include "levels/scan.h"
#include "platform/number.h"
#include "platform/system.h"
#include "platform/text.h"

#include <cJSON.h>
#include <errno.h>
#include <math.h>
#include <string.h>

typedef struct json_file {
    forest *trees;
    tree_source source;
    char *text;      ///< What cJSON is given.
    LIST(int) lines; ///< Of each `{`, since cJSON keeps none.
    size_t next_line;
} json_file;

static place place_of_byte(const json_file *json, const char *byte) {
    place where = json->source.start;
    for (const char *at = json->text; at < byte; at++) where.line += text_ends_line(at) && at[1];
    return where;
}

static place place_of(const json_file *json, const cJSON *object) {
    return (place){json->source.start.path, (size_t)object->valueint};
}

/// cJSON takes 64 bytes for each number, so the cells after a "data" key become one string, as in a CSV
/// layer.
static void quote_cells(char *after_key) {
    char *open = after_key + strspn(after_key, " \t\r\n:");
    if (*open != '[') return;
    char *close = open + 1 + strspn(open + 1, " \t\r\n,0123456789+-.eE");
    if (*close == ']' && close > open + 1) *open = *close = '"';
}

/// Finds the lines of objects, and refuses what is too deep, too much or cut off before cJSON builds any of
/// it.
static skulk_status survey(json_file *json) {
    const reader *reading = json->trees->reading;
    place where = json->source.start;
    size_t values = 0;
    int depth = 0;
    bool in_string = false;
    for (char *at = json->text; *at; at++) {
        where.line += text_ends_line(at) && at[1];
        if (in_string) {
            in_string = *at != '"';
            if (*at == '\\' && at[1]) at++;
        } else if (*at == '"') {
            in_string = true;
            if (strncmp(at, "\"data\"", 6) == 0) quote_cells(at + 6);
        } else if (*at == '}' || *at == ']') {
            depth--;
        } else if (*at == '{' || *at == '[' || *at == ',') {
            depth += *at != ',';
            if (depth > TREE_MAX_DEPTH || ++values > TREE_MAX_ITEMS)
                return fail_at(reading, where, SKULK_LIMIT, "past the limit of %d values, or of %d nested",
                               TREE_MAX_ITEMS, TREE_MAX_DEPTH);
            if (*at == '{' && !list_push(reading->heap, &json->lines, (int)where.line))
                return no_memory_at(reading, where);
        }
    }
    return depth > 0 ? bad_data(reading, where, "the file is cut off: it ends before its last }") : SKULK_OK;
}

/// Objects have no use for `valueint`, so each keeps its line there.
static void number_lines(json_file *json, cJSON *item) {
    if (cJSON_IsObject(item) && json->next_line < json->lines.count)
        item->valueint = json->lines.items[json->next_line++];
    for (cJSON *child = item->child; child; child = child->next) number_lines(json, child);
}

static skulk_status add_scalar(json_file *json, element *node, const char *name, const cJSON *value) {
    char number[NUMBER_TEXT_SIZE];
    if (cJSON_IsString(value)) return tree_add_attribute(json->trees, node, name, value->valuestring);
    if (cJSON_IsNumber(value))
        return tree_add_attribute(json->trees, node, name, number_format(value->valuedouble, number));
    if (cJSON_IsBool(value))
        return tree_add_attribute(json->trees, node, name, cJSON_IsTrue(value) ? "true" : "false");
    return SKULK_OK;
}

static const char *type_of(const cJSON *value) {
    if (cJSON_IsObject(value)) return "class";
    if (cJSON_IsArray(value)) return "list";
    if (cJSON_IsNumber(value)) return value->valuedouble == floor(value->valuedouble) ? "int" : "float";
    return cJSON_IsBool(value) ? "bool" : "string";
}

static const char *text_member(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

static skulk_status add_properties(json_file *json, element *owner, const cJSON *properties);

/// Adds a <property> or an <item>. Tiled writes each as {name, type, value}, but a class's members as plain
/// values, and so it did all properties before 1.2. Other programs write plain items too.
static skulk_status add_value(json_file *json, element *owner, const char *kind, const cJSON *given) {
    const cJSON *value = given->string ? NULL : cJSON_GetObjectItemCaseSensitive(given, "value");
    const char *name = value ? text_member(given, "name") : given->string;
    const char *type = value ? text_member(given, "type") : NULL;
    if (!value) value = given;
    place where = cJSON_IsObject(given) ? place_of(json, given) : owner->where;
    bool is_item = strcmp(kind, "item") == 0;
    if (!name && !is_item)
        return bad_data(json->trees->reading, where, "a property needs a name and a value");
    element *node;
    TRY(tree_add_element(json->trees, owner, kind, where, &node));
    if (!is_item) TRY(tree_add_attribute(json->trees, node, "name", name));
    TRY(tree_add_attribute(json->trees, node, "type", type ? type : type_of(value)));
    if (cJSON_IsObject(value)) return add_properties(json, node, value);
    for (const cJSON *item = value->child; item; item = item->next) TRY(add_value(json, node, "item", item));
    return add_scalar(json, node, "value", value);
}

static skulk_status add_properties(json_file *json, element *owner, const cJSON *properties) {
    element *list;
    TRY(tree_add_element(json->trees, owner, "properties", owner->where, &list));
    for (const cJSON *item = properties->child; item; item = item->next)
        TRY(add_value(json, list, "property", item));
    return SKULK_OK;
}

static skulk_status add_points(json_file *json, element *owner, const cJSON *points) {
    element *shape;
    TRY(tree_add_element(json->trees, owner, points->string, owner->where, &shape));
    text_buffer text = {.heap = *json->trees->reading->heap};
    const cJSON *point = points->child;
    for (; point; point = point->next) {
        const cJSON *x = cJSON_GetObjectItemCaseSensitive(point, "x"),
                    *y = cJSON_GetObjectItemCaseSensitive(point, "y");
        if (!cJSON_IsNumber(x) || !cJSON_IsNumber(y)) break;
        text_format(&text, "%.17g,%.17g ", x->valuedouble, y->valuedouble);
    }
    skulk_status status = text.failed ? no_memory_at(json->trees->reading, owner->where)
                          : point
                              ? bad_data(json->trees->reading, owner->where,
                                         "each point of the %s needs a number for x and for y", shape->name)
                              : tree_add_attribute(json->trees, shape, "points", text_string(&text));
    text_free(&text);
    return status;
}

static skulk_status convert(json_file *json, element *parent, const char *name, const cJSON *object,
                            element **out);

static const char *layer_name(const cJSON *layer) {
    const char *type = text_member(layer, "type");
    return !type || strcmp(type, "tilelayer") == 0 ? "layer" : type;
}

static skulk_status add_list(json_file *json, element *owner, const char *item_name, const cJSON *list) {
    if (cJSON_IsObject(list))
        return fail_at(json->trees->reading, place_of(json, list), SKULK_UNSUPPORTED,
                       "\"%s\" is an object, as before Tiled 1.2; save the file again with a newer Tiled",
                       list->string);
    for (const cJSON *item = list->child; item; item = item->next) {
        element *child;
        if (!cJSON_IsObject(item))
            return bad_data(json->trees->reading, owner->where, "\"%s\" must be a list of objects",
                            list->string);
        TRY(convert(json, owner, strcmp(item_name, "layer") == 0 ? layer_name(item) : item_name, item,
                    &child));
    }
    return SKULK_OK;
}

static skulk_status add_member(json_file *json, element *node, const cJSON *member) {
    static const char *const lists[][2] = {{"layers", "layer"},   {"tilesets", "tileset"},
                                           {"tiles", "tile"},     {"tileproperties", "tile"},
                                           {"objects", "object"}, {"chunks", "chunk"}};
    const char *key = member->string;
    element *child;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (strcmp(key, lists[i][0]) == 0) return add_list(json, node, lists[i][1], member);
    if (strcmp(key, "properties") == 0) return add_properties(json, node, member);
    if ((strcmp(key, "polygon") == 0 || strcmp(key, "polyline") == 0) && cJSON_IsArray(member))
        return add_points(json, node, member);
    if ((strcmp(key, "ellipse") == 0 || strcmp(key, "capsule") == 0 || strcmp(key, "point") == 0) &&
        cJSON_IsTrue(member))
        return tree_add_element(json->trees, node, key, node->where, &child);
    if (strcmp(key, "data") == 0) {
        const char *cells = cJSON_IsArray(member) && !member->child ? "" : cJSON_GetStringValue(member);
        if (!cells)
            return bad_data(json->trees->reading, node->where,
                            "\"data\" must be a list of tile numbers, or base64");
        node->text = arena_copy_text(&json->trees->memory, cells, strlen(cells));
        return node->text ? SKULK_OK : no_memory_at(json->trees->reading, node->where);
    }
    return cJSON_IsObject(member) ? convert(json, node, key, member, &child)
                                  : add_scalar(json, node, key, member);
}

static skulk_status convert(json_file *json, element *parent, const char *name, const cJSON *object,
                            element **out) {
    TRY(tree_add_element(json->trees, parent, name, place_of(json, object), out));
    for (const cJSON *member = object->child; member; member = member->next)
        TRY(add_member(json, *out, member));
    return SKULK_OK;
}

/// cJSON stops at the fault, or a byte after it.
static skulk_status explain(const json_file *json, const char *stop) {
    const char *start = stop;
    while (start > json->text && stop - start < 20 && start[-1] != '\n' && start[-1] != '\r') start--;
    start += strspn(start, " \t");
    word around = {start, strcspn(start, "\r\n")};
    return bad_data(json->trees->reading, place_of_byte(json, stop), "the JSON is wrong at or before: %.*s",
                    WORD_SHOWN(around));
}

static skulk_status parse(json_file *json, element **out) {
    TRY(survey(json));
    const char *end = json->text;
    system_locale host = system_locale_enter();
    // cJSON gives NULL for a lack of memory too; only malloc's errno tells the two apart.
    errno = 0;
    cJSON *root = cJSON_ParseWithOpts(json->text, &end, true);
    bool ran_out = errno == ENOMEM;
    system_locale_leave(host);
    if (!root && ran_out) return no_memory_at(json->trees->reading, place_of_byte(json, end));
    if (!root) return explain(json, end);
    number_lines(json, root);
    skulk_status status = convert(json, NULL, json->source.root_name, root, out);
    cJSON_Delete(root);
    return status;
}

skulk_status tree_from_json(forest *trees, tree_source source, const element **out) {
    const reader *reading = trees->reading;
    json_file json = {
        .trees = trees, .source = source, .text = heap_copy_text(reading->heap, source.text, source.size)};
    element *root = NULL;
    skulk_status status = json.text ? parse(&json, &root) : no_memory_at(reading, source.start);
    heap_free(reading->heap, json.text);
    heap_free(reading->heap, json.lines.items);
    *out = root;
    const char *type = element_value(root, "type");
    if (status != SKULK_OK || !type || strcmp(type, source.root_name) == 0) return status;
    return bad_data(reading, root->where, "the file's type is \"%.40s\", where a Tiled %s has \"%s\"", type,
                    source.root_name, source.root_name);
}

#else

skulk_status tree_from_json(forest *trees, tree_source source, const element **out) {
    (void)out;
    return left_out(trees->reading, ((place){source.start.path, 0}), "Tiled's JSON format", "cJSON");
}

#endif
