// Runs a job on the scripts' state in a protected call, with a region and the library's census.
#ifndef SKULK_LUA_KEEP_JOBS_H
#define SKULK_LUA_KEEP_JOBS_H

#include "lua/engine/scripts.h"
#include "lua/keep/census.h"

/// It may raise a Lua error, and leave anything on the stack.
typedef void job_function(region *region, const census *library, void *context);

/// Fails as guard_call does.
skulk_status jobs_run(skulk_scripts *scripts, job_function *function, void *context, skulk_error *error);

#endif
