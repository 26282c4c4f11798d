// Judges a condition that has no parts as evaluate.h would, but says why, and touches nothing: it runs no
// code, sets no timer, and wakes nobody. It senses at once, whatever the agent's `think` is.
#ifndef SKULK_BRAIN_EXPLAIN_CONDITIONS_H
#define SKULK_BRAIN_EXPLAIN_CONDITIONS_H

#include "brain/condition.h"
#include "brain/test_answers.h"
#include "brain/types.h"
#include "sense/senses.h"

/// A condition, as one rule or one wait of one agent uses it.
typedef struct judged_use {
    const brain *brain;
    const agent *agent;
    const senses *senses;
    const double *timers;
    double since;
    test_answers answers;
    uint32_t first_answer; ///< The index in `answers` of the first of `timers`.
} judged_use;

truth explain_condition(const judged_use *use, const condition_node *node, phrase *why);

/// For a `held` whose part holds, or may: whether that has lasted long enough.
bool explain_held_time(const judged_use *use, const condition_node *node, phrase *why);

/// Adds a measured number with two decimals.
void explain_add_figure(phrase *words, double figure);

#endif
