#include "cli/commands.h"

#include "base/array.h"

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
    "\n"
    "`skulk COMMAND --help` lists a command's options; `skulk --version` the version.\n"
    "Exit status: 0, 1 for a fault in your files, 2 for wrong usage.\n";

static const struct {
    const char *name;
    int (*run)(int count, char **words);
} commands[] = {{"run", command_run},   {"check", command_check}, {"graph", command_graph},
                {"path", command_path}, {"bake", command_bake},   {"new", command_new}};

static int dispatch(int count, char **words) {
    const char *names[COUNT_OF(commands)];
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (count > 0 && strcmp(words[0], commands[i].name) == 0)
            return commands[i].run(count - 1, words + 1);
        names[i] = commands[i].name;
    }
    const usage_spec usage = {.program = "skulk", .help = help, .least = 1, .most = 1, .needs = "a command"};
    int status = EXIT_FINE, first = count > 0;
    if (!arguments_parse(&usage, &first, words, &status)) return status;
    const char *meant = skulk_suggest(words[0], names, COUNT_OF(names));
    if (meant) return complain_of_usage(&usage, "unknown command \"%s\" (did you mean %s?)", words[0], meant);
    return complain_of_usage(&usage, "unknown command \"%s\"", words[0]);
}

int main(int count, char **words) {
    console_begin("skulk");
    if (count < 2 || strcmp(words[1], "help") != 0) return console_end(dispatch(count - 1, words + 1));
    char option[] = "--help", *asked[] = {count > 2 ? words[2] : option, option};
    return console_end(dispatch(2, asked));
}
