// Parses the command line, for the command and the sandbox alike.
#ifndef SKULK_CLI_ARGUMENTS_H
#define SKULK_CLI_ARGUMENTS_H

#include "cli/console.h"

/// An option. Whichever of `text`, `integer` and `number` is set says what value it takes, and gets that
/// value. With none of them, it is a switch.
typedef struct option_spec {
    const char *name;       ///< Such as "--output".
    const char *short_name; ///< Such as "-o"; or NULL.
    bool *given;            ///< Becomes true if the option is there. May be NULL.
    const char **text;      ///< Gets a pointer into the command line.
    int64_t *integer;
    double *number;
    double min, max; ///< The range of `number`.
} option_spec;

/// All that a program, or one of its commands, takes.
typedef struct usage_spec {
    const char *program; ///< Such as "skulk run".
    const char *help;    ///< Its first line is the synopsis.
    const option_spec *options;
    size_t option_count;
    int min_operands, max_operands;
    const char *operands; ///< What they are, in words, such as "a scene".
} usage_spec;

/// Fills the options, and moves the operands to the front of `words`, leaving their number in `count`. False
/// if the program is to end now with `status`: after --help or --version, or on wrong usage.
bool arguments_parse(const usage_spec *usage, int *count, char **words, int *status);

/// Says what is wrong, with the synopsis, and gives EXIT_USAGE.
int usage_error(const usage_spec *usage, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
