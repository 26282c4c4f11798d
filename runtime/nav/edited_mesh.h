// The mesh for one radius of a level with certain edits and no obstacles, and its table. It is to those edits
// what a bare_mesh is to the level as it was loaded.
//
// It is built in steps that each take a fraction of a frame. What it comes to, and the work that it takes in
// all, depend on the level, the edits and the radius alone.
#ifndef SKULK_NAV_EDITED_MESH_H
#define SKULK_NAV_EDITED_MESH_H

#include "nav/bare_level.h"
#include "nav/carved_mesh.h"

typedef enum edited_mesh_stage {
    EDITED_MESH_COPYING,
    EDITED_MESH_LISTING_PATCHES,
    EDITED_MESH_REBUILDING_LEAVES,
    EDITED_MESH_BUILT,  ///< It can be searched. Its table may still be under way.
    EDITED_MESH_REFUSED ///< The radius makes the level too tangled.
} edited_mesh_stage;

/// What a mesh is made from. All of it must outlive the mesh.
typedef struct edited_mesh_source {
    bare_level *bare;
    const patch_list *patches;
    const added_names *names;  ///< That the patches bring.
    const double *unset_costs; ///< As in a bare_level, but for those names too.
    const nav_mesh *ground;    ///< The finished mesh of radius 0; or NULL for that one itself.
} edited_mesh_source;

typedef struct edited_mesh {
    double radius;
    edited_mesh_stage stage;
    bare_mesh unobstructed; ///< Once it is built: the mesh, its roadmap and its table.

    edited_mesh_source source;
    bare_mesh *original; ///< What it is a copy of. NULL if that was refused.
    carved_mesh *carved;
    uint32_t copied_parts;
    index_array pending_leaves; ///< The last is the next to be rebuilt.
    int64_t meshing_work;
} edited_mesh;

/// One on which no work has been done, but that the bare level's mesh for the radius is built if it is
/// missing. NULL if memory runs out.
edited_mesh *edited_mesh_create(edited_mesh_source source, double radius);
/// Accepts NULL.
void edited_mesh_destroy(edited_mesh *mesh);

/// What a mesh has, in the order in which it gets it.
typedef enum edited_part {
    EDITED_FACES,
    EDITED_LABELS, ///< With these its table answers whole queries.
    EDITED_BOUNDS  ///< With these its table guides searches too. They come last.
} edited_part;

/// Builds until it has a part, or its work in all has come to `until`. False if memory runs out. Unless it is
/// at EDITED_MESH_BUILT, it can then only be destroyed.
bool edited_mesh_build(edited_mesh *mesh, edited_part part, int64_t until);

/// What it has taken so far, in nanoseconds or so.
int64_t edited_mesh_work(const edited_mesh *mesh);
/// What it had taken when it got a part, or was refused that. INT64_MAX until then.
int64_t edited_mesh_work_for(const edited_mesh *mesh, edited_part part);

static inline bool edited_mesh_is_finished(const edited_mesh *mesh) {
    return edited_mesh_work_for(mesh, EDITED_BOUNDS) < INT64_MAX;
}

/// From 0 to 1, which it is once it is finished.
double edited_mesh_progress(const edited_mesh *mesh);

#endif
