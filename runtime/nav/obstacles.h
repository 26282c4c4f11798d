// Fills a new nav with the obstacles of a save, or of another nav.
#ifndef SKULK_NAV_OBSTACLES_H
#define SKULK_NAV_OBSTACLES_H

#include "nav/state.h"

/// Appends an obstacle to the list, and leaves the meshes as they are. Ids must rise. Fails as
/// nav_obstacle_add does.
skulk_status obstacles_append(nav *nav, uint64_t id, const vec3 *points, size_t count, obstacle_traits traits,
                              skulk_error *error);

/// Makes the mesh of radius 0 match the list.
skulk_status obstacles_carve_all(nav *nav, skulk_error *error);

#endif
