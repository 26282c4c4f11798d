// Paths that a host or a track has asked for, and will collect later. They are answered in the order of
// asking.
#ifndef SKULK_PLANNER_REQUESTS_H
#define SKULK_PLANNER_REQUESTS_H

#include "planner/query.h"

enum {
    MOST_WAITING_REQUESTS = 1 << 16,
    /// Past this many answers that nobody has collected, the oldest is dropped.
    MOST_UNCOLLECTED_ANSWERS = 1 << 16
};

typedef enum request_state { REQUEST_WAITING, REQUEST_ANSWERED, REQUEST_CLOSED } request_state;

typedef struct plan_request {
    uint64_t id;
    request_state state;
    uint32_t waiter; ///< The slot of the agent whose track waits for it, or NONE.
    /// A save holds that track. Otherwise it leaves the request out, to be asked again.
    bool is_waiter_saved;
    vec3 from, to;
    double radius;
    ARRAY(nav_price) prices;
    nav_path path; ///< The answer. It has no corners if no floor is wide enough.
} plan_request;

static inline bool request_is_saved(const plan_request *request) {
    return request->state != REQUEST_CLOSED && (request->waiter == NONE || request->is_waiter_saved);
}

/// A zeroed one is empty.
typedef struct request_list {
    ARRAY(plan_request) requests; ///< By rising id. Those that are closed are swept out now and then.
    uint32_t first_waiting;       ///< No request before this one is waiting.
    uint32_t first_open;          ///< All requests before this one are closed.
    uint32_t waiting_count, answered_count;
    uint64_t last_id;
} request_list;

/// Adds a request for a query's ends, radius and prices. Its id must be above all before it.
skulk_status requests_add(request_list *list, const skulk_allocator *memory, uint64_t id,
                          const plan_query *query, skulk_error *error);

/// NULL if there is no such request, or it is closed. The pointer lasts until a request is added.
plan_request *requests_find(const request_list *list, uint64_t id);
/// The first request with a later id, which may be closed; or NULL.
plan_request *requests_first_after(const request_list *list, uint64_t id);
/// The one that has waited longest, or NULL.
plan_request *requests_next(request_list *list);

/// Gives a waiting request a copy of `path`. False if memory runs out.
bool requests_answer(request_list *list, const skulk_allocator *memory, plan_request *request,
                     const nav_path *path);
/// Frees what a request holds.
void requests_close(request_list *list, const skulk_allocator *memory, plan_request *request);

void requests_free(request_list *list, const skulk_allocator *memory);

#endif
