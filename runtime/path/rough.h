// A way that is open but may not be shortest, for when a search in a glade gives up. It is A* from
// face to face, so it costs no more than a pass over the mesh.
#ifndef SKULK_PATH_ROUGH_H
#define SKULK_PATH_ROUGH_H

#include "path/bends.h"

/// Adds the bends from `start` to `goal`, which can be reached from it: one for each face on the way.
void rough_search(graph *ways, mesh_point start, mesh_point goal, bend_array *bends);

#endif
