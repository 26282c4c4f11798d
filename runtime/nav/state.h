// What a nav holds.
#ifndef SKULK_NAV_STATE_H
#define SKULK_NAV_STATE_H

#include "nav/bends.h"
#include "nav/search.h"

struct nav {
    const skulk_allocator *memory;
    nav_ground *ground;
    workshop *shop;
    ARRAY(nav_mesh *) meshes; ///< By rising radius, from 0. Changes are listed in this order.
    uint64_t acquisitions;
    obstacle_array obstacles; ///< By rising id.
    uint64_t last_obstacle;
    double *name_costs;
    uint64_t cost_version;
    bool has_shortcuts;
    ARRAY(nav_change) changes;
    landmarks *marks;
    uint64_t search_steps; ///< In all, until there are landmarks.
    search query;
    bend_array bends;
};

/// Adds to nav_changes, which always has room: when it is full, the last entry grows.
void nav_note_change(nav *nav, ibox box, bool opened);
/// Takes a mesh out of the list, and frees it with its graphs.
void nav_drop_mesh(nav *nav, uint32_t at);
void obstacle_free(const skulk_allocator *memory, obstacle *shape);

#endif
