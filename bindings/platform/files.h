// Reading whole files, from the host or from the disk.
#ifndef SKULK_PLATFORM_FILES_H
#define SKULK_PLATFORM_FILES_H

#include "platform/paths.h"

#include <skulk/types.h>

/// Reads all of `path` through `files`, or from the disk if that is NULL or zeroed. A zero byte follows the
/// data, and is not counted. Free `out` with skulk_bytes_free.
///
/// Fails with SKULK_NOT_FOUND, with SKULK_LIMIT past `limit` bytes, with SKULK_IO for a folder, a pipe or a
/// device, or with SKULK_NO_MEMORY. The message starts with `path`.
skulk_status file_read(const skulk_files *files, const skulk_allocator *memory, const char *path,
                       size_t limit, skulk_bytes *out, skulk_error *error);

#endif
