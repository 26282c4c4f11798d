// The public calls of skulk/debug.h that explain an agent and tell when the level has changed. observer.c and
// sketches.c have the rest.
#include "base/random.h"
#include "nav/planning.h"
#include "world/world.h"

skulk_status skulk_agent_explain(skulk_world *world, skulk_agent id, const skulk_verdict **verdicts,
                                 size_t *count) {
    agent *agent;
    TRY(world_enter_agent(world, id, &agent));
    NEED(world, verdicts);
    NEED(world, count);

    // These looks are no part of the run, so they are not recorded.
    host_sight sight = {.is_clear = world->options.sight ? world_ask_host_sight : NULL, .user = world};
    TRY(explain_agent(world->brain, agent, sight, &world->explanation));
    *verdicts = world->explanation.verdicts.items;
    *count = world->explanation.verdicts.count;
    return SKULK_OK;
}

uint64_t skulk_inspect_level_version(const skulk_world *world) {
    if (!world) return 0;

    // A load or a new level starts the count of obstacles' changes again, so each gets a base of its own. The
    // address tells apart worlds that a renderer shows in turn, as when a replay goes back to its start.
    uint64_t base = random_mix((uintptr_t)world + random_mix(world->level_replacements));
    return base + nav_obstacle_version(brain_nav(world->brain));
}
