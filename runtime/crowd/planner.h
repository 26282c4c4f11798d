// Finds routes for the bodies that ask, first come first served, within a budget of work for each step.
#ifndef SKULK_CROWD_PLANNER_H
#define SKULK_CROWD_PLANNER_H

#include "crowd/state.h"

void planner_start(crowd *crowd);
void planner_end(crowd *crowd);
/// Before play begins, does some of the work that the first searches would else do in its first steps.
void planner_prepare(crowd *crowd, const body_build *build);

void planner_ask(crowd *crowd, uint32_t slot);
void planner_enqueue(crowd *crowd, uint32_t slot, queue_kind kind);
skulk_status planner_serve(crowd *crowd, double dt, skulk_error *error);

nav_query planner_query(const body *body, vec3 to);
/// Answers a query in `crowd->path`. It holds the mesh of the body's radius for just that long.
skulk_status planner_find(crowd *crowd, const body *body, nav_query query, skulk_error *error);
/// Each leaves its answer in `crowd->path`, and charges for it.
skulk_status planner_run(crowd *crowd, const body *body, const nav_query *query, skulk_error *error);
skulk_status planner_search(crowd *crowd, const body *body, vec3 to, skulk_error *error);

// detour.c

/// Searches for a way round the bodies that have stopped this one, now or on its last detour.
skulk_status detour_search(crowd *crowd, uint32_t slot, vec3 to, bool *found, skulk_error *error);

// roam.c: orders that choose their own goals. Each leaves its path in `crowd->path`.

skulk_status roam_wander(crowd *crowd, body *body, skulk_error *error);
skulk_status roam_flee(crowd *crowd, const body *body, skulk_error *error);

#endif
