#include "brain/tracks.h"

#include "brain/agents.h"
#include "brain/messages.h"
#include "brain/states.h"
#include "brain/values.h"

typedef enum progress { WAITING, ENDED, INTERRUPTED } progress;

// What a wait that is over hands to its track.
typedef struct wakening {
    skulk_value value;
    const char *reason;
    message *event;
    action *finished; // Owns `value`.
} wakening;

skulk_status tracks_make(brain *mind, const track *model, const skulk_code *codes, size_t count,
                         track **out) {
    track *list = NULL;
    for (size_t i = count; i-- > 0;) {
        track *made = memory_take(&mind->small.allocator, 1, sizeof *made);
        if (!made) {
            tracks_free(mind, list);
            return error_no_memory(mind->error);
        }
        *made = (track){.next = list,
                        .code = codes[i],
                        .clock = model->clock,
                        .cursor = model->cursor,
                        .slot = model->slot,
                        .index = (uint16_t)i,
                        .nesting = model->nesting};
        list = made;
    }
    *out = list;
    return SKULK_OK;
}

static bool has_branches(const track *waiting) {
    return waiting->wait == WAIT_RACE || waiting->wait == WAIT_ALL;
}

static void free_condition(brain *mind, awaited *own) {
    condition_release(&mind->names, own->nodes, own->nodes[0].size);
    memory_free(&mind->small.allocator, own);
}

void tracks_free(brain *mind, track *list) {
    while (list) {
        track *old = list;
        list = old->next;
        if (has_branches(old)) tracks_free(mind, old->on.branches);
        if (old->wait == WAIT_CONDITION) free_condition(mind, old->on.condition);
        if (old->wait == WAIT_ACTION && old->on.action) orders_free_action(mind, old->on.action);
        memory_free(&mind->small.allocator, old);
    }
}

static void cancel_list(brain *mind, agent *who, uint32_t depth, track **list, bool restarting) {
    while (*list) {
        track *old = *list;
        *list = old->next;
        old->next = NULL;
        if (has_branches(old)) cancel_list(mind, who, depth, &old->on.branches, restarting);
        if (old->wait == WAIT_MOVE && !old->is_resolved) orders_disown(mind, old->on.mover, restarting);
        if (old->wait == WAIT_ACTION && old->on.action) {
            orders_cancel(mind, old->on.action);
            old->on.action = NULL;
        }
        if (old->wait != WAIT_START && old->wait != WAIT_NONE) {
            call made = {
                .view = {.kind = SKULK_CALL_CANCEL, .memory = old->memory}, .who = who, .depth = depth};
            calls_make(mind, &made, &old->code);
        }
        tracks_free(mind, old);
    }
}

void tracks_cancel(brain *mind, agent *who, uint32_t depth, bool restarting) {
    who->head->epoch++;
    who->head->levels[depth].started = false;
    cancel_list(mind, who, depth, &who->head->levels[depth].tracks, restarting);
}

void tracks_resolve(brain *mind, track *waiting, outcome result) {
    waiting->is_resolved = true;
    waiting->outcome = (uint8_t)result;
    agents_wake(mind, mind->cast.slots.items[waiting->slot]);
}

static progress run_track(turn *now, track *running);

static progress poll_timer(turn *now, track *waiting) {
    if (!turn_is_due(now, waiting->due)) {
        turn_wake_at(now, waiting->due);
        return WAITING;
    }
    waiting->clock = waiting->due;
    return ENDED;
}

static progress poll_step(turn *now, track *waiting) {
    if (waiting->step == now->mind->step) {
        turn_wake_at(now, NEXT_STEP);
        return WAITING;
    }
    waiting->clock = now->mind->cast.time;
    return ENDED;
}

static progress poll_order(turn *now, track *waiting, wakening *out) {
    if (!waiting->is_resolved || poll_step(now, waiting) == WAITING) return WAITING;
    out->reason = outcome_reason(waiting->outcome);
    out->finished = waiting->wait == WAIT_ACTION ? waiting->on.action : NULL;
    out->value = out->finished && !out->reason ? out->finished->result : skulk_boolean(!out->reason);
    return ENDED;
}

static progress poll_condition(turn *now, track *waiting, wakening *out) {
    awaited *own = waiting->on.condition;
    watch what = {own->nodes, (double *)(own->nodes + own->nodes[0].size), own->since, waiting->cursor,
                  own->forced};
    finding found;
    bool holds = watch_check(now, &what, &found);
    if (turn_interrupted(now)) return INTERRUPTED;
    if (holds) {
        watch_accept(now, &found);
        *out = (wakening){.value = found.value, .event = found.event};
        if (found.event) waiting->cursor = found.cursor;
        // An `after` is a timer like any other, and a condition that held at once has taken no time.
        if (found.due > now->mind->cast.last_time)
            waiting->clock = found.due;
        else if (waiting->step != now->mind->step)
            waiting->clock = now->mind->cast.time;
    } else {
        if (poll_timer(now, waiting) == WAITING) return WAITING;
        out->value = skulk_nil();
    }
    free_condition(now->mind, own);
    return ENDED;
}

