// Makes the nav that takes the place of another: when the level changes its form, or is replaced.
#include "base/error.h"
#include "nav/changes.h"
#include "nav/forms.h"
#include "nav/patches.h"
#include "nav/slots.h"

typedef struct inheritance {
    nav *heir;
    bool is_same_level; ///< Then cells are kept, and so are the numbers of names, areas and links.
    uint32_t next_slots[SLOT_KINDS];
} inheritance;

static skulk_status inherit_patch(inheritance *inheritance, const patch_plan *plan, skulk_error *error) {
    nav *heir = inheritance->heir;
    level_patch *patch;
    TRY(patch_create(heir->bare->level, bare_level_grid(heir->natural), plan, &patch, error));

    for (slot_kind kind = 0; kind < SLOT_KINDS; kind++) {
        if (inheritance->is_same_level && kind != SURFACE_SLOTS) continue;

        uint32_t count = patch_slot_count(patch, kind);
        patch->plan.first_slots[kind] = count > 0 ? inheritance->next_slots[kind] : 0;
        inheritance->next_slots[kind] += count;
    }

    skulk_status status = slots_are_in_range(heir->bare->level, patch)
                              ? patches_admit(heir, patch, error)
                              : error_set(error, SKULK_LIMIT, "the world's edits have too many floors");
    if (status == SKULK_OK) patches_put(heir, plan->id, patch);
    patch_release(heir->memory, patch);
    return status;
}

/// How many patches of the old nav go to the new one. Cells go with their grid.
static uint32_t count_inherited(const nav *heir, const nav *old) {
    const patch_list *patches = &old->edits->patches;
    return heir->natural == old->natural ? patches->count : patch_list_edit_count(patches);
}

/// Gives a new nav all that has changed in the old one, but for the patch `left_out`.
static skulk_status inherit(nav *heir, const nav *old, uint64_t left_out, skulk_error *error) {
    inheritance inheritance = {.heir = heir, .is_same_level = heir->natural == old->natural};
    for (slot_kind kind = 0; kind < SLOT_KINDS; kind++)
        inheritance.next_slots[kind] = level_slot_count(heir->bare->level, kind);

    const level_edits *edits = old->edits;
    heir->edits->source = edits->source;
    if (inheritance.is_same_level) {
        heir->edits->link_count = edits->link_count;
        heir->edits->has_had_any = edits->has_had_any;
        if (edits->has_had_any) table_schedule_note_edit(&heir->edits->schedule, false);
        for (uint32_t i = 0; i < edits->names.texts.count; i++)
            TRY(patches_add_name(heir, edits->names.texts.items[i], error));
    }

    uint32_t count = count_inherited(heir, old);
    for (uint32_t i = 0; i < count; i++) {
        const patch_plan *plan = &edits->patches.items[i]->plan;
        if (plan->id != left_out) TRY(inherit_patch(&inheritance, plan, error));
    }
    return nav_inherit(heir, old, error);
}

static skulk_status hand_over(nav *heir, skulk_status status, nav **out) {
    *out = status == SKULK_OK ? heir : NULL;
    if (status != SKULK_OK) nav_destroy(heir);
    return status;
}

skulk_status nav_create_changed(nav *old, level_form form, const level_change *change, nav **out,
                                skulk_error *error) {
    nav *heir;
    TRY(nav_create_in_form(old->memory, old->natural, form, &heir, error));

    // What goes may not fit the new form.
    uint64_t id = change->plan.id;
    skulk_status status = inherit(heir, old, change->is_removal ? id : 0, error);
    if (status != SKULK_OK) return hand_over(heir, status, out);

    changes_list_rebuilt(heir, heir->level->box);
    if (!change->is_removal) return hand_over(heir, nav_apply(heir, change, error), out);

    changes_of_patch(old, patch_list_find(&old->edits->patches, id), NULL, changes_lister(heir));
    return hand_over(heir, SKULK_OK, out);
}

/// Replaces a new nav with one in the form that the edits of `old` need, if that differs.
static skulk_status take_form_for(nav **heir, const nav *old, skulk_error *error) {
    const patch_list *patches = &old->edits->patches;
    level_form form = NATURAL_FORM;
    for (uint32_t i = 0, count = count_inherited(*heir, old); i < count; i++)
        TRY(form_grow_for((*heir)->natural, &patches->items[i]->plan, &form, error));
    if (level_forms_are_equal(form, NATURAL_FORM)) return SKULK_OK;

    nav *formed;
    TRY(nav_create_in_form(old->memory, (*heir)->natural, form, &formed, error));
    nav_destroy(*heir);
    *heir = formed;
    return SKULK_OK;
}

skulk_status nav_create_heir(const nav *old, const skulk_level *level, nav **out, skulk_error *error) {
    nav *heir;
    TRY(nav_create_renewed(old, level, &heir, error));

    skulk_status status = take_form_for(&heir, old, error);
    if (status == SKULK_OK) status = inherit(heir, old, 0, error);
    return hand_over(heir, status, out);
}
