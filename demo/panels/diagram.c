// The chosen agent's state diagram. States stand in a column, children indented under their parents. Edges
// that lead down run on the right, and those that lead up on the left. Beside each state is what would lead
// there from where the agent is now.
#include "panels/panels.h"

#include <math.h>
#include <stdio.h>

enum { MOST_DRAWN_STATES = 64, LANES = 4, BEND_POINTS = 4 };

#define ROW 29.0F
#define NODE_HEIGHT 23.0F
#define NODE_WIDTH 104.0F
#define INDENT 10.0F
#define LANE 6.0F
#define FIRST_LANE 11.0F

typedef struct layout {
    sandbox *app;
    const skulk_agent_view *agent;
    const diagram *chart;
    size_t active, previous, count;
    box area;
    uint64_t used[2][LANES]; ///< For each side and lane, a bit for each gap between rows.
} layout;

static box node_box(const layout *layout, size_t state) {
    float indent = fminf((float)layout->chart->states.items[state].depth - 1, 4) * INDENT;
    return (box){layout->area.x + FIRST_LANE + (LANES - 1) * LANE + indent,
                 layout->area.y + (float)(state - 1) * ROW, NODE_WIDTH - indent, NODE_HEIGHT};
}

static bool is_active(const layout *layout, size_t state) {
    return diagram_contains(layout->chart, state, layout->active);
}

/// In a final state, nothing of its parents runs.
static bool is_live(const layout *layout, const diagram_edge *edge) {
    if (layout->active == NO_STATE || (layout->agent->is_final && edge->from != layout->active)) return false;
    return is_active(layout, edge->from) && !(edge->is_rule && is_active(layout, edge->to));
}

static int take_lane(layout *layout, int side, size_t upper, size_t lower) {
    uint64_t gaps = (((uint64_t)1 << (lower - upper)) - 1) << (upper - 1);
    int lane = 0;
    while (lane < LANES - 1 && (layout->used[side][lane] & gaps)) lane++;
    layout->used[side][lane] |= gaps;
    return lane;
}

static void draw_edge(layout *layout, const diagram_edge *edge, uint32_t colour) {
    bool is_down = edge->to > edge->from;
    box from = node_box(layout, edge->from), to = node_box(layout, edge->to), column = node_box(layout, 1);
    float out = is_down ? 1 : -1, lane = (float)take_lane(layout, is_down, SDL_min(edge->from, edge->to),
                                                          SDL_max(edge->from, edge->to));
    float x = (is_down ? column.x + column.width : column.x) + out * (FIRST_LANE + lane * LANE), bend = 4;
    point start = {is_down ? from.x + from.width : from.x, box_centre(from).y + out * 4.5F};
    point end = {is_down ? to.x + to.width : to.x, box_centre(to).y - out * 4.5F};

    point way[2 * BEND_POINTS + 2] = {start};
    for (int i = 0; i < BEND_POINTS; i++) {
        float angle = TURN / 4 * (float)i / (BEND_POINTS - 1), across = bend * sinf(angle),
              along = bend * cosf(angle);
        way[1 + i] = (point){x - out * (bend - across), start.y + out * (bend - along)};
        way[1 + BEND_POINTS + i] = (point){x - out * (bend - along), end.y - out * (bend - across)};
    }
    way[2 * BEND_POINTS + 1] = (point){end.x + out * 4, end.y};
    canvas_stroke(&layout->app->ui.paint, way, COUNT_OF(way), false, 1.25F, colour);
    canvas_arrow(&layout->app->ui.paint, end, (point){-out, 0}, 5.5F, colour);
}

static bool repeats_earlier(const layout *layout, size_t index) {
    const diagram_edge *edges = layout->chart->edges.items;
    for (size_t i = 0; i < index; i++)
        if (edges[i].from == edges[index].from && edges[i].to == edges[index].to) return true;
    return false;
}

