// Turns the bodies that have a gaze, anew in each step.
#include "brain/gaze.h"

#include "brain/agents.h"
#include "brain/bodies.h"
#include "brain/internal.h"

static gaze *find_gaze(const brain *brain, const agent *agent) {
    return side_table_find(&brain->sim.tactics.gazes, agent->slot);
}

bool gaze_is_fixed(const brain *brain, const agent *agent) { return find_gaze(brain, agent) != NULL; }

static void expire(brain *brain, lease *lease) {
    uint32_t slot = ((const gaze *)lease)->slot;
    leases_end(brain, lease);
    side_table_remove(brain_pool(brain), &brain->sim.tactics.gazes, slot);
}

skulk_status gaze_begin(brain *brain, const agent *agent, skulk_agent target, vec3 point,
                        lease_holder holder) {
    ASSERT(agent->has_body);
    TRY(leases_reserve(brain, holder));

    gaze *gaze = find_gaze(brain, agent);
    if (gaze)
        leases_end(brain, &gaze->lease);
    else
        gaze = side_table_obtain(brain_pool(brain), &brain->sim.tactics.gazes, agent->slot, sizeof *gaze);
    if (!gaze) return error_no_memory(brain->error);

    *gaze = (struct gaze){.slot = agent->slot, .target = target, .point = point};
    leases_begin(brain, &gaze->lease, holder, expire);
    return SKULK_OK;
}

void gaze_end(brain *brain, const agent *agent) {
    gaze *gaze = find_gaze(brain, agent);
    if (gaze) expire(brain, &gaze->lease);
}

// False if the gaze's target has been removed.
static bool find_point(const brain *brain, const gaze *gaze, vec3 *out) {
    *out = gaze->point;
    if (gaze->target.serial == 0) return true;

    const agent *target = agents_find(brain, gaze->target);
    if (!target || !target->has_body) return false;
    *out = crowd_position(brain->sim.crowd, target->slot);
    return true;
}

void gaze_step(brain *brain) {
    const side_table *gazes = &brain->sim.tactics.gazes;
    for (uint32_t i = gazes->count; i-- > 0;) {
        gaze *gaze = gazes->items[i].record;
        vec3 point;
        if (find_point(brain, gaze, &point))
            bodies_face(brain, agent_in_slot(brain, gaze->slot), point);
        else
            expire(brain, &gaze->lease);
    }
}
