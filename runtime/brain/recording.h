// What the recorder and the replay need from inside the scheduler.
#ifndef SKULK_BRAIN_RECORDING_H
#define SKULK_BRAIN_RECORDING_H

#include "brain/types.h"

// Ids. An id's stamp means nothing to another world, so a recording holds what the id came to.

/// Recordings hold these numbers.
typedef enum id_standing {
    STANDING_KNOWN = 0,       ///< The agent exists, or has a tombstone.
    STANDING_FORGOTTEN = 1,   ///< It has been removed, and its tombstone freed.
    STANDING_ROLLED_BACK = 2, ///< A load has undone its spawn.
    STANDING_FOREIGN = 3,
    STANDING_COUNT
} id_standing;

id_standing recording_standing(const brain *brain, skulk_agent id);

/// Readies a new world for recording_make_id. False if memory runs out.
bool recording_prepare_ids(brain *brain);

/// Makes an id of that standing. For STANDING_FORGOTTEN, it puts any tombstone out of reach.
skulk_agent recording_make_id(brain *brain, uint64_t serial, uint32_t slot, id_standing standing);

// Tombstones. The host's holds keep them, and a replay has no host.

/// Has the next save hold every tombstone.
void recording_mark_tombstones(brain *brain);

/// Holds an agent for good, even one that is yet to be spawned. False if memory runs out.
bool recording_hold(brain *brain, uint64_t serial);

// Events. An action is dropped when a host leaves too many unread, and a replay's are read at other times.

/// How many events have ever been queued.
uint64_t recording_event_count(const brain *brain);

/// `watch` is called with 0 for each event that is queued, and with the id of each action that is dropped. It
/// may be NULL.
void recording_watch_events(brain *brain, void (*watch)(skulk_world *world, uint64_t dropped_action));

/// Ends an action as if its event had been dropped.
void recording_drop_action(brain *brain, uint64_t id);

// The rest.

/// Whether the next step is the first since a load that restarted tracks, and so gives the faulted another
/// try. The load with which a replay starts must leave that as it was in the game.
bool recording_is_just_loaded(const brain *brain);
void recording_set_just_loaded(brain *brain, bool is_just_loaded);

bool recording_has_engine(const brain *brain);
bool recording_has_behaviour(const brain *brain, const char *name);

/// The name of a behaviour that no engine has made, or NULL.
const char *recording_find_native_behaviour(const brain *brain);

/// A digest of the counters, and of the agents in a few slots from `first_slot` on. Unlike a hash, it takes
/// the same short time in any world. Recordings hold its results.
uint32_t recording_digest(const brain *brain, uint32_t first_slot);

/// The `first_slot` that goes on from such a digest, so that every agent has its turn.
uint32_t recording_next_digest_slot(const brain *brain, uint32_t first_slot);

#endif
