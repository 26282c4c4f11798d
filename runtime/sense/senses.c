// Keeps agents in a k-d tree for each tag, and answers questions of range and sight from those trees.
#include "sense/senses.h"

// Both ends of a line of sight are this far up their bodies, so that walls hide two agents from each other
// alike.
#define EYE_LEVEL 0.75

// A body on the very edge of a field of view is inside it, whatever the rounding.
#define FOV_TOLERANCE 1e-9

// Where a tag's two trees are, from the first.
enum { TREE_OF_BODIES, TREE_OF_BODILESS, TREES_PER_TAG };

void senses_init(senses *senses, const skulk_allocator *memory, const nav *nav, const crowd *crowd,
                 host_sight host_sight) {
    *senses = (struct senses){.memory = memory, .nav = nav, .crowd = crowd, .host_sight = host_sight};
}

void senses_free(senses *senses) {
    const skulk_allocator *memory = senses->memory;

    for (uint32_t i = 0; i < senses->tag_trees.count; i++)
        array_free(memory, &senses->tag_trees.items[i].entries);
    array_free(memory, &senses->tag_trees);
    map_free(memory, &senses->first_tree_of_tag);
    array_free(memory, &senses->tag_entry_of_slot);

    array_free(memory, &senses->all_bodies.entries);
    array_free(memory, &senses->body_entry_of_slot);

    array_free(memory, &senses->agents);
    array_free(memory, &senses->found);
    array_free(memory, &senses->sort_space);
}

void senses_set_nav(senses *senses, const nav *nav) { senses->nav = nav; }

// The tree of all bodies.

static bool add_to_all_bodies(senses *senses, uint32_t slot) {
    if (!array_reserve(senses->memory, &senses->body_entry_of_slot, senses->agents.count)) return false;
    return kd_tree_add(senses->memory, &senses->all_bodies, senses->body_entry_of_slot.items, slot);
}

static bool gather_all_bodies(senses *senses) {
    if (senses->has_all_bodies) return true;

    // An earlier attempt may have run out of memory part of the way through.
    senses->all_bodies.entries.count = 0;
    for (uint32_t slot = 0; slot < senses->agents.count; slot++) {
        if (!senses->agents.items[slot].has_body) continue;
        if (!add_to_all_bodies(senses, slot)) return false;
    }

    senses->has_all_bodies = true;
    return true;
}

// The trees of tags.

// A map has no key 0, and a name's id can be 0.
static uint64_t key_of_tag(uint32_t tag) { return (uint64_t)tag + 1; }

// The index of the first of a tag's trees, or NONE if no agent has ever had the tag.
static uint32_t find_tag_trees(const senses *senses, uint32_t tag) {
    const map_value *first = map_find(&senses->first_tree_of_tag, key_of_tag(tag));
    return first ? first->number : NONE;
}

// The same, but makes the trees if need be. NONE if memory runs out.
static uint32_t find_or_add_tag_trees(senses *senses, uint32_t tag) {
    uint32_t first = find_tag_trees(senses, tag);
    if (first != NONE) return first;

    first = senses->tag_trees.count;
    if (!array_reserve(senses->memory, &senses->tag_trees, first + TREES_PER_TAG)) return NONE;
    map_value *entry = map_put(senses->memory, &senses->first_tree_of_tag, key_of_tag(tag));
    if (!entry) return NONE;

    entry->number = first;
    for (int i = 0; i < TREES_PER_TAG; i++) senses->tag_trees.items[senses->tag_trees.count++] = (kd_tree){0};
    return first;
}

// Agents.

bool senses_add(senses *senses, uint32_t slot, uint64_t serial, bool has_body) {
    size_t slot_count = (size_t)slot + 1;
    if (!array_reserve(senses->memory, &senses->agents, slot_count)) return false;
    if (!array_reserve(senses->memory, &senses->tag_entry_of_slot, slot_count)) return false;
    while (senses->agents.count < slot_count)
        senses->agents.items[senses->agents.count++] = (sensed_agent){0};
    ASSERT(serial != 0 && senses->agents.items[slot].serial == 0);

    bool joins_all_bodies = has_body && senses->has_all_bodies;
    if (joins_all_bodies && !add_to_all_bodies(senses, slot)) return false;

    senses->agents.items[slot] =
        (sensed_agent){.serial = serial, .tree = NONE, .claimant = NONE, .has_body = has_body};
    return true;
}

