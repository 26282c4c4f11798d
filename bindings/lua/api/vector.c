#include "lua/api/vector.h"

#include "lua/api/convert.h"

#include <math.h>
#include <string.h>

#define SHARED_VECTORS "skulk.shared_vectors"
#define RADIANS_PER_DEGREE (3.14159265358979323846 / 180)

enum { SHARED_BITS = 8 };

// One made from two numbers is flat: it has them as x and y, and means the ground of whatever it meets.
typedef struct vector {
    skulk_vec v;
    skulk_up up;
    bool is_flat;
} vector;

static int push(lua_State *L, vector value) {
    *(vector *)lua_newuserdatauv(L, sizeof value, 0) = value;
    luaL_setmetatable(L, VECTOR_TYPE);
    return 1;
}

static vector from_point(skulk_up up, skulk_vec point) {
    if (*vector_height(up, &point) > SKULK_GROUND / 2) return (vector){point, up, false};
    return (vector){{point.x, up == SKULK_UP_Y ? point.z : point.y, 0}, SKULK_UP_Z, true};
}

static skulk_vec in_space(vector value, skulk_up up, double ground) {
    return value.is_flat ? vector_at_height(up, value.v.x, value.v.y, ground) : value.v;
}

static bool equal(skulk_vec a, skulk_vec b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

void vector_push(lua_State *L, skulk_up up, skulk_vec point) { push(L, from_point(up, point)); }

void vector_push_shared(lua_State *L, skulk_up up, skulk_vec point) {
    vector wanted = from_point(up, point);
    double mixed = wanted.v.x * 0.7548776662466927 + wanted.v.y * 0.5698402909980532 + wanted.v.z;
    uint64_t bits;
    memcpy(&bits, &mixed, sizeof bits);
    lua_Integer place = (lua_Integer)((bits * 0x9e3779b97f4a7c15U) >> (64 - SHARED_BITS)) + 1;
    lua_getfield(L, LUA_REGISTRYINDEX, SHARED_VECTORS);
    lua_rawgeti(L, -1, place);
    const vector *known = lua_touserdata(L, -1);
    if (!known || !equal(known->v, wanted.v) || known->up != wanted.up || known->is_flat != wanted.is_flat) {
        lua_pop(L, 1);
        push(L, wanted);
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, place);
    }
    lua_remove(L, -2);
}

void vector_forget_shared(lua_State *L) {
    lua_createtable(L, 1 << SHARED_BITS, 0);
    lua_setfield(L, LUA_REGISTRYINDEX, SHARED_VECTORS);
}

bool vector_view(lua_State *L, skulk_up up, int index, skulk_vec *out) {
    const vector *value = luaL_testudata(L, index, VECTOR_TYPE);
    if (value) *out = in_space(*value, up, SKULK_GROUND);
    return value != NULL;
}

static const char AXES[][2] = {"x", "y", "z"};

// From `point[1]`, or else `point.x`. False if it has neither.
static bool read_axis(lua_State *L, int index, int axis, const char *what, double *out) {
    if (lua_rawgeti(L, index, axis + 1) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_pushstring(L, AXES[axis]);
        lua_rawget(L, index);
    }
    int type = lua_type(L, -1);
    if (type != LUA_TNUMBER && (type != LUA_TNIL || axis < 2))
        luaL_error(L, "%s has %s for %s; expected a point such as {x, y}", what, lua_typename(L, type),
                   AXES[axis]);
    *out = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return type == LUA_TNUMBER;
}

static vector check(lua_State *L, int index, const char *what) {
    const vector *known = luaL_testudata(L, index, VECTOR_TYPE);
    if (known) return *known;
    if (!lua_istable(L, index))
        luaL_error(L, "%s is %s; expected a point such as {x, y}", what, check_describe(L, index));
    vector value = {0};
    index = lua_absindex(L, index);
    if (lua_rawlen(L, index) > 3)
        luaL_error(L, "%s has more than three items; expected a point such as {x, y}", what);
    read_axis(L, index, 0, what, &value.v.x);
    read_axis(L, index, 1, what, &value.v.y);
    value.is_flat = !read_axis(L, index, 2, what, &value.v.z);
    return value;
}

skulk_vec vector_check_point(lua_State *L, skulk_up up, int index, const char *what) {
    vector value = check(L, index, what);
    const double parts[] = {value.v.x, value.v.y, value.v.z};
    for (int axis = 0; axis < 3; axis++)
        if (!isfinite(parts[axis]))
            luaL_error(L, "%s has %s for %s; expected a finite number", what,
                       isnan(parts[axis]) ? "NaN" : "infinity", AXES[axis]);
    return in_space(value, up, SKULK_GROUND);
}

static vector self(lua_State *L) { return check(L, 1, "the vector"); }

// Gives both operands in one space, and a zero vector of the kind that results from them.
static vector operands(lua_State *L, skulk_vec *a, skulk_vec *b) {
    vector left = self(L), right = check(L, 2, "the other vector");
    skulk_up up = left.up == SKULK_UP_Y ? left.up : right.up;
    *a = in_space(left, up, 0);
    *b = in_space(right, up, 0);
    return (vector){.up = up, .is_flat = left.is_flat && right.is_flat};
}

