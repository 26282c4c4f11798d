// Random commands, with ordinary and absurd values, on a level that has a bit of everything.
#include "stage.h"

#include "support/crowds.h"

enum { ACTORS = 24, ROUNDS = 150 };

typedef struct chaos {
    stage *stage;
    uint64_t random;
    bool is_absurd;
    skulk_obstacle crate;
} chaos;

static double up_to(chaos *chaos, double most) { return most * crowd_random(&chaos->random); }

static double amount(chaos *chaos, double usual) {
    static const double absurd[] = {0, 5e-324, 1e-30, 1e-7, 1e7, 1e30, 1e300};
    return chaos->is_absurd && up_to(chaos, 3) < 1 ? absurd[(int)up_to(chaos, 7)] : up_to(chaos, usual);
}

static void build_level(stage *stage) {
    stage_floor(stage, 0, 0, 14, 14);
    stage_wall(stage, 6, 0, 7, 6);
    stage_wall(stage, 6, 7, 7, 14);
    stage_ramp(stage, 16, 0, 22, 14, 0, 2);
    for (int i = 0; i < 2; i++) {
        skulk_link link;
        skulk_link_init(&link);
        link.from = stage_point(stage, 13, 2 + 10 * i);
        link.to = stage_point(stage, 17, 2 + 10 * i);
        link.both_ways = true;
        link.action = i ? "leap" : NULL;
        assert_int_equal(skulk_level_add_link(stage->level, &link, NULL), SKULK_OK);
    }
}

static void set_something(chaos *chaos, skulk_agent agent) {
    static const struct {
        const char *name;
        double usual;
    } fields[] = {{"radius", 0.7},   {"speed", 6},     {"acceleration", 20}, {"turn_rate", 700},
                  {"height", 3},     {"priority", 2},  {"cohesion", 1},      {"stop_distance", 2},
                  {"separation", 1}, {"alignment", 1}, {"swarm_range", 4}};
    int field = (int)up_to(chaos, 12);
    if (field == 11)
        skulk_agent_set(chaos->stage->world, agent, "driven", skulk_boolean(up_to(chaos, 3) < 1));
    else
        skulk_agent_set(chaos->stage->world, agent, fields[field].name,
                        skulk_number(amount(chaos, fields[field].usual)));
}

/// Skulk may refuse any of these.
static void command(chaos *chaos) {
    stage *stage = chaos->stage;
    actor *actor = &stage->actors[(int)up_to(chaos, ACTORS)];
    skulk_move move;
    skulk_move_init(&move);
    move.kind = (skulk_move_kind)(int)up_to(chaos, 5);
    move.point.x = amount(chaos, 22);
    move.point.y = amount(chaos, 14);
    move.distance = amount(chaos, 10);
    if (up_to(chaos, 2) < 1) move.target = stage->actors[(int)up_to(chaos, ACTORS)].id;
    switch ((int)up_to(chaos, 12)) {
    case 0: skulk_agent_stop(stage->world, actor->id); break;
    case 1: skulk_agent_teleport(stage->world, actor->id, move.point); break;
    case 2: skulk_agent_set_position(stage->world, actor->id, move.point, NULL, NULL); break;
    case 3: skulk_agent_face(stage->world, actor->id, move.point); break;
    case 4: skulk_world_finish(stage->world, actor->action, skulk_boolean(move.distance > 2)); break;
    case 5:
        skulk_obstacle_move(stage->world, chaos->crate,
                            stage_box(stage, move.point.x, move.point.y, move.point.x + 2, move.point.y + 2));
        break;
    case 6:
        skulk_agent_remove(stage->world, actor->id);
        *actor = *stage_spawn(stage, 3, 3);
        stage->actor_count--;
        break;
    case 7:
    case 8: set_something(chaos, actor->id); break;
    default: skulk_agent_move(stage->world, actor->id, &move); break;
    }
}

static uint64_t hash_after_a_second(stage *stage) {
    uint64_t hash = 0;
    stage_run(stage, 1);
    assert_int_equal(skulk_world_hash(stage->world, &hash), SKULK_OK);
    return hash;
}

static void expect_save_to_repeat(stage *stage) {
    skulk_bytes save;
    assert_int_equal(skulk_world_save(stage->world, &save), SKULK_OK);
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        if (skulk_world_load(stage->world, save.data, save.size) != SKULK_OK)
            test_fail("%s", skulk_world_error(stage->world));
        hashes[i] = hash_after_a_second(stage);
    }
    skulk_bytes_free(&save);
    assert_int_equal(hashes[0], hashes[1]);
}

static void play(stage *stage, bool is_absurd) {
    static uint64_t seed;
    chaos chaos = {stage, ++seed, is_absurd, {0}};
    stage->scale = 1;
    build_level(stage);
    for (int i = 0; i < ACTORS; i++) stage_spawn(stage, 1 + i % 12, i < 12 ? 3 : 9);
    assert_int_equal(skulk_obstacle_add(stage->world, stage_box(stage, 2, 11, 3, 12), &chaos.crate),
                     SKULK_OK);
    for (int round = 1; round <= ROUNDS; round++) {
        for (int i = 0; i < 3; i++) command(&chaos);
        stage_run(stage, 0.1);
        for (int i = 0; i < ACTORS; i++) {
            skulk_agent_view view = stage_view(stage, &stage->actors[i]);
            assert_true(isfinite(view.position.x + view.position.y + view.position.z));
            assert_true(isfinite(view.velocity.x + view.velocity.y + view.desired_velocity.x));
            assert_between(hypot(view.facing.x, view.facing.y), 0.999, 1.001);
        }
        if (round % 50 == 0) expect_save_to_repeat(stage);
    }
}

STAGE_TEST(after_any_commands_bodies_are_sound_and_a_save_loads_and_repeats) { play(stage, false); }
STAGE_TEST(the_same_holds_of_absurd_sizes_speeds_and_places) { play(stage, true); }

STAGE_TEST(a_save_loads_at_any_moment_after_bodies_are_removed) {
    chaos chaos = {stage, 1, false, {0}};
    stage_floor(stage, 0, 0, 12, 12);
    for (int i = 0; i < ACTORS; i++) stage_spawn(stage, 4 + up_to(&chaos, 4), 4 + up_to(&chaos, 4));
    for (int left = ACTORS - 1; left > 0; left--) {
        actor *last = &stage->actors[left], *other = &stage->actors[(int)up_to(&chaos, left)];
        stage_move(stage, other, (skulk_move_kind)(left % 4), last, 1, 1, 5);
        stage_run(stage, up_to(&chaos, 0.3));
        stage_send(stage, last, up_to(&chaos, 12), up_to(&chaos, 12));
        assert_int_equal(skulk_agent_remove(stage->world, last->id), SKULK_OK);
        stage->actor_count--;
        if (left % 2) stage_step(stage);
        expect_save_to_repeat(stage);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_any_commands_bodies_are_sound_and_a_save_loads_and_repeats),
        cmocka_unit_test(the_same_holds_of_absurd_sizes_speeds_and_places),
        cmocka_unit_test(a_save_loads_at_any_moment_after_bodies_are_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
