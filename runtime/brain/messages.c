// Carries messages from the outbox to the agents' inboxes.
#include "brain/messages.h"

#include "base/value.h"
#include "brain/agents.h"
#include "brain/events.h"
#include "brain/internal.h"
#include "brain/values.h"

// Small messages may fill twice the limit, so that whoever floods the outbox is the first to be refused.
enum { MIB = 1 << 20, MOST_OUTBOX_BYTES = 128 * MIB, SMALL_MESSAGE_BYTES = 512 };

static void destroy(brain *brain, message *message) {
    names_release(&brain->names, message->name);
    values_release(brain, &message->data);
    noise_release(brain, message->heard.noise);
    memory_free(brain_pool(brain), message);
}

static size_t size_of(const message *message) { return sizeof *message + value_size(&message->data); }

// The outbox.

static void count_in_outbox(simulation *sim, const message *message) {
    sim->outbox_count++;
    sim->outbox_bytes += size_of(message);
}

static void append_to_outbox(simulation *sim, message *message) {
    if (sim->outbox_last)
        sim->outbox_last->next = message;
    else
        sim->outbox_first = message;

    sim->outbox_last = message;
    count_in_outbox(sim, message);
}

static void prepend_to_outbox(simulation *sim, message *message) {
    message->next = sim->outbox_first;
    sim->outbox_first = message;
    if (!sim->outbox_last) sim->outbox_last = message;
    count_in_outbox(sim, message);
}

void messages_take_back(brain *brain, message *last_kept) {
    simulation *sim = &brain->sim;
    message **link = last_kept ? &last_kept->next : &sim->outbox_first;
    while (*link) {
        message *message = *link;
        *link = message->next;

        sim->outbox_count--;
        sim->outbox_bytes -= size_of(message);
        destroy(brain, message);
    }
    sim->outbox_last = last_kept;
}

void messages_free(brain *brain) {
    ASSERT(brain->sim.inbox.count == 0);
    messages_take_back(brain, NULL);
    array_free(brain->memory, &brain->sim.inbox);
}

// Sending.

static skulk_status check_room(brain *brain, size_t size) {
    size_t limit = (size_t)MOST_OUTBOX_BYTES * (size > SMALL_MESSAGE_BYTES ? 1 : 2);
    if (brain->is_loading || brain->sim.outbox_bytes + size <= limit) return SKULK_OK;
    return error_set(brain->error, SKULK_LIMIT, "more than %d MiB of events were sent in one step",
                     MOST_OUTBOX_BYTES / MIB);
}

static skulk_status fill(brain *brain, message *message, const char *name, const skulk_value *data) {
    TRY(names_hold(&brain->names, name, "the event's name", &message->name, brain->error));
    TRY(values_keep_plain(brain, data, "the data", &message->data));
    return check_room(brain, size_of(message));
}

skulk_status messages_send(brain *brain, const message *draft, const char *name) {
    // The inbox grows now, so that delivery cannot fail. What is in it may be delivered again.
    simulation *sim = &brain->sim;
    if (!array_reserve(brain->memory, &sim->inbox, sim->inbox.count + sim->outbox_count + 1))
        return error_no_memory(brain->error);

    message *message = memory_take(brain_pool(brain), 1, sizeof *message);
    if (!message) return error_no_memory(brain->error);
    *message =
        (struct message){.to = draft->to, .from = draft->from, .name = NONE, .is_noise = draft->is_noise};

    skulk_status status = fill(brain, message, name, &draft->data);
    if (status != SKULK_OK) {
        destroy(brain, message);
        return status;
    }

    append_to_outbox(sim, message);
    return SKULK_OK;
}

skulk_status messages_send_event(brain *brain, const agent *receiver, const char *name, skulk_value data) {
    message draft = {.to = agent_id(brain, receiver), .data = data};
    if (brain->running) draft.from = brain->running->view.agent;
    return messages_send(brain, &draft, name);
}

skulk_status messages_send_noise(brain *brain, const agent *listener, heard_noise heard) {
    const noise *noise = heard.noise;
    message draft = {.to = agent_id(brain, listener),
                     .is_noise = true,
                     .data = skulk_point(swap_axes(brain->up, noise->position))};
    TRY(messages_send(brain, &draft, name_text(brain, noise->name)));

    brain->sim.outbox_last->heard = (heard_noise){noise_retain(heard.noise), heard.loudness};
    return SKULK_OK;
}

// Delivery is a counting sort by receiver, in two passes over the outbox. Between them, a receiver's
// `inbox_end` is the count of its messages, and its `inbox_first` is NONE.

