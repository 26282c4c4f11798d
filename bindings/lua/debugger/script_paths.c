// Matches a client's paths to the names of scripts.
#include "lua/debugger/script_paths.h"

#include "base/memory.h"
#include "platform/system.h"

#include <string.h>

bool script_path_create(const skulk_allocator *memory, const char *path, script_path *out) {
    *out =
        (script_path){.path = memory_copy_text(memory, path), .plain_path = memory_copy_text(memory, path)};
    if (!out->path || !out->plain_path) return false;

    for (char *at = out->plain_path; *at; at++)
        if (*at == SYSTEM_SEPARATOR) *at = '/';
    return true;
}

void script_path_free(const skulk_allocator *memory, script_path *path) {
    memory_free(memory, path->path);
    memory_free(memory, path->plain_path);
    *path = (script_path){0};
}

static file_stamp stamp_in_folder(const skulk_allocator *memory, const char *folder, const char *name) {
    char *path = file_join(memory, folder, name);
    file_stamp stamp = path ? system_stamp(path) : (file_stamp){0};
    memory_free(memory, path);
    return stamp;
}

void script_path_resolve(const skulk_allocator *memory, script_path *path, const char *folder) {
    path->name = NULL;
    path->is_foreign = false;
    if (!folder) return;

    size_t length = strlen(folder);
    if (strncmp(path->plain_path, folder, length) == 0 && path->plain_path[length] == '/') {
        path->name = path->plain_path + length + 1;
        return;
    }

    // Try each end of the path as the name, the longest first, and see whether that is the same file.
    file_stamp own = system_stamp(path->path);
    for (const char *slash = strchr(path->plain_path, '/'); slash; slash = strchr(slash + 1, '/')) {
        file_stamp found = stamp_in_folder(memory, folder, slash + 1);
        if (!found.exists) continue;

        path->is_foreign = !file_stamps_equal(found, own);
        if (path->is_foreign) continue;
        path->name = slash + 1;
        return;
    }
}

bool script_path_matches(const script_path *path, const char *name) {
    if (path->name) return strcmp(path->name, name) == 0;

    size_t path_length = strlen(path->plain_path);
    size_t name_length = strlen(name);
    if (path->is_foreign || name_length > path_length) return false;

    const char *end = path->plain_path + path_length - name_length;
    return strcmp(end, name) == 0 && (end == path->plain_path || end[-1] == '/');
}
