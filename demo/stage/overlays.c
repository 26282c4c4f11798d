// Paths, velocities, claims, sight and ranges, and the words that go with agents.
#include "stage/stage.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/// With more bodies than these in view, only the chosen agent gets the overlay: the rest would hide the
/// crowd.
enum {

    MOST_WITH_SENSES = 40,
    MOST_WITH_LABELS = 150,
    MOST_LABELS = 3 * MOST_WITH_LABELS
};

#define LABEL_HEIGHT 16.0F

enum { MOST_RINGS = 16, RING_PLACES = 12 };

typedef struct painter {
    sandbox *app;
    const figure *owner;
    bool is_chosen;
    /// The colours of the states that rings lead to, found beforehand: a drawing callback cannot ask.
    struct {
        const char *state;
        uint32_t colour;
    } rings[MOST_RINGS];
    size_t ring_count;
} painter;

/// Keeps labels off one another.
typedef struct lettering {
    sandbox *app;
    const figure *owner;
    box taken[MOST_LABELS];
    size_t count;
} lettering;

static uint32_t colour_of_state(sandbox *app, const figure *owner, const char *state) {
    return state ? palette_colour(&app->log.colours, app->play->world, &owner->agent, state) : INK_DIM;
}

static void note_ring(void *user, const skulk_range_view *range) {
    painter *p = user;
    if (!range->go || p->ring_count == MOST_RINGS) return;
    p->rings[p->ring_count].state = name_set_keep(&p->app->log.texts, range->go);
    p->rings[p->ring_count++].colour = colour_of_state(p->app, p->owner, range->go);
}

static uint32_t colour_of_ring(const painter *p, const char *state) {
    for (size_t i = 0; state && i < p->ring_count; i++)
        if (strcmp(p->rings[i].state, state) == 0) return p->rings[i].colour;
    return INK_DIM;
}

static void draw_line(void *user, const skulk_vec ends[2], const skulk_mark *mark) {
    const painter *p = user;
    canvas *paint = &p->app->ui.paint;
    point from = camera_project(&p->app->view, ends[0]), to = camera_project(&p->app->view, ends[1]);
    if (mark->part == SKULK_PART_PATH) {
        canvas_line(paint, from, to, p->is_chosen ? 2 : 1.25F,
                    faded(p->owner->colour, p->is_chosen ? 0.9F : 0.42F));
    } else if (mark->part == SKULK_PART_RANGE) {
        // Part of each side makes a dashed ring.
        point part = {from.x + (to.x - from.x) * 0.6F, from.y + (to.y - from.y) * 0.6F};
        canvas_line(paint, from, part, 1.25F,
                    faded(colour_of_ring(p, mark->name), p->is_chosen ? 0.7F : 0.25F));
    } else if (mark->part == SKULK_PART_CLAIM) {
        canvas_line(paint, from, to, 1.5F, faded(COLOUR_RED, 0.7F));
    } else {
        float length = hypotf(to.x - from.x, to.y - from.y);
        canvas_line(paint, from, to, 1.25F, faded(INK, 0.75F));
        if (length > 10)
            canvas_arrow(paint, to, (point){(to.x - from.x) / length, (to.y - from.y) / length}, 5, INK);
    }
}

static void draw_sight(void *user, const skulk_vec corners[3], const skulk_mark *mark) {
    const painter *p = user;
    const camera *view = &p->app->view;
    canvas *paint = &p->app->ui.paint;
    point left = camera_project(view, corners[1]), right = camera_project(view, corners[2]);
    uint32_t colour = faded(p->owner->colour, p->is_chosen ? 0.16F : 0.09F);
    canvas_triangle(paint, camera_project(view, corners[0]), left, right, colour);
    canvas_line(paint, left, right, 1, colour);
    (void)mark;
}

static uint32_t parts_for(const sandbox *app, bool is_chosen) {
    const bool *on = app->overlays;
    bool has_senses = is_chosen || app->dots.count <= MOST_WITH_SENSES;
    return (on[OVERLAY_PATHS] ? SKULK_PART_PATH : 0U) | (on[OVERLAY_VELOCITIES] ? SKULK_PART_VELOCITY : 0U) |
           (on[OVERLAY_CLAIMS] ? SKULK_PART_CLAIM : 0U) |
           (has_senses && on[OVERLAY_SIGHT] ? SKULK_PART_SIGHT : 0U) |
           (has_senses && on[OVERLAY_RANGES] && (is_chosen || !app->chosen) ? SKULK_PART_RANGE : 0U);
}

void stage_draw_overlays(sandbox *app) {
    skulk_draw_options options;
    skulk_draw_options_init(&options);
    options.line = draw_line;
    options.triangle = draw_sight;
    options.agent_count = 1;
    for (size_t i = 0; i < app->figures.count; i++) {
        const figure *owner = &app->figures.items[i];
        painter p = {.app = app, .owner = owner, .is_chosen = owner->agent.id.serial == app->chosen};
        options.parts = parts_for(app, p.is_chosen);
        options.agents = &owner->agent.id;
        options.user = &p;
        if (options.parts & SKULK_PART_RANGE)
            skulk_inspect_ranges(app->play->world, owner->agent.id, note_ring, &p);
        if (options.parts) skulk_world_draw(app->play->world, &options);
    }
}

static bool overlaps(box a, box b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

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
        for (size_t k = 0; k < l->count && is_free; k++) is_free = !overlaps(area, l->taken[k]);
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
                                        [SKULK_WHEN_BEYOND] = "beyond"};
    lettering *l = user;
    const figure *owner = l->owner;
    double radius = range->radius * l->app->view.zoom;
    if (!l->app->overlays[range->kind == SKULK_WHEN_SEES ? OVERLAY_SIGHT : OVERLAY_RANGES] ||
        !(radius > LABEL_HEIGHT && radius < 1e6))
        return;
    char text[REMARK_SIZE * 2];
    snprintf(text, sizeof text, "%s %.4g%s%s", range->field ? range->field : verbs[range->kind],
             range->radius, range->go ? " \xE2\x86\x92 " : "", range->go ? range->go : "");
    skulk_vec facing = from_above(l->app->view.up, owner->agent.facing);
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
    const char *name = agent->is_faulted                      ? "Fault"
                       : is_player(agent) && !agent->is_final ? agent->tag
                                                              : agent->state;
    if (name) label_figure(l, body, agent->is_faulted ? COLOUR_RED : body->colour, name);
    const dossier *file = journal_dossier(&app->log, agent->id);
    if (!file || skulk_world_time(app->play->world) >= file->remark_until || !*file->remark) return;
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
        if (i < labelled) take(&l, box_inset((box){body->at.x, body->at.y, 0, 0}, -0.8F * body->radius));
    }
    if (l.owner) label_agent(&l, l.owner);
    for (size_t i = 0; i < labelled; i++)
        if (&app->figures.items[i] != l.owner) label_agent(&l, &app->figures.items[i]);
    if (l.owner && l.owner->agent.state)
        skulk_inspect_ranges(app->play->world, l.owner->agent.id, label_range, &l);
}
