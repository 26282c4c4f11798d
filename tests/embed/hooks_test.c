// The host stays in charge: its callbacks cannot harm the world, its older structs work, and its hooks are
// used.
#include "embed/misuse.h"

#include "base/memory.h"

#include <stdlib.h>

static int callbacks;

static void assert_busy(skulk_status status) {
    assert_int_equal(status, SKULK_BUSY);
    assert_true(strlen(skulk_world_error(set.world)) > 0);
    skulk_engine_fail(set.world, &(skulk_error){.status = SKULK_INVALID});
}

static void try_what_is_unsafe(void) {
    skulk_behaviour guard;
    skulk_behaviour_init(&guard);
    guard.root = (skulk_state){
        .name = "guard", .states = &(skulk_state){.name = "New"}, .state_count = 1, .start = "New"};
    assert_busy(skulk_world_step(set.world, 0.01));
    assert_busy(skulk_world_save(set.world, &(skulk_bytes){0}));
    assert_busy(skulk_world_load(set.world, set.save.data, set.save.size));
    assert_busy(skulk_world_set_level(set.world, set.level));
    assert_busy(skulk_world_define(set.world, &guard, 1));
    if (set.scripts) assert_busy(skulk_scripts_reload(set.scripts));
    assert_busy(skulk_world_destroy(set.world));
    callbacks++;
}

static void from_code(skulk_call *call) { try_what_is_unsafe(); }
static void from_script(skulk_host_call *call) { try_what_is_unsafe(); }

static void a_behaviours_code_cannot_step_save_load_or_destroy_its_world(void **state) {
    misuse_begin();
    callbacks = 0;
    skulk_code code = {.function = from_code};
    skulk_rule rule = {.when = {.kind = SKULK_WHEN_TEST, .test = code}, .go = "Done"};
    misuse_play(
        (skulk_state){.enter = code, .tracks = &code, .track_count = 1, .rules = &rule, .rule_count = 1});
    assert_int_equal(callbacks, 3);
}

static void assert_done_or_refused(skulk_status status) {
    assert_true(status == SKULK_OK || status == SKULK_BUSY || status == SKULK_GONE);
}

/// Each of these would move or free what is being shown, if it were done carelessly.
static void meddle(void) {
    try_what_is_unsafe();
    if (callbacks > 1) return;
    skulk_spawn wish;
    skulk_spawn_init(&wish);
    wish.behaviour = "guard";
    for (int i = 0; i < 70; i++) {
        char name[] = {'a', (char)('a' + callbacks), (char)('0' + i), 0};
        wish.at = (skulk_vec){1 + i * 0.08, 4, 0};
        skulk_vec corners[] = {{i * 0.1, 6, 0}, {i * 0.1 + 0.05, 6, 0}, {i * 0.1, 6 + callbacks * 0.3, 0}},
                  point;
        assert_done_or_refused(skulk_agent_set(set.world, set.guard, name, skulk_string(name)));
        assert_done_or_refused(skulk_agent_spawn(set.world, &wish, NULL));
        if (i % 10 != 0) continue;
        assert_done_or_refused(skulk_obstacle_add(set.world, (skulk_shape){corners, 3}, NULL));
        assert_done_or_refused(skulk_world_snap(set.world, wish.at, 0.003 * i, &point));
    }
    assert_done_or_refused(skulk_agent_remove(set.world, set.guard));
}

static void on_field(void *user, const skulk_field_view *field) { meddle(); }
static void on_state(void *user, const skulk_state_view *view) { meddle(); }
static void on_shape(void *user, const skulk_vec *points, const skulk_mark *mark) { meddle(); }

static void a_visitor_or_a_renderer_cannot_pull_the_world_from_under_its_caller(void **state) {
    for (int way = 0; way < 4; way++) {
        misuse_begin();
        callbacks = 0;
        skulk_draw_options drawing;
        skulk_draw_options_init(&drawing);
        drawing.line = drawing.triangle = on_shape;
        drawing.parts = way == 2 ? SKULK_PARTS_OF_LEVEL : SKULK_PARTS_OF_AGENTS;
        assert_done_or_refused(way == 0   ? skulk_inspect_fields(set.world, set.guard, on_field, NULL)
                               : way == 1 ? skulk_inspect_states(set.world, "guard", on_state, NULL)
                                          : skulk_world_draw(set.world, &drawing));
        assert_true(callbacks > 0);
        assert_int_equal(skulk_world_step(set.world, 0.01), SKULK_OK);
    }
}

static skulk_agent spawn(skulk_world *world, double x, const char *behaviour) {
    skulk_spawn wish;
    skulk_spawn_init(&wish);
    wish.at = (skulk_vec){x, 2, 0};
    wish.behaviour = behaviour;
    skulk_agent agent;
    if (skulk_agent_spawn(world, &wish, &agent) != SKULK_OK) test_fail("%s", skulk_world_error(world));
    return agent;
}

static void a_host_function_cannot_either_while_a_file_loads_or_a_track_runs(void **state) {
    misuse_begin();
    callbacks = 0;
    assert_int_equal(skulk_scripts_open(set.world, NULL, NULL, &set.scripts), SKULK_OK);
    skulk_scripts_add_function(set.scripts, "poke", from_script, NULL);
    skulk_scripts_add_source(
        set.scripts, "poker",
        "local skulk = require 'skulk'; skulk.host.poke()\n"
        "return skulk.behaviour { start = 'A', states = { A = function() skulk.host.poke() end } }");
    spawn(set.world, 2, "poker");
    assert_int_equal(skulk_world_step(set.world, 0.01), SKULK_OK);
    assert_int_equal(callbacks, 2);
}

static bool meddling_sight(void *user, skulk_vec from, skulk_vec to) {
    try_what_is_unsafe();
    assert_busy(skulk_agent_remove(set.world, set.guard));
    return false;
}

