#include "planner/queues.h"

#include <math.h>

static const client_list EMPTY_LIST = {NONE, NONE};

void queues_init(plan_queues *queues) {
    *queues = (plan_queues){.resting = EMPTY_LIST};
    for (int need = 0; need < PLAN_NEEDS; need++) queues->waiting[need] = EMPTY_LIST;
}

bool queues_reserve(plan_queues *queues, const skulk_allocator *memory, uint32_t count) {
    if (!array_reserve(memory, &queues->clients, count)) return false;

    while (queues->clients.count < count) queues->clients.items[queues->clients.count++] = (plan_client){0};
    return true;
}

void queues_free(plan_queues *queues, const skulk_allocator *memory) { array_free(memory, &queues->clients); }

static client_list *list_of(plan_queues *queues, const plan_client *entry) {
    return entry->is_resting ? &queues->resting : &queues->waiting[entry->need];
}

static void append(plan_queues *queues, uint32_t client, plan_need need, bool is_resting) {
    plan_client *entry = &queues->clients.items[client];
    ASSERT(!entry->is_waiting);
    entry->need = (uint8_t)need;
    entry->is_waiting = true;
    entry->is_resting = is_resting;

    client_list *list = list_of(queues, entry);
    entry->previous = list->last;
    entry->next = NONE;
    *(list->last == NONE ? &list->first : &queues->clients.items[list->last].next) = client;
    list->last = client;
}

void queues_leave(plan_queues *queues, uint32_t client) {
    ASSERT(client < queues->clients.count);
    plan_client *entry = &queues->clients.items[client];
    if (!entry->is_waiting) return;

    client_list *list = list_of(queues, entry);
    *(entry->previous == NONE ? &list->first : &queues->clients.items[entry->previous].next) = entry->next;
    *(entry->next == NONE ? &list->last : &queues->clients.items[entry->next].previous) = entry->previous;
    entry->is_waiting = entry->is_resting = false;
}

void queues_forget(plan_queues *queues, uint32_t client) {
    queues_leave(queues, client);
    queues->clients.items[client] = (plan_client){0};
}

void queues_join(plan_queues *queues, uint32_t client, plan_need need) {
    ASSERT(client < queues->clients.count);
    const plan_client *entry = &queues->clients.items[client];
    if (entry->is_waiting && !entry->is_resting && entry->need <= need) return;

    bool has_greater_need = entry->is_waiting && entry->need < need;
    plan_need greatest = has_greater_need ? (plan_need)entry->need : need;
    queues_leave(queues, client);
    append(queues, client, greatest, false);
}

static void note_change(plan_queues *queues, uint32_t client, uint32_t at) {
    queues->clients.items[client].changed_at = at;
    queues->clients.items[client].has_changed = true;
}

void queues_rest(plan_queues *queues, uint32_t client, plan_need need, uint32_t since) {
    append(queues, client, need, true);
    note_change(queues, client, since);
}

void queues_join_after_change(plan_queues *queues, uint32_t client, plan_need need) {
    plan_client *entry = &queues->clients.items[client];
    if (entry->is_waiting && entry->need <= need) return;

    // A client that was only to be looked at, and is now known to be cut off, does not wait out its rest.
    if (!entry->is_waiting && queues_needs_rest(queues, client)) {
        queues_rest(queues, client, need, queues->now);
    } else {
        queues_join(queues, client, need);
        note_change(queues, client, queues->now);
    }
}

uint32_t queues_count(const plan_queues *queues, plan_need need, uint32_t most) {
    uint32_t count = 0;
    for (uint32_t client = queues_first(queues, need); client != NONE && count < most; count++)
        client = queues->clients.items[client].next;
    return count;
}

void queues_advance(plan_queues *queues, double seconds) {
    queues->now = (uint32_t)fmod(seconds * 1000, 0x1p32);

    while (queues->resting.first != NONE && !queues_needs_rest(queues, queues->resting.first)) {
        uint32_t client = queues->resting.first;
        queues_join(queues, client, (plan_need)queues->clients.items[client].need);
        note_change(queues, client, queues->now);
    }
}
