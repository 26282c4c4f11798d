// An editor lets a designer call a property anything. Those that clash with the fields which Skulk itself
// reads are sorted out here, so that one of them does not keep a whole level from being played.
#include "levels/spawn_fields.h"

#include "base/maths.h"
#include "platform/number.h"
#include "platform/text.h"

#include <string.h>

// No number in one of the core's fields is larger.
#define LARGEST_NUMBER 1e9

// Lists of entries.

skulk_status entry_list_make(const level_reader *reader, arena *arena, size_t capacity, location where,
                             entry_list *out) {
    *out = (entry_list){.entries = arena_take(arena, capacity, sizeof *out->entries), .capacity = capacity};
    return out->entries ? SKULK_OK : no_memory_at(reader, where);
}

void entry_list_add(entry_list *list, skulk_value key, skulk_value value) {
    if (value.kind == SKULK_NIL) return;

    ASSERT(list->count < list->capacity);
    list->entries[list->count++] = (skulk_entry){key, value};
}

void entry_list_add_item(entry_list *list, skulk_value value) {
    entry_list_add(list, skulk_integer((int64_t)list->count + 1), value);
}

void entry_list_add_default(entry_list *list, const char *name, skulk_value value) {
    if (skulk_value_get(entry_list_table(*list), name).kind == SKULK_NIL)
        entry_list_add(list, skulk_string(name), value);
}

const char *entry_list_text(entry_list list, const char *name) {
    for (size_t i = 0; i < list.count; i++) {
        const skulk_entry *entry = &list.entries[i];
        bool has_text = entry->value.kind == SKULK_STRING && entry->value.as.string.length > 0;
        if (has_text && text_same_any_case(entry->key.as.string.text, name))
            return entry->value.as.string.text;
    }
    return NULL;
}

const char *entry_list_behaviour(entry_list list) {
    const char *behaviour = entry_list_text(list, "behaviour");
    return behaviour ? behaviour : entry_list_text(list, "behavior");
}

// Facing. Directions here are along the ground, whose y points down an editor's screen.

static vec2 direction_from_text(const char *text) {
    static const struct {
        const char *on_screen, *on_compass;
        vec2 direction;
    } words[] = {
        {"right", "east", {1, 0}},
        {"down", "south", {0, 1}},
        {"left", "west", {-1, 0}},
        {"up", "north", {0, -1}},
    };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_same_any_case(text, words[i].on_screen) || text_same_any_case(text, words[i].on_compass))
            return words[i].direction;

    double degrees;
    if (number_parse(text, strlen(text), &degrees)) return vec2_from_degrees(degrees);

    const char *comma = strchr(text, ',');
    if (!comma) return (vec2){0};
    const char *second = comma + 1 + strspn(comma + 1, " ");
    vec2 pair;
    bool is_pair =
        number_parse(text, (size_t)(comma - text), &pair.x) && number_parse(second, strlen(second), &pair.y);
    return is_pair ? pair : (vec2){0};
}

// A table is `{ x = 0, y = 1 }`, or a list of two numbers, or of three in the level's axes.
static vec2 direction_from_table(skulk_value table, skulk_up up) {
    const skulk_entry *entries = table.as.table.entries;
    size_t count = table.as.table.count;
    bool is_list = (count == 2 || count == 3) && entries[0].key.kind == SKULK_INTEGER;
    if (!is_list)
        return (vec2){skulk_value_number(skulk_value_get(table, "x"), 0),
                      skulk_value_number(skulk_value_get(table, "y"), 0)};

    size_t second = count == 3 && up == SKULK_UP_Y ? 2 : 1;
    return (vec2){skulk_value_number(entries[0].value, 0), skulk_value_number(entries[second].value, 0)};
}

// Gives nil if `given` is no direction.
static skulk_value read_facing(skulk_value given, skulk_vec at, skulk_up up) {
    vec2 direction = {0};
    double degrees = skulk_value_number(given, NAN);
    if (isfinite(degrees)) direction = vec2_from_degrees(degrees);
    if (given.kind == SKULK_STRING) direction = direction_from_text(given.as.string.text);
    if (given.kind == SKULK_TABLE) direction = direction_from_table(given, up);
    if (given.kind == SKULK_POINT)
        direction = vec2_sub(plan(swap_axes(up, given.as.point)), plan(swap_axes(up, at)));

    double length = vec2_length(direction);
    if (!(length > 0 && isfinite(length))) return skulk_nil();
    return skulk_point(swap_axes(up, (skulk_vec){direction.x, direction.y, 0}));
}

