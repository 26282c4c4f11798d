#include "mesh/builder.h"

#include "base/error.h"
#include "level/tangle.h"

mesh_builder *mesh_builder_create(const skulk_allocator *memory) {
    mesh_builder *builder = memory_zeroed(memory, 1, sizeof *builder);
    if (!builder) return NULL;
    builder->memory = memory;
    builder->arranged.work = builder->triangles.work = builder->found.work = &builder->work;
    return builder;
}

bool mesh_builder_refused(const mesh_builder *builder) { return builder->work.left < 0; }

skulk_status mesh_builder_failure(const mesh_builder *builder, skulk_error *error) {
    return mesh_builder_refused(builder) ? refuse_tangle(builder->radius, error) : error_no_memory(error);
}

void mesh_builder_tidy(mesh_builder *builder) {
    const skulk_allocator *memory = builder->memory;
    array_free(memory, &builder->strokes);
    array_free(memory, &builder->drawn);
    array_free(memory, &builder->steps);
    arrangement_free(memory, &builder->arranged);
    triangulation_free(memory, &builder->triangles);
    layering_free(memory, &builder->found);
    face_maker_free(memory, &builder->maker);
}

void mesh_builder_destroy(mesh_builder *builder) {
    if (!builder) return;
    const skulk_allocator *memory = builder->memory;
    mesh_builder_tidy(builder);
    array_free(memory, &builder->cuts);
    array_free(memory, &builder->near);
    array_free(memory, &builder->drawings);
    array_free(memory, &builder->drawing_of);
    array_free(memory, &builder->replacements);
    stitcher_free(memory, &builder->needle);
    memory_free(memory, builder);
}

void mesh_builder_start(mesh_builder *builder, nav_mesh *mesh, const obstacle_array *obstacles) {
    builder->mesh = mesh;
    builder->radius = mesh->radius;
    builder->obstacles = obstacles;
    builder->bare = NULL;
    builder->work.left = MOST_EXCESS;
    builder->strokes.count = builder->near.count = builder->drawn.count = builder->drawings.count = 0;
}

bool list_obstacles(mesh_builder *builder, contents *inside) {
    const obstacle_array *all = builder->obstacles;
    ibox grown = box_grown(inside->box, builder->mesh->lattice_radius);
    inside->obstacles.first = builder->near.count;
    for (uint32_t i = 0; i < all->count; i++)
        if (boxes_meet(all->items[i].box, grown) && !array_push(builder->memory, &builder->near, i))
            return false;
    inside->obstacles.count = builder->near.count - inside->obstacles.first;
    return true;
}
