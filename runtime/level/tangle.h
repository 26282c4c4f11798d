// Refuses tangles: shapes that cross each other so often that meshing them would take too long.
#ifndef SKULK_LEVEL_TANGLE_H
#define SKULK_LEVEL_TANGLE_H

#include "level/prepared.h"

/// Whether a sample of the segments shows far more crossings than a mesh's budget could pay for. The budget
/// would refuse such a level too, but only after all the work that comes before the first leaf.
bool is_hopeless_tangle(const prepared_level *prepared);

/// Gives SKULK_LIMIT, with the message for shapes that are too tangled once they are grown by `radius`.
skulk_status refuse_tangle(double radius, skulk_error *error);

#endif
