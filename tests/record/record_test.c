// Recordings of hosts in C. The answer is always the game itself: its hashes, taken as it played.
#include "record/random_host.h"

#include "base/bytes.h"
#include "base/random.h"

#include <stdio.h>
#include <stdlib.h>

#define assert_ok(call) assert_int_equal((call), SKULK_OK)

enum { FRAMES = 80, KIB = 1024 };

static uint64_t hash_of(skulk_world *world) {
    uint64_t hash;
    assert_ok(skulk_world_hash(world, &hash));
    return hash;
}

static skulk_bytes take_recording(skulk_world *world) {
    skulk_bytes file;
    if (skulk_world_recording(world, &file) != SKULK_OK) test_fail("%s", skulk_world_error(world));
    return file;
}

static void record(skulk_world *world, double seconds, size_t memory_limit) {
    skulk_record_options options = {sizeof options, seconds, memory_limit};
    if (skulk_world_record(world, &options) != SKULK_OK) test_fail("%s", skulk_world_error(world));
}

static skulk_status try_to_open(skulk_bytes file, skulk_allocator allocator, skulk_replay **out,
                                skulk_error *error) {
    skulk_replay_options options = {sizeof options, allocator, skulk_scripts_restore};
    return skulk_replay_open(file.data, file.size, &options, out, error);
}

static skulk_replay *open_replay(skulk_bytes file) {
    skulk_replay *replay;
    skulk_error error;
    if (try_to_open(file, (skulk_allocator){0}, &replay, &error) != SKULK_OK) test_fail("%s", error.message);
    return replay;
}

static skulk_replay_view view_of(const skulk_replay *replay) {
    skulk_replay_view view;
    skulk_replay_view_init(&view);
    assert_ok(skulk_replay_read(replay, &view));
    return view;
}

static skulk_status play_to_end(skulk_replay *replay, skulk_error *error) {
    skulk_status status = SKULK_OK;
    while (status == SKULK_OK && !view_of(replay).is_over) {
        status = skulk_replay_step(replay, error);
        while (skulk_world_next_event(view_of(replay).world)) continue;
    }
    return status;
}

/// Takes the world's recording, and gives what its replay says once that has ended on the world's hash.
static skulk_replay_view assert_replays(skulk_world *world, uint64_t seed) {
    skulk_bytes file = take_recording(world);
    skulk_replay *replay = open_replay(file);
    skulk_error error;
    if (play_to_end(replay, &error) != SKULK_OK) test_fail("seed %d: %s", (int)seed, error.message);

    skulk_replay_view view = view_of(replay);
    assert_int_equal(hash_of(view.world), hash_of(world));
    assert_ok(skulk_replay_close(replay));
    skulk_bytes_free(&file);
    return view;
}

static void open_host(random_host *host) {
    random_host_open(host);
    if (!host->keeps_tracks || skulk_scripts_keeps_tracks(host->scripts)) return;

    // This build has the system's Lua.
    random_host_close(host);
    skip();
}

// Random hosts.

static void a_random_game_replays_to_its_hash(void **state) {
    for (uint64_t seed = 1; seed <= test_seed_count(24); seed++) {
        random_host host = {.seed = seed, .keeps_tracks = seed % 2, .watches = seed % 8 == 3};
        open_host(&host);
        if (host.keeps_tracks && seed % 4 == 1) random_host_play(&host, FRAMES / 2);

        record(host.world, 0, 0);
        random_host_play(&host, FRAMES);
        assert_int_equal(assert_replays(host.world, seed).steps, FRAMES);
        random_host_close(&host);
    }
    if (!TEST_IS_SANITIZED && random_host_find_untried_call())
        test_fail("%s", random_host_find_untried_call());
}

static void recording_changes_no_run(void **state) {
    for (uint64_t seed = 101; seed <= 100 + test_seed_count(3); seed++) {
        random_host plain = {.seed = seed, .keeps_tracks = true}, recorded = plain;
        open_host(&plain);
        open_host(&recorded);
        record(recorded.world, 0.3, 0);

        for (int frame = 0; frame < FRAMES; frame += 20) {
            random_host_play(&plain, 20);
            random_host_play(&recorded, 20);
            skulk_bytes file = take_recording(recorded.world);
            skulk_bytes_free(&file);
            assert_int_equal(hash_of(recorded.world), hash_of(plain.world));
        }
        random_host_close(&plain);
        random_host_close(&recorded);
    }
}

