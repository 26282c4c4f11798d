// A copy of a behaviour's states and of the edges between them, which refer to each other by index.
#ifndef SKULK_CLI_DIAGRAM_H
#define SKULK_CLI_DIAGRAM_H

#include "base/array.h"
#include "cli/lens.h"

#define NO_STATE SIZE_MAX

/// The behaviour itself is the first state, and holds all the others.
enum { ROOT_STATE = 0 };

typedef struct diagram_state {
    char *name;
    char *where;   ///< The file and line that define it, or "".
    size_t parent; ///< NO_STATE for the root.
    size_t start;  ///< The child that is entered first; NO_STATE if it has no children.
    uint32_t depth;
    bool is_final;
} diagram_state;

typedef struct diagram_edge {
    size_t from;
    size_t to; ///< NO_STATE for `self.previous`.
    char *label;
    bool is_rule; ///< Otherwise a track or a handler names the state.
} diagram_edge;

/// It owns its strings, none of which is NULL. Each state comes before its children.
typedef struct diagram {
    ARRAY(diagram_state) states;
    ARRAY(diagram_edge) edges;
    bool failed; ///< Memory ran out while it was read.
} diagram;

/// Fills a zeroed `diagram`. It fails if the behaviour does not load. Free it also on failure.
skulk_status diagram_read(diagram *diagram, lens lens, const char *behaviour, skulk_error *error);
/// Frees all that it owns, and leaves it zeroed.
void diagram_free(diagram *diagram);

/// NO_STATE if `name` is NULL, or no state but the root has it.
size_t diagram_find(const diagram *diagram, const char *name);
/// Whether `inner`, which may be NO_STATE, is `outer` or lies inside it.
bool diagram_contains(const diagram *diagram, size_t outer, size_t inner);

#endif
