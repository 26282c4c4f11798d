// The `skulk` program: finds the command that its first word names, and runs it.
#include "cli/commands.h"

#include "base/memory.h"
#include "platform/system.h"

#include <skulk/engine.h>

#include <string.h>

static const char help[] =
    "Usage: skulk COMMAND [ARGUMENTS]\n"
    "\n"
    "  run SCENE            play a scene or a recording, and print its events\n"
    "  check FILE...        find mistakes in behaviours, scenes and levels\n"
    "  graph BEHAVIOUR      print a state diagram\n"
    "  path LEVEL X,Y X,Y   find the shortest path\n"
    "  bake LEVEL -o FILE   store a level in the form that loads fastest\n"
    "  new FOLDER           start a project\n"
    "  dap                  serve an editor's debugger: breakpoints and stepping\n"
    "\n"
    "`skulk COMMAND --help` lists a command's options; `skulk --version` the version.\n"
    "Exit status: 0, 1 for a fault in your files, 2 for wrong usage.\n";

typedef struct command {
    const char *name;
    int (*run)(int count, char **words);
} command;

static const command commands[] = {
    {"run", command_run},   {"check", command_check}, {"graph", command_graph}, {"path", command_path},
    {"bake", command_bake}, {"new", command_new},     {"dap", command_dap},
};

/// Answers a first word that is no command: --help, --version, a mistake, or none at all.
static int answer_without_command(int count, char **words) {
    const usage_spec usage = {
        .program = "skulk", .help = help, .min_operands = 1, .max_operands = 1, .operands = "a command"};
    int status = EXIT_OK;
    if (count > 1) count = 1;
    if (!arguments_parse(&usage, &count, words, &status)) return status;

    const char *names[COUNT_OF(commands)];
    for (size_t i = 0; i < COUNT_OF(commands); i++) names[i] = commands[i].name;
    const char *suggestion = skulk_suggest(words[0], names, COUNT_OF(names));
    if (!suggestion) return usage_error(&usage, "unknown command \"%s\"", words[0]);
    return usage_error(&usage, "unknown command \"%s\" (did you mean %s?)", words[0], suggestion);
}

static int dispatch(int count, char **words) {
    for (size_t i = 0; count > 0 && i < COUNT_OF(commands); i++)
        if (strcmp(words[0], commands[i].name) == 0) return commands[i].run(count - 1, words + 1);
    return answer_without_command(count, words);
}

/// `skulk help COMMAND` means `skulk COMMAND --help`, and `skulk help` means `skulk --help`.
static int dispatch_help(int count, char **words) {
    char option[] = "--help";
    if (count == 0) return dispatch(1, (char *[]){option});
    return dispatch(2, (char *[]){words[0], option});
}

int main(int count, char **words) {
    system_use_utf8(&count, &words);
    console_begin("skulk");
    bool asks_for_help = count > 1 && strcmp(words[1], "help") == 0;
    int status = asks_for_help ? dispatch_help(count - 2, words + 2) : dispatch(count - 1, words + 1);
    return console_end(status);
}