static void a_recording_can_keep_only_its_last_seconds(void **state) {
    const double kept = 0.5, longest_step = 0.325;
    for (uint64_t seed = 201; seed <= 200 + test_seed_count(3); seed++) {
        random_host host = {.seed = seed, .keeps_tracks = true, .watches = seed % 2};
        open_host(&host);
        record(host.world, kept, 0);
        random_host_play(&host, FRAMES / 2);

        for (int i = 0; i < 3; i++) {
            random_host_play(&host, FRAMES / 4);
            double length = assert_replays(host.world, seed).length;
            assert_true(length >= kept && length <= 2 * (kept + longest_step));
        }
        random_host_close(&host);
    }
}

static void a_replay_goes_back_and_forth_between_its_snapshots(void **state) {
    enum { SNAPSHOTS = 4, STEPS_APART = FRAMES / SNAPSHOTS };
    for (uint64_t seed = 301; seed <= 300 + test_seed_count(3); seed++) {
        random_host host = {.seed = seed, .keeps_tracks = true};
        open_host(&host);
        record(host.world, 0, 0);
        random_host_play(&host, FRAMES);
        skulk_bytes file = take_recording(host.world), snapshots[SNAPSHOTS];

        skulk_replay *replay = open_replay(file);
        for (int step = 0; step < FRAMES; step++) {
            if (step % STEPS_APART == 0)
                assert_ok(skulk_replay_snapshot(replay, &snapshots[step / STEPS_APART], NULL));
            assert_ok(skulk_replay_step(replay, NULL));
        }
        assert_int_equal(skulk_replay_step(replay, NULL), SKULK_LIMIT);

        for (int i = SNAPSHOTS; i-- > 0; skulk_bytes_free(&snapshots[i])) {
            skulk_error error;
            assert_ok(skulk_replay_go_to(replay, snapshots[i].data, snapshots[i].size, NULL));
            assert_int_equal(view_of(replay).step, i * STEPS_APART);
            if (play_to_end(replay, &error) != SKULK_OK) test_fail("seed %d: %s", (int)seed, error.message);
            assert_int_equal(hash_of(view_of(replay).world), hash_of(host.world));
        }
        assert_ok(skulk_replay_close(replay));
        skulk_bytes_free(&file);
        random_host_close(&host);
    }
}

// Small games.

typedef struct game {
    skulk_world *world;
    skulk_scripts *scripts;
    skulk_agent agent;
} game;

static game make_world_with(const skulk_world_options *options) {
    const skulk_vec corners[] = {{0, 0, 0}, {20, 0, 0}, {20, 20, 0}, {0, 20, 0}};
    skulk_level *level;
    assert_ok(skulk_level_create(NULL, &level, NULL));
    assert_ok(skulk_level_add_floor(level, (skulk_shape){corners, 4}, NULL));

    game game = {0};
    assert_ok(skulk_world_create(level, options, &game.world, NULL));
    skulk_level_destroy(level);
    return game;
}

static game make_world(skulk_allocator allocator) {
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.allocator = allocator;
    return make_world_with(&options);
}

/// Opens the scripts, and spawns an agent whose `run` has this body.
static void add_actor(game *game, bool keeps_tracks, bool is_trusted, const char *body) {
    skulk_scripts_options options;
    skulk_scripts_options_init(&options);
    options.keep_tracks = keeps_tracks;
    options.trusted = is_trusted;
    assert_ok(skulk_scripts_open(game->world, NULL, &options, &game->scripts));
    if (keeps_tracks && !skulk_scripts_keeps_tracks(game->scripts)) {
        skulk_world_destroy(game->world);
        skip();
    }

    char text[KIB];
    snprintf(text, sizeof text,
             "local skulk = require 'skulk' return skulk.behaviour { run = function(self) %s end }", body);
    assert_ok(skulk_scripts_add_source(game->scripts, "actor", text));

    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.at = (skulk_vec){5, 5, 0};
    spawn.behaviour = "actor";
    assert_ok(skulk_agent_spawn(game->world, &spawn, &game->agent));
}

