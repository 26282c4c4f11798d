// Building meshes, and rebuilding parts of them when obstacles change.
//
// A build fails for one of two reasons: memory runs out, or the shapes are too tangled for the budget of work
// (geometry/budget.h). The builder remembers which it was.
#ifndef SKULK_MESH_BUILD_H
#define SKULK_MESH_BUILD_H

#include "mesh/obstacle_tree.h"
#include "mesh/queries.h"

/// The working memory of builds. One builder can serve all the meshes of a level, one at a time.
typedef struct mesh_builder mesh_builder;

/// NULL if memory runs out. `memory` must outlive the builder.
mesh_builder *mesh_builder_create(const skulk_allocator *memory);
/// Accepts NULL.
void mesh_builder_destroy(mesh_builder *builder);

/// Whether the build that has just failed was refused as too tangled, and did not run out of memory.
bool mesh_builder_refused(const mesh_builder *builder);
/// Gives the status and the message for the build that has just failed.
skulk_status mesh_builder_failure(const mesh_builder *builder, skulk_error *error);

// Whole meshes, with no obstacles. The caller frees them with mesh_destroy, before it releases the level.

/// Until this is called with NULL, builds copy what they can from `former`: the bare mesh, for the same
/// radius, of another version of the level.
void mesh_builder_reuse(mesh_builder *builder, const nav_mesh *former);

/// Builds the mesh of radius 0, or returns NULL. The first call for a level also surveys it: it records in
/// `level` whether any floors are stacked, and which surfaces run into each other.
nav_mesh *mesh_create_base(mesh_builder *builder, prepared_level *level);

/// Builds the mesh for a radius, or returns NULL. `bare` is a mesh of radius 0 with no obstacles, and is
/// needed only during the call.
nav_mesh *mesh_create_inflated(mesh_builder *builder, const nav_mesh *bare, double radius);

// Changes, in two phases so that a mesh changes wholly or not at all. Prepare, and then call mesh_commit or
// mesh_abandon. Neither of those can fail.

/// Whether a change is refused if it leaves the mesh too tangled. A state on the way between two that are
/// allowed need not be allowed itself.
typedef enum tangle_rule { CARVE_WITHIN_BUDGET, CARVE_ANY_TANGLE } tangle_rule;

/// What has been laid over a mesh's level during play.
typedef struct mesh_overlay {
    const obstacle_tree *obstacles;
    const obstacle_tree *patches; ///< Of the keys of level_patches.
    const nav_mesh *ground;       ///< For a radius, if there are patches: see ground_leaf.h.
} mesh_overlay;

/// Boxes in which an overlay has changed. Any may be empty.
typedef struct box_list {
    const ibox *items;
    uint32_t count;
} box_list;

/// Builds replacements for the parts of `mesh` near the boxes. Queries do not see the replacements yet. After
/// a failure, the caller must abandon them.
bool mesh_prepare(mesh_builder *builder, nav_mesh *mesh, mesh_overlay overlay, box_list changed,
                  tangle_rule rule);

/// The same for one leaf, of a mesh that has no obstacles, so the work is small however much has changed. A
/// leaf that has become too crowded is only halved. Both halves are blank until they are prepared in turn.
bool mesh_prepare_leaf(mesh_builder *builder, nav_mesh *mesh, mesh_overlay overlay, uint32_t leaf);

/// As mesh_prepare, with replacements that are copied from `model` wherever that differs. The two are copies
/// of one bare mesh. It makes no more than `most` replacements, and a later call makes the rest.
bool mesh_prepare_from(mesh_builder *builder, nav_mesh *mesh, const nav_mesh *model, uint32_t most);

/// Discards the replacements.
void mesh_abandon(mesh_builder *builder);

/// Puts every replacement into its mesh, and calls `rebuilt` with the box of each.
void mesh_commit(mesh_builder *builder, void (*rebuilt)(void *user, nav_mesh *mesh, ibox box), void *user);

#endif
