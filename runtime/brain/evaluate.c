// Evaluates each kind of condition.
//
// A function here has two duties: to answer, and to make sure that the agent wakes before that answer could
// change. It does so with a time (turn_wake_at), a slack, a watched tag, or a watched field. Messages and
// changes of target wake the agent by themselves.
#include "brain/evaluate.h"

#include "base/value.h"
#include "brain/budget.h"
#include "brain/calls.h"
#include "brain/core_fields.h"
#include "brain/fields.h"
#include "brain/internal.h"
#include "brain/lifecycle.h"
#include "brain/messages.h"
#include "brain/targets.h"
#include "brain/values.h"

// Three-valued logic, in an order where `any` is the greatest of its parts and `all` the least. Between two
// sensings, or two runs of a test, the answer is unknown: that fires no rule, and breaks no `held`.
typedef enum truth { TRUTH_NO, TRUTH_UNKNOWN, TRUTH_YES } truth;

// Looking through this many messages counts as one unit of work.
enum { MESSAGES_PER_WORK = 8 };

typedef struct evaluation {
    turn *turn;
    const condition_use *use;
    bool is_forced;    // Sense and run tests now, even if they are not due.
    bool is_momentary; // Something has held that will not be known to hold in the next step.
} evaluation;

// Conditions nest, so `any`, `all`, `held` and `not` call this in turn.
static truth evaluate_node(evaluation *evaluation, const condition_node *node, condition_match *match);

// Amounts.

double evaluate_amount(const brain *brain, const agent *agent, const condition_node *node) {
    if (node->field == NONE) return node->number;
    return skulk_value_number(fields_get(brain, agent, node->field, NULL), NAN);
}

// The place of the rule that the node is in. For a wait's condition, it is that of the state.
static const char *where_of_node(const turn *turn, const condition_node *node) {
    const behaviour *behaviour = agent_behaviour(turn->brain, turn->agent);
    for (uint32_t i = 0; i < behaviour->rules.count; i++) {
        const rule *rule = &behaviour->rules.items[i];
        const condition_node *root = behaviour_condition(behaviour, rule);
        for (const condition_node *part = root; part < condition_end(root); part++)
            if (part == node) return rule->where;
    }
    return behaviour_state(behaviour, agent_state_at(turn->agent, turn->depth)->index)->where;
}

static void fault_for_amount(turn *turn, const condition_node *node) {
    brain *brain = turn->brain;
    const char *field_name = name_text(brain, node->field);
    skulk_kind kind = fields_get(brain, turn->agent, node->field, NULL).kind;

    // A field that is nil may be a misspelt param.
    guess guess = {.name = field_name};
    if (kind == SKULK_NIL) {
        const field_list *params = &agent_behaviour(brain, turn->agent)->params;
        for (uint32_t i = 0; i < params->count; i++)
            guess_offer(&guess, name_text(brain, params->items[i].name));
    }

    phrase words = {0};
    phrase_add_where(&words, where_of_node(turn, node));
    condition_describe(&brain->names, node, &words);
    phrase_add(&words, " needs a number, but the field \"%s\" is %s", field_name,
               kind == SKULK_NUMBER ? "NaN" : value_kind_name(kind));
    phrase_add_guess(&words, &guess);
    lifecycle_fault(brain, turn->agent, words.text);
}

// As evaluate_amount, but watches the field, and faults the agent if that holds no number.
static double watch_amount(turn *turn, const condition_node *node) {
    if (node->field == NONE) return node->number;

    // Fields that the core works out, such as `state_time`, change without being set.
    if (name_is_core(node->field)) turn_wake_at(turn, NEXT_STEP);
    turn->agent->machine->watched_fields |= name_bit(turn->brain, node->field);

    double amount = evaluate_amount(turn->brain, turn->agent, node);
    if (isnan(amount)) fault_for_amount(turn, node);
    return amount;
}

// Time.

// Whether `time` has come. If not, the agent wakes when it does.
static bool watch_time(turn *turn, double time) {
    if (turn_is_due(turn, time)) return true;

    turn_wake_at(turn, time);
    return false;
}

static truth evaluate_after(evaluation *evaluation, const condition_node *node, condition_match *match) {
    match->due = evaluation->use->since + watch_amount(evaluation->turn, node);
    return watch_time(evaluation->turn, match->due) ? TRUTH_YES : TRUTH_NO;
}

// Range and sight.

// Whether range and sight may be checked now. If not, the agent wakes when they may.
static bool may_sense(const evaluation *evaluation) {
    turn *turn = evaluation->turn;
    if (evaluation->is_forced || turn->senses_now) return true;

    turn_wake_at(turn, turn->next_sensing);
    return false;
}