static const char WANDERER[] = "while true do self:wander(5) end";

static void play_with_notes(const game *game, int steps) {
    for (int i = 0; i < steps; i++) {
        char note[200];
        snprintf(note, sizeof note, "%190.9f", skulk_world_time(game->world));
        skulk_agent_set(game->world, game->agent, "note", skulk_string(note));
        assert_ok(skulk_world_step(game->world, 1.0 / 60));
        while (skulk_world_next_event(game->world)) continue;
    }
}

static void scripts_may_be_opened_after_the_recording_has_begun(void **state) {
    game game = make_world((skulk_allocator){0});
    assert_ok(skulk_world_record(game.world, NULL));
    assert_int_equal(assert_replays(game.world, 0).steps, 0);

    assert_ok(skulk_world_step(game.world, 0.5));
    add_actor(&game, false, false, WANDERER);
    play_with_notes(&game, 30);
    assert_int_equal(assert_replays(game.world, 0).steps, 31);
    skulk_world_destroy(game.world);
}

static void what_needs_keep_tracks_is_refused_without_it(void **state) {
    game game = make_world((skulk_allocator){0});
    add_actor(&game, false, false, WANDERER);
    skulk_record_options last_minute = {sizeof last_minute, .seconds = 60};
    assert_int_equal(skulk_world_record(game.world, &last_minute), SKULK_UNSUPPORTED);
    assert_contains(skulk_world_error(game.world), "keep_tracks");

    // A refusal leaves the recording that there is.
    assert_ok(skulk_world_record(game.world, NULL));
    play_with_notes(&game, 1);
    assert_int_equal(skulk_world_record(game.world, NULL), SKULK_UNSUPPORTED);
    assert_contains(skulk_world_error(game.world),
                    "after the first step only if the scripts have keep_tracks");
    assert_int_equal(assert_replays(game.world, 0).steps, 1);

    skulk_bytes file;
    assert_ok(skulk_world_stop_recording(game.world));
    assert_int_equal(skulk_world_recording(game.world, &file), SKULK_INVALID);
    skulk_world_destroy(game.world);
}

static void a_behaviour_in_c_cannot_be_recorded(void **state) {
    game game = make_world((skulk_allocator){0});
    skulk_behaviour statue;
    skulk_behaviour_init(&statue);
    statue.root.name = "statue";

    skulk_bytes file;
    assert_ok(skulk_world_record(game.world, NULL));
    assert_ok(skulk_world_define(game.world, &statue, 1));
    assert_int_equal(skulk_world_recording(game.world, &file), SKULK_UNSUPPORTED);
    assert_contains(skulk_world_error(game.world), "behaviour in C");
    assert_int_equal(skulk_world_record(game.world, NULL), SKULK_UNSUPPORTED);
    assert_contains(skulk_world_error(game.world), "\"statue\" is written in C");
    skulk_world_destroy(game.world);
}

static void a_replay_is_never_trusted_and_names_the_step_at_which_it_diverges(void **state) {
    game game = make_world((skulk_allocator){0});
    add_actor(&game, false, true, "skulk.wait(10) self.has_files = io and 1 or 0");
    assert_ok(skulk_world_record(game.world, NULL));

    int step = 0;
    for (skulk_value seen = skulk_nil(); seen.kind == SKULK_NIL; step++) {
        assert_ok(skulk_world_step(game.world, 0.05));
        assert_ok(skulk_agent_get(game.world, game.agent, "has_files", &seen));
    }
    play_with_notes(&game, 5);

    skulk_bytes file = take_recording(game.world);
    skulk_replay *replay = open_replay(file);
    skulk_error error;
    char wanted[KIB];
    snprintf(wanted, sizeof wanted, "diverged at step %d of %d", step, step + 5);
    assert_int_equal(play_to_end(replay, &error), SKULK_BAD_DATA);
    assert_contains(error.message, wanted);

    skulk_replay_close(replay);
    skulk_bytes_free(&file);
    skulk_world_destroy(game.world);
}

