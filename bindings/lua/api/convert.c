// Converts between Lua's values and skulk_value.
#include "lua/api/convert.h"

#include "lua/api/handles.h"
#include "lua/api/host_objects.h"
#include "lua/api/vector.h"
#include "lua/common/check.h"
#include "lua/common/order.h"

enum { MOST_DEPTH = 32, MOST_ENTRIES = 200000 };

// A script's longer strings stay in Lua, where they count against the scripts' memory.
enum { LONGEST_FIELD_STRING = 256 };

// What each entry of a table of fields costs a script.
enum { FIELD_ENTRY_WORK = 16 };

// The room on the stack that one level of nested tables needs.
enum { SLOTS_PER_COPIED_TABLE = 6, SLOTS_PER_PUSHED_TABLE = 8, SLOTS_FOR_FIELDS = 8 };

// From Lua

bool convert_view(lua_State *L, const bridge *bridge, int index, skulk_value *out) {
    if (stack_view_scalar(L, index, out)) return true;
    if (lua_type(L, index) != LUA_TUSERDATA) return false;

    const agent_handle *agent = handles_to_agent(L, bridge, index);
    if (agent) {
        *out = skulk_agent_value(agent->id);
        return true;
    }

    *out = skulk_point((skulk_vec){0});
    return vector_view(L, bridge->up, index, &out->as.point) || userdata_view_handle(L, index, out);
}

// A value is walked twice. The first walk checks it and counts its entries, and the second fills a buffer.
typedef struct copier {
    lua_State *L;
    bridge *bridge;
    const char *what;
    size_t entry_count;
    size_t string_bytes;
    skulk_entry *unused; // The rest of the buffer; NULL in the first walk.
    skulk_entry *buffer_end;
} copier;

// For the value that is not inside any table.
enum { NO_KEY = 0 };

static skulk_value copy_value(copier *copier, int index, int depth, int key);

// Gives room for a table's entries, or NULL in the first walk.
static skulk_entry *take_entries(copier *copier, size_t count) {
    skulk_entry *entries = copier->unused;
    copier->entry_count += count;

    // The first walk charges as it goes, since a copy that fails has cost as much.
    if (!entries && bridge_is_for_scripts(copier->bridge)) {
        copier->bridge->entries_copied += count;
        meter_charge(copier->L, count * ENTRY_WORK);
    }

    // Between the two walks, a finalizer of the host's could have made a table grow.
    bool overflows = entries && count > (size_t)(copier->buffer_end - entries);
    if (copier->entry_count > MOST_ENTRIES || overflows)
        luaL_error(copier->L, "%s has more than %d entries", copier->what, MOST_ENTRIES);

    if (entries) copier->unused += count;
    return entries;
}

static skulk_value copy_table(copier *copier, int table, int depth) {
    lua_State *L = copier->L;
    if (depth >= MOST_DEPTH)
        luaL_error(L, "%s nests tables more than %d deep, or holds itself", copier->what, MOST_DEPTH);
    luaL_checkstack(L, SLOTS_PER_COPIED_TABLE, copier->what);

    size_t count = stack_count_keys(L, table);
    skulk_entry *entries = take_entries(copier, count);

    int key = lua_gettop(L) + 1;
    int value = key + 1;
    size_t filled = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        ASSERT(lua_gettop(L) == value);
        skulk_entry entry;
        if (!convert_view(L, copier->bridge, key, &entry.key))
            luaL_error(L, "%s has %s as a key, which cannot be copied", copier->what, check_describe(L, key));
        if (entry.key.kind == SKULK_STRING) copier->string_bytes += entry.key.as.string.length;

        entry.value = copy_value(copier, value, depth + 1, key);
        if (entries) entries[filled++] = entry;
    }

    if (entries) order_sort(entries, count);
    return skulk_table(entries, count);
}

static void raise_not_plain(const copier *copier, int index, int key) {
    lua_State *L = copier->L;
    const char *type = check_describe(L, index);
    bool has_name = key != NO_KEY && lua_type(L, key) == LUA_TSTRING;
    const char *place = has_name ? lua_pushfstring(L, " in \"%s\"", lua_tostring(L, key)) : "";

    luaL_error(
        L, "%s %s %s%s, which cannot be copied; use booleans, numbers, strings, points, agents and tables",
        copier->what, key == NO_KEY ? "is" : "has", type, place);
}

// `key` is the index of the key that the value stands under, for messages.
static skulk_value copy_value(copier *copier, int index, int depth, int key) {
    if (lua_istable(copier->L, index)) return copy_table(copier, index, depth);

    skulk_value value = {0};
    if (!convert_view(copier->L, copier->bridge, index, &value)) raise_not_plain(copier, index, key);
    if (value.kind == SKULK_STRING) copier->string_bytes += value.as.string.length;
    return value;
}

skulk_value convert_plain(lua_State *L, bridge *bridge, int index, const char *what) {
    MARK_STACK(L);
    index = lua_absindex(L, index);
    copier copier = {.L = L, .bridge = bridge, .what = what};
    skulk_value value = copy_value(&copier, index, 0, NO_KEY);
    bridge_charge(L, bridge, copier.string_bytes / BYTES_PER_WORK);

    if (value.kind == SKULK_TABLE) {
        // The buffer is the anchor.
        copier.unused = lua_newuserdatauv(L, copier.entry_count * sizeof *copier.unused, 0);
        copier.buffer_end = copier.unused + copier.entry_count;
        copier.entry_count = 0;
        value = copy_value(&copier, index, 0, NO_KEY);
    } else {
        lua_pushnil(L);
    }
    ASSERT_PUSHED(L, 1);
    return value;
}

