// A crit-bit tree of obstacles, with a bounding box at each node.
#include "mesh/obstacle_tree.h"

enum { MORTON_BITS = 32 };

typedef struct obstacle_key {
    uint32_t morton;
    uint64_t hash;
    uint64_t id;
} obstacle_key;

/// Puts a zero before each of the low 16 bits.
static uint32_t spread_bits(uint32_t bits) {
    bits = (bits | bits << 8) & 0x00ff00ffU;
    bits = (bits | bits << 4) & 0x0f0f0f0fU;
    bits = (bits | bits << 2) & 0x33333333U;
    return (bits | bits << 1) & 0x55555555U;
}

/// The middle of a range of the lattice, in 16 bits.
static uint32_t coarse_middle(int32_t low, int32_t high) {
    return (uint32_t)(((int64_t)low + high + 4 * (int64_t)LATTICE_REACH) >> 16) & UINT16_MAX;
}

static obstacle_key key_of(const obstacle *obstacle) {
    ibox box = obstacle->box;
    uint32_t x = spread_bits(coarse_middle(box.low.x, box.high.x));
    uint32_t y = spread_bits(coarse_middle(box.low.y, box.high.y));
    return (obstacle_key){x << 1 | y, obstacle->hash, obstacle->id};
}

/// Bit 0 is the most significant.
static uint32_t key_bit(obstacle_key key, uint32_t bit) {
    if (bit < MORTON_BITS) return key.morton >> (MORTON_BITS - 1 - bit) & 1;
    if (bit < OBSTACLE_PLACE_BITS) return (uint32_t)(key.hash >> (OBSTACLE_PLACE_BITS - 1 - bit) & 1);
    return (uint32_t)(key.id >> (OBSTACLE_KEY_BITS - 1 - bit) & 1);
}

void obstacle_tree_free(const skulk_allocator *memory, obstacle_tree *tree) {
    array_free(memory, &tree->nodes);
    obstacle_tree_clear(tree);
}

void obstacle_tree_clear(obstacle_tree *tree) {
    tree->nodes.count = 0;
    tree->count = 0;
    tree->unused_count = 0;
}

bool obstacle_tree_reserve(const skulk_allocator *memory, obstacle_tree *tree, uint32_t count) {
    return array_reserve(memory, &tree->nodes, 2 * (size_t)count);
}

static uint32_t add_node(obstacle_tree *tree, obstacle_tree_node node) {
    uint32_t id = tree->first_unused;
    if (tree->unused_count > 0) {
        tree->unused_count--;
        tree->first_unused = tree->nodes.items[id].children[0];
    } else {
        ASSERT(tree->nodes.count < tree->nodes.capacity);
        id = tree->nodes.count++;
    }
    tree->nodes.items[id] = node;
    return id;
}

static void remove_node(obstacle_tree *tree, uint32_t id) {
    tree->nodes.items[id].children[0] = tree->first_unused;
    tree->first_unused = id;
    tree->unused_count++;
}

void obstacle_tree_add(obstacle_tree *tree, const obstacle *obstacle) {
    uint32_t leaf = add_node(tree, (obstacle_tree_node){.box = obstacle->box, .obstacle = obstacle});
    if (tree->count++ == 0) {
        tree->root = leaf;
        return;
    }

    // The leaf that the key leads to shares the longest prefix with it.
    obstacle_tree_node *nodes = tree->nodes.items;
    obstacle_key key = key_of(obstacle);
    uint32_t nearest = tree->root;
    while (!nodes[nearest].obstacle) nearest = nodes[nearest].children[key_bit(key, nodes[nearest].bit)];
    obstacle_key other = key_of(nodes[nearest].obstacle);
    ASSERT(other.id != key.id);
    uint32_t bit = 0;
    while (key_bit(key, bit) == key_bit(other, bit)) bit++;

    uint32_t *link = &tree->root;
    while (!nodes[*link].obstacle && nodes[*link].bit < bit) {
        nodes[*link].box = box_union(nodes[*link].box, obstacle->box);
        link = &nodes[*link].children[key_bit(key, nodes[*link].bit)];
    }

    obstacle_tree_node fork = {.box = box_union(nodes[*link].box, obstacle->box), .bit = bit};
    fork.children[key_bit(key, bit)] = leaf;
    fork.children[!key_bit(key, bit)] = *link;
    *link = add_node(tree, fork);
}

/// Removes the leaf with a key from below a node. Returns the node that takes that one's place, or NONE.
static uint32_t remove_below(obstacle_tree *tree, uint32_t id, obstacle_key key) {
    obstacle_tree_node *node = &tree->nodes.items[id];
    if (node->obstacle) {
        ASSERT(node->obstacle->id == key.id);
        remove_node(tree, id);
        return NONE;
    }

    uint32_t side = key_bit(key, node->bit);
    uint32_t child = remove_below(tree, node->children[side], key);
    uint32_t sibling = node->children[!side];
    if (child == NONE) {
        remove_node(tree, id);
        return sibling;
    }

    node->children[side] = child;
    node->box = box_union(tree->nodes.items[child].box, tree->nodes.items[sibling].box);
    return id;
}

void obstacle_tree_remove(obstacle_tree *tree, const obstacle *obstacle) {
    ASSERT(tree->count > 0);
    tree->root = remove_below(tree, tree->root, key_of(obstacle));
    tree->count--;
}

void obstacles_in_box(obstacle_cursor *cursor, const obstacle_tree *tree, ibox box) {
    cursor->tree = tree;
    cursor->box = box;
    cursor->visited = 0;
    cursor->stack[0] = tree->root;
    cursor->depth = tree->count > 0;
}

const obstacle *next_obstacle(obstacle_cursor *cursor) {
    while (cursor->depth > 0) {
        const obstacle_tree_node *node = &cursor->tree->nodes.items[cursor->stack[--cursor->depth]];
        cursor->visited++;
        if (!boxes_meet(node->box, cursor->box)) continue;
        if (node->obstacle) return node->obstacle;

        bool holds_only_copies = node->bit >= OBSTACLE_PLACE_BITS;
        if (!holds_only_copies) cursor->stack[cursor->depth++] = node->children[1];
        cursor->stack[cursor->depth++] = node->children[0];
    }
    return NULL;
}
