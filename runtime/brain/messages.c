#include "brain/messages.h"

#include "base/value.h"
#include "brain/agents.h"
#include "brain/events.h"
#include "brain/values.h"

static void destroy(brain *mind, message *old) {
    names_release(&mind->names, old->name);
    values_drop(mind, &old->data);
    memory_free(&mind->small.allocator, old);
}

static void count_sent(cast *all, const message *sent) {
    all->sent_count++;
    all->sent_bytes += value_size(&sent->data);
}

skulk_status messages_send(brain *mind, message draft, const char *name) {
    cast *all = &mind->cast;
    if (all->sent_count >= MOST_MESSAGES || all->sent_bytes > MOST_MESSAGE_BYTES)
        return error_set(mind->error, SKULK_LIMIT,
                         "more than %d events, or %d MiB of them, were sent in one step", MOST_MESSAGES,
                         MOST_MESSAGE_BYTES >> 20);
    message *made = array_reserve(mind->memory, &all->inbox, all->inbox.count + all->sent_count + 1)
                        ? memory_take(&mind->small.allocator, 1, sizeof *made)
                        : NULL;
    if (!made) return error_no_memory(mind->error);
    *made = (message){.to = draft.to, .from = draft.from, .name = NONE, .is_noise = draft.is_noise};
    skulk_status status = names_hold(&mind->names, name, "the event's name", &made->name, mind->error);
    if (status == SKULK_OK) status = values_keep_plain(mind, &draft.data, "the data", &made->data);
    if (status != SKULK_OK) {
        destroy(mind, made);
        return status;
    }
    *(all->last_sent ? &all->last_sent->next : &all->first_sent) = made;
    all->last_sent = made;
    count_sent(all, made);
    return SKULK_OK;
}

// Who will read it; NULL if nobody will, after passing it to the host if it is the host's.
static agent *route(brain *mind, const message *sent) {
    agent *who = agents_find(mind, sent->to);
    if (!who || !who->exists || who->is_faulted) return NULL;
    if (who->kind != NONE) return who;
    events_tell(mind, who,
                (skulk_event){.kind = SKULK_EVENT_MESSAGE,
                              .name = name_text(mind, sent->name),
                              .data = sent->data,
                              .sender = sent->from});
    return NULL;
}

// A counting sort by receiver. Between the two passes `inbox_end` is a count, and `inbox_first` is NONE.
void messages_deliver(brain *mind) {
    cast *all = &mind->cast;
    for (message **link = &all->first_sent; *link;) {
        message *sent = *link;
        agent *who = route(mind, sent);
        if (who) {
            who->head->inbox_first = NONE;
            who->head->inbox_end++;
            link = &sent->next;
        } else {
            *link = sent->next;
            destroy(mind, sent);
        }
    }
    for (message *sent = all->first_sent; sent; sent = sent->next) {
        agent *who = agents_find(mind, sent->to);
        if (who->head->inbox_first == NONE) {
            who->head->inbox_first = all->inbox.count;
            all->inbox.count += who->head->inbox_end;
            who->head->inbox_end = who->head->inbox_first;
            agents_wake(mind, who);
        }
        all->inbox.items[who->head->inbox_end++] = sent;
    }
    all->first_sent = all->last_sent = NULL;
    all->sent_count = all->sent_bytes = 0;
}

void messages_clear(brain *mind) {
    cast *all = &mind->cast;
    all->inbox_base += all->inbox.count;
    while (all->inbox.count > 0) {
        message *old = all->inbox.items[--all->inbox.count];
        agent *who = agents_find(mind, old->to);
        if (who) who->head->inbox_first = who->head->inbox_end = 0;
        if (!who || !who->is_deferred) {
            destroy(mind, old);
            continue;
        }
        old->next = all->first_sent;
        all->first_sent = old;
        if (!all->last_sent) all->last_sent = old;
        count_sent(all, old);
    }
}

void messages_free(brain *mind) {
    cast *all = &mind->cast;
    while (all->first_sent) {
        message *old = all->first_sent;
        all->first_sent = old->next;
        destroy(mind, old);
    }
    array_free(mind->memory, &all->inbox);
}

static bool is_spent(const message *item, const agent *who) {
    if (item->is_spent || item->seen_by_entry == 0) return item->is_spent;
    return item->seen_at_depth >= who->depth ||
           who->head->levels[item->seen_at_depth].entry != item->seen_by_entry;
}

message *messages_next(const brain *mind, agent *who, uint64_t *cursor) {
    const cast *all = &mind->cast;
    while (who->head->inbox_first < who->head->inbox_end &&
           is_spent(all->inbox.items[who->head->inbox_first], who))
        who->head->inbox_first++;
    if (*cursor < all->inbox_base + who->head->inbox_first)
        *cursor = all->inbox_base + who->head->inbox_first;
    while (*cursor < all->inbox_base + who->head->inbox_end) {
        message *item = all->inbox.items[(*cursor)++ - all->inbox_base];
        if (!is_spent(item, who)) return item;
    }
    return NULL;
}

void messages_mark_seen(message *seen, const agent *who, uint32_t depth) {
    if (seen->seen_by_entry != 0 && seen->seen_at_depth > depth) return;
    seen->seen_at_depth = (uint8_t)depth;
    seen->seen_by_entry = who->head->levels[depth].entry;
}
