// Renders texts and discs, and packs them into rows of the texture.
#include "paint/atlas.h"

#include "base/array.h"
#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_TEXT = 400, SOLID_SIDE = 4 };

#define ELLIPSIS "\xE2\x80\xA6"

static const struct {
    float size;
    bool is_bold;
} styles[FONT_KINDS] = {{12, false}, {13, false}, {11, true}, {14, true}, {22, true}};

/// The first that is installed serves.
static const char *const faces[][2] = {
    {"/usr/share/fonts/opentype/inter/Inter-Regular.otf",
     "/usr/share/fonts/opentype/inter/Inter-SemiBold.otf"},
    {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
     "/usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf"},
    {"/usr/share/fonts/TTF/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans-Bold.ttf"},
    {"/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
     "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans-Bold.ttf"}};

static void close_fonts(atlas *atlas) {
    for (int i = 0; i < FONT_KINDS; i++) {
        if (atlas->fonts[i]) TTF_CloseFont(atlas->fonts[i]);
        atlas->fonts[i] = NULL;
    }
}

static skulk_status open_fonts(atlas *atlas, float scale, skulk_error *error) {
    const char *chosen = getenv("SKULK_FONT");
    close_fonts(atlas);
    for (int i = 0; i < FONT_KINDS; i++) {
        int size = (int)lroundf(styles[i].size * scale);
        if (chosen && *chosen && !(atlas->fonts[i] = TTF_OpenFont(chosen, size)))
            return error_set(error, SKULK_IO, "%s: SKULK_FONT names no font: %s", chosen, TTF_GetError());
        for (size_t k = 0; k < COUNT_OF(faces) && !atlas->fonts[i]; k++)
            atlas->fonts[i] = TTF_OpenFont(faces[k][styles[i].is_bold], size);
        if (!atlas->fonts[i])
            return error_set(
                error, SKULK_NOT_FOUND,
                "no font found: install Inter or DejaVu Sans, or set SKULK_FONT to a font's file");
        TTF_SetFontHinting(atlas->fonts[i], TTF_HINTING_LIGHT_SUBPIXEL);
    }
    atlas->scale = scale;
    return SKULK_OK;
}

static uint8_t *row_of(const atlas *atlas, sprite image, int y) {
    return atlas->coverage + (size_t)(image.y + y) * ATLAS_SIDE + image.x;
}

/// Leaves a clear pixel around each sprite, so that filtering never reaches a neighbour.
static sprite take_room(atlas *atlas, int width, int height) {
    if (atlas->shelf_x + width + 2 > ATLAS_SIDE) {
        atlas->shelf_y += atlas->shelf_height + 1;
        atlas->shelf_x = 1;
        atlas->shelf_height = 0;
    }
    if (width >= ATLAS_SIDE - 2 || atlas->shelf_y + height >= ATLAS_SIDE - 2) return (sprite){0};
    sprite room = {atlas->shelf_x, atlas->shelf_y, width, height};
    atlas->shelf_x += width + 1;
    atlas->shelf_height = SDL_max(atlas->shelf_height, height);
    if (atlas->dirty_from == atlas->dirty_to) atlas->dirty_from = atlas->dirty_to = room.y - 1;
    atlas->dirty_to = SDL_max(atlas->dirty_to, room.y + height + 1);
    return room;
}

static void clear(atlas *atlas) {
    memset(atlas->coverage, 0, (size_t)ATLAS_SIDE * ATLAS_SIDE);
    memset(atlas->texts, 0, sizeof atlas->texts);
    memset(atlas->discs, 0, sizeof atlas->discs);
    atlas->text_count = atlas->shelf_height = 0;
    atlas->shelf_x = atlas->shelf_y = 1;
    atlas->dirty_from = atlas->dirty_to = 0;
    sprite solid = take_room(atlas, SOLID_SIDE, SOLID_SIDE);
    for (int y = 0; y < SOLID_SIDE; y++) memset(row_of(atlas, solid, y), 0xFF, SOLID_SIDE);
}

