// `skulk check`: runs the linter, which is in lint/, on each file.
#include "cli/commands.h"

#include "cli/lint/lint.h"

#include <limits.h>

static const char help[] =
    "Usage: skulk check [--verbose] FILE...\n"
    "\n"
    "Finds mistakes in behaviours, scenes and levels without playing them, and prints each as\n"
    "file:line: message. It finds what would not load, unknown and unreachable states, misspelt\n"
    "keys, fields, methods and tags, a field that hides a method, undeclared names, waits where\n"
    "nothing can wait, and spawns off the floor. It also finds wrong options, senses and\n"
    "slots, and names that need a later edition. A folder stands for all the Lua files under it.\n"
    "\n"
    "  --verbose   list what became walls, pits, areas and links in each level, and why\n"
    "\n"
    "The comment \"-- " ALLOW_COMMENT "\" keeps it quiet about a line.\n";

int command_check(int count, char **words) {
    findings findings = {0};
    const option_spec options[] = {{"--verbose", .given = &findings.is_verbose}};
    const usage_spec usage = {
        .program = "skulk check",
        .help = help,
        .options = options,
        .option_count = COUNT_OF(options),
        .min_operands = 1,
        .max_operands = INT_MAX,
        .operands = "one file or more",
    };
    int status = EXIT_OK;
    if (!arguments_parse(&usage, &count, words, &status)) return status;

    for (int i = 0; i < count; i++) lint_path(&findings, words[i]);

    if (findings.count > 0) status = EXIT_FAULT;
    if (findings.is_out_of_memory) status = console_fault("skulk check: out of memory");
    findings_free(&findings);
    return status;
}
