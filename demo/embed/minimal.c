// The smallest host. Build it with: cc minimal.c $(pkg-config --cflags --libs skulk)
#include <skulk/skulk.h>

#include <stdio.h>

static const char room[] = "height 3\nwidth 9\nmap\n.........\n....@....\n....@....\n";
static const char zombie[] = "local skulk = require 'skulk'\n"
                             "local when = skulk.when\n"
                             "return skulk.behaviour { start = 'Idle', states = {\n"
                             "  Idle = { when.near('Player', 10):go 'Chase' },\n"
                             "  Chase = { run = function(self) self:follow(self.target) end,\n"
                             "            when.within(1.5):go 'Attack' },\n"
                             "  Attack = { when.beyond(2):go 'Chase' } } }";

static skulk_status spawn(skulk_world *world, double x, const char *behaviour, const char *tag) {
    skulk_spawn agent;
    skulk_spawn_init(&agent);
    agent.at = (skulk_vec){x, 2.5, 0};
    agent.behaviour = behaviour;
    agent.tag = tag;
    return skulk_agent_spawn(world, &agent, NULL);
}

int main(void) {
    skulk_level *level = NULL;
    skulk_world *world = NULL;
    skulk_scripts *scripts;
    skulk_error error;
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.edition = 2;
    bool failed = skulk_level_read_memory("room.map", room, sizeof room - 1, NULL, &level, &error) ||
                  skulk_world_create(level, &options, &world, &error) ||
                  skulk_world_prepare_paths(world, 0) || skulk_scripts_open(world, NULL, NULL, &scripts) ||
                  skulk_scripts_add_source(scripts, "zombie", zombie) || spawn(world, 1, NULL, "Player") ||
                  spawn(world, 8, "zombie", NULL);
    for (int frame = 0; frame < 300 && !failed; frame++) {
        failed = skulk_world_step(world, 1.0 / 60);
        for (const skulk_event *event; (event = skulk_world_next_event(world));)
            if (event->kind == SKULK_EVENT_STATE)
                printf("%.2f s: %s -> %s\n", event->time, event->from ? event->from : "start", event->to);
    }
    if (failed) fprintf(stderr, "%s\n", world ? skulk_world_error(world) : error.message);
    skulk_world_destroy(world);
    skulk_level_destroy(level);
    return failed;
}
