// Requests for paths, as the host and tracks see them. The planner keeps the requests, and answers them.
//
// A host's request has an id, and lasts until the host has collected its answer. A track's belongs to that
// track, and the host cannot reach it.
#ifndef SKULK_BRAIN_PATH_REQUESTS_H
#define SKULK_BRAIN_PATH_REQUESTS_H

#include "brain/types.h"
#include "planner/requests.h"

#include <skulk/query.h>

/// Asks for a path. `waiter` is the slot of the agent whose track will wait for it, or NONE for the host.
skulk_status path_requests_open(brain *brain, const plan_query *query, uint32_t waiter, skulk_request *out);

/// The request with this serial, or NULL if it is closed. The pointer lasts until the next is opened.
plan_request *path_requests_find(const brain *brain, uint64_t serial);

/// Closes the request, if it is still open.
void path_requests_close(brain *brain, uint64_t serial);

/// Finds an open request of the host's. Fails with SKULK_GONE if it is closed, and with SKULK_INVALID if the
/// id is not from this world.
skulk_status path_requests_get(brain *brain, skulk_request id, plan_request **out);

/// Does what skulk_world_request promises.
skulk_status path_requests_id_of_serial(brain *brain, uint64_t serial, skulk_request *out);

/// Wakes the agents whose tracks' requests have been answered since the last call.
void path_requests_wake_waiters(brain *brain);

#endif
