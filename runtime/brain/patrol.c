// Gives the body of a patrolling agent its next point whenever it arrives at one.
#include "brain/patrol.h"

#include "brain/agents.h"
#include "brain/internal.h"
#include "brain/moves.h"
#include "brain/pace.h"

// One that has a single point looks so often, in seconds, whether it has been moved off that.
#define POST_SECONDS 1.0

static patrol *find_record(const brain *brain, const agent *agent) {
    return side_table_find(&brain->sim.tactics.patrols, agent->slot);
}

static patrol *find_active(const brain *brain, const agent *agent) {
    patrol *patrol = find_record(brain, agent);
    return patrol && patrol->is_active ? patrol : NULL;
}

const patrol *patrol_of(const brain *brain, const agent *agent) { return find_active(brain, agent); }

// Walking.

static void walk_to_next(brain *brain, uint32_t slot, patrol *patrol) {
    patrol->is_pausing = false;
    patrol->pause_left = 0;

    order order = {.kind = ORDER_GO_TO, .target = NONE, .point = array_at(&patrol->points, patrol->next)};
    crowd_order(brain->sim.crowd, slot, &order);
}

static void choose_next(patrol *patrol) {
    uint32_t last = patrol->points.count - 1;
    if (!patrol->goes_back_and_forth || last == 0) {
        patrol->next = patrol->next == last ? 0 : patrol->next + 1;
        return;
    }

    if (patrol->next == 0 || patrol->next == last) patrol->is_returning = patrol->next == last;
    patrol->next = patrol->is_returning ? patrol->next - 1 : patrol->next + 1;
}

bool patrol_take_arrival(brain *brain, const agent *agent) {
    patrol *patrol = find_active(brain, agent);
    if (!patrol || patrol->points.count == 0) return false;

    patrol->pause_left = patrol->points.count == 1 ? greater(patrol->pause, POST_SECONDS) : patrol->pause;
    patrol->is_pausing = patrol->pause_left > 0;
    if (patrol->is_pausing) return true;

    choose_next(patrol);
    walk_to_next(brain, agent->slot, patrol);
    return true;
}

static void pass_pause(brain *brain, uint32_t slot, patrol *patrol, double dt) {
    // The step that sets off again is no part of the pause.
    if (patrol->pause_left > TIME_TOLERANCE) {
        patrol->pause_left -= dt * pace_of(brain, agent_in_slot(brain, slot));
        return;
    }

    choose_next(patrol);
    walk_to_next(brain, slot, patrol);
}

void patrol_step(brain *brain, double dt) {
    const side_table *patrols = &brain->sim.tactics.patrols;
    for (uint32_t i = patrols->count; i-- > 0;) {
        uint32_t slot = patrols->items[i].slot;
        patrol *patrol = patrols->items[i].record;

        if (patrol->is_active && patrol->points.count == 0)
            moves_end(brain, agent_in_slot(brain, slot), OUTCOME_UNREACHABLE);
        if (!patrol->is_active)
            patrol_forget(brain, slot);
        else if (patrol->is_pausing)
            pass_pause(brain, slot, patrol, dt);
    }
}

// Starting and ending.

bool patrol_is_under_way(const brain *brain, const agent *agent, const skulk_move_options *options) {
    const patrol *patrol = find_active(brain, agent);
    if (!patrol || patrol->points.count != options->point_count) return false;
    if (patrol->pause != options->pause || patrol->goes_back_and_forth != options->back_and_forth)
        return false;

    for (uint32_t i = 0; i < patrol->points.count; i++) {
        vec3 own = patrol->points.items[i];
        vec3 given = swap_axes(brain->up, options->points[i]);
        if (own.x != given.x || own.y != given.y || own.z != given.z) return false;
    }
    return true;
}

skulk_status patrol_reserve(brain *brain, const agent *agent, size_t point_count, patrol **out) {
    *out = side_table_obtain(brain_pool(brain), &brain->sim.tactics.patrols, agent->slot, sizeof **out);
    if (*out && array_reserve(brain_pool(brain), &(*out)->points, point_count)) return SKULK_OK;
    return error_no_memory(brain->error);
}

// A point on another storey is as far as it is in space.
static uint32_t nearest_point_to(const patrol *patrol, vec3 position) {
    uint32_t nearest = 0;
    double least = INFINITY;
    for (uint32_t i = 0; i < patrol->points.count; i++) {
        vec3 offset = vec3_sub(patrol->points.items[i], position);
        if (is_ground(patrol->points.items[i].z)) offset.z = 0;

        if (vec3_dot(offset, offset) >= least) continue;
        least = vec3_dot(offset, offset);
        nearest = i;
    }
    return nearest;
}

void patrol_start(brain *brain, const agent *agent, const skulk_move_options *options) {
    patrol *patrol = find_record(brain, agent);
    ASSERT(patrol && patrol->points.capacity >= options->point_count);

    *patrol = (struct patrol){.points = patrol->points,
                              .pause = options->pause,
                              .goes_back_and_forth = options->back_and_forth,
                              .is_active = true};
    patrol->points.count = (uint32_t)options->point_count;
    for (uint32_t i = 0; i < patrol->points.count; i++)
        patrol->points.items[i] = swap_axes(brain->up, options->points[i]);
    if (patrol->points.count == 0) return;

    patrol->next = nearest_point_to(patrol, crowd_position(brain->sim.crowd, agent->slot));
    walk_to_next(brain, agent->slot, patrol);
}

void patrol_resume(brain *brain, const agent *agent) { find_record(brain, agent)->is_active = true; }

void patrol_end(brain *brain, const agent *agent) {
    patrol *patrol = find_record(brain, agent);
    if (patrol) patrol->is_active = false;
}

void patrol_forget(brain *brain, uint32_t slot) {
    side_table *patrols = &brain->sim.tactics.patrols;
    patrol *patrol = side_table_find(patrols, slot);
    if (!patrol) return;

    array_free(brain_pool(brain), &patrol->points);
    side_table_remove(brain_pool(brain), patrols, slot);
}
