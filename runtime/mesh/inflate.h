// Inflates the walls of a level by a radius, which gives the segments of the mesh for that radius.
//
// The walls are read from the bare mesh, which has radius 0 and no obstacles. There, overlapping shapes have
// already been merged, and a wall is any edge of a floor face with no floor beyond it.
#ifndef SKULK_MESH_INFLATE_H
#define SKULK_MESH_INFLATE_H

#include "geometry/budget.h"
#include "mesh/mesh.h"
#include "mesh/offset.h"

/// Appends the segments for the radius of `mesh` to `segments`, and their new shapes to those of `mesh`.
/// False if memory or `work` runs out.
bool inflate_level(const skulk_allocator *memory, nav_mesh *mesh, const nav_mesh *bare,
                   segment_array *segments, budget *work);

/// A wall's margin is a strip along it, and a fan round the corner at its end.
typedef enum margin_part { MARGIN_WHOLE, MARGIN_CORNER } margin_part;

/// Adds the margin of one wall of a mesh of radius 0. False if memory runs out.
bool inflate_one_wall(offset_job job, const nav_mesh *bare, uint32_t wall, margin_part part);

/// Whether a wall's margin spreads over an edge, out of that edge's face. It spreads as far as the radius,
/// and only away from the wall, or it would wind round the thin post of a spiral stair and close the floor
/// above.
bool margin_crosses_edge(const nav_mesh *mesh, uint32_t wall, uint32_t edge, double radius);

/// True only if all of `box` is within `radius` of one corner of a wall, so that it has no floor. This quick
/// test spares a huge radius most of its work.
bool inflate_covers_box(const nav_mesh *bare, ibox box, int32_t radius);

#endif
