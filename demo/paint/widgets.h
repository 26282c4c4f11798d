// Immediate-mode widgets: each call draws one, and says what was done to it in this frame.
#ifndef SKULK_DEMO_WIDGETS_H
#define SKULK_DEMO_WIDGETS_H

#include "paint/canvas.h"

#define INK 0xDCE2EEFFU
#define INK_DIM 0xA0AABEFFU
#define INK_FAINT 0x77829AFFU
#define PANEL 0x191D27FFU
#define PANEL_RAISED 0x232937FFU
#define PANEL_EDGE 0x2C3345FFU
#define ACCENT 0x5AA9F5FFU

enum { WIDGET_NAME_SIZE = 48, TYPED_SIZE = 256 };

/// Where a widget was in the last frame.
typedef struct placement {
    char name[WIDGET_NAME_SIZE];
    box area;
} placement;

/// A frame takes at most one press or release of a button or key, so that none is lost to a slow frame.
typedef struct widgets {
    canvas paint;
    box clip;
    ARRAY(placement) placements;

    point pointer;
    Uint8 pressed, released, held; ///< SDL's number of a mouse button, or 0.
    float wheel;
    SDL_Keysym key;  ///< Zeroed once a widget has used it.
    bool is_repeat;  ///< The key is being held down.
    bool is_covered; ///< A menu lies over the widgets that are being drawn.
    bool is_taken;   ///< The pointer is on a panel.

    char grabbed[WIDGET_NAME_SIZE]; ///< The widget that the held button went down on.
    char editing[WIDGET_NAME_SIZE]; ///< The one that takes the keyboard.
    bool was_editor_drawn;
    char typed[TYPED_SIZE];
    bool is_all_selected;
    char tip[TYPED_SIZE]; ///< The whole of the text that is cut short under the pointer.
} widgets;

/// Forgets the last frame's presses. Call it before widgets_take.
void widgets_begin(widgets *ui);
/// Takes an event, in which a unit is `points_per_unit`. False if further events must wait a frame.
bool widgets_take(widgets *ui, const SDL_Event *event, float points_per_unit);
void widgets_free(widgets *ui);
/// NULL if the last frame had no such widget.
const box *widgets_find(const widgets *ui, const char *name);

void ui_clip(widgets *ui, box area);
bool ui_hovers(const widgets *ui, box area);
/// Draws nothing. Whether `area` was clicked; ui_is_grabbed then tells whether it is being dragged.
bool ui_area(widgets *ui, const char *name, box area);
bool ui_is_grabbed(const widgets *ui, const char *name);

/// A panel that floats over the level, and keeps clicks from it.
void ui_card(widgets *ui, box area);
float ui_button_width(widgets *ui, const char *label);
bool ui_button(widgets *ui, const char *label, box area, bool is_on);
/// A button without a label, for the caller to draw on.
bool ui_plate(widgets *ui, const char *name, box area, bool is_on);
/// Shows `text`, and lets it be typed over. True when Return is pressed; the new text is then in `typed`.
bool ui_field(widgets *ui, const char *name, box area, const char *text, uint32_t colour);

/// As canvas_text. If it is cut short, ui_draw_tip shows the whole while the pointer is on it.
void ui_text(widgets *ui, font_kind font, point at, float limit, uint32_t colour, const char *text);
void ui_draw_tip(widgets *ui);
/// As canvas_text, but ending at `at.x`, and centred on it.
float ui_text_right(widgets *ui, font_kind font, point at, float limit, uint32_t colour, const char *text);
void ui_text_centred(widgets *ui, font_kind font, point at, float limit, uint32_t colour, const char *text);
/// Breaks `text` into at most `most` lines from the top of `area`, and returns their height. With a colour
/// of 0 it only measures.
float ui_paragraph(widgets *ui, font_kind font, box area, int most, uint32_t colour, const char *text);

#endif
