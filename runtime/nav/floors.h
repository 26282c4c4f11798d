// Turns a level's floors, in each of their forms, into a ground's strokes and surfaces.
#ifndef SKULK_NAV_FLOORS_H
#define SKULK_NAV_FLOORS_H

#include "nav/ground.h"
#include "nav/level.h"

/// False if memory runs out.
bool floors_add(nav_ground *ground, const skulk_level *level);

/// The id of a new level surface; in a flat ground, of its only one. NONE if memory runs out.
uint32_t floors_level_surface(nav_ground *ground, double height, double climb, double size);

typedef struct ear {
    uint32_t before, after;
    double cut; ///< The squared length of the cut that takes this corner off; infinite if none can.
} ear;

/// Cuts an outline into `count - 2` triangles, shortest cuts first, as three indices each. The outline is
/// seen from above, or else face on. `scratch` has room for `count`.
void cut_into_triangles(const vec3 *points, uint32_t count, bool from_above, ear *scratch,
                        uint32_t *triangles);

#endif
