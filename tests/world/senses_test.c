// Senses from C: with the host's own sight, as a debugger sees them, and when memory runs out.
#include "fixture.h"

// The behaviour "watcher" goes from Calm to Alert once it is fully aware of a "Player", or can walk to a
// "Cat".

static skulk_status define_watcher(skulk_world *world) {
    skulk_sense sense;
    skulk_sense_init(&sense);
    sense.name = "foe";
    sense.tags = (const char *[]){"Player"};
    sense.hears = (const char *[]){"step"};
    sense.tag_count = sense.hears_count = 1;
    sense.sight.number = 10;
    sense.fov.number = 90;

    skulk_condition_options cats;
    skulk_condition_options_init(&cats);
    cats.condition = (skulk_condition){.kind = SKULK_WHEN_NEAR, .amount.number = 12};
    cats.tags = (const char *[]){"Cat", "Kitten"};
    cats.tag_count = 2;
    cats.by_path = true;
    cats.into = "pet";

    const skulk_rule rules[] = {
        {{.kind = SKULK_WHEN_AWARE, .name = "foe", .amount.number = 1}, .go = "Alert"},
        {skulk_condition_with(&cats), .go = "Alert"}};
    const skulk_state states[] = {{.name = "Calm", .rules = rules, .rule_count = 2}, {.name = "Alert"}};
    const skulk_entry tag = {skulk_string("tag"), skulk_string("Angry")};

    skulk_behaviour watcher;
    skulk_behaviour_init(&watcher);
    watcher.root = (skulk_state){.name = "watcher", .states = states, .state_count = 2, .start = "Calm"};
    watcher.senses = &sense;
    watcher.sense_count = 1;
    watcher.state_params = &(skulk_state_params){"Alert", &tag, 1};
    watcher.state_params_count = 1;
    return skulk_world_define(world, &watcher, 1);
}

static skulk_world *world_with_watchers(const skulk_world_options *options) {
    skulk_world *world = fixture_world(options);
    assert_ok(define_watcher(world));
    return world;
}

static skulk_memory recall(skulk_world *world, skulk_agent agent) {
    skulk_memory memory;
    skulk_memory_init(&memory);
    assert_ok(skulk_agent_recall(world, agent, "foe", &memory));
    return memory;
}

static skulk_status make_step(skulk_world *world, skulk_agent from, double x, double y) {
    skulk_noise_options options;
    skulk_noise_options_init(&options);
    options.from = from;
    options.data = skulk_string("gravel");
    options.by_path = true;
    return skulk_world_noise_with(world, "step", (skulk_vec){x, y, 0}, 20, &options);
}

static bool see_if_allowed(void *is_allowed, skulk_vec from, skulk_vec to) {
    assert_close(to.z, from.z, 1e-9);
    return *(const bool *)is_allowed;
}

static void the_hosts_sight_decides_in_place_of_the_walls(void **state) {
    bool is_allowed = false;
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.sight = see_if_allowed;
    options.sight_user = &is_allowed;
    skulk_world *world = world_with_watchers(&options);

    // One has the player in plain view, and the other has the wall between.
    skulk_agent player = fixture_spawn(world, NULL, "Player", 53, 30);
    skulk_agent behind_wall = fixture_spawn(world, "watcher", NULL, 47, 30);
    fixture_spawn(world, NULL, "Player", 13, 10);
    skulk_agent in_the_open = fixture_spawn(world, "watcher", NULL, 10, 10);
    fixture_step(world, 10);
    assert_int_equal(recall(world, in_the_open).agent.serial, 0);

    is_allowed = true;
    fixture_step(world, 1);
    assert_true(skulk_agent_is(world, recall(world, behind_wall).agent, player));

    bool is_seen = false;
    assert_ok(skulk_agent_can_see_point(world, behind_wall, (skulk_vec){55, 30, SKULK_GROUND}, &is_seen));
    assert_true(is_seen);
    skulk_world_destroy(world);
}

// The length of the lines of each of three parts, and the area of sight.
typedef struct drawn {
    double awareness, memory, noise, sight;
} drawn;

static void add_line(void *user, const skulk_vec ends[2], const skulk_mark *mark) {
    drawn *sums = user;
    double length = hypot(ends[1].x - ends[0].x, ends[1].y - ends[0].y);
    if (mark->part == SKULK_PART_AWARENESS) sums->awareness += length;
    if (mark->part == SKULK_PART_MEMORY) sums->memory += length;
    if (mark->part == SKULK_PART_NOISE) sums->noise += length;
}

