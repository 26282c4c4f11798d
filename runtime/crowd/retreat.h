// A retreat: the record of one body that gets out of the way of another, its leader, and waits for it to
// pass. Those who are in the way of a retreat make retreats of their own, for the same leader.
#ifndef SKULK_CROWD_RETREAT_H
#define SKULK_CROWD_RETREAT_H

#include "crowd/body.h"

enum { RETREAT_CORNERS = 10, MOST_RETREATS = 4096 };

/// The way to a refuge.
typedef struct refuge_path {
    vec3 corners[RETREAT_CORNERS]; ///< In reverse: the refuge is first.
    uint8_t count;                 ///< Of those still ahead.
    bool is_partial;               ///< It ends short of a refuge, and another search must go on from there.
    /// The point of the others' way at which this path leaves it. The way is clear again once they have
    /// passed it.
    vec3 junction;
} refuge_path;

typedef enum retreat_state {
    RETREAT_MOVING,
    RETREAT_WAITING,
    RETREAT_CORNERED, ///< It has found no refuge.
    RETREAT_STATES
} retreat_state;

typedef struct retreat {
    uint32_t body;
    uint32_t leader;   ///< This is `body` itself for a leader that backs out, to let a cornered one past.
    uint32_t pusher;   ///< The one whose way it was in: the leader, or another that retreats.
    uint8_t state;     ///< A retreat_state.
    bool is_step_back; ///< It is its own leader, and only loosens a wedge before it goes on.
    uint8_t searches;  ///< How many it has made since it last got anywhere.
    float age;         ///< Seconds since it began.
    float seconds;     ///< Since it last got nearer to its refuge, or its state changed.
    float least_left;  ///< The least distance to the corner ahead.
    refuge_path path;
} retreat;

typedef ARRAY(retreat) retreat_array;

/// NULL if the body has none. The pointer lasts until a retreat is added or removed.
retreat *retreat_of(const crowd *crowd, const body *body);

/// The body's retreat, which is made if it has none. NULL if there is no room.
retreat *retreat_add(crowd *crowd, uint32_t slot);

/// Does nothing if the body has none.
void retreat_remove(crowd *crowd, uint32_t slot);

// Tickets. A body gets one in its first deadlock, and keeps it while it goes on meeting them. Of two leaders,
// the one with the older ticket goes first, so the oldest always gets through.

/// Gives the body a ticket if it has none, and keeps that from lapsing. `leads` says that another yields to
/// it.
void ticket_renew(const crowd *crowd, body *body, bool leads);

/// Makes the body's ticket just older than the other's.
void ticket_jump_ahead(const crowd *crowd, body *body, const struct body *other);

/// In seconds, and above 0 if the body has a ticket.
double ticket_age(const crowd *crowd, const body *body);

/// Whether others are yielding to the body.
bool ticket_leads(const crowd *crowd, const body *body);

/// The age of the ticket by which the body has the right of way over all others, as a leader or in a retreat;
/// or 0.
double retreat_precedence(const crowd *crowd, const body *body);

#endif