void senses_remove(senses *senses, uint32_t slot) {
    ASSERT(senses_claimant(senses, slot) == NONE);
    senses_set_tag(senses, slot, NONE);

    if (senses->agents.items[slot].has_body && senses->has_all_bodies) {
        uint32_t *entry_of_slot = senses->body_entry_of_slot.items;
        kd_tree_remove(&senses->all_bodies, entry_of_slot, entry_of_slot[slot]);
    }
    senses->agents.items[slot] = (sensed_agent){0};
}

bool senses_set_tag(senses *senses, uint32_t slot, uint32_t tag) {
    ASSERT(slot < senses->agents.count && senses->agents.items[slot].serial != 0);
    sensed_agent *agent = &senses->agents.items[slot];
    uint32_t *entry_of_slot = senses->tag_entry_of_slot.items;
    uint32_t old_entry = agent->tree == NONE ? NONE : entry_of_slot[slot];

    // Join the new tree before leaving the old one, since only joining can fail.
    uint32_t tree = NONE;
    if (tag != NONE) {
        uint32_t first = find_or_add_tag_trees(senses, tag);
        if (first == NONE) return false;

        tree = first + (agent->has_body ? TREE_OF_BODIES : TREE_OF_BODILESS);
        if (tree == agent->tree) return true;
        if (!kd_tree_add(senses->memory, &senses->tag_trees.items[tree], entry_of_slot, slot)) return false;
    }

    if (old_entry != NONE) kd_tree_remove(&senses->tag_trees.items[agent->tree], entry_of_slot, old_entry);
    agent->tree = tree;
    return true;
}

// Sight.

body_axis senses_body_axis(const senses *senses, uint32_t slot) {
    ASSERT(slot < senses->agents.count && senses->agents.items[slot].has_body);
    return (body_axis){crowd_position(senses->crowd, slot), crowd_traits(senses->crowd, slot)->height};
}

static bool is_outside_fov(const senses *senses, uint32_t slot, double fov_cosine, vec2 direction) {
    if (fov_cosine <= FOV_COSINE_ALL_ROUND) return false;

    vec2 facing = crowd_facing(senses->crowd, slot);
    return vec2_dot(direction, facing) < (fov_cosine - FOV_TOLERANCE) * vec2_length(direction);
}

bool senses_can_see(const senses *senses, uint32_t slot, double fov_cosine, uint32_t other) {
    body_axis from = senses_body_axis(senses, slot);
    body_axis to = senses_body_axis(senses, other);
    if (is_outside_fov(senses, slot, fov_cosine, vec2_sub(plan(to.feet), plan(from.feet)))) return false;

    double from_eye = from.height * EYE_LEVEL;
    double to_eye = to.height * EYE_LEVEL;
    const host_sight *host = &senses->host_sight;
    if (!host->is_clear) return nav_sight(senses->nav, from.feet, from_eye, to.feet, to_eye, NULL);

    vec3 start = {from.feet.x, from.feet.y, from.feet.z + from_eye};
    vec3 end = {to.feet.x, to.feet.y, to.feet.z + to_eye};
    return host->is_clear(host->user, start, end);
}

// The nearest body.

typedef struct nearest_search {
    kd_search tree_search;
    const senses *senses;
    const nearest_query *query;

    uint32_t best; // The best match so far, or NONE.
    double best_distance;
    double closest; // The distance from above to the closest body so far, whether it matches or not.
} nearest_search;

static bool beats_best(const nearest_search *search, uint32_t slot, double distance) {
    if (search->best == NONE) return range_includes(search->query->range, distance);
    if (distance != search->best_distance) return distance < search->best_distance;

    const sensed_agent *agents = search->senses->agents.items;
    return agents[slot].serial < agents[search->best].serial;
}

static void consider_nearest(void *user, uint32_t slot, double distance_from_above) {
    nearest_search *search = user;
    const senses *senses = search->senses;
    const nearest_query *query = search->query;
    if (slot == query->slot) return;

    // Until there is a match, the search also looks for the closest body out of range, which sets the slack.
    search->closest = lesser(search->closest, distance_from_above);
    if (search->best == NONE)
        search->tree_search.range = greater(search->closest, range_outer_bound(query->range));
    if (!range_includes(query->range, distance_from_above)) return;

    uint32_t claimant = senses_claimant(senses, slot);
    bool is_claimed_by_another = claimant != NONE && claimant != query->slot;
    if (query->skips_claimed && is_claimed_by_another) return;

    // Sight costs the most, so it is tested last.
    double distance = range_between(senses_body_axis(senses, query->slot), senses_body_axis(senses, slot));
    if (!beats_best(search, slot, distance)) return;
    if (query->needs_sight && !senses_can_see(senses, query->slot, query->fov_cosine, slot)) return;

    search->best = slot;
    search->best_distance = distance;
    search->tree_search.range = distance;
}

