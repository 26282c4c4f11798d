// Makes the threads of tracks, and keeps idle ones for use again.
#include "lua/engine/threads.h"

#include "lua/guard/memory.h"

// How many threads ahead are fetched into the cache, and how much of each.
enum { AHEAD = 3, THREAD_BYTES = 640 };

// The registry keeps a thread alive, and the thread keeps that reference in its extra space.
static int *reference_of(lua_State *thread) { return lua_getextraspace(thread); }

static void drop(const skulk_scripts *scripts, lua_State *thread) {
    luaL_unref(scripts->scratch, LUA_REGISTRYINDEX, *reference_of(thread));
}

lua_State *threads_create(lua_State *L) {
    lua_State *thread = lua_newthread(L);
    *reference_of(thread) = guard_ref(L);
    return thread;
}

lua_State *threads_take_idle(skulk_scripts *scripts) {
    // After a reload, thousands are taken in a row, and none is in a cache.
    uint32_t count = scripts->idle_threads.count;
    if (count > AHEAD) memory_prefetch((uintptr_t)scripts->idle_threads.items[count - AHEAD], THREAD_BYTES);

    if (count == 0) return NULL;
    return scripts->idle_threads.items[--scripts->idle_threads.count];
}

void threads_retire(skulk_scripts *scripts, lua_State *thread, bool is_reusable) {
    ASSERT(!is_reusable || lua_status(thread) == LUA_OK);
    parking_park(&scripts->parking, thread);

    bool is_kept = is_reusable && array_push(&scripts->memory, &scripts->idle_threads, thread);
    if (!is_kept) drop(scripts, thread);
}

void threads_trim(skulk_scripts *scripts, size_t kept) {
    while (scripts->idle_threads.count > kept) drop(scripts, threads_take_idle(scripts));
}

void threads_prefetch(const skulk_kept_track *tracks, size_t count, size_t index) {
    if (index + AHEAD < count) memory_prefetch(tracks[index + AHEAD].memory, THREAD_BYTES);
}
