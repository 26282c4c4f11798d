// Reads values, objects and their contents. All objects are made or found before any gets its contents.
#include "lua/api/handles.h"
#include "lua/api/host_objects.h"
#include "lua/api/vector.h"
#include "lua/engine/conditions.h"
#include "lua/guard/patterns.h"
#include "lua/keep/unpacker.h"

// A larger serial could overflow as a key in the tables of handles.
#define MOST_SERIAL ((uint64_t)INT64_MAX / 2)

// How many holes a list may have, besides one for each item, and still get the array that it had.
enum { MOST_HOLES = 256 };

// Lost values

int image_call_lost_function(lua_State *L) {
    return luaL_error(L, "the function that is called here is gone from its script, or from the host");
}

// Like every function that scripts have, it is a closure, and so has an age.
static void push_lost_function(lua_State *L) {
    lua_pushnil(L);
    lua_pushcclosure(L, image_call_lost_function, 1);
}

static void push_lost(unpacker *unpacker, bool is_function) {
    lua_pushlightuserdata(unpacker->L, is_function ? unpacker : NULL);
}

// Values

static uint64_t read_serial(unpacker *unpacker) {
    uint64_t serial = unpacker_read_number(&unpacker->in);
    unpacker_check(unpacker, serial > 0 && serial <= MOST_SERIAL);
    return serial;
}

static void push_agent(unpacker *unpacker) {
    uint64_t serial = read_serial(unpacker);
    skulk_agent agent =
        skulk_engine_agent(unpacker->scripts->world, serial, unpacker_read_index(unpacker, UINT32_MAX));
    handles_push_agent(unpacker->L, unpacker->scripts->bridge, agent);
}

static void push_obstacle(unpacker *unpacker) {
    // An obstacle's id names its world as an agent's does, so it borrows that part from one.
    skulk_agent as_agent = skulk_engine_agent(unpacker->scripts->world, read_serial(unpacker), 0);
    skulk_obstacle obstacle = {.serial = as_agent.serial, .world = as_agent.world};
    handles_push_obstacle(unpacker->L, unpacker->scripts->bridge, obstacle);
}

static void push_handle(unpacker *unpacker) {
    uint64_t id = read_u64(&unpacker->in);
    skulk_value handle = skulk_handle(read_text(&unpacker->in), id);
    host_objects_push(unpacker->L, &handle);
}

static void push_vector(unpacker *unpacker) {
    vector_parts parts = {.form = read_u8(&unpacker->in)};
    parts.xyz.x = read_f64(&unpacker->in);
    parts.xyz.y = read_f64(&unpacker->in);
    parts.xyz.z = read_f64(&unpacker->in);
    vector_push_parts(unpacker->L, parts);
}

void unpacker_push_value(unpacker *unpacker) {
    lua_State *L = unpacker->L;
    reader *in = &unpacker->in;
    uint8_t tag = read_u8(in);
    unpacker_check(unpacker, tag <= IMAGE_LOST);

    switch ((image_tag)tag) {
    case IMAGE_NIL: lua_pushnil(L); break;
    case IMAGE_FALSE:
    case IMAGE_TRUE: lua_pushboolean(L, tag == IMAGE_TRUE); break;
    case IMAGE_INTEGER: {
        uint64_t number = unpacker_read_number(in);
        lua_pushinteger(L, (lua_Integer)(number & 1 ? ~(number >> 1) : number >> 1));
        break;
    }
    case IMAGE_FLOAT: lua_pushnumber(L, read_f64(in)); break;
    case IMAGE_STRING:
        inner_push(L, &unpacker->strings.items[unpacker_read_index(unpacker, unpacker->strings.count)]);
        break;
    case IMAGE_OBJECT:
        inner_push(L, &unpacker->objects.items[unpacker_read_index(unpacker, unpacker->objects.count)].value);
        break;
    case IMAGE_AGENT: push_agent(unpacker); break;
    case IMAGE_OBSTACLE: push_obstacle(unpacker); break;
    case IMAGE_WORLD: handles_push_world(L, unpacker->scripts->bridge); break;
    case IMAGE_VECTOR: push_vector(unpacker); break;
    case IMAGE_HANDLE: push_handle(unpacker); break;
    case IMAGE_LOST: push_lost(unpacker, false); break;
    }
}

