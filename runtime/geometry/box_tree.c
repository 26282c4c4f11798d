#include "geometry/box_tree.h"

#include "base/sort.h"

enum { LEAF_ITEMS = 4, AXIS_BITS = 21 };

/// Puts two zero bits between each of the low 21.
static uint64_t spread(uint64_t x) {
    x = (x | x << 32) & 0x1f00000000ffffU;
    x = (x | x << 16) & 0x1f0000ff0000ffU;
    x = (x | x << 8) & 0x100f00f00f00f00fU;
    x = (x | x << 4) & 0x10c30c30c30c30c3U;
    return (x | x << 2) & 0x1249249249249249U;
}

/// The place of a box's low corner along a Z-order curve through `all`.
static uint64_t curve_key(box3 all, box3 box) {
    double size = greater(greater(all.high.x - all.low.x, all.high.y - all.low.y), all.high.z - all.low.z);
    double scale = ((1 << AXIS_BITS) - 1) / greater(size, 1e-100);
    return spread((uint64_t)((box.low.x - all.low.x) * scale)) << 2 |
           spread((uint64_t)((box.low.y - all.low.y) * scale)) << 1 |
           spread((uint64_t)((box.low.z - all.low.z) * scale));
}

/// Where the highest bit in which the keys differ turns to 1; the middle, if they are all equal.
static uint32_t divide(const sort_item *items, uint32_t first, uint32_t count) {
    uint64_t differ = items[first].key ^ items[first + count - 1].key;
    if (differ == 0) return count / 2;
    while (differ & (differ - 1)) differ &= differ - 1;
    uint32_t low = 0;
    while (!(items[first + low].key & differ)) low++;
    return low;
}

static bool add_node(const skulk_allocator *memory, box_tree *tree, const box3 *boxes, const sort_item *items,
                     uint32_t first, uint32_t count) {
    uint32_t id = tree->nodes.count;
    box_tree_node node = {EMPTY_BOX3, 0, first, count <= LEAF_ITEMS ? count : 0};
    if (!array_push(memory, &tree->nodes, node)) return false;
    for (uint32_t i = first; i < first + node.count; i++) {
        tree->order[i] = items[i].index;
        node.box = box3_with(box3_with(node.box, boxes[items[i].index].low), boxes[items[i].index].high);
    }
    if (node.count == 0) {
        uint32_t low = divide(items, first, count);
        if (!add_node(memory, tree, boxes, items, first, low) ||
            !add_node(memory, tree, boxes, items, first + low, count - low))
            return false;
        const box_tree_node *left = &tree->nodes.items[id + 1], *right = &tree->nodes.items[left->skip];
        node.box = box3_with(box3_with(left->box, right->box.low), right->box.high);
    }
    node.skip = tree->nodes.count;
    tree->nodes.items[id] = node;
    return true;
}

bool box_tree_build(const skulk_allocator *memory, box_tree *tree, const box3 *boxes, uint32_t count) {
    if (count == 0) return true;
    box3 all = EMPTY_BOX3;
    for (uint32_t i = 0; i < count; i++) all = box3_with(all, boxes[i].low);
    sort_item *items = memory_take(memory, count, 2 * sizeof *items);
    tree->order = memory_take(memory, count, sizeof *tree->order);
    bool built = items && tree->order;
    if (built) {
        for (uint32_t i = 0; i < count; i++) items[i] = (sort_item){curve_key(all, boxes[i]), i};
        sort_items(items, items + count, count);
        built = add_node(memory, tree, boxes, items, 0, count);
    }
    memory_free(memory, items);
    return built;
}

void box_tree_free(const skulk_allocator *memory, box_tree *tree) {
    array_free(memory, &tree->nodes);
    memory_free(memory, tree->order);
    tree->order = NULL;
}

/// Narrows the shares of a segment, from `enter` to `leave`, to those between two planes.
static void narrow(double low, double high, double from, double inverse, double *enter, double *leave) {
    double a = (low - from) * inverse, b = (high - from) * inverse;
    *enter = greater(*enter, lesser(a, b));
    *leave = lesser(*leave, greater(a, b));
}

static double inverse_of(double x) { return fabs(x) > 1e-200 ? 1 / x : 1e200; }

uint32_t box_tree_along(const box_tree *tree, vec3 from, vec3 to, bool (*visit)(void *user, uint32_t item),
                        void *user) {
    vec3 inverse = {inverse_of(to.x - from.x), inverse_of(to.y - from.y), inverse_of(to.z - from.z)};
    uint32_t looks = 0;
    for (uint32_t id = 0; id < tree->nodes.count; looks++) {
        const box_tree_node *node = &tree->nodes.items[id];
        double enter = 0, leave = 1;
        narrow(node->box.low.x, node->box.high.x, from.x, inverse.x, &enter, &leave);
        narrow(node->box.low.y, node->box.high.y, from.y, inverse.y, &enter, &leave);
        narrow(node->box.low.z, node->box.high.z, from.z, inverse.z, &enter, &leave);
        if (enter > leave) {
            id = node->skip;
            continue;
        }
        for (uint32_t i = 0; i < node->count; i++)
            if (!visit(user, tree->order[node->first + i])) return looks;
        id++;
    }
    return looks;
}
