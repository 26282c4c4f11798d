// Maps of the Tiled editor, read by its "TMX Map Format" and "JSON Map Format" references. Lengths are in
// pixels, and y points down.
//
// This header has the state of reading one map, and the steps that share it. Each file calls only those that
// are listed above it, and map.c calls them all. A call that fails has reported the file and line.
#ifndef SKULK_LEVELS_TILED_H
#define SKULK_LEVELS_TILED_H

#include "base/phrase.h"
#include "levels/roles.h"
#include "levels/tiled/projection.h"
#include "levels/tiled/properties.h"
#include "levels/tiled/tiles.h"

// These limits are listed in docs/limits.md.
enum { TILED_MAX_FILES = 4096, TILED_MAX_TILES = 1 << 28, TILED_MAX_POINTS = 1 << 23 };
enum { TILED_MAX_SLANTED_CELLS = 1 << 21 };

/// A tileset or a template in a file of its own.
typedef struct external_file {
    const char *path;
    const tree_element *root;
    const tileset *tileset; ///< NULL until it has been read as one.
} external_file;

/// An object, with what its template and its tile add to it.
typedef struct tiled_object {
    const tree_element *element;
    const tree_element *template_root;   ///< NULL if it has no template.
    const tree_element *template_object; ///< The <object> in that.
    const tree_element *shape;           ///< NULL for a rectangle or a tile.
    tile_use tile_use;
    int64_t id;
    double width, height;
    double degrees;      ///< Its rotation, clockwise on the screen.
    transform placement; ///< From its own box to the map.

    // The shapes of a tile have no use for these.
    uint32_t layer; ///< Its index in the map's.
    level_role role;
    bool is_used; ///< It has become a part of the level, or a spawn refers to it.
} tiled_object;

/// How many of a layer's tiles and objects have come to what.
typedef struct layer_tally {
    int64_t filled_cells; ///< Tiles without shapes that take the layer's role.
    int64_t solid_tiles;
    int64_t shaped_tiles;
    int64_t pit_tiles;
    int64_t art_tiles;
    int64_t objects;            ///< Those that take the layer's role.
    int64_t stray_shapes;       ///< Objects that look like collision, and block nothing.
    int64_t hinted;             ///< Tiles or objects that seem to be marked as walls, and block nothing.
    const char *collision_hint; ///< What marks one of those.
    bool has_warned_of_tiles;
} layer_tally;

/// A layer or a group of layers, with what the groups around it add.
typedef struct tiled_layer {
    const tree_element *element;
    vec2 offset;
    bool is_ignored;
    bool looks_solid; ///< By its name, its class or a property, or by those of a group around it.
    level_role role;
    const char *reason; ///< Why it has a role, as the end of a sentence.
    layer_tally tally;
} tiled_layer;

/// Cells, from (`left`, `top`) up to but without (`right`, `bottom`). An empty box is all zero.
typedef struct cell_box {
    int64_t left, top, right, bottom;
} cell_box;

static inline int64_t box_width(cell_box box) { return box.right - box.left; }
static inline int64_t box_height(cell_box box) { return box.bottom - box.top; }
static inline int64_t box_area(cell_box box) { return box_width(box) * box_height(box); }

/// A rectangle of tiles: one chunk of a layer in an infinite map, or else a whole layer.
typedef struct tile_chunk {
    tiled_layer *layer;
    const tree_element *data;    ///< It names the encoding.
    const tree_element *element; ///< Its text is the cells.
    cell_box box;
} tile_chunk;

typedef struct tiled_map {
    const level_reader *reader;
    tree_builder trees; ///< Its arena also holds the tilesets, and the external files.

    // The map's header, which map.c reads.
    const tree_element *root;
    double tile_width, tile_height;
    map_projection projection;
    cell_box box;
    bool is_infinite;

    ARRAY(external_file *) external_files; ///< By path. It belongs to external.c.
    ARRAY(tileset_use) tilesets;           ///< By first gid. It belongs to tilesets.c.
    ARRAY(tiled_layer) layers;             ///< In the file's order. It belongs to layers.c.
    ARRAY(tiled_object) objects;           ///< In the file's order. It belongs to object_layers.c.
    ARRAY(tile_chunk) chunks;              ///< In the file's order. It belongs to tile_layers.c.
    ARRAY(skulk_vec) outline_points;       ///< Of the latest outline. It belongs to outlines.c.

    // What has been counted against the limits.
    size_t bytes_read;
    size_t bytes_reused;
    size_t point_count;
    int64_t tile_count;

    bool has_walls;           ///< There is a wall layer, or something has made a wall.
    bool has_colliding_tiles; ///< Some tile of its tilesets is solid, or has shapes.
    bool needs_edition_2;     ///< Some name has a role that it lacks in edition 1.
} tiled_map;

// limits.c

/// Counts one more use of a template, a tile or a route, which may be NULL. Each use costs what the element
/// would if it were written out there, since a small file could otherwise ask for any time and memory.
skulk_status tiled_count_reuse(tiled_map *map, const tree_element *element, location where);

