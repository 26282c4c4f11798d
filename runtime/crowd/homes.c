// Keeps the list of owned obstacles, and finds the one that a body stands in.
#include "crowd/homes.h"

#include "crowd/state.h"
#include "mesh/obstacle_outline.h"
#include "nav/planning.h"

/// A chaser aims this many lattice units outside an obstacle, so that rounding leaves it on the floor.
static const double SIDE_MARGIN = 16;

/// The index of the first home whose owner's slot is at least `owner`; or the count.
static uint32_t first_of(const home_array *homes, uint32_t owner) {
    uint32_t low = 0;
    uint32_t high = homes->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (homes->items[middle].owner < owner)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool homes_reserve(crowd *crowd) {
    return array_reserve(crowd->memory, &crowd->homes, crowd->homes.count + 1);
}

void homes_add(crowd *crowd, uint32_t owner, uint64_t obstacle) {
    home_array *homes = &crowd->homes;
    ASSERT(homes->count < homes->capacity);

    uint32_t place = first_of(homes, owner + 1);
    for (uint32_t i = homes->count++; i > place; i--) homes->items[i] = homes->items[i - 1];
    homes->items[place] = (home){owner, obstacle};
}

static void remove_run(home_array *homes, uint32_t first, uint32_t count) {
    homes->count -= count;
    for (uint32_t i = first; count > 0 && i < homes->count; i++) homes->items[i] = homes->items[i + count];
}

void homes_forget_obstacle(crowd *crowd, uint64_t obstacle) {
    for (uint32_t i = 0; i < crowd->homes.count; i++)
        if (crowd->homes.items[i].obstacle == obstacle) remove_run(&crowd->homes, i, 1);
}

void homes_forget_owner(crowd *crowd, uint32_t owner) {
    uint32_t first = first_of(&crowd->homes, owner);
    remove_run(&crowd->homes, first, first_of(&crowd->homes, owner + 1) - first);
}

static const lattice *lattice_of(const crowd *crowd) { return &nav_bare_mesh(crowd->nav)->level->lattice; }

const obstacle *homes_find(const crowd *crowd, uint32_t owner, vec3 at) {
    const home_array *homes = &crowd->homes;
    for (uint32_t i = first_of(homes, owner); i < homes->count && homes->items[i].owner == owner; i++) {
        const obstacle *obstacle = nav_find_obstacle(crowd->nav, homes->items[i].obstacle);
        ASSERT(obstacle);
        bool is_level = is_ground(at.z) || (at.z >= obstacle->shape.low && at.z <= obstacle->shape.high);
        if (!is_level || obstacle->traits.blocks == BLOCKS_EYES) continue;

        const lattice *lattice = lattice_of(crowd);
        vec2 point = to_lattice(lattice, plan(at));
        if (obstacle_is_near(obstacle, point, point, crowd->bodies[owner].build->radius * lattice->scale))
            return obstacle;
    }
    return NULL;
}

bool homes_find_side(const crowd *crowd, uint32_t owner, vec2 from, vec2 *side) {
    const presence *presence = &crowd->now[owner];
    const obstacle *obstacle =
        crowd->homes.count > 0 ? homes_find(crowd, owner, presence_point(presence)) : NULL;
    if (!obstacle) return false;

    const lattice *lattice = lattice_of(crowd);
    vec2 chaser = to_lattice(lattice, from);
    vec2 rim = obstacle_nearest_point(obstacle, chaser);
    vec2 outside = vec2_along(rim, vec2_unit_or(vec2_sub(chaser, rim), (vec2){0, 0}), SIDE_MARGIN);
    *side = from_lattice(lattice, nearest_point(outside));

    // The owner's own body may reach further out than the obstacle does.
    return vec2_distance(from, *side) < vec2_distance(from, presence->at) - presence->radius;
}
