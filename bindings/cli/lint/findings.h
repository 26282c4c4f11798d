// Prints what the linter finds, each finding once, and keeps count.
#ifndef SKULK_CLI_LINT_FINDINGS_H
#define SKULK_CLI_LINT_FINDINGS_H

#include "base/error.h"
#include "cli/lua_source.h"
#include "cli/name_set.h"

#include <skulk/readers.h>

/// A zeroed one is empty.
typedef struct findings {
    name_set printed;
    size_t count;          ///< Repeats included, and warnings not.
    bool is_out_of_memory; ///< Some check could not be finished.
    bool is_verbose;       ///< What a level's reader has made of each layer is printed too.
} findings;

/// Prints a message on one line, unless it has been printed before.
void report_message(findings *findings, const char *message);

/// Prints "file:line: message", unless a comment allows that line. A `line` of 0 is left out. If
/// `suggestion` is not NULL, the message ends by asking whether that was meant.
void report(findings *findings, const lua_source *source, uint32_t line, const char *suggestion,
            const char *format, ...) PRINTF_LIKE(5, 6);

/// The same for code that may well be right. A warning is printed, but is not counted.
void report_warning(findings *findings, const lua_source *source, uint32_t line, const char *format, ...)
    PRINTF_LIKE(4, 5);

/// Prints a note of a level's reader, which is not counted. `findings` is the `note_user` of its options.
void report_note(void *findings, skulk_note_kind kind, const char *message);

/// Frees a set that a check has used, and notes it if memory ran out while the set was filled.
void findings_release_set(findings *findings, name_set *set);

/// Frees what has been printed.
void findings_free(findings *findings);

#endif
