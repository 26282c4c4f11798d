// The functions of `math` whose results could differ between runs or platforms, done so that they cannot.
#include "lua/guard/library.h"

#include <math.h>
#include <skulk/engine.h>

// In two parts, the first short enough that its multiples are exact.
#define LN2_HIGH 6.93147180369123816490e-01
#define LN2_LOW 1.90821492927058770002e-10

static double exponential(double x) {
    if (isnan(x) || fabs(x) > 800) return x < 0 ? 0 : x * INFINITY;
    double doublings = floor(x / (LN2_HIGH + LN2_LOW) + 0.5),
           rest = x - doublings * LN2_HIGH - doublings * LN2_LOW;
    double sum = 1;
    for (int n = 16; n > 0; n--) sum = 1 + sum * rest / n;
    return ldexp(sum, (int)doublings);
}

// Splits off the powers of two, and sums the series of 2 artanh((m - 1) / (m + 1)) for the rest.
static double logarithm(double x) {
    if (!(x > 0) || isinf(x)) return x == 0 ? -INFINITY : x < 0 ? NAN : x;
    int doublings;
    double mantissa = frexp(x, &doublings);
    if (mantissa < 0.70710678118654752) {
        mantissa *= 2;
        doublings--;
    }
    double ratio = (mantissa - 1) / (mantissa + 1), sum = 0;
    for (int n = 25; n > 0; n -= 2) sum = 1.0 / n + ratio * ratio * sum;
    return doublings * LN2_HIGH + (2 * ratio * sum + doublings * LN2_LOW);
}

static int give(lua_State *L, double number) {
    lua_pushnumber(L, number);
    return 1;
}

static int math_sin(lua_State *L) { return give(L, skulk_direction(luaL_checknumber(L, 1)).y); }
static int math_cos(lua_State *L) { return give(L, skulk_direction(luaL_checknumber(L, 1)).x); }
static int math_exp(lua_State *L) { return give(L, exponential(luaL_checknumber(L, 1))); }
static int math_atan(lua_State *L) {
    double y = luaL_checknumber(L, 1), x = luaL_optnumber(L, 2, 1);
    // The signs of zeros count, as in C.
    return give(L, copysign(skulk_angle(x == 0 && y == 0 ? copysign(1, x) : x, y), y));
}

static int math_tan(lua_State *L) {
    skulk_vec unit = skulk_direction(luaL_checknumber(L, 1));
    return give(L, unit.y / unit.x);
}

static int math_asin(lua_State *L) {
    double sine = luaL_checknumber(L, 1);
    return give(L, skulk_angle(sqrt((1 - sine) * (1 + sine)), sine));
}

static int math_acos(lua_State *L) {
    double cosine = luaL_checknumber(L, 1);
    return give(L, skulk_angle(cosine, sqrt((1 - cosine) * (1 + cosine))));
}

static int math_log(lua_State *L) {
    double x = luaL_checknumber(L, 1);
    if (lua_isnoneornil(L, 2)) return give(L, logarithm(x));
    double base = luaL_checknumber(L, 2), result = logarithm(x) / logarithm(base),
           whole = floor(result + 0.5);
    // Scripts count digits and doublings with it, so a whole power must come out whole.
    double power = 1;
    for (int i = 0; whole <= 1100 && i < whole; i++) power *= base;
    return give(L, power == x ? whole : result);
}

static int math_random(lua_State *L) {
    sandbox *box = sandbox_of(L);
    int count = lua_gettop(L);
    if (count == 0) return give(L, (double)(sandbox_random(box) >> 11) * 0x1p-53);
    if (count > 2) return luaL_error(L, "wrong number of arguments to 'random'");
    lua_Integer low = count == 2 ? luaL_checkinteger(L, 1) : 1, high = luaL_checkinteger(L, count);
    luaL_argcheck(L, low <= high || (count == 1 && high == 0), count, "interval is empty");
    // 0 where every integer is wanted.
    lua_Unsigned size = (lua_Unsigned)high - (lua_Unsigned)low + 1, bits = sandbox_random(box);
    lua_pushinteger(L, (lua_Integer)((lua_Unsigned)low + (size ? bits % size : bits)));
    return 1;
}

// The seed is the world's, and one script must not reset everybody's luck.
static int math_randomseed(lua_State *L) {
    (void)L;
    return 0;
}

void library_add_maths(lua_State *L) {
    static const luaL_Reg functions[] = {{"sin", math_sin},
                                         {"cos", math_cos},
                                         {"tan", math_tan},
                                         {"asin", math_asin},
                                         {"acos", math_acos},
                                         {"atan", math_atan},
                                         {"exp", math_exp},
                                         {"log", math_log},
                                         {"random", math_random},
                                         {"randomseed", math_randomseed},
                                         {0}};
    luaL_setfuncs(L, functions, 0);
    // A Lua built to be compatible with 5.3 has these too, most of them straight from the C library.
    static const char *const older[] = {"pow", "sinh", "cosh", "tanh", "log10", "frexp", "ldexp"};
    for (size_t i = 0; i < COUNT_OF(older); i++) {
        lua_pushnil(L);
        lua_setfield(L, -2, older[i]);
    }
}
