// Searches the floor round a body for a refuge: a place where it is out of the way of others. The search
// slides the body's own disc over a square lattice, so it finds only ways that the body can walk, on any
// floor.
#ifndef SKULK_CROWD_REFUGE_H
#define SKULK_CROWD_REFUGE_H

#include "crowd/state.h"

enum { MOST_RESERVED_LEGS = 64, MOST_BARRIERS = 12 };

/// A line that another body is going to walk.
typedef struct reserved_leg {
    vec3 from, to;
    double reach; ///< How far from it the searcher's centre must be.
} reserved_leg;

/// The ways that a body has to leave clear.
typedef struct reservations {
    reserved_leg legs[MOST_RESERVED_LEGS];
    uint32_t count;
    double height_slack; ///< A leg reserves nothing that is further above or below it.
} reservations;

typedef struct refuge_query {
    uint32_t slot;   ///< Of the body that searches.
    uint32_t leader; ///< Those who yield to this one make room if they can.
    reservations reservations;
    /// The bodies that it cannot get past, besides those that are fixed or cornered.
    uint32_t barriers[MOST_BARRIERS];
    uint32_t barrier_count;
    uint32_t attempt; ///< Each turns the lattice by another angle.
} refuge_query;

/// The first of the reserved legs that a point is in the way of, or NULL. Each reach is scaled by `share`.
const reserved_leg *reservations_find(const reservations *reservations, vec3 point, double share);

/// Finds the nearest refuge, and charges the crowd for the search. Returns the cost of getting there, which
/// is about a length; or infinity, if the body is cornered.
double refuge_find(crowd *crowd, const refuge_query *query, refuge_path *out);

/// For a leader that has a cornered body in front of it. Finds the nearest fork behind the leader at which
/// the two can change places, and a path into a branch of it for each. False if there is none.
bool refuge_find_fork(crowd *crowd, const refuge_query *query, uint32_t cornered, refuge_path *leader_path,
                      refuge_path *cornered_path);

#endif
