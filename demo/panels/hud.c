// What floats over the stage: the hero's health, the count of each state, messages and timings.
#include "panels/panels.h"

#include "stage/stage.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GAP 12.0F
#define CARD_HEIGHT 32.0F
#define TIMING_ROW 20.0F

/// Returns its right edge.
static float draw_hero_card(sandbox *app) {
    widgets *ui = &app->ui;
    skulk_agent_view hero;
    double now = 0, full = 1;
    if (hero_is_wanted(app))
        canvas_text(&ui->paint, FONT_TEXT, (point){GAP + 4, app->stage.y + GAP + CARD_HEIGHT / 2}, NO_LIMIT,
                    INK_DIM, "Click on the floor to place a hero");
    if (!app->log.hero.serial) return 4;
    bool exists = app_read(app, app->log.hero.serial, &hero);
    if (exists && !journal_health(&app->log, app_lens(app), &hero, &now, &full)) return 4;

    bool is_on_its_own = exists && hero.behaviour && !app->log.is_lost && !hero_is_controlled(app);
    const char *hint = !app_can_edit(app)          ? ""
                       : is_on_its_own             ? "click to take over"
                       : app->hero_follows_pointer ? "follows the mouse"
                                                   : "";
    float hint_width = canvas_text_width(&ui->paint, FONT_SMALL, NO_LIMIT, hint);
    box card = {GAP + 4, app->stage.y + GAP, 236 + (*hint ? hint_width + 6 : 0), CARD_HEIGHT};
    float middle = box_centre(card).y, share = (float)(now / full);
    char text[LABEL_SIZE];
    ui_card(ui, card);
    canvas_text(&ui->paint, FONT_HEADING, (point){card.x + 12, middle}, NO_LIMIT, INK_DIM, "HERO");
    box bar = {card.x + 52, middle - 3, 90, 6};
    canvas_round_box(&ui->paint, bar, 3, PANEL_EDGE, 0);
    bar.width = fmaxf(bar.width * share, 4);
    if (now > 0) canvas_round_box(&ui->paint, bar, 3, share > 0.35F ? COLOUR_GREEN : COLOUR_RED, 0);
    snprintf(text, sizeof text, full < 1e4 ? "%.0f" : "%.0f%%", ceil(full < 1e4 ? now : 100 * now / full));
    canvas_text(&ui->paint, FONT_SMALL, (point){card.x + 149, middle}, 36, INK, text);
    clock_text(app->log.is_lost ? app->log.lost_at : lens_time(app_lens(app)), text);
    canvas_text(&ui->paint, FONT_SMALL, (point){card.x + 187, middle}, NO_LIMIT, INK_DIM, text);
    canvas_text(&ui->paint, FONT_SMALL, (point){card.x + 231, middle}, NO_LIMIT, INK_FAINT, hint);
    return card.x + card.width;
}

/// Shows the fields that the hero's `counters` names, such as its gold, in a card. Returns its right edge.
static float draw_counters(sandbox *app, float left) {
    enum { MOST_COUNTERS = 3 };
    skulk_world *world = app->play->world;
    skulk_value list = skulk_nil();
    if (app->log.hero.serial) skulk_agent_get(world, app->log.hero, "counters", &list);

    // The list lasts only until the next field is read.
    char names[MOST_COUNTERS][LABEL_SIZE];
    size_t count = 0;
    for (size_t i = 0; list.kind == SKULK_TABLE && i < list.as.table.count && count < MOST_COUNTERS; i++) {
        skulk_value name = list.as.table.entries[i].value;
        if (name.kind == SKULK_STRING) SDL_utf8strlcpy(names[count++], name.as.string.text, LABEL_SIZE);
    }

    for (size_t i = 0; i < count; i++) {
        widgets *ui = &app->ui;
        skulk_value value = skulk_nil();
        skulk_agent_get(world, app->log.hero, names[i], &value);
        char number[LABEL_SIZE];
        snprintf(number, sizeof number, "%.5g", skulk_value_number(value, 0));

        float name_width = canvas_text_width(&ui->paint, FONT_SMALL, 80, names[i]);
        box card = {left + 6, app->stage.y + GAP, name_width + 66, CARD_HEIGHT};
        float middle = box_centre(card).y;
        ui_card(ui, card);
        canvas_text(&ui->paint, FONT_SMALL, (point){card.x + 12, middle}, 80, INK_DIM, names[i]);
        canvas_text(&ui->paint, FONT_SMALL, (point){card.x + 18 + name_width, middle}, 44, INK, number);
        left = card.x + card.width;
    }
    return left;
}