void unpacker_push_found_value(unpacker *unpacker) {
    lua_State *L = unpacker->L;
    unpacker_push_value(unpacker);
    if (!ttislightuserdata(inner_at(L, -1))) return;

    bool is_function = lua_touserdata(L, -1) != NULL;
    lua_pop(L, 1);
    if (is_function)
        push_lost_function(L);
    else
        lua_pushnil(L);
}

void unpacker_read_strings(unpacker *unpacker) {
    for (uint32_t left = unpacker_read_count(unpacker); left > 0; left--) {
        uint32_t length = unpacker_read_count(unpacker);
        const char *text = read_raw(&unpacker->in, length);
        unpacker_check(unpacker, true);

        lua_pushlstring(unpacker->L, text, length);
        region_push(unpacker->region, &unpacker->strings, *inner_at(unpacker->L, -1));
        unpacker_anchor(unpacker);
    }
}

// Objects. Each `push_` function reads what its kind calls for. `entry` has the object's name, or is NULL.

// Whether what is stored is to replace what a file has made.
static bool replaces(const census_entry *entry, image_origin origin) {
    return origin != IMAGE_AS_MADE && entry->census->module && entry->census->is_as_saved;
}

// A table that has changed, and whose file has been edited since, goes on as one that was made in play.
static void push_table(unpacker *unpacker, unpacked_object *object, const census_entry *entry,
                       image_origin origin) {
    bool has_counterpart = entry && ttistable(&entry->value);
    if (has_counterpart && (origin == IMAGE_AS_MADE || replaces(entry, origin))) {
        inner_push(unpacker->L, &entry->value);
        if (origin != IMAGE_AS_MADE) object->target = hvalue(&entry->value);
        return;
    }

    lua_newtable(unpacker->L);
    object->target = hvalue(inner_at(unpacker->L, -1));
    object->is_new = true;
}

static void read_cell(unpacker *unpacker, unpacked_object *object, census_entry *entry, image_origin origin) {
    setnilvalue(&object->value);
    if (entry && entry->cell) {
        if (!entry->is_variable) object->cell = entry->cell;
        if (replaces(entry, origin)) object->target = entry->cell;
        if (replaces(entry, origin) && origin == IMAGE_PLAIN) object->plain = entry;
        return;
    }

    object->target = object->cell = inner_push_cell(unpacker->L);
    object->is_new = true;
    unpacker_anchor(unpacker);
}

// `name` is 0 for a closure that was made in play.
static void push_closure(unpacker *unpacker, unpacked_object *object, uint64_t name) {
    lua_State *L = unpacker->L;
    uint64_t build = name ? unpacker_read_number(&unpacker->in) : 0;
    const unpacked_function *function =
        &unpacker->functions.items[unpacker_read_index(unpacker, unpacker->functions.count)];
    UpVal *cells[MAXUPVAL];
    bool has_cells = true;
    for (uint32_t i = 0; i < function->cell_count; i++) {
        cells[i] = unpacker->objects.items[unpacker_read_index(unpacker, unpacker->objects.count)].cell;
        has_cells = has_cells && cells[i];
    }

    LClosure *counterpart = name && function->present
                                ? catalogue_find_closure(&unpacker->catalogue, name, build, function->present)
                                : NULL;
    if (counterpart) {
        inner_push_object(L, counterpart);
    } else if (function->present && function->sources && has_cells) {
        LClosure *closure = inner_push_closure(L, function->present->proto);
        for (int i = 0; i < closure->nupvalues; i++) {
            const upvalue_source *source = &function->sources[i];
            inner_give_cell(L, closure, i, source->variable ? source->variable : cells[source->cell]);
        }
        object->is_new = true;
    } else {
        push_lost(unpacker, true);
    }
}

