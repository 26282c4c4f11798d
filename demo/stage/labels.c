// The words that go with agents: their states, their remarks, and what the chosen one's rings mean.
#include "stage/stage.h"

#include <math.h>
#include <stdio.h>

enum { MOST_LABELS = 4 * MOST_WITH_LABELS, RING_PLACES = 12 };

#define LABEL_HEIGHT 16.0F

/// Keeps labels off one another.
typedef struct lettering {
    sandbox *app;
    const figure *owner;
    box taken[MOST_LABELS];
    size_t count;
} lettering;

static void take(lettering *lettering, box area) {
    if (lettering->count < MOST_LABELS) lettering->taken[lettering->count++] = area;
}

/// Writes the label at the first of `places` that is free. With none free, it is left out.
static void write_label(lettering *lettering, const point *places, int count, float width, uint32_t colour,
                        const char *text) {
    for (int i = 0; i < count; i++) {
        box area = {places[i].x - width / 2, places[i].y - LABEL_HEIGHT / 2, width, LABEL_HEIGHT};
        bool is_free = box_holds(lettering->app->stage, (point){area.x, area.y}) &&
                       box_holds(lettering->app->stage, (point){area.x + width, area.y + LABEL_HEIGHT});
        for (size_t k = 0; k < lettering->count && is_free; k++)
            is_free = !boxes_overlap(area, lettering->taken[k]);
        if (!is_free) continue;
        take(lettering, area);
        canvas_round_box(&lettering->app->ui.paint, area, 4, faded(COLOUR_VOID, 0.72F), 0);
        ui_text_centred(&lettering->app->ui, FONT_HEADING, places[i], NO_LIMIT, colour, text);
        return;
    }
}

static float label_width(lettering *lettering, const char *text) {
    return canvas_text_width(&lettering->app->ui.paint, FONT_HEADING, NO_LIMIT, text) + 9;
}

static void label_figure(lettering *lettering, const figure *body, uint32_t colour, const char *text) {
    float width = label_width(lettering, text), down = body->radius + LABEL_HEIGHT / 2 + 4,
          aside = body->radius + width / 2 + 4;
    point at = body->at;
    if (body->bar.width > 0 && body->bar.y > at.y) down += body->bar.height + 1;
    const point places[] = {{at.x, at.y + down},         {at.x + aside, at.y},
                            {at.x - aside, at.y},        {at.x, at.y - down - 6},
                            {at.x + aside, at.y + down}, {at.x - aside, at.y + down},
                            {at.x + aside, at.y - down}, {at.x - aside, at.y - down}};
    write_label(lettering, places, COUNT_OF(places), width, colour, text);
}

static void label_range(void *user, const skulk_range_view *range) {
    static const char *const verbs[] = {[SKULK_WHEN_NEAR] = "near",
                                        [SKULK_WHEN_SEES] = "sees",
                                        [SKULK_WHEN_WITHIN] = "within",
                                        [SKULK_WHEN_BEYOND] = "beyond",
                                        [SKULK_WHEN_REACHES] = "reaches"};
    lettering *lettering = user;
    const figure *owner = lettering->owner;
    double radius = range->radius * lettering->app->view.zoom;
    bool is_shown =
        lettering->app->overlays[range->kind == SKULK_WHEN_SEES ? OVERLAY_SENSES : OVERLAY_RANGES];
    bool has_useful_size = radius > LABEL_HEIGHT && radius < 1e6;
    if (!is_shown || !has_useful_size) return;

    char text[REMARK_SIZE * 2];
    snprintf(text, sizeof text, "%s %.4g%s%s", range->field ? range->field : verbs[range->kind],
             range->radius, range->go ? " \xE2\x86\x92 " : "", range->go ? range->go : "");

    skulk_vec facing = swap_axes(lettering->app->view.up, owner->agent.facing);
    float first = range->kind == SKULK_WHEN_SEES ? (float)atan2(facing.y, facing.x) : -TURN / 4;
    // Walls may cut a cone short, so its label stays near the eye.
    if (range->kind == SKULK_WHEN_SEES) radius = fmin(radius, owner->radius + 60);

    // Try places round the ring, to either side of the first by turns.
    point places[RING_PLACES];
    for (int i = 0; i < RING_PLACES; i++) {
        int turns = i % 2 ? -(i + 1) / 2 : i / 2;
        float angle = first + TURN * (float)turns / RING_PLACES, out = (float)radius + LABEL_HEIGHT / 2 + 1;
        places[i] = (point){owner->at.x + out * cosf(angle), owner->at.y + out * sinf(angle)};
    }
    write_label(lettering, places, RING_PLACES, label_width(lettering, text),
                colour_of_state(lettering->app, owner, range->go), text);
}

static void label_agent(lettering *lettering, const figure *body) {
    sandbox *app = lettering->app;
    const skulk_agent_view *agent = &body->agent;
    bool goes_by_tag = !agent->behaviour || (is_player(agent) && !agent->is_final);
    const char *name = goes_by_tag ? agent->tag : agent->state;
    if (agent->is_faulted) name = "Fault";
    if (name) label_figure(lettering, body, agent->is_faulted ? COLOUR_RED : body->colour, name);
    const agent_history *history = journal_history(&app->log, agent->id);
    if (!history || lens_time(app_lens(app)) >= history->remark_until || !*history->remark) return;
    const point above = {body->at.x, body->at.y - body->radius - LABEL_HEIGHT - 3};
    write_label(lettering, &above, 1, label_width(lettering, history->remark),
                history->is_speech ? INK : INK_DIM, history->remark);
}

void stage_draw_labels(sandbox *app) {
    if (!app->overlays[OVERLAY_LABELS]) return;
    lettering lettering = {.app = app};
    take(&lettering, (box){app->stage.x, app->stage.y, app->stage.width, HUD_HEIGHT});
    take(&lettering, (box){app->stage.x, app->stage.y + app->stage.height - KEY_STRIP_HEIGHT,
                           app->stage.width, KEY_STRIP_HEIGHT});
    size_t labelled = app->dots.count <= MOST_WITH_LABELS ? app->figures.count : 0;
    for (size_t i = 0; i < app->figures.count; i++) {
        const figure *body = &app->figures.items[i];
        if (body->agent.id.serial == app->chosen) lettering.owner = body;
        if (i < labelled) take(&lettering, figure_box(body));
        if (i < labelled && body->bar.width > 0) take(&lettering, body->bar);
    }
    if (lettering.owner) label_agent(&lettering, lettering.owner);
    for (size_t i = 0; i < labelled; i++)
        if (&app->figures.items[i] != lettering.owner) label_agent(&lettering, &app->figures.items[i]);
    if (lettering.owner && lettering.owner->agent.state)
        lens_ranges(app_lens(app), lettering.owner->agent.id, label_range, &lettering);
}
