/// A level: the shapes that a world is built from. Worlds copy what they need, so one level can serve many
/// worlds, on any threads, and can be destroyed once they are made.
///
/// A level copies all that it is given. A call that fails leaves it as it was, and fills `error` unless that
/// is NULL.
#ifndef SKULK_LEVEL_H
#define SKULK_LEVEL_H

#include <skulk/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct skulk_level skulk_level;

/// Which axis is height. Every point given to a level, or to a world made from it, is in these axes.
typedef enum skulk_up { SKULK_UP_Z = 0, SKULK_UP_Y } skulk_up;

typedef struct skulk_level_options {
    size_t size;
    skulk_allocator allocator;
    skulk_up up;
    /// Floor outlines that differ in height by no more than this join, as the steps of a stair do. 0.9.
    double max_climb;
} skulk_level_options;

/// An outline, wound either way. A floor at height SKULK_GROUND lies at 0; any other shape at that height
/// applies to every floor over or under it.
typedef struct skulk_shape {
    const skulk_vec *points;
    size_t count;
} skulk_shape;

/// A way across that is not floor: a jump, a ladder, a teleporter. Fill it with skulk_link_init.
typedef struct skulk_link {
    size_t size;
    const char *name; ///< May be NULL.
    skulk_vec from, to;
    double cost; ///< Below zero, the default, means its length. Infinity bars it.
    bool both_ways;
    const char *action; ///< What the host plays to cross it; NULL to walk it straight.
    size_t capacity;    ///< How many bodies may be on it at once; the rest wait. 0, the default, is no limit.
} skulk_link;

typedef enum skulk_cell { SKULK_CELL_WALL = 0, SKULK_CELL_FLOOR, SKULK_CELL_PIT } skulk_cell;

/// Floor as a grid of tiles. Cell (x, y) is `cells[y * width + x]`, a skulk_cell; its low corner is `origin`
/// plus x cell widths and y cell depths along the ground's two axes.
typedef struct skulk_grid {
    const uint8_t *cells;
    size_t width, depth;
    skulk_vec origin;
    double cell_width, cell_depth;
} skulk_grid;

/// Polygons that share vertices. Face `i` takes the next `sizes[i]` of `indices`; with NULL `sizes`, three.
typedef struct skulk_faces {
    const skulk_vec *vertices;
    size_t vertex_count;
    const uint32_t *indices;
    const uint32_t *sizes;
    size_t face_count;
} skulk_faces;

SKULK_API void skulk_level_options_init(skulk_level_options *options);
// The struct has grown, so the macro passes its size. The function of that name serves older hosts.
SKULK_API void skulk_link_init(skulk_link *link);
SKULK_API void skulk_link_init_sized(skulk_link *link, size_t size);
#define skulk_link_init(link) skulk_link_init_sized(link, sizeof(skulk_link))

/// Makes an empty level, to be freed with skulk_level_destroy. `options` may be NULL.
SKULK_API skulk_status skulk_level_create(const skulk_level_options *options, skulk_level **out,
                                          skulk_error *error);
SKULK_API void skulk_level_destroy(skulk_level *level);
SKULK_API skulk_up skulk_level_up(const skulk_level *level);

/// Shapes may overlap and touch. Walls stop feet and eyes, pits only feet. An area multiplies the cost of
/// the distance walked in it, by 0 to 1e6; infinity bars it. Its name may be NULL. Where areas overlap, the
/// last one added counts.
SKULK_API skulk_status skulk_level_add_floor(skulk_level *level, skulk_shape shape, skulk_error *error);
SKULK_API skulk_status skulk_level_add_wall(skulk_level *level, skulk_shape shape, skulk_error *error);
SKULK_API skulk_status skulk_level_add_pit(skulk_level *level, skulk_shape shape, skulk_error *error);
SKULK_API skulk_status skulk_level_add_area(skulk_level *level, const char *name, skulk_shape shape,
                                            double cost, skulk_error *error);
SKULK_API skulk_status skulk_level_add_link(skulk_level *level, const skulk_link *link, skulk_error *error);
SKULK_API skulk_status skulk_level_add_grid(skulk_level *level, const skulk_grid *grid, skulk_error *error);

/// Declares the room that edits may fill with floor: the box between two corners. A level that has one needs
/// no floor of its own. Without it, the room is the box of the level's floors, and as much again on each
/// side. If the corners differ in height, the level is made ready for floors at any height.
SKULK_API skulk_status skulk_level_set_bounds(skulk_level *level, skulk_vec low, skulk_vec high,
                                              skulk_error *error);

/// Adds walkable polygons, which may slope and lie over one another. Faces join where they share an edge.
SKULK_API skulk_status skulk_level_add_faces(skulk_level *level, const skulk_faces *faces,
                                             skulk_error *error);

/// Adds solid geometry. In a level that has any, sight is tested against it, not against the floor's edges.
SKULK_API skulk_status skulk_level_add_solids(skulk_level *level, const skulk_faces *faces,
                                              skulk_error *error);

/// Stores an agent that belongs to the level; skulk_world_populate spawns them all. Its fields may hold no
/// agent.
SKULK_API skulk_status skulk_level_add_spawn(skulk_level *level, const skulk_spawn *spawn,
                                             skulk_error *error);
SKULK_API size_t skulk_level_spawn_count(const skulk_level *level);
/// Lasts until the level changes. NULL if `index` is out of range.
SKULK_API const skulk_spawn *skulk_level_spawn(const skulk_level *level, size_t index);

/// For editors: whether a shape given to skulk_level_add_wall covers `at`, seen from above. `id` gets the
/// last added that does; it stays good in a baked copy. Pass the edited level to skulk_world_set_level.
SKULK_API bool skulk_level_find_wall(const skulk_level *level, skulk_vec at, size_t *id);
/// Copies up to `capacity` of the wall's points, and returns how many it has; 0 if there is no such wall.
SKULK_API size_t skulk_level_wall(const skulk_level *level, size_t id, skulk_vec *points, size_t capacity);
/// Moves it along the ground; the height in `by` is ignored. Fails with SKULK_NOT_FOUND if there is no such
/// wall.
SKULK_API skulk_status skulk_level_move_wall(skulk_level *level, size_t id, skulk_vec by, skulk_error *error);

/// Lets saves that were made on `older` open on `level` too, as when a patch has mended it. Whatever is added
/// to `level` from now on counts as added to `older` as well. A level keeps only the last that it was given.
SKULK_API skulk_status skulk_level_accept_saves_of(skulk_level *level, const skulk_level *older,
                                                   skulk_error *error);

/// Turns a level into the bytes of a `.skulk` file. Free them with skulk_bytes_free.
SKULK_API skulk_status skulk_level_bake(const skulk_level *level, skulk_bytes *out, skulk_error *error);
/// The same, with the path tables for radius 0 and up to 8 other `radii`, which can take seconds to build. A
/// world that is made of the unbaked level starts as if skulk_world_prepare_paths had been called for each. A
/// level too large for a table gets none. Fails as skulk_world_create does.
SKULK_API skulk_status skulk_level_bake_prepared(const skulk_level *level, const double *radii, size_t count,
                                                 skulk_bytes *out, skulk_error *error);
/// Makes a level from such bytes. `allocator` may be NULL. Fails with SKULK_BAD_DATA if they are damaged, and
/// with SKULK_UNSUPPORTED if they are in a later format.
SKULK_API skulk_status skulk_level_unbake(const void *data, size_t size, const skulk_allocator *allocator,
                                          skulk_level **out, skulk_error *error);

#ifdef __cplusplus
}
#endif
#endif
