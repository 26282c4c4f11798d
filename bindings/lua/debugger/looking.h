// Shows stacks and values, and evaluates expressions, by way of lib/debugger.lua. That runs on a thread and a
// meter of its own, with random numbers of its own, and the guard `is_looking` meanwhile. So it leaves no
// trace in the run, unless the client asks for a change.
#ifndef SKULK_LUA_DEBUGGER_LOOKING_H
#define SKULK_LUA_DEBUGGER_LOOKING_H

#include "lua/debugger/debugger.h"

/// Loads lib/debugger.lua into the scripts' state, and takes it out again.
skulk_status looking_open(skulk_debugger *debugger, skulk_scripts *scripts, skulk_error *error);
void looking_close(skulk_debugger *debugger);

/// Answers a request of the client's with the function of lib/debugger.lua that has its name.
skulk_status looking_answer(skulk_debugger *debugger, const char *command, const cJSON *arguments,
                            cJSON *body, skulk_error *error);
/// Drops the frames and values that the client has been given numbers for.
void looking_forget(skulk_debugger *debugger);

/// Whether a breakpoint's condition holds. One that raises an error counts as true, and the error is printed.
bool looking_test(skulk_debugger *debugger, const place *place, const char *condition);
/// Prints a logpoint's message, with the value of each `{expression}` in it.
void looking_log(skulk_debugger *debugger, const place *place, const char *message);
/// Whether a `pcall` in one of the tracks above a branch will catch its error.
bool looking_is_error_caught(skulk_debugger *debugger, const place *place);

/// The watcher's `looking_call`. It refuses the functions that change the world.
void looking_check_call(void *user, lua_State *L, lua_Debug *frame);

#endif
