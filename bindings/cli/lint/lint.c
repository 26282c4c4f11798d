// Tells what kind of file it has been given, and lints it as that.
#include "cli/lint/lint.h"

#include "cli/lint/scene.h"
#include "cli/lint/script.h"
#include "platform/files.h"
#include "session/file_limits.h"
#include "session/recording_format.h"

/// A recording is good if it can be read.
static skulk_status lint_recording(const char *path, skulk_error *error) {
    recording recording = {0};
    skulk_status status = recording_read(&recording, path, error);
    recording_free(&recording);
    return status;
}

/// A level's file gives a source with its path and no tokens. Free `source` also on failure.
static skulk_status read_source(lua_source *source, const char *path, skulk_error *error) {
    skulk_bytes text = {0};
    if (has_lua_extension(path)) TRY(file_read(NULL, NULL, path, MOST_SCRIPT_BYTES, &text, error));

    bool is_read = lua_source_read(source, path, text.data ? text.data : "", text.size);
    skulk_bytes_free(&text);
    return is_read ? SKULK_OK : error_no_memory(error);
}

static skulk_status lint_script_or_scene(findings *findings, const char *path, skulk_error *error) {
    lua_source source = {0};
    skulk_status status = read_source(&source, path, error);
    if (status == SKULK_OK) {
        if (has_lua_extension(path) && !source.is_scene)
            lint_script(findings, &source);
        else
            status = lint_scene(findings, &source, error);
    }
    lua_source_free(&source);
    return status;
}

void lint_file(findings *findings, const char *path) {
    skulk_error error;
    skulk_status status;
    if (recording_has_extension(path))
        status = lint_recording(path, &error);
    else
        status = lint_script_or_scene(findings, path, &error);

    if (status != SKULK_OK) report_message(findings, error.message);
}
