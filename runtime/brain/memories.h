// What an agent's senses remember of those whom they have noticed. awareness.h fills and fades these.
#ifndef SKULK_BRAIN_MEMORIES_H
#define SKULK_BRAIN_MEMORIES_H

#include "brain/sense_list.h"

/// How many others one sense keeps in sight at once, and how many it remembers.
enum { MOST_IN_SIGHT = 32, MOST_MEMORIES = 2 * MOST_IN_SIGHT };

/// Sums of steps are not exact, so an awareness that is this near to a level has reached it.
#define AWARENESS_TOLERANCE 1e-9

/// One sense's memory of one other agent, its subject.
typedef struct sense_memory {
    uint64_t serial; ///< The subject's, as is `slot`.
    uint32_t slot;
    uint32_t sense; ///< The name of the sense.

    double awareness;
    double fill_rate; ///< What a second adds while the subject is in sight. Out of sight it is 0.

    // How the subject was last sensed.
    double time;
    vec3 position, velocity;
    skulk_sensed_by by;
    double loudness; ///< Of the noise, so that the loudest of a step wins.
} sense_memory;

/// Those of all an agent's senses, in the order of noticing. Its memory comes from the scheduler's pool.
typedef ARRAY(sense_memory) memory_list;

static inline bool memory_is_in_sight(const sense_memory *memory) { return memory->fill_rate > 0; }

/// NULL if the subject is gone, and then the memory counts as forgotten.
agent *memories_subject(const brain *brain, const sense_memory *memory);

/// The memory of the one that the sense is most aware of, or NULL. Of equals it is the fresher, and then the
/// one that was noticed first.
const sense_memory *memories_strongest(const brain *brain, const agent *agent, uint32_t sense);

/// Finds the sense's memory of `subject`, or adds one of no awareness and of endless age. A sense that is
/// full forgets the faintest that is out of sight. NULL if memory runs out.
sense_memory *memories_obtain(brain *brain, agent *agent, uint32_t sense, const struct agent *subject);

/// Drops the memories whose subject is gone, that have faded out, or whose sense the behaviour has lost.
void memories_prune(brain *brain, agent *agent);

/// Wakes the agent, if one of its conditions asks about that sense.
void memories_notify(brain *brain, agent *agent, uint32_t sense);

/// Gives the agent's sense `name`. Fails with SKULK_NOT_FOUND if it has none.
skulk_status memories_find_sense(brain *brain, const agent *agent, const char *name, const sense **out);

/// A memory as the host sees it. `memory` may be NULL.
skulk_memory memories_view(const brain *brain, const sense_memory *memory);

#endif
