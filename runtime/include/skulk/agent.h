/// Agents: spawning them, their fields, and commands. Every call here fails with SKULK_GONE on an agent that
/// has been removed, and with SKULK_INVALID on an id that this world never gave out.
#ifndef SKULK_AGENT_H
#define SKULK_AGENT_H

#include <skulk/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Adds an agent, which enters its `start` state in the next step. A body just off the floor goes to the
/// nearest point that it fits. Fails with SKULK_NOT_FOUND if that is far away, or there is no such behaviour.
/// `out` may be NULL.
SKULK_API skulk_status skulk_agent_spawn(skulk_world *world, const skulk_spawn *spawn, skulk_agent *out);

/// The agent is gone at once. Its states exit now or, from inside a callback, when that returns.
SKULK_API skulk_status skulk_agent_remove(skulk_world *world, skulk_agent agent);

SKULK_API bool skulk_agent_exists(const skulk_world *world, skulk_agent agent);

/// Whether two ids name one agent. Compare them this way: a load changes the bits of the ids that are given
/// out.
SKULK_API bool skulk_agent_is(const skulk_world *world, skulk_agent agent, skulk_agent other);

/// The edition in which a host sees the agent: its behaviour's or the world's, whichever is later. 0 for a
/// NULL world.
SKULK_API uint32_t skulk_agent_edition(const skulk_world *world, skulk_agent agent);

/// An agent at a glance. Its strings last as long as the world. Fill it with skulk_agent_view_init.
typedef struct skulk_agent_view {
    size_t size;
    skulk_agent id;
    const char *tag, *behaviour; ///< NULL if it has none.
    const char *state;           ///< The innermost; NULL before its first step.
    double state_time;
    skulk_agent target;
    skulk_vec position, velocity;
    skulk_vec facing;           ///< A unit vector along the ground.
    skulk_vec desired_velocity; ///< Where steering wants to go: for a host that moves a `driven` body.
    double radius;
    bool exists, has_body;
    bool is_final, is_faulted;
    bool is_moving; ///< It has a destination, or is making a move.
    bool has_claim; ///< On `target`.
} skulk_agent_view;

SKULK_API void skulk_agent_view_init(skulk_agent_view *view);

/// With SKULK_GONE, `out` still gets the agent's last values, if anything has kept them: see
/// skulk_agent_hold.
SKULK_API skulk_status skulk_agent_read(skulk_world *world, skulk_agent agent, skulk_agent_view *out);

/// Copies the ids and positions of up to `capacity` bodies; either array may be NULL. `count` gets how many
/// bodies there are.
SKULK_API skulk_status skulk_world_positions(skulk_world *world, skulk_agent *agents, skulk_vec *positions,
                                             size_t capacity, size_t *count);

/// Reads what a script would as `self.name`: a field, or one of `position`, `state`, `cause` and the like.
/// The value lasts until the next call on the world. With SKULK_GONE, `out` gets the last value, or nil.
SKULK_API skulk_status skulk_agent_get(skulk_world *world, skulk_agent agent, const char *name,
                                       skulk_value *out);

/// Gives the agent its own value for a field; nil drops it. Fails with SKULK_INVALID on a read-only name, or
/// a value that the core cannot use, such as a negative `speed`.
SKULK_API skulk_status skulk_agent_set(skulk_world *world, skulk_agent agent, const char *name,
                                       skulk_value value);

/// A removed agent's last values are kept while a field, a target or an unread event names it, or while it is
/// held. Holding one that is removed, but still kept, succeeds. Let go once for each hold.
SKULK_API skulk_status skulk_agent_hold(skulk_world *world, skulk_agent agent);
SKULK_API skulk_status skulk_agent_let_go(skulk_world *world, skulk_agent agent);

// Commands. Those about a body fail with SKULK_INVALID on an agent that has none. An agent in a final state
// takes moves and changes of state only from its own code, and is SKULK_GONE to everybody else's.

/// Sends `agent` toward `goal`. Where the goal is out of reach, it walks to the nearest reachable point.
SKULK_API skulk_status skulk_agent_set_destination(skulk_world *world, skulk_agent agent, skulk_vec goal);