/// Short edges first, so that they get the inner lanes. The root's edges have no state to start from: they
/// apply everywhere, and show as words alone, as do those to `self.previous`.
static void draw_edges(layout *layout) {
    for (size_t span = 1; span < layout->count; span++) {
        for (size_t i = 0; i < layout->chart->edges.count; i++) {
            const diagram_edge *edge = &layout->chart->edges.items[i];
            size_t upper = SDL_min(edge->from, edge->to), lower = SDL_max(edge->from, edge->to);
            bool joins_drawn_states = upper > 0 && lower < layout->count;
            if (!joins_drawn_states || lower - upper != span || repeats_earlier(layout, i)) continue;

            draw_edge(layout, edge, is_live(layout, edge) ? INK : mixed(PANEL, INK_FAINT, 0.6F));
        }
    }
}

static void draw_ways_in(const layout *layout, size_t state, box node) {
    text_buffer words = {0};
    for (size_t i = 0; i < layout->chart->edges.count; i++) {
        const diagram_edge *edge = &layout->chart->edges.items[i];
        if ((edge->to == NO_STATE ? layout->previous : edge->to) == state && is_live(layout, edge))
            text_format(&words, "%s%s", words.length ? ", " : "", edge->label);
    }
    if (state == layout->active && words.length == 0)
        text_format(&words, "for %.1f s", layout->agent->state_time);
    float x = node.x + node.width + FIRST_LANE + LANES * LANE - 2;
    ui_text(&layout->app->ui, FONT_SMALL, (point){x, box_centre(node).y},
            layout->area.x + layout->area.width - x, INK_DIM, text_string(&words));
    text_free(&words);
}

static void draw_node(const layout *layout, size_t index) {
    sandbox *app = layout->app;
    const diagram_state *state = &layout->chart->states.items[index];
    box node = node_box(layout, index);
    uint32_t colour = palette_colour(&app->log.colours, app_lens(app), layout->agent, state->name);
    bool is_lit = index == layout->active, is_parent = state->start != NO_STATE;
    uint32_t fill = is_lit ? colour : is_parent ? PANEL : PANEL_RAISED;
    uint32_t border = ui_hovers(&app->ui, node)  ? INK
                      : !is_parent               ? 0
                      : is_active(layout, index) ? INK_DIM
                                                 : PANEL_EDGE;
    canvas_round_box(&app->ui.paint, node, state->is_final ? NODE_HEIGHT / 2 : 5, fill, border);
    point at = {node.x + 11, box_centre(node).y};
    if (!is_parent) canvas_disc(&app->ui.paint, at, 3, is_lit ? COLOUR_VOID : colour);
    at.x += is_parent ? -2 : 9;
    ui_text(&app->ui, FONT_SMALL, at, node.x + node.width - at.x - 4,
            is_lit                                   ? COLOUR_VOID
            : is_active(layout, index) || !is_parent ? INK
                                                     : INK_DIM,
            state->name);
    draw_ways_in(layout, index, node);

    char name[LABEL_SIZE];
    snprintf(name, sizeof name, "state %s", state->name);
    if (ui_area(&app->ui, name, node))
        app_do(app, (input){.kind = INPUT_GO, .subject = layout->agent->id.serial, .name = state->name});
}

float panel_diagram(sandbox *app, const skulk_agent_view *agent, box area) {
    const colour_scheme *known = palette_scheme(&app->log.colours, app_lens(app), agent->behaviour);
    if (!known) return 0;
    const diagram *chart = &known->diagram;
    skulk_value previous = lens_get(app_lens(app), agent->id, "previous");
    layout layout = {app, agent, chart, diagram_find(chart, agent->state), .area = area};
    layout.previous = diagram_find(chart, previous.kind == SKULK_STRING ? previous.as.string.text : NULL);
    // A state past the last drawn one is still listed, without its edges.
    layout.count = SDL_min(chart->states.count, MOST_DRAWN_STATES);
    if (layout.count > 1) draw_edges(&layout);
    for (size_t i = 1; i < chart->states.count; i++) {
        float y = node_box(&layout, i).y;
        if (y + ROW > app->ui.clip.y && y < app->ui.clip.y + app->ui.clip.height) draw_node(&layout, i);
    }
    return (float)(chart->states.count - 1) * ROW - (ROW - NODE_HEIGHT);
}
