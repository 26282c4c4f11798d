// Draws the stage: the level, then overlays, bodies, what the pointer is on, and labels.
#include "stage/stage.h"

#include <math.h>

enum { MOST_OUTLINE_POINTS = 256 };

#define FLASH_SECONDS 0.25
#define RIPPLE_SECONDS 0.35

static bool covers_another(const sandbox *app, const figure *body, box area) {
    for (size_t i = 0; i < app->figures.count && app->figures.count <= MOST_WITH_LABELS; i++) {
        const figure *other = &app->figures.items[i];
        if (other != body && !other->agent.is_final && boxes_overlap(box_inset(area, -2), figure_box(other)))
            return true;
    }
    return false;
}

/// Above the body or, where that would cross a neighbour's face, below it.
static void draw_health(sandbox *app, figure *body) {
    double now = 0, full = 0;
    if (body->agent.is_final || !journal_health(&app->log, app_lens(app), &body->agent, &now, &full)) return;
    float width = fminf(fmaxf(2 * body->radius, 16), 60), share = (float)(now / full);
    box bar = {body->at.x - width / 2, body->at.y - body->radius - 6, width, 2};
    if (share >= 1 && !is_player(&body->agent)) return;
    box below = {bar.x, body->at.y + body->radius + 4, bar.width, bar.height};
    if (covers_another(app, body, bar) && !covers_another(app, body, below)) bar = below;
    body->bar = box_inset(bar, -1);
    canvas_box(&app->ui.paint, body->bar, faded(COLOUR_VOID, 0.85F));
    bar.width *= share;
    canvas_box(&app->ui.paint, bar, share > 0.35F ? COLOUR_GREEN : COLOUR_RED);
}

static void draw_in_detail(sandbox *app, const figure *body) {
    canvas *paint = &app->ui.paint;
    const agent_history *history = journal_history(&app->log, body->agent.id);
    double since_hurt = history ? lens_time(app_lens(app)) - history->hurt_at : FLASH_SECONDS;
    uint32_t colour = body->colour;
    if (since_hurt < FLASH_SECONDS)
        colour = mixed(is_player(&body->agent) ? COLOUR_RED : COLOUR_WHITE, colour,
                       (float)(since_hurt / FLASH_SECONDS));
    float radius = body->radius;
    canvas_disc(paint, body->at, radius, faded(colour, body->agent.is_final ? 0.45F : 1));
    if (body->agent.is_faulted) canvas_ring(paint, body->at, radius + 2, 2, COLOUR_RED);

    // A prop, such as a bench, has no eyes.
    bool is_prop = !body->agent.behaviour && !is_player(&body->agent);
    if (radius < 4.5F || body->agent.is_final || is_prop) return;
    skulk_vec facing = swap_axes(app->view.up, body->agent.facing);
    point ahead = {(float)facing.x * radius, (float)facing.y * radius};
    for (int side = -1; side <= 1; side += 2) {
        point eye = {body->at.x + 0.48F * ahead.x - 0.34F * (float)side * ahead.y,
                     body->at.y + 0.48F * ahead.y + 0.34F * (float)side * ahead.x};
        canvas_disc(paint, eye, radius * 0.19F, faded(COLOUR_VOID, 0.85F));
    }
}

static void draw_bodies(sandbox *app) {
    canvas *paint = &app->ui.paint;
    figure *bodies = app->figures.items;
    size_t count = app->figures.count;
    for (size_t i = 0; i < app->dots.count && count < app->dots.count; i++)
        canvas_disc(paint, app->dots.items[i].at, app->dots.items[i].radius, app->dots.items[i].colour);
    for (size_t i = 0; i < count; i++)
        if (!bodies[i].agent.is_final)
            canvas_disc(paint, (point){bodies[i].at.x, bodies[i].at.y + 1}, bodies[i].radius + 1.25F,
                        faded(COLOUR_VOID, 0.6F));
    for (size_t i = 0; i < count; i++) draw_in_detail(app, &bodies[i]);
    for (size_t i = 0; i < count; i++) {
        draw_health(app, &bodies[i]);
        if (bodies[i].agent.id.serial == app->chosen)
            canvas_ring(paint, bodies[i].at, bodies[i].radius + 3, 1.5F, COLOUR_WHITE);
    }
}

static void outline_square(sandbox *app, point centre, double width) {
    float half = (float)(width * app->view.zoom / 2);
    canvas_round_box(&app->ui.paint, box_inset((box){centre.x, centre.y, 0, 0}, -half), 1,
                     faded(ACCENT, 0.12F), ACCENT);
}

static void outline_wall(sandbox *app, size_t id) {
    skulk_vec points[MOST_OUTLINE_POINTS];
    point corners[MOST_OUTLINE_POINTS];
    size_t all = skulk_level_wall(session_level(app->play), id, points, MOST_OUTLINE_POINTS);
    size_t count = SDL_min(all, MOST_OUTLINE_POINTS);
    for (size_t i = 0; i < count; i++) corners[i] = camera_project(&app->view, points[i]);
    canvas_stroke(&app->ui.paint, corners, (int)count, count == all, 1.5F, ACCENT);
}

/// Shows what a press would take hold of, or put down.
static void draw_hover(sandbox *app) {
    widgets *ui = &app->ui;
    if (!ui_hovers(ui, app->stage) && !app->gesture.is_held) return;
    if (app->tool == TOOL_OBSTACLE) outline_square(app, ui->pointer, stage_obstacle_width(app));
    if (app->tool == TOOL_AGENT) canvas_ring(&ui->paint, ui->pointer, 9, 1.5F, ACCENT);
    if (app->tool != TOOL_NONE) return;
    hover_target found = app->gesture.is_held ? app->gesture.held : stage_find_hovered(app);
    if (found.kind == HOVER_WALL) outline_wall(app, (size_t)found.subject);
    if (found.kind == HOVER_OBSTACLE && found.subject < app->play->obstacles.count) {
        const square_obstacle *obstacle = &app->play->obstacles.items[found.subject];
        outline_square(app, camera_project(&app->view, obstacle->centre), obstacle->width);
    }
}

static void draw_ripple(sandbox *app) {
    const ripple *mark = &app->mark;
    if (!mark->colour || mark->age >= RIPPLE_SECONDS) return;
    float share = (float)(mark->age / RIPPLE_SECONDS),
          reach = fmaxf((float)(mark->reach * app->view.zoom), 12);
    canvas_ring(&app->ui.paint, camera_project(&app->view, mark->at), reach * (0.4F + 0.6F * sqrtf(share)), 2,
                faded(mark->colour, 1 - share));
}

static void follow_chosen(sandbox *app) {
    camera *view = &app->view;
    skulk_agent_view agent;
    if (!app->follows_chosen || app->gesture.is_drag) return;
    if (!app_read(app, app->chosen, &agent) || !agent.has_body) return;

    skulk_vec at = swap_axes(view->up, agent.position);
    view->x = at.x;
    view->y = at.y;
    view->is_fitted = false;
    view->floor = 0;
    while (view->floor + 1 < view->floor_count && at.z > view->cuts[view->floor + 1]) view->floor++;
}

void stage_draw(sandbox *app) {
    camera_frame(&app->view, app_lens(app), app->stage);
    follow_chosen(app);
    stage_take_census(app);
    stage_draw_level(app);
    stage_draw_overlays(app);
    stage_draw_effects(app);
    draw_ripple(app);
    draw_bodies(app);
    draw_hover(app);
    stage_draw_labels(app);
    stage_draw_sketches(app);
}
