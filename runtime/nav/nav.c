// A nav's life, what can be read of its level, and its list of changes.
#include "base/error.h"
#include "mesh/prices.h"
#include "nav/state.h"
#include "path/hubs.h"

enum { MOST_CHANGES = 64, SMALL_TABLE_WORK = 12000000 };

void nav_destroy(nav *nav) {
    if (!nav) return;
    const skulk_allocator *memory = nav->memory;
    while (nav->meshes.count) nav_drop_mesh(nav, nav->meshes.count - 1);
    for (uint32_t i = 0; i < nav->obstacles.count; i++) obstacle_free(memory, &nav->obstacles.items[i]);
    landmarks_destroy(nav->landmarks.marks);
    mesh_builder_destroy(nav->builder);
    prepared_level_release(nav->level);
    search_free(memory, &nav->query);
    array_free(memory, &nav->meshes);
    array_free(memory, &nav->obstacles);
    array_free(memory, &nav->changes);
    array_free(memory, &nav->bends);
    memory_free(memory, nav->name_costs);
    memory_free(memory, nav);
}

static bool start(nav *nav) {
    uint32_t names = nav->level->names.count;
    nav->builder = mesh_builder_create(nav->memory);
    nav->name_costs = memory_take(nav->memory, names, sizeof *nav->name_costs);
    if (!nav->builder || !nav->name_costs || !array_reserve(nav->memory, &nav->meshes, 1) ||
        !array_reserve(nav->memory, &nav->changes, MOST_CHANGES))
        return false;
    for (uint32_t i = 0; i < names; i++) nav->name_costs[i] = -1;
    nav_mesh *base = mesh_create_base(nav->builder, nav->level, &nav->obstacles);
    if (!base) return false;
    base->name_costs = nav->name_costs;
    nav->meshes.items[nav->meshes.count++] = base;
    costs_changed(nav);
    return true;
}

/// Takes over one use of `ground`, even if it fails.
static skulk_status create(const skulk_allocator *memory, prepared_level *level, nav **out,
                           skulk_error *error) {
    nav *made = memory_zeroed(memory, 1, sizeof *made);
    if (!made) {
        prepared_level_release(level);
        return error_no_memory(error);
    }
    made->memory = memory;
    made->level = level;
    bool started = start(made);
    if (started && made->meshes.items[0]->nodes.items[0].floor_area > 0) {
        *out = made;
        return SKULK_OK;
    }
    skulk_status status =
        started         ? error_set(error, SKULK_BAD_DATA, "the level has no floor: all of it is wall or pit")
        : made->builder ? mesh_builder_failure(made->builder, error)
                        : error_no_memory(error);
    nav_destroy(made);
    return status;
}

static void drop_to_floor(const nav_mesh *mesh, vec3 *point) {
    nav_spot spot;
    if (nav_snap(mesh, *point, &spot)) *point = spot.at;
}

skulk_status nav_create(const skulk_allocator *memory, const skulk_level *level, nav **out,
                        skulk_error *error) {
    *out = NULL;
    if (!level) return error_set(error, SKULK_INVALID, "level is NULL");
    prepared_level *prepared;
    nav *made = NULL;
    TRY(prepared_level_create(memory, level, &prepared, error));
    skulk_status status = create(memory, prepared, &made, error);
    if (!made) return status;
    nav_mesh *base = made->meshes.items[0];
    for (uint32_t i = 0; i < prepared->links.count; i++) {
        drop_to_floor(base, &prepared->links.items[i].from);
        drop_to_floor(base, &prepared->links.items[i].to);
    }
    // A table that takes a few hundredths of a second is better built now than during play.
    if (base->faces.count <= SMALL_MESH && nav_prepare(made, base, SMALL_TABLE_WORK, NULL) != SKULK_OK) {
        nav_destroy(made);
        return error_no_memory(error);
    }
    *out = made;
    return SKULK_OK;
}

skulk_status nav_create_bare(const nav *like, nav **out, skulk_error *error) {
    *out = NULL;
    like->level->users++;
    return create(like->memory, like->level, out, error);
}

box3 nav_bounds(const nav *nav) { return nav->level->bounds; }
uint64_t nav_fingerprint(const nav *nav) { return nav->level->fingerprint; }

uint32_t nav_find_name(const nav *nav, const char *name) { return prepared_find_name(nav->level, name); }
uint32_t nav_link_count(const nav *nav) { return nav->level->links.count; }

const char *nav_link_action(const nav *nav, uint32_t link) {
    return link < nav_link_count(nav) ? nav->level->links.items[link].action : NULL;
}

const char *nav_link_name(const nav *nav, uint32_t link) {
    return link < nav_link_count(nav) ? prepared_name(nav->level, nav->level->links.items[link].name) : NULL;
}

void nav_link_ends(const nav *nav, uint32_t link, vec3 *from, vec3 *to) {
    *from = nav->level->links.items[link].from;
    *to = nav->level->links.items[link].to;
}

void nav_note_change(nav *nav, ibox box, bool opened) {
    const prepared_level *level = nav->level;
    vec2 low = from_lattice(&level->lattice, (ipoint){box.low.x - 1, box.low.y - 1});
    vec2 high = from_lattice(&level->lattice, (ipoint){box.high.x + 1, box.high.y + 1});
    nav_change change = {{{low.x, low.y, level->bounds.low.z}, {high.x, high.y, level->bounds.high.z}},
                         opened};
    if (nav->changes.count == MOST_CHANGES) {
        const nav_change *last = &nav->changes.items[--nav->changes.count];
        change.box = box3_with(box3_with(change.box, last->box.low), last->box.high);
        change.opened |= last->opened;
    }
    nav->changes.items[nav->changes.count++] = change;
}

const nav_change *nav_changes(const nav *nav, uint32_t *count) {
    *count = nav->changes.count;
    return nav->changes.items;
}

void nav_forget_changes(nav *nav) { nav->changes.count = 0; }
