// Writes a state diagram as DOT or as Mermaid.
//
// Edges that leave a parent leave from a node of their own in it, labelled "any", since they apply in all its
// children. Those that return to `self.previous` all lead to one node of that name.
#include "cli/diagram_text.h"

#include "cli/escape.h"
#include "platform/ascii.h"

enum { INDENT_WIDTH = 2 };

static bool has_edge_from(const diagram *diagram, size_t state) {
    for (size_t i = 0; i < diagram->edges.count; i++)
        if (diagram->edges.items[i].from == state) return true;
    return false;
}

static bool has_edge_to_previous(const diagram *diagram) {
    for (size_t i = 0; i < diagram->edges.count; i++)
        if (diagram->edges.items[i].to == NO_STATE) return true;
    return false;
}

static bool is_parent(const diagram *diagram, size_t state) {
    return state == ROOT_STATE || diagram->states.items[state].start != NO_STATE;
}

/// Whether both formats take the name as an id. Its capital keeps it apart from the ids that are made up.
static bool is_usable_as_id(const char *name) {
    static const char *const keywords[] = {
        "accDescr",  "accTitle", "as",           "class",  "classDef", "click",   "default", "digraph",
        "direction", "edge",     "end",          "graph",  "hide",     "href",    "node",    "note",
        "scale",     "state",    "stateDiagram", "strict", "style",    "subgraph"};

    if (!ascii_is_upper(name[0])) return false;
    for (const char *c = name; *c; c++)
        if (!ascii_is_in_name(*c)) return false;

    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (text_same_any_case(name, keywords[i])) return false;
    return true;
}

/// Writes `prefix`, and then the id of the state's node.
static void write_id(text_buffer *out, const char *prefix, const diagram *diagram, size_t state) {
    ASSERT(state < diagram->states.count);
    const char *name = diagram->states.items[state].name;
    if (state != ROOT_STATE && is_usable_as_id(name))
        text_format(out, "%s%s", prefix, name);
    else
        text_format(out, "%ss%zu", prefix, state);
}

/// Starts an edge's line, with the ids of its two ends.
static void write_edge_ends(text_buffer *out, const diagram *diagram, const diagram_edge *edge,
                            const char *arrow) {
    if (is_parent(diagram, edge->from))
        text_format(out, "  any%zu", edge->from);
    else
        write_id(out, "  ", diagram, edge->from);

    if (edge->to == NO_STATE)
        text_format(out, "%sprevious", arrow);
    else
        write_id(out, arrow, diagram, edge->to);
}

static void write_label(text_buffer *out, escape_format format, const char *prefix, const char *label,
                        const char *suffix) {
    text_add(out, prefix);
    escape_text(out, format, label);
    text_add(out, suffix);
}

/// The spaces before the lines inside a state. Past some depth they grow no more.
static const char *indent_inside(const diagram_state *state) {
    static const char spaces[] = "                                ";
    size_t available = sizeof spaces - 1;
    size_t wanted = INDENT_WIDTH * ((size_t)state->depth + 1);
    return wanted < available ? spaces + available - wanted : spaces;
}

static void write_dot_leaf(text_buffer *out, const char *indent, const colour_scheme *scheme, size_t index) {
    const diagram_state *state = &scheme->diagram.states.items[index];
    write_id(out, indent, &scheme->diagram, index);
    write_label(out, ESCAPE_DOT, " [label=\"", state->name, "\"");

    // The fill is half transparent, so that black text can be read on it.
    text_format(out, ", fillcolor=\"#%06x80\"", colour_rgb(scheme->colours[index]));
    if (state->is_final) text_add(out, ", peripheries=2");
    text_add(out, "];\n");
}

