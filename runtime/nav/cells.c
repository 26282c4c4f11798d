// Reads and changes the cells of a level's grid. A block of cells has a patch only while it differs from the
// grid, so changes never pile up.
#include "base/error.h"
#include "level/grids.h"
#include "nav/state.h"

static skulk_status check_cell(const nav *nav, ipoint at, skulk_error *error) {
    if (!bare_level_grid(nav->natural))
        return error_set(error, SKULK_NOT_FOUND, "the level has no grid; add a floor, a pit or an obstacle");

    ibox allowed = box_grown((ibox){{0, 0}, {0, 0}}, MOST_CELL_COORDINATE);
    if (box_holds(allowed, at)) return SKULK_OK;
    return error_set(error, SKULK_LIMIT, "cell (%d, %d) is beyond the room for edits", (int)at.x, (int)at.y);
}

skulk_status nav_cell(const nav *nav, ipoint at, skulk_cell *out, skulk_error *error) {
    TRY(check_cell(nav, at, error));

    const level_patch *block = patch_list_find(&nav->edits->patches, cell_block_id(at.x, at.y));
    *out = block ? (skulk_cell)block->plan.cells[cell_block_index(at.x, at.y)]
                 : grid_cell(bare_level_grid(nav->natural), at);
    return SKULK_OK;
}

skulk_status nav_change_for_cell(const nav *nav, ipoint at, skulk_cell cell, level_change *out,
                                 skulk_error *error) {
    TRY(check_cell(nav, at, error));
    *out = (level_change){.plan.id = cell_block_id(at.x, at.y)};

    uint8_t own[CELLS_PER_BLOCK];
    cell_block_read(bare_level_grid(nav->natural), out->plan.id, own);
    const level_patch *block = patch_list_find(&nav->edits->patches, out->plan.id);
    memcpy(out->plan.cells, block ? block->plan.cells : own, sizeof own);

    out->plan.cells[cell_block_index(at.x, at.y)] = (uint8_t)cell;
    out->is_removal = memcmp(out->plan.cells, own, sizeof own) == 0;
    return SKULK_OK;
}
