#include "sense/senses.h"

// Both ends of a look are this far up their bodies, so that walls hide two agents from each other alike.
#define EYE_LEVEL 0.75

void senses_free(senses *world) {
    for (uint32_t i = 0; i < world->groups.count; i++)
        array_free(world->memory, &world->groups.items[i].entries);
    array_free(world->memory, &world->groups);
    array_free(world->memory, &world->everybody.entries);
    array_free(world->memory, &world->agents);
    array_free(world->memory, &world->place_in_everybody);
    array_free(world->memory, &world->place_in_group);
    array_free(world->memory, &world->found);
    array_free(world->memory, &world->spare);
    map_free(world->memory, &world->group_of_tag);
}

static bool join_everybody(senses *world, uint32_t slot) {
    return array_reserve(world->memory, &world->place_in_everybody, world->agents.count) &&
           group_join(world->memory, &world->everybody, world->place_in_everybody.items, slot);
}

static bool gather_everybody(senses *world) {
    if (world->knows_everybody) return true;
    world->everybody.entries.count = 0;
    for (uint32_t slot = 0; slot < world->agents.count; slot++)
        if (world->agents.items[slot].has_body && !join_everybody(world, slot)) return false;
    return world->knows_everybody = true;
}

bool senses_add(senses *world, uint32_t slot, uint64_t serial, bool has_body) {
    const skulk_allocator *memory = world->memory;
    size_t count = (size_t)slot + 1;
    if (!array_reserve(memory, &world->agents, count) ||
        !array_reserve(memory, &world->place_in_group, count))
        return false;
    while (world->agents.count < count) world->agents.items[world->agents.count++] = (sensed){0};
    if (has_body && world->knows_everybody && !join_everybody(world, slot)) return false;
    world->agents.items[slot] = (sensed){serial, NONE, NONE, has_body};
    return true;
}

void senses_remove(senses *world, uint32_t slot) {
    senses_set_tag(world, slot, NONE);
    uint32_t *places = world->place_in_everybody.items;
    if (world->agents.items[slot].has_body && world->knows_everybody)
        group_leave(&world->everybody, places, places[slot]);
    world->agents.items[slot] = (sensed){0};
}

// The first of a tag's two groups; NONE if nobody has had it.
static uint32_t group_of(const senses *world, uint32_t tag) {
    const map_value *known = map_find(&world->group_of_tag, (uint64_t)tag + 1);
    return known ? known->number : NONE;
}

static uint32_t make_groups(senses *world, uint32_t tag) {
    uint32_t first = world->groups.count;
    if (!array_reserve(world->memory, &world->groups, first + 2)) return NONE;
    map_value *known = map_put(world->memory, &world->group_of_tag, (uint64_t)tag + 1);
    if (!known) return NONE;
    world->groups.items[first] = world->groups.items[first + 1] = (group){0};
    world->groups.count += 2;
    return known->number = first;
}

bool senses_set_tag(senses *world, uint32_t slot, uint32_t tag) {
    sensed *agent = &world->agents.items[slot];
    uint32_t *places = world->place_in_group.items;
    uint32_t old_place = agent->group == NONE ? NONE : places[slot], index = NONE;
    if (tag != NONE) {
        index = group_of(world, tag);
        if (index == NONE) index = make_groups(world, tag);
        if (index == NONE) return false;
        index += !agent->has_body;
        if (index == agent->group) return true;
        if (!group_join(world->memory, &world->groups.items[index], places, slot)) return false;
    }
    if (old_place != NONE) group_leave(&world->groups.items[agent->group], places, old_place);
    agent->group = index;
    return true;
}

upright senses_body(const senses *world, uint32_t slot) {
    return (upright){crowd_position(world->bodies, slot), crowd_traits(world->bodies, slot)->height};
}

double senses_distance(upright a, upright b) {
    vec2 gap = vec2_sub(plan(a.feet), plan(b.feet));
    double rise = b.feet.z - a.feet.z;
    bool level = is_ground(a.feet.z) || is_ground(b.feet.z) || (rise < a.height && -rise < b.height);
    return sqrt(vec2_dot(gap, gap) + (level ? 0 : rise * rise));
}

double senses_distance_to(upright body, vec3 point) {
    return senses_distance(body, (upright){point, body.height});
}

bool senses_can_see(const senses *world, uint32_t slot, double cone, uint32_t other) {
    upright a = senses_body(world, slot), b = senses_body(world, other);
    vec2 gap = vec2_sub(plan(b.feet), plan(a.feet));
    if (cone > -1 && vec2_dot(gap, crowd_facing(world->bodies, slot)) < (cone - 1e-9) * vec2_length(gap))
        return false;
    const host_sight *host = &world->host;
    if (!host->is_clear)
        return nav_sight(world->nav, a.feet, a.height * EYE_LEVEL, b.feet, b.height * EYE_LEVEL, NULL);
    a.feet.z += a.height * EYE_LEVEL;
    b.feet.z += b.height * EYE_LEVEL;
    return host->is_clear(host->user, a.feet, b.feet);
}

