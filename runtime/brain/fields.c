#include "brain/fields.h"

#include "base/value.h"
#include "brain/agents.h"
#include "brain/calls.h"
#include "brain/states.h"

#include <string.h>

enum { MOST_ENTRIES_COPIED = 1 << 21 };

skulk_status fields_name_core(brain *mind) {
    static const char names[CORE_NAME_COUNT][20] = {
        "id",     "position",      "velocity", "facing",     "desired_velocity", "state",     "state_time",
        "cause",  "last_seen",     "exists",   "world",      "previous",         "behaviour", "target",
        "tag",    "costs",         "driven",   "speed",      "acceleration",     "turn_rate", "radius",
        "height", "stop_distance", "priority", "separation", "cohesion",         "alignment", "swarm_range",
        "fov",    "think"};
    uint32_t id;
    for (size_t i = 0; i < CORE_NAME_COUNT; i++)
        TRY(names_pin(&mind->names, names[i], "a name", &id, mind->error));
    return SKULK_OK;
}

static field *find_layer(const field_array *fields, uint32_t name, bool from_spawn) {
    for (uint32_t i = 0; i < fields->count; i++)
        if (fields->items[i].name == name && fields->items[i].from_spawn == from_spawn)
            return &fields->items[i];
    return NULL;
}

field *fields_find(const field_array *fields, uint32_t name) {
    field *found = NULL;
    for (uint32_t i = 0; i < fields->count; i++) {
        if (fields->items[i].name != name) continue;
        found = &fields->items[i];
        if (!found->from_spawn) break;
    }
    return found;
}

static void erase(brain *mind, field_array *fields, field *entry) {
    if (!entry) return;
    names_release(&mind->names, entry->name);
    values_drop(mind, &entry->value);
    fields->count--;
    memmove(entry, entry + 1, (size_t)(fields->items + fields->count - entry) * sizeof *entry);
}

void fields_free(brain *mind, field_array *fields) {
    while (fields->count > 0) erase(mind, fields, &fields->items[fields->count - 1]);
    array_free(&mind->small.allocator, fields);
}

// Puts a copy of `value` in its layer, and hands the value that was there to `old`. A nil stays in the array,
// so that putting the old value back cannot fail.
static skulk_status put(brain *mind, field_array *fields, uint32_t name, bool from_spawn,
                        const skulk_value *value, skulk_value *old) {
    field *entry = find_layer(fields, name, from_spawn);
    if (!entry && fields->count >= MOST_FIELDS)
        return error_set(mind->error, SKULK_LIMIT,
                         "no room for \"%s\": an agent has at most %d fields; use a table",
                         name_text(mind, name), MOST_FIELDS);
    skulk_value copy;
    skulk_status status = values_keep(mind, value, "its value", &copy);
    if (status != SKULK_OK)
        return error_set(mind->error, status, "the field \"%s\": %s", name_text(mind, name),
                         mind->error->message);
    if (!entry) {
        if (!array_push(&mind->small.allocator, fields, (field){name, from_spawn, skulk_nil()})) {
            values_drop(mind, &copy);
            return error_no_memory(mind->error);
        }
        names_retain(&mind->names, name);
        entry = &fields->items[fields->count - 1];
    }
    *old = entry->value;
    entry->value = copy;
    return SKULK_OK;
}

static skulk_status fill_one(brain *mind, field_array *fields, const skulk_entry *entry) {
    char text[NAME_MOST_BYTES + 2] = "";
    if (entry->key.kind != SKULK_STRING || !entry->key.as.string.text)
        return error_set(mind->error, SKULK_INVALID, "a field's name is %s; expected a string",
                         value_kind_name(entry->key.kind));
    if (entry->value.kind == SKULK_NIL) return SKULK_OK;
    size_t length = entry->key.as.string.length;
    memcpy(text, entry->key.as.string.text, length < sizeof text ? length : sizeof text - 1);
    uint32_t name;
    skulk_value old = skulk_nil();
    TRY(names_hold(&mind->names, text, "a field's name", &name, mind->error));
    skulk_status status = fields_check(mind, name, &entry->value);
    if (status == SKULK_OK) status = put(mind, fields, name, true, &entry->value, &old);
    values_drop(mind, &old);
    names_release(&mind->names, name);
    return status;
}

