// Maps of the Tiled editor, read by its "TMX Map Format" and "JSON Map Format" references. y points down.
#ifndef SKULK_LEVELS_TILED_H
#define SKULK_LEVELS_TILED_H

#include "levels/tiled/transform.h"
#include "levels/tiled/tree.h"

// These stand in docs/limits.md.
enum { TILED_MAX_FILES = 4096, TILED_MAX_TILES = 1 << 28, TILED_MAX_POINTS = 1 << 23 };

/// The high bits of a tile's number. The fourth is for hexagonal maps.
#define FLIP_ACROSS 0x80000000U
#define FLIP_DOWN 0x40000000U
#define FLIP_DIAGONAL 0x20000000U
#define TILE_NUMBER 0x0FFFFFFFU

typedef struct outline {
    skulk_vec *points;
    size_t count;
    bool is_closed;
    place where;
} outline;

typedef struct tile {
    int64_t id;
    const element *node; ///< NULL for a tile about which its tileset says nothing.
    double width, height;
    bool is_solid;
    outline *shapes; ///< From its top left corner.
    size_t shape_count;
} tile;

typedef struct tileset {
    const element *node;
    int64_t count; ///< Of its tiles, or -1 if it does not say.
    bool fits_grid, keeps_aspect, is_isometric;
    double offset_x, offset_y;
    double anchor_x, anchor_y; ///< Where a tile object's position is, as shares of its size.
    tile plain;
    tile *tiles; ///< By rising id.
    size_t tile_count;
} tileset;

/// A tile as a layer or an object uses it.
typedef struct tile_use {
    const tileset *set; ///< NULL where there is no tile.
    const tile *tile;
    uint32_t flips;
} tile_use;

typedef struct numbered_tileset {
    int64_t first;
    const tileset *set;
} numbered_tileset;

typedef struct linked_file {
    const char *path;
    const element *root;
    const tileset *set; ///< If it is one.
} linked_file;

/// An object, with what its template and its tile add to it.
typedef struct tiled_object {
    const element *own, *base; ///< `base` is the template's, or NULL.
    const element *shape;      ///< NULL for a rectangle or a tile.
    tile_use tile;
    int64_t id;
    double width, height;
    transform placing;
} tiled_object;

typedef struct tiled_map {
    const reader *reading;
    forest trees;
    double tile_width, tile_height;
    LIST(numbered_tileset) tilesets; ///< By rising first number.
    LIST(linked_file *) files;       ///< By path.
    LIST(tiled_object) objects;
    LIST(skulk_vec) points; ///< Scratch, for one outline.
    size_t bytes_read, bytes_reused, points_made;
    bool has_walls;
} tiled_map;

// links.c

/// Reads the file that the attribute `key` of `from` names, once however often it is named.
skulk_status tiled_link(tiled_map *map, const element *from, const char *key, const char *root_name,
                        linked_file **out);
/// Counts one more use of a template, a tile or a route. Each use costs what `node` would if written out
/// there, so a small file could otherwise ask for any time and memory. `node` may be NULL.
skulk_status tiled_reuse(tiled_map *map, const element *node, place where);

// tilesets.c

/// Reads a <tileset> of a map or of a template.
skulk_status tiled_read_tileset(tiled_map *map, const element *node, numbered_tileset *out);
/// Finds the tile numbered `gid`, which is not 0, among `sets`.
skulk_status tiled_find_tile(const tiled_map *map, const numbered_tileset *sets, size_t count, uint32_t gid,
                             place where, tile_use *out);
/// From a tile's own pixels to the box (0, 0) to (`width`, `height`) that it is drawn in.
transform tiled_tile_transform(tile_use use, double width, double height);

// objects.c

/// (`x`, `y`) is its layer's offset. Without `with_tile`, its tile is passed over.
skulk_status tiled_read_object(tiled_map *map, const element *node, double x, double y, bool with_tile,
                               tiled_object *out);

/// The <property> of that name in any case, or NULL. `owner` may be NULL.
const element *tiled_property(const element *owner, const char *name);
const char *tiled_property_text(const element *property);
/// An object's own, else its template's, else its tile's.
const element *tiled_object_property(const tiled_object *object, const char *name);

// outlines.c

/// The object's outline on the map, which lasts until the next call. A point or a text has one point.
skulk_status tiled_object_outline(tiled_map *map, const tiled_object *object, outline *out);
/// Counts points, or fields, against the limit of the map.
skulk_status tiled_count_points(tiled_map *map, size_t count, place where);

// walls.c

bool tiled_names_wall(const char *name);
/// Whether a layer, tile or tileset has a wall's class, or a true `collides` or `solid`.
bool tiled_is_solid(const element *node);
/// Adds the shapes of `use`, placed `by`.
skulk_status tiled_add_tile_shapes(tiled_map *map, tile_use use, transform by, place where);
/// Adds the walls, if any, that an object makes.
skulk_status tiled_add_object_walls(tiled_map *map, const tiled_object *object, bool in_wall_layer);

// spawns.c

/// Whether the object stands for an agent.
bool tiled_is_spawn(const tiled_object *object);
/// Adds all spawns among `map->objects`, in their order.
skulk_status tiled_add_spawns(tiled_map *map);

#endif
