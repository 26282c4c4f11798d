// Objects with a `behaviour`, and points with a `tag`, become spawns, and their properties fields.
#include "levels/tiled/tiled.h"
#include "platform/number.h"
#include "platform/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct spawner {
    tiled_map *map;
    const tiled_object **by_id;
    arena memory; ///< Of the spawn at hand.
} spawner;

typedef struct field_list {
    skulk_entry *entries;
    size_t count;
} field_list;

typedef struct named_property {
    const char *name;
    const element *node;
    size_t rank;
} named_property;

static const char *behaviour_of(const tiled_object *object) {
    const element *property = tiled_object_property(object, "behaviour");
    if (!property) property = tiled_object_property(object, "behavior");
    return property ? tiled_property_text(property) : NULL;
}

static const char *tag_of(const tiled_object *object) {
    return tiled_property_text(tiled_object_property(object, "tag"));
}

bool tiled_is_spawn(const tiled_object *object) {
    const char *behaviour = behaviour_of(object);
    // Maps put tags on walls and triggers for reasons of their own, so a tag alone counts only on a point.
    return (behaviour && *behaviour) ||
           (*tag_of(object) && (behaviour || element_is(object->shape, "point")));
}

static bool is_route(const tiled_object *object) {
    return element_is(object->shape, "polyline") || element_is(object->shape, "polygon");
}

/// Where a route starts, or the middle of any other object. Its points, too, if `route` is wanted.
static skulk_status locate(spawner *job, const tiled_object *object, skulk_vec *at, skulk_value *route) {
    const reader *reading = job->map->reading;
    outline shape;
    TRY(tiled_object_outline(job->map, object, &shape));
    // The corners of a rectangle, an ellipse or a capsule come in opposite pairs.
    skulk_vec a = shape.points[0], b = shape.points[is_route(object) ? 0 : shape.count / 2];
    *at = reader_point(reading, (skulk_vec){(a.x + b.x) / 2, (a.y + b.y) / 2, 0});
    *route = skulk_nil();
    if (!is_route(object)) return SKULK_OK;
    skulk_entry *points = arena_take(&job->memory, shape.count, sizeof *points);
    if (!points) return no_memory_at(reading, shape.where);
    for (size_t i = 0; i < shape.count; i++)
        points[i] = (skulk_entry){
            skulk_integer((int64_t)i + 1),
            skulk_point(reader_point(reading, (skulk_vec){shape.points[i].x, shape.points[i].y, 0}))};
    *route = skulk_table(points, shape.count);
    return SKULK_OK;
}

static int by_id(const void *a, const void *b) {
    const tiled_object *first = *(const tiled_object *const *)a, *second = *(const tiled_object *const *)b;
    if (first->id != second->id) return first->id < second->id ? -1 : 1;
    return (first > second) - (first < second);
}

static skulk_status read_reference(spawner *job, const element *property, skulk_value *out) {
    int64_t id = 0;
    TRY(element_integer(job->map->reading, property, "value", 0, INT64_MAX, &id));
    *out = skulk_nil();
    if (id == 0) return SKULK_OK;
    size_t low = 0, count = job->map->objects.count;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (job->by_id[middle]->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == count || job->by_id[low]->id != id)
        return bad_data(job->map->reading, property->where,
                        "%s \"%.100s\" points to object %s, which the map does not have", property->name,
                        element_text(property, "name"), tiled_property_text(property));
    skulk_vec at;
    TRY(tiled_reuse(job->map, job->by_id[low]->shape, property->where));
    TRY(locate(job, job->by_id[low], &at, out));
    if (out->kind == SKULK_NIL) *out = skulk_point(at);
    return SKULK_OK;
}

static skulk_status read_fields(spawner *job, const element *const *owners, size_t owner_count,
                                field_list *out);
static skulk_status read_list(spawner *job, const element *list, skulk_value *out);

/// Of a <property>, or of an <item> of a list. Nil for an object that is not set.
static skulk_status read_value(spawner *job, const element *property, skulk_value *out) {
    const char *type = element_text(property, "type"), *text = tiled_property_text(property);
    bool is_integer = strcmp(type, "int") == 0;
    int64_t integer;
    double number;
    field_list members;
    if (strcmp(type, "object") == 0) return read_reference(job, property, out);
    if (strcmp(type, "list") == 0) return read_list(job, property, out);
    if (strcmp(type, "class") == 0) {
        TRY(read_fields(job, &property, 1, &members));
        *out = skulk_table(members.entries, members.count);
    } else if (strcmp(type, "bool") == 0) {
        *out = skulk_boolean(value_is_true(text));
    } else if (is_integer && number_parse_integer(text, strlen(text), &integer)) {
        *out = skulk_integer(integer);
    } else if (is_integer || strcmp(type, "float") == 0) {
        if (!number_parse(text, strlen(text), &number))
            return bad_data(job->map->reading, property->where,
                            "%s \"%.100s\" is \"%.40s\", and must be a finite number", property->name,
                            element_text(property, "name"), text);
        *out = skulk_number(number);
    } else {
        *out = skulk_string(text);
    }
    return SKULK_OK;
}

