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

static size_t size_of(const message *item) { return sizeof *item + value_size(&item->data); }

static void count_sent(cast *all, const message *sent) {
    all->sent_count++;
    all->sent_bytes += size_of(sent);
}

static skulk_status check_room(brain *mind, size_t size) {
    if (mind->is_loading ||
        mind->cast.sent_bytes + size <= (size_t)MOST_MESSAGE_BYTES * (size > SMALL_MESSAGE_BYTES ? 1 : 2))
        return SKULK_OK;
    return error_set(mind->error, SKULK_LIMIT, "more than %d MiB of events were sent in one step",
                     MOST_MESSAGE_BYTES >> 20);
}

skulk_status messages_send(brain *mind, message draft, const char *name) {
    cast *all = &mind->cast;
    message *made = array_reserve(mind->memory, &all->inbox, all->inbox.count + all->sent_count + 1)
                        ? memory_take(&mind->small.allocator, 1, sizeof *made)
                        : NULL;
    if (!made) return error_no_memory(mind->error);
    *made = (message){.to = draft.to, .from = draft.from, .name = NONE, .is_noise = draft.is_noise};
    skulk_status status = names_hold(&mind->names, name, "the event's name", &made->name, mind->error);
    if (status == SKULK_OK) status = values_keep_plain(mind, &draft.data, "the data", &made->data);
    if (status == SKULK_OK) status = check_room(mind, size_of(made));
    if (status != SKULK_OK) {
        destroy(mind, made);
        return status;
    }
    *(all->last_sent ? &all->last_sent->next : &all->first_sent) = made;
    all->last_sent = made;
    count_sent(all, made);
    return SKULK_OK;
}

void messages_take_back(brain *mind, message *last) {
    cast *all = &mind->cast;
    for (message **link = last ? &last->next : &all->first_sent; *link;) {
        message *old = *link;
        *link = old->next;
        all->sent_count--;
        all->sent_bytes -= size_of(old);
        destroy(mind, old);
    }
    all->last_sent = last;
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
    all->inbox_bytes = all->sent_bytes;
    all->sent_count = all->sent_bytes = 0;
}

void messages_clear(brain *mind) {
    cast *all = &mind->cast;
    all->inbox_base += all->inbox.count;
    all->inbox_bytes = 0;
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
    messages_take_back(mind, NULL);
    array_free(mind->memory, &mind->cast.inbox);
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
