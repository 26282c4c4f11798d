// The chosen agent's rules and waits, each with a light for whether it holds, and the reason.
#include "panels/panels.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { DEEPEST_INDENT = 5 };

#define ROW 19.0F
#define INDENT 11.0F
#define LIGHT_ROOM 13.0F
#define GAP 8.0F

typedef struct verdict_list {
    sandbox *app;
    box rest;
    char outer_where[LABEL_SIZE]; ///< That of the rule or wait whose parts are being drawn.
} verdict_list;

static point next_row(verdict_list *list, uint32_t depth) {
    list->rest.y += ROW;
    float indent = INDENT * (float)SDL_min(depth, DEEPEST_INDENT);
    return (point){list->rest.x + indent + LIGHT_ROOM, list->rest.y - ROW / 2};
}

// Green if it holds, red if not, and hollow for what is merely awaited, or not known.
static void draw_light(canvas *paint, point at, const skulk_verdict *verdict, bool is_awaited) {
    at.x -= LIGHT_ROOM - 3;
    if (verdict->holds)
        canvas_disc(paint, at, 3, COLOUR_GREEN);
    else if (is_awaited || !verdict->is_known)
        canvas_ring(paint, at, 2.75F, 1.25F, INK_FAINT);
    else
        canvas_disc(paint, at, 3, faded(COLOUR_RED, 0.85F));
}

// Writes at the row's right end, and gives the room that it took.
static float draw_aside(verdict_list *list, float y, uint32_t colour, const char *text) {
    point end = {list->rest.x + list->rest.width, y};
    return ui_text_right(&list->app->ui, FONT_SMALL, end, 0.55F * list->rest.width, colour, text) + GAP;
}

// A short reason shares its row even with a text that must then be cut.
static bool fits_beside(verdict_list *list, const char *text, const char *why) {
    canvas *paint = &list->app->ui.paint;
    float why_share = canvas_text_width(paint, FONT_SMALL, NO_LIMIT, why) / list->rest.width;
    float text_share = canvas_text_width(paint, FONT_SMALL, NO_LIMIT, text) / list->rest.width;
    return why_share < 0.35F || (why_share < 0.55F && why_share + text_share < 0.9F);
}

static void draw_verdict(void *user, const skulk_verdict *verdict, bool has_parts) {
    verdict_list *list = user;
    widgets *ui = &list->app->ui;
    float right = list->rest.x + list->rest.width;
    bool is_wait = verdict->depth == 0 && !verdict->go;
    bool has_own_place = *verdict->where &&
                         (is_wait || (verdict->depth > 0 && strcmp(verdict->where, list->outer_where) != 0));
    if (verdict->depth == 0) SDL_strlcpy(list->outer_where, verdict->where, sizeof list->outer_where);

    char text[2 * LABEL_SIZE];
    snprintf(text, sizeof text, "%s%s%s", verdict->go ? verdict->go : "",
             verdict->go ? "  \xE2\x86\x90  " : "", verdict->text);
    point at = next_row(list, verdict->depth);
    draw_light(&ui->paint, at, verdict, is_wait);

    // Parts give the reason of their whole, but for the time that a `held` has run.
    bool is_timer = strcmp(verdict->why, "not yet") == 0;
    bool shows_why = !is_timer && (!has_parts || strstr(verdict->why, " s of "));
    bool shares_row = shows_why && !has_own_place && fits_beside(list, text, verdict->why);

    float aside = has_own_place ? draw_aside(list, at.y, ACCENT, without_folders(verdict->where))
                  : shares_row  ? draw_aside(list, at.y, INK_DIM, verdict->why)
                                : 0;
    ui_text(ui, FONT_SMALL, at, right - aside - at.x, INK, text);
    if (!shows_why || shares_row) return;

    at = next_row(list, verdict->depth);
    ui_text(ui, FONT_SMALL, (point){at.x, at.y - 2}, right - at.x, INK_DIM, verdict->why);
}

float panel_verdicts(sandbox *app, const skulk_agent_view *agent, box area) {
    verdict_list list = {.app = app, .rest = area};
    skulk_status status = lens_explain(app_lens(app), agent->id, draw_verdict, &list);
    if (list.rest.y > area.y || status != SKULK_OK) return list.rest.y - area.y;

    canvas_text(&app->ui.paint, FONT_SMALL, (point){area.x, area.y + ROW / 2}, NO_LIMIT, INK_DIM,
                "no rule is live, and no track runs");
    return ROW;
}
