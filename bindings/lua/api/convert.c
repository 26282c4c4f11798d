#include "lua/api/convert.h"

#include "lua/api/vector.h"
#include "lua/engine/scripts.h"
#include "lua/guard/keys.h"

#include <math.h>
#include <string.h>

// Longer strings stay in Lua, where they count against the scripts' memory.
enum { MOST_DEPTH = 32, MOST_ENTRIES = 200000, LONGEST_FIELD_STRING = 256 };

bool convert_view(lua_State *L, const bridge *side, int index, skulk_value *out) {
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL: out->kind = SKULK_NIL; return true;
    case LUA_TBOOLEAN: *out = skulk_boolean(lua_toboolean(L, index)); return true;
    case LUA_TNUMBER:
        *out = lua_isinteger(L, index) ? skulk_integer(lua_tointeger(L, index))
                                       : skulk_number(lua_tonumber(L, index));
        return true;
    case LUA_TSTRING:
        out->kind = SKULK_STRING;
        out->as.string.text = lua_tolstring(L, index, &out->as.string.length);
        return true;
    case LUA_TUSERDATA: {
        const agent_handle *agent = bridge_to_agent(L, side, index);
        *out = agent ? skulk_agent_value(agent->id) : skulk_point((skulk_vec){0});
        return agent || vector_view(L, side ? side->up : SKULK_UP_Z, index, &out->as.point);
    }
    default: return false;
    }
}

// A value is walked twice: with no room, to check it and count its entries, and then into the room.
typedef struct copier {
    lua_State *L;
    const bridge *side;
    const char *what;
    size_t entries, bytes;
    skulk_entry *room, *room_end;
} copier;

static size_t count_keys(lua_State *L, int index) {
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) count++;
    return count;
}

// As it goes, since a copy that fails has cost as much.
static void charge(const copier *c, size_t entries) {
    if (c->side->scripts) c->side->scripts->entries_read += entries;
    bridge_charge(c->L, c->side, entries * ENTRY_WORK);
}

static skulk_value copy_value(copier *c, int index, int depth, int key);

static skulk_value copy_table(copier *c, int index, int depth) {
    lua_State *L = c->L;
    if (depth >= MOST_DEPTH)
        luaL_error(L, "%s nests tables more than %d deep, or holds itself", c->what, MOST_DEPTH);
    luaL_checkstack(L, 6, c->what);
    size_t count = count_keys(L, index), filled = 0;
    c->entries += count;
    if (!c->room) charge(c, count);
    // Between the two walks a finalizer of the host's could have made a table grow.
    if (c->entries > MOST_ENTRIES || (c->room && count > (size_t)(c->room_end - c->room)))
        luaL_error(L, "%s has more than %d entries", c->what, MOST_ENTRIES);
    skulk_entry *entries = c->room;
    if (entries) c->room += count;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        skulk_entry entry;
        int key = lua_gettop(L) - 1;
        if (!convert_view(L, c->side, key, &entry.key))
            luaL_error(L, "%s has %s as a key, which cannot be copied", c->what, check_describe(L, key));
        if (entry.key.kind == SKULK_STRING) c->bytes += entry.key.as.string.length;
        entry.value = copy_value(c, key + 1, depth + 1, key);
        if (entries) entries[filled++] = entry;
    }
    if (entries) order_sort(entries, count);
    return skulk_table(entries, count);
}

static skulk_value copy_value(copier *c, int index, int depth, int key) {
    lua_State *L = c->L;
    skulk_value value = {0};
    if (lua_istable(L, index)) return copy_table(c, index, depth);
    if (!convert_view(L, c->side, index, &value)) {
        const char *type = check_describe(L, index);
        const char *place = key && lua_type(L, key) == LUA_TSTRING
                                ? lua_pushfstring(L, " in \"%s\"", lua_tostring(L, key))
                                : "";
        luaL_error(
            L,
            "%s %s %s%s, which cannot be copied; use booleans, numbers, strings, points, agents and tables",
            c->what, key ? "has" : "is", type, place);
    }
    if (value.kind == SKULK_STRING) c->bytes += value.as.string.length;
    return value;
}

