// Affine transforms: moving, turning, flipping and scaling in the plane.
#ifndef SKULK_LEVELS_TRANSFORM_H
#define SKULK_LEVELS_TRANSFORM_H

#include <skulk/types.h>

/// Takes (x, y) to (xx x + xy y + x0, yx x + yy y + y0).
typedef struct transform {
    double xx, xy, x0;
    double yx, yy, y0;
} transform;

/// The transform that only moves, by (`x`, `y`).
static inline transform transform_translation(double x, double y) {
    return (transform){.xx = 1, .x0 = x, .yy = 1, .y0 = y};
}

/// Transforms a point. The result's height is SKULK_GROUND.
static inline skulk_vec transform_point(transform by, skulk_vec point) {
    return (skulk_vec){
        .x = by.xx * point.x + by.xy * point.y + by.x0,
        .y = by.yx * point.x + by.yy * point.y + by.y0,
        .z = SKULK_GROUND,
    };
}

/// The transform that does `first`, and then `second`.
static inline transform transform_then(transform first, transform second) {
    skulk_vec origin = transform_point(second, (skulk_vec){first.x0, first.y0, 0});
    return (transform){
        .xx = second.xx * first.xx + second.xy * first.yx,
        .xy = second.xx * first.xy + second.xy * first.yy,
        .x0 = origin.x,
        .yx = second.yx * first.xx + second.yy * first.yx,
        .yy = second.yx * first.xy + second.yy * first.yy,
        .y0 = origin.y,
    };
}

#endif
