// A cell of the k-d tree: a box with the segments and obstacles in it, from which one node is built.
//
// A cell owns no memory. It refers to a range of each of the builder's two stacks. Making a cell pushes its
// contents, and the caller pops them by lowering the stacks' counts.
#ifndef SKULK_MESH_CELL_H
#define SKULK_MESH_CELL_H

#include "mesh/builder.h"
#include "mesh/division.h"
#include "mesh/occlusion.h"

typedef struct kd_cell {
    ibox box;
    range segments;      ///< In the segment stack. They are clipped to the box.
    range obstacles;     ///< In the obstacle stack: those that come within the mesh's radius of the box.
    occluders occluders; ///< Among those.
} kd_cell;

/// Which corners a question about a cell counts.
typedef enum corner_set { LEVEL_CORNERS, ALL_CORNERS } corner_set;

static inline const obstacle *cell_obstacle(const mesh_builder *builder, const kd_cell *cell, uint32_t i) {
    ASSERT(i < cell->obstacles.count);
    return builder->obstacle_stack.items[cell->obstacles.first + i];
}

/// Whether nothing lies above a cell's contents on either stack.
static inline bool cell_is_on_top(const mesh_builder *builder, const kd_cell *cell) {
    return cell->segments.first + cell->segments.count == builder->segment_stack.count &&
           cell->obstacles.first + cell->obstacles.count == builder->obstacle_stack.count;
}

/// Finds a cell's obstacles and pushes them, by rising id. False if memory runs out.
bool cell_list_obstacles(mesh_builder *builder, kd_cell *cell);

/// Makes `out` one half of `cell`, and pushes its contents. False if memory runs out.
bool cell_push_half(mesh_builder *builder, const kd_cell *cell, cell_half half, kd_cell *out);

/// Drops the obstacles that are hidden from a cell that is to be a leaf. It must be on top.
void cell_drop_hidden_obstacles(mesh_builder *builder, kd_cell *cell);

/// Counts the corners in a cell, as a measure of the work of meshing it. It may stop at `enough`.
uint32_t cell_count_corners(const mesh_builder *builder, const kd_cell *cell, corner_set set,
                            uint32_t enough);

/// Whether a cell has too many corners to be a leaf. Those of hidden obstacles do not count. If one half of a
/// cell has, and the whole has no occluders, then so has the whole.
bool cell_is_crowded(const mesh_builder *builder, const kd_cell *cell, corner_set set);

#endif
