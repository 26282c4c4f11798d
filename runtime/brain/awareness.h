// Runs agents' senses: looks round, and fills and fades their awareness of others.
//
// Senses have alarms of their own, apart from those of turns. So looking runs no rule and no track, and the
// senses of an agent that remembers nobody sleep until somebody could have come into range.
#ifndef SKULK_BRAIN_AWARENESS_H
#define SKULK_BRAIN_AWARENESS_H

#include "base/alarms.h"
#include "brain/memories.h"

/// A simulation's part. A zeroed one is empty.
typedef struct sense_alarms {
    alarm_set time, odometer;
    uint32_t watched_tags; ///< The name_bit of each tag that any sense has looked for.
} sense_alarms;

/// Makes room for the agents in the slots below `count`. False if memory runs out.
bool awareness_reserve(brain *brain, uint32_t count);
void awareness_free(brain *brain);

/// Has the agent's senses, if it has any, run in the next step.
void awareness_wake(brain *brain, const agent *agent);

/// The same, if they take a number from this field.
void awareness_notice_field(brain *brain, const agent *agent, uint32_t name);

/// Runs the senses that are due, for the step that has just begun. It must come before the step's new tags
/// are cleared. It may fault agents, and leaves them to be settled.
void awareness_step(brain *brain);

/// Runs the senses of an agent that has just entered its first states, which may have set their numbers.
void awareness_start(brain *brain, agent *agent);

/// Lets the agent's senses hear a noise of this step, whose maker is `from`.
void awareness_hear(brain *brain, agent *agent, uint32_t name, const struct agent *from, vec3 position,
                    double loudness);

/// Has the agent's sense learn another's memory, as far as that is stronger or fresher than its own.
void awareness_learn(brain *brain, agent *agent, const sense_memory *told);

/// One of a sense's numbers for this agent. NaN if it comes from a field that holds no number.
double awareness_number(const brain *brain, const agent *agent, const sense *sense, sense_number number);

#endif
