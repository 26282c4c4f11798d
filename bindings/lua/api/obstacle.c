// The methods of obstacles' handles, which also stand for edits.
#include "lua/api/obstacle.h"

#include "lua/api/edits.h"
#include "lua/api/handles.h"
#include "lua/api/shapes.h"
#include "lua/common/check.h"

#include <skulk/obstacles.h>
#include <string.h>

// What each corner of a shape costs a script.
enum { CORNER_WORK = 100 };

static skulk_shape read_and_charge_shape(lua_State *L, const bridge *bridge, int index) {
    skulk_shape shape = shapes_read(L, bridge->up, index, "the obstacle's shape");
    bridge_charge(L, bridge, shape.count * CORNER_WORK);
    return shape;
}

static skulk_blocks read_blocks(lua_State *L, int index) {
    const char *blocks = check_text(L, index, "\"blocks\"");
    if (strcmp(blocks, "feet") == 0) return SKULK_BLOCKS_FEET;
    if (strcmp(blocks, "eyes") == 0) return SKULK_BLOCKS_EYES;
    if (strcmp(blocks, "all") != 0)
        luaL_error(L, "\"blocks\" is \"%s\"; expected \"feet\", \"eyes\" or \"all\"", blocks);
    return SKULK_BLOCKS_ALL;
}

static skulk_obstacle_options read_options(lua_State *L, const bridge *bridge, int index) {
    skulk_obstacle_options options;
    skulk_obstacle_options_init(&options);

    // As in 0.1.0, any further argument that is no table is ignored.
    if (!lua_istable(L, index)) return options;
    check_keys(L, index, "the obstacle's options", NAME_LIST("blocks", "height", "owner", "cost"));

    int top = lua_gettop(L);
    if (check_push_option(L, index, "blocks", LUA_TNONE)) options.blocks = read_blocks(L, -1);
    if (check_push_option(L, index, "height", LUA_TNONE)) options.height = check_number(L, -1, "\"height\"");
    if (check_push_option(L, index, "cost", LUA_TNONE)) options.cost = check_number(L, -1, "\"cost\"");
    if (check_push_option(L, index, "owner", LUA_TNONE)) {
        const agent_handle *owner = handles_to_agent(L, bridge, -1);
        if (owner)
            options.owner = owner->id;
        else
            luaL_error(L, "\"owner\" is %s; expected an agent", check_describe(L, -1));
    }
    lua_settop(L, top);
    return options;
}

void obstacle_add(lua_State *L, bridge *bridge, int index) {
    skulk_obstacle_options options = read_options(L, bridge, index + 1);
    skulk_shape shape = read_and_charge_shape(L, bridge, index);
    obstacle_handle *handle = handles_new_obstacle(L, bridge);
    bridge_try(L, bridge, skulk_obstacle_add_with(bridge->world, shape, &options, &handle->id));
    handles_file_obstacle(L, handle);
}

// Every method starts here: it gives the obstacle that the method is called on, and charges for the call.
static const obstacle_handle *begin_method(lua_State *L) {
    const obstacle_handle *self = luaL_checkudata(L, SELF_INDEX, OBSTACLE_TYPE);
    bridge_world(L, self->bridge);
    bridge_charge(L, self->bridge, LEVEL_EDIT_WORK);
    return self;
}

// The handle of a piece or a link that has been removed is given a point, and not a shape.
static bool is_offset_for_gone(lua_State *L, const obstacle_handle *self, int index) {
    if (luaL_testudata(L, index, VECTOR_TYPE) == NULL) {
        if (!lua_istable(L, index)) return false;
        bool is_point = lua_rawgeti(L, index, 1) == LUA_TNUMBER || lua_rawlen(L, index) == 0;
        lua_pop(L, 1);
        if (!is_point) return false;
    }

    // An obstacle that is still there refuses an outline of one point.
    const skulk_vec point = {0, 0, 0};
    return skulk_obstacle_move(self->bridge->world, self->id, (skulk_shape){&point, 1}) == SKULK_GONE;
}

static int obstacle_move(lua_State *L) {
    enum { SHAPE = 2 };
    const obstacle_handle *self = begin_method(L);
    if (edits_is_edit(self)) return edits_move(L, self);
    if (is_offset_for_gone(L, self, SHAPE)) return bridge_return_status(L, self->bridge, SKULK_GONE);

    skulk_shape shape = read_and_charge_shape(L, self->bridge, SHAPE);
    return bridge_return_status(L, self->bridge, skulk_obstacle_move(self->bridge->world, self->id, shape));
}

static int obstacle_remove(lua_State *L) {
    const obstacle_handle *self = begin_method(L);
    if (edits_is_edit(self)) return edits_remove(L, self);
    return bridge_return_status(L, self->bridge, skulk_obstacle_remove(self->bridge->world, self->id));
}

static int obstacle_tostring(lua_State *L) {
    const obstacle_handle *self = luaL_checkudata(L, SELF_INDEX, OBSTACLE_TYPE);
    lua_pushfstring(L, "%s #%I", edits_is_edit(self) ? "edit" : "obstacle", (lua_Integer)self->id.serial);
    return 1;
}

static void push_owner(lua_State *L, const obstacle_handle *self) {
    skulk_agent owner = {0};
    skulk_status status = skulk_obstacle_owner(bridge_world(L, self->bridge), self->id, &owner);
    if (status != SKULK_GONE) bridge_try(L, self->bridge, status);
    handles_push_agent(L, self->bridge, owner);
}

static int obstacle_index(lua_State *L) {
    const obstacle_handle *self = lua_touserdata(L, SELF_INDEX);
    if (userdata_key_is(L, "id"))
        lua_pushinteger(L, (lua_Integer)self->id.serial);
    else if (userdata_key_is(L, "owner"))
        push_owner(L, self);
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
