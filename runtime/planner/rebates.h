// Has a path pay only once for an obstacle that it breaks, however often it comes to it. A leg's toll does
// not depend on the way to it, so what the way has paid already comes back as a rebate.
//
// The cheapest way to a corner need then not be part of the cheapest path: a dearer one may have paid for an
// obstacle that lies ahead again. A search keeps both, but only for the first few concave obstacles that it
// meets. Those are the ones that a path is likely to come back to, and each may double the nodes.
#ifndef SKULK_PLANNER_REBATES_H
#define SKULK_PLANNER_REBATES_H

#include "planner/search.h"

/// Call it when a search starts, once that has its space.
void rebates_restart(disc_search *search);

/// For a node whose legs pay some toll: gives the rebate on that, and notes in the node what it has paid for.
/// Its parent is settled, and the vertices on the way have been placed.
double rebates_settle(disc_search *search, search_node *node);

/// The same for any node but the start: what its legs pay for breakable obstacles, after the rebate.
double rebates_net_toll(disc_search *search, search_node *node);

/// The most that the paths on from `node` can save, beyond those on from `other`, by what it has paid for.
double rebates_advantage(const disc_search *search, const search_node *node, const search_node *other);

#endif
