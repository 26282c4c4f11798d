// The section of a save that holds the layout of the crowd's grid.
//
// The grid could be made anew from the bodies' positions, but would then list them in another order. In a
// throng that matters, since a body heeds only so many of its neighbours. So a load rebuilds the grid
// exactly.
//
// | Member                                                          | Stored as                           |
// |-----------------------------------------------------------------|-------------------------------------|
// | Its capacity, which decides the number of buckets               | u32                                 |
// | The `cells_per_unit` of GRID_UNSEEN                             | f64                                 |
// | The `reach` of each layer in use, from the lowest               | A u32 count, and an f64 for each    |
// | The bodies in each bucket that has several, from last to first  | A u32 size, and a u32 slot for each |
#ifndef SKULK_SAVE_BODY_GRID_H
#define SKULK_SAVE_BODY_GRID_H

#include "base/bytes.h"
#include "crowd/crowd.h"

void write_body_grid(writer *out, const crowd *crowd);

/// Gives a new crowd its room, before any body is restored. `in` is the section, which may be empty, and is
/// left at the rest of that. `slot_count` is the number of agents' slots.
skulk_status restore_grid_size(crowd *crowd, reader *in, uint32_t slot_count, skulk_error *error);

/// Takes the rest of the section, once the bodies are there. Fails with SKULK_BAD_DATA.
skulk_status restore_grid_order(crowd *crowd, reader in, skulk_error *error);

#endif
