// Builds and searches the k-d tree of moving bodies.
#include "sense/kd_tree.h"

enum {
    LEAF_SIZE = 6,     // A subtree of at most this many entries is not divided.
    USUAL_VISITS = 12, // About how many entries a search of a fresh tree visits.
    BUILD_COST = 8     // What a build costs for each entry, in visits.
};

// A box is tested a little generously, so that rounding never hides a body that is in range.
#define BOX_TOLERANCE 1e-9

typedef struct subtree {
    kd_entry *entries;
    uint32_t count;
    vec2 low, high;
} subtree;

// Members.

bool kd_tree_add(const skulk_allocator *memory, kd_tree *tree, uint32_t *entry_of_slot, uint32_t slot) {
    if (!array_push(memory, &tree->entries, (kd_entry){.slot = slot})) return false;

    entry_of_slot[slot] = tree->entries.count - 1;
    return true;
}

// Drops the entries of removed bodies. That shifts the others, so none of them counts as built afterwards.
static void compact(kd_tree *tree, uint32_t *entry_of_slot) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tree->entries.count; i++) {
        kd_entry entry = tree->entries.items[i];
        if (entry.slot == NONE) continue;

        entry_of_slot[entry.slot] = kept;
        tree->entries.items[kept++] = entry;
    }
    ASSERT(kept + tree->removed_count == tree->entries.count);

    tree->entries.count = kept;
    tree->built_count = 0;
    tree->removed_count = 0;
}

void kd_tree_remove(kd_tree *tree, uint32_t *entry_of_slot, uint32_t index) {
    ASSERT(index < tree->entries.count && tree->entries.items[index].slot != NONE);

    tree->entries.items[index].slot = NONE;
    tree->removed_count++;
    if (tree->removed_count > tree->entries.count / 2) compact(tree, entry_of_slot);
}

// Building.

static double coordinate(vec2 point, bool is_y) { return is_y ? point.y : point.x; }

// Hoare's selection: puts the median in the middle, with none greater before it and none less after it.
static void select_median(kd_entry *entries, int32_t count, bool by_y) {
    random_stream pivots = {(uint64_t)count};
    int32_t low = 0;
    int32_t high = count - 1;

    while (low < high) {
        int32_t pivot_index = low + (int32_t)(random_bits(&pivots) % (uint32_t)(high - low + 1));
        double pivot = coordinate(entries[pivot_index].position, by_y);

        // Partition the range round the pivot.
        int32_t left = low;
        int32_t right = high;
        while (left <= right) {
            while (coordinate(entries[left].position, by_y) < pivot) left++;
            while (coordinate(entries[right].position, by_y) > pivot) right--;
            if (left > right) break;

            kd_entry swapped = entries[left];
            entries[left++] = entries[right];
            entries[right--] = swapped;
        }

        // Go on in the part that holds the middle.
        if (right < count / 2) low = left;
        if (left > count / 2) high = right;
    }
}

static subtree child_of(subtree parent, bool is_upper) {
    uint32_t middle = parent.count / 2;
    const kd_entry *root = &parent.entries[middle];

    subtree child = parent;
    child.entries += is_upper ? middle + 1 : 0;
    child.count = is_upper ? parent.count - middle - 1 : middle;

    vec2 *cut_corner = is_upper ? &child.low : &child.high;
    if (root->splits_y)
        cut_corner->y = root->position.y;
    else
        cut_corner->x = root->position.x;
    return child;
}

static void build_subtree(subtree part) {
    if (part.count <= LEAF_SIZE) return;

    // Divide the longer side of the box.
    bool splits_y = part.high.y - part.low.y > part.high.x - part.low.x;
    select_median(part.entries, (int32_t)part.count, splits_y);
    part.entries[part.count / 2].splits_y = splits_y;

    build_subtree(child_of(part, false));
    build_subtree(child_of(part, true));
}

