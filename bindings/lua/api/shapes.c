// Outlines in Lua: lists of points, with a `height` for those that have two numbers.
#include "lua/api/convert.h"
#include "lua/api/vector.h"

#define HALF_TURN 3.14159265358979323846

enum { CIRCLE_SIDES = 32 };

static void add_corner(lua_State *L, double x, double y) {
    lua_createtable(L, 2, 0);
    lua_pushnumber(L, x);
    lua_rawseti(L, -2, 1);
    lua_pushnumber(L, y);
    lua_rawseti(L, -2, 2);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

static void begin_shape(lua_State *L, int corners, int height_argument) {
    lua_settop(L, height_argument);
    lua_createtable(L, corners, 0);
    if (lua_isnil(L, height_argument)) return;
    lua_pushnumber(L, check_number(L, height_argument, "the shape's height"));
    lua_setfield(L, -2, "height");
}

static int shape_box(lua_State *L) {
    double x1 = check_number(L, 1, "the box's x1"), y1 = check_number(L, 2, "the box's y1");
    double x2 = check_number(L, 3, "the box's x2"), y2 = check_number(L, 4, "the box's y2");
    begin_shape(L, 4, 5);
    add_corner(L, x1, y1);
    add_corner(L, x2, y1);
    add_corner(L, x2, y2);
    add_corner(L, x1, y2);
    return 1;
}

// Its sides touch the circle, so that nobody walks inside a round wall.
static int shape_circle(lua_State *L) {
    double x = check_number(L, 1, "the circle's x"), y = check_number(L, 2, "the circle's y");
    double reach =
        check_non_negative(L, 3, "the circle's radius") / skulk_direction(HALF_TURN / CIRCLE_SIDES).x;
    begin_shape(L, CIRCLE_SIDES, 4);
    for (int i = 0; i < CIRCLE_SIDES; i++) {
        skulk_vec unit = skulk_direction((2 * i + 1) * HALF_TURN / CIRCLE_SIDES);
        add_corner(L, x + unit.x * reach, y + unit.y * reach);
    }
    return 1;
}

void bridge_add_shapes(lua_State *L) {
    static const luaL_Reg functions[] = {{"box", shape_box}, {"circle", shape_circle}, {0}};
    stack_add_functions(L, functions);
}

skulk_shape bridge_read_shape(lua_State *L, skulk_up up, int index, const char *what) {
    index = lua_absindex(L, index);
    if (!lua_istable(L, index))
        luaL_error(L, "%s is %s; expected a list of points, such as skulk.box(0, 0, 4, 4)", what,
                   check_describe(L, index));
    double height = check_push_option(L, index, "height", LUA_TNONE) ? check_number(L, -1, "a shape's height")
                                                                     : SKULK_GROUND;
    lua_pop(L, 1);
    size_t count = (size_t)lua_rawlen(L, index);
    if (count < 3 || count > INT32_MAX)
        luaL_error(L, "%s has %I points; expected at least 3", what, (lua_Integer)count);
    skulk_vec *points = lua_newuserdatauv(L, count * sizeof *points, 0);
    const char *corner = lua_pushfstring(L, "a point of %s", what);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, index, (lua_Integer)i + 1);
        points[i] = vector_check_point(L, up, -1, corner);
        if (*vector_height(up, &points[i]) == SKULK_GROUND) *vector_height(up, &points[i]) = height;
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return (skulk_shape){points, count};
}
