// Sines and cosines that have the same bits on every platform, as a level must for runs to repeat.
#ifndef SKULK_LEVELS_TURNS_H
#define SKULK_LEVELS_TURNS_H

#include <math.h>

typedef struct turn_ratios {
    double sine, cosine;
} turn_ratios;

/// Exact at multiples of 90 degrees. `degrees` must be finite.
static inline turn_ratios turn_by_degrees(double degrees) {
    degrees = fmod(degrees, 360);
    double quarters = round(degrees / 90), angle = (degrees - 90 * quarters) * 0.017453292519943295;
    // Within 45 degrees, Taylor's series is done after nine terms.
    double sine = 1, cosine = 1;
    for (int n = 18; n > 0; n -= 2) {
        sine = 1 - sine * angle * angle / (n * (n + 1));
        cosine = 1 - cosine * angle * angle / (n * (n - 1));
    }
    turn_ratios ratios = {sine * angle, cosine};
    for (int left = ((int)quarters + 4) % 4; left > 0; left--)
        ratios = (turn_ratios){ratios.cosine, -ratios.sine};
    return ratios;
}

#endif
