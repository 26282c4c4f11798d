// The bar along the bottom: pause, steps, speed, and the run so far.
#include "panels/panels.h"

#include "cli/remote.h"

#include <math.h>
#include <stdio.h>

#define BUTTON 28.0F

typedef enum symbol { SYMBOL_PLAY, SYMBOL_PAUSE, SYMBOL_STEP_BACK, SYMBOL_STEP } symbol;

const char *clock_text(double seconds, char out[LABEL_SIZE]) {
    long tenths = (long)(seconds * 10 + 1e-6);
    snprintf(out, LABEL_SIZE, "%ld:%02ld.%ld", tenths / 600, tenths / 10 % 60, tenths % 10);
    return out;
}

static bool symbol_button(widgets *ui, const char *name, point at, symbol shown) {
    canvas *paint = &ui->paint;
    bool is_clicked =
        ui_plate(ui, name, (box){at.x - BUTTON / 2, at.y - BUTTON / 2, BUTTON, BUTTON}, shown == SYMBOL_PLAY);
    float way = shown == SYMBOL_STEP_BACK ? -1 : 1;
    if (shown == SYMBOL_PLAY) {
        canvas_arrow(paint, (point){at.x + 6, at.y}, (point){1, 0}, 10.5F, INK);
    } else if (shown == SYMBOL_PAUSE) {
        canvas_box(paint, (box){at.x - 4, at.y - 5, 3, 10}, INK);
        canvas_box(paint, (box){at.x + 1, at.y - 5, 3, 10}, INK);
    } else {
        canvas_arrow(paint, (point){at.x + 3 * way, at.y}, (point){way, 0}, 8, INK_DIM);
        canvas_box(paint, (box){at.x + 4 * way - 1, at.y - 4, 2, 8}, INK_DIM);
    }
    return is_clicked;
}

/// A tick for each input, and a taller one for each reload.
static void draw_inputs(sandbox *app, box track, float per_step) {
    const recording *recording = &app->play->recording;
    float last = -INFINITY;
    for (size_t i = 0; i < recording->inputs.count; i++) {
        const input *item = &recording->inputs.items[i];
        float x = track.x + (float)item->step * per_step;
        if (item->kind == INPUT_RELOAD) {
            canvas_box(&app->ui.paint, (box){x - 1, track.y - 8, 2, 6}, COLOUR_GREEN);
        } else if (item->kind != INPUT_EDIT_FILE && x >= last + 2) {
            canvas_box(&app->ui.paint, (box){x, track.y + track.height + 3, 1, 4}, INK_FAINT);
            last = x;
        }
    }
}

static void draw_track(sandbox *app, box track) {
    widgets *ui = &app->ui;
    uint32_t steps = app->play->recording.steps;
    // The scale doubles when it is outgrown, so that marks hold still.
    float span = 10 * STEPS_PER_SECOND;
    while (span < (float)steps) span *= 2;
    if (session_plays_game(app->play)) span = fmaxf((float)steps, 1);
    float per_step = track.width / span, reached = (float)app->play->step * per_step;
    canvas_round_box(&ui->paint, track, 2, PANEL_RAISED, 0);
    canvas_round_box(&ui->paint, (box){track.x, track.y, fmaxf((float)steps * per_step, 4), track.height}, 2,
                     mixed(PANEL_RAISED, INK, 0.25F), 0);
    canvas_round_box(&ui->paint, (box){track.x, track.y, fmaxf(reached, 4), track.height}, 2, ACCENT, 0);
    draw_inputs(app, track, per_step);
    canvas_disc(&ui->paint, (point){track.x + (float)clock_step(app) * per_step, box_centre(track).y}, 6,
                INK);

    ui_area(ui, "Timeline", (box){track.x - 8, track.y - 14, track.width + 16, track.height + 28});
    if (ui_is_grabbed(ui, "Timeline")) clock_seek(app, roundf((ui->pointer.x - track.x) / per_step));
}

