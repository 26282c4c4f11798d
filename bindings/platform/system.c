// system.h, for POSIX.
#define _XOPEN_SOURCE 700

#include "platform/system.h"

#ifndef _WIN32

#include "platform/fail.h"
#include "platform/files.h"
#include "platform/heap.h"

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

// glibc gives this flag its plain name only together with its own strerror_r.
#if !defined(O_TMPFILE) && defined(__O_TMPFILE)
#define O_TMPFILE __O_TMPFILE
#endif

enum { LONGEST_PATH = 4096, MOST_LINKS = 40, MOST_DRAFTS = 1000, NANOSECONDS = 1000000000 };

static skulk_status fail_from_errno(skulk_error *error, const char *path, const char *doing) {
    int code = errno;
    char reason[128];
    if (strerror_r(code, reason, sizeof reason) != 0) snprintf(reason, sizeof reason, "error %d", code);
    return fail_with(error, SKULK_IO, "%s: cannot %s: %s", path, doing, reason);
}

static skulk_status read_open_file(int file, const char *path, size_t limit, skulk_bytes *out,
                                   skulk_error *error) {
    struct stat about;
    if (fstat(file, &about) != 0) return fail_from_errno(error, path, "be read");
    if (S_ISDIR(about.st_mode)) return fail_with(error, SKULK_IO, "%s: is a folder, not a file", path);
    if (!S_ISREG(about.st_mode))
        return fail_with(error, SKULK_IO, "%s: is a pipe or device, not a file", path);
    if ((uint64_t)about.st_size > limit) return fail_with(error, SKULK_LIMIT, FILE_TOO_LARGE, path, limit);

    size_t size = (size_t)about.st_size;
    char *data = out->data = heap_resize(&out->allocator, NULL, size + 1, 1);
    if (!data) return fail_with(error, SKULK_NO_MEMORY, "%s: out of memory", path);
    while (out->size < size) {
        ssize_t got = read(file, data + out->size, size - out->size);
        if (got == 0) break;
        if (got < 0 && errno != EINTR) return fail_from_errno(error, path, "be read");
        if (got > 0) out->size += (size_t)got;
    }
    data[out->size] = '\0';
    return SKULK_OK;
}

skulk_status system_read_file(const skulk_allocator *heap, const char *path, size_t limit, skulk_bytes *out,
                              skulk_error *error) {
    *out = (skulk_bytes){.allocator = heap ? *heap : (skulk_allocator){0}};
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    int file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0 && (errno == ENOENT || errno == ENOTDIR))
        return fail_with(error, SKULK_NOT_FOUND, "%s: no such file", path);
    if (file < 0) return fail_from_errno(error, path, "be read");
    skulk_status status = read_open_file(file, path, limit, out, error);
    close(file);
    if (status != SKULK_OK) skulk_bytes_free(out);
    return status;
}

// From here to system_write_file, a function that fails leaves the cause in errno.

static bool write_all(int file, const char *data, size_t size) {
    while (size > 0) {
        ssize_t put = write(file, data, size);
        if (put < 0 && errno == EINTR) continue;
        if (put == 0) errno = ENOSPC;
        if (put <= 0) return false;
        data += put;
        size -= (size_t)put;
    }
    return true;
}

/// Whether all went well before, and in closing.
static bool close_after(int file, bool good) {
    int code = errno;
    if (good) return close(file) == 0;
    close(file);
    errno = code;
    return false;
}

/// A file's replacement. It is made beside the file, since no rename leads to another disk.
typedef struct draft {
    char target[LONGEST_PATH], folder[LONGEST_PATH], name[LONGEST_PATH + 64];
    const struct stat *old; ///< NULL if there is no such file yet.
    const void *data;
    size_t size;
} draft;

/// Follows links by hand, as realpath does not find a file that is yet to be made.
static bool find_target(draft *job, const char *path) {
    char link[LONGEST_PATH];
    size_t kept = 0;
    for (int hops = 0; hops <= MOST_LINKS; hops++, path = link) {
        if (path[0] == '/') kept = 0;
        errno = ENAMETOOLONG;
        if (kept + strlen(path) >= LONGEST_PATH - 1) return false;
        memcpy(job->target + kept, path, strlen(path) + 1);
        kept = (size_t)(file_name(job->target) - job->target);
        snprintf(job->folder, sizeof job->folder, "%.*s.", (int)kept, job->target);
        ssize_t length = readlink(job->target, link, sizeof link - 1);
        if (length < 0) return true;
        link[length] = '\0';
    }
    errno = ELOOP;
    return false;
}

static bool fill_draft(const draft *job, int file) {
    // Only root may give a file away, and some disks keep no owners or permissions.
    if (job->old && fchown(file, job->old->st_uid, job->old->st_gid) != 0) errno = 0;
    if (job->old) fchmod(file, job->old->st_mode & 0777);
    return write_all(file, job->data, job->size) && fsync(file) == 0;
}

