// The sections of a save that only a world with `keep_tracks` writes. Members are stored as version1.h says,
// and a list is a u32 count and that many records.
//
// KEPT takes the place of OBJS. It has the counts of objects, codes and tracks that the engine was shown, as
// u32, and then the engine's bytes.
//
// TRAK has the scheduler's side:
// - The u64 serials of the first agent whose turn was put off, and of the first whose range by path was.
// - The i64 work that searches for points may still do.
// - The list of free slots, each a u32, the next to be used last.
// - A list of behaviours: a name, and a list of states with the root first. Each is its name, or NULL for the
//   root; the two u32 digests of an old_state; and a u32 count of its codes. A hash leaves these out.
// - A list of agents: a u32 slot, a u8 that is 1 if its turn was put off, and for each active state a u8 that
//   is 1 if its tracks have been made, a list of timers, and a list of tracks. Those two have a u16 count.
// - A list of the links that the host is playing: the agent's u32 slot, and the action's u64 id and name.
//
// A timer is a u8 that is 1 if it runs, and then its f64. A track is its u16 index, a u8 kept_wait, a u8 of
// kept_flag, and its f64 clock. What follows is in write_tracks.c and, for a point, in kept_searches.c.
//
// WAKE has the agents' alarms, as kept_alarms.c says. A hash leaves it out.
//
// UNRD has the events that the host has not read: a u64 count of those lost, and a list. A hash leaves it
// out.
#ifndef SKULK_SAVE_KEPT_H
#define SKULK_SAVE_KEPT_H

#include "base/bytes.h"
#include "base/sort.h"
#include "brain/handover.h"
#include "brain/point_requests.h"

typedef enum kept_wait {
    KEPT_START,
    KEPT_ENDED,
    KEPT_STEP,
    KEPT_TIME,
    KEPT_CONDITION,
    KEPT_MOVE,
    KEPT_ACTION,
    KEPT_PATH,
    KEPT_POINT,
    KEPT_SLOT,
    KEPT_RACE,
    KEPT_ALL,
    KEPT_WAITS
} kept_wait;

enum kept_flag {
    KEPT_HAS_OUTCOME = 1 << 0, ///< A u8 outcome follows the clock.
    KEPT_GAVE_FALSE = 1 << 1,
    KEPT_PLAYS_LINK = 1 << 2,
    KEPT_LINK_IS_OVER = 1 << 3
};

/// Fills an empty handover with all that the engine is to pack.
bool list_kept(brain *brain, handover *handover, bool is_hash);

/// The agent whose track is at `index` among those listed.
const agent *agent_of_kept_track(const brain *brain, size_t index);

/// Marks the removed agents that only tracks name; and those that unread events do, unless `is_hash`.
void mark_kept_agents(brain *brain, bool is_hash);

void write_tracks(writer *out, const brain *brain, const handover *handover, bool is_hash);
void write_alarms(writer *out, const brain *brain);
void write_unread_events(writer *out, const brain *brain);

/// `place` is the request's in the queue.
void write_point_request(writer *out, const brain *brain, const point_request *request, uint32_t place);

// Each of these fails as the functions of restore.h do.

/// Has the engine unpack its part, into an empty handover. `is_edited` says whether the scripts have changed.
skulk_status unpack_kept(brain *brain, reader in, handover *handover, bool *is_edited);

/// The agents, their slots and their moves must be there.
skulk_status restore_tracks(brain *brain, reader in, handover *handover, uint64_t last_action_id);

/// Puts a request at the end of the queue, unless it is answered. It sets `out` as soon as there is one to
/// close.
skulk_status restore_point_request(brain *brain, reader *in, uint32_t waiter, point_request **out,
                                   uint32_t *place);

/// Appends the events to the brain's queue.
skulk_status restore_unread_events(brain *brain, reader in);

/// Lets the agents sleep as they did, once all else is in place. Those whose alarms it cannot read stay
/// awake.
void restore_alarms(brain *brain, reader in);

// What the sections share.

void write_kept_id(writer *out, skulk_agent id);
skulk_agent read_kept_id(const brain *brain, reader *in);

/// The engine's bytes in the section KEPT.
reader kept_image(reader section);

#endif
