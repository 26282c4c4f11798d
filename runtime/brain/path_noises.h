// Noises that go round walls. They wait in a queue, and each step does a bounded amount of their work: it
// spreads a field of walked distances from the oldest, and then asks that about each body in earshot. The
// usual noise takes a small part of one step's work, and is heard as soon as any other.
//
// A field does not outlive a change of its mesh. So a noise that the level changes under starts once more, on
// a snapshot that stands still.
#ifndef SKULK_BRAIN_PATH_NOISES_H
#define SKULK_BRAIN_PATH_NOISES_H

#include "brain/noises.h"

enum { MOST_PATH_NOISES = 4096 };

/// How far the oldest noise has come.
typedef struct path_noise_progress {
    uint64_t work;          ///< That its field has taken.
    uint64_t last_listener; ///< The serial of the last that it has been tried on, or 0.
    bool is_on_snapshot;    ///< The snapshot has been taken if `work` is above 0.
} path_noise_progress;

/// A simulation's part. A zeroed one is empty.
typedef struct path_noise_queue {
    ARRAY(noise *) noises; ///< Held, oldest first.
    path_noise_progress progress;

    struct level_snapshot *snapshot; ///< NULL until one is needed.
    struct distance_field *field;
    bool has_field;         ///< It has been started for the oldest noise.
    uint64_t level_version; ///< At that time.
} path_noise_queue;

/// Takes a hold on the noise. Fails with SKULK_LIMIT if too many are waiting.
skulk_status path_noises_add(brain *brain, noise *noise);

/// Does one step's work, and puts what is heard in the outbox.
void path_noises_serve(brain *brain, double dt);

/// The progress that the next step will start from.
path_noise_progress path_noises_progress(const brain *brain);

/// Has the oldest noise go on from there, with a field that is started afresh.
void path_noises_resume(brain *brain, path_noise_progress progress);

/// The queue's snapshot, which it makes if need be. NULL if memory runs out.
struct level_snapshot *path_noises_snapshot(brain *brain);

/// Lets go of all that refers to the nav. The oldest noise starts again.
void path_noises_leave_nav(brain *brain);

void path_noises_free(brain *brain);

#endif
