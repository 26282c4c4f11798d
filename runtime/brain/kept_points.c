// Keeps each agent's point in a side table, until its body has been there and has left.
#include "brain/kept_points.h"

#include "brain/internal.h"

/// A body is at its point within this many radii and its `stop_distance`, and has left it at twice that.
static const double ARRIVAL_RADII = 1.5;
/// A body with little or no radius is also there within what it walks in so many seconds.
static const double ARRIVAL_SECONDS = 0.1;

skulk_status kept_points_keep(brain *brain, const agent *agent, kept_point point) {
    ASSERT(agent->has_body && agent_is_in_play(agent));
    kept_point *record =
        side_table_obtain(brain_pool(brain), &brain->sim.tactics.kept_points, agent->slot, sizeof point);
    if (!record) return error_no_memory(brain->error);

    *record = point;
    return SKULK_OK;
}

skulk_status kept_points_list_near(brain *brain, const agent *agent, vec3 centre, double distance,
                                   point_array *out) {
    const side_table *table = &brain->sim.tactics.kept_points;
    out->count = 0;
    for (uint32_t i = 0; i < table->count; i++) {
        const kept_point *point = table->items[i].record;
        if (table->items[i].slot == agent->slot || vec2_distance(plan(point->at), plan(centre)) > distance)
            continue;
        if (!array_push(brain->memory, out, point->at)) return error_no_memory(brain->error);
    }
    return SKULK_OK;
}

bool kept_points_is_taken(const brain *brain, const agent *agent, vec3 at, double apart) {
    const side_table *table = &brain->sim.tactics.kept_points;
    body_axis body = {at, crowd_traits(brain->sim.crowd, agent->slot)->height, 0};
    for (uint32_t i = 0; apart > 0 && i < table->count; i++) {
        const kept_point *point = table->items[i].record;
        if (table->items[i].slot != agent->slot && range_to_point(body, point->at) < apart) return true;
    }
    return false;
}

const kept_point *kept_points_find(const brain *brain, const agent *agent) {
    return side_table_find(&brain->sim.tactics.kept_points, agent->slot);
}

void kept_points_follow_bodies(brain *brain) {
    side_table *table = &brain->sim.tactics.kept_points;
    for (uint32_t i = table->count; i-- > 0;) {
        uint32_t slot = table->items[i].slot;
        kept_point *point = table->items[i].record;
        const body_traits *traits = crowd_traits(brain->sim.crowd, slot);
        double near =
            greater(ARRIVAL_RADII * traits->radius, ARRIVAL_SECONDS * traits->speed) + traits->stop_distance;
        double distance = range_to_point(senses_body_axis(&brain->sim.senses, slot), point->at);

        point->is_reached |= distance <= near;
        if (point->is_reached && distance > 2 * near) side_table_remove(brain_pool(brain), table, slot);
    }
}

void kept_points_release(brain *brain, const agent *agent) {
    side_table_remove(brain_pool(brain), &brain->sim.tactics.kept_points, agent->slot);
}