// The agent whose code will read the message, or NULL. If it is for the host, this passes it on.
static agent *route(brain *brain, const message *message) {
    agent *receiver = agents_find(brain, message->to);
    if (!receiver || !agent_is_running(receiver)) return NULL;
    if (agent_has_behaviour(receiver)) return receiver;

    skulk_event event = {.kind = SKULK_EVENT_MESSAGE,
                         .name = name_text(brain, message->name),
                         .data = message->data,
                         .sender = message->from};
    events_notify(brain, receiver, event);
    return NULL;
}

// The first pass also frees the messages that no code will read.
static void count_by_receiver(brain *brain) {
    message **link = &brain->sim.outbox_first;
    while (*link) {
        message *message = *link;
        agent *receiver = route(brain, message);
        if (!receiver) {
            *link = message->next;
            destroy(brain, message);
            continue;
        }

        receiver->machine->inbox_first = NONE;
        receiver->machine->inbox_end++;
        link = &message->next;
    }
}

static void fill_inboxes(brain *brain) {
    simulation *sim = &brain->sim;
    for (message *message = sim->outbox_first; message; message = message->next) {
        agent *receiver = agents_find(brain, message->to);
        machine *machine = receiver->machine;

        // Its first message sets aside the places of all.
        if (machine->inbox_first == NONE) {
            machine->inbox_first = sim->inbox.count;
            sim->inbox.count += machine->inbox_end;
            machine->inbox_end = machine->inbox_first;
            agents_wake(brain, receiver);
        }

        ASSERT(sim->inbox.count <= sim->inbox.capacity);
        sim->inbox.items[machine->inbox_end++] = message;
    }
}

void messages_deliver(brain *brain) {
    simulation *sim = &brain->sim;
    ASSERT(sim->inbox.count == 0);
    count_by_receiver(brain);
    fill_inboxes(brain);

    sim->inbox_bytes = sim->outbox_bytes;
    sim->outbox_first = sim->outbox_last = NULL;
    sim->outbox_count = sim->outbox_bytes = 0;
}

void messages_clear_inboxes(brain *brain) {
    simulation *sim = &brain->sim;
    sim->inbox_base += sim->inbox.count;
    sim->inbox_bytes = 0;

    // This goes from the last to the first, so those that return to the front of the outbox keep their order.
    while (sim->inbox.count > 0) {
        message *message = sim->inbox.items[--sim->inbox.count];
        agent *receiver = agents_find(brain, message->to);
        if (receiver) receiver->machine->inbox_first = receiver->machine->inbox_end = 0;

        if (receiver && receiver->is_deferred)
            prepend_to_outbox(sim, message);
        else
            destroy(brain, message);
    }
}

// Reading.

static bool is_spent(const message *message, const agent *agent) {
    if (message->is_spent) return true;
    if (message->seen_entry_epoch == 0) return false;

    // It is spent once the state that acted on it has been left, even if that has been entered again.
    if (message->seen_at_depth >= agent->depth) return true;
    return agent_state_at(agent, message->seen_at_depth)->entry_epoch != message->seen_entry_epoch;
}

uint64_t messages_first_cursor(const brain *brain, const agent *agent) {
    return brain->sim.inbox_base + agent->machine->inbox_first;
}

message *messages_next(const brain *brain, agent *agent, uint64_t *cursor, uint64_t end) {
    const simulation *sim = &brain->sim;
    machine *machine = agent->machine;
    ASSERT(machine->inbox_first <= machine->inbox_end && machine->inbox_end <= sim->inbox.count);

    // Spent messages at the front are dropped for good, so that no later search goes through them again.
    while (machine->inbox_first < machine->inbox_end &&
           is_spent(sim->inbox.items[machine->inbox_first], agent))
        machine->inbox_first++;

    uint64_t first = messages_first_cursor(brain, agent);
    if (*cursor < first) *cursor = first;

    while (*cursor < end && *cursor < sim->inbox_base + machine->inbox_end) {
        message *message = sim->inbox.items[*cursor - sim->inbox_base];
        (*cursor)++;
        if (!is_spent(message, agent)) return message;
    }
    return NULL;
}

void messages_mark_seen(message *message, const agent *agent, uint32_t depth) {
    bool was_seen_deeper = message->seen_entry_epoch != 0 && message->seen_at_depth > depth;
    if (was_seen_deeper) return;

    message->seen_at_depth = (uint8_t)depth;
    message->seen_entry_epoch = agent_state_at(agent, depth)->entry_epoch;
}