typedef enum skulk_move_kind {
    SKULK_MOVE_TO,     ///< To `point`; or to `target`, until contact or `stop_distance`.
    SKULK_MOVE_FOLLOW, ///< Keeps as near to `target` as it can.
    SKULK_MOVE_ESCORT, ///< Keeps `point.x` ahead of `target` and `point.y` to its left.
    SKULK_MOVE_FLEE,   ///< Until it is `distance` from `target`, or from `point`.
    SKULK_MOVE_WANDER, ///< To some point within `distance`.

    // These take the skulk_move_options of tactics.h.
    SKULK_MOVE_PATROL,     ///< From one of the options' `points` to the next, for ever.
    SKULK_MOVE_KEEP_RANGE, ///< Keeps between `distance` and the options' `most` from `target`.
    SKULK_MOVE_DASH        ///< Goes `distance` straight toward `target` or `point`, without steering.
} skulk_move_kind;

/// Fill it with skulk_move_init. `target` stays zeroed where `point` is meant.
typedef struct skulk_move {
    size_t size;
    skulk_move_kind kind;
    skulk_agent target;
    skulk_vec point;
    double distance;
} skulk_move;

SKULK_API void skulk_move_init(skulk_move *move);

/// Starts any move, in place of the one before.
SKULK_API skulk_status skulk_agent_move(skulk_world *world, skulk_agent agent, const skulk_move *move);
SKULK_API skulk_status skulk_agent_stop(skulk_world *world, skulk_agent agent);

/// Places the body as a spawn would be.
SKULK_API skulk_status skulk_agent_teleport(skulk_world *world, skulk_agent agent, skulk_vec to);

/// Moves a `driven` body, on or off the floor. `velocity` and `facing` may be NULL.
SKULK_API skulk_status skulk_agent_set_position(skulk_world *world, skulk_agent agent, skulk_vec position,
                                                const skulk_vec *velocity, const skulk_vec *facing);

/// Turns toward `point`, at the agent's `turn_rate`.
SKULK_API skulk_status skulk_agent_face(skulk_world *world, skulk_agent agent, skulk_vec point);

/// The distance that conditions use, centre to centre: seen from above, unless one body is wholly higher than
/// the other. To or from a removed agent it gives SKULK_GONE, and the distance from where that last stood.
SKULK_API skulk_status skulk_agent_distance(skulk_world *world, skulk_agent agent, skulk_agent other,
                                            double *out);
SKULK_API skulk_status skulk_agent_distance_to(skulk_world *world, skulk_agent agent, skulk_vec point,
                                               double *out);

/// Whether `other` is within the agent's `fov`, with no wall between.
SKULK_API skulk_status skulk_agent_can_see(skulk_world *world, skulk_agent agent, skulk_agent other,
                                           bool *out);

/// Makes `other` the agent's claim and target, unless somebody else has claimed it; `claimed` says which.
SKULK_API skulk_status skulk_agent_claim(skulk_world *world, skulk_agent agent, skulk_agent other,
                                         bool *claimed);
SKULK_API skulk_status skulk_agent_release(skulk_world *world, skulk_agent agent);

/// Sends the agent an event, which arrives in the next step. `data` is copied.
SKULK_API skulk_status skulk_agent_send(skulk_world *world, skulk_agent agent, const char *name,
                                        skulk_value data);
/// Each gives the host an event from the agent.
SKULK_API skulk_status skulk_agent_emit(skulk_world *world, skulk_agent agent, const char *name,
                                        skulk_value data);
SKULK_API skulk_status skulk_agent_log(skulk_world *world, skulk_agent agent, const char *message);

/// Changes state: now or, from inside a callback, when that returns. Fails with SKULK_NOT_FOUND on a state
/// that the behaviour lacks, and with SKULK_GONE on a faulted agent.
SKULK_API skulk_status skulk_agent_go(skulk_world *world, skulk_agent agent, const char *state);

#ifdef __cplusplus
}
#endif
#endif
