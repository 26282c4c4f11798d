// Fails allocations all through the reloads, saves and loads of a world that has tracks of every kind.
#include "support/test.h"

#include <skulk/skulk.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_FILE_BYTES = 1 << 16 };

typedef struct game {
    test_heap heap;
    long refusals_left; // Lua asks again after one.
    int version;        // Of the scripts, whose last line is a comment with this number.
    skulk_scene *scene;
    skulk_world *world;
    skulk_bytes save;
} game;

static void *reallocate_or_refuse(void *user, void *block, size_t size) {
    game *game = user;
    if (game->heap.fail_at == game->heap.requests && --game->refusals_left > 0) game->heap.fail_at++;
    return test_heap_allocator(&game->heap).reallocate(&game->heap, block, size);
}

static skulk_status read_file(void *user, const char *path, skulk_bytes *out) {
    FILE *file = fopen(path, "rb");
    if (!file) return SKULK_NOT_FOUND;

    char *text = malloc(MOST_FILE_BYTES);
    size_t size = fread(text, 1, MOST_FILE_BYTES / 2, file);
    fclose(file);
    if (strstr(path, "scripts")) size += (size_t)sprintf(text + size, "-- %d", ((const game *)user)->version);
    *out = (skulk_bytes){.data = text, .size = size};
    return SKULK_OK;
}

static void play(const game *game, int steps) {
    for (; steps > 0; steps--) {
        assert_int_equal(skulk_world_step(game->world, 1.0 / 60), SKULK_OK);
        while (skulk_world_next_event(game->world)) continue;
    }
}

static uint64_t hash_of(const game *game) {
    uint64_t hash;
    assert_int_equal(skulk_world_hash(game->world, &hash), SKULK_OK);
    return hash;
}

static skulk_status save(game *game) {
    skulk_bytes bytes = {0};
    skulk_status status = skulk_world_save(game->world, &bytes);
    skulk_bytes_free(&bytes);
    return status;
}

static skulk_status load(game *game) {
    return skulk_world_load(game->world, game->save.data, game->save.size);
}

static skulk_status reload(game *game) {
    game->version++;
    return skulk_scripts_reload(skulk_scene_scripts(game->scene));
}

// A job that fails must leave the world as it was. Whatever happens, the world must play on.
static void fail_all_through(skulk_status (*job)(game *game)) {
    game game = {.heap.fail_at = -1};
    skulk_scene_options options;
    skulk_scene_options_init(&options);
    options.allocator = (skulk_allocator){reallocate_or_refuse, &game};
    options.files = (skulk_files){read_file, &game};
    assert_int_equal(skulk_scene_open("tests/keep/scene.lua", &options, &game.scene, NULL), SKULK_OK);
    game.world = skulk_scene_world(game.scene);
    if (!skulk_scripts_keeps_tracks(skulk_scene_scripts(game.scene))) {
        skulk_scene_close(game.scene);
        skip();
    }

    play(&game, 45);
    assert_int_equal(skulk_world_save(game.world, &game.save), SKULK_OK);
    long before = game.heap.requests;
    assert_int_equal(job(&game), SKULK_OK);
    long count = game.heap.requests - before;

    int failure_count = 0;
    long stride = getenv("SKULK_TEST_THOROUGH") ? 1 : count / 40 + 1;
    for (long at = 0; at < count; at += stride) {
        uint64_t hash = hash_of(&game);
        game.heap.fail_at = game.heap.requests + at;
        game.refusals_left = 2;
        skulk_status status = job(&game);
        game.heap.fail_at = -1;

        if (status != SKULK_OK) {
            assert_contains(skulk_world_error(game.world), "memory");
            assert_true(job == reload || hash_of(&game) == hash);
            failure_count++;
        }
        play(&game, 1);
    }
    assert_true(failure_count > 0);

    skulk_bytes_free(&game.save);
    skulk_scene_close(game.scene);
    assert_int_equal(game.heap.blocks, 0);
}

static void a_save_that_runs_out_of_memory_fails_cleanly(void **state) { fail_all_through(save); }
static void a_load_that_runs_out_of_memory_changes_nothing(void **state) { fail_all_through(load); }
static void a_reload_that_runs_out_of_memory_leaves_a_world_that_plays(void **state) {
    fail_all_through(reload);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_save_that_runs_out_of_memory_fails_cleanly),
        cmocka_unit_test(a_load_that_runs_out_of_memory_changes_nothing),
        cmocka_unit_test(a_reload_that_runs_out_of_memory_leaves_a_world_that_plays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
