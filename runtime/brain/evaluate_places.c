// Evaluates the conditions on where things stand: the range and sight of a target, and the area underfoot.
#include "brain/evaluation.h"
#include "brain/internal.h"
#include "brain/targets.h"

#include <string.h>

// What a condition asks about: the target, or what the field in its `of` holds.
typedef struct subject {
    const agent *agent; // NULL for a point.
    body_axis axis;
} subject;

static bool take_agent(const turn *turn, const agent *agent, subject *out) {
    if (!agent_is_in_play(agent) || !agent->has_body) return false;

    *out = (subject){agent, senses_body_axis(&turn->brain->sim.senses, agent->slot)};
    return true;
}

// False if the subject counts as gone, as it does for an agent without a body.
static bool find_subject(turn *turn, const condition_node *node, subject *out) {
    brain *brain = turn->brain;
    if (!turn->agent->has_body) return false;

    uint32_t field = condition_node_options(node)->of;
    if (field == NONE) return take_agent(turn, agent_target(brain, turn->agent), out);

    skulk_value value = evaluation_watch_field(turn, field);
    if (value.kind == SKULK_AGENT) {
        agent *agent = agents_find(brain, value.as.agent);
        if (agent) turn->watched_tags |= targets_watch(agent);
        return take_agent(turn, agent, out);
    }

    if (value.kind == SKULK_POINT) {
        vec3 point = swap_axes(brain->up, value.as.point);
        *out = (subject){.axis = senses_axis_at(&brain->sim.senses, turn->agent->slot, point)};
        return true;
    }

    // Scripts write false for "nobody" in params, where nil cannot stand.
    bool is_empty = value.kind == SKULK_NIL || (value.kind == SKULK_BOOLEAN && !value.as.boolean);
    if (!is_empty) evaluation_fault_for_field(turn, node, field, "an agent or a vector");
    return false;
}

truth evaluate_range(evaluation *evaluation, const condition_node *node) {
    turn *turn = evaluation->turn;
    bool wants_in_range = node->kind != SKULK_WHEN_BEYOND;
    double range = evaluation_watch_amount(turn, node);

    subject subject;
    if (!find_subject(turn, node, &subject)) return wants_in_range ? TRUTH_NO : TRUTH_YES;
    if (!evaluation_may_sense(evaluation)) return TRUTH_UNKNOWN;

    const senses *senses = &turn->brain->sim.senses;
    body_axis own = senses_body_axis(senses, turn->agent->slot);
    body_axis other = subject.axis;
    bool is_in_range = range_includes(range, range_between(own, other));

    // The least movement can put a wall between, so there is no slack.
    if (is_in_range && node->kind == SKULK_WHEN_REACHES) {
        bool is_clear = senses_can_see_axis(senses, turn->agent->slot, FOV_COSINE_ALL_ROUND, other);
        return evaluation_answer(evaluation, is_clear, 0);
    }

    // The distance that counts lies between the one seen from above and the one in space.
    double from_above = vec2_distance(plan(own.feet), plan(other.feet));
    double rise = fabs(own.feet.z - other.feet.z);
    double slack = is_in_range ? range - from_above - rise : from_above - range_outer_bound(range);
    return evaluation_answer(evaluation, is_in_range == wants_in_range, slack);
}

truth evaluate_sight(evaluation *evaluation, const condition_node *node) {
    turn *turn = evaluation->turn;
    agent *agent = turn->agent;
    bool wants_seen = node->kind == SKULK_WHEN_VISIBLE;

    subject subject;
    if (!find_subject(turn, node, &subject)) return wants_seen ? TRUTH_NO : TRUTH_YES;
    if (!evaluation_may_sense(evaluation)) return TRUTH_UNKNOWN;

    // The least movement can change what is seen, so there is no slack.
    const senses *senses = &turn->brain->sim.senses;
    bool is_seen = subject.agent ? targets_look(turn->brain, agent, subject.agent)
                                 : senses_can_see_axis(senses, agent->slot, agent->fov_cosine, subject.axis);
    return evaluation_answer(evaluation, is_seen == wants_seen, 0);
}

truth evaluate_inside(evaluation *evaluation, const condition_node *node) {
    turn *turn = evaluation->turn;
    if (!turn->agent->has_body) return TRUTH_NO;
    if (!evaluation_may_sense(evaluation)) return TRUTH_UNKNOWN;

    const char *area = senses_area_under(&turn->brain->sim.senses, turn->agent->slot);
    return evaluation_answer(evaluation, area && strcmp(area, name_text(turn->brain, node->name)) == 0, 0);
}
