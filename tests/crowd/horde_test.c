// What a great many walkers cost in memory, and that what they share to save it does not show.
#include "support/counting.h"
#include "support/crowds.h"
#include "support/test.h"

/// A field of pillars, which every walker has to cross.
static crowd_scene make_field(int count) {
    enum { SIDE = 120, COLUMNS = 50 };
    crowd_scene scene = crowd_scene_blank("pillars", SIDE, SIDE);
    crowd_scene_fill(&scene, 0, 0, SIDE, SIDE, SKULK_CELL_FLOOR);
    for (int y = 2; y < SIDE - 8; y += 12) crowd_scene_fill(&scene, 60, y, 62, y + 8, SKULK_CELL_WALL);

    for (int i = 0; i < count; i++) {
        int row = i / COLUMNS;
        crowd_scene_add(&scene, 1 + i % COLUMNS, 1 + row, SIDE - 1 - i % COLUMNS, SIDE - 1 - row);
    }
    return scene;
}

static size_t bytes_for(int count) {
    size_t bytes = 0;
    crowd_rules rules = {0};
    skulk_world_options_init(&rules.world);
    rules.world.allocator = counting_allocator(&bytes);
    crowd_scene scene = make_field(count);
    skulk_world *world = crowd_scene_world(&scene, &rules);

    for (int i = 0; i < count; i++) {
        crowd_scene_spawn(world, &scene.trips[i], 1);
        while (skulk_world_next_event(world)) continue;
    }
    for (int step = 0; step < 30; step++) assert_int_equal(skulk_world_step(world, 1.0 / 20), SKULK_OK);

    size_t held = bytes;
    skulk_world_destroy(world);
    crowd_scene_free(&scene);
    return held;
}

static void a_walker_with_its_route_takes_at_most_a_kibibyte(void **state) {
    assert_in_range((bytes_for(4000) - bytes_for(500)) / 3500, 256, 1024);
}

static skulk_agent spawn_imp(skulk_world *world, double x) {
    skulk_entry fields[] = {{skulk_string("health"), skulk_number(10)},
                            {skulk_string("colour"), skulk_string("red")}};
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.at = (skulk_vec){x, 5, 0};
    spawn.fields = fields;
    spawn.field_count = 2;

    skulk_agent agent;
    assert_int_equal(skulk_agent_spawn(world, &spawn, &agent), SKULK_OK);
    return agent;
}

static void expect_imp(skulk_world *world, skulk_agent agent, double health) {
    skulk_value value;
    assert_int_equal(skulk_agent_get(world, agent, "health", &value), SKULK_OK);
    assert_close(value.as.number, health, 0);
    assert_int_equal(skulk_agent_get(world, agent, "colour", &value), SKULK_OK);
    assert_string_equal(value.as.string.text, "red");
}

static void agents_that_were_spawned_alike_have_fields_of_their_own_whichever_allocation_fails(void **state) {
    crowd_scene scene = make_field(0);
    for (long failing = 1, requests = 1; failing <= requests + 1; failing++) {
        test_heap heap = {0};
        crowd_rules rules = {0};
        skulk_world_options_init(&rules.world);
        rules.world.allocator = test_heap_allocator(&heap);
        skulk_world *world = crowd_scene_world(&scene, &rules);
        skulk_agent imps[4];
        for (int i = 0; i < 4; i++) imps[i] = spawn_imp(world, 2 + 2 * i);

        long before = heap.requests;
        heap.fail_at = before + failing;
        bool is_set = skulk_agent_set(world, imps[1], "health", skulk_number(3)) == SKULK_OK;
        requests = heap.requests - before;
        heap.fail_at = 0;
        assert_true(is_set || requests >= failing);

        skulk_agent_remove(world, imps[0]);
        assert_int_equal(skulk_world_step(world, 0.1), SKULK_OK);
        expect_imp(world, imps[1], is_set ? 3 : 10);
        expect_imp(world, imps[2], 10);
        expect_imp(world, imps[3], 10);
        expect_imp(world, spawn_imp(world, 20), 10);

        skulk_world_destroy(world);
        assert_int_equal(heap.blocks, 0);
    }
    crowd_scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walker_with_its_route_takes_at_most_a_kibibyte),
        cmocka_unit_test(agents_that_were_spawned_alike_have_fields_of_their_own_whichever_allocation_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
