#include "sense/group.h"

enum { LEAF_SIZE = 6, USUAL_VISITS = 12, BUILD_COST = 8 };

bool group_join(const skulk_allocator *memory, group *members, uint32_t *places, uint32_t slot) {
    if (!array_push(memory, &members->entries, (group_entry){.slot = slot})) return false;
    places[slot] = members->entries.count - 1;
    return true;
}

// Closes the gaps, which leaves no tree.
static void compact(group *members, uint32_t *places) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < members->entries.count; i++) {
        group_entry entry = members->entries.items[i];
        if (entry.slot == NONE) continue;
        places[entry.slot] = count;
        members->entries.items[count++] = entry;
    }
    members->entries.count = count;
    members->tree_size = members->left = 0;
}

void group_leave(group *members, uint32_t *places, uint32_t place) {
    members->entries.items[place].slot = NONE;
    if (++members->left > members->entries.count / 2) compact(members, places);
}

static double along(const group_entry *entry, bool y) { return y ? entry->at.y : entry->at.x; }

// Hoare's selection: puts the median in the middle, with none greater before it and none less after it.
static void select_median(group_entry *entries, int32_t count, bool y) {
    random_stream pivots = {(uint64_t)count};
    for (int32_t low = 0, high = count - 1; low < high;) {
        double pivot = along(&entries[low + (int32_t)(random_bits(&pivots) % (uint32_t)(high - low + 1))], y);
        int32_t i = low, j = high;
        while (i <= j) {
            while (along(&entries[i], y) < pivot) i++;
            while (along(&entries[j], y) > pivot) j--;
            if (i > j) break;
            group_entry held = entries[i];
            entries[i++] = entries[j];
            entries[j--] = held;
        }
        if (j < count / 2) low = i;
        if (i > count / 2) high = j;
    }
}

typedef struct branch {
    group_entry *entries;
    uint32_t count;
    vec2 low, high;
} branch;

static branch half_of(branch whole, bool upper) {
    uint32_t middle = whole.count / 2;
    const group_entry *split = &whole.entries[middle];
    vec2 *side = upper ? &whole.low : &whole.high;
    *(split->splits_y ? &side->y : &side->x) = along(split, split->splits_y);
    whole.entries += upper ? middle + 1 : 0;
    whole.count = upper ? whole.count - middle - 1 : middle;
    return whole;
}

static void build_branch(branch tree) {
    if (tree.count <= LEAF_SIZE) return;
    bool y = tree.high.y - tree.low.y > tree.high.x - tree.low.x;
    select_median(tree.entries, (int32_t)tree.count, y);
    tree.entries[tree.count / 2].splits_y = y;
    build_branch(half_of(tree, false));
    build_branch(half_of(tree, true));
}

static void build(group *members, uint32_t *places, crowd *bodies) {
    compact(members, places);
    vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    group_entry *entries = members->entries.items;
    for (uint32_t i = 0; i < members->entries.count; i++) {
        vec2 at = entries[i].at = plan(crowd_position(bodies, entries[i].slot));
        low = (vec2){lesser(low.x, at.x), lesser(low.y, at.y)};
        high = (vec2){greater(high.x, at.x), greater(high.y, at.y)};
    }
    build_branch((branch){entries, members->entries.count, low, high});
    for (uint32_t i = 0; i < members->entries.count; i++) places[entries[i].slot] = i;
    members->tree_size = members->entries.count;
    members->low = low;
    members->high = high;
    double now;
    crowd_odometer_peek(bodies, &members->built_at, &now);
    members->wasted = 0;
}

typedef struct walk {
    group_search *search;
    const crowd *bodies;
    double drift;
    uint32_t visits;
} walk;

static void visit_entry(walk *w, const group_entry *entry) {
    w->visits++;
    if (entry->slot == NONE) return;
    double distance = vec2_distance(plan(crowd_position(w->bodies, entry->slot)), w->search->centre);
    if (distance <= w->search->range) w->search->visit(w->search, entry->slot, distance);
}

static bool may_reach(const walk *w, vec2 low, vec2 high) {
    vec2 centre = w->search->centre;
    vec2 gap = vec2_sub(centre, (vec2){clamp(centre.x, low.x, high.x), clamp(centre.y, low.y, high.y)});
    double reach = w->search->range + w->drift;
    return vec2_dot(gap, gap) <= reach * reach * (1 + 1e-9);
}

static void visit_branch(walk *w, branch tree) {
    if (!may_reach(w, tree.low, tree.high)) return;
    if (tree.count <= LEAF_SIZE) {
        for (uint32_t i = 0; i < tree.count; i++)
            if (may_reach(w, tree.entries[i].at, tree.entries[i].at)) visit_entry(w, &tree.entries[i]);
        return;
    }
    const group_entry *split = &tree.entries[tree.count / 2];
    bool upper =
        (split->splits_y ? w->search->centre.y : w->search->centre.x) > along(split, split->splits_y);
    visit_branch(w, half_of(tree, upper));
    if (may_reach(w, split->at, split->at)) visit_entry(w, split);
    visit_branch(w, half_of(tree, !upper));
}

void group_find(group *members, uint32_t *places, crowd *bodies, group_search *search) {
    if (members->wasted > (uint64_t)BUILD_COST * members->entries.count) build(members, places, bodies);
    walk w = {.search = search, .bodies = bodies};
    if (members->tree_size > 0) {
        double last_read, now;
        crowd_odometer_peek(bodies, &last_read, &now);
        w.drift = now - members->built_at;
        visit_branch(&w, (branch){members->entries.items, members->tree_size, members->low, members->high});
    }
    for (uint32_t i = members->tree_size; i < members->entries.count; i++)
        visit_entry(&w, &members->entries.items[i]);
    bool stale = w.drift > 0 || members->left > 0 || members->tree_size < members->entries.count;
    if (stale && w.visits > USUAL_VISITS) members->wasted += w.visits - USUAL_VISITS;
}
