// system.h, for POSIX.
#define _XOPEN_SOURCE 700

#include "platform/system.h"

#ifndef _WIN32

#include "platform/fail.h"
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

enum { LONGEST_PATH = 4096, NANOSECONDS = 1000000000 };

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
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0 && (errno == ENOENT || errno == ENOTDIR))
        return fail_with(error, SKULK_NOT_FOUND, "%s: no such file", path);
    if (file < 0) return fail_from_errno(error, path, "be read");
    skulk_status status = read_open_file(file, path, limit, out, error);
    close(file);
    if (status != SKULK_OK) skulk_bytes_free(out);
    return status;
}

static bool write_and_close(int file, const char *data, size_t size, bool to_disk) {
    bool good = true;
    while (good && size > 0) {
        ssize_t put = write(file, data, size);
        good = put >= 0 || errno == EINTR;
        if (put <= 0) continue;
        data += put;
        size -= (size_t)put;
    }
    good = good && (!to_disk || fsync(file) == 0);
    return close(file) == 0 && good;
}

skulk_status system_write_file(const char *path, const void *data, size_t size, skulk_error *error) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        int file = open(path, O_WRONLY | O_CLOEXEC);
        if (file >= 0 && write_and_close(file, data, size, false)) return SKULK_OK;
        return fail_from_errno(error, path, "be written");
    }
    // A link keeps pointing to the file, and the file keeps its permissions.
    char resolved[LONGEST_PATH], draft[LONGEST_PATH + 64];
    const char *target = exists && realpath(path, resolved) ? resolved : path;
    int file = -1;
    for (int attempt = 0; file < 0; attempt++) {
        snprintf(draft, sizeof draft, "%s.%ld-%d.tmp", target, (long)getpid(), attempt);
        file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file < 0 && (errno != EEXIST || attempt > 100)) return fail_from_errno(error, path, "be written");
    }
    if (exists) fchmod(file, old.st_mode & 0777);
    if (write_and_close(file, data, size, true) && rename(draft, target) == 0) return SKULK_OK;
    skulk_status status = fail_from_errno(error, path, "be written");
    unlink(draft);
    return status;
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
