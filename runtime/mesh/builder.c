// The lifetime of a builder, and its reports of failure.
#include "mesh/builder.h"

#include "base/error.h"
#include "level/tangle.h"

mesh_builder *mesh_builder_create(const skulk_allocator *memory) {
    mesh_builder *builder = memory_zeroed(memory, 1, sizeof *builder);
    if (!builder) return NULL;

    builder->memory = memory;
    builder->arrangement.work = &builder->work;
    builder->triangulation.work = &builder->work;
    builder->layering.work = &builder->work;
    return builder;
}

void mesh_builder_start(mesh_builder *builder, nav_mesh *mesh, mesh_overlay overlay) {
    builder->mesh = mesh;
    builder->radius = mesh->radius;
    builder->overlay = overlay;
    builder->work.left = MOST_EXCESS;
    builder->bare = NULL;

    builder->segment_stack.count = 0;
    builder->obstacle_stack.count = 0;
    builder->offsets.segments.count = 0;
    builder->offsets.entries.count = 0;
    map_free(builder->memory, &builder->offsets.entry_of);
}

void mesh_builder_reuse(mesh_builder *builder, const nav_mesh *former) { builder->former = former; }

bool mesh_builder_refused(const mesh_builder *builder) { return budget_is_overdrawn(&builder->work); }

skulk_status mesh_builder_failure(const mesh_builder *builder, skulk_error *error) {
    return mesh_builder_refused(builder) ? refuse_tangle(builder->radius, error) : error_no_memory(error);
}

void mesh_builder_shrink(mesh_builder *builder) {
    const skulk_allocator *memory = builder->memory;
    array_free(memory, &builder->segment_stack);
    array_free(memory, &builder->sort_scratch);
    array_free(memory, &builder->offsets.segments);
    arrangement_free(memory, &builder->arrangement);
    triangulation_free(memory, &builder->triangulation);
    layering_free(memory, &builder->layering);
    face_merger_free(memory, &builder->merger);
}

void mesh_builder_destroy(mesh_builder *builder) {
    if (!builder) return;

    const skulk_allocator *memory = builder->memory;
    mesh_builder_shrink(builder);
    array_free(memory, &builder->obstacle_stack);
    array_free(memory, &builder->offsets.entries);
    map_free(memory, &builder->offsets.entry_of);
    stitcher_free(memory, &builder->stitcher);
    array_free(memory, &builder->near_faces);
    array_free(memory, &builder->copy_of_edge);
    array_free(memory, &builder->shape_numbers);
    array_free(memory, &builder->surface_numbers);
    array_free(memory, &builder->area_numbers);
    array_free(memory, &builder->collisions);
    array_free(memory, &builder->replacements);
    memory_free(memory, builder);
}
