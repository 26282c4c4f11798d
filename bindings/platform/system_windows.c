// The calls of system.h, for Windows. Paths are UTF-8 outside this file, and UTF-16 inside it.
#include "platform/system.h"

#ifdef _WIN32

#include "base/error.h"
#include "base/memory.h"

#define WIN32_LEAN_AND_MEAN
#include <locale.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

#include <shellapi.h>

enum {
    LONGEST_PATH = 4096,
    LONGEST_TEMPORARY_NAME = 64,
    LARGEST_TRANSFER = 1 << 30, // The size of one read or write must fit in a DWORD.
};

// A file's times are counted in ticks from the year 1601.
#define NANOSECONDS_PER_TICK 100
#define TICKS_BEFORE_1970 116444736000000000U

// Sleep takes its milliseconds in a DWORD.
#define LONGEST_SLEEP_SECONDS 4e6

// An open file does not keep other programs, such as an editor, from replacing it.
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

typedef struct wide_path {
    wchar_t text[LONGEST_PATH + LONGEST_TEMPORARY_NAME];
} wide_path;

// A path that is too long comes out empty, and so names no file.
static wchar_t *widen(const char *path, wide_path *out) {
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, out->text, LONGEST_PATH)) out->text[0] = 0;
    return out->text;
}

static bool narrow(const wchar_t *text, char out[LONGEST_PATH]) {
    return WideCharToMultiByte(CP_UTF8, 0, text, -1, out, LONGEST_PATH, NULL, NULL) > 0;
}

// Fails with "path: cannot `action`", and the reason for the thread's last error.
static skulk_status fail_from_windows(skulk_error *error, const char *path, const char *action) {
    unsigned long code = GetLastError();
    wchar_t wide[256] = L"";
    char reason[LONGEST_PATH] = "";
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
                   NULL, code, 0, wide, COUNT_OF(wide), NULL);
    narrow(wide, reason);

    return error_set(error, SKULK_IO, "%s: cannot %s: %s(Windows error %lu)", path, action, reason, code);
}

static bool was_not_found(void) {
    return GetLastError() == ERROR_FILE_NOT_FOUND || GetLastError() == ERROR_PATH_NOT_FOUND;
}

static DWORD transfer_size(size_t left) { return (DWORD)min(left, LARGEST_TRANSFER); }

// `out` has its allocator set. It is the caller's to free, even after a failure.
static skulk_status read_open_file(HANDLE file, const char *path, size_t limit, skulk_bytes *out,
                                   skulk_error *error) {
    if (GetFileType(file) != FILE_TYPE_DISK)
        return error_set(error, SKULK_IO, "%s: is a pipe or device, not a file", path);

    LARGE_INTEGER file_size;
    if (!GetFileSizeEx(file, &file_size)) return fail_from_windows(error, path, "be read");
    if ((uint64_t)file_size.QuadPart > limit)
        return error_set(error, SKULK_LIMIT, FILE_TOO_LARGE, path, limit);

    size_t size = (size_t)file_size.QuadPart;
    char *data = memory_take(&out->allocator, size + 1, 1);
    if (!data) return error_set(error, SKULK_NO_MEMORY, "%s: out of memory", path);
    out->data = data;

    // A file that has shrunk meanwhile ends early.
    while (out->size < size) {
        DWORD count = 0;
        if (!ReadFile(file, data + out->size, transfer_size(size - out->size), &count, NULL))
            return fail_from_windows(error, path, "be read");
        if (count == 0) break;
        out->size += count;
    }
    data[out->size] = '\0';
    return SKULK_OK;
}

skulk_status system_read_file(const skulk_allocator *memory, const char *path, size_t limit, skulk_bytes *out,
                              skulk_error *error) {
    *out = (skulk_bytes){.allocator = memory ? *memory : (skulk_allocator){0}};
    if (system_stamp(path).is_folder) return error_set(error, SKULK_IO, "%s: is a folder, not a file", path);

    wide_path wide;
    HANDLE file = CreateFileW(widen(path, &wide), GENERIC_READ, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) {
        if (was_not_found()) return error_set(error, SKULK_NOT_FOUND, "%s: no such file", path);
        return fail_from_windows(error, path, "be read");
    }

    skulk_status status = read_open_file(file, path, limit, out, error);
    CloseHandle(file);
    if (status != SKULK_OK) skulk_bytes_free(out);
    return status;
}

// From here to system_write_file, a function that fails leaves the cause as the thread's last error.

