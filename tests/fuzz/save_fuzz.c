// A save that is damaged under a good checksum. It is refused and changes nothing, or loads and plays on.
#include "fuzz/reading.h"

#include <stdlib.h>

static void must(bool holds) {
    if (!holds) abort();
}

static void play(skulk_world *world, int steps) {
    for (; steps > 0; steps--) must(skulk_world_step(world, 0.05) == SKULK_OK);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static skulk_scene *scene;
    static skulk_bytes save;
    if (!scene) {
        skulk_vec crate[] = {{11, 11, 0}, {12, 11, 0}, {12, 12, 0}};
        must(skulk_scene_open("tests/fuzz/seeds/scene.lua", NULL, &scene, NULL) == SKULK_OK);
        must(skulk_obstacle_add(skulk_scene_world(scene), (skulk_shape){crate, 3}, NULL) == SKULK_OK);
        play(skulk_scene_world(scene), 30);
        while (skulk_world_next_event(skulk_scene_world(scene))) continue;
        play(skulk_scene_world(scene), 10);
        must(skulk_world_save(skulk_scene_world(scene), &save) == SKULK_OK);
    }
    skulk_world *world = skulk_scene_world(scene);
    uint64_t before, after;
    must(skulk_world_hash(world, &before) == SKULK_OK);
    skulk_bytes file = fuzz_patch(save, data, size);
    if (skulk_world_load(world, file.data, file.size) == SKULK_OK) {
        play(world, 4);
        while (skulk_world_next_event(world)) continue;
        must(skulk_world_load(world, save.data, save.size) == SKULK_OK);
    } else {
        must(skulk_world_hash(world, &after) == SKULK_OK && after == before);
    }
    skulk_bytes_free(&file);
    return 0;
}
