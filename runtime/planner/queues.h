// The queues in which bodies wait for the planner. A client is a small number, and is in at most one queue.
#ifndef SKULK_PLANNER_QUEUES_H
#define SKULK_PLANNER_QUEUES_H

#include "base/array.h"

/// Why a client waits, the most pressing reason first.
typedef enum plan_need {
    NEED_ROUTE,    ///< It has no route, and stands until it gets one.
    NEED_RENEWAL,  ///< Its route will soon be of no use.
    NEED_ENDING,   ///< A quick search found no end to its route.
    NEED_SHORTEST, ///< Its route is provisional.
    NEED_REROUTE,  ///< Its route is cut, but too far ahead for it to get there soon.
    NEED_RECHECK,  ///< Something has changed that may or may not matter to it.
    PLAN_NEEDS
} plan_need;

/// After a change has sent a client to the planner, further changes send it again only this many milliseconds
/// later. So a crate that slides has a route looked into twice a second, and not in every step.
enum { REST_MILLISECONDS = 500 };

/// A client with NEED_REROUTE is served at leisure, unless it has waited this many milliseconds.
enum { OVERDUE_MILLISECONDS = 3000 };

typedef struct plan_client {
    uint32_t previous, next;
    /// When a change last sent it to the planner or, while it rests, when that began. The clock wraps round.
    uint32_t changed_at;
    uint8_t need; ///< A plan_need, if it is waiting.
    bool is_waiting;
    bool is_resting;  ///< It joins the queue for its need once its rest is over.
    bool has_changed; ///< `changed_at` has been set.
} plan_client;

typedef struct client_list {
    uint32_t first, last;
} client_list;

typedef struct plan_queues {
    ARRAY(plan_client) clients;
    client_list waiting[PLAN_NEEDS];
    client_list resting;
    uint32_t now; ///< In milliseconds.
} plan_queues;

void queues_init(plan_queues *queues);
/// Makes room for clients below `count`. False if memory runs out.
bool queues_reserve(plan_queues *queues, const skulk_allocator *memory, uint32_t count);
void queues_free(plan_queues *queues, const skulk_allocator *memory);

/// Puts a client at the back of the queue for `need`, unless it is in that or a more pressing one.
void queues_join(plan_queues *queues, uint32_t client, plan_need need);
/// The same because of a change of the level, so the client may have to rest first.
void queues_join_after_change(plan_queues *queues, uint32_t client, plan_need need);
/// Puts a client that is in no queue at the back of those who rest, as if since `since`.
void queues_rest(plan_queues *queues, uint32_t client, plan_need need, uint32_t since);
/// Does nothing to a client that is in no queue.
void queues_leave(plan_queues *queues, uint32_t client);
/// Takes the client out, and forgets its past.
void queues_forget(plan_queues *queues, uint32_t client);

/// Sets the clock, and ends the rests that are over.
void queues_advance(plan_queues *queues, double seconds);

/// How many wait with a need; or `most`, if that is less.
uint32_t queues_count(const plan_queues *queues, plan_need need, uint32_t most);

/// Whether more than `count` wait with a need.
static inline bool queues_is_longer(const plan_queues *queues, plan_need need, uint32_t count) {
    return queues_count(queues, need, count + 1) > count;
}

/// NONE if nobody waits with that need.
static inline uint32_t queues_first(const plan_queues *queues, plan_need need) {
    return queues->waiting[need].first;
}

/// Whether a client that a change has sent to the planner has waited too long for leisure.
static inline bool queues_is_overdue(const plan_queues *queues, uint32_t client) {
    return queues->now - queues->clients.items[client].changed_at >= OVERDUE_MILLISECONDS;
}

/// Whether a change has sent a client to the planner so lately that another would make it rest.
static inline bool queues_needs_rest(const plan_queues *queues, uint32_t client) {
    const plan_client *entry = &queues->clients.items[client];
    return entry->has_changed && queues->now - entry->changed_at < REST_MILLISECONDS;
}

#endif
