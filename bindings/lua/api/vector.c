// The vector type, and the reading of points.
#include "lua/api/vector.h"

#include "base/maths.h"
#include "lua/common/check.h"
#include "lua/common/userdata.h"

#include <skulk/engine.h>
#include <string.h>

// The registry's key for the cache, which is a list of 2^CACHE_BITS vectors.
#define CACHE_KEY "skulk.shared_vectors"
enum { CACHE_BITS = 8 };

enum { AXIS_X, AXIS_Y, AXIS_Z, AXIS_COUNT };
static const char *const AXIS_NAMES[AXIS_COUNT] = {"x", "y", "z"};

typedef struct vector {
    skulk_vec xyz;
    skulk_up up;
    // A flat vector was made from two numbers. It has them as x and y, and lies on the ground of whatever it
    // meets, whichever axis is up there.
    bool is_flat;
} vector;

// Between vectors and points

static vector vector_from_point(skulk_up up, skulk_vec point) {
    bool has_height = *vector_height(up, &point) > SKULK_GROUND / 2;
    if (has_height) return (vector){point, up, false};

    vec2 on_ground = plan(swap_axes(up, point));
    return (vector){{on_ground.x, on_ground.y, 0}, SKULK_UP_Z, true};
}

// A flat vector gets the height `ground`.
static skulk_vec vector_to_point(vector vector, skulk_up up, double ground) {
    if (!vector.is_flat) return vector.xyz;
    return swap_axes(up, (skulk_vec){vector.xyz.x, vector.xyz.y, ground});
}

