// The core alone: a level from shapes, a path, and a state machine in plain C. No Lua, and no files.
// Build it with: cc core.c $(pkg-config --cflags --libs skulk-core)
#include <skulk/skulk.h>

#include <stdio.h>

static const skulk_vec ground[] = {{0, 0, 0}, {10, 0, 0}, {10, 10, 0}, {0, 10, 0}};
static const skulk_vec pillar[] = {{4, 4, 0}, {6, 4, 0}, {6, 7, 0}, {4, 7, 0}};
static const skulk_vec posts[] = {{1, 5, 0}, {9, 5, 0}};

// A track is called when it starts and whenever its wait is over. `memory` is its own from call to call.
static void patrol(skulk_call *call) {
    if (call->kind == SKULK_CALL_CANCEL) return;
    skulk_move move;
    skulk_move_init(&move);
    move.point = posts[++call->memory % 2];
    if (call->memory <= 3)
        skulk_call_move(call, call->agent, &move);
    else
        skulk_call_go(call, "Rest");
}

static skulk_status define_guard(skulk_world *world) {
    skulk_code track = {.function = patrol};
    skulk_rule rested = {.when = {.kind = SKULK_WHEN_AFTER, .amount.number = 2}, .go = "Patrol"};
    skulk_state states[] = {{.name = "Patrol", .tracks = &track, .track_count = 1},
                            {.name = "Rest", .rules = &rested, .rule_count = 1}};
    skulk_behaviour guard;
    skulk_behaviour_init(&guard);
    guard.root = (skulk_state){.name = "guard", .states = states, .state_count = 2, .start = "Patrol"};
    return skulk_world_define(world, &guard, 1);
}

static bool play(skulk_world *world) {
    const skulk_path *path;
    if (skulk_world_path(world, posts[0], posts[1], NULL, &path)) return false;
    printf("the posts are %.4f apart, by %zu points\n", path->length, path->count);

    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.at = posts[0];
    spawn.behaviour = "guard";
    if (define_guard(world) || skulk_agent_spawn(world, &spawn, NULL)) return false;
    while (skulk_world_time(world) < 15) {
        if (skulk_world_step(world, 1.0 / 60)) return false;
        for (const skulk_event *event; (event = skulk_world_next_event(world));)
            if (event->kind == SKULK_EVENT_STATE) printf("%s at x = %.0f\n", event->to, event->position.x);
    }
    return true;
}

int main(void) {
    skulk_level *level = NULL;
    skulk_world *world = NULL;
    skulk_error error;
    bool failed = skulk_level_create(NULL, &level, &error) ||
                  skulk_level_add_floor(level, (skulk_shape){ground, 4}, &error) ||
                  skulk_level_add_wall(level, (skulk_shape){pillar, 4}, &error) ||
                  skulk_world_create(level, NULL, &world, &error) || skulk_world_prepare_paths(world, 0) ||
                  !play(world);
    if (failed) fprintf(stderr, "%s\n", world ? skulk_world_error(world) : error.message);
    skulk_world_destroy(world);
    skulk_level_destroy(level);
    return failed;
}
