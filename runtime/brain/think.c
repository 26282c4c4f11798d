// One step of thinking: finds the agents that are due, and gives each its turn.
#include "brain/agents.h"
#include "brain/messages.h"
#include "brain/remains.h"
#include "brain/states.h"
#include "brain/tracks.h"
#include "brain/values.h"

enum { TRACK_BYTES = 1280 };

static bool run_handlers(turn *now, const behaviour *kind, const state *at) {
    agent *who = now->who;
    if (at->handlers.first == at->handlers.end) return false;
    for (message *item; (item = messages_next(now->mind, who, &who->head->levels[now->depth].cursor));) {
        for (uint32_t i = at->handlers.first; i < at->handlers.end && !item->is_noise; i++) {
            if (kind->handlers.items[i].event != item->name) continue;
            call made = {.view = {.kind = SKULK_CALL_HANDLER, .value = item->data, .sender = item->from},
                         .who = who,
                         .depth = now->depth};
            messages_mark_seen(item, who, now->depth);
            calls_make(now->mind, &made, &kind->handlers.items[i].code);
            if (states_follow(now, &made, item)) return true;
        }
    }
    return false;
}

static bool is_active(const agent *who, const behaviour *kind, uint32_t index) {
    uint32_t depth = kind->states.items[index].depth;
    return depth < who->depth && who->head->levels[depth].state == index;
}

static bool check_rules(turn *now, const behaviour *kind, const state *at) {
    agent *who = now->who;
    for (uint32_t i = at->rules.first; i < at->rules.end; i++) {
        const rule *each = &kind->rules.items[i];
        const node *condition = &kind->nodes.items[each->node];
        bool may_fire = !is_active(who, kind, each->go);
        if (!may_fire && !condition->holds) continue;
        watch what = {condition, who->head->memos ? who->head->memos + each->memo : NULL,
                      who->head->levels[now->depth].since, 0, false};
        finding found;
        bool holds = watch_check(now, &what, &found);
        if (turn_interrupted(now)) return true;
        if (!holds || !may_fire) continue;
        watch_accept(now, &found);
        states_change(now->mind, who, each->go, &(motive){found.value, each->cause, found.due, found.event});
        turn_interrupted(now);
        return true;
    }
    return false;
}

static bool run_rules(turn *now, const behaviour *kind, const state *at) {
    if (now->is_quiet && !now->who->head->is_restless) return false;
    double tracks_due = now->wake_at;
    now->wake_at = now->who->head->rules_due;
    if (check_rules(now, kind, at)) return true;
    now->who->head->rules_due = now->wake_at;
    now->wake_at = tracks_due;
    return false;
}

// True if it was cut short by a change, a fault or a removal.
static bool run_pass(turn *now) {
    agent *who = now->who;
    const behaviour *kind = agent_behaviour(now->mind, who);
    now->epoch = who->head->epoch;
    now->wake_at = now->slack = INFINITY;
    now->is_quiet = !who->head->is_restless && !turn_is_due(now, who->head->rules_due);
    now->tags = now->is_quiet ? now->mind->cast.watched_tags.items[who->slot] : 0;
    who->head->is_restless = false;
    if (!now->is_quiet) {
        who->head->watched_fields = 0;
        who->head->rules_due = INFINITY;
    }
    if (who->depth == 0) {
        states_change(now->mind, who, 0, &(motive){.explanation = "start"});
        turn_interrupted(now);
        return true;
    }
    for (now->depth = who->head->first_live; now->depth < who->depth; now->depth++) {
        const state *at = &kind->states.items[who->head->levels[now->depth].state];
        if (run_handlers(now, kind, at) || run_rules(now, kind, at) || tracks_run(now)) return true;
    }
    return false;
}

// Each agent looks at multiples of its `think`, offset by the golden ratio, which spreads any number evenly.
static void plan_looks(turn *now) {
    const agent *who = now->who;
    const cast *all = &now->mind->cast;
    now->looks = true;
    now->next_look = NEXT_STEP;
    if (who->head->think <= TIME_SLACK) return;
    double offset = (double)(uint32_t)(who->serial * 0x9e3779b9U) * 0x1p-32 * who->head->think;
    double last = floor((all->time + TIME_SLACK - offset) / who->head->think) * who->head->think + offset;
    now->looks = who->is_deferred || last > all->last_time + TIME_SLACK;
    now->next_look = last + who->head->think;
}

static void keep_sight(turn *now) {
    const agent *target = agents_target(now->mind, now->who);
    if (!agent_in_play(target) ||
        !(now->who->target_was_seen || agent_behaviour(now->mind, now->who)->keeps_sight))
        return;
    if (now->looks) agents_look(now->mind, now->who, target);
    turn_wake_at(now, now->next_look);
}

static void fall_asleep(const turn *now) {
    cast *all = &now->mind->cast;
    agent *who = now->who;
    all->watched_tags.items[who->slot] = now->tags;
    all->any_watched_tags |= now->tags;
    alarms_set(&all->timers, who->slot,
               who->head->is_restless ? NEXT_STEP : lesser(now->wake_at, who->head->rules_due));
    if (now->is_quiet && now->slack == INFINITY) return;
    double reading = crowd_odometer(all->bodies) + now->slack / 2 * (1 - 1e-6);
    alarms_set(&all->odometers, who->slot,
               now->is_quiet ? lesser(reading, alarms_get(&all->odometers, who->slot)) : reading);
}

