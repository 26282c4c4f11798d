#include "base/maths.h"

// Taylor series, nested from the last term in. On an eighth of a turn ten terms are exact to a double.
static vec2 small_turn(double x) {
    double square = x * x, cosine = 1, sine = 1;
    for (int n = 18; n > 0; n -= 2) {
        cosine = 1 - cosine * square / (n * (n - 1));
        sine = 1 - sine * square / (n * (n + 1));
    }
    return (vec2){cosine, sine * x};
}

vec2 vec2_from_angle(double radians) {
    // A quarter turn in two parts, the first short enough that its multiples are exact.
    const double quarter_high = 1.57079632673412561417, quarter_low = 6.07710050650619224932e-11;
    if (!isfinite(radians)) return (vec2){NAN, NAN};
    if (fabs(radians) > 1e6) radians = fmod(radians, 2 * PI);
    double quarters = floor(radians / (PI / 2) + 0.5);
    vec2 v = small_turn(radians - quarters * quarter_high - quarters * quarter_low);
    switch ((uint32_t)(int32_t)quarters % 4) {
    case 0: return v;
    case 1: return (vec2){-v.y, v.x};
    case 2: return (vec2){-v.x, -v.y};
    default: return (vec2){v.y, -v.x};
    }
}

// For a tangent from 0 to 1. Turning back an eighth where that helps leaves at most 0.42 for the series.
static double small_arctangent(double t) {
    double base = 0;
    if (t > 0.41421356237309503) {
        base = PI / 4;
        t = (t - 1) / (t + 1);
    }
    double sum = 0;
    for (int n = 43; n > 0; n -= 2) sum = 1.0 / n - t * t * sum;
    return base + t * sum;
}

double vec2_angle(vec2 a) {
    double x = fabs(a.x), y = fabs(a.y), angle;
    if (x == y)
        angle = x == 0 ? 0 : PI / 4;
    else
        angle = y < x ? small_arctangent(y / x) : PI / 2 - small_arctangent(x / y);
    if (a.x < 0) angle = PI - angle;
    return a.y < 0 ? -angle : angle;
}
