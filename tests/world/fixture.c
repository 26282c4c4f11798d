// Builds the world that the tests of the core share, and the hunter that lives in it.
#include "fixture.h"

#include <stdio.h>

// The world.

skulk_level *fixture_level(void) {
    const skulk_vec floor[] = {{0, 0, 0}, {100, 0, 0}, {100, 100, 0}, {0, 100, 0}};
    const skulk_vec wall[] = {{48, 20, 0}, {52, 20, 0}, {52, 40, 0}, {48, 40, 0}};

    skulk_level *level;
    assert_ok(skulk_level_create(NULL, &level, NULL));
    assert_ok(skulk_level_add_floor(level, (skulk_shape){floor, 4}, NULL));
    assert_ok(skulk_level_add_wall(level, (skulk_shape){wall, 4}, NULL));
    return level;
}

skulk_world *fixture_world(const skulk_world_options *options) {
    skulk_level *level = fixture_level();
    skulk_world *world;
    assert_ok(skulk_world_create(level, options, &world, NULL));

    skulk_level_destroy(level);
    return world;
}

skulk_agent fixture_spawn(skulk_world *world, const char *behaviour, const char *tag, double x, double y) {
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.at = (skulk_vec){x, y, 0};
    spawn.behaviour = behaviour;
    spawn.tag = tag;

    skulk_agent agent;
    assert_ok(skulk_agent_spawn(world, &spawn, &agent));
    return agent;
}

skulk_agent_view fixture_read(skulk_world *world, skulk_agent agent) {
    skulk_agent_view view;
    skulk_agent_view_init(&view);
    assert_ok(skulk_agent_read(world, agent, &view));
    return view;
}

void fixture_step(skulk_world *world, int steps) {
    while (steps-- > 0) assert_ok(skulk_world_step(world, 1.0 / STEPS_PER_SECOND));
}

const char *fixture_take_events(skulk_world *world) {
    static char list[4096];
    size_t length = 0;
    list[0] = '\0';

    for (const skulk_event *event; (event = skulk_world_next_event(world));) {
        bool has_text = event->kind == SKULK_EVENT_LOG || event->kind == SKULK_EVENT_ERROR;
        const char *item = has_text ? event->message : event->to;
        if (!item) continue;

        length += (size_t)snprintf(list + length, sizeof list - length, "%s%s", length ? " " : "", item);
        assert_true(length < sizeof list);
    }
    return list;
}

void fixture_define_track(skulk_world *world, const char *name, skulk_code track) {
    skulk_behaviour behaviour;
    skulk_behaviour_init(&behaviour);
    behaviour.root = (skulk_state){.name = name, .tracks = &track, .track_count = 1};
    assert_ok(skulk_world_define(world, &behaviour, 1));
}

// The hunter.

static skulk_agent target_of(const skulk_call *call) {
    skulk_value target;
    assert_ok(skulk_agent_get(call->world, call->agent, "target", &target));
    return target.as.agent;
}

static void walk_to_target(skulk_call *call) {
    if (call->kind != SKULK_CALL_START) return;

    skulk_move move;
    skulk_move_init(&move);
    move.target = target_of(call);
    assert_ok(skulk_call_move(call, call->agent, &move));
}

static void time_out(skulk_call *call) {
    if (call->kind == SKULK_CALL_START) assert_ok(skulk_call_wait(call, 20));
}

static void chase(skulk_call *call) {
    enum { WALK, TIMEOUT, BRANCH_COUNT };

    if (call->kind == SKULK_CALL_START) {
        const skulk_code branches[] = {
            [WALK] = {.function = walk_to_target}, [TIMEOUT] = {.function = time_out}};
        assert_ok(skulk_call_branch(call, branches, BRANCH_COUNT, false));
    } else if (call->kind == SKULK_CALL_RESUME) {
        assert_ok(skulk_call_go(call, call->value.as.integer == WALK ? "Bite" : "Idle"));
    }
}

static void bite(skulk_call *call) {
    if (call->kind == SKULK_CALL_CANCEL) return;

    // The track's memory counts its calls, which take turns to bite and to rest.
    bool is_time_to_bite = call->memory++ % 2 == 0;
    if (is_time_to_bite) {
        assert_ok(skulk_call_act(call, call->agent, "bite", skulk_nil()));
        return;
    }

    // The prey may be gone by now, so this call is allowed to fail.
    skulk_agent_send(call->world, target_of(call), "hit", call->value);
    assert_ok(skulk_call_wait(call, 0.5));
}

void fixture_define_hunter(skulk_world *world) {
    const skulk_rule notice = {.when = {.kind = SKULK_WHEN_NEAR, .name = "Prey", .amount.field = "notice"},
                               .go = "Chase"};
    const skulk_rule lose = {
        .when = {.kind = SKULK_WHEN_BEYOND, .amount.number = 2}, .go = "Idle", .where = "here:7"};
    const skulk_code chasing = {.function = chase, .where = "here:5"};
    const skulk_code biting = {.function = bite};

    const skulk_state states[] = {
        {.name = "Idle", .rules = &notice, .rule_count = 1},
        {.name = "Chase", .tracks = &chasing, .track_count = 1},
        {.name = "Bite", .tracks = &biting, .track_count = 1, .rules = &lose, .rule_count = 1}};

    const skulk_entry params = {skulk_string("notice"), skulk_integer(10)};
    skulk_behaviour hunter;
    skulk_behaviour_init(&hunter);
    hunter.root = (skulk_state){.name = "hunter", .states = states, .state_count = 3, .start = "Idle"};
    hunter.params = &params;
    hunter.param_count = 1;
    assert_ok(skulk_world_define(world, &hunter, 1));
}
