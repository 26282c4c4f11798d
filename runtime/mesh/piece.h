// A piece: a level that can be laid on others, with all that can be known before it is placed. Every edit but
// that of a cell has one, even if it holds a single shape.
//
// A piece never changes, and counts its users atomically. So worlds on several threads can share it.
#ifndef SKULK_MESH_PIECE_H
#define SKULK_MESH_PIECE_H

#include "level/level.h"
#include "level/prepared.h"

#include <skulk/edits.h>
#include <stdatomic.h>

struct skulk_piece {
    atomic_uint users;
    skulk_level *level; ///< Its allocator is the piece's.
    char *name;         ///< May be NULL.
    uint64_t fingerprint;
    box3 floor_bounds; ///< Empty if it has no floor.

    /// The piece as a level by itself, on a lattice of its own. That knows which of its floors collide, where
    /// its links end, and its solids. NULL if the piece is flat and has neither, or has no floor.
    prepared_level *alone;
};

/// Makes a piece with one user. It takes over `level`, which has no spawns, even if it fails.
skulk_status piece_adopt(skulk_level *level, const char *name, skulk_piece **out, skulk_error *error);

/// Accepts NULL. skulk_piece_destroy takes a user away.
skulk_piece *piece_retain(skulk_piece *piece);

static inline bool piece_has_floor(const skulk_piece *piece) { return !box3_is_empty(piece->floor_bounds); }

#endif
