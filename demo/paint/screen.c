// Opens the window, and paints a canvas on it or into a PNG file.
#include "paint/screen.h"

#include "paint/raster.h"
#include "platform/system.h"
#include "platform/text.h"

#include <stb_image_write.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PLAIN_DPI 96.0F

static skulk_status fail_in_sdl(skulk_error *error, const char *doing) {
    return error_set(error, SKULK_IO, "cannot %s: %s", doing, SDL_GetError());
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

static bool start_video(void) {
#ifdef __linux__
    // Otherwise SDL would take over the console.
    if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && !is_set("SDL_VIDEODRIVER")) return false;
#endif
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return false;
    const char *driver = SDL_GetCurrentVideoDriver();
    if (strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0) return true;
    SDL_Quit();
    return false;
}

/// X11 gives windows no density of their own, so there the display's dots per inch decide.
static float scale_of_display(void) {
    float dpi = 0;
    if (strcmp(SDL_GetCurrentVideoDriver(), "x11") != 0 || SDL_GetDisplayDPI(0, NULL, &dpi, NULL) != 0)
        return 1;
    SDL_Rect room = {0};
    SDL_GetDisplayBounds(0, &room);
    float scale = fminf(dpi / PLAIN_DPI, (float)room.h / (LEAST_HEIGHT + 200));
    return fminf(fmaxf(floorf(scale * 4 + 0.1F) / 4, 1), 3);
}

/// On a virtual display Mesa paints with the CPU, and several times slower than raster_paint does.
static bool is_emulated(SDL_Renderer *renderer) {
    enum { GL_RENDERER_NAME = 0x1F01 };
    SDL_RendererInfo about;
    if (SDL_GetRendererInfo(renderer, &about) != 0 || strncmp(about.name, "opengl", strlen("opengl")) != 0)
        return false;
    const char *(*get_string)(unsigned name);
    void *address = SDL_GL_GetProcAddress("glGetString");
    memcpy(&get_string, &address, sizeof get_string);
    const char *name = get_string ? get_string(GL_RENDERER_NAME) : NULL;
    return name && (strstr(name, "llvmpipe") || strstr(name, "softpipe"));
}

static bool make_texture(screen *screen) {
    if (screen->texture) SDL_DestroyTexture(screen->texture);
    screen->texture = SDL_CreateTexture(screen->renderer, SDL_PIXELFORMAT_ARGB8888,
                                        SDL_TEXTUREACCESS_STREAMING, ATLAS_SIDE, ATLAS_SIDE);
    return screen->texture && SDL_SetTextureBlendMode(screen->texture, SDL_BLENDMODE_BLEND) == 0 &&
           SDL_SetTextureScaleMode(screen->texture, SDL_ScaleModeLinear) == 0;
}

/// From now on the CPU paints.
static void give_up_gpu(screen *screen) {
    SDL_DestroyRenderer(screen->renderer);
    screen->renderer = NULL;
    screen->texture = NULL;
}

static void start_gpu(screen *screen) {
    // Of SDL's drivers for Linux, only this one can show pixels without a renderer.
    bool is_x11 = strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0;
    if (is_x11) SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    const char *wanted = SDL_GetHint(SDL_HINT_RENDER_DRIVER);
    if (wanted && strcmp(wanted, "software") == 0) return;
    screen->renderer =
        SDL_CreateRenderer(screen->window, -1, SDL_RENDERER_ACCELERATED | SDL_RENDERER_PRESENTVSYNC);
    if (!screen->renderer) return;
    if ((!wanted && is_x11 && is_emulated(screen->renderer)) || !make_texture(screen)) give_up_gpu(screen);
}

void screen_recover(screen *screen, canvas *paint) {
    if (screen->renderer && !make_texture(screen)) give_up_gpu(screen);
    paint->atlas.dirty_from = 0;
    paint->atlas.dirty_to = ATLAS_SIDE;
}

skulk_status screen_open(screen *out, screen_options options, skulk_error *error) {
    options.has_window = options.has_window && start_video();
    // SDL2_ttf wants SDL started, also where there is no video.
    if (SDL_Init(0) != 0 || TTF_Init() != 0) return fail_in_sdl(error, "start SDL2_ttf");
    if (options.scale == 0) options.scale = options.has_window ? scale_of_display() : 1;
    out->options = options;
    out->scale = options.scale;
    out->width = (int)lroundf((float)options.width * options.scale);
    out->height = (int)lroundf((float)options.height * options.scale);
    if (!options.has_window) return SKULK_OK;

    out->window = SDL_CreateWindow("Skulk", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, out->width,
                                   out->height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!out->window) return fail_in_sdl(error, "open a window");
    SDL_SetWindowMinimumSize(out->window, (int)(LEAST_WIDTH * options.scale),
                             (int)(LEAST_HEIGHT * options.scale));
    start_gpu(out);
    screen_measure(out);
    return SKULK_OK;
}