// Gives a sensed answer, which stands until two bodies have moved `slack` between them. With no slack, it is
// sensed again at the next chance.
static truth answer_with_slack(evaluation *evaluation, bool holds, double slack) {
    turn *turn = evaluation->turn;
    if (slack > 0)
        turn->slack = lesser(turn->slack, slack);
    else
        turn_wake_at(turn, turn->next_sensing);

    // With a `think` interval, a part that holds is known only in this step. It has to be sensed again, for
    // the sake of any other part that is still to come true.
    if (holds && turn->agent->machine->think_interval > 0) {
        turn_wake_at(turn, turn->next_sensing);
        evaluation->is_momentary = true;
    }
    return holds ? TRUTH_YES : TRUTH_NO;
}

// Serves `near` and `sees`.
static truth evaluate_nearest(evaluation *evaluation, const condition_node *node, condition_match *match) {
    turn *turn = evaluation->turn;
    brain *brain = turn->brain;
    const agent *agent = turn->agent;

    double range = watch_amount(turn, node);
    if (!agent->has_body || isnan(range)) return TRUTH_NO;
    if (!may_sense(evaluation)) return TRUTH_UNKNOWN;

    nearest_query query = {.slot = agent->slot,
                           .tag = node->name,
                           .range = range,
                           .skips_claimed = node->claims,
                           .needs_sight = node->kind == SKULK_WHEN_SEES,
                           .fov_cosine = agent->fov_cosine};
    double slack;
    uint32_t slot = senses_nearest(&brain->sim.senses, &query, &slack);
    turn->watched_tags |= name_bit(brain, node->name);

    if (slot != NONE) {
        match->finder = node;
        match->agent = agent_id(brain, agent_in_slot(brain, slot));
        match->value = skulk_agent_value(match->agent);
    }
    return answer_with_slack(evaluation, slot != NONE, slack);
}

// The agent's target, if that is in play and both have bodies. Else NULL, and the target counts as gone.
static const agent *target_to_sense(const turn *turn) {
    const agent *target = agent_target(turn->brain, turn->agent);
    if (!agent_is_in_play(target)) return NULL;
    return target->has_body && turn->agent->has_body ? target : NULL;
}

// Serves `within` and `beyond`.
static truth evaluate_target_range(evaluation *evaluation, const condition_node *node) {
    turn *turn = evaluation->turn;
    bool wants_in_range = node->kind == SKULK_WHEN_WITHIN;
    double range = watch_amount(turn, node);

    const agent *target = target_to_sense(turn);
    if (!target) return wants_in_range ? TRUTH_NO : TRUTH_YES;
    if (!may_sense(evaluation)) return TRUTH_UNKNOWN;

    const senses *senses = &turn->brain->sim.senses;
    body_axis own = senses_body_axis(senses, turn->agent->slot);
    body_axis other = senses_body_axis(senses, target->slot);
    bool is_in_range = range_includes(range, range_between(own, other));

    // The distance that counts lies between the one seen from above and the one in space.
    double from_above = vec2_distance(plan(own.feet), plan(other.feet));
    double rise = fabs(own.feet.z - other.feet.z);
    double slack = is_in_range ? range - from_above - rise : from_above - range_outer_bound(range);
    return answer_with_slack(evaluation, is_in_range == wants_in_range, slack);
}

static truth evaluate_hidden(evaluation *evaluation) {
    turn *turn = evaluation->turn;
    const agent *target = target_to_sense(turn);
    if (!target) return TRUTH_YES;
    if (!may_sense(evaluation)) return TRUTH_UNKNOWN;

    // The least movement can change what is seen, so there is no slack.
    bool is_seen = targets_look(turn->brain, turn->agent, target);
    return answer_with_slack(evaluation, !is_seen, 0);
}

// Messages.

// Each change of state looks through the inbox again, and no engine sees that work, so it is charged here.
// False if that has faulted the agent.
static bool charge_for_messages(const turn *turn, uint64_t count) {
    if (count < MESSAGES_PER_WORK) return true;

    brain *brain = turn->brain;
    machine *machine = turn->agent->machine;
    budget_renew(brain, turn->agent);
    machine->work += count / MESSAGES_PER_WORK;
    if (machine->work <= brain->engine.agent_budget) return true;

    phrase words = {0};
    phrase_add_where(&words, behaviour_state(agent_behaviour(brain, turn->agent), ROOT_STATE)->where);
    phrase_add(&words, "the agent used up its budget in looking through a flood of events");
    lifecycle_fault(brain, turn->agent, words.text);
    return false;
}

