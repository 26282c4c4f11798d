// Tells what kind of file it has been given, and lints it as that.
#include "cli/lint/lint.h"

#include "cli/lint/scene.h"
#include "cli/lint/script.h"
#include "platform/files.h"
#include "platform/system.h"
#include "session/file_limits.h"
#include "session/session.h"

/// Links can make folders nest without end.
enum { DEEPEST_FOLDER = 8 };

/// A recording is good if it can be read.
static skulk_status lint_recording(const char *path, skulk_error *error) {
    skulk_bytes file;
    TRY(file_read(NULL, NULL, path, MOST_RECORDING_BYTES, &file, error));
    return session_check_recording(path, file, error);
}

/// A level's file gives a source with its path and no tokens. Free `source` also on failure.
static skulk_status read_source(lua_source *source, const char *path, skulk_error *error) {
    skulk_bytes text = {0};
    if (has_lua_extension(path)) TRY(file_read(NULL, NULL, path, MOST_SCRIPT_BYTES, &text, error));

    bool is_read = lua_source_read(source, path, text.data ? text.data : "", text.size);
    skulk_bytes_free(&text);
    return is_read ? SKULK_OK : error_no_memory(error);
}

/// How a file came to be checked.
typedef enum file_origin { NAMED, FOUND_IN_FOLDER } file_origin;

static skulk_status lint_source(findings *findings, const lua_source *source, file_origin origin,
                                skulk_error *error) {
    // A game may keep its own program beside its scripts, and that cannot run here.
    if (source->is_host && origin == FOUND_IN_FOLDER) return SKULK_OK;
    if (source->is_host)
        return error_set(error, SKULK_INVALID,
                         "%s: is a host's program; name a behaviour, a scene or a level", source->path);

    if (!has_lua_extension(source->path) || source->is_scene) return lint_scene(findings, source, error);

    lint_script(findings, source);
    return SKULK_OK;
}

static skulk_status lint_script_or_scene(findings *findings, const char *path, file_origin origin,
                                         skulk_error *error) {
    lua_source source = {0};
    skulk_status status = read_source(&source, path, error);
    if (status == SKULK_OK) status = lint_source(findings, &source, origin, error);
    lua_source_free(&source);
    return status;
}

static void lint_file(findings *findings, const char *path, file_origin origin) {
    skulk_error error;
    skulk_status status;
    if (recording_has_extension(path))
        status = lint_recording(path, &error);
    else
        status = lint_script_or_scene(findings, path, origin, &error);

    if (status != SKULK_OK) report_message(findings, error.message);
}

static bool add_unless_hidden(void *user, const char *name) {
    if (name[0] != '.') name_set_add(user, name);
    return true;
}

/// Lints the Lua files in a folder and in those inside it, by name. Gives how many there were.
static size_t lint_folder(findings *findings, const char *folder, int depth) {
    name_set names = {0};
    skulk_error error;
    if (system_list_folder(folder, add_unless_hidden, &names, &error) != SKULK_OK)
        report_message(findings, error.message);

    size_t count = 0;
    for (size_t i = 0; i < names.names.count; i++) {
        char *path = file_join(NULL, folder, names.names.items[i]);
        if (!path) {
            findings->is_out_of_memory = true;
        } else if (system_stamp(path).is_folder) {
            if (depth < DEEPEST_FOLDER) count += lint_folder(findings, path, depth + 1);
        } else if (has_lua_extension(path)) {
            lint_file(findings, path, FOUND_IN_FOLDER);
            count++;
        }
        memory_free(NULL, path);
    }

    findings_release_set(findings, &names);
    return count;
}

void lint_path(findings *findings, const char *path) {
    if (!system_stamp(path).is_folder) {
        lint_file(findings, path, NAMED);
    } else if (lint_folder(findings, path, 0) == 0) {
        skulk_error error;
        error_write(&error, SKULK_NOT_FOUND, "%s: is a folder with no Lua files", path);
        report_message(findings, error.message);
    }
}
