// The command skulk-demo: reads its options, and shows a scene or a running game.
#include "app.h"

#include "cli/arguments.h"
#include "platform/files.h"
#include "platform/number.h"

#include <math.h>
#include <string.h>

enum {
    UNATTENDED_SECONDS = 10,
    ATTACHED_SECONDS = 1,
    MOST_SCALE = 4,
    LARGEST_SIDE = 4096,
    MOST_PIXELS_A_SIDE = 8192
};

#define LONGEST_FRAME 0.25
#define SHORTEST_FRAME (1.0 / 150)

static const char help[] =
    "Usage: skulk-demo [SCENE] [--seconds S] [--screenshot FILE.png] [options]\n"
    "\n"
    "Plays a scene, a level or a recording (.skrec) in a window, and reloads files as they are\n"
    "saved. With no display it plays for 10 seconds, prints each change of state, and writes a\n"
    "screenshot of the liveliest moment.\n"
    "\n"
    "  --attach PORT:TOKEN     show a running game, in place of a scene; world:listen() gives this\n"
    "  --seconds S             end after playing this long; the screenshot is then of the end\n"
    "  --screenshot FILE.png   where to write it; in a window, the last frame after 10 seconds\n"
    "  --no-window             do as if there were no display\n"
    "  --size WxH              in points; 1280x720 by default\n"
    "  --scale N               pixels to a point, from 1 to 4; the display's by default\n"
    "  --seed N                in place of the scene's\n"
    "  --watch                 play a recording with the files as they are on the disk now\n";

typedef struct request {
    const char *scene, *screenshot;
    double seconds;
    bool has_seconds, attaches;
    game_address address;
    screen_options screen;
} request;

static bool parse_size(const char *text, screen_options *out) {
    size_t before = strcspn(text, "xX");
    int64_t width = 0, height = 0;
    if (!text[before]) return false;

    const char *after = text + before + 1;
    if (!number_parse_integer(text, before, &width)) return false;
    if (!number_parse_integer(after, strlen(after), &height)) return false;

    bool is_too_small = width < LEAST_WIDTH || height < LEAST_HEIGHT;
    bool is_too_large = width > LARGEST_SIDE || height > LARGEST_SIDE;
    if (is_too_small || is_too_large) return false;

    out->width = (int)width;
    out->height = (int)height;
    return true;
}

static bool parse_request(sandbox *app, request *out, int count, char **words, int *status) {
    const char *size = "1280x720";
    const char *address = NULL;
    skulk_error error;
    double scale = 0;
    bool no_window = false;
    const option_spec options[] = {
        {"--seconds", .given = &out->has_seconds, .number = &out->seconds, .max = MOST_SECONDS},
        {"--attach", .given = &out->attaches, .text = &address},
        {"--screenshot", .text = &out->screenshot},
        {"--no-window", .given = &no_window},
        {"--size", .text = &size},
        {"--scale", .number = &scale, .min = 1, .max = MOST_SCALE},
        {"--seed", .given = &app->has_seed, .integer = &app->seed},
        {"--watch", .given = &app->watches_recordings}};
    const usage_spec usage = {"skulk-demo", help, options, COUNT_OF(options), 0, 1, "one scene"};
    if (!arguments_parse(&usage, &count, words, status)) return false;

    if (!parse_size(size, &out->screen))
        *status = usage_error(&usage, "--size takes WxH, from %dx%d to %dx%d, not \"%s\"", LEAST_WIDTH,
                              LEAST_HEIGHT, LARGEST_SIDE, LARGEST_SIDE, size);
    else if (SDL_max(out->screen.width, out->screen.height) * scale > MOST_PIXELS_A_SIDE)
        *status = usage_error(&usage, "--size times --scale may be %d pixels a side", MOST_PIXELS_A_SIDE);
    else if (out->attaches && (count > 0 || app->has_seed || app->watches_recordings))
        *status =
            usage_error(&usage, "--attach shows a running game, so it takes no scene, --seed or --watch");
    else if (out->attaches && game_address_parse(address, &out->address, &error) != SKULK_OK)
        *status = usage_error(&usage, "%s", error.message);
    else if (app->has_seed && count > 0 && recording_has_extension(words[0]))
        *status = usage_error(&usage, RECORDING_KEEPS_SEED);
    else if (out->screenshot && !text_same_any_case(file_extension(out->screenshot), ".png"))
        *status = usage_error(&usage, "a screenshot's name must end in .png, which \"%s\" does not",
                              out->screenshot);

    out->scene = count > 0 ? words[0] : NULL;
    out->screen.scale = (float)scale;
    out->screen.has_window = !no_window;
    return *status == EXIT_OK;
}

