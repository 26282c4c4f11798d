// Finds paths among obstacles with no mesh carved for their radius, on an obstacle graph
// (path/obstacle_graph.h).
//
// The obstacle graph knows neither raised prices nor the obstacles that it cannot hold. Leaving those out can
// only make a path shorter, so its path is the answer if it touches none of them. Whether it gives the answer
// depends on the level, the obstacles and the query alone.
#ifndef SKULK_NAV_UNCARVED_PATH_H
#define SKULK_NAV_UNCARVED_PATH_H

#include "nav/bare_path.h"

/// Follows a query whose path on the bare level has just been found, and is not current. Unless it sets
/// `*is_found`, the carved mesh must answer.
skulk_status uncarved_path_find(nav *nav, radius_cache *cache, const path_request *request,
                                price_change prices, nav_path *path, bool *is_found, skulk_error *error);

#endif
