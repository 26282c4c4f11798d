// The tables that an edited level gets during play: their paths, when they come, and that no run depends on
// how they were built.
#include "nav/navs.h"
#include "nav/painting.h"

#include "world/world.h"

#include <skulk/agent.h>
#include <stdlib.h>

#define RADIUS 0.3

/// So many make their radius a common one.
enum { WALKERS = 34 };

static nav *nav_of(const skulk_world *world) { return brain_nav(world->brain); }

static uint64_t hash_of(skulk_world *world) {
    uint64_t hash;
    assert_ok(skulk_world_hash(world, &hash));
    return hash;
}

static skulk_world *painted_world(painting *painting, random_stream *random, bool goes_beyond_grid) {
    painting_start(painting, random, goes_beyond_grid);
    skulk_world *world = into_world(painting_first_level(painting));
    for (int i = 0; i < 25; i++) assert_ok(painting_change(painting, world, random));
    return world;
}

// Paths.

/// Returns how many of the paths came from a table with no search.
static uint64_t compare_with_plain_search(nav *nav, random_stream *random) {
    uint64_t before = nav->statistics.bare_answers[PATH_BY_TABLE];
    for (int i = 0; i < 30; i++) {
        nav_query query = {.from = {random_floor_point(nav, random), NONE}, .radius = i % 2 * RADIUS};
        query.to = random_floor_point(nav, random);

        const nav_path *path = ask_nav(nav, query);
        const nav_path *wanted = ask_plain_search(nav, query);
        if (nav->obstacles.count == 0) assert_true(paths_are_identical(path, wanted));
        assert_int_equal(path->complete, wanted->complete);
        assert_close(path->cost, wanted->cost, 1e-4);
    }
    return nav->statistics.bare_answers[PATH_BY_TABLE] - before;
}

static void steps_give_an_edited_level_tables_whose_paths_are_those_of_a_search(void **state) {
    (void)state;
    uint64_t table_answers = 0;
    for (uint64_t seed = 1; seed <= test_seed_count(6); seed++) {
        random_stream random = {seed};
        painting painting;
        skulk_world *world = painted_world(&painting, &random, seed % 2 == 0);

        // Slanted floors, and on some levels a storey above the rest.
        polygon outline = random_polygon(&random, 2, false);
        assert_ok(skulk_world_add_floor(world, shape_of(&outline), NULL));
        if (seed % 3 == 0) assert_ok(skulk_world_add_floor(world, RAMP(2, 3, 0, 15, 6, 4), NULL));
        for (size_t i = 0; seed % 4 != 0 && i < painting.stroke_count; i++)
            if (painting.strokes[i].kind == STROKE_OBSTACLE)
                assert_ok(skulk_obstacle_remove(world, painting.strokes[i].obstacle));

        assert_int_equal(compare_with_plain_search(nav_of(world), &random), 0);
        assert_ok(skulk_world_step(world, 2));
        table_answers += compare_with_plain_search(nav_of(world), &random);
        skulk_world_destroy(world);
    }
    assert_true(table_answers > 20);
}

static void chunks_in_an_empty_room_get_tables_too(void **state) {
    (void)state;
    skulk_level *room = new_level();
    assert_ok(skulk_level_set_bounds(room, AT(-1000, -1000), AT(1000, 1000), NULL));
    skulk_world *world = into_world(room);

    skulk_piece *piece;
    skulk_level *rooms = rooms_level(4);
    assert_ok(skulk_piece_create(rooms, NULL, &piece, NULL));
    for (int i = 0; i < 3; i++)
        assert_ok(skulk_world_add_piece(world, piece, AT3(28 * i, 0.37 * i, 0), NULL));
    skulk_piece_destroy(piece);
    skulk_level_destroy(rooms);

    assert_ok(skulk_world_prepare_paths(world, RADIUS));
    assert_true(compare_with_plain_search(nav_of(world), &(random_stream){1}) > 20);
    skulk_world_destroy(world);
}

// The schedule.

static void dig_and_wait(skulk_world *world, int cell, double seconds) {
    assert_ok(skulk_world_set_cell(world, cell, 0, SKULK_CELL_PIT));
    assert_ok(skulk_world_step(world, seconds));
}

