// A path on the lattice, between the search and the caller, and the passes that tidy it.
#ifndef SKULK_PATH_BENDS_H
#define SKULK_PATH_BENDS_H

#include "path/graph.h"

typedef struct bend {
    mesh_point place;
    uint32_t link;   ///< That leads from here to the next bend, or NONE.
    uint32_t border; ///< An edge between two costs that the bend lies on, or starts; or NONE.
    double cost;     ///< Of the walk from here to the next bend, in lattice units.
} bend;

typedef ARRAY(bend) bend_array;

/// Works out the costs of the bends from `first` on, slides gates to where the path is cheapest, as light is
/// refracted, and drops the bends that save nothing. False if memory runs out.
bool bends_refine(const graph *graph, bend_array *bends, uint32_t first);

/// Drops the bends that turn only by rounding.
void bends_straighten(bend_array *bends);

/// At the foot of a ramp, its side is the tip of a wall with no thickness. A body with no radius that cut
/// that corner by a hair would be on the wrong floor, so this moves such bends a little way out.
void bends_clear_tips(const graph *graph, bend_array *bends);

#endif
