// Objects with a `behaviour`, and points with a `tag`, become spawns. Their properties become fields.
#include "levels/spawn_fields.h"
#include "levels/tiled/tiled.h"
#include "platform/number.h"

#include <stdlib.h>
#include <string.h>

// A spawn may get these besides its properties: `waypoints`, `name` and `facing`.
enum { IMPLICIT_FIELD_COUNT = 3 };

typedef struct spawn_reader {
    tiled_map *map;
    tiled_object **objects_by_id;
    phrase label; // Of the spawn at hand.
    arena arena;  // It holds the values of the spawn at hand.
} spawn_reader;

// Which objects are spawns.

// NULL if the object has no such property.
static const char *behaviour_of(const tiled_object *object) {
    const tree_element *property = tiled_object_property(object, "behaviour");
    if (!property) property = tiled_object_property(object, "behavior");
    return property ? property_text(property) : NULL;
}

static const char *tag_of(const tiled_object *object) {
    return property_text(tiled_object_property(object, "tag"));
}

bool tiled_is_spawn(const tiled_object *object) {
    const char *behaviour = behaviour_of(object);
    if (behaviour && *behaviour) return true;
    if (!*tag_of(object)) return false;

    // Maps put tags on walls and triggers for reasons of their own. So a tag counts only on a point, or
    // beside a `behaviour` that was left empty.
    return behaviour || element_is(object->shape, "point");
}

static skulk_status make_entry_list(spawn_reader *spawns, size_t capacity, location where, entry_list *out) {
    return entry_list_make(spawns->map->reader, &spawns->arena, capacity, where, out);
}

// Where objects are.

static skulk_vec level_point(const spawn_reader *spawns, double x, double y) {
    return reader_point(spawns->map->reader, (skulk_vec){x, y, 0});
}

// A polygon or a polyline is a route: its position is its start, and `route` becomes the list of its points.
// The position of any other object is its middle, and `route` becomes nil.
static skulk_status locate_object(spawn_reader *spawns, const tiled_object *object, skulk_vec *position,
                                  skulk_value *route) {
    outline shape;
    TRY(tiled_object_outline(spawns->map, object, &shape));
    bool is_route = tiled_object_has_point_list(object);

    // The corners of a rectangle, an ellipse or a capsule come in opposite pairs.
    skulk_vec a = shape.points[0];
    skulk_vec b = is_route ? a : shape.points[shape.count / 2];
    *position = level_point(spawns, (a.x + b.x) / 2, (a.y + b.y) / 2);
    *route = skulk_nil();
    if (!is_route) return SKULK_OK;

    entry_list points;
    TRY(make_entry_list(spawns, shape.count, shape.where, &points));
    for (size_t i = 0; i < shape.count; i++)
        entry_list_add_item(&points, skulk_point(level_point(spawns, shape.points[i].x, shape.points[i].y)));
    *route = entry_list_table(points);
    return SKULK_OK;
}

// Objects that share an id stay in the file's order, which is that of their addresses in the map's array.
static int compare_object_ids(const void *a, const void *b) {
    const tiled_object *first = *(const tiled_object *const *)a;
    const tiled_object *second = *(const tiled_object *const *)b;
    if (first->id != second->id) return first->id < second->id ? -1 : 1;
    return (first > second) - (first < second);
}

