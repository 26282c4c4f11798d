// Calling a behaviour's code, within the engine's budgets.
#ifndef SKULK_BRAIN_CALLS_H
#define SKULK_BRAIN_CALLS_H

#include "brain/brain.h"

struct call {
    skulk_call view; ///< First, so that the public calls find the rest.
    agent *who;
    uint32_t depth;      ///< Of the state whose code it is.
    const char *where;   ///< Of that code.
    track *track;        ///< NULL unless it may wait.
    uint32_t next_state; ///< The index of the state that it named, or NONE.
    skulk_value given;   ///< A test's result, which lasts for the turn.
};

static inline bool call_is_tidying(const call *made) {
    return made->view.kind == SKULK_CALL_EXIT || made->view.kind == SKULK_CALL_CANCEL;
}

/// `made` has its view's kind and arguments, `who`, `depth` and `track`.
void calls_make(brain *mind, call *made, const skulk_code *code);

/// Whether the scheduler holds less than the engine's `memory_budget` allows.
bool calls_have_room(const brain *mind);
/// These fail only while code is running.
skulk_status calls_check_room(brain *mind);
skulk_status calls_check_room_for_field(brain *mind);
skulk_status calls_check_room_for_agent(brain *mind);

/// Starts counting an agent's changes and work afresh, if this round has not seen it yet.
static inline void calls_renew(const brain *mind, agent *who) {
    if (who->head->round == mind->round) return;
    who->head->round = mind->round;
    who->head->changes = 0;
    who->head->work = 0;
}

#endif
