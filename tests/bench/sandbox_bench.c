// The sandbox's frame on the largest sample scene, or on the scene given, in CPU time.
#include "app.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WARMING_STEPS = 300, FRAMES = 200, JUMPS = 30 };

// Of this thread alone, since another takes the snapshots of a large scene.
static double cpu_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_times(double times[FRAMES]) {
    qsort(times, FRAMES, sizeof *times, ascending);
    printf("  %6.2f /%6.2f", times[FRAMES / 2], times[FRAMES - 1]);
}

static skulk_status measure(sandbox *app, const char *view, skulk_error *error) {
    double steps[FRAMES], batches[FRAMES], pixels[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        double began = cpu_ms();
        TRY(session_step(app->play, error));
        steps[i] = cpu_ms() - began;
        widgets_begin(&app->ui);
        TRY(app_draw(app, error));
        batches[i] = cpu_ms() - began - steps[i];
        TRY(screen_capture(&app->screen, &app->ui.paint, error));
        pixels[i] = cpu_ms() - began - steps[i] - batches[i];
    }
    printf("%-12s %7u %10u %8u", view, app->dots.count, app->ui.paint.indices.count / 3,
           app->ui.paint.batches.count - 1);
    print_times(steps);
    print_times(batches);
    print_times(pixels);
    puts("");
    return SKULK_OK;
}

static skulk_status measure_going_back(sandbox *app, const char *scene, uint32_t seconds,
                                       skulk_error *error) {
    TRY(app_open(app, scene, error));
    uint32_t steps = seconds * STEPS_PER_SECOND;
    while (app->play->step < steps) TRY(session_step(app->play, error));

    // The golden ratio spreads the moments evenly, and jumps both ways.
    double worst = 0;
    for (int i = 1; i <= JUMPS; i++) {
        uint32_t sought = (uint32_t)(fmod(i * 0.6180339887, 1) * steps);
        double began = cpu_ms();
        TRY(session_approach(app->play, sought, error));
        while (app->play->step < sought) TRY(session_step(app->play, error));
        worst = fmax(worst, cpu_ms() - began);
    }
    printf("going to any of %d moments in %u s of %s: at most %.0f ms, with %zu MiB of snapshots\n", JUMPS,
           (unsigned)seconds, scene, worst, app->play->snapshots.size >> 20);
    return SKULK_OK;
}

static skulk_status run(sandbox *app, const char *scene, skulk_error *error) {
    TRY(screen_open(&app->screen, (screen_options){1280, 720, 1, false}, error));
    TRY(app_open(app, scene, error));
    app->play->keeps_frames = true;
    while (app->play->step < WARMING_STEPS) TRY(session_step(app->play, error));
    printf("%s at 1280x720; ms a frame, median / worst\n", scene);
    printf("%-12s %7s %10s %8s  %14s  %14s  %14s\n", "view", "bodies", "triangles", "batches", "step",
           "build batches", "paint, no GPU");
    TRY(measure(app, "whole level", error));
    camera_zoom(&app->view, box_centre(app->stage), 6);
    TRY(measure(app, "zoomed in", error));
    TRY(measure_going_back(app, scene, 30, error));
    return measure_going_back(app, "scripts/scenes/zombies.lua", 180, error);
}

int main(int count, char **words) {
    static sandbox app;
    skulk_error error;
    skulk_status status = run(&app, count > 1 ? words[1] : "scripts/scenes/horde.lua", &error);
    if (status != SKULK_OK) fprintf(stderr, "%s\n", error.message);
    app_close(&app);
    return status != SKULK_OK;
}
