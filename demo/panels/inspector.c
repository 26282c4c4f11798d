// The column on the right: all about the chosen agent or, with none chosen, a list of agents.
#include "panels/panels.h"

#include "cli/describe.h"
#include "stage/stage.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define PADDING 16.0F
#define HEADER 46.0F
#define ROW 20.0F
#define LIST_ROW 26.0F
#define WHEEL_POINTS 48.0F

/// Where the next row goes.
typedef struct column {
    sandbox *app;
    box rest;
} column;

const char *without_folders(const char *text) {
    const char *start = text, *extension = strstr(text, ".lua:");
    for (const char *at = text; extension && at < extension; at++)
        if (*at == '/' || *at == '\\') start = at + 1;
    return start;
}

static point next_row(column *column, float height) {
    column->rest.y += height;
    return (point){column->rest.x, column->rest.y - height / 2};
}

static void heading(column *column, const char *title, const char *hint) {
    column->rest.y += 10;
    point at = next_row(column, 24);
    canvas_text(&column->app->ui.paint, FONT_HEADING, at, NO_LIMIT, INK_FAINT, title);
    ui_text_right(&column->app->ui, FONT_SMALL, (point){at.x + column->rest.width, at.y}, NO_LIMIT,
                  mixed(PANEL, INK_FAINT, 0.8F), hint);
}

static void draw_change(column *column, const state_change *change) {
    widgets *ui = &column->app->ui;
    char text[LABEL_SIZE];
    point at = next_row(column, ROW - 1);
    canvas_text(&ui->paint, FONT_SMALL, at, 48, INK_FAINT, clock_text(change->time, text));
    at.x += 50;
    snprintf(text, sizeof text, "%s " ARROW " %s", change->from ? change->from : "start", change->to);
    ui_text(ui, FONT_SMALL, at, column->rest.width - 50, INK, text);
    if (!*change->cause || !change->from) return;
    at.y = next_row(column, ROW - 1).y - 2;
    ui_text(ui, FONT_SMALL, at, column->rest.width - 50, INK_DIM, without_folders(change->cause));
}

/// A section never shrinks while its agent is chosen, so that what is below it holds still under the pointer.
static void hold_height(column *column, float top, float *height) {
    *height = fmaxf(*height, column->rest.y - top);
    column->rest.y = top + *height;
}

static void draw_verdicts(column *column, const skulk_agent_view *agent) {
    sandbox *app = column->app;
    text_buffer target = {0};
    skulk_agent_view other;
    text_add(&target, agent->target.serial ? "target: " : "no target");
    if (app_read(app, agent->target.serial, &other))
        describe_agent(&target, &other);
    else if (agent->target.serial)
        text_add(&target, "gone");
    heading(column, "RULES AND WAITS", text_string(&target));
    text_free(&target);

    float top = column->rest.y;
    column->rest.y += panel_verdicts(app, agent, (box){column->rest.x, top, column->rest.width, 0});
    hold_height(column, top, &app->verdicts_height);
}

static void draw_sections(column *column, const skulk_agent_view *agent) {
    sandbox *app = column->app;
    if (agent->behaviour) {
        heading(column, "STATES", app_can_edit(app) ? "click one to go there" : "");
        column->rest.y +=
            2 + panel_diagram(app, agent, (box){column->rest.x, column->rest.y + 2, column->rest.width, 0});
        draw_verdicts(column, agent);

        heading(column, "LAST CHANGES", "");
        float top = column->rest.y;
        const agent_history *history = journal_history(&app->log, agent->id);
        for (uint32_t i = 0; history && i < history->change_count; i++)
            draw_change(column, &history->changes[i]);
        if (history && history->change_count == 0 && app_is_attached(app))
            canvas_text(&app->ui.paint, FONT_SMALL, next_row(column, ROW), NO_LIMIT, INK_DIM,
                        "none since attaching");
        hold_height(column, top, &app->changes_height);
    }
    heading(column, "FIELDS", app_can_edit(app) ? "click a value to edit it" : "");
    column->rest.y +=
        2 + panel_fields(app, agent, (box){column->rest.x, column->rest.y + 2, column->rest.width, 0});
}

static bool header_button(sandbox *app, const char *label, point *right, bool is_on) {
    float width = ui_button_width(&app->ui, label) - 2;
    right->x -= width + 4;
    return ui_button(&app->ui, label, (box){right->x + 4, right->y - 12, width, 24}, is_on);
}

