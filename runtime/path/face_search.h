// Finds a path that is open but may not be the shortest, for when a search in a dense graph gives up. It is
// A* from face to face, so it costs no more than a pass over the mesh.
#ifndef SKULK_PATH_FACE_SEARCH_H
#define SKULK_PATH_FACE_SEARCH_H

#include "path/bends.h"

/// Appends the bends from `start` to `goal`, which must be within reach of it: one for each face on the way.
/// False if memory runs out.
bool face_search_run(const graph *graph, mesh_point start, mesh_point goal, bend_array *bends);

#endif
