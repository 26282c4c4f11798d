// Builds a box tree from the items in Morton (Z-curve) order, and searches it with the slab test.
#include "geometry/box_tree.h"

#include "base/sort.h"

enum { MOST_LEAF_ITEMS = 4 };
/// The bits of each axis in a 64-bit Morton code.
enum { AXIS_BITS = 21 };

// These keep divisions finite: for items that are all at one point, and for a segment that does not move
// along some axis.
#define SMALLEST_EXTENT 1e-100
#define SMALLEST_TRAVEL 1e-200
#define LARGEST_INVERSE 1e200

/// Puts two zero bits after each of the low AXIS_BITS. Each step halves the size of the groups of bits.
static uint64_t spread_bits(uint64_t bits) {
    bits = (bits | bits << 32) & 0x1f00000000ffffU;
    bits = (bits | bits << 16) & 0x1f0000ff0000ffU;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fU;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3U;
    return (bits | bits << 2) & 0x1249249249249249U;
}

/// The Morton code of a point within `bounds`.
static uint64_t morton_code(box3 bounds, vec3 point) {
    vec3 size = vec3_sub(bounds.high, bounds.low);
    double extent = greater(greater(size.x, size.y), size.z);
    double scale = ((1 << AXIS_BITS) - 1) / greater(extent, SMALLEST_EXTENT);

    vec3 offset = vec3_sub(point, bounds.low);
    return spread_bits((uint64_t)(offset.x * scale)) << 2 | spread_bits((uint64_t)(offset.y * scale)) << 1 |
           spread_bits((uint64_t)(offset.z * scale));
}

/// How many of some sorted items go in the first child: those with a 0 in the highest bit in which their
/// codes differ, or half of them if the codes are all equal.
static uint32_t count_in_first_child(const sort_item *items, uint32_t count) {
    uint64_t bit = items[0].key ^ items[count - 1].key;
    if (bit == 0) return count / 2;
    while (bit & (bit - 1)) bit &= bit - 1;

    uint32_t zeros = 0;
    while (!(items[zeros].key & bit)) zeros++;
    return zeros;
}

static box3 box3_union(box3 a, box3 b) { return box3_with(box3_with(a, b.low), b.high); }

typedef struct tree_builder {
    const skulk_allocator *memory;
    box_tree *tree;
    const box3 *boxes;
    const sort_item *sorted; ///< The items by Morton code.
} tree_builder;

/// Appends the subtree for `count` of the sorted items, from `first` on.
static bool add_subtree(const tree_builder *builder, uint32_t first, uint32_t count) {
    box_tree *tree = builder->tree;
    uint32_t id = tree->nodes.count;
    box_tree_node node = {.box = EMPTY_BOX3, .first = first};
    if (!array_push(builder->memory, &tree->nodes, node)) return false;

    if (count <= MOST_LEAF_ITEMS) {
        node.count = count;
        for (uint32_t i = first; i < first + count; i++) {
            tree->order[i] = builder->sorted[i].index;
            node.box = box3_union(node.box, builder->boxes[tree->order[i]]);
        }
    } else {
        uint32_t in_first = count_in_first_child(builder->sorted + first, count);
        ASSERT(in_first > 0 && in_first < count);
        if (!add_subtree(builder, first, in_first)) return false;
        if (!add_subtree(builder, first + in_first, count - in_first)) return false;

        const box_tree_node *first_child = &tree->nodes.items[id + 1];
        const box_tree_node *second_child = &tree->nodes.items[first_child->skip];
        node.box = box3_union(first_child->box, second_child->box);
    }

    node.skip = tree->nodes.count;
    tree->nodes.items[id] = node;
    return true;
}

bool box_tree_build(const skulk_allocator *memory, box_tree *tree, const box3 *boxes, uint32_t count) {
    ASSERT(tree->nodes.count == 0 && !tree->order);
    if (count == 0) return true;

    // Sorting needs as much room again.
    sort_item *sorted = memory_take(memory, count, 2 * sizeof *sorted);
    tree->order = memory_take(memory, count, sizeof *tree->order);
    if (!sorted || !tree->order) {
        memory_free(memory, sorted);
        return false;
    }

    // Each item is placed by the low corner of its box.
    box3 bounds = EMPTY_BOX3;
    for (uint32_t i = 0; i < count; i++) bounds = box3_with(bounds, boxes[i].low);
    for (uint32_t i = 0; i < count; i++) sorted[i] = (sort_item){morton_code(bounds, boxes[i].low), i};
    sort_items(sorted, sorted + count, count);

    tree_builder builder = {memory, tree, boxes, sorted};
    bool built = add_subtree(&builder, 0, count);
    memory_free(memory, sorted);
    return built;
}

void box_tree_free(const skulk_allocator *memory, box_tree *tree) {
    array_free(memory, &tree->nodes);
    memory_free(memory, tree->order);
    tree->order = NULL;
}

/// A part of a segment, as fractions of its length. It is empty if `enter` is above `leave`.
typedef struct interval {
    double enter, leave;
} interval;

/// Narrows `part` to where one coordinate is between `low` and `high`. That coordinate starts at `from`, and
/// `inverse` is one over its travel.
static inline interval within_slab(interval part, double low, double high, double from, double inverse) {
    double at_low = (low - from) * inverse;
    double at_high = (high - from) * inverse;
    return (interval){greater(part.enter, lesser(at_low, at_high)),
                      lesser(part.leave, greater(at_low, at_high))};
}

static double inverse_of(double travel) {
    return fabs(travel) > SMALLEST_TRAVEL ? 1 / travel : LARGEST_INVERSE;
}

uint32_t box_tree_along(const box_tree *tree, vec3 from, vec3 to, bool (*visit)(void *user, uint32_t item),
                        void *user) {
    vec3 inverse = {inverse_of(to.x - from.x), inverse_of(to.y - from.y), inverse_of(to.z - from.z)};
    uint32_t tested = 0;

    for (uint32_t id = 0; id < tree->nodes.count; tested++) {
        const box_tree_node *node = &tree->nodes.items[id];
        interval inside = {0, 1};
        inside = within_slab(inside, node->box.low.x, node->box.high.x, from.x, inverse.x);
        inside = within_slab(inside, node->box.low.y, node->box.high.y, from.y, inverse.y);
        inside = within_slab(inside, node->box.low.z, node->box.high.z, from.z, inverse.z);
        if (inside.enter > inside.leave) {
            id = node->skip;
            continue;
        }

        for (uint32_t i = 0; i < node->count; i++)
            if (!visit(user, tree->order[node->first + i])) return tested;
        id++;
    }
    return tested;
}
