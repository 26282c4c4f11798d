// Writes objects in the format that pack.h describes. Tables are written breadth first, so deep nesting needs
// no deep recursion.
#include "lua/engine/pack.h"

#include "base/bytes.h"
#include "lua/api/convert.h"
#include "lua/common/check.h"
#include "lua/engine/scripts.h"
#include "lua/guard/keys.h"
#include "lua/guard/memory.h"

#include <string.h>

// The bottom of the stack throughout. TABLES lists the tables by number. NUMBERS gives the number of each
// table and long string.
enum { TABLES = CONTEXT_INDEX + 1, NUMBERS };

// In place of a table's number, for a value that stands directly in a field.
enum { NO_PARENT = 0 };

// The path in a message gets no more steps once it has this many bytes.
enum { LONGEST_PATH = 200 };

// Each table leaves its list of keys as garbage.
enum { TABLES_PER_COLLECTION = 1024 };

typedef struct packer {
    lua_State *L;
    skulk_scripts *scripts;
    skulk_packing *packing;
    writer out;
    index_array parents; // For each table, the number of the one that first held it. It is for messages.
    uint32_t long_string_count;
} packer;

// Pops a table or a string, and gives its number. If it has none yet, it gets `next_number`.
static uint32_t pop_and_number(lua_State *L, uint32_t next_number) {
    MARK_STACK(L);
    lua_pushvalue(L, -1);
    bool is_new = lua_rawget(L, NUMBERS) == LUA_TNIL;
    uint32_t number = is_new ? next_number : (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 1);

    lua_pushinteger(L, number); // Stack: value, number
    lua_rawset(L, NUMBERS);
    ASSERT_PUSHED(L, -1);
    return number;
}