static skulk_status take_entries(spawner *job, size_t count, place where, field_list *out) {
    TRY(tiled_count_points(job->map, count, where));
    *out = (field_list){arena_take(&job->memory, count, sizeof *out->entries), 0};
    return out->entries ? SKULK_OK : no_memory_at(job->map->reading, where);
}

static skulk_status read_list(spawner *job, const element *list, skulk_value *out) {
    field_list items;
    TRY(take_entries(job, list->child_count, list->where, &items));
    for (const element *item = list->first; item; item = item->next) {
        skulk_entry *entry = &items.entries[items.count];
        entry->key = skulk_integer((int64_t)items.count + 1);
        TRY(read_value(job, item, &entry->value));
        items.count += entry->value.kind != SKULK_NIL;
    }
    *out = skulk_table(items.entries, items.count);
    return SKULK_OK;
}

static int by_name(const void *a, const void *b) {
    const named_property *first = a, *second = b;
    int order = strcmp(first->name, second->name);
    return order ? order : (first->rank > second->rank) - (first->rank < second->rank);
}

/// Of equal names, the first owner's wins. There is room left for a spawn's two fields of its own.
static skulk_status read_fields(spawner *job, const element *const *owners, size_t owner_count,
                                field_list *out) {
    size_t room = 2, count = 0;
    for (size_t i = 0; i < owner_count; i++) {
        const element *list = element_child(owners[i], "properties");
        if (list) room += list->child_count;
    }
    TRY(take_entries(job, room, owners[0]->where, out));
    named_property *all = arena_take(&job->memory, room, sizeof *all);
    if (!all) return no_memory_at(job->map->reading, owners[0]->where);
    for (size_t i = 0; i < owner_count; i++) {
        const element *list = element_child(owners[i], "properties");
        for (const element *node = list ? list->first : NULL; node; node = node->next, count++)
            all[count] = (named_property){element_text(node, "name"), node, count};
    }
    qsort(all, count, sizeof *all, by_name);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && strcmp(all[i].name, all[i - 1].name) == 0) continue;
        skulk_entry *entry = &out->entries[out->count];
        entry->key = skulk_string(all[i].name);
        TRY(read_value(job, all[i].node, &entry->value));
        out->count += entry->value.kind != SKULK_NIL;
    }
    return SKULK_OK;
}

static void add_unless_there(field_list *fields, const char *name, skulk_value value) {
    if (skulk_value_get(skulk_table(fields->entries, fields->count), name).kind == SKULK_NIL)
        fields->entries[fields->count++] = (skulk_entry){skulk_string(name), value};
}

/// Drops the properties that are parts of the spawn itself.
static void keep_fields(field_list *fields) {
    size_t kept = 0;
    for (size_t i = 0; i < fields->count; i++) {
        const char *name = fields->entries[i].key.as.string.text;
        if (!text_same_any_case(name, "behaviour") && !text_same_any_case(name, "behavior") &&
            !text_same_any_case(name, "tag"))
            fields->entries[kept++] = fields->entries[i];
    }
    fields->count = kept;
}

static skulk_status add_spawn(spawner *job, const tiled_object *object) {
    const reader *reading = job->map->reading;
    const element *owners[] = {object->own, object->base, object->tile.set ? object->tile.tile->node : NULL};
    const char *name = element_text(object->own, "name"), *behaviour = behaviour_of(object),
               *tag = tag_of(object);
    if (!*name) name = element_text(object->base, "name");
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    field_list fields;
    skulk_value route;
    TRY(locate(job, object, &spawn.at, &route));
    TRY(read_fields(job, owners, COUNT_OF(owners), &fields));
    keep_fields(&fields);
    if (route.kind != SKULK_NIL) add_unless_there(&fields, "waypoints", route);
    if (*name) add_unless_there(&fields, "name", skulk_string(name));
    spawn.behaviour = behaviour && *behaviour ? behaviour : NULL;
    spawn.tag = *tag ? tag : NULL;
    spawn.fields = fields.entries;
    spawn.field_count = fields.count;
    return reader_blame(reading, object->own->where,
                        skulk_level_add_spawn(reading->level, &spawn, reading->error));
}

skulk_status tiled_add_spawns(tiled_map *map) {
    const tiled_object *objects = map->objects.items;
    size_t count = map->objects.count;
    if (count == 0) return SKULK_OK;
    spawner job = {
        map, arena_take(&map->trees.memory, count, sizeof *job.by_id), {.heap = map->reading->heap}};
    if (!job.by_id) return no_memory_at(map->reading, objects[0].own->where);
    for (size_t i = 0; i < count; i++) job.by_id[i] = &objects[i];
    qsort(job.by_id, count, sizeof *job.by_id, by_id);
    for (size_t i = 0; i < count; i++) {
        if (!tiled_is_spawn(&objects[i])) continue;
        skulk_status status = add_spawn(&job, &objects[i]);
        arena_free(&job.memory);
        TRY(status);
    }
    return SKULK_OK;
}
