#include "brain/states.h"

#include "brain/agents.h"
#include "brain/events.h"
#include "brain/fields.h"
#include "brain/messages.h"
#include "brain/remains.h"
#include "brain/tracks.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static uint32_t larger(uint32_t a, uint32_t b) { return a > b ? a : b; }

skulk_status states_make_room(brain *mind, agent *who, const behaviour *kind, uint32_t depth) {
    const behaviour *present = agent_behaviour(mind, who);
    uint32_t level_count = larger(depth, larger(kind->level_count, present->level_count));
    uint32_t memo_count = larger(kind->memo_count, present->memo_count);
    active *levels = memory_resize(mind->memory, who->head->levels, level_count, sizeof *levels);
    if (!levels) return error_no_memory(mind->error);
    who->head->levels = levels;
    if (memo_count == 0) return SKULK_OK;
    double *memos = memory_resize(&mind->small.allocator, who->head->memos, memo_count, sizeof *memos);
    if (!memos) return error_no_memory(mind->error);
    who->head->memos = memos;
    return SKULK_OK;
}

static bool is_running(const agent *who) { return who->exists && !who->is_faulted; }

// The state that `go` asked for, or NONE.
static uint32_t destination(const brain *mind, const agent *who) {
    return who->going_to == NONE ? NONE : behaviour_state(agent_behaviour(mind, who), who->going_to);
}

// How many of the active states stay active on the way to `target`. Going to an active one leaves it first.
static uint32_t count_kept(const agent *who, const behaviour *kind, uint32_t target, const uint32_t *chain) {
    uint32_t kept = 0;
    while (kept < who->depth && kept < kind->states.items[target].depth &&
           who->head->levels[kept].state == chain[kept])
        kept++;
    return kept;
}

static uint32_t first_live(const behaviour *kind, const uint32_t *chain, uint32_t depth, bool *is_final) {
    while (depth > 0 && !kind->states.items[chain[depth - 1]].is_final) depth--;
    *is_final = depth > 0;
    return depth > 0 ? depth - 1 : 0;
}

uint32_t states_innermost(const brain *mind, const agent *who) {
    uint32_t target = destination(mind, who), chain[MOST_STATE_DEPTH];
    if (target == NONE) return who->state;
    const behaviour *kind = agent_behaviour(mind, who);
    return kind->states.items[chain[behaviour_chain(kind, target, chain) - 1]].name;
}

uint32_t states_previous(const brain *mind, const agent *who) {
    if (who->depth == 0) return NONE;
    // The root is never entered from outside, so its code reads what the host does: the innermost state's.
    const call *running = mind->running;
    bool is_own = running && running->who == who && running->depth > 0 && running->depth < who->depth;
    return who->head->levels[is_own ? running->depth : who->depth - 1U].previous;
}

double states_time(const brain *mind, const agent *who) {
    return who->depth == 0 || who->going_to != NONE
               ? 0
               : mind->cast.time - who->head->levels[who->depth - 1].since;
}

bool states_is_leaving(const brain *mind, const agent *who, uint32_t depth) {
    uint32_t target = destination(mind, who), chain[MOST_STATE_DEPTH];
    if (target == NONE) return !is_running(who);
    const behaviour *kind = agent_behaviour(mind, who);
    bool is_final;
    uint32_t live = first_live(kind, chain, behaviour_chain(kind, target, chain), &is_final);
    return depth < live || depth >= count_kept(who, kind, target, chain);
}

static void leave(brain *mind, agent *who, uint32_t depth, const behaviour *kind, const char *reason) {
    active *level = &who->head->levels[depth];
    tracks_cancel(mind, who, depth, false);
    bool owed = level->entered && level->state != NONE;
    level->entered = false;
    if (!owed || !kind->states.items[level->state].exit.function) return;
    call made = {.view = {.kind = SKULK_CALL_EXIT, .reason = reason}, .who = who, .depth = depth};
    calls_make(mind, &made, &kind->states.items[level->state].exit);
}

