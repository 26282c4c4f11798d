// The floors of the tiles of one bake, kept for the next bake of that scene. Each is found by the fingerprint
// of all that it was baked from, so only the tiles that have changed are baked again.
#ifndef SKULK_LEVELS_KEPT_TILES_H
#define SKULK_LEVELS_KEPT_TILES_H

#include "base/bytes.h"
#include "base/map.h"
#include "levels/solid/tile.h"

typedef struct kept_tiles {
    const skulk_read_options *options;
    const skulk_allocator *memory;

    reader former;   ///< The tiles of the last bake.
    map offset_of;   ///< For each of their fingerprints, where that tile is in `former`.
    writer next;     ///< Those of this one.
    int found_count; ///< Of the tiles that did not have to be baked.
} kept_tiles;

/// If the reader's options have no `kept_tiles`, the calls below find nothing and keep nothing. Bytes that
/// are damaged, or from another version of Skulk, count as none.
kept_tiles kept_tiles_open(const level_reader *reader);
void kept_tiles_free(kept_tiles *kept);

/// Fills the empty `out`, and the tile's `rough_floor` if it has one, as tile_bake would with `memory`. If
/// there is no such tile or no memory, it leaves them empty, and returns false.
bool kept_tiles_find(kept_tiles *kept, uint64_t fingerprint, const skulk_allocator *memory, const tile *tile,
                     baked_floor *out);

void kept_tiles_add(kept_tiles *kept, uint64_t fingerprint, const tile *tile, const baked_floor *floor);

/// Gives the host the tiles that have been added, in place of those that it had. False if memory has run out.
bool kept_tiles_hand_over(kept_tiles *kept);

#endif
