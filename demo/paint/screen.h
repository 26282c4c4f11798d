// Where frames go: a window, through the GPU where there is one, or only an image in memory.
#ifndef SKULK_DEMO_SCREEN_H
#define SKULK_DEMO_SCREEN_H

#include "paint/canvas.h"

enum { LEAST_WIDTH = 1000, LEAST_HEIGHT = 560 };

typedef struct screen_options {
    int width, height; ///< In points.
    float scale;       ///< 0 takes the display's.
    bool has_window;   ///< If there is a display.
} screen_options;

typedef struct screen {
    screen_options options;
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    SDL_Surface *image;
    int width, height; ///< In device pixels.
    float scale;
    float points_per_unit; ///< For the coordinates in SDL's events.
} screen;

/// Fills a zeroed `out`. Close it also on failure.
skulk_status screen_open(screen *out, screen_options options, skulk_error *error);
void screen_close(screen *screen);

/// After SDL_RENDER_DEVICE_RESET, which takes the texture with it.
void screen_recover(screen *screen, canvas *paint);
/// Catches up with the window's size and density.
void screen_measure(screen *screen);
skulk_status screen_show(screen *screen, canvas *paint, skulk_error *error);
/// Paints the canvas again, and leaves the pixels in `image`.
skulk_status screen_capture(screen *screen, canvas *paint, skulk_error *error);
skulk_status screen_save(screen *screen, canvas *paint, const char *path, skulk_error *error);

#endif
