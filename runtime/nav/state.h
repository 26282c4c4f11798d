// What a nav holds.
#ifndef SKULK_NAV_STATE_H
#define SKULK_NAV_STATE_H

#include "nav/bends.h"
#include "nav/search.h"

enum { EXACT_RADII = 16 };

/// A radius that was taken up during a step counts as in use for a while, whoever holds it.
typedef struct radius_claim {
    double radius, seconds_left;
} radius_claim;

struct nav {
    const skulk_allocator *memory;
    nav_ground *ground;
    workshop *shop;
    ARRAY(nav_mesh *) meshes; ///< By rising radius, from 0. Changes are listed in this order.
    uint64_t acquisitions;
    radius_claim claims[EXACT_RADII];
    uint32_t claim_count;
    bool is_stepping;
    obstacle_array obstacles; ///< By rising id.
    uint64_t last_obstacle;
    uint32_t obstacle_points; ///< Of them all.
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
/// Each idle mesh makes a change of obstacles slower.
void radii_keep_few_idle(nav *nav);
void radii_write(const nav *nav, writer *out);
void radii_read(nav *nav, reader *in);
void obstacle_free(const skulk_allocator *memory, obstacle *shape);

#endif
