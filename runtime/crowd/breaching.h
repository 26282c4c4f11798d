// Bodies whose cheapest path goes through a breakable obstacle. The path is cut short where it touches the
// first, and the order ends there with REPORT_OBSTACLE.
#ifndef SKULK_CROWD_BREACHING_H
#define SKULK_CROWD_BREACHING_H

#include "crowd/steering.h"

/// Whether the body's order would take it through obstacles. Strolls, escapes and escorts go round.
bool breaching_is_allowed(const crowd *crowd, const body *body);

/// Cuts a path for the body short. `obstacle` gets the id of the one at its end, or 0 if it is not cut. False
/// if memory runs out.
bool breaching_cut_path(crowd *crowd, body *body, nav_path *path, uint64_t *obstacle);

/// Whether the obstacle at the end of the body's path has been removed.
bool breaching_has_lost_obstacle(const crowd *crowd, const body *body);

/// Reports the obstacle, if the body is beside it and knows of no better way.
void breaching_review(steering *steering);

/// The body can get no nearer to the end of its path. If it is not beside the obstacle, others are in the
/// way.
void breaching_arrive(steering *steering);

#endif
