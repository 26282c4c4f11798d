// A copy of a bare mesh that knows which obstacles are carved out of it. It depends on those obstacles alone,
// and not on the changes that led to them, but for the indices of its edges and faces.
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
#include "nav/obstacle_list.h"
#include "path/roadmap.h"

typedef struct carved_mesh {
    /// Its `name_costs` start as the original's, and the owner may point them at an array of its own. So may
    /// it the `base` of a mesh with a radius.
    nav_mesh mesh;
    obstacle_list obstacles;
    obstacle_tree tree; ///< Of those of them that touch the ground.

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

#endif