static void draw_header(sandbox *app, const skulk_agent_view *agent, box area) {
    widgets *ui = &app->ui;
    point right = {area.x + area.width - PADDING, box_centre(area).y}, left = {area.x + PADDING + 5, right.y};
    if (header_button(app, TIMES, &right, false)) app_choose(app, 0);
    if (app_can_edit(app) && header_button(app, "Remove", &right, false))
        app_do(app, (input){.kind = INPUT_REMOVE, .subject = agent->id.serial});
    if (app_can_edit(app) && header_button(app, "Hit", &right, false)) stage_hit(app, agent->id.serial);
    if (agent->has_body && header_button(app, "Follow", &right, app->follows_chosen))
        app->follows_chosen ^= true;
    text_buffer name = {0};
    describe_agent(&name, agent);
    canvas_disc(&ui->paint, left, 5, journal_style(&app->log, app_lens(app), agent->id, false).colour);
    canvas_text(&ui->paint, FONT_BOLD, (point){left.x + 12, left.y}, right.x - left.x - 12, INK,
                text_string(&name));
    text_free(&name);
}

static void draw_listed(column *column, skulk_agent id, box row) {
    sandbox *app = column->app;
    widgets *ui = &app->ui;
    skulk_agent_view agent;
    if (!app_read(app, id.serial, &agent)) return;
    text_buffer name = {0};
    describe_agent(&name, &agent);
    float middle = box_centre(row).y;
    if (ui_hovers(ui, row)) canvas_round_box(&ui->paint, row, 5, PANEL_RAISED, 0);
    canvas_disc(&ui->paint, (point){row.x + 13, middle}, 4,
                journal_style(&app->log, app_lens(app), id, false).colour);
    canvas_text(&ui->paint, FONT_TEXT, (point){row.x + 26, middle}, row.width / 2, INK, text_string(&name));
    ui_text_right(ui, FONT_SMALL, (point){row.x + row.width - 8, middle}, row.width / 2 - 40,
                  agent.is_faulted ? COLOUR_RED : INK_DIM,
                  agent.is_faulted ? "Fault"
                  : agent.state    ? agent.state
                                   : "");
    if (ui_area(ui, text_string(&name), row)) app_choose(app, id.serial);
    text_free(&name);
}

static void draw_list(column *column) {
    sandbox *app = column->app;
    box clip = app->ui.clip;
    float top = column->rest.y + 6;
    size_t first = (size_t)fmaxf((clip.y - top) / LIST_ROW, 0), count = 0;
    size_t last = (size_t)fmaxf((clip.y + clip.height - top) / LIST_ROW, 0);
    if (!array_reserve(NULL, &app->ids, last + 1)) return;
    lens_find(app_lens(app), app->ids.items, last + 1, &count);
    column->rest.y = top + (float)count * LIST_ROW;
    for (size_t i = first; i < count && i <= last; i++)
        draw_listed(column, app->ids.items[i],
                    (box){column->rest.x - 8, top + (float)i * LIST_ROW, column->rest.width + 16, LIST_ROW});
}

static void scroll(sandbox *app, box body, float height) {
    widgets *ui = &app->ui;
    if (ui_hovers(ui, body)) app->scroll -= ui->wheel * WHEEL_POINTS;
    if (height > body.height) {
        float length = fmaxf(body.height * body.height / height, 30), travel = body.height - length;
        box lane = {body.x + body.width - 12, body.y, 12, body.height};
        ui_area(ui, "Scroll", lane);
        if (ui_is_grabbed(ui, "Scroll"))
            app->scroll = (ui->pointer.y - body.y - length / 2) / travel * (height - body.height);
        float share = SDL_clamp(app->scroll / (height - body.height), 0, 1);
        canvas_round_box(&ui->paint, (box){lane.x + 5, body.y + share * travel + 3, 4, length - 6}, 2,
                         PANEL_EDGE, 0);
    }
    app->scroll = roundf(fmaxf(fminf(app->scroll, height - body.height), 0));
}

void panel_inspector(sandbox *app, box area) {
    widgets *ui = &app->ui;
    skulk_agent_view agent;
    bool has_agent = app_read(app, app->chosen, &agent);
    box header = {area.x, area.y, area.width, HEADER},
        body = {area.x, area.y + HEADER, area.width, area.height - HEADER};
    ui_clip(ui, area);
    canvas_box(&ui->paint, area, PANEL);
    canvas_box(&ui->paint, (box){area.x, area.y, 1, area.height}, PANEL_EDGE);
    canvas_box(&ui->paint, (box){area.x, body.y - 1, area.width, 1}, PANEL_EDGE);
    if (has_agent) {
        draw_header(app, &agent, header);
    } else {
        point at = {area.x + PADDING, box_centre(header).y};
        canvas_text(&ui->paint, FONT_BOLD, at, NO_LIMIT, INK, "Agents");
        ui_text_right(ui, FONT_SMALL, (point){area.x + area.width - PADDING, at.y}, NO_LIMIT, INK_FAINT,
                      "choose one to inspect it");
    }

    ui_clip(ui, body);
    float top = body.y - app->scroll;
    column column = {app, {area.x + PADDING, top - 4, area.width - 2 * PADDING, 0}};
    if (has_agent && app_read(app, app->chosen, &agent))
        draw_sections(&column, &agent);
    else
        draw_list(&column);
    scroll(app, body, column.rest.y - top + 8);
}
