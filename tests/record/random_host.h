// A game that does things at random to its world, through every public call that changes one: between steps,
// and from inside its functions. Some of its calls are wrong. All that it does follows from its seed.
#ifndef SKULK_TESTS_RECORD_RANDOM_HOST_H
#define SKULK_TESTS_RECORD_RANDOM_HOST_H

#include "support/test.h"

#include <skulk/skulk.h>

enum { HOST_IDS = 48 };

typedef struct random_host {
    // Set these, and zero the rest.
    uint64_t seed;
    bool keeps_tracks;
    bool watches;
    skulk_allocator allocator; ///< The world's.

    skulk_world *world;
    skulk_scripts *scripts;
    skulk_piece *piece;
    uint64_t random;
    int version; ///< Of its scripts' files.
    skulk_bytes save;

    // It holds on to ids long after they have gone.
    skulk_agent agents[HOST_IDS];
    skulk_obstacle obstacles[HOST_IDS];
    skulk_edit edits[HOST_IDS];
    skulk_request requests[HOST_IDS];
    size_t agent_count, obstacle_count, edit_count, request_count;
} random_host;

/// Makes the world, with its scripts and a few agents. `host` must stay where it is.
void random_host_open(random_host *host);
void random_host_close(random_host *host);

/// Makes a few calls, steps, and takes the events.
void random_host_play(random_host *host, int frames);

/// The name of a call that no host of this process has yet made with success, or NULL.
const char *random_host_find_untried_call(void);

#endif
