// A path on the lattice, between the search and the caller.
#ifndef SKULK_PATH_BENDS_H
#define SKULK_PATH_BENDS_H

#include "mesh/walk.h"
#include "path/graph.h"

typedef struct bend {
    mesh_point where;
    uint32_t link;   ///< That leads from here to the next, or NONE.
    uint32_t border; ///< An edge between two costs that it lies on, or starts; else NONE.
    double cost;     ///< Of the walk from here to the next, in lattice units.
} bend;

typedef ARRAY(bend) bend_array;

tracer graph_walker(const graph *ways);

/// Works out the costs of the bends from `first` on, slides gates to where the way is cheapest, as light
/// bends in water, and drops the bends that save nothing.
void bends_refine(graph *ways, bend_array *bends, uint32_t first);

/// Drops the bends that turn only by rounding.
void bends_straighten(bend_array *bends);

/// At the foot of a ramp, its side is the tip of a wall with no thickness. A body with no radius that cut
/// that corner by a hair would be on the wrong floor, so this moves such bends a little way out.
void bends_clear_tips(const graph *ways, bend_array *bends);

#endif
