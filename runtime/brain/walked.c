// Makes, starts and frees fields of walked distances.
#include "brain/walked.h"

#include "brain/internal.h"
#include "nav/planning.h"
#include "planner/planner.h"

bool walked_start(brain *brain, distance_field **field, const nav_mesh *mesh, const distance_query *query) {
    if (!*field) *field = memory_zeroed(brain->memory, 1, sizeof **field);
    if (!*field) return false;

    return distance_field_start(*field, brain->memory, mesh, query);
}

uint64_t walked_level_version(const nav *nav) { return nav_obstacle_version(nav) + nav_cost_version(nav); }

void walked_free(brain *brain, distance_field **field) {
    if (*field) distance_field_free(*field, brain->memory);
    memory_free(brain->memory, *field);
    *field = NULL;
}
