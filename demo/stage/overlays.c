// Paths, velocities, claims, sight and ranges.
#include "stage/stage.h"

#include <math.h>
#include <string.h>

/// With more bodies than this in view, only the chosen agent gets cones and rings: the rest would hide them.
enum { MOST_WITH_SENSES = 40, MOST_RINGS = 16 };

typedef struct painter {
    sandbox *app;
    const figure *owner;
    bool is_chosen, has_path;
    point path_end;
    /// The colours of the states that rings lead to, found beforehand: a drawing callback cannot ask.
    struct {
        const char *state;
        uint32_t colour;
    } rings[MOST_RINGS];
    size_t ring_count;
} painter;

uint32_t colour_of_state(sandbox *app, const figure *owner, const char *state) {
    return state ? palette_colour(&app->log.colours, app->play->world, &owner->agent, state) : INK_DIM;
}

static void note_ring(void *user, const skulk_range_view *range) {
    painter *p = user;
    if (!range->go || p->ring_count == MOST_RINGS) return;
    p->rings[p->ring_count].state = name_set_intern(&p->app->log.texts, range->go);
    p->rings[p->ring_count++].colour = colour_of_state(p->app, p->owner, range->go);
}

static uint32_t colour_of_ring(const painter *p, const char *state) {
    for (size_t i = 0; state && i < p->ring_count; i++)
        if (strcmp(p->rings[i].state, state) == 0) return p->rings[i].colour;
    return INK_DIM;
}

static void draw_line(void *user, const skulk_vec ends[2], const skulk_mark *mark) {
    painter *p = user;
    canvas *paint = &p->app->ui.paint;
    point from = camera_project(&p->app->view, ends[0]), to = camera_project(&p->app->view, ends[1]);
    if (mark->part == SKULK_PART_PATH) {
        canvas_line(paint, from, to, p->is_chosen ? 2 : 1.25F,
                    faded(p->owner->colour, p->is_chosen ? 0.9F : 0.42F));
        p->has_path = true;
        p->path_end = to;
    } else if (mark->part == SKULK_PART_RANGE) {
        // Part of each side makes a dashed ring.
        point part = {from.x + (to.x - from.x) * 0.6F, from.y + (to.y - from.y) * 0.6F};
        canvas_line(paint, from, part, 1.25F,
                    faded(colour_of_ring(p, mark->name), p->is_chosen ? 0.7F : 0.25F));
    } else if (mark->part == SKULK_PART_SLOT || mark->part == SKULK_PART_QUEUE) {
        canvas_line(paint, from, to, mark->part == SKULK_PART_SLOT ? 2.5F : 1.5F, mark->colour);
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
           (on[OVERLAY_CLAIMS] ? SKULK_PART_CLAIM | SKULK_PART_SLOT | SKULK_PART_QUEUE : 0U) |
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
        if (p.has_path)
            canvas_disc(&app->ui.paint, p.path_end, 2.5F, faded(owner->colour, p.is_chosen ? 1 : 0.6F));
    }
}
