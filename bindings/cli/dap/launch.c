// Plays the part of the game: steps a session, prints its events, and plays it again for a step back.
#ifdef SKULK_WITH_CJSON

#include "cli/dap/launch.h"

#include "cli/console.h"
#include "cli/describe.h"
#include "cli/open.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { STEPS_PER_DISK_POLL = 3 };

// After each stop this many steps are played at full speed, so that a stop that is near comes at once.
enum { HURRIED_STEPS = 10 * STEPS_PER_SECOND };

// A double holds every whole number up to this.
#define LARGEST_SEED 9007199254740992.0

typedef struct playback {
    adapter *adapter;
    session session;
    text_buffer line; ///< Room for the text of one event.
    bool has_failed;  ///< A script has had an error, or the replay has gone astray.

    uint32_t last_step;
    bool is_endless; ///< It keeps to real time, since nothing else would end it.

    // From this step on, and this time on the system's clock, it keeps to real time.
    uint32_t paced_step;
    double paced_time;
} playback;

static skulk_debugger_phase phase_of(const playback *playback) {
    return skulk_debugger_get_phase(playback->adapter->debugger);
}

static void print_line(playback *playback, const char *category) {
    text_add(&playback->line, "\n");
    dap_stream_print(&playback->adapter->stream, category, text_string(&playback->line));
    text_cut(&playback->line, 0);
}

static void print_event(void *user, const skulk_event *event) {
    playback *playback = user;
    bool is_error = event->kind == SKULK_EVENT_ERROR;
    if (is_error) playback->has_failed = true;

    // On the way back to an earlier moment, the client has seen them all.
    skulk_debugger_phase phase = phase_of(playback);
    if (phase != SKULK_DEBUGGER_RUNNING && phase != SKULK_DEBUGGER_CONFIGURING) return;

    // The debugger has shown an agent's log as it was written.
    if (event->kind == SKULK_EVENT_LOG && event->agent.serial != 0) return;

    describe_event_line(&playback->line, playback->session.world, event);
    print_line(playback, is_error ? "stderr" : "stdout");
}

// Opening.

static skulk_status read_seed(playback *playback, const cJSON *arguments, const char *path,
                              skulk_error *error) {
    const cJSON *seed = dap_member(arguments, "seed");
    if (!seed) return SKULK_OK;
    if (recording_has_extension(path))
        return error_set(error, SKULK_INVALID, "a recording keeps its own \"seed\"");

    double number = cJSON_GetNumberValue(seed);
    if (!(fabs(number) <= LARGEST_SEED) || number != floor(number))
        return error_set(error, SKULK_INVALID, "\"seed\" must be a whole number");

    playback->session.recording.has_seed = true;
    playback->session.recording.seed = (int64_t)number;
    return SKULK_OK;
}

static skulk_status read_length(playback *playback, const cJSON *arguments, skulk_error *error) {
    const session *session = &playback->session;
    const cJSON *seconds = dap_member(arguments, "seconds");
    playback->is_endless = !seconds && !session->is_replay;
    playback->last_step = session->is_replay ? session->recording.steps : MOST_STEPS_IN_RUN;
    if (!seconds) return SKULK_OK;

    double number = cJSON_GetNumberValue(seconds);
    if (!(number >= 0 && number <= MOST_SECONDS))
        return error_set(error, SKULK_INVALID, "\"seconds\" must be a number from 0 to %d", MOST_SECONDS);
    playback->last_step = session_steps_in(session, number);
    return SKULK_OK;
}

static skulk_status watch_world(playback *playback, skulk_error *error) {
    const session *session = &playback->session;
    return skulk_debugger_watch(playback->adapter->debugger, session->world, session->is_replay, error);
}

static skulk_status open_program(playback *playback, const cJSON *arguments, skulk_error *error) {
    const char *path = cJSON_GetStringValue(dap_member(arguments, "program"));
    if (!path || !*path)
        return error_set(error, SKULK_INVALID, "\"program\" must name a scene or a recording");

    playback->session.listener = (session_listener){.event = print_event, .user = playback};
    TRY(read_seed(playback, arguments, path, error));
    TRY(open_for_play(&playback->session, path, error));
    TRY(read_length(playback, arguments, error));
    return watch_world(playback, error);
}

