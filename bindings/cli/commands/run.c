// `skulk run`: plays a scene or a recording without a window, and prints its events.
#include "cli/commands.h"

#include "cli/describe.h"
#include "cli/json.h"
#include "cli/open.h"
#include "cli/picture.h"
#include "cli/verdicts.h"

#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <string.h>

enum { DEFAULT_SECONDS = 10, STEPS_PER_DISK_POLL = 3, STEPS_PER_TRAIL_POINT = 3 };

// A run shows a progress bar once it has taken this long, and redraws it this often.
#define SECONDS_BEFORE_PROGRESS 1.0
#define SECONDS_BETWEEN_PROGRESS 0.1

// In seconds: more than a sum of steps is off by rounding.
#define TIME_TOLERANCE 1e-6

static const char help[] =
    "Usage: skulk run SCENE [--seconds S] [--seed N] [--watch] [--json] [--svg FILE] [--hash] [--explain "
    "ID]\n"
    "\n"
    "Plays a scene, a level or a recording (.skrec) without a window, at 60 steps a second, and\n"
    "prints its events, one a line.\n"
    "\n"
    "  --seconds S   how long to play: 10 by default, or a recording's length\n"
    "  --seed N      in place of the scene's\n"
    "  --watch       play in real time and reload files as they are saved, until interrupted\n"
    "  --json        print each event as a JSON object\n"
    "  --svg FILE    draw the level, and each agent's trail in the colours of its states\n"
    "  --hash        end with the world's hash, which is equal for equal runs\n"
    "  --explain ID  end with what each rule and wait of that agent comes to, and why\n";

/// What the command line asks for.
typedef struct run_request {
    const char *path;
    bool has_seconds;
    double seconds;
    bool has_seed;
    int64_t seed;
    bool watches;
    bool as_json;
    bool prints_hash;
    bool explains;
    int64_t explained;    ///< An agent's id.
    const char *svg_path; ///< NULL for no picture.
} run_request;

typedef struct runner {
    run_request request;
    session session;
    picture picture;
    text_buffer line; ///< Room for the text of one event.

    size_t error_count;
    skulk_error first_error;

    // These two are on the system's clock.
    double start_time;
    double next_progress_time;
} runner;

static volatile sig_atomic_t is_interrupted;

/// The first interrupt ends the run after its current step. A second one ends the process at once.
static void note_interrupt(int signal_number) {
    is_interrupted = 1;
    signal(signal_number, SIG_DFL);
}

static void print_event(runner *runner, const skulk_event *event) {
    text_buffer *line = &runner->line;
    text_cut(line, 0);
    if (runner->request.as_json)
        json_event(line, event);
    else
        describe_event_line(line, runner->session.world, event);

    if (!line->failed) console_print("%s\n", text_string(line));
}

static void handle_event(void *user, const skulk_event *event) {
    runner *runner = user;
    if (event->kind == SKULK_EVENT_ERROR) {
        if (runner->error_count == 0) error_write(&runner->first_error, SKULK_BAD_DATA, "%s", event->message);
        runner->error_count++;
    }
    if (event->kind == SKULK_EVENT_RELOAD) palette_clear(&runner->picture.palette);

    print_event(runner, event);
}

static void wait_for_real_time(const runner *runner) {
    console_flush();
    double due = runner->start_time + (double)runner->session.step / STEPS_PER_SECOND;
    system_sleep(due - system_seconds());
}

static void show_progress(runner *runner, uint32_t last_step) {
    double now = system_seconds();
    if (now < runner->next_progress_time) return;

    console_progress("Playing", (double)runner->session.step / last_step);
    runner->next_progress_time = now + SECONDS_BETWEEN_PROGRESS;
}

static uint32_t steps_to_play(const runner *runner) {
    // A game's steps may differ in length, so there has_played_game_enough applies --seconds.
    if (session_plays_game(&runner->session)) return runner->session.recording.steps;
    if (runner->request.has_seconds) return session_steps_in(&runner->session, runner->request.seconds);
    if (runner->session.is_replay) return runner->session.recording.steps;
    return runner->request.watches ? MOST_STEPS_IN_RUN : DEFAULT_SECONDS * STEPS_PER_SECOND;
}

