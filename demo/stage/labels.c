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

static void take(lettering *l, box area) {
    if (l->count < MOST_LABELS) l->taken[l->count++] = area;
}

/// Writes the label at the first of `places` that is free. With none free, it is left out.
static void write_label(lettering *l, const point *places, int count, float width, uint32_t colour,
                        const char *text) {
    for (int i = 0; i < count; i++) {
        box area = {places[i].x - width / 2, places[i].y - LABEL_HEIGHT / 2, width, LABEL_HEIGHT};
        bool is_free = box_holds(l->app->stage, (point){area.x, area.y}) &&
                       box_holds(l->app->stage, (point){area.x + width, area.y + LABEL_HEIGHT});
        for (size_t k = 0; k < l->count && is_free; k++) is_free = !boxes_overlap(area, l->taken[k]);
        if (!is_free) continue;
        take(l, area);
        canvas_round_box(&l->app->ui.paint, area, 4, faded(COLOUR_VOID, 0.72F), 0);
        ui_text_centred(&l->app->ui, FONT_HEADING, places[i], NO_LIMIT, colour, text);
        return;
    }
}

static float label_width(lettering *l, const char *text) {
    return canvas_text_width(&l->app->ui.paint, FONT_HEADING, NO_LIMIT, text) + 9;
}

static void label_figure(lettering *l, const figure *body, uint32_t colour, const char *text) {
    float width = label_width(l, text), down = body->radius + LABEL_HEIGHT / 2 + 4,
          aside = body->radius + width / 2 + 4;
    point at = body->at;
    if (body->bar.width > 0 && body->bar.y > at.y) down += body->bar.height + 1;
    const point places[] = {{at.x, at.y + down},         {at.x + aside, at.y},
                            {at.x - aside, at.y},        {at.x, at.y - down - 6},
                            {at.x + aside, at.y + down}, {at.x - aside, at.y + down},
                            {at.x + aside, at.y - down}, {at.x - aside, at.y - down}};
    write_label(l, places, COUNT_OF(places), width, colour, text);
}

static void label_range(void *user, const skulk_range_view *range) {
    static const char *const verbs[] = {[SKULK_WHEN_NEAR] = "near",
                                        [SKULK_WHEN_SEES] = "sees",
                                        [SKULK_WHEN_WITHIN] = "within",
                                        [SKULK_WHEN_BEYOND] = "beyond",
                                        [SKULK_WHEN_REACHES] = "reaches"};
    lettering *l = user;
    const figure *owner = l->owner;
    double radius = range->radius * l->app->view.zoom;
    if (!l->app->overlays[range->kind == SKULK_WHEN_SEES ? OVERLAY_SENSES : OVERLAY_RANGES] ||
        !(radius > LABEL_HEIGHT && radius < 1e6))
        return;
    char text[REMARK_SIZE * 2];
    snprintf(text, sizeof text, "%s %.4g%s%s", range->field ? range->field : verbs[range->kind],
             range->radius, range->go ? " \xE2\x86\x92 " : "", range->go ? range->go : "");
    skulk_vec facing = swap_axes(l->app->view.up, owner->agent.facing);
    float first = range->kind == SKULK_WHEN_SEES ? (float)atan2(facing.y, facing.x) : -TURN / 4;
    // Walls may cut a cone short, so its label stays near the eye.
    if (range->kind == SKULK_WHEN_SEES) radius = fmin(radius, owner->radius + 60);
    point places[RING_PLACES];
    for (int i = 0; i < RING_PLACES; i++) {
        int turns = i % 2 ? -(i + 1) / 2 : i / 2;
        float angle = first + TURN * (float)turns / RING_PLACES, out = (float)radius + LABEL_HEIGHT / 2 + 1;
        places[i] = (point){owner->at.x + out * cosf(angle), owner->at.y + out * sinf(angle)};
    }
    write_label(l, places, RING_PLACES, label_width(l, text), colour_of_state(l->app, owner, range->go),
                text);
}

static void label_agent(lettering *l, const figure *body) {
    sandbox *app = l->app;
    const skulk_agent_view *agent = &body->agent;
    bool goes_by_tag = !agent->behaviour || (is_player(agent) && !agent->is_final);
    const char *name = goes_by_tag ? agent->tag : agent->state;
    if (agent->is_faulted) name = "Fault";
    if (name) label_figure(l, body, agent->is_faulted ? COLOUR_RED : body->colour, name);
    const dossier *file = journal_dossier(&app->log, agent->id);
    if (!file || lens_time(app_lens(app)) >= file->remark_until || !*file->remark) return;
    const point above = {body->at.x, body->at.y - body->radius - LABEL_HEIGHT - 3};
    write_label(l, &above, 1, label_width(l, file->remark), file->is_speech ? INK : INK_DIM, file->remark);
}

void stage_draw_labels(sandbox *app) {
    if (!app->overlays[OVERLAY_LABELS]) return;
    lettering l = {.app = app};
    take(&l, (box){app->stage.x, app->stage.y, app->stage.width, HUD_HEIGHT});
    take(&l, (box){app->stage.x, app->stage.y + app->stage.height - KEY_STRIP_HEIGHT, app->stage.width,
                   KEY_STRIP_HEIGHT});
    size_t labelled = app->dots.count <= MOST_WITH_LABELS ? app->figures.count : 0;
    for (size_t i = 0; i < app->figures.count; i++) {
        const figure *body = &app->figures.items[i];
        if (body->agent.id.serial == app->chosen) l.owner = body;
        if (i < labelled) take(&l, figure_box(body));
        if (i < labelled && body->bar.width > 0) take(&l, body->bar);
    }
    if (l.owner) label_agent(&l, l.owner);
    for (size_t i = 0; i < labelled; i++)
        if (&app->figures.items[i] != l.owner) label_agent(&l, &app->figures.items[i]);
    if (l.owner && l.owner->agent.state) lens_ranges(app_lens(app), l.owner->agent.id, label_range, &l);
}
