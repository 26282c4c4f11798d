// Edits of a nav's level: pieces that come, move and go, and the cells of its grid. Each is prepared beside
// the mesh of radius 0, and then committed. The other meshes catch up when they are next needed.
//
// A nav keeps one form of its level. A change that needs another is made in a new nav:
//
//     TRY(nav_form_after(nav, &change, &form, error));
//     if (level_forms_are_equal(form, nav_form(nav))) return nav_apply(nav, &change, error);
//     return nav_create_changed(nav, form, &change, &successor, error);
#ifndef SKULK_NAV_EDITS_H
#define SKULK_NAV_EDITS_H

#include "nav/nav.h"
#include "nav/patch_list.h"
#include "nav/table_schedule.h"

enum { MOST_EDITS = 1 << 16, MOST_CELL_BLOCKS = 1 << 18, MOST_PATCH_SEGMENTS = 1 << 24 };

typedef struct piece_source {
    skulk_piece_source find; ///< May be NULL.
    void *user;
} piece_source;

/// All that edits have done to a level. A nav owns one, and shares it with its airspace.
typedef struct level_edits {
    patch_list patches;
    added_names names;
    uint32_t segment_count; ///< Of all the patches.

    /// No link has ever had a number this high. A route may still name a link that is gone.
    uint32_t link_count;
    bool has_had_any;
    piece_source source;
    table_schedule schedule;
} level_edits;

const level_edits *nav_edits(const nav *nav);
level_form nav_form(const nav *nav);
void nav_set_piece_source(nav *nav, piece_source source);

/// The mesh of radius 0 with today's edits, and no obstacles. If memory runs out, it may lag.
const nav_mesh *nav_ground_mesh(nav *nav);

/// The edit whose floor a spot of the mesh of radius 0 is on; or 0.
uint64_t nav_edit_under(const nav *nav, nav_spot spot);

// Describing a change.

/// Adds a patch, replaces the one with its id, or removes that. Its slots are chosen later.
typedef struct level_change {
    patch_plan plan;
    bool is_removal;
} level_change;

/// The id for a new edit. Edits and obstacles count up together.
uint64_t nav_next_edit_id(const nav *nav);

/// Fails with SKULK_GONE if there is no such edit.
skulk_status nav_find_edit(const nav *nav, uint64_t id, const patch_plan **out, skulk_error *error);

/// These two fail with SKULK_NOT_FOUND if the level has no grid, and with SKULK_LIMIT far beyond it.
skulk_status nav_cell(const nav *nav, ipoint at, skulk_cell *out, skulk_error *error);
skulk_status nav_change_for_cell(const nav *nav, ipoint at, skulk_cell cell, level_change *out,
                                 skulk_error *error);

// Making it. After a failure nothing has changed.

/// The form that the level must have after a change. Fails with SKULK_LIMIT if that puts floor beyond its
/// room.
skulk_status nav_form_after(const nav *nav, const level_change *change, level_form *out, skulk_error *error);

/// The nav must have the form that nav_form_after gives.
skulk_status nav_apply(nav *nav, const level_change *change, skulk_error *error);

/// Makes a nav that is as `old` would be after the change. Its names and links have the same numbers, and it
/// lists all of its faces as rebuilt.
skulk_status nav_create_changed(nav *old, level_form form, const level_change *change, nav **out,
                                skulk_error *error);

/// Makes a nav of another level, with the obstacles, costs and edits of `old`, and its cells too if
/// the level turns out to be the same.
skulk_status nav_create_heir(const nav *old, const skulk_level *level, nav **out, skulk_error *error);

// Loading, into a nav from nav_create_successor. The names come first, and nav_restore_snapshot last.

/// Fails with SKULK_BAD_DATA if the level has that name already.
skulk_status nav_restore_name(nav *nav, const char *name, skulk_error *error);

/// The piece of edit `id`, as the nav or the one before it has that; or NULL.
skulk_piece *nav_known_piece(const nav *nav, uint64_t id);

/// Makes a patch with the slots that its plan gives. Fails with SKULK_BAD_DATA if no edit could have made it.
skulk_status nav_restore_patch(const nav *nav, const patch_plan *plan, level_patch **out, skulk_error *error);

/// Fails with SKULK_BAD_DATA if patches cannot all be in one level.
skulk_status nav_check_patches(const nav *nav, const patch_list *patches, skulk_error *error);

/// Begins the history of a level that has been edited. It comes before any patch is restored.
skulk_status nav_restore_history(nav *nav, uint32_t link_count, skulk_error *error);
/// The patches must have passed nav_check_patches.
skulk_status nav_restore_patches(nav *nav, const patch_list *patches, skulk_error *error);
/// Fails with SKULK_BAD_DATA if it is not sound. Without this call, the schedule starts anew.
skulk_status nav_restore_schedule(nav *nav, const table_schedule *schedule, skulk_error *error);

#endif
