// Tells whether the shortest path on the bare level is still the shortest. It is, if nothing is cheaper than
// the level says, and no obstacle or raised price touches it: all other ways can only have become dearer.
// On an edited level, the same holds for the path on an edited_mesh.
//
// Where the test is in doubt it says no, and a search then gives the right answer.
#ifndef SKULK_NAV_BARE_PATH_H
#define SKULK_NAV_BARE_PATH_H

#include "nav/state.h"

typedef enum price_change { PRICES_ARE_OWN, PRICES_ARE_RAISED, PRICES_ARE_LOWERED } price_change;

/// Compares the nav's `asker_prices` with the level's own. One lower price makes them lowered.
price_change bare_path_compare_prices(const nav *nav, const price_table *own);

/// Tests the path to `goal` that the nav's pathfinder has just found on `bare`. The work is charged to the
/// pathfinder's scratch, and depends on no cache.
bool bare_path_is_current(nav *nav, const bare_mesh *bare, vec3 goal, price_change prices);

// The two parts of that test.

/// An obstacle pushes the end of a link aside by up to two radii, which may make a way by that link shorter.
bool bare_path_may_have_moved_link(nav *nav, const bare_mesh *bare);
/// Whether the path touches none of `obstacles`, and no raised price.
bool bare_path_is_clear(nav *nav, const bare_mesh *bare, const obstacle_tree *obstacles, vec3 goal,
                        price_change prices);

#endif
