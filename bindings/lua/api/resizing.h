// Combines a run of assignments to one agent's `radius`, so that only the first and the last reach its body.
//
// A new radius has the body find a place that it fits, which takes many times as long as an assignment is
// charged for. A script that does it in an endless loop would stall the game before its budget ran out.
#ifndef SKULK_LUA_API_RESIZING_H
#define SKULK_LUA_API_RESIZING_H

#include <skulk/agent.h>

/// A zeroed one has no run under way.
typedef struct resizing {
    skulk_agent agent;  ///< The core has just accepted a radius for this agent.
    skulk_value radius; ///< A later one that the core has yet to get, or nil.
} resizing;

static inline void resizing_begin(resizing *resizing, skulk_agent agent) {
    *resizing = (struct resizing){.agent = agent};
}

static inline bool resizing_is_of(const resizing *resizing, skulk_agent agent) {
    const skulk_agent *own = &resizing->agent;
    return own->serial == agent.serial && own->slot == agent.slot && own->world == agent.world;
}

/// Keeps `radius` for later, and gives true, if it continues the run and the core is sure to accept it.
bool resizing_defer(resizing *resizing, skulk_agent agent, skulk_value radius);

/// Ends the run, and gives the core its last radius. It must come before anything else uses the world. It
/// fails only with SKULK_NO_MEMORY. `resizing` may be NULL.
skulk_status resizing_end(resizing *resizing, skulk_world *world);

#endif
