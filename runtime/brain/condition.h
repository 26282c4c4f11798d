// Conditions, compiled from the public structs into flat arrays of nodes. evaluate.h evaluates them.
//
// To add a kind of condition, add it to the end of `skulk_when`, and give it a row in the table in
// condition.c. The compiler then asks for its cases in evaluate.c and explain_conditions.c. evaluation.h says
// how it must wake its agent.
#ifndef SKULK_BRAIN_CONDITION_H
#define SKULK_BRAIN_CONDITION_H

#include "brain/condition_options.h"

enum { MOST_CONDITION_PARTS = 256, MOST_CONDITION_DEPTH = 16 };

/// Three-valued logic, in an order where `any` is the greatest of its parts and `all` the least. Between two
/// sensings, or two runs of a test, the answer is unknown: that fires no rule, and breaks no `held`.
typedef enum truth { TRUTH_NO, TRUTH_UNKNOWN, TRUTH_YES } truth;

/// A condition is its nodes in prefix order: the parts of a node follow it.
typedef struct condition_node {
    uint8_t kind; ///< A skulk_when.
    bool claims;  ///< It claims the agent that it finds.

    /// It is or contains a `held`, so it must be evaluated even when the result is known without it.
    bool contains_held;
    /// It is or contains a `below`, an `above` or an `is`, so a handler can make it hold.
    bool contains_field;

    uint16_t size;  ///< The count of nodes in it, with all its parts.
    uint16_t timer; ///< For `held` and `test`: the index of its timer, among those of the whole condition.
    uint32_t name;  ///< The tag, event, noise, sense, field or area, or NONE.
    uint32_t field; ///< The field that holds its amount. If it is NONE, `number` is the amount.
    double number;
    void (*test)(skulk_call *call);
    void *test_user;
    condition_options *options; ///< Owned; NULL if it was given none.
} condition_node;

/// Never NULL.
static inline const condition_options *condition_node_options(const condition_node *node) {
    return node->options ? node->options : condition_options_default();
}

typedef struct condition_size {
    uint32_t nodes;
    uint32_t timers;
} condition_size;

/// Just past the last node of `node` and its parts. For a part, that is the next part.
static inline const condition_node *condition_end(const condition_node *node) { return node + node->size; }

/// Checks a condition of the host's, and counts what it needs.
skulk_status condition_measure(const skulk_condition *source, condition_size *size, skulk_error *error);

/// Fills the `count` nodes that condition_measure asked for. They must be released even after a failure.
skulk_status condition_compile(name_table *names, const skulk_condition *source, condition_node *nodes,
                               uint32_t count, skulk_error *error);

/// Releases the names and the options that `count` nodes hold.
void condition_release(name_table *names, const condition_node *nodes, uint32_t count);

/// Whether the node keeps a time from one evaluation to the next.
bool condition_has_timer(const condition_node *node);

/// Whether the node's amount is a distance from the agent.
bool condition_is_range(const condition_node *node);

/// Whether the node asks about where the agent stands.
bool condition_needs_body(const condition_node *node);

/// Adds the condition as a script would write it, without the `when.`.
void condition_describe(const name_table *names, const condition_node *node, phrase *words);

#endif
