// Evaluates conditions, and works out how long the agent can sleep before any of them could change.
#ifndef SKULK_BRAIN_WATCH_H
#define SKULK_BRAIN_WATCH_H

#include "brain/brain.h"

/// One pass of one agent over its states.
typedef struct turn {
    brain *mind;
    agent *who;
    uint64_t serial; ///< With `slot`, finds out whether `who` is still there.
    uint32_t slot;
    uint32_t epoch;   ///< The agent's, at the start. Once that differs, the pass is void.
    uint32_t depth;   ///< Of the state being looked at.
    bool looks;       ///< Range and sight are checked in this step.
    double next_look; ///< When they next are.

    bool is_quiet; ///< Only a track's timer woke it, so what its rules found last time still stands.

    double wake_at;
    double slack; ///< How far two bodies may move, together, before a range could be crossed.
    uint32_t tags;
} turn;

static inline void turn_wake_at(turn *now, double time) { now->wake_at = lesser(now->wake_at, time); }
static inline bool turn_is_due(const turn *now, double time) {
    return time <= now->mind->cast.time + TIME_SLACK;
}

/// Settles what the last callback asked for. True if the pass is void.
bool turn_interrupted(turn *now);

typedef struct watch {
    const node *condition;
    double *memos; ///< NaN when fresh.
    double since;
    uint64_t cursor; ///< Messages before this one do not count.
    bool forced;     ///< Look now, whatever `think` is.
} watch;

/// What a condition that holds has found.
typedef struct finding {
    skulk_value value;
    const node *lookout; ///< The `near` or `sees` that found `target`, or NULL.
    skulk_agent target;
    double due; ///< When its timer ran out, if it is just that; else 0.
    message *event;
    uint64_t cursor; ///< Past the last message that it used.
} finding;

/// Whether the condition holds. Its tests may have run, so ask turn_interrupted next.
bool watch_check(turn *now, const watch *what, finding *out);
/// Takes the target and the claim that were found.
void watch_accept(turn *now, const finding *found);

/// The number that a node stands for; NaN if its field holds none.
double watch_amount(const brain *mind, const agent *who, const node *condition);

#endif
