// Applies an edit to the nav, carries the riders of a piece, and wakes those who counted on the old level.
#include "brain/edits.h"

#include "brain/agents.h"
#include "brain/brain.h"
#include "brain/fields.h"
#include "brain/internal.h"
#include "brain/lifecycle.h"
#include "crowd/riding.h"

static skulk_status change_nav(brain *brain, const level_change *change) {
    nav *old = brain->sim.nav;
    level_form form;
    TRY(nav_form_after(old, change, &form, brain->error));
    if (level_forms_are_equal(form, nav_form(old))) return nav_apply(old, change, brain->error);

    nav *changed;
    TRY(nav_create_changed(old, form, change, &changed, brain->error));
    skulk_status status = crowd_follow_nav(brain->sim.crowd, changed, brain->error);
    if (status == SKULK_OK)
        brain_adopt_nav(brain, changed);
    else
        nav_destroy(changed);
    return status;
}

static skulk_status change_with_riders(brain *brain, const level_change *change) {
    const patch_plan *old;
    bool is_ride = !change->is_removal && change->plan.kind == SKULK_EDIT_PIECE &&
                   nav_find_edit(brain->sim.nav, change->plan.id, &old, NULL) == SKULK_OK;
    if (!is_ride) return change_nav(brain, change);

    vec3 by = vec3_sub(change->plan.offset, old->offset);
    if (by.x == 0 && by.y == 0 && by.z == 0) return SKULK_OK;

    index_array riders = {0};
    skulk_status status = crowd_list_riders(brain->sim.crowd, change->plan.id, &riders)
                              ? change_nav(brain, change)
                              : error_no_memory(brain->error);
    if (status == SKULK_OK) crowd_carry(brain->sim.crowd, &riders, change->plan.id, by);
    array_free(brain->memory, &riders);
    return status;
}

/// An agent may have slept in the trust that a wall would stay, or that no link would come. Its `costs` may
/// have held a name that meant nothing until now.
static void alert_agents(brain *brain, bool has_new_names) {
    for (uint32_t slot = 0; slot < brain->sim.slots.count; slot++) {
        agent *agent = agent_in_slot(brain, slot);
        if (!agent || !agent->has_body) continue;

        agents_wake(brain, agent);
        if (has_new_names && fields_apply_costs(brain, agent) != SKULK_OK)
            lifecycle_fault(brain, agent, brain->error->message);
    }
}

skulk_status edits_change_level(brain *brain, const level_change *change) {
    bool was_untouched = !nav_edits(brain->sim.nav)->has_had_any;
    bool had_shortcuts = nav_has_shortcuts(brain->sim.nav);
    uint32_t name_count = nav_name_count(brain->sim.nav);
    TRY(change_with_riders(brain, change));

    const nav *nav = brain->sim.nav;
    crowd_notice_changes(brain->sim.crowd);
    walked_ranges_leave_nav(brain);

    bool has_new_names = nav_name_count(nav) > name_count;
    bool is_first = was_untouched && nav_edits(nav)->has_had_any;
    if (is_first || has_new_names || had_shortcuts != nav_has_shortcuts(nav))
        alert_agents(brain, has_new_names);
    return SKULK_OK;
}
