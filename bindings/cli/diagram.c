// Builds a diagram from the library's views of a behaviour, which name states by text.
#include "cli/diagram.h"

#include "session/outcome.h"

#include <string.h>

size_t diagram_find(const diagram *diagram, const char *name) {
    if (!name) return NO_STATE;
    for (size_t i = ROOT_STATE + 1; i < diagram->states.count; i++)
        if (strcmp(diagram->states.items[i].name, name) == 0) return i;
    return NO_STATE;
}

bool diagram_contains(const diagram *diagram, size_t outer, size_t inner) {
    ASSERT(inner == NO_STATE || inner < diagram->states.count);
    while (inner != NO_STATE && inner != outer) inner = diagram->states.items[inner].parent;
    return inner != NO_STATE;
}

/// NULL counts as "".
static char *copy_text(diagram *diagram, const char *text) {
    char *copy = memory_copy_text(NULL, text ? text : "");
    if (!copy) diagram->failed = true;
    return copy;
}

static void free_state(diagram_state *state) {
    memory_free(NULL, state->name);
    memory_free(NULL, state->where);
}

/// The parent of the next state. States come depth first, so it is the last state or one of its ancestors.
static size_t find_parent(const diagram *diagram, uint32_t depth) {
    if (diagram->states.count == 0) return NO_STATE;

    size_t parent = diagram->states.count - 1;
    while (parent != NO_STATE && diagram->states.items[parent].depth >= depth)
        parent = diagram->states.items[parent].parent;
    return parent;
}

static void add_state(void *user, const skulk_state_view *view) {
    diagram *diagram = user;
    if (diagram->failed) return;

    diagram_state state = {.start = NO_STATE, .depth = view->depth, .is_final = view->is_final};
    state.parent = find_parent(diagram, view->depth);
    state.name = copy_text(diagram, view->name);
    state.where = copy_text(diagram, view->where);
    if (diagram->failed || !array_push(NULL, &diagram->states, state)) {
        free_state(&state);
        diagram->failed = true;
    }
}

static void set_start(void *user, const skulk_state_view *view) {
    diagram *diagram = user;
    if (diagram->failed || !view->start) return;

    size_t state = view->parent ? diagram_find(diagram, view->name) : ROOT_STATE;
    if (state >= diagram->states.count) return; // Only a remote world can give such a list.
    diagram->states.items[state].start = diagram_find(diagram, view->start);
}

static void add_edge(void *user, const skulk_edge_view *view) {
    diagram *diagram = user;
    diagram_edge edge = {.is_rule = view->is_rule};
    edge.from = view->from ? diagram_find(diagram, view->from) : ROOT_STATE;
    edge.to = diagram_find(diagram, view->to);

    bool has_unknown_end = edge.from == NO_STATE || (view->to && edge.to == NO_STATE);
    if (has_unknown_end) return;

    edge.label = copy_text(diagram, view->label);
    if (diagram->failed || !array_push(NULL, &diagram->edges, edge)) {
        memory_free(NULL, edge.label);
        diagram->failed = true;
    }
}

skulk_status diagram_read(diagram *diagram, lens lens, const char *behaviour, skulk_error *error) {
    // A state's start comes after it, so starts are looked up in a second pass.
    TRY(world_outcome(lens.world, lens_states(lens, behaviour, add_state, diagram), error));
    TRY(world_outcome(lens.world, lens_states(lens, behaviour, set_start, diagram), error));
    TRY(world_outcome(lens.world, lens_edges(lens, behaviour, add_edge, diagram), error));
    return diagram->failed ? error_no_memory(error) : SKULK_OK;
}

void diagram_free(diagram *diagram) {
    for (size_t i = 0; i < diagram->states.count; i++) free_state(&diagram->states.items[i]);
    for (size_t i = 0; i < diagram->edges.count; i++) memory_free(NULL, diagram->edges.items[i].label);
    memory_free(NULL, diagram->states.items);
    memory_free(NULL, diagram->edges.items);
    *diagram = (struct diagram){0};
}
