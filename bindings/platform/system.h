// Files, the clock, the locale and threads. With process.h and sockets.h, this is all that Skulk asks of the
// operating system. A new platform needs one file like system.c, and its branches in the other two.
#ifndef SKULK_PLATFORM_SYSTEM_H
#define SKULK_PLATFORM_SYSTEM_H

#include "platform/paths.h"

#include <skulk/types.h>

#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
#define SYSTEM_HAS_THREADS false
#else
#define SYSTEM_HAS_THREADS true
#endif

// Files and folders. A call that fails gives SKULK_IO unless it says otherwise, with a message that starts
// with the path.

/// The message for a file that is too large. It takes the path and the limit.
#define FILE_TOO_LARGE "%s: the file is larger than the limit of %zu bytes"

/// As file_read, from the disk.
skulk_status system_read_file(const skulk_allocator *memory, const char *path, size_t limit, skulk_bytes *out,
                              skulk_error *error);

/// Replaces a file in one step: afterwards `path` holds all of the new bytes or is as it was, even after a
/// kill or on a full disk. A link keeps pointing to the file, and a read-only file is refused. A device, a
/// pipe and standard output are written in place. A kill may leave a `.skulk-*.tmp` beside the file, though
/// hardly ever on Linux.
skulk_status system_write_file(const char *path, const void *data, size_t size, skulk_error *error);

/// What changes when a file does.
typedef struct file_stamp {
    bool exists;
    bool is_folder;
    int64_t modified; ///< When its contents last changed, in nanoseconds.
    int64_t changed;  ///< When anything about it last changed, in nanoseconds.
    uint64_t size;
    uint64_t inode;
} file_stamp;

/// The stamp of a file or folder, which is all zero if there is none at `path`.
file_stamp system_stamp(const char *path);

static inline bool file_stamps_equal(file_stamp a, file_stamp b) {
    bool is_same_file = a.exists == b.exists && a.inode == b.inode;
    bool has_same_times = a.modified == b.modified && a.changed == b.changed;
    return is_same_file && has_same_times && a.size == b.size;
}

/// Whether links make the file at `path` lie outside `folder`. False unless both are there.
bool system_leads_out(const char *folder, const char *path);

/// Calls `visit` for each name in the folder but "." and "..", in no set order, until it returns false. Fails
/// with SKULK_NOT_FOUND if there is no such folder.
skulk_status system_list_folder(const char *path, bool (*visit)(void *user, const char *name), void *user,
                                skulk_error *error);

/// Makes the folder, and those above it. One that is there already is no failure.
skulk_status system_make_folder(const char *path, skulk_error *error);

// The process and its clock.

/// The running program's file, as a new string for the caller to free. NULL if the system does not say, or if
/// memory runs out.
char *system_executable(const skulk_allocator *memory);

/// For the start of a program: makes its arguments UTF-8, and has its terminal show that. Where they are so
/// already, it does nothing. The new arguments last as long as the process.
void system_use_utf8(int *count, char ***words);

/// Whether standard error is a terminal.
bool system_stderr_is_terminal(void);

/// Seconds on a clock that never goes back.
double system_seconds(void);

/// Sleeps for about that long. It returns at once if the time is not above zero, or is absurdly long.
void system_sleep(double seconds);

// The locale.

/// The host's locale, while it is set aside.
typedef struct system_locale {
    void *previous;
    int mode; ///< On Windows, whether the thread had a locale of its own.
} system_locale;

/// Puts this thread, and no other, in the "C" locale: numbers have a point, and strings sort by their bytes.
/// Give the result to system_locale_leave. Pairs may nest, and cost some tens of nanoseconds.
system_locale system_locale_enter(void);

/// Gives this thread back the locale that it had.
void system_locale_leave(system_locale host);

// Threads.

typedef struct system_thread system_thread;

/// Starts a thread that calls `run`. NULL if it could not be started.
system_thread *system_thread_start(const skulk_allocator *memory, void (*run)(void *context), void *context);

/// Waits for the thread's end, and frees it.
void system_thread_join(const skulk_allocator *memory, system_thread *thread);

/// How many processor cores there are to run threads on. It is at least 1.
uint32_t system_core_count(void);

/// Lets another thread have the processor.
void system_thread_yield(void);

/// A lock with a condition to wait on.
typedef struct system_monitor system_monitor;

/// Makes a monitor that is not locked. NULL if the system has no room for one.
system_monitor *system_monitor_create(const skulk_allocator *memory);

/// Frees a monitor that no thread holds or waits on.
void system_monitor_destroy(const skulk_allocator *memory, system_monitor *monitor);

/// The lock is not recursive.
void system_monitor_lock(system_monitor *monitor);
void system_monitor_unlock(system_monitor *monitor);

/// Gives up the lock, which the caller holds, until it is woken. It may also return without being woken.
void system_monitor_wait(system_monitor *monitor);

/// Wakes every thread that waits.
void system_monitor_wake_all(system_monitor *monitor);

#endif
