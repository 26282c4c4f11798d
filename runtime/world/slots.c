// The public calls about named slots.
#include "brain/agents.h"
#include "brain/occupancy.h"
#include "brain/waits.h"
#include "world/world.h"

#include <skulk/tactics.h>

skulk_status skulk_call_occupy(skulk_call *view, skulk_agent id, skulk_agent owner, const char *slot,
                               int64_t capacity) {
    call *call;
    TRY(world_enter_call(view, &call));
    NEED(view->world, slot);

    return waits_for_slot(view->world->brain, call, id, owner, slot, (double)capacity);
}

skulk_status skulk_agent_occupy(skulk_world *world, skulk_agent id, skulk_agent owner, const char *slot,
                                int64_t capacity, bool *admitted) {
    RECORD(world, COMMAND_OCCUPY, .agent = id, .other = owner, .name = slot, .integer = (uint64_t)capacity,
           .out = admitted);
    TRY(world_enter(world));
    NEED(world, slot);
    NEED(world, admitted);
    *admitted = false;

    slot_request request = {.name = slot, .capacity = (double)capacity};
    TRY(agents_get(world->brain, id, &request.occupant));
    TRY(agents_get(world->brain, owner, &request.owner));
    return occupancy_try(world->brain, &request, admitted);
}

skulk_status skulk_agent_vacate(skulk_world *world, skulk_agent id, skulk_agent owner_id, const char *slot,
                                bool *vacated) {
    RECORD(world, COMMAND_VACATE, .agent = id, .other = owner_id, .name = slot, .out = vacated);
    if (vacated) *vacated = false;
    agent *occupant;
    agent *owner;
    TRY(world_enter_agent(world, id, &occupant));
    TRY(agents_get(world->brain, owner_id, &owner));
    NEED(world, slot);

    bool was_in_it = occupancy_vacate(world->brain, occupant, owner, slot);
    if (vacated) *vacated = was_in_it;
    return SKULK_OK;
}

static skulk_status list_agents(skulk_world *world, skulk_agent owner_id, const char *slot, slot_part part,
                                skulk_agent *agents, size_t capacity, size_t *count) {
    TRY(world_enter(world));
    NEED(world, count);
    *count = 0;

    agent *owner;
    TRY(agents_get(world->brain, owner_id, &owner));
    NEED(world, slot);

    *count = occupancy_list(world->brain, owner, slot, part, agents, agents ? capacity : 0);
    return SKULK_OK;
}

skulk_status skulk_agent_occupants(skulk_world *world, skulk_agent owner, const char *slot,
                                   skulk_agent *agents, size_t capacity, size_t *count) {
    return list_agents(world, owner, slot, SLOT_OCCUPANTS, agents, capacity, count);
}

skulk_status skulk_agent_queue_for(skulk_world *world, skulk_agent owner, const char *slot,
                                   skulk_agent *agents, size_t capacity, size_t *count) {
    return list_agents(world, owner, slot, SLOT_QUEUE, agents, capacity, count);
}

skulk_status skulk_agent_place_in_queue(skulk_world *world, skulk_agent id, skulk_agent owner_id,
                                        const char *slot, size_t *place) {
    TRY(world_enter(world));
    NEED(world, slot);
    NEED(world, place);
    *place = 0;

    agent *occupant;
    agent *owner;
    TRY(agents_get(world->brain, id, &occupant));
    TRY(agents_get(world->brain, owner_id, &owner));
    *place = occupancy_place_in_queue(world->brain, occupant, owner, slot);
    return SKULK_OK;
}

skulk_status skulk_inspect_slots(skulk_world *world, skulk_agent id,
                                 void (*visit)(void *user, const skulk_slot_view *slot), void *user) {
    agent *owner;
    TRY(world_enter_agent(world, id, &owner));
    NEED(world, visit);

    // Each is found afresh, so that a visitor that changes the slots does no harm.
    skulk_slot_view view;
    brain_begin_busy(world->brain);
    for (uint32_t i = 0; occupancy_view(world->brain, owner, i, &view); i++) visit(user, &view);
    brain_end_busy(world->brain);
    return SKULK_OK;
}
