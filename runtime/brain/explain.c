// Walks an agent's live rules and tracks, and writes a verdict for each.
#include "brain/explain.h"

#include "brain/explain_conditions.h"
#include "brain/inspect.h"
#include "brain/internal.h"
#include "brain/moves.h"
#include "brain/pace.h"
#include "brain/patrol.h"
#include "brain/standoff.h"
#include "brain/status.h"
#include "brain/track.h"
#include "crowd/holdup.h"

#include <inttypes.h>
#include <string.h>

// Any less would be written as 0.00.
#define LEAST_SHOWN_DISTANCE 0.005

typedef struct explainer {
    const brain *brain;
    const agent *agent;
    senses senses; // A copy, with the caller's ray cast.
    explanation *out;
    bool failed; // Memory ran out.

    // What is being explained.
    const char *state;
    uint32_t where; // Among the texts.
} explainer;

// The list.

static uint32_t add_text(explainer *explainer, const char *text) {
    explanation *out = explainer->out;
    uint32_t start = out->texts.count;
    size_t size = strlen(text) + 1;
    if (!array_reserve(explainer->brain->memory, &out->texts, start + size)) explainer->failed = true;
    if (explainer->failed) return 0;

    memcpy(out->texts.items + start, text, size);
    out->texts.count += (uint32_t)size;
    return start;
}

// Adds a verdict that its parts can follow, and gives its index for end_verdict.
static uint32_t begin_verdict(explainer *explainer, const char *text, uint32_t depth) {
    explanation *out = explainer->out;
    const skulk_allocator *memory = explainer->brain->memory;
    uint32_t index = out->verdicts.count;

    verdict_texts texts = {.text = add_text(explainer, text), .where = explainer->where};
    skulk_verdict verdict = {.state = explainer->state, .depth = depth};
    if (!array_push(memory, &out->offsets, texts) || !array_push(memory, &out->verdicts, verdict))
        explainer->failed = true;
    return index;
}

static void end_verdict(explainer *explainer, uint32_t index, truth answer, const char *why) {
    uint32_t offset = add_text(explainer, why);
    if (explainer->failed) return;

    array_at(&explainer->out->offsets, index).why = offset;
    array_at(&explainer->out->verdicts, index).holds = answer == TRUTH_YES;
    array_at(&explainer->out->verdicts, index).is_known = answer != TRUTH_UNKNOWN;
}

static void add_wait(explainer *explainer, const char *text, const char *why) {
    end_verdict(explainer, begin_verdict(explainer, text, 0), TRUTH_NO, why);
}

// Conditions.

static truth judge(explainer *explainer, const judged_use *use, const condition_node *node, uint32_t index,
                   phrase *why);

static truth add_part(explainer *explainer, const judged_use *use, const condition_node *node, uint32_t depth,
                      phrase *why) {
    phrase text = {0};
    condition_describe(&explainer->brain->names, node, &text);

    uint32_t index = begin_verdict(explainer, text.text, depth);
    truth answer = judge(explainer, use, node, index, why);
    end_verdict(explainer, index, answer, why->text);
    return answer;
}

// `any` and `all` take the verdict and the reason of the first part that decides them.
static truth judge_parts(explainer *explainer, const judged_use *use, const condition_node *node,
                         uint32_t depth, phrase *why) {
    bool is_any = node->kind == SKULK_WHEN_ANY;
    truth whole = is_any ? TRUTH_NO : TRUTH_YES;
    phrase_add(why, "%s", is_any ? "no part holds" : "every part holds");

    for (const condition_node *part = node + 1; part < condition_end(node); part = condition_end(part)) {
        phrase reason = {0};
        truth answer = add_part(explainer, use, part, depth, &reason);
        if (is_any ? answer <= whole : answer >= whole) continue;

        whole = answer;
        *why = reason;
    }
    return whole;
}

