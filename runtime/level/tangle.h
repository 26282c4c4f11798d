// Refusing shapes that cross each other too often.
#ifndef SKULK_LEVEL_TANGLE_H
#define SKULK_LEVEL_TANGLE_H

#include "level/prepared.h"

/// Whether a sample of the strokes shows far more crossings than a mesh's budget could pay for. It spares a
/// vast tangle the work that comes before the first leaf.
bool is_hopeless_tangle(const prepared_level *prepared);

/// The message for shapes that are too tangled, once they are grown by `radius`.
skulk_status refuse_tangle(double radius, skulk_error *error);

#endif