// The number of the long string on top, whose bytes are at `text`. It is looked up by its address first,
// since telling that two long strings are equal means reading both.
static uint32_t number_long_string(const packer *packer, const char *text) {
    lua_State *L = packer->L;
    bool is_known = lua_rawgetp(L, NUMBERS, text) != LUA_TNIL;
    uint32_t number = (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    if (is_known) return number;

    lua_pushvalue(L, -1);
    number = pop_and_number(L, packer->long_string_count + 1);
    lua_pushinteger(L, number);
    lua_rawsetp(L, NUMBERS, text);
    return number;
}

// Each pack_ function writes the value on top, and leaves it there.

static void pack_string(packer *packer, const char *text, size_t length) {
    if (length >= PACK_LONG_STRING) {
        uint32_t number = number_long_string(packer, text);
        if (number <= packer->long_string_count) {
            write_u8(&packer->out, PACK_REPEATED_STRING);
            write_u32(&packer->out, number);
            return;
        }
        packer->long_string_count++;
    }

    write_u8(&packer->out, PACK_STRING);
    write_u32(&packer->out, (uint32_t)length);
    write_raw(&packer->out, text, length);
}

// Writes only the table's number. A table that is new is queued, and its entries follow later.
static bool pack_table(packer *packer, uint32_t parent) {
    lua_State *L = packer->L;
    if (!packer->packing->lenient && lua_getmetatable(L, -1)) {
        lua_pop(L, 1);
        return false;
    }

    lua_pushvalue(L, -1);
    uint32_t number = pop_and_number(L, packer->parents.count + 1);
    if (number > packer->parents.count) {
        if (!array_push(packer->out.memory, &packer->parents, parent)) stack_raise_no_memory(L);
        lua_pushvalue(L, -1);
        lua_rawseti(L, TABLES, number);
    }

    write_u8(&packer->out, PACK_TABLE);
    write_u32(&packer->out, number);
    return true;
}

static void pack_plain(packer *packer, const skulk_value *value) {
    writer *out = &packer->out;
    switch (value->kind) {
    case SKULK_INTEGER:
        write_u8(out, PACK_INTEGER);
        write_u64(out, (uint64_t)value->as.integer);
        break;
    case SKULK_NUMBER:
        write_u8(out, PACK_FLOAT);
        write_f64(out, value->as.number);
        break;
    case SKULK_POINT:
        write_u8(out, PACK_VECTOR);
        write_vec3(out, value->as.point);
        break;
    case SKULK_AGENT:
        skulk_engine_mention(packer->scripts->world, value->as.agent);
        write_u8(out, PACK_AGENT);
        write_u64(out, value->as.agent.serial);
        write_u32(out, value->as.agent.slot);
        break;
    case SKULK_HANDLE:
        write_u8(out, PACK_HANDLE);
        write_u64(out, value->as.handle.id);
        write_u32(out, (uint32_t)strlen(value->as.handle.type));
        write_raw(out, value->as.handle.type, strlen(value->as.handle.type));
        break;
    case SKULK_STRING: pack_string(packer, value->as.string.text, value->as.string.length); break;
    default: write_u8(out, lua_toboolean(packer->L, -1) ? PACK_TRUE : PACK_FALSE);
    }
}

// `parent` is the table that holds the value. Gives false if the value cannot be stored.
static bool pack_value(packer *packer, uint32_t parent) {
    lua_State *L = packer->L;
    if (lua_istable(L, -1)) return pack_table(packer, parent);

    skulk_value value;
    if (convert_view(L, packer->scripts->bridge, lua_gettop(L), &value)) {
        pack_plain(packer, &value);
        return true;
    }

    const obstacle_handle *obstacle = luaL_testudata(L, -1, OBSTACLE_TYPE);
    if (obstacle) {
        write_u8(&packer->out, PACK_OBSTACLE);
        write_u64(&packer->out, obstacle->id.serial);
    } else if (luaL_testudata(L, -1, WORLD_TYPE)) {
        write_u8(&packer->out, PACK_WORLD);
    } else if (packer->packing->lenient) {
        write_u8(&packer->out, PACK_UNSTORABLE);
    } else {
        return false;
    }
    return true;
}

// Saying what cannot be stored, and where it is

// Pushes how the table `parent` holds the value at `child`, as ".name" or "[1]".
static void push_path_step(lua_State *L, uint32_t parent, int child) {
    lua_rawgeti(L, TABLES, parent);
    int table = lua_gettop(L);
    int keys = table + 1;
    int key = keys + 1;
    keys_push_sorted(L, table);

    for (lua_Integer i = 1; lua_rawgeti(L, keys, i) != LUA_TNIL; i++) {
        lua_pushvalue(L, key);
        lua_rawget(L, table);
        if (lua_rawequal(L, -1, child) || lua_rawequal(L, key, child)) break;
        lua_settop(L, keys);
    }

    int type = lua_type(L, key);
    bool has_text = type == LUA_TSTRING || type == LUA_TNUMBER;
    const char *text = has_text ? lua_tostring(L, key) : lua_typename(L, type);
    lua_pushfstring(L, type == LUA_TSTRING ? ".%s" : "[%s]", text);
    lua_replace(L, table);
    lua_settop(L, table);
}

static const char *describe_unstorable(lua_State *L, int index) {
    if (lua_istable(L, index)) return "a table with a metatable";
    if (lua_isuserdata(L, index)) return "a condition";
    return check_describe(L, index);
}

// Tells the core the first of its objects that is the value at `index`.
static void name_culprit(const packer *packer, int index) {
    lua_State *L = packer->L;
    for (size_t i = 0; i < packer->packing->count; i++) {
        objects_push(&packer->scripts->objects, L, packer->packing->objects[i]);
        bool is_culprit = lua_rawequal(L, -1, index);
        lua_pop(L, 1);
        if (is_culprit) {
            packer->packing->culprit = i;
            return;
        }
    }
}

// Raises the error for the value on top, which the table `parent` holds.
static void raise_unstorable(const packer *packer, uint32_t parent) {
    lua_State *L = packer->L;
    int child = lua_gettop(L);
    int path = child + 1;
    const char *what = describe_unstorable(L, child);

    // Climb from parent to parent up to a field's own object, and build the path from its end.
    lua_pushliteral(L, "");
    for (; parent != NO_PARENT; parent = packer->parents.items[parent - 1]) {
        if (lua_rawlen(L, path) < LONGEST_PATH) {
            push_path_step(L, parent, child);
            lua_insert(L, path); // Stack: child, step, path
            lua_concat(L, 2);
        }
        lua_rawgeti(L, TABLES, parent);
        lua_replace(L, child);
    }
    name_culprit(packer, child);

    if (lua_rawlen(L, path) > 0)
        lua_pushfstring(L, "it has %s at %s", what, lua_tostring(L, path));
    else
        lua_pushfstring(L, "it is %s", what);
    lua_error(L);
}

// The whole job

static void pack_or_raise(packer *packer, uint32_t parent) {
    MARK_STACK(packer->L);
    if (!pack_value(packer, parent)) raise_unstorable(packer, parent);
    ASSERT_PUSHED(packer->L, 0);
}

static void pack_entries(packer *packer, uint32_t number) {
    enum { TABLE = NUMBERS + 1, KEYS };
    lua_State *L = packer->L;
    ASSERT(lua_gettop(L) == NUMBERS);
    lua_rawgeti(L, TABLES, number);
    write_u32(&packer->out, (uint32_t)keys_push_sorted(L, TABLE));

    for (lua_Integer i = 1; lua_rawgeti(L, KEYS, i) != LUA_TNIL; i++) {
        pack_or_raise(packer, number);
        lua_rawget(L, TABLE); // The value takes its key's place.
        pack_or_raise(packer, number);
        lua_pop(L, 1);
    }
    lua_settop(L, NUMBERS);
}

static int run_pack(lua_State *L) {
    packer *packer = lua_touserdata(L, CONTEXT_INDEX);
    lua_newtable(L);
    lua_newtable(L);
    ASSERT(lua_gettop(L) == NUMBERS);

    for (size_t i = 0; i < packer->packing->count; i++) {
        objects_push(&packer->scripts->objects, L, packer->packing->objects[i]);
        pack_or_raise(packer, NO_PARENT);
        lua_pop(L, 1);
    }

    // The count grows as entries mention new tables.
    for (uint32_t number = 1; number <= packer->parents.count; number++) {
        pack_entries(packer, number);
        if (number % TABLES_PER_COLLECTION == 0) guard_collect_some(guard_of(L));
    }
    return packer->out.failed ? stack_raise_no_memory(L) : 0;
}

skulk_status pack_objects(void *user, skulk_packing *packing, skulk_error *error) {
    skulk_scripts *scripts = user;
    packer packer = {
        .L = scripts->guard.L, .scripts = scripts, .packing = packing, .out.memory = &scripts->memory};
    skulk_status status = guard_call_with_headroom(&scripts->guard, run_pack, &packer, error);
    array_free(&scripts->memory, &packer.parents);

    // The core frees the bytes, also after a failure.
    packing->bytes = (skulk_bytes){packer.out.bytes.items, packer.out.bytes.count, scripts->memory};
    if (status != SKULK_BAD_DATA) return status;

    error->status = SKULK_INVALID;
    return SKULK_INVALID;
}
