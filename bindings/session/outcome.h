// Carries the message of a failed call from a world, which keeps it, to a skulk_error.
#ifndef SKULK_SESSION_OUTCOME_H
#define SKULK_SESSION_OUTCOME_H

#include "base/error.h"

#include <skulk/world.h>

/// Gives `status`, which a call on `world` has just returned. For a failure it also fills `error`, which
/// may be NULL, with the world's message.
static inline skulk_status world_outcome(const skulk_world *world, skulk_status status, skulk_error *error) {
    if (status == SKULK_OK) return SKULK_OK;
    return error_set(error, status, "%s", skulk_world_error(world));
}

#endif
