#include "cli/diagram.h"

#include "session/outcome.h"

#include <string.h>

static char *keep(diagram *chart, const char *text) {
    char *copy = memory_copy_span(NULL, text ? text : "", text ? strlen(text) : 0);
    chart->failed |= !copy;
    return copy;
}

size_t diagram_find(const diagram *chart, const char *name) {
    for (size_t i = 1; name && i < chart->states.count; i++)
        if (strcmp(chart->states.items[i].name, name) == 0) return i;
    return NO_STATE;
}

bool diagram_holds(const diagram *chart, size_t outer, size_t inner) {
    while (inner != NO_STATE && inner != outer) inner = chart->states.items[inner].parent;
    return inner != NO_STATE;
}

static void add_state(void *user, const skulk_state_view *view) {
    diagram *chart = user;
    if (chart->failed) return;
    size_t parent = chart->states.count > 0 ? chart->states.count - 1 : NO_STATE;
    while (parent != NO_STATE && chart->states.items[parent].depth >= view->depth)
        parent = chart->states.items[parent].parent;
    diagram_state state = {keep(chart, view->name), keep(chart, view->where), parent, NO_STATE, view->depth,
                           view->is_final};
    if (!chart->failed && array_push(NULL, &chart->states, state)) return;
    memory_free(NULL, state.name);
    memory_free(NULL, state.where);
    chart->failed = true;
}

static void add_start(void *user, const skulk_state_view *view) {
    diagram *chart = user;
    size_t parent = view->parent ? diagram_find(chart, view->name) : 0;
    if (!chart->failed && view->start) chart->states.items[parent].start = diagram_find(chart, view->start);
}

static void add_edge(void *user, const skulk_edge_view *view) {
    diagram *chart = user;
    diagram_edge edge = {view->from ? diagram_find(chart, view->from) : 0, diagram_find(chart, view->to),
                         NULL, view->is_rule};
    if (edge.from == NO_STATE || (view->to && edge.to == NO_STATE)) return;
    edge.label = keep(chart, view->label);
    if (!chart->failed && array_push(NULL, &chart->edges, edge)) return;
    memory_free(NULL, edge.label);
    chart->failed = true;
}

skulk_status diagram_read(diagram *out, skulk_world *world, const char *behaviour, skulk_error *error) {
    TRY(world_outcome(world, skulk_inspect_states(world, behaviour, add_state, out), error));
    TRY(world_outcome(world, skulk_inspect_states(world, behaviour, add_start, out), error));
    TRY(world_outcome(world, skulk_inspect_edges(world, behaviour, add_edge, out), error));
    return out->failed ? error_no_memory(error) : SKULK_OK;
}

void diagram_free(diagram *chart) {
    for (size_t i = 0; i < chart->states.count; i++) {
        memory_free(NULL, chart->states.items[i].name);
        memory_free(NULL, chart->states.items[i].where);
    }
    for (size_t i = 0; i < chart->edges.count; i++) memory_free(NULL, chart->edges.items[i].label);
    memory_free(NULL, chart->states.items);
    memory_free(NULL, chart->edges.items);
    *chart = (diagram){0};
}