/// Where the system can, the draft has no name until it is whole, so that a kill leaves nothing behind.
static bool write_nameless_draft(const draft *job) {
#ifdef O_TMPFILE
    int file = open(job->folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
    if (file < 0) return false;
    char handle[32];
    snprintf(handle, sizeof handle, "/proc/self/fd/%d", file);
    return close_after(file, fill_draft(job, file) &&
                                 linkat(AT_FDCWD, handle, AT_FDCWD, job->name, AT_SYMLINK_FOLLOW) == 0);
#else
    (void)job;
    return false;
#endif
}

static bool write_named_draft(const draft *job) {
    int file = open(job->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, job->old ? 0600 : 0666);
    return file >= 0 && close_after(file, fill_draft(job, file));
}

static bool replace_target(draft *job) {
    bool written;
    int attempt = 0;
    do {
        snprintf(job->name, sizeof job->name, "%s/.skulk-%ld-%d.tmp", job->folder, (long)getpid(), attempt);
        written = write_nameless_draft(job) || write_named_draft(job);
    } while (!written && errno == EEXIST && ++attempt < MOST_DRAFTS);
    if (!written || rename(job->name, job->target) != 0) {
        int code = errno;
        if (written || code != EEXIST) unlink(job->name);
        errno = code;
        return false;
    }
    // The new name outlasts a power cut once its folder is on the disk. Not every system can be asked to.
    int folder = open(job->folder, O_RDONLY | O_CLOEXEC);
    if (folder >= 0) close_after(folder, fsync(folder) == 0);
    return true;
}

static bool write_file(const char *path, const void *data, size_t size) {
    struct stat old, stream;
    bool exists = stat(path, &old) == 0;
    // A shell may have sent /dev/stdout to a plain file, and be adding to it.
    for (int file = STDOUT_FILENO; exists && file <= STDERR_FILENO; file++)
        if (fstat(file, &stream) == 0 && stream.st_dev == old.st_dev && stream.st_ino == old.st_ino)
            return write_all(file, data, size);
    if (exists && !S_ISREG(old.st_mode)) {
        int file = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
        return file >= 0 && close_after(file, write_all(file, data, size));
    }
    draft job = {.old = exists ? &old : NULL, .data = data, .size = size};
    return (!exists || access(path, W_OK) == 0) && find_target(&job, path) && replace_target(&job);
}

skulk_status system_write_file(const char *path, const void *data, size_t size, skulk_error *error) {
    return write_file(path, data, size) ? SKULK_OK : fail_from_errno(error, path, "be written");
}

static int64_t in_nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * NANOSECONDS + (uint64_t)time.tv_nsec);
}

file_stamp system_stamp(const char *path) {
    struct stat about;
    if (stat(path, &about) != 0) return (file_stamp){0};
    return (file_stamp){.exists = true,
                        .is_folder = S_ISDIR(about.st_mode),
                        .modified = in_nanoseconds(about.st_mtim),
                        .changed = in_nanoseconds(about.st_ctim),
                        .size = (uint64_t)about.st_size,
                        .inode = about.st_ino};
}

skulk_status system_list_folder(const char *path, bool (*visit)(void *user, const char *name), void *user,
                                skulk_error *error) {
    DIR *folder = opendir(path);
    if (!folder && errno == ENOENT) return fail_with(error, SKULK_NOT_FOUND, "%s: no such folder", path);
    if (!folder) return fail_from_errno(error, path, "be listed");
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        if (!visit(user, entry->d_name)) break;
    }
    closedir(folder);
    return SKULK_OK;
}

skulk_status system_make_folder(const char *path, skulk_error *error) {
    char above[LONGEST_PATH];
    for (size_t i = 0; path[i] && i < sizeof above; i++) {
        above[i] = '\0';
        if (path[i] == '/' && i > 0) mkdir(above, 0777);
        above[i] = path[i];
    }
    if (mkdir(path, 0777) == 0 || (errno == EEXIST && system_stamp(path).is_folder)) return SKULK_OK;
    return fail_from_errno(error, path, "be made");
}

char *system_executable(const skulk_allocator *heap) {
    char path[LONGEST_PATH];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    return length > 0 && length < LONGEST_PATH ? heap_copy_text(heap, path, (size_t)length) : NULL;
}

bool system_stderr_is_terminal(void) { return isatty(STDERR_FILENO) == 1; }

double system_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / NANOSECONDS;
}

void system_sleep(double seconds) {
    if (!(seconds > 0 && seconds < INT32_MAX)) return;
    struct timespec span = {.tv_sec = (time_t)seconds};
    span.tv_nsec = (long)((seconds - (double)span.tv_sec) * NANOSECONDS);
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

system_thread *system_thread_start(const skulk_allocator *heap, void (*run)(void *context), void *context) {
    system_thread *thread = heap_take(heap, 1, sizeof *thread);
    if (!thread) return NULL;
    thread->run = run;
    thread->context = context;
    if (pthread_create(&thread->handle, NULL, thread_main, thread) == 0) return thread;
    heap_free(heap, thread);
    return NULL;
}

void system_thread_join(const skulk_allocator *heap, system_thread *thread) {
    pthread_join(thread->handle, NULL);
    heap_free(heap, thread);
}

void system_thread_yield(void) { sched_yield(); }

struct system_monitor {
    pthread_mutex_t lock;
    pthread_cond_t woken;
};

system_monitor *system_monitor_create(const skulk_allocator *heap) {
    system_monitor *monitor = heap_take(heap, 1, sizeof *monitor);
    if (monitor && pthread_mutex_init(&monitor->lock, NULL) == 0) {
        if (pthread_cond_init(&monitor->woken, NULL) == 0) return monitor;
        pthread_mutex_destroy(&monitor->lock);
    }
    heap_free(heap, monitor);
    return NULL;
}

void system_monitor_destroy(const skulk_allocator *heap, system_monitor *monitor) {
    pthread_cond_destroy(&monitor->woken);
    pthread_mutex_destroy(&monitor->lock);
    heap_free(heap, monitor);
}

void system_monitor_lock(system_monitor *monitor) { pthread_mutex_lock(&monitor->lock); }
void system_monitor_unlock(system_monitor *monitor) { pthread_mutex_unlock(&monitor->lock); }
void system_monitor_wait(system_monitor *monitor) { pthread_cond_wait(&monitor->woken, &monitor->lock); }
void system_monitor_wake_all(system_monitor *monitor) { pthread_cond_broadcast(&monitor->woken); }

#endif
