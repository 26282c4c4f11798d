// The parts of paths, worked out from their letters alone. Paths are UTF-8.
#ifndef SKULK_PLATFORM_PATHS_H
#define SKULK_PLATFORM_PATHS_H

#include <skulk/types.h>

/// The system's own separator. "/" is understood everywhere.
#ifdef _WIN32
#define SYSTEM_SEPARATOR '\\'
#else
#define SYSTEM_SEPARATOR '/'
#endif

/// Whether `path` starts at a root or, on Windows, with a drive.
bool file_is_absolute(const char *path);

/// The last part of `path`, to which the result points.
const char *file_name(const char *path);

/// The end of `path` from its name's last dot, as in ".tmx", or "" if there is none.
const char *file_extension(const char *path);

// The next three give a new string for the caller to free, or NULL if memory runs out.

/// `name` inside `folder`. That is `name` itself if it is absolute, or if the folder is "" or ".".
char *file_join(const skulk_allocator *memory, const char *folder, const char *name);

/// `name` in the folder that holds the file `path`. An absolute `name` stays as it is.
char *file_beside(const skulk_allocator *memory, const char *path, const char *name);

/// The folder that holds `path`, or "." if it names none.
char *file_folder(const skulk_allocator *memory, const char *path);

/// Takes "." and "folder/.." out of `path`, in place. Its separators must be "/".
void file_tidy(char *path);

#endif
