// Fails each allocation in turn, and all from each on, through opening a scene, spawning, stepping,
// reloading, saving and loading.
#include "support/test.h"

#include <limits.h>
#include <skulk/skulk.h>
#include <stdio.h>
#include <stdlib.h>

#define SCENE                                                                                     \
    "local box = require('skulk').box return { level = { floors = { box(0, 0, 20, 9) } },"        \
    "host = { echo = function(...) return ... end }, agents = { { at = { 9, 4 }, tag = 'Prey' }," \
    "{ behaviour = 'it', at = { 6, 4 }, bag = { 1, { 'two' } } } } }"

#define SCRIPT                                                                                               \
    "local skulk = require 'skulk' local wait, when = skulk.wait, skulk.when return skulk.behaviour {"       \
    "edition = 2, params = { notice = 5 }, on = { poke = function(self, data) self.got = data end }, start " \
    "= 'Idle',"                                                                                              \
    "states = { Idle = { when.near('Prey', 'notice', { claim = true }):held(0):go 'Busy' },"                 \
    "Busy = { exit = function(self) self:log 'out' end, run = function(self)"                                \
    "  self.bag[3] = skulk.host.echo({ self }); self:send('poke', { 'x' })"                                  \
    "  self.world:spawn { behaviour = 'it' }:remove()"                                                       \
    "  skulk.race(function() self:follow(self.target) end, function() self:act 'roar' end,"                  \
    "    function() self.world:request_path({ 1, 1 }, { 19, 8 }); wait(9) end,"                              \
    "    function() self:find_point { around = self.target, hidden_from = self.target }; wait(9) end,"       \
    "    function() self.world:random_point { around = self, within = 3, hidden_from = self }; wait(9) end," \
    "    function() wait(when.test(function() return self.got end)) end)"                                    \
    "  self:emit 'done' end } } }"

// Serves the scene and its one script. `user` points to whether the script has been edited.
static skulk_status read_file(void *user, const char *path, skulk_bytes *out) {
    const char *script = *(const bool *)user ? SCRIPT " -- edited" : SCRIPT;
    const char *text = strcmp(path, "scene.lua") == 0 ? SCENE : script;

    *out = (skulk_bytes){.data = malloc(strlen(text)), .size = strlen(text)};
    if (!out->data) return SKULK_NO_MEMORY;
    memcpy(out->data, text, out->size);
    return SKULK_OK;
}

static void expect_success_or_no_memory(skulk_status status, const char *message) {
    if (status != SKULK_OK && !strstr(message, "memory")) test_fail("status %d: %s", status, message);
}

// Plays the few steps that the script needs, and gives whether `agent` got to its end.
static bool plays_to_end(skulk_world *world, skulk_agent agent) {
    enum { STEPS = 4 };
    bool is_done = false;
    for (int step = 0; step < STEPS; step++) {
        expect_success_or_no_memory(skulk_world_step(world, 1.0 / 60), skulk_world_error(world));
        for (const skulk_event *event; (event = skulk_world_next_event(world));) {
            is_done |= event->kind == SKULK_EVENT_EMIT && event->agent.serial == agent.serial;
            if (event->kind == SKULK_EVENT_ERROR && !strstr(event->message, "dropped"))
                assert_contains(event->message, "memory");
        }
    }
    return is_done;
}

// Steps, reloads, saves and loads.
static void play(skulk_scene *scene, bool *is_edited) {
    skulk_world *world = skulk_scene_world(scene);
    plays_to_end(world, (skulk_agent){0});

    *is_edited = true;
    expect_success_or_no_memory(skulk_scripts_reload(skulk_scene_scripts(scene)), skulk_world_error(world));

    skulk_bytes save = {0};
    expect_success_or_no_memory(skulk_world_save(world, &save), skulk_world_error(world));
    if (save.data)
        expect_success_or_no_memory(skulk_world_load(world, save.data, save.size), skulk_world_error(world));
    skulk_bytes_free(&save);
}

static void expect_it_still_works(skulk_world *world) {
    const skulk_entry bag = {skulk_string("bag"), skulk_table(NULL, 0)};
    skulk_spawn spawn;
    skulk_agent agent;
    skulk_spawn_init(&spawn);
    spawn.at = (skulk_vec){18, 4, 0};
    spawn.tag = "Prey";
    assert_int_equal(skulk_agent_spawn(world, &spawn, NULL), SKULK_OK);

    spawn = (skulk_spawn){sizeof spawn, true, {16, 4, 0}, "it", NULL, &bag, 1};
    assert_int_equal(skulk_agent_spawn(world, &spawn, &agent), SKULK_OK);
    assert_true(plays_to_end(world, agent));
}

// Refuses `count` requests in a row, since Lua asks again after a refusal.
typedef struct failing_heap {
    test_heap heap;
    long count;
} failing_heap;

static void *reallocate_or_refuse(void *user, void *block, size_t size) {
    failing_heap *failing = user;
    if (failing->heap.fail_at == failing->heap.requests && --failing->count > 0) failing->heap.fail_at++;
    return test_heap_allocator(&failing->heap).reallocate(&failing->heap, block, size);
}

typedef struct request_counts {
    long opening; // Those that opening the scene made.
    long total;
} request_counts;

// Opens and plays the scene, with `count` requests refused from number `fail_at` on; -1 refuses none.
static request_counts run_with_failure(long fail_at, long count) {
    bool is_edited = false;
    failing_heap failing = {{.fail_at = fail_at}, count};
    skulk_scene_options options;
    skulk_scene_options_init(&options);
    options.allocator = (skulk_allocator){reallocate_or_refuse, &failing};
    options.files = (skulk_files){read_file, &is_edited};

    skulk_scene *scene;
    skulk_error error;
    skulk_status status = skulk_scene_open("scene.lua", &options, &scene, &error);
    expect_success_or_no_memory(status, error.message);
    request_counts counts = {.opening = failing.heap.requests};
    if (status == SKULK_OK) play(scene, &is_edited);
    counts.total = failing.heap.requests;

    // With memory back, the world must work, and then free all that it holds.
    failing.heap.fail_at = -1;
    if (status == SKULK_OK) expect_it_still_works(skulk_scene_world(scene));
    skulk_scene_close(scene);
    if (failing.heap.blocks != 0)
        test_fail("failing request %ld leaks %ld blocks", fail_at, failing.heap.blocks);
    return counts;
}

static void each_failed_allocation_gives_an_error_no_leak_and_a_world_that_works(void **state) {
    (void)state;
    request_counts counts = run_with_failure(-1, 0);
    assert_true(counts.total > counts.opening + 100);

    // Most requests are Lua's, in compiling, so a sample of them fails. SKULK_TEST_THOROUGH leaves none out.
    enum { OPENING_STRIDE = 29, PLAYING_STRIDE = 5, LASTING_FAILURE_STRIDE = 4 };
    bool is_thorough = getenv("SKULK_TEST_THOROUGH");
    for (long at = 1; at <= counts.total;) {
        run_with_failure(at, 2);
        if (is_thorough || at % LASTING_FAILURE_STRIDE == 0) run_with_failure(at, LONG_MAX);

        long stride = at < counts.opening ? OPENING_STRIDE : PLAYING_STRIDE;
        at += is_thorough ? 1 : stride;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_failed_allocation_gives_an_error_no_leak_and_a_world_that_works)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