static void forget_memos(agent *who, const behaviour *kind, const state *entered) {
    if (entered->rules.first == entered->rules.end) return;
    uint32_t end = entered->rules.end < kind->rules.count ? kind->rules.items[entered->rules.end].memo
                                                          : kind->memo_count;
    for (uint32_t i = kind->rules.items[entered->rules.first].memo; i < end; i++) who->head->memos[i] = NAN;
}

// Enters the active states that are not entered yet, once the agent is final or not as they say.
static void enter_chain(brain *mind, agent *who, const uint32_t *chain) {
    const behaviour *kind = agent_behaviour(mind, who);
    bool is_final;
    who->head->first_live = (uint8_t)first_live(kind, chain, who->depth, &is_final);
    for (uint32_t depth = who->head->first_live; depth-- > 0;) tracks_cancel(mind, who, depth, false);
    if (!agents_set_final(mind, who, is_final)) states_fault(mind, who, "out of memory");
    for (uint32_t depth = 0; depth < who->depth && is_running(who); depth++) {
        const state *entering = &kind->states.items[chain[depth]];
        if (who->head->levels[depth].entered) continue;
        who->head->levels[depth].entered = true;
        forget_memos(who, kind, entering);
        if (!entering->enter.function) continue;
        call made = {.view.kind = SKULK_CALL_ENTER, .who = who, .depth = depth};
        calls_make(mind, &made, &entering->enter);
    }
    agents_wake(mind, who);
}

static active fresh_level(const brain *mind, agent *who, const behaviour *kind, uint32_t index) {
    return (active){.state = index,
                    .name = kind->states.items[index].name,
                    .previous = who->state,
                    .entry = ++who->head->epoch,
                    .since = mind->cast.time};
}

static void announce(brain *mind, agent *who, const char *explanation) {
    uint32_t from = who->state;
    who->state = who->depth > 1 ? who->head->levels[who->depth - 1].name : NONE;
    if (from == NONE && who->state == NONE) return;
    events_tell(mind, who,
                (skulk_event){.kind = SKULK_EVENT_STATE,
                              .from = name_text(mind, from),
                              .to = name_text(mind, who->state),
                              .message = explanation});
}

static void fault_cycle(brain *mind, agent *who, const state *target) {
    const name_entry *texts = mind->names.entries.items;
    uint32_t names[MOST_CHANGES], count = 0;
    for (uint32_t back = 1; back <= TRAIL_LENGTH && count < MOST_CHANGES; back++) {
        const change *past = &mind->trail[(mind->trail_end - back) % TRAIL_LENGTH];
        if (past->serial != who->serial) continue;
        names[count++] = past->state;
        if (past->state == target->name) break;
    }
    phrase words = {0};
    phrase_add(&words, "%s%schanged state %d times without waiting, in a cycle: ", target->where,
               *target->where ? ": " : "", MOST_CHANGES);
    while (count > 0) phrase_add(&words, "%s -> ", texts[names[--count]].text);
    phrase_add(&words, "%s", texts[target->name].text);
    states_fault(mind, who, words.text);
}

static bool count_change(brain *mind, agent *who, const state *target, message *event) {
    calls_renew(mind, who);
    if (event) {
        // Messages run out, so changes that each use one up are no cycle.
        event->is_spent = true;
        who->head->changes = 0;
    }
    if (who->depth == 0) return true;
    if (++who->head->changes > MOST_CHANGES) {
        fault_cycle(mind, who, target);
        return false;
    }
    mind->trail[mind->trail_end++ % TRAIL_LENGTH] = (change){who->serial, target->name};
    return true;
}

// A state that a timer leads to is as old as that timer is overdue, so that cycles of states do not drift.
// Timers far shorter than a step lose the time instead, or catching up would pass for a cycle without a wait.
static double time_of_change(const brain *mind, const agent *who, double due) {
    bool is_late = due > mind->cast.last_time && due < mind->cast.time - TIME_SLACK;
    return is_late && who->head->changes <= MOST_CHANGES / 2 ? due : mind->cast.time;
}

