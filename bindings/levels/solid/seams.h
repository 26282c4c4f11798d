// The sides of a tile, where its floor meets that of a tile which was baked apart.
//
// Faces join only where they agree in height all along an edge, and two bakes choose different vertices. So
// on a side, each floor follows the true surface exactly: it has a vertex wherever that bends, and a short
// ramp wherever that steps.
#ifndef SKULK_LEVELS_SEAMS_H
#define SKULK_LEVELS_SEAMS_H

#include "levels/solid/ground.h"

/// A place on a side where some surface ends, or cuts through another.
typedef struct seam_bend {
    double along;
    double height;
    bool is_step;
} seam_bend;

typedef struct seam {
    bool runs_along_x;
    double position;        ///< Across it.
    ARRAY(seam_bend) bends; ///< By rising `along`.
} seam;

/// A zeroed one has no sides.
typedef struct seams {
    seam sides[4];
    int count;
} seams;

/// Finds the bends on the sides of `box`. False if memory runs out; they are to be freed either way.
bool seams_find(const skulk_allocator *memory, ground *ground, plan_box box, seams *out);
void seams_free(const skulk_allocator *memory, seams *seams);

/// The side that both points lie on, or NULL.
const seam *seam_through(const seams *seams, skulk_vec a, skulk_vec b);

/// The height that a floor through `at`, which is on the side, must have; or NaN if it has no surface there.
double seam_height(const seam *seam, ground *ground, skulk_vec at);

/// Finds a vertex that the edge from `a` to `b` lacks, near its middle. False if it needs no more.
bool seam_find_missing(const seam *seam, ground *ground, skulk_vec a, skulk_vec b, skulk_vec *out);

#endif
