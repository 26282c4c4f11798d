// The calls by which the planner serves its clients, which it knows only by number.
#ifndef SKULK_PLANNER_SERVICE_H
#define SKULK_PLANNER_SERVICE_H

#include "nav/nav.h"
#include "planner/query.h"
#include "planner/queues.h"

typedef struct plan_service {
    void *user;
    /// Fills in the query of a client whose turn has come; its effort is set already, and may be lowered.
    /// Returns false if the client wants none after all.
    bool (*pose)(void *user, uint32_t client, plan_need need, plan_query *query);
    /// Gives a client its answer. It sets `asks_again` to pose another query before anybody else does.
    skulk_status (*deliver)(void *user, uint32_t client, const plan_query *query, plan_answer *answer,
                            bool *asks_again, skulk_error *error);
    /// Tells a client that has just got its answer of a change that came while that was being found.
    void (*notice)(void *user, uint32_t client, const nav_change *change);
    /// Whether so many bodies have a radius that it is worth a table.
    bool (*is_common_radius)(void *user, double radius);
    /// Whether two clients' queries would have the same goal, radius and prices.
    bool (*have_same_goal)(void *user, uint32_t client, uint32_t other);
} plan_service;

#endif
