// Where thousands of nodes all see each other, the shortest way can take minutes to find. Such a graph is a
// glade. Its searches may give up, and so they use no tree, table or landmarks that would spare one work that
// another is charged for. Whether a graph is one depends on its mesh and its prices alone.
#ifndef SKULK_PATH_GLADE_H
#define SKULK_PATH_GLADE_H

#include "path/graph.h"

/// What one query in a glade may take.
#define GLADE_WORK ((int64_t)1 << 31)

/// Judges by a sample of its nodes.
bool is_glade(graph *ways);

#endif
