// Makes a nav's airspace, and keeps it up with the nav.
#include "nav/airspace.h"

#include "base/error.h"
#include "level/airborne.h"
#include "nav/changes.h"
#include "nav/costs.h"
#include "nav/obstacles.h"
#include "nav/radii.h"

/// The navs of one level share the bare level of their airspaces, so a load builds no mesh or table again.
/// Where there are no pits and no areas, that is the level itself.
static skulk_status open_bare_airspace(bare_level *bare, bare_level **out, skulk_error *error) {
    *out = bare->has_airspace ? bare->airspace : bare;
    if (*out) return SKULK_OK;

    prepared_level *level = airborne_level_create(bare->level);
    if (!level) return error_no_memory(error);
    TRY(bare_level_adopt(level, &bare->airspace, error));

    bare->airspace->form = bare->form;
    *out = bare->airspace;
    return SKULK_OK;
}

static skulk_status fill_airspace(nav *air, const nav *ground, skulk_error *error) {
    if (!obstacle_list_copy(air->memory, &air->obstacles, &ground->obstacles)) return error_no_memory(error);
    return obstacles_carve_all(air, error);
}

skulk_status nav_open_airspace(nav *nav, struct nav **out, skulk_error *error) {
    *out = nav->airspace;
    if (*out) return SKULK_OK;

    struct nav *air;
    bare_level *bare;
    TRY(open_bare_airspace(nav->bare, &bare, error));
    TRY(nav_create_airspace(nav, bare, &air, error));
    skulk_status status = fill_airspace(air, nav, error);
    if (status != SKULK_OK) {
        nav_destroy(air);
        return status;
    }

    *out = nav->airspace = air;
    airspace_follow_costs(nav);
    return SKULK_OK;
}

bool airspace_reserve_obstacle(nav *nav) {
    struct nav *air = nav->airspace;
    return !air || array_reserve(air->memory, &air->obstacles, (size_t)air->obstacles.count + 1);
}

void airspace_put_obstacle(nav *nav, uint64_t id, obstacle_record *record) {
    struct nav *air = nav->airspace;
    if (!air) return;

    obstacle_list_put(air->memory, &air->obstacles, id, record);
    air->obstacle_version++;
    airspace_catch_up(nav);
}

void airspace_follow_edits(nav *nav) {
    struct nav *air = nav->airspace;
    if (!air) return;

    air->edit_version++;
    air->obstacle_version++;
    airspace_catch_up(nav);
}

void airspace_catch_up(nav *nav) {
    struct nav *air = nav->airspace;
    if (!air || air->radii.items[0].obstacle_version == air->obstacle_version) return;

    // After a failure the mesh is sound, and has made some of the changes.
    radius_cache *base = &air->radii.items[0];
    radius_cache_pass_on_changes(base);
    (void)radius_cache_catch_up(air, base, NULL);
    changes_list_all_rebuilt(nav, &base->carved->rebuilt, CHANGE_REBUILT_IN_AIR);
}

void airspace_follow_costs(nav *nav) {
    struct nav *air = nav->airspace;
    if (!air) return;

    for (uint32_t name = 0; name < nav_name_count(nav); name++) air->name_costs[name] = nav->name_costs[name];
    costs_note_change(air);
}
