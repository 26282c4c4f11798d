// The keys, on the screen. stage/keys.c acts on them.
#include "panels/panels.h"

#include "stage/stage.h"

#include <string.h>

#define LEFT "\xE2\x86\x90"
#define UP_DOWN "\xE2\x86\x91 \xE2\x86\x93"
#define ROW 25.0F
#define COLUMN 330.0F

typedef struct key_help {
    const char *key, *does;
} key_help;

static const key_help most_used[] = {
    {"K", "all keys"}, {"Click", "walk, choose"}, {"Space", "attack"}, {"Drag", "move a wall or agent"},
    {"P", "pause"},    {LEFT, "go back"},         {"R", "restart"},    {"Wheel", "zoom"}};

static const key_help most_used_in_game[] = {
    {"Click", "choose"}, {"Drag", "move an agent"},        {"P", "pause"},   {".", "one step"},
    {"F", "follow"},     {"Ctrl+S", "save the recording"}, {"Wheel", "zoom"}};

static const key_help most_used_in_replay[] = {
    {"Click", "choose"},         {"P", "pause"},  {LEFT, "go back"}, {", .", "one step"},
    {UP_DOWN, "faster, slower"}, {"F", "follow"}, {"Wheel", "zoom"}};

/// One with no key is a heading. The second half makes the second column.
static const key_help all_keys[] = {{NULL, "PLAY"},
                                    {"Click", "walk there, or choose an agent"},
                                    {"Space", "attack"},
                                    {"Q E T G", "the hero's abilities"},
                                    {"M", "the hero follows the mouse"},
                                    {"R", "restart"},
                                    {"Tab Ctrl+Q", "scenes; quit"},
                                    {NULL, "EDIT"},
                                    {"Drag", "move a wall, obstacle or agent"},
                                    {"O", "add an obstacle at the pointer"},
                                    {"X C B", "dig; cut a chasm; build a wall"},
                                    {"N", "add an agent at the pointer"},
                                    {"H", "hit the chosen agent"},
                                    {"Delete", "remove it, or an obstacle"},
                                    {NULL, "TIME"},
                                    {"P", "pause, or play on"},
                                    {LEFT " " ARROW, "2 seconds back, or forward"},
                                    {", .", "one step back, or forward"},
                                    {UP_DOWN, "faster, or slower"},
                                    {"Ctrl+S", "save a recording"},
                                    {NULL, "VIEW"},
                                    {"Wheel + -", "zoom"},
                                    {"W A S D", "pan; or drag the floor"},
                                    {"Home", "show the whole level"},
                                    {"F", "follow the chosen agent"},
                                    {"Esc", "choose nobody"},
                                    {"PgUp PgDn", "pick a floor"},
                                    {"1\xE2\x80\x93"
                                     "8",
                                     "overlays and timings"}};

/// Draws a cap for each word of `keys`, and returns their width.
static float key_caps(widgets *ui, point at, const char *keys) {
    float x = at.x;
    for (; *keys; keys += *keys == ' ') {
        char key[LABEL_SIZE];
        size_t length = strcspn(keys, " ");
        SDL_strlcpy(key, keys, length + 1);
        keys += length;
        box cap = {x, at.y - 9, SDL_max(canvas_text_width(&ui->paint, FONT_HEADING, NO_LIMIT, key) + 10, 18),
                   18};
        canvas_round_box(&ui->paint, cap, 4, PANEL_RAISED, PANEL_EDGE);
        ui_text_centred(ui, FONT_HEADING, box_centre(cap), NO_LIMIT, INK_DIM, key);
        x += cap.width + 2;
    }
    return x - at.x;
}

/// Draws one key of the strip, if it fits, and moves `at` past it.
static void add_to_strip(sandbox *app, point *at, key_help help, uint32_t colour) {
    enum { CAP_ROOM = 60 };
    widgets *ui = &app->ui;
    if (at->x + canvas_text_width(&ui->paint, FONT_SMALL, NO_LIMIT, help.does) + CAP_ROOM > app->stage.width)
        return;

    at->x += key_caps(ui, *at, help.key) + 4;
    at->x += canvas_text(&ui->paint, FONT_SMALL, *at, NO_LIMIT, colour, help.does) + 16;
}

void panel_key_strip(sandbox *app) {
    box strip = {app->stage.x, app->stage.y + app->stage.height - KEY_STRIP_HEIGHT, app->stage.width,
                 KEY_STRIP_HEIGHT};
    canvas_box(&app->ui.paint, strip, COLOUR_VOID);
    point at = {16, box_centre(strip).y};

    for (size_t i = 0; app_is_attached(app) && i < COUNT_OF(most_used_in_game); i++)
        add_to_strip(app, &at, most_used_in_game[i], INK_FAINT);
    for (size_t i = 0; !app_can_edit(app) && i < COUNT_OF(most_used_in_replay); i++)
        add_to_strip(app, &at, most_used_in_replay[i], INK_FAINT);
    if (app_is_attached(app) || !app_can_edit(app)) return;

    // What is special to the scene comes first, and stands out.
    ability abilities[MOST_ABILITIES];
    size_t ability_count = abilities_list(app, abilities);
    for (size_t i = 0; i < ability_count; i++)
        add_to_strip(app, &at, (key_help){abilities[i].key, abilities[i].event}, COLOUR_ORANGE);

    bool has_hero = app->log.hero.serial != 0;
    for (size_t i = 0; i < COUNT_OF(most_used); i++) {
        key_help help = most_used[i];
        if (!has_hero && strcmp(help.key, "Space") == 0) continue;
        if (!has_hero && strcmp(help.key, "Click") == 0) help.does = "choose";
        add_to_strip(app, &at, help, INK_FAINT);
    }
}

void panel_key_list(sandbox *app) {
    widgets *ui = &app->ui;
    const size_t rows = (COUNT_OF(all_keys) + 1) / 2;
    point middle = box_centre(ui->paint.whole);
    box area = {middle.x - COLUMN - 12, middle.y - (float)rows * ROW / 2 - 16, 2 * COLUMN + 24,
                (float)rows * ROW + 32};
    canvas_box(&ui->paint, ui->paint.whole, faded(COLOUR_VOID, 0.5F));
    canvas_round_box(&ui->paint, area, 10, PANEL, PANEL_EDGE);
    for (size_t i = 0; i < COUNT_OF(all_keys); i++) {
        const key_help *help = &all_keys[i];
        point at = {area.x + 24 + (i < rows ? 0 : COLUMN), area.y + 16 + ((float)(i % rows) + 0.5F) * ROW};
        if (help->key) key_caps(ui, at, help->key);
        at.x += help->key ? 100 : 0;
        canvas_text(&ui->paint, help->key ? FONT_TEXT : FONT_HEADING, at, NO_LIMIT,
                    help->key ? INK : INK_FAINT, help->does);
    }
}
