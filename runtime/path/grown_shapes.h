// Convex obstacles, grown by a radius, and exact tests of lines and points against them. The polygons are the
// very ones that carving would cut out of the mesh for that radius.
#ifndef SKULK_PATH_GROWN_SHAPES_H
#define SKULK_PATH_GROWN_SHAPES_H

#include "mesh/obstacle.h"

enum { MOST_GROWN_SHAPES = 256, MOST_SHAPE_VERTICES = 64 };

/// It is strictly convex, and runs clockwise, which puts the floor on its left as a wall does.
typedef struct grown_shape {
    ibox box;
    uint32_t count;
    ipoint vertices[MOST_SHAPE_VERTICES];
} grown_shape;

/// False if the obstacle is not convex, or has too many corners. `radius` is in lattice units.
bool grown_shape_of(const obstacle *obstacle, int32_t radius, grown_shape *out);

enum { SHAPE_SET_WORDS = MOST_GROWN_SHAPES / 64, STRIP_COUNT = 64 };

/// A bit for each slot.
typedef struct shape_set {
    uint64_t words[SHAPE_SET_WORDS];
} shape_set;

/// The level is cut into strips along each axis. The shapes whose boxes may meet a box are those that, on
/// both axes, begin by its last strip and end from its first.
typedef struct shape_strips {
    int32_t low;    ///< Where the first strip starts.
    double density; ///< Strips for each lattice unit.
    shape_set begin_by[STRIP_COUNT], end_from[STRIP_COUNT];
} shape_strips;

typedef struct grown_shapes {
    ibox boxes[MOST_GROWN_SHAPES]; ///< Those of the shapes, side by side.
    ARRAY(grown_shape) slots;      ///< A free one has no vertices.
    uint32_t count;                ///< Of those that are in use.
    shape_strips along_x, along_y;
} grown_shapes;

/// Starts with no shapes, on a level that fills `box`.
void grown_shapes_init(grown_shapes *shapes, ibox box);

/// There must be fewer than the most. Gives the shape's slot, or NONE if memory runs out.
uint32_t grown_shapes_add(grown_shapes *shapes, const skulk_allocator *memory, const grown_shape *shape);
void grown_shapes_remove(grown_shapes *shapes, uint32_t slot);

// A point or a line that only touches a shape is clear of it.

bool grown_shape_blocks(const grown_shape *shape, ipoint from, ipoint to);

/// A straight leg. Where an end is a vertex of a shape to which the leg is known to be tangent, it names that
/// shape's slot, which saves a test; and otherwise NONE.
typedef struct tangent_leg {
    ipoint from, to;
    uint32_t from_shape, to_shape;
} tangent_leg;

/// The slot of some shape that blocks a leg, or NONE.
uint32_t grown_shapes_find_blocker(const grown_shapes *shapes, tangent_leg leg);

static inline bool grown_shapes_block(const grown_shapes *shapes, ipoint from, ipoint to) {
    return grown_shapes_find_blocker(shapes, (tangent_leg){from, to, NONE, NONE}) != NONE;
}

static inline bool grown_shapes_cover(const grown_shapes *shapes, ipoint point) {
    return grown_shapes_block(shapes, point, point);
}

#endif
