// system.h, for Windows.
#include "platform/system.h"

#ifdef _WIN32

#include "platform/fail.h"
#include "platform/heap.h"

#define WIN32_LEAN_AND_MEAN
#include <locale.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

enum { LONGEST_PATH = 4096, LARGEST_TRANSFER = 1 << 30 };
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

typedef struct wide_path {
    wchar_t text[LONGEST_PATH + 64];
} wide_path;

/// A path that is too long comes out empty, and so names no file.
static wchar_t *widen(const char *path, wide_path *out) {
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, out->text, LONGEST_PATH)) out->text[0] = 0;
    return out->text;
}

static bool narrow(const wchar_t *text, char out[LONGEST_PATH]) {
    return WideCharToMultiByte(CP_UTF8, 0, text, -1, out, LONGEST_PATH, NULL, NULL) > 0;
}

static skulk_status fail_from_windows(skulk_error *error, const char *path, const char *doing) {
    unsigned long code = GetLastError();
    wchar_t wide[256] = L"";
    char reason[LONGEST_PATH] = "";
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
                   NULL, code, 0, wide, COUNT_OF(wide), NULL);
    narrow(wide, reason);
    return fail_with(error, SKULK_IO, "%s: cannot %s: %s(Windows error %lu)", path, doing, reason, code);
}

static bool was_not_found(void) {
    return GetLastError() == ERROR_FILE_NOT_FOUND || GetLastError() == ERROR_PATH_NOT_FOUND;
}

static skulk_status read_open_file(HANDLE file, const char *path, size_t limit, skulk_bytes *out,
                                   skulk_error *error) {
    LARGE_INTEGER whole;
    if (GetFileType(file) != FILE_TYPE_DISK)
        return fail_with(error, SKULK_IO, "%s: is a pipe or device, not a file", path);
    if (!GetFileSizeEx(file, &whole)) return fail_from_windows(error, path, "be read");
    if ((uint64_t)whole.QuadPart > limit) return fail_with(error, SKULK_LIMIT, FILE_TOO_LARGE, path, limit);
    size_t size = (size_t)whole.QuadPart;
    char *data = out->data = heap_resize(&out->allocator, NULL, size + 1, 1);
    if (!data) return fail_with(error, SKULK_NO_MEMORY, "%s: out of memory", path);
    for (DWORD got = 1; got > 0 && out->size < size; out->size += got)
        if (!ReadFile(file, data + out->size, (DWORD)min(size - out->size, LARGEST_TRANSFER), &got, NULL))
            return fail_from_windows(error, path, "be read");
    data[out->size] = '\0';
    return SKULK_OK;
}

skulk_status system_read_file(const skulk_allocator *heap, const char *path, size_t limit, skulk_bytes *out,
                              skulk_error *error) {
    *out = (skulk_bytes){.allocator = heap ? *heap : (skulk_allocator){0}};
    if (system_stamp(path).is_folder) return fail_with(error, SKULK_IO, "%s: is a folder, not a file", path);
    wide_path wide;
    HANDLE file = CreateFileW(widen(path, &wide), GENERIC_READ, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE && was_not_found())
        return fail_with(error, SKULK_NOT_FOUND, "%s: no such file", path);
    if (file == INVALID_HANDLE_VALUE) return fail_from_windows(error, path, "be read");
    skulk_status status = read_open_file(file, path, limit, out, error);
    CloseHandle(file);
    if (status != SKULK_OK) skulk_bytes_free(out);
    return status;
}

static bool write_all(HANDLE file, const char *data, size_t size) {
    DWORD put = 0;
    for (size_t done = 0; done < size; done += put)
        if (!WriteFile(file, data + done, (DWORD)min(size - done, LARGEST_TRANSFER), &put, NULL) || put == 0)
            return false;
    return true;
}

/// Whether all went well before, and in closing. The first failure stays the last error.
static bool close_after(HANDLE file, bool good) {
    DWORD code = GetLastError();
    if (good) return CloseHandle(file);
    CloseHandle(file);
    SetLastError(code);
    return false;
}

