// Loads a behaviour through the library, and keeps the tokens of each file that the library reads for it.
#include "cli/loaded_behaviour.h"

#include "platform/files.h"
#include "platform/text.h"
#include "session/file_limits.h"
#include "session/outcome.h"

#include <string.h>

/// The name of the behaviour that is made up to require a module.
#define WRAPPER_NAME "skulk_check"

enum { MOST_FOLDERS_UP = 2 };

/// Reads the file that the library asks for as `path`, and leaves the path at which it was in `found`.
///
/// A behaviour in a subfolder names its modules from the scripts' folder. That folder is not known when the
/// behaviour is loaded from its file, so the folders above the behaviour's own are tried too.
static skulk_status find_and_read(const loaded_behaviour *behaviour, const char *path, text_buffer *found,
                                  skulk_bytes *out) {
    size_t folder_length = 0;
    int most_up = 0;
    bool is_module = behaviour->path && behaviour->sources.count > 0;
    if (is_module) {
        size_t own_folder_length = (size_t)(file_name(behaviour->path) - behaviour->path);
        if (strncmp(path, behaviour->path, own_folder_length) == 0) {
            folder_length = own_folder_length;
            most_up = MOST_FOLDERS_UP;
        }
    }

    for (int up = 0; up <= most_up; up++) {
        text_cut(found, 0);
        text_add_bytes(found, path, folder_length);
        for (int i = 0; i < up; i++) text_add(found, "../");
        text_add(found, path + folder_length);

        skulk_status status = file_read(NULL, NULL, text_string(found), MOST_SCRIPT_BYTES, out, NULL);
        if (status != SKULK_NOT_FOUND) return status;
    }
    return SKULK_NOT_FOUND;
}

/// False if memory ran out.
static bool keep_source(loaded_behaviour *behaviour, const char *path, const skulk_bytes *text) {
    lua_source source = {0};
    bool is_read = lua_source_read(&source, path, text->data, text->size);
    if (is_read && array_push(NULL, &behaviour->sources, source)) return true;

    lua_source_free(&source);
    return false;
}

/// The library reads every script through this.
static skulk_status serve_file(void *user, const char *path, skulk_bytes *out) {
    loaded_behaviour *behaviour = user;

    // The file that the user named is asked for first, and as NAME.lua even if it is NAME.LUA.
    if (behaviour->path && behaviour->sources.count == 0) path = behaviour->path;

    text_buffer found = {0};
    skulk_status status = find_and_read(behaviour, path, &found, out);
    if (status == SKULK_OK && !keep_source(behaviour, text_string(&found), out)) {
        skulk_bytes_free(out);
        status = SKULK_NO_MEMORY;
    }
    text_free(&found);

    if (status != SKULK_OK && status != SKULK_NOT_FOUND) behaviour->has_unreadable_file = true;
    return status;
}

/// A world needs a level, so this one gets a small square that nobody walks on.
static skulk_status create_world(skulk_world **out, skulk_error *error) {
    static const skulk_vec square[] = {{0, 0, 0}, {8, 0, 0}, {8, 8, 0}, {0, 8, 0}};

    skulk_level *level = NULL;
    TRY(skulk_level_create(NULL, &level, error));
    skulk_status status = skulk_level_add_floor(level, (skulk_shape){square, COUNT_OF(square)}, error);
    if (status == SKULK_OK) status = skulk_world_create(level, NULL, out, error);
    skulk_level_destroy(level);
    return status;
}

/// Makes the behaviour's world and its scripts. With zeroed `files`, the library reads the disk itself.
static skulk_status open_scripts(loaded_behaviour *behaviour, const char *folder, skulk_files files,
                                 skulk_error *error) {
    ASSERT(!behaviour->world);
    TRY(create_world(&behaviour->world, error));

    skulk_scripts_options options;
    skulk_scripts_options_init(&options);
    options.files = files;
    skulk_status status = skulk_scripts_open(behaviour->world, folder, &options, &behaviour->scripts);
    return world_outcome(behaviour->world, status, error);
}

