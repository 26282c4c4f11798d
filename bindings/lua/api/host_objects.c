// Makes the userdata of the game's objects, and finds their methods.
#include "lua/api/host_objects.h"

#include "lua/common/check.h"

#include <string.h>

// The registry's keys for a weak table of the objects by their bytes, and for the table of types.
#define OBJECTS_KEY "skulk.host_objects"
#define TYPES_KEY "skulk.host_types"

static const char *check_type_name(lua_State *L, const char *type) {
    if (!type || !*type || strlen(type) > SKULK_MOST_TYPE_BYTES)
        luaL_error(L, "a handle's type must be a name of 1 to %d bytes", SKULK_MOST_TYPE_BYTES);
    return type;
}

void host_objects_push(lua_State *L, const skulk_value *handle) {
    // The table, the key, the object, and a copy of it or its metatable.
    enum { SLOTS = 4 };
    MARK_STACK(L);
    if (!lua_checkstack(L, SLOTS)) stack_raise_no_memory(L);

    const char *type = check_type_name(L, handle->as.handle.type);
    host_object wanted = {.id = handle->as.handle.id};
    size_t length = strlen(type);
    memcpy(wanted.type, type, length + 1);

    lua_getfield(L, LUA_REGISTRYINDEX, OBJECTS_KEY);
    int objects = lua_gettop(L);
    int key = objects + 1;
    lua_pushlstring(L, (const char *)&wanted, offsetof(host_object, type) + length);
    lua_pushvalue(L, key);

    if (lua_rawget(L, objects) == LUA_TNIL) {
        host_object *object = lua_newuserdatauv(L, sizeof *object, 0);
        *object = wanted;
        luaL_setmetatable(L, HANDLE_TYPE);
        lua_replace(L, key + 1);

        lua_pushvalue(L, key + 1);
        lua_rotate(L, key, 1); // Stack: objects, object, key, object
        lua_rawset(L, objects);
    }
    lua_replace(L, objects);
    lua_settop(L, objects);
    ASSERT_PUSHED(L, 1);
}

void host_objects_push_types(lua_State *L) { lua_getfield(L, LUA_REGISTRYINDEX, TYPES_KEY); }

// A name that is no method gives nil, as on any table.
static int object_index(lua_State *L) {
    const host_object *object = lua_touserdata(L, SELF_INDEX);
    host_objects_push_types(L);
    if (lua_getfield(L, -1, object->type) == LUA_TTABLE) {
        lua_pushvalue(L, KEY_INDEX);
        if (lua_rawget(L, -2) != LUA_TNIL) return 1;
    }

    if (userdata_key_is(L, "id"))
        lua_pushinteger(L, (lua_Integer)object->id);
    else if (userdata_key_is(L, "type"))
        lua_pushstring(L, object->type);
    else
        lua_pushnil(L);
    return 1;
}

static int object_assign(lua_State *L) {
    const host_object *object = lua_touserdata(L, SELF_INDEX);
    return luaL_error(L, "a %s is the game's own, and takes no fields; call one of its methods",
                      object->type);
}

static int object_to_string(lua_State *L) {
    const host_object *object = lua_touserdata(L, SELF_INDEX);
    lua_pushfstring(L, "%s #%I", object->type, (lua_Integer)object->id);
    return 1;
}

void host_objects_define_type(lua_State *L) {
    static const luaL_Reg metamethods[] = {
        {"__index", object_index}, {"__newindex", object_assign}, {"__tostring", object_to_string}, {0}};
    userdata_define(L, &(userdata_type){.name = HANDLE_TYPE, .metamethods = metamethods});

    stack_push_weak_table(L, "v");
    lua_setfield(L, LUA_REGISTRYINDEX, OBJECTS_KEY);
    lua_newtable(L);
    lua_setfield(L, LUA_REGISTRYINDEX, TYPES_KEY);
}

static int make_handle(lua_State *L) {
    enum { TYPE = 1, ID };
    const char *type = check_type_name(L, check_text(L, TYPE, "the handle's type"));

    int is_whole = false;
    lua_Integer id = lua_type(L, ID) == LUA_TNUMBER ? lua_tointegerx(L, ID, &is_whole) : 0;
    if (!is_whole) luaL_error(L, "the handle's id is %s; expected a whole number", check_describe(L, ID));

    skulk_value handle = skulk_handle(type, (uint64_t)id);
    host_objects_push(L, &handle);
    return 1;
}

void host_objects_add_constructor(lua_State *L) {
    static const luaL_Reg functions[] = {{"handle", make_handle}, {0}};

    // It comes through the metatable, so that a released program that lists the module's keys finds no more.
    lua_newtable(L);
    lua_newtable(L);
    stack_add_functions(L, functions); // Stack: module, metatable, functions
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
}