static void write_dot_parent(text_buffer *out, const colour_scheme *scheme, size_t index) {
    const diagram *diagram = &scheme->diagram;
    const diagram_state *parent = &diagram->states.items[index];
    const char *indent = indent_inside(parent);

    // A parent is a cluster. Its own node is a dot, which edges lead to and which points to its start.
    text_add(out, indent);
    write_label(out, ESCAPE_DOT, "label=\"", parent->name, "\";\n");
    write_id(out, indent, diagram, index);
    text_add(out, " [shape=point, width=0.15, fillcolor=black];\n");
    if (has_edge_from(diagram, index))
        text_format(out, "%sany%zu [style=\"rounded,dashed\", label=\"any\"];\n", indent, index);

    for (size_t child = index + 1; child < diagram->states.count; child++) {
        if (diagram->states.items[child].parent != index) continue;
        if (is_parent(diagram, child)) {
            text_format(out, "%ssubgraph cluster_%zu {\n", indent, child);
            write_dot_parent(out, scheme, child);
            text_format(out, "%s}\n", indent);
        } else {
            write_dot_leaf(out, indent, scheme, child);
        }
    }

    if (parent->start != NO_STATE) {
        write_id(out, indent, diagram, index);
        write_id(out, " -> ", diagram, parent->start);
        text_add(out, ";\n");
    }
}

void diagram_write_dot(text_buffer *out, const colour_scheme *scheme) {
    const diagram *diagram = &scheme->diagram;
    text_add(out, "digraph {\n"
                  "  graph [fontname=\"sans-serif\", nodesep=0.5, style=rounded, labelloc=t];\n"
                  "  node [fontname=\"sans-serif\", shape=box, style=\"rounded,filled\"];\n"
                  "  edge [fontname=\"sans-serif\", fontsize=10];\n");

    write_dot_parent(out, scheme, ROOT_STATE);
    if (has_edge_to_previous(diagram))
        text_add(out, "  previous [style=\"rounded,dashed\", label=\"previous\"];\n");

    for (size_t i = 0; i < diagram->edges.count; i++) {
        const diagram_edge *edge = &diagram->edges.items[i];
        write_edge_ends(out, diagram, edge, " -> ");
        write_label(out, ESCAPE_DOT, " [label=\" ", edge->label, " \"");
        text_add(out, edge->is_rule ? "];\n" : ", style=dashed];\n");
    }
    text_add(out, "}\n");
}

static void write_mermaid_parent(text_buffer *out, const diagram *diagram, size_t index) {
    const diagram_state *parent = &diagram->states.items[index];
    const char *indent = indent_inside(parent);

    for (size_t child = index + 1; child < diagram->states.count; child++) {
        const diagram_state *state = &diagram->states.items[child];
        if (state->parent != index) continue;

        text_add(out, indent);
        write_label(out, ESCAPE_MERMAID_NAME, "state \"", *state->name ? state->name : " ", "\"");
        write_id(out, " as ", diagram, child);
        if (is_parent(diagram, child)) {
            text_add(out, " {\n");
            write_mermaid_parent(out, diagram, child);
            text_format(out, "%s}", indent);
        }
        text_add(out, "\n");

        if (state->is_final) {
            write_id(out, indent, diagram, child);
            text_add(out, " --> [*]\n");
        }
    }

    if (has_edge_from(diagram, index)) text_format(out, "%sstate \"any\" as any%zu\n", indent, index);
    if (parent->start != NO_STATE) {
        text_add(out, indent);
        write_id(out, "[*] --> ", diagram, parent->start);
        text_add(out, "\n");
    }
}

void diagram_write_mermaid(text_buffer *out, const diagram *diagram) {
    text_add(out, "stateDiagram-v2\n");
    write_mermaid_parent(out, diagram, ROOT_STATE);

    for (size_t i = 0; i < diagram->edges.count; i++) {
        const diagram_edge *edge = &diagram->edges.items[i];
        write_edge_ends(out, diagram, edge, " --> ");
        write_label(out, ESCAPE_MERMAID_LABEL, *edge->label ? " : " : "", edge->label, "\n");
    }
}
