// The calls of machine.h.
#include "world/world.h"

#include "brain/agents.h"
#include "brain/registry.h"
#include "brain/states.h"
#include "brain/tracks.h"
#include "brain/values.h"

void skulk_behaviour_init(skulk_behaviour *behaviour) {
    if (behaviour) *behaviour = (skulk_behaviour){.size = sizeof *behaviour};
}

skulk_status skulk_world_define(skulk_world *world, const skulk_behaviour *behaviours, size_t count) {
    TRY(world_enter(world));
    NEED(world, behaviours);
    for (size_t i = 0; i < count; i++)
        if (behaviours[i].size != sizeof *behaviours)
            return error_set(&world->error, SKULK_INVALID,
                             "behaviour %zu has a wrong size; fill it with skulk_behaviour_init", i + 1);
    return registry_define(&world->mind, behaviours, count);
}

static skulk_status find_call(skulk_call *view, call **out) {
    if (!view) return SKULK_INVALID;
    TRY(world_enter(view->world));
    *out = view->world->mind.running;
    if (*out && &(*out)->view == view) return SKULK_OK;
    return error_set(&view->world->error, SKULK_INVALID, "this is not the call that is running");
}

skulk_status skulk_call_go(skulk_call *view, const char *state) {
    call *made;
    TRY(find_call(view, &made));
    skulk_world *world = view->world;
    brain *mind = &world->mind;
    NEED(world, state);
    if (!made->track && view->kind != SKULK_CALL_HANDLER)
        return error_set(&world->error, SKULK_INVALID,
                         "only a track or a handler can name a state; use skulk_agent_go");
    const behaviour *kind = agent_behaviour(mind, made->who);
    made->next_state = behaviour_state(kind, names_find(&mind->names, state));
    if (made->next_state != NONE) return SKULK_OK;
    phrase words = {0};
    phrase_add(&words, "%s%sthis %s goes to ", made->where, *made->where ? ": " : "",
               made->track ? "track" : "handler");
    behaviour_explain_missing(&mind->names, kind, state, &words);
    states_fault(mind, made->who, words.text);
    return error_set(&world->error, SKULK_NOT_FOUND, "%s", words.text);
}

skulk_status skulk_call_give(skulk_call *view, skulk_value value) {
    call *made;
    TRY(find_call(view, &made));
    brain *mind = &view->world->mind;
    if (made->track && made->track->nesting > 0) {
        made->track->ends_all = !value_is_true(&value);
        return SKULK_OK;
    }
    if (view->kind != SKULK_CALL_TEST)
        return error_set(mind->error, SKULK_INVALID, "only a test or a branch gives a value");
    if (!array_reserve(mind->memory, &mind->given, mind->given.count + 1))
        return error_no_memory(mind->error);
    TRY(values_keep(mind, &value, "the test's result", &mind->given.items[mind->given.count]));
    made->given = mind->given.items[mind->given.count++];
    return SKULK_OK;
}

skulk_status skulk_call_fail(skulk_call *view, const char *message) {
    call *made;
    TRY(find_call(view, &made));
    NEED(view->world, message);
    states_fault(&view->world->mind, made->who, message);
    return SKULK_OK;
}

skulk_status skulk_call_wait(skulk_call *view, double seconds) {
    call *made;
    TRY(find_call(view, &made));
    return waits_time(&view->world->mind, made, seconds);
}

skulk_status skulk_call_wait_for(skulk_call *view, const skulk_condition *condition, double timeout) {
    call *made;
    TRY(find_call(view, &made));
    NEED(view->world, condition);
    return waits_condition(&view->world->mind, made, condition, timeout);
}

skulk_status skulk_call_move(skulk_call *view, skulk_agent id, const skulk_move *move) {
    call *made;
    skulk_move chosen;
    TRY(find_call(view, &made));
    TRY(world_take_move(view->world, move, &chosen));
    return waits_move(&view->world->mind, made, id, &chosen);
}

skulk_status skulk_call_act(skulk_call *view, skulk_agent id, const char *name, skulk_value data) {
    call *made;
    TRY(find_call(view, &made));
    return waits_action(&view->world->mind, made, id, name, data);
}

skulk_status skulk_call_branch(skulk_call *view, const skulk_code *branches, size_t count, bool all) {
    call *made;
    TRY(find_call(view, &made));
    return waits_branches(&view->world->mind, made, branches, count, all);
}