static void edits_that_keep_coming_start_no_tables(void **state) {
    (void)state;
    skulk_level *level = new_level();
    add_grid(level, 12, "........................");
    skulk_world *world = into_world(level);

    for (int cell = 0; cell < 10; cell++) {
        dig_and_wait(world, cell, 0.2);
        assert_null(edited_tables_find(nav_of(world), 0));
    }

    assert_ok(skulk_world_step(world, 0.5));
    assert_true(nav_edited_bounds_are_due(nav_of(world), 0));
    dig_and_wait(world, 10, 0);
    assert_false(nav_edited_labels_are_due(nav_of(world), 0));
    skulk_world_destroy(world);
}

static void a_rollback_across_an_edit_finds_the_tables_still_there(void **state) {
    (void)state;
    skulk_level *level = new_level();
    add_grid(level, 12, "........................");
    skulk_world *world = into_world(level);
    dig_and_wait(world, 3, 1);
    const edited_mesh *before = edited_tables_find(nav_of(world), 0);
    assert_non_null(before);

    skulk_bytes save;
    assert_ok(skulk_world_save(world, &save));
    dig_and_wait(world, 5, 0.15);
    assert_ok(skulk_world_load(world, save.data, save.size));
    assert_ptr_equal(edited_tables_find(nav_of(world), 0), before);

    skulk_bytes_free(&save);
    skulk_world_destroy(world);
}

// Runs.

static void spawn_walkers(skulk_world *world) {
    for (int i = 0; i < WALKERS; i++) {
        skulk_entry radius = {skulk_string("radius"), skulk_number(RADIUS)};
        skulk_spawn spawn;
        skulk_spawn_init(&spawn);
        spawn.has_body = true;
        spawn.at = random_point(world, 0);
        spawn.fields = &radius;
        spawn.field_count = 1;

        skulk_agent walker;
        assert_ok(skulk_agent_spawn(world, &spawn, &walker));
    }
}

/// An edit comes now and then, and an order in every step. Most steps are so short that a job, or the
/// building of a table, lasts for many.
static void play_step(skulk_world *world, const painting *painting, uint64_t seed, int step) {
    enum { STEPS_PER_EDIT = 60 };
    random_stream random = {seed * 1000 + (uint64_t)step};
    if (step % STEPS_PER_EDIT == 0) {
        skulk_vec at = painting_random_point(painting, &random);
        assert_ok(skulk_world_add_floor(
            world, BOX(0.5 * at.x + 4, 0.5 * at.y + 4, 0.5 * at.x + 7, 0.5 * at.y + 5), NULL));
    }

    skulk_agent walker;
    assert_ok(skulk_world_agent(world, 1 + random_bits(&random) % WALKERS, &walker));
    assert_ok(skulk_agent_set_destination(world, walker, painting_random_point(painting, &random)));

    int age = step % STEPS_PER_EDIT;
    assert_ok(skulk_world_step(world, age == 5 ? 0.25 : age > 5 && age < 45 ? 0.008 : 0.0005));
}

static skulk_world *reopen(skulk_world *world, const painting *painting) {
    skulk_bytes save;
    skulk_world *loaded = into_world(painting_first_level(painting));
    assert_ok(skulk_world_save(world, &save));
    assert_ok(skulk_world_load(loaded, save.data, save.size));
    skulk_bytes_free(&save);
    skulk_world_destroy(world);
    return loaded;
}

