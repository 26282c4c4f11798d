// Answers the requests of the Debug Adapter Protocol.
#ifndef SKULK_LUA_DEBUGGER_REQUESTS_H
#define SKULK_LUA_DEBUGGER_REQUESTS_H

#include "lua/debugger/debugger.h"

/// Carries out a request that has a `command`, and sends its response.
void debugger_answer(skulk_debugger *debugger, const cJSON *request);

/// Works out the debugger's `folder`, after a change of the world or of the client's word on it.
skulk_status debugger_find_folder(skulk_debugger *debugger, skulk_error *error);

#endif
