// Evaluates conditions, and tells the turn how long the agent can sleep before any of them could change.
#ifndef SKULK_BRAIN_EVALUATE_H
#define SKULK_BRAIN_EVALUATE_H

#include "brain/condition.h"
#include "brain/test_answers.h"
#include "brain/turn.h"

/// A condition, as one rule or one wait of one agent uses it.
typedef struct condition_use {
    const condition_node *root;
    double *timers;          ///< Each is NaN until it is first set.
    double since;            ///< The time that `after` counts from.
    uint64_t message_cursor; ///< Messages before this one do not count.
    uint64_t first_message;  ///< Nor do those before this one, but inside `all`, `no` and `held`.
    bool senses_now;         ///< Check range and sight now, whatever the agent's `think` is.

    test_answers *answers; ///< Gets what each test says.
    uint32_t first_answer; ///< The index there of the first of `timers`.
} condition_use;

/// An agent that a `near`, a `sees` or an `aware` has found.
typedef struct finding {
    const condition_node *finder;
    skulk_agent agent;
    bool is_seen;
} finding;

typedef struct finding_list {
    uint32_t count;
    finding items[MOST_CONDITION_PARTS];
} finding_list;

/// What a condition that holds has found.
typedef struct condition_match {
    skulk_value value; ///< Becomes the `cause`, or the wait's result. It lasts for the turn.
    double due;        ///< If the condition is just a timer: when that ran out. Else 0.

    message *message;        ///< The first that it used, or NULL.
    uint64_t message_cursor; ///< Past the last that it used.

    finding_list findings; ///< Of the parts that make it hold.
} condition_match;

/// Whether the condition holds. It may run tests and fault the agent, so call turn_settle next.
bool evaluate_condition(turn *turn, const condition_use *use, condition_match *match);

/// Acts on a match: marks its message as seen, and puts each agent that it found where that is to
/// go. Of several for one place, the first counts.
void evaluate_accept(turn *turn, const condition_match *match);

/// Whether the condition waits for a message of this name and kind.
bool evaluate_mentions(const condition_node *root, const message *message);

/// Whether `is` holds of a field's value. `wanted` is nil where any true value will do.
bool evaluate_value_is(const brain *brain, const skulk_value *value, const skulk_value *wanted);

/// The amount of a node, for this agent. NaN if it comes from a field that holds no number.
double evaluate_amount(const brain *brain, const agent *agent, const condition_node *node);

#endif
