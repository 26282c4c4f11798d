// Any text as a Lua file for `skulk check` and `skulk graph`, which read it with a scanner of their own.
#include "fuzz/reading.h"

#include "cli/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[] = "/tmp/skulk-fuzz-XXXXXX", path[sizeof folder + sizeof "/it.lua"];

static void clean_up(void) {
    remove(path);
    rmdir(folder);
}

static void set_up(void) {
    if (!mkdtemp(folder) || !freopen("/dev/null", "w", stdout)) abort();
    snprintf(path, sizeof path, "%s/it.lua", folder);
    atexit(clean_up);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!*path) set_up();
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0) abort();
    char *words[] = {path};
    int status = command_check(1, words);
    if (status != EXIT_OK && status != EXIT_FAULT) abort();
    if (status == EXIT_OK) command_graph(1, words);
    return 0;
}
