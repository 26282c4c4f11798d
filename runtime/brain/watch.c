#include "brain/watch.h"

#include "base/value.h"
#include "brain/agents.h"
#include "brain/calls.h"
#include "brain/fields.h"
#include "brain/messages.h"
#include "brain/states.h"

// Between two looks, or two runs of a test, the answer is not known: that fires no rule, and breaks no
// `held`.
typedef enum truth { NO, UNKNOWN, YES } truth;

enum { MESSAGES_PER_WORK = 8 };

typedef struct check {
    turn *now;
    const watch *what;
    bool forced;
    bool fresh; // Something has held that will not be known to hold in the next step.
} check;

static truth evaluate(check *c, const node *condition, finding *out);

double watch_amount(const brain *mind, const agent *who, const node *condition) {
    if (condition->field == NONE) return condition->number;
    return skulk_value_number(fields_get(mind, who, condition->field, NULL), NAN);
}

static void fault_amount(turn *now, const node *condition) {
    brain *mind = now->mind;
    const behaviour *kind = agent_behaviour(mind, now->who);
    const char *where = kind->states.items[now->who->head->levels[now->depth].state].where;
    skulk_kind found = fields_get(mind, now->who, condition->field, NULL).kind;
    guess search = {.name = name_text(mind, condition->field)};
    for (uint32_t i = 0; found == SKULK_NIL && i < kind->params.count; i++)
        guess_offer(&search, name_text(mind, kind->params.items[i].name));
    for (uint32_t i = 0; i < kind->rules.count; i++) {
        const node *first = &kind->nodes.items[kind->rules.items[i].node];
        for (const node *part = first; part < first + first->size; part++)
            if (part == condition) where = kind->rules.items[i].where;
    }
    phrase words = {0};
    phrase_add(&words, "%s%s", where, *where ? ": " : "");
    condition_describe(&mind->names, condition, &words);
    phrase_add(&words, " needs a number, but the field \"%s\" is %s", search.name,
               found == SKULK_NUMBER ? "NaN" : value_kind_name(found));
    phrase_add_guess(&words, &search);
    states_fault(mind, now->who, words.text);
}

static double amount(const check *c, const node *condition) {
    if (condition->field == NONE) return condition->number;
    turn *now = c->now;
    // Those that the core works out, such as `state_time`, change without being set.
    if (condition->field < CORE_NAME_COUNT) turn_wake_at(now, NEXT_STEP);
    now->who->head->watched_fields |= name_bit(now->mind, condition->field);
    double number = watch_amount(now->mind, now->who, condition);
    if (isnan(number)) fault_amount(now, condition);
    return number;
}

static truth reached(const check *c, double time) {
    if (turn_is_due(c->now, time)) return YES;
    turn_wake_at(c->now, time);
    return NO;
}

// The answer stands until two bodies have moved `slack` between them.
static truth sensed_with(check *c, bool holds, double slack) {
    if (slack > 0)
        c->now->slack = lesser(c->now->slack, slack);
    else
        turn_wake_at(c->now, c->now->next_look);
    if (holds && c->now->who->head->think > 0) {
        // A part that is known only in this step has to be looked at again for whatever waits on it.
        turn_wake_at(c->now, c->now->next_look);
        c->fresh = true;
    }
    return holds ? YES : NO;
}

static bool may_look(const check *c) {
    if (c->forced || c->now->looks) return true;
    turn_wake_at(c->now, c->now->next_look);
    return false;
}

static truth look_for_tag(check *c, const node *condition, finding *out) {
    brain *mind = c->now->mind;
    const agent *who = c->now->who;
    double range = amount(c, condition), slack;
    if (!who->has_body || isnan(range)) return NO;
    if (!may_look(c)) return UNKNOWN;
    nearest_query query = {
        who->slot, condition->name, range, condition->claim, condition->kind == SKULK_WHEN_SEES, who->cone};
    uint32_t slot = senses_nearest(&mind->cast.senses, &query, &slack);
    c->now->tags |= name_bit(mind, condition->name);
    if (slot != NONE) {
        out->lookout = condition;
        out->target = agent_id(mind, mind->cast.slots.items[slot]);
        out->value = skulk_agent_value(out->target);
    }
    return sensed_with(c, slot != NONE, slack);
}

