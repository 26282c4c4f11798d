// Sines, cosines and arctangents made of exact operations alone. Those of libm differ in their last bits from
// one platform to the next, and runs would not repeat.
#include "base/maths.h"

#include "base/angles.h"
#include "base/assert.h"

// On an eighth of a turn, ten terms of the Taylor series of the cosine and of the sine are exact to a double.
// The series are nested, and evaluated from the last term inward.
enum { LAST_COSINE_POWER = 18 };

// The last power of the arctangent's series, which is used for tangents up to TANGENT_OF_SIXTEENTH_TURN.
enum { LAST_ARCTANGENT_POWER = 43 };
#define TANGENT_OF_SIXTEENTH_TURN 0.41421356237309503

// Past this many radians, the multiples of a quarter turn below would no longer be exact.
#define LARGEST_EXACT_ANGLE 1e6

// Turns a vector anticlockwise by a whole number of quarter turns, which is exact.
static vec2 turn_by_quarters(vec2 a, double quarters) {
    switch ((uint32_t)(int32_t)quarters % 4) {
    case 0: return a;
    case 1: return (vec2){-a.y, a.x};
    case 2: return (vec2){-a.x, -a.y};
    default: return (vec2){a.y, -a.x};
    }
}

vec2 vec2_from_angle(double radians) {
    if (!isfinite(radians)) return (vec2){NAN, NAN};
    if (fabs(radians) > LARGEST_EXACT_ANGLE) {
        reduced_angle reduced = angle_reduce(radians);
        return turn_by_quarters(vec2_from_angle(reduced.rest), reduced.quarters);
    }

    // A quarter turn is taken in two parts, the first short enough that its multiples are exact.
    const double quarter_high = 1.57079632673412561417;
    const double quarter_low = 6.07710050650619224932e-11;
    double quarters = floor(radians / (PI / 2) + 0.5);
    double rest = radians - quarters * quarter_high - quarters * quarter_low;

    double square = rest * rest;
    double cosine = 1;
    double sine = 1;
    for (int n = LAST_COSINE_POWER; n > 0; n -= 2) {
        cosine = 1 - cosine * square / (n * (n - 1));
        sine = 1 - sine * square / (n * (n + 1));
    }
    return turn_by_quarters((vec2){cosine, sine * rest}, quarters);
}

vec2 vec2_from_degrees(double degrees) {
    ASSERT(isfinite(degrees));

    // The quarter turns come off in degrees, where that is exact.
    degrees = fmod(degrees, 360);
    double quarters = round(degrees / 90);
    double rest = (degrees - 90 * quarters) * RADIANS_PER_DEGREE;

    // This is the series of vec2_from_angle, but it multiplies by the angle twice where that one multiplies
    // by its square, and so rounds differently. Neither can change: the other gives the bits of every run,
    // and this one the bits of levels, whose fingerprints are stored in saves.
    double cosine = 1;
    double sine = 1;
    for (int n = LAST_COSINE_POWER; n > 0; n -= 2) {
        cosine = 1 - cosine * rest * rest / (n * (n - 1));
        sine = 1 - sine * rest * rest / (n * (n + 1));
    }
    return turn_by_quarters((vec2){cosine, sine * rest}, quarters);
}

// The arctangent of a tangent from 0 to 1.
static double small_arctangent(double tangent) {
    // The series is slow near 1, so a larger angle is measured from an eighth of a turn.
    double start = 0;
    if (tangent > TANGENT_OF_SIXTEENTH_TURN) {
        start = PI / 4;
        tangent = (tangent - 1) / (tangent + 1);
    }

    double sum = 0;
    for (int n = LAST_ARCTANGENT_POWER; n > 0; n -= 2) sum = 1.0 / n - tangent * tangent * sum;
    return start + tangent * sum;
}

// The angle of a vector that has no negative part.
static double first_quadrant_angle(double x, double y) {
    if (x == y) return x == 0 ? 0 : PI / 4;
    return y < x ? small_arctangent(y / x) : PI / 2 - small_arctangent(x / y);
}

double vec2_angle(vec2 a) {
    double angle = first_quadrant_angle(fabs(a.x), fabs(a.y));
    if (a.x < 0) angle = PI - angle;
    return a.y < 0 ? -angle : angle;
}
