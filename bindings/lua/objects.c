// An object is a reference in the registry, with a count of the core's uses of it.
#include "lua/convert.h"
#include "lua/scripts.h"
#include "lua/vector.h"
#include "platform/text.h"

#include <string.h>

skulk_value objects_lend(skulk_scripts *scripts, lua_State *L, int index) {
    const skulk_allocator *heap = &scripts->box.heap;
    lua_pushvalue(L, index);
    int reference = sandbox_refer(L);
    uint32_t object = (uint32_t)reference;
    if (!list_reserve(heap, &scripts->object_uses, (size_t)object + 1) ||
        !list_push(heap, &scripts->lent, object)) {
        luaL_unref(L, LUA_REGISTRYINDEX, reference);
        sandbox_out_of_memory(L);
    }
    while (scripts->object_uses.count <= object) scripts->object_uses.items[scripts->object_uses.count++] = 0;
    scripts->object_uses.items[object] = 1;
    return (skulk_value){SKULK_OBJECT, {.object = object}};
}

// A C host can make up any number.
static bool is_object(const skulk_scripts *scripts, uint32_t object) {
    return object < scripts->object_uses.count && scripts->object_uses.items[object] > 0;
}

void objects_push(const skulk_scripts *scripts, lua_State *L, uint32_t object) {
    if (is_object(scripts, object))
        lua_rawgeti(L, LUA_REGISTRYINDEX, object);
    else
        lua_pushnil(L);
}

static void retain(void *user, uint32_t object) {
    skulk_scripts *scripts = user;
    if (is_object(scripts, object)) scripts->object_uses.items[object]++;
}

static void release(void *user, uint32_t object) {
    skulk_scripts *scripts = user;
    if (is_object(scripts, object) && --scripts->object_uses.items[object] == 0)
        luaL_unref(scripts->scratch, LUA_REGISTRYINDEX, (int)object);
}

size_t objects_lent(const skulk_scripts *scripts) { return scripts ? scripts->lent.count : 0; }

void objects_take_back(skulk_scripts *scripts, size_t keep) {
    while (scripts && scripts->lent.count > keep)
        release(scripts, scripts->lent.items[--scripts->lent.count]);
}

typedef struct copy_job {
    uint32_t object;
    skulk_value *out;
} copy_job;

static int run_copy(lua_State *L) {
    const copy_job *job = lua_touserdata(L, 1);
    const skulk_scripts *scripts = scripts_of(L);
    objects_push(scripts, L, job->object);
    *job->out = convert_plain(L, scripts->side, 2, "it");
    // Never nil, which would free the reference.
    if (!lua_isnil(L, -1)) lua_rawseti(L, LUA_REGISTRYINDEX, scripts->copied);
    return 0;
}

static skulk_status copy_out(void *user, uint32_t object, skulk_value *out, skulk_error *error) {
    skulk_scripts *scripts = user;
    skulk_status status = sandbox_call(&scripts->box, run_copy, &(copy_job){object, out}, NO_BUDGET, error);
    return status == SKULK_BAD_DATA ? SKULK_INVALID : status;
}

