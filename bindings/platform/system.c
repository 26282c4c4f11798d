// The calls of system.h, for POSIX.
#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE

#include "platform/system.h"

#ifndef _WIN32

#include "base/error.h"
#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#include <xlocale.h>
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

// glibc gives this flag its plain name only together with its own strerror_r.
#if !defined(O_TMPFILE) && defined(__O_TMPFILE)
#define O_TMPFILE __O_TMPFILE
#endif

enum {
    LONGEST_PATH = 4096,
    LONGEST_TEMPORARY_NAME = 64,
    MOST_LINKS = 40, // As many as Linux follows in one path.
    MOST_TEMPORARY_NAMES = 1000,
    NANOSECONDS_PER_SECOND = 1000000000,
};

// Permissions. The process's umask takes its share from those of a new file or folder.
enum { PRIVATE_FILE_MODE = 0600, NEW_FILE_MODE = 0666, NEW_FOLDER_MODE = 0777, PERMISSION_BITS = 0777 };

// Fails with "path: cannot `action`", and the reason that errno gives.
static skulk_status fail_from_errno(skulk_error *error, const char *path, const char *action) {
    int code = errno;
    char reason[128];
    if (strerror_r(code, reason, sizeof reason) != 0) snprintf(reason, sizeof reason, "error %d", code);
    return error_set(error, SKULK_IO, "%s: cannot %s: %s", path, action, reason);
}

// `out` has its allocator set. It is the caller's to free, even after a failure.
static skulk_status read_open_file(int file, const char *path, size_t limit, skulk_bytes *out,
                                   skulk_error *error) {
    struct stat info;
    if (fstat(file, &info) != 0) return fail_from_errno(error, path, "be read");
    if (S_ISDIR(info.st_mode)) return error_set(error, SKULK_IO, "%s: is a folder, not a file", path);
    if (!S_ISREG(info.st_mode))
        return error_set(error, SKULK_IO, "%s: is a pipe or device, not a file", path);
    if ((uint64_t)info.st_size > limit) return error_set(error, SKULK_LIMIT, FILE_TOO_LARGE, path, limit);

    size_t size = (size_t)info.st_size;
    char *data = memory_take(&out->allocator, size + 1, 1);
    if (!data) return error_set(error, SKULK_NO_MEMORY, "%s: out of memory", path);
    out->data = data;

    // A file that has shrunk meanwhile ends early.
    while (out->size < size) {
        ssize_t count = read(file, data + out->size, size - out->size);
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) return fail_from_errno(error, path, "be read");
        if (count == 0) break;
        out->size += (size_t)count;
    }
    data[out->size] = '\0';
    return SKULK_OK;
}

skulk_status system_read_file(const skulk_allocator *memory, const char *path, size_t limit, skulk_bytes *out,
                              skulk_error *error) {
    *out = (skulk_bytes){.allocator = memory ? *memory : (skulk_allocator){0}};

    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    int file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0) {
        bool is_missing = errno == ENOENT || errno == ENOTDIR;
        if (is_missing) return error_set(error, SKULK_NOT_FOUND, "%s: no such file", path);
        return fail_from_errno(error, path, "be read");
    }

    skulk_status status = read_open_file(file, path, limit, out, error);
    close(file);
    if (status != SKULK_OK) skulk_bytes_free(out);
    return status;
}

// From here to system_write_file, a function that fails leaves the cause in errno.

static bool write_all(int file, const char *data, size_t size) {
    while (size > 0) {
        ssize_t count = write(file, data, size);
        if (count < 0 && errno == EINTR) continue;
        if (count == 0) errno = ENOSPC;
        if (count <= 0) return false;

        data += count;
        size -= (size_t)count;
    }
    return true;
}

// Closes the file, and returns whether both the work on it and the closing succeeded. The first failure is
// the one that stays in errno.
static bool close_after(int file, bool succeeded) {
    if (succeeded) return close(file) == 0;

    int code = errno;
    close(file);
    errno = code;
    return false;
}

// A file is replaced by writing a temporary one, and renaming that over it. The temporary file is made in the
// same folder, since no rename leads to another disk.
typedef struct replacement {
    char target[LONGEST_PATH]; // The file itself, and not a link to it.
    char folder[LONGEST_PATH];
    char temporary[LONGEST_PATH + LONGEST_TEMPORARY_NAME];
    const struct stat *old; // NULL if there is no such file yet.
    const void *data;
    size_t size;
} replacement;

// Sets the target and its folder. It follows links by hand, as realpath does not find a file that is yet to
// be made.
static bool find_target(replacement *replacement, const char *path) {
    char *target = replacement->target;
    char link[LONGEST_PATH];
    size_t folder_length = 0;

    for (int links = 0; links <= MOST_LINKS; links++) {
        // A relative link starts from the folder that holds it.
        if (path[0] == '/') folder_length = 0;
        if (folder_length + strlen(path) >= LONGEST_PATH - 1) {
            errno = ENAMETOOLONG;
            return false;
        }
        memcpy(target + folder_length, path, strlen(path) + 1);
        folder_length = (size_t)(file_name(target) - target);
        snprintf(replacement->folder, sizeof replacement->folder, "%.*s.", (int)folder_length, target);

        ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0) return true;
        link[length] = '\0';
        path = link;
    }

    errno = ELOOP;
    return false;
}

