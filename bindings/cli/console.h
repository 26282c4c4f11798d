// Standard output and standard error, for the command and the sandbox alike.
#ifndef SKULK_CLI_CONSOLE_H
#define SKULK_CLI_CONSOLE_H

#include "base/error.h"

enum { EXIT_FINE = 0, EXIT_FAULT = 1, EXIT_USAGE = 2 };

/// These two stand around all that a program does. The second gives `status`, unless results were lost.
void console_begin(const char *program);
int console_end(int status);

/// Prints results. They are the caller's to quote.
void console_print(const char *format, ...) PRINTF_LIKE(1, 2);
/// Whether some of them could not be written, as on a full disk. console_end says so.
bool console_has_failed(void);
/// Hands over what has been printed. False if console_has_failed.
bool console_flush(void);

/// Prints a message and a line break on standard error. It may hold users' text: no control character but a
/// line break or a tab reaches the terminal.
void console_say(const char *format, ...) PRINTF_LIKE(1, 2);
/// The same for a fault in the user's files; gives EXIT_FAULT.
int complain(const char *message);

/// Shows a bar on standard error if that is a terminal, until `done` reaches 1 or anything is printed. `user`
/// is the label, so that this serves as a reader's `progress`.
void console_progress(void *user, double done);

#endif