// Fields that Skulk reads.

static bool is_listed(const char *name, const char *const *list) {
    while (*list && strcmp(*list, name) != 0) list++;
    return *list != NULL;
}

static bool is_table_of_costs(skulk_value table) {
    for (size_t i = 0; table.kind == SKULK_TABLE && i < table.as.table.count; i++) {
        const skulk_entry *entry = &table.as.table.entries[i];
        double cost = skulk_value_number(entry->value, NAN);
        bool is_cost = entry->value.kind == SKULK_BOOLEAN || (cost >= 0 && cost <= LARGEST_NUMBER);
        if (entry->key.kind != SKULK_STRING || !is_cost) return false;
    }
    return table.kind == SKULK_TABLE;
}

// What is wrong with a field, as the end of a sentence; or NULL.
static const char *find_fault(const char *name, skulk_value value) {
    static const char *const read_only[] = {"id",     "position",   "velocity", "desired_velocity",
                                            "state",  "state_time", "cause",    "last_seen",
                                            "exists", "world",      "previous", NULL};
    static const char *const amounts[] = {"speed",     "acceleration",  "turn_rate",  "radius",
                                          "height",    "stop_distance", "separation", "cohesion",
                                          "alignment", "swarm_range",   "fov",        "think",
                                          NULL};

    double number = skulk_value_number(value, NAN);
    if (!*name) return "has no name";
    if (is_listed(name, read_only)) return "has the name of a read-only field";
    if (is_listed(name, amounts) && !(number >= 0 && number <= LARGEST_NUMBER))
        return "must be a number from 0 up";
    if (strcmp(name, "priority") == 0 && !(fabs(number) <= LARGEST_NUMBER)) return "must be a number";
    if (strcmp(name, "driven") == 0 && value.kind != SKULK_BOOLEAN) return "must be true or false";
    if (strcmp(name, "costs") == 0 && !is_table_of_costs(value))
        return "must be a table of names, each with a number from 0 up or false";
    if (strcmp(name, "target") == 0) return "has the name of a field that holds an agent";
    if (strcmp(name, "facing") == 0 && value.kind == SKULK_NIL)
        return "must be degrees, a word such as \"left\" or \"north\", or \"x,y\"";
    return NULL;
}

static bool is_part_of_spawn(const char *name) {
    bool is_behaviour = text_same_any_case(name, "behaviour") || text_same_any_case(name, "behavior");
    return is_behaviour || text_same_any_case(name, "tag");
}

static void keep_usable_fields(const level_reader *reader, placed_spawn *placed) {
    entry_list *fields = &placed->fields;
    size_t kept = 0;
    for (size_t i = 0; i < fields->count; i++) {
        skulk_entry field = fields->entries[i];
        const char *name = field.key.as.string.text;
        if (is_part_of_spawn(name)) continue;

        if (strcmp(name, "facing") == 0)
            field.value = read_facing(field.value, placed->at, skulk_level_up(reader->level));

        const char *fault = find_fault(name, field.value);
        if (fault)
            reader_warn(reader, placed->where, "%s: \"%.100s\" %s; it is left out", placed->label, name,
                        fault);
        else
            fields->entries[kept++] = field;
    }
    fields->count = kept;
}

skulk_status reader_add_spawn(const level_reader *reader, placed_spawn *placed) {
    keep_usable_fields(reader, placed);
    entry_list_add_default(&placed->fields, "facing", placed->facing);

    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.at = placed->at;
    spawn.behaviour = placed->behaviour;
    spawn.tag = placed->tag;
    spawn.fields = placed->fields.entries;
    spawn.field_count = placed->fields.count;

    skulk_status status = skulk_level_add_spawn(reader->level, &spawn, reader->error);
    return reader_locate_error(reader, placed->where, status);
}
