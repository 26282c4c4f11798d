// A step of the debugger: from one line to the next of the same agent, however long that agent waits between.
#ifndef SKULK_LUA_DEBUGGER_STEPPING_H
#define SKULK_LUA_DEBUGGER_STEPPING_H

#include "lua/debugger/place.h"

#include <skulk/machine.h>

typedef enum step_kind { STEP_NONE, STEP_IN, STEP_OVER, STEP_OUT } step_kind;

/// A zeroed one is not under way.
typedef struct step {
    step_kind kind;
    skulk_agent agent; ///< Zeroed if any will do.

    // For a step over or out. The threads are only compared, since they may be gone.
    const lua_State *thread, *root;
    int depth; ///< It ends at a line that has at most this many calls under way.
} step;

/// Starts a step of `agent`. One that is not the agent of `from` goes to the next line that it runs.
step step_begin(step_kind kind, const place *from, skulk_agent agent);

/// Whether a step is under way, and is this agent's.
bool step_follows(const step *step, skulk_agent agent);

/// Comes before each call of a behaviour's code. If the code that the step is in has ended meanwhile, the
/// step goes on to whatever its agent runs next.
void step_note_call(step *step, const skulk_call *call, const lua_State *main_thread);

bool step_ends_at(const step *step, const place *place);

/// How many calls are under way on the thread.
int step_depth_of(lua_State *thread);

#endif
