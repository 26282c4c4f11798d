// A fixed tree of boxes in space, for finding what lies near a segment.
#ifndef SKULK_NAV_BOXTREE_H
#define SKULK_NAV_BOXTREE_H

#include "nav/space.h"

typedef struct boxtree_node {
    nav_box box;
    uint32_t skip;         ///< The next node that is not below this one.
    uint32_t first, count; ///< In `order`. Only leaves have a count.
} boxtree_node;

typedef struct boxtree {
    ARRAY(boxtree_node) nodes; ///< Each is followed by its children.
    uint32_t *order;
} boxtree;

/// Fills a zeroed tree. Free it even if this fails.
bool boxtree_build(const skulk_allocator *memory, boxtree *tree, const nav_box *boxes, uint32_t count);
void boxtree_free(const skulk_allocator *memory, boxtree *tree);

/// Visits each item whose box the segment meets, and some near it, until `visit` returns false. Returns how
/// many nodes it looked at.
uint32_t boxtree_along(const boxtree *tree, vec3 from, vec3 to, bool (*visit)(void *user, uint32_t item),
                       void *user);

#endif
