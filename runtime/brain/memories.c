// Finds, adds and drops an agent's memories.
#include "brain/memories.h"

#include "brain/agents.h"
#include "brain/internal.h"

#include <inttypes.h>
#include <string.h>

agent *memories_subject(const brain *brain, const sense_memory *memory) {
    agent *subject = agent_in_slot(brain, memory->slot);
    return agent_is_in_play(subject) && subject->serial == memory->serial ? subject : NULL;
}

static bool is_stronger(const sense_memory *memory, const sense_memory *other) {
    if (memory->awareness != other->awareness) return memory->awareness > other->awareness;
    return memory->time > other->time;
}

const sense_memory *memories_strongest(const brain *brain, const agent *agent, uint32_t sense) {
    const memory_list *memories = &agent->machine->memories;
    const sense_memory *strongest = NULL;

    for (uint32_t i = 0; i < memories->count; i++) {
        const sense_memory *memory = &memories->items[i];
        if (memory->sense != sense || !memories_subject(brain, memory)) continue;
        if (!strongest || is_stronger(memory, strongest)) strongest = memory;
    }
    return strongest;
}

// The others keep their order.
static void erase(memory_list *memories, sense_memory *memory) {
    memories->count--;
    size_t later_count = memories->count - (size_t)(memory - memories->items);
    memmove(memory, memory + 1, later_count * sizeof *memory);
}

sense_memory *memories_obtain(brain *brain, agent *agent, uint32_t sense, const struct agent *subject) {
    memory_list *memories = &agent->machine->memories;
    sense_memory *faintest = NULL;
    uint32_t count = 0;

    for (uint32_t i = 0; i < memories->count; i++) {
        sense_memory *memory = &memories->items[i];
        if (memory->sense != sense) continue;
        if (memory->serial == subject->serial) return memory;

        count++;
        if (!memory_is_in_sight(memory) && (!faintest || is_stronger(faintest, memory))) faintest = memory;
    }

    if (count >= MOST_MEMORIES) {
        if (!faintest) return NULL;
        erase(memories, faintest);
    }

    sense_memory blank = {
        .serial = subject->serial, .slot = subject->slot, .sense = sense, .time = -INFINITY};
    if (!array_push(brain_pool(brain), memories, blank)) return NULL;
    return &memories->items[memories->count - 1];
}

static bool is_forgotten(const brain *brain, const agent *agent, const sense_memory *memory) {
    if (memory->awareness <= 0 && !memory_is_in_sight(memory)) return true;
    if (agent->is_final || !memories_subject(brain, memory)) return true;
    return !sense_list_find(&agent_behaviour(brain, agent)->senses, memory->sense);
}

void memories_prune(brain *brain, agent *agent) {
    memory_list *memories = &agent->machine->memories;
    uint32_t kept = 0;

    for (uint32_t i = 0; i < memories->count; i++) {
        const sense_memory *memory = &memories->items[i];
        if (is_forgotten(brain, agent, memory))
            memories_notify(brain, agent, memory->sense);
        else
            memories->items[kept++] = *memory;
    }
    memories->count = kept;
}

void memories_notify(brain *brain, agent *agent, uint32_t sense) {
    // A condition watches a sense as it does a field.
    if (agent->machine->watched_fields & name_bit(brain, sense)) agents_wake(brain, agent);
}

skulk_status memories_find_sense(brain *brain, const agent *agent, const char *name, const sense **out) {
    const behaviour *behaviour = agent_behaviour(brain, agent);
    if (!behaviour)
        return error_set(brain->error, SKULK_NOT_FOUND,
                         "agent #%" PRIu64 " has no behaviour, so no sense \"%s\"", agent->serial, name);

    *out = sense_list_find(&behaviour->senses, names_find(&brain->names, name));
    if (*out) return SKULK_OK;

    phrase words = {0};
    sense_list_explain_missing(brain, &behaviour->senses, name, &words);
    return error_set(brain->error, SKULK_NOT_FOUND, "%s", words.text);
}

skulk_memory memories_view(const brain *brain, const sense_memory *memory) {
    if (!memory) return (skulk_memory){.size = sizeof(skulk_memory)};

    return (skulk_memory){.size = sizeof(skulk_memory),
                          .sense = name_text(brain, memory->sense),
                          .agent = agents_make_id(brain, memory->serial, memory->slot),
                          .position = swap_axes(brain->up, memory->position),
                          .velocity = swap_axes(brain->up, memory->velocity),
                          .awareness = memory->awareness,
                          .age = brain->sim.time - memory->time,
                          .by = memory->by};
}