uint32_t senses_nearest(senses *senses, const nearest_query *query, double *slack) {
    nearest_search search = {.senses = senses, .query = query, .best = NONE, .closest = INFINITY};
    search.tree_search = (kd_search){.centre = plan(crowd_position(senses->crowd, query->slot)),
                                     .range = INFINITY,
                                     .visit = consider_nearest,
                                     .user = &search};

    uint32_t first = find_tag_trees(senses, query->tag);
    if (first != NONE) {
        kd_tree *tree = &senses->tag_trees.items[first + TREE_OF_BODIES];
        kd_tree_search(tree, senses->tag_entry_of_slot.items, senses->crowd, &search.tree_search);
    }

    bool is_alone = search.closest == INFINITY;
    *slack = is_alone ? INFINITY : greater(0, search.closest - range_outer_bound(query->range));
    return search.best;
}

// Lists.

// Empties the list, and makes room to add and sort `most` agents.
static bool begin_list(senses *senses, size_t most) {
    senses->found.count = 0;
    if (!array_reserve(senses->memory, &senses->found, most)) return false;
    return array_reserve(senses->memory, &senses->sort_space, most);
}

// The key is the agent's serial, so a sort gives the order of spawning.
static void add_to_list(senses *senses, uint32_t slot) {
    ASSERT(senses->found.count < senses->found.capacity);
    senses->found.items[senses->found.count++] = (sort_item){senses->agents.items[slot].serial, slot};
}

static void sort_list(senses *senses) {
    sort_items(senses->found.items, senses->sort_space.items, senses->found.count);
}

typedef struct within_search {
    senses *senses;
    vec3 point;
    double range;
} within_search;

static double distance_to_body(const within_search *search, uint32_t slot) {
    return range_to_point(senses_body_axis(search->senses, slot), search->point);
}

static void consider_within(void *user, uint32_t slot, double distance_from_above) {
    (void)distance_from_above;
    within_search *search = user;
    if (range_includes(search->range, distance_to_body(search, slot))) add_to_list(search->senses, slot);
}

static bool list_within_tree(within_search *search, kd_tree *tree, uint32_t *entry_of_slot) {
    senses *senses = search->senses;
    if (!begin_list(senses, tree->entries.count)) return false;

    kd_search tree_search = {.centre = plan(search->point),
                             .range = range_outer_bound(search->range),
                             .visit = consider_within,
                             .user = search};
    kd_tree_search(tree, entry_of_slot, senses->crowd, &tree_search);

    // Sort by serial and then by distance. The sort is stable, so the older of two equals comes first.
    sort_list(senses);
    for (uint32_t i = 0; i < senses->found.count; i++) {
        sort_item *item = &senses->found.items[i];
        item->key = sort_key(distance_to_body(search, item->index));
    }
    sort_list(senses);
    return true;
}

bool senses_list_within(senses *senses, vec3 point, double range, uint32_t tag) {
    within_search search = {senses, point, range};
    if (tag == NONE) {
        if (!gather_all_bodies(senses)) return false;
        return list_within_tree(&search, &senses->all_bodies, senses->body_entry_of_slot.items);
    }

    uint32_t first = find_tag_trees(senses, tag);
    if (first == NONE) return begin_list(senses, 0);

    kd_tree *tree = &senses->tag_trees.items[first + TREE_OF_BODIES];
    return list_within_tree(&search, tree, senses->tag_entry_of_slot.items);
}

bool senses_list_tagged(senses *senses, uint32_t tag) {
    uint32_t first = find_tag_trees(senses, tag);
    if (first == NONE) return begin_list(senses, 0);

    const kd_tree *trees = &senses->tag_trees.items[first];
    size_t most = (size_t)trees[TREE_OF_BODIES].entries.count + trees[TREE_OF_BODILESS].entries.count;
    if (!begin_list(senses, most)) return false;

    for (const kd_tree *tree = trees; tree < trees + TREES_PER_TAG; tree++) {
        for (uint32_t i = 0; i < tree->entries.count; i++) {
            uint32_t slot = tree->entries.items[i].slot;
            if (slot != NONE) add_to_list(senses, slot);
        }
    }
    sort_list(senses);
    return true;
}

bool senses_list_all(senses *senses) {
    if (!begin_list(senses, senses->agents.count)) return false;

    for (uint32_t slot = 0; slot < senses->agents.count; slot++)
        if (senses->agents.items[slot].serial != 0) add_to_list(senses, slot);
    sort_list(senses);
    return true;
}
