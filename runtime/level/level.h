// What a level holds: its shapes just as they were given, checked, and turned to the core's axes.
#ifndef SKULK_LEVEL_LEVEL_H
#define SKULK_LEVEL_LEVEL_H

#include "base/bytes.h"

#define MOST_COORDINATE 1e12
#define MOST_AREA_COST 1e6
enum {
    MOST_LEVEL_POINTS = 1 << 24,
    MOST_OUTLINE_POINTS = 1 << 20,
    MOST_SLOPED_POINTS = 1 << 12,
    MOST_GRID_CELLS = 1 << 28,
    MOST_LINKS = 1 << 16
};

/// In bytes, as write_vec3 stores it.
enum { POINT_SIZE = 24 };

/// These numbers are stored in baked levels.
typedef enum shape_kind {
    SHAPE_FLOOR,
    SHAPE_WALL,
    SHAPE_PIT,
    SHAPE_AREA,
    SHAPE_FACE,
    SHAPE_SOLID,
    SHAPE_KINDS
} shape_kind;

typedef struct level_shape {
    shape_kind kind;
    uint32_t first, count; ///< In `points`.
    char *name;            ///< Of an area.
    double cost;
} level_shape;

typedef struct level_link {
    char *name, *action;
    vec3 from, to;
    double cost;
    bool both_ways;
} level_link;

typedef struct level_grid {
    uint8_t *cells;
    uint32_t width, depth;
    vec3 origin;
    double cell_width, cell_depth;
} level_grid;

typedef struct level_spawn {
    skulk_spawn spawn; ///< Points into the rest, and stays in the level's own axes.
    char *behaviour, *tag;
    skulk_value fields;
} level_spawn;

struct skulk_level {
    skulk_allocator memory;
    skulk_up up;
    double max_climb;
    ARRAY(vec3) points;
    ARRAY(level_shape) shapes;
    ARRAY(level_link) links;
    ARRAY(level_grid) grids;
    ARRAY(level_spawn) spawns;
    size_t cell_count;
};

/// Refuses an outline that is too short, too long, not finite, out of range or all on one line. Its points
/// have `up` as their height. `what` names it in messages.
skulk_status check_outline(const vec3 *points, size_t count, skulk_up up, const char *what,
                           skulk_error *error);

/// Whether all the points are at one height.
bool is_level(const vec3 *points, size_t count, skulk_up up);

/// Covers all but the spawns.
uint64_t level_fingerprint(const skulk_level *level);

/// Adds a shape of any kind, in the level's axes.
skulk_status level_add_shape(skulk_level *level, shape_kind kind, skulk_shape shape, const char *name,
                             double cost, skulk_error *error);

#endif