static int run_pack(lua_State *L) {
    skulk_packing *packing = lua_touserdata(L, 1);
    const skulk_scripts *scripts = scripts_of(L);
    scripts_push_native(L, "pack");
    lua_createtable(L, (int)packing->count, 0);
    for (size_t i = 0; i < packing->count; i++) {
        objects_push(scripts, L, packing->objects[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_pushinteger(L, (lua_Integer)packing->count);
    lua_pushboolean(L, packing->lenient);
    lua_call(L, 3, 2);
    if (lua_isinteger(L, -2)) {
        packing->culprit = (size_t)lua_tointeger(L, -2) - 1;
        return lua_error(L);
    }
    // The pieces are joined here, since the whole may be longer than a script's string can be.
    text_buffer bytes = {.heap = scripts->box.heap};
    for (lua_Integer i = 1; lua_rawgeti(L, 2, i) == LUA_TSTRING; i++) {
        text_add_bytes(&bytes, lua_tostring(L, -1), (size_t)lua_rawlen(L, -1));
        lua_pop(L, 1);
    }
    packing->bytes = (skulk_bytes){bytes.data, bytes.length, bytes.heap};
    return bytes.failed ? sandbox_out_of_memory(L) : 0;
}

static skulk_status pack(void *user, skulk_packing *packing, skulk_error *error) {
    skulk_scripts *scripts = user;
    skulk_status status = sandbox_call(&scripts->box, run_pack, packing, NO_BUDGET, error);
    sandbox_collect_some(&scripts->box);
    return status == SKULK_BAD_DATA ? SKULK_INVALID : status;
}

typedef struct unpack_job {
    const char *at;
    size_t left;
    uint32_t *objects;
    size_t count;
} unpack_job;

// take(size): the next bytes of the save.
static int take_bytes(lua_State *L) {
    unpack_job *job = lua_touserdata(L, lua_upvalueindex(1));
    size_t size = (size_t)luaL_checkinteger(L, 1);
    if (size > job->left) return luaL_error(L, "they are cut off");
    lua_pushlstring(L, job->at, size);
    job->at += size;
    job->left -= size;
    return 1;
}

static int run_unpack(lua_State *L) {
    const unpack_job *job = lua_touserdata(L, 1);
    skulk_scripts *scripts = scripts_of(L);
    scripts_push_native(L, "unpack");
    lua_pushvalue(L, 1);
    lua_pushcclosure(L, take_bytes, 1);
    lua_pushinteger(L, (lua_Integer)job->count);
    lua_call(L, 2, 1);
    for (size_t i = 0; i < job->count; i++) {
        if (lua_rawgeti(L, 2, (lua_Integer)i + 1) == LUA_TNIL) return luaL_error(L, "one is nil");
        job->objects[i] = objects_lend(scripts, L, -1).as.object;
        lua_pop(L, 1);
    }
    return 0;
}

static skulk_status unpack(void *user, const void *data, size_t size, uint32_t *objects, size_t count,
                           skulk_error *error) {
    skulk_scripts *scripts = user;
    size_t lent = objects_lent(scripts);
    sandbox_collect_some(&scripts->box);
    skulk_status status =
        sandbox_call(&scripts->box, run_unpack, &(unpack_job){data, size, objects, count}, NO_BUDGET, error);
    for (size_t i = 0; status == SKULK_OK && i < count; i++) retain(scripts, objects[i]);
    objects_take_back(scripts, lent);
    if (status != SKULK_BAD_DATA) return status;
    return fail_with(error, status, "the save's tables are damaged: %s", error->message);
}

void objects_serve(skulk_engine *engine) {
    engine->retain = retain;
    engine->release = release;
    engine->copy_out = copy_out;
    engine->pack = pack;
    engine->unpack = unpack;
}

// dismantle(userdata): its kind and its numbers; nothing if it cannot be stored.
static int native_dismantle(lua_State *L) {
    const bridge *side = scripts_of(L)->side;
    const agent_handle *agent = luaL_testudata(L, 1, AGENT_TYPE);
    const obstacle_handle *obstacle = luaL_testudata(L, 1, OBSTACLE_TYPE);
    skulk_vec point;
    if (vector_view(L, side->up, 1, &point)) {
        lua_pushliteral(L, "vector");
        lua_pushnumber(L, point.x);
        lua_pushnumber(L, point.y);
        lua_pushnumber(L, point.z);
        return 4;
    }
    if (!agent && !obstacle && !luaL_testudata(L, 1, WORLD_TYPE)) return 0;
    if (agent) skulk_engine_mention(side->world, agent->id);
    lua_pushstring(L, agent ? "agent" : obstacle ? "obstacle" : "world");
    lua_pushinteger(L, (lua_Integer)(agent ? agent->id.serial : obstacle ? obstacle->id.serial : 0));
    lua_pushinteger(L, agent ? agent->id.slot : 0);
    return 3;
}

// assemble(kind, ...): the other way.
static int native_assemble(lua_State *L) {
    bridge *side = scripts_of(L)->side;
    const char *kind = lua_tostring(L, 1);
    skulk_agent id =
        skulk_engine_agent(side->world, (uint64_t)lua_tointeger(L, 2), (uint32_t)lua_tointeger(L, 3));
    if (strcmp(kind, "vector") == 0)
        vector_push(L, side->up, (skulk_vec){lua_tonumber(L, 2), lua_tonumber(L, 3), lua_tonumber(L, 4)});
    else if (strcmp(kind, "agent") == 0)
        bridge_push_agent(L, side, id);
    else if (strcmp(kind, "obstacle") == 0)
        bridge_push_obstacle(L, side, (skulk_obstacle){id.serial, id.world});
    else
        bridge_push_world(L, side);
    return 1;
}

void objects_add_natives(lua_State *L) {
    luaL_setfuncs(L, (const luaL_Reg[]){{"dismantle", native_dismantle}, {"assemble", native_assemble}, {0}},
                  0);
}
