// A nav's life, and what can be read of its level.
#include "base/error.h"
#include "mesh/prices.h"
#include "nav/costs.h"
#include "nav/obstacles.h"
#include "nav/radii.h"
#include "nav/stored_tables.h"

#include <string.h>

/// A table that takes a few hundredths of a second is better built with its world than during play.
enum { SMALL_TABLE_WORK = 50000000 };

void nav_destroy(nav *nav) {
    if (!nav) return;

    const skulk_allocator *memory = nav->memory;
    nav_destroy(nav->airspace);
    price_table_free(&nav->asker_prices, nav->bare->level);
    radii_free(nav);
    carved_mesh_destroy(nav->ground);
    edited_tables_release(nav->edited_tables.tables);
    patch_list_free(memory, &nav->own_edits.patches);
    added_names_free(memory, &nav->own_edits.names);
    obstacle_list_free(memory, &nav->obstacles);
    obstacle_tree_free(memory, &nav->screens);
    pathfinder_free(&nav->pathfinder);
    array_free(memory, &nav->changes);
    memory_free(memory, nav->name_costs);
    bare_level_release(nav->bare);
    bare_level_release(nav->natural);
    memory_free(memory, nav);
}

/// `old` may be NULL.
static bool fill_nav(nav *nav, struct nav *old) {
    if (!costs_reserve(nav, nav_name_count(nav))) return false;
    if (!array_reserve(nav->memory, &nav->changes, MOST_CHANGES)) return false;
    if (!price_table_init(&nav->asker_prices, nav->level, NULL, 0)) return false;
    if (!(old ? radii_take_over(nav, old) : radii_start(nav))) return false;

    if (old) nav->edited_tables.tables = edited_tables_retain(old->edited_tables.tables);

    // The roadmaps that were taken over must see that the costs have changed.
    if (old) nav->cost_version = old->cost_version;
    costs_note_change(nav);
    return true;
}

/// Where a new nav gets what it starts with.
typedef struct nav_origin {
    bare_level *bare;
    bare_level *natural;
    nav *ground; ///< That of an airspace, or NULL.
    nav *old;    ///< The nav whose caches it takes over, or NULL.
} nav_origin;

static skulk_status create(const skulk_allocator *memory, nav_origin origin, nav **out, skulk_error *error) {
    nav *made = memory_zeroed(memory, 1, sizeof *made);
    if (!made) return error_no_memory(error);

    made->memory = memory;
    made->bare = bare_level_retain(origin.bare);
    made->natural = bare_level_retain(origin.natural);
    made->level = origin.bare->level;
    made->edits = origin.ground ? origin.ground->edits : &made->own_edits;
    made->own_edits.link_count = made->level->links.count;
    made->obstacle_version = made->edit_version = 1;
    made->pathfinder.scratch.memory = memory;
    if (!fill_nav(made, origin.old)) {
        nav_destroy(made);
        return error_no_memory(error);
    }
    *out = made;
    return SKULK_OK;
}

/// False if memory runs out.
static bool start_small_table(bare_level *bare) {
    bare_mesh *base = bare->meshes.items[0];
    return !mesh_is_small(base->mesh) || guide_slot_build(bare_mesh_table_slot(base), SMALL_TABLE_WORK);
}

skulk_status nav_create_airspace(nav *ground, bare_level *bare, nav **out, skulk_error *error) {
    bool will_use_table = bare != ground->bare && ground->edits->patches.count == 0;
    if (will_use_table && !start_small_table(bare)) return error_no_memory(error);
    return create(ground->memory, (nav_origin){.bare = bare, .natural = ground->natural, .ground = ground},
                  out, error);
}

skulk_status nav_create_in_form(const skulk_allocator *memory, bare_level *natural, level_form form,
                                nav **out, skulk_error *error) {
    nav_origin origin = {.natural = natural};
    TRY(bare_level_in_form(natural, form, &origin.bare, error));
    return create(memory, origin, out, error);
}

