// Keeps a list of leases for each agent whose states have held any.
#include "brain/leases.h"

#include "brain/internal.h"

typedef struct lease_list {
    lease *first;
} lease_list;

static lease_list *list_of(const brain *brain, uint32_t slot) {
    return side_table_find(&brain->sim.tactics.leases, slot);
}

static uint32_t state_at(const agent *agent, uint32_t depth) {
    return depth == 0 ? NONE : agent_state_at(agent, depth)->name;
}

// NONE if the holder is not an active state.
static uint32_t depth_of(const brain *brain, lease_holder holder) {
    const agent *agent = holder.slot < brain->sim.slots.count ? agent_in_slot(brain, holder.slot) : NULL;
    for (uint32_t depth = 0; agent && depth < agent->depth; depth++)
        if (state_at(agent, depth) == holder.state) return depth;
    return NONE;
}

lease_holder leases_running_holder(const brain *brain) {
    const call *running = brain->running;
    if (!running) return (lease_holder){NONE, NONE};
    return (lease_holder){running->agent->slot, state_at(running->agent, running->depth)};
}

bool leases_is_valid_holder(const brain *brain, lease_holder holder) {
    return holder.slot == NONE ? holder.state == NONE : depth_of(brain, holder) != NONE;
}

bool leases_outlasts(const brain *brain, lease_holder holder, lease_holder other) {
    return holder.slot == other.slot && depth_of(brain, holder) < depth_of(brain, other);
}

skulk_status leases_reserve(brain *brain, lease_holder holder) {
    if (holder.slot == NONE) return SKULK_OK;

    side_table *lists = &brain->sim.tactics.leases;
    if (side_table_obtain(brain_pool(brain), lists, holder.slot, sizeof(lease_list))) return SKULK_OK;
    return error_no_memory(brain->error);
}

void leases_begin(brain *brain, lease *lease, lease_holder holder,
                  void (*expire)(struct brain *brain, struct lease *lease)) {
    *lease = (struct lease){.holder = holder, .expire = expire};
    if (holder.slot == NONE) return;

    lease_list *list = list_of(brain, holder.slot);
    ASSERT(list);
    lease->next = list->first;
    if (lease->next) lease->next->previous = lease;
    list->first = lease;
}

void leases_end(brain *brain, lease *lease) {
    if (lease->holder.slot == NONE) return;

    if (lease->next) lease->next->previous = lease->previous;
    if (lease->previous)
        lease->previous->next = lease->next;
    else
        list_of(brain, lease->holder.slot)->first = lease->next;
}

void leases_expire(brain *brain, const agent *agent, uint32_t depth) {
    const lease_list *list = list_of(brain, agent->slot);
    if (!list) return;

    // An expiry ends no lease but its own.
    uint32_t state = state_at(agent, depth);
    for (lease *lease = list->first, *next; lease; lease = next) {
        next = lease->next;
        if (lease->holder.state == state) lease->expire(brain, lease);
    }
}

void leases_forget(brain *brain, const agent *agent) {
    const lease_list *list = list_of(brain, agent->slot);
    if (!list) return;

    while (list->first) list->first->expire(brain, list->first);
    side_table_remove(brain_pool(brain), &brain->sim.tactics.leases, agent->slot);
}

void leases_rename_state(const brain *brain, const agent *agent, uint32_t from, uint32_t to) {
    const lease_list *list = list_of(brain, agent->slot);
    for (lease *lease = list ? list->first : NULL; lease; lease = lease->next)
        if (lease->holder.state == from) lease->holder.state = to;
}