static vector combine(lua_State *L, double sign) {
    skulk_vec a, b;
    vector result = operands(L, &a, &b);
    result.v = (skulk_vec){a.x + sign * b.x, a.y + sign * b.y, a.z + sign * b.z};
    return result;
}

static vector scaled(vector value, double times, double over) {
    value.v = (skulk_vec){value.v.x * times / over, value.v.y * times / over,
                          value.is_flat ? 0 : value.v.z * times / over};
    return value;
}

static double length(vector value) {
    return sqrt(value.v.x * value.v.x + value.v.y * value.v.y + value.v.z * value.v.z);
}

static int push_number(lua_State *L, double number) {
    lua_pushnumber(L, number);
    return 1;
}

static int vector_add(lua_State *L) { return push(L, combine(L, 1)); }
static int vector_sub(lua_State *L) { return push(L, combine(L, -1)); }
static int vector_unm(lua_State *L) { return push(L, scaled(self(L), -1, 1)); }
static int vector_div(lua_State *L) { return push(L, scaled(self(L), 1, luaL_checknumber(L, 2))); }
static int vector_length(lua_State *L) { return push_number(L, length(self(L))); }
static int vector_distance(lua_State *L) { return push_number(L, length(combine(L, -1))); }

static int vector_mul(lua_State *L) {
    if (lua_type(L, 1) == LUA_TNUMBER) lua_rotate(L, 1, 1);
    return push(L, scaled(self(L), luaL_checknumber(L, 2), 1));
}

static int vector_eq(lua_State *L) {
    skulk_vec a, b;
    bool both = luaL_testudata(L, 1, VECTOR_TYPE) && luaL_testudata(L, 2, VECTOR_TYPE);
    if (both) operands(L, &a, &b);
    lua_pushboolean(L, both && equal(a, b));
    return 1;
}

static int vector_dot(lua_State *L) {
    skulk_vec a, b;
    operands(L, &a, &b);
    return push_number(L, a.x * b.x + a.y * b.y + a.z * b.z);
}

static int vector_normalized(lua_State *L) {
    vector value = self(L);
    double size = length(value);
    return push(L, size > 0 ? scaled(value, 1, size) : value);
}

static int vector_rotated(lua_State *L) {
    vector value = self(L);
    skulk_vec turn = skulk_direction(luaL_checknumber(L, 2) * RADIANS_PER_DEGREE);
    double *across = value.up == SKULK_UP_Y ? &value.v.z : &value.v.y, x = value.v.x;
    value.v.x = x * turn.x - *across * turn.y;
    *across = x * turn.y + *across * turn.x;
    return push(L, value);
}

static int vector_unpack(lua_State *L) {
    vector value = self(L);
    lua_pushnumber(L, value.v.x);
    lua_pushnumber(L, value.v.y);
    return 2 + (value.is_flat ? 0 : push_number(L, value.v.z));
}

static int vector_tostring(lua_State *L) {
    vector value = self(L);
    lua_pushfstring(L, value.is_flat ? "(%f, %f)" : "(%f, %f, %f)", value.v.x, value.v.y, value.v.z);
    return 1;
}

static int vector_index(lua_State *L) {
    const vector *value = lua_touserdata(L, 1);
    size_t size = 0;
    const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tolstring(L, 2, &size) : NULL;
    lua_Integer axis = !key ? lua_tointeger(L, 2) : size == 1 ? *key - 'x' + 1 : 0;
    if (value && axis >= 1 && axis <= 3)
        return push_number(L, axis == 1 ? value->v.x : axis == 2 ? value->v.y : value->v.z);
    lua_rawget(L, lua_upvalueindex(1));
    return 1;
}

static int vector_newindex(lua_State *L) {
    return luaL_error(L, "a vector cannot be changed; make a new one with skulk.vec(x, y, z) or arithmetic");
}

static int vector_new(lua_State *L) {
    if (lua_type(L, 1) != LUA_TNUMBER) return push(L, self(L));
    vector value = {.is_flat = lua_isnoneornil(L, 3)};
    value.v = (skulk_vec){check_number(L, 1, "x"), check_number(L, 2, "y"),
                          value.is_flat ? 0 : check_number(L, 3, "z")};
    return push(L, value);
}

void vector_open(lua_State *L) {
    static const luaL_Reg metamethods[] = {
        {"__add", vector_add},           {"__sub", vector_sub},           {"__mul", vector_mul},
        {"__div", vector_div},           {"__unm", vector_unm},           {"__eq", vector_eq},
        {"__tostring", vector_tostring}, {"__newindex", vector_newindex}, {0}};
    static const luaL_Reg methods[] = {{"length", vector_length},
                                       {"distance", vector_distance},
                                       {"dot", vector_dot},
                                       {"normalized", vector_normalized},
                                       {"rotated", vector_rotated},
                                       {"unpack", vector_unpack},
                                       {0}};
    bridge_new_type(L, VECTOR_TYPE, metamethods);
    lua_newtable(L);
    stack_add_functions(L, methods);
    lua_pushcclosure(L, vector_index, 1);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
    vector_forget_shared(L);
    stack_add_functions(L, (const luaL_Reg[]){{"vec", vector_new}, {0}});
}
