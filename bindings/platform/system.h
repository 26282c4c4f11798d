// All that Skulk asks of the operating system. A new platform needs one file like system.c.
#ifndef SKULK_PLATFORM_SYSTEM_H
#define SKULK_PLATFORM_SYSTEM_H

#include <skulk/types.h>

#ifdef _WIN32
#define SYSTEM_SEPARATOR '\\'
#else
#define SYSTEM_SEPARATOR '/'
#endif

#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
#define SYSTEM_HAS_THREADS false
#else
#define SYSTEM_HAS_THREADS true
#endif

#define FILE_TOO_LARGE "%s: the file is larger than the limit of %zu bytes"

/// As file_read, from the disk.
skulk_status system_read_file(const skulk_allocator *heap, const char *path, size_t limit, skulk_bytes *out,
                              skulk_error *error);
/// Afterwards `path` holds all of the new bytes or is as it was, also after a kill or on a full disk.
/// A link keeps pointing to the file, and one that is read-only is refused. A device, a pipe and standard
/// output are written in place. A kill may leave a `.skulk-*.tmp` beside the file; on Linux, hardly ever.
skulk_status system_write_file(const char *path, const void *data, size_t size, skulk_error *error);

/// What changes when a file does. All zero where there is no such file.
typedef struct file_stamp {
    bool exists, is_folder;
    int64_t modified, changed; ///< In nanoseconds: of the contents, and of anything about the file.
    uint64_t size, inode;
} file_stamp;

file_stamp system_stamp(const char *path);

static inline bool file_stamps_equal(file_stamp a, file_stamp b) {
    return a.exists == b.exists && a.modified == b.modified && a.changed == b.changed && a.size == b.size &&
           a.inode == b.inode;
}

/// Calls `visit` for each name in the folder but "." and "..", in no set order, until it returns false.
skulk_status system_list_folder(const char *path, bool (*visit)(void *user, const char *name), void *user,
                                skulk_error *error);
/// Makes the folder, and those above it. One that is there already is no failure.
skulk_status system_make_folder(const char *path, skulk_error *error);

/// The running program's file, as a new string; NULL if the system does not say.
char *system_executable(const skulk_allocator *heap);
/// Whether standard error is a terminal.
bool system_stderr_is_terminal(void);

/// Seconds on a clock that never goes back.
double system_seconds(void);
void system_sleep(double seconds);

/// Puts this thread, and no other, in the "C" locale: numbers have a point, and strings sort by their bytes.
/// Give the result to system_locale_leave. Pairs may nest, and cost some tens of nanoseconds.
typedef struct system_locale {
    void *previous;
    int mode;
} system_locale;

system_locale system_locale_enter(void);
void system_locale_leave(system_locale host);

typedef struct system_thread system_thread;

/// NULL if the thread could not be started.
system_thread *system_thread_start(const skulk_allocator *heap, void (*run)(void *context), void *context);
/// Waits for the thread's end, and frees it.
void system_thread_join(const skulk_allocator *heap, system_thread *thread);
void system_thread_yield(void);

/// A lock with a condition to wait on.
typedef struct system_monitor system_monitor;

system_monitor *system_monitor_create(const skulk_allocator *heap);
void system_monitor_destroy(const skulk_allocator *heap, system_monitor *monitor);
void system_monitor_lock(system_monitor *monitor);
void system_monitor_unlock(system_monitor *monitor);
/// Gives up the lock while it waits. It may return without a wake.
void system_monitor_wait(system_monitor *monitor);
void system_monitor_wake_all(system_monitor *monitor);

#endif
