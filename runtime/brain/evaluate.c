// Evaluates conditions: those of time, messages and tests here, and those that have parts. evaluation.h says
// what each must do.
#include "brain/budget.h"
#include "brain/calls.h"
#include "brain/core_fields.h"
#include "brain/edition.h"
#include "brain/evaluation.h"
#include "brain/fields.h"
#include "brain/internal.h"
#include "brain/lifecycle.h"
#include "brain/messages.h"
#include "brain/targets.h"
#include "brain/values.h"

// Looking through this many messages counts as one unit of work.
enum { MESSAGES_PER_WORK = 8 };

// Conditions nest, so `any`, `all`, `held` and `no` call this in turn.
static truth evaluate_node(evaluation *evaluation, const condition_node *node, node_match *match);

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

void evaluation_fault(turn *turn, const condition_node *node, const char *problem) {
    phrase words = {0};
    phrase_add_where(&words, where_of_node(turn, node));
    condition_describe(&turn->brain->names, node, &words);
    phrase_add(&words, "%s", problem);
    lifecycle_fault(turn->brain, turn->agent, words.text);
}

void evaluation_fault_for_field(turn *turn, const condition_node *node, uint32_t field, const char *wanted) {
    phrase problem = {0};
    fields_explain_kind(turn->brain, turn->agent, field, wanted, &problem);
    evaluation_fault(turn, node, problem.text);
}

// The other read-only names change only with the agent's state, after which all its rules are checked.
static bool changes_by_itself(uint32_t name) {
    return name_is_pose(name) || name == NAME_STATE_TIME || name == NAME_LAST_SEEN;
}

skulk_value evaluation_watch_field(turn *turn, uint32_t name) {
    const brain *brain = turn->brain;
    agent *agent = turn->agent;
    agent->machine->watched_fields |= name_bit(brain, name);

    skulk_value value = fields_get(brain, agent, name, NULL);
    bool is_new_name = value.kind == SKULK_NIL && edition_is_new_name(name_text(brain, name));
    if (changes_by_itself(name) || is_new_name) turn_wake_at(turn, NEXT_STEP);

    return is_new_name ? edition_read(brain, edition_of_agent(brain, agent), agent, name_text(brain, name))
                       : value;
}

double evaluation_watch_amount(turn *turn, const condition_node *node) {
    if (node->field == NONE) return node->number;

    // An amount from one of the core's fields is checked in every step.
    if (name_is_core(node->field)) turn_wake_at(turn, NEXT_STEP);
    turn->agent->machine->watched_fields |= name_bit(turn->brain, node->field);

    double amount = evaluate_amount(turn->brain, turn->agent, node);
    if (isnan(amount)) evaluation_fault_for_field(turn, node, node->field, "a number");
    return amount;
}

// Time.

// Whether `time` has come. If not, the agent wakes when it does.
static bool watch_time(turn *turn, double time) {
    if (turn_is_due(turn, time)) return true;

    turn_wake_at(turn, time);
    return false;
}

static truth evaluate_after(evaluation *evaluation, const condition_node *node, node_match *match) {
    match->due = evaluation->use->since + evaluation_watch_amount(evaluation->turn, node);
    return watch_time(evaluation->turn, match->due) ? TRUTH_YES : TRUTH_NO;
}

// Range and sight.

bool evaluation_may_sense(const evaluation *evaluation) {
    turn *turn = evaluation->turn;
    if (evaluation->is_forced || turn->senses_now) return true;

    turn_wake_at(turn, turn->next_sensing);
    return false;
}

