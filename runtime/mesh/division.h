// Where the k-d tree divides a box. It depends on the box alone, so all the trees of one level line up.
#ifndef SKULK_MESH_DIVISION_H
#define SKULK_MESH_DIVISION_H

#include "geometry/clip.h"

typedef enum cell_half { LOW_HALF, HIGH_HALF } cell_half;

/// The most corners in a leaf without obstacles. Large leaves make large faces, which are fast to search.
/// Small leaves are fast to rebuild.
enum { MOST_TILE_CORNERS = 96 };

/// A box whose longer side is no more than this many lattice units is never divided.
enum { SMALLEST_LEAF = 256 };

/// Where a box is divided, as a fraction of its longer side.
#define NEARLY_HALF 0.4913706

static inline bool box_can_be_divided(ibox box) {
    ipoint size = ipoint_sub(box.high, box.low);
    return imax(size.x, size.y) > SMALLEST_LEAF;
}

/// The line is odd and off centre, to keep well clear of round numbers. A cut through a segment is rounded,
/// and one a unit from the tip of a wall could blunt that tip, and so open a gap of no width.
static inline half_plane dividing_plane(ibox box, cell_half half) {
    ipoint size = ipoint_sub(box.high, box.low);
    bool bounds_y = size.y > size.x;
    int32_t low = bounds_y ? box.low.y : box.low.x;
    int32_t length = bounds_y ? size.y : size.x;

    int32_t line = low + (int32_t)(length * NEARLY_HALF);
    if (line % 2 == 0) line++;
    ASSERT(line > low && line < low + length);
    return (half_plane){.bounds_y = bounds_y, .keeps_greater = half == HIGH_HALF, .line = line};
}

static inline ibox box_within(ibox box, half_plane plane) {
    ipoint *corner = plane.keeps_greater ? &box.low : &box.high;
    if (plane.bounds_y)
        corner->y = plane.line;
    else
        corner->x = plane.line;
    return box;
}

static inline bool box_contains(ibox outer, ibox inner) {
    return box_holds(outer, inner.low) && box_holds(outer, inner.high);
}

#endif