static bool message_matches(const message *message, const condition_node *node) {
    bool wants_noise = node->kind == SKULK_WHEN_HEARS;
    return message->name == node->name && message->is_noise == wants_noise;
}

// Serves `event` and `hears`.
static truth evaluate_message(evaluation *evaluation, const condition_node *node, condition_match *match) {
    turn *turn = evaluation->turn;
    uint64_t cursor = evaluation->use->message_cursor;
    uint64_t start = messages_first_cursor(turn->brain, turn->agent);
    if (cursor > start) start = cursor;

    message *message = messages_next(turn->brain, turn->agent, &cursor);
    while (message && !message_matches(message, node))
        message = messages_next(turn->brain, turn->agent, &cursor);

    if (!charge_for_messages(turn, cursor - start)) return TRUTH_NO;
    if (!message) return TRUTH_NO;

    if (message->data.kind != SKULK_NIL) match->value = message->data;
    match->message = message;
    match->message_cursor = cursor;

    // The message is gone after this step, which changes the answer.
    evaluation->is_momentary = true;
    turn_wake_at(turn, NEXT_STEP);
    return TRUTH_YES;
}

// Tests.

static truth evaluate_test(evaluation *evaluation, const condition_node *node, condition_match *match) {
    turn *turn = evaluation->turn;
    double interval = watch_amount(turn, node);

    // Each run counts from when the last was due, so that runs do not drift. A test that has fallen a whole
    // interval behind counts from now.
    double *next_run = &evaluation->use->timers[node->timer];
    bool is_first_run = isnan(*next_run);
    bool is_due = is_first_run || turn_is_due(turn, *next_run);
    if (is_due) {
        bool counts_from_now = is_first_run || *next_run + interval < turn->time;
        *next_run = (counts_from_now ? turn->time : *next_run) + interval;
    }
    turn_wake_at(turn, *next_run);

    if (!agent_is_running(turn->agent)) return TRUTH_NO;
    if (!is_due && !evaluation->is_forced) return TRUTH_UNKNOWN;

    call call = {.view.kind = SKULK_CALL_TEST, .agent = turn->agent, .depth = turn->depth};
    calls_run(turn->brain, &call, &(skulk_code){.function = node->test, .user = node->test_user});
    if (!value_is_true(&call.result)) return TRUTH_NO;

    match->value = call.result;
    if (interval > 0) evaluation->is_momentary = true;
    return TRUTH_YES;
}

// Conditions that have parts.

static truth evaluate_held(evaluation *evaluation, const condition_node *node, condition_match *match) {
    turn *turn = evaluation->turn;
    double seconds = watch_amount(turn, node);
    double *held_since = &evaluation->use->timers[node->timer];

    // When the time has just run out, the part is sensed at once, and not up to a `think` interval late.
    double end = *held_since + seconds;
    bool has_just_ended =
        turn_is_due(turn, end) && !turn_is_due(turn, end + turn->agent->machine->think_interval);
    struct evaluation inner = *evaluation;
    if (has_just_ended) inner.is_forced = true;

    truth part = evaluate_node(&inner, node + 1, match);
    if (part == TRUTH_NO) *held_since = NAN;
    if (part == TRUTH_YES && isnan(*held_since)) *held_since = turn->time;

    if (isnan(*held_since)) return TRUTH_NO;
    if (!watch_time(turn, *held_since + seconds)) return TRUTH_NO;

    evaluation->is_momentary = inner.is_momentary;
    return part;
}

static truth evaluate_not(evaluation *evaluation, const condition_node *node) {
    condition_match unused;
    truth part = evaluate_node(evaluation, node + 1, &unused);
    if (part == TRUTH_UNKNOWN) return TRUTH_UNKNOWN;
    return part == TRUTH_YES ? TRUTH_NO : TRUTH_YES;
}

// The match is that of the first part that holds.
static truth evaluate_any(evaluation *evaluation, const condition_node *node, condition_match *match) {
    truth result = TRUTH_NO;
    for (const condition_node *part = node + 1; part < condition_end(node); part = condition_end(part)) {
        if (result == TRUTH_YES && !part->contains_held) continue;

        condition_match part_match;
        truth answer = evaluate_node(evaluation, part, &part_match);
        if (answer == TRUTH_YES && result != TRUTH_YES) *match = part_match;
        if (answer > result) result = answer;
    }
    return result;
}