static truth look_at_target(check *c, const node *condition) {
    brain *mind = c->now->mind;
    agent *who = c->now->who;
    const agent *target = agents_target(mind, who);
    bool is_within = condition->kind == SKULK_WHEN_WITHIN;
    double range = condition->kind == SKULK_WHEN_HIDDEN ? 0 : amount(c, condition);
    if (!agent_in_play(target) || !target->has_body || !who->has_body) return is_within ? NO : YES;
    if (!may_look(c)) return UNKNOWN;
    if (condition->kind == SKULK_WHEN_HIDDEN) return sensed_with(c, !agents_look(mind, who, target), 0);

    body_axis a = senses_body_axis(&mind->cast.senses, who->slot),
              b = senses_body_axis(&mind->cast.senses, target->slot);
    bool in_range = range_includes(range, range_between(a, b));
    // The distance that counts lies between the one seen from above and the one in space.
    double flat = vec2_distance(plan(a.feet), plan(b.feet));
    double slack = in_range ? range - flat - fabs(a.feet.z - b.feet.z) : flat - range * (1 + 2e-9);
    return sensed_with(c, in_range == is_within, slack);
}

// Each change of state looks through the inbox again, and no engine sees that work.
static bool may_search(const turn *now, uint64_t passed) {
    if (passed < MESSAGES_PER_WORK) return true;
    calls_renew(now->mind, now->who);
    now->who->head->work += passed / MESSAGES_PER_WORK;
    if (now->who->head->work <= now->mind->engine.agent_budget) return true;
    const char *where = agent_behaviour(now->mind, now->who)->states.items[0].where;
    phrase words = {0};
    phrase_add(&words, "%s%sthe agent used up its budget in looking through a flood of events", where,
               *where ? ": " : "");
    states_fault(now->mind, now->who, words.text);
    return false;
}

static truth find_message(check *c, const node *condition, finding *out) {
    uint64_t cursor = c->what->cursor, first = c->now->mind->cast.inbox_base + c->now->who->head->inbox_first;
    if (cursor > first) first = cursor;
    message *item = messages_next(c->now->mind, c->now->who, &cursor);
    while (item && (item->name != condition->name || item->is_noise != (condition->kind == SKULK_WHEN_HEARS)))
        item = messages_next(c->now->mind, c->now->who, &cursor);
    if (!may_search(c->now, cursor - first) || !item) return NO;
    if (item->data.kind != SKULK_NIL) out->value = item->data;
    out->event = item;
    out->cursor = cursor;
    c->fresh = true;
    turn_wake_at(c->now, NEXT_STEP);
    return YES;
}

static truth run_test(check *c, const node *condition, finding *out) {
    turn *now = c->now;
    double every = amount(c, condition), *next = &c->what->memos[condition->memo],
           time = now->mind->cast.time;
    bool is_due = isnan(*next) || turn_is_due(now, *next);
    if (is_due) *next = isnan(*next) || *next + every < time ? time + every : *next + every;
    turn_wake_at(now, *next);
    if (!now->who->exists || now->who->is_faulted) return NO;
    if (!is_due && !c->forced) return UNKNOWN;
    call made = {.view.kind = SKULK_CALL_TEST, .who = now->who, .depth = now->depth};
    calls_make(now->mind, &made, &(skulk_code){condition->test, condition->test_user, NULL});
    if (!value_is_true(&made.given)) return NO;
    out->value = made.given;
    c->fresh |= every > 0;
    return YES;
}

static truth has_held(check *c, const node *condition, finding *out) {
    double seconds = amount(c, condition), *since = &c->what->memos[condition->memo];
    check inner = *c;
    inner.forced |= turn_is_due(c->now, *since + seconds) &&
                    !turn_is_due(c->now, *since + seconds + c->now->who->head->think);
    truth part = evaluate(&inner, condition + 1, out);
    if (part == NO) *since = NAN;
    if (part == YES && isnan(*since)) *since = c->now->mind->cast.time;
    if (isnan(*since) || reached(c, *since + seconds) == NO) return NO;
    c->fresh = inner.fresh;
    return part;
}