static truth judge_held(explainer *explainer, const judged_use *use, const condition_node *node,
                        uint32_t depth, phrase *why) {
    truth part = add_part(explainer, use, node + 1, depth, why);
    if (part == TRUTH_NO) return TRUTH_NO;

    *why = (phrase){0};
    return explain_held_time(use, node, why) ? part : TRUTH_NO;
}

// A test has a place of its own: one that the engine knows, or that its host has given.
static void locate_test(explainer *explainer, const condition_node *node, uint32_t index) {
    const skulk_engine *engine = &explainer->brain->engine;
    char line[MOST_WHERE_BYTES] = "";
    if (engine->locate_code && node->test == engine->function)
        engine->locate_code(engine->user, node->test_user, line, sizeof line);

    const char *where = *line ? line : name_text(explainer->brain, node->name);
    uint32_t offset = where ? add_text(explainer, where) : explainer->where;
    if (!explainer->failed) array_at(&explainer->out->offsets, index).where = offset;
}

// Adds the node's parts after its own verdict, which is at `index`.
static truth judge(explainer *explainer, const judged_use *use, const condition_node *node, uint32_t index,
                   phrase *why) {
    if (explainer->failed) return TRUTH_NO;
    uint32_t depth = array_at(&explainer->out->verdicts, index).depth + 1;
    if (node->kind == SKULK_WHEN_TEST) locate_test(explainer, node, index);

    switch (node->kind) {
    case SKULK_WHEN_ANY:
    case SKULK_WHEN_ALL: return judge_parts(explainer, use, node, depth, why);
    case SKULK_WHEN_HELD: return judge_held(explainer, use, node, depth, why);
    case SKULK_WHEN_NOT: return (truth)(TRUTH_YES - add_part(explainer, use, node + 1, depth, why));
    default: return explain_condition(use, node, why);
    }
}

static judged_use begin_use(const explainer *explainer) {
    return (judged_use){.brain = explainer->brain, .agent = explainer->agent, .senses = &explainer->senses};
}

// Rules.

static void add_rule(explainer *explainer, const active_state *active, const rule *rule) {
    const machine *machine = explainer->agent->machine;
    const behaviour *behaviour = agent_behaviour(explainer->brain, explainer->agent);
    const char *next_state = name_text(explainer->brain, behaviour_state(behaviour, rule->next_state)->name);

    judged_use use = begin_use(explainer);
    use.timers = machine->timers ? machine->timers + rule->first_timer : NULL;
    use.since = active->since;
    use.answers = machine->test_answers;
    use.first_answer = rule->first_timer;

    phrase why = {0};
    explainer->where = add_text(explainer, rule->where);
    uint32_t index = begin_verdict(explainer, rule->label, 0);
    truth answer = judge(explainer, &use, behaviour_condition(behaviour, rule), index, &why);

    if (answer != TRUTH_NO && agent_is_in_state(explainer->agent, behaviour, rule->next_state))
        phrase_add(&why, ", but it is in %s already", next_state);
    end_verdict(explainer, index, answer, why.text);
    if (!explainer->failed) array_at(&explainer->out->verdicts, index).go = next_state;
}

// Moves.

// Between its orders, the crowd knows nothing of a patrol or a standoff. NULL unless one has the body stand.
static const char *reason_to_stand(const brain *brain, const agent *mover) {
    const patrol *patrol = patrol_of(brain, mover);
    if (patrol && patrol->is_pausing) return "it pauses at a point";

    const standoff *standoff = standoff_of(brain, mover);
    if (!standoff || standoff->phase != STANDOFF_HOLDING) return NULL;
    return "it is in range, or cornered";
}

