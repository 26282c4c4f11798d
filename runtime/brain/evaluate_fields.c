// Evaluates the conditions on an agent's own fields. They sleep until the field is assigned.
#include "base/value.h"
#include "brain/core_fields.h"
#include "brain/edition.h"
#include "brain/evaluation.h"
#include "brain/internal.h"
#include "brain/values.h"

#include <string.h>

truth evaluate_threshold(evaluation *evaluation, const condition_node *node) {
    turn *turn = evaluation->turn;
    double threshold = evaluation_watch_amount(turn, node);
    skulk_value value = evaluation_watch_field(turn, node->name);

    // A read-only name such as `remaining` is nil at times. Any other field that holds no number is a
    // mistake.
    double number = skulk_value_number(value, NAN);
    bool may_be_nil =
        name_is_read_only(node->name) || edition_is_new_name(name_text(turn->brain, node->name));
    if (isnan(number) && !(may_be_nil && value.kind == SKULK_NIL))
        evaluation_fault_for_field(turn, node, node->name, "a number");

    bool holds = node->kind == SKULK_WHEN_BELOW ? number < threshold : number > threshold;
    return holds ? TRUTH_YES : TRUTH_NO;
}

static bool is_number(const skulk_value *value) {
    return value->kind == SKULK_INTEGER || value->kind == SKULK_NUMBER;
}

// As Lua's `==`, for the kinds that `is` takes.
static bool are_equal(const brain *brain, const skulk_value *value, const skulk_value *other) {
    if (value->kind != other->kind)
        return is_number(value) && is_number(other) &&
               skulk_value_number(*value, 0) == skulk_value_number(*other, 0);

    switch (value->kind) {
    case SKULK_BOOLEAN: return value->as.boolean == other->as.boolean;
    case SKULK_INTEGER: return value->as.integer == other->as.integer;
    case SKULK_NUMBER: return value->as.number == other->as.number;
    case SKULK_AGENT: return agents_are_same(brain, value->as.agent, other->as.agent);
    case SKULK_HANDLE: return value_handles_are_equal(value, other);
    case SKULK_POINT:
        return value->as.point.x == other->as.point.x && value->as.point.y == other->as.point.y &&
               value->as.point.z == other->as.point.z;
    case SKULK_STRING:
        return value->as.string.length == other->as.string.length &&
               memcmp(value->as.string.text, other->as.string.text, value->as.string.length) == 0;
    default: return false;
    }
}

bool evaluate_value_is(const brain *brain, const skulk_value *value, const skulk_value *wanted) {
    return wanted->kind == SKULK_NIL ? value_is_true(value) : are_equal(brain, value, wanted);
}

truth evaluate_is(evaluation *evaluation, const condition_node *node) {
    turn *turn = evaluation->turn;
    skulk_value value = evaluation_watch_field(turn, node->name);
    const skulk_value *wanted = &condition_node_options(node)->value;

    bool holds = evaluate_value_is(turn->brain, &value, wanted);
    return holds ? TRUTH_YES : TRUTH_NO;
}
