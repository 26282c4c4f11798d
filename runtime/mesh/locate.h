// Point location: finds the floor face that is nearest to a point of the level.
#ifndef SKULK_MESH_LOCATE_H
#define SKULK_MESH_LOCATE_H

#include "mesh/point.h"

/// Limits a search to some faces. `allows` is asked only about floor faces.
typedef struct face_filter {
    bool (*allows)(const void *user, uint32_t face);
    const void *user;
} face_filter;

/// Finds the floor that is nearest to `point`, among the faces that `filter` allows. `filter` may be NULL.
/// False if there is no such floor.
bool mesh_locate(const nav_mesh *mesh, vec3 point, const face_filter *filter, mesh_point *out);

/// The same for a point that is known to have been on the floor, such as a body's. Where several faces hold
/// it, as on the edge of a step, it takes the one at the point's height.
bool mesh_locate_underfoot(const nav_mesh *mesh, vec3 point, mesh_point *out);

/// Converts `spot` to the lattice, and locates it afresh if its face is stale. False only if the mesh is
/// empty.
bool mesh_point_of_spot(const nav_mesh *mesh, nav_spot spot, mesh_point *out);

#endif
