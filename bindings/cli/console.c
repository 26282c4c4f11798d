// Writes to the standard streams, keeps a progress bar out of the way, and remembers a failed write.
#include "cli/console.h"

#include "cli/escape.h"
#include "platform/system.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

enum { BAR_WIDTH = 30 };

/// A process has one pair of streams, so this is global as they are.
static struct {
    const char *program;
    int write_errno; ///< Why standard output first failed; 0 if it has not.
    int bar_columns; ///< The width of the bar that is on the terminal; 0 if there is none.
} console;

static void erase_bar(void) {
    if (console.bar_columns > 0) fprintf(stderr, "\r%*s\r", console.bar_columns, "");
    console.bar_columns = 0;
}

static void note_write_failure(void) {
    if (ferror(stdout) && !console.write_errno) console.write_errno = errno ? errno : EIO;
}

void console_begin(const char *program) {
    console.program = program;
#ifdef SIGXFSZ
    // A file that outgrows the user's limit is then a failed write, which is cleaned up and reported.
    signal(SIGXFSZ, SIG_IGN);
#endif
}

int console_end(int status) {
    erase_bar();
    if (console_flush()) return status;

    console_say("%s: cannot write to standard output: %s", console.program, strerror(console.write_errno));
    return EXIT_FAULT;
}

void console_print(const char *format, ...) {
    erase_bar();

    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    note_write_failure();
}

bool console_has_failed(void) { return console.write_errno != 0; }

bool console_flush(void) {
    fflush(stdout);
    note_write_failure();
    return !console_has_failed();
}

void console_say(const char *format, ...) {
    text_buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&message, format, arguments);
    va_end(arguments);

    text_buffer escaped = {0};
    escape_text(&escaped, ESCAPE_LINES, text_string(&message));

    // Results go first, so that the two streams keep their order where they share a file.
    erase_bar();
    console_flush();
    fprintf(stderr, "%s\n", message.failed || escaped.failed ? "out of memory" : text_string(&escaped));

    text_free(&message);
    text_free(&escaped);
}

int console_fault(const char *message) {
    console_say("%s", message);
    return EXIT_FAULT;
}

void console_progress(const char *label, double done) {
    if (done >= 1) {
        erase_bar();
        return;
    }
    if (!system_stderr_is_terminal()) return;

    char bar[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++) bar[i] = i < done * BAR_WIDTH ? '#' : '.';
    int written = fprintf(stderr, "\r%s [%s] %3d%%", label, bar, (int)(done * 100));
    console.bar_columns = written - 1; // The carriage return takes no column.
}