/// Counts points of shapes, or fields of spawns, against the map's limit.
skulk_status tiled_count_points(tiled_map *map, size_t count, location where);

// external.c

/// Gives the file that the attribute `key` of `from` names, whose root must be called `root_name`. The file
/// is read once, however often it is named, and lasts as long as the map.
skulk_status tiled_load_external(tiled_map *map, const tree_element *from, const char *key,
                                 const char *root_name, external_file **out);

// objects.c

/// Starts to read an <object>: finds its template and its shape.
skulk_status tiled_begin_object(tiled_map *map, const tree_element *element, tiled_object *out);

/// Goes on to read its id, its size and its placement, in a layer with this `offset`. `projection` takes
/// positions in the file to pixels.
skulk_status tiled_place_object(const tiled_map *map, transform projection, vec2 offset,
                                tiled_object *object);

/// The object's own name, else its template's, else "".
const char *tiled_object_name(const tiled_object *object);

/// The object's own class, else its template's, else its tile's, else "".
const char *tiled_object_class(const tiled_object *object);

/// What messages call it, as in `object 7 "Gate"`.
phrase tiled_object_label(const tiled_object *object);

/// The <object>'s own property of this name, else its template's, else its tile's, else NULL.
const tree_element *tiled_object_property(const tiled_object *object, const char *name);

/// The <tile> of a tile object, or NULL.
const tree_element *tiled_object_tile_element(const tiled_object *object);

/// Whether the object is a point or a text, and so only marks a place.
bool tiled_object_is_marker(const tiled_object *object);

/// Whether the object is a polygon or a polyline.
bool tiled_object_has_point_list(const tiled_object *object);

// outlines.c. An outline that these give lasts until the next call of either.

/// Gives the object's outline on the map. A point or a text has one point.
skulk_status tiled_object_outline(tiled_map *map, const tiled_object *object, outline *out);

/// Gives a transformed copy of one of a tile's shapes, for a use of the tile at `where`.
skulk_status tiled_transform_outline(tiled_map *map, outline shape, transform by, location where,
                                     outline *out);

// tilesets.c

/// Reads a <tileset> of a map or of a template. It lasts as long as the map.
skulk_status tiled_read_tileset(tiled_map *map, const tree_element *element, tileset_use *out);

/// Reads all of the map's own tilesets.
skulk_status tiled_read_map_tilesets(tiled_map *map);

// walls.c

/// Adds the shapes of a tile to the level as walls, for a use of the tile at `where`.
skulk_status tiled_add_tile_walls(tiled_map *map, const tile *tile, transform by, location where);

/// Adds the walls of an object: the shapes of its tile, or else its outline.
skulk_status tiled_add_object_walls(tiled_map *map, const tiled_object *object);

/// False for an outline whose points all lie on one line.
bool outline_has_width(outline shape);

// features.c

/// Adds an object whose role is that of a pit, an area or a link.
skulk_status tiled_add_feature(tiled_map *map, const tiled_object *object);

// spawns.c

/// Whether the object stands for an agent.
bool tiled_is_spawn(const tiled_object *object);

/// Adds all spawns among the map's objects to the level, in their order.
skulk_status tiled_add_spawns(tiled_map *map);

// layers.c

/// Lists the map's layers, and works out their roles. Fails if `wall_layers` names one that is not there.
skulk_status tiled_list_layers(tiled_map *map);

/// The role of a name or a class in the reader's edition.
level_role tiled_role_of_name(tiled_map *map, const char *name);

enum { LAYER_NAMES_SIZE = 700 };

/// Writes the names of the first layers for a message, and returns `out`.
const char *tiled_layer_names(const tiled_map *map, char out[LAYER_NAMES_SIZE]);

// object_layers.c

/// Appends a layer's objects to the map's, and adds all but the spawns to the level.
skulk_status tiled_read_object_layer(tiled_map *map, tiled_layer *layer);

// tile_layers.c

/// Reads the position and size of a map, a layer or a chunk. A width or height that it lacks stays as in
/// `box`.
skulk_status tiled_read_box(const level_reader *reader, const tree_element *element, cell_box *box);

/// Appends the chunks of a tile layer to the map's, without decoding them.
skulk_status tiled_list_chunks(tiled_map *map, tiled_layer *layer);

/// The map's floor, as one skulk_cell for each cell.
typedef struct floor_grid {
    uint8_t *cells;
    cell_box box;
} floor_grid;

/// Decodes all chunks into a new grid, and adds the walls that do not fit its cells to the level. The cells
/// are the caller's to free, even after a failure.
skulk_status tiled_read_chunks(tiled_map *map, floor_grid *out);

// floor.c

/// Adds the grid to the level. Fails if it has no floor.
skulk_status tiled_add_floor(const tiled_map *map, const floor_grid *grid);

// report.c

/// Gives the host its notes on the layers, once all else is done.
void tiled_report(tiled_map *map);

#endif
