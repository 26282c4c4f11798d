// Time in the sandbox: playing, pausing, going back, and looking for saved files.
#include "app.h"

#include "stage/stage.h"

#include <math.h>
#include <string.h>

#define WATCH_SECONDS 0.05
/// A frame spends no longer than this on steps: play slows down, and the window still answers.
#define PLAY_SECONDS 0.012
#define SEEK_SECONDS 0.12
#define SMOOTHING 0.05

uint32_t clock_step(const sandbox *app) { return app->is_seeking ? app->sought : app->play->step; }

void clock_seek(sandbox *app, double step) {
    if (app_is_attached(app)) {
        journal_say(&app->log, MESSAGE_NOTE,
                    "A running game cannot go back. Save its recording, and open that.");
        return;
    }
    app->sought = (uint32_t)fmin(fmax(step, app->play->recording.first_step), app->play->recording.steps);
    app->is_seeking = app->is_paused = true;
}

void clock_change_pace(sandbox *app, int by) {
    app->pace = SDL_clamp(app->pace + by, SLOWEST_PACE, FASTEST_PACE);
}

static bool succeeds(sandbox *app, skulk_status status, const skulk_error *error) {
    if (status == SKULK_OK) return true;
    journal_say(&app->log, MESSAGE_FAULT, "%s", error->message);
    app->is_paused = true;
    return false;
}

static void seek(sandbox *app) {
    session *play = app->play;
    skulk_error error;
    double deadline = system_seconds() + SEEK_SECONDS;
    play->keeps_frames = false;
    bool works = succeeds(app, session_approach(play, app->sought, &error), &error);
    skulk_inspect_set_clock(play->world, NULL, NULL);
    session_catch_up(play);
    while (works && play->step < app->sought && system_seconds() < deadline) {
        works = succeeds(app, session_step(play, &error), &error);
        journal_age(&app->log, 1 / session_steps_per_second(play));
    }
    app->is_seeking = works && play->step < app->sought;
}

static double read_clock(void *user) {
    (void)user;
    return system_seconds();
}

static void note_timing(void *user, const skulk_timing_view *view) {
    sandbox *app = user;
    timing *row = app->timings, *end = app->timings + app->timing_count;
    while (row < end && (row->is_behaviour != view->is_behaviour ||
                         strncmp(row->name, view->name, sizeof row->name - 1) != 0))
        row++;
    if (row == app->timings + MOST_TIMINGS) return;
    if (row == end) {
        *row = (timing){.is_behaviour = view->is_behaviour};
        SDL_strlcpy(row->name, view->name, sizeof row->name);
        app->timing_count++;
    }
    row->seconds += view->seconds * SMOOTHING;
    row->wakes += (double)view->count * SMOOTHING;
}

void clock_note_timings(sandbox *app) {
    for (size_t i = 0; i < app->timing_count; i++) {
        app->timings[i].seconds *= 1 - SMOOTHING;
        app->timings[i].wakes *= 1 - SMOOTHING;
    }
    lens_timings(app_lens(app), note_timing, app);
}

static bool stop_at_end(sandbox *app) {
    journal_say(&app->log, MESSAGE_NOTE, "The recording ends here.");
    app->is_paused = true;
    return false;
}

static bool step_once(sandbox *app) {
    session *play = app->play;
    skulk_error error;
    bool is_timed = app->overlays[OVERLAY_TIMINGS], was_in_past = play->step < play->recording.steps;
    if (session_plays_game(play) && !was_in_past) return stop_at_end(app);

    play->keeps_frames = true;
    skulk_inspect_set_clock(play->world, is_timed ? read_clock : NULL, NULL);
    if (!succeeds(app, session_step(play, &error), &error)) return false;
    if (is_timed) clock_note_timings(app);
    hero_after_step(app);

    bool has_reached_end = was_in_past && play->step >= play->recording.steps;
    return play->is_replay && has_reached_end ? stop_at_end(app) : true;
}

/// While paused in the past, the recorded scripts stay, so that one can look around without changing history.
static void watch(sandbox *app, double seconds) {
    session *play = app->play;
    bool plays_on = !app->is_paused || app->wants_step;
    app->since_watch += seconds;
    if (!plays_on && play->step < play->recording.steps) {
        app->since_watch = WATCH_SECONDS;
    } else if (app->since_watch >= WATCH_SECONDS || play->may_be_stale) {
        skulk_error error;
        app->since_watch = 0;
        succeeds(app, session_watch(play, &error), &error);
    }
}

void clock_advance(sandbox *app, double seconds) {
    if (app->is_seeking) {
        seek(app);
        return;
    }
    watch(app, seconds);
    if (app->wants_step) step_once(app);
    app->wants_step = false;
    if (app->is_paused) return;

    // Rounding, not truncating, gives exactly one step to each frame of a 60 Hz display, however they jitter.
    app->owed_steps += ldexp(seconds, app->pace) * session_steps_per_second(app->play);
    double deadline = system_seconds() + fmax(PLAY_SECONDS, seconds / 2);
    while (app->owed_steps >= 0.5) {
        app->owed_steps--;
        if (!step_once(app) || system_seconds() > deadline) app->owed_steps = fmin(app->owed_steps, 0);
    }
}
