// Reading a file through a host's hook, with the same results as from the disk.
#include "platform/files.h"

#include "base/error.h"
#include "base/memory.h"
#include "platform/system.h"

static skulk_status explain_host_failure(skulk_status status, const char *path, skulk_error *error) {
    switch (status) {
    case SKULK_NOT_FOUND: return error_set(error, status, "%s: no such file", path);
    case SKULK_NO_MEMORY: return error_set(error, status, "%s: out of memory", path);
    case SKULK_LIMIT: return error_set(error, status, "%s: the file is too large", path);
    default: return error_set(error, SKULK_IO, "%s: cannot be read as a file", path);
    }
}

static skulk_status read_from_host(const skulk_files *files, const skulk_allocator *memory, const char *path,
                                   size_t limit, skulk_bytes *out, skulk_error *error) {
    skulk_bytes given = {0};
    skulk_status status = files->read(files->user, path, &given);
    if (status != SKULK_OK) return explain_host_failure(status, path, error);
    if (!given.data && given.size > 0) return explain_host_failure(SKULK_IO, path, error);

    size_t size = given.size;
    if (size > limit) {
        skulk_bytes_free(&given);
        return error_set(error, SKULK_LIMIT, FILE_TOO_LARGE, path, limit);
    }

    // The host's bytes are copied, since no zero need follow them.
    char *copy = memory_copy_span(memory, given.data, size);
    skulk_bytes_free(&given);
    if (!copy) return error_set(error, SKULK_NO_MEMORY, "%s: out of memory", path);

    *out = (skulk_bytes){copy, size, memory ? *memory : (skulk_allocator){0}};
    return SKULK_OK;
}

skulk_status file_read(const skulk_files *files, const skulk_allocator *memory, const char *path,
                       size_t limit, skulk_bytes *out, skulk_error *error) {
    *out = (skulk_bytes){0};
    if (files && files->read) return read_from_host(files, memory, path, limit, out, error);
    return system_read_file(memory, path, limit, out, error);
}
