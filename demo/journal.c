// Turns events into what is shown of them: messages, changes of state, health and colours.
#include "journal.h"

#include <SDL_stdinc.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define MESSAGE_SECONDS 5.0
#define REMARK_SECONDS 1.0
#define LOG_SECONDS 2.5

void journal_clear(journal *log) {
    memory_free(NULL, log->histories.items);
    memory_free(NULL, log->styles.items);
    name_set_free(&log->texts);
    palette_clear(&log->colours);
    *log = (journal){0};
}

agent_history *journal_history(journal *log, skulk_agent agent) {
    while (log->histories.count <= agent.slot)
        if (!array_push(NULL, &log->histories, (agent_history){0})) return NULL;
    agent_history *history = &log->histories.items[agent.slot];
    if (history->serial != agent.serial)
        *history = (agent_history){.serial = agent.serial, .hurt_at = -INFINITY};
    return history;
}

static void drop_message(journal *log, uint32_t index) {
    memmove(&log->messages[index], &log->messages[index + 1],
            (--log->message_count - index) * sizeof(notice));
}

void journal_say(journal *log, message_kind kind, const char *format, ...) {
    notice added = {.kind = kind, .count = 1};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(added.text, sizeof added.text, format, arguments);
    va_end(arguments);
    added.text[strcspn(added.text, "\n")] = '\0';

    // A message that is showing already moves to the end, with its count.
    for (uint32_t i = log->message_count; i-- > 0;) {
        if (strcmp(log->messages[i].text, added.text) != 0) continue;
        added.count += log->messages[i].count;
        drop_message(log, i);
    }

    // Make room by dropping the oldest message that is no fault or, if all are, the oldest.
    if (log->message_count == KEPT_MESSAGES) {
        uint32_t oldest = 0;
        while (oldest < KEPT_MESSAGES && log->messages[oldest].kind == MESSAGE_FAULT) oldest++;
        drop_message(log, oldest % KEPT_MESSAGES);
    }
    log->messages[log->message_count++] = added;
}

void journal_note_reload(journal *log, const char *problem) {
    for (uint32_t i = log->message_count; i-- > 0;)
        if (log->messages[i].kind == MESSAGE_FAULT || log->messages[i].kind == MESSAGE_RELOAD)
            drop_message(log, i);
    if (!problem) return;
    journal_say(log, MESSAGE_FAULT, "%s", problem);

    // The error's event follows if the problem is new, and that brings the count to 1.
    log->messages[log->message_count - 1].count = 0;
}

void journal_age(journal *log, double seconds) {
    for (uint32_t i = log->message_count; i-- > 0;) {
        log->messages[i].age += seconds;
        if (log->messages[i].kind != MESSAGE_FAULT && log->messages[i].age > MESSAGE_SECONDS)
            drop_message(log, i);
    }
}

body_style journal_style(journal *log, lens lens, skulk_agent id, bool afresh) {
    while (log->styles.count <= id.slot)
        if (!array_push(NULL, &log->styles, (body_style){0})) return (body_style){.colour = COLOUR_GREY};
    body_style *style = &log->styles.items[id.slot];
    if (style->serial == id.serial && !afresh) return *style;
    skulk_agent_view agent;
    if (!lens_read(lens, id.serial, &agent)) return (body_style){.colour = COLOUR_GREY};

    const char *name = is_player(&agent) ? NULL : agent.behaviour ? agent.state : agent.tag;
    *style = (body_style){id.serial, name, palette_colour(&log->colours, lens, &agent, agent.state),
                          (float)agent.radius};
    return *style;
}

bool journal_health(journal *log, lens lens, const skulk_agent_view *agent, double *now, double *full) {
    skulk_value value = lens_get(lens, agent->id, "health");
    bool is_plain_hero = !lens.remote && is_player(agent) && !agent->behaviour;
    double health = skulk_value_number(value, is_plain_hero ? PLAIN_HEALTH : NAN);
    agent_history *history = journal_history(log, agent->id);
    if (!history || !isfinite(health)) return false;

    *full = history->full_health = fmax(history->full_health, health);
    *now = fmax(health - history->damage, 0);
    if (*now < history->last_health) history->hurt_at = lens_time(lens);
    history->last_health = *now;
    return *full > 0;
}

static void note_change(journal *log, agent_history *history, const skulk_event *event) {
    memmove(history->changes + 1, history->changes, (KEPT_CHANGES - 1) * sizeof *history->changes);
    history->changes[0] =
        (state_change){event->time, event->from ? name_set_intern(&log->texts, event->from) : NULL,
                       name_set_intern(&log->texts, event->to ? event->to : ""),
                       name_set_intern(&log->texts, event->message ? event->message : "")};
    history->change_count += history->change_count < KEPT_CHANGES;
}

