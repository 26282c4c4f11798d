// `skulk check`: runs the linter, which is in lint/, on each file.
#include "cli/commands.h"

#include "cli/lint/lint.h"

#include <limits.h>

static const char help[] =
    "Usage: skulk check FILE...\n"
    "\n"
    "Finds mistakes in behaviours, scenes and levels without playing them, and prints each as\n"
    "file:line: message. It finds what would not load, unknown and unreachable states, misspelt\n"
    "keys, fields, methods and tags, a field that hides a method, undeclared names, waits where\n"
    "nothing can wait, and spawns off the floor. It also finds wrong options, senses and\n"
    "slots, and names that need a later edition. A folder stands for all the Lua files under it.\n"
    "\n"
    "The comment \"-- " ALLOW_COMMENT "\" keeps it quiet about a line.\n";

int command_check(int count, char **words) {
    const usage_spec usage = {
        .program = "skulk check",
        .help = help,
        .min_operands = 1,
        .max_operands = INT_MAX,
        .operands = "one file or more",
    };
    int status = EXIT_OK;
    if (!arguments_parse(&usage, &count, words, &status)) return status;

    findings findings = {0};
    for (int i = 0; i < count; i++) lint_path(&findings, words[i]);

    if (findings.count > 0) status = EXIT_FAULT;
    if (findings.is_out_of_memory) status = console_fault("skulk check: out of memory");
    findings_free(&findings);
    return status;
}
