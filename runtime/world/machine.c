// The public calls of skulk/machine.h: defining behaviours, and what their code asks of the scheduler.
#include "brain/reload.h"
#include "brain/replies.h"
#include "brain/waits.h"
#include "world/world.h"

#include <string.h>

// Behaviours.

void skulk_behaviour_init_sized(skulk_behaviour *behaviour, size_t size) {
    const skulk_behaviour defaults = {0};
    options_init(behaviour, size, &defaults, sizeof defaults);
}

void(skulk_behaviour_init)(skulk_behaviour *behaviour) {
    skulk_behaviour_init_sized(behaviour, offsetof(skulk_behaviour, edition));
}

// The host's behaviours may be from an older header, and so lie closer together than today's.
static skulk_status read_behaviours(skulk_world *world, const skulk_behaviour *given, size_t count,
                                    skulk_behaviour *out) {
    const size_t first_released_size = offsetof(skulk_behaviour, edition);
    for (size_t i = 0; i < count; i++) {
        const char *item = (const char *)given + i * given->size;
        size_t size;
        memcpy(&size, item, sizeof size);
        if (size != given->size || (size != sizeof *out && size != first_released_size))
            return error_set(&world->error, SKULK_INVALID,
                             "behaviour %zu has a wrong size; fill it with skulk_behaviour_init", i + 1);

        skulk_behaviour_init(&out[i]);
        TRY(options_read(&out[i], sizeof *out, item, "skulk_behaviour_init", &world->error));
    }
    return SKULK_OK;
}

skulk_status skulk_world_define(skulk_world *world, const skulk_behaviour *behaviours, size_t count) {
    TRY(world_enter(world));
    NEED(world, behaviours);

    const skulk_allocator *memory = &world->options.allocator;
    skulk_behaviour *chosen = memory_zeroed(memory, count, sizeof *chosen);
    if (!chosen) return error_no_memory(&world->error);

    skulk_status status = read_behaviours(world, behaviours, count, chosen);
    if (status == SKULK_OK && world->recorder && recorder_intercepts(world))
        recorder_give_up(world, SKULK_UNSUPPORTED,
                         "the host has defined a behaviour in C, which it cannot hold");
    if (status == SKULK_OK) status = reload_define(world->brain, chosen, count);
    memory_free(memory, chosen);
    return status;
}

// Calls from running code.

skulk_status skulk_call_go(skulk_call *view, const char *state) {
    call *call;
    TRY(world_enter_call(view, &call));
    NEED(view->world, state);

    return replies_go(view->world->brain, call, state);
}

skulk_status skulk_call_give(skulk_call *view, skulk_value value) {
    call *call;
    TRY(world_enter_call(view, &call));
    return replies_give(view->world->brain, call, &value);
}

skulk_status skulk_call_fail(skulk_call *view, const char *message) {
    call *call;
    TRY(world_enter_call(view, &call));
    NEED(view->world, message);

    replies_fail(view->world->brain, call, message);
    return SKULK_OK;
}

skulk_status skulk_call_wait(skulk_call *view, double seconds) {
    call *call;
    TRY(world_enter_call(view, &call));
    return waits_for_time(view->world->brain, call, seconds);
}

skulk_status skulk_call_wait_for(skulk_call *view, const skulk_condition *condition, double timeout) {
    call *call;
    TRY(world_enter_call(view, &call));
    NEED(view->world, condition);

    return waits_for_condition(view->world->brain, call, condition, timeout);
}

skulk_status skulk_call_move(skulk_call *view, skulk_agent id, const skulk_move *move) {
    return skulk_call_move_with(view, id, move, NULL);
}

skulk_status skulk_call_act(skulk_call *view, skulk_agent id, const char *name, skulk_value data) {
    call *call;
    TRY(world_enter_call(view, &call));
    return waits_for_action(view->world->brain, call, id, name, data);
}

skulk_status skulk_call_branch(skulk_call *view, const skulk_code *branches, size_t count, bool all) {
    call *call;
    TRY(world_enter_call(view, &call));
    return waits_for_branches(view->world->brain, call, branches, count, all);
}
