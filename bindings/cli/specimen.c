#include "cli/specimen.h"

#include "platform/files.h"
#include "platform/text.h"
#include "session/outcome.h"

#include <string.h>

#define MODULE_USER "skulk_check"

enum { MOST_FOLDERS_UP = 2 };

/// A behaviour in a subfolder names its modules from the scripts' folder, which is then one of those above.
static skulk_status read_from_above(const specimen *loaded, const char *path, text_buffer *found,
                                    skulk_bytes *out) {
    size_t folder = loaded->path ? (size_t)(file_name(loaded->path) - loaded->path) : 0;
    bool may_climb = loaded->path && loaded->sources.count > 0 && strncmp(path, loaded->path, folder) == 0;
    skulk_status status = SKULK_NOT_FOUND;
    for (int up = 0; status == SKULK_NOT_FOUND && up <= (may_climb ? MOST_FOLDERS_UP : 0); up++) {
        text_cut(found, 0);
        text_format(found, "%.*s%.*s%s", may_climb ? (int)folder : 0, path, 3 * up, "../../",
                    path + (may_climb ? folder : 0));
        status = file_read(NULL, NULL, text_string(found), MOST_SCRIPT_BYTES, out, NULL);
    }
    return status;
}

static skulk_status read_source(void *user, const char *path, skulk_bytes *out) {
    specimen *loaded = user;
    // The file that the user named is asked for first, and as NAME.lua even if it is NAME.LUA.
    if (loaded->path && loaded->sources.count == 0) path = loaded->path;
    text_buffer found = {0};
    lua_source source = {0};
    skulk_status status = read_from_above(loaded, path, &found, out);
    if (status == SKULK_OK && !(source_read(&source, text_string(&found), out->data, out->size) &&
                                array_push(NULL, &loaded->sources, source))) {
        source_free(&source);
        skulk_bytes_free(out);
        status = SKULK_NO_MEMORY;
    }
    loaded->has_refused_file |= status != SKULK_OK && status != SKULK_NOT_FOUND;
    text_free(&found);
    return status;
}

static skulk_status make_world(specimen *out, const char *folder, bool keeps_sources, skulk_error *error) {
    static const skulk_vec floor[] = {{0, 0, 0}, {8, 0, 0}, {8, 8, 0}, {0, 8, 0}};
    skulk_level *level = NULL;
    TRY(skulk_level_create(NULL, &level, error));
    skulk_status status = skulk_level_add_floor(level, (skulk_shape){floor, COUNT_OF(floor)}, error);
    if (status == SKULK_OK) status = skulk_world_create(level, NULL, &out->world, error);
    skulk_level_destroy(level);
    TRY(status);

    skulk_scripts_options options;
    skulk_scripts_options_init(&options);
    if (keeps_sources) options.files = (skulk_files){read_source, out};
    return world_outcome(out->world, skulk_scripts_open(out->world, folder, &options, &out->scripts), error);
}

static skulk_status make_world_beside(specimen *out, const char *path, skulk_error *error) {
    skulk_bytes bytes;
    TRY(file_read(NULL, NULL, path, MOST_SCRIPT_BYTES, &bytes, error));
    skulk_bytes_free(&bytes);
    const char *name = file_name(path);
    out->path = path;
    out->name = memory_copy_span(NULL, name, strlen(name) - strlen(file_extension(name)));
    char *folder = file_folder(NULL, path);
    if (!folder || !out->name) {
        memory_free(NULL, folder);
        return error_no_memory(error);
    }
    skulk_status status = make_world(out, folder, true, error);
    memory_free(NULL, folder);
    return status;
}

/// Lua's messages name a file within the scripts' folder. This gives its path, which an editor can follow.
static skulk_status load(specimen *out, const char *name, skulk_error *error) {
    skulk_status status = diagram_read(&out->chart, out->world, name, error);
    const char *end = status == SKULK_OK ? NULL : strstr(error->message, ".lua:");
    size_t length = end ? (size_t)(end - error->message) + strlen(".lua") : 0;
    for (size_t i = 0; end && i < out->sources.count; i++) {
        const char *path = out->sources.items[i].path;
        size_t before = strlen(path) - length;
        if (strlen(path) > length && path[before - 1] == '/' &&
            strncmp(path + before, error->message, length) == 0)
            return error_set(error, status, "%.*s%s", (int)before, path, error->message);
    }
    return status;
}

skulk_status specimen_load(specimen *out, const char *folder, const char *name, skulk_error *error) {
    out->name = memory_copy_text(NULL, name);
    if (!out->name) return error_no_memory(error);
    TRY(make_world(out, folder, true, error));
    skulk_status status = load(out, name, error);
    if (status != SKULK_NOT_FOUND && !out->has_refused_file) return status;
    // Reading the disk itself, the library can tell which name was meant, or why a file would not open.
    skulk_world_destroy(out->world);
    out->world = NULL;
    TRY(make_world(out, folder, false, error));
    return load(out, name, error);
}

skulk_status specimen_load_file(specimen *out, const char *path, skulk_error *error) {
    TRY(make_world_beside(out, path, error));
    skulk_status status = load(out, out->name, error);
    if (status != SKULK_OK && out->sources.count > 0 && out->sources.items[0].is_scene)
        return error_set(error, status, "%s: is a scene; name a behaviour's file", path);
    return status;
}

skulk_status specimen_load_module(specimen *out, const char *path, skulk_error *error) {
    TRY(make_world_beside(out, path, error));
    text_buffer code = {0};
    text_add(&code, "require \"");
    for (const char *c = out->name; *c; c++) text_format(&code, "\\%03d", (unsigned char)*c);
    text_add(&code, "\" return require('skulk').behaviour { start = 'Idle', states = { Idle = {} } }");
    skulk_status status = skulk_scripts_add_source(out->scripts, MODULE_USER, text_string(&code));
    text_free(&code);
    TRY(world_outcome(out->world, status, error));
    return load(out, MODULE_USER, error);
}

void specimen_free(specimen *loaded) {
    skulk_world_destroy(loaded->world);
    diagram_free(&loaded->chart);
    for (size_t i = 0; i < loaded->sources.count; i++) source_free(&loaded->sources.items[i]);
    memory_free(NULL, loaded->sources.items);
    memory_free(NULL, loaded->name);
    *loaded = (specimen){0};
}
