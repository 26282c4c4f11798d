// Asks the processor for the parts of the agents that a loop will come to.
#include "brain/prefetch.h"

#include "brain/internal.h"
#include "brain/track.h"

// How many turns ahead of its use each part of an agent is prefetched.
enum { AHEAD_RECORD = 8, AHEAD_STATES = 6, AHEAD_TRACK = 4, AHEAD_STACK = 2 };

// About what a script engine's coroutine and its first frames take.
enum { COROUTINE_BYTES = 1280 };

enum { MOST_PREFETCHED_FIELDS = 6 };

// The first track of the innermost state of an agent, which may be NULL.
static const track *first_track(const agent *agent) {
    if (!agent || agent->depth == 0) return NULL;
    return agent_state_at(agent, agent->depth - 1U)->tracks;
}

void prefetch_agents_after(const brain *brain, agent_sequence *agent_at, uint32_t index) {
    const agent *record = agent_at(brain, index + AHEAD_RECORD);
    if (record) memory_prefetch((uintptr_t)record, sizeof *record + sizeof(machine));

    const agent *with_states = agent_at(brain, index + AHEAD_STATES);
    if (with_states && with_states->depth > 0) {
        memory_prefetch((uintptr_t)with_states->machine->states, with_states->depth * sizeof(active_state));
        memory_prefetch((uintptr_t)with_states->machine->timers, sizeof(double));

        const field_list *fields = &with_states->fields;
        uint32_t field_count =
            fields->count < MOST_PREFETCHED_FIELDS ? fields->count : MOST_PREFETCHED_FIELDS;
        memory_prefetch((uintptr_t)fields->items, field_count * sizeof(field));
    }

    const track *later_track = first_track(agent_at(brain, index + AHEAD_TRACK));
    if (later_track) memory_prefetch((uintptr_t)later_track, sizeof *later_track);

    // A track's `memory` may be any number, but for a script engine it is an address near its stack.
    const track *sooner_track = first_track(agent_at(brain, index + AHEAD_STACK));
    if (sooner_track) memory_prefetch(sooner_track->memory, COROUTINE_BYTES);
}
