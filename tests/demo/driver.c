#include "demo/driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

sandbox *app;

void driver_enter_xvfb(char **arguments) {
    if (getenv("SKULK_IN_XVFB")) return;
    setenv("SKULK_IN_XVFB", "1", 1);
    setenv("SDL_VIDEODRIVER", "x11", 1);
    // Mesa leaks, and is slow under a sanitizer. One test of the plain build paints through it.
    setenv("SDL_RENDER_DRIVER", "software", 1);
    // SDL would otherwise look for the desktop's own services.
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", 1);
    execlp("xvfb-run", "xvfb-run", "-a", "-s", "-screen 0 2560x1440x24 -dpi 96 -noreset", arguments[0], NULL);
    perror("xvfb-run");
    exit(1);
}

static void frame(double seconds) {
    skulk_error error;
    if (app_frame(app, seconds, &error) != SKULK_OK) test_fail("%s", error.message);
}

/// Only the last is drawn, which saves much time under a sanitizer.
void frames(int count) {
    for (int i = 1; i < count; i++) clock_advance(app, 1.0 / STEPS_PER_SECOND);
    frame(1.0 / STEPS_PER_SECOND);
}

static void settle(void) {
    // Asking the server where the pointer is waits until it has sent all earlier events.
    SDL_GetGlobalMouseState(NULL, NULL);
    do {
        frame(0);
        SDL_PumpEvents();
    } while (SDL_HasEvents(SDL_KEYDOWN, SDL_DROPCOMPLETE) || app->is_seeking || app->next_path ||
             app->wants_step);
    frame(0);
}

void xdotool(const char *format, ...) {
    char line[512] = "xdotool ";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + strlen(line), sizeof line - strlen(line), format, arguments);
    va_end(arguments);
    assert_int_equal(system(line), 0);
    settle();
}

void driver_open(const char *scene, float scale) {
    skulk_error error;
    app = calloc(1, sizeof *app);
    if (screen_open(&app->screen, (screen_options){1280, 720, scale, true}, &error) != SKULK_OK ||
        app_open(app, scene, &error) != SKULK_OK)
        test_fail("%s", error.message);
    assert_non_null(app->screen.window);
    SDL_SetWindowPosition(app->screen.window, 0, 0);
    xdotool("mousemove 2 2 search --name '^Skulk' windowfocus --sync");
}

int driver_close(void **state) {
    if (app) app_close(app);
    free(app);
    app = NULL;
    return 0;
}

void press(const char *key) { xdotool("key --delay 0 %s", key); }

void click(point at) {
    xdotool("mousemove %.0f %.0f mousedown 1 mouseup 1", at.x * app->screen.scale, at.y * app->screen.scale);
}

void drag(point from, point to) {
    xdotool("mousemove %.0f %.0f mousedown 1 mousemove %.0f %.0f", from.x, from.y, (from.x + to.x) / 2,
            (from.y + to.y) / 2);
    xdotool("mousemove %.0f %.0f mouseup 1", to.x, to.y);
}

box widget(const char *name) {
    const box *found = widgets_find(&app->ui, name);
    if (!found) test_fail("the window has no \"%s\"", name);
    return found ? *found : (box){0};
}

point spot(double x, double y) { return camera_project(&app->view, (skulk_vec){x, y, 0}); }

skulk_agent_view agent_numbered(uint64_t serial) {
    skulk_agent_view agent;
    assert_true(app_read(app, serial, &agent));
    return agent;
}

uint64_t hash_now(void) {
    uint64_t hash = 0;
    assert_int_equal(skulk_world_hash(app->play->world, &hash), SKULK_OK);
    return hash;
}

uint32_t pixel(point at) {
    assert_int_equal(screen_capture(&app->screen, &app->ui.paint, NULL), SKULK_OK);
    const SDL_Surface *image = app->screen.image;
    const uint32_t *row =
        (const uint32_t *)image->pixels + (int)(at.y * app->screen.scale) * (image->pitch / 4);
    return row[(int)(at.x * app->screen.scale)] << 8 | 0xFF;
}
