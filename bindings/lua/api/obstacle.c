// The methods of obstacles' handles.
#include "lua/api/obstacle.h"

#include "lua/api/handles.h"
#include "lua/api/shapes.h"

// What each corner of a shape costs a script.
enum { CORNER_WORK = 100 };

static skulk_shape read_and_charge_shape(lua_State *L, const bridge *bridge, int index) {
    skulk_shape shape = shapes_read(L, bridge->up, index, "the obstacle's shape");
    bridge_charge(L, bridge, shape.count * CORNER_WORK);
    return shape;
}

void obstacle_add(lua_State *L, bridge *bridge, int index) {
    skulk_shape shape = read_and_charge_shape(L, bridge, index);
    obstacle_handle *handle = handles_new_obstacle(L, bridge);
    bridge_try(L, bridge, skulk_obstacle_add(bridge->world, shape, &handle->id));
    handles_file_obstacle(L, handle);
}

// Every method starts here: it gives the obstacle that the method is called on, and charges for the call.
static const obstacle_handle *begin_method(lua_State *L) {
    const obstacle_handle *self = luaL_checkudata(L, SELF_INDEX, OBSTACLE_TYPE);
    bridge_world(L, self->bridge);
    bridge_charge(L, self->bridge, LEVEL_EDIT_WORK);
    return self;
}

static int obstacle_move(lua_State *L) {
    enum { SHAPE = 2 };
    const obstacle_handle *self = begin_method(L);
    skulk_shape shape = read_and_charge_shape(L, self->bridge, SHAPE);
    return bridge_return_status(L, self->bridge, skulk_obstacle_move(self->bridge->world, self->id, shape));
}

static int obstacle_remove(lua_State *L) {
    const obstacle_handle *self = begin_method(L);
    return bridge_return_status(L, self->bridge, skulk_obstacle_remove(self->bridge->world, self->id));
}

static int obstacle_tostring(lua_State *L) {
    const obstacle_handle *self = luaL_checkudata(L, SELF_INDEX, OBSTACLE_TYPE);
    lua_pushfstring(L, "obstacle #%I", (lua_Integer)self->id.serial);
    return 1;
}

static int obstacle_index(lua_State *L) {
    const obstacle_handle *self = lua_touserdata(L, SELF_INDEX);
    if (userdata_key_is(L, "id"))
        lua_pushinteger(L, (lua_Integer)self->id.serial);
    else
        userdata_push_method(L);
    return 1;
}

void obstacle_define_type(lua_State *L) {
    static const luaL_Reg metamethods[] = {{"__tostring", obstacle_tostring}, {0}};
    static const luaL_Reg methods[] = {{"move", obstacle_move}, {"remove", obstacle_remove}, {0}};
    static const userdata_type type = {
        .name = OBSTACLE_TYPE, .metamethods = metamethods, .methods = methods, .index = obstacle_index};
    userdata_define(L, &type);
}
