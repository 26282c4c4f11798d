// The subcommands. Each takes the words after its name, and gives the exit status.
#ifndef SKULK_CLI_COMMANDS_H
#define SKULK_CLI_COMMANDS_H

#include "cli/arguments.h"

int command_run(int count, char **words);
int command_check(int count, char **words);
int command_graph(int count, char **words);
int command_path(int count, char **words);
int command_bake(int count, char **words);
int command_new(int count, char **words);

#endif