/// Opens the scripts in the folder of `path`, and names the behaviour after that file.
static skulk_status open_scripts_beside(loaded_behaviour *behaviour, const char *path, skulk_error *error) {
    // Reading the file here gives a plain message if it cannot be read.
    skulk_bytes text;
    TRY(file_read(NULL, NULL, path, MOST_SCRIPT_BYTES, &text, error));
    skulk_bytes_free(&text);

    const char *name = file_name(path);
    behaviour->path = path;
    behaviour->name = memory_copy_span(NULL, name, strlen(name) - strlen(file_extension(name)));
    if (!behaviour->name) return error_no_memory(error);

    char *folder = file_folder(NULL, path);
    if (!folder) return error_no_memory(error);
    skulk_status status = open_scripts(behaviour, folder, (skulk_files){serve_file, behaviour}, error);
    memory_free(NULL, folder);
    return status;
}

/// Lua's messages start with a file's name within the scripts' folder. This puts the folder before it, so
/// that an editor can follow the path.
static void add_folder_to_message(const loaded_behaviour *behaviour, skulk_status status,
                                  skulk_error *error) {
    const char *extension = strstr(error->message, ".lua:");
    if (!extension) return;
    size_t name_length = (size_t)(extension - error->message) + strlen(".lua");

    for (size_t i = 0; i < behaviour->sources.count; i++) {
        const char *path = behaviour->sources.items[i].path;
        if (strlen(path) <= name_length) continue;

        size_t folder_length = strlen(path) - name_length;
        if (path[folder_length - 1] != '/') continue;
        if (strncmp(path + folder_length, error->message, name_length) != 0) continue;

        error_write(error, status, "%.*s%s", (int)folder_length, path, error->message);
        return;
    }
}

/// Asking for a behaviour's diagram is what makes the library load it.
static skulk_status load(loaded_behaviour *behaviour, const char *name, skulk_error *error) {
    ASSERT(error);
    skulk_status status = diagram_read(&behaviour->diagram, lens_on(behaviour->world), name, error);
    if (status != SKULK_OK) add_folder_to_message(behaviour, status, error);
    return status;
}

skulk_status behaviour_load_by_name(loaded_behaviour *behaviour, const char *folder, const char *name,
                                    skulk_error *error) {
    behaviour->name = memory_copy_text(NULL, name);
    if (!behaviour->name) return error_no_memory(error);

    TRY(open_scripts(behaviour, folder, (skulk_files){serve_file, behaviour}, error));
    skulk_status status = load(behaviour, name, error);
    if (status != SKULK_NOT_FOUND && !behaviour->has_unreadable_file) return status;

    // Try again for a better message. When the library reads the disk itself, it can tell which name was
    // meant, or why a file would not open.
    diagram_free(&behaviour->diagram);
    skulk_world_destroy(behaviour->world);
    behaviour->world = NULL;
    TRY(open_scripts(behaviour, folder, (skulk_files){0}, error));
    return load(behaviour, name, error);
}

skulk_status behaviour_load_file(loaded_behaviour *behaviour, const char *path, skulk_error *error) {
    TRY(open_scripts_beside(behaviour, path, error));
    skulk_status status = load(behaviour, behaviour->name, error);
    if (status == SKULK_OK) return SKULK_OK;

    bool is_scene = behaviour->sources.count > 0 && behaviour->sources.items[0].is_scene;
    if (is_scene) return error_set(error, status, "%s: is a scene; name a behaviour's file", path);
    return status;
}

skulk_status behaviour_load_module(loaded_behaviour *behaviour, const char *path, skulk_error *error) {
    TRY(open_scripts_beside(behaviour, path, error));

    // Each byte of the module's name is written as an escape, so that any name makes a good string.
    text_buffer code = {0};
    text_add(&code, "require \"");
    for (const char *c = behaviour->name; *c; c++) text_format(&code, "\\%03d", (unsigned char)*c);
    text_add(&code, "\" return require('skulk').behaviour { start = 'Idle', states = { Idle = {} } }");
    if (code.failed) {
        text_free(&code);
        return error_no_memory(error);
    }

    skulk_status status = skulk_scripts_add_source(behaviour->scripts, WRAPPER_NAME, text_string(&code));
    text_free(&code);
    TRY(world_outcome(behaviour->world, status, error));

    return load(behaviour, WRAPPER_NAME, error);
}

void loaded_behaviour_free(loaded_behaviour *behaviour) {
    skulk_world_destroy(behaviour->world);
    diagram_free(&behaviour->diagram);
    for (size_t i = 0; i < behaviour->sources.count; i++) lua_source_free(&behaviour->sources.items[i]);
    memory_free(NULL, behaviour->sources.items);
    memory_free(NULL, behaviour->name);
    *behaviour = (loaded_behaviour){0};
}
