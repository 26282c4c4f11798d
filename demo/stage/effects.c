// Draws shots and blasts, and the warnings of those that are on their way.
#include "stage/stage.h"

#include <math.h>

/// Where the agent is now, or else `otherwise`.
static point locate(sandbox *app, skulk_agent id, skulk_vec otherwise) {
    skulk_agent_view agent;
    bool is_there = id.serial && app_read(app, id.serial, &agent) && agent.has_body;
    return camera_project(&app->view, is_there ? agent.position : otherwise);
}

/// `progress` runs from 0 to 1.
static void draw_warning(sandbox *app, const effect *effect, float radius, float progress) {
    canvas *paint = &app->ui.paint;
    point to = locate(app, effect->target, effect->to);
    if (effect->radius > 0) {
        canvas_disc(paint, to, radius * progress, faded(COLOUR_RED, 0.16F));
        canvas_ring(paint, to, radius, 1.25F, faded(COLOUR_RED, 0.7F));
    } else {
        point from = locate(app, effect->actor, effect->from);
        canvas_line(paint, from, to, 1, faded(COLOUR_RED, 0.2F + 0.5F * progress));
    }
}

static void draw_flash(sandbox *app, const effect *effect, float radius, float progress) {
    canvas *paint = &app->ui.paint;
    point to = camera_project(&app->view, effect->to);
    if (effect->radius > 0) {
        canvas_disc(paint, to, radius, faded(COLOUR_ORANGE, 0.6F * (1 - progress)));
        canvas_ring(paint, to, radius * sqrtf(progress), 3, faded(COLOUR_WHITE, 1 - progress));
    } else {
        point from = camera_project(&app->view, effect->from);
        canvas_glow(paint, from, to, 4, faded(COLOUR_ORANGE, 0.5F * (1 - progress)));
        canvas_line(paint, from, to, 1.5F, faded(COLOUR_WHITE, 1 - progress));
    }
}

void stage_draw_effects(sandbox *app) {
    double now = lens_time(app_lens(app));
    for (size_t i = 0; i < KEPT_EFFECTS; i++) {
        const effect *effect = &app->log.effects.items[i];
        bool is_showing = now >= effect->start && now < effect->end;
        if (!is_showing || !stage_shows_height(app, effect->to)) continue;

        float progress = (float)((now - effect->start) / (effect->end - effect->start));
        float radius = stage_scale(app, effect->radius);
        if (effect->action)
            draw_warning(app, effect, radius, progress);
        else
            draw_flash(app, effect, radius, progress);
    }
}
