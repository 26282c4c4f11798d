// Makes the protected call, and frees the region after it.
#include "lua/keep/jobs.h"

#include "lua/guard/memory.h"

typedef struct job {
    region region;
    job_function *function;
    void *context;
} job;

// The census is taken when it is first needed, which is before any script has run unless the world has only
// come to keep its tracks by loading a save.
static const census *library_census(region *region) {
    keeping_state *state = &scripts_of(region->L)->keeping;
    if (!state->library) {
        census_push_of_library(region, state->last_library_object);
        const census *library = lua_touserdata(region->L, -1);
        guard_ref(region->L);
        state->library = library;
    }
    return state->library;
}

static int run_job(lua_State *L) {
    job *job = lua_touserdata(L, CONTEXT_INDEX);
    job->function(&job->region, library_census(&job->region), job->context);
    return 0;
}

skulk_status jobs_run(skulk_scripts *scripts, job_function *function, void *context, skulk_error *error) {
    job job = {{.L = scripts->guard.L, .arena.memory = &scripts->memory}, function, context};
    skulk_status status = guard_call_with_headroom(&scripts->guard, run_job, &job, error);
    region_free(&job.region);
    return status;
}
