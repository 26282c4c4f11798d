// Finds the patches in a cell through the builder's tree of them. Its order does not depend on history.
#include "mesh/patch_leaf.h"

#include "mesh/patch.h"

enum { WORK_PER_PATCH = 128, WORK_PER_SEGMENT = 16 };

bool patches_reach(const mesh_builder *builder, ibox box) {
    if (!builder->overlay.patches || builder->overlay.patches->count == 0) return false;

    obstacle_cursor cursor;
    obstacles_in_box(&cursor, builder->overlay.patches, box_grown(box, builder->mesh->lattice_radius));
    return next_obstacle(&cursor) != NULL;
}

uint32_t patches_count_corners(const mesh_builder *builder, ibox box, uint32_t enough) {
    obstacle_cursor cursor;
    obstacles_in_box(&cursor, builder->overlay.patches, box);

    uint32_t corners = 0;
    for (const obstacle *key; corners < enough && (key = next_obstacle(&cursor)) != NULL;) {
        const level_patch *patch = patch_of_key(key);
        const patch_node *leaf = patch_leaf_for(patch, box);
        if (!leaf) return enough;

        for (uint32_t i = 0; i < leaf->segments.count; i++) {
            const isegment *segment = &patch->segments.items[leaf->segments.first + i];
            corners += segment_starts_at_corner(segment) && box_holds(box, segment->from);
        }
    }
    return corners;
}

static bool add_patch(mesh_builder *builder, const level_patch *patch, ibox box) {
    // A cell is divided wherever a patch is.
    const patch_node *leaf = patch_leaf_for(patch, box);
    ASSERT(leaf);
    if (!spend(&builder->work, WORK_PER_PATCH + WORK_PER_SEGMENT * (int64_t)leaf->segments.count))
        return false;

    range copy;
    segment_array *stack = &builder->segment_stack;
    if (!segments_copy(builder->memory, stack, &patch->segments, leaf->segments, &copy)) return false;
    if (!patch->contents) return true;

    uint32_t first_shape = layering_add_run(builder->memory, &builder->layering, &patch->contents->shapes);
    for (uint32_t i = copy.first; i < stack->count; i++) stack->items[i].shape += first_shape;
    return first_shape != NONE;
}

bool patches_add_segments(mesh_builder *builder, kd_cell *cell) {
    ASSERT(cell_is_on_top(builder, cell));
    uint32_t first = builder->segment_stack.count;

    obstacle_cursor cursor;
    obstacles_in_box(&cursor, builder->overlay.patches, cell->box);
    for (const obstacle *key; (key = next_obstacle(&cursor)) != NULL;)
        if (!add_patch(builder, patch_of_key(key), cell->box)) return false;

    if (!segments_clip_to_box(builder->memory, &builder->segment_stack, first, cell->box,
                              &builder->sort_scratch))
        return false;
    cell->segments.count = builder->segment_stack.count - cell->segments.first;
    return true;
}
