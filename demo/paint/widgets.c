// Takes SDL's events, and draws buttons, text fields and tooltips.
#include "paint/widgets.h"

#include <stdio.h>
#include <string.h>

#define CORNER 5.0F
#define LINE_HEIGHT 17.0F

static void set_name(char out[WIDGET_NAME_SIZE], const char *name) {
    SDL_strlcpy(out, name, WIDGET_NAME_SIZE);
}

static bool is_named(const char kept[WIDGET_NAME_SIZE], const char *name) {
    return *kept && strncmp(kept, name, WIDGET_NAME_SIZE - 1) == 0;
}

void widgets_begin(widgets *ui) {
    if (!ui->held) set_name(ui->grabbed, "");
    if (!ui->was_editor_drawn) set_name(ui->editing, "");
    ui->pressed = ui->released = 0;
    ui->wheel = 0;
    ui->tip[0] = '\0';
    ui->key = (SDL_Keysym){0};
    ui->is_covered = ui->is_taken = ui->was_editor_drawn = false;
    ui->placements.count = 0;
}

static void type_text(widgets *ui, const char *text) {
    if (ui->is_all_selected) ui->typed[0] = '\0';
    ui->is_all_selected = false;
    if (strlen(ui->typed) + strlen(text) < TYPED_SIZE) SDL_strlcat(ui->typed, text, TYPED_SIZE);
}

/// Digits go by their places, since French keyboards need Shift for them; so do letters, in other alphabets.
static SDL_Keysym as_latin(SDL_Keysym key) {
    bool is_latin = key.sym < 0x80 || (key.sym & SDLK_SCANCODE_MASK);
    if (!is_latin && key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z)
        key.sym = SDLK_a + (SDL_Keycode)(key.scancode - SDL_SCANCODE_A);
    if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_9)
        key.sym = SDLK_1 + (SDL_Keycode)(key.scancode - SDL_SCANCODE_1);
    return key;
}

bool widgets_take(widgets *ui, const SDL_Event *event, float points_per_unit) {
    switch (event->type) {
    case SDL_MOUSEMOTION:
        ui->pointer =
            (point){(float)event->motion.x * points_per_unit, (float)event->motion.y * points_per_unit};
        return true;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        ui->pointer =
            (point){(float)event->button.x * points_per_unit, (float)event->button.y * points_per_unit};
        if (event->type == SDL_MOUSEBUTTONDOWN && !ui->held) ui->held = ui->pressed = event->button.button;
        if (event->type == SDL_MOUSEBUTTONUP && ui->held == event->button.button) ui->released = ui->held;
        if (ui->released) ui->held = 0;
        return false;
    case SDL_MOUSEWHEEL: ui->wheel += event->wheel.preciseY; return true;
    case SDL_KEYDOWN:
        ui->key = as_latin(event->key.keysym);
        ui->is_repeat = event->key.repeat != 0;
        return false;
    case SDL_TEXTINPUT:
        if (*ui->editing) type_text(ui, event->text.text);
        return true;
    default: return true;
    }
}

void widgets_free(widgets *ui) {
    canvas_free(&ui->paint);
    memory_free(NULL, ui->placements.items);
}

const box *widgets_find(const widgets *ui, const char *name) {
    for (size_t i = 0; i < ui->placements.count; i++)
        if (is_named(ui->placements.items[i].name, name)) return &ui->placements.items[i].area;
    return NULL;
}

void ui_clip(widgets *ui, box area) {
    ui->clip = area;
    canvas_clip(&ui->paint, area);
}

bool ui_hovers(const widgets *ui, box area) {
    return !ui->is_covered && box_holds(area, ui->pointer) && box_holds(ui->clip, ui->pointer);
}

bool ui_is_grabbed(const widgets *ui, const char *name) { return is_named(ui->grabbed, name); }

bool ui_area(widgets *ui, const char *name, box area) {
    placement here = {.area = area};
    set_name(here.name, name);
    (void)array_push(NULL, &ui->placements, here);
    if (!ui_hovers(ui, area)) return false;
    ui->is_taken = true;
    if (ui->pressed == SDL_BUTTON_LEFT) set_name(ui->grabbed, name);
    return ui->released == SDL_BUTTON_LEFT && ui_is_grabbed(ui, name);
}

void ui_card(widgets *ui, box area) {
    canvas_round_box(&ui->paint, area, 8, faded(PANEL, 0.94F), PANEL_EDGE);
    ui->is_taken |= ui_hovers(ui, area);
}

bool ui_plate(widgets *ui, const char *name, box area, bool is_on) {
    uint32_t fill = is_on ? mixed(PANEL, ACCENT, 0.22F) : PANEL_RAISED;
    if (ui_hovers(ui, area)) fill = mixed(fill, INK, ui_is_grabbed(ui, name) ? 0.14F : 0.07F);
    canvas_round_box(&ui->paint, area, CORNER, fill, 0);
    return ui_area(ui, name, area);
}

float ui_button_width(widgets *ui, const char *label) {
    return SDL_roundf(canvas_text_width(&ui->paint, FONT_SMALL, NO_LIMIT, label)) + 18;
}

bool ui_button(widgets *ui, const char *label, box area, bool is_on) {
    bool is_clicked = ui_plate(ui, label, area, is_on);
    ui_text_centred(ui, FONT_SMALL, box_centre(area), NO_LIMIT, is_on ? mixed(ACCENT, INK, 0.55F) : INK_DIM,
                    label);
    return is_clicked;
}