skulk_value convert_plain(lua_State *L, const bridge *side, int index, const char *what) {
    copier c = {.L = L, .side = side, .what = what};
    index = lua_absindex(L, index);
    skulk_value value = copy_value(&c, index, 0, 0);
    bridge_charge(L, side, c.bytes / BYTES_PER_WORK);
    if (value.kind != SKULK_TABLE) {
        lua_pushnil(L);
        return value;
    }
    c.room = lua_newuserdatauv(L, c.entries * sizeof *c.room, 0);
    c.room_end = c.room + c.entries;
    c.entries = 0;
    return copy_value(&c, index, 0, 0);
}

skulk_value convert_field(lua_State *L, const bridge *side, int index, const char *what) {
    if (!side->scripts) return convert_plain(L, side, index, what);
    skulk_value value;
    if (!convert_view(L, side, index, &value) ||
        (value.kind == SKULK_STRING && value.as.string.length > LONGEST_FIELD_STRING))
        value = objects_lend(side->scripts, L, index);
    lua_pushnil(L);
    return value;
}

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(*names, name) != 0) names++;
    return *names != NULL;
}

const skulk_entry *convert_fields(lua_State *L, const bridge *side, int index, const char *const *skipped,
                                  size_t *count) {
    index = lua_absindex(L, index);
    size_t room = count_keys(L, index);
    luaL_checkstack(L, 8, "fields");
    bridge_charge(L, side, room * 16);
    lua_createtable(L, 1, 0);
    int anchors = lua_gettop(L);
    skulk_entry *entries = lua_newuserdatauv(L, room * sizeof *entries, 0);
    lua_rawseti(L, anchors, 1);
    *count = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING)
            luaL_error(L, "a field's name is %s; expected a string", check_describe(L, -2));
        if (*count < room && !is_among(lua_tostring(L, -2), skipped))
            entries[(*count)++].key = skulk_string(lua_tostring(L, -2));
    }
    order_sort(entries, *count);
    for (size_t i = 0; i < *count; i++) {
        const char *name = entries[i].key.as.string.text;
        check_push_option(L, index, name, LUA_TNONE);
        const char *what = lua_istable(L, -1) || !convert_view(L, side, -1, &entries[i].value)
                               ? lua_pushfstring(L, "the field \"%s\"", name)
                               : name;
        entries[i].value = convert_field(L, side, anchors + 1, what);
        if (!lua_isnil(L, -1)) lua_rawseti(L, anchors, (lua_Integer)lua_rawlen(L, anchors) + 1);
        lua_settop(L, anchors);
    }
    return entries;
}

static void push_table(lua_State *L, bridge *side, const skulk_entry *entries, size_t count, int depth);

static void push_value(lua_State *L, bridge *side, const skulk_value *value, int depth) {
    switch (value->kind) {
    case SKULK_BOOLEAN: lua_pushboolean(L, value->as.boolean); break;
    case SKULK_INTEGER: lua_pushinteger(L, value->as.integer); break;
    case SKULK_NUMBER: lua_pushnumber(L, value->as.number); break;
    case SKULK_POINT: vector_push(L, side->up, value->as.point); break;
    case SKULK_AGENT: bridge_push_agent(L, side, value->as.agent); break;
    case SKULK_TABLE: push_table(L, side, value->as.table.entries, value->as.table.count, depth); break;
    case SKULK_STRING:
        if (!value->as.string.text) luaL_error(L, "the host gave a string whose text is NULL");
        lua_pushlstring(L, value->as.string.text, value->as.string.length);
        break;
    case SKULK_OBJECT:
        if (side->scripts) {
            objects_push(side->scripts, L, value->as.object);
            break;
        }
        // fall through
    default: lua_pushnil(L);
    }
}

static void push_table(lua_State *L, bridge *side, const skulk_entry *entries, size_t count, int depth) {
    if (depth >= MOST_DEPTH || (count > 0 && !entries)) {
        luaL_error(L, "the host gave a table that is NULL, or nested too deep");
        return;
    }
    luaL_checkstack(L, 8, "a table");
    bool is_list = count > 0 && entries[0].key.kind == SKULK_INTEGER;
    int size = count < MOST_ENTRIES ? (int)count : MOST_ENTRIES;
    lua_createtable(L, is_list ? size : 0, is_list ? 0 : size);
    for (size_t i = 0; i < count; i++) {
        push_value(L, side, &entries[i].key, depth + 1);
        push_value(L, side, &entries[i].value, depth + 1);
        lua_rawset(L, -3);
    }
}

void convert_push(lua_State *L, bridge *side, const skulk_value *value) { push_value(L, side, value, 0); }