static void build(kd_tree *tree, uint32_t *entry_of_slot, const crowd *crowd) {
    compact(tree, entry_of_slot);
    kd_entry *entries = tree->entries.items;
    uint32_t count = tree->entries.count;

    vec2 low = {INFINITY, INFINITY};
    vec2 high = {-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < count; i++) {
        vec2 position = plan(crowd_position(crowd, entries[i].slot));
        entries[i].position = position;
        low = (vec2){lesser(low.x, position.x), lesser(low.y, position.y)};
        high = (vec2){greater(high.x, position.x), greater(high.y, position.y)};
    }

    build_subtree((subtree){entries, count, low, high});
    for (uint32_t i = 0; i < count; i++) entry_of_slot[entries[i].slot] = i;

    tree->built_count = count;
    tree->low = low;
    tree->high = high;
    tree->wasted_visits = 0;

    double present_reading;
    crowd_odometer_peek(crowd, &tree->built_at, &present_reading);
}

// Searching.

typedef struct traversal {
    const kd_search *search;
    const crowd *crowd;
    double drift; // No body is further than this from where the tree has it.
    uint32_t visits;
} traversal;

static void visit_entry(traversal *traversal, const kd_entry *entry) {
    traversal->visits++;
    if (entry->slot == NONE) return;

    const kd_search *search = traversal->search;
    double distance = vec2_distance(plan(crowd_position(traversal->crowd, entry->slot)), search->centre);
    if (distance <= search->range) search->visit(search->user, entry->slot, distance);
}

// Whether a body that was in this box at the last build can be in range now.
static bool may_be_in_range(const traversal *traversal, vec2 low, vec2 high) {
    vec2 centre = traversal->search->centre;
    vec2 nearest = {clamp(centre.x, low.x, high.x), clamp(centre.y, low.y, high.y)};
    vec2 gap = vec2_sub(centre, nearest);

    double reach = traversal->search->range + traversal->drift;
    return vec2_dot(gap, gap) <= reach * reach * (1 + BOX_TOLERANCE);
}

static void visit_subtree(traversal *traversal, subtree part) {
    if (!may_be_in_range(traversal, part.low, part.high)) return;

    if (part.count <= LEAF_SIZE) {
        for (uint32_t i = 0; i < part.count; i++) {
            const kd_entry *entry = &part.entries[i];
            if (may_be_in_range(traversal, entry->position, entry->position)) visit_entry(traversal, entry);
        }
        return;
    }

    // The side that holds the centre comes first, since what it finds may narrow the range.
    const kd_entry *root = &part.entries[part.count / 2];
    double split = coordinate(root->position, root->splits_y);
    bool centre_is_upper = coordinate(traversal->search->centre, root->splits_y) > split;

    visit_subtree(traversal, child_of(part, centre_is_upper));
    if (may_be_in_range(traversal, root->position, root->position)) visit_entry(traversal, root);
    visit_subtree(traversal, child_of(part, !centre_is_upper));
}

void kd_tree_search(kd_tree *tree, uint32_t *entry_of_slot, const crowd *crowd, const kd_search *search) {
    if (tree->wasted_visits > (uint64_t)BUILD_COST * tree->entries.count) build(tree, entry_of_slot, crowd);
    ASSERT(tree->built_count <= tree->entries.count);

    traversal traversal = {.search = search, .crowd = crowd};
    if (tree->built_count > 0) {
        double last_reading;
        double present_reading;
        crowd_odometer_peek(crowd, &last_reading, &present_reading);
        traversal.drift = present_reading - tree->built_at;

        visit_subtree(&traversal, (subtree){tree->entries.items, tree->built_count, tree->low, tree->high});
    }
    for (uint32_t i = tree->built_count; i < tree->entries.count; i++)
        visit_entry(&traversal, &tree->entries.items[i]);

    // Extra visits count as waste only if a build could have saved them.
    bool has_new_members = tree->built_count < tree->entries.count;
    bool is_stale = traversal.drift > 0 || tree->removed_count > 0 || has_new_members;
    if (is_stale && traversal.visits > USUAL_VISITS) tree->wasted_visits += traversal.visits - USUAL_VISITS;
}
