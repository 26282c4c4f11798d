// skulk graph
#include "cli/commands.h"

#include "cli/palette.h"
#include "cli/quote.h"
#include "cli/specimen.h"

#include <string.h>

static const char help[] = "Usage: skulk graph BEHAVIOUR [--format dot|mermaid]\n"
                           "\n"
                           "Prints the state diagram of a behaviour's file: nested states, rules with their\n"
                           "conditions, and the states that tracks and handlers name.\n"
                           "\n"
                           "  --format dot       for Graphviz, the default: skulk graph x.lua | dot -Tsvg\n"
                           "  --format mermaid   for Markdown\n";

// Edges that leave a parent leave from a node of their own in it, labelled "any", since they apply in all its
// children. Those that return to `self.previous` all lead to one node of that name.

static bool has_edges_from(const diagram *chart, size_t state) {
    for (size_t i = 0; i < chart->edges.count; i++)
        if (chart->edges.items[i].from == state) return true;
    return false;
}

static bool has_returns(const diagram *chart) {
    for (size_t i = 0; i < chart->edges.count; i++)
        if (chart->edges.items[i].to == NO_STATE) return true;
    return false;
}

static bool is_parent(const diagram *chart, size_t state) {
    return state == 0 || chart->states.items[state].start != NO_STATE;
}

