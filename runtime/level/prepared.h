// A level made ready for meshing: its shapes as strokes on the lattice, and all else that never changes.
#ifndef SKULK_LEVEL_PREPARED_H
#define SKULK_LEVEL_PREPARED_H

#include "geometry/box_tree.h"
#include "geometry/segments.h"

/// A plane that some floor lies in. Heights are in the level's units, and slopes per lattice unit.
typedef struct surface {
    ipoint anchor;
    double height, slope_x, slope_y;
    double low, high;
    double climb; ///< The highest step by which it joins another.
    double size;  ///< Where two surfaces run into each other, the smaller is the floor.
} surface;

typedef enum shape_role {
    ROLE_FLOOR,
    ROLE_WALL,
    ROLE_PIT,
    ROLE_AREA,
    CHANNEL_OBSTACLE,
    ROLE_FREE_SPACE, ///< Where it winds above zero, a body is clear of every wall.
    ROLE_WALL_MARGIN ///< Too near one wall, on the surfaces that it lists.
} shape_role;

typedef struct prepared_shape {
    shape_role role;
    uint32_t index; ///< A surface for floors and pits, or an area.
    range surfaces; ///< Of a band.
    /// Other shapes apply to the surfaces that come between these heights inside this box.
    ibox box;
    double low, high;
} prepared_shape;

typedef ARRAY(prepared_shape) prepared_shape_array;

enum { PLAIN_FLOOR_AREA = 0 };

/// Areas of one name and cost are one area. Area 0 is plain floor.
typedef struct prepared_area {
    uint32_t name;
    double cost;
    ibox box;
} prepared_area;

typedef struct prepared_link {
    uint32_t name;
    char *action;
    vec3 from, to; ///< Moved onto the floor, once there is a mesh.
    double cost;   ///< Below zero for its length.
    bool both_ways;
} prepared_link;

typedef struct solid {
    vec3 a, b, c;
} solid;

typedef struct prepared_level {
    skulk_allocator memory;
    uint32_t users;
    lattice lattice;
    box3 bounds;
    ibox box;
    uint64_t fingerprint;
    double climb;
    bool flat;     ///< All floor is at one height, on surface 0.
    bool stacked;  ///< Some floor lies over another.
    bool surveyed; ///< `stacked` and `cuts` are known.
    segment_array segments;
    prepared_shape_array shapes;
    ARRAY(surface) surfaces;
    sort_array collisions; ///< Sorted keys, from collision_key, of the surfaces that run into each other.
    ARRAY(prepared_area) areas;
    ARRAY(prepared_link) links;
    ARRAY(char *) names;
    index_array name_slots; ///< A hash table of `names`.
    ARRAY(solid) solids;
    box_tree solid_tree;
} prepared_level;

skulk_status prepared_level_create(const skulk_allocator *memory, const skulk_level *level,
                                   prepared_level **out, skulk_error *error);
/// Frees it when its last user has let go.
void prepared_level_release(prepared_level *prepared);

/// NONE if no area or link is so named.
uint32_t prepared_find_name(const prepared_level *prepared, const char *name);

/// NULL for NONE.
static inline const char *prepared_name(const prepared_level *prepared, uint32_t name) {
    return name == NONE ? NULL : prepared->names.items[name];
}

/// A channel for a shape with these points, which lies in `box`.
prepared_shape prepared_shape_channel(const prepared_level *prepared, shape_role kind, const vec3 *points,
                                      size_t count, ibox box);

static inline double surface_height(const surface *plane, vec2 at) {
    return clamp(plane->height + plane->slope_x * (at.x - plane->anchor.x) +
                     plane->slope_y * (at.y - plane->anchor.y),
                 plane->low, plane->high);
}

static inline uint64_t collision_key(uint32_t winner, uint32_t loser) {
    return (uint64_t)winner << 32 | loser;
}

/// Whether a body can step between two surfaces across the edge from `a` to `b`.
bool surfaces_join(const prepared_level *prepared, uint32_t one, uint32_t other, ipoint a, ipoint b);
/// A range of heights that overlaps that of every surface which this one can join.
void surface_reach(const prepared_level *prepared, uint32_t id, double *lowest, double *highest);
/// Whether two surfaces come within a step of each other over a triangle.
bool surfaces_collide(const prepared_level *prepared, uint32_t one, uint32_t other, const ipoint corners[3]);
bool shape_reaches_surface(const prepared_shape *shape, const surface *plane);

#endif
