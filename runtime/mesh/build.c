// Builds whole meshes: gathers the segments of the level, subdivides them into leaves, and stitches those.
#include "mesh/build.h"

#include "geometry/clip.h"
#include "mesh/inflate.h"
#include "mesh/pools.h"
#include "mesh/subdivide.h"

static bool copy_level_shapes(const skulk_allocator *memory, nav_mesh *mesh) {
    const prepared_shape_array *shapes = &mesh->level->shapes;
    if (!array_reserve(memory, &mesh->shapes, shapes->count)) return false;

    for (uint32_t i = 0; i < shapes->count; i++) mesh->shapes.items[i] = shapes->items[i];
    mesh->shapes.count = shapes->count;
    return true;
}

/// Pushes the segments of the whole level, for the mesh's radius.
static bool push_level_segments(mesh_builder *builder, const nav_mesh *bare) {
    nav_mesh *mesh = builder->mesh;
    const prepared_level *level = mesh->level;

    if (!mesh_is_inflated(mesh)) {
        range all = {0, level->segments.count};
        return segments_copy(builder->memory, &builder->segment_stack, &level->segments, all, &all);
    }

    // A body that is too large for the level gets an empty mesh.
    ipoint size = ipoint_sub(level->box.high, level->box.low);
    bool fits = mesh->lattice_radius < LATTICE_FLOOR && mesh->lattice_radius < imin(size.x, size.y);
    if (!fits) return true;
    return inflate_level(builder->memory, mesh, bare, &builder->segment_stack, &builder->work);
}

/// Fills the builder's mesh, which is empty.
static bool fill_mesh(mesh_builder *builder, const nav_mesh *bare) {
    const skulk_allocator *memory = builder->memory;
    nav_mesh *mesh = builder->mesh;
    ASSERT(mesh->nodes.count == 0);

    kd_cell root = {.box = mesh->level->box};
    if (mesh_add_node(memory, mesh, root.box) == NONE) return false;
    if (!copy_level_shapes(memory, mesh)) return false;
    if (!push_level_segments(builder, bare)) return false;
    if (!segments_clip_to_box(memory, &builder->segment_stack, 0, root.box, &builder->sort_scratch))
        return false;
    root.segments = (range){0, builder->segment_stack.count};

    // What inflating has left of the budget is for the leaves, now and after every later change.
    mesh->most_excess = builder->work.left;
    builder->bare = bare;
    if (!subdivide_cell(builder, MESH_ROOT, root, false)) return false;

    if (!stitch_reserve(memory, &builder->stitcher, mesh)) return false;
    stitch_box(&builder->stitcher, mesh, root.box);
    return true;
}

/// `bare` is NULL for the mesh of radius 0.
static nav_mesh *build_mesh(mesh_builder *builder, const prepared_level *level, const nav_mesh *bare,
                            double radius) {
    // If the first allocation fails, that must not be taken for a refusal left by an earlier build.
    builder->work.left = 0;
    nav_mesh *mesh = mesh_create_empty(builder->memory, level, radius);
    if (!mesh) return NULL;

    mesh_builder_start(builder, mesh, (mesh_overlay){0});
    bool built = fill_mesh(builder, bare);
    mesh_builder_shrink(builder);
    if (built) return mesh;

    mesh_destroy(mesh);
    return NULL;
}

/// Builds the mesh of radius 0, and learns on the way which floors are stacked and which collide.
static nav_mesh *build_and_survey(mesh_builder *builder, prepared_level *level) {
    level->stacked = false;
    builder->level_to_survey = level;
    nav_mesh *mesh = build_mesh(builder, level, NULL, 0);
    builder->level_to_survey = NULL;
    return mesh;
}

nav_mesh *mesh_create_base(mesh_builder *builder, prepared_level *level) {
    if (level->flat || level->surveyed) return build_mesh(builder, level, NULL, 0);

    level->surveyed = true;
    nav_mesh *mesh = build_and_survey(builder, level);
    if (!mesh) return NULL;

    // Once the loser of each collision is cut away, the floors may no longer be stacked. So survey again.
    if (builder->collisions.count > 0) {
        mesh_destroy(mesh);
        if (!sort_array_unique(builder->memory, &builder->collisions)) return NULL;
        level->collisions = builder->collisions;
        builder->collisions = (sort_array){0};

        mesh = build_and_survey(builder, level);
        if (!mesh) return NULL;
    }

    level->stacked |= level->is_deep;

    // A load builds this mesh without a survey, and must get the same one. So the survey's mesh is not kept
    // if `stacked` changed on the way, or if its excess may hold some of the survey's work.
    bool is_as_without_survey = !level->stacked && mesh->nodes.items[MESH_ROOT].excess == 0;
    if (is_as_without_survey) return mesh;

    mesh_destroy(mesh);
    return build_mesh(builder, level, NULL, 0);
}

nav_mesh *mesh_create_inflated(mesh_builder *builder, const nav_mesh *bare, double radius) {
    return build_mesh(builder, bare->level, bare, radius);
}
