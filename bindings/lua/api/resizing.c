// Holds a script's latest radius back until something could tell.
#include "lua/api/resizing.h"

// The core takes larger radii too, and has the words to refuse one that is too large.
#define LARGEST_DEFERRED_RADIUS 1e6

bool resizing_defer(resizing *resizing, skulk_agent agent, skulk_value radius) {
    double number = skulk_value_number(radius, -1);
    bool is_acceptable = number >= 0 && number <= LARGEST_DEFERRED_RADIUS;
    if (!is_acceptable || !resizing_is_of(resizing, agent)) return false;

    resizing->radius = radius;
    return true;
}

skulk_status resizing_end(resizing *resizing, skulk_world *world) {
    if (!resizing || resizing->agent.serial == 0) return SKULK_OK;
    struct resizing ended = *resizing;
    *resizing = (struct resizing){0};

    if (ended.radius.kind == SKULK_NIL) return SKULK_OK;
    return skulk_agent_set(world, ended.agent, "radius", ended.radius);
}
