// Prices a door or a bend by its queue, so that a crowd spreads over other routes when that is quicker (van
// Toll, Cook and Geraerts, 2012). The price is a toll in a body's own searches, and changes no other path.
#ifndef SKULK_CROWD_CONGESTION_H
#define SKULK_CROWD_CONGESTION_H

#include "crowd/steering.h"
#include "planner/query.h"

/// The index of the first bottleneck that the body's route goes through, or NONE.
uint32_t congestion_find_ahead(const crowd *crowd, const body *body);

/// Has a walker ask to be counted, once in each round, if it is delayed or near a bottleneck. It is called at
/// each look that is due.
void congestion_watch(steering *steering);

// Between steps.

/// Counts the body at the bottleneck ahead of it, and now and then has it look for a quicker way.
void congestion_count(crowd *crowd, uint32_t slot);

/// Ends a round of counting when it is due, and forgets the bottlenecks that have cleared.
void congestion_step(bottleneck_table *table, double dt);

/// Adds a disc to a body's query for each queue near it that is worth going round.
void congestion_add_tolls(const crowd *crowd, uint32_t slot, plan_query *query);

#endif
