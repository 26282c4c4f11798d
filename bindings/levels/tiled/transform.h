// Moving, turning, flipping and scaling in the plane.
#ifndef SKULK_LEVELS_TRANSFORM_H
#define SKULK_LEVELS_TRANSFORM_H

#include <skulk/types.h>

/// Takes (x, y) to (xx x + xy y + x0, yx x + yy y + y0).
typedef struct transform {
    double xx, xy, x0, yx, yy, y0;
} transform;

static inline transform transform_shift(double x, double y) { return (transform){1, 0, x, 0, 1, y}; }

/// The point's height is SKULK_GROUND.
static inline skulk_vec transform_point(transform by, skulk_vec point) {
    return (skulk_vec){by.xx * point.x + by.xy * point.y + by.x0, by.yx * point.x + by.yy * point.y + by.y0,
                       SKULK_GROUND};
}

static inline transform transform_then(transform first, transform second) {
    skulk_vec origin = transform_point(second, (skulk_vec){first.x0, first.y0, 0});
    return (transform){
        second.xx * first.xx + second.xy * first.yx, second.xx * first.xy + second.xy * first.yy, origin.x,
        second.yx * first.xx + second.yy * first.yx, second.yx * first.xy + second.yy * first.yy, origin.y};
}

#endif
