// What the parts of a carved mesh share: carved_mesh.c has its obstacles, carved_patches.c its patches, and
// edited_mesh.c builds one in slices.
#ifndef SKULK_NAV_CARVING_H
#define SKULK_NAV_CARVING_H

#include "nav/carved_mesh.h"

static inline const skulk_allocator *carving_memory(const carved_mesh *carved) {
    return carved->edited ? &carved->edited->bare->memory : &carved->mesh.level->memory;
}

/// Returns false, and has the builder report that memory ran out.
bool carving_fail_for_memory(mesh_builder *builder);

/// Whether an obstacle belongs in the mesh's tree: it stops feet, and may lie on the bare level's ground or
/// on a patch. Accepts NULL.
bool carving_holds(const carved_mesh *carved, const obstacle_record *record);

/// Makes room for so many obstacles in all. False if memory runs out.
bool carving_reserve_obstacles(carved_mesh *carved, uint32_t count);
/// Changes one obstacle in the list and in the tree, and not in the faces. There is room.
void carving_list_obstacle(carved_mesh *carved, uint64_t id, obstacle_record *record);

/// Rebuilds the faces near some boxes, in which the trees have changed. On failure they are as they were.
bool carving_rebuild(carved_mesh *carved, mesh_builder *builder, box_list changed, tangle_rule rule);
/// Commits what the builder has prepared.
void carving_commit(carved_mesh *carved, mesh_builder *builder);

/// Gives a new mesh its patches in the list, the tree and the level, and not in the faces. False if memory
/// runs out.
bool carving_list_patches(carved_mesh *carved, const patch_list *patches);

#endif
