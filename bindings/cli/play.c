// Starts a session for someone at a terminal.
#include "cli/play.h"

#include "cli/console.h"
#include "cli/source.h"

static void show_baking(void *user, double done) {
    (void)user;
    console_progress("Baking", done);
}

static bool is_behaviour_file(const char *path) {
    lua_source source = {0};
    bool is_behaviour = source_read_file(&source, path, MOST_SCRIPT_BYTES) && source.is_behaviour;
    source_free(&source);
    return is_behaviour;
}

skulk_status play_begin(session *session, const char *path, skulk_error *error) {
    session->listener.progress = show_baking;
    skulk_status status = session_open(session, path, error);
    if (status != SKULK_OK && is_behaviour_file(path))
        return error_set(error, status, "%s: is a behaviour; name a scene that spawns it", path);
    return status;
}
