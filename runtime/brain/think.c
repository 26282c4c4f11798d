// One step of thinking: finds the agents that are due, and gives each its turn.
#include "brain/agents.h"
#include "brain/messages.h"
#include "brain/remains.h"
#include "brain/states.h"
#include "brain/tracks.h"
#include "brain/values.h"

static bool run_handlers(turn *now, const behaviour *kind, const state *at) {
    agent *who = now->who;
    if (at->handlers.first == at->handlers.end) return false;
    for (message *item; (item = messages_next(now->mind, who, &who->levels[now->depth].cursor));) {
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
    return depth < who->depth && who->levels[depth].state == index;
}

static bool run_rules(turn *now, const behaviour *kind, const state *at) {
    agent *who = now->who;
    for (uint32_t i = at->rules.first; i < at->rules.end; i++) {
        const rule *each = &kind->rules.items[i];
        const node *condition = &kind->nodes.items[each->node];
        bool may_fire = !is_active(who, kind, each->go);
        if (!may_fire && !condition->holds) continue;
        watch what = {condition, who->memos ? who->memos + each->memo : NULL, who->levels[now->depth].since,
                      0, false};
        finding found;
        bool holds = watch_check(now, &what, &found);
        if (turn_interrupted(now)) return true;
        if (!holds || !may_fire) continue;
        watch_accept(now, &found);
        states_change(now->mind, who, each->go, &(motive){found.value, each->cause, found.event});
        turn_interrupted(now);
        return true;
    }
    return false;
}

// True if it was cut short by a change, a fault or a removal.
static bool run_pass(turn *now) {
    agent *who = now->who;
    const behaviour *kind = agent_behaviour(now->mind, who);
    now->epoch = who->epoch;
    now->wake_at = now->slack = INFINITY;
    now->tags = 0;
    who->is_restless = false;
    who->watched_fields = 0;
    if (who->depth == 0) {
        states_change(now->mind, who, 0, &(motive){.explanation = "start"});
        turn_interrupted(now);
        return true;
    }
    for (now->depth = who->first_live; now->depth < who->depth; now->depth++) {
        const state *at = &kind->states.items[who->levels[now->depth].state];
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
    if (who->think <= TIME_SLACK) return;
    double offset = (double)(uint32_t)(who->serial * 0x9e3779b9U) * 0x1p-32 * who->think;
    double last = floor((all->time + TIME_SLACK - offset) / who->think) * who->think + offset;
    now->looks = who->is_deferred || last > all->last_time + TIME_SLACK;
    now->next_look = last + who->think;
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
    alarms_set(&all->timers, who->slot, who->is_restless ? NEXT_STEP : now->wake_at);
    alarms_set(&all->odometers, who->slot, crowd_odometer(all->bodies) + now->slack / 2 * (1 - 1e-6));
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
    while (is_alive && run_pass(&now)) is_alive = can_think(mind, now.slot, now.serial);
    if (is_alive) {
        keep_sight(&now);
        fall_asleep(&now);
    }
    while (mind->given.count > 0) values_drop(mind, &mind->given.items[--mind->given.count]);
    kind->turns++;
    kind->seconds += brain_clock(mind) - start;
}

static void wake_lookouts(cast *all) {
    uint32_t changed = all->changed_tags & all->any_watched_tags;
    all->changed_tags = 0;
    for (uint32_t slot = 0; changed != 0 && slot < all->watched_tags.count; slot++)
        if (all->watched_tags.items[slot] & changed) alarms_set(&all->timers, slot, NEXT_STEP);
    alarms_collect(&all->odometers, crowd_odometer(all->bodies), &all->due);
    for (uint32_t i = 0; i < all->due.count; i++) alarms_set(&all->timers, all->due.items[i], NEXT_STEP);
}

// In the order of spawning, but starting with the first whom the last step's budget left out.
static void list_due(cast *all) {
    alarms_collect(&all->timers, all->time + TIME_SLACK, &all->due);
    all->order.count = 0;
    for (uint32_t i = 0; i < all->due.count; i++) {
        const agent *who = all->slots.items[all->due.items[i]];
        if (who)
            all->order.items[all->order.count++] = (sort_item){who->serial - all->first_deferred, who->slot};
    }
    sort_items(all->order.items, all->spare.items, all->order.count);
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
    mind->round++;
    mind->round_work = 0;
    pass_time(all, dt);
    messages_deliver(mind);
    wake_lookouts(all);
    list_due(all);
    uint64_t first = all->first_deferred;
    all->first_deferred = 0;
    for (uint32_t i = 0; i < all->order.count; i++) {
        sort_item next = all->order.items[i];
        if (!can_think(mind, next.index, next.key + first)) continue;
        agent *who = all->slots.items[next.index];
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
