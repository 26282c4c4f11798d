// What several parts of the engine ask of its state: a native, an agent, or room in memory.
#include "lua/engine/scripts.h"

#include "lua/guard/memory.h"

void scripts_push_native(lua_State *L, const char *name) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, scripts_of(L)->natives);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
    ASSERT(!lua_isnil(L, -1));
}

skulk_agent scripts_find_agent(skulk_scripts *scripts, agent_filter *filter, const void *wanted) {
    skulk_agent found = {0};
    size_t count = 0;
    if (skulk_world_find(scripts->world, NULL, NULL, 0, &count) != SKULK_OK) return found;
    skulk_agent *agents = memory_zeroed(&scripts->memory, count, sizeof *agents);
    if (!agents) return found;

    if (skulk_world_find(scripts->world, NULL, agents, count, &count) == SKULK_OK) {
        for (size_t i = 0; i < count && found.serial == 0; i++)
            if (filter(scripts->world, agents[i], wanted)) found = agents[i];
    }
    memory_free(&scripts->memory, agents);
    return found;
}

static bool is_owner(skulk_world *world, skulk_agent agent, const void *owner) {
    (void)world;
    return guard_owner_of_agent(agent) == *(const uint32_t *)owner;
}

static void evict(skulk_scripts *scripts, skulk_agent agent, size_t held_bytes) {
    skulk_agent_view view;
    skulk_agent_view_init(&view);
    skulk_agent_read(scripts->world, agent, &view);

    skulk_error error;
    error_write(&error, SKULK_NO_MEMORY,
                "%s.lua: out of memory: the scripts may hold %zu KiB, and this agent holds %zu KiB",
                view.behaviour ? view.behaviour : "?", scripts->guard.heap.limit / KIB, held_bytes / KIB);
    skulk_engine_evict(scripts->world, agent, error.message);
}

void scripts_enforce_memory_limit(skulk_scripts *scripts) {
    uint32_t owner = guard_enforce_limit(&scripts->guard);
    if (owner == NO_OWNER) return;

    // What the agent has put where it cannot be dropped, such as in a module, is not held against it twice.
    size_t held_bytes = guard_write_off(&scripts->guard, owner);
    skulk_agent agent = scripts_find_agent(scripts, is_owner, &owner);
    if (agent.serial != 0) evict(scripts, agent, held_bytes);
}
