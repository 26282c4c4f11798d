// The numbers of the `.skulk` format, which docs/baked-format.md lays out. Released files hold them, and so
// do the fingerprints in released saves. None of them may ever change.
#ifndef SKULK_LEVEL_BAKED_FORMAT_H
#define SKULK_LEVEL_BAKED_FORMAT_H

#include "level/level.h"

#define BAKED_MAGIC "SKULKLVL"
enum { BAKED_VERSION = 1 };

/// The flag that says which axis is up.
enum { BAKED_Z_UP = 0, BAKED_Y_UP = 1 };

/// The byte that starts a shape.
enum { BAKED_FLOOR = 0, BAKED_WALL = 1, BAKED_PIT = 2, BAKED_AREA = 3, BAKED_FACE = 4, BAKED_SOLID = 5 };

/// A grid's cells are packed into bytes, lowest bits first. Each is stored as its skulk_cell, whose numbers
/// the public headers have fixed too.
enum { BAKED_CELL_BITS = 2, BAKED_CELLS_PER_BYTE = 4, BAKED_CELL_MASK = 3 };
_Static_assert(SKULK_CELL_WALL == 0 && SKULK_CELL_FLOOR == 1 && SKULK_CELL_PIT == 2,
               "baked levels hold these numbers");

/// An extra is an optional chunk at the end of the file: a name of this many letters, a u32 size, and its
/// data.
enum { BAKED_EXTRA_NAME_SIZE = 4 };

/// The extra that holds the tables which speed up path searches.
#define BAKED_EXTRA_PATH_TABLES "HUBS"

/// The extra that holds a u32 for each link: its capacity, or 0. It is there only if some link has one.
#define BAKED_EXTRA_CAPACITIES "CAPS"

/// The extra that holds the u64 fingerprint of the former level, if there is one.
#define BAKED_EXTRA_FORMER "PREV"

/// The extra that holds two points, the corners of the level's bounds, if it has any.
#define BAKED_EXTRA_ROOM "ROOM"

static inline uint8_t baked_up(skulk_up up) { return up == SKULK_UP_Y ? BAKED_Y_UP : BAKED_Z_UP; }

static inline uint8_t baked_shape_kind(shape_kind kind) {
    // There is no default, so that the compiler asks for the number of any new kind.
    switch (kind) {
    case SHAPE_FLOOR: return BAKED_FLOOR;
    case SHAPE_WALL: return BAKED_WALL;
    case SHAPE_PIT: return BAKED_PIT;
    case SHAPE_AREA: return BAKED_AREA;
    case SHAPE_FACE: return BAKED_FACE;
    case SHAPE_SOLID: return BAKED_SOLID;
    }
    ASSERT(false);
    return BAKED_FLOOR;
}

/// False if `baked` stands for no kind of shape.
static inline bool shape_kind_from_baked(uint8_t baked, shape_kind *kind) {
    static const shape_kind kinds[] = {
        [BAKED_FLOOR] = SHAPE_FLOOR, [BAKED_WALL] = SHAPE_WALL, [BAKED_PIT] = SHAPE_PIT,
        [BAKED_AREA] = SHAPE_AREA,   [BAKED_FACE] = SHAPE_FACE, [BAKED_SOLID] = SHAPE_SOLID,
    };
    if (baked >= COUNT_OF(kinds)) return false;

    *kind = kinds[baked];
    return true;
}

/// Writes all of a baked level but for its path tables and its checksum.
void level_write(const skulk_level *level, writer *out);

#endif