static void explain_move(const brain *brain, const agent *mover, phrase *why) {
    static const char *const REASONS[] = {
        [HOLDUP_NONE] = "on its way",
        [HOLDUP_FROZEN] = "its pace is 0",
        [HOLDUP_NO_SPEED] = "its speed is 0",
        [HOLDUP_PUSHED] = "it is being pushed",
        [HOLDUP_NO_FOOTING] = "it has no floor that it fits",
        [HOLDUP_LINK_IS_FULL] = "it waits for room on a link",
        [HOLDUP_LINK_IS_PLAYED] = "it waits for a link's action to finish",
        [HOLDUP_NO_PATH_YET] = "it waits for its path",
        [HOLDUP_LANE] = "it waits for its turn at a narrow way",
        [HOLDUP_YIELDS] = "it is giving way",
        [HOLDUP_SETTLED] = "it is as near as it can get",
        [HOLDUP_STUCK] = "held up",
        [HOLDUP_GOAL_OUT_OF_REACH] = "its goal is out of reach",
        [HOLDUP_DRIVEN] = "the host drives it",
    };
    holdup holdup = crowd_holdup(brain->sim.crowd, mover->slot);
    const char *standing = holdup.kind == HOLDUP_NONE ? reason_to_stand(brain, mover) : NULL;
    phrase_add(why, "%s", standing ? standing : REASONS[holdup.kind]);

    const agent *other = holdup.other == NONE ? NULL : agent_in_slot(brain, holdup.other);
    if (other && holdup.kind == HOLDUP_YIELDS) phrase_add(why, " to #%" PRIu64, other->serial);
    if (holdup.kind == HOLDUP_GOAL_OUT_OF_REACH)
        phrase_add(why, " at radius %s", DECIMAL(crowd_traits(brain->sim.crowd, mover->slot)->radius));
    if (holdup.kind == HOLDUP_STUCK) {
        if (other) phrase_add(why, " by #%" PRIu64, other->serial);
        phrase_add(why, " for ");
        explain_add_figure(why, holdup.seconds);
        phrase_add(why, " s");
    }

    double remaining = skulk_value_number(status_remaining(brain, mover), 0);
    if (remaining < LEAST_SHOWN_DISTANCE || holdup.kind == HOLDUP_NO_PATH_YET) return;
    phrase_add(why, "; ");
    explain_add_figure(why, remaining);
    phrase_add(why, " to go");
}

static void explain_outcome(outcome outcome, phrase *why) {
    const char *reason = outcome_reason(outcome);
    phrase_add(why, "%s", reason ? reason : "done");

    if (outcome == OUTCOME_UNREACHABLE) phrase_add(why, ": no way leads there that the body fits");
    if (outcome == OUTCOME_BLOCKED) phrase_add(why, ": other bodies stood in its way");
    if (outcome == OUTCOME_GONE) phrase_add(why, ": the other was removed, or is in a final state");
}

// A move that no track of the agent's waits for, and the last one that failed.
static void add_moves(explainer *explainer) {
    const agent *agent = explainer->agent;
    explainer->where = add_text(explainer, "");

    bool is_listed = agent->move_waiter && agent->move_waiter->slot == agent->slot;
    if (moves_is_under_way(explainer->brain, agent) && !is_listed) {
        phrase text = {0};
        phrase why = {0};
        moves_describe(explainer->brain, agent, &text);
        explain_move(explainer->brain, agent, &why);
        add_wait(explainer, text.text, why.text);
    }

    if (agent->last_outcome != OUTCOME_DONE) {
        phrase why = {0};
        explain_outcome((outcome)agent->last_outcome, &why);
        add_wait(explainer, "its last move", why.text);
    }
}

// Tracks.

static void add_tracks(explainer *explainer, const track *list, uint32_t depth);

static truth judge_awaited(explainer *explainer, awaited_condition *condition, uint32_t index, phrase *why) {
    judged_use use = begin_use(explainer);
    use.timers = awaited_timers(condition);
    use.since = condition->since;
    use.answers = condition->test_answers;
    return judge(explainer, &use, condition->nodes, index, why);
}

