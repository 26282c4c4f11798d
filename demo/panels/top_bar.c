// The bar along the top, and its menus.
#include "panels/panels.h"

#include "platform/files.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define CONTROL_HEIGHT 26.0F
#define MENU_ROW 26.0F
#define MENU_WIDTH 260.0F

static const char *const overlay_names[OVERLAYS] = {"Mesh",   "Paths",  "Velocities", "Claims",
                                                    "Senses", "Ranges", "Labels",     "Timings"};

/// Returns where the next control goes.
static float menu_button(sandbox *app, menu_kind menu, const char *name, const char *label, point at,
                         float limit, bool is_on) {
    widgets *ui = &app->ui;
    font_kind font = menu == MENU_SCENES ? FONT_TEXT : FONT_SMALL;
    box area = {at.x, at.y - CONTROL_HEIGHT / 2, canvas_text_width(&ui->paint, font, limit, label) + 33,
                CONTROL_HEIGHT};
    if (ui_plate(ui, name, area, is_on || app->menu == menu)) scenes_open_menu(app, menu);
    canvas_text(&ui->paint, font, (point){at.x + 9, at.y}, limit, menu == MENU_SCENES ? INK : INK_DIM, label);
    canvas_arrow(&ui->paint, (point){at.x + area.width - 13, at.y + 3.5F}, (point){0, 1}, 6, INK_DIM);
    return at.x + area.width + 4;
}

void panel_top_bar(sandbox *app, box area) {
    widgets *ui = &app->ui;
    float middle = area.height / 2, top = middle - CONTROL_HEIGHT / 2, right = area.width - 10;
    canvas_box(&ui->paint, area, PANEL);
    canvas_box(&ui->paint, (box){0, area.height - 1, area.width, 1}, PANEL_EDGE);
    for (int i = OVERLAYS; i-- > 0;) {
        float width = ui_button_width(ui, overlay_names[i]);
        right -= width + (i == OVERLAY_LABELS ? 14.0F : 4.0F);
        if (ui_button(ui, overlay_names[i], (box){right, top, width, CONTROL_HEIGHT}, app->overlays[i]))
            app->overlays[i] ^= true;
    }

    float x = 32 + canvas_text(&ui->paint, FONT_BOLD, (point){16, middle}, NO_LIMIT, INK, "Skulk");
    x = menu_button(app, MENU_SCENES, "Scenes", app_title(app), (point){x, middle},
                    fmaxf(right - x - 240, 60), false);
    if (!app_can_edit(app)) return;

    float width = app_is_attached(app) ? -4 : ui_button_width(ui, "+ Obstacle");
    if (!app_is_attached(app) &&
        ui_button(ui, "+ Obstacle", (box){x + 10, top, width, CONTROL_HEIGHT}, app->tool == TOOL_OBSTACLE))
        app->tool = app->tool == TOOL_OBSTACLE ? TOOL_NONE : TOOL_OBSTACLE;
    menu_button(app, MENU_BEHAVIOURS, "+ Agent", "+ Agent", (point){x + width + 14, middle}, NO_LIMIT,
                app->tool == TOOL_AGENT);
}

static void pick(sandbox *app, const char *item) {
    if (app->menu == MENU_SCENES) {
        app_open_later(app, item);
        return;
    }
    memory_free(NULL, app->behaviour);
    app->behaviour = memory_copy_text(NULL, item);
    app->tool = TOOL_AGENT;
}

static void list_items(sandbox *app, box area) {
    widgets *ui = &app->ui;
    const char *current = app->menu == MENU_SCENES ? file_name(app->path) : app->behaviour;
    float spare = (float)app->menu_items.names.count * MENU_ROW - area.height;
    app->menu_scroll = fmaxf(fminf(app->menu_scroll - ui->wheel * MENU_ROW, spare), 0);
    ui_clip(ui, area);
    for (size_t i = 0; i < app->menu_items.names.count; i++) {
        const char *item = app->menu_items.names.items[i], *name = file_name(item);
        box row = {area.x, area.y + (float)i * MENU_ROW - app->menu_scroll, area.width, MENU_ROW};
        if (ui_hovers(ui, row)) canvas_round_box(&ui->paint, row, 5, mixed(PANEL_RAISED, INK, 0.08F), 0);
        canvas_text(&ui->paint, FONT_TEXT, (point){row.x + 10, row.y + MENU_ROW / 2}, row.width - 20,
                    current && strcmp(name, current) == 0 ? ACCENT : INK, name);
        if (ui_area(ui, name, row)) pick(app, item);
    }
    ui_clip(ui, ui->paint.whole);
}

void panel_menu(sandbox *app) {
    widgets *ui = &app->ui;
    const box *button = widgets_find(ui, app->menu == MENU_SCENES ? "Scenes" : "+ Agent");
    if (app->menu == MENU_KEYS) {
        panel_key_list(app);
    } else if (button) {
        float rows = fminf((float)app->menu_items.names.count * MENU_ROW, app->stage.height - 2 * MENU_ROW);
        box area = {button->x, button->y + button->height + 4, MENU_WIDTH, rows + MENU_ROW + 10};
        canvas_round_box(&ui->paint, area, 8, PANEL_RAISED, mixed(PANEL_EDGE, INK, 0.1F));
        const char *hint = app->menu == MENU_SCENES ? "Or drop a scene or level on the window"
                           : rows > 0               ? "Pick one, then click on the level"
                                                    : "The scripts' folder has no behaviours";
        canvas_text(&ui->paint, FONT_SMALL, (point){area.x + 15, area.y + rows + 5 + MENU_ROW / 2}, NO_LIMIT,
                    INK_FAINT, hint);
        list_items(app, (box){area.x + 5, area.y + 5, area.width - 10, rows});
    }
    if (ui->released) app->menu = MENU_NONE;
}
