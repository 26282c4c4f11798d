// Keeps agents in a k-d tree for each tag, and answers questions of range from those trees. line_of_sight.c
// has sight.
#include "sense/senses.h"

#include "mesh/locate.h"
#include "nav/planning.h"

void senses_init(senses *senses, const skulk_allocator *memory, const nav *nav, const crowd *crowd,
                 host_sight host_sight) {
    *senses = (struct senses){.memory = memory, .nav = nav, .crowd = crowd, .host_sight = host_sight};
}

void senses_free(senses *senses) {
    const skulk_allocator *memory = senses->memory;

    for (uint32_t i = 0; i < senses->tag_groups.count; i++) {
        tag_group *group = &senses->tag_groups.items[i];
        for (int tree = 0; tree < TREES_PER_TAG; tree++) array_free(memory, &group->trees[tree].entries);
    }
    array_free(memory, &senses->tag_groups);
    array_free(memory, &senses->free_groups);
    map_free(memory, &senses->group_of_tag);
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

// NULL if no agent has the tag.
static tag_group *find_group(const senses *senses, uint32_t tag) {
    const map_value *index = map_find(&senses->group_of_tag, key_of_tag(tag));
    return index ? &senses->tag_groups.items[index->number] : NULL;
}

// The index of the tag's group, which it takes from the free ones or makes if need be. NONE if memory runs
// out.
static uint32_t obtain_group(senses *senses, uint32_t tag) {
    const map_value *found = map_find(&senses->group_of_tag, key_of_tag(tag));
    if (found) return found->number;

    // There is room for every group among the free ones, so that leaving a tag cannot fail.
    index_array *free_groups = &senses->free_groups;
    if (free_groups->count == 0) {
        if (!array_reserve(senses->memory, free_groups, senses->tag_groups.count + 1)) return NONE;
        if (!array_push(senses->memory, &senses->tag_groups, (tag_group){0})) return NONE;
        free_groups->items[free_groups->count++] = senses->tag_groups.count - 1;
    }

    map_value *entry = map_put(senses->memory, &senses->group_of_tag, key_of_tag(tag));
    if (!entry) return NONE;
    entry->number = free_groups->items[--free_groups->count];
    senses->tag_groups.items[entry->number].tag = tag;
    return entry->number;
}

static void free_group_if_empty(senses *senses, uint32_t index) {
    const tag_group *group = &senses->tag_groups.items[index];
    if (group->member_count > 0) return;

    map_remove(&senses->group_of_tag, key_of_tag(group->tag));
    senses->free_groups.items[senses->free_groups.count++] = index;
}

// Runs the search on one tree of each of the tags.
static void search_tags(senses *senses, tag_list tags, tag_tree tree, const kd_search *search) {
    for (uint32_t i = 0; i < tags.count; i++) {
        tag_group *group = find_group(senses, tags.items[i]);
        if (group)
            kd_tree_search(&group->trees[tree], senses->tag_entry_of_slot.items, senses->crowd, search);
    }
}

static size_t count_tagged(const senses *senses, tag_list tags) {
    size_t count = 0;
    for (uint32_t i = 0; i < tags.count; i++) {
        const tag_group *group = find_group(senses, tags.items[i]);
        if (group) count += group->member_count;
    }
    return count;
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
        (sensed_agent){.serial = serial, .group = NONE, .claimant = NONE, .has_body = has_body};
    return true;
}

void senses_remove(senses *senses, uint32_t slot) {
    ASSERT(senses_claimant(senses, slot) == NONE);
    senses_set_tag(senses, slot, NONE, false);

    if (senses->agents.items[slot].has_body && senses->has_all_bodies) {
        uint32_t *entry_of_slot = senses->body_entry_of_slot.items;
        kd_tree_remove(&senses->all_bodies, entry_of_slot, entry_of_slot[slot]);
    }
    senses->agents.items[slot] = (sensed_agent){0};
}

static bool join_group(senses *senses, uint32_t slot, uint32_t index, tag_tree tree) {
    tag_group *group = &senses->tag_groups.items[index];
    if (!kd_tree_add(senses->memory, &group->trees[tree], senses->tag_entry_of_slot.items, slot)) {
        free_group_if_empty(senses, index);
        return false;
    }

    group->member_count++;
    return true;
}

bool senses_set_tag(senses *senses, uint32_t slot, uint32_t tag, bool is_final) {
    ASSERT(slot < senses->agents.count && senses->agents.items[slot].serial != 0);
    sensed_agent *agent = &senses->agents.items[slot];
    uint32_t *entry_of_slot = senses->tag_entry_of_slot.items;
    uint32_t old_entry = agent->group == NONE ? NONE : entry_of_slot[slot];

    tag_tree tree = is_final ? TREE_OF_FINAL_BODIES : TREE_OF_BODIES;
    if (!agent->has_body) tree = TREE_OF_BODILESS;

    // Join the new tree before leaving the old one, since only joining can fail.
    uint32_t group = NONE;
    if (tag != NONE && (agent->has_body || !is_final)) {
        group = obtain_group(senses, tag);
        if (group == NONE) return false;
        if (group == agent->group && tree == agent->tree) return true;
        if (!join_group(senses, slot, group, tree)) return false;
    }

    if (old_entry != NONE) {
        tag_group *old = &senses->tag_groups.items[agent->group];
        kd_tree_remove(&old->trees[agent->tree], entry_of_slot, old_entry);
        old->member_count--;
        free_group_if_empty(senses, agent->group);
    }
    agent->group = group;
    agent->tree = (uint8_t)tree;
    return true;
}

// Where bodies stand.

body_axis senses_body_axis(const senses *senses, uint32_t slot) {
    ASSERT(slot < senses->agents.count && senses->agents.items[slot].has_body);
    return (body_axis){crowd_position(senses->crowd, slot), crowd_traits(senses->crowd, slot)->height,
                       senses->agents.items[slot].serial};
}

body_axis senses_axis_at(const senses *senses, uint32_t slot, vec3 point) {
    body_axis own = senses_body_axis(senses, slot);
    if (is_ground(point.z)) {
        nav_spot floor;
        point.z = nav_snap(&nav_current_mesh(senses->nav)->mesh, point, &floor) ? floor.at.z : own.feet.z;
    }
    return (body_axis){point, own.height, 0};
}

const char *senses_area_under(const senses *senses, uint32_t slot) {
    const nav_mesh *mesh = &nav_current_mesh(senses->nav)->mesh;
    vec3 feet = crowd_position(senses->crowd, slot);
    mesh_point floor;
    if (!mesh_locate(mesh, feet, NULL, &floor)) return NULL;

    // A body that is driven, or on a link, may be off the floor.
    if (ipoint_distance(floor.at, snap_to_lattice(&mesh->level->lattice, plan(feet))) > ROUNDING) return NULL;
    return prepared_name(mesh->level, mesh->level->areas.items[mesh->faces.items[floor.face].area].name);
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

bool senses_may_match(const senses *senses, const nearest_query *query, uint32_t slot) {
    uint32_t claimant = senses_claimant(senses, slot);
    bool is_claimed_by_another = claimant != NONE && claimant != query->slot;
    if (query->skips_claimed && is_claimed_by_another) return false;

    return !query->needs_sight || senses_can_see(senses, query->slot, query->fov_cosine, slot);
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

    // Sight costs the most, so it is tested last.
    double distance = range_between(senses_body_axis(senses, query->slot), senses_body_axis(senses, slot));
    if (!beats_best(search, slot, distance)) return;
    if (!senses_may_match(senses, query, slot)) return;

    search->best = slot;
    search->best_distance = distance;
    search->tree_search.range = distance;
}

static tag_tree tree_for(const nearest_query *query) {
    return query->finds_final ? TREE_OF_FINAL_BODIES : TREE_OF_BODIES;
}

static double slack_of(const nearest_query *query, double closest) {
    return closest == INFINITY ? INFINITY : greater(0, closest - range_outer_bound(query->range));
}

static uint32_t search_for_nearest(senses *senses, const nearest_query *query, double *slack) {
    nearest_search search = {.senses = senses, .query = query, .best = NONE, .closest = INFINITY};
    search.tree_search = (kd_search){.centre = plan(crowd_position(senses->crowd, query->slot)),
                                     .range = INFINITY,
                                     .visit = consider_nearest,
                                     .user = &search};
    search_tags(senses, query->tags, tree_for(query), &search.tree_search);

    *slack = slack_of(query, search.closest);
    return search.best;
}

// The order in which a tree is searched depends on its past, which a save does not hold. A recording has the
// answers of the host's sight in the order of asking, so that is asked about the nearest first.
static uint32_t ask_host_for_nearest(senses *senses, const nearest_query *query, double *slack) {
    nearest_query blind = *query;
    blind.needs_sight = false;
    uint32_t nearest = search_for_nearest(senses, &blind, slack);
    if (nearest == NONE || senses_may_match(senses, query, nearest)) return nearest;

    if (!senses_list_in_range(senses, query, slack)) return search_for_nearest(senses, query, slack);
    for (uint32_t i = 0; i < senses->found.count; i++) {
        uint32_t slot = senses->found.items[i].index;
        if (slot != nearest && senses_may_match(senses, query, slot)) return slot;
    }
    return NONE;
}

uint32_t senses_nearest(senses *senses, const nearest_query *query, double *slack) {
    bool asks_host = query->needs_sight && senses->host_sight.is_clear;
    return (asks_host ? ask_host_for_nearest : search_for_nearest)(senses, query, slack);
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
    if (senses->found.count > 1)
        sort_items(senses->found.items, senses->sort_space.items, senses->found.count);
}

// Lists the bodies within a range of an upright line.
typedef struct range_search {
    kd_search tree_search;
    senses *senses;
    body_axis centre;
    bool is_point; // The centre has no height of its own, and takes each body's.
    double range;

    uint32_t skipped; // A slot, or NONE.
    double closest;   // As in nearest_search.
} range_search;

static double distance_to_body(const range_search *search, uint32_t slot) {
    body_axis body = senses_body_axis(search->senses, slot);
    return search->is_point ? range_to_point(body, search->centre.feet) : range_between(search->centre, body);
}

static void consider_in_range(void *user, uint32_t slot, double distance_from_above) {
    range_search *search = user;
    if (slot == search->skipped) return;

    search->closest = lesser(search->closest, distance_from_above);
    search->tree_search.range = greater(search->closest, range_outer_bound(search->range));
    if (range_includes(search->range, distance_to_body(search, slot))) add_to_list(search->senses, slot);
}

// `tree_range` is how far the trees are searched at first.
static void begin_range_search(range_search *search, double tree_range) {
    search->closest = INFINITY;
    search->tree_search = (kd_search){
        .centre = plan(search->centre.feet), .range = tree_range, .visit = consider_in_range, .user = search};
}

// The sort is stable, so the older of two equals comes first.
static void sort_by_distance(const range_search *search) {
    senses *senses = search->senses;
    sort_list(senses);

    for (uint32_t i = 0; i < senses->found.count; i++) {
        sort_item *item = &senses->found.items[i];
        item->key = sort_key(distance_to_body(search, item->index));
    }
    sort_list(senses);
}

bool senses_list_in_range(senses *senses, const nearest_query *query, double *slack) {
    if (!begin_list(senses, count_tagged(senses, query->tags))) return false;

    range_search search = {.senses = senses,
                           .centre = senses_body_axis(senses, query->slot),
                           .range = query->range,
                           .skipped = query->slot};
    begin_range_search(&search, INFINITY);
    search_tags(senses, query->tags, tree_for(query), &search.tree_search);

    sort_by_distance(&search);
    *slack = slack_of(query, search.closest);
    return true;
}

// Leaves the list unsorted.
static bool list_near_point(range_search *search, const tag_list *tags) {
    senses *senses = search->senses;
    search->is_point = true;
    search->skipped = NONE;
    begin_range_search(search, range_outer_bound(search->range));

    if (tags) {
        if (!begin_list(senses, count_tagged(senses, *tags))) return false;
        search_tags(senses, *tags, TREE_OF_BODIES, &search->tree_search);
        return true;
    }

    if (!gather_all_bodies(senses) || !begin_list(senses, senses->all_bodies.entries.count)) return false;
    kd_tree_search(&senses->all_bodies, senses->body_entry_of_slot.items, senses->crowd,
                   &search->tree_search);
    return true;
}

bool senses_list_within(senses *senses, vec3 point, double range, const tag_list *tags) {
    range_search search = {.senses = senses, .centre.feet = point, .range = range};
    if (!list_near_point(&search, tags)) return false;

    sort_by_distance(&search);
    return true;
}

bool senses_list_round(senses *senses, vec2 centre, double range) {
    // A point on the ground is level with every floor.
    range_search search = {
        .senses = senses, .centre.feet = {centre.x, centre.y, SKULK_GROUND}, .range = range};
    if (!list_near_point(&search, NULL)) return false;

    sort_list(senses);
    return true;
}

static void list_tree(senses *senses, const kd_tree *tree) {
    for (uint32_t i = 0; i < tree->entries.count; i++) {
        uint32_t slot = tree->entries.items[i].slot;
        if (slot != NONE) add_to_list(senses, slot);
    }
}

bool senses_list_tagged(senses *senses, tag_list tags) {
    if (!begin_list(senses, count_tagged(senses, tags))) return false;

    for (uint32_t i = 0; i < tags.count; i++) {
        const tag_group *group = find_group(senses, tags.items[i]);
        if (!group) continue;

        list_tree(senses, &group->trees[TREE_OF_BODIES]);
        list_tree(senses, &group->trees[TREE_OF_BODILESS]);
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
