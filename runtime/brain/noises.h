// Noises: making them, and what agents hear of them. A noise reaches each listener as a message, and all
// those messages share one record. path_noises.h finds the listeners of those that go round walls.
#ifndef SKULK_BRAIN_NOISES_H
#define SKULK_BRAIN_NOISES_H

#include "base/array.h"
#include "brain/types.h"

#include <skulk/senses.h>

/// It holds its name, owns its data, and is freed with its last hold.
typedef struct noise {
    uint32_t holds;
    uint32_t name;
    vec3 position;
    double radius;
    skulk_agent from;
    skulk_value data;
    bool is_plain; ///< It was made with no options, as edition 1 makes them.
} noise;

/// A noise as it has reached one listener.
typedef struct heard_noise {
    noise *noise; ///< Held; NULL for none.
    double loudness;
} heard_noise;

enum { LOGGED_NOISES = 64, LOGGED_NAME_SIZE = 32 };

typedef struct logged_noise {
    char name[LOGGED_NAME_SIZE];
    vec3 position;
    double radius, time;
    bool by_path;
} logged_noise;

/// A simulation's part. A zeroed one is empty.
typedef struct hearing {
    index_array hearers; ///< The slots of those who have heard something in this step.

    /// A ring of the newest noises. Only debuggers read it, and no save holds it.
    logged_noise log[LOGGED_NOISES];
    uint64_t logged_count;
} hearing;

// Records.

/// Makes a record with one hold, from all of `draft` but its holds and its name. The data is copied.
skulk_status noise_create(brain *brain, const noise *draft, const char *name, noise **out);

/// Adds a hold. Both of these take NULL.
noise *noise_retain(noise *noise);
void noise_release(brain *brain, noise *noise);

/// From 1 at the noise to 0 at its radius.
double noise_loudness(const noise *noise, double distance);

// The scheduler.

/// Sends a noise to its listeners or, after a failure, to none. `position` may be on the ground.
skulk_status noises_make(brain *brain, const char *name, vec3 position, double radius,
                         const skulk_noise_options *options);

/// Makes room for the agents in the slots below `count`. False if memory runs out.
bool noises_reserve(brain *brain, uint32_t count);
void noises_free(brain *brain);

/// Forgets the last step's noises, and has the agents and their senses hear those in the inboxes.
void noises_listen(brain *brain);

/// Records that the agent has heard a noise in this step, unless it has heard one as loud.
void noises_offer(brain *brain, agent *agent, heard_noise heard);

/// The loudest noise that the agent has heard in this step, as the host sees it.
skulk_heard noises_heard(const brain *brain, const agent *agent);

#endif
