// The state of a debugger, which its parts share:
//
//   requests.c     answers the client            stops.c    watches the scripts, and holds them
//   breakpoints.c  keeps and tests breakpoints   stepping.c knows where a step ends
//   looking.c      shows and evaluates values    rewind.c   finds an earlier moment of a replay
#ifndef SKULK_LUA_DEBUGGER_DEBUGGER_H
#define SKULK_LUA_DEBUGGER_DEBUGGER_H

#include "lua/debugger/breakpoints.h"
#include "lua/debugger/rewind.h"
#include "lua/debugger/stepping.h"
#include "lua/engine/scripts.h"

/// The protocol's threads are agents, under their ids, and this one, which is the world itself.
enum { WORLD_THREAD = INT32_MAX };

struct skulk_debugger {
    skulk_debugger_options options;
    skulk_debugger_phase phase;
    int next_sequence_number;

    // What the client has asked for.
    int first_line, first_column; ///< Whether it counts from 0 or from 1.
    bool is_attached;             ///< It has not launched the game, so it sees none of its events.
    bool is_muted;                ///< It runs the game "without debugging".
    char *given_folder;           ///< Where it has the scripts; NULL for where the world has them.
    breakpoint_list breakpoints;
    step step;
    const char *pause_reason; ///< Set if the next step of the world is not to begin.
    uint64_t pause_agent;

    // The world that it watches.
    skulk_scripts *scripts; ///< NULL if there is none.
    char *folder;           ///< The full path of the scripts, or NULL.
    bool is_replay;
    watcher watcher;
    lua_State *job_thread; ///< The thread on which lib/debugger.lua runs.
    bool is_working;       ///< That is running, so no line counts and nothing stops.

    uint64_t moment;        ///< How many places have been passed. In a replay that is all of them.
    uint64_t faulted_agent; ///< The serial of the last whose error was seen in this step, or 0.
    const place *stop;      ///< Where the world is held, or NULL.
    rewind_state rewind;

    /// The scripts whose texts the client gets from here. It knows them by index, from 1, in every world.
    ARRAY(char *) served_files;
};

static inline const skulk_allocator *debugger_memory(const skulk_debugger *debugger) {
    return &debugger->options.allocator;
}

#endif