/// A game has no past to go to, and keeps its own speed.
static void draw_game_controls(sandbox *app, box area) {
    widgets *ui = &app->ui;
    float middle = box_centre(area).y;
    char text[LABEL_SIZE];
    if (symbol_button(ui, "Pause", (point){30, middle}, app->is_paused ? SYMBOL_PLAY : SYMBOL_PAUSE))
        app->is_paused ^= true;
    if (symbol_button(ui, "Step", (point){62, middle}, SYMBOL_STEP)) app->is_paused = app->wants_step = true;
    canvas_text(&ui->paint, FONT_TEXT, (point){90, middle}, NO_LIMIT, INK,
                clock_text(lens_time(app_lens(app)), text));

    bool is_lost = app->game.is_lost, is_paused = app->game.remote->summary.is_paused;
    canvas_disc(&ui->paint, (point){172, middle}, 4,
                is_lost     ? COLOUR_RED
                : is_paused ? COLOUR_YELLOW
                            : COLOUR_GREEN);
    canvas_text(&ui->paint, FONT_SMALL, (point){183, middle}, NO_LIMIT, INK_DIM,
                is_lost     ? "The game has gone; waiting for it to come back"
                : is_paused ? "Attached; the game's world is paused"
                            : "Attached; the game is running");

    float width = ui_button_width(ui, "Save recording");
    box button = {area.width - 14 - width, middle - BUTTON / 2, width, BUTTON};
    if (ui_button(ui, "Save recording", button, false)) recordings_save(app, false);
}

void panel_timeline(sandbox *app, box area) {
    widgets *ui = &app->ui;
    float middle = box_centre(area).y, top = middle - BUTTON / 2;
    char text[LABEL_SIZE];
    canvas_box(&ui->paint, area, PANEL);
    canvas_box(&ui->paint, (box){area.x, area.y, area.width, 1}, PANEL_EDGE);
    if (app_is_attached(app)) {
        draw_game_controls(app, area);
        return;
    }

    if (symbol_button(ui, "Step back", (point){30, middle}, SYMBOL_STEP_BACK))
        clock_seek(app, clock_step(app) - 1.0);
    if (symbol_button(ui, "Pause", (point){62, middle}, app->is_paused ? SYMBOL_PLAY : SYMBOL_PAUSE))
        app->is_paused ^= true;
    if (symbol_button(ui, "Step", (point){94, middle}, SYMBOL_STEP)) app->is_paused = app->wants_step = true;

    // A game's recording may start at any time, and shows the game's.
    double seconds = session_plays_game(app->play) ? skulk_world_time(app->play->world)
                                                   : (double)clock_step(app) / STEPS_PER_SECOND;
    canvas_text(&ui->paint, FONT_TEXT, (point){122, middle}, NO_LIMIT, INK, clock_text(seconds, text));

    float width = ui_button_width(ui, "Save recording"), right = area.width - 14 - width;
    if (ui_button(ui, "Save recording", (box){right, top, width, BUTTON}, false)) recordings_save(app, false);
    if (ui_button(ui, "+", (box){right - 14 - BUTTON, top, BUTTON, BUTTON}, false)) clock_change_pace(app, 1);
    if (ui_button(ui, "\xE2\x88\x92", (box){right - 56 - 2 * BUTTON, top, BUTTON, BUTTON}, false))
        clock_change_pace(app, -1);
    snprintf(text, sizeof text, app->pace < 0 ? "1/%d" TIMES : "%d" TIMES, 1 << SDL_abs(app->pace));
    ui_text_centred(ui, FONT_SMALL, (point){right - 35 - BUTTON, middle}, NO_LIMIT,
                    app->pace ? COLOUR_YELLOW : INK, text);
    draw_track(app, (box){186, middle - 2, fmaxf(right - 78 - 2 * BUTTON - 186, 10), 4});
}
