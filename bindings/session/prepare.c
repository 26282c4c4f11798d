// Finds the radii that many agents share, and prepares the paths of each.
#include "session/prepare.h"

#include "base/array.h"
#include "base/map.h"
#include "base/sort.h"

#include <skulk/agent.h>
#include <skulk/query.h>

/// As docs/planning.md says, a radius gets a table of its own if so many bodies have it, and one in so many
/// of all.
enum { LEAST_COMMON_COUNT = 32, MOST_COMMON_RADII = 8 };

static void prepare_common_radii(skulk_world *world, const skulk_agent *agents, size_t count) {
    size_t share = (count + MOST_COMMON_RADII - 1) / MOST_COMMON_RADII;
    size_t enough = share > LEAST_COMMON_COUNT ? share : LEAST_COMMON_COUNT;

    map counts = {0};
    for (size_t i = 0; i < count; i++) {
        skulk_value radius;
        if (skulk_agent_get(world, agents[i], "radius", &radius) != SKULK_OK) continue;

        double size = skulk_value_number(radius, 0);
        map_value *seen = map_put(NULL, &counts, sort_key(size));
        if (seen && ++seen->number == enough) skulk_world_prepare_paths(world, size);
    }
    map_free(NULL, &counts);
}

void prepare_for_agents(skulk_world *world) {
    size_t count;
    if (skulk_world_find(world, NULL, NULL, 0, &count) != SKULK_OK || count == 0) return;
    skulk_world_prepare_paths(world, 0);

    skulk_agent *agents = memory_take(NULL, count, sizeof *agents);
    if (agents && skulk_world_find(world, NULL, agents, count, &count) == SKULK_OK)
        prepare_common_radii(world, agents, count);
    memory_free(NULL, agents);
}
