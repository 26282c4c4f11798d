// Compiles the params of states, and finds those that count for an agent.
#include "brain/state_params.h"

#include "brain/core_fields.h"
#include "brain/fields.h"
#include "brain/internal.h"
#include "brain/lifecycle.h"

static skulk_status compile_one(brain *brain, behaviour *behaviour, const skulk_state_params *source) {
    const char *name = source->state ? source->state : "";
    uint32_t index = behaviour_find_state(behaviour, names_find(&brain->names, name));
    if (index == NONE) {
        phrase missing = {0};
        behaviour_explain_missing(&brain->names, behaviour, name, &missing);
        return error_set(brain->error, SKULK_BAD_DATA, "there are params for the state %s", missing.text);
    }

    field_list *params = &behaviour->states.items[index].params;
    TRY(field_list_fill(brain, params, source->params, source->param_count));
    if (field_list_find(params, NAME_TARGET))
        return error_set(brain->error, SKULK_BAD_DATA, "\"target\" cannot be in the params of \"%s\"", name);

    for (uint32_t i = 0; i < params->count; i++) {
        behaviour->has_state_params = true;
        if (name_is_core(params->items[i].name)) behaviour->has_core_state_params = true;
    }
    return SKULK_OK;
}

skulk_status state_params_compile(brain *brain, behaviour *behaviour, const skulk_state_params *sources,
                                  size_t count) {
    if (count > 0 && !sources) return error_set(brain->error, SKULK_INVALID, "\"state_params\" is NULL");

    for (size_t i = 0; i < count; i++) TRY(compile_one(brain, behaviour, &sources[i]));
    return SKULK_OK;
}

// The index of the agent's innermost state in the behaviour as it is now, or NONE.
static uint32_t innermost_index(const behaviour *behaviour, const agent *agent) {
    if (agent->state == NONE) return NONE;

    // As a rule the active state knows it, which spares the search.
    uint32_t index = agent->depth > 0 ? agent_state_at(agent, agent->depth - 1U)->index : NONE;
    bool is_right =
        index < behaviour->states.count && behaviour_state(behaviour, index)->name == agent->state;
    return is_right ? index : behaviour_find_state(behaviour, agent->state);
}

void state_params_list(const brain *brain, const agent *agent, active_params *out) {
    out->count = 0;
    const behaviour *behaviour = agent_behaviour(brain, agent);
    if (!behaviour || !behaviour->has_state_params) return;

    for (uint32_t index = innermost_index(behaviour, agent); index != NONE;) {
        const state *state = behaviour_state(behaviour, index);
        if (state->params.count > 0) out->lists[out->count++] = &state->params;
        index = state->parent;
    }
}

const field *state_params_find(const brain *brain, const agent *agent, uint32_t name) {
    active_params params;
    state_params_list(brain, agent, &params);

    for (uint32_t i = 0; i < params.count; i++) {
        const field *param = field_list_find(params.lists[i], name);
        if (param) return param;
    }
    return NULL;
}

void state_params_apply(brain *brain, agent *agent) {
    if (!agent->exists || !agent_behaviour(brain, agent)->has_core_state_params) return;
    if (fields_apply(brain, agent) != SKULK_OK) lifecycle_fault(brain, agent, brain->error->message);
}
