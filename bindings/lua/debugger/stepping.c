// Decides where a step ends.
#include "lua/debugger/stepping.h"

#include <skulk/monitor.h>

int step_depth_of(lua_State *thread) {
    // Lua only says whether there is a frame at some level, so this is a binary search.
    lua_Debug frame;
    int low = 0;
    int high = 1;
    for (; lua_getstack(thread, high - 1, &frame); high *= 2) low = high;

    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (lua_getstack(thread, middle - 1, &frame))
            low = middle;
        else
            high = middle;
    }
    return low;
}

step step_begin(step_kind kind, const place *from, skulk_agent agent) {
    bool is_in_code = from->kind == PLACE_LINE && from->agent.serial == agent.serial;
    if (!is_in_code || kind == STEP_IN) return (step){.kind = STEP_IN, .agent = agent};

    return (step){.kind = kind,
                  .agent = agent,
                  .thread = from->thread,
                  .root = from->root,
                  .depth = step_depth_of(from->thread) - (kind == STEP_OUT)};
}

bool step_follows(const step *step, skulk_agent agent) {
    return step->kind != STEP_NONE && (step->agent.serial == 0 || step->agent.serial == agent.serial);
}

typedef struct track_search {
    uintptr_t memory;
    bool is_found;
} track_search;

static void compare_track(void *user, const skulk_engine_track *track) {
    track_search *search = user;
    if (track->memory == search->memory) search->is_found = true;
}

void step_note_call(step *step, const skulk_call *call, const lua_State *main_thread) {
    if (!step_follows(step, call->agent) || step->kind == STEP_IN) return;

    // Code on the main thread cannot wait, so it has ended before the next call.
    track_search search = {.memory = (uintptr_t)step->root};
    if (step->root != main_thread) skulk_engine_tracks(call->world, call->agent, compare_track, &search);
    if (!search.is_found) step->kind = STEP_IN;
}

bool step_ends_at(const step *step, const place *place) {
    if (place->kind != PLACE_LINE || !step_follows(step, place->agent)) return false;
    if (step->kind == STEP_IN) return true;

    lua_Debug frame;
    if (place->thread == step->thread) return !lua_getstack(place->thread, step->depth, &frame);

    // A step that began in a script's own coroutine ends when that yields or returns.
    return place->thread == step->root;
}