skulk_value convert_field(lua_State *L, bridge *bridge, int index, const char *what) {
    if (!bridge_is_for_scripts(bridge)) return convert_plain(L, bridge, index, what);

    skulk_value value;
    bool is_copied = convert_view(L, bridge, index, &value);
    if (is_copied && value.kind == SKULK_STRING) is_copied = value.as.string.length <= LONGEST_FIELD_STRING;
    if (!is_copied) value = objects_lend(bridge->objects, L, index);

    lua_pushnil(L);
    return value;
}

// Fills in the keys of up to `capacity` entries, in order, and gives how many.
static size_t list_field_names(lua_State *L, int table, const char *const *skipped, skulk_entry *entries,
                               size_t capacity) {
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) { // Stack: name, value
        if (lua_type(L, -2) != LUA_TSTRING)
            luaL_error(L, "a field's name is %s; expected a string", check_describe(L, -2));

        const char *name = lua_tostring(L, -2);
        if (count < capacity && !check_is_among(name, skipped)) entries[count++].key = skulk_string(name);
    }
    order_sort(entries, count);
    return count;
}

// Counts the table's keys, and tells whether all of them are among `skipped`.
static size_t count_keys(lua_State *L, int table, const char *const *skipped, bool *are_all_skipped) {
    size_t count = 0;
    *are_all_skipped = true;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) { // Stack: key, value
        count++;
        if (*are_all_skipped)
            *are_all_skipped = lua_type(L, -2) == LUA_TSTRING && check_is_among(lua_tostring(L, -2), skipped);
    }
    return count;
}

const skulk_entry *convert_fields(lua_State *L, bridge *bridge, int index, const char *const *skipped,
                                  size_t *count) {
    MARK_STACK(L);
    int table = lua_absindex(L, index);
    luaL_checkstack(L, SLOTS_FOR_FIELDS, "fields");
    bool has_no_fields;
    size_t capacity = count_keys(L, table, skipped, &has_no_fields);
    bridge_charge(L, bridge, capacity * FIELD_ENTRY_WORK);

    // Most spawns have no fields, and then make no garbage. Any value but nil serves as their anchor.
    if (has_no_fields) {
        *count = 0;
        lua_pushboolean(L, true);
        return NULL;
    }

    // The anchor is a list of the entries' buffer, and of the anchors of their values.
    lua_createtable(L, 1, 0);
    int anchors = lua_gettop(L);
    skulk_entry *entries = lua_newuserdatauv(L, capacity * sizeof *entries, 0);
    stack_append(L, anchors);
    *count = list_field_names(L, table, skipped, entries, capacity);

    int value = anchors + 1;
    for (size_t i = 0; i < *count; i++) {
        const char *name = entries[i].key.as.string.text;
        check_push_option(L, table, name, LUA_TNONE);

        // Most values are simple, and cannot fail, so they are spared the making of a description.
        bool is_simple = convert_view(L, bridge, value, &entries[i].value);
        const char *what = is_simple ? name : lua_pushfstring(L, "the field \"%s\"", name);
        entries[i].value = convert_field(L, bridge, value, what);

        if (!lua_isnil(L, -1)) stack_append(L, anchors);
        lua_settop(L, anchors);
    }
    ASSERT_PUSHED(L, 1);
    return entries;
}

// To Lua

static void push_value(lua_State *L, bridge *bridge, const skulk_value *value, int depth);

static void push_table(lua_State *L, bridge *bridge, const skulk_entry *entries, size_t count, int depth) {
    bool lacks_entries = count > 0 && !entries;
    if (depth >= MOST_DEPTH || lacks_entries) {
        luaL_error(L, "the host gave a table that is NULL, or nested too deep");
        return;
    }
    luaL_checkstack(L, SLOTS_PER_PUSHED_TABLE, "a table");

    // The first key is a good guess at which part of the table needs the room.
    bool looks_like_list = count > 0 && entries[0].key.kind == SKULK_INTEGER;
    int size = count < MOST_ENTRIES ? (int)count : MOST_ENTRIES;
    lua_createtable(L, looks_like_list ? size : 0, looks_like_list ? 0 : size);

    for (size_t i = 0; i < count; i++) {
        push_value(L, bridge, &entries[i].key, depth + 1);
        push_value(L, bridge, &entries[i].value, depth + 1); // Stack: table, key, value
        lua_rawset(L, -3);
    }
}

static void push_value(lua_State *L, bridge *bridge, const skulk_value *value, int depth) {
    MARK_STACK(L);
    switch (value->kind) {
    case SKULK_BOOLEAN: lua_pushboolean(L, value->as.boolean); break;
    case SKULK_INTEGER: lua_pushinteger(L, value->as.integer); break;
    case SKULK_NUMBER: lua_pushnumber(L, value->as.number); break;
    case SKULK_POINT: vector_push(L, bridge->up, value->as.point); break;
    case SKULK_AGENT: handles_push_agent(L, bridge, value->as.agent); break;
    case SKULK_HANDLE: host_objects_push(L, value); break;
    case SKULK_TABLE: push_table(L, bridge, value->as.table.entries, value->as.table.count, depth); break;
    case SKULK_STRING:
        if (!value->as.string.text) luaL_error(L, "the host gave a string whose text is NULL");
        lua_pushlstring(L, value->as.string.text, value->as.string.length);
        break;
    case SKULK_OBJECT:
        if (bridge_is_for_scripts(bridge))
            objects_push(bridge->objects, L, value->as.object);
        else
            lua_pushnil(L);
        break;
    default: lua_pushnil(L);
    }
    ASSERT_PUSHED(L, 1);
}

void convert_push(lua_State *L, bridge *bridge, const skulk_value *value) { push_value(L, bridge, value, 0); }
