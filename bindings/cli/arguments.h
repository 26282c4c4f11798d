// The command line, for the command and the sandbox alike.
#ifndef SKULK_CLI_ARGUMENTS_H
#define SKULK_CLI_ARGUMENTS_H

#include "cli/console.h"

/// An option. One of the pointers says what it takes, and gets it; `given` alone makes a switch.
typedef struct option_spec {
    const char *name, *short_name;
    bool *given;
    const char **text;
    double *number; ///< From `least` to `most`.
    double least, most;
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

/// Says what is wrong, with the synopsis, and gives EXIT_USAGE.
int complain_of_usage(const usage_spec *usage, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
