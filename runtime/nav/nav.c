// A nav's life, and what can be read of its level.
#include "base/error.h"
#include "nav/costs.h"
#include "nav/obstacles.h"
#include "nav/radii.h"
#include "nav/stored_tables.h"

/// A table that takes a few hundredths of a second is better built with its world than during play.
enum { SMALL_TABLE_WORK = 50000000 };

void nav_destroy(nav *nav) {
    if (!nav) return;

    const skulk_allocator *memory = nav->memory;
    nav_destroy(nav->airspace);
    radii_free(nav);
    obstacle_list_free(memory, &nav->obstacles);
    obstacle_tree_free(memory, &nav->screens);
    pathfinder_free(&nav->pathfinder);
    price_table_free(&nav->asker_prices, nav->level);
    array_free(memory, &nav->changes);
    memory_free(memory, nav->name_costs);
    bare_level_release(nav->bare);
    memory_free(memory, nav);
}

/// `old` may be NULL.
static bool fill_nav(nav *nav, struct nav *old) {
    uint32_t name_count = nav->level->names.count;
    nav->name_costs = memory_take(nav->memory, name_count, sizeof *nav->name_costs);
    if (!nav->name_costs) return false;
    for (uint32_t i = 0; i < name_count; i++) nav->name_costs[i] = -1;

    if (!array_reserve(nav->memory, &nav->changes, MOST_CHANGES)) return false;
    if (!price_table_init(&nav->asker_prices, nav->level, NULL, 0)) return false;
    if (!(old ? radii_take_over(nav, old) : radii_start(nav))) return false;

    // The roadmaps that were taken over must see that the costs have changed.
    if (old) nav->cost_version = old->cost_version;
    costs_note_change(nav);
    return true;
}

static skulk_status create(const skulk_allocator *memory, bare_level *bare, nav *old, nav **out,
                           skulk_error *error) {
    nav *made = memory_zeroed(memory, 1, sizeof *made);
    if (!made) return error_no_memory(error);

    made->memory = memory;
    made->bare = bare_level_retain(bare);
    made->level = bare->level;
    made->obstacle_version = 1;
    made->pathfinder.scratch.memory = memory;
    if (!fill_nav(made, old)) {
        nav_destroy(made);
        return error_no_memory(error);
    }
    *out = made;
    return SKULK_OK;
}

skulk_status nav_create_on(const skulk_allocator *memory, bare_level *bare, nav **out, skulk_error *error) {
    bare_mesh *base = bare->meshes.items[0];
    if (mesh_is_small(base->mesh) && !guide_slot_build(bare_mesh_table_slot(base), SMALL_TABLE_WORK))
        return error_no_memory(error);
    return create(memory, bare, NULL, out, error);
}

skulk_status nav_create(const skulk_allocator *memory, const skulk_level *level, nav **out,
                        skulk_error *error) {
    *out = NULL;
    if (!level) return error_set(error, SKULK_INVALID, "level is NULL");
    bare_level *bare;
    TRY(bare_level_create(memory, level, &bare, error));

    skulk_status status =
        stored_tables_load(bare, level) ? nav_create_on(memory, bare, out, error) : error_no_memory(error);
    bare_level_release(bare);
    return status;
}

skulk_status nav_create_successor(nav *old, nav **out, skulk_error *error) {
    *out = NULL;
    return create(old->memory, old->bare, old, out, error);
}

skulk_status nav_inherit(nav *nav, const struct nav *old, skulk_error *error) {
    nav->last_obstacle = old->last_obstacle;
    nav->lease_count = old->lease_count;
    for (uint32_t i = 0; i < old->lease_count; i++) nav->leases[i] = old->leases[i];

    for (uint32_t i = 0; i < old->level->names.count; i++) {
        uint32_t name = nav_find_name(nav, old->level->names.items[i]);
        if (name != NONE) nav->name_costs[name] = old->name_costs[i];
    }
    costs_note_change(nav);

    for (uint32_t i = 0; i < old->obstacles.count; i++) {
        const obstacle *obstacle = &old->obstacles.items[i]->obstacle;
        TRY(obstacles_append(nav, obstacle->id, obstacle->points, obstacle->point_count, obstacle->traits,
                             error));
    }
    return obstacles_carve_all(nav, error);
}

box3 nav_bounds(const nav *nav) { return nav->level->bounds; }
uint64_t nav_fingerprint(const nav *nav) { return nav->level->fingerprint; }

bool nav_accepts_fingerprint(const nav *nav, uint64_t fingerprint) {
    return fingerprint == nav->level->fingerprint || fingerprint == nav->level->former_fingerprint;
}

uint32_t nav_find_name(const nav *nav, const char *name) { return prepared_find_name(nav->level, name); }
uint32_t nav_link_count(const nav *nav) { return nav->level->links.count; }

const char *nav_link_action(const nav *nav, uint32_t link) {
    return link < nav_link_count(nav) ? nav->level->links.items[link].action : NULL;
}

const char *nav_link_name(const nav *nav, uint32_t link) {
    return link < nav_link_count(nav) ? prepared_name(nav->level, nav->level->links.items[link].name) : NULL;
}

uint32_t nav_link_capacity(const nav *nav, uint32_t link) {
    ASSERT(link < nav_link_count(nav));
    return nav->level->links.items[link].capacity;
}

void nav_link_ends(const nav *nav, uint32_t link, vec3 *from, vec3 *to) {
    ASSERT(link < nav_link_count(nav));
    *from = nav->level->links.items[link].from;
    *to = nav->level->links.items[link].to;
}
