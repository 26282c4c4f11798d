// A nav's airspace: a second nav, for the bodies that fly. Its level is that of level/airborne.h, and it
// follows the first nav's edits, obstacles and costs. It is a cache, which is made when it is first needed.
#ifndef SKULK_NAV_AIRSPACE_H
#define SKULK_NAV_AIRSPACE_H

#include "nav/nav.h"
#include "nav/obstacle_list.h"

/// Finds or makes the airspace, which lasts as long as `nav`. Its changes are listed among those of `nav`.
skulk_status nav_open_airspace(nav *nav, struct nav **out, skulk_error *error);

// For the rest of this folder. Each does nothing to a nav that has no airspace.

/// Makes sure that airspace_put_obstacle can list one more. False if memory runs out.
bool airspace_reserve_obstacle(nav *nav);

/// Obstacle `id` of `nav` has become `record`, or has been removed if that is NULL.
void airspace_put_obstacle(nav *nav, uint64_t id, obstacle_record *record);

/// An edit of `nav` has changed.
void airspace_follow_edits(nav *nav);

/// Carves the changes that the airspace has missed, which it does only when memory runs out.
void airspace_catch_up(nav *nav);

/// A cost of `nav` has changed.
void airspace_follow_costs(nav *nav);

#endif
