/// What the debugger of a script engine needs from inside a step. A game needs nothing from here.
#ifndef SKULK_MONITOR_H
#define SKULK_MONITOR_H

#include <skulk/engine.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The world's engine, whose functions are all NULL if none is attached. NULL for NULL.
SKULK_API const skulk_engine *skulk_engine_of(const skulk_world *world);

typedef enum skulk_milestone {
    SKULK_MILESTONE_STATE, ///< The agent has come to the state `text`, whose `enter` is still to run.
    SKULK_MILESTONE_FAULT, ///< It has faulted with the message `text`, and is still to leave its states.
    SKULK_MILESTONE_LOG    ///< It has logged `text`.
} skulk_milestone;

/// `where` is a "file:line", or NULL. The function may take its time, and may read the world. At a state, it
/// may also do all that an `enter` may.
typedef void skulk_monitor(void *user, skulk_milestone milestone, skulk_agent agent, const char *text,
                           const char *where);

/// A world has one monitor at most. NULL stands for none.
SKULK_API skulk_status skulk_engine_set_monitor(skulk_world *world, skulk_monitor *monitor, void *user);

typedef struct skulk_engine_track {
    const char *state; ///< The one that it belongs to.
    uintptr_t memory;  ///< As its last call has left it.
    uint32_t depth;    ///< How many races it is inside.
    bool is_running;   ///< It is not waiting, so `memory` may be out of date.
} skulk_engine_track;

/// Shows those of the agent's tracks that run the engine's code and have started, each before its branches.
/// Unlike skulk_inspect_tracks, it works inside a callback. `visit` must not change the world.
SKULK_API skulk_status skulk_engine_tracks(skulk_world *world, skulk_agent agent,
                                           void (*visit)(void *user, const skulk_engine_track *track),
                                           void *user);

#ifdef __cplusplus
}
#endif
#endif
