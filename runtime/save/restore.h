// Carries the wire structs of a checked save over to the live state, member by member. Each function fails
// with SKULK_BAD_DATA if the save does not fit the level or itself, and with SKULK_NO_MEMORY. What it was
// filling must then be destroyed.
#ifndef SKULK_SAVE_RESTORE_H
#define SKULK_SAVE_RESTORE_H

#include "brain/types.h"
#include "crowd/crowd.h"
#include "save/version2.h"

/// Fills a nav from nav_create_successor.
skulk_status restore_nav(const skulk_allocator *memory, nav *nav, const v1_nav *saved, reader traits,
                         skulk_error *error);

/// Fills a planner that has had no request.
skulk_status restore_requests(planner *planner, const v2_requests *saved, skulk_error *error);

/// Fills an empty crowd, whose nav and requests have been restored.
skulk_status restore_crowd(crowd *crowd, const v2_save *save, skulk_error *error);

/// Fills the brain's simulation, which has its slots and its bodies. `objects` holds the engine's handles, by
/// their numbers in the save.
skulk_status restore_agents(brain *brain, v1_list agents, v2_tactics tactics, const index_array *objects);

/// Sends the messages again, once the agents are there.
skulk_status restore_messages(brain *brain, v1_list messages);

#endif
