// Lua's `^`, from the four exact operations alone, so that it repeats on every platform. It works in
// double-double arithmetic, and rounds once at the end.
#include <lua.h>
#include <math.h>
#include <stdbool.h>

/// The number `high + low`, where `low` is at most half of the last place of `high`.
typedef struct double_double {
    double high, low;
} double_double;

static const double_double LN2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
#define SQRT_HALF 0.70710678118654752

enum {
    // Past this, 2^x and 2^-x are out of the range of a double.
    MOST_DOUBLINGS = 1100,
    // Whole exponents up to this one go by repeated squaring.
    MOST_SQUARED_EXPONENT = 512,
    // The last power that counts in each series, and the last that needs more than a double.
    LOG_DEGREE = 31,
    LOG_PRECISE_DEGREE = 9,
    EXP_DEGREE = 18,
    EXP_PRECISE_DEGREE = 6
};

// Double-double arithmetic, after Dekker (1971)

static double_double widen(double x) { return (double_double){x, 0}; }

static double_double exact_sum(double a, double b) {
    double sum = a + b;
    double b_in_sum = sum - a;
    return (double_double){sum, (a - (sum - b_in_sum)) + (b - b_in_sum)};
}

// Each half has at most 26 bits, so the product of two halves is exact.
static double_double split(double x) {
    double scaled = x * (0x1p27 + 1);
    double high = scaled - (scaled - x);
    return (double_double){high, x - high};
}

static double_double add(double_double a, double_double b) {
    double_double sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
}

static double_double multiply(double_double a, double_double b) {
    double_double x = split(a.high), y = split(b.high);
    double product = a.high * b.high;
    double error = ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low;
    return exact_sum(product, error + (a.high * b.low + a.low * b.high));
}

static double_double divide(double_double a, double_double b) {
    double quotient = a.high / b.high;
    double_double remainder = add(a, multiply(b, widen(-quotient)));
    return exact_sum(quotient, remainder.high / b.high);
}

// Powers

// Sums the series of 2 artanh((m - 1) / (m + 1)) for a mantissa m near 1.
static double_double logarithm(double mantissa) {
    double_double ratio = divide(widen(mantissa - 1), exact_sum(mantissa, 1));
    double_double square = multiply(ratio, ratio);

    double_double sum = {0, 0};
    int n = LOG_DEGREE;
    for (; n > LOG_PRECISE_DEGREE; n -= 2) sum.high = 2.0 / n + square.high * sum.high;
    for (; n > 0; n -= 2) sum = add(divide(widen(2), widen(n)), multiply(square, sum));
    return multiply(ratio, sum);
}

// Sums the Taylor series, for an x near 0.
static double exponential(double_double x) {
    double_double sum = {1, 0};
    int n = EXP_DEGREE;
    for (; n > EXP_PRECISE_DEGREE; n--) sum.high = 1 + sum.high * x.high / n;
    for (; n > 0; n--) sum = add(widen(1), divide(multiply(sum, x), widen(n)));
    return sum.high;
}

static double whole_power(double mantissa, int exponent) {
    double_double result = {1, 0}, square = widen(mantissa);
    for (int bits = exponent < 0 ? -exponent : exponent; bits > 0; bits /= 2) {
        if (bits % 2) result = multiply(result, square);
        if (bits > 1) square = multiply(square, square);
    }
    return exponent < 0 ? divide(widen(1), result).high : result.high;
}

// Both arguments are finite, and the base is above 0 and is not 1.
static double positive_power(double base, double exponent) {
    int doublings;
    double mantissa = frexp(base, &doublings);
    if (mantissa < SQRT_HALF) {
        mantissa *= 2;
        doublings--;
    }
    if (fabs(exponent) <= MOST_SQUARED_EXPONENT && exponent == floor(exponent))
        return ldexp(whole_power(mantissa, (int)exponent), doublings * (int)exponent);

    double_double log_of_base = add(multiply(LN2, widen(doublings)), logarithm(mantissa));
    double result_doublings = floor(log_of_base.high * exponent / LN2.high + 0.5);
    if (fabs(result_doublings) > MOST_DOUBLINGS) return result_doublings > 0 ? INFINITY : 0;

    double_double rest = add(multiply(log_of_base, widen(exponent)), multiply(LN2, widen(-result_doublings)));
    return ldexp(exponential(rest), (int)result_doublings);
}

static double power_of_magnitude(double magnitude, double exponent) {
    if (magnitude == 1) return 1;
    if (magnitude == 0 || isinf(magnitude) || isinf(exponent))
        return (magnitude > 1) == (exponent > 0) ? INFINITY : 0;
    return exponent == 0.5 ? sqrt(magnitude) : positive_power(magnitude, exponent);
}

// The special cases are those of C's `pow`.
double skulk_power(double base, double exponent) {
    if (exponent == 2) return base * base;
    if (exponent == 0 || base == 1) return 1;
    if (isnan(base) || isnan(exponent)) return NAN;

    bool is_whole = exponent == floor(exponent);
    if (base < 0 && isfinite(base) && !is_whole) return NAN;

    double magnitude = power_of_magnitude(fabs(base), exponent);
    bool is_odd = is_whole && exponent / 2 != floor(exponent / 2);
    return is_odd ? copysign(magnitude, base) : magnitude;
}
