// Builds the views of senses, memories and noises.
#include "brain/inspect_senses.h"

#include "brain/brain.h"
#include "brain/internal.h"

static double number_or_zero(const brain *brain, const agent *agent, const sense *sense,
                             sense_number number) {
    double value = awareness_number(brain, agent, sense, number);
    return isnan(value) ? 0 : value;
}

void inspect_senses(brain *brain, const agent *agent, sense_visitor *visit, void *user) {
    if (!agent_has_behaviour(agent) || agent->is_faulted || agent->is_final) return;
    const sense_list *senses = &agent_behaviour(brain, agent)->senses;

    brain_begin_busy(brain);
    for (uint32_t i = 0; i < senses->count; i++) {
        const sense *sense = &senses->items[i];
        const sense_memory *strongest = memories_strongest(brain, agent, sense->name);
        skulk_sense_view view = {.name = name_text(brain, sense->name),
                                 .sight = number_or_zero(brain, agent, sense, SENSE_SIGHT),
                                 .fov = number_or_zero(brain, agent, sense, SENSE_FOV),
                                 .awareness = strongest ? strongest->awareness : 0};
        visit(user, &view);
    }
    brain_end_busy(brain);
}

void inspect_memories(brain *brain, const agent *agent, memory_visitor *visit, void *user) {
    if (!agent_has_behaviour(agent)) return;
    const memory_list *memories = &agent->machine->memories;

    brain_begin_busy(brain);
    for (uint32_t i = 0; i < memories->count; i++) {
        if (!memories_subject(brain, &memories->items[i])) continue;

        skulk_memory view = memories_view(brain, &memories->items[i]);
        visit(user, &view);
    }
    brain_end_busy(brain);
}

void inspect_noises(brain *brain, noise_visitor *visit, void *user) {
    const hearing *hearing = &brain->sim.hearing;
    uint64_t end = hearing->logged_count;

    brain_begin_busy(brain);
    for (uint64_t i = end > LOGGED_NOISES ? end - LOGGED_NOISES : 0; i < end; i++) {
        const logged_noise *noise = &hearing->log[i % LOGGED_NOISES];
        skulk_noise_view view = {.name = noise->name,
                                 .position = swap_axes(brain->up, noise->position),
                                 .radius = noise->radius,
                                 .age = brain->sim.time - noise->time,
                                 .by_path = noise->by_path};
        if (view.age < NOISE_SHOWN_SECONDS) visit(user, &view);
    }
    brain_end_busy(brain);
}