static void a_run_is_the_same_whether_its_tables_come_early_or_are_lost(void **state) {
    (void)state;
    int building_steps = 0;
    int guided_steps = 0;
    for (uint64_t seed = 1; seed <= test_seed_count(3); seed++) {
        enum { PLAIN, PREPARED, REOPENED, WORLDS };
        static painting painting;
        skulk_world *worlds[WORLDS];
        for (int i = 0; i < WORLDS; i++) {
            worlds[i] = painted_world(&painting, &(random_stream){seed}, seed % 3 == 0);
            spawn_walkers(worlds[i]);
        }

        for (int step = 0; step < 125; step++) {
            for (int i = 0; i < WORLDS; i++) play_step(worlds[i], &painting, seed, step);
            assert_ok(skulk_world_prepare_paths(worlds[PREPARED], RADIUS));
            if (step % 12 == (int)(seed % 12)) worlds[REOPENED] = reopen(worlds[REOPENED], &painting);

            assert_int_equal(hash_of(worlds[PREPARED]), hash_of(worlds[PLAIN]));
            assert_int_equal(hash_of(worlds[REOPENED]), hash_of(worlds[PLAIN]));
            building_steps += nav_expects_edited_tables(nav_of(worlds[PLAIN]));
            guided_steps += nav_edited_bounds_are_due(nav_of(worlds[PLAIN]), RADIUS);
        }

        for (int i = 0; i < WORLDS; i++) skulk_world_destroy(worlds[i]);
    }
    assert_true(building_steps > 10 && guided_steps > 10);
}

/// A level of so many rooms has more leaves than a step copies to the planner.
static void a_search_after_many_edits_at_once_sees_them_all(void **state) {
    (void)state;
    enum { ROOMS = 20, ROOM_SIDE = 8 };
    skulk_world *world = into_world(rooms_level(ROOMS));
    random_stream random = {1};
    for (int round = 0; round < 4; round++) {
        skulk_request request;
        const skulk_path *path = NULL;
        skulk_vec from = random_point(world, 0);
        skulk_vec to = random_point(world, 0);
        assert_ok(skulk_world_request_path(world, from, to, NULL, &request));
        while (!path) {
            assert_ok(skulk_world_step(world, 0.02));
            assert_ok(skulk_request_poll(world, request, &path));
        }

        double length = path->length;
        assert_close(length, find_path(world, from, to, 0)->length, 1e-4);

        for (int i = 0; i < 60; i++) {
            double x = random_between(&random, 0, ROOM_SIDE * (ROOMS - 2));
            double y = random_between(&random, 0, ROOM_SIDE * (ROOMS - 2));
            assert_ok(skulk_world_add_floor(world, BOX(x, y, x + 9, y + 9), NULL));
        }
        for (int i = 0; i <= round; i++) assert_ok(skulk_world_step(world, 0.02));
    }
    skulk_world_destroy(world);
}

// Failures.

static void tables_that_run_out_of_memory_are_built_later(void **state) {
    (void)state;
    test_heap heap = {0};
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.allocator = test_heap_allocator(&heap);

    skulk_world *world;
    skulk_level *level = rooms_level(2);
    assert_ok(skulk_world_create(level, &options, &world, NULL));
    skulk_level_destroy(level);
    assert_ok(skulk_world_prepare_paths(world, RADIUS));

    int failure_count = 0;
    bool is_thorough = getenv("SKULK_TEST_THOROUGH");
    for (long failing = 1; failing < 1000; failing += is_thorough ? 1 : 1 + failing / 8) {
        skulk_edit hole;
        assert_ok(skulk_world_add_floor(world, BOX(6, 1, 10, 3), &hole));
        heap.fail_at = heap.requests + failing;
        failure_count += skulk_world_step(world, 1) == SKULK_NO_MEMORY;
        heap.fail_at = 0;

        assert_ok(skulk_world_step(world, 1));
        assert_true(nav_edited_bounds_are_due(nav_of(world), 0));
        assert_true(edited_mesh_is_finished(edited_tables_find(nav_of(world), RADIUS)));
        assert_close(path_length(world, AT(4, 2), AT(12, 2), RADIUS), 8, 1e-6);
        assert_ok(skulk_edit_remove(world, hole));
    }
    assert_true(failure_count > 10);

    skulk_world_destroy(world);
    assert_int_equal(heap.blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_give_an_edited_level_tables_whose_paths_are_those_of_a_search),
        cmocka_unit_test(chunks_in_an_empty_room_get_tables_too),
        cmocka_unit_test(edits_that_keep_coming_start_no_tables),
        cmocka_unit_test(a_rollback_across_an_edit_finds_the_tables_still_there),
        cmocka_unit_test(a_run_is_the_same_whether_its_tables_come_early_or_are_lost),
        cmocka_unit_test(a_search_after_many_edits_at_once_sees_them_all),
        cmocka_unit_test(tables_that_run_out_of_memory_are_built_later),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
