// Writes and reads the section that body_grid.h describes.
#include "save/body_grid.h"

#include "brain/internal.h"
#include "crowd/state.h"
#include "save/file.h"

/// Writes the chain of a bucket, if `slot` is the last of several in it.
static void write_chain(writer *out, const grid *grid, uint32_t slot) {
    if (grid->nodes[slot].next != NONE || grid->nodes[slot].previous == NONE) return;
    for (; slot != NONE; slot = grid->nodes[slot].previous) write_u32(out, slot);
}

void write_body_grid(writer *out, const crowd *crowd) {
    const grid *grid = &crowd->grid;
    write_u32(out, grid->capacity);
    write_f64(out, grid->layers[GRID_UNSEEN].cells_per_unit);

    write_u32(out, grid->used_count);
    for (uint32_t i = 0; i < grid->used_count; i++) write_f64(out, grid->layers[grid->used[i]].reach);

    uint32_t chains = write_begin_sized(out);
    for (uint32_t slot = 0; slot < crowd->capacity; slot++)
        if (crowd_has(crowd, slot)) write_chain(out, grid, slot);
    write_end_sized(out, chains);
}

skulk_status restore_grid_size(crowd *crowd, reader *in, uint32_t slot_count, skulk_error *error) {
    size_t count = (size_t)slot_count + 1;
    if (in->left == 0) return crowd_reserve(crowd, count) ? SKULK_OK : error_no_memory(error);

    // The capacity follows the most bodies that there have ever been, which `slot_count` does not tell.
    uint32_t capacity = read_u32(in);
    double cells_per_unit = read_finite(in);
    if (in->failed || capacity > 2 * MOST_AGENTS || cells_per_unit <= 0) return error_damaged_bodies(error);

    crowd->grid.layers[GRID_UNSEEN].cells_per_unit = cells_per_unit;
    bool has_room = grid_reserve(crowd->memory, &crowd->grid, capacity) && crowd_reserve_bodies(crowd, count);
    return has_room ? SKULK_OK : error_no_memory(error);
}

/// A layer keeps the reach of a large body that has left it.
static void restore_reaches(grid *grid, reader *in) {
    if (!read_check(in, read_u32(in) == grid->used_count)) return;

    for (uint32_t i = 0; i < grid->used_count; i++) {
        grid_layer *layer = &grid->layers[grid->used[i]];
        double reach = read_finite(in);
        bool suits_layer = reach >= layer->reach && (reach == 0 || grid_layer_for(reach) == grid->used[i]);
        if (read_check(in, suits_layer)) layer->reach = reach;
    }
}

skulk_status restore_grid_order(crowd *crowd, reader in, skulk_error *error) {
    if (in.left == 0) return SKULK_OK;

    restore_reaches(&crowd->grid, &in);
    reader chains = read_sized(&in);
    if (in.failed) return error_damaged_bodies(error);

    while (chains.left > 0) {
        uint32_t slot = read_u32(&chains);
        if (chains.failed || !crowd_has(crowd, slot)) return error_damaged_bodies(error);
        grid_put_first(&crowd->grid, slot);
    }
    return SKULK_OK;
}