static void the_hosts_sight_decides_and_cannot_change_the_world(void **state) {
    misuse_begin();
    callbacks = 0;
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.sight = meddling_sight;
    skulk_world_destroy(set.world);
    assert_int_equal(skulk_world_create(set.level, &options, &set.world, NULL), SKULK_OK);
    set.guard = spawn(set.world, 2, NULL);
    bool seen = true;
    assert_int_equal(skulk_agent_can_see(set.world, set.guard, spawn(set.world, 5, NULL), &seen), SKULK_OK);
    assert_true(!seen && callbacks == 1);
}

/// A copy of the first `size` bytes, with no room after them: ASan sees any use of a later field.
static void *older(const void *whole, size_t size) {
    static void *volatile last;
    free(last);
    last = memcpy(malloc(size), whole, size);
    memcpy(last, &size, sizeof size);
    return last;
}

#define OLDER(type, first_missing, ...) ((type *)older(&(type){__VA_ARGS__}, offsetof(type, first_missing)))

static void structs_of_an_older_smaller_size_work_with_defaults_for_the_rest(void **state) {
    skulk_level *level;
    assert_int_equal(
        skulk_level_create(OLDER(skulk_level_options, max_climb, .up = SKULK_UP_Y), &level, NULL), SKULK_OK);
    assert_int_equal(skulk_level_up(level), SKULK_UP_Y);
    assert_int_equal(skulk_level_add_link(level, OLDER(skulk_link, cost, .to.x = 1), NULL), SKULK_OK);
    skulk_level_destroy(level);
    assert_int_equal(
        skulk_level_read("tests/fuzz/seeds/obj/yard.obj", OLDER(skulk_read_options, up, 0), &set.level, NULL),
        SKULK_OK);
    assert_int_equal(
        skulk_world_create(set.level, OLDER(skulk_world_options, jobs, .seed = 5), &set.world, NULL),
        SKULK_OK);
    assert_int_equal(
        skulk_scripts_open(set.world, "demo/embed", OLDER(skulk_scripts_options, trusted, 0), NULL),
        SKULK_OK);

    skulk_agent agent;
    const skulk_path *path;
    skulk_vec from = {2, 0, 3}, to = {5, 0, 3};
    assert_int_equal(
        skulk_world_path(set.world, from, to, OLDER(skulk_path_options, costs, .radius = 1), &path),
        SKULK_OK);
    assert_close(path->length, 3, 1e-6);
    assert_int_equal(
        skulk_agent_spawn(
            set.world, OLDER(skulk_spawn, tag, .has_body = true, .at = from, .behaviour = "brute"), &agent),
        SKULK_OK);
    assert_int_equal(skulk_world_step(set.world, 0.01), SKULK_OK);
    assert_int_equal(skulk_agent_move(set.world, agent, OLDER(skulk_move, distance, .point = to)), SKULK_OK);
    skulk_agent_view *view = OLDER(skulk_agent_view, position, 0);
    assert_int_equal(skulk_agent_read(set.world, agent, view), SKULK_OK);
    assert_string_equal(view->state, "Idle");

    skulk_scene *scene;
    assert_int_equal(
        skulk_scene_open("demo/embed/yard.map", OLDER(skulk_scene_options, watch, 0), &scene, NULL),
        SKULK_OK);
    skulk_scene_close(scene);
}

static skulk_status read_packed(void *user, const char *path, skulk_bytes *out) {
    const char *files[][2] = {
        {"pak/cave.map", "height 1 width 4 map ...."},
        {"pak/scene.lua", "return { level = 'cave.map', scripts = 'ai', agents = { { at = { 1, 0.5 }, "
                          "behaviour = 'bat' } } }"},
        {"pak/ai/bat.lua", "return require('skulk').behaviour { start = 'A', states = { A = function(self)\n"
                           "  self.hoard = {}; for i = 1, 1000 do self.hoard[i] = {} end; print('hoard', "
                           "#self.hoard) end } }"}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (strcmp(path, files[i][0]) != 0) continue;
        *out = (skulk_bytes){.data = memory_copy_span(NULL, files[i][1], strlen(files[i][1])),
                             .size = strlen(files[i][1])};
        return SKULK_OK;
    }
    return SKULK_NOT_FOUND;
}

static void files_memory_and_logs_are_the_hosts_for_lua_too(void **state) {
    test_heap heap = {0};
    skulk_scene_options options;
    skulk_scene_options_init(&options);
    options.allocator = test_heap_allocator(&heap);
    options.files.read = read_packed;
    skulk_scene *scene;
    if (skulk_scene_open("pak/scene.lua", &options, &scene, &set.error) != SKULK_OK)
        test_fail("%s", set.error.message);
    long before = heap.blocks;
    assert_int_equal(skulk_world_step(skulk_scene_world(scene), 0.01), SKULK_OK);
    assert_true(heap.blocks > before + 500);
    const skulk_event *event;
    do event = skulk_world_next_event(skulk_scene_world(scene));
    while (event && event->kind != SKULK_EVENT_LOG);
    assert_contains(event ? event->message : "", "1000");
    skulk_scene_close(scene);
    assert_int_equal(heap.blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        misuse_test(a_behaviours_code_cannot_step_save_load_or_destroy_its_world),
        misuse_test(a_visitor_or_a_renderer_cannot_pull_the_world_from_under_its_caller),
        misuse_test(a_host_function_cannot_either_while_a_file_loads_or_a_track_runs),
        misuse_test(the_hosts_sight_decides_and_cannot_change_the_world),
        misuse_test(structs_of_an_older_smaller_size_work_with_defaults_for_the_rest),
        misuse_test(files_memory_and_logs_are_the_hosts_for_lua_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
