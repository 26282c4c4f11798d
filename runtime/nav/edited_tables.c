#include "nav/edited_tables.h"

#include "nav/state.h"

/// Beyond so many, a new mesh takes the place of the oldest that is not on the schedule.
enum { MOST_MESHES = 16 };

_Static_assert((int)MOST_SCHEDULED_TABLES < (int)MOST_MESHES, "some mesh can always be dropped");

struct edited_tables {
    uint32_t users;
    bare_level *bare;
    patch_list patches;
    added_names names;
    double *unset_costs;

    edited_mesh *meshes[MOST_MESHES]; ///< The first is for radius 0.
    uint32_t mesh_count;
};

edited_tables *edited_tables_retain(edited_tables *tables) {
    if (tables) tables->users++;
    return tables;
}

void edited_tables_release(edited_tables *tables) {
    if (!tables || --tables->users > 0) return;

    bare_level *bare = tables->bare;
    const skulk_allocator *memory = &bare->level->memory;
    while (tables->mesh_count > 0) edited_mesh_destroy(tables->meshes[--tables->mesh_count]);
    patch_list_free(memory, &tables->patches);
    added_names_free(memory, &tables->names);
    memory_free(memory, tables->unset_costs);
    memory_free(memory, tables);
    bare_level_release(bare);
}

/// False if memory runs out.
static bool copy_edits(edited_tables *tables, const nav *nav) {
    const skulk_allocator *memory = &nav->bare->level->memory;
    const level_edits *edits = nav->edits;
    for (uint32_t i = 0; i < edits->names.texts.count; i++)
        if (!added_names_push(memory, &tables->names, edits->names.texts.items[i])) return false;

    tables->unset_costs = memory_take(memory, nav_name_count(nav), sizeof *tables->unset_costs);
    if (!tables->unset_costs) return false;
    for (uint32_t name = 0; name < nav_name_count(nav); name++) tables->unset_costs[name] = -1;

    return patch_list_copy(memory, &tables->patches, &edits->patches);
}

/// For today's edits. NULL if memory runs out.
static edited_tables *create_tables(const nav *nav) {
    edited_tables *tables = memory_zeroed(&nav->bare->level->memory, 1, sizeof *tables);
    if (!tables) return NULL;

    tables->users = 1;
    tables->bare = bare_level_retain(nav->bare);
    if (copy_edits(tables, nav)) return tables;
    edited_tables_release(tables);
    return NULL;
}

/// NULL unless the nav has tables, and they are for today's edits.
static edited_tables *current_tables(nav *nav) {
    held_tables *held = &nav->edited_tables;
    if (held->tables && held->compared_at != nav->edit_version) {
        patch_difference difference;
        held->are_current = !patch_lists_differ(&held->tables->patches, &nav->edits->patches, 0, &difference);
        held->compared_at = nav->edit_version;
    }
    return held->are_current ? held->tables : NULL;
}

static void hold_tables(nav *nav, edited_tables *tables) {
    edited_tables_release(nav->edited_tables.tables);
    nav->edited_tables = (held_tables){.tables = tables};
}

bool edited_tables_free_stale_mesh(nav *nav) {
    edited_tables *tables = nav->edited_tables.tables;
    if (!tables || current_tables(nav)) return false;

    // The other meshes are made from the first, so that goes last.
    if (tables->users == 1 && tables->mesh_count > 1)
        edited_mesh_destroy(tables->meshes[--tables->mesh_count]);
    else
        hold_tables(nav, NULL);
    return true;
}

// Meshes.

/// Where the mesh for a radius is, or the count of meshes.
static uint32_t position_of(const edited_tables *tables, double radius) {
    uint32_t at = 0;
    while (at < tables->mesh_count && tables->meshes[at]->radius != radius) at++;
    return at;
}

static void drop_mesh(edited_tables *tables, uint32_t at) {
    ASSERT(at > 0 || tables->mesh_count == 1);
    edited_mesh_destroy(tables->meshes[at]);
    for (tables->mesh_count--; at < tables->mesh_count; at++) tables->meshes[at] = tables->meshes[at + 1];
}

/// False if memory runs out.
static bool add_mesh(const nav *nav, edited_tables *tables, double radius) {
    if (tables->mesh_count == MOST_MESHES) {
        uint32_t oldest = 1;
        while (table_schedule_has(&nav->edits->schedule, tables->meshes[oldest]->radius)) oldest++;
        drop_mesh(tables, oldest);
    }

    const nav_mesh *ground = radius > 0 ? tables->meshes[0]->unobstructed.mesh : NULL;
    edited_mesh_source source = {tables->bare, &tables->patches, &tables->names, tables->unset_costs, ground};
    edited_mesh *mesh = edited_mesh_create(source, radius);
    if (mesh) tables->meshes[tables->mesh_count++] = mesh;
    return mesh != NULL;
}

edited_mesh *edited_tables_find(nav *nav, double radius) {
    const edited_tables *tables = current_tables(nav);
    if (!tables) return NULL;

    uint32_t at = position_of(tables, bare_level_effective_radius(nav->bare, radius));
    return at < tables->mesh_count ? tables->meshes[at] : NULL;
}

edited_mesh *edited_tables_build(nav *nav, double radius, edited_part part, int64_t until) {
    ASSERT(!nav_is_airspace(nav));
    if (!current_tables(nav)) hold_tables(nav, create_tables(nav));
    edited_tables *tables = current_tables(nav);
    if (!tables) return NULL;

    // Where even the mesh of radius 0 is refused, that stands for every radius.
    radius = bare_level_effective_radius(nav->bare, radius);
    if (radius > 0) {
        edited_mesh *ground = edited_tables_build(nav, 0, EDITED_FACES, INT64_MAX);
        if (!ground || ground->stage == EDITED_MESH_REFUSED) return ground;
    }

    if (position_of(tables, radius) == tables->mesh_count && !add_mesh(nav, tables, radius)) return NULL;
    uint32_t at = position_of(tables, radius);
    edited_mesh *mesh = tables->meshes[at];

    if (edited_mesh_build(mesh, part, until)) return mesh;
    if (mesh->stage != EDITED_MESH_BUILT) drop_mesh(tables, at);
    return NULL;
}

guide *edited_tables_best_guide(nav *nav, double radius) {
    const double radii[] = {radius, 0};
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        const edited_mesh *mesh = edited_tables_find(nav, radii[i]);
        if (mesh && guide_is_ready(mesh->unobstructed.table)) return mesh->unobstructed.table;
    }
    return NULL;
}
