// What the planner promises a crowd: that it is soon under way and soon on its shortest paths, that it
// notices changes, and that nothing but its input decides what it does.
#include "worlds.h"

#include "base/array.h"

#include <skulk/agent.h>
#include <skulk/inspect.h>
#include <skulk/world.h>

enum { STEPS_PER_SECOND = 60, MOST_WALKERS = 120, FIELD_SIZE = 96 };

static const double RADIUS = 0.4;

typedef struct walk {
    skulk_world *world;
    random_stream random;
    skulk_agent walkers[MOST_WALKERS];
    skulk_vec goals[MOST_WALKERS];
    int count;
} walk;

static void run(skulk_world *world, double seconds) {
    for (int step = 0; step < seconds * STEPS_PER_SECOND; step++)
        assert_ok(skulk_world_step(world, 1.0 / STEPS_PER_SECOND));
}

static skulk_agent spawn_walker(skulk_world *world, skulk_vec at, skulk_vec goal, double radius,
                                double speed) {
    skulk_entry fields[] = {{skulk_string("radius"), skulk_number(radius)},
                            {skulk_string("speed"), skulk_number(speed)}};
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.at = at;
    spawn.fields = fields;
    spawn.field_count = COUNT_OF(fields);

    skulk_agent agent;
    assert_ok(skulk_agent_spawn(world, &spawn, &agent));
    assert_ok(skulk_agent_set_destination(world, agent, goal));
    return agent;
}

static skulk_vec position_of(skulk_world *world, skulk_agent agent) {
    skulk_agent_view view;
    skulk_agent_view_init(&view);
    assert_ok(skulk_agent_read(world, agent, &view));
    return view.position;
}

static double way_left(skulk_world *world, skulk_agent agent) {
    skulk_vec at = position_of(world, agent);
    const skulk_vec *corners;
    size_t count;
    assert_ok(skulk_inspect_path(world, agent, &corners, &count));

    double length = 0;
    for (size_t i = 0; i < count; i++) length += distance(i > 0 ? corners[i - 1] : at, corners[i]);
    return length;
}

static skulk_obstacle drop_crate(skulk_world *world, skulk_vec at) {
    skulk_obstacle crate;
    assert_ok(skulk_obstacle_add(world, BOX(at.x - 1, at.y - 1, at.x + 1, at.y + 1), &crate));
    return crate;
}

/// A field of random blocks and crates, in which a crowd has just been sent off. With `mixed`, no two radii
/// are the same.
static walk start_walk(uint64_t seed, bool mixed, double speed) {
    walk walk = {.random = {seed}, .count = MOST_WALKERS};
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, FIELD_SIZE, FIELD_SIZE));
    for (int i = 0; i < 150; i++) {
        double x = floor(random_between(&walk.random, 0, FIELD_SIZE));
        double y = floor(random_between(&walk.random, 0, FIELD_SIZE));
        double length = floor(random_between(&walk.random, 2, 12));
        add_wall(level, i % 2 ? BOX(x, y, x + length, y + 2) : BOX(x, y, x + 2, y + length));
    }

    walk.world = into_world(level);
    for (int i = 0; i < 30; i++) drop_crate(walk.world, random_point(walk.world, 0));
    for (int i = 0; i < walk.count; i++) {
        double radius = mixed ? random_between(&walk.random, RADIUS, 0.45) : RADIUS;
        skulk_vec at = random_point(walk.world, 0.5);
        walk.goals[i] = random_point(walk.world, 0.5);
        walk.walkers[i] = spawn_walker(walk.world, at, walk.goals[i], radius, speed);
    }
    return walk;
}

static double radius_of(skulk_world *world, skulk_agent agent) {
    skulk_value radius;
    assert_ok(skulk_agent_get(world, agent, "radius", &radius));
    return radius.as.number;
}

// The promises.

static void every_walker_is_under_way_within_a_second(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= test_seed_count(4); seed++) {
        walk walk = start_walk(seed, seed % 2, 3);
        skulk_vec starts[MOST_WALKERS];
        for (int i = 0; i < walk.count; i++) starts[i] = position_of(walk.world, walk.walkers[i]);

        run(walk.world, 1);
        for (int i = 0; i < walk.count; i++) {
            bool has_far_to_go = path_length(walk.world, starts[i], walk.goals[i], 0.5) > 1;
            bool has_moved = distance(starts[i], position_of(walk.world, walk.walkers[i])) > 0.05;
            if (has_far_to_go && !has_moved) test_fail("seed %d: walker %d stands still", (int)seed, i);
        }
        skulk_world_destroy(walk.world);
    }
}

