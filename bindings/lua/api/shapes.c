// Makes and reads shapes.
#include "lua/api/shapes.h"

#include "base/maths.h"
#include "lua/api/vector.h"
#include "lua/common/check.h"

#include <skulk/engine.h>

enum { LEAST_CORNERS = 3, BOX_CORNERS = 4, CIRCLE_CORNERS = 32 };

// Pushes a shape with no corners yet, and gives its index. The height is its maker's last, optional argument.
static int push_empty_shape(lua_State *L, int corner_count, int height_argument) {
    lua_settop(L, height_argument);
    lua_createtable(L, corner_count, 0);
    int shape = lua_gettop(L);

    if (!lua_isnil(L, height_argument)) {
        lua_pushnumber(L, check_number(L, height_argument, "the shape's height"));
        lua_setfield(L, shape, "height");
    }
    return shape;
}

static void add_corner(lua_State *L, int shape, double x, double y) {
    lua_createtable(L, 2, 0);
    lua_pushnumber(L, x);
    lua_rawseti(L, -2, 1);
    lua_pushnumber(L, y);
    lua_rawseti(L, -2, 2);
    stack_append(L, shape);
}

static int shape_box(lua_State *L) {
    enum { X1 = 1, Y1, X2, Y2, HEIGHT };
    double x1 = check_number(L, X1, "the box's x1");
    double y1 = check_number(L, Y1, "the box's y1");
    double x2 = check_number(L, X2, "the box's x2");
    double y2 = check_number(L, Y2, "the box's y2");

    int shape = push_empty_shape(L, BOX_CORNERS, HEIGHT);
    add_corner(L, shape, x1, y1);
    add_corner(L, shape, x2, y1);
    add_corner(L, shape, x2, y2);
    add_corner(L, shape, x1, y2);
    return 1;
}

static int shape_circle(lua_State *L) {
    enum { X = 1, Y, RADIUS, HEIGHT };
    double x = check_number(L, X, "the circle's x");
    double y = check_number(L, Y, "the circle's y");
    double radius = check_non_negative(L, RADIUS, "the circle's radius");

    // The polygon's sides touch the circle from outside, so that nobody walks inside a round wall.
    double corner_distance = radius / skulk_direction(PI / CIRCLE_CORNERS).x;

    int shape = push_empty_shape(L, CIRCLE_CORNERS, HEIGHT);
    for (int i = 0; i < CIRCLE_CORNERS; i++) {
        skulk_vec direction = skulk_direction((2 * i + 1) * PI / CIRCLE_CORNERS);
        add_corner(L, shape, x + direction.x * corner_distance, y + direction.y * corner_distance);
    }
    return 1;
}

void shapes_add_functions(lua_State *L) {
    static const luaL_Reg functions[] = {{"box", shape_box}, {"circle", shape_circle}, {0}};
    stack_add_functions(L, functions);
}

skulk_shape shapes_read(lua_State *L, skulk_up up, int index, const char *what) {
    MARK_STACK(L);
    int shape = lua_absindex(L, index);
    if (!lua_istable(L, shape))
        luaL_error(L, "%s is %s; expected a list of points, such as skulk.box(0, 0, 4, 4)", what,
                   check_describe(L, shape));

    double shape_height = SKULK_GROUND;
    if (check_push_option(L, shape, "height", LUA_TNONE))
        shape_height = check_number(L, -1, "a shape's height");
    lua_pop(L, 1);

    size_t count = (size_t)lua_rawlen(L, shape);
    if (count < LEAST_CORNERS || count > INT32_MAX)
        luaL_error(L, "%s has %I points; expected at least %d", what, (lua_Integer)count, LEAST_CORNERS);

    skulk_vec *points = lua_newuserdatauv(L, count * sizeof *points, 0);
    const char *what_point = lua_pushfstring(L, "a point of %s", what);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, shape, (lua_Integer)i + 1); // Stack: points, what_point, point
        points[i] = vector_check_point(L, up, -1, what_point);
        lua_pop(L, 1);

        double *height = vector_height(up, &points[i]);
        if (*height == SKULK_GROUND) *height = shape_height;
    }

    lua_pop(L, 1);
    ASSERT_PUSHED(L, 1);
    return (skulk_shape){points, count};
}
