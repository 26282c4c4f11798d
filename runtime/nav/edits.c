// Prepares and commits the changes of a nav's level.
#include "nav/edits.h"

#include "base/error.h"
#include "nav/airspace.h"
#include "nav/changes.h"
#include "nav/costs.h"
#include "nav/forms.h"
#include "nav/patches.h"
#include "nav/radii.h"
#include "nav/slots.h"

const level_edits *nav_edits(const nav *nav) { return nav->edits; }
level_form nav_form(const nav *nav) { return nav->bare->form; }
void nav_set_piece_source(nav *nav, piece_source source) { nav->edits->source = source; }
uint64_t nav_next_edit_id(const nav *nav) { return nav->last_obstacle + 1; }

skulk_status nav_find_edit(const nav *nav, uint64_t id, const patch_plan **out, skulk_error *error) {
    const level_patch *patch = id < FIRST_BLOCK_ID ? patch_list_find(&nav->edits->patches, id) : NULL;
    if (!patch) return error_set(error, SKULK_GONE, "the edit has been removed");

    *out = &patch->plan;
    return SKULK_OK;
}

uint64_t nav_edit_under(const nav *nav, nav_spot spot) {
    const carved_mesh *carved = nav_carved_base(nav);
    const prepared_level *level = carved->mesh.level;
    if (!mesh_has_floor_face(&carved->mesh, spot.face)) return 0;
    if (!level->flat) return level->surfaces.items[carved->mesh.faces.items[spot.face].surface].patch;

    // A flat level has one surface, so there the edits' own shapes must tell.
    ipoint at = snap_to_lattice(&level->lattice, plan(spot.at));
    obstacle_cursor cursor;
    obstacles_in_box(&cursor, &carved->patch_tree, (ibox){at, at});

    uint64_t top = 0;
    for (const obstacle *key; (key = next_obstacle(&cursor)) != NULL;)
        if (key->id > top && patch_has_floor_at(patch_of_key(key), at)) top = key->id;
    return top;
}

skulk_status nav_form_after(const nav *nav, const level_change *change, level_form *out, skulk_error *error) {
    *out = nav_form(nav);
    if (!change->is_removal) return form_grow_for(nav->natural, &change->plan, out, error);

    // With its last edit gone, a level is just as it was at first.
    const patch_list *patches = &nav->edits->patches;
    if (patches->count == 1 && patches->items[0]->plan.id == change->plan.id) *out = NATURAL_FORM;
    return SKULK_OK;
}

// Preparing.

static uint32_t segment_count_of(const level_patch *patch) { return patch ? patch->segments.count : 0; }

static skulk_status check_limits(const level_edits *edits, const level_patch *patch, skulk_error *error) {
    const level_patch *old = patch_list_find(&edits->patches, patch->plan.id);
    uint32_t edit_count = patch_list_edit_count(&edits->patches);

    if (!old && patch->plan.piece && edit_count == MOST_EDITS)
        return error_set(error, SKULK_LIMIT, "a world may have %d edits", MOST_EDITS);
    if (!old && !patch->plan.piece && edits->patches.count - edit_count == MOST_CELL_BLOCKS)
        return error_set(error, SKULK_LIMIT, "a world may have changed cells in %d blocks of %d by %d",
                         MOST_CELL_BLOCKS, CELL_BLOCK_SIDE, CELL_BLOCK_SIDE);
    if (edits->segment_count - segment_count_of(old) + (uint64_t)patch->segments.count > MOST_PATCH_SEGMENTS)
        return error_set(error, SKULK_LIMIT, "a world's edits may have %d edges in all", MOST_PATCH_SEGMENTS);
    return SKULK_OK;
}

skulk_status patches_add_name(nav *nav, const char *name, skulk_error *error) {
    added_names *names = &nav->edits->names;
    if (nav_find_name(nav, name) != NONE) return SKULK_OK;
    if (names->texts.count == MOST_ADDED_NAMES)
        return error_set(error, SKULK_LIMIT, "a world's edits may bring %d different names",
                         MOST_ADDED_NAMES);

    bool is_added = costs_reserve(nav, nav_name_count(nav) + 1) && added_names_push(nav->memory, names, name);
    return is_added ? SKULK_OK : error_no_memory(error);
}

static bool patches_number(const nav *nav, level_patch *patch) {
    prepared_level named = *nav->bare->level;
    named.added_names = &nav->edits->names;
    return patch_number(patch, &named);
}

skulk_status patches_admit(nav *nav, level_patch *patch, skulk_error *error) {
    level_edits *edits = nav->edits;
    TRY(check_limits(edits, patch, error));

    const prepared_level *contents = patch->contents;
    for (uint32_t i = 0; contents && i < contents->names.count; i++)
        TRY(patches_add_name(nav, contents->names.items[i], error));

    bool has_names = patches_number(nav, patch);
    ASSERT(has_names);
    (void)has_names;
    return array_reserve(nav->memory, &edits->patches, (size_t)edits->patches.count + 1)
               ? SKULK_OK
               : error_no_memory(error);
}

// Committing.

void patches_put(nav *nav, uint64_t id, level_patch *patch) {
    level_edits *edits = nav->edits;
    const level_patch *old = patch_list_find(&edits->patches, id);
    table_schedule_note_edit(&edits->schedule, old && patch && id < FIRST_BLOCK_ID);

    edits->segment_count -= segment_count_of(old);
    edits->segment_count += segment_count_of(patch);
    patch_list_put(nav->memory, &edits->patches, id, patch);

    uint32_t link_end = patch ? patch->plan.first_slots[LINK_SLOTS] + patch_slot_count(patch, LINK_SLOTS) : 0;
    if (link_end > edits->link_count) edits->link_count = link_end;
    if (id < FIRST_BLOCK_ID && id > nav->last_obstacle) nav->last_obstacle = id;

    edits->has_had_any = true;
    nav->edit_version++;
    nav->obstacle_version++;
}

