// What the files that evaluate conditions share: evaluate.c, and evaluate_*.c beside it.
//
// A function that evaluates a node has two duties: to answer, and to make sure that the agent wakes before
// that answer could change. It does so with a time (turn_wake_at), a slack, a watched tag, or a watched
// field. Messages and changes of target wake the agent by themselves.
#ifndef SKULK_BRAIN_EVALUATION_H
#define SKULK_BRAIN_EVALUATION_H

#include "brain/evaluate.h"

typedef struct evaluation {
    turn *turn;
    const condition_use *use;
    finding_list *findings; ///< Of the parts that hold so far.
    bool is_forced;         ///< Sense and run tests now, even if they are not due.
    bool is_momentary;      ///< Something has held that will not be known to hold in the next step.
    bool sees_whole_step;   ///< Any message of the step counts, and not just the one that is being taken.
} evaluation;

/// What one node that holds has found, as in condition_match.
typedef struct node_match {
    skulk_value value;
    double due;
    message *message;
    uint64_t message_cursor;
} node_match;

// evaluate.c.

/// Faults the agent. The message starts with the node's place and the node, which `problem` follows.
void evaluation_fault(turn *turn, const condition_node *node, const char *problem);

/// Reads a field as the agent's own code would, and has the agent wake when that changes.
skulk_value evaluation_watch_field(turn *turn, uint32_t name);

/// Faults the agent because the field does not hold `wanted`, such as "a number".
void evaluation_fault_for_field(turn *turn, const condition_node *node, uint32_t field, const char *wanted);

/// As evaluate_amount, but watches the field, and faults the agent if that holds no number.
double evaluation_watch_amount(turn *turn, const condition_node *node);

/// Whether range and sight may be checked now. If not, the agent wakes when they may.
bool evaluation_may_sense(const evaluation *evaluation);

/// Gives a sensed answer, which stands until two bodies have moved `slack` between them. With no slack, it is
/// sensed again at the next chance.
truth evaluation_answer(evaluation *evaluation, bool holds, double slack);

// evaluate_finders.c.

/// Serves `near` and `sees`.
truth evaluate_nearest(evaluation *evaluation, const condition_node *node, node_match *match);
truth evaluate_aware(evaluation *evaluation, const condition_node *node, node_match *match);

// evaluate_places.c.

/// Serves `within`, `beyond` and `reaches`.
truth evaluate_range(evaluation *evaluation, const condition_node *node);
/// Serves `hidden` and `visible`.
truth evaluate_sight(evaluation *evaluation, const condition_node *node);
truth evaluate_inside(evaluation *evaluation, const condition_node *node);

// evaluate_fields.c.

/// Serves `below` and `above`.
truth evaluate_threshold(evaluation *evaluation, const condition_node *node);
truth evaluate_is(evaluation *evaluation, const condition_node *node);

#endif