skulk_status atlas_prepare(atlas *atlas, float scale, skulk_error *error) {
    if (!atlas->coverage) atlas->coverage = memory_zeroed(NULL, ATLAS_SIDE, ATLAS_SIDE);
    if (!atlas->coverage) return error_no_memory(error);
    bool is_rescaled = scale != atlas->scale;
    if (is_rescaled) TRY(open_fonts(atlas, scale, error));
    if (is_rescaled || atlas->shelf_y > ATLAS_SIDE * 2 / 3 || atlas->text_count > ATLAS_TEXTS / 2)
        clear(atlas);
    return SKULK_OK;
}

void atlas_free(atlas *atlas) {
    close_fonts(atlas);
    memory_free(NULL, atlas->coverage);
    atlas->coverage = NULL;
}

static bool continues_character(char c) { return (c & 0xC0) == 0x80; }

/// Copies as much as one line can hold, with spaces for control characters. Returns its length.
static size_t copy_line(char out[LONGEST_TEXT + sizeof ELLIPSIS], const char *text) {
    size_t length = 0;
    for (; text[length] && length < LONGEST_TEXT; length++)
        out[length] = (unsigned char)text[length] < ' ' ? ' ' : text[length];
    while (length > 0 && continues_character(text[length])) length--;
    out[length] = '\0';
    return length;
}

size_t atlas_fit(atlas *atlas, font_kind font, const char *text, int limit) {
    char line[LONGEST_TEXT + sizeof ELLIPSIS];
    size_t length = copy_line(line, text), fits = 0;
    int extent = 0, characters = 0;
    if (limit > 0) TTF_MeasureUTF8(atlas->fonts[font], line, limit, &extent, &characters);
    while (fits < length && (continues_character(line[fits]) || characters-- > 0)) fits++;
    return fits;
}

static sprite render_text(atlas *atlas, font_kind font, const char *text, int limit) {
    char line[LONGEST_TEXT + sizeof ELLIPSIS];
    copy_line(line, text);
    if (text[atlas_fit(atlas, font, line, limit)]) {
        size_t kept = atlas_fit(atlas, font, line, limit - (int)(styles[font].size * atlas->scale));
        memcpy(line + kept, ELLIPSIS, sizeof ELLIPSIS);
    }
    // A shaded surface's palette runs from background to foreground, so its indices are the coverage.
    SDL_Surface *made = TTF_RenderUTF8_Shaded(atlas->fonts[font], line, (SDL_Color){255, 255, 255, 255},
                                              (SDL_Color){0, 0, 0, 255});
    if (!made) return (sprite){0};
    sprite image = take_room(atlas, made->w, made->h);
    for (int y = 0; y < image.height; y++)
        memcpy(row_of(atlas, image, y), (const uint8_t *)made->pixels + y * made->pitch, (size_t)image.width);
    SDL_FreeSurface(made);
    return image;
}

sprite atlas_text(atlas *atlas, font_kind font, const char *text, int limit) {
    if (!*text || limit <= 0) return (sprite){0};
    limit = SDL_min(limit, ATLAS_SIDE - 64);
    uint64_t key = 0xCBF29CE484222325U + ((uint64_t)limit << 32) + ((uint64_t)font << 48); // FNV-1a
    for (size_t i = 0; text[i] && i <= LONGEST_TEXT; i++)
        key = (key ^ (unsigned char)text[i]) * 0x100000001B3U;
    size_t place = (key >> 24) % ATLAS_TEXTS;
    key += key == 0;
    while (atlas->texts[place].key && atlas->texts[place].key != key) place = (place + 1) % ATLAS_TEXTS;
    if (atlas->texts[place].key) return atlas->texts[place].image;
    if (atlas->text_count == ATLAS_TEXTS - 1) return (sprite){0};
    atlas->text_count++;
    atlas->texts[place].key = key;
    return atlas->texts[place].image = render_text(atlas, font, text, limit);
}

sprite atlas_disc(atlas *atlas, float radius) {
    long size = lroundf(radius * DISCS_PER_PIXEL);
    sprite *image = &atlas->discs[size];
    if (image->width > 0) return *image;
    radius = (float)size / DISCS_PER_PIXEL;
    int half = (int)(radius + 1.85F);
    *image = take_room(atlas, 2 * half, 2 * half);
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            float inside = radius + 0.5F - hypotf((float)(x - half) + 0.5F, (float)(y - half) + 0.5F);
            row_of(atlas, *image, y)[x] = (uint8_t)(255 * fminf(fmaxf(inside, 0), 1));
        }
    }
    return *image;
}
