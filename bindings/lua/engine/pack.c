// The tables in agents' fields, as bytes for a save. Tables that are shared, or hold themselves, come back
// so.
//
// First each field's value; then each table, in the order of first mention, as a u32 count and its keys and
// values. Numbers are little-endian. A value is a letter and what follows it:
//
//   T, F, w: true, false, the world          t: a table's u32 number, from 1
//   i: an i64; f: an f64; v: three f64s      s: a u32 length, and a string's bytes
//   a: an agent's u64 serial and u32 slot    S: the u32 number, from 1, of an earlier long string
//   o: an obstacle's u64 serial              ?: what cannot be stored; only in a hash
#include "lua/api/convert.h"
#include "lua/api/vector.h"
#include "lua/engine/scripts.h"
#include "lua/guard/keys.h"
#include "platform/text.h"

#include <math.h>
#include <string.h>

enum { LONG_STRING = 64, LONGEST_PATH = 200 };

// The stack of both jobs. Packing keeps the number of each table and long string in NUMBERS; unpacking, the
// long strings.
enum { JOB = 1, TABLES, NUMBERS };

typedef struct packer {
    lua_State *L;
    skulk_packing *packing;
    text_buffer bytes;
    ARRAY(uint32_t) parents; // For each table, the number of the one that first held it; 0 for a field.
    uint32_t long_strings;
} packer;

static void put(packer *p, uint64_t number, size_t size) {
    unsigned char bytes[sizeof number];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (unsigned char)(number >> (8 * i));
    text_add_bytes(&p->bytes, bytes, size);
}

static bool put_letter(packer *p, char letter, uint64_t number, size_t size) {
    text_add_bytes(&p->bytes, &letter, 1);
    put(p, number, size);
    return true;
}

static uint64_t bits_of(double number) {
    // Processors disagree on the bits of a NaN.
    uint64_t bits = 0x7ff8000000000000U;
    if (!isnan(number)) memcpy(&bits, &number, sizeof bits);
    return bits;
}