/// The draft is made beside the file, since a move to another disk is not one step.
static bool replace_target(const wchar_t *target, const void *data, size_t size) {
    wide_path draft;
    size_t kept = wcslen(target);
    while (kept > 0 && !wcschr(L"/\\:", target[kept - 1])) kept--;
    wmemcpy(draft.text, target, kept);
    swprintf(draft.text + kept, COUNT_OF(draft.text) - kept, L".skulk-%lu.tmp", GetCurrentThreadId());
    HANDLE file = CreateFileW(draft.text, GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) return false;
    if (close_after(file, write_all(file, data, size) && FlushFileBuffers(file)) &&
        MoveFileExW(draft.text, target, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
        return true;
    DWORD code = GetLastError();
    DeleteFileW(draft.text);
    SetLastError(code);
    return false;
}

static bool write_file(const char *path, const void *data, size_t size) {
    wide_path given, linked;
    HANDLE old = CreateFileW(widen(path, &given), GENERIC_WRITE, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    if (old == INVALID_HANDLE_VALUE) return was_not_found() && replace_target(given.text, data, size);
    if (GetFileType(old) != FILE_TYPE_DISK) return close_after(old, write_all(old, data, size));
    DWORD length = GetFinalPathNameByHandleW(old, linked.text, LONGEST_PATH, 0);
    CloseHandle(old);
    return replace_target(length > 0 && length < LONGEST_PATH ? linked.text : given.text, data, size);
}

skulk_status system_write_file(const char *path, const void *data, size_t size, skulk_error *error) {
    return write_file(path, data, size) ? SKULK_OK : fail_from_windows(error, path, "be written");
}

static uint64_t join_halves(DWORD high, DWORD low) { return (uint64_t)high << 32 | low; }

file_stamp system_stamp(const char *path) {
    wide_path wide;
    HANDLE file =
        CreateFileW(widen(path, &wide), 0, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) return (file_stamp){0};
    BY_HANDLE_FILE_INFORMATION about = {0};
    GetFileInformationByHandle(file, &about);
    CloseHandle(file);
    // Windows counts tenths of microseconds from 1601.
    uint64_t ticks = join_halves(about.ftLastWriteTime.dwHighDateTime, about.ftLastWriteTime.dwLowDateTime);
    int64_t modified = (int64_t)((ticks - 116444736000000000U) * 100);
    return (file_stamp){.exists = true,
                        .is_folder = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY,
                        .modified = modified,
                        .changed = modified,
                        .size = join_halves(about.nFileSizeHigh, about.nFileSizeLow),
                        .inode = join_halves(about.nFileIndexHigh, about.nFileIndexLow)};
}

skulk_status system_list_folder(const char *path, bool (*visit)(void *user, const char *name), void *user,
                                skulk_error *error) {
    wide_path wide;
    WIN32_FIND_DATAW entry;
    if (*widen(path, &wide)) wcscat(wide.text, L"\\*");
    HANDLE search = FindFirstFileW(wide.text, &entry);
    if (search == INVALID_HANDLE_VALUE && was_not_found())
        return fail_with(error, SKULK_NOT_FOUND, "%s: no such folder", path);
    if (search == INVALID_HANDLE_VALUE) return fail_from_windows(error, path, "be listed");
    char name[LONGEST_PATH];
    do {
        if (!narrow(entry.cFileName, name) || strcmp(name, ".") == 0 || strcmp(name, "..") == 0) continue;
        if (!visit(user, name)) break;
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return SKULK_OK;
}

skulk_status system_make_folder(const char *path, skulk_error *error) {
    wide_path wide;
    for (wchar_t *at = widen(path, &wide); *at; at++) {
        wchar_t letter = *at;
        *at = 0;
        if (letter == L'/' || letter == L'\\') CreateDirectoryW(wide.text, NULL);
        *at = letter;
    }
    if (system_stamp(path).is_folder || CreateDirectoryW(wide.text, NULL)) return SKULK_OK;
    return fail_from_windows(error, path, "be made");
}

char *system_executable(const skulk_allocator *heap) {
    wide_path wide;
    char path[LONGEST_PATH];
    if (!GetModuleFileNameW(NULL, wide.text, LONGEST_PATH) || !narrow(wide.text, path)) return NULL;
    return heap_copy_text(heap, path, strlen(path));
}

bool system_stderr_is_terminal(void) { return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &(DWORD){0}); }

double system_seconds(void) {
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart / (double)rate.QuadPart;
}

void system_sleep(double seconds) {
    if (seconds > 0 && seconds < 4e6) Sleep((DWORD)(seconds * 1000));
}

// Most hosts never set a locale, and pay for one comparison.
system_locale system_locale_enter(void) {
    if (strcmp(setlocale(LC_ALL, NULL), "C") == 0) return (system_locale){0};
    system_locale host = {.previous = _wcsdup(_wsetlocale(LC_ALL, NULL)),
                          .mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE)};
    if (host.previous) setlocale(LC_ALL, "C");
    return host;
}

void system_locale_leave(system_locale host) {
    if (host.previous) _wsetlocale(LC_ALL, host.previous);
    if (host.mode > 0) _configthreadlocale(host.mode);
    heap_free(NULL, host.previous);
}

struct system_thread {
    HANDLE handle;
    void (*run)(void *context);
    void *context;
};

static DWORD WINAPI thread_main(void *argument) {
    const system_thread *thread = argument;
    thread->run(thread->context);
    return 0;
}

system_thread *system_thread_start(const skulk_allocator *heap, void (*run)(void *context), void *context) {
    system_thread *thread = heap_take(heap, 1, sizeof *thread);
    if (!thread) return NULL;
    thread->run = run;
    thread->context = context;
    thread->handle = CreateThread(NULL, 0, thread_main, thread, 0, NULL);
    if (thread->handle) return thread;
    heap_free(heap, thread);
    return NULL;
}

void system_thread_join(const skulk_allocator *heap, system_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    heap_free(heap, thread);
}

void system_thread_yield(void) { SwitchToThread(); }

// Both are ready when zeroed.
struct system_monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE woken;
};

system_monitor *system_monitor_create(const skulk_allocator *heap) {
    return heap_take(heap, 1, sizeof(system_monitor));
}
void system_monitor_destroy(const skulk_allocator *heap, system_monitor *monitor) {
    heap_free(heap, monitor);
}
void system_monitor_lock(system_monitor *monitor) { AcquireSRWLockExclusive(&monitor->lock); }
void system_monitor_unlock(system_monitor *monitor) { ReleaseSRWLockExclusive(&monitor->lock); }
void system_monitor_wait(system_monitor *monitor) {
    SleepConditionVariableSRW(&monitor->woken, &monitor->lock, INFINITE, 0);
}
void system_monitor_wake_all(system_monitor *monitor) { WakeAllConditionVariable(&monitor->woken); }

#endif
