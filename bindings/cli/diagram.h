// A behaviour's states and the edges between them, by index.
#ifndef SKULK_CLI_DIAGRAM_H
#define SKULK_CLI_DIAGRAM_H

#include "base/array.h"

#include <skulk/skulk.h>

#define NO_STATE SIZE_MAX

typedef struct diagram_state {
    char *name, *where;
    size_t parent, start; ///< NO_STATE for the root's parent, and for the start of a state with no children.
    uint32_t depth;
    bool is_final;
} diagram_state;

typedef struct diagram_edge {
    size_t from, to; ///< `to` is NO_STATE for `self.previous`.
    char *label;
    bool is_rule;
} diagram_edge;

/// State 0 is the root, and each state comes before its children.
typedef struct diagram {
    ARRAY(diagram_state) states;
    ARRAY(diagram_edge) edges;
    bool failed;
} diagram;

/// Fills a zeroed `out`. Free it also on failure.
skulk_status diagram_read(diagram *out, skulk_world *world, const char *behaviour, skulk_error *error);
void diagram_free(diagram *chart);

/// NO_STATE if no state but the root has this name.
size_t diagram_find(const diagram *chart, const char *name);
/// Whether `inner` is `outer`, or lies inside it.
bool diagram_holds(const diagram *chart, size_t outer, size_t inner);

#endif
