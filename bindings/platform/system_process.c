// The calls of process.h, for POSIX and for Windows.
#define _XOPEN_SOURCE 700

#include "platform/process.h"

#include "base/memory.h"
#include "platform/system.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_FOLDER = 4096, LARGEST_TRANSFER = 1 << 20 };

// The file descriptors of the standard streams.
enum { STANDARD_INPUT = 0, STANDARD_OUTPUT = 1, STANDARD_ERROR = 2 };

// A process has one standard output, so this is global as that is.
static int reserved_output = STANDARD_OUTPUT;

static unsigned transfer_size(size_t size) {
    return size < LARGEST_TRANSFER ? (unsigned)size : LARGEST_TRANSFER;
}

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <windows.h>

static bool get_folder(char folder[LONGEST_FOLDER]) {
    wchar_t wide[LONGEST_FOLDER];
    DWORD length = GetCurrentDirectoryW(LONGEST_FOLDER, wide);
    if (length == 0 || length >= LONGEST_FOLDER) return false;
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, folder, LONGEST_FOLDER, NULL, NULL) > 0;
}

// A pipe cannot be waited for, only asked. What cannot be asked is a file, or has ended, and needs no wait.
static bool await_input(double seconds) {
    double deadline = system_seconds() + seconds;
    DWORD waiting = 0;
    while (PeekNamedPipe(GetStdHandle(STD_INPUT_HANDLE), NULL, 0, NULL, &waiting, NULL) && waiting == 0) {
        if (system_seconds() >= deadline) return false;
        Sleep(1);
    }
    return true;
}

bool process_read_input(void *data, size_t capacity, double seconds, size_t *size) {
    *size = 0;
    if (!await_input(seconds)) return true;

    DWORD count = 0;
    bool is_read = ReadFile(GetStdHandle(STD_INPUT_HANDLE), data, transfer_size(capacity), &count, NULL);
    *size = count;
    return is_read && count > 0;
}

void process_reserve_output(void) {
    fflush(stdout);
    reserved_output = _dup(STANDARD_OUTPUT);
    _setmode(reserved_output, _O_BINARY);
    _dup2(STANDARD_ERROR, STANDARD_OUTPUT);
}

// Gives how many bytes it has written, or -1 for a failure.
static long write_some(const char *data, size_t size) {
    return _write(reserved_output, data, transfer_size(size));
}

#else

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

enum { MILLISECONDS_PER_SECOND = 1000 };

static bool get_folder(char folder[LONGEST_FOLDER]) { return getcwd(folder, LONGEST_FOLDER) != NULL; }

bool process_read_input(void *data, size_t capacity, double seconds, size_t *size) {
    *size = 0;
    struct pollfd input = {.fd = STANDARD_INPUT, .events = POLLIN};
    if (poll(&input, 1, seconds > 0 ? (int)(seconds * MILLISECONDS_PER_SECOND) + 1 : 0) <= 0) return true;

    ssize_t count = read(STANDARD_INPUT, data, transfer_size(capacity));
    if (count < 0) return errno == EINTR || errno == EAGAIN;
    *size = (size_t)count;
    return count > 0;
}

void process_reserve_output(void) {
    fflush(stdout);
    reserved_output = fcntl(STANDARD_OUTPUT, F_DUPFD_CLOEXEC, STANDARD_ERROR + 1);
    dup2(STANDARD_ERROR, STANDARD_OUTPUT);
    signal(SIGPIPE, SIG_IGN);
}

// Gives how many bytes it has written, or -1 for a failure.
static long write_some(const char *data, size_t size) {
    ssize_t count = write(reserved_output, data, transfer_size(size));
    if (count >= 0 || (errno != EINTR && errno != EAGAIN)) return count;

    poll(&(struct pollfd){.fd = reserved_output, .events = POLLOUT}, 1, MILLISECONDS_PER_SECOND);
    return 0;
}

#endif

bool process_write_output(const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        long count = write_some((const char *)data + done, size - done);
        if (count < 0) return false;
        done += (size_t)count;
    }
    return true;
}

char *process_full_path(const skulk_allocator *memory, const char *path) {
    char folder[LONGEST_FOLDER];
    char *full = file_join(memory, get_folder(folder) ? folder : "", path);
    if (!full) return NULL;

    for (char *at = full; *at; at++)
        if (*at == SYSTEM_SEPARATOR) *at = '/';
    file_tidy(full);

    size_t length = strlen(full);
    if (length > 1 && full[length - 1] == '/') full[length - 1] = '\0';
    return full;
}