void states_change(brain *mind, agent *who, uint32_t target, const motive *why) {
    const behaviour *kind = agent_behaviour(mind, who);
    uint32_t chain[MOST_STATE_DEPTH], depth = behaviour_chain(kind, target, chain);
    uint32_t kept = count_kept(who, kind, target, chain);
    if (!count_change(mind, who, &kind->states.items[target], why->event)) return;
    for (uint32_t at = who->depth; at-- > kept && is_running(who);) leave(mind, who, at, kind, "change");
    if (!is_running(who)) return;
    for (uint32_t at = kept; at < depth; at++) {
        active level = fresh_level(mind, who, kind, chain[at]);
        level.since = time_of_change(mind, who, why->due);
        if (at < who->depth && who->head->levels[at].state == chain[at])
            level.previous = who->head->levels[at].previous;
        who->head->levels[at] = level;
    }
    who->depth = (uint8_t)depth;
    fields_note(mind, who, NAME_CAUSE, why->cause);
    announce(mind, who, why->explanation);
    enter_chain(mind, who, chain);
}

bool states_follow(turn *now, const call *made, message *event) {
    agent *who = now->who;
    if (event && who->going_to != NONE) {
        event->is_spent = true;
        who->head->changes = 0;
    }
    // An earlier `go` wins, even one that this code's own state outlives.
    if (turn_interrupted(now)) return true;
    if (made->next_state == NONE) return false;
    phrase cause = {0};
    phrase_add(&cause, "%s%s%s", made->where, *made->where ? ": " : "", made->track ? "track" : "handler");
    if (event) phrase_add(&cause, ", on \"%s\"", name_text(now->mind, event->name));
    motive why = {.explanation = cause.text, .due = made->track ? made->track->clock : 0, .event = event};
    states_change(now->mind, who, made->next_state, &why);
    turn_interrupted(now);
    return true;
}

void states_queue(brain *mind, agent *who) {
    cast *all = &mind->cast;
    if (who->is_queued) return;
    who->is_queued = true;
    who->next = NULL;
    *(all->last_queued ? &all->last_queued->next : &all->first_queued) = who;
    all->last_queued = who;
}

skulk_status states_go(brain *mind, agent *who, const char *name) {
    const behaviour *kind = agent_behaviour(mind, who);
    if (!kind)
        return error_set(mind->error, SKULK_NOT_FOUND,
                         "agent #%" PRIu64 " has no behaviour, so no state \"%s\"", who->serial, name);
    uint32_t id = names_find(&mind->names, name);
    if (behaviour_state(kind, id) == NONE) {
        phrase words = {0};
        behaviour_explain_missing(&mind->names, kind, name, &words);
        return error_set(mind->error, SKULK_NOT_FOUND, "%s cannot go to the state %s",
                         name_text(mind, kind->name), words.text);
    }
    if (who->is_faulted)
        return error_set(mind->error, SKULK_GONE, "agent #%" PRIu64 " has faulted", who->serial);
    TRY(orders_check_authority(mind, who));
    who->going_to = id;
    states_queue(mind, who);
    return SKULK_OK;
}

// Puts who faulted after the first line, ahead of any traceback.
static void report_fault(brain *mind, const agent *who, const char *text) {
    phrase culprit = {0};
    phrase_add(&culprit, " (%s #%" PRIu64, name_text(mind, agent_behaviour(mind, who)->name), who->serial);
    if (who->state != NONE) phrase_add(&culprit, ", in state \"%s\"", name_text(mind, who->state));
    phrase_add(&culprit, ")");
    size_t size = strlen(text) + culprit.length + 1, line = strcspn(text, "\n");
    char *whole = size <= INT32_MAX ? memory_take(mind->memory, size, 1) : NULL;
    if (whole) snprintf(whole, size, "%.*s%s%s", (int)line, text, culprit.text, text + line);
    events_tell(mind, who,
                (skulk_event){.kind = SKULK_EVENT_ERROR,
                              .from = name_text(mind, who->state),
                              .message = whole ? whole : text});
    memory_free(mind->memory, whole);
}

