// The one texture: text from SDL2_ttf, and discs, each made when first asked for. Sizes are device pixels.
#ifndef SKULK_DEMO_ATLAS_H
#define SKULK_DEMO_ATLAS_H

#include <skulk/types.h>

#include <SDL_ttf.h>

typedef enum font_kind { FONT_SMALL, FONT_TEXT, FONT_HEADING, FONT_BOLD, FONT_LARGE, FONT_KINDS } font_kind;

enum { ATLAS_SIDE = 2048, ATLAS_TEXTS = 4096, LARGEST_DISC = 32, DISCS_PER_PIXEL = 4 };

/// The texture coordinate, on both axes, of a solid patch.
#define ATLAS_SOLID (3.0F / ATLAS_SIDE)

/// Empty if the atlas had no room.
typedef struct sprite {
    int x, y, width, height;
} sprite;

typedef struct atlas {
    uint8_t *coverage;
    int dirty_from, dirty_to; ///< The rows that have changed since these were last set equal.
    int shelf_x, shelf_y, shelf_height;

    TTF_Font *fonts[FONT_KINDS];
    float scale;
    struct {
        uint64_t key;
        sprite image;
    } texts[ATLAS_TEXTS];
    int text_count;
    sprite discs[LARGEST_DISC * DISCS_PER_PIXEL + 1];
} atlas;

/// Call it before each frame, also the first, on a zeroed one. It makes room, so earlier sprites are void.
skulk_status atlas_prepare(atlas *atlas, float scale, skulk_error *error);
void atlas_free(atlas *atlas);

/// One line, cut short with an ellipsis where it is wider than `limit`.
sprite atlas_text(atlas *atlas, font_kind font, const char *text, int limit);
/// How many bytes of `text` fit in `limit`.
size_t atlas_fit(atlas *atlas, font_kind font, const char *text, int limit);
/// A disc with a smooth edge, in the middle of its sprite. `radius` is at most LARGEST_DISC.
sprite atlas_disc(atlas *atlas, float radius);

#endif