skulk_status fields_fill(brain *mind, field_array *fields, const skulk_entry *entries, size_t count) {
    if (count > 0 && !entries) return error_set(mind->error, SKULK_INVALID, "a list of fields is NULL");
    for (size_t i = 0; i < count; i++) TRY(fill_one(mind, fields, &entries[i]));
    return SKULK_OK;
}

void fields_forget(brain *mind, agent *who, uint32_t name) {
    erase(mind, &who->fields, fields_find(&who->fields, name));
}

void fields_note(brain *mind, agent *who, uint32_t name, skulk_value value) {
    skulk_value old;
    if (value.kind != SKULK_NIL && put(mind, &who->fields, name, false, &value, &old) == SKULK_OK)
        values_drop(mind, &old);
    else
        fields_forget(mind, who, name);
}

static skulk_status set_own(brain *mind, agent *who, uint32_t name, const skulk_value *value) {
    skulk_value old;
    bool is_new = !find_layer(&who->fields, name, false);
    if (value->kind == SKULK_NIL && is_new) return SKULK_OK;
    if (is_new || value->kind == SKULK_STRING || value->kind == SKULK_TABLE)
        TRY(calls_check_room_for_field(mind));
    TRY(put(mind, &who->fields, name, false, value, &old));
    field *entry = find_layer(&who->fields, name, false);
    // While the core looks, a nil must not hide the layers below.
    if (value->kind == SKULK_NIL) entry->name = NAME_WORLD;
    skulk_status status = name < CORE_NAME_COUNT && who->exists ? fields_apply(mind, who) : SKULK_OK;
    entry->name = name;
    if (status != SKULK_OK) {
        values_drop(mind, &entry->value);
        entry->value = old;
    } else {
        values_drop(mind, &old);
    }
    if (entry->value.kind == SKULK_NIL) erase(mind, &who->fields, entry);
    if (status != SKULK_OK) {
        skulk_error why = *mind->error;
        fields_apply(mind, who);
        *mind->error = why;
    } else if (who->kind != NONE && name >= NAME_FOV &&
               (name < CORE_NAME_COUNT || (who->head->watched_fields & name_bit(mind, name)))) {
        agents_wake(mind, who);
    }
    return status;
}

skulk_status fields_set(brain *mind, agent *who, const char *text, const skulk_value *value) {
    uint32_t name;
    TRY(names_hold(&mind->names, text, "the field's name", &name, mind->error));
    skulk_status status = fields_check(mind, name, value);
    if (status == SKULK_OK && name == NAME_TARGET)
        agents_set_target(mind, who, value->kind == SKULK_AGENT ? value->as.agent : (skulk_agent){0});
    else if (status == SKULK_OK)
        status = set_own(mind, who, name, value);
    names_release(&mind->names, name);
    return status;
}

static skulk_value noted(const agent *who, uint32_t name) {
    const field *entry = fields_find(&who->fields, name);
    return entry ? entry->value : skulk_nil();
}

skulk_value fields_pose(const brain *mind, const agent *who, uint32_t name) {
    if (!who->has_body) return noted(who, name);
    const crowd *bodies = mind->cast.bodies;
    vec3 value;
    if (name == NAME_FACING) {
        vec2 facing = crowd_facing(bodies, who->slot);
        value = (vec3){facing.x, facing.y, 0};
    } else if (name == NAME_POSITION) {
        value = crowd_position(bodies, who->slot);
    } else {
        value = name == NAME_VELOCITY ? crowd_velocity(bodies, who->slot)
                                      : crowd_desired_velocity(bodies, who->slot);
    }
    return skulk_point(swap_axes(mind->up, value));
}

