// Memories on their way from one agent's sense to the senses of others. Each arrives in the step after it was
// told.
#ifndef SKULK_BRAIN_TELLINGS_H
#define SKULK_BRAIN_TELLINGS_H

#include "brain/memories.h"

enum { MOST_TELLINGS = 65536 };

typedef struct telling {
    sense_memory memory;
    skulk_agent teller; ///< It is no part of its own audience.

    // The audience is those who match these when it arrives.
    uint32_t tag; ///< A name that it holds; or NONE, and then `listener` is meant.
    skulk_agent listener;
    vec3 centre;
    double radius; ///< It may be infinite.
} telling;

/// In the order of telling. Its memory comes from the scheduler's pool.
typedef ARRAY(telling) telling_list;

/// Tells the audience the strongest memory of the teller's sense, if it has any, as `told` then says.
skulk_status tellings_send(brain *brain, const agent *teller, const skulk_audience *audience,
                           const char *sense, bool *told);

/// Adds a copy of `telling`, for the audience with `tag`, or for its `listener` if that is NULL.
skulk_status tellings_add(brain *brain, const telling *telling, const char *tag);

/// Has the audiences learn what they have been told.
void tellings_deliver(brain *brain);

void tellings_free(brain *brain);

#endif
