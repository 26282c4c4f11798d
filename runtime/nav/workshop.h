// What the files that build a mesh share.
#ifndef SKULK_NAV_WORKSHOP_H
#define SKULK_NAV_WORKSHOP_H

#include "nav/faces.h"
#include "nav/stitch.h"

typedef struct replacement {
    nav_mesh *mesh;
    uint32_t node, fresh;
} replacement;

/// The strokes of an obstacle of many points, kept for the next leaf that needs them.
typedef struct drawing {
    uint32_t obstacle;
    range strokes;
} drawing;

struct workshop {
    const skulk_allocator *memory;
    budget work;
    nav_mesh *mesh;
    double radius;        ///< That mesh's, for a message after it is gone.
    const nav_mesh *bare; ///< Set while a mesh for a radius is first built.
    const obstacle_array *obstacles;
    ibox changed[2];
    nav_ground *surveyed; ///< Set while a ground's first mesh is built.
    sort_array cuts;
    stroke_array strokes; ///< A stack, with those of the node that is being built on top.
    index_array near;     ///< The same, of obstacles.
    stroke_array drawn;
    ARRAY(drawing) drawings;
    index_array drawing_of; ///< For each obstacle, where its drawing may be.
    sort_array steps;
    arrangement arranged;
    triangulation triangles;
    layering found;
    face_maker maker;
    stitcher needle;
    ARRAY(replacement) replacements;
};

/// What a node is built from, on the workshop's stacks.
typedef struct contents {
    ibox box;
    range strokes, obstacles;
} contents;

/// Empties the stacks, and gives a new budget.
void workshop_start(workshop *shop, nav_mesh *mesh, const obstacle_array *obstacles);
/// Frees the room that only a large build needs, or one that was refused.
void workshop_tidy(workshop *shop);
/// Lists the obstacles that come near a box, on top of the stack.
bool list_obstacles(workshop *shop, contents *inside);

static inline const obstacle *near_obstacle(const workshop *shop, range list, uint32_t i) {
    return &shop->obstacles->items[shop->near.items[list.first + i]];
}

/// NONE if memory runs out.
uint32_t node_add(workshop *shop, ibox box);
/// Frees all that is below it too. Takes NONE.
void node_remove(nav_mesh *mesh, uint32_t id);
void node_sum_halves(nav_mesh *mesh, uint32_t id);
/// Builds all that is below a new node, and uses up its strokes. On failure it holds what was built.
bool node_grow(workshop *shop, uint32_t id, contents inside, bool in_tile);

/// Narrows `inside` to one of its halves, on top of the stacks.
bool contents_narrow(workshop *shop, contents *inside, bool above);
/// Its corners, with those of its obstacles if wanted; it may stop counting at `enough`.
uint32_t contents_corners(const workshop *shop, const contents *inside, bool with_obstacles, uint32_t enough);
/// Whether it has too many corners for a leaf. If half of a box has, then so has the whole.
bool contents_are_crowded(const workshop *shop, const contents *inside, bool with_obstacles);

/// Gives a leaf its faces, and notes its excess.
bool leaf_build(workshop *shop, uint32_t id, contents inside);

#endif
