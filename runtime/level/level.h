// A level as the host gave it: its shapes, grids, links and spawns. They have been checked and turned to the
// core's axes, and are otherwise unchanged. prepared.h has the form that meshes are built from.
#ifndef SKULK_LEVEL_LEVEL_H
#define SKULK_LEVEL_LEVEL_H

#include "base/bytes.h"
#include "geometry/space.h"
#include "level/checks.h"
#include "level/former.h"

/// The highest cost of an area that is not barred.
#define MOST_AREA_COST 1e6

/// Limits on a whole level.
enum { MOST_LEVEL_POINTS = 1 << 24, MOST_GRID_CELLS = 1 << 28, MOST_LINKS = 1 << 16 };

/// The bytes that write_vec3 stores for a point.
enum { POINT_SIZE = 24 };

/// Files hold other numbers for these, from baked_format.h, so the order here is free to change.
typedef enum shape_kind {
    SHAPE_FLOOR, ///< A floor outline. It joins others that are within the level's `max_climb`.
    SHAPE_WALL,
    SHAPE_PIT,
    SHAPE_AREA,
    SHAPE_FACE, ///< A floor polygon of a 3D model. It joins only the floors that it touches.
    SHAPE_SOLID ///< A polygon that blocks sight.
} shape_kind;

typedef struct level_shape {
    shape_kind kind;
    uint32_t first, count; ///< In the level's `points`.
    char *name;            ///< An area's, or NULL.
    double cost;           ///< An area's. It is 1 for any other shape.
} level_shape;

typedef struct level_link {
    char *name, *action; ///< Either may be NULL.
    vec3 from, to;
    double cost; ///< -1 stands for the link's length.
    bool both_ways;
    uint32_t capacity; ///< 0 for no limit.
} level_link;

typedef struct level_grid {
    uint8_t *cells; ///< A skulk_cell for each, row by row.
    uint32_t width, depth;
    vec3 origin;
    double cell_width, cell_depth;
} level_grid;

typedef struct level_spawn {
    /// What the host reads back. It points into the members below, and stays in the level's own axes.
    skulk_spawn spawn;
    char *behaviour, *tag;
    skulk_value fields;
} level_spawn;

/// It owns all that its members point to.
struct skulk_level {
    skulk_allocator memory;
    skulk_up up;
    double max_climb;
    ARRAY(vec3) points;
    ARRAY(level_shape) shapes;
    ARRAY(level_link) links;
    ARRAY(level_grid) grids;
    ARRAY(level_spawn) spawns;
    size_t cell_count; ///< Of all the grids.

    bool has_room; ///< skulk_level_set_bounds has been called.
    box3 room;     ///< The bounds that it gave, within which edits may put floor.

    ARRAY(uint8_t) path_tables; ///< The extra of a baked level that holds them, not yet checked; or empty.
    former_level former;
};

static inline bool shape_kind_is_floor(shape_kind kind) { return kind == SHAPE_FLOOR || kind == SHAPE_FACE; }

static inline const vec3 *level_shape_points(const skulk_level *level, const level_shape *shape) {
    ASSERT(shape->first + shape->count <= level->points.count);
    return &level->points.items[shape->first];
}

static inline size_t level_grid_cell_count(const level_grid *grid) {
    return (size_t)grid->width * grid->depth;
}

/// Copies `text`, which may be NULL. False if memory runs out.
static inline bool copy_optional_text(const skulk_allocator *memory, const char *text, char **out) {
    *out = text ? memory_copy_text(memory, text) : NULL;
    return !text || *out;
}

/// Checks and copies a shape of any kind, given in the level's axes. `name` and `cost` are an area's, and are
/// NULL and 1 for any other kind. On failure the level is as it was.
skulk_status level_add_shape(skulk_level *level, shape_kind kind, skulk_shape shape, const char *name,
                             double cost, skulk_error *error);

/// The box of all the floors and grids. It is empty if there are none.
box3 level_floor_bounds(const skulk_level *level);

/// Copies all that meshes are made from, and so leaves out spawns and path tables. NULL if memory runs out.
skulk_level *level_copy(const skulk_allocator *memory, const skulk_level *level);

/// A hash of everything but the spawns and the capacities of links. A save holds it, to tell whether it is
/// loaded into the same level.
uint64_t level_fingerprint(const skulk_level *level);

/// As level_fingerprint, with the capacities of links too.
uint64_t level_full_fingerprint(const skulk_level *level);

/// The fingerprint of its former level, which must exist.
uint64_t level_former_fingerprint(const skulk_level *level);

/// Takes over `former`, as the former version of the level as it now stands.
void level_set_former(skulk_level *level, former_level former);

#endif