static truth judge_wait(explainer *explainer, const track *track, uint32_t index, phrase *why) {
    if (track_awaits_outcome(track) && track->has_outcome) {
        explain_outcome((outcome)track->outcome, why);
        return TRUTH_YES;
    }

    switch (track->wait) {
    case WAIT_CONDITION: return judge_awaited(explainer, track->on.condition, index, why);
    case WAIT_MOVE: explain_move(explainer->brain, track->on.mover, why); break;
    case WAIT_ACTION: phrase_add(why, "the host has not finished it"); break;
    case WAIT_SLOT: phrase_add(why, "the slot is full"); break;
    case WAIT_PATH:
    case WAIT_POINT: phrase_add(why, "the search is under way"); break;
    case WAIT_RACE: phrase_add(why, "no branch has ended"); break;
    case WAIT_ALL: phrase_add(why, "these branches have yet to end"); break;
    default:
        phrase_add(why, "%s", pace_of(explainer->brain, explainer->agent) > 0 ? "" : "its pace is 0");
        break;
    }
    return TRUTH_NO;
}

static void add_track(explainer *explainer, const track *track, uint32_t depth) {
    phrase text = {0};
    char line[MOST_WHERE_BYTES];
    inspect_describe_wait(explainer->brain, track, &text);
    explainer->where = add_text(explainer, inspect_locate_track(explainer->brain, track, line, sizeof line));

    phrase why = {0};
    uint32_t index = begin_verdict(explainer, text.text, depth);
    truth answer = judge_wait(explainer, track, index, &why);
    end_verdict(explainer, index, answer, why.length > 0 ? why.text : "not yet");
    if (track_has_branches(track)) add_tracks(explainer, track->on.branches, depth + 1);
}

static void add_tracks(explainer *explainer, const track *list, uint32_t depth) {
    for (const track *track = list; track; track = track->next)
        if (track->wait != WAIT_NONE) add_track(explainer, track, depth);
}

// The agent.

static void add_states(explainer *explainer) {
    const agent *agent = explainer->agent;
    const behaviour *behaviour = agent_behaviour(explainer->brain, agent);

    for (uint32_t depth = agent->machine->first_live; depth < agent->depth; depth++) {
        const active_state *active = agent_state_at(agent, depth);
        explainer->state = name_text(explainer->brain, active->name);

        index_range rules = behaviour_state(behaviour, active->index)->rules;
        for (uint32_t i = rules.first; i < rules.end; i++)
            add_rule(explainer, active, &behaviour->rules.items[i]);
        add_tracks(explainer, active->tracks, 0);
    }
}

static void add_fault(explainer *explainer) {
    skulk_value fault = status_fault(explainer->brain, explainer->agent);
    const char *message = fault.kind == SKULK_STRING ? fault.as.string.text : "its script has failed";

    phrase why = {0};
    phrase_add(&why, "%.*s", (int)strcspn(message, "\n"), message);
    explainer->where = add_text(explainer, "");
    add_wait(explainer, "stopped by a fault, until a reload", why.text);
}

skulk_status explain_agent(const brain *brain, const agent *agent, host_sight sight, explanation *out) {
    // In the middle of a reload or a change, the agent's states are in no shape to be shown.
    if (brain->running)
        return error_set(brain->error, SKULK_BUSY, "cannot explain an agent from a script; the host can");

    explainer explainer = {
        .brain = brain, .agent = agent, .senses = brain->sim.senses, .out = out, .state = ""};
    explainer.senses.host_sight = sight;
    out->verdicts.count = out->offsets.count = out->texts.count = 0;

    if (agent->is_faulted)
        add_fault(&explainer);
    else if (agent_has_behaviour(agent))
        add_states(&explainer);
    add_moves(&explainer);
    if (explainer.failed) return error_no_memory(brain->error);

    for (uint32_t i = 0; i < out->verdicts.count; i++) {
        out->verdicts.items[i].text = out->texts.items + out->offsets.items[i].text;
        out->verdicts.items[i].why = out->texts.items + out->offsets.items[i].why;
        out->verdicts.items[i].where = out->texts.items + out->offsets.items[i].where;
    }
    return SKULK_OK;
}

void explanation_free(const skulk_allocator *memory, explanation *explanation) {
    array_free(memory, &explanation->verdicts);
    array_free(memory, &explanation->offsets);
    array_free(memory, &explanation->texts);
}
