// skulk graph
#include "cli/commands.h"

#include "cli/palette.h"
#include "cli/quote.h"
#include "cli/specimen.h"

#include <stdio.h>
#include <string.h>

static const char help[] = "Usage: skulk graph BEHAVIOUR [--format dot|mermaid]\n"
                           "\n"
                           "Prints the state diagram of a behaviour's file: nested states, rules with their\n"
                           "conditions, and the states that tracks and handlers name.\n"
                           "\n"
                           "  --format dot       for Graphviz, the default: skulk graph x.lua | dot -Tsvg\n"
                           "  --format mermaid   for Markdown\n";

// State 3 is `s3` in both formats, so that names appear only in labels. Edges that leave a parent leave from
// a node of their own in it, `any3`, since they apply in all its children.

static bool has_edges_from(const diagram *chart, size_t state) {
    for (size_t i = 0; i < chart->edges.count; i++)
        if (chart->edges.items[i].from == state) return true;
    return false;
}

static bool is_parent(const diagram *chart, size_t state) {
    return state == 0 || chart->states.items[state].start != NO_STATE;
}

static void add_label(text_buffer *out, quoting format, const char *before, const char *label,
                      const char *after) {
    text_add(out, before);
    quote(out, format, label);
    text_add(out, after);
}

static void dot_state(text_buffer *out, const scheme *drawn, size_t index) {
    const diagram *chart = &drawn->chart;
    const diagram_state *state = &chart->states.items[index];
    int indent = 2 * (int)state->depth;
    if (!is_parent(chart, index)) {
        text_format(out, "%*ss%zu [fillcolor=\"#%06x80\"%s", indent, "", index, drawn->colours[index] >> 8,
                    state->is_final ? ", peripheries=2" : "");
        add_label(out, QUOTE_DOT, ", label=\"", state->name, "\"];\n");
        return;
    }
    if (index > 0) text_format(out, "%*ssubgraph cluster_%zu {\n", indent, "", index);
    text_format(out, "%*s  style=rounded; labelloc=t; ", indent, "");
    add_label(out, QUOTE_DOT, "label=\"", state->name, "\";\n");
    text_format(out, "%*s  s%zu [shape=point, width=0.15, fillcolor=black];\n", indent, "", index);
    if (has_edges_from(chart, index))
        text_format(out, "%*s  any%zu [style=\"rounded,dashed\", label=\"any\"];\n", indent, "", index);
    for (size_t i = index + 1; i < chart->states.count; i++)
        if (chart->states.items[i].parent == index) dot_state(out, drawn, i);
    if (state->start != NO_STATE) text_format(out, "%*s  s%zu -> s%zu;\n", indent, "", index, state->start);
    if (index > 0) text_format(out, "%*s}\n", indent, "");
}

static void write_dot(text_buffer *out, const scheme *drawn) {
    text_add(out, "digraph {\n"
                  "  graph [fontname=\"sans-serif\", nodesep=0.5];\n"
                  "  node [fontname=\"sans-serif\", shape=box, style=\"rounded,filled\"];\n"
                  "  edge [fontname=\"sans-serif\", fontsize=10];\n");
    dot_state(out, drawn, 0);
    for (size_t i = 0; i < drawn->chart.edges.count; i++) {
        const diagram_edge *edge = &drawn->chart.edges.items[i];
        text_format(out, "  %s%zu -> s%zu [%s", is_parent(&drawn->chart, edge->from) ? "any" : "s",
                    edge->from, edge->to, edge->is_rule ? "" : "style=dashed, ");
        add_label(out, QUOTE_DOT, "label=\" ", edge->label, " \"];\n");
    }
    text_add(out, "}\n");
}

static void mermaid_children(text_buffer *out, const diagram *chart, size_t parent) {
    int indent = 2 * (int)chart->states.items[parent].depth + 2;
    for (size_t i = parent + 1; i < chart->states.count; i++) {
        const diagram_state *state = &chart->states.items[i];
        if (state->parent != parent) continue;
        text_format(out, "%*s", indent, "");
        add_label(out, QUOTE_MERMAID, "state \"", state->name, "\"");
        text_format(out, " as s%zu%s\n", i, is_parent(chart, i) ? " {" : "");
        if (is_parent(chart, i)) {
            mermaid_children(out, chart, i);
            text_format(out, "%*s}\n", indent, "");
        }
        if (state->is_final) text_format(out, "%*ss%zu --> [*]\n", indent, "", i);
    }
    if (has_edges_from(chart, parent)) text_format(out, "%*sstate \"any\" as any%zu\n", indent, "", parent);
    size_t start = chart->states.items[parent].start;
    if (start != NO_STATE) text_format(out, "%*s[*] --> s%zu\n", indent, "", start);
}

static void write_mermaid(text_buffer *out, const diagram *chart) {
    text_add(out, "stateDiagram-v2\n");
    mermaid_children(out, chart, 0);
    for (size_t i = 0; i < chart->edges.count; i++) {
        const diagram_edge *edge = &chart->edges.items[i];
        text_format(out, "  %s%zu --> s%zu", is_parent(chart, edge->from) ? "any" : "s", edge->from,
                    edge->to);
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
    if (worked) fputs(text_string(&out), stdout);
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
