// Finds the vertices and faces that can be seen from a point, by spreading cones from face to face
// (triangular expansion: Bungiu and others, 2014). On open terrain one scan can cross a million faces, so it
// can be stopped after any face and taken up again.
#ifndef SKULK_PLANNER_SCAN_H
#define SKULK_PLANNER_SCAN_H

#include "planner/space.h"

/// A stretch of directions from the scan's origin, which enters a face by `edge`.
typedef struct scan_cone {
    ipoint right, left;
    uint32_t edge;
} scan_cone;

/// The directions in which a path can go on from a corner.
typedef struct scan_sector {
    vec2 first, last; ///< Unit vectors: its heading now, and its heading once it is right round the corner.
    int turn;         ///< 1 if that is clockwise, -1 if not, or 0 to scan all round.
    double margin;    ///< The scan also takes in a strip this wide on the open side of `first`.
} scan_sector;

/// A scan may keep to where a path could go: the ellipse of the points by way of which it is no further than
/// `length` from the scan's origin to `focus`.
typedef struct scan_ellipse {
    ipoint focus;
    double length; ///< Infinite for no limit.
} scan_ellipse;

/// A zeroed one is idle.
typedef struct scan {
    ipoint origin;
    scan_sector sector;
    scan_ellipse ellipse;
    double least_left_out; ///< The length of the least ellipse that would have taken in more; or infinite.

    ARRAY(scan_cone) cones;
    /// What has come into view since the caller last emptied these: the edges that start at the vertices, and
    /// the faces. Either may list an item twice.
    index_array vertices, faces;
} scan;

/// Drops any scan under way, and starts one. False if memory runs out.
bool scan_start(scan *scan, search_space *space, mesh_point origin, scan_sector sector, scan_ellipse ellipse);
/// Spreads over a few more faces. False if memory runs out.
bool scan_continue(scan *scan, search_space *space);
void scan_stop(scan *scan);
void scan_free(const skulk_allocator *memory, scan *scan);

/// Whether the ellipse holds a point of a face that has come into view. If not, it counts as left out.
static inline bool scan_takes_in(scan *scan, ipoint point) {
    if (isinf(scan->ellipse.length)) return true;

    double length = ipoint_distance(scan->origin, point) + ipoint_distance(point, scan->ellipse.focus);
    if (length > scan->ellipse.length) scan->least_left_out = lesser(scan->least_left_out, length);
    return length <= scan->ellipse.length;
}

static inline bool scan_is_done(const scan *scan) {
    return scan->cones.count == 0 && scan->vertices.count == 0 && scan->faces.count == 0;
}

#endif