static void note_remark(agent_history *history, const skulk_event *event) {
    bool is_log = event->kind == SKULK_EVENT_LOG;
    if (!is_log && event->time < history->remark_until && history->is_speech) return;
    SDL_utf8strlcpy(history->remark, is_log ? event->message : event->name, sizeof history->remark);
    history->is_speech = is_log;
    history->remark_until = event->time + (is_log ? LOG_SECONDS : REMARK_SECONDS);
}

static void watch_health(journal *log, lens lens, const skulk_event *event) {
    skulk_agent_view agent;
    bool exists = lens_read(lens, event->agent.serial, &agent);
    double now = 0, full = 0;
    bool is_spent = exists && journal_health(log, lens, &agent, &now, &full) && now <= 0 && !agent.behaviour;

    bool is_new_player = exists && is_player(&agent) && event->kind == SKULK_EVENT_SPAWNED;
    bool needs_hero = !log->hero.serial || log->is_lost;
    if (is_new_player && needs_hero) {
        log->hero = agent.id;
        log->is_lost = false;
    }

    if (event->agent.serial != log->hero.serial) return;
    if (!log->is_lost) log->lost_at = event->time;
    log->is_lost = !exists || agent.is_final || is_spent;
}

static void take_agent_event(journal *log, lens lens, const skulk_event *event) {
    agent_history *history = journal_history(log, event->agent);
    if (!history) return;
    if (event->agent.slot < log->styles.count) log->styles.items[event->agent.slot].serial = 0;
    if (event->kind == SKULK_EVENT_STATE) note_change(log, history, event);

    // A shot shows as a line, and needs no word.
    bool is_deed = event->kind == SKULK_EVENT_EMIT || event->kind == SKULK_EVENT_ACTION;
    bool is_shot = is_deed && skulk_value_get(event->data, "at").kind != SKULK_NIL;
    if (event->kind == SKULK_EVENT_LOG || (is_deed && !is_shot)) note_remark(history, event);

    // A game of its own has its own hero, and its own rules for hits.
    if (lens.remote) return;
    if (event->kind == SKULK_EVENT_MESSAGE && strcmp(event->name, "hit") == 0)
        history->damage += skulk_value_number(skulk_value_get(event->data, "damage"), 0);
    if (event->kind == SKULK_EVENT_SPAWNED || event->agent.serial == log->hero.serial)
        watch_health(log, lens, event);
}

skulk_bytes journal_remember(const journal *log) {
    size_t size = log->histories.count * sizeof(agent_history);
    journal *copy = memory_take(NULL, sizeof *copy + size, 1);
    if (!copy) return (skulk_bytes){0};

    *copy = *log;
    if (size > 0) memcpy(copy + 1, log->histories.items, size);
    return (skulk_bytes){.data = copy, .size = sizeof *copy + size};
}

void journal_recall(journal *log, skulk_world *world, skulk_bytes notes) {
    static const journal empty;
    const journal *copy = notes.data ? notes.data : &empty;
    log->histories.count =
        array_reserve(NULL, &log->histories, copy->histories.count) ? copy->histories.count : 0;
    if (log->histories.count > 0)
        memcpy(log->histories.items, copy + 1, log->histories.count * sizeof(agent_history));

    memcpy(log->messages, copy->messages, sizeof log->messages);
    log->message_count = copy->message_count;
    log->fault_count = copy->fault_count;
    log->is_lost = copy->is_lost;
    log->lost_at = copy->lost_at;
    log->styles.count = 0;

    // A load may give agents other ids, so only their serials count.
    log->effects = copy->effects;
    for (effect *shown = log->effects.items; shown < log->effects.items + KEPT_EFFECTS; shown++) {
        if (shown->actor.serial) skulk_world_agent(world, shown->actor.serial, &shown->actor);
        if (shown->target.serial) skulk_world_agent(world, shown->target.serial, &shown->target);
    }

    size_t count;
    log->hero = (skulk_agent){0};
    if (copy->hero.serial) skulk_world_agent(world, copy->hero.serial, &log->hero);
    if (!notes.data) skulk_world_find(world, "Player", &log->hero, 1, &count);
}

void journal_take(journal *log, lens lens, const skulk_event *event) {
    if (event->agent.serial) take_agent_event(log, lens, event);
    effects_take_event(&log->effects, lens, event);
    if (event->kind == SKULK_EVENT_LOG) journal_say(log, MESSAGE_NOTE, "%s", event->message);
    if (event->kind == SKULK_EVENT_ERROR) {
        journal_say(log, MESSAGE_FAULT, "%s", event->message);
        log->fault_count++;
    }
    if (event->kind != SKULK_EVENT_RELOAD) return;
    journal_say(log, MESSAGE_RELOAD, "Reloaded %s", event->message);
    palette_clear(&log->colours);
    log->styles.count = 0;
}