// The match of `all` has the first part's value, and the first agent and the first message that were found.
static void merge_match(condition_match *whole, const condition_match *part, bool is_first_part) {
    if (is_first_part) whole->value = part->value;
    if (!whole->finder) {
        whole->finder = part->finder;
        whole->agent = part->agent;
    }

    if (!whole->message) whole->message = part->message;
    if (part->message_cursor > whole->message_cursor) whole->message_cursor = part->message_cursor;
}

// Forces an answer from each part of `all` that was unknown. `was_unknown` goes by the offset from the first.
static truth force_unknown_parts(const evaluation *evaluation, const condition_node *node,
                                 const bool *was_unknown, condition_match *match) {
    struct evaluation forced = *evaluation;
    forced.is_forced = true;

    const condition_node *first = node + 1;
    for (const condition_node *part = first; part < condition_end(node); part = condition_end(part)) {
        if (!was_unknown[part - first]) continue;

        condition_match part_match;
        truth answer = evaluate_node(&forced, part, &part_match);
        merge_match(match, &part_match, part == first);
        if (answer != TRUTH_YES) return answer;
    }
    return TRUTH_YES;
}

static truth evaluate_all(evaluation *evaluation, const condition_node *node, condition_match *match) {
    ASSERT(node->size <= MOST_CONDITION_PARTS);
    bool was_momentary = evaluation->is_momentary;
    evaluation->is_momentary = false;

    truth result = TRUTH_YES;
    bool was_unknown[MOST_CONDITION_PARTS];
    const condition_node *first = node + 1;
    for (const condition_node *part = first; part < condition_end(node); part = condition_end(part)) {
        was_unknown[part - first] = false;
        if (result == TRUTH_NO && !part->contains_held) continue;

        condition_match part_match;
        truth answer = evaluate_node(evaluation, part, &part_match);
        was_unknown[part - first] = answer == TRUTH_UNKNOWN;
        if (answer == TRUTH_YES) merge_match(match, &part_match, part == first);
        if (answer < result) result = answer;
    }

    // An event will not come again at the next sensing, so the parts that wait for that are sensed now.
    if (result == TRUTH_UNKNOWN && evaluation->is_momentary)
        result = force_unknown_parts(evaluation, node, was_unknown, match);

    bool is_momentary = evaluation->is_momentary && result == TRUTH_YES;
    evaluation->is_momentary = was_momentary || is_momentary;
    return result;
}

// The whole.

static truth evaluate_node(evaluation *evaluation, const condition_node *node, condition_match *match) {
    *match = (condition_match){.value = {SKULK_BOOLEAN, {.boolean = true}}};

    switch ((skulk_when)node->kind) {
    case SKULK_WHEN_AFTER: return evaluate_after(evaluation, node, match);
    case SKULK_WHEN_NEAR:
    case SKULK_WHEN_SEES: return evaluate_nearest(evaluation, node, match);
    case SKULK_WHEN_WITHIN:
    case SKULK_WHEN_BEYOND: return evaluate_target_range(evaluation, node);
    case SKULK_WHEN_HIDDEN: return evaluate_hidden(evaluation);
    case SKULK_WHEN_HEARS:
    case SKULK_WHEN_EVENT: return evaluate_message(evaluation, node, match);
    case SKULK_WHEN_TEST: return evaluate_test(evaluation, node, match);
    case SKULK_WHEN_ANY: return evaluate_any(evaluation, node, match);
    case SKULK_WHEN_ALL: return evaluate_all(evaluation, node, match);
    case SKULK_WHEN_HELD: return evaluate_held(evaluation, node, match);
    case SKULK_WHEN_NOT: return evaluate_not(evaluation, node);
    }
    return TRUTH_NO;
}

bool evaluate_condition(turn *turn, const condition_use *use, condition_match *match) {
    evaluation evaluation = {.turn = turn, .use = use, .is_forced = use->senses_now};
    return evaluate_node(&evaluation, use->root, match) == TRUTH_YES;
}

void evaluate_accept(turn *turn, const condition_match *match) {
    brain *brain = turn->brain;
    agent *agent = turn->agent;
    if (match->message) messages_mark_seen(match->message, agent, turn->depth);
    if (!match->finder) return;

    // A test in the same condition may have removed the agent that was found.
    struct agent *found = agents_find(brain, match->agent);
    targets_set(brain, agent, match->agent);
    if (match->finder->claims) targets_claim(brain, agent, found);

    if (found && match->finder->kind == SKULK_WHEN_SEES) {
        agent->target_was_seen = true;
        targets_record_sighting(brain, agent, found);
    }
}
