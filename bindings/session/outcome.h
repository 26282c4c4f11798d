// A world keeps the message of a failed call; the tools pass theirs along in a skulk_error.
#ifndef SKULK_SESSION_OUTCOME_H
#define SKULK_SESSION_OUTCOME_H

#include "base/error.h"

#include <skulk/world.h>

/// Gives `status`, and for a failure copies the world's message.
static inline skulk_status world_outcome(const skulk_world *world, skulk_status status, skulk_error *error) {
    return status == SKULK_OK ? status : error_set(error, status, "%s", skulk_world_error(world));
}

#endif
