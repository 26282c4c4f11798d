// Shows senses, memories and noises to a debugger's visitors, as inspect.h does the rest.
#ifndef SKULK_BRAIN_INSPECT_SENSES_H
#define SKULK_BRAIN_INSPECT_SENSES_H

#include "brain/types.h"

#include <skulk/senses.h>

/// How long a noise is shown for.
#define NOISE_SHOWN_SECONDS 1.0

typedef void sense_visitor(void *user, const skulk_sense_view *sense);
typedef void memory_visitor(void *user, const skulk_memory *memory);
typedef void noise_visitor(void *user, const skulk_noise_view *noise);

/// An agent that has faulted or is in a final state shows no senses.
void inspect_senses(brain *brain, const agent *agent, sense_visitor *visit, void *user);
void inspect_memories(brain *brain, const agent *agent, memory_visitor *visit, void *user);
void inspect_noises(brain *brain, noise_visitor *visit, void *user);

#endif
