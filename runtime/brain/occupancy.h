// Named slots: an agent's seats, attack tokens and the like, each with a capacity and a queue.
//
// Elsewhere in the core a "slot" is an agent's index, so these are always called named slots.
#ifndef SKULK_BRAIN_OCCUPANCY_H
#define SKULK_BRAIN_OCCUPANCY_H

#include "base/phrase.h"
#include "brain/leases.h"
#include "brain/side_table.h"

#include <skulk/tactics.h>

/// The most named slots that one agent owns, and the most that it occupies or waits for.
enum { MOST_NAMED_SLOTS = 256 };

/// As a capacity: none is given.
#define NO_CAPACITY (-1.0)

typedef struct named_slot named_slot;

/// One agent's place in a named slot, or in its queue.
typedef struct occupancy {
    lease lease;
    named_slot *slot;
    agent *occupant;
    struct occupancy *previous, *next; ///< In the order of asking.
    struct occupancy *next_of_occupant;

    ARRAY(track *) waiters; ///< The tracks that have asked for it, and have yet to be resumed.
    bool is_admitted;
    bool is_new;    ///< No track has been told of it yet, so it ends if all who asked give up.
    bool is_orphan; ///< Its track was restarted, and it ends unless that asks again.
} occupancy;

struct named_slot {
    agent *owner;
    named_slot *next; ///< Of the same owner, in the order of their first use.
    uint32_t name;
    double capacity; ///< The one last given, or NO_CAPACITY.

    occupancy *first, *last; ///< Those who are admitted come first.
    occupancy *first_waiting;
    uint32_t count, admitted_count;

    /// A field may change at any time, so the slots that have a queue and no given capacity are listed.
    named_slot *previous_watched, *next_watched;
    bool is_watched;
};

/// An agent's part in named slots.
typedef struct slot_user {
    named_slot *owned;
    occupancy *occupancies;
    uint32_t owned_count, occupancy_count;
} slot_user;

typedef struct occupancy_table {
    side_table users; ///< Of slot_user.
    named_slot *first_watched;
    bool has_orphans;
} occupancy_table;

/// Names one slot.
typedef struct slot_request {
    agent *occupant, *owner;
    const char *name;
    double capacity; ///< Below zero to leave it as it is.
} slot_request;

/// Finds the agent's occupancy, or else puts it at the end of the queue on the lease of the running code.
/// Fails with SKULK_GONE if either agent is out of play.
skulk_status occupancy_ask(brain *brain, const slot_request *request, occupancy **out);

/// The same, but it joins no queue. `is_admitted` says whether the agent now occupies the slot.
skulk_status occupancy_try(brain *brain, const slot_request *request, bool *is_admitted);

/// Takes the agent out of the slot or its queue. False if it was in neither.
bool occupancy_vacate(brain *brain, const agent *occupant, const agent *owner, const char *name);

typedef enum slot_part { SLOT_OCCUPANTS, SLOT_QUEUE } slot_part;

/// Copies up to `most` ids in the order of asking, and returns how many there are.
size_t occupancy_list(const brain *brain, const agent *owner, const char *name, slot_part part,
                      skulk_agent *ids, size_t most);

/// Counts from 1. It is 0 for an agent that is not in the queue.
size_t occupancy_place_in_queue(const brain *brain, const agent *occupant, const agent *owner,
                                const char *name);

/// Describes the owner's slot at `index`. False if it has no more.
bool occupancy_view(const brain *brain, const agent *owner, uint32_t index, skulk_slot_view *out);

/// Whether one who asked for the owner's slot now would be admitted at once.
bool occupancy_has_room(const brain *brain, const agent *owner, uint32_t name);

// Tracks.

/// Has a track whose wait is WAIT_SLOT wait for an occupancy from occupancy_ask, which has made room for it.
void occupancy_await(occupancy *occupancy, track *track);

/// The track is about to be told that it has been admitted.
void occupancy_confirm(track *track);

/// The track is cancelled. Unless it will be restarted, what it asked for ends too.
void occupancy_cancel_wait(brain *brain, track *track, bool will_restart);

/// Adds the wait as a debugger shows it, such as `occupy "seat" of #3`.
void occupancy_describe(const brain *brain, const occupancy *occupancy, phrase *words);

// The scheduler.

/// Admits those for whom a changed field has made room.
void occupancy_begin_step(brain *brain);

/// Ends the orphans that no restarted track has asked for again.
void occupancy_end_orphans(brain *brain);

/// The agent leaves the slots of others, and its own turn everybody out.
void occupancy_leave_play(brain *brain, const agent *agent);

void occupancy_free(brain *brain);

// Loading.

/// Gives the owner a slot. Fails with SKULK_BAD_DATA if it has one of that name.
skulk_status occupancy_restore_slot(brain *brain, agent *owner, const char *name, double capacity,
                                    named_slot **out);

/// Puts the agent at the end of the slot. Fails with SKULK_BAD_DATA if it is there already, or is admitted
/// behind one who waits.
skulk_status occupancy_restore(brain *brain, named_slot *slot, agent *occupant, lease_holder holder,
                               bool is_admitted, bool is_new);

/// Has a track whose wait is WAIT_SLOT wait for the agent's occupancy. Fails with SKULK_BAD_DATA if it has
/// none.
skulk_status occupancy_restore_wait(brain *brain, const agent *occupant, const agent *owner, const char *name,
                                    track *track);

#endif