static skulk_status open_first_scene(sandbox *app, const char *scene, skulk_error *error) {
    if (scene) return app_open(app, scene, error);
    char *folder = scenes_folder(), *path = folder ? file_join(NULL, folder, "zombies.lua") : NULL;
    memory_free(NULL, folder);
    if (!path)
        return error_set(error, SKULK_NOT_FOUND, "skulk-demo: cannot find the sample scenes; name a scene");
    skulk_status status = app_open(app, path, error);
    memory_free(NULL, path);
    return status;
}

/// Plays and shows one frame. `last` is when the one before began.
static skulk_status show_frame(sandbox *app, double *last, skulk_error *error) {
    // Where the display does not pace frames, this does.
    system_sleep(*last + (app->screen.renderer ? SHORTEST_FRAME : 1.0 / STEPS_PER_SECOND) - system_seconds());
    double now = system_seconds(), seconds = fmin(now - *last, LONGEST_FRAME);
    *last = now;
    return app_frame(app, seconds, error);
}

static skulk_status play_in_window(sandbox *app, uint32_t steps, skulk_error *error) {
    double last = system_seconds();
    do {
        TRY(show_frame(app, &last, error));
        bool is_replay_over =
            app->play->is_replay && app->is_paused && app->play->step == app->play->recording.steps;
        if (is_replay_over && steps != UINT32_MAX) app->is_paused = false;
    } while (!app->is_done && app->play->step < steps);
    return SKULK_OK;
}

/// A game keeps its own time, so `--seconds` goes by the clock.
static skulk_status show_game(sandbox *app, const request *asked, bool ends, skulk_error *error) {
    TRY(attached_open(app, &asked->address, error));
    double seconds = asked->has_seconds ? asked->seconds : ends ? ATTACHED_SECONDS : INFINITY;
    double last = system_seconds(), end = last + seconds;
    do {
        TRY(show_frame(app, &last, error));
    } while (!app->is_done && last < end);
    return SKULK_OK;
}

static skulk_status show_scene(sandbox *app, const request *asked, bool ends, skulk_error *error) {
    TRY(open_first_scene(app, asked->scene, error));
    uint32_t steps =
        app->play->is_replay ? app->play->recording.steps : UNATTENDED_SECONDS * STEPS_PER_SECOND;
    if (!ends) steps = UINT32_MAX;
    if (asked->has_seconds) steps = session_steps_in(app->play, asked->seconds);

    if (!app->screen.window && asked->screen.has_window)
        console_say("There is no display, so the scene plays by itself for %g s.",
                    steps / session_steps_per_second(app->play));
    if (app->screen.window) return play_in_window(app, steps, error);
    return unattended_play(app, steps, !asked->has_seconds && !app->play->is_replay, error);
}

static skulk_status serve(sandbox *app, const request *asked, skulk_error *error) {
    TRY(screen_open(&app->screen, asked->screen, error));
    const char *screenshot = asked->screenshot;
    if (!app->screen.window && !screenshot)
        screenshot = system_stamp("build").is_folder ? "build/skulk-demo.png" : "skulk-demo.png";

    TRY((asked->attaches ? show_game : show_scene)(app, asked, screenshot != NULL, error));
    if (!screenshot || console_has_failed()) return SKULK_OK;
    TRY(screen_save(&app->screen, &app->ui.paint, screenshot, error));
    console_print("Wrote a screenshot to %s\n", screenshot);
    return SKULK_OK;
}

int main(int count, char **words) {
    console_begin("skulk-demo");
    sandbox *app = memory_zeroed(NULL, 1, sizeof *app);
    if (!app) return console_fault("skulk-demo: out of memory");
    request asked = {0};
    int status = EXIT_OK;
    if (parse_request(app, &asked, count - 1, words + 1, &status)) {
        skulk_error error;
        if (serve(app, &asked, &error) != SKULK_OK) status = console_fault(error.message);
        // In a window, faults are part of the work, and have been seen.
        if (!app->screen.window && app->log.fault_count > 0) status = EXIT_FAULT;
        app_close(app);
    }
    memory_free(NULL, app);
    return console_end(status);
}
