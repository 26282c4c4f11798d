// Standard output and standard error, for the command and the sandbox alike.
#ifndef SKULK_CLI_CONSOLE_H
#define SKULK_CLI_CONSOLE_H

#include "base/error.h"

/// The programs' exit statuses.
enum {
    EXIT_OK = 0,
    EXIT_FAULT = 1, ///< Something is wrong in the user's files, or the results could not be written.
    EXIT_USAGE = 2  ///< The command line is wrong.
};

/// Comes before all that a program does. `program` is its name in messages, and is not copied.
void console_begin(const char *program);
/// Comes after all that a program does. It gives `status`; or, if results were lost, says so and gives
/// EXIT_FAULT.
int console_end(int status);

/// Prints results on standard output. Escaping them is up to the caller.
void console_print(const char *format, ...) PRINTF_LIKE(1, 2);
/// Whether some results could not be written, as on a full disk.
bool console_has_failed(void);
/// Hands over what has been printed. False if console_has_failed.
bool console_flush(void);

/// Prints a message and a line break on standard error. It may hold users' text: no control character but a
/// line break or a tab reaches the terminal.
void console_say(const char *format, ...) PRINTF_LIKE(1, 2);
/// The same for a message about a fault. It gives EXIT_FAULT.
int console_fault(const char *message);

/// Shows a progress bar on standard error, if that is a terminal. The bar stays until `done` reaches 1, or
/// anything is printed.
void console_progress(const char *label, double done);

#endif
