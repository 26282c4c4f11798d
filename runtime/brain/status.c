// Gathers an agent's status from the crowd, and from the parts of tactics.h.
#include "brain/status.h"

#include "brain/internal.h"
#include "brain/pace.h"
#include "brain/patrol.h"
#include "brain/standoff.h"
#include "crowd/outlook.h"

#include <string.h>

enum { MOST_FAULT_BYTES = 2047 };

// Between its orders, a patrol's goal is the point where it pauses, and a standoff's is the other.
static bool find_destination(const brain *brain, const agent *agent, vec3 *out) {
    const crowd *crowd = brain->sim.crowd;
    if (!agent->has_body) return false;

    if (standoff_of(brain, agent)) {
        *out = crowd_position(crowd, agent_referent(brain, agent, REFERENCE_MOVE_GOAL)->slot);
        return true;
    }
    if (crowd_destination(crowd, agent->slot, out)) return true;

    const patrol *patrol = patrol_of(brain, agent);
    if (!patrol || patrol->points.count == 0) return false;
    *out = patrol->points.items[patrol->next];
    if (is_ground(out->z)) out->z = crowd_position(crowd, agent->slot).z;
    return true;
}

// NULL if it is on none, and "" if that has no name.
static const char *link_of(const brain *brain, const agent *agent) {
    uint32_t link;
    if (!agent->has_body || !crowd_is_on_link(brain->sim.crowd, agent->slot, &link)) return NULL;

    const char *name = nav_link_name(brain->sim.nav, link);
    return name ? name : "";
}

static const char *fault_of(const brain *brain, const agent *agent) {
    if (!agent->exists || !agent->is_faulted) return NULL;

    const char *text = side_table_find(&brain->sim.tactics.faults, agent->slot);
    return text ? text : "the error has not been kept";
}

static bool is_flying(const brain *brain, const agent *agent) {
    return agent->has_body && crowd_traits(brain->sim.crowd, agent->slot)->flying;
}

skulk_agent_status status_of(const brain *brain, const agent *agent) {
    ASSERT(agent->exists);
    vec3 destination = {0};
    bool has_destination = find_destination(brain, agent, &destination);
    return (skulk_agent_status){.has_destination = has_destination,
                                .destination = swap_axes(brain->up, destination),
                                .remaining =
                                    agent->has_body ? crowd_remaining(brain->sim.crowd, agent->slot) : 0,
                                .link = link_of(brain, agent),
                                .fault = fault_of(brain, agent),
                                .pace = pace_of(brain, agent),
                                .is_flying = is_flying(brain, agent)};
}

skulk_value status_destination(const brain *brain, const agent *agent) {
    vec3 point;
    return find_destination(brain, agent, &point) ? skulk_point(swap_axes(brain->up, point)) : skulk_nil();
}

skulk_value status_remaining(const brain *brain, const agent *agent) {
    return agent->has_body ? skulk_number(crowd_remaining(brain->sim.crowd, agent->slot)) : skulk_nil();
}

skulk_value status_link(const brain *brain, const agent *agent) {
    const char *name = link_of(brain, agent);
    return name && !*name ? skulk_boolean(true) : skulk_string(name);
}

skulk_value status_fault(const brain *brain, const agent *agent) {
    return skulk_string(fault_of(brain, agent));
}

skulk_value status_pace(const brain *brain, const agent *agent) {
    return agent->exists ? skulk_number(pace_of(brain, agent)) : skulk_nil();
}

skulk_value status_flying(const brain *brain, const agent *agent) {
    return agent->has_body ? skulk_boolean(is_flying(brain, agent)) : skulk_nil();
}

bool status_record_fault(brain *brain, const agent *agent, const char *text) {
    size_t length = strlen(text);
    if (length > MOST_FAULT_BYTES) length = MOST_FAULT_BYTES;

    // A script's errors must not eat into the memory that the others have, so these are not in the pool.
    side_table *faults = &brain->sim.tactics.faults;
    side_table_remove(brain->memory, faults, agent->slot);
    char *kept = side_table_obtain(brain->memory, faults, agent->slot, length + 1);
    if (!kept) return false;

    memcpy(kept, text, length);
    kept[length] = '\0';
    return true;
}
