// A save that is damaged under a good checksum. It is refused and changes nothing, or loads and plays on.
#include "fuzz/reading.h"

#include <stdlib.h>

// A little of everything that a save holds.
#define KEEPER                                                                                             \
    "local skulk = require 'skulk' return skulk.behaviour { start = 'A', on = { x = print }, states = {\n" \
    "A = { skulk.when.near('Player', 30, { claim = true }):go 'C', exit = function(self) local w = "       \
    "self.world\n"                                                                                         \
    "  local t = { w, w:add_obstacle(skulk.box(11, 11, 12, 12)), ('x'):rep(64), 0.5, true, w:spawn {} }\n" \
    "  t[t], t.s, t[self.position], self.t = self, t[3], 1, t; t[6]:remove() end },\n"                     \
    "B = { start = 'C', states = { C = { function(self) self:follow(self.target) end,\n"                   \
    "  function(self) while skulk.wait() do self:send('x', { self.t[6].id }) end end } } } } }"

static void must(bool holds) {
    if (!holds) abort();
}

static void play(skulk_world *world, int steps) {
    for (; steps > 0; steps--) must(skulk_world_step(world, 0.05) == SKULK_OK);
}

static skulk_world *make_world(void) {
    static skulk_scene *scene;
    must(skulk_scene_open("tests/fuzz/seeds/scene.lua", NULL, &scene, NULL) == SKULK_OK);
    must(skulk_scripts_add_source(skulk_scene_scripts(scene), "keeper", KEEPER) == SKULK_OK);
    skulk_world *world = skulk_scene_world(scene);
    skulk_agent jumper;
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.at = (skulk_vec){10, 4, 0};
    spawn.behaviour = "keeper";
    must(!skulk_agent_spawn(world, &spawn, NULL) && !skulk_world_agent(world, 3, &jumper) &&
         !skulk_agent_set_destination(world, jumper, (skulk_vec){22, 6, 0}));
    play(world, 10);
    for (const skulk_event *event; (event = skulk_world_next_event(world));)
        must(event->kind != SKULK_EVENT_ERROR);
    return world;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static skulk_world *world;
    static skulk_bytes save, again;
    if (!world) {
        world = make_world();
        must(skulk_world_save(world, &save) == SKULK_OK);
    }
    uint64_t before, after;
    must(skulk_world_hash(world, &before) == SKULK_OK);
    skulk_bytes file = fuzz_patch(save, data, size);
    if (skulk_world_load(world, file.data, file.size) == SKULK_OK) {
        play(world, 4);
        while (skulk_world_next_event(world)) continue;
        must(skulk_world_save(world, &again) == SKULK_OK);
        skulk_bytes_free(&again);
    } else {
        must(skulk_world_hash(world, &after) == SKULK_OK && after == before);
    }
    skulk_bytes_free(&file);
    return 0;
}