static int by_name(const void *a, const void *b) {
    const tally *left = a, *right = b;
    int order = strcmp(left->name, right->name);
    return order ? order : (left->colour > right->colour) - (left->colour < right->colour);
}

static void draw_tallies(sandbox *app, float left) {
    widgets *ui = &app->ui;
    char texts[MOST_TALLIES][LABEL_SIZE];
    float widths[MOST_TALLIES], total = 14, right = app->stage.width - GAP - 4;
    size_t shown = 0;
    qsort(app->tallies, app->tally_count, sizeof *app->tallies, by_name);
    for (; shown < app->tally_count; shown++) {
        snprintf(texts[shown], LABEL_SIZE, "%.40s %u", app->tallies[shown].name,
                 (unsigned)app->tallies[shown].count);
        // Every digit gets the same room, so that the row holds still while counts change.
        size_t digits = strlen(strrchr(texts[shown], ' '));
        widths[shown] = canvas_text_width(&ui->paint, FONT_SMALL, 120, app->tallies[shown].name) +
                        7.5F * (float)digits + 20;
        if (right - total - widths[shown] < left + GAP) break;
        total += widths[shown];
    }
    if (shown == 0) return;
    box card = {right - total, app->stage.y + GAP, total, CARD_HEIGHT};
    point at = {card.x + 16, box_centre(card).y};
    ui_card(ui, card);
    for (size_t i = 0; i < shown; i++) {
        canvas_disc(&ui->paint, at, 4, app->tallies[i].colour);
        canvas_text(&ui->paint, FONT_SMALL, (point){at.x + 10, at.y}, NO_LIMIT, INK_DIM, texts[i]);
        at.x += widths[i];
    }
}

static void draw_floors(sandbox *app) {
    camera *view = &app->view;
    for (int i = 0; i < view->floor_count && view->floor_count > 1; i++) {
        char label[LABEL_SIZE];
        snprintf(label, sizeof label, "Floor %d", i + 1);
        box area = {GAP + 4, app->stage.y + 2 * GAP + CARD_HEIGHT + 28 * (float)(view->floor_count - 1 - i),
                    64, 24};
        if (ui_button(&app->ui, label, area, i == view->floor)) view->floor = i;
    }
}

static void draw_timing(widgets *ui, point at, const timing *row, double whole) {
    char text[LABEL_SIZE];
    float indent = row->is_behaviour ? 10 : 0;
    canvas_text(&ui->paint, FONT_SMALL, (point){at.x + indent, at.y}, 84 - indent,
                row->is_behaviour ? INK_DIM : INK, row->name);
    box bar = {at.x + 88, at.y - 2, 56, 4};
    canvas_box(&ui->paint, bar, PANEL_EDGE);
    bar.width *= (float)fmin(row->seconds / whole, 1);
    canvas_box(&ui->paint, bar, row->is_behaviour ? COLOUR_PURPLE : ACCENT);
    snprintf(text, sizeof text, "%.3f ms", row->seconds * 1e3);
    ui_text_right(ui, FONT_SMALL, (point){at.x + 212, at.y}, NO_LIMIT, INK, text);
    snprintf(text, sizeof text, row->wakes < 10 ? "%.1f woke" : "%.0f woke", row->wakes);
    if (row->is_behaviour)
        ui_text_right(ui, FONT_SMALL, (point){at.x + 282, at.y}, NO_LIMIT, INK_FAINT, text);
}

