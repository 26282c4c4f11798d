// Random input on the sample scenes, without a window, so that many frames are cheap.
#include "demo/driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char root[1024];

static void open_sample(const char *name) {
    char path[2048];
    skulk_error error;
    snprintf(path, sizeof path, "%s/scripts/scenes/%s.lua", root, name);
    app = calloc(1, sizeof *app);
    assert_int_equal(SDL_Init(SDL_INIT_EVENTS), 0);
    assert_int_equal(screen_open(&app->screen, (screen_options){1280, 720, 1, false}, NULL), SKULK_OK);
    app->screen.points_per_unit = 1;
    if (app_open(app, path, &error) != SKULK_OK) test_fail("%s", error.message);
}

/// On a body, on a widget, or anywhere.
static point aim(void) {
    const widgets *ui = &app->ui;
    long choice = lrand48() % 3;
    if (choice == 0 && app->dots.count > 0) return app->dots.items[(size_t)lrand48() % app->dots.count].at;
    if (choice == 1 && ui->placements.count > 0)
        return box_centre(ui->placements.items[(size_t)lrand48() % ui->placements.count].area);
    return (point){(float)(lrand48() % 1400 - 60), (float)(lrand48() % 800 - 40)};
}

static void push_random_event(void) {
    static const SDL_Keycode keys[] = {
        'q',           'e', 'o',       'n',        'h',         ' ',         'm',         'f',
        'p',           'p', 'p',       '.',        ',',         '1',         '3',         '8',
        '0',           'w', SDLK_LEFT, SDLK_RIGHT, SDLK_DELETE, SDLK_ESCAPE, SDLK_RETURN, SDLK_BACKSPACE,
        SDLK_PAGEDOWN, 'x', 'c',       'b'};
    static const char *const texts[] = {"7", "0.2", "-1", "(3, 4)", "#1", "\"\xC3\xA9\"", "true", "1e300"};
    point at = aim();
    SDL_Event event = {.motion = {.type = SDL_MOUSEMOTION, .x = (int)at.x, .y = (int)at.y}};
    long kind = lrand48() % 10;
    if (app->ui.held && kind < 6) at = app->ui.pointer;
    if (*app->ui.editing && kind < 4) {
        event = (SDL_Event){.type = SDL_TEXTINPUT};
        strcpy(event.text.text, texts[lrand48() % (long)COUNT_OF(texts)]);
        SDL_PushEvent(&event);
        event = (SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym.sym = SDLK_RETURN}};
    } else if (kind < 6) {
        event = (SDL_Event){.button = {.type = app->ui.held ? SDL_MOUSEBUTTONUP : SDL_MOUSEBUTTONDOWN,
                                       .button = SDL_BUTTON_LEFT,
                                       .x = (int)at.x,
                                       .y = (int)at.y}};
    } else if (kind < 8) {
        event =
            (SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym.sym = keys[lrand48() % (long)COUNT_OF(keys)]}};
    } else if (lrand48() % 4 == 0) {
        event = (SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .preciseY = (float)(lrand48() % 11 - 5)}};
    }
    SDL_PushEvent(&event);
}

/// The replay draws nothing, so this also shows that looking at a world never changes it.
static void after_any_input_the_recording_replays_to_the_same_hash(void **state) {
    static const char *const scenes[] = {"zombies", "stealth", "boss",    "cutscene",
                                         "sentry",  "guards",  "raptors", "squad"};
    const char *more = getenv("SKULK_MONKEY_ROUNDS");
    for (long round = 0; round < (more ? strtol(more, NULL, 10) : (long)COUNT_OF(scenes)); round++) {
        srand48(round);
        open_sample(scenes[round % (long)COUNT_OF(scenes)]);
        for (int i = 0; i < 250; i++) {
            push_random_event();
            frames(1);
            // Another scene would be another test, and the largest a slow one.
            if (app->menu == MENU_SCENES) app->menu = MENU_NONE;
        }
        while (app->is_seeking) frames(1);
        assert_int_equal(screen_capture(&app->screen, &app->ui.paint, NULL), SKULK_OK);
        uint64_t played = hash_now();
        uint32_t step = app->play->step;
        assert_true(app->play->recording.inputs.count > 0 || more);
        assert_int_equal(session_restart(app->play, NULL), SKULK_OK);
        session_catch_up(app->play);
        while (app->play->step < step) assert_int_equal(session_step(app->play, NULL), SKULK_OK);
        if (hash_now() != played) test_fail("round %ld ended on another hash", round);
        driver_close(NULL);
    }
}

int main(void) {
    // The monkey saves recordings.
    if (!getcwd(root, sizeof root) || chdir(test_scratch("")) != 0) return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(after_any_input_the_recording_replays_to_the_same_hash, driver_close)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
