// Copies a prepared level, and leaves out what does not matter in the air.
#include "level/airborne.h"

#include <string.h>

/// Fills an empty array with the items of another of the same type. False if memory runs out.
#define copy_array(memory, to, from)                                                                    \
    ((from)->count == 0 || (array_reserve(memory, to, (from)->count) &&                                 \
                            (memcpy((to)->items, (from)->items, (from)->count * sizeof *(from)->items), \
                             (to)->count = (from)->count, true)))

bool airborne_differs(const prepared_level *level) {
    for (uint32_t i = 0; i < level->segments.count; i++) {
        shape_role role = level->shapes.items[level->segments.items[i].shape].role;
        if (role == ROLE_PIT || role == ROLE_AREA) return true;
    }
    return false;
}

static bool copy_shapes(prepared_level *air, const prepared_level *ground) {
    const skulk_allocator *memory = &air->memory;
    if (!copy_array(memory, &air->shapes, &ground->shapes)) return false;
    if (!copy_array(memory, &air->surfaces, &ground->surfaces)) return false;
    if (!copy_array(memory, &air->collisions, &ground->collisions)) return false;
    if (!array_push(memory, &air->areas, ground->areas.items[PLAIN_FLOOR_AREA])) return false;

    // A shape with no segments covers nothing.
    if (!array_reserve(memory, &air->segments, ground->segments.count)) return false;
    for (uint32_t i = 0; i < ground->segments.count; i++)
        if (ground->shapes.items[ground->segments.items[i].shape].role != ROLE_AREA)
            air->segments.items[air->segments.count++] = ground->segments.items[i];
    return true;
}

static bool copy_names(prepared_level *air, const prepared_level *ground) {
    if (!prepared_reserve_names(air, ground->names.count)) return false;

    for (uint32_t i = 0; i < ground->names.count; i++) {
        uint32_t id;
        if (!prepared_add_name(air, ground->names.items[i], &id)) return false;
        ASSERT(id == i);
    }
    return true;
}

static bool copy_links(prepared_level *air, const prepared_level *ground) {
    if (!array_reserve(&air->memory, &air->links, ground->links.count)) return false;

    // Actions are read from the level on the ground.
    for (; air->links.count < ground->links.count; air->links.count++) {
        air->links.items[air->links.count] = ground->links.items[air->links.count];
        air->links.items[air->links.count].action = NULL;
    }
    return true;
}

prepared_level *airborne_level_create(const prepared_level *ground) {
    prepared_level *air = memory_take(&ground->memory, 1, sizeof *air);
    if (!air) return NULL;

    *air = (prepared_level){.memory = ground->memory,
                            .users = 1,
                            .fingerprint = ground->fingerprint,
                            .lattice = ground->lattice,
                            .bounds = ground->bounds,
                            .room = ground->room,
                            .box = ground->box,
                            .climb = ground->climb,
                            .flat = ground->flat,
                            .pits_are_floor = true,
                            .is_deep = ground->is_deep,
                            .surveyed = ground->surveyed,
                            .stacked = ground->stacked};
    if (copy_shapes(air, ground) && copy_names(air, ground) && copy_links(air, ground)) return air;

    prepared_level_release(air);
    return NULL;
}
