// skulk run
#include "cli/commands.h"

#include "cli/describe.h"
#include "cli/json.h"
#include "cli/play.h"
#include "cli/svg.h"

#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <string.h>

enum { DEFAULT_SECONDS = 10, STEPS_PER_LOOK = 3, STEPS_PER_TRACE = 3 };

#define QUIET_SECONDS 1.0
#define PROGRESS_SECONDS 0.1

static const char help[] =
    "Usage: skulk run SCENE [--seconds S] [--seed N] [--watch] [--json] [--svg FILE] [--hash]\n"
    "\n"
    "Plays a scene, a level or a recording (.skrec) without a window, at 60 steps a second, and\n"
    "prints its events, one a line.\n"
    "\n"
    "  --seconds S   how long to play: 10 by default, or a recording's length\n"
    "  --seed N      in place of the scene's\n"
    "  --watch       play in real time and reload files as they are saved, until interrupted\n"
    "  --json        print each event as a JSON object\n"
    "  --svg FILE    draw the level, and each agent's trail in the colours of its states\n"
    "  --hash        end with the world's hash, which is equal for equal runs\n";

typedef struct runner {
    session play;
    double seconds;
    bool has_seconds, watch, json, hash;
    const char *path, *svg;

    picture drawn;
    text_buffer line;
    size_t errors;
    skulk_error first_error;
    double next_progress;
} runner;

static volatile sig_atomic_t is_interrupted;

static void interrupt(int number) {
    is_interrupted = 1;
    signal(number, SIG_DFL);
}

static void print_event(void *user, const skulk_event *event) {
    runner *run = user;
    if (event->kind == SKULK_EVENT_ERROR && run->errors++ == 0)
        error_write(&run->first_error, SKULK_BAD_DATA, "%s", event->message);
    if (event->kind == SKULK_EVENT_RELOAD) palette_clear(&run->drawn.colours);
    text_cut(&run->line, 0);
    if (run->json)
        json_event(&run->line, event);
    else
        describe_event_line(&run->line, run->play.world, event);
    if (!run->line.failed) console_print("%s\n", text_string(&run->line));
}

/// Keeps to the clock when watching; otherwise shows how far a long run has got.
static void keep_pace(runner *run, double began, uint32_t steps) {
    double now = system_seconds();
    if (run->watch) {
        console_flush();
        system_sleep(began + (double)run->play.step / STEPS_PER_SECOND - now);
    } else if (now - began > QUIET_SECONDS && now >= run->next_progress) {
        console_progress("Playing", (double)run->play.step / steps);
        run->next_progress = now + PROGRESS_SECONDS;
    }
}

static uint32_t count_steps(const runner *run) {
    if (run->has_seconds) return (uint32_t)llround(run->seconds * STEPS_PER_SECOND);
    if (run->play.is_replay) return run->play.recording.steps;
    return (run->watch ? MOST_SECONDS : DEFAULT_SECONDS) * STEPS_PER_SECOND;
}

static skulk_status play_through(runner *run, skulk_error *error) {
    session *play = &run->play;
    uint32_t steps = count_steps(run);
    double began = system_seconds();
    session_catch_up(play);
    while (play->step < steps && !is_interrupted && !console_has_failed() && !run->line.failed) {
        if (run->svg && play->step % STEPS_PER_TRACE == 0) picture_trace(&run->drawn);
        if (run->watch && play->step % STEPS_PER_LOOK == 0) TRY(session_watch(play, error));
        TRY(session_step(play, error));
        keep_pace(run, began, steps);
    }
    return run->line.failed ? error_no_memory(error) : SKULK_OK;
}

static skulk_status check_hash(const runner *run, skulk_error *error) {
    const session *play = &run->play;
    bool is_promised = play->recording.has_hash && play->step == play->recording.steps && !run->watch;
    if (!is_promised && !run->hash) return SKULK_OK;
    uint64_t hash = 0;
    TRY(world_outcome(play->world, skulk_world_hash(play->world, &hash), error));
    if (run->hash)
        console_print(run->json ? "{\"time\":%.6f,\"kind\":\"hash\",\"hash\":\"%016" PRIx64 "\"}\n"
                                : "%8.3f  hash      %016" PRIx64 "\n",
                      skulk_world_time(play->world), hash);
    if (!is_promised || hash == play->recording.hash) return SKULK_OK;
    const char *maker = play->recording.skulk_version ? play->recording.skulk_version : SKULK_VERSION;
    error_write(error, SKULK_BAD_DATA, "%s: the replay ended unlike the run that was recorded", run->path);
    if (strcmp(maker, SKULK_VERSION) == 0)
        return error_set(error, SKULK_BAD_DATA, "%s; has the file been changed?", error->message);
    return error_set(error, SKULK_BAD_DATA, "%s, by Skulk %.40s; this is " SKULK_VERSION, error->message,
                     maker);
}

static skulk_status run_scene(runner *run, skulk_error *error) {
    run->play.listener = (session_listener){.event = print_event, .user = run};
    run->play.follows_disk = run->watch;
    TRY(play_begin(&run->play, run->path, error));
    picture_begin(&run->drawn, run->play.world);
    signal(SIGINT, interrupt);
    TRY(play_through(run, error));
    // The run was cut short, so its picture must not take the place of a whole one.
    if (!console_flush()) return SKULK_OK;
    if (run->svg) {
        picture_trace(&run->drawn);
        TRY(picture_save(&run->drawn, skulk_scene_title(run->play.scene), run->svg, error));
        if (run->drawn.is_full) console_say("%s: trails stop early, at the limit of their size", run->svg);
    }
    TRY(check_hash(run, error));
    if (run->errors == 0) return SKULK_OK;
    if (run->errors == 1) return error_set(error, SKULK_BAD_DATA, "%s", run->first_error.message);
    return error_set(error, SKULK_BAD_DATA, "%s\n(the first of %zu errors)", run->first_error.message,
                     run->errors);
}

int command_run(int count, char **words) {
    runner run = {0};
    const option_spec options[] = {
        {"--seconds", .given = &run.has_seconds, .number = &run.seconds, .most = MOST_SECONDS},
        {"--seed", .given = &run.play.recording.has_seed, .integer = &run.play.recording.seed},
        {"--watch", .given = &run.watch},
        {"--json", .given = &run.json},
        {"--svg", .text = &run.svg},
        {"--hash", .given = &run.hash}};
    const usage_spec usage = {"skulk run", help, options, COUNT_OF(options), 1, 1, "a scene"};
    int status = EXIT_FINE;
    if (!arguments_parse(&usage, &count, words, &status)) return status;
    run.path = words[0];
    if (run.play.recording.has_seed && recording_has_extension(run.path))
        return complain_of_usage(&usage, RECORDING_KEEPS_SEED);
    if (picture_would_replace_input(run.svg)) return complain_of_usage(&usage, PICTURE_OVER_INPUT, run.svg);

    skulk_error error;
    if (run_scene(&run, &error) != SKULK_OK) status = complain(error.message);
    picture_free(&run.drawn);
    session_close(&run.play);
    text_free(&run.line);
    // An interrupt is how watching ends. Any other run is unfinished, and the shell must hear that.
    if (is_interrupted && !run.watch) {
        console_end(status);
        raise(SIGINT);
    }
    return status;
}
