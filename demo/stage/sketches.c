// Draws what scripts have drawn with `self:draw`.
#include "stage/stage.h"

// Texts at one place are stacked. This many places are kept track of.
enum { MOST_STACKS = 64 };

#define TEXT_ROW 15.0F

typedef struct sketcher {
    sandbox *app;
    point stacks[MOST_STACKS];
    size_t count;
} sketcher;

// A text that stands at its agent goes above the body and its health.
static float clearance(const sandbox *app, point at, const skulk_mark *mark) {
    for (size_t i = 0; i < app->figures.count; i++) {
        const figure *body = &app->figures.items[i];
        if (body->agent.id.serial == mark->agent.serial && box_holds(figure_box(body), at))
            return body->radius + TEXT_ROW;
    }
    return 0;
}

static void draw_text(sketcher *sketcher, point at, const skulk_mark *mark) {
    widgets *ui = &sketcher->app->ui;
    float rise = clearance(sketcher->app, at, mark);
    for (size_t i = 0; i < sketcher->count; i++)
        if (sketcher->stacks[i].x == at.x && sketcher->stacks[i].y == at.y) rise += TEXT_ROW;
    if (sketcher->count < MOST_STACKS) sketcher->stacks[sketcher->count++] = at;

    float width = canvas_text_width(&ui->paint, FONT_HEADING, NO_LIMIT, mark->name) + 9;
    at.y -= rise;
    canvas_round_box(&ui->paint, (box){at.x - width / 2, at.y - TEXT_ROW / 2, width, TEXT_ROW}, 4,
                     faded(COLOUR_VOID, 0.72F), 0);
    ui_text_centred(ui, FONT_HEADING, at, NO_LIMIT, mark->colour, mark->name);
}

static void draw_stroke(void *user, const skulk_vec ends[2], const skulk_mark *mark) {
    sketcher *sketcher = user;
    sandbox *app = sketcher->app;
    if (!stage_shows_height(app, ends[0])) return;

    point from = camera_project(&app->view, ends[0]);
    if (mark->part == SKULK_PART_SKETCH)
        canvas_line(&app->ui.paint, from, camera_project(&app->view, ends[1]), 1.5F, mark->colour);
    else if (mark->name && box_holds(app->stage, from))
        draw_text(sketcher, from, mark);
}

void stage_draw_sketches(sandbox *app) {
    sketcher sketcher = {.app = app};
    skulk_draw_options options;
    skulk_draw_options_init(&options);
    options.parts = SKULK_PART_SKETCH | SKULK_PART_TEXT;
    options.line = draw_stroke;
    options.user = &sketcher;
    lens_draw(app_lens(app), &options);
}
