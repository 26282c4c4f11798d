// Traces the outlines of a grid's cells, as segments on the lattice.
#ifndef SKULK_LEVEL_GRIDS_H
#define SKULK_LEVEL_GRIDS_H

#include "level/level.h"
#include "level/prepared.h"

/// Whether tracing all of a level's grids would give more than `most` segments. It allocates nothing.
bool grids_have_more_edges(const skulk_level *level, uint32_t most);

/// Appends the outlines of a grid to two of the prepared level's shapes: of its floor and pit cells to
/// `floor_shape`, and of its pit cells to `pit_shape`. False if memory runs out.
bool grid_trace(prepared_level *prepared, const level_grid *grid, uint32_t floor_shape, uint32_t pit_shape);

#endif
