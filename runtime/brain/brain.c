// Makes and frees the scheduler.
#include "brain/agents.h"
#include "brain/events.h"
#include "brain/fields.h"
#include "brain/messages.h"
#include "brain/remains.h"

skulk_status brain_init(brain *mind, skulk_world *world, const skulk_allocator *memory, skulk_up up,
                        skulk_error *error) {
    *mind = (brain){.world = world,
                    .memory = memory,
                    .error = error,
                    .up = up,
                    .names = {.memory = &mind->small.allocator}};
    recycler_init(&mind->small, memory);
    mind->engine = brain_no_engine();
    // Nothing in a run depends on this. It only lets one world tell another's ids from its own.
    uint32_t mark = (uint32_t)random_mix((uintptr_t)world);
    mind->agent_lineage.first_mark = mind->obstacle_lineage.first_mark = mark;
    mind->cast.agent_ids = mind->cast.obstacle_ids = generation_first(mark);
    return fields_name_core(mind);
}

void brain_free_cast(brain *mind) {
    cast *all = &mind->cast;
    messages_free(mind);
    for (uint32_t slot = 0; slot < all->slots.count; slot++) agents_free(mind, all->slots.items[slot]);
    remains_free(mind);
    array_free(mind->memory, &all->slots);
    array_free(mind->memory, &all->free_slots);
    array_free(mind->memory, &all->watched_tags);
    array_free(mind->memory, &all->due);
    alarms_free(mind->memory, &all->timers);
    alarms_free(mind->memory, &all->odometers);
    map_free(mind->memory, &all->actions);
    map_free(mind->memory, &all->by_serial);
    if (all->senses.memory) senses_free(&all->senses);
    if (all->bodies) crowd_destroy(all->bodies);
    if (all->nav) nav_destroy(all->nav);
    *all = (cast){.agent_ids = all->agent_ids, .obstacle_ids = all->obstacle_ids};
}

void brain_free(brain *mind) {
    mind->busy++;
    brain_free_cast(mind);
    for (uint32_t i = 0; i < mind->behaviours.count; i++) behaviour_destroy(mind, mind->behaviours.items[i]);
    array_free(mind->memory, &mind->behaviours);
    if (mind->engine.close) mind->engine.close(mind->engine.user);
    events_free(mind);
    array_free(mind->memory, &mind->given);
    array_free(mind->memory, &mind->agent_lineage.cuts);
    array_free(mind->memory, &mind->obstacle_lineage.cuts);
    map_free(mind->memory, &mind->holds);
    names_free(&mind->names);
    recycler_empty(&mind->small);
}