static bool edit(widgets *ui) {
    SDL_Keysym key = ui->key;
    ui->key = (SDL_Keysym){0};
    if (key.sym == SDLK_BACKSPACE || key.sym == SDLK_DELETE) {
        size_t length = ui->is_all_selected ? 0 : strlen(ui->typed);
        while (length > 0 && (ui->typed[--length] & 0xC0) == 0x80) continue;
        ui->typed[length] = '\0';
        ui->is_all_selected = false;
    }
    if (key.sym == SDLK_RIGHT || key.sym == SDLK_END) ui->is_all_selected = false;
    bool is_entered = key.sym == SDLK_RETURN || key.sym == SDLK_KP_ENTER;
    if (is_entered || key.sym == SDLK_ESCAPE) set_name(ui->editing, "");
    return is_entered;
}

bool ui_field(widgets *ui, const char *name, box area, const char *text, uint32_t colour) {
    if (ui_area(ui, name, area)) {
        set_name(ui->editing, name);
        SDL_utf8strlcpy(ui->typed, text, TYPED_SIZE);
        ui->is_all_selected = true;
    }
    if (ui->pressed && is_named(ui->editing, name) && !ui_hovers(ui, area)) set_name(ui->editing, "");
    bool is_editing = is_named(ui->editing, name);
    uint32_t edge = is_editing ? ACCENT : ui_hovers(ui, area) ? INK_FAINT : 0;
    canvas_round_box(&ui->paint, area, 4, PANEL_RAISED, edge);
    point end = {area.x + area.width - 7, area.y + area.height / 2};
    if (!is_editing) {
        ui_text_right(ui, FONT_SMALL, end, area.width - 12, colour, text);
        return false;
    }
    ui->was_editor_drawn = true;
    // Text that outgrows the field slides out to the left.
    canvas_clip(&ui->paint, (box){area.x + 3, ui->clip.y, area.width - 6, ui->clip.height});
    float width = ui->is_all_selected ? canvas_text_width(&ui->paint, FONT_SMALL, NO_LIMIT, ui->typed) : 0;
    canvas_box(&ui->paint, (box){end.x - width, end.y - 7, width, 14}, faded(ACCENT, 0.4F));
    canvas_box(&ui->paint, (box){end.x, end.y - 7, 1, 14}, INK);
    ui_text_right(ui, FONT_SMALL, end, NO_LIMIT, INK, ui->typed);
    canvas_clip(&ui->paint, ui->clip);
    return edit(ui);
}

static void offer_tip(widgets *ui, font_kind font, point at, float limit, const char *text) {
    if (ui_hovers(ui, (box){at.x, at.y - LINE_HEIGHT / 2, limit, LINE_HEIGHT}) &&
        canvas_text_width(&ui->paint, font, NO_LIMIT, text) > limit)
        SDL_utf8strlcpy(ui->tip, text, sizeof ui->tip);
}

void ui_text(widgets *ui, font_kind font, point at, float limit, uint32_t colour, const char *text) {
    offer_tip(ui, font, at, limit, text);
    canvas_text(&ui->paint, font, at, limit, colour, text);
}

void ui_draw_tip(widgets *ui) {
    if (!*ui->tip) return;
    float limit = ui->paint.whole.width - 40,
          width = canvas_text_width(&ui->paint, FONT_SMALL, limit, ui->tip) + 18;
    box card = {SDL_min(ui->pointer.x, ui->paint.whole.width - width - 8), ui->pointer.y - 36, width, 26};
    canvas_round_box(&ui->paint, card, CORNER, PANEL_EDGE, INK_FAINT);
    ui_text_centred(ui, FONT_SMALL, box_centre(card), limit, INK, ui->tip);
}

float ui_text_right(widgets *ui, font_kind font, point at, float limit, uint32_t colour, const char *text) {
    offer_tip(ui, font, (point){at.x - limit, at.y}, limit, text);
    at.x -= canvas_text_width(&ui->paint, font, limit, text);
    return canvas_text(&ui->paint, font, at, limit, colour, text);
}

void ui_text_centred(widgets *ui, font_kind font, point at, float limit, uint32_t colour, const char *text) {
    at.x -= canvas_text_width(&ui->paint, font, limit, text) / 2;
    canvas_text(&ui->paint, font, at, limit, colour, text);
}

float ui_paragraph(widgets *ui, font_kind font, box area, int most, uint32_t colour, const char *text) {
    int lines = 0;
    for (; *text && lines < most; lines++) {
        size_t length = strlen(text);
        if (lines + 1 < most && canvas_text_width(&ui->paint, font, NO_LIMIT, text) > area.width) {
            size_t fits = length =
                atlas_fit(&ui->paint.atlas, font, text, (int)(area.width * ui->paint.scale));
            while (length > 0 && text[length] != ' ') length--;
            if (length < fits / 2) length = fits;
        }
        char line[2 * TYPED_SIZE];
        snprintf(line, sizeof line, "%.*s", (int)length, text);
        point at = {area.x, area.y + ((float)lines + 0.5F) * LINE_HEIGHT};
        if (colour) canvas_text(&ui->paint, font, at, area.width, colour, line);
        text += length + (text[length] == ' ');
    }
    return (float)lines * LINE_HEIGHT;
}
