// The recursion that builds the k-d tree.
#include "mesh/subdivide.h"

#include "mesh/inflate.h"
#include "mesh/leaf.h"
#include "mesh/pools.h"
#include "mesh/reuse.h"

/// Marks a node as a tile, and stores its segments in the mesh for later rebuilds.
static bool make_tile(mesh_builder *builder, uint32_t id, const kd_cell *cell) {
    nav_mesh *mesh = builder->mesh;
    mesh_node *tile = &mesh->nodes.items[id];
    tile->is_tile = true;
    return segments_copy(builder->memory, &mesh->segments, &builder->segment_stack, cell->segments,
                         &tile->segments);
}

/// Pushes both halves of a cell, with the low half on top. Their segments take the place of the cell's, so
/// that the stack holds each segment about once however deep the tree is.
static bool replace_with_halves(mesh_builder *builder, const kd_cell *cell, kd_cell *low, kd_cell *high) {
    if (!cell_push_half(builder, cell, HIGH_HALF, high)) return false;
    if (!cell_push_half(builder, cell, LOW_HALF, low)) return false;

    uint32_t freed = high->segments.first - cell->segments.first;
    segments_move_down(&builder->segment_stack, high->segments.first, cell->segments.first);
    high->segments.first -= freed;
    low->segments.first -= freed;
    return true;
}

static bool add_child(mesh_builder *builder, uint32_t parent, cell_half half, kd_cell cell, bool in_tile) {
    // Pop whatever the other child has left above this cell.
    builder->segment_stack.count = cell.segments.first + cell.segments.count;
    builder->obstacle_stack.count = cell.obstacles.first + cell.obstacles.count;

    uint32_t child = mesh_add_node(builder->memory, builder->mesh, cell.box);
    if (child == NONE) return false;

    // The child is attached before it is built, so that it is freed with its parent after a failure.
    mesh_node *node = &builder->mesh->nodes.items[parent];
    if (half == LOW_HALF)
        node->low = child;
    else
        node->high = child;
    return subdivide_cell(builder, child, cell, in_tile);
}

bool subdivide_cell(mesh_builder *builder, uint32_t id, kd_cell cell, bool in_tile) {
    ASSERT(cell_is_on_top(builder, &cell));

    if (!in_tile) {
        const nav_mesh *bare = builder->bare;
        if (bare && inflate_covers_box(bare, cell.box, builder->mesh->lattice_radius))
            cell.segments.count = 0;

        in_tile = !cell_is_crowded(builder, &cell, LEVEL_CORNERS);
        if (in_tile && !make_tile(builder, id, &cell)) return false;

        uint32_t unchanged = in_tile ? reuse_find_tile(builder, &cell) : NONE;
        if (unchanged != NONE) return reuse_tile(builder, id, unchanged);
    }
    if (in_tile && !cell_is_crowded(builder, &cell, ALL_CORNERS)) return leaf_build(builder, id, cell);

    kd_cell low;
    kd_cell high;
    if (!replace_with_halves(builder, &cell, &low, &high)) return false;
    if (!add_child(builder, id, LOW_HALF, low, in_tile)) return false;
    if (!add_child(builder, id, HIGH_HALF, high, in_tile)) return false;

    mesh_sum_children(builder->mesh, id);
    return true;
}