static void push_condition(unpacker *unpacker, unpacked_object *object, const census_entry *entry) {
    lua_State *L = unpacker->L;
    int count = (int)unpacker_read_index(unpacker, MOST_CONDITION_VALUES + 1);
    luaL_checkstack(L, count + LUA_MINSTACK, NULL);

    bool is_whole = true;
    for (int i = 0; i < count; i++) {
        unpacker_push_value(unpacker);
        is_whole = is_whole && !lua_islightuserdata(L, -1);
    }

    bool has_counterpart =
        entry && contents_kind(&unpacker->catalogue.kinds, &entry->value) == USERDATA_CONDITION;
    if (is_whole && !has_counterpart) {
        conditions_put_together(L, count);
        object->is_new = true;
        return;
    }

    lua_pop(L, count);
    if (has_counterpart)
        inner_push(L, &entry->value);
    else
        push_lost(unpacker, false);
}

static void push_key_vector(unpacker *unpacker, unpacked_object *object, const census_entry *entry) {
    push_vector(unpacker);
    object->is_new = !entry || contents_kind(&unpacker->catalogue.kinds, &entry->value) != USERDATA_VECTOR;
    if (object->is_new) return;

    lua_pop(unpacker->L, 1);
    inner_push(unpacker->L, &entry->value);
}

static void push_host_function(unpacker *unpacker) {
    lua_State *L = unpacker->L;
    unpacker_push_value(unpacker);
    unpacker_push_value(unpacker); // Stack: name, type
    unpacker_check(unpacker, lua_type(L, -2) == LUA_TSTRING);

    scripts_push_host_function(L, lua_tostring(L, -2), lua_tostring(L, -1));
    if (lua_isnil(L, -1)) {
        lua_pop(L, 1);
        push_lost_function(L);
    }
    lua_replace(L, -3);
    lua_pop(L, 1);
}

static void push_matches(unpacker *unpacker) {
    lua_State *L = unpacker->L;
    for (int i = 0; i < IMAGE_MATCHES_UPVALUES; i++) unpacker_push_value(unpacker);

    // Stack: text, pattern, where to go on, where the last match ended
    bool has_texts = lua_isstring(L, -4) && lua_isstring(L, -3);
    bool has_offsets = lua_isinteger(L, -2) && lua_isinteger(L, -1) && lua_tointeger(L, -2) >= 0;
    unpacker_check(unpacker, has_texts && has_offsets);
    lua_pushcclosure(L, patterns_next_match, IMAGE_MATCHES_UPVALUES);
}

static void push_object(unpacker *unpacker, unpacked_object *object, const census_entry *entry,
                        uint64_t name) {
    lua_State *L = unpacker->L;
    object->is_new = object->kind == IMAGE_COROUTINE || object->kind == IMAGE_MATCHES ||
                     object->kind == IMAGE_LOST_FUNCTION;

    switch (object->kind) {
    case IMAGE_COROUTINE: object->target = lua_newthread(L); break;
    case IMAGE_CLOSURE: push_closure(unpacker, object, name); break;
    case IMAGE_CONDITION: push_condition(unpacker, object, entry); break;
    case IMAGE_KEY_VECTOR: push_key_vector(unpacker, object, entry); break;
    case IMAGE_HOST_FUNCTION: push_host_function(unpacker); break;
    case IMAGE_MATCHES: push_matches(unpacker); break;
    case IMAGE_LOST_FUNCTION: push_lost_function(L); break;
    default:
        if (entry && !entry->cell)
            inner_push(L, &entry->value);
        else
            push_lost(unpacker, false);
    }
}

