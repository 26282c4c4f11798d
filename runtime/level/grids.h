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

/// The cell at any coordinates. Those beyond the grid's sides are walls.
skulk_cell grid_cell(const level_grid *grid, ipoint at);

/// The box of the cell at any coordinates: in the level's units, and on a lattice.
box3 grid_cell_bounds(const level_grid *grid, ipoint at);
ibox grid_cell_box(const level_grid *grid, const lattice *lattice, ipoint at);

#endif
