// Cuts an outline in space into triangles, by taking off one corner after another (Meisters, 1975).
#ifndef SKULK_GEOMETRY_EAR_CLIPPING_H
#define SKULK_GEOMETRY_EAR_CLIPPING_H

#include "geometry/budget.h"
#include "geometry/lattice.h"

typedef struct ear {
    uint32_t before, after;
    double cut; ///< The squared length of the cut that takes this corner off; infinite if none can.
} ear;

/// Zero it, but for `work`.
typedef struct ear_cutter {
    budget *work;
    ARRAY(ear) ears;
    index_array corners; ///< Three for each triangle of the last outline.
} ear_cutter;

/// The normal of an outline, as long as twice its area.
vec3 outline_normal(const vec3 *points, uint32_t count);

/// Takes the shortest cuts first. The outline is seen from above, or else face on. False if memory or `work`
/// runs out.
bool cut_into_triangles(const skulk_allocator *memory, ear_cutter *cutter, const vec3 *points, uint32_t count,
                        bool from_above);
void ear_cutter_free(const skulk_allocator *memory, ear_cutter *cutter);

#endif
