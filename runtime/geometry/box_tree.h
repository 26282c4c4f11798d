// A fixed tree of boxes in space, for finding what lies near a segment.
#ifndef SKULK_GEOMETRY_BOX_TREE_H
#define SKULK_GEOMETRY_BOX_TREE_H

#include "base/array.h"
#include "geometry/space.h"

typedef struct box_tree_node {
    box3 box;
    uint32_t skip;         ///< The next node that is not below this one.
    uint32_t first, count; ///< In `order`. Only leaves have a count.
} box_tree_node;

typedef struct box_tree {
    ARRAY(box_tree_node) nodes; ///< Each is followed by its children.
    uint32_t *order;
} box_tree;

/// Fills a zeroed tree. Free it even if this fails.
bool box_tree_build(const skulk_allocator *memory, box_tree *tree, const box3 *boxes, uint32_t count);
void box_tree_free(const skulk_allocator *memory, box_tree *tree);

/// Visits each item whose box the segment meets, and some near it, until `visit` returns false. Returns how
/// many nodes it looked at.
uint32_t box_tree_along(const box_tree *tree, vec3 from, vec3 to, bool (*visit)(void *user, uint32_t item),
                        void *user);

#endif
