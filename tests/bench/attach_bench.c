// What a game pays for listening, and for an attached sandbox, on the horde scene; and the sandbox's frame.
//
// Three equal worlds take each step in turn, so that they meet the same load on the machine. The times are
// those of this thread, system calls included.
#include "app.h"

#include "cli/remote.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ALONE, LISTENING, ATTACHED, GAMES, WARMING_STEPS = 100, FRAMES = 240 };
enum { FRAMES_PER_PAINTING = 8, PAINTINGS = FRAMES / FRAMES_PER_PAINTING };

typedef struct bench {
    skulk_scene *scenes[GAMES];
    sandbox app;
    system_monitor *lock;
    bool has_attached;
} bench;

static double thread_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static double step(bench *bench, int game) {
    skulk_world *world = skulk_scene_world(bench->scenes[game]);
    double began = thread_ms();
    skulk_world_step(world, 1.0 / STEPS_PER_SECOND);
    while (skulk_world_next_event(world)) continue;
    return thread_ms() - began;
}

// Attaching waits for the game, which is kept answering meanwhile by steps that take no time.
static void answer_until_attached(void *user) {
    bench *bench = user;
    for (bool is_done = false; !is_done; system_sleep(0.001)) {
        skulk_world_step(skulk_scene_world(bench->scenes[ATTACHED]), 0);
        system_monitor_lock(bench->lock);
        is_done = bench->has_attached;
        system_monitor_unlock(bench->lock);
    }
}

static skulk_status open_all(bench *bench, const char *path, skulk_error *error) {
    skulk_scene_options options;
    skulk_scene_options_init(&options);
    options.watch = 0;

    const char *text = NULL;
    for (int game = 0; game < GAMES; game++) {
        TRY(skulk_scene_open(path, &options, &bench->scenes[game], error));
        skulk_world *world = skulk_scene_world(bench->scenes[game]);
        if (game != ALONE) TRY(world_outcome(world, skulk_world_listen(world, NULL, &text), error));
        for (int i = 0; i < WARMING_STEPS; i++) step(bench, game);
    }

    game_address address;
    TRY(game_address_parse(text, &address, error));
    TRY(screen_open(&bench->app.screen, (screen_options){1280, 720, 1, false}, error));
    bench->lock = system_monitor_create(NULL);
    system_thread *thread = system_thread_start(NULL, answer_until_attached, bench);
    skulk_status status = attached_open(&bench->app, &address, error);

    system_monitor_lock(bench->lock);
    bench->has_attached = true;
    system_monitor_unlock(bench->lock);
    system_thread_join(NULL, thread);
    system_monitor_destroy(NULL, bench->lock);
    return status;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double values[PAINTINGS]) {
    qsort(values, PAINTINGS, sizeof *values, ascending);
    return values[PAINTINGS / 2];
}

static skulk_status measure(bench *bench, const char *view, skulk_error *error) {
    static double frames[PAINTINGS];
    double totals[GAMES] = {0};
    sandbox *app = &bench->app;
    uint32_t replies = app->game.remote->cache.reply_count;

    for (int i = 0; i < FRAMES; i++) {
        // The one that goes first finds the caches as the sandbox left them, so they take turns.
        for (int turn = 0; turn < GAMES; turn++)
            totals[(i + turn) % GAMES] += step(bench, (i + turn) % GAMES);

        double began = thread_ms();
        widgets_begin(&app->ui);
        attached_receive(app);
        TRY(app_draw(app, error));
        attached_request(app);

        // Painting is slow and changes nothing, so only some frames are painted, and timed.
        if (i % FRAMES_PER_PAINTING != 0) continue;
        TRY(screen_capture(&app->screen, &app->ui.paint, error));
        frames[i / FRAMES_PER_PAINTING] = thread_ms() - began;
    }

    printf("%-14s %6u %8.2f %+9.1f%% %+9.1f%% %8u%% %13.2f\n", view, app->dots.count, totals[ALONE] / FRAMES,
           100 * totals[LISTENING] / totals[ALONE] - 100, 100 * totals[ATTACHED] / totals[ALONE] - 100,
           100 * (app->game.remote->cache.reply_count - replies) / FRAMES, median(frames));
    return SKULK_OK;
}

static skulk_status run(bench *bench, const char *path, skulk_error *error) {
    sandbox *app = &bench->app;
    TRY(open_all(bench, path, error));
    printf("%s; means of %d steps, and the median frame\n", path, FRAMES);
    printf("%-14s %6s %8s %10s %10s %9s %13s\n", "view", "bodies", "step, ms", "listening", "attached",
           "replies", "frame, no GPU");

    app_choose(app, 2);
    TRY(measure(bench, "just attached", error));
    TRY(measure(bench, "whole level", error));
    camera_zoom(&app->view, box_centre(app->stage), 6);
    TRY(measure(bench, "zoomed in", error));
    app->overlays[OVERLAY_TIMINGS] = true;
    return measure(bench, "with timings", error);
}

int main(int count, char **words) {
    static bench bench;
    skulk_error error;
    skulk_status status = run(&bench, count > 1 ? words[1] : "scripts/scenes/horde.lua", &error);
    if (status != SKULK_OK) fprintf(stderr, "%s\n", error.message);

    app_close(&bench.app);
    for (int game = 0; game < GAMES; game++) skulk_scene_close(bench.scenes[game]);
    return status != SKULK_OK;
}