static truth any_of(check *c, const node *condition, finding *out) {
    truth result = NO;
    for (const node *part = condition + 1; part < condition + condition->size; part += part->size) {
        if (result == YES && !part->holds) continue;
        finding found;
        truth answer = evaluate(c, part, &found);
        if (answer == YES && result != YES) *out = found;
        if (answer > result) result = answer;
    }
    return result;
}

static void merge(finding *whole, const finding *part, bool is_first) {
    if (is_first) whole->value = part->value;
    if (!whole->lookout) {
        whole->lookout = part->lookout;
        whole->target = part->target;
    }
    if (!whole->event) whole->event = part->event;
    if (part->cursor > whole->cursor) whole->cursor = part->cursor;
}

static truth all_of(check *c, const node *condition, finding *out) {
    bool unknown[MOST_CONDITION_PARTS], was_fresh = c->fresh;
    truth result = YES;
    const node *first = condition + 1, *end = condition + condition->size;
    finding found;
    c->fresh = false;
    for (const node *part = first; part < end; part += part->size) {
        truth answer = result == NO && !part->holds ? NO : evaluate(c, part, &found);
        unknown[part - first] = answer == UNKNOWN;
        if (answer == YES) merge(out, &found, part == first);
        if (answer < result) result = answer;
    }
    // An event will not come again at the next look, so the parts that wait for one are looked at now.
    if (result == UNKNOWN && c->fresh) {
        check forced = *c;
        forced.forced = true;
        result = YES;
        for (const node *part = first; part < end && result == YES; part += part->size) {
            if (!unknown[part - first]) continue;
            result = evaluate(&forced, part, &found);
            merge(out, &found, part == first);
        }
    }
    c->fresh = was_fresh || (c->fresh && result == YES);
    return result;
}

static truth evaluate(check *c, const node *condition, finding *out) {
    *out = (finding){.value = {SKULK_BOOLEAN, {.boolean = true}}};
    finding ignored;
    switch ((skulk_when)condition->kind) {
    case SKULK_WHEN_AFTER: return reached(c, out->due = c->what->since + amount(c, condition));
    case SKULK_WHEN_NEAR:
    case SKULK_WHEN_SEES: return look_for_tag(c, condition, out);
    case SKULK_WHEN_WITHIN:
    case SKULK_WHEN_BEYOND:
    case SKULK_WHEN_HIDDEN: return look_at_target(c, condition);
    case SKULK_WHEN_HEARS:
    case SKULK_WHEN_EVENT: return find_message(c, condition, out);
    case SKULK_WHEN_TEST: return run_test(c, condition, out);
    case SKULK_WHEN_ANY: return any_of(c, condition, out);
    case SKULK_WHEN_ALL: return all_of(c, condition, out);
    case SKULK_WHEN_HELD: return has_held(c, condition, out);
    case SKULK_WHEN_NOT: return (truth)(YES - evaluate(c, condition + 1, &ignored));
    }
    return NO;
}

bool watch_check(turn *now, const watch *what, finding *out) {
    check c = {.now = now, .what = what, .forced = what->forced};
    return evaluate(&c, what->condition, out) == YES;
}

void watch_accept(turn *now, const finding *found) {
    if (found->event) messages_mark_seen(found->event, now->who, now->depth);
    if (!found->lookout) return;
    agent *target = agents_find(now->mind, found->target);
    agents_set_target(now->mind, now->who, found->target);
    if (found->lookout->claim) agents_claim(now->mind, now->who, target);
    if (found->lookout->kind != SKULK_WHEN_SEES || !target) return;
    now->who->target_was_seen = true;
    fields_note(now->mind, now->who, NAME_LAST_SEEN, fields_pose(now->mind, target, NAME_POSITION));
}

bool turn_interrupted(turn *now) {
    if (now->mind->cast.first_queued) states_settle(now->mind);
    const agent *who = now->mind->cast.slots.items[now->slot];
    return !who || who->serial != now->serial || who->head->epoch != now->epoch;
}