// The walkers crawl, so that none is pushed off its path by another.
static void every_walker_is_on_its_shortest_path_within_five(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= test_seed_count(4); seed++) {
        walk walk = start_walk(seed, seed % 2, 0.01);
        run(walk.world, 5);

        int judged = 0;
        for (int i = 0; i < walk.count; i++) {
            // One mesh serves for all radii that are mixed. A path round it is a little longer than theirs
            // need be.
            double radius = radius_of(walk.world, walk.walkers[i]) > RADIUS ? 0.45 : RADIUS;
            double shortest =
                path_length(walk.world, position_of(walk.world, walk.walkers[i]), walk.goals[i], radius);
            double left = way_left(walk.world, walk.walkers[i]);
            judged += isfinite(shortest);
            if (isfinite(shortest) &&
                (left > 1.002 * shortest + 0.05 || (radius == RADIUS && left < shortest - 0.05)))
                test_fail("seed %d: walker %d has %g to go, and should have %g", (int)seed, i, left,
                          shortest);
        }
        assert_true(judged > walk.count / 2);
        skulk_world_destroy(walk.world);
    }
}

// Changes.

/// A wall across a long hall has a door in the middle, and a gap at one end.
static skulk_world *hall_with_door(void) {
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, 200, 60));
    add_wall(level, BOX(150, 0, 151, 9));
    add_wall(level, BOX(150, 11, 151, 58));
    add_area(level, "door", BOX(150, 9, 151, 11), 1);
    return into_world(level);
}

static void a_walker_learns_of_a_door_far_ahead_that_shuts_and_opens(void **state) {
    (void)state;
    const skulk_vec goal = AT(190, 10);
    for (int by_cost = 0; by_cost < 2; by_cost++) {
        skulk_world *world = hall_with_door();
        skulk_agent walker = spawn_walker(world, AT(10, 10), goal, RADIUS, 3);
        run(world, 1);
        assert_close(way_left(world, walker), goal.x - position_of(world, walker).x, 0.01);

        skulk_obstacle door = {0};
        if (by_cost) assert_ok(skulk_world_set_cost(world, "door", skulk_boolean(false)));
        if (!by_cost) door = drop_crate(world, AT(150.5, 10));
        run(world, 1);
        assert_true(way_left(world, walker) > 200);
        assert_close(way_left(world, walker), path_length(world, position_of(world, walker), goal, RADIUS),
                     0.5);

        assert_ok(by_cost ? skulk_world_set_cost(world, "door", skulk_number(1))
                          : skulk_obstacle_remove(world, door));
        run(world, 1);
        assert_close(way_left(world, walker), distance(position_of(world, walker), goal), 0.5);
        skulk_world_destroy(world);
    }
}

// Repeating.

static uint64_t hash_of(skulk_world *world) {
    uint64_t hash;
    assert_ok(skulk_world_hash(world, &hash));
    return hash;
}

typedef enum meddling {
    MEDDLE_NOT,
    MEDDLE_BY_PREPARING,
    MEDDLE_BY_ASKING,
    MEDDLE_BY_LOADING,
    MEDDLINGS
} meddling;

static void save_and_load(skulk_world *world) {
    skulk_bytes save;
    assert_ok(skulk_world_save(world, &save));
    assert_ok(skulk_world_load(world, save.data, save.size));
    skulk_bytes_free(&save);
}

/// The steps are so short that every search spans several, while a crate slides.
static uint64_t hash_of_walk(uint64_t seed, meddling meddling) {
    walk walk = start_walk(seed, seed % 2, 3);
    skulk_obstacle crate = drop_crate(walk.world, AT(20, 48));
    if (meddling == MEDDLE_BY_PREPARING) assert_ok(skulk_world_prepare_paths(walk.world, RADIUS));

    for (int step = 0; step < 400; step++) {
        double x = 20 + step * 0.1;
        assert_ok(skulk_obstacle_move(walk.world, crate, BOX(x - 1, 47, x + 1, 49)));
        assert_ok(skulk_world_step(walk.world, 0.001));

        if (meddling == MEDDLE_BY_ASKING && step % 5 == 0)
            find_path(walk.world, walk.goals[step % walk.count], walk.goals[0], RADIUS);
        if (meddling == MEDDLE_BY_LOADING && step % 37 == 0) save_and_load(walk.world);
    }

    uint64_t hash = hash_of(walk.world);
    skulk_world_destroy(walk.world);
    return hash;
}

static void no_cache_and_no_load_in_the_middle_of_a_search_changes_a_run(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= test_seed_count(2); seed++) {
        uint64_t wanted = hash_of_walk(seed, MEDDLE_NOT);
        for (int way = MEDDLE_NOT + 1; way < MEDDLINGS; way++)
            if (hash_of_walk(seed, (meddling)way) != wanted)
                test_fail("seed %d: meddling %d changes the run", (int)seed, way);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_walker_is_under_way_within_a_second),
        cmocka_unit_test(every_walker_is_on_its_shortest_path_within_five),
        cmocka_unit_test(a_walker_learns_of_a_door_far_ahead_that_shuts_and_opens),
        cmocka_unit_test(no_cache_and_no_load_in_the_middle_of_a_search_changes_a_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