static void add_triangle(void *user, const skulk_vec corners[3], const skulk_mark *mark) {
    skulk_vec a = corners[0], b = corners[1], c = corners[2];
    double area = fabs((b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y)) / 2;
    if (mark->part == SKULK_PART_SIGHT) ((drawn *)user)->sight += area;
}

static drawn draw(skulk_world *world) {
    drawn sums = {0};
    skulk_draw_options options;
    skulk_draw_options_init(&options);
    options.line = add_line;
    options.triangle = add_triangle;
    options.user = &sums;
    assert_ok(skulk_world_draw(world, &options));
    return sums;
}

static void a_sense_its_memory_and_a_noise_are_drawn_while_they_last(void **state) {
    const double pi = acos(-1);
    skulk_world *world = world_with_watchers(NULL);
    skulk_agent player = fixture_spawn(world, NULL, "Player", 90, 90);
    fixture_spawn(world, "watcher", NULL, 20, 70);
    assert_ok(make_step(world, player, 20, 78));
    fixture_step(world, 1);

    // Half of a ring round the body; a line of 8 and a small diamond; a ring of 20 and a small cross.
    drawn sums = draw(world);
    assert_close(sums.sight, pi * 10 * 10 / 4, 0.1);
    assert_close(sums.awareness, pi * 0.75, 0.05);
    assert_close(sums.memory, 8 + 2, 0.5);
    assert_close(sums.noise, 2 * pi * 20 + 4, 1);

    fixture_step(world, 3 * STEPS_PER_SECOND);
    sums = draw(world);
    assert_close(sums.awareness + sums.memory + sums.noise, 0, 0);
    skulk_world_destroy(world);
}

// Has watchers see, hear, tell and search by path for some steps. Any call may fail for want of memory.
static void stir(skulk_world *world, skulk_agent player, skulk_agent watcher) {
    skulk_audience audience;
    skulk_audience_init(&audience);
    audience.tags = (const char *[]){"Guard"};
    audience.tag_count = 1;

    for (int step = 0; step < 4; step++) {
        make_step(world, player, 47, 42);
        skulk_agent_tell(world, watcher, &audience, "foe", NULL);
        skulk_world_step(world, 0.05);
        while (skulk_world_next_event(world)) continue;
    }
}

// The cat is just beyond the wall, and too far to walk to.
static skulk_world *busy_world(test_heap *heap, skulk_agent *player, skulk_agent *watcher) {
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.allocator = test_heap_allocator(heap);
    skulk_world *world = world_with_watchers(&options);

    *player = fixture_spawn(world, NULL, "Player", 47, 30);
    *watcher = fixture_spawn(world, "watcher", "Guard", 44, 30);
    fixture_spawn(world, "watcher", "Guard", 46, 34);
    fixture_spawn(world, NULL, "Cat", 53, 30);
    return world;
}

static void senses_in_steady_state_allocate_nothing(void **state) {
#ifdef __SANITIZE_ADDRESS__
    skip(); // Under the sanitizer, freed blocks are not kept for reuse.
#endif
    test_heap heap = {0};
    skulk_agent player, watcher;
    skulk_world *world = busy_world(&heap, &player, &watcher);
    for (int round = 0; round < 4; round++) stir(world, player, watcher);

    long requests = heap.requests;
    stir(world, player, watcher);
    assert_int_equal(heap.requests, requests);
    assert_close(recall(world, watcher).awareness, 1, 0);
    skulk_world_destroy(world);
}

static void any_allocation_may_fail_with_no_leak_and_a_world_that_works(void **state) {
    for (long later = 1;; later++) {
        test_heap heap = {0};
        skulk_agent player, watcher;
        skulk_world *world = busy_world(&heap, &player, &watcher);
        heap.fail_at = heap.requests + later;

        skulk_bytes save = {0};
        stir(world, player, watcher);
        define_watcher(world);
        make_step(world, player, 47, 42);
        if (skulk_world_save(world, &save) == SKULK_OK) skulk_world_load(world, save.data, save.size);
        skulk_bytes_free(&save);
        bool has_failed = heap.requests >= heap.fail_at;

        // A reload revives whoever has faulted.
        heap.fail_at = 0;
        assert_ok(define_watcher(world));
        fixture_step(world, 2 * STEPS_PER_SECOND);
        assert_string_equal(fixture_read(world, watcher).tag, "Angry");

        skulk_world_destroy(world);
        assert_int_equal(heap.blocks, 0);
        if (!has_failed) break;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hosts_sight_decides_in_place_of_the_walls),
        cmocka_unit_test(a_sense_its_memory_and_a_noise_are_drawn_while_they_last),
        cmocka_unit_test(senses_in_steady_state_allocate_nothing),
        cmocka_unit_test(any_allocation_may_fail_with_no_leak_and_a_world_that_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
