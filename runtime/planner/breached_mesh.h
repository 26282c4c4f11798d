// A mesh as it would be with all of its breakable obstacles broken. Ways through those are sought on it. It
// is a cache, and keeping it up is not counted: a change of a breakable obstacle costs it nothing.
#ifndef SKULK_PLANNER_BREACHED_MESH_H
#define SKULK_PLANNER_BREACHED_MESH_H

#include "nav/planning.h"

/// A zeroed one is ready for breached_mesh_follow. It must not move while it is in use.
typedef struct breached_mesh {
    nav_mesh mesh; ///< Its arrays are `carved`'s.
    carved_mesh *carved;
    obstacle_list unbreakable;
} breached_mesh;

/// Makes it match `whole`, at the prices of `name_costs`, which it borrows. False if memory runs out.
bool breached_mesh_follow(breached_mesh *breached, const skulk_allocator *memory, nav *nav,
                          const carved_mesh *whole, const double *name_costs);

void breached_mesh_free(breached_mesh *breached, const skulk_allocator *memory);

#endif
