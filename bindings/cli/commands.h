// The commands of `skulk`, each of which has a file in commands/. A command takes the words after its name,
// which it may change and reorder, and gives the exit status.
#ifndef SKULK_CLI_COMMANDS_H
#define SKULK_CLI_COMMANDS_H

#include "cli/arguments.h"

/// Plays a scene or a recording, and prints its events.
int command_run(int count, char **words);
/// Finds mistakes in behaviours, scenes and levels.
int command_check(int count, char **words);
/// Prints a behaviour's state diagram.
int command_graph(int count, char **words);
/// Prints the shortest path between two points.
int command_path(int count, char **words);
/// Stores a level in the baked format.
int command_bake(int count, char **words);
/// Serves an editor's debugger.
int command_dap(int count, char **words);
/// Starts a project.
int command_new(int count, char **words);

#endif