void screen_close(screen *screen) {
    SDL_FreeSurface(screen->image);
    if (screen->renderer) SDL_DestroyRenderer(screen->renderer);
    if (screen->window) SDL_DestroyWindow(screen->window);
    TTF_Quit();
    SDL_Quit();
    *screen = (struct screen){0};
}

void screen_measure(screen *screen) {
    if (!screen->window) return;
    SDL_GetWindowSize(screen->window, &screen->width, &screen->height);
    int units = SDL_max(screen->width, 1);
    if (screen->renderer) SDL_GetRendererOutputSize(screen->renderer, &screen->width, &screen->height);
    screen->width = SDL_max(screen->width, 1);
    screen->height = SDL_max(screen->height, 1);
    // In eighths, since at a fractional density the ratio wavers with the window's size.
    float density = fmaxf(roundf(8 * (float)screen->width / (float)units) / 8, 1);
    screen->scale = screen->options.scale * density;
    screen->points_per_unit = (float)screen->width / (float)units / screen->scale;
}

static void upload_atlas(screen *screen, atlas *atlas) {
    const SDL_Rect rows = {0, atlas->dirty_from, ATLAS_SIDE, atlas->dirty_to - atlas->dirty_from};
    void *pixels = NULL;
    int pitch = 0;
    if (rows.h == 0 || SDL_LockTexture(screen->texture, &rows, &pixels, &pitch) != 0) return;
    for (int y = 0; y < rows.h; y++) {
        uint32_t *out = (uint32_t *)pixels + y * (pitch / 4);
        const uint8_t *coverage = atlas->coverage + (rows.y + y) * ATLAS_SIDE;
        for (int x = 0; x < ATLAS_SIDE; x++) out[x] = (uint32_t)coverage[x] << 24 | 0xFFFFFF;
    }
    SDL_UnlockTexture(screen->texture);
    atlas->dirty_from = atlas->dirty_to;
}

static void paint_on_gpu(screen *screen, canvas *paint) {
    upload_atlas(screen, &paint->atlas);
    SDL_RenderClear(screen->renderer);
    for (size_t i = 0; i + 1 < paint->batches.count; i++) {
        const batch *part = &paint->batches.items[i];
        if (part[1].first_index == part->first_index || SDL_RectEmpty(&part->clip)) continue;
        SDL_RenderSetClipRect(screen->renderer, &part->clip);
        SDL_RenderGeometry(screen->renderer, screen->texture, paint->vertices.items + part->first_vertex,
                           (int)(part[1].first_vertex - part->first_vertex),
                           paint->indices.items + part->first_index,
                           (int)(part[1].first_index - part->first_index));
    }
}

skulk_status screen_capture(screen *screen, canvas *paint, skulk_error *error) {
    if (!screen->image || screen->image->w != screen->width || screen->image->h != screen->height) {
        SDL_FreeSurface(screen->image);
        screen->image =
            SDL_CreateRGBSurfaceWithFormat(0, screen->width, screen->height, 32, SDL_PIXELFORMAT_RGB888);
        if (!screen->image) return fail_in_sdl(error, "make an image");
    }
    if (!screen->renderer) {
        raster_paint(paint, screen->image);
        return SKULK_OK;
    }
    paint_on_gpu(screen, paint);
    const SDL_Rect whole = {0, 0, screen->width, screen->height};
    if (SDL_RenderReadPixels(screen->renderer, &whole, SDL_PIXELFORMAT_RGB888, screen->image->pixels,
                             screen->image->pitch) != 0)
        return fail_in_sdl(error, "read the window");
    return SKULK_OK;
}

skulk_status screen_show(screen *screen, canvas *paint, skulk_error *error) {
    if (screen->renderer) {
        paint_on_gpu(screen, paint);
        SDL_RenderPresent(screen->renderer);
        return SKULK_OK;
    }
    TRY(screen_capture(screen, paint, error));
    SDL_Surface *front = SDL_GetWindowSurface(screen->window);
    if (!front || SDL_BlitSurface(screen->image, NULL, front, NULL) != 0)
        return fail_in_sdl(error, "paint the window");
    SDL_UpdateWindowSurface(screen->window);
    return SKULK_OK;
}

static void collect_png(void *user, void *data, int size) { text_add_bytes(user, data, (size_t)size); }

skulk_status screen_save(screen *screen, canvas *paint, const char *path, skulk_error *error) {
    TRY(screen_capture(screen, paint, error));
    SDL_Surface *bytes = SDL_ConvertSurfaceFormat(screen->image, SDL_PIXELFORMAT_RGB24, 0);
    if (!bytes) return fail_in_sdl(error, "make an image");
    text_buffer png = {0};
    bool is_packed =
        stbi_write_png_to_func(collect_png, &png, bytes->w, bytes->h, 3, bytes->pixels, bytes->pitch);
    SDL_FreeSurface(bytes);
    skulk_status status = SKULK_OK;
    if (!is_packed || png.failed)
        status = error_no_memory(error);
    else
        status = system_write_file(path, png.data, png.length, error);
    text_free(&png);
    return status;
}
