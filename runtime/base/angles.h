// Takes whole quarter turns off an angle of any size, without the error that a rounded pi would bring.
#ifndef SKULK_BASE_ANGLES_H
#define SKULK_BASE_ANGLES_H

#include <stdint.h>

typedef struct reduced_angle {
    uint32_t quarters; ///< Anticlockwise, from 0 to 3.
    double rest;       ///< In radians, and at most an eighth of a turn either way.
} reduced_angle;

/// `radians` must be finite. The rest is good to its last bit or two, however small it is.
reduced_angle angle_reduce(double radians);

#endif