static bool fill_temporary(const replacement *replacement, int file) {
    // The old owner and permissions are kept where they can be. Only root may give a file away, and some
    // disks keep neither.
    const struct stat *old = replacement->old;
    if (old) {
        if (fchown(file, old->st_uid, old->st_gid) != 0) errno = 0;
        fchmod(file, old->st_mode & PERMISSION_BITS);
    }

    if (!write_all(file, replacement->data, replacement->size)) return false;
    return fsync(file) == 0;
}

// Writes a temporary file that has no name until it is whole, so that a kill leaves nothing behind. Not every
// system and disk can do this.
static bool write_nameless_temporary(const replacement *replacement) {
#ifdef O_TMPFILE
    int file = open(replacement->folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, NEW_FILE_MODE);
    if (file < 0) return false;
    if (!fill_temporary(replacement, file)) return close_after(file, false);

    char handle[32];
    snprintf(handle, sizeof handle, "/proc/self/fd/%d", file);
    bool is_named = linkat(AT_FDCWD, handle, AT_FDCWD, replacement->temporary, AT_SYMLINK_FOLLOW) == 0;
    return close_after(file, is_named);
#else
    (void)replacement;
    return false;
#endif
}

static bool write_named_temporary(const replacement *replacement) {
    // The old file may be private, so the new one is too until it has the old permissions.
    mode_t mode = replacement->old ? PRIVATE_FILE_MODE : NEW_FILE_MODE;
    int file = open(replacement->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file < 0) return false;
    return close_after(file, fill_temporary(replacement, file));
}

static void remove_temporary(const replacement *replacement) {
    int code = errno;
    unlink(replacement->temporary);
    errno = code;
}

// Writes the temporary file under the first name that is free. A name that is taken is somebody else's file.
static bool write_temporary(replacement *replacement) {
    for (int attempt = 0; attempt < MOST_TEMPORARY_NAMES; attempt++) {
        snprintf(replacement->temporary, sizeof replacement->temporary, "%s/.skulk-%ld-%d.tmp",
                 replacement->folder, (long)getpid(), attempt);
        if (write_nameless_temporary(replacement)) return true;
        if (write_named_temporary(replacement)) return true;
        if (errno == EEXIST) continue;

        remove_temporary(replacement);
        break;
    }
    return false;
}

static bool replace_target(replacement *replacement) {
    if (!write_temporary(replacement)) return false;
    if (rename(replacement->temporary, replacement->target) != 0) {
        remove_temporary(replacement);
        return false;
    }

    // The new name outlasts a power cut once its folder is on the disk. Not every system can be asked for
    // that.
    int folder = open(replacement->folder, O_RDONLY | O_CLOEXEC);
    if (folder >= 0) close_after(folder, fsync(folder) == 0);
    return true;
}

static bool stream_is_file(int stream, const struct stat *file) {
    struct stat info;
    if (fstat(stream, &info) != 0) return false;
    return info.st_dev == file->st_dev && info.st_ino == file->st_ino;
}

static bool write_in_place(const char *path, const void *data, size_t size) {
    int file = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    if (file < 0) return false;
    return close_after(file, write_all(file, data, size));
}

static bool write_file(const char *path, const void *data, size_t size) {
    replacement replacement = {.data = data, .size = size};

    struct stat old;
    if (stat(path, &old) == 0) {
        // A shell may have sent /dev/stdout to a plain file, and be adding to it.
        if (stream_is_file(STDOUT_FILENO, &old)) return write_all(STDOUT_FILENO, data, size);
        if (stream_is_file(STDERR_FILENO, &old)) return write_all(STDERR_FILENO, data, size);
        if (!S_ISREG(old.st_mode)) return write_in_place(path, data, size);

        // A rename would replace even a read-only file.
        if (access(path, W_OK) != 0) return false;
        replacement.old = &old;
    }

    if (!find_target(&replacement, path)) return false;
    return replace_target(&replacement);
}

skulk_status system_write_file(const char *path, const void *data, size_t size, skulk_error *error) {
    return write_file(path, data, size) ? SKULK_OK : fail_from_errno(error, path, "be written");
}

static int64_t in_nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)time.tv_nsec);
}

bool system_leads_out(const char *folder, const char *path) {
    char real_folder[LONGEST_PATH], real_path[LONGEST_PATH];
    if (!realpath(folder, real_folder) || !realpath(path, real_path)) return false;

    size_t length = strcmp(real_folder, "/") == 0 ? 0 : strlen(real_folder);
    return strncmp(real_path, real_folder, length) != 0 || real_path[length] != '/';
}

file_stamp system_stamp(const char *path) {
    struct stat info;
    if (stat(path, &info) != 0) return (file_stamp){0};

    return (file_stamp){.exists = true,
                        .is_folder = S_ISDIR(info.st_mode),
                        .modified = in_nanoseconds(info.st_mtim),
                        .changed = in_nanoseconds(info.st_ctim),
                        .size = (uint64_t)info.st_size,
                        .inode = info.st_ino};
}