static bool has_played_game_enough(const runner *runner) {
    const session *session = &runner->session;
    if (!session_plays_game(session) || !runner->request.has_seconds) return false;
    return session->game.view.seconds >= runner->request.seconds - TIME_TOLERANCE;
}

static bool must_stop_early(const runner *runner) {
    bool has_lost_output = console_has_failed() || runner->line.failed;
    return is_interrupted || has_lost_output || has_played_game_enough(runner);
}

static skulk_status play(runner *runner, skulk_error *error) {
    const run_request *request = &runner->request;
    session *session = &runner->session;
    uint32_t last_step = steps_to_play(runner);
    runner->start_time = system_seconds();
    runner->next_progress_time = runner->start_time + SECONDS_BEFORE_PROGRESS;

    session_catch_up(session);
    while (session->step < last_step && !must_stop_early(runner)) {
        if (request->svg_path && session->step % STEPS_PER_TRAIL_POINT == 0)
            picture_extend_trails(&runner->picture);
        if (request->watches && session->step % STEPS_PER_DISK_POLL == 0) TRY(session_watch(session, error));

        TRY(session_step(session, error));

        if (request->watches)
            wait_for_real_time(runner);
        else
            show_progress(runner, last_step);
    }
    return runner->line.failed ? error_no_memory(error) : SKULK_OK;
}

static skulk_status save_picture(runner *runner, skulk_error *error) {
    picture *picture = &runner->picture;
    const char *path = runner->request.svg_path;
    picture_extend_trails(picture);
    bool is_full = picture_is_full(picture);
    picture_add_bodies(picture);

    TRY(picture_save(picture, session_title(&runner->session), path, error));
    if (is_full) console_say("%s: trails stop early, at the limit of their size", path);
    return SKULK_OK;
}

static skulk_status print_verdicts(runner *runner, skulk_error *error) {
    skulk_world *world = runner->session.world;
    skulk_agent agent = session_agent(&runner->session, (uint64_t)runner->request.explained);
    if (!agent.serial)
        return error_set(error, SKULK_NOT_FOUND, "%s: there is no agent #%" PRId64 " to explain after %g s",
                         runner->request.path, runner->request.explained, skulk_world_time(world));

    text_buffer *lines = &runner->line;
    text_cut(lines, 0);
    skulk_status status =
        (runner->request.as_json ? verdicts_as_json : verdicts_describe)(lines, world, agent);
    TRY(world_outcome(world, status, error));
    if (lines->failed) return error_no_memory(error);

    console_print("%s", text_string(lines));
    return SKULK_OK;
}

static void print_hash(const runner *runner, uint64_t hash) {
    double time = skulk_world_time(runner->session.world);
    if (runner->request.as_json)
        console_print("{\"time\":%.6f,\"kind\":\"hash\",\"hash\":\"%016" PRIx64 "\"}\n", time, hash);
    else
        console_print("%8.3f  hash      %016" PRIx64 "\n", time, hash);
}

/// Whether the recording says what the world's hash must be now.
static bool has_expected_hash(const runner *runner) {
    const session *session = &runner->session;
    if (runner->request.watches) return false;
    return session->recording.has_hash && session->step == session->recording.steps;
}

static skulk_status refuse_replay(const runner *runner, skulk_error *error) {
    static const char problem[] = "the replay ended unlike the run that was recorded";
    const char *path = runner->request.path;
    const char *version = runner->session.recording.skulk_version;

    if (version && strcmp(version, SKULK_VERSION) != 0)
        return error_set(error, SKULK_BAD_DATA, "%s: %s, by Skulk %.40s; this is " SKULK_VERSION, path,
                         problem, version);
    return error_set(error, SKULK_BAD_DATA, "%s: %s; has the file been changed?", path, problem);
}