static void an_action_that_the_host_never_read_is_dropped_in_the_replay_too(void **state) {
    game game = make_world((skulk_allocator){0});
    add_actor(&game, false, false,
              "self.result, self.why = self:act 'wave' self.dropped_at = self.world.time");
    assert_ok(skulk_world_record(game.world, NULL));

    // The queue holds 128 MiB. A recording holds the text once.
    enum { TEXT_BYTES = 4 << 20, STEPS = 36 };
    char *text = calloc(TEXT_BYTES, 1);
    memset(text, 'x', TEXT_BYTES - 1);
    for (int step = 0; step < STEPS; step++) {
        assert_ok(skulk_world_step(game.world, 0.01));
        assert_ok(skulk_agent_log(game.world, game.agent, text));
    }
    free(text);

    skulk_value why;
    assert_ok(skulk_agent_get(game.world, game.agent, "why", &why));
    assert_string_equal(why.as.string.text, "dropped");
    assert_replays(game.world, 0);
    skulk_world_destroy(game.world);
}

typedef struct rays {
    double lengths[64];
    int count;
} rays;

static bool note_ray(void *user, skulk_vec from, skulk_vec to) {
    rays *rays = user;
    if (rays->count < 64) rays->lengths[rays->count++] = hypot(to.x - from.x, to.y - from.y);
    return false;
}

// A recording holds its answers in the order of asking, so that order must not depend on the world's past.
static void the_hosts_sight_is_asked_about_the_nearest_first(void **state) {
    enum { PREY = 30 };
    rays rays = {.count = 0};
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.sight = note_ray;
    options.sight_user = &rays;
    game game = make_world_with(&options);
    add_actor(&game, false, false, "self.fov = 360 skulk.wait(skulk.when.sees('Prey', 30))");

    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.tag = "Prey";
    for (int i = 0; i < PREY; i++) {
        spawn.at = (skulk_vec){7 + i * 7 % 12, 1 + i * 11 % 18, 0};
        assert_ok(skulk_agent_spawn(game.world, &spawn, NULL));
    }

    while (rays.count < PREY && skulk_world_time(game.world) < 1)
        assert_ok(skulk_world_step(game.world, 0.01));
    assert_true(rays.count >= PREY);
    for (int i = 1; i < PREY; i++) assert_true(rays.lengths[i] >= rays.lengths[i - 1] - 1e-9);
    skulk_world_destroy(game.world);
}

// Memory.

typedef struct counted_heap {
    size_t used;
    bool refuses_large; ///< The recorder's tape is the only block of these games that grows so large.
} counted_heap;

static void *reallocate_counted(void *user, void *block, size_t size) {
    counted_heap *heap = user;
    max_align_t *header = block ? (max_align_t *)block - 1 : NULL;
    if (heap->refuses_large && size > 32 * KIB) return NULL;

    heap->used += size - (header ? *(size_t *)header : 0);
    if (size == 0) {
        free(header);
        return NULL;
    }
    header = realloc(header, sizeof *header + size);
    *(size_t *)header = size;
    return header + 1;
}

static void a_recording_stays_within_its_memory(void **state) {
    enum { LIMIT = 96 * KIB, STEPS = 1500 };
    counted_heap heap = {0};
    game game = make_world((skulk_allocator){reallocate_counted, &heap});
    add_actor(&game, true, false, WANDERER);

    // What stopping frees is what the recording held.
    for (int steps = STEPS / 5; steps <= STEPS; steps += STEPS / 5) {
        record(game.world, 0, LIMIT);
        play_with_notes(&game, steps);
        uint32_t kept = assert_replays(game.world, 0).steps;
        assert_true(kept > 100 && (kept < (uint32_t)steps || steps < STEPS / 2));

        size_t before = heap.used;
        assert_ok(skulk_world_stop_recording(game.world));
        assert_in_range(before - heap.used, LIMIT / 4, LIMIT);
    }

    char *large = calloc(LIMIT / 2, 1);
    skulk_record_options options = {sizeof options, .memory_limit = LIMIT};
    assert_ok(skulk_agent_set(game.world, game.agent, "map", skulk_string(memset(large, 'x', LIMIT / 3))));
    assert_int_equal(skulk_world_record(game.world, &options), SKULK_LIMIT);
    assert_contains(skulk_world_error(game.world), "memory_limit");
    free(large);
    skulk_world_destroy(game.world);
}