/// It takes over the caller's use of `bare`.
static skulk_status create_on_new_level(const skulk_allocator *memory, bare_level *bare,
                                        const skulk_level *level, nav **out, skulk_error *error) {
    // A level that is shared with another nav has its tables already.
    bool is_ready = bare->users > 1 || (stored_tables_load(bare, level) && start_small_table(bare));
    skulk_status status =
        is_ready ? nav_create_in_form(memory, bare, NATURAL_FORM, out, error) : error_no_memory(error);
    bare_level_release(bare);
    return status;
}

skulk_status nav_create(const skulk_allocator *memory, const skulk_level *level, nav **out,
                        skulk_error *error) {
    *out = NULL;
    if (!level) return error_set(error, SKULK_INVALID, "level is NULL");

    bare_level *bare;
    TRY(bare_level_create(memory, level, &bare, error));
    return create_on_new_level(memory, bare, level, out, error);
}

skulk_status nav_create_renewed(const nav *old, const skulk_level *level, nav **out, skulk_error *error) {
    bare_level *bare;
    TRY(bare_level_renew(old->natural, level, &bare, error));
    return create_on_new_level(old->memory, bare, level, out, error);
}

skulk_status nav_create_successor(nav *old, nav **out, skulk_error *error) {
    return nav_create_successor_in_form(old, nav_form(old), out, error);
}

skulk_status nav_create_successor_in_form(nav *old, level_form form, nav **out, skulk_error *error) {
    *out = NULL;
    nav_origin origin = {.natural = old->natural};
    TRY(bare_level_in_form(old->natural, form, &origin.bare, error));
    if (origin.bare == old->bare) origin.old = old;

    TRY(create(old->memory, origin, out, error));
    (*out)->edits->source = old->edits->source;
    return SKULK_OK;
}

skulk_status nav_inherit(nav *nav, const struct nav *old, skulk_error *error) {
    nav->last_obstacle = old->last_obstacle;
    nav->is_stepping = old->is_stepping;
    nav->lease_count = old->lease_count;
    for (uint32_t i = 0; i < old->lease_count; i++) nav->leases[i] = old->leases[i];

    for (uint32_t i = 0; i < nav_name_count(old); i++) {
        uint32_t name = nav_find_name(nav, nav_name(old, i));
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

uint32_t nav_find_name(const nav *nav, const char *name) {
    const prepared_level *bare = nav->bare->level;
    uint32_t own = prepared_find_name(bare, name);
    if (own != NONE || !name) return own;

    uint32_t added = added_names_find(&nav->edits->names, name);
    return added == NONE ? NONE : bare->names.count + added;
}

uint32_t nav_find_price_name(const nav *nav, const char *name) {
    uint32_t id = nav_find_name(nav, name);
    return id == NONE && strcmp(name, "breaking") == 0 ? BREAKING_NAME : id;
}

bool nav_has_price_name(const nav *nav, uint32_t name) {
    return name == BREAKING_NAME || name < nav_name_count(nav);
}

uint32_t nav_name_count(const nav *nav) {
    return nav->bare->level->names.count + nav->edits->names.texts.count;
}

const char *nav_name(const nav *nav, uint32_t name) {
    const prepared_level *bare = nav->bare->level;
    bool is_added = name != NONE && name >= bare->names.count;
    return is_added ? array_at(&nav->edits->names.texts, name - bare->names.count)
                    : prepared_name(bare, name);
}

uint32_t nav_link_count(const nav *nav) { return nav->edits->link_count; }

bool nav_link_exists(const nav *nav, uint32_t link) {
    return link < nav->level->links.count && !nav->level->links.items[link].is_vacant;
}

const char *nav_link_action(const nav *nav, uint32_t link) {
    return nav_link_exists(nav, link) ? nav->level->links.items[link].action : NULL;
}

const char *nav_link_name(const nav *nav, uint32_t link) {
    return nav_link_exists(nav, link) ? nav_name(nav, nav->level->links.items[link].name) : NULL;
}

uint32_t nav_link_capacity(const nav *nav, uint32_t link) {
    return nav_link_exists(nav, link) ? nav->level->links.items[link].capacity : 0;
}

void nav_link_ends(const nav *nav, uint32_t link, vec3 *from, vec3 *to) {
    ASSERT(nav_link_exists(nav, link));
    *from = nav->level->links.items[link].from;
    *to = nav->level->links.items[link].to;
}
