// Opens scenes, levels and recordings for someone at a terminal.
#include "cli/open.h"

#include "cli/console.h"
#include "cli/lua_source.h"
#include "session/file_limits.h"

static void show_baking(void *user, double done) {
    (void)user;
    console_progress("Baking", done);
}

static bool is_behaviour_file(const char *path) {
    lua_source source = {0};
    bool is_read = lua_source_read_file(&source, path, MOST_SCRIPT_BYTES);
    bool is_behaviour = is_read && source.is_behaviour;
    lua_source_free(&source);
    return is_behaviour;
}

skulk_status open_for_play(session *session, const char *path, skulk_error *error) {
    session->listener.progress = show_baking;
    skulk_status status = session_open(session, path, error);
    if (status != SKULK_OK && is_behaviour_file(path))
        return error_set(error, status, "%s: is a behaviour; name a scene that spawns it", path);
    return status;
}

skulk_status open_level_only(const char *path, skulk_scene **out, skulk_error *error) {
    skulk_scene_options options;
    skulk_scene_options_init(&options);
    options.level_only = true;
    options.watch = 0;
    options.progress = show_baking;
    return skulk_scene_open(path, &options, out, error);
}
