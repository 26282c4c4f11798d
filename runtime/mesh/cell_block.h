// The cells of a level's grid are edited in square blocks, and each block that has changed is one patch.
#ifndef SKULK_MESH_CELL_BLOCK_H
#define SKULK_MESH_CELL_BLOCK_H

#include "geometry/lattice.h"
#include "level/level.h"

enum { CELL_BLOCK_SIDE = 4, CELLS_PER_BLOCK = CELL_BLOCK_SIDE * CELL_BLOCK_SIDE };

/// A cell is no further from the grid's origin than this.
enum { MOST_CELL_COORDINATE = 1 << 29 };

/// Blocks have ids above those of all edits.
#define FIRST_BLOCK_ID ((uint64_t)1 << 63)

/// The id of the block that a cell is in.
uint64_t cell_block_id(int32_t x, int32_t y);

/// Where a cell is among those of its block, which go row by row.
uint32_t cell_block_index(int32_t x, int32_t y);

/// The first cell of a block. False if no block has that id.
bool cell_block_origin(uint64_t id, ipoint *out);

/// The cell that is number `index` in the block that starts at `origin`.
static inline ipoint cell_of_block(ipoint origin, int32_t index) {
    return (ipoint){origin.x + index % CELL_BLOCK_SIDE, origin.y + index / CELL_BLOCK_SIDE};
}

/// Gives the cells that a block has in the grid itself.
void cell_block_read(const level_grid *grid, uint64_t id, uint8_t cells[CELLS_PER_BLOCK]);

#endif
