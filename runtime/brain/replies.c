// Records the answers of running code in its call, for the scheduler to act on when that returns.
#include "brain/replies.h"

#include "brain/internal.h"
#include "brain/lifecycle.h"
#include "brain/track.h"
#include "brain/values.h"

skulk_status replies_go(brain *brain, call *call, const char *state) {
    if (!call->track && call->view.kind != SKULK_CALL_HANDLER)
        return error_set(brain->error, SKULK_INVALID,
                         "only a track or a handler can name a state; use skulk_agent_go");

    const behaviour *behaviour = agent_behaviour(brain, call->agent);
    call->next_state = behaviour_find_state(behaviour, names_find(&brain->names, state));
    if (call->next_state != NONE) return SKULK_OK;

    phrase words = {0};
    phrase_add_where(&words, call->where);
    phrase_add(&words, "this %s goes to ", call->track ? "track" : "handler");
    behaviour_explain_missing(&brain->names, behaviour, state, &words);

    lifecycle_fault(brain, call->agent, words.text);
    return error_set(brain->error, SKULK_NOT_FOUND, "%s", words.text);
}

// The result may become a `cause` or the value of a wait, so it is kept to the end of the turn.
static skulk_status keep_test_result(brain *brain, call *call, const skulk_value *value) {
    if (!array_reserve(brain->memory, &brain->test_results, brain->test_results.count + 1))
        return error_no_memory(brain->error);

    skulk_value kept;
    TRY(values_keep(brain, value, "the test's result", &kept));
    brain->test_results.items[brain->test_results.count++] = kept;
    call->result = kept;
    return SKULK_OK;
}

skulk_status replies_give(brain *brain, call *call, const skulk_value *value) {
    bool is_branch = call->track && call->track->nesting > 0;
    if (is_branch || (call->track && call->track->link_role != LINK_ROLE_NONE)) {
        call->track->ends_siblings = !value_is_true(value);
        return SKULK_OK;
    }

    if (call->view.kind == SKULK_CALL_TEST) return keep_test_result(brain, call, value);
    return error_set(brain->error, SKULK_INVALID, "only a test, a branch or a link's track gives a value");
}

void replies_fail(brain *brain, const call *call, const char *text) {
    lifecycle_fault(brain, call->agent, text);
}

void replies_release_results(brain *brain) {
    while (brain->test_results.count > 0)
        values_release(brain, &brain->test_results.items[--brain->test_results.count]);
}
