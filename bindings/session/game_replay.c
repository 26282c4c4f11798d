// Drives a skulk_replay, and keeps the session's world and step up with it.
#include "session/game_replay.h"

#include "session/prepare.h"

#include <string.h>

bool game_replay_is_in(skulk_bytes file) {
    size_t size = strlen(SKULK_RECORDING_HEADING);
    return file.size >= size && memcmp(file.data, SKULK_RECORDING_HEADING, size) == 0;
}

// Gives `status`, which a call on the replay has just returned, and starts its message with the file.
static skulk_status catch_up_with(session *session, skulk_status status, skulk_error *error) {
    skulk_replay_view *view = &session->game.view;
    skulk_replay_view_init(view);
    if (session->game.replay) skulk_replay_read(session->game.replay, view);
    session->world = view->world;
    session->step = view->step;
    session->recording.steps = view->steps;
    if (status == SKULK_OK || !error) return status;

    error_write(error, status, "%s: %s", session->recording.scene, error->message);
    if (status == SKULK_BAD_DATA && view->version && strcmp(view->version, SKULK_VERSION) != 0)
        error_write(error, status, "%s (it was recorded by Skulk %.40s; this is " SKULK_VERSION ")",
                    error->message, view->version);
    return status;
}

static skulk_status begin_playing(session *session, skulk_error *error) {
    prepare_for_agents(session->world);

    // No step will come to play the host's calls.
    return session->recording.steps == 0 ? game_replay_step(session, error) : SKULK_OK;
}

skulk_status game_replay_open(session *session, const char *path, skulk_bytes file, skulk_error *error) {
    session->game.file = file;
    session->recording.scene = memory_copy_text(NULL, path);
    if (!session->recording.scene) return error_no_memory(error);

    skulk_replay_options options;
    skulk_replay_options_init(&options);
    options.restore_engine = skulk_scripts_restore;
    skulk_status status = skulk_replay_open(file.data, file.size, &options, &session->game.replay, error);
    TRY(catch_up_with(session, status, error));
    return begin_playing(session, error);
}

void game_replay_close(session *session) {
    skulk_replay_close(session->game.replay);
    skulk_bytes_free(&session->game.file);
}

skulk_status game_replay_go_to(session *session, skulk_bytes moment, skulk_error *error) {
    TRY(catch_up_with(session, skulk_replay_go_to(session->game.replay, moment.data, moment.size, error),
                      error));
    return moment.data ? SKULK_OK : begin_playing(session, error);
}

skulk_status game_replay_step(session *session, skulk_error *error) {
    return catch_up_with(session, skulk_replay_step(session->game.replay, error), error);
}
