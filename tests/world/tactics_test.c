// Tactics from C: the axes of a level whose y is up, and memory that runs out.
#include "support/test.h"

#include <skulk/skulk.h>

enum { STEPS_PER_SECOND = 60 };

typedef struct duel {
    test_heap heap;
    skulk_world *world;
    skulk_agent bull, victim, bat;
    skulk_agent gored; ///< What the bull's last dash ran into.
    int charges;
} duel;

static const skulk_vec POSTS[] = {{2, 0, 8}, {18, 0, 8}};

static skulk_move move_after(skulk_move_kind kind, skulk_agent target, double distance) {
    skulk_move move;
    skulk_move_init(&move);
    move.kind = kind;
    move.target = target;
    move.distance = distance;
    return move;
}

// Takes its turn at the victim, charges that, backs off, and starts again.
static void bull_track(skulk_call *call) {
    enum { ASKING, CHARGING, BACKING_OFF, STAGES };
    duel *duel = call->user;
    if (call->kind == SKULK_CALL_CANCEL) return;
    if (call->sender.serial != 0) {
        duel->gored = call->sender;
        duel->charges++;
    }

    skulk_move_options options;
    skulk_move_options_init(&options);
    options.speed = 12;
    skulk_move dash = move_after(SKULK_MOVE_DASH, duel->victim, 10);
    skulk_move flight = move_after(SKULK_MOVE_FLEE, duel->victim, 2);

    uintptr_t stage = call->memory++ % STAGES;
    if (stage == ASKING) {
        skulk_agent_vacate(call->world, call->agent, duel->victim, "attack", NULL);
        skulk_agent_look_at(call->world, call->agent, skulk_agent_value(duel->victim));
        skulk_call_occupy(call, call->agent, duel->victim, "attack", -1);
    } else {
        skulk_call_move_with(call, call->agent, stage == CHARGING ? &dash : &flight, &options);
    }
}

static skulk_agent spawn_at(duel *duel, double x, double z, const char *behaviour) {
    const skulk_entry facing = {skulk_string("facing"), skulk_point((skulk_vec){0, 0, 2})};
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.at = (skulk_vec){x, 0, z};
    spawn.behaviour = behaviour;
    spawn.fields = &facing;
    spawn.field_count = 1;

    skulk_agent agent;
    assert_int_equal(skulk_agent_spawn(duel->world, &spawn, &agent), SKULK_OK);
    return agent;
}

// A floor of 20 by 10, which a pit parts from x = 9 to 11.
static void open_duel(duel *duel) {
    *duel = (struct duel){.heap.fail_at = -1};
    skulk_level_options level_options;
    skulk_level_options_init(&level_options);
    level_options.up = SKULK_UP_Y;

    const skulk_vec floor[] = {{0, 0, 0}, {20, 0, 0}, {20, 0, 10}, {0, 0, 10}};
    const skulk_vec pit[] = {{9, 0, 0}, {11, 0, 0}, {11, 0, 10}, {9, 0, 10}};
    skulk_level *level;
    assert_int_equal(skulk_level_create(&level_options, &level, NULL), SKULK_OK);
    assert_int_equal(skulk_level_add_floor(level, (skulk_shape){floor, 4}, NULL), SKULK_OK);
    assert_int_equal(skulk_level_add_pit(level, (skulk_shape){pit, 4}, NULL), SKULK_OK);

    skulk_world_options options;
    skulk_world_options_init(&options);
    options.allocator = test_heap_allocator(&duel->heap);
    assert_int_equal(skulk_world_create(level, &options, &duel->world, NULL), SKULK_OK);
    skulk_level_destroy(level);

    skulk_behaviour bull;
    skulk_behaviour_init(&bull);
    bull.root =
        (skulk_state){.name = "bull", .tracks = &(skulk_code){bull_track, duel, NULL}, .track_count = 1};
    assert_int_equal(skulk_world_define(duel->world, &bull, 1), SKULK_OK);

    duel->victim = spawn_at(duel, 2, 5, NULL);
    duel->bull = spawn_at(duel, 2, 1, "bull");
    duel->bat = spawn_at(duel, 3, 8, NULL);
}

static void close_duel(duel *duel) {
    skulk_world_destroy(duel->world);
    assert_int_equal(duel->heap.blocks, 0);
}

static void play(duel *duel, int steps) {
    for (int step = 0; step < steps; step++) {
        skulk_status status = skulk_world_step(duel->world, 1.0 / STEPS_PER_SECOND);
        assert_true(status == SKULK_OK || status == SKULK_NO_MEMORY);
        while (skulk_world_next_event(duel->world)) continue;
    }
}

enum { COMMANDS = 7 };

