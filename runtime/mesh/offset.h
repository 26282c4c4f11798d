// Offsets outlines by a body's radius, which gives their Minkowski sum with a disc.
//
// The offset curve is emitted raw, with all its loops and crossings. Winding numbers sort those out when a
// leaf is meshed (Chen and McMains, 2005).
//
// A round corner is a polygon whose sides are 99.1% of the radius from the corner, and whose vertices are
// within the radius. So no path comes 1% too near a wall, and no gap as wide as the body is closed.
#ifndef SKULK_MESH_OFFSET_H
#define SKULK_MESH_OFFSET_H

#include "geometry/segments.h"

/// The part of the radius by which walls are moved. It is just below the cosine of half the widest step of an
/// arc, which keeps the vertices of arcs within the radius.
#define OFFSET_CLEARANCE 0.991

/// How far to offset, and where the result goes. Every function here returns false if memory runs out.
typedef struct offset_job {
    const skulk_allocator *memory;
    segment_array *segments;
    uint32_t shape; ///< The shape that the new segments belong to.
    int32_t radius; ///< In lattice units.
} offset_job;

/// Whether going along `in` and then `out` is a right turn. Turning straight back counts as one.
static inline bool offset_turns_right(ipoint in, ipoint out) {
    return cross(in, out) < 0 || (cross(in, out) == 0 && dot(in, out) < 0);
}

/// Whether a corner becomes an arc. At the tip of a wall with no thickness, or at the post of a stair, the
/// two sides may seem to turn left although the corner is reflex. A slight left turn is no such case, but a
/// straight wall that rounding has bent.
static inline bool offset_is_round(ipoint in, ipoint out, bool is_reflex) {
    return offset_turns_right(in, out) || (is_reflex && dot(in, out) / 2 <= cross(in, out));
}

/// Enough for a whole turn.
enum { MOST_ARC_POINTS = 25 };

/// Gives the vertices of the arc around a round corner, relative to that corner, and returns how many there
/// are. The arc's sides are tangents of the circle of radius `distance`.
uint32_t offset_arc_points(ipoint in, ipoint out, double distance, vec2 points[MOST_ARC_POINTS]);

/// Adds a loop of walls, moved to its left. `is_reflex` says for each point whether more than half a turn of
/// floor lies around it.
bool offset_loop(offset_job job, const ipoint *points, const bool *is_reflex, uint32_t count);

/// Adds the margin on the left of the one wall from `from` to `to`: a strip, and a fan if the corner at `to`
/// is round. The next wall runs on to `after`, and `is_reflex` is about the corner between the two.
bool offset_wall(offset_job job, ipoint from, ipoint to, ipoint after, bool is_reflex);

/// An obstacle takes up this many shapes, and covers whatever any of them covers.
enum { SHAPES_PER_OBSTACLE = 2 };

/// Adds an obstacle grown by the radius, which may be 0. `job.shape` is the first of its shapes. A radius of
/// 0 leaves the second empty.
bool offset_obstacle(offset_job job, const ipoint_array *outline);

#endif
