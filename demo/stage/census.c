// Finds the bodies that are in view, and counts each state. A crowd is read in one call, and drawn as dots.
#include "stage/stage.h"

#include <math.h>
#include <string.h>

/// No event tells of a new radius, so each body of a crowd is read afresh once in this many frames.
enum { MOST_IN_DETAIL = 800, FRAMES_PER_ROUND = 64 };

#define LEAST_RADIUS 4.0F

void stage_list_bodies(sandbox *app) {
    size_t count = 0;
    app->ids.count = 0;
    lens_positions(app_lens(app), NULL, NULL, 0, &count);
    if (!array_reserve(NULL, &app->ids, count + 1) || !array_reserve(NULL, &app->positions, count + 1))
        return;
    lens_positions(app_lens(app), app->ids.items, app->positions.items, count, &count);
    app->ids.count = (uint32_t)count;
}

static void add_to_tally(sandbox *app, const body_style *style) {
    tally *row = app->tallies, *end = app->tallies + app->tally_count;
    while (row < end && (row->colour != style->colour ||
                         (row->name != style->name && strcmp(row->name, style->name) != 0)))
        row++;
    if (row == app->tallies + MOST_TALLIES) return;
    if (row == end) app->tallies[app->tally_count++] = (tally){style->name, style->colour, 0};
    row->count++;
}

static void find_dots(sandbox *app) {
    const camera *view = &app->view;
    size_t count = app->ids.count;
    double least_radius = count > 2000 ? 1.1 : count > 200 ? 2.5 : LEAST_RADIUS;
    for (size_t i = 0; i < count; i++) {
        skulk_agent id = app->ids.items[i];
        bool is_due = count <= MOST_IN_DETAIL || (i + app->frames) % FRAMES_PER_ROUND == 0;
        body_style style = journal_style(&app->log, app_lens(app), id, is_due);
        if (style.name) add_to_tally(app, &style);
        dot body = {id, camera_project(view, app->positions.items[i]),
                    (float)SDL_clamp(style.radius * view->zoom, least_radius, 1e6), style.colour};
        bool is_shown = stage_shows_height(app, app->positions.items[i]);
        bool is_in_view = box_holds(box_inset(app->stage, -body.radius), body.at);
        if (is_shown && (is_in_view || id.serial == app->chosen)) app->dots.items[app->dots.count++] = body;
    }
}

void stage_take_census(sandbox *app) {
    stage_list_bodies(app);
    app->dots.count = app->figures.count = 0;
    app->tally_count = 0;
    app->body_count = app->ids.count;
    app->frames++;
    if (array_reserve(NULL, &app->dots, app->ids.count + 1)) find_dots(app);

    for (size_t i = 0; i < app->dots.count; i++) {
        const dot *seen = &app->dots.items[i];
        bool stands_out = seen->id.serial == app->chosen || seen->id.serial == app->log.hero.serial;
        if (!stands_out && app->dots.count > MOST_IN_DETAIL) continue;
        figure body = {.at = seen->at,
                       .radius = fmaxf(seen->radius, stands_out ? LEAST_RADIUS : 0),
                       .colour = seen->colour};
        if (app_read(app, seen->id.serial, &body.agent)) (void)array_push(NULL, &app->figures, body);
    }
}
