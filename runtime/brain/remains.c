#include "brain/remains.h"

#include "brain/agents.h"
#include "brain/events.h"
#include "brain/fields.h"
#include "brain/messages.h"

bool remains_add(brain *mind, agent *who) {
    cast *all = &mind->cast;
    map_value *entry = array_reserve(mind->memory, &all->remains, all->remains.count + 1)
                           ? map_put(mind->memory, &all->remains_by_serial, who->serial)
                           : NULL;
    if (!entry) {
        agents_free(mind, who);
        return false;
    }
    entry->pointer = who;
    all->remains.items[all->remains.count++] = who;
    return true;
}

void remains_bury(brain *mind, agent *who) {
    cast *all = &mind->cast;
    // An object could name the agent itself, or another that names it, and neither collector would see the
    // cycle.
    fields_make_plain(mind, who);
    agents_free_states(mind, who);
    all->slots.items[who->slot] = NULL;
    all->free_slots.items[all->free_slots.count++] = who->slot;
    all->watched_tags.items[who->slot] = 0;
    remains_add(mind, who);
}

static void reach(const brain *mind, skulk_agent id, agent **unvisited) {
    agent *who = id.serial ? agents_find(mind, id) : NULL;
    if (!who || who->exists || who->is_marked || who->is_queued) return;
    who->is_marked = true;
    who->next = *unvisited;
    *unvisited = who;
}

static void reach_value(const brain *mind, const skulk_value *value, agent **unvisited) {
    if (value->kind == SKULK_AGENT) reach(mind, value->as.agent, unvisited);
    for (size_t i = 0; value->kind == SKULK_TABLE && i < value->as.table.count; i++) {
        reach_value(mind, &value->as.table.entries[i].key, unvisited);
        reach_value(mind, &value->as.table.entries[i].value, unvisited);
    }
}

static void reach_from(const brain *mind, const agent *who, agent **unvisited) {
    reach(mind, who->target, unvisited);
    for (uint32_t i = 0; i < who->fields.count; i++)
        reach_value(mind, &who->fields.items[i].value, unvisited);
}

static void visit(const brain *mind, agent *unvisited) {
    while (unvisited) {
        agent *who = unvisited;
        unvisited = who->next;
        reach_from(mind, who, &unvisited);
    }
}

void remains_mark(brain *mind, skulk_agent id) {
    agent *unvisited = NULL;
    reach(mind, id, &unvisited);
    visit(mind, unvisited);
}

void remains_mark_cast(brain *mind) {
    const cast *all = &mind->cast;
    agent *unvisited = NULL;
    for (uint32_t slot = 0; slot < all->slots.count; slot++)
        if (all->slots.items[slot]) reach_from(mind, all->slots.items[slot], &unvisited);
    for (const message *sent = all->first_sent; sent; sent = sent->next) {
        reach(mind, sent->from, &unvisited);
        reach_value(mind, &sent->data, &unvisited);
    }
    visit(mind, unvisited);
}

void remains_unmark(brain *mind) {
    for (uint32_t i = 0; i < mind->cast.remains.count; i++) mind->cast.remains.items[i]->is_marked = false;
}

static void mark_for_host(brain *mind) {
    agent *unvisited = NULL;
    for (const queued_event *unread = mind->events.first; unread; unread = unread->next) {
        reach(mind, unread->view.agent, &unvisited);
        reach(mind, unread->view.sender, &unvisited);
        reach_value(mind, &unread->view.data, &unvisited);
    }
    for (uint32_t i = 0; i < mind->cast.remains.count; i++) {
        const agent *who = mind->cast.remains.items[i];
        if (map_find(&mind->holds, who->serial)) reach(mind, agent_id(mind, who), &unvisited);
    }
    visit(mind, unvisited);
}

void remains_sweep(brain *mind) {
    cast *all = &mind->cast;
    if (all->remains.count < (size_t)all->remains_kept * 2 + 32 + (all->slots.count + mind->events.count) / 8)
        return;
    remains_mark_cast(mind);
    mark_for_host(mind);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all->remains.count; i++) {
        agent *who = all->remains.items[i];
        if (who->is_marked) {
            all->remains.items[kept++] = who;
        } else {
            map_remove(&all->remains_by_serial, who->serial);
            agents_free(mind, who);
        }
    }
    all->remains.count = all->remains_kept = kept;
    remains_unmark(mind);
}

void remains_free(brain *mind) {
    for (uint32_t i = 0; i < mind->cast.remains.count; i++) agents_free(mind, mind->cast.remains.items[i]);
    array_free(mind->memory, &mind->cast.remains);
    map_free(mind->memory, &mind->cast.remains_by_serial);
}
