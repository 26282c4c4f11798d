// Entities become spawns, with their fields, unless they are walls or pits.
#include "levels/ldtk/ldtk.h"

#ifdef SKULK_WITH_CJSON

#include "levels/spawn_fields.h"
#include "platform/text.h"

#include <stdlib.h>
#include <string.h>

// An integer that is no larger than this is held exactly by a double.
#define LARGEST_EXACT_INTEGER 0x1p53

typedef struct entity {
    ldtk_item item;
    const char *iid;
    const ldtk_level *level;
    const ldtk_layer *layer;
    vec2 low, high; // The corners of its box, in the world.
} entity;

typedef struct entity_reader {
    ldtk_project *project;
    ARRAY(entity) entities; // In the files' order.
    const entity **by_iid;
    arena arena; // It holds the values of the entity at hand.
} entity_reader;

static vec2 middle_of(const entity *entity) { return vec2_scale(vec2_add(entity->low, entity->high), 0.5); }

static skulk_vec level_point(const level_reader *reader, vec2 point) {
    return reader_point(reader, (skulk_vec){point.x, point.y, 0});
}

static phrase entity_label(const entity *entity) {
    phrase label = {0};
    phrase_add(&label, "entity \"%.60s\"", ldtk_text(entity->item, "__identifier"));
    return label;
}

// Listing.

// An entity's position is that of its pivot, which is given as shares of its size.
static skulk_status place_entity(const level_reader *reader, entity *entity) {
    vec2 position, pivot;
    int64_t width, height;
    TRY(ldtk_pair(reader, entity->item, "px", &position));
    TRY(ldtk_pair(reader, entity->item, "__pivot", &pivot));
    TRY(ldtk_integer(reader, entity->item, "width", 0, &width));
    TRY(ldtk_integer(reader, entity->item, "height", 0, &height));

    vec2 size = {(double)width, (double)height};
    entity->low =
        vec2_sub(vec2_add(entity->layer->origin, position), (vec2){pivot.x * size.x, pivot.y * size.y});
    entity->high = vec2_add(entity->low, size);
    return SKULK_OK;
}

static skulk_status list_entities(entity_reader *entities, const ldtk_level *level) {
    const level_reader *reader = entities->project->reader;
    for (const ldtk_layer *layer = level->layers; layer < level->layers + level->layer_count; layer++) {
        FOR_EACH_ITEM(item, layer->item, "entityInstances") {
            entity entity = {.item = item, .iid = ldtk_text(item, "iid"), .level = level, .layer = layer};
            TRY(place_entity(reader, &entity));
            TRY(reader_push(reader, ldtk_where(item), &entities->entities, entity));
        }
    }
    return SKULK_OK;
}

// Entities that share an iid stay in the files' order, which is that of their addresses.
static int compare_iids(const void *a, const void *b) {
    const entity *first = *(const entity *const *)a;
    const entity *second = *(const entity *const *)b;
    int order = strcmp(first->iid, second->iid);
    return order != 0 ? order : (first > second) - (first < second);
}

// The first entity with this iid, or NULL.
static const entity *find_entity(const entity_reader *entities, const char *iid) {
    size_t count = entities->entities.count;
    size_t low = 0;
    size_t high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(entities->by_iid[middle]->iid, iid) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && strcmp(entities->by_iid[low]->iid, iid) == 0 ? entities->by_iid[low] : NULL;
}

// Fields.

// A field of one entity that is being read.
typedef struct field {
    const entity *owner;
    ldtk_item item;
} field;

// A reference becomes the other entity's middle.
static skulk_value read_reference(const entity_reader *entities, field field, const char *iid) {
    const level_reader *reader = entities->project->reader;
    const entity *other = find_entity(entities, iid);
    if (other) return skulk_point(level_point(reader, middle_of(other)));

    reader_warn(reader, ldtk_where(field.item),
                "%s: \"%.100s\" points to an entity that is not in the levels that were read; it is left out",
                entity_label(field.owner).text, ldtk_text(field.item, "__identifier"));
    return skulk_nil();
}

// A point names a cell of its entity's layer, and becomes that cell's middle.
static skulk_status read_point(const level_reader *reader, const ldtk_layer *layer, ldtk_item point,
                               skulk_value *out) {
    int64_t x, y;
    TRY(ldtk_integer(reader, point, "cx", INT32_MIN, &x));
    TRY(ldtk_integer(reader, point, "cy", INT32_MIN, &y));

    vec2 middle = vec2_scale((vec2){(double)x + 0.5, (double)y + 0.5}, layer->cell_size);
    *out = skulk_point(level_point(reader, vec2_add(layer->origin, middle)));
    return SKULK_OK;
}

static skulk_value read_number(field field, double number) {
    const char *type = ldtk_text(field.item, "__type");
    bool is_float = strcmp(type, "Float") == 0 || strcmp(type, "Array<Float>") == 0;
    bool is_whole = number == floor(number) && fabs(number) <= LARGEST_EXACT_INTEGER;
    return is_whole && !is_float ? skulk_integer((int64_t)number) : skulk_number(number);
}

static skulk_status read_value(entity_reader *entities, field field, const cJSON *json, skulk_value *out);

