// The command line, for the command and the sandbox alike.
#ifndef SKULK_CLI_ARGUMENTS_H
#define SKULK_CLI_ARGUMENTS_H

#include "platform/fail.h"

enum { EXIT_FINE = 0, EXIT_FAULT = 1, EXIT_USAGE = 2 };

/// An option. One of the pointers says what it takes, and gets it; `given` alone makes a switch.
typedef struct option_spec {
    const char *name, *short_name;
    bool *given;
    const char **text;
    double *number; ///< From 0 to `most`.
    double most;
    int64_t *integer;
} option_spec;

typedef struct usage_spec {
    const char *program; ///< Such as "skulk run".
    const char *help;    ///< Its first line is the synopsis.
    const option_spec *options;
    size_t option_count;
    int least, most;   ///< How many operands it takes.
    const char *needs; ///< What the operands are, in words.
} usage_spec;

/// Fills the options, and moves the operands to the front of `words`, leaving their number in `count`. False
/// if the program is to end now with `status`: after --help or --version, or on wrong usage.
bool arguments_parse(const usage_spec *usage, int *count, char **words, int *status);

/// Each prints a message and gives the exit status that goes with it.
int complain_of_usage(const usage_spec *usage, const char *format, ...) PRINTF_LIKE(2, 3);
int complain(const char *message);

/// Shows a bar on standard error if that is a terminal, and wipes it when `done` reaches 1. `user` is the
/// label, so that this serves as a reader's `progress`.
void show_progress(void *user, double done);

#endif
