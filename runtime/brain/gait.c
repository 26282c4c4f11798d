// Keeps the gaits of moves, and has the crowd told of each change.
#include "brain/gait.h"

#include "brain/bodies.h"
#include "brain/core_fields.h"
#include "brain/fields.h"
#include "brain/internal.h"
#include "crowd/slides.h"

static gait *find_gait(const brain *brain, const agent *agent) {
    return side_table_find(&brain->sim.tactics.gaits, agent->slot);
}

static bool is_own_gait(const gait *gait) {
    return gait->speed == 0 && gait->stop_distance < 0 && !gait->passes;
}

// On failure the body keeps the gait that it had.
static skulk_status change_gait(brain *brain, const agent *agent, gait *record, gait gait) {
    struct gait old = *record;
    *record = gait;
    skulk_status status = bodies_refresh_traits(brain, agent);
    if (status != SKULK_OK) {
        *record = old;
        return status;
    }

    if (gait.speed != old.speed) crowd_limit_velocity(brain->sim.crowd, agent->slot);
    return SKULK_OK;
}

skulk_status gait_set(brain *brain, const agent *agent, gait gait) {
    side_table *gaits = &brain->sim.tactics.gaits;
    struct gait *record = find_gait(brain, agent);
    if (!record) {
        if (is_own_gait(&gait)) return SKULK_OK;

        record = side_table_obtain(brain_pool(brain), gaits, agent->slot, sizeof *record);
        if (!record) return error_no_memory(brain->error);
        *record = OWN_GAIT;
    }

    skulk_status status = change_gait(brain, agent, record, gait);
    if (is_own_gait(record)) side_table_remove(brain_pool(brain), gaits, agent->slot);
    return status;
}

void gait_end(brain *brain, const agent *agent) {
    gait *gait = find_gait(brain, agent);
    if (gait) gait->is_over = brain->sim.tactics.has_ended_gaits = true;
}

void gait_resume(brain *brain, const agent *agent) {
    gait *gait = find_gait(brain, agent);
    if (gait) gait->is_over = false;
}

void gait_drop_ended(brain *brain) {
    tactics *tactics = &brain->sim.tactics;
    if (!tactics->has_ended_gaits) return;
    tactics->has_ended_gaits = false;

    for (uint32_t i = tactics->gaits.count; i-- > 0;) {
        side_entry entry = tactics->gaits.items[i];
        if (!((const gait *)entry.record)->is_over) continue;

        // Without memory the body keeps its gait for one more step.
        if (gait_set(brain, agent_in_slot(brain, entry.slot), OWN_GAIT) != SKULK_OK)
            tactics->has_ended_gaits = true;
    }
}

void gait_adjust_traits(const brain *brain, const agent *agent, body_traits *traits) {
    const gait *gait = find_gait(brain, agent);
    if (!gait) return;

    traits->passes = gait->passes;
    if (gait->stop_distance >= 0) traits->stop_distance = gait->stop_distance;
    if (gait->speed == 0) return;

    // An agent with no acceleration of its own gets up to a higher speed as quickly as to its own.
    skulk_origin origin;
    fields_get(brain, agent, NAME_ACCELERATION, &origin);
    if (origin == SKULK_FROM_DEFAULT && gait->speed > traits->speed)
        traits->acceleration = core_fields_default_number(NAME_ACCELERATION, gait->speed);
    traits->speed = gait->speed;
}
