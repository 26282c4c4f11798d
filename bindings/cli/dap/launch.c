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

typedef struct player {
    adapter *adapter;
    session session;
    text_buffer line; ///< Room for the text of one event.
    bool has_failed;  ///< A script has had an error, or the replay has gone astray.

    uint32_t last_step;
    bool is_endless; ///< It keeps to real time, since nothing else would end it.

    // From this step on, and this time on the system's clock, it keeps to real time.
    uint32_t paced_step;
    double paced_time;
} player;

static skulk_debugger_phase phase_of(const player *player) {
    return skulk_debugger_get_phase(player->adapter->debugger);
}

static void print_line(player *player, const char *category) {
    text_add(&player->line, "\n");
    dap_stream_print(&player->adapter->stream, category, text_string(&player->line));
    text_cut(&player->line, 0);
}

static void print_event(void *user, const skulk_event *event) {
    player *player = user;
    bool is_error = event->kind == SKULK_EVENT_ERROR;
    if (is_error) player->has_failed = true;

    // On the way back to an earlier moment, the client has seen them all.
    skulk_debugger_phase phase = phase_of(player);
    if (phase != SKULK_DEBUGGER_RUNNING && phase != SKULK_DEBUGGER_CONFIGURING) return;

    // The debugger has shown an agent's log as it was written.
    if (event->kind == SKULK_EVENT_LOG && event->agent.serial != 0) return;

    describe_event_line(&player->line, player->session.world, event);
    print_line(player, is_error ? "stderr" : "stdout");
}

// Opening

static skulk_status read_seed(player *player, const cJSON *arguments, const char *path, skulk_error *error) {
    const cJSON *seed = dap_member(arguments, "seed");
    if (!seed) return SKULK_OK;
    if (recording_has_extension(path))
        return error_set(error, SKULK_INVALID, "a recording keeps its own \"seed\"");

    double number = cJSON_GetNumberValue(seed);
    if (!(fabs(number) <= LARGEST_SEED) || number != floor(number))
        return error_set(error, SKULK_INVALID, "\"seed\" must be a whole number");

    player->session.recording.has_seed = true;
    player->session.recording.seed = (int64_t)number;
    return SKULK_OK;
}

static skulk_status read_length(player *player, const cJSON *arguments, skulk_error *error) {
    const session *session = &player->session;
    const cJSON *seconds = dap_member(arguments, "seconds");
    player->is_endless = !seconds && !session->is_replay;
    player->last_step = session->is_replay ? session->recording.steps : MOST_STEPS_IN_RUN;
    if (!seconds) return SKULK_OK;

    double number = cJSON_GetNumberValue(seconds);
    if (!(number >= 0 && number <= MOST_SECONDS))
        return error_set(error, SKULK_INVALID, "\"seconds\" must be a number from 0 to %d", MOST_SECONDS);
    player->last_step = session_steps_in(session, number);
    return SKULK_OK;
}

static skulk_status watch_world(player *player, skulk_error *error) {
    const session *session = &player->session;
    return skulk_debugger_watch(player->adapter->debugger, session->world, session->is_replay, error);
}

static skulk_status open_program(player *player, const cJSON *arguments, skulk_error *error) {
    const char *path = cJSON_GetStringValue(dap_member(arguments, "program"));
    if (!path || !*path)
        return error_set(error, SKULK_INVALID, "\"program\" must name a scene or a recording");

    player->session.listener = (session_listener){.event = print_event, .user = player};
    TRY(read_seed(player, arguments, path, error));
    TRY(open_for_play(&player->session, path, error));
    TRY(read_length(player, arguments, error));
    return watch_world(player, error);
}

// Playing

// Serves the client for as long as the next step is not due.
static void await_step(player *player) {
    adapter *adapter = player->adapter;
    uint32_t step = player->session.step;
    adapter_serve(adapter, 0);
    if (!player->is_endless || step < player->paced_step) return;

    if (step == player->paced_step) player->paced_time = system_seconds();
    double due = player->paced_time + (double)(step - player->paced_step) / STEPS_PER_SECOND;
    while (system_seconds() < due && !adapter_is_over(adapter))
        adapter_serve(adapter, due - system_seconds());
}

static skulk_status reload_edits(player *player, bool has_stopped, skulk_error *error) {
    // A change counts once two polls agree on it. One that was saved during a stop is to count at once.
    session *session = &player->session;
    if (has_stopped) TRY(session_watch(session, error));
    if (has_stopped || session->step % STEPS_PER_DISK_POLL == 0) TRY(session_watch(session, error));
    return SKULK_OK;
}

static skulk_status play_step(player *player, skulk_error *error) {
    adapter *adapter = player->adapter;
    bool has_stopped = adapter->has_stopped;
    adapter->has_stopped = false;
    if (has_stopped) player->paced_step = player->session.step + HURRIED_STEPS;

    TRY(reload_edits(player, has_stopped, error));
    await_step(player);
    TRY(session_step(&player->session, error));
    if (phase_of(player) != SKULK_DEBUGGER_REWINDING) return SKULK_OK;

    TRY(session_restart(&player->session, error));
    return watch_world(player, error);
}

// Prints the world's hash as `skulk run --hash` does, and holds a replay to the one that was recorded.
static skulk_status report_hash(player *player, skulk_error *error) {
    const session *session = &player->session;
    uint64_t hash = 0;
    TRY(world_outcome(session->world, skulk_world_hash(session->world, &hash), error));
    text_format(&player->line, "%8.3f  hash      %016" PRIx64, skulk_world_time(session->world), hash);
    print_line(player, "stdout");

    bool is_expected = session->recording.has_hash && session->step == session->recording.steps;
    if (!is_expected || hash == session->recording.hash) return SKULK_OK;
    return error_set(error, SKULK_BAD_DATA, "the replay ended unlike the run that was recorded");
}

static skulk_status play(player *player, skulk_error *error) {
    adapter *adapter = player->adapter;
    while (phase_of(player) == SKULK_DEBUGGER_CONFIGURING && !adapter_is_over(adapter))
        adapter_serve(adapter, ADAPTER_PATIENCE_SECONDS);

    player->paced_step = HURRIED_STEPS;
    while (player->session.step < player->last_step && !adapter_is_over(adapter))
        TRY(play_step(player, error));
    return adapter_is_over(adapter) ? SKULK_OK : report_hash(player, error);
}

static void play_and_report(player *player) {
    adapter *adapter = player->adapter;
    skulk_error error;
    if (play(player, &error) != SKULK_OK) {
        player->has_failed = true;
        text_add(&player->line, error.message);
        print_line(player, "stderr");
    }

    cJSON *body = cJSON_CreateObject();
    cJSON_AddNumberToObject(body, "exitCode", player->has_failed ? EXIT_FAULT : EXIT_OK);
    dap_stream_send_event(&adapter->stream, "exited", body);
    adapter_announce_end(adapter);

    // The client may still look at the world as it has ended.
    while (!adapter_is_over(adapter)) adapter_serve(adapter, ADAPTER_PATIENCE_SECONDS);
}

skulk_status dap_launch(adapter *adapter, const cJSON *request, skulk_error *error) {
    player player = {.adapter = adapter};
    skulk_status status = open_program(&player, dap_member(request, "arguments"), error);
    if (status == SKULK_OK) {
        adapter_pass_on(adapter, request);
        play_and_report(&player);
    }

    session_close(&player.session);
    text_free(&player.line);
    return status;
}

#else

// ISO C allows no empty file.
typedef int player;

#endif
