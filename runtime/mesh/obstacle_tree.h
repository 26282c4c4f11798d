// Finds the obstacles near a box, in a time that hardly grows with their number.
//
// It is a bounding-volume tree in the form of a binary trie, whose keys are the Morton codes of the
// obstacles' centres. So its shape depends on which obstacles it holds, and not on the order in which they
// came.
#ifndef SKULK_MESH_OBSTACLE_TREE_H
#define SKULK_MESH_OBSTACLE_TREE_H

#include "mesh/obstacle.h"

/// A key is 32 bits of Morton code, then the obstacle's hash, and then its id.
enum { OBSTACLE_PLACE_BITS = 96, OBSTACLE_KEY_BITS = OBSTACLE_PLACE_BITS + 64 };

typedef struct obstacle_tree_node {
    ibox box;
    const obstacle *obstacle; ///< NULL unless this is a leaf.
    uint32_t children[2];     ///< In an unused node, the first is the next unused one.
    uint32_t bit;             ///< The first in which the keys of the two children differ.
} obstacle_tree_node;

/// It points at obstacles that its owner keeps alive. A zeroed one is empty.
typedef struct obstacle_tree {
    ARRAY(obstacle_tree_node) nodes;
    uint32_t count;        ///< Of obstacles.
    uint32_t root;         ///< It means nothing if there are none.
    uint32_t unused_count; ///< Of nodes.
    uint32_t first_unused;
} obstacle_tree;

void obstacle_tree_free(const skulk_allocator *memory, obstacle_tree *tree);
void obstacle_tree_clear(obstacle_tree *tree);

/// Makes room for `count` obstacles in all. False if memory runs out.
bool obstacle_tree_reserve(const skulk_allocator *memory, obstacle_tree *tree, uint32_t count);
/// There must be room, and no other obstacle with its id.
void obstacle_tree_add(obstacle_tree *tree, const obstacle *obstacle);
/// The tree must hold it.
void obstacle_tree_remove(obstacle_tree *tree, const obstacle *obstacle);

/// Iterates over the obstacles whose boxes meet a box. Of several copies it gives only the first.
typedef struct obstacle_cursor {
    const obstacle_tree *tree;
    ibox box;
    uint32_t visited; ///< How many nodes it has tested.
    uint32_t depth;
    uint32_t stack[OBSTACLE_PLACE_BITS + 1];
} obstacle_cursor;

/// Starts a cursor. It holds nothing that needs freeing.
void obstacles_in_box(obstacle_cursor *cursor, const obstacle_tree *tree, ibox box);
/// NULL when there are no more.
const obstacle *next_obstacle(obstacle_cursor *cursor);

#endif
