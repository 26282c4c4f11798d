#include "platform/files.h"

#include "platform/fail.h"
#include "platform/heap.h"
#include "platform/system.h"

#include <string.h>

static skulk_status read_from_host(const skulk_files *files, const skulk_allocator *heap, const char *path,
                                   size_t limit, skulk_bytes *out, skulk_error *error) {
    skulk_bytes given = {0};
    skulk_status status = files->read(files->user, path, &given);
    if (status == SKULK_NOT_FOUND) return fail_with(error, status, "%s: no such file", path);
    if (status == SKULK_NO_MEMORY) return fail_with(error, status, "%s: out of memory", path);
    if (status == SKULK_LIMIT) return fail_with(error, status, "%s: the file is too large", path);
    if (status != SKULK_OK || (!given.data && given.size > 0))
        return fail_with(error, SKULK_IO, "%s: cannot be read as a file", path);

    size_t size = given.size;
    char *copy = size <= limit ? heap_copy_text(heap, given.data, size) : NULL;
    skulk_bytes_free(&given);
    if (size > limit) return fail_with(error, SKULK_LIMIT, FILE_TOO_LARGE, path, limit);
    if (!copy) return fail_with(error, SKULK_NO_MEMORY, "%s: out of memory", path);
    *out = (skulk_bytes){copy, size, heap ? *heap : (skulk_allocator){0}};
    return SKULK_OK;
}

skulk_status file_read(const skulk_files *files, const skulk_allocator *heap, const char *path, size_t limit,
                       skulk_bytes *out, skulk_error *error) {
    *out = (skulk_bytes){0};
    if (files && files->read) return read_from_host(files, heap, path, limit, out, error);
    return system_read_file(heap, path, limit, out, error);
}

static bool is_separator(char c) { return c == '/' || c == SYSTEM_SEPARATOR; }

bool file_is_absolute(const char *path) {
    return is_separator(path[0]) || (SYSTEM_SEPARATOR == '\\' && path[0] && path[1] == ':');
}

const char *file_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1])) name--;
    return name;
}

const char *file_extension(const char *path) {
    const char *dot = strrchr(file_name(path), '.');
    return dot ? dot : "";
}

static char *join(const skulk_allocator *heap, const char *folder, size_t length, const char *name) {
    if (file_is_absolute(name) || (length == 1 && folder[0] == '.')) length = 0;
    size_t name_size = strlen(name) + 1;
    char *path = heap_take(heap, length + 1 + name_size, 1);
    if (!path) return NULL;
    memcpy(path, folder, length);
    if (length > 0 && !is_separator(folder[length - 1])) path[length++] = '/';
    memcpy(path + length, name, name_size);
    return path;
}

char *file_join(const skulk_allocator *heap, const char *folder, const char *name) {
    return join(heap, folder, strlen(folder), name);
}

char *file_beside(const skulk_allocator *heap, const char *path, const char *name) {
    return join(heap, path, (size_t)(file_name(path) - path), name);
}

char *file_folder(const skulk_allocator *heap, const char *path) {
    size_t length = (size_t)(file_name(path) - path);
    while (length > 1 && is_separator(path[length - 1])) length--;
    return length > 0 ? heap_copy_text(heap, path, length) : heap_copy_text(heap, ".", 1);
}

void file_tidy(char *path) {
    char *fixed = path + strspn(path, "/"), *end = fixed; // No ".." takes back what is before `fixed`.
    for (const char *part = fixed; *part;) {
        size_t length = strcspn(part, "/"), gap = strspn(part + length, "/");
        bool is_up = length == 2 && part[0] == '.' && part[1] == '.';
        if (is_up && end > fixed) {
            do end--;
            while (end > fixed && end[-1] != '/');
        } else if (length != 1 || part[0] != '.') {
            memmove(end, part, length + (gap > 0));
            end += length + (gap > 0);
            if (is_up) fixed = end;
        }
        part += length + gap;
    }
    *end = '\0';
}