/// Makes `patch` the level's patch `id`, or removes that if it is NULL.
static skulk_status commit(nav *nav, uint64_t id, level_patch *patch, skulk_error *error) {
    const level_patch *old = patch_list_find(&nav->edits->patches, id);
    if (patches_are_alike(old, patch)) return SKULK_OK;

    radius_cache *base = &nav->radii.items[0];
    radius_cache_pass_on_changes(base);
    if (!carved_mesh_put_patch(base->carved, nav->bare->builder, id, patch))
        return mesh_builder_failure(nav->bare->builder, error);

    changes_of_patch(nav, old, patch, changes_lister(nav));
    changes_list_all_rebuilt(nav, &base->carved->rebuilt, CHANGE_REBUILT);

    patches_put(nav, id, patch);
    base->obstacle_version = nav->obstacle_version;
    radii_note_slots(nav);
    airspace_follow_edits(nav);
    return SKULK_OK;
}

skulk_status nav_apply(nav *nav, const level_change *change, skulk_error *error) {
    uint64_t id = change->plan.id;
    if (change->is_removal) return commit(nav, id, NULL, error);

    level_patch *patch;
    const prepared_level *bare = nav->bare->level;
    TRY(patch_create(bare, bare_level_grid(nav->natural), &change->plan, &patch, error));

    uint32_t name_count = nav->edits->names.texts.count;
    skulk_status status = slots_choose(bare, &nav->edits->patches, patch, error);
    if (status == SKULK_OK) status = patches_admit(nav, patch, error);
    if (status == SKULK_OK) status = commit(nav, id, patch, error);

    if (status != SKULK_OK) added_names_truncate(nav->memory, &nav->edits->names, name_count);
    patch_release(nav->memory, patch);
    return status;
}

// Loading.

static skulk_status refuse_edit(skulk_error *error) {
    return error_set(error, SKULK_BAD_DATA, "the save holds an edit that cannot be");
}

skulk_status nav_restore_name(nav *nav, const char *name, skulk_error *error) {
    return name && nav_find_name(nav, name) == NONE ? patches_add_name(nav, name, error) : refuse_edit(error);
}

skulk_status nav_restore_history(nav *nav, uint32_t link_count, skulk_error *error) {
    uint32_t least = nav->bare->level->links.count;
    if (link_count < least || link_count - least > MOST_LINKS) return refuse_edit(error);

    nav->edits->link_count = link_count;
    nav->edits->has_had_any = true;
    table_schedule_note_edit(&nav->edits->schedule, false);
    return SKULK_OK;
}

skulk_status nav_restore_schedule(nav *nav, const table_schedule *schedule, skulk_error *error) {
    if (schedule->count == 0 || !table_schedule_is_sound(schedule)) return refuse_edit(error);

    nav->edits->schedule = *schedule;
    return SKULK_OK;
}

/// The patch that the nav has for an id, or else the one that its mesh has kept from the nav before.
static level_patch *known_patch(const nav *nav, uint64_t id) {
    level_patch *patch = patch_list_find(&nav->edits->patches, id);
    return patch ? patch : patch_list_find(&nav_carved_base(nav)->patches, id);
}

skulk_piece *nav_known_piece(const nav *nav, uint64_t id) {
    const level_patch *patch = known_patch(nav, id);
    return patch ? patch->plan.piece : NULL;
}

static bool is_possible(const nav *nav, const patch_plan *plan) {
    ipoint origin;
    if (!plan->piece && !(bare_level_grid(nav->natural) && cell_block_origin(plan->id, &origin)))
        return false;

    level_form form = nav_form(nav);
    return form_grow_for(nav->natural, plan, &form, NULL) == SKULK_OK &&
           level_forms_are_equal(form, nav_form(nav));
}

skulk_status nav_restore_patch(const nav *nav, const patch_plan *plan, level_patch **out,
                               skulk_error *error) {
    if (!is_possible(nav, plan)) return refuse_edit(error);

    level_patch *patch;
    TRY(patch_create(nav->bare->level, bare_level_grid(nav->natural), plan, &patch, error));
    uint64_t link_end = (uint64_t)plan->first_slots[LINK_SLOTS] + patch_slot_count(patch, LINK_SLOTS);
    bool is_sound = slots_are_in_range(nav->bare->level, patch) && link_end <= nav->edits->link_count &&
                    patches_number(nav, patch);

    // Lists compare fastest where they share their patches.
    level_patch *known = known_patch(nav, plan->id);
    if (is_sound) *out = patch_retain(patches_are_alike(known, patch) ? known : patch);
    patch_release(nav->memory, patch);
    return is_sound ? SKULK_OK : refuse_edit(error);
}

static uint64_t count_segments(const patch_list *patches) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < patches->count; i++) count += patches->items[i]->segments.count;
    return count;
}

skulk_status nav_check_patches(const nav *nav, const patch_list *patches, skulk_error *error) {
    uint32_t edit_count = patch_list_edit_count(patches);
    if (edit_count > MOST_EDITS || patches->count - edit_count > MOST_CELL_BLOCKS) return refuse_edit(error);
    if (count_segments(patches) > MOST_PATCH_SEGMENTS) return refuse_edit(error);
    return slots_check_apart(nav->bare->level, patches, error);
}

skulk_status nav_restore_patches(nav *nav, const patch_list *patches, skulk_error *error) {
    if (!patch_list_copy(nav->memory, &nav->edits->patches, patches)) return error_no_memory(error);

    nav->edits->segment_count = (uint32_t)count_segments(patches);
    nav->edit_version++;
    return SKULK_OK;
}
