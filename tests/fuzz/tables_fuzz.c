// A `.skulk` file whose path tables are damaged under a good checksum.
#include "fuzz/reading.h"

#include <math.h>
#include <stdlib.h>

#define RADIUS 0.4
enum { QUERIES = 8 };

static void require(bool holds) {
    if (!holds) abort();
}

static void add_box(skulk_level *level, skulk_status (*add)(skulk_level *, skulk_shape, skulk_error *),
                    double x, double y, double size) {
    skulk_vec corners[] = {{x, y, 0}, {x + size, y, 0}, {x + size, y + size, 0}, {x, y + size, 0}};
    require(add(level, (skulk_shape){corners, 4}, NULL) == SKULK_OK);
}

/// A room with pillars and a one-way link, so that its tables have chains and both sides.
static skulk_bytes bake_sample(void) {
    skulk_level *level;
    require(skulk_level_create(NULL, &level, NULL) == SKULK_OK);
    add_box(level, skulk_level_add_floor, 0, 0, 12);
    for (int i = 0; i < 3; i++) add_box(level, skulk_level_add_wall, 2 + 3 * i, 2 + 2.5 * i, 1.5);
    skulk_link link = {.size = sizeof link, .from = {1, 1, 0}, .to = {11, 10, 0}, .cost = 2};
    require(skulk_level_add_link(level, &link, NULL) == SKULK_OK);

    skulk_bytes bytes;
    require(skulk_level_bake_prepared(level, (double[]){RADIUS}, 1, &bytes, NULL) == SKULK_OK);
    skulk_level_destroy(level);
    return bytes;
}

static void ask_paths(skulk_world *world) {
    skulk_vec crate[] = {{6, 1, 0}, {8, 1, 0}, {8, 3, 0}};
    for (int i = 0; i < QUERIES; i++) {
        if (i == QUERIES / 2) (void)skulk_obstacle_add(world, (skulk_shape){crate, 3}, NULL);

        skulk_path_options options = {.size = sizeof options, .radius = i % 2 * RADIUS};
        skulk_vec from;
        skulk_vec to;
        const skulk_path *path;
        if (skulk_world_random_point(world, 0, &from) != SKULK_OK) return;
        if (skulk_world_random_point(world, 0, &to) != SKULK_OK) return;
        if (skulk_world_path(world, from, to, &options, &path) == SKULK_OK) require(isfinite(path->length));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static skulk_bytes sample;
    if (!sample.data) sample = bake_sample();
    skulk_bytes file = fuzz_patch(sample, data, size);

    skulk_level *level;
    if (skulk_level_unbake(file.data, file.size, &fuzz_heap, &level, NULL) == SKULK_OK) {
        skulk_world_options options;
        skulk_world_options_init(&options);
        options.allocator = fuzz_heap;
        skulk_world *world = NULL;
        if (skulk_world_create(level, &options, &world, NULL) == SKULK_OK) ask_paths(world);
        skulk_world_destroy(world);
        skulk_level_destroy(level);
    }
    skulk_bytes_free(&file);
    return 0;
}