static void draw_timings(sandbox *app) {
    widgets *ui = &app->ui;
    box card = {app->stage.width - GAP - 4 - 306, app->stage.y + GAP + CARD_HEIGHT + 8, 306,
                ((float)app->timing_count + 2) * TIMING_ROW + 18};
    double whole = 1e-9;
    for (size_t i = 0; i < app->timing_count; i++)
        whole += app->timings[i].is_behaviour ? 0 : app->timings[i].seconds;
    char text[LABEL_SIZE];
    point at = {card.x + 12, card.y + 8 + TIMING_ROW / 2};
    ui_card(ui, card);
    snprintf(text, sizeof text, "A STEP OF %zu BODIES: %.3f ms", app->body_count, whole * 1e3);
    canvas_text(&ui->paint, FONT_HEADING, at, NO_LIMIT, INK_DIM, text);
    for (int behaviours = 0; behaviours < 2; behaviours++) {
        for (size_t i = 0; i < app->timing_count; i++) {
            if (app->timings[i].is_behaviour != behaviours) continue;
            at.y += TIMING_ROW;
            draw_timing(ui, at, &app->timings[i], whole);
        }
    }
    snprintf(text, sizeof text, "A frame: %.1f ms, of which drawing %.1f ms", app->frame_seconds * 1e3,
             app->draw_seconds * 1e3);
    canvas_text(&ui->paint, FONT_SMALL, (point){at.x, at.y + TIMING_ROW + 2}, NO_LIMIT, INK_FAINT, text);
}

static void draw_messages(sandbox *app) {
    static const uint32_t colours[] = {[MESSAGE_NOTE] = INK_DIM,
                                       [MESSAGE_RELOAD] = COLOUR_GREEN,
                                       [MESSAGE_REFUSAL] = COLOUR_YELLOW,
                                       [MESSAGE_FAULT] = COLOUR_RED};
    widgets *ui = &app->ui;
    float bottom = app->stage.y + app->stage.height - KEY_STRIP_HEIGHT - 4,
          room = app->stage.width - 2 * GAP - 46;
    for (uint32_t i = app->log.message_count; i-- > 0;) {
        const notice *message = &app->log.messages[i];
        char text[MESSAGE_SIZE + 32];
        snprintf(text, sizeof text, message->count > 1 ? "%s  (" TIMES "%u)" : "%s", message->text,
                 (unsigned)message->count);
        box words = {GAP + 30, 0, fminf(canvas_text_width(&ui->paint, FONT_TEXT, NO_LIMIT, text) + 2, room),
                     0};
        float height = ui_paragraph(ui, FONT_TEXT, words, 3, 0, text) + 12;
        box card = {GAP + 4, bottom - height, words.width + 36, height};
        bool is_fault = message->kind == MESSAGE_FAULT;
        canvas_round_box(&ui->paint, card, 8,
                         is_fault ? mixed(PANEL, COLOUR_RED, 0.18F) : faded(PANEL, 0.94F),
                         is_fault ? mixed(PANEL, COLOUR_RED, 0.6F) : PANEL_EDGE);
        canvas_disc(&ui->paint, (point){card.x + 14, card.y + 14.5F}, 3.5F, colours[message->kind]);
        words.y = card.y + 6;
        ui_paragraph(ui, FONT_TEXT, words, 3, INK, text);
        bottom -= height + 4;
    }
}

static void draw_banner(sandbox *app, float y, const char *heading, const char *detail) {
    widgets *ui = &app->ui;
    float middle = box_centre(app->stage).x;
    canvas_round_box(&ui->paint, (box){middle - 180, y, 360, 76}, 10, faded(PANEL, 0.94F), PANEL_EDGE);
    ui_text_centred(ui, FONT_LARGE, (point){middle, y + 27}, NO_LIMIT, INK, heading);
    ui_text_centred(ui, FONT_TEXT, (point){middle, y + 55}, NO_LIMIT, INK_DIM, detail);
}

void panel_hud(sandbox *app) {
    char heading[2 * LABEL_SIZE], time[LABEL_SIZE];
    draw_tallies(app, draw_counters(app, draw_hero_card(app)));
    draw_floors(app);
    if (app->overlays[OVERLAY_TIMINGS]) draw_timings(app);
    panel_key_strip(app);
    draw_messages(app);
    if (app->is_seeking && app->sought > app->play->step) {
        snprintf(heading, sizeof heading, "Replaying: %.0f%%", 100.0 * app->play->step / app->sought);
        draw_banner(app, app->stage.y + 64, heading, "The steps up to that moment are played again.");
    } else if (app->log.is_lost) {
        snprintf(heading, sizeof heading, "The hero fell at %s", clock_text(app->log.lost_at, time));
        draw_banner(app, app->stage.y + 64, heading,
                    "R to restart, or \xE2\x86\x90 to go back and do better");
    }
}
