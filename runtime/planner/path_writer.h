// Turns what a search has found into a path for the caller.
#ifndef SKULK_PLANNER_PATH_WRITER_H
#define SKULK_PLANNER_PATH_WRITER_H

#include "planner/search.h"

/// Replaces the corners and cost of `path` with the way from the search's start to its best node. Tolls
/// are no part of the cost. False if memory runs out.
bool path_write(disc_search *search, nav_path *path);

#endif
