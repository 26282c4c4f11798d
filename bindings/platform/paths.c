// Splitting, joining and tidying paths.
#include "platform/paths.h"

#include "base/memory.h"

#include <string.h>

static bool is_separator(char letter) { return letter == '/' || letter == SYSTEM_SEPARATOR; }

static bool starts_with_drive(const char *path) {
    const bool system_has_drives = SYSTEM_SEPARATOR == '\\';
    return system_has_drives && path[0] && path[1] == ':';
}

bool file_is_absolute(const char *path) { return is_separator(path[0]) || starts_with_drive(path); }

const char *file_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1])) name--;
    return name;
}

const char *file_extension(const char *path) {
    const char *dot = strrchr(file_name(path), '.');
    return dot ? dot : "";
}

// Joins the first `length` bytes of `folder` to `name`.
static char *join(const skulk_allocator *memory, const char *folder, size_t length, const char *name) {
    bool is_current_folder = length == 1 && folder[0] == '.';
    if (is_current_folder || file_is_absolute(name)) length = 0;

    size_t name_size = strlen(name) + 1;
    char *path = memory_take(memory, length + 1 + name_size, 1);
    if (!path) return NULL;

    memcpy(path, folder, length);
    if (length > 0 && !is_separator(folder[length - 1])) path[length++] = '/';
    memcpy(path + length, name, name_size);
    return path;
}

char *file_join(const skulk_allocator *memory, const char *folder, const char *name) {
    return join(memory, folder, strlen(folder), name);
}

char *file_beside(const skulk_allocator *memory, const char *path, const char *name) {
    return join(memory, path, (size_t)(file_name(path) - path), name);
}

char *file_folder(const skulk_allocator *memory, const char *path) {
    size_t length = (size_t)(file_name(path) - path);
    if (length == 0) return memory_copy_text(memory, ".");

    // The separators at the end go, but for the one that is the root.
    while (length > 1 && is_separator(path[length - 1])) length--;
    return memory_copy_span(memory, path, length);
}

static bool part_is(const char *part, size_t length, const char *wanted) {
    return length == strlen(wanted) && memcmp(part, wanted, length) == 0;
}

void file_tidy(char *path) {
    // The tidy path is written over the old one, and reaches to `end`. No ".." can take back what is before
    // `fixed`: the root, and the ".." parts that lead out of the starting folder.
    char *fixed = path + strspn(path, "/");
    char *end = fixed;

    for (const char *part = fixed; *part;) {
        ASSERT(end <= part);
        size_t length = strcspn(part, "/");
        size_t separators = strspn(part + length, "/");
        bool is_parent = part_is(part, length, "..");

        if (is_parent && end > fixed) {
            end--;
            while (end > fixed && end[-1] != '/') end--;
        } else if (!part_is(part, length, ".")) {
            size_t kept = separators > 0 ? length + 1 : length;
            memmove(end, part, kept);
            end += kept;
            if (is_parent) fixed = end;
        }
        part += length + separators;
    }
    *end = '\0';
}