static bool can_think(const brain *mind, uint32_t slot, uint64_t serial) {
    const agent *who = mind->cast.slots.items[slot];
    return who && who->serial == serial && who->kind != NONE && who->exists && !who->is_faulted;
}

static void take_turn(brain *mind, agent *who) {
    turn now = {.mind = mind, .who = who, .serial = who->serial, .slot = who->slot};
    behaviour *kind = agent_behaviour(mind, who);
    double start = brain_clock(mind);
    plan_looks(&now);
    who->is_deferred = false;
    bool is_alive = true;
    while (is_alive && run_pass(&now)) {
        is_alive = can_think(mind, now.slot, now.serial);
        if (is_alive) who->head->is_restless = true;
    }
    if (is_alive) {
        keep_sight(&now);
        fall_asleep(&now);
    }
    while (mind->given.count > 0) values_drop(mind, &mind->given.items[--mind->given.count]);
    kind->turns++;
    kind->seconds += brain_clock(mind) - start;
}

static void wake_slot(brain *mind, uint64_t slot) {
    agent *who = mind->cast.slots.items[slot];
    if (who) agents_wake(mind, who);
}

static void wake_lookouts(brain *mind) {
    cast *all = &mind->cast;
    uint32_t changed = all->changed_tags & all->any_watched_tags;
    all->changed_tags = 0;
    for (uint32_t slot = 0; changed != 0 && slot < all->watched_tags.count; slot++)
        if (all->watched_tags.items[slot] & changed) wake_slot(mind, slot);
    uint32_t count = alarms_collect(&all->odometers, crowd_odometer(all->bodies), all->due.items);
    for (uint32_t i = 0; i < count; i++) wake_slot(mind, all->due.items[i]);
}

static uint64_t place_of(const agent *who, uint64_t first) {
    return (who->serial - first) << SLOT_BITS | who->slot;
}

// In the order of spawning, but starting with the first whom the last step's budget left out.
static void list_due(cast *all) {
    uint32_t count = alarms_collect(&all->timers, all->time + TIME_SLACK, all->due.items);
    all->due.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const agent *who = all->slots.items[all->due.items[i]];
        if (who) all->due.items[all->due.count++] = place_of(who, all->first_deferred);
    }
    sort_keys(all->due.items, all->due.count);
}

static agent *due_agent(const cast *all, uint32_t index) {
    return index < all->due.count ? all->slots.items[all->due.items[index] % MOST_AGENTS] : NULL;
}

static const track *first_track(const agent *who) {
    return who && who->depth > 0 ? who->head->levels[who->depth - 1].tracks : NULL;
}

// An agent that has slept is in no cache, and is a chain of pointers; so each link is asked for some turns
// before the next is needed. A track's memory may be any number, but for a script engine it is where its
// stack is near.
static void look_ahead(const cast *all, uint32_t index) {
    const agent *far = due_agent(all, index + 8), *nearer = due_agent(all, index + 6);
    const track *second = first_track(due_agent(all, index + 4)),
                *next = first_track(due_agent(all, index + 2));
    if (far) memory_prefetch((uintptr_t)far, sizeof *far + sizeof(thinker));
    if (nearer && nearer->depth > 0) {
        memory_prefetch((uintptr_t)nearer->head->levels, nearer->depth * sizeof(active));
        memory_prefetch((uintptr_t)nearer->fields.items, sizeof(field));
    }
    if (second) memory_prefetch((uintptr_t)second, sizeof *second);
    if (next) memory_prefetch(next->memory, TRACK_BYTES);
}

// Kahan's sum, so that hours of steps add up to the exact time.
static void pass_time(cast *all, double dt) {
    double added = dt - all->time_error, sum = all->time + added;
    all->last_time = all->time;
    if (dt == 0) return;
    all->time_error = (sum - all->time) - added;
    all->time = sum;
}

void brain_think(brain *mind, double dt) {
    cast *all = &mind->cast;
    mind->step++;
    brain_begin_round(mind);
    pass_time(all, dt);
    messages_deliver(mind);
    wake_lookouts(mind);
    list_due(all);
    uint64_t first = all->first_deferred;
    all->first_deferred = 0;
    for (uint32_t i = 0; i < all->due.count; i++) {
        agent *who = due_agent(all, i);
        if (!who || place_of(who, first) != all->due.items[i] || !can_think(mind, who->slot, who->serial))
            continue;
        look_ahead(all, i);
        if (mind->round_work <= mind->engine.step_budget) {
            take_turn(mind, who);
            continue;
        }
        if (all->first_deferred == 0) all->first_deferred = who->serial;
        who->is_deferred = true;
        agents_wake(mind, who);
    }
    messages_clear(mind);
    if (all->first_deferred == 0) orders_stop_orphans(mind);
    remains_sweep(mind);
}
