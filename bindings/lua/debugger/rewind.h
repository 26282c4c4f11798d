// Goes backwards in a replay. Every place has a number, its moment, which is the same each time that the
// replay is played. So one pass from the start finds the moment to go back to, and a second stops there.
#ifndef SKULK_LUA_DEBUGGER_REWIND_H
#define SKULK_LUA_DEBUGGER_REWIND_H

#include "lua/debugger/place.h"

#include <skulk/machine.h>

/// What a step back has to choose from is at most the calls under way in each of the agent's tracks.
enum { MOST_REMEMBERED_LINES = 256 };

typedef struct passed_line {
    uint64_t moment;
    const lua_State *thread;
    int depth;
} passed_line;

typedef enum rewind_goal {
    REWIND_TO_BREAKPOINT, ///< The first pass looks for the last breakpoint.
    REWIND_TO_LINE,       ///< It looks for the line before.
    REWIND_TO_MOMENT      ///< This is the second pass.
} rewind_goal;

typedef struct rewind_state {
    rewind_goal goal;
    uint64_t end;   ///< The moment at which this pass ends.
    uint64_t agent; ///< The serial of the one that steps back; 0 for any.

    /// The moment of the last breakpoint, or of the agent's last line; 0 if there is none.
    uint64_t last_match;

    /// The agent's lines, oldest first, without those that a later one of the same depth or less has hidden.
    passed_line lines[MOST_REMEMBERED_LINES];
    uint32_t line_count;
} rewind_state;

/// Starts the first pass, back from the moment `now`.
void rewind_begin(rewind_state *rewind, rewind_goal goal, uint64_t now, uint64_t agent);

/// Forgets the lines of a thread whose code has ended.
void rewind_forget_thread(rewind_state *rewind, const lua_State *thread);

/// Takes each place of a pass. Gives the phase that the debugger is in then: it seeks on, rewinds for the
/// second pass, or has arrived and stops.
skulk_debugger_phase rewind_visit(rewind_state *rewind, const place *place, uint64_t moment,
                                  bool is_breakpoint);

#endif