static void running_out_of_memory_ends_the_recording_and_not_the_game(void **state) {
    for (int keeps_only_end = 0; keeps_only_end <= 1; keeps_only_end++) {
        counted_heap heap = {0};
        game plain = make_world((skulk_allocator){0});
        game recorded = make_world((skulk_allocator){reallocate_counted, &heap});
        add_actor(&plain, true, false, WANDERER);
        add_actor(&recorded, true, false, WANDERER);
        record(recorded.world, keeps_only_end ? 60 : 0, 0);
        play_with_notes(&recorded, 10);

        // The call fails as it would have, since there is no such state.
        char name[40 * KIB] = "";
        heap.refuses_large = true;
        memset(name, 'x', sizeof name - 1);
        assert_int_equal(skulk_agent_go(recorded.world, recorded.agent, name), SKULK_NOT_FOUND);
        heap.refuses_large = false;

        skulk_bytes file;
        assert_int_equal(skulk_world_recording(recorded.world, &file), SKULK_NO_MEMORY);
        assert_contains(skulk_world_error(recorded.world), "given up: it has run out of memory");

        // One that keeps only its end begins again.
        play_with_notes(&recorded, 11);
        play_with_notes(&plain, 21);
        assert_int_equal(hash_of(recorded.world), hash_of(plain.world));
        if (keeps_only_end) assert_int_equal(assert_replays(recorded.world, 0).steps, 11);
        skulk_world_destroy(plain.world);
        skulk_world_destroy(recorded.world);
    }
}

// How many of so many requests to refuse, each in a run of its own.
static uint64_t count_tries(long requests) {
    return getenv("SKULK_TEST_THOROUGH") ? (uint64_t)requests : test_seed_count(45);
}

// Which request a try refuses, counting from 1. The tries are spread evenly.
static long request_of_try(uint64_t try, long requests) {
    return 1 + (long)((try - 1) * (uint64_t)requests / count_tries(requests));
}

// In each loop, the first run refuses nothing, and counts the requests.
static void any_allocation_may_fail_in_recording_and_in_replaying(void **state) {
    test_heap heap = {0};
    skulk_bytes file = {0};
    long requests = 0;
    for (uint64_t try = 0; try <= count_tries(requests); try++) {
        game game = make_world(test_heap_allocator(&heap));
        add_actor(&game, true, false, "while true do skulk.wait(0.1) self.luck = math.random() end");
        assert_ok(skulk_world_step(game.world, 0.01));

        long first = heap.requests;
        heap.fail_at = try == 0 ? 0 : first + request_of_try(try, requests);
        skulk_record_options options = {sizeof options, .seconds = 0.1};
        skulk_status status = skulk_world_record(game.world, &options);
        for (int step = 0; step < 4; step++) skulk_world_step(game.world, 0.05);

        skulk_bytes made = {0};
        if (status == SKULK_OK) status = skulk_world_recording(game.world, &made);
        assert_true(status == SKULK_OK || status == SKULK_NO_MEMORY);
        if (try == 0) requests = heap.requests - first;
        if (try == 0) file = (skulk_bytes){memcpy(malloc(made.size), made.data, made.size), made.size};
        heap.fail_at = 0;
        skulk_bytes_free(&made);
        skulk_world_destroy(game.world);
        assert_int_equal(heap.blocks, 0);
    }

    for (uint64_t try = 0; try <= count_tries(requests); try++) {
        heap = (test_heap){.fail_at = try == 0 ? 0 : request_of_try(try, requests)};
        skulk_replay *replay;
        skulk_status status = try_to_open(file, test_heap_allocator(&heap), &replay, NULL);
        if (status == SKULK_OK) status = play_to_end(replay, NULL);
        if (try == 0) assert_ok(status);
        if (try == 0) requests = heap.requests;
        assert_ok(skulk_replay_close(replay));
        assert_int_equal(heap.blocks, 0);
    }
    skulk_bytes_free(&file);
}