/// Prints the world's hash if that was asked for, and holds a replay to the hash that was recorded.
static skulk_status report_hash(const runner *runner, skulk_error *error) {
    bool is_expected = has_expected_hash(runner);
    if (!is_expected && !runner->request.prints_hash) return SKULK_OK;

    skulk_world *world = runner->session.world;
    uint64_t hash = 0;
    TRY(world_outcome(world, skulk_world_hash(world, &hash), error));

    if (runner->request.prints_hash) print_hash(runner, hash);
    if (is_expected && hash != runner->session.recording.hash) return refuse_replay(runner, error);
    return SKULK_OK;
}

static void report_game_replay(const runner *runner) {
    const skulk_replay_view *game = &runner->session.game.view;
    if (!game->is_over) return;
    console_say("%s: replayed %" PRIu32 " step%s to the same hash as the game, %016" PRIx64,
                runner->request.path, game->steps, game->steps == 1 ? "" : "s", game->hash);
}

/// A run in which any script failed is a failure.
static skulk_status report_script_errors(const runner *runner, skulk_error *error) {
    if (runner->error_count == 0) return SKULK_OK;

    const char *first = runner->first_error.message;
    if (runner->error_count == 1) return error_set(error, SKULK_BAD_DATA, "%s", first);
    return error_set(error, SKULK_BAD_DATA, "%s\n(the first of %zu errors)", first, runner->error_count);
}

static skulk_status run(runner *runner, skulk_error *error) {
    const run_request *request = &runner->request;
    session *session = &runner->session;
    session->listener = (session_listener){.event = handle_event, .user = runner};
    session->follows_disk = request->watches;
    session->recording.has_seed = request->has_seed;
    session->recording.seed = request->seed;
    TRY(open_for_play(session, request->path, error));
    if (request->watches && session_plays_game(session))
        return error_set(error, SKULK_INVALID,
                         "%s: a game's recording plays only its own scripts; leave out --watch",
                         request->path);

    picture_begin(&runner->picture, session->world);
    signal(SIGINT, note_interrupt);
    TRY(play(runner, error));

    // If output failed, the run was cut short, and its picture must not take the place of a whole one.
    // console_end reports the failure.
    if (!console_flush()) return SKULK_OK;

    report_game_replay(runner);
    if (request->svg_path) TRY(save_picture(runner, error));
    if (request->explains) TRY(print_verdicts(runner, error));
    TRY(report_hash(runner, error));
    return report_script_errors(runner, error);
}

/// Fills `request`, and answers as arguments_parse does.
static bool parse_request(run_request *request, int count, char **words, int *status) {
    const option_spec options[] = {
        {"--seconds", .given = &request->has_seconds, .number = &request->seconds, .max = MOST_SECONDS},
        {"--seed", .given = &request->has_seed, .integer = &request->seed},
        {"--watch", .given = &request->watches},
        {"--json", .given = &request->as_json},
        {"--svg", .text = &request->svg_path},
        {"--hash", .given = &request->prints_hash},
        {"--explain", .given = &request->explains, .integer = &request->explained},
    };
    const usage_spec usage = {
        .program = "skulk run",
        .help = help,
        .options = options,
        .option_count = COUNT_OF(options),
        .min_operands = 1,
        .max_operands = 1,
        .operands = "a scene",
    };
    if (!arguments_parse(&usage, &count, words, status)) return false;
    request->path = words[0];

    if (request->has_seed && recording_has_extension(request->path))
        *status = usage_error(&usage, RECORDING_KEEPS_SEED);
    else if (picture_would_replace_input(request->svg_path))
        *status = usage_error(&usage, PICTURE_OVER_INPUT, request->svg_path);
    return *status == EXIT_OK;
}

int command_run(int count, char **words) {
    runner runner = {0};
    int status = EXIT_OK;
    if (!parse_request(&runner.request, count, words, &status)) return status;

    skulk_error error;
    if (run(&runner, &error) != SKULK_OK) status = console_fault(error.message);
    picture_free(&runner.picture);
    session_close(&runner.session);
    text_free(&runner.line);

    // An interrupt is how watching ends. Any other run is unfinished, and the shell must hear that.
    if (is_interrupted && !runner.request.watches) {
        console_end(status);
        raise(SIGINT);
    }
    return status;
}
