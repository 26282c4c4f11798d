// The public calls of skulk/inspect.h, for debuggers.
#include "brain/inspect.h"
#include "brain/bodies.h"
#include "brain/recording.h"
#include "world/world.h"

// An agent.

skulk_status skulk_inspect_fields(skulk_world *world, skulk_agent id, field_visitor *visit, void *user) {
    agent *agent;
    TRY(world_enter_agent(world, id, &agent));
    NEED(world, visit);

    inspect_fields(world->brain, agent, visit, user);
    return SKULK_OK;
}

skulk_status skulk_inspect_tracks(skulk_world *world, skulk_agent id, track_visitor *visit, void *user) {
    agent *agent;
    TRY(world_enter_agent(world, id, &agent));
    NEED(world, visit);

    return inspect_tracks(world->brain, agent, visit, user);
}

skulk_status skulk_inspect_ranges(skulk_world *world, skulk_agent id, range_visitor *visit, void *user) {
    agent *agent;
    TRY(world_enter_agent(world, id, &agent));
    NEED(world, visit);

    return inspect_ranges(world->brain, agent, visit, user);
}

skulk_status skulk_inspect_path(skulk_world *world, skulk_agent id, const skulk_vec **corners,
                                size_t *count) {
    agent *agent;
    TRY(world_enter_agent(world, id, &agent));
    NEED(world, corners);
    NEED(world, count);

    uint32_t corner_count = bodies_path(world->brain, agent, NULL, 0);
    if (!array_reserve(&world->options.allocator, &world->points, corner_count))
        return error_no_memory(&world->error);

    skulk_vec *points = world->points.items;
    if (corner_count > 0) bodies_path(world->brain, agent, points, corner_count);
    for (uint32_t i = 0; i < corner_count; i++) points[i] = swap_axes(world->up, points[i]);

    *corners = points;
    *count = corner_count;
    return SKULK_OK;
}

// A behaviour.

// To inspect a behaviour that nobody has spawned is to run its file, which a replay must do as well.
static skulk_status record_loading(skulk_world *world, const char *behaviour) {
    if (!recording_has_behaviour(world->brain, behaviour))
        RECORD(world, COMMAND_LOAD_BEHAVIOUR, .name = behaviour);
    return SKULK_OK;
}

skulk_status skulk_inspect_states(skulk_world *world, const char *behaviour, state_visitor *visit,
                                  void *user) {
    TRY(world_enter(world));
    NEED(world, behaviour);
    NEED(world, visit);
    TRY(record_loading(world, behaviour));

    return inspect_states(world->brain, behaviour, visit, user);
}

skulk_status skulk_inspect_edges(skulk_world *world, const char *behaviour, edge_visitor *visit, void *user) {
    TRY(world_enter(world));
    NEED(world, behaviour);
    NEED(world, visit);
    TRY(record_loading(world, behaviour));

    return inspect_edges(world->brain, behaviour, visit, user);
}

skulk_status skulk_inspect_params(skulk_world *world, const char *behaviour, field_visitor *visit,
                                  void *user) {
    TRY(world_enter(world));
    NEED(world, behaviour);
    NEED(world, visit);
    TRY(record_loading(world, behaviour));

    return inspect_params(world->brain, behaviour, visit, user);
}

// Timings.

skulk_status skulk_inspect_set_clock(skulk_world *world, double (*seconds)(void *user), void *user) {
    TRY(world_enter_idle(world, "change the clock of"));

    brain_set_clock(world->brain, seconds, user);
    return SKULK_OK;
}

skulk_status skulk_inspect_timings(skulk_world *world, timing_visitor *visit, void *user) {
    static const char PHASE_NAMES[PHASE_COUNT][8] = {
        [PHASE_SCRIPTS] = "scripts", [PHASE_THINK] = "think", [PHASE_MOVE] = "move"};
    TRY(world_enter(world));
    NEED(world, visit);

    // The world is busy while any visitor runs, as in the other calls here.
    brain_begin_busy(world->brain);
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        skulk_timing_view view = {.name = PHASE_NAMES[phase], .seconds = world->phase_seconds[phase]};
        if (phase == PHASE_THINK) view.count = inspect_count_turns(world->brain);
        visit(user, &view);
    }
    inspect_timings(world->brain, visit, user);
    brain_end_busy(world->brain);
    return SKULK_OK;
}