// Playing.

// Serves the client for as long as the next step is not due.
static void await_step(playback *playback) {
    adapter *adapter = playback->adapter;
    uint32_t step = playback->session.step;
    adapter_serve(adapter, 0);
    if (!playback->is_endless || step < playback->paced_step) return;

    if (step == playback->paced_step) playback->paced_time = system_seconds();
    double due = playback->paced_time + (double)(step - playback->paced_step) / STEPS_PER_SECOND;
    while (system_seconds() < due && !adapter_is_over(adapter))
        adapter_serve(adapter, due - system_seconds());
}

static skulk_status reload_edits(playback *playback, bool has_stopped, skulk_error *error) {
    // A change counts once two polls agree on it. One that was saved during a stop is to count at once.
    session *session = &playback->session;
    if (has_stopped) TRY(session_watch(session, error));
    if (has_stopped || session->step % STEPS_PER_DISK_POLL == 0) TRY(session_watch(session, error));
    return SKULK_OK;
}

static skulk_status play_step(playback *playback, skulk_error *error) {
    adapter *adapter = playback->adapter;
    bool has_stopped = adapter->has_stopped;
    adapter->has_stopped = false;
    if (has_stopped) playback->paced_step = playback->session.step + HURRIED_STEPS;

    TRY(reload_edits(playback, has_stopped, error));
    await_step(playback);
    TRY(session_step(&playback->session, error));
    if (phase_of(playback) != SKULK_DEBUGGER_REWINDING) return SKULK_OK;

    TRY(session_restart(&playback->session, error));
    return watch_world(playback, error);
}

// Prints the world's hash as `skulk run --hash` does, and holds a replay to the one that was recorded.
static skulk_status report_hash(playback *playback, skulk_error *error) {
    const session *session = &playback->session;
    uint64_t hash = 0;
    TRY(world_outcome(session->world, skulk_world_hash(session->world, &hash), error));
    text_format(&playback->line, "%8.3f  hash      %016" PRIx64, skulk_world_time(session->world), hash);
    print_line(playback, "stdout");

    bool is_expected = session->recording.has_hash && session->step == session->recording.steps;
    if (!is_expected || hash == session->recording.hash) return SKULK_OK;
    return error_set(error, SKULK_BAD_DATA, "the replay ended unlike the run that was recorded");
}

static skulk_status play(playback *playback, skulk_error *error) {
    adapter *adapter = playback->adapter;
    while (phase_of(playback) == SKULK_DEBUGGER_CONFIGURING && !adapter_is_over(adapter))
        adapter_serve(adapter, ADAPTER_POLL_SECONDS);

    playback->paced_step = HURRIED_STEPS;
    while (playback->session.step < playback->last_step && !adapter_is_over(adapter))
        TRY(play_step(playback, error));
    return adapter_is_over(adapter) ? SKULK_OK : report_hash(playback, error);
}

static void play_and_report(playback *playback) {
    adapter *adapter = playback->adapter;
    skulk_error error;
    if (play(playback, &error) != SKULK_OK) {
        playback->has_failed = true;
        text_add(&playback->line, error.message);
        print_line(playback, "stderr");
    }

    cJSON *body = cJSON_CreateObject();
    cJSON_AddNumberToObject(body, "exitCode", playback->has_failed ? EXIT_FAULT : EXIT_OK);
    dap_stream_send_event(&adapter->stream, "exited", body);
    adapter_announce_end(adapter);

    // The client may still look at the world as it has ended.
    while (!adapter_is_over(adapter)) adapter_serve(adapter, ADAPTER_POLL_SECONDS);
}

skulk_status dap_launch(adapter *adapter, const cJSON *request, skulk_error *error) {
    playback playback = {.adapter = adapter};
    skulk_status status = open_program(&playback, dap_member(request, "arguments"), error);
    if (status == SKULK_OK) {
        adapter_pass_on(adapter, request);
        play_and_report(&playback);
    }

    session_close(&playback.session);
    text_free(&playback.line);
    return status;
}

#else

// ISO C allows no empty file.
typedef int playback;

#endif