void states_fault(brain *mind, agent *who, const char *text) {
    if (who->is_faulted || who->kind == NONE) return;
    report_fault(mind, who, text);
    who->is_faulted = true;
    who->going_to = NONE;
    if (!who->exists) return;
    agents_release(mind, who);
    orders_stop(mind, who, OUTCOME_REPLACED);
    states_queue(mind, who);
}

static void unwind(brain *mind, agent *who) {
    if (who->kind != NONE) who->head->epoch++;
    for (uint32_t depth = who->depth; depth-- > 0;)
        leave(mind, who, depth, agent_behaviour(mind, who), who->exists ? "fault" : "removed");
    // An `exit` after a fault may remove the agent, which queues it again.
    if (who->exists || who->is_queued) return;
    who->state = states_innermost(mind, who);
    who->going_to = NONE;
    events_tell(mind, who, (skulk_event){.kind = SKULK_EVENT_REMOVED});
    remains_bury(mind, who);
}

void states_settle(brain *mind) {
    cast *all = &mind->cast;
    if (mind->busy > 0 || !all->first_queued) return;
    if (!mind->stepping) brain_begin_round(mind);
    mind->busy++;
    while (all->first_queued) {
        agent *who = all->first_queued;
        all->first_queued = who->next;
        if (!all->first_queued) all->last_queued = NULL;
        who->is_queued = false;
        if (!is_running(who)) {
            unwind(mind, who);
            continue;
        }
        uint32_t target = destination(mind, who);
        who->going_to = NONE;
        if (target != NONE) states_change(mind, who, target, &(motive){.explanation = "go"});
    }
    mind->busy--;
}

static uint32_t find_level(const active *levels, uint32_t depth, uint32_t name) {
    for (uint32_t at = 1; at < depth; at++)
        if (levels[at].name == name) return at;
    return NONE;
}

// Swaps the agent's active states for `chain`. Those in both keep their time, and are not entered again.
static void regraft(brain *mind, agent *who, const behaviour *old, const uint32_t *chain, uint32_t depth) {
    const behaviour *kind = agent_behaviour(mind, who);
    active next[MOST_STATE_DEPTH];
    for (uint32_t at = 0; at < depth; at++) next[at] = fresh_level(mind, who, kind, chain[at]);
    for (uint32_t at = who->depth; at-- > 1;)
        if (find_level(next, depth, who->head->levels[at].name) == NONE) leave(mind, who, at, old, "reload");
    for (uint32_t at = 0; at < depth; at++) {
        uint32_t was = at == 0 ? 0 : find_level(who->head->levels, who->depth, next[at].name);
        forget_memos(who, kind, &kind->states.items[chain[at]]);
        if (was == NONE) continue;
        next[at].entered = who->head->levels[was].entered;
        next[at].since = who->head->levels[was].since;
        next[at].previous = who->head->levels[was].previous;
    }
    // A state that is gone is no place to return to.
    for (uint32_t at = 1; at < depth; at++)
        if (next[at].previous != NONE && behaviour_state(kind, next[at].previous) == NONE)
            next[at].previous = kind->states.items[kind->states.items[0].start].name;
    memcpy(who->head->levels, next, depth * sizeof *next);
    who->depth = (uint8_t)depth;
}

void states_resettle(brain *mind, agent *who, const behaviour *old, bool revive) {
    const behaviour *kind = agent_behaviour(mind, who);
    for (uint32_t depth = who->depth; depth-- > 0;) tracks_cancel(mind, who, depth, true);
    if (revive) who->is_faulted = false;
    if (who->exists && fields_apply(mind, who) != SKULK_OK) states_fault(mind, who, mind->error->message);
    agents_wake(mind, who);
    if (who->depth == 0) return;
    uint32_t leaf = behaviour_state(kind, who->state), chain[MOST_STATE_DEPTH];
    uint32_t depth = behaviour_chain(kind, leaf == NONE ? 0 : leaf, chain);
    regraft(mind, who, old, chain, depth);
    if (who->state != (depth > 1 ? who->head->levels[depth - 1].name : NONE)) announce(mind, who, "reload");
    enter_chain(mind, who, chain);
}
