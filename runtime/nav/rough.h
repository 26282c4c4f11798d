// A way that is open but may not be shortest, for when a search in a glade gives up. It is A* from
// face to face, so it costs no more than a pass over the mesh.
#ifndef SKULK_NAV_ROUGH_H
#define SKULK_NAV_ROUGH_H

#include "nav/bends.h"

/// Adds the bends from `start` to `goal`, which can be reached from it: one for each face on the way.
void rough_search(graph *ways, place start, place goal, bend_array *bends);

#endif
