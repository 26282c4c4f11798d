// A bounding volume hierarchy: a fixed tree of boxes, for finding the items that lie near a line segment.
#ifndef SKULK_GEOMETRY_BOX_TREE_H
#define SKULK_GEOMETRY_BOX_TREE_H

#include "base/array.h"
#include "geometry/space.h"

typedef struct box_tree_node {
    box3 box;
    uint32_t skip;         ///< The next node that is not below this one.
    uint32_t first, count; ///< A leaf's items, in `order`. Any other node has a count of 0.
} box_tree_node;

typedef struct box_tree {
    ARRAY(box_tree_node) nodes; ///< In depth-first order, so that a search needs no stack.
    uint32_t *order;            ///< The indices of the items, leaf by leaf.
} box_tree;

/// Fills a zeroed tree with the items 0 to `count - 1`. It keeps no pointer to `boxes`. False if memory runs
/// out, and the tree must be freed even then.
bool box_tree_build(const skulk_allocator *memory, box_tree *tree, const box3 *boxes, uint32_t count);

void box_tree_free(const skulk_allocator *memory, box_tree *tree);

/// Visits each item whose box the segment meets, and some near it, until `visit` returns false. Returns how
/// many nodes it tested, as a measure of its work.
uint32_t box_tree_along(const box_tree *tree, vec3 from, vec3 to, bool (*visit)(void *user, uint32_t item),
                        void *user);

#endif