// The number that the key on top has, which is `fresh` if it had none. Pops the key.
static uint32_t number_key(lua_State *L, uint32_t fresh) {
    lua_pushvalue(L, -1);
    uint32_t number = lua_rawget(L, NUMBERS) == LUA_TNIL ? fresh : (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    lua_pushinteger(L, number);
    lua_rawset(L, NUMBERS);
    return number;
}

static bool put_string(packer *p, const char *text, size_t length) {
    lua_State *L = p->L;
    if (length >= LONG_STRING) {
        // By its address first, since telling two equal ones apart means reading both.
        if (lua_rawgetp(L, NUMBERS, text) == LUA_TNIL) {
            lua_copy(L, -2, -1);
            lua_pushinteger(L, number_key(L, p->long_strings + 1));
            lua_pushvalue(L, -1);
            lua_rawsetp(L, NUMBERS, text);
        }
        uint32_t number = (uint32_t)lua_tointeger(L, -1);
        lua_pop(L, 1);
        if (number <= p->long_strings) return put_letter(p, 'S', number, 4);
        p->long_strings++;
    }
    put_letter(p, 's', length, 4);
    text_add_bytes(&p->bytes, text, length);
    return true;
}

static bool put_table(packer *p, uint32_t parent) {
    lua_State *L = p->L;
    if (!p->packing->lenient && lua_getmetatable(L, -1)) {
        lua_pop(L, 1);
        return false;
    }
    lua_pushvalue(L, -1);
    uint32_t number = number_key(L, (uint32_t)p->parents.count + 1);
    if (number > p->parents.count) {
        if (!array_push(&p->bytes.heap, &p->parents, parent)) stack_raise_no_memory(L);
        lua_pushvalue(L, -1);
        lua_rawseti(L, TABLES, number);
    }
    return put_letter(p, 't', number, 4);
}

// Puts the value on top, which the table `parent` holds. False if it cannot be stored.
static bool put_value(packer *p, uint32_t parent) {
    lua_State *L = p->L;
    bridge *side = scripts_of(L)->side;
    skulk_value value;
    if (lua_istable(L, -1)) return put_table(p, parent);
    if (!convert_view(L, side, lua_gettop(L), &value)) {
        const obstacle_handle *obstacle = luaL_testudata(L, -1, OBSTACLE_TYPE);
        if (obstacle) return put_letter(p, 'o', obstacle->id.serial, 8);
        if (luaL_testudata(L, -1, WORLD_TYPE)) return put_letter(p, 'w', 0, 0);
        return p->packing->lenient && put_letter(p, '?', 0, 0);
    }
    switch (value.kind) {
    case SKULK_INTEGER: return put_letter(p, 'i', (uint64_t)value.as.integer, 8);
    case SKULK_NUMBER: return put_letter(p, 'f', bits_of(value.as.number), 8);
    case SKULK_STRING: return put_string(p, value.as.string.text, value.as.string.length);
    case SKULK_POINT:
        put_letter(p, 'v', bits_of(value.as.point.x), 8);
        put(p, bits_of(value.as.point.y), 8);
        put(p, bits_of(value.as.point.z), 8);
        return true;
    case SKULK_AGENT:
        skulk_engine_mention(side->world, value.as.agent);
        put_letter(p, 'a', value.as.agent.serial, 8);
        put(p, value.as.agent.slot, 4);
        return true;
    default: return put_letter(p, lua_toboolean(L, -1) ? 'T' : 'F', 0, 0);
    }
}

// Pushes how the table `parent` holds the value at `held`, as ".name" or "[1]".
static void push_step(lua_State *L, uint32_t parent, int held) {
    lua_rawgeti(L, TABLES, parent);
    int table = lua_gettop(L);
    keys_push_sorted(L, table);
    for (lua_Integer i = 1; lua_rawgeti(L, table + 1, i) != LUA_TNIL; i++) {
        lua_pushvalue(L, -1);
        lua_rawget(L, table);
        bool holds = lua_rawequal(L, -1, held) || lua_rawequal(L, -2, held);
        lua_pop(L, holds ? 1 : 2);
        if (holds) break;
    }
    int type = lua_type(L, -1);
    lua_pushfstring(L, type == LUA_TSTRING ? ".%s" : "[%s]",
                    type == LUA_TSTRING || type == LUA_TNUMBER ? lua_tostring(L, -1) : lua_typename(L, type));
    lua_replace(L, table);
    lua_settop(L, table);
}

// Raises the error for the value on top, and finds the field that leads to it.
static int refuse(packer *p, uint32_t parent) {
    lua_State *L = p->L;
    int held = lua_gettop(L), path = held + 1;
    const char *what = lua_istable(L, held)      ? "a table with a metatable"
                       : lua_isuserdata(L, held) ? "a condition"
                                                 : check_describe(L, held);
    lua_pushliteral(L, "");
    for (; parent > 0; parent = p->parents.items[parent - 1]) {
        if (lua_rawlen(L, path) < LONGEST_PATH) {
            push_step(L, parent, held);
            lua_insert(L, path);
            lua_concat(L, 2);
        }
        lua_rawgeti(L, TABLES, parent);
        lua_replace(L, held);
    }
    for (size_t i = p->packing->count; i-- > 0; lua_pop(L, 1)) {
        objects_push(&scripts_of(L)->objects, L, p->packing->objects[i]);
        if (lua_rawequal(L, -1, held)) p->packing->culprit = i;
    }
    lua_pushfstring(L, lua_rawlen(L, path) > 0 ? "it has %s at %s" : "it is %s", what, lua_tostring(L, path));
    return lua_error(L);
}

static int run_pack(lua_State *L) {
    packer *p = lua_touserdata(L, JOB);
    lua_newtable(L);
    lua_newtable(L);
    for (size_t i = 0; i < p->packing->count; i++) {
        objects_push(&scripts_of(L)->objects, L, p->packing->objects[i]);
        if (!put_value(p, 0)) return refuse(p, 0);
        lua_pop(L, 1);
    }
    for (uint32_t number = 1; number <= p->parents.count; number++) {
        const int table = NUMBERS + 1, keys = table + 1;
        lua_rawgeti(L, TABLES, number);
        put(p, keys_push_sorted(L, table), 4);
        for (lua_Integer i = 1; lua_rawgeti(L, keys, i) != LUA_TNIL; i++) {
            if (!put_value(p, number)) return refuse(p, number);
            lua_rawget(L, table);
            if (!put_value(p, number)) return refuse(p, number);
            lua_pop(L, 1);
        }
        lua_settop(L, NUMBERS);
        if (number % 1024 == 0) guard_collect_some(guard_of(L));
    }
    return p->bytes.failed ? stack_raise_no_memory(L) : 0;
}

// Scripts that are near their limit can still be saved, and loaded beside what they hold.
static skulk_status call_with_room(guard *guard, lua_CFunction function, void *job, skulk_error *error) {
    size_t limit = guard->heap.limit;
    guard->heap.limit = limit < SIZE_MAX / 32 ? 8 * limit : SIZE_MAX / 4;
    skulk_status status = guard_call(guard, function, job, NO_BUDGET, error);
    guard->heap.limit = limit;
    guard_collect_some(guard);
    return status;
}

static skulk_status pack(void *user, skulk_packing *packing, skulk_error *error) {
    guard *guard = &((skulk_scripts *)user)->guard;
    packer p = {.L = guard->L, .packing = packing, .bytes.heap = guard->memory};
    skulk_status status = call_with_room(guard, run_pack, &p, error);
    memory_free(&guard->memory, p.parents.items);
    packing->bytes = (skulk_bytes){p.bytes.data, p.bytes.length, guard->memory};
    return status == SKULK_BAD_DATA ? (error->status = SKULK_INVALID) : status;
}

typedef struct unpacker {
    lua_State *L;
    const unsigned char *at;
    size_t left;
    uint32_t *objects;
    size_t count;
    uint32_t tables, long_strings;
} unpacker;

static const unsigned char *take_bytes(unpacker *u, size_t size) {
    if (size > u->left) luaL_error(u->L, "they are cut off");
    u->at += size;
    u->left -= size;
    return u->at - size;
}

static uint64_t take(unpacker *u, size_t size) {
    const unsigned char *bytes = take_bytes(u, size);
    uint64_t number = 0;
    while (size-- > 0) number = number << 8 | bytes[size];
    return number;
}

static double take_number(unpacker *u) {
    uint64_t bits = take(u, 8);
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static void take_string(unpacker *u) {
    size_t length = (size_t)take(u, 4);
    lua_pushlstring(u->L, (const char *)take_bytes(u, length), length);
    if (length < LONG_STRING) return;
    lua_pushvalue(u->L, -1);
    lua_rawseti(u->L, NUMBERS, ++u->long_strings);
}

static void take_earlier(unpacker *u, int list) {
    lua_Integer number = (lua_Integer)take(u, 4);
    if (list == TABLES && number == (lua_Integer)u->tables + 1) {
        lua_newtable(u->L);
        lua_rawseti(u->L, TABLES, ++u->tables);
    }
    if (lua_rawgeti(u->L, list, number) == LUA_TNIL) luaL_error(u->L, "a value is out of order");
}

static void take_handle(unpacker *u, bridge *side, bool is_agent) {
    uint64_t serial = take(u, 8);
    if (serial == 0 || serial > INT64_MAX / 2) luaL_error(u->L, "an id is out of range");
    skulk_agent id = skulk_engine_agent(side->world, serial, is_agent ? (uint32_t)take(u, 4) : 0);
    if (is_agent)
        handles_push_agent(u->L, side, id);
    else
        handles_push_obstacle(u->L, side, (skulk_obstacle){id.serial, id.world});
}

static void take_value(unpacker *u) {
    lua_State *L = u->L;
    bridge *side = scripts_of(L)->side;
    uint64_t letter = take(u, 1);
    skulk_vec point;
    switch (letter) {
    case 'T':
    case 'F': lua_pushboolean(L, letter == 'T'); break;
    case 'i': lua_pushinteger(L, (lua_Integer)take(u, 8)); break;
    case 'f': lua_pushnumber(L, take_number(u)); break;
    case 's': take_string(u); break;
    case 'S': take_earlier(u, NUMBERS); break;
    case 't': take_earlier(u, TABLES); break;
    case 'a':
    case 'o': take_handle(u, side, letter == 'a'); break;
    case 'w': handles_push_world(L, side); break;
    case 'v':
        point.x = take_number(u);
        point.y = take_number(u);
        point.z = take_number(u);
        vector_push(L, side->up, point);
        break;
    default: luaL_error(L, "a value is of no known kind");
    }
}

static int run_unpack(lua_State *L) {
    unpacker *u = lua_touserdata(L, JOB);
    lua_newtable(L);
    lua_newtable(L);
    for (size_t i = 0; i < u->count; i++) {
        take_value(u);
        u->objects[i] = objects_lend(&scripts_of(L)->objects, L, -1).as.object;
        lua_pop(L, 1);
    }
    for (uint32_t number = 1; number <= u->tables; number++) {
        lua_rawgeti(L, TABLES, number);
        for (uint64_t count = take(u, 4); count > 0; count--) {
            take_value(u);
            take_value(u);
            lua_rawset(L, -3);
        }
        lua_pop(L, 1);
    }
    return 0;
}

static skulk_status unpack(void *user, const void *data, size_t size, uint32_t *objects, size_t count,
                           skulk_error *error) {
    skulk_scripts *scripts = user;
    uint32_t lent = objects_loan_count(&scripts->objects);
    unpacker u = {.L = scripts->guard.L, .at = data, .left = size, .objects = objects, .count = count};
    skulk_status status = call_with_room(&scripts->guard, run_unpack, &u, error);
    for (size_t i = 0; status == SKULK_OK && i < count; i++) objects_retain(&scripts->objects, objects[i]);
    objects_end_loans(&scripts->objects, lent);
    if (status != SKULK_BAD_DATA) return status;
    return error_set(error, status, "the save's tables are damaged: %s", error->message);
}

void pack_serve(skulk_engine *engine) {
    engine->pack = pack;
    engine->unpack = unpack;
}
