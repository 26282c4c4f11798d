// Paths, and whole files from the host or the disk. Paths are UTF-8.
#ifndef SKULK_PLATFORM_FILES_H
#define SKULK_PLATFORM_FILES_H

#include <skulk/types.h>

/// Reads all of `path` through `files`, or from the disk if that is NULL or zeroed. A zero byte follows the
/// data, and is not counted. Free `out` with skulk_bytes_free. The message of a failure starts with `path`:
/// SKULK_NOT_FOUND, SKULK_LIMIT past `limit` bytes, SKULK_IO for a folder, a pipe or a device.
skulk_status file_read(const skulk_files *files, const skulk_allocator *heap, const char *path, size_t limit,
                       skulk_bytes *out, skulk_error *error);

/// These three give a new string, or NULL if memory ran out. An absolute `name` stays as it is.
/// `name` inside `folder`. Where the folder is "" or ".", that is `name`.
char *file_join(const skulk_allocator *heap, const char *folder, const char *name);
/// `name` in the folder that holds the file `path`.
char *file_beside(const skulk_allocator *heap, const char *path, const char *name);
/// The folder that holds `path`; "." if it names none.
char *file_folder(const skulk_allocator *heap, const char *path);

/// Takes "." and "folder/.." out of `path`, by its letters alone. Its separators must be "/".
void file_tidy(char *path);

/// The last part of `path`.
const char *file_name(const char *path);
/// The end of `path` from its name's last dot, as in ".tmx"; "" if there is none.
const char *file_extension(const char *path);
bool file_is_absolute(const char *path);

#endif
