// From end to end: the LÖVE sample runs in a process of its own, and the sandbox attaches to it.
#include "demo/driver.h"

#include "cli/remote.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HERO = 1, BRUTE = 2 };

#define PATIENCE_SECONDS 30.0

// The game always takes the plain library, since LÖVE cannot load one that has a sanitizer.
#define START_GAME                                                                                    \
    "export SKULK_LIBRARY=$PWD/build/libskulk.so LUA_PATH=\"$PWD/bindings/luajit/?.lua;"              \
    "$PWD/bindings/luajit/?/init.lua;;\" HOME=$TMPDIR; unset SDL_RENDER_DRIVER; cd demo/embed; exec " \
    "timeout 120 "                                                                                    \
    "love love --listen"

static pid_t game;

static game_address start_game(void) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    game = fork();
    if (game == 0) {
        dup2(ends[1], STDOUT_FILENO);
        execlp("sh", "sh", "-c", START_GAME, NULL);
        _exit(1);
    }
    close(ends[1]);

    char printed[128] = "";
    game_address address;
    FILE *output = fdopen(ends[0], "r");
    assert_int_equal(fscanf(output, "skulk-demo --attach %127s", printed), 1);
    fclose(output);
    assert_int_equal(game_address_parse(printed, &address, NULL), SKULK_OK);
    return address;
}

static int stop_game(void **state) {
    if (game > 0) kill(game, SIGTERM);
    if (game > 0) waitpid(game, NULL, 0);
    game = 0;
    return state ? driver_close(state) : 0;
}

static void attach(const game_address *address) {
    skulk_error error;
    app = calloc(1, sizeof *app);
    if (screen_open(&app->screen, (screen_options){1280, 720, 1, true}, &error) != SKULK_OK ||
        attached_open(app, address, &error) != SKULK_OK)
        test_fail("%s", error.message);

    SDL_SetWindowPosition(app->screen.window, 0, 0);
    xdotool("mousemove 2 2 search --name '^Skulk - Game' windowraise windowfocus --sync");
}

#define AWAIT(condition)                                                    \
    for (double end = system_seconds() + PATIENCE_SECONDS; !(condition);) { \
        if (system_seconds() > end) test_fail("never: %s", #condition);     \
        system_sleep(0.02);                                                 \
        frames(1);                                                          \
    }

static double game_time(void) { return lens_time(app_lens(app)); }

static void await_replies(uint32_t count) {
    uint32_t last = app->game.remote->cache.reply_count + count;
    AWAIT(app->game.remote->cache.reply_count >= last);
}

static double field(uint64_t serial, const char *name) {
    skulk_agent agent = app_is_attached(app) ? (skulk_agent){.serial = serial} : agent_numbered(serial).id;
    return skulk_value_number(lens_get(app_lens(app), agent, name), NAN);
}

static void type_into(uint64_t serial, const char *widget_name, const char *text) {
    app_choose(app, serial);
    await_replies(8);
    click(box_centre(widget(widget_name)));
    xdotool("type --delay 0 %s", text);
    press("Return");
}

static void the_game_obeys_the_sandbox_which_can_leave_and_come_back(void **state) {
    game_address address = start_game();
    attach(&address);
    AWAIT(app->dots.count == 4);
    press("p");
    AWAIT(app->game.remote->summary.is_paused);

    double paused_at = game_time();
    press("period");
    await_replies(4);
    assert_close(game_time(), paused_at + 1.0 / 60, 1e-9);

    // With no speed, one brute stays behind. The others reach the hero, and the game's own code hurts it.
    type_into(BRUTE, "field speed", "0");
    type_into(HERO, "field health", "5000");
    AWAIT(field(BRUTE, "speed") == 0 && field(HERO, "health") == 5000);
    skulk_vec stopped_at = agent_numbered(BRUTE).position;
    assert_int_equal(pixel(spot(9, 7)), COLOUR_VOID);
    assert_int_equal(pixel(spot(1.3, 1.3)), COLOUR_FLOOR);

    app_do(app, (input){.kind = INPUT_TELEPORT, .subject = BRUTE + 1, .at = {3, 9, 0}});
    await_replies(2);

    // Leaving ends the pause.
    driver_close(state);
    attach(&address);
    AWAIT(field(HERO, "health") < 5000 && field(HERO, "health") > 1000);
    assert_close(agent_numbered(BRUTE).position.x, stopped_at.x, 0.3);

    stop_game(NULL);
    AWAIT(app->game.is_lost);
    assert_int_equal(app->dots.count, 4);
}

static void the_sandbox_saves_the_games_recording_and_goes_back_and_forth_in_it(void **state) {
    game_address address = start_game();
    attach(&address);
    AWAIT(app->dots.count == 4);
    type_into(HERO, "field health", "5000");
    AWAIT(field(HERO, "health") > 1000 && game_time() > 1.5);
    press("p");
    AWAIT(app->game.remote->summary.is_paused);
    await_replies(2);
    double end = game_time();

    char root[1024], path[1024];
    snprintf(path, sizeof path, "%s", test_scratch("game-1.skrec"));
    assert_non_null(getcwd(root, sizeof root));
    assert_int_equal(chdir(test_scratch("")), 0);
    click(box_centre(widget("Save recording")));
    AWAIT(system_stamp(path).exists);
    assert_int_equal(chdir(root), 0);
    stop_game(state);

    // The game is gone. Its recording has the edit too.
    driver_open(path, 1);
    box timeline = widget("Timeline");
    float middle = box_centre(timeline).y;
    click((point){timeline.x + timeline.width - 2, middle});
    AWAIT(!app->is_seeking);
    assert_true(app->play->game.view.is_over);
    assert_close(game_time(), end, 1e-9);
    assert_true(field(HERO, "health") > 1000);
    uint64_t hash = hash_now();

    click((point){timeline.x + 2, middle});
    AWAIT(!app->is_seeking);
    assert_int_equal(app->play->step, 0);
    assert_close(field(HERO, "health"), 100, 0);
    assert_false(app_do(app, (input){.kind = INPUT_REMOVE, .subject = BRUTE}));

    // It plays to its end, and stops there.
    press("p");
    frames((int)app->play->recording.steps + 5);
    AWAIT(app->is_paused);
    press("period");
    frames(2);
    assert_int_equal(hash_now(), hash);
    assert_int_equal(app->log.fault_count, 0);
}

int main(int count, char **words) {
    driver_enter_xvfb(words);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_game_obeys_the_sandbox_which_can_leave_and_come_back, stop_game),
        cmocka_unit_test_teardown(the_sandbox_saves_the_games_recording_and_goes_back_and_forth_in_it,
                                  stop_game)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