// Reads a list, or an object such as a tile's rectangle.
static skulk_status read_table(entity_reader *entities, field field, const cJSON *json, skulk_value *out) {
    entry_list entries;
    TRY(entry_list_make(entities->project->reader, &entities->arena, (size_t)cJSON_GetArraySize(json),
                        ldtk_where(field.item), &entries));

    for (const cJSON *child = json->child; child; child = child->next) {
        skulk_value value;
        TRY(read_value(entities, field, child, &value));
        if (child->string)
            entry_list_add(&entries, skulk_string(child->string), value);
        else
            entry_list_add_item(&entries, value);
    }
    *out = entry_list_table(entries);
    return SKULK_OK;
}

static skulk_status read_value(entity_reader *entities, field field, const cJSON *json, skulk_value *out) {
    *out = skulk_nil();
    if (cJSON_IsBool(json)) *out = skulk_boolean(cJSON_IsTrue(json));
    if (cJSON_IsNumber(json)) *out = read_number(field, json->valuedouble);
    if (cJSON_IsString(json)) *out = skulk_string(json->valuestring);
    if (!cJSON_IsArray(json) && !cJSON_IsObject(json)) return SKULK_OK;

    const char *iid = json_string(json, "entityIid");
    if (iid) {
        *out = read_reference(entities, field, iid);
        return SKULK_OK;
    }
    if (json_member(json, "cx"))
        return read_point(entities->project->reader, field.owner->layer, (ldtk_item){json, field.item.path},
                          out);
    return read_table(entities, field, json, out);
}

// Leaves room for one more field, as a spawn needs.
static skulk_status read_fields(entity_reader *entities, const entity *entity, entry_list *out) {
    size_t count = ldtk_count(entity->item, "fieldInstances");
    TRY(entry_list_make(entities->project->reader, &entities->arena, count + 1, ldtk_where(entity->item),
                        out));

    FOR_EACH_ITEM(item, entity->item, "fieldInstances") {
        skulk_value value;
        TRY(read_value(entities, (field){entity, item}, json_member(item.json, "__value"), &value));
        entry_list_add(out, skulk_string(ldtk_text(item, "__identifier")), value);
    }
    return SKULK_OK;
}

// Entities.

static bool has_true_field(entry_list fields, const char *name) {
    for (size_t i = 0; i < fields.count; i++) {
        const skulk_entry *entry = &fields.entries[i];
        bool is_true = entry->value.kind == SKULK_BOOLEAN && entry->value.as.boolean;
        if (is_true && text_same_any_case(entry->key.as.string.text, name)) return true;
    }
    return false;
}

static level_role role_of(const entity *entity, entry_list fields) {
    if (entry_list_behaviour(fields)) return AS_NOTHING;
    if (has_true_field(fields, "solid") || has_true_field(fields, "collides")) return AS_WALL;

    level_role role = ldtk_role_of_name(ldtk_text(entity->item, "__identifier"));
    if (role != AS_NOTHING) return role;

    const layer_definition *layer = entity->layer->definition;
    return layer->blocks ? layer->other.role : ldtk_role_of_name(layer->name);
}

static skulk_status add_entity(entity_reader *entities, const entity *entity) {
    ldtk_project *project = entities->project;
    const level_reader *reader = project->reader;
    const char *identifier = ldtk_text(entity->item, "__identifier");
    if (reader_ignores(reader, identifier)) return SKULK_OK;

    phrase label = entity_label(entity);
    placed_spawn spawn = {.where = ldtk_where(entity->item), .label = label.text};
    TRY(read_fields(entities, entity, &spawn.fields));

    grid_value shape = {.role = role_of(entity, spawn.fields)};
    if (shape.role != AS_NOTHING) {
        project->has_walls = true;
        reader_explain(reader, spawn.where, "%s is a %s, by its name, its layer's, or a field", label.text,
                       role_word(shape.role));
        return ldtk_add_box(project, spawn.where, &shape, entity->low, entity->high);
    }

    // A lamp on a wall is no mistake, and must not keep the world from being made.
    spawn.behaviour = entry_list_behaviour(spawn.fields);
    if (!spawn.behaviour && !ldtk_is_on_floor(entity->level, middle_of(entity))) {
        reader_warn(reader, spawn.where, "%s has no behaviour, and is off the floor; it is left out",
                    label.text);
        return SKULK_OK;
    }

    spawn.at = level_point(reader, middle_of(entity));
    spawn.tag = entry_list_text(spawn.fields, "tag");
    if (!spawn.tag && *identifier) spawn.tag = identifier;
    return reader_add_spawn(reader, &spawn);
}

static skulk_status add_entities(entity_reader *entities) {
    ldtk_project *project = entities->project;
    for (uint32_t i = 0; i < project->levels.count; i++)
        TRY(list_entities(entities, &project->levels.items[i]));

    size_t count = entities->entities.count;
    entities->by_iid = arena_take(&project->arena, count, sizeof *entities->by_iid);
    if (!entities->by_iid) return no_memory_at(project->reader, whole_file(project->root.path));
    for (size_t i = 0; i < count; i++) entities->by_iid[i] = &entities->entities.items[i];
    qsort(entities->by_iid, count, sizeof *entities->by_iid, compare_iids);

    for (size_t i = 0; i < count; i++) {
        // The level copies a spawn's values, so they can be freed at once.
        skulk_status status = add_entity(entities, &entities->entities.items[i]);
        arena_free(&entities->arena);
        TRY(status);
    }
    return SKULK_OK;
}

skulk_status ldtk_add_entities(ldtk_project *project) {
    entity_reader entities = {.project = project, .arena.memory = project->reader->memory};
    skulk_status status = add_entities(&entities);
    array_free(project->reader->memory, &entities.entities);
    return status;
}

#endif
