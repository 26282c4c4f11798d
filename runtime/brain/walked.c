// Makes, starts and frees fields of walked distances.
#include "brain/walked.h"

#include "brain/internal.h"
#include "nav/planning.h"
#include "planner/planner.h"

bool walked_start(brain *brain, distance_field **field, const distance_query *query) {
    if (!*field) *field = memory_zeroed(brain->memory, 1, sizeof **field);
    if (!*field) return false;

    const simulation *sim = &brain->sim;
    const nav_mesh *mesh = &nav_current_mesh(sim->nav)->mesh;
    return distance_field_start(*field, brain->memory, mesh, &crowd_planner(sim->crowd)->links, query);
}

void walked_free(brain *brain, distance_field **field) {
    if (*field) distance_field_free(*field, brain->memory);
    memory_free(brain->memory, *field);
    *field = NULL;
}