truth evaluation_answer(evaluation *evaluation, bool holds, double slack) {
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

bool evaluate_mentions(const condition_node *root, const message *message) {
    for (const condition_node *node = root; node < condition_end(root); node++) {
        bool is_for_messages = node->kind == SKULK_WHEN_EVENT || node->kind == SKULK_WHEN_HEARS;
        if (is_for_messages && message_matches(message, node)) return true;
    }
    return false;
}

// Serves `event` and `hears`.
static truth evaluate_message(evaluation *evaluation, const condition_node *node, node_match *match) {
    turn *turn = evaluation->turn;

    // An `all` would otherwise look through every message in the pass of each.
    if (turn->early_message && !(turn->message_names & name_bit(turn->brain, node->name))) return TRUTH_NO;

    uint64_t cursor = evaluation->use->message_cursor;
    uint64_t end = UINT64_MAX;
    if (!evaluation->sees_whole_step) {
        if (cursor < evaluation->use->first_message) cursor = evaluation->use->first_message;
        end = turn->message_end;
    }

    uint64_t start = messages_first_cursor(turn->brain, turn->agent);
    if (cursor > start) start = cursor;

    message *message = messages_next(turn->brain, turn->agent, &cursor, end);
    while (message && !message_matches(message, node))
        message = messages_next(turn->brain, turn->agent, &cursor, end);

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

static truth evaluate_test(evaluation *evaluation, const condition_node *node, node_match *match) {
    turn *turn = evaluation->turn;
    double interval = evaluation_watch_amount(turn, node);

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
    bool has_passed = value_is_true(&call.result);
    test_answers_note(evaluation->use->answers, evaluation->use->first_answer + node->timer, has_passed);
    if (!has_passed) return TRUTH_NO;

    match->value = call.result;
    if (interval > 0) evaluation->is_momentary = true;
    return TRUTH_YES;
}

// Conditions that have parts.

static truth evaluate_held(evaluation *evaluation, const condition_node *node, node_match *match) {
    turn *turn = evaluation->turn;
    double seconds = evaluation_watch_amount(turn, node);
    double *held_since = &evaluation->use->timers[node->timer];

    // When the time has just run out, the part is sensed at once, and not up to a `think` interval late.
    double end = *held_since + seconds;
    bool has_just_ended =
        turn_is_due(turn, end) && !turn_is_due(turn, end + turn->agent->machine->think_interval);
    struct evaluation inner = *evaluation;
    inner.sees_whole_step = true;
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
    bool saw_whole_step = evaluation->sees_whole_step;
    evaluation->sees_whole_step = true;
    node_match unused;
    truth part = evaluate_node(evaluation, node + 1, &unused);
    evaluation->sees_whole_step = saw_whole_step;

    if (part == TRUTH_UNKNOWN) return TRUTH_UNKNOWN;
    return part == TRUTH_YES ? TRUTH_NO : TRUTH_YES;
}

// The match is that of the first part that holds.
static truth evaluate_any(evaluation *evaluation, const condition_node *node, node_match *match) {
    truth result = TRUTH_NO;
    for (const condition_node *part = node + 1; part < condition_end(node); part = condition_end(part)) {
        if (result == TRUTH_YES && !part->contains_held) continue;

        node_match part_match;
        uint32_t finding_count = evaluation->findings->count;
        truth answer = evaluate_node(evaluation, part, &part_match);
        if (result == TRUTH_YES) evaluation->findings->count = finding_count;
        if (answer == TRUTH_YES && result != TRUTH_YES) *match = part_match;
        if (answer > result) result = answer;
    }
    return result;
}

// The match of `all` has the first part's value, and the first message that was found.
static void merge_match(node_match *whole, const node_match *part, bool is_first_part) {
    if (is_first_part) whole->value = part->value;
    if (!whole->message) whole->message = part->message;
    if (part->message_cursor > whole->message_cursor) whole->message_cursor = part->message_cursor;
}

// Forces an answer from each part of `all` that was unknown. `was_unknown` goes by the offset from the first.
static truth force_unknown_parts(const evaluation *evaluation, const condition_node *node,
                                 const bool *was_unknown, node_match *match) {
    struct evaluation forced = *evaluation;
    forced.is_forced = true;

    const condition_node *first = node + 1;
    for (const condition_node *part = first; part < condition_end(node); part = condition_end(part)) {
        if (!was_unknown[part - first]) continue;

        node_match part_match;
        truth answer = evaluate_node(&forced, part, &part_match);
        merge_match(match, &part_match, part == first);
        if (answer != TRUTH_YES) return answer;
    }
    return TRUTH_YES;
}

static truth evaluate_all(evaluation *evaluation, const condition_node *node, node_match *match) {
    ASSERT(node->size <= MOST_CONDITION_PARTS);
    bool was_momentary = evaluation->is_momentary;
    bool saw_whole_step = evaluation->sees_whole_step;
    evaluation->is_momentary = false;
    evaluation->sees_whole_step = true;

    truth result = TRUTH_YES;
    bool was_unknown[MOST_CONDITION_PARTS];
    const condition_node *first = node + 1;
    for (const condition_node *part = first; part < condition_end(node); part = condition_end(part)) {
        was_unknown[part - first] = false;
        if (result == TRUTH_NO && !part->contains_held) continue;

        node_match part_match;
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
    evaluation->sees_whole_step = saw_whole_step;
    return result;
}

// The whole.

static truth evaluate_kind(evaluation *evaluation, const condition_node *node, node_match *match) {
    switch ((skulk_when)node->kind) {
    case SKULK_WHEN_AFTER: return evaluate_after(evaluation, node, match);
    case SKULK_WHEN_NEAR:
    case SKULK_WHEN_SEES: return evaluate_nearest(evaluation, node, match);
    case SKULK_WHEN_AWARE: return evaluate_aware(evaluation, node, match);
    case SKULK_WHEN_WITHIN:
    case SKULK_WHEN_BEYOND:
    case SKULK_WHEN_REACHES: return evaluate_range(evaluation, node);
    case SKULK_WHEN_HIDDEN:
    case SKULK_WHEN_VISIBLE: return evaluate_sight(evaluation, node);
    case SKULK_WHEN_INSIDE: return evaluate_inside(evaluation, node);
    case SKULK_WHEN_BELOW:
    case SKULK_WHEN_ABOVE: return evaluate_threshold(evaluation, node);
    case SKULK_WHEN_IS: return evaluate_is(evaluation, node);
    case SKULK_WHEN_HEARS:
    case SKULK_WHEN_EVENT: return evaluate_message(evaluation, node, match);
    case SKULK_WHEN_TEST: return evaluate_test(evaluation, node, match);
    case SKULK_WHEN_ANY: return evaluate_any(evaluation, node, match);
    case SKULK_WHEN_ALL: return evaluate_all(evaluation, node, match);
    case SKULK_WHEN_HELD: return evaluate_held(evaluation, node, match);
    case SKULK_WHEN_NOT: return evaluate_not(evaluation, node);
    case SKULK_WHEN_WITH_OPTIONS: break; // No node has this kind.
    }
    return TRUTH_NO;
}

static truth evaluate_node(evaluation *evaluation, const condition_node *node, node_match *match) {
    *match = (node_match){.value = {SKULK_BOOLEAN, {.boolean = true}}};
    uint32_t finding_count = evaluation->findings->count;

    // Whom a part has found counts only if all that it is inside holds too.
    truth answer = evaluate_kind(evaluation, node, match);
    if (answer != TRUTH_YES) evaluation->findings->count = finding_count;
    return answer;
}

bool evaluate_condition(turn *turn, const condition_use *use, condition_match *match) {
    match->findings.count = 0;
    evaluation evaluation = {
        .turn = turn, .use = use, .findings = &match->findings, .is_forced = use->senses_now};

    node_match found;
    if (evaluate_node(&evaluation, use->root, &found) != TRUTH_YES) return false;

    match->value = found.value;
    match->due = found.due;
    match->message = found.message;
    match->message_cursor = found.message_cursor;
    return true;
}

static void take_as_target(brain *brain, agent *agent, const finding *finding) {
    // A test in the same condition may have removed the agent that was found.
    struct agent *found = agents_find(brain, finding->agent);
    targets_set(brain, agent, finding->agent);
    if (finding->finder->claims) targets_claim(brain, agent, found);

    if (found && finding->is_seen) {
        agent->target_was_seen = true;
        targets_record_sighting(brain, agent, found);
    }
}

static void put_into_field(brain *brain, agent *agent, uint32_t field, skulk_agent found) {
    skulk_value value = skulk_agent_value(found);
    if (fields_set(brain, agent, name_text(brain, field), &value) != SKULK_OK)
        lifecycle_fault(brain, agent, brain->error->message);
}

void evaluate_accept(turn *turn, const condition_match *match) {
    if (match->message) messages_mark_seen(match->message, turn->agent, turn->depth);

    // This goes from the last to the first, so that the first for each place wins.
    const finding *target = NULL;
    for (uint32_t i = match->findings.count; i-- > 0;) {
        const finding *finding = &match->findings.items[i];
        const condition_options *options = condition_node_options(finding->finder);
        if (options->into != NONE) put_into_field(turn->brain, turn->agent, options->into, finding->agent);
        if (!options->keeps_target) target = finding;
    }
    if (target) take_as_target(turn->brain, turn->agent, target);
}
