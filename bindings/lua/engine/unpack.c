// Reads objects in the format that pack.h describes. The bytes come from a file, so nothing in them is
// trusted.
#include "lua/engine/pack.h"

#include "base/bytes.h"
#include "lua/api/handles.h"
#include "lua/api/host_objects.h"
#include "lua/api/vector.h"
#include "lua/engine/scripts.h"

// The bottom of the stack throughout: the tables and the long strings so far, each by number.
enum { TABLES = CONTEXT_INDEX + 1, LONG_STRINGS };

// A larger serial could overflow as a key in the tables of handles.
#define MOST_SERIAL ((uint64_t)INT64_MAX / 2)

typedef struct unpacker {
    lua_State *L;
    skulk_scripts *scripts;
    reader in;
    uint32_t *objects;
    size_t object_count;
    uint32_t table_count;
    uint32_t long_string_count;
} unpacker;

// Call it between reading something and using it.
static void check_not_cut_off(const unpacker *unpacker) {
    if (unpacker->in.failed) luaL_error(unpacker->L, "they are cut off");
}

static uint32_t take_u32(unpacker *unpacker) {
    uint32_t number = read_u32(&unpacker->in);
    check_not_cut_off(unpacker);
    return number;
}

static uint64_t take_u64(unpacker *unpacker) {
    uint64_t number = read_u64(&unpacker->in);
    check_not_cut_off(unpacker);
    return number;
}

// A script may have stored NaN or infinity.
static double take_f64(unpacker *unpacker) {
    double number = read_f64(&unpacker->in);
    check_not_cut_off(unpacker);
    return number;
}

static uint64_t take_serial(unpacker *unpacker) {
    uint64_t serial = take_u64(unpacker);
    if (serial == 0 || serial > MOST_SERIAL) luaL_error(unpacker->L, "an id is out of range");
    return serial;
}

static void push_numbered(lua_State *L, int list, uint32_t number) {
    if (lua_rawgeti(L, list, number) == LUA_TNIL) luaL_error(L, "a value is out of order");
}

// Each unpack_ function reads what follows a tag, and pushes the value.

static void unpack_string(unpacker *unpacker) {
    lua_State *L = unpacker->L;
    uint32_t length = take_u32(unpacker);
    const char *text = read_raw(&unpacker->in, length);
    check_not_cut_off(unpacker);
    lua_pushlstring(L, text, length);

    if (length >= PACK_LONG_STRING) {
        lua_pushvalue(L, -1);
        lua_rawseti(L, LONG_STRINGS, ++unpacker->long_string_count);
    }
}

// At its first mention a table is made empty. Its entries follow later.
static void unpack_table(unpacker *unpacker) {
    lua_State *L = unpacker->L;
    uint32_t number = take_u32(unpacker);
    if (number == unpacker->table_count + 1) {
        lua_newtable(L);
        lua_rawseti(L, TABLES, ++unpacker->table_count);
    }
    push_numbered(L, TABLES, number);
}

static void unpack_vector(unpacker *unpacker) {
    skulk_vec point;
    point.x = take_f64(unpacker);
    point.y = take_f64(unpacker);
    point.z = take_f64(unpacker);
    vector_push(unpacker->L, unpacker->scripts->bridge->up, point);
}

static void unpack_agent(unpacker *unpacker) {
    uint64_t serial = take_serial(unpacker);
    uint32_t slot = take_u32(unpacker);
    skulk_agent agent = skulk_engine_agent(unpacker->scripts->world, serial, slot);
    handles_push_agent(unpacker->L, unpacker->scripts->bridge, agent);
}

static void unpack_obstacle(unpacker *unpacker) {
    // An obstacle's id names its world as an agent's does, so it borrows that part from one.
    skulk_agent as_agent = skulk_engine_agent(unpacker->scripts->world, take_serial(unpacker), 0);
    skulk_obstacle obstacle = {.serial = as_agent.serial, .world = as_agent.world};
    handles_push_obstacle(unpacker->L, unpacker->scripts->bridge, obstacle);
}

static void unpack_handle(unpacker *unpacker) {
    lua_State *L = unpacker->L;
    uint64_t id = take_u64(unpacker);
    uint32_t length = take_u32(unpacker);
    const char *type = read_raw(&unpacker->in, length);
    check_not_cut_off(unpacker);

    skulk_value handle = skulk_handle(lua_pushlstring(L, type, length), id);
    host_objects_push(L, &handle);
    lua_remove(L, -2);
}

// Reads a value with its tag, and pushes it. It is never nil.
static void push_next_value(unpacker *unpacker) {
    lua_State *L = unpacker->L;
    MARK_STACK(L);
    uint8_t tag = read_u8(&unpacker->in);
    check_not_cut_off(unpacker);

    switch (tag) {
    case PACK_FALSE: lua_pushboolean(L, false); break;
    case PACK_TRUE: lua_pushboolean(L, true); break;
    case PACK_INTEGER: lua_pushinteger(L, (lua_Integer)take_u64(unpacker)); break;
    case PACK_FLOAT: lua_pushnumber(L, take_f64(unpacker)); break;
    case PACK_VECTOR: unpack_vector(unpacker); break;
    case PACK_STRING: unpack_string(unpacker); break;
    case PACK_REPEATED_STRING: push_numbered(L, LONG_STRINGS, take_u32(unpacker)); break;
    case PACK_TABLE: unpack_table(unpacker); break;
    case PACK_AGENT: unpack_agent(unpacker); break;
    case PACK_OBSTACLE: unpack_obstacle(unpacker); break;
    case PACK_HANDLE: unpack_handle(unpacker); break;
    case PACK_WORLD: handles_push_world(L, unpacker->scripts->bridge); break;
    default: luaL_error(L, "a value is of no known kind");
    }
    ASSERT_PUSHED(L, 1);
}

static int run_unpack(lua_State *L) {
    unpacker *unpacker = lua_touserdata(L, CONTEXT_INDEX);
    lua_newtable(L);
    lua_newtable(L);
    ASSERT(lua_gettop(L) == LONG_STRINGS);

    for (size_t i = 0; i < unpacker->object_count; i++) {
        push_next_value(unpacker);
        unpacker->objects[i] = objects_lend(&unpacker->scripts->objects, L, -1).as.object;
        lua_pop(L, 1);
    }

    // The count grows as entries mention new tables.
    for (uint32_t number = 1; number <= unpacker->table_count; number++) {
        lua_rawgeti(L, TABLES, number);
        for (uint32_t left = take_u32(unpacker); left > 0; left--) {
            push_next_value(unpacker);
            push_next_value(unpacker); // Stack: table, key, value
            lua_rawset(L, -3);
        }
        lua_pop(L, 1);
    }
    return 0;
}

skulk_status unpack_objects(void *user, const void *data, size_t size, uint32_t *objects, size_t count,
                            skulk_error *error) {
    skulk_scripts *scripts = user;
    unpacker unpacker = {.L = scripts->guard.L,
                         .scripts = scripts,
                         .in = {.at = data, .left = size},
                         .objects = objects,
                         .object_count = count};

    // The objects are on loan until all have been read, so a failure leaves none behind.
    uint32_t loan_count = objects_loan_count(&scripts->objects);
    skulk_status status = guard_call_with_headroom(&scripts->guard, run_unpack, &unpacker, error);
    if (status == SKULK_OK)
        for (size_t i = 0; i < count; i++) objects_retain(&scripts->objects, objects[i]);
    objects_end_loans(&scripts->objects, loan_count);

    if (status != SKULK_BAD_DATA) return status;
    return error_set(error, status, "the save's tables are damaged: %s", error->message);
}