static bool write_all(HANDLE file, const char *data, size_t size) {
    while (size > 0) {
        DWORD count = 0;
        if (!WriteFile(file, data, transfer_size(size), &count, NULL)) return false;
        if (count == 0) return false;

        data += count;
        size -= count;
    }
    return true;
}

// Closes the file, and returns whether both the work on it and the closing succeeded. The first failure is
// the one that stays as the last error.
static bool close_after(HANDLE file, bool succeeded) {
    if (succeeded) return CloseHandle(file);

    DWORD code = GetLastError();
    CloseHandle(file);
    SetLastError(code);
    return false;
}

// The temporary file is in the target's folder, since a move to another disk is not one step.
static void name_temporary(const wchar_t *target, wide_path *out) {
    size_t folder_length = wcslen(target);
    while (folder_length > 0 && !wcschr(L"/\\:", target[folder_length - 1])) folder_length--;

    wmemcpy(out->text, target, folder_length);
    swprintf(out->text + folder_length, COUNT_OF(out->text) - folder_length, L".skulk-%lu.tmp",
             GetCurrentThreadId());
}

// Writes a temporary file, and moves it over the target.
static bool replace_target(const wchar_t *target, const void *data, size_t size) {
    wide_path temporary;
    name_temporary(target, &temporary);
    HANDLE file = CreateFileW(temporary.text, GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) return false;

    bool is_on_disk = write_all(file, data, size) && FlushFileBuffers(file);
    if (close_after(file, is_on_disk)) {
        if (MoveFileExW(temporary.text, target, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
            return true;
    }

    DWORD code = GetLastError();
    DeleteFileW(temporary.text);
    SetLastError(code);
    return false;
}

static bool write_file(const char *path, const void *data, size_t size) {
    // Opening the old file for writing refuses one that is read-only.
    wide_path given;
    HANDLE old = CreateFileW(widen(path, &given), GENERIC_WRITE, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    if (old == INVALID_HANDLE_VALUE) {
        if (!was_not_found()) return false;
        return replace_target(given.text, data, size);
    }
    if (GetFileType(old) != FILE_TYPE_DISK) return close_after(old, write_all(old, data, size));

    // Where the path is a link, it is the file behind it that is replaced.
    wide_path resolved;
    DWORD length = GetFinalPathNameByHandleW(old, resolved.text, LONGEST_PATH, 0);
    CloseHandle(old);
    bool is_resolved = length > 0 && length < LONGEST_PATH;
    return replace_target(is_resolved ? resolved.text : given.text, data, size);
}

skulk_status system_write_file(const char *path, const void *data, size_t size, skulk_error *error) {
    return write_file(path, data, size) ? SKULK_OK : fail_from_windows(error, path, "be written");
}

// Follows all links to a file or a folder. Gives the length of its path, or 0 if there is none.
static size_t resolve(const char *path, wide_path *out) {
    HANDLE file =
        CreateFileW(widen(path, out), 0, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) return 0;

    DWORD length = GetFinalPathNameByHandleW(file, out->text, LONGEST_PATH, 0);
    CloseHandle(file);
    return length < LONGEST_PATH ? length : 0;
}

bool system_leads_out(const char *folder, const char *path) {
    wide_path real_folder, real_path;
    size_t length = resolve(folder, &real_folder);
    if (length == 0 || resolve(path, &real_path) == 0) return false;

    // Only the path of a root ends with a separator.
    if (real_folder.text[length - 1] == L'\\') length--;
    return wcsncmp(real_path.text, real_folder.text, length) != 0 || real_path.text[length] != L'\\';
}

static uint64_t join_halves(DWORD high, DWORD low) { return (uint64_t)high << 32 | low; }

file_stamp system_stamp(const char *path) {
    wide_path wide;
    HANDLE file =
        CreateFileW(widen(path, &wide), 0, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) return (file_stamp){0};

    BY_HANDLE_FILE_INFORMATION info = {0};
    GetFileInformationByHandle(file, &info);
    CloseHandle(file);

    uint64_t ticks = join_halves(info.ftLastWriteTime.dwHighDateTime, info.ftLastWriteTime.dwLowDateTime);
    int64_t modified = (int64_t)((ticks - TICKS_BEFORE_1970) * NANOSECONDS_PER_TICK);
    return (file_stamp){.exists = true,
                        .is_folder = info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY,
                        .modified = modified,
                        .changed = modified,
                        .size = join_halves(info.nFileSizeHigh, info.nFileSizeLow),
                        .inode = join_halves(info.nFileIndexHigh, info.nFileIndexLow)};
}

skulk_status system_list_folder(const char *path, bool (*visit)(void *user, const char *name), void *user,
                                skulk_error *error) {
    wide_path wide;
    if (*widen(path, &wide)) wcscat(wide.text, L"\\*");

    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide.text, &entry);
    if (search == INVALID_HANDLE_VALUE && was_not_found())
        return error_set(error, SKULK_NOT_FOUND, "%s: no such folder", path);
    if (search == INVALID_HANDLE_VALUE) return fail_from_windows(error, path, "be listed");

    do {
        char name[LONGEST_PATH];
        if (!narrow(entry.cFileName, name)) continue;
        if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0) continue;
        if (!visit(user, name)) break;
    } while (FindNextFileW(search, &entry));

    FindClose(search);
    return SKULK_OK;
}

skulk_status system_make_folder(const char *path, skulk_error *error) {
    // A failure to make a folder above it shows when the last one is made.
    wide_path wide;
    for (wchar_t *at = widen(path, &wide); *at; at++) {
        wchar_t letter = *at;
        *at = 0;
        if (letter == L'/' || letter == L'\\') CreateDirectoryW(wide.text, NULL);
        *at = letter;
    }

    if (system_stamp(path).is_folder) return SKULK_OK;
    if (CreateDirectoryW(wide.text, NULL)) return SKULK_OK;
    return fail_from_windows(error, path, "be made");
}

char *system_executable(const skulk_allocator *memory) {
    wide_path wide;
    if (!GetModuleFileNameW(NULL, wide.text, LONGEST_PATH)) return NULL;

    char path[LONGEST_PATH];
    return narrow(wide.text, path) ? memory_copy_text(memory, path) : NULL;
}

// The arguments of `main` are in the user's code page, which may lack their letters. After a failure they
// stay.
void system_use_utf8(int *count, char ***words) {
    SetConsoleOutputCP(CP_UTF8);

    int wide_count;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &wide_count);
    char **narrowed = wide ? memory_zeroed(NULL, (size_t)wide_count + 1, sizeof *narrowed) : NULL;
    bool is_whole = narrowed != NULL;
    for (int i = 0; is_whole && i < wide_count; i++) {
        char word[LONGEST_PATH];
        narrowed[i] = narrow(wide[i], word) ? memory_copy_text(NULL, word) : NULL;
        is_whole = narrowed[i] != NULL;
    }
    LocalFree(wide);

    if (!is_whole) return;
    *count = wide_count;
    *words = narrowed;
}