skulk_status system_list_folder(const char *path, bool (*visit)(void *user, const char *name), void *user,
                                skulk_error *error) {
    DIR *folder = opendir(path);
    if (!folder && errno == ENOENT) return error_set(error, SKULK_NOT_FOUND, "%s: no such folder", path);
    if (!folder) return fail_from_errno(error, path, "be listed");

    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        if (!visit(user, entry->d_name)) break;
    }

    closedir(folder);
    return SKULK_OK;
}

skulk_status system_make_folder(const char *path, skulk_error *error) {
    // A failure to make a folder above it shows when the last one is made.
    char above[LONGEST_PATH];
    for (size_t i = 0; path[i] && i < sizeof above; i++) {
        above[i] = '\0';
        if (path[i] == '/' && i > 0) mkdir(above, NEW_FOLDER_MODE);
        above[i] = path[i];
    }

    if (mkdir(path, NEW_FOLDER_MODE) == 0) return SKULK_OK;
    if (errno == EEXIST && system_stamp(path).is_folder) return SKULK_OK;
    return fail_from_errno(error, path, "be made");
}

char *system_executable(const skulk_allocator *memory) {
    char path[LONGEST_PATH];
#ifdef __APPLE__
    uint32_t size = sizeof path;
    return _NSGetExecutablePath(path, &size) == 0 ? memory_copy_text(memory, path) : NULL;
#else
    ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    if (length <= 0 || length >= LONGEST_PATH) return NULL;
    return memory_copy_span(memory, path, (size_t)length);
#endif
}

// NOLINTNEXTLINE(readability-non-const-parameter): the version for Windows writes to them.
void system_use_utf8(int *count, char ***words) {
    (void)count;
    (void)words;
}

bool system_stderr_is_terminal(void) { return isatty(STDERR_FILENO) == 1; }

double system_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / NANOSECONDS_PER_SECOND;
}

void system_sleep(double seconds) {
    if (!(seconds > 0 && seconds < INT32_MAX)) return;

    struct timespec span = {.tv_sec = (time_t)seconds};
    span.tv_nsec = (long)((seconds - (double)span.tv_sec) * NANOSECONDS_PER_SECOND);
    nanosleep(&span, NULL);
}

// glibc and musl hand out one ready-made "C" locale, so this allocates nothing.
system_locale system_locale_enter(void) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return (system_locale){.previous = plain ? uselocale(plain) : NULL};
}

void system_locale_leave(system_locale host) {
    if (host.previous) freelocale(uselocale(host.previous));
}

struct system_thread {
    pthread_t handle;
    void (*run)(void *context);
    void *context;
};

static void *thread_main(void *argument) {
    const system_thread *thread = argument;
    thread->run(thread->context);
    return NULL;
}

system_thread *system_thread_start(const skulk_allocator *memory, void (*run)(void *context), void *context) {
    system_thread *thread = memory_zeroed(memory, 1, sizeof *thread);
    if (!thread) return NULL;

    thread->run = run;
    thread->context = context;
    if (pthread_create(&thread->handle, NULL, thread_main, thread) == 0) return thread;

    memory_free(memory, thread);
    return NULL;
}

void system_thread_join(const skulk_allocator *memory, system_thread *thread) {
    pthread_join(thread->handle, NULL);
    memory_free(memory, thread);
}

uint32_t system_core_count(void) {
    long count = SYSTEM_HAS_THREADS ? sysconf(_SC_NPROCESSORS_ONLN) : 1;
    return count > 1 ? (uint32_t)count : 1;
}

void system_thread_yield(void) { sched_yield(); }

struct system_monitor {
    pthread_mutex_t lock;
    pthread_cond_t woken;
};

system_monitor *system_monitor_create(const skulk_allocator *memory) {
    system_monitor *monitor = memory_zeroed(memory, 1, sizeof *monitor);
    if (!monitor) return NULL;

    if (pthread_mutex_init(&monitor->lock, NULL) == 0) {
        if (pthread_cond_init(&monitor->woken, NULL) == 0) return monitor;
        pthread_mutex_destroy(&monitor->lock);
    }
    memory_free(memory, monitor);
    return NULL;
}

void system_monitor_destroy(const skulk_allocator *memory, system_monitor *monitor) {
    pthread_cond_destroy(&monitor->woken);
    pthread_mutex_destroy(&monitor->lock);
    memory_free(memory, monitor);
}

void system_monitor_lock(system_monitor *monitor) { pthread_mutex_lock(&monitor->lock); }
void system_monitor_unlock(system_monitor *monitor) { pthread_mutex_unlock(&monitor->lock); }
void system_monitor_wait(system_monitor *monitor) { pthread_cond_wait(&monitor->woken, &monitor->lock); }
void system_monitor_wake_all(system_monitor *monitor) { pthread_cond_broadcast(&monitor->woken); }

#endif