// Runs a list of tracks, and frees those that end. `parent` is NULL for a state's own.
static progress run_list(turn *now, track **list, track *parent) {
    for (track **link = list; *link;) {
        track *running = *link;
        progress result = run_track(now, running);
        if (result == INTERRUPTED) return INTERRUPTED;
        if (result == WAITING) {
            link = &running->next;
            continue;
        }
        *link = running->next;
        if (parent) {
            parent->last_ended = running->index;
            parent->clock = greater(parent->clock, running->clock);
            if (running->cursor > parent->cursor) parent->cursor = running->cursor;
        }
        bool is_last = parent && (parent->wait == WAIT_RACE || running->ends_all);
        memory_free(&now->mind->small.allocator, running);
        if (is_last) {
            cancel_list(now->mind, now->who, now->depth, list, false);
            return turn_interrupted(now) ? INTERRUPTED : ENDED;
        }
    }
    return *list ? WAITING : ENDED;
}

static progress poll_branches(turn *now, track *waiting, wakening *out) {
    progress result = run_list(now, &waiting->on.branches, waiting);
    if (result == ENDED) out->value = skulk_integer(waiting->last_ended);
    return result;
}

// ENDED here means that the wait has.
static progress poll(turn *now, track *waiting, wakening *out) {
    switch ((wait_kind)waiting->wait) {
    case WAIT_STEP: return poll_step(now, waiting);
    case WAIT_TIME: return poll_timer(now, waiting);
    case WAIT_CONDITION: return poll_condition(now, waiting, out);
    case WAIT_MOVE:
    case WAIT_ACTION: return poll_order(now, waiting, out);
    case WAIT_RACE:
    case WAIT_ALL: return poll_branches(now, waiting, out);
    default: return ENDED;
    }
}

static progress resume(turn *now, track *running, const wakening *woken) {
    call made = {.view = {.kind = running->wait == WAIT_START ? SKULK_CALL_START : SKULK_CALL_RESUME,
                          .value = woken->value,
                          .reason = woken->reason,
                          .memory = running->memory},
                 .who = now->who,
                 .depth = now->depth,
                 .track = running};
    running->wait = WAIT_NONE;
    calls_make(now->mind, &made, &running->code);
    running->memory = made.view.memory;
    if (woken->finished) orders_free_action(now->mind, woken->finished);
    return states_follow(now, &made, woken->event) ? INTERRUPTED
           : running->wait == WAIT_NONE            ? ENDED
                                                   : WAITING;
}

// A track that never really waits. Timers that are merely far shorter than a step lose the time that they
// owe.
static progress stop_spinning(turn *now, track *running) {
    if (running->wait == WAIT_TIME) {
        running->wait = WAIT_STEP;
        return poll_step(now, running);
    }
    phrase words = {0};
    phrase_add(&words, "%s%sendless loop: the track's waits ended at once %d times in one step; add a wait()",
               running->code.where, *running->code.where ? ": " : "", MOST_RESUMES);
    states_fault(now->mind, now->who, words.text);
    turn_interrupted(now);
    return INTERRUPTED;
}

static progress run_track(turn *now, track *running) {
    // It ended in an earlier pass, by naming a state that its own outlives.
    if (running->wait == WAIT_NONE) return ENDED;
    for (uint32_t resumes = 0; resumes < MOST_RESUMES;) {
        wakening woken = {.value = {SKULK_BOOLEAN, {.boolean = true}}};
        uint64_t cursor = running->cursor;
        progress result = poll(now, running, &woken);
        if (result != ENDED) return result;
        // Messages run out, so a loop over them cannot spin.
        resumes += running->cursor == cursor;
        result = resume(now, running, &woken);
        if (result != WAITING) return result;
    }
    return stop_spinning(now, running);
}

bool tracks_run(turn *now) {
    brain *mind = now->mind;
    active *level = &now->who->head->levels[now->depth];
    if (!level->started) {
        const behaviour *kind = agent_behaviour(mind, now->who);
        span codes = kind->states.items[level->state].tracks;
        bool is_new = level->since > mind->cast.last_time;
        track model = {.clock = is_new ? level->since : mind->cast.time, .slot = now->who->slot};
        if (codes.end > codes.first && tracks_make(mind, &model, kind->tracks.items + codes.first,
                                                   codes.end - codes.first, &level->tracks) != SKULK_OK) {
            states_fault(mind, now->who, mind->error->message);
            return turn_interrupted(now);
        }
        level->started = true;
    }
    return run_list(now, &level->tracks, NULL) == INTERRUPTED;
}
