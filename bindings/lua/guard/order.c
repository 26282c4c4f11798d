#include "lua/guard/order.h"

#include "base/heap_sort.h"
#include "lua/api/convert.h"

#include <string.h>

enum { SMALL_TABLE = 16 };

static int rank(skulk_kind kind) {
    static const int ranks[] = {[SKULK_STRING] = 1, [SKULK_BOOLEAN] = 2, [SKULK_AGENT] = 3,
                                [SKULK_POINT] = 4,  [SKULK_TABLE] = 5,   [SKULK_OBJECT] = 5};
    return ranks[kind];
}

static bool is_before(const skulk_value *a, const skulk_value *b) {
    if (rank(a->kind) != rank(b->kind)) return rank(a->kind) < rank(b->kind);
    if (a->kind == SKULK_INTEGER && b->kind == SKULK_INTEGER) return a->as.integer < b->as.integer;
    switch (a->kind) {
    case SKULK_BOOLEAN: return a->as.boolean < b->as.boolean;
    case SKULK_AGENT: return a->as.agent.serial < b->as.agent.serial;
    case SKULK_OBJECT: return a->as.integer < b->as.integer;
    case SKULK_POINT: {
        skulk_vec p = a->as.point, q = b->as.point;
        return p.x != q.x ? p.x < q.x : p.y != q.y ? p.y < q.y : p.z < q.z;
    }
    case SKULK_STRING: {
        size_t a_length = a->as.string.length, b_length = b->as.string.length;
        int order = memcmp(a->as.string.text, b->as.string.text, a_length < b_length ? a_length : b_length);
        return order != 0 ? order < 0 : a_length < b_length;
    }
    default: {
        // An integer can round to a float that is another key. That float is 2^63, and so the greater.
        double x = skulk_value_number(*a, 0), y = skulk_value_number(*b, 0);
        return x != y ? x < y : a->kind < b->kind;
    }
    }
}

static bool entry_is_before(const skulk_entry *a, const skulk_entry *b) {
    if (is_before(&a->key, &b->key)) return true;
    return a->key.kind == SKULK_POINT && !is_before(&b->key, &a->key) && is_before(&a->value, &b->value);
}

DEFINE_HEAP_SORT(heap_sort_entries, skulk_entry, entry_is_before)

void order_sort(skulk_entry *entries, size_t count) { heap_sort_entries(entries, count); }

// An object is known by its birth. The handle of an obstacle may have been made afresh, so it passes for a
// point.
static skulk_value view_key(lua_State *L, int index) {
    skulk_value key;
    if (lua_type(L, index) == LUA_TUSERDATA) {
        const obstacle_handle *obstacle = luaL_testudata(L, index, OBSTACLE_TYPE);
        if (obstacle) return skulk_point((skulk_vec){.x = (double)obstacle->id.serial});
    }
    if (convert_view(L, NULL, index, &key) && key.kind != SKULK_POINT) return key;
    return (skulk_value){SKULK_OBJECT, {.integer = (int64_t)sandbox_birth(L, index)}};
}

static void sort_list(lua_State *L, int list, size_t count) {
    skulk_entry *order = lua_newuserdatauv(L, count * sizeof *order, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        order[i] = (skulk_entry){view_key(L, lua_gettop(L)), skulk_integer((int64_t)i + 1)};
        lua_pop(L, 1);
    }
    order_sort(order, count);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, list, order[i].value.as.integer);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_replace(L, list);
    lua_pop(L, 1);
}

size_t order_push_keys(lua_State *L, int table, int extra) {
    bool has_extra = extra != 0 && !lua_isnil(L, extra), is_list = !has_extra;
    lua_Integer count = 0;
    lua_newtable(L);
    int list = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (has_extra && lua_rawequal(L, -2, extra)) continue;
        count++;
        is_list = is_list && lua_isinteger(L, -2) && lua_tointeger(L, -2) == count;
        lua_pushvalue(L, -2);
        lua_rawseti(L, list, count);
    }
    if (has_extra) {
        lua_pushvalue(L, extra);
        lua_rawseti(L, list, ++count);
    }
    sandbox_charge(L, (uint64_t)count * 8);
    if (!is_list) sort_list(L, list, (size_t)count);
    return (size_t)count;
}

// sorted_keys(t [, extra])
static int native_sorted_keys(lua_State *L) {
    lua_settop(L, 2);
    order_push_keys(L, 1, 2);
    return 1;
}

// first_key(t): whether the table is small; and if so the first of sorted_keys(t), without the garbage.
static int native_first_key(lua_State *L) {
    lua_settop(L, 1);
    lua_pushnil(L);
    skulk_value least = skulk_nil();
    uint64_t count = 0;
    for (lua_pushnil(L); count <= SMALL_TABLE && lua_next(L, 1); lua_pop(L, 1)) {
        skulk_value key = view_key(L, 3);
        if (count++ > 0 && !is_before(&key, &least)) continue;
        least = key;
        lua_copy(L, 3, 2);
    }
    sandbox_charge(L, count * 2);
    lua_pushboolean(L, count <= SMALL_TABLE);
    lua_pushvalue(L, 2);
    return 2;
}

void order_add_natives(lua_State *L) {
    luaL_setfuncs(
        L, (const luaL_Reg[]){{"sorted_keys", native_sorted_keys}, {"first_key", native_first_key}, {0}}, 0);
}
