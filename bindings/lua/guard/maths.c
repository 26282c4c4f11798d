// A `math` library that repeats to the bit. It takes only `sqrt` and exact functions from libm.
#include "lua/guard/maths.h"

#include "base/angles.h"
#include "lua/guard/guard.h"

#include <math.h>
#include <skulk/engine.h>

// The logarithm of 2 in two parts. The first is short enough that its multiples are exact.
#define LN2_HIGH 6.93147180369123816490e-01
#define LN2_LOW 1.90821492927058770002e-10
#define SQRT_HALF 0.70710678118654752

// A sine or a cosine below this, for each radian of its angle, needs that angle reduced exactly.
#define NEAR_AXIS 1e-10

enum {
    // Past this, e^x and e^-x are out of the range of a double.
    LARGEST_EXP_ARGUMENT = 800,
    // Past this, so is a power of two.
    LARGEST_WHOLE_POWER = 1100,
    // The last powers that count in the two series.
    EXP_SERIES_DEGREE = 16,
    LOG_SERIES_DEGREE = 25
};

// Splits off the powers of two, and sums the Taylor series for the rest.
static double exponential(double x) {
    if (isnan(x) || fabs(x) > LARGEST_EXP_ARGUMENT) return x < 0 ? 0 : x * INFINITY;

    double doublings = floor(x / (LN2_HIGH + LN2_LOW) + 0.5);
    double rest = x - doublings * LN2_HIGH - doublings * LN2_LOW;

    double sum = 1;
    for (int n = EXP_SERIES_DEGREE; n > 0; n--) sum = 1 + sum * rest / n;
    return ldexp(sum, (int)doublings);
}

// Splits off the powers of two, and sums the series of 2 artanh((m - 1) / (m + 1)) for the mantissa m.
static double logarithm(double x) {
    if (x == 0) return -INFINITY;
    if (x < 0) return NAN;
    if (!isfinite(x)) return x;

    // The series converges fastest for a mantissa that is centred on 1.
    int doublings;
    double mantissa = frexp(x, &doublings);
    if (mantissa < SQRT_HALF) {
        mantissa *= 2;
        doublings--;
    }

    double ratio = (mantissa - 1) / (mantissa + 1);
    double sum = 0;
    for (int n = LOG_SERIES_DEGREE; n > 0; n -= 2) sum = 1.0 / n + ratio * ratio * sum;
    return doublings * LN2_HIGH + (2 * ratio * sum + doublings * LN2_LOW);
}

// The cosine and the sine. The core's are good to about 1e-26 for each radian, which is too coarse for one
// that is itself next to 0, and so for a steep tangent.
static skulk_vec direction_of(double radians) {
    if (radians == 0) return (skulk_vec){.x = 1, .y = radians}; // The sine keeps the sign of a zero.

    skulk_vec direction = skulk_direction(radians);
    bool is_next_to_axis = fmin(fabs(direction.x), fabs(direction.y)) < NEAR_AXIS * fabs(radians);
    if (!is_next_to_axis) return direction;

    reduced_angle reduced = angle_reduce(radians);
    direction = skulk_direction(reduced.rest);
    for (uint32_t i = 0; i < reduced.quarters; i++)
        direction = (skulk_vec){.x = -direction.y, .y = direction.x};
    return direction;
}

static int math_sin(lua_State *L) { return stack_return_number(L, direction_of(luaL_checknumber(L, 1)).y); }

static int math_cos(lua_State *L) { return stack_return_number(L, direction_of(luaL_checknumber(L, 1)).x); }

static int math_tan(lua_State *L) {
    skulk_vec direction = direction_of(luaL_checknumber(L, 1));
    return stack_return_number(L, direction.y / direction.x);
}

static int math_asin(lua_State *L) {
    double sine = luaL_checknumber(L, 1);
    double cosine = sqrt((1 - sine) * (1 + sine));
    return stack_return_number(L, copysign(skulk_angle(cosine, sine), sine));
}

static int math_acos(lua_State *L) {
    double cosine = luaL_checknumber(L, 1);
    double sine = sqrt((1 - cosine) * (1 + cosine));
    return stack_return_number(L, skulk_angle(cosine, sine));
}

static int math_atan(lua_State *L) {
    double y = luaL_checknumber(L, 1);
    double x = luaL_optnumber(L, 2, 1);

    // The signs of zeros count, as in C.
    if (x == 0 && y == 0) x = copysign(1, x);
    return stack_return_number(L, copysign(skulk_angle(x, y), y));
}

static int math_exp(lua_State *L) { return stack_return_number(L, exponential(luaL_checknumber(L, 1))); }

static int math_log(lua_State *L) {
    double x = luaL_checknumber(L, 1);
    if (lua_isnoneornil(L, 2)) return stack_return_number(L, logarithm(x));

    double base = luaL_checknumber(L, 2);
    double result = logarithm(x) / logarithm(base);

    // Scripts count digits and doublings with it, so a whole power must come out whole.
    double whole = floor(result + 0.5);
    double power = 1;
    if (fabs(whole) <= LARGEST_WHOLE_POWER)
        for (int i = 0; i < fabs(whole); i++) power *= base;
    if (whole < 0) power = 1 / power;
    return stack_return_number(L, whole != 0 && power == x ? whole : result);
}

static int math_random(lua_State *L) {
    guard *guard = guard_of(L);
    int argument_count = lua_gettop(L);
    if (argument_count > 2) return luaL_error(L, "wrong number of arguments to 'random'");

    // The top 53 bits fill the mantissa of a fraction.
    if (argument_count == 0)
        return stack_return_number(L, (double)(guard_draw_random(guard) >> 11) * 0x1p-53);

    lua_Integer low = argument_count == 2 ? luaL_checkinteger(L, 1) : 1;
    lua_Integer high = luaL_checkinteger(L, argument_count);
    bool wants_any_integer = argument_count == 1 && high == 0;
    luaL_argcheck(L, low <= high || wants_any_integer, argument_count, "interval is empty");

    // The size wraps round to 0 where every integer is wanted.
    lua_Unsigned size = (lua_Unsigned)high - (lua_Unsigned)low + 1;
    lua_Unsigned bits = guard_draw_random(guard);
    lua_pushinteger(L, (lua_Integer)((lua_Unsigned)low + (size ? bits % size : bits)));
    return 1;
}

// It does nothing: the seed is the world's, and one script must not reset everybody's random numbers.
static int math_randomseed(lua_State *L) {
    (void)L;
    return 0;
}

void maths_add_functions(lua_State *L) {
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

    // A Lua that is built to be compatible with 5.3 has these too, most of them straight from the C library.
    static const char *const deprecated[] = {"pow", "sinh", "cosh", "tanh", "log10", "frexp", "ldexp"};
    for (size_t i = 0; i < COUNT_OF(deprecated); i++) {
        lua_pushnil(L);
        lua_setfield(L, -2, deprecated[i]);
    }
}
