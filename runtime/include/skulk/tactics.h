/// Tactics: slots that agents take turns at, moves with options, knock-back, pace and flying. docs/tactics.md
/// tells how they behave. The calls fail as those of agent.h do.
#ifndef SKULK_TACTICS_H
#define SKULK_TACTICS_H

#include <skulk/machine.h>

#ifdef __cplusplus
extern "C" {
#endif

// Slots. Any agent has a slot of any name. A `capacity` below zero leaves the slot's as it is: the one last
// given, else the owner's field of the slot's name, else 1. An agent in a final state is SKULK_GONE.

/// From a track: queues `agent` for the slot of `owner`. Resumes with true once it is admitted, or with false
/// and "gone". It stays there until it vacates, or the track's state is left.
SKULK_API skulk_status skulk_call_occupy(skulk_call *call, skulk_agent agent, skulk_agent owner,
                                         const char *slot, int64_t capacity);

/// Occupies the slot only if it has room now; `admitted` says whether the agent is in it. Called from a
/// behaviour's code, this too lasts only as long as that code's state.
SKULK_API skulk_status skulk_agent_occupy(skulk_world *world, skulk_agent agent, skulk_agent owner,
                                          const char *slot, int64_t capacity, bool *admitted);

/// Takes the agent out of the slot or its queue. `vacated`, which may be NULL, says whether it was in either.
SKULK_API skulk_status skulk_agent_vacate(skulk_world *world, skulk_agent agent, skulk_agent owner,
                                          const char *slot, bool *vacated);

/// Each copies up to `capacity` ids, in the order of asking: of those who occupy the slot, and of those who
/// wait for it. `count` gets how many there are; `agents` may be NULL.
SKULK_API skulk_status skulk_agent_occupants(skulk_world *world, skulk_agent owner, const char *slot,
                                             skulk_agent *agents, size_t capacity, size_t *count);
SKULK_API skulk_status skulk_agent_queue_for(skulk_world *world, skulk_agent owner, const char *slot,
                                             skulk_agent *agents, size_t capacity, size_t *count);

/// `place` gets 1 for the agent at the head of the slot's queue, and so on; 0 if it is not waiting there.
SKULK_API skulk_status skulk_agent_place_in_queue(skulk_world *world, skulk_agent agent, skulk_agent owner,
                                                  const char *slot, size_t *place);

typedef struct skulk_slot_view {
    const char *name;
    size_t capacity;
    size_t occupant_count, queue_length;
} skulk_slot_view;

/// Shows each slot of the agent's that is in use or has been given a capacity, as the calls of inspect.h do.
SKULK_API skulk_status skulk_inspect_slots(skulk_world *world, skulk_agent owner,
                                           void (*visit)(void *user, const skulk_slot_view *slot),
                                           void *user);

// Moves.

/// Fill it with skulk_move_options_init. A move ignores the options that are not for its kind.
typedef struct skulk_move_options {
    size_t size;
    double speed;         ///< For this move alone. 0, the default, means the agent's own.
    double stop_distance; ///< The same, but the agent's own is meant by any number below zero.
    bool pass;            ///< SKULK_MOVE_TO does not brake, so that the next move carries on at full speed.

    // For SKULK_MOVE_PATROL.
    const skulk_vec *points; ///< They are copied.
    size_t point_count;
    double pause;        ///< Seconds at each point.
    bool back_and_forth; ///< It turns back at the last point, and does not go on to the first.

    // For SKULK_MOVE_KEEP_RANGE.
    double most;
    int circle; ///< 1 to go round anticlockwise, -1 for clockwise, or 0.
} skulk_move_options;

SKULK_API void skulk_move_options_init(skulk_move_options *options);

/// As skulk_agent_move and skulk_call_move. `options` may be NULL. A dash can also end with false and "wall",
/// or with false and "body": the call's `sender` is then the agent that it has run into.
SKULK_API skulk_status skulk_agent_move_with(skulk_world *world, skulk_agent agent, const skulk_move *move,
                                             const skulk_move_options *options);
SKULK_API skulk_status skulk_call_move_with(skulk_call *call, skulk_agent agent, const skulk_move *move,
                                            const skulk_move_options *options);

// Commands that take effect at once.

/// Knocks the body back along the ground, in place of any earlier push. Walls, pits and bodies stop it, and
/// its move goes on afterwards. A driven body gets the push as its `desired_velocity`.
SKULK_API skulk_status skulk_agent_push(skulk_world *world, skulk_agent agent, skulk_vec velocity,
                                        double seconds);

/// Keeps the body's facing on a point or an agent, until `what` is nil or that agent is removed. Called from
/// a behaviour's code, it also ends when that code's state is left.
SKULK_API skulk_status skulk_agent_look_at(skulk_world *world, skulk_agent agent, skulk_value what);

/// Has the agent's timers and body run `pace` times as fast, from 0 to 100.
SKULK_API skulk_status skulk_agent_set_pace(skulk_world *world, skulk_agent agent, double pace);
/// The same for so many seconds of the world's time, after which the pace that was last set for good comes
/// back.
SKULK_API skulk_status skulk_agent_set_pace_for(skulk_world *world, skulk_agent agent, double pace,
                                                double seconds);

/// A body that flies crosses pits, ignores areas, and meets only others who fly. One that lands over a pit is
/// moved to the nearest floor that it could fly to.
SKULK_API skulk_status skulk_agent_set_flying(skulk_world *world, skulk_agent agent, bool flying);

// Questions.

/// How an agent is getting on. Its strings last until the next call on the world. Fill it with
/// skulk_agent_status_init.
typedef struct skulk_agent_status {
    size_t size;
    bool has_destination;
    skulk_vec destination;
    double remaining; ///< The length of the way there, seen from above.
    const char *link; ///< The name of the link that it is on: "" if that has none, and NULL if it is on none.
    const char *fault; ///< The error that has stopped it, or NULL.
    double pace;
    bool is_flying;
} skulk_agent_status;

SKULK_API void skulk_agent_status_init(skulk_agent_status *status);
SKULK_API skulk_status skulk_agent_read_status(skulk_world *world, skulk_agent agent,
                                               skulk_agent_status *out);

/// Whether a wall, a pit or a barred area stops a body of `radius` that slides straight along the floor.
/// `end`, which may be NULL, gets where its centre ends. One that starts off the floor is stopped there.
SKULK_API skulk_status skulk_world_sweep(skulk_world *world, skulk_vec from, skulk_vec to, double radius,
                                         bool *stopped, skulk_vec *end);

/// `name` gets the name of the area at `point`, which lasts as long as the level; or NULL if there is none.
SKULK_API skulk_status skulk_world_area_at(skulk_world *world, skulk_vec point, const char **name);

/// As skulk_world_positions, for the bodies with `tag`; or for all, if that is NULL.
SKULK_API skulk_status skulk_world_tagged_positions(skulk_world *world, const char *tag, skulk_agent *agents,
                                                    skulk_vec *positions, size_t capacity, size_t *count);

/// The seconds of the step that is being taken, or was taken last. Of a long step that is cut into short
/// ones, it gives the short one. 0 for NULL.
SKULK_API double skulk_world_dt(const skulk_world *world);

#ifdef __cplusplus
}
#endif
#endif
