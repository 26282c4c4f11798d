// Any text as a behaviour, beside an innocent agent. It is refused or played, and if its world can be saved,
// that save gives one future.
#include "fuzz/reading.h"

#include <stdlib.h>
#include <string.h>

#define PRELUDE "local skulk = require 'skulk' local wait, when, tree = skulk.wait, skulk.when, skulk.tree "

static void must(bool holds) {
    if (!holds) abort();
}

static void echo(skulk_host_call *call) {
    if (call->count > 0) call->result = call->arguments[0];
}

static skulk_world *make_world(const char *text, skulk_scripts **scripts) {
    static skulk_level *level;
    const skulk_vec floor[] = {{0, 0, 0}, {12, 0, 0}, {12, 8, 0}, {6, 4, 0}, {0, 8, 0}};
    if (!level)
        must(!skulk_level_create(NULL, &level, NULL) &&
             !skulk_level_add_floor(level, (skulk_shape){floor, 5}, NULL));
    skulk_scripts_options options;
    skulk_scripts_options_init(&options);
    options.memory_limit = 8 << 20;
    options.agent_budget = options.step_budget = 20000;
    skulk_world *world;
    must(!skulk_world_create(level, NULL, &world, NULL) &&
         !skulk_scripts_open(world, NULL, &options, scripts) &&
         !skulk_scripts_add_source(*scripts, "it", text) &&
         !skulk_scripts_add_function(*scripts, "echo", echo, NULL));
    return world;
}

static bool spawn(skulk_world *world, const char *behaviour, const char *tag, double x) {
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.behaviour = behaviour;
    spawn.tag = tag;
    spawn.at = (skulk_vec){x, 2, 0};
    return skulk_agent_spawn(world, &spawn, NULL) == SKULK_OK;
}

// Gives the hash, or 0 after a guard that is not promised to repeat.
static uint64_t play(skulk_world *world) {
    bool repeats = true;
    uint64_t hash;
    for (int step = 0; step < 4; step++) {
        must(skulk_world_step(world, 0.05) == SKULK_OK);
        for (const skulk_event *event; (event = skulk_world_next_event(world));) {
            if (event->kind == SKULK_EVENT_ACTION) skulk_world_finish(world, event->action, event->data);
            if (event->kind == SKULK_EVENT_ERROR)
                repeats &= !strstr(event->message, "memory") && !strstr(event->message, "of time");
        }
    }
    must(skulk_world_hash(world, &hash) == SKULK_OK);
    return repeats ? hash : 0;
}

// A script can keep state where a load does not reach, or ask how much memory is in use.
static bool may_cheat(const char *text) {
    const char *const words[] = {"__mode", "collectgarbage", "rawset", "math", "string",   "table",
                                 "skulk.", "when",           "tree",   "utf8", "coroutine"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        for (const char *at = text; (at = strstr(at, words[i])); at++) {
            const char *after =
                at + strspn(at, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_. \t\r\n");
            if (i < 3 || !strchr("(\"'{", *after)) return true;
        }
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = calloc(sizeof PRELUDE + size, 1);
    must(text != NULL);
    memcpy(text, PRELUDE, sizeof PRELUDE - 1);
    memcpy(text + sizeof PRELUDE - 1, data, size);
    skulk_scripts *scripts;
    skulk_world *world = make_world(text, &scripts);
    skulk_bytes save = {0};
    if (spawn(world, NULL, "Player", 6) && spawn(world, "it", "Enemy", 3) && spawn(world, "it", NULL, 9)) {
        play(world);
        if (skulk_world_save(world, &save) == SKULK_OK &&
            skulk_world_load(world, save.data, save.size) == SKULK_OK) {
            uint64_t first = play(world);
            uint64_t second = skulk_world_load(world, save.data, save.size) == SKULK_OK ? play(world) : 0;
            must(first == second || first == 0 || second == 0 || may_cheat(text + sizeof PRELUDE - 1));
        }
        text[strlen(text) - 1] = ' ';
        skulk_scripts_add_source(scripts, "it", text);
        skulk_scripts_reload(scripts);
        play(world);
    }
    skulk_bytes_free(&save);
    skulk_world_destroy(world);
    free(text);
    return 0;
}
