// Turns what a search has found into a path for the caller.
#ifndef SKULK_PLANNER_PATH_WRITER_H
#define SKULK_PLANNER_PATH_WRITER_H

#include "planner/search.h"

/// Replaces the corners and cost of `path` with the way from the search's start to its best node. Tolls
/// are no part of the cost. False if memory runs out.
bool path_write(disc_search *search, nav_path *path);

/// Turns a path round, so that it starts where it ended.
void path_reverse(nav_path *path);

/// Keeps one corner of each bend that a path makes round a tiny circle of `radius`, which breaking_radius
/// gave.
void path_merge_tiny_bends(nav_path *path, double radius);

/// Sets a path's length from its corners.
void path_measure(nav_path *path);

#endif
