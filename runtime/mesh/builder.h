// What the files that build a mesh share.
#ifndef SKULK_MESH_BUILDER_H
#define SKULK_MESH_BUILDER_H

#include "mesh/faces.h"
#include "mesh/stitch.h"

typedef struct replacement {
    nav_mesh *mesh;
    uint32_t node, fresh;
} replacement;

/// The strokes of an obstacle of many points, kept for the next leaf that needs them.
typedef struct drawing {
    uint32_t obstacle;
    range strokes;
} drawing;

struct mesh_builder {
    const skulk_allocator *memory;
    budget work;
    nav_mesh *mesh;
    double radius;        ///< That mesh's, for a message after it is gone.
    const nav_mesh *bare; ///< Set while a mesh for a radius is first built.
    const obstacle_array *obstacles;
    ibox changed[2];
    prepared_level *surveyed; ///< Set while a ground's first mesh is built.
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
void mesh_builder_start(mesh_builder *builder, nav_mesh *mesh, const obstacle_array *obstacles);
/// Frees the room that only a large build needs, or one that was refused.
void mesh_builder_tidy(mesh_builder *builder);
/// Lists the obstacles that come near a box, on top of the stack.
bool list_obstacles(mesh_builder *builder, contents *inside);

static inline const obstacle *near_obstacle(const mesh_builder *builder, range list, uint32_t i) {
    return &builder->obstacles->items[builder->near.items[list.first + i]];
}

/// NONE if memory runs out.
uint32_t node_add(mesh_builder *builder, ibox box);
/// Frees all that is below it too. Takes NONE.
void node_remove(nav_mesh *mesh, uint32_t id);
void node_sum_halves(nav_mesh *mesh, uint32_t id);
/// Builds all that is below a new node, and uses up its strokes. On failure it holds what was built.
bool node_grow(mesh_builder *builder, uint32_t id, contents inside, bool in_tile);

/// Narrows `inside` to one of its halves, on top of the stacks.
bool contents_narrow(mesh_builder *builder, contents *inside, bool above);
/// Its corners, with those of its obstacles if wanted; it may stop counting at `enough`.
uint32_t contents_corners(const mesh_builder *builder, const contents *inside, bool with_obstacles,
                          uint32_t enough);
/// Whether it has too many corners for a leaf. If half of a box has, then so has the whole.
bool contents_are_crowded(const mesh_builder *builder, const contents *inside, bool with_obstacles);

/// Gives a leaf its faces, and notes its excess.
bool leaf_build(mesh_builder *builder, uint32_t id, contents inside);

#endif
