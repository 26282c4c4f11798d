// The state of a build. It is private to this folder: the rest of the core uses build.h.
#ifndef SKULK_MESH_BUILDER_H
#define SKULK_MESH_BUILDER_H

#include "base/map.h"
#include "mesh/build.h"
#include "mesh/faces.h"
#include "mesh/renumbering.h"
#include "mesh/stitch.h"

/// The offset outlines of large obstacles, kept for the other leaves of one build. carve.c fills it.
typedef struct offset_cache {
    segment_array segments;
    ARRAY(range) entries;
    map entry_of; ///< By the obstacle's id.
} offset_cache;

/// A subtree that mesh_prepare has built, to take the place of one of the mesh's.
typedef struct replacement {
    nav_mesh *mesh;
    uint32_t old_node, new_node;
} replacement;

struct mesh_builder {
    const skulk_allocator *memory;

    // The current job, from mesh_builder_start.
    nav_mesh *mesh;
    double radius;        ///< The mesh's, kept for the message after a failed mesh is destroyed.
    mesh_overlay overlay; ///< Zeroed while a whole mesh is built.
    budget work;
    uint64_t last_stamp;

    // What the cells on the way down the tree hold; see cell.h.
    segment_array segment_stack;
    ARRAY(const obstacle *) obstacle_stack;

    // Working memory for the steps of a build, in the order in which they run.
    sort_array sort_scratch;
    offset_cache offsets;
    arrangement arrangement;
    triangulation triangulation;
    layering layering;
    face_merger merger;
    stitcher stitcher;
    index_array near_faces;                                   ///< For ground_leaf.c.
    index_array copy_of_edge;                                 ///< For graft.c.
    renumbering shape_numbers, surface_numbers, area_numbers; ///< For reuse.c: those of one tile.

    // What build.c sets for a whole mesh.
    const nav_mesh *bare;            ///< The mesh that is being inflated, or NULL.
    const nav_mesh *former;          ///< See reuse.h. It may be NULL.
    uint32_t reused_count;           ///< Of tiles, ever. It is for the tests.
    prepared_level *level_to_survey; ///< NULL unless this build is a survey.
    sort_array collisions;           ///< What the survey has found so far.

    // What rebuild.c keeps from mesh_prepare until the change is committed or abandoned.
    ARRAY(replacement) replacements;
};

/// Begins a job on `mesh`, with empty stacks and a full budget.
void mesh_builder_start(mesh_builder *builder, nav_mesh *mesh, mesh_overlay overlay);

/// Frees the working memory that only a whole mesh or a refused change makes large. Pending replacements can
/// still be committed afterwards.
void mesh_builder_shrink(mesh_builder *builder);

#endif