// The first object with this id, or NULL.
static tiled_object *find_object(const spawn_reader *spawns, int64_t id) {
    size_t count = spawns->map->objects.count;
    size_t low = 0;
    size_t high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (spawns->objects_by_id[middle]->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && spawns->objects_by_id[low]->id == id ? spawns->objects_by_id[low] : NULL;
}

// The values of properties. Lists and classes hold values in turn, as deep as the tree is.

static skulk_status read_value(spawn_reader *spawns, const tree_element *property, skulk_value *out);

// A value that cannot be read moves no wall, so it gets only a warning.
static skulk_status read_value_or_nil(spawn_reader *spawns, const tree_element *property, skulk_value *out) {
    skulk_status status = read_value(spawns, property, out);
    if (status == SKULK_OK) return SKULK_OK;

    phrase what = {0};
    phrase_add(&what, "that field of %s", spawns->label.text);
    *out = skulk_nil();
    return reader_leave_out(spawns->map->reader, status, what.text);
}

// A reference to an object becomes that object's route or position. One that is not set becomes nil.
static skulk_status read_reference(spawn_reader *spawns, const tree_element *property, skulk_value *out) {
    tiled_map *map = spawns->map;
    int64_t id = 0;
    TRY(element_integer(map->reader, property, "value", 0, INT64_MAX, &id));
    *out = skulk_nil();
    if (id == 0) return SKULK_OK;

    tiled_object *object = find_object(spawns, id);
    if (!object)
        return bad_data(map->reader, property->where,
                        "%s \"%.100s\" points to object %s, which the map does not have", property->name,
                        element_string(property, "name"), property_text(property));
    object->is_used = true;
    TRY(tiled_count_reuse(map, object->shape, property->where));

    skulk_vec position;
    skulk_value route;
    TRY(locate_object(spawns, object, &position, &route));
    *out = route.kind != SKULK_NIL ? route : skulk_point(position);
    return SKULK_OK;
}

static skulk_status read_list(spawn_reader *spawns, const tree_element *list, skulk_value *out) {
    entry_list items;
    TRY(tiled_count_points(spawns->map, list->child_count, list->where));
    TRY(make_entry_list(spawns, list->child_count, list->where, &items));

    for (const tree_element *item = list->first_child; item; item = item->next) {
        skulk_value value;
        TRY(read_value_or_nil(spawns, item, &value));
        entry_list_add_item(&items, value);
    }
    *out = entry_list_table(items);
    return SKULK_OK;
}

typedef struct named_property {
    const char *name;
    const tree_element *element;
    size_t rank; // Of equal names, the lowest rank wins.
} named_property;

static int compare_property_names(const void *a, const void *b) {
    const named_property *first = a;
    const named_property *second = b;
    int order = strcmp(first->name, second->name);
    if (order != 0) return order;
    return (first->rank > second->rank) - (first->rank < second->rank);
}

static size_t count_properties(const tree_element *const *owners, size_t owner_count) {
    size_t count = 0;
    for (size_t i = 0; i < owner_count; i++) {
        const tree_element *list = element_child(owners[i], "properties");
        if (list) count += list->child_count;
    }
    return count;
}

// Fills `out` with the properties of all the owners, by name.
static void sort_properties(const tree_element *const *owners, size_t owner_count, named_property *out) {
    size_t count = 0;
    for (size_t i = 0; i < owner_count; i++) {
        const tree_element *list = element_child(owners[i], "properties");
        if (!list) continue;

        for (const tree_element *property = list->first_child; property; property = property->next) {
            out[count] = (named_property){element_string(property, "name"), property, count};
            count++;
        }
    }
    qsort(out, count, sizeof *out, compare_property_names);
}

// Reads the properties of all the owners, and leaves room for a spawn's implicit fields. Of equal names, the
// first owner's wins. Any owner but the first may be NULL.
static skulk_status read_fields(spawn_reader *spawns, const tree_element *const *owners, size_t owner_count,
                                entry_list *out) {
    location where = owners[0]->where;
    size_t count = count_properties(owners, owner_count);
    TRY(tiled_count_points(spawns->map, count + IMPLICIT_FIELD_COUNT, where));
    TRY(make_entry_list(spawns, count + IMPLICIT_FIELD_COUNT, where, out));

    named_property *properties = arena_take(&spawns->arena, count, sizeof *properties);
    if (!properties) return no_memory_at(spawns->map->reader, where);
    sort_properties(owners, owner_count, properties);

    for (size_t i = 0; i < count; i++) {
        bool is_overridden = i > 0 && strcmp(properties[i].name, properties[i - 1].name) == 0;
        if (is_overridden) continue;

        skulk_value value;
        TRY(read_value_or_nil(spawns, properties[i].element, &value));
        entry_list_add(out, skulk_string(properties[i].name), value);
    }
    return SKULK_OK;
}

static skulk_status read_class(spawn_reader *spawns, const tree_element *property, skulk_value *out) {
    entry_list members;
    TRY(read_fields(spawns, &property, 1, &members));
    *out = entry_list_table(members);
    return SKULK_OK;
}

static skulk_status read_float(const level_reader *reader, const tree_element *property, skulk_value *out) {
    const char *text = property_text(property);
    double number;
    if (!number_parse(text, strlen(text), &number))
        return bad_data(reader, property->where, "%s \"%.100s\" is \"%.40s\", and must be a finite number",
                        property->name, element_string(property, "name"), text);

    *out = skulk_number(number);
    return SKULK_OK;
}

// An "int" that has a fraction, or is too large, is read as a float.
static skulk_status read_int(const level_reader *reader, const tree_element *property, skulk_value *out) {
    const char *text = property_text(property);
    int64_t integer;
    if (!number_parse_integer(text, strlen(text), &integer)) return read_float(reader, property, out);

    *out = skulk_integer(integer);
    return SKULK_OK;
}

// Reads a <property>, or an <item> of a list. Any type that is not named here, such as a colour, is a string.
static skulk_status read_value(spawn_reader *spawns, const tree_element *property, skulk_value *out) {
    const char *type = element_string(property, "type");
    if (strcmp(type, "object") == 0) return read_reference(spawns, property, out);
    if (strcmp(type, "list") == 0) return read_list(spawns, property, out);
    if (strcmp(type, "class") == 0) return read_class(spawns, property, out);
    if (strcmp(type, "int") == 0) return read_int(spawns->map->reader, property, out);
    if (strcmp(type, "float") == 0) return read_float(spawns->map->reader, property, out);

    if (strcmp(type, "bool") == 0)
        *out = skulk_boolean(property_is_true(property));
    else
        *out = skulk_string(property_text(property));
    return SKULK_OK;
}

// Spawns.

// In edition 2, the direction that a turned object's x axis has. Otherwise nil.
static skulk_value facing_by_rotation(const spawn_reader *spawns, const tiled_object *object) {
    if (spawns->map->reader->options.edition < 2 || object->degrees == 0) return skulk_nil();

    vec2 direction = vec2_from_degrees(object->degrees);
    return skulk_point(level_point(spawns, direction.x, direction.y));
}

static skulk_status add_spawn(spawn_reader *spawns, const tiled_object *object) {
    spawns->label = tiled_object_label(object);
    const char *behaviour = behaviour_of(object);
    const char *tag = tag_of(object);
    placed_spawn spawn = {
        .where = object->element->where,
        .label = spawns->label.text,
        .behaviour = behaviour && *behaviour ? behaviour : NULL,
        .tag = *tag ? tag : NULL,
        .facing = facing_by_rotation(spawns, object),
    };
    skulk_value route;
    TRY(locate_object(spawns, object, &spawn.at, &route));

    const tree_element *owners[] = {object->element, object->template_object,
                                    tiled_object_tile_element(object)};
    TRY(read_fields(spawns, owners, COUNT_OF(owners), &spawn.fields));

    const char *name = tiled_object_name(object);
    entry_list_add_default(&spawn.fields, "waypoints", route);
    if (*name) entry_list_add_default(&spawn.fields, "name", skulk_string(name));
    return reader_add_spawn(spawns->map->reader, &spawn);
}

skulk_status tiled_add_spawns(tiled_map *map) {
    tiled_object *objects = map->objects.items;
    size_t count = map->objects.count;
    if (count == 0) return SKULK_OK;

    tiled_object **by_id = arena_take(&map->trees.arena, count, sizeof *by_id);
    if (!by_id) return no_memory_at(map->reader, objects[0].element->where);
    for (size_t i = 0; i < count; i++) by_id[i] = &objects[i];
    qsort(by_id, count, sizeof *by_id, compare_object_ids);

    spawn_reader spawns = {.map = map, .objects_by_id = by_id, .arena.memory = map->reader->memory};
    for (size_t i = 0; i < count; i++) {
        if (!tiled_is_spawn(&objects[i])) continue;

        // The level copies the spawn's values, so they can be freed at once.
        skulk_status status = add_spawn(&spawns, &objects[i]);
        arena_free(&spawns.arena);
        TRY(status);
    }
    return SKULK_OK;
}