/// Whether both formats take the name as it is. Its capital keeps it apart from the ids that are made up.
static bool is_plain(const char *name) {
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
    static const char *const keywords[] = {
        "accDescr",  "accTitle", "as",           "class",  "classDef", "click",   "default", "digraph",
        "direction", "edge",     "end",          "graph",  "hide",     "href",    "node",    "note",
        "scale",     "state",    "stateDiagram", "strict", "style",    "subgraph"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (text_same_any_case(name, keywords[i])) return false;
    return *name >= 'A' && *name <= 'Z' && !name[strspn(name, letters)];
}

static void add_id(text_buffer *out, const char *before, const diagram *chart, size_t state) {
    const char *name = chart->states.items[state].name;
    if (state > 0 && is_plain(name))
        text_format(out, "%s%s", before, name);
    else
        text_format(out, "%ss%zu", before, state);
}

static void add_ends(text_buffer *out, const diagram *chart, const diagram_edge *edge, const char *arrow) {
    if (is_parent(chart, edge->from))
        text_format(out, "  any%zu", edge->from);
    else
        add_id(out, "  ", chart, edge->from);
    if (edge->to == NO_STATE)
        text_format(out, "%sprevious", arrow);
    else
        add_id(out, arrow, chart, edge->to);
}

static void add_label(text_buffer *out, quoting format, const char *before, const char *label,
                      const char *after) {
    text_add(out, before);
    quote(out, format, label);
    text_add(out, after);
}

/// Spaces for the lines inside a state.
static const char *indent_of(const diagram_state *state) {
    static const char spaces[] = "                                ";
    size_t wanted = 2 * (size_t)state->depth + 2;
    return wanted < sizeof spaces ? spaces + sizeof spaces - 1 - wanted : spaces;
}

static void dot_children(text_buffer *out, const scheme *drawn, size_t parent) {
    const diagram *chart = &drawn->chart;
    const diagram_state *outer = &chart->states.items[parent];
    const char *indent = indent_of(outer);
    text_add(out, indent);
    add_label(out, QUOTE_DOT, "label=\"", outer->name, "\";\n");
    add_id(out, indent, chart, parent);
    text_add(out, " [shape=point, width=0.15, fillcolor=black];\n");
    if (has_edges_from(chart, parent))
        text_format(out, "%sany%zu [style=\"rounded,dashed\", label=\"any\"];\n", indent, parent);
    for (size_t i = parent + 1; i < chart->states.count; i++) {
        const diagram_state *state = &chart->states.items[i];
        if (state->parent != parent) continue;
        if (is_parent(chart, i)) {
            text_format(out, "%ssubgraph cluster_%zu {\n", indent, i);
            dot_children(out, drawn, i);
            text_format(out, "%s}\n", indent);
            continue;
        }
        add_id(out, indent, chart, i);
        add_label(out, QUOTE_DOT, " [label=\"", state->name, "\"");
        text_format(out, ", fillcolor=\"#%06x80\"%s];\n", drawn->colours[i] >> 8,
                    state->is_final ? ", peripheries=2" : "");
    }
    if (outer->start == NO_STATE) return;
    add_id(out, indent, chart, parent);
    add_id(out, " -> ", chart, outer->start);
    text_add(out, ";\n");
}

static void write_dot(text_buffer *out, const scheme *drawn) {
    text_add(out, "digraph {\n"
                  "  graph [fontname=\"sans-serif\", nodesep=0.5, style=rounded, labelloc=t];\n"
                  "  node [fontname=\"sans-serif\", shape=box, style=\"rounded,filled\"];\n"
                  "  edge [fontname=\"sans-serif\", fontsize=10];\n");
    dot_children(out, drawn, 0);
    if (has_returns(&drawn->chart))
        text_add(out, "  previous [style=\"rounded,dashed\", label=\"previous\"];\n");
    for (size_t i = 0; i < drawn->chart.edges.count; i++) {
        const diagram_edge *edge = &drawn->chart.edges.items[i];
        add_ends(out, &drawn->chart, edge, " -> ");
        add_label(out, QUOTE_DOT, " [label=\" ", edge->label,
                  edge->is_rule ? " \"];\n" : " \", style=dashed];\n");
    }
    text_add(out, "}\n");
}

static void mermaid_children(text_buffer *out, const diagram *chart, size_t parent) {
    const char *indent = indent_of(&chart->states.items[parent]);
    for (size_t i = parent + 1; i < chart->states.count; i++) {
        const diagram_state *state = &chart->states.items[i];
        if (state->parent != parent) continue;
        text_add(out, indent);
        add_label(out, QUOTE_MERMAID_NAME, "state \"", *state->name ? state->name : " ", "\"");
        add_id(out, " as ", chart, i);
        text_add(out, is_parent(chart, i) ? " {\n" : "\n");
        if (is_parent(chart, i)) {
            mermaid_children(out, chart, i);
            text_format(out, "%s}\n", indent);
        }
        if (state->is_final) add_id(out, indent, chart, i);
        if (state->is_final) text_add(out, " --> [*]\n");
    }
    if (has_edges_from(chart, parent)) text_format(out, "%sstate \"any\" as any%zu\n", indent, parent);
    size_t start = chart->states.items[parent].start;
    if (start == NO_STATE) return;
    text_add(out, indent);
    add_id(out, "[*] --> ", chart, start);
    text_add(out, "\n");
}

static void write_mermaid(text_buffer *out, const diagram *chart) {
    text_add(out, "stateDiagram-v2\n");
    mermaid_children(out, chart, 0);
    for (size_t i = 0; i < chart->edges.count; i++) {
        const diagram_edge *edge = &chart->edges.items[i];
        add_ends(out, chart, edge, " --> ");
        add_label(out, QUOTE_MERMAID, *edge->label ? " : " : "", edge->label, "\n");
    }
}

static int print_graph(const specimen *loaded, bool is_dot) {
    palette colours = {0};
    text_buffer out = {0};
    const scheme *drawn = palette_scheme(&colours, loaded->world, loaded->name);
    if (drawn && is_dot) write_dot(&out, drawn);
    if (drawn && !is_dot) write_mermaid(&out, &drawn->chart);
    bool worked = drawn && !out.failed;
    if (worked) console_print("%s", text_string(&out));
    text_free(&out);
    palette_clear(&colours);
    return worked ? EXIT_FINE : complain("skulk graph: out of memory");
}

int command_graph(int count, char **words) {
    const char *format = "dot";
    const option_spec options[] = {{"--format", .text = &format}};
    const usage_spec usage = {"skulk graph", help, options, COUNT_OF(options), 1, 1, "a behaviour's file"};
    int status = EXIT_FINE;
    if (!arguments_parse(&usage, &count, words, &status)) return status;
    bool is_dot = text_same_any_case(format, "dot");
    if (!is_dot && !text_same_any_case(format, "mermaid"))
        return complain_of_usage(&usage, "--format takes dot or mermaid, not \"%s\"", format);

    specimen loaded = {0};
    skulk_error error;
    bool is_loaded = specimen_load_file(&loaded, words[0], &error) == SKULK_OK;
    status = is_loaded ? print_graph(&loaded, is_dot) : complain(error.message);
    specimen_free(&loaded);
    return status;
}
