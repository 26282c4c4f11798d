// A save whose tracks are forged under a good checksum. It is refused and changes nothing, or loads and plays
// on.
//
// The first byte picks one of several moments. Each four after it change one byte of the sections that hold
// tracks.
#include "base/bytes.h"
#include "fuzz/reading.h"

#include <stdlib.h>

enum { MOMENT_COUNT = 24, STEPS_PER_MOMENT = 7, HEADER_SIZE = 12, CHECKSUM_SIZE = 8, CHANGE_SIZE = 4 };

typedef struct moment {
    skulk_bytes save;
    size_t first, end; // From the start of KEPT to the end of the file's sections.
} moment;

static void must(bool holds) {
    if (!holds) abort();
}

static void play(skulk_world *world, int steps) {
    for (; steps > 0; steps--) {
        for (const skulk_event *event; (event = skulk_world_next_event(world));)
            if (event->kind == SKULK_EVENT_ACTION && event->action % 2 == 0)
                skulk_world_finish(world, event->action, skulk_integer(1));
        must(skulk_world_step(world, 1.0 / 60) == SKULK_OK);
    }
}

static moment save_moment(skulk_world *world) {
    moment saved;
    must(skulk_world_save(world, &saved.save) == SKULK_OK);
    saved.end = saved.save.size - CHECKSUM_SIZE;

    reader in = {(const uint8_t *)saved.save.data + HEADER_SIZE, saved.end - HEADER_SIZE, false};
    while (memcmp(read_raw(&in, 4), "KEPT", 4) != 0) read_sized(&in);
    saved.first = saved.end - in.left;
    return saved;
}

// Most numbers in these sections are small, so half of the changes only add or take away a little.
static skulk_bytes forge(const moment *moment, const uint8_t *data, size_t size) {
    uint8_t *bytes = malloc(moment->save.size);
    memcpy(bytes, moment->save.data, moment->save.size);
    for (; size >= CHANGE_SIZE; data += CHANGE_SIZE, size -= CHANGE_SIZE) {
        uint8_t *changed =
            &bytes[moment->first + (size_t)(data[0] | data[1] << 8) % (moment->end - moment->first)];
        *changed = data[2] % 2 ? data[3] : (uint8_t)(*changed + data[3] % 7 - 3);
    }

    uint64_t checksum = hash_bytes(bytes, moment->end);
    for (int i = 0; i < CHECKSUM_SIZE; i++) bytes[moment->end + (size_t)i] = (uint8_t)(checksum >> 8 * i);
    return (skulk_bytes){.data = bytes, .size = moment->save.size};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static skulk_scene *scene;
    static moment moments[MOMENT_COUNT];
    if (!scene) {
        must(skulk_scene_open("tests/keep/scene.lua", NULL, &scene, NULL) == SKULK_OK);
        for (int i = 0; i < MOMENT_COUNT; i++) {
            play(skulk_scene_world(scene), STEPS_PER_MOMENT);
            moments[i] = save_moment(skulk_scene_world(scene));
        }
    }
    if (size == 0) return 0;

    skulk_world *world = skulk_scene_world(scene);
    skulk_bytes file = forge(&moments[data[0] % MOMENT_COUNT], data + 1, size - 1);
    uint64_t before, after;
    must(skulk_world_hash(world, &before) == SKULK_OK);

    if (skulk_world_load(world, file.data, file.size) == SKULK_OK) {
        play(world, STEPS_PER_MOMENT);
        skulk_bytes again = {0};
        skulk_world_save(world, &again);
        skulk_bytes_free(&again);
    } else {
        must(skulk_world_hash(world, &after) == SKULK_OK && after == before);
    }
    skulk_bytes_free(&file);
    return 0;
}
