// The public calls of skulk/tactics.h, but for those about slots.
#include "brain/agents.h"
#include "brain/bodies.h"
#include "brain/gaze.h"
#include "brain/moves.h"
#include "brain/pace.h"
#include "brain/queries.h"
#include "brain/status.h"
#include "brain/waits.h"
#include "nav/probes.h"
#include "world/world.h"

#include <string.h>

// Moves.

void skulk_move_options_init(skulk_move_options *options) {
    if (options) *options = moves_default_options();
}

static skulk_status read_move_options(skulk_world *world, const skulk_move_options *given,
                                      skulk_move_options *out) {
    skulk_move_options_init(out);
    return options_read(out, sizeof *out, given, "skulk_move_options_init", &world->error);
}

skulk_status skulk_agent_move_with(skulk_world *world, skulk_agent id, const skulk_move *move,
                                   const skulk_move_options *options) {
    RECORD(world, COMMAND_MOVE, .agent = id, .move = move, .options = options);
    agent *agent;
    move_request request;
    TRY(world_enter_agent(world, id, &agent));
    TRY(world_read_move(world, move, &request.move));
    TRY(read_move_options(world, options, &request.options));

    return moves_start(world->brain, agent, &request, NULL);
}

skulk_status skulk_call_move_with(skulk_call *view, skulk_agent id, const skulk_move *move,
                                  const skulk_move_options *options) {
    call *call;
    move_request request;
    TRY(world_enter_call(view, &call));
    TRY(world_read_move(view->world, move, &request.move));
    TRY(read_move_options(view->world, options, &request.options));

    return waits_for_move(view->world->brain, call, id, &request);
}

// Bodies.

skulk_status skulk_agent_push(skulk_world *world, skulk_agent id, skulk_vec velocity, double seconds) {
    RECORD(world, COMMAND_PUSH, .agent = id, .point = velocity, .number = seconds);
    agent *agent;
    vec3 core_velocity;
    TRY(world_enter_body(world, id, &agent));
    TRY(world_read_point(world, "velocity", velocity, &core_velocity));
    TRY(world_check_not_negative(world, "seconds", seconds));

    return bodies_push(world->brain, agent, plan(core_velocity), seconds);
}

skulk_status skulk_agent_look_at(skulk_world *world, skulk_agent id, skulk_value what) {
    RECORD(world, COMMAND_LOOK_AT, .agent = id, .value = what);
    agent *agent;
    TRY(world_enter_body(world, id, &agent));
    brain *brain = world->brain;

    vec3 point = {0};
    skulk_agent target = {0};
    if (what.kind == SKULK_POINT) {
        TRY(world_read_point(world, "point", what.as.point, &point));
    } else if (what.kind == SKULK_AGENT) {
        // Looking at one who is gone is looking at nothing.
        struct agent *other;
        skulk_status status = agents_get(brain, what.as.agent, &other);
        if (status == SKULK_GONE) gaze_end(brain, agent);
        TRY(status);
        TRY(bodies_require(brain, other));
        target = what.as.agent;
    } else if (what.kind == SKULK_NIL) {
        gaze_end(brain, agent);
        return SKULK_OK;
    } else {
        return error_set(&world->error, SKULK_INVALID, "what to look at must be a point, an agent or nil");
    }
    return gaze_begin(brain, agent, target, point, leases_running_holder(brain));
}

static skulk_status set_pace(skulk_world *world, skulk_agent id, double pace, const double *seconds) {
    agent *agent;
    TRY(world_enter_agent(world, id, &agent));
    if (!(pace >= 0 && pace <= HIGHEST_PACE))
        return error_set(&world->error, SKULK_INVALID, "the pace is %s; expected a number from 0 to %d",
                         DECIMAL(pace), HIGHEST_PACE);

    if (!seconds) return pace_set(world->brain, agent, pace, 0);

    TRY(world_check_not_negative(world, "seconds", *seconds));
    return *seconds > 0 ? pace_set(world->brain, agent, pace, *seconds) : SKULK_OK;
}

skulk_status skulk_agent_set_pace(skulk_world *world, skulk_agent id, double pace) {
    RECORD(world, COMMAND_SET_PACE, .agent = id, .number = pace);
    return set_pace(world, id, pace, NULL);
}

skulk_status skulk_agent_set_pace_for(skulk_world *world, skulk_agent id, double pace, double seconds) {
    RECORD(world, COMMAND_SET_PACE_FOR, .agent = id, .number = pace, .second_number = seconds);
    return set_pace(world, id, pace, &seconds);
}

skulk_status skulk_agent_set_flying(skulk_world *world, skulk_agent id, bool flying) {
    RECORD(world, COMMAND_SET_FLYING, .agent = id, .integer = flying);
    agent *agent;
    TRY(world_enter_body(world, id, &agent));
    return bodies_set_flying(world->brain, agent, flying);
}

// Questions.

void skulk_agent_status_init(skulk_agent_status *status) {
    if (status) *status = (skulk_agent_status){.size = sizeof *status};
}

skulk_status skulk_agent_read_status(skulk_world *world, skulk_agent id, skulk_agent_status *out) {
    agent *agent;
    TRY(world_enter_agent(world, id, &agent));
    NEED(world, out);

    // This only checks the size of the host's struct, which may be the shorter one of an older header.
    skulk_agent_status status;
    TRY(options_read(&status, sizeof status, out, "skulk_agent_status_init", &world->error));

    status = status_of(world->brain, agent);
    status.size = out->size;
    memcpy(out, &status, status.size);
    return SKULK_OK;
}

skulk_status skulk_world_sweep(skulk_world *world, skulk_vec from, skulk_vec to, double radius, bool *stopped,
                               skulk_vec *end) {
    vec3 core_from;
    vec3 core_to;
    TRY(world_enter(world));
    NEED(world, stopped);
    TRY(world_read_point(world, "from", from, &core_from));
    TRY(world_read_point(world, "to", to, &core_to));
    TRY(world_check_not_negative(world, "radius", radius));

    vec3 core_end;
    *stopped = !nav_sweep(brain_nav(world->brain), core_from, plan(core_to), radius, &core_end);
    if (end) *end = swap_axes(world->up, core_end);
    return SKULK_OK;
}

skulk_status skulk_world_area_at(skulk_world *world, skulk_vec point, const char **name) {
    vec3 core_point;
    TRY(world_enter(world));
    NEED(world, name);
    TRY(world_read_point(world, "point", point, &core_point));

    *name = nav_area_at(brain_nav(world->brain), core_point);
    return SKULK_OK;
}

skulk_status skulk_world_tagged_positions(skulk_world *world, const char *tag, skulk_agent *agents,
                                          skulk_vec *positions, size_t capacity, size_t *count) {
    TRY(world_enter(world));
    NEED(world, count);

    *count = queries_positions(world->brain, tag, agents, positions, capacity);
    return SKULK_OK;
}

double skulk_world_dt(const skulk_world *world) { return world ? brain_dt(world->brain) : 0; }