static bool points_are_equal(skulk_vec a, skulk_vec b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

static double component(skulk_vec point, int axis) {
    ASSERT(axis >= AXIS_X && axis < AXIS_COUNT);
    switch (axis) {
    case AXIS_X: return point.x;
    case AXIS_Y: return point.y;
    default: return point.z;
    }
}

// Pushing

// Gives 1, so that it can end a lua_CFunction.
static int push_vector(lua_State *L, vector value) {
    vector *stored = lua_newuserdatauv(L, sizeof *stored, 0);
    *stored = value;
    luaL_setmetatable(L, VECTOR_TYPE);
    return 1;
}

void vector_push(lua_State *L, skulk_up up, skulk_vec point) { push_vector(L, vector_from_point(up, point)); }

enum { FORM_UP_Y = 1 << 0, FORM_FLAT = 1 << 1 };

vector_parts vector_take_apart(const void *userdata) {
    const vector *stored = userdata;
    return (vector_parts){stored->xyz, (uint8_t)((stored->up == SKULK_UP_Y ? FORM_UP_Y : 0) |
                                                 (stored->is_flat ? FORM_FLAT : 0))};
}

void vector_push_parts(lua_State *L, vector_parts parts) {
    push_vector(
        L, (vector){parts.xyz, parts.form & FORM_UP_Y ? SKULK_UP_Y : SKULK_UP_Z, parts.form & FORM_FLAT});
}

// Irrational weights keep the points of a grid apart, and Fibonacci hashing spreads the bits of their sum.
static lua_Integer cache_slot(skulk_vec point) {
    double sum = point.x * 0.7548776662466927 + point.y * 0.5698402909980532 + point.z;
    uint64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    return (lua_Integer)((bits * 0x9e3779b97f4a7c15U) >> (64 - CACHE_BITS)) + 1;
}

static bool vectors_are_identical(const vector *a, const vector *b) {
    return points_are_equal(a->xyz, b->xyz) && a->up == b->up && a->is_flat == b->is_flat;
}

void vector_push_cached(lua_State *L, skulk_up up, skulk_vec point) {
    MARK_STACK(L);
    vector wanted = vector_from_point(up, point);
    lua_Integer slot = cache_slot(wanted.xyz);

    lua_getfield(L, LUA_REGISTRYINDEX, CACHE_KEY);
    lua_rawgeti(L, -1, slot); // Stack: cache, vector or nil
    const vector *cached = lua_touserdata(L, -1);
    if (!cached || !vectors_are_identical(cached, &wanted)) {
        lua_pop(L, 1);
        push_vector(L, wanted);
        lua_pushvalue(L, -1); // Stack: cache, vector, vector
        lua_rawseti(L, -3, slot);
    }

    lua_remove(L, -2);
    ASSERT_PUSHED(L, 1);
}

void vector_clear_cache(lua_State *L) {
    lua_createtable(L, 1 << CACHE_BITS, 0);
    lua_setfield(L, LUA_REGISTRYINDEX, CACHE_KEY);
}

// Reading

bool vector_view(lua_State *L, skulk_up up, int index, skulk_vec *out) {
    const vector *vector = luaL_testudata(L, index, VECTOR_TYPE);
    if (vector) *out = vector_to_point(*vector, up, SKULK_GROUND);
    return vector != NULL;
}

// Reads an axis by its number, as `point[1]`, or else by its name, as `point.x`. Only z may be missing, which
// gives 0 and false.
static bool read_axis(lua_State *L, int table, int axis, const char *what, double *out) {
    if (lua_rawgeti(L, table, axis + 1) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_pushstring(L, AXIS_NAMES[axis]);
        lua_rawget(L, table);
    }

    int type = lua_type(L, -1);
    bool is_left_out = type == LUA_TNIL && axis == AXIS_Z;
    if (type != LUA_TNUMBER && !is_left_out)
        luaL_error(L, "%s has %s for %s; expected a point such as {x, y}", what, lua_typename(L, type),
                   AXIS_NAMES[axis]);

    *out = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return !is_left_out;
}

// Reads a vector, or a table of two or three numbers.
static vector check_vector(lua_State *L, int index, const char *what) {
    const vector *given = luaL_testudata(L, index, VECTOR_TYPE);
    if (given) return *given;

    if (!lua_istable(L, index))
        luaL_error(L, "%s is %s; expected a point such as {x, y}", what, check_describe(L, index));
    int table = lua_absindex(L, index);
    if (lua_rawlen(L, table) > AXIS_COUNT)
        luaL_error(L, "%s has more than three items; expected a point such as {x, y}", what);

    vector vector = {0};
    read_axis(L, table, AXIS_X, what, &vector.xyz.x);
    read_axis(L, table, AXIS_Y, what, &vector.xyz.y);
    vector.is_flat = !read_axis(L, table, AXIS_Z, what, &vector.xyz.z);
    return vector;
}

skulk_vec vector_check_point(lua_State *L, skulk_up up, int index, const char *what) {
    vector vector = check_vector(L, index, what);
    for (int axis = AXIS_X; axis < AXIS_COUNT; axis++) {
        double number = component(vector.xyz, axis);
        if (!isfinite(number))
            luaL_error(L, "%s has %s for %s; expected a finite number", what,
                       isnan(number) ? "NaN" : "infinity", AXIS_NAMES[axis]);
    }
    return vector_to_point(vector, up, SKULK_GROUND);
}

// Arithmetic. Each method and operator takes its vector first, and any other operand second.

enum { OPERAND_INDEX = 2 };

static vector check_self(lua_State *L) { return check_vector(L, SELF_INDEX, "the vector"); }

// The two operands of an operator, on the same axes.
typedef struct operands {
    skulk_vec a;
    skulk_vec b;
    skulk_up up;
    bool are_flat;
} operands;

static operands check_operands(lua_State *L) {
    vector a = check_self(L);
    vector b = check_vector(L, OPERAND_INDEX, "the other vector");
    skulk_up up = a.up == SKULK_UP_Y ? a.up : b.up;
    return (operands){vector_to_point(a, up, 0), vector_to_point(b, up, 0), up, a.is_flat && b.is_flat};
}

// The first operand plus `sign` times the second.
static vector add_operands(lua_State *L, double sign) {
    operands operands = check_operands(L);
    skulk_vec a = operands.a;
    skulk_vec b = operands.b;
    return (vector){{a.x + sign * b.x, a.y + sign * b.y, a.z + sign * b.z}, operands.up, operands.are_flat};
}

// It takes a divisor, since multiplying by a reciprocal would round differently.
static vector scale(vector vector, double factor, double divisor) {
    vector.xyz.x = vector.xyz.x * factor / divisor;
    vector.xyz.y = vector.xyz.y * factor / divisor;
    vector.xyz.z = vector.is_flat ? 0 : vector.xyz.z * factor / divisor;
    return vector;
}

static double dot(skulk_vec a, skulk_vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static double length_of(vector vector) { return sqrt(dot(vector.xyz, vector.xyz)); }

static int vector_add(lua_State *L) { return push_vector(L, add_operands(L, 1)); }

static int vector_sub(lua_State *L) { return push_vector(L, add_operands(L, -1)); }

static int vector_unm(lua_State *L) { return push_vector(L, scale(check_self(L), -1, 1)); }

static int vector_mul(lua_State *L) {
    // `2 * v` is `v * 2`.
    if (lua_type(L, 1) == LUA_TNUMBER) lua_rotate(L, 1, 1);
    double factor = luaL_checknumber(L, OPERAND_INDEX);
    return push_vector(L, scale(check_self(L), factor, 1));
}

static int vector_div(lua_State *L) {
    double divisor = luaL_checknumber(L, OPERAND_INDEX);
    return push_vector(L, scale(check_self(L), 1, divisor));
}

static int vector_eq(lua_State *L) {
    bool are_equal = false;
    if (luaL_testudata(L, SELF_INDEX, VECTOR_TYPE) && luaL_testudata(L, OPERAND_INDEX, VECTOR_TYPE)) {
        operands operands = check_operands(L);
        are_equal = points_are_equal(operands.a, operands.b);
    }
    lua_pushboolean(L, are_equal);
    return 1;
}

static int vector_length(lua_State *L) { return stack_return_number(L, length_of(check_self(L))); }

static int vector_distance(lua_State *L) { return stack_return_number(L, length_of(add_operands(L, -1))); }

static int vector_dot(lua_State *L) {
    operands operands = check_operands(L);
    return stack_return_number(L, dot(operands.a, operands.b));
}

static int vector_normalized(lua_State *L) {
    vector vector = check_self(L);
    double length = length_of(vector);
    return push_vector(L, length > 0 ? scale(vector, 1, length) : vector);
}

// Turns about the up axis.
static int vector_rotated(lua_State *L) {
    vector vector = check_self(L);

    // Turning a huge angle into radians would round away its fraction of a turn.
    const double most_degrees = 1e6;
    double degrees = luaL_checknumber(L, OPERAND_INDEX);
    if (fabs(degrees) > most_degrees) degrees = fmod(degrees, 360);
    skulk_vec turn = skulk_direction(degrees * RADIANS_PER_DEGREE);

    skulk_vec before = swap_axes(vector.up, vector.xyz);
    skulk_vec after = {before.x * turn.x - before.y * turn.y, before.x * turn.y + before.y * turn.x,
                       before.z};
    vector.xyz = swap_axes(vector.up, after);
    return push_vector(L, vector);
}

// The rest of the type

static int vector_unpack(lua_State *L) {
    vector vector = check_self(L);
    lua_pushnumber(L, vector.xyz.x);
    lua_pushnumber(L, vector.xyz.y);
    if (vector.is_flat) return 2;

    lua_pushnumber(L, vector.xyz.z);
    return 3;
}

static int vector_tostring(lua_State *L) {
    vector vector = check_self(L);
    lua_pushfstring(L, vector.is_flat ? "(%f, %f)" : "(%f, %f, %f)", vector.xyz.x, vector.xyz.y,
                    vector.xyz.z);
    return 1;
}

// The axis that the key names, as 1 to 3 or as "x" to "z"; else AXIS_COUNT.
static int axis_of_key(lua_State *L) {
    if (lua_type(L, KEY_INDEX) != LUA_TSTRING) {
        lua_Integer number = lua_tointeger(L, KEY_INDEX);
        return number >= 1 && number <= AXIS_COUNT ? (int)number - 1 : AXIS_COUNT;
    }

    size_t length;
    char letter = *lua_tolstring(L, KEY_INDEX, &length);
    bool is_axis_letter = letter >= 'x' && letter <= 'z';
    return length == 1 && is_axis_letter ? letter - 'x' : AXIS_COUNT;
}

static int vector_index(lua_State *L) {
    const vector *vector = lua_touserdata(L, SELF_INDEX);
    int axis = axis_of_key(L);
    if (vector && axis < AXIS_COUNT) return stack_return_number(L, component(vector->xyz, axis));

    userdata_push_method(L);
    return 1;
}

static int vector_newindex(lua_State *L) {
    return luaL_error(L, "a vector cannot be changed; make a new one with skulk.vec(x, y, z) or arithmetic");
}

// skulk.vec(x, y [, z]), or skulk.vec(point)
static int vector_new(lua_State *L) {
    enum { X = 1, Y, Z };
    if (lua_type(L, X) != LUA_TNUMBER) return push_vector(L, check_self(L));

    vector vector = {.is_flat = lua_isnoneornil(L, Z)};
    vector.xyz.x = check_number(L, X, "x");
    vector.xyz.y = check_number(L, Y, "y");
    if (!vector.is_flat) vector.xyz.z = check_number(L, Z, "z");
    return push_vector(L, vector);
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
    static const userdata_type type = {
        .name = VECTOR_TYPE, .metamethods = metamethods, .methods = methods, .index = vector_index};
    static const luaL_Reg functions[] = {{"vec", vector_new}, {0}};

    userdata_define(L, &type);
    vector_clear_cache(L);
    stack_add_functions(L, functions);
}
