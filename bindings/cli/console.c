#include "cli/console.h"

#include "cli/quote.h"
#include "platform/system.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

enum { BAR_WIDTH = 30 };

static struct {
    const char *program;
    int failure;     ///< Why standard output first failed, as an errno; or 0.
    int bar_columns; ///< Of the bar that is on the terminal; or 0.
} console;

void console_begin(const char *program) {
    console.program = program;
#ifdef SIGXFSZ
    // A file that outgrows the user's limit is then a failed write, which is cleaned up and reported.
    signal(SIGXFSZ, SIG_IGN);
#endif
}

static void wipe_bar(void) {
    if (console.bar_columns > 0) fprintf(stderr, "\r%*s\r", console.bar_columns, "");
    console.bar_columns = 0;
}

static void note_failure(void) {
    if (ferror(stdout) && !console.failure) console.failure = errno ? errno : EIO;
}

int console_end(int status) {
    wipe_bar();
    if (console_flush()) return status;
    console_say("%s: cannot write to standard output: %s", console.program, strerror(console.failure));
    return EXIT_FAULT;
}

void console_print(const char *format, ...) {
    wipe_bar();
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    note_failure();
}

bool console_has_failed(void) { return console.failure != 0; }

bool console_flush(void) {
    fflush(stdout);
    note_failure();
    return !console_has_failed();
}

void console_say(const char *format, ...) {
    text_buffer given = {0}, safe = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&given, format, arguments);
    va_end(arguments);
    quote(&safe, QUOTE_LINES, text_string(&given));
    wipe_bar();
    console_flush();
    fprintf(stderr, "%s\n", given.failed || safe.failed ? "out of memory" : text_string(&safe));
    text_free(&given);
    text_free(&safe);
}

int complain(const char *message) {
    console_say("%s", message);
    return EXIT_FAULT;
}

void console_progress(void *user, double done) {
    if (done >= 1) wipe_bar();
    if (done >= 1 || !system_stderr_is_terminal()) return;
    char bar[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++) bar[i] = i < done * BAR_WIDTH ? '#' : '.';
    console.bar_columns = fprintf(stderr, "\r%s [%s] %3d%%", (const char *)user, bar, (int)(done * 100)) - 1;
}
