// A copy of a bare mesh that knows which patches lie on it, and which obstacles are carved out of it. It
// depends on those alone, and not on the changes that led to them, but for the indices of its edges and
// faces.
//
// To catch up with a list a step at a time:
//
//     obstacle_difference next;
//     if (obstacle_lists_differ(&carved->obstacles, wanted, 0, &next))
//         carved_mesh_put(carved, builder, next.id, next.wanted, CARVE_ANY_TANGLE);
#ifndef SKULK_NAV_CARVED_MESH_H
#define SKULK_NAV_CARVED_MESH_H

#include "mesh/build.h"
#include "mesh/obstacle_tree.h"
#include "nav/edited_level.h"
#include "nav/obstacle_list.h"
#include "path/roadmap.h"

/// What all the meshes of one nav have in common. It must outlive them.
typedef struct carving_context {
    const added_names *names;
    bool is_airspace;
} carving_context;

typedef struct carved_mesh {
    /// Its `name_costs` and `base` start as the original's. The owner may point them at its own.
    nav_mesh mesh;
    obstacle_list obstacles;
    obstacle_tree tree; ///< The obstacles that touch the ground, or a patch.

    patch_list patches;
    obstacle_tree patch_tree; ///< The keys of the patches that have segments.
    edited_level *edited;     ///< NULL until its first patch, and from then on the mesh's `level`.
    carving_context shared;
    uint64_t slots_version; ///< It grows whenever the level's areas or links change.

    // With a radius, the owner sets these two before any change while there are patches.
    const nav_mesh *ground;
    changed_boxes stale_ground; ///< Where that has been rebuilt since the mesh last read it.

    changed_boxes rebuilt; ///< Covers the faces that have been rebuilt since the owner emptied it.
    /// A running total of the work of carving, in nanoseconds or so. What a change adds depends only on the
    /// obstacles before it and after it.
    int64_t work;
} carved_mesh;

/// These two return NULL if memory runs out. The level must outlive the copy, and so must the original's
/// `name_costs` and `base` while the copy points at them.
carved_mesh *carved_mesh_create(const nav_mesh *bare);
carved_mesh *carved_mesh_copy(const carved_mesh *original);
/// Accepts NULL.
void carved_mesh_destroy(carved_mesh *carved);

/// Makes `record` the mesh's obstacle `id`, or takes that out if `record` is NULL. On failure nothing has
/// changed, and mesh_builder_failure says why.
bool carved_mesh_put(carved_mesh *carved, mesh_builder *builder, uint64_t id, obstacle_record *record,
                     tangle_rule rule);

/// Makes the mesh hold exactly the obstacles of a list, and carves only where those differ. It is refused
/// just if a new mesh with them would be. After a failure the mesh is sound, and has made some of the
/// changes.
bool carved_mesh_set(carved_mesh *carved, mesh_builder *builder, const obstacle_list *wanted);

// Patches. After a failure nothing has changed, and mesh_builder_failure says why.

/// It must be called before the first patch comes, and may be called again.
void carved_mesh_share(carved_mesh *carved, carving_context context);

/// Makes `patch` the mesh's patch `id`, or takes that out if `patch` is NULL.
bool carved_mesh_put_patch(carved_mesh *carved, mesh_builder *builder, uint64_t id, level_patch *patch);

/// Makes the mesh hold exactly the patches of a list, and rebuilds only where those differ.
bool carved_mesh_set_patches(carved_mesh *carved, mesh_builder *builder, const patch_list *wanted);

/// Gives the mesh the patches and the obstacles of another copy of its bare mesh, and copies the faces that
/// differ. That is several times as fast as building them.
bool carved_mesh_mirror(carved_mesh *carved, mesh_builder *builder, const carved_mesh *model);

/// The same for a flat level, but it copies no more than `most_leaves`. Unless it then has all of the model's
/// faces, the mesh can only be mirrored further, or destroyed.
bool carved_mesh_mirror_some(carved_mesh *carved, mesh_builder *builder, const carved_mesh *model,
                             uint32_t most_leaves);

static inline bool carved_mesh_has_faces_of(const carved_mesh *carved, const carved_mesh *model) {
    return carved->mesh.nodes.items[MESH_ROOT].stamp == model->mesh.nodes.items[MESH_ROOT].stamp;
}

#endif
