// Tilesets once they have been read: the tile that a gid stands for, and where that tile is drawn.
#ifndef SKULK_LEVELS_TILES_H
#define SKULK_LEVELS_TILES_H

#include "base/maths.h"
#include "levels/tiled/transform.h"
#include "levels/tiled/tree.h"

// A gid, or global tile id, is a number that runs on through all of a map's tilesets. Its four high bits are
// flips, of which the fourth is for hexagonal maps. The number 0 stands for no tile.
#define GID_FLIP_HORIZONTAL 0x80000000U
#define GID_FLIP_VERTICAL 0x40000000U
#define GID_FLIP_DIAGONAL 0x20000000U
#define GID_TURN_120 0x10000000U
#define GID_NUMBER_MASK 0x0FFFFFFFU

static inline bool gid_is_empty(uint32_t gid) { return (gid & GID_NUMBER_MASK) == 0; }

/// The points of a shape, in pixels. There is at least one.
typedef struct outline {
    skulk_vec *points;
    size_t count;
    bool is_closed;
    location where;
} outline;

typedef struct tile {
    int64_t id;                  ///< Within its tileset.
    const tree_element *element; ///< NULL for a tile about which its tileset says nothing.
    double width, height;
    bool is_solid, is_pit;
    const char *collision_hint; ///< From element_collision_hint, for it or its tileset.
    outline *shapes;            ///< Its collision shapes, measured from its top left corner.
    size_t shape_count;
} tile;

static inline bool tile_collides(const tile *tile) {
    return tile->is_solid || tile->is_pit || tile->shape_count > 0;
}

enum { TILE_COUNT_UNKNOWN = -1 };

typedef struct tileset {
    const tree_element *element;
    int64_t tile_count; ///< As the tileset gives it, or TILE_COUNT_UNKNOWN.

    bool fits_grid;      ///< In a layer, its tiles are scaled to the map's cells.
    bool keeps_aspect;   ///< A scaled tile keeps its proportions.
    vec2 isometric_grid; ///< The size of the grid that its tiles' shapes are drawn on; 0 if that is upright.
    vec2 offset;         ///< How far its tiles are moved when they are drawn.
    vec2 anchor;         ///< Where in its box a tile object's position is, as shares of its size.

    tile default_tile;  ///< It stands for every tile that is not listed.
    tile *listed_tiles; ///< By rising id.
    size_t listed_count;
} tileset;

/// A tileset as a map or a template uses it.
typedef struct tileset_use {
    int64_t first_gid;
    const tileset *tileset;
} tileset_use;

/// A tile as a layer or an object uses it. A zeroed one stands for no tile.
typedef struct tile_use {
    const tileset *tileset;
    const tile *tile;
    uint32_t flips;
    bool is_past_count;   ///< Its tileset says that it has fewer tiles.
    bool turns_by_sixths; ///< It is in a layer of a hexagonal map, where two of the flips are turns.
} tile_use;

/// Puts a tileset's listed tiles in order. Fails if two have the same id, and one of them collides.
skulk_status tileset_sort(const level_reader *reader, tileset *tileset);

/// Finds the tile of `gid`, which is not empty, among `tilesets`, which are in the order of their first gids.
/// If there is none, it fails with SKULK_BAD_DATA at `where`.
skulk_status tile_find(const level_reader *reader, const tileset_use *tilesets, size_t count, uint32_t gid,
                       location where, tile_use *out);

/// Warns that the layer or the object that `user` names has a tile which is past its tileset's count.
void tile_warn_past_count(const level_reader *reader, location where, const char *user, tile_use use,
                          uint32_t gid);

/// The transform from a tile's own pixels to the box from (0, 0) to (`width`, `height`) that it is drawn in.
transform tile_transform(tile_use use, double width, double height);

#endif
