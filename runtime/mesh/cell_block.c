// A block's id holds its row and its column, counted from the lowest cell that there can be.
#include "mesh/cell_block.h"

#include "level/grids.h"

enum { BLOCK_COORDINATE_BITS = 30 };

static uint32_t from_lowest_cell(int32_t coordinate) {
    ASSERT(coordinate >= -MOST_CELL_COORDINATE && coordinate <= MOST_CELL_COORDINATE);
    return (uint32_t)(coordinate + MOST_CELL_COORDINATE);
}

uint64_t cell_block_id(int32_t x, int32_t y) {
    uint64_t column = from_lowest_cell(x) / CELL_BLOCK_SIDE;
    uint64_t row = from_lowest_cell(y) / CELL_BLOCK_SIDE;
    return FIRST_BLOCK_ID + (row << BLOCK_COORDINATE_BITS | column);
}

bool cell_block_origin(uint64_t id, ipoint *out) {
    const uint64_t most = 2 * MOST_CELL_COORDINATE / CELL_BLOCK_SIDE;
    uint64_t row = (id - FIRST_BLOCK_ID) >> BLOCK_COORDINATE_BITS;
    uint64_t column = id % ((uint64_t)1 << BLOCK_COORDINATE_BITS);
    if (id < FIRST_BLOCK_ID || row > most || column > most) return false;

    *out = (ipoint){(int32_t)column * CELL_BLOCK_SIDE - MOST_CELL_COORDINATE,
                    (int32_t)row * CELL_BLOCK_SIDE - MOST_CELL_COORDINATE};
    return true;
}

void cell_block_read(const level_grid *grid, uint64_t id, uint8_t cells[CELLS_PER_BLOCK]) {
    ipoint origin = {0, 0};
    cell_block_origin(id, &origin);
    for (int32_t i = 0; i < CELLS_PER_BLOCK; i++)
        cells[i] = (uint8_t)grid_cell(grid, cell_of_block(origin, i));
}

uint32_t cell_block_index(int32_t x, int32_t y) {
    return from_lowest_cell(y) % CELL_BLOCK_SIDE * CELL_BLOCK_SIDE + from_lowest_cell(x) % CELL_BLOCK_SIDE;
}
