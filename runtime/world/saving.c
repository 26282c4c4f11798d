// The public calls that save, hash and load a world.
#include "save/save.h"
#include "world/world.h"

skulk_status skulk_world_save(skulk_world *world, skulk_bytes *out) {
    TRY(world_enter_idle(world, "save"));
    NEED(world, out);
    return save_write(world->brain, world->options.seed, out);
}

skulk_status skulk_world_hash(skulk_world *world, uint64_t *out) {
    TRY(world_enter_idle(world, "hash"));
    NEED(world, out);
    return save_hash(world->brain, world->options.seed, out);
}

skulk_status skulk_world_load(skulk_world *world, const void *data, size_t size) {
    RECORD(world, COMMAND_LOAD, .data = data, .size = size);
    TRY(world_enter_idle(world, "load"));
    NEED(world, data);

    TRY(save_load(world->brain, &world->options.seed, data, size));
    world->level_replacements++;
    return SKULK_OK;
}