bool system_stderr_is_terminal(void) { return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &(DWORD){0}); }

double system_seconds(void) {
    LARGE_INTEGER now;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart / (double)rate.QuadPart;
}

void system_sleep(double seconds) {
    if (seconds > 0 && seconds < LONGEST_SLEEP_SECONDS) Sleep((DWORD)(seconds * 1000));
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
    memory_free(NULL, host.previous);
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

system_thread *system_thread_start(const skulk_allocator *memory, void (*run)(void *context), void *context) {
    system_thread *thread = memory_zeroed(memory, 1, sizeof *thread);
    if (!thread) return NULL;

    thread->run = run;
    thread->context = context;
    thread->handle = CreateThread(NULL, 0, thread_main, thread, 0, NULL);
    if (thread->handle) return thread;

    memory_free(memory, thread);
    return NULL;
}

void system_thread_join(const skulk_allocator *memory, system_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    memory_free(memory, thread);
}

uint32_t system_core_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors > 1 ? (uint32_t)system.dwNumberOfProcessors : 1;
}

void system_thread_yield(void) { SwitchToThread(); }

// Both members are ready for use when zeroed.
struct system_monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE woken;
};

system_monitor *system_monitor_create(const skulk_allocator *memory) {
    return memory_zeroed(memory, 1, sizeof(system_monitor));
}

void system_monitor_destroy(const skulk_allocator *memory, system_monitor *monitor) {
    memory_free(memory, monitor);
}

void system_monitor_lock(system_monitor *monitor) { AcquireSRWLockExclusive(&monitor->lock); }
void system_monitor_unlock(system_monitor *monitor) { ReleaseSRWLockExclusive(&monitor->lock); }

void system_monitor_wait(system_monitor *monitor) {
    SleepConditionVariableSRW(&monitor->woken, &monitor->lock, INFINITE, 0);
}

void system_monitor_wake_all(system_monitor *monitor) { WakeAllConditionVariable(&monitor->woken); }

#endif
