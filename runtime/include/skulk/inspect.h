/// What a debugger shows: fields, tracks, diagrams and timings. Nothing here changes a run. Each call shows
/// its items to `visit`, one by one; an item lasts for that call, which may read the world and must not
/// change it.
#ifndef SKULK_INSPECT_H
#define SKULK_INSPECT_H

#include <skulk/machine.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum skulk_origin {
    SKULK_FROM_OWN,
    SKULK_FROM_SPAWN,
    SKULK_FROM_PARAMS,
    SKULK_FROM_DEFAULT
} skulk_origin;

typedef struct skulk_field_view {
    const char *name;
    skulk_value value; ///< SKULK_OBJECT for what cannot be copied, such as a function.
    skulk_origin origin;
} skulk_field_view;

/// Each field that the agent has a value for, and the core's own, by name.
SKULK_API skulk_status skulk_inspect_fields(skulk_world *world, skulk_agent agent,
                                            void (*visit)(void *user, const skulk_field_view *field),
                                            void *user);

typedef struct skulk_track_view {
    const char *state; ///< The state that it belongs to.
    const char *where; ///< "file:line", or "".
    const char *what;  ///< Such as `0.4 s`, `beyond("lose")` or `follow #1`.
    uint32_t depth;    ///< How many races it is inside.
} skulk_track_view;

/// The agent's waiting tracks, in the order that they run.
SKULK_API skulk_status skulk_inspect_tracks(skulk_world *world, skulk_agent agent,
                                            void (*visit)(void *user, const skulk_track_view *track),
                                            void *user);

typedef struct skulk_range_view {
    skulk_when kind; ///< Near, sees, within, beyond or reaches.
    double radius;
    const char *field; ///< Where the radius comes from, or NULL.
    const char *go;    ///< The rule's state; NULL for a track's wait.
} skulk_range_view;

/// The ranges in the rules and waits of the agent's active states.
SKULK_API skulk_status skulk_inspect_ranges(skulk_world *world, skulk_agent agent,
                                            void (*visit)(void *user, const skulk_range_view *range),
                                            void *user);

/// The corners still ahead of the agent. They last until the next call on the world.
SKULK_API skulk_status skulk_inspect_path(skulk_world *world, skulk_agent agent, const skulk_vec **corners,
                                          size_t *count);

typedef struct skulk_state_view {
    const char *name;
    const char *parent; ///< NULL for the root, which has the behaviour's name.
    const char *start;  ///< NULL unless it is a parent.
    const char *where;  ///< "file:line", or "".
    uint32_t depth;
    bool is_final;
} skulk_state_view;

/// A behaviour's states, each before its children. Like the next two, it loads the behaviour if need be.
SKULK_API skulk_status skulk_inspect_states(skulk_world *world, const char *behaviour,
                                            void (*visit)(void *user, const skulk_state_view *state),
                                            void *user);

typedef struct skulk_edge_view {
    const char *from;  ///< NULL for the root.
    const char *to;    ///< NULL for the agent's `previous`.
    const char *label; ///< A rule's condition, or the track or handler that names the state.
    const char *where; ///< "file:line", or "".
    bool is_rule;
} skulk_edge_view;

SKULK_API skulk_status skulk_inspect_edges(skulk_world *world, const char *behaviour,
                                           void (*visit)(void *user, const skulk_edge_view *edge),
                                           void *user);

/// A behaviour's `params`, and the core's own fields, by name.
SKULK_API skulk_status skulk_inspect_params(skulk_world *world, const char *behaviour,
                                            void (*visit)(void *user, const skulk_field_view *field),
                                            void *user);

/// Times steps by `seconds`, a clock of the host's, from now on. NULL stops that.
SKULK_API skulk_status skulk_inspect_set_clock(skulk_world *world, double (*seconds)(void *user), void *user);

typedef struct skulk_timing_view {
    /// A phase ("think", "move", "scripts"), or a behaviour, whose time is part of "think".
    const char *name;
    bool is_behaviour;
    double seconds;
    uint64_t count; ///< How many times an agent woke; 0 for the other phases.
} skulk_timing_view;

/// Where the last skulk_world_step went. Without a clock, only the counts are filled.
SKULK_API skulk_status skulk_inspect_timings(skulk_world *world,
                                             void (*visit)(void *user, const skulk_timing_view *timing),
                                             void *user);

#ifdef __cplusplus
}
#endif
#endif
