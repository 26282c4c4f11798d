// The parts of the writer. Each names every member that it writes, at the width that version1.h gives it.
#ifndef SKULK_SAVE_WRITE_H
#define SKULK_SAVE_WRITE_H

#include "base/bytes.h"
#include "crowd/crowd.h"

/// Writes the obstacles, the costs, and the radii that count as in use.
void write_nav(writer *out, const nav *nav);

/// Writes all that decides the bodies' future, traits and prices included, with no cache and no face index.
void write_crowd(writer *out, const crowd *crowd);

#endif