static skulk_status command(duel *duel, int which) {
    skulk_world *world = duel->world;
    skulk_move patrol = move_after(SKULK_MOVE_PATROL, (skulk_agent){0}, 0);
    skulk_move range = move_after(SKULK_MOVE_KEEP_RANGE, duel->victim, 2);
    skulk_move_options options;
    skulk_move_options_init(&options);
    options.speed = 8;
    options.points = POSTS;
    options.point_count = 2;
    options.most = 4;

    bool is_admitted;
    switch (which) {
    case 0: return skulk_agent_set_flying(world, duel->bat, true);
    case 1: return skulk_agent_move_with(world, duel->bat, &range, &options);
    case 2: return skulk_agent_set_pace_for(world, duel->bat, 2, 0.5);
    case 3: return skulk_agent_look_at(world, duel->bat, skulk_agent_value(duel->bull));
    case 4: return skulk_agent_push(world, duel->bat, (skulk_vec){0, 0, -1}, 0.05);
    case 5: return skulk_agent_occupy(world, duel->bat, duel->bull, "rider", 1, &is_admitted);
    default: return skulk_agent_move_with(world, duel->bat, &patrol, &options);
    }
}

static void a_dash_gives_its_victim_and_a_patrol_flies_over_a_pit_where_y_is_up(void **state) {
    duel duel;
    open_duel(&duel);
    skulk_agent_view view;
    skulk_agent_view_init(&view);
    assert_int_equal(skulk_agent_read(duel.world, duel.bat, &view), SKULK_OK);
    assert_close(view.facing.z, 1, 0);

    for (int which = 0; which < COMMANDS; which++) assert_int_equal(command(&duel, which), SKULK_OK);
    play(&duel, STEPS_PER_SECOND * 3 / 2);
    assert_true(skulk_agent_is(duel.world, duel.gored, duel.victim));

    skulk_agent_status status;
    skulk_agent_status_init(&status);
    assert_int_equal(skulk_agent_read_status(duel.world, duel.bat, &status), SKULK_OK);
    assert_int_equal(skulk_agent_read(duel.world, duel.bat, &view), SKULK_OK);
    assert_true(status.is_flying && status.has_destination && view.is_moving && view.position.x > 11);
    assert_close(status.destination.z, POSTS[1].z, 0);
    assert_close(status.remaining, POSTS[1].x - view.position.x, 0.01);

    bool is_stopped;
    skulk_vec end;
    assert_int_equal(skulk_world_sweep(duel.world, POSTS[0], POSTS[1], 1, &is_stopped, &end), SKULK_OK);
    assert_true(is_stopped);
    assert_close(end.x, 8, 0.01);
    assert_close(end.z, POSTS[0].z, 1e-6);
    close_duel(&duel);
}

static void steady_steps_allocate_nothing(void **state) {
#ifdef __SANITIZE_ADDRESS__
    skip(); // Under the sanitizer, freed blocks are not kept for reuse.
#endif
    duel duel;
    open_duel(&duel);
    for (int which = 0; which < COMMANDS; which++) assert_int_equal(command(&duel, which), SKULK_OK);
    play(&duel, 6 * STEPS_PER_SECOND);

    long requests = duel.heap.requests;
    int charges = duel.charges;
    play(&duel, 6 * STEPS_PER_SECOND);
    assert_true(duel.charges > charges + 5);
    assert_int_equal(duel.heap.requests, requests);
    close_duel(&duel);
}

static uint64_t hash_without_failing(duel *duel) {
    test_heap before = duel->heap;
    duel->heap.fail_at = -1;
    uint64_t hash;
    assert_int_equal(skulk_world_hash(duel->world, &hash), SKULK_OK);

    duel->heap.fail_at = before.fail_at;
    duel->heap.requests = before.requests;
    return hash;
}

// Gives whether the allocation that was to fail was ever asked for.
static bool play_with_failure(long countdown) {
    duel duel;
    open_duel(&duel);
    duel.heap.fail_at = duel.heap.requests + countdown;

    for (int which = 0; which < COMMANDS; which++) {
        uint64_t hash = hash_without_failing(&duel);
        skulk_status status = command(&duel, which);
        if (status != SKULK_OK) {
            assert_int_equal(status, SKULK_NO_MEMORY);
            assert_true(hash_without_failing(&duel) == hash);
        }
        play(&duel, 2);
    }

    const skulk_vec crate[] = {{9, 0, 7}, {10, 0, 7}, {10, 0, 9}};
    skulk_obstacle_add(duel.world, (skulk_shape){crate, 3}, NULL);
    skulk_bytes save = {0};
    if (skulk_world_save(duel.world, &save) == SKULK_OK) skulk_world_load(duel.world, save.data, save.size);
    skulk_bytes_free(&save);
    play(&duel, 2);

    bool has_failed = duel.heap.requests > duel.heap.fail_at;
    close_duel(&duel);
    return has_failed;
}

static void a_command_that_runs_out_of_memory_changes_nothing_and_nothing_leaks(void **state) {
    long countdown = 1;
    while (play_with_failure(countdown)) countdown++;
    assert_true(countdown > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dash_gives_its_victim_and_a_patrol_flies_over_a_pit_where_y_is_up),
        cmocka_unit_test(steady_steps_allocate_nothing),
        cmocka_unit_test(a_command_that_runs_out_of_memory_changes_nothing_and_nothing_leaks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
