// A wall is bypassed where bodies step over or under it.
//
// Take stairs of boxes that stand on the ground. The low steps cut their shapes out of the ground, and the
// rest lie over it. The last low step joins the next step, so the ground under that one ends in a wall. That
// wall is near the stairs on foot, by way of their sides, but its margin must not close them.
#ifndef SKULK_MESH_BYPASS_H
#define SKULK_MESH_BYPASS_H

#include "mesh/mesh.h"

/// `faces` are all that can be walked to from the wall without going further from it than a radius. The
/// wall's own comes first. Gives whether one of them bypasses the wall.
bool bypass_is_among(const nav_mesh *mesh, uint32_t wall, const index_array *faces);

/// Leaves in `faces` those that can be walked to without setting foot on a surface that bypasses the wall.
/// Its time grows with the square of their count.
void bypass_leave_out(const nav_mesh *mesh, uint32_t wall, int32_t radius, index_array *faces);

#endif