typedef struct nearest_search {
    group_search search;
    const senses *world;
    const lookout *query;
    uint32_t best;
    double best_distance, closest; // `closest` counts those that do not fit, too.
} nearest_search;

static bool is_better(const nearest_search *s, uint32_t slot, double distance) {
    if (s->best == NONE) return senses_in_range(distance, s->query->range);
    if (distance != s->best_distance) return distance < s->best_distance;
    return s->world->agents.items[slot].serial < s->world->agents.items[s->best].serial;
}

static void consider(group_search *search, uint32_t slot, double plan_distance) {
    nearest_search *s = (nearest_search *)search;
    const lookout *query = s->query;
    if (slot == query->slot) return;
    s->closest = lesser(s->closest, plan_distance);
    if (s->best == NONE) search->range = greater(s->closest, query->range * (1 + 2e-9));
    if (!senses_in_range(plan_distance, query->range)) return;
    uint32_t claimant = s->world->agents.items[slot].claimant;
    if (query->unclaimed && claimant != NONE && claimant != query->slot) return;
    double distance = senses_distance(senses_body(s->world, query->slot), senses_body(s->world, slot));
    if (!is_better(s, slot, distance)) return;
    if (query->by_sight && !senses_can_see(s->world, query->slot, query->cone, slot)) return;
    s->best = slot;
    s->best_distance = search->range = distance;
}

uint32_t senses_nearest(senses *world, const lookout *query, double *slack) {
    nearest_search s = {.search = {plan(crowd_position(world->bodies, query->slot)), INFINITY, consider},
                        .world = world,
                        .query = query,
                        .best = NONE,
                        .closest = INFINITY};
    uint32_t index = group_of(world, query->tag);
    if (index != NONE)
        group_find(&world->groups.items[index], world->place_in_group.items, world->bodies, &s.search);
    *slack = s.closest == INFINITY ? INFINITY : greater(0, s.closest - query->range * (1 + 2e-9));
    return s.best;
}

typedef struct list_search {
    group_search search;
    senses *world;
    vec3 point;
    double range;
} list_search;

static bool begin_list(senses *world, size_t most) {
    world->found.count = 0;
    return array_reserve(world->memory, &world->found, most) &&
           array_reserve(world->memory, &world->spare, most);
}

static void list(senses *world, uint32_t slot) {
    world->found.items[world->found.count++] = (sort_item){world->agents.items[slot].serial, slot};
}

static double distance_to(const senses *world, vec3 point, uint32_t slot) {
    return senses_distance_to(senses_body(world, slot), point);
}

static void list_in_range(group_search *search, uint32_t slot, double plan_distance) {
    (void)plan_distance;
    list_search *s = (list_search *)search;
    if (senses_in_range(distance_to(s->world, s->point, slot), s->range)) list(s->world, slot);
}

static bool sort_found(senses *world) {
    sort_items(world->found.items, world->spare.items, world->found.count);
    return true;
}

bool senses_within(senses *world, vec3 point, double range, uint32_t tag) {
    uint32_t index = tag == NONE ? NONE : group_of(world, tag);
    if (tag != NONE && index == NONE) return begin_list(world, 0);
    group *members = tag == NONE ? &world->everybody : &world->groups.items[index];
    if ((tag == NONE && !gather_everybody(world)) || !begin_list(world, members->entries.count)) return false;
    list_search s = {{plan(point), range * (1 + 2e-9), list_in_range}, world, point, range};
    group_find(members, tag == NONE ? world->place_in_everybody.items : world->place_in_group.items,
               world->bodies, &s.search);
    sort_found(world);
    for (uint32_t i = 0; i < world->found.count; i++)
        world->found.items[i].key = sort_key(distance_to(world, point, world->found.items[i].index));
    return sort_found(world);
}

bool senses_tagged(senses *world, uint32_t tag) {
    uint32_t first = group_of(world, tag);
    if (first == NONE) return begin_list(world, 0);
    const group *both = &world->groups.items[first];
    if (!begin_list(world, (size_t)both[0].entries.count + both[1].entries.count)) return false;
    for (const group *members = both; members < both + 2; members++)
        for (uint32_t place = 0; place < members->entries.count; place++)
            if (members->entries.items[place].slot != NONE) list(world, members->entries.items[place].slot);
    return sort_found(world);
}

bool senses_all(senses *world) {
    if (!begin_list(world, world->agents.count)) return false;
    for (uint32_t slot = 0; slot < world->agents.count; slot++)
        if (world->agents.items[slot].serial != 0) list(world, slot);
    return sort_found(world);
}
