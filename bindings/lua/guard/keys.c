// Sorts the keys of Lua tables, for `pairs`, `next` and saves.
#include "lua/guard/keys.h"

#include "lua/common/order.h"
#include "lua/common/userdata.h"
#include "lua/guard/memory.h"

// The most keys that `first_key` looks through.
enum { SMALL_TABLE = 16 };

// What each key costs a script, to sort it and to look at it.
enum { SORT_WORK = 8, SCAN_WORK = 2 };

enum { NO_EXTRA_KEY = 0 };

skulk_value keys_view(lua_State *L, int index) {
    skulk_value key;
    if (stack_view_scalar(L, index, &key)) return key;

    // A handle may have been made afresh, so it goes by its serial. Values have no kind for obstacles, which
    // therefore pass for points.
    if (lua_type(L, index) == LUA_TUSERDATA) {
        const agent_handle *agent = luaL_testudata(L, index, AGENT_TYPE);
        if (agent) return skulk_agent_value(agent->id);

        const obstacle_handle *obstacle = luaL_testudata(L, index, OBSTACLE_TYPE);
        if (obstacle) return skulk_point((skulk_vec){.x = (double)obstacle->id.serial});
        if (userdata_view_handle(L, index, &key)) return key;
    }
    return (skulk_value){SKULK_OBJECT, {.integer = (int64_t)guard_creation_number(L, index)}};
}

// Replaces the list of keys at `list` with a sorted one.
static void sort_list(lua_State *L, int list, size_t count) {
    MARK_STACK(L);

    // Each entry pairs a key with its index in the old list.
    skulk_entry *entries = lua_newuserdatauv(L, count * sizeof *entries, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        entries[i] = (skulk_entry){keys_view(L, lua_gettop(L)), skulk_integer((int64_t)i + 1)};
        lua_pop(L, 1);
    }
    order_sort(entries, count);

    lua_createtable(L, (int)count, 0); // Stack: entries, sorted list
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, list, entries[i].value.as.integer);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_replace(L, list);
    lua_pop(L, 1);
    ASSERT_PUSHED(L, 0);
}

// Unless `extra` is NO_EXTRA_KEY, the value at that index is listed too, whether or not the table has it.
static size_t push_sorted(lua_State *L, int table, int extra) {
    MARK_STACK(L);
    ASSERT(table > 0 && lua_istable(L, table));
    bool has_extra = extra != NO_EXTRA_KEY;
    lua_newtable(L);
    int list = lua_gettop(L);

    // The keys of a plain list come as 1, 2, 3, and need no sorting.
    bool is_sorted = !has_extra;
    lua_Integer count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) { // Stack: list, key, value
        if (has_extra && lua_rawequal(L, -2, extra)) continue;
        count++;
        if (is_sorted) is_sorted = lua_isinteger(L, -2) && lua_tointeger(L, -2) == count;
        lua_pushvalue(L, -2);
        lua_rawseti(L, list, count);
    }
    if (has_extra) {
        lua_pushvalue(L, extra);
        lua_rawseti(L, list, ++count);
    }

    meter_charge(L, (uint64_t)count * SORT_WORK);
    if (!is_sorted) sort_list(L, list, (size_t)count);
    ASSERT_PUSHED(L, 1);
    return (size_t)count;
}

size_t keys_push_sorted(lua_State *L, int table) { return push_sorted(L, table, NO_EXTRA_KEY); }

// sorted_keys(table [, extra]) gives a sorted list of the table's keys, with `extra` among them.
static int native_sorted_keys(lua_State *L) {
    enum { TABLE = 1, EXTRA };
    luaL_checktype(L, TABLE, LUA_TTABLE);
    lua_settop(L, EXTRA);
    push_sorted(L, TABLE, lua_isnil(L, EXTRA) ? NO_EXTRA_KEY : EXTRA);
    return 1;
}

// first_key(table) gives whether the table is small and, if so, its least key. It makes no garbage.
static int native_first_key(lua_State *L) {
    enum { TABLE = 1, LEAST, KEY };
    luaL_checktype(L, TABLE, LUA_TTABLE);
    lua_settop(L, TABLE);
    lua_pushnil(L);

    skulk_value least = skulk_nil();
    uint64_t count = 0;
    for (lua_pushnil(L); count <= SMALL_TABLE && lua_next(L, TABLE); lua_pop(L, 1)) {
        skulk_value key = keys_view(L, KEY);
        if (count == 0 || order_is_before(&key, &least)) {
            least = key;
            lua_copy(L, KEY, LEAST);
        }
        count++;
    }
    meter_charge(L, count * SCAN_WORK);

    lua_pushboolean(L, count <= SMALL_TABLE);
    lua_pushvalue(L, LEAST);
    return 2;
}

void keys_add_natives(lua_State *L) {
    static const luaL_Reg natives[] = {
        {"sorted_keys", native_sorted_keys}, {"first_key", native_first_key}, {0}};
    luaL_setfuncs(L, natives, 0);
}
