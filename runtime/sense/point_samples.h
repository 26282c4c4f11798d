// The places that a search for a point tries, taken from a field of distances as that spreads.
//
// Open floor is sampled on a grid. That would miss a narrow passage, or the shadow of a small pillar, so a
// face that holds no point of the grid gives its middle, and a corner the places along its two walls.
#ifndef SKULK_SENSE_POINT_SAMPLES_H
#define SKULK_SENSE_POINT_SAMPLES_H

#include "planner/distance_field.h"

typedef ARRAY(mesh_point) sample_array;

/// Lengths are in lattice units.
typedef struct point_sampler {
    ipoint origin;  ///< A point of the grid.
    double reach;   ///< No sample is further than this from the origin.
    double spacing; ///< Of the grid.
    /// How far from a wall a sample beside a corner stands, or 0 for no such samples.
    double corner_offset;

    uint32_t faces_done, pivots_done; ///< Of the field's.
} point_sampler;

static inline bool point_sampler_is_behind(const point_sampler *sampler, const distance_field *field) {
    bool has_pivots = sampler->corner_offset > 0 && sampler->pivots_done < field->search.pivots.pivots.count;
    return has_pivots || sampler->faces_done < field->faces.count;
}

/// Replaces `out` with the samples of one more face or corner. The disc may not fit at them. The work is
/// added to the field's. False if memory runs out.
bool point_sampler_continue(point_sampler *sampler, distance_field *field, sample_array *out);

/// The mean of a face's vertices.
mesh_point point_samples_middle_of(const nav_mesh *mesh, uint32_t face);

/// Where a straight step from `from` ends, if nothing is in its centre's way; else a point with no face.
mesh_point point_samples_step(search_space *space, mesh_point from, vec2 step);

#endif