static void read_object(unpacker *unpacker) {
    uint8_t head = read_u8(&unpacker->in);
    unsigned kind = head & ((1U << IMAGE_ORIGIN_SHIFT) - 1);
    unpacker_check(unpacker, kind <= IMAGE_LOST_FUNCTION && head >> IMAGE_ORIGIN_SHIFT <= IMAGE_PLAIN);
    image_origin origin = (image_origin)(head >> IMAGE_ORIGIN_SHIFT);

    uint64_t name = origin == IMAGE_MADE_IN_PLAY ? 0 : read_u64(&unpacker->in);
    census_entry *entry = catalogue_find_name(&unpacker->catalogue, name);
    unpacker_check(unpacker, !entry || !entry->is_private);

    unpacked_object object = {.kind = (image_kind)kind};
    if (kind == IMAGE_CELL) {
        read_cell(unpacker, &object, entry, origin);
    } else {
        if (kind == IMAGE_TABLE)
            push_table(unpacker, &object, entry, origin);
        else
            push_object(unpacker, &object, entry, name);
        object.value = *inner_at(unpacker->L, -1);
        unpacker_anchor(unpacker);
    }
    region_push(unpacker->region, &unpacker->objects, object);
}

// Contents

static void clear_table(lua_State *L) {
    for (lua_pushnil(L); lua_next(L, -2);) { // Stack: table, key, value
        lua_pushvalue(L, -2);
        lua_pushnil(L);
        lua_rawset(L, -5);
        lua_pop(L, 1);
    }
}

static void read_table(unpacker *unpacker, const unpacked_object *object) {
    lua_State *L = unpacker->L;
    if (object->target)
        inner_push_object(L, object->target);
    else
        lua_newtable(L);
    Table *table = hvalue(inner_at(L, -1));
    if (!object->is_new) clear_table(L);

    unpacker_push_found_value(unpacker);
    inner_set_metatable(L, table, lua_istable(L, -1) ? hvalue(inner_at(L, -1)) : NULL);
    lua_pop(L, 1);

    uint32_t array_size = unpacker_read_index(unpacker, UINT32_MAX);
    uint32_t list_length = unpacker_read_count(unpacker);
    uint32_t pair_count = unpacker_read_count(unpacker);
    if (array_size > 2 * ((uint64_t)list_length + pair_count) + MOST_HOLES) array_size = list_length;
    uint32_t outside_array = list_length > array_size ? list_length - array_size : 0;
    if (array_size + outside_array + pair_count > 0)
        luaH_resize(L, table, array_size, outside_array + pair_count);

    for (uint32_t index = 1; index <= list_length; index++) {
        unpacker_push_found_value(unpacker);
        lua_rawseti(L, -2, index);
    }
    for (; pair_count > 0; pair_count--) {
        unpacker_push_found_value(unpacker);
        unpacker_push_found_value(unpacker); // Stack: table, key, value
        if (lua_isnil(L, -2))
            lua_pop(L, 2);
        else
            lua_rawset(L, -3);
    }
    lua_pop(L, 1);
}

static void read_cell_value(unpacker *unpacker, const unpacked_object *object) {
    lua_State *L = unpacker->L;
    unpacker_push_found_value(unpacker);
    if (object->target) inner_set_cell(L, object->target, inner_at(L, -1));
    if (object->plain) object->plain->digest = census_digest(L, &unpacker->catalogue.kinds, object->plain);
    lua_pop(L, 1);
}

void unpacker_read_objects(unpacker *unpacker) {
    for (uint32_t left = unpacker_read_count(unpacker); left > 0; left--) read_object(unpacker);

    for (uint32_t number = 0; number < unpacker->objects.count; number++) {
        const unpacked_object *object = &unpacker->objects.items[number];
        if (object->kind == IMAGE_TABLE) read_table(unpacker, object);
        if (object->kind == IMAGE_CELL) read_cell_value(unpacker, object);
        if (object->kind == IMAGE_COROUTINE) unpacker_read_coroutine(unpacker, object->target);
    }
}