// Strangers.

static void a_damaged_recording_is_refused_and_a_forged_one_is_harmless(void **state) {
    random_host host = {.seed = 401};
    open_host(&host);
    record(host.world, 0, 0);
    random_host_play(&host, 15);
    skulk_bytes file = take_recording(host.world);
    random_host_close(&host);

    uint8_t *bytes = malloc(file.size);
    size_t checked = file.size - sizeof(uint64_t), refused = 0;
    for (uint64_t seed = 1; seed <= test_seed_count(45); seed++) {
        memcpy(bytes, file.data, file.size);
        size_t from_end = (size_t)(random_mix(seed) % (seed % 2 ? checked : checked / 3));
        bytes[checked - 1 - from_end] ^= (uint8_t)(1 << seed % 8);

        skulk_replay *replay;
        skulk_bytes forged = {bytes, file.size};
        assert_int_equal(try_to_open(forged, (skulk_allocator){0}, &replay, NULL), SKULK_BAD_DATA);

        uint64_t checksum = hash_bytes(bytes, checked);
        for (size_t i = 0; i < sizeof checksum; i++) bytes[checked + i] = (uint8_t)(checksum >> 8 * i);
        skulk_error error = {0};
        skulk_status status = try_to_open(forged, (skulk_allocator){0}, &replay, &error);
        if (status == SKULK_OK) status = play_to_end(replay, &error);
        if (status != SKULK_OK) assert_true(error.message[0] && ++refused);
        assert_ok(skulk_replay_close(replay));
    }
    assert_true(refused > 0);
    free(bytes);
    skulk_bytes_free(&file);
}

static void a_small_recording_cannot_fill_the_memory(void **state) {
    enum { TEXT_BYTES = 200 * KIB, COPIES = 50 };
    game game = make_world((skulk_allocator){0});
    add_actor(&game, false, false, "");
    assert_ok(skulk_world_record(game.world, NULL));

    char *text = memset(calloc(TEXT_BYTES + 1, 1), 'x', TEXT_BYTES);
    for (int i = 0; i < COPIES; i++) {
        char name[16];
        snprintf(name, sizeof name, "copy%d", i);
        assert_ok(skulk_agent_set(game.world, game.agent, name, skulk_string(text)));
    }
    free(text);
    skulk_bytes file = take_recording(game.world);
    assert_true(file.size < 2 * TEXT_BYTES);

    skulk_replay *replay;
    skulk_replay_options options = {sizeof options, {0}, skulk_scripts_restore, COPIES * TEXT_BYTES / 2};
    assert_ok(skulk_replay_open(file.data, file.size, &options, &replay, NULL));
    assert_int_equal(play_to_end(replay, NULL), SKULK_NO_MEMORY);
    assert_replays(game.world, 0);

    skulk_replay_close(replay);
    skulk_bytes_free(&file);
    skulk_world_destroy(game.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_random_game_replays_to_its_hash),
        cmocka_unit_test(recording_changes_no_run),
        cmocka_unit_test(a_recording_can_keep_only_its_last_seconds),
        cmocka_unit_test(a_replay_goes_back_and_forth_between_its_snapshots),
        cmocka_unit_test(scripts_may_be_opened_after_the_recording_has_begun),
        cmocka_unit_test(what_needs_keep_tracks_is_refused_without_it),
        cmocka_unit_test(a_behaviour_in_c_cannot_be_recorded),
        cmocka_unit_test(a_replay_is_never_trusted_and_names_the_step_at_which_it_diverges),
        cmocka_unit_test(an_action_that_the_host_never_read_is_dropped_in_the_replay_too),
        cmocka_unit_test(the_hosts_sight_is_asked_about_the_nearest_first),
        cmocka_unit_test(a_recording_stays_within_its_memory),
        cmocka_unit_test(running_out_of_memory_ends_the_recording_and_not_the_game),
        cmocka_unit_test(any_allocation_may_fail_in_recording_and_in_replaying),
        cmocka_unit_test(a_damaged_recording_is_refused_and_a_forged_one_is_harmless),
        cmocka_unit_test(a_small_recording_cannot_fill_the_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