// The stored point can be stale where nothing watches the target, but then a look settles it.
static skulk_value last_seen(const brain *mind, const agent *who) {
    const agent *target = agents_target(mind, who);
    bool in_sight = target && agents_can_see(mind, who, target);
    return in_sight ? fields_pose(mind, target, NAME_POSITION) : noted(who, NAME_LAST_SEEN);
}

static skulk_value built_in(const brain *mind, const agent *who, uint32_t name) {
    const behaviour *kind = agent_behaviour(mind, who);
    switch (name) {
    case NAME_ID: return skulk_integer((int64_t)who->serial);
    case NAME_STATE: return skulk_string(name_text(mind, states_innermost(mind, who)));
    case NAME_STATE_TIME: return who->exists ? skulk_number(states_time(mind, who)) : noted(who, name);
    case NAME_PREVIOUS: return skulk_string(name_text(mind, states_previous(mind, who)));
    case NAME_LAST_SEEN: return last_seen(mind, who);
    case NAME_EXISTS: return skulk_boolean(who->exists);
    case NAME_BEHAVIOUR: return skulk_string(kind ? name_text(mind, kind->name) : NULL);
    case NAME_TARGET: return skulk_agent_value(who->target);
    case NAME_CAUSE:
    case NAME_WORLD: return noted(who, name);
    default: return fields_pose(mind, who, name);
    }
}

skulk_value fields_get(const brain *mind, const agent *who, uint32_t name, skulk_origin *origin) {
    skulk_origin unasked;
    if (!origin) origin = &unasked;
    *origin = SKULK_FROM_OWN;
    if (name == NONE) return skulk_nil();
    if (name <= NAME_TARGET) return built_in(mind, who, name);
    const field *entry = fields_find(&who->fields, name);
    if (entry) {
        if (entry->from_spawn) *origin = SKULK_FROM_SPAWN;
        return entry->value;
    }
    const behaviour *kind = agent_behaviour(mind, who);
    entry = kind ? fields_find(&kind->params, name) : NULL;
    *origin = entry ? SKULK_FROM_PARAMS : SKULK_FROM_DEFAULT;
    if (entry) return entry->value;
    return fields_default(
        name, name == NAME_ACCELERATION ? skulk_value_number(fields_get(mind, who, NAME_SPEED, NULL), 0) : 0);
}

void fields_keep_pose(brain *mind, agent *who) {
    for (uint32_t name = NAME_POSITION; name <= NAME_DESIRED_VELOCITY; name++)
        fields_note(mind, who, name, fields_pose(mind, who, name));
    fields_note(mind, who, NAME_STATE_TIME, skulk_number(states_time(mind, who)));
}

void fields_make_plain(brain *mind, agent *who) {
    const skulk_engine *engine = &mind->engine;
    // No script's meter sees this work, and one large table can stand in any number of fields.
    for (uint32_t i = 0; i < who->fields.count && mind->entries_copied < MOST_ENTRIES_COPIED; i++) {
        skulk_value *value = &who->fields.items[i].value, view, plain;
        if (value->kind != SKULK_OBJECT || !calls_have_room(mind) || !engine->copy_out ||
            engine->copy_out(engine->user, value->as.object, &view, &mind->entries_copied, mind->error) !=
                SKULK_OK ||
            values_keep(mind, &view, "a field", &plain) != SKULK_OK)
            continue;
        mind->entries_copied += value_size(&plain) / (4 * sizeof(skulk_entry));
        values_drop(mind, value);
        *value = plain;
    }
    fields_drop_objects(mind, who);
}

void fields_drop_objects(brain *mind, agent *who) {
    for (uint32_t i = who->fields.count; i-- > 0;)
        if (who->fields.items[i].value.kind == SKULK_OBJECT) erase(mind, &who->fields, &who->fields.items[i]);
}
