// Lower bounds, from a guide, on the distance between one target and any other place. Obstacles, a larger
// radius and higher prices only make ways dearer, so a guide for the bare level serves through every change.
//
// Distances are costs at the guide's prices, in lattice units, less a margin for rounding. They are infinite
// where a table knows that there is no way, and 0 where nothing is known. No value depends on a cache.
#ifndef SKULK_PATH_BOUND_H
#define SKULK_PATH_BOUND_H

#include "path/guide.h"

/// Whether distances run from the other places to the target, or from the target to them.
typedef enum bound_direction { BOUND_TO_TARGET, BOUND_FROM_TARGET } bound_direction;

/// A zeroed one is aimed at nothing, and gives 0.
typedef struct distance_bound {
    guide *guide;
    bound_direction direction;
    bool is_aimed;
    point_sides target;
    double margin; ///< What is taken off every distance, in addition to a small share of it.

    ARRAY(float) of_hub; ///< The target's distance from each hub, or infinity.
    hub_distance_array target_distances;

    hub_ways ways;
    hub_distance_array point_distances;
} distance_bound;

void distance_bound_free(const skulk_allocator *memory, distance_bound *bound);

/// Aims at the point of the guide's mesh that is nearest to `target`. The guide must be ready. If this would
/// take more than `most_work`, unless that is 0, or if the point is barred, the bound is aimed at nothing.
void distance_bound_aim(distance_bound *bound, guide *guide, path_scratch *scratch, vec3 target,
                        bound_direction direction, int64_t most_work);

/// The side of the table whose distances the places other than the target need.
static inline uint32_t distance_bound_side(const distance_bound *bound) {
    return bound->direction == BOUND_TO_TARGET ? HUB_OUTBOUND : HUB_INBOUND;
}

/// The bound for a place whose distances, from guide_measure or of an anchor, are known. The caller may know
/// that the true distance is `at_least` so much, which can save a test of the straight line.
double distance_bound_of_measured(const distance_bound *bound, path_scratch *scratch, mesh_point place,
                                  const hub_distance *distances, uint32_t count, double at_least);

/// The bound for one of the guide's nodes, by way of its anchor.
double distance_bound_of_node(const distance_bound *bound, path_scratch *scratch, uint32_t id,
                              double at_least);

/// The bound for any point of the level, on the mesh or near it. `most_work` is as above.
double distance_bound_of_point(distance_bound *bound, path_scratch *scratch, vec3 point, int64_t most_work);

/// The greatest factor, up to 1, by which `prices` are at least a guide's on all ground. It is 0 if they open
/// an area or a link that the guide's bar.
double prices_least_ratio(const price_table *prices, const price_table *of_guide,
                          const prepared_level *level);

#endif
