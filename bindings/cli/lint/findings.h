// What `skulk check` has found.
#ifndef SKULK_CLI_LINT_FINDINGS_H
#define SKULK_CLI_LINT_FINDINGS_H

#include "base/error.h"
#include "cli/name_set.h"
#include "cli/source.h"

typedef struct findings {
    name_set printed;
    size_t made; ///< Repeats included.
} findings;

/// Prints a finding, unless it has been printed before.
void report_message(findings *found, const char *message);
/// Prints "file:line: message", unless a comment allows that line. `meant` may be NULL.
void report(findings *found, const lua_source *source, uint32_t line, const char *meant, const char *format,
            ...) PRINTF_LIKE(5, 6);

#endif
