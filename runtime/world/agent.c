// The public calls of skulk/agent.h.
#include "brain/agents.h"
#include "brain/bodies.h"
#include "brain/calls.h"
#include "brain/edition.h"
#include "brain/events.h"
#include "brain/fields.h"
#include "brain/lifecycle.h"
#include "brain/messages.h"
#include "brain/monitor.h"
#include "brain/moves.h"
#include "brain/queries.h"
#include "brain/spawn.h"
#include "brain/states.h"
#include "brain/targets.h"
#include "brain/tombstones.h"
#include "brain/values.h"
#include "world/world.h"

#include <skulk/tactics.h>
#include <string.h>

// As world_enter_agent, but a removed agent can still speak and set its fields while its own code cleans up.
static skulk_status enter_agent_or_cleanup(skulk_world *world, skulk_agent id, agent **out) {
    skulk_status status = world_enter_agent(world, id, out);
    if (status == SKULK_OK || !*out) return status;
    return calls_is_cleaning_up(world->brain, *out) ? SKULK_OK : status;
}

// Spawning and removing.

skulk_status skulk_agent_spawn(skulk_world *world, const skulk_spawn *spawn, skulk_agent *out) {
    RECORD(world, COMMAND_SPAWN, .options = spawn, .out = out);
    TRY(world_enter(world));
    NEED(world, spawn);

    skulk_spawn chosen;
    skulk_spawn_init(&chosen);
    TRY(options_read(&chosen, sizeof chosen, spawn, "skulk_spawn_init", &world->error));

    skulk_status status = spawn_agent(world->brain, &chosen, out);
    states_settle(world->brain);
    return status;
}

skulk_status skulk_agent_remove(skulk_world *world, skulk_agent id) {
    RECORD(world, COMMAND_REMOVE, .agent = id);
    agent *agent;
    TRY(world_enter_agent(world, id, &agent));

    lifecycle_remove(world->brain, agent);
    states_settle(world->brain);
    return SKULK_OK;
}

bool skulk_agent_exists(const skulk_world *world, skulk_agent id) {
    return world && agents_exists(world->brain, id);
}

bool skulk_agent_is(const skulk_world *world, skulk_agent id, skulk_agent other) {
    return world && agents_are_same(world->brain, id, other);
}

skulk_status skulk_agent_hold(skulk_world *world, skulk_agent id) {
    TRY(world_enter(world));
    return tombstones_hold(world->brain, id);
}

skulk_status skulk_agent_let_go(skulk_world *world, skulk_agent id) {
    TRY(world_enter(world));
    return tombstones_let_go(world->brain, id);
}

// Views and fields.

void skulk_agent_view_init(skulk_agent_view *view) {
    if (view) *view = (skulk_agent_view){.size = sizeof *view};
}

skulk_status skulk_agent_read(skulk_world *world, skulk_agent id, skulk_agent_view *out) {
    TRY(world_enter(world));
    NEED(world, out);

    // This only checks the size of the host's view.
    skulk_agent_view view;
    TRY(options_read(&view, sizeof view, out, "skulk_agent_view_init", &world->error));

    // A removed agent gives SKULK_GONE, and its last values too if they have been kept.
    agent *agent;
    skulk_status status = agents_get(world->brain, id, &agent);
    view = agent ? queries_agent_view(world->brain, agent) : (skulk_agent_view){0};

    // The host's view may be the shorter one of an older header.
    view.size = out->size;
    memcpy(out, &view, view.size);
    return status;
}

skulk_status skulk_world_positions(skulk_world *world, skulk_agent *agents, skulk_vec *positions,
                                   size_t capacity, size_t *count) {
    TRY(world_enter(world));
    NEED(world, count);

    *count = queries_positions(world->brain, NULL, agents, positions, capacity);
    return SKULK_OK;
}

uint32_t skulk_agent_edition(const skulk_world *world, skulk_agent id) {
    return world ? edition_for_host(world->brain, agents_find(world->brain, id)) : 0;
}

skulk_status skulk_agent_get(skulk_world *world, skulk_agent id, const char *name, skulk_value *out) {
    skulk_status status = skulk_engine_get(world, id, name, out);
    if (status != SKULK_OK && status != SKULK_GONE) return status;

    // The host may see the agent in a later edition than the running code does.
    skulk_value found = *out;
    const agent *agent = found.kind == SKULK_NIL ? agents_find(world->brain, id) : NULL;
    if (agent) found = edition_read(world->brain, edition_for_host(world->brain, agent), agent, name);

    // The host gets a plain copy of an engine's object.
    *out = skulk_nil();
    TRY(values_view_plain(world->brain, &found, name, out));
    return status;
}

skulk_status skulk_agent_set(skulk_world *world, skulk_agent id, const char *name, skulk_value value) {
    RECORD(world, COMMAND_SET, .agent = id, .name = name, .value = value);
    agent *agent;
    TRY(enter_agent_or_cleanup(world, id, &agent));
    return fields_set(world->brain, agent, name, &value);
}

// Moving.

skulk_status skulk_agent_move(skulk_world *world, skulk_agent id, const skulk_move *move) {
    return skulk_agent_move_with(world, id, move, NULL);
}

skulk_status skulk_agent_set_destination(skulk_world *world, skulk_agent id, skulk_vec goal) {
    skulk_move move = {.size = sizeof move, .kind = SKULK_MOVE_TO, .point = goal};
    return skulk_agent_move(world, id, &move);
}

skulk_status skulk_agent_stop(skulk_world *world, skulk_agent id) {
    RECORD(world, COMMAND_STOP, .agent = id);
    agent *agent;
    TRY(world_enter_body(world, id, &agent));
    TRY(agents_check_authority(world->brain, agent));

    moves_stop(world->brain, agent, OUTCOME_REPLACED);
    return SKULK_OK;
}

skulk_status skulk_agent_teleport(skulk_world *world, skulk_agent id, skulk_vec to) {
    RECORD(world, COMMAND_TELEPORT, .agent = id, .point = to);
    agent *agent;
    vec3 position;
    TRY(world_enter_body(world, id, &agent));
    TRY(world_read_point(world, "to", to, &position));

    return moves_teleport(world->brain, agent, position);
}

skulk_status skulk_agent_set_position(skulk_world *world, skulk_agent id, skulk_vec position,
                                      const skulk_vec *velocity, const skulk_vec *facing) {
    RECORD(world, COMMAND_SET_POSITION, .agent = id, .point = position,
           .poses = {.velocities = velocity, .facings = facing});
    agent *agent;
    vec3 core_position;
    TRY(world_enter_body(world, id, &agent));
    TRY(world_read_point(world, "position", position, &core_position));

    // A velocity that was given with no height is level.
    vec3 core_velocity = {0};
    if (velocity) TRY(world_read_point(world, "velocity", *velocity, &core_velocity));
    if (is_ground(core_velocity.z)) core_velocity.z = 0;

    vec3 core_facing = {0};
    if (facing) TRY(world_read_point(world, "facing", *facing, &core_facing));
    vec2 direction = plan(core_facing);

    return bodies_drive(world->brain, agent, core_position, velocity ? &core_velocity : NULL,
                        facing ? &direction : NULL);
}

skulk_status skulk_agent_face(skulk_world *world, skulk_agent id, skulk_vec point) {
    RECORD(world, COMMAND_FACE, .agent = id, .point = point);
    agent *agent;
    vec3 core_point;
    TRY(world_enter_body(world, id, &agent));
    TRY(world_read_point(world, "point", point, &core_point));

    bodies_face(world->brain, agent, core_point);
    return SKULK_OK;
}

// Range, sight and claims.

// Finds where the agent stands or last stood. If that succeeds for a removed agent, it sets `is_gone`.
static skulk_status locate(skulk_world *world, skulk_agent id, body_axis *out, bool *is_gone) {
    agent *agent;
    skulk_status status = agents_get(world->brain, id, &agent);
    if (agent && queries_body_axis(world->brain, agent, out)) {
        if (status != SKULK_OK) *is_gone = true;
        return SKULK_OK;
    }

    TRY(status);
    return bodies_require(world->brain, agent);
}

skulk_status skulk_agent_distance(skulk_world *world, skulk_agent id, skulk_agent other, double *out) {
    TRY(world_enter(world));
    NEED(world, out);
    *out = INFINITY;

    body_axis from = {0};
    body_axis to = {0};
    bool is_gone = false;
    TRY(locate(world, id, &from, &is_gone));
    TRY(locate(world, other, &to, &is_gone));

    *out = range_between(from, to);
    return is_gone ? SKULK_GONE : SKULK_OK;
}

skulk_status skulk_agent_distance_to(skulk_world *world, skulk_agent id, skulk_vec point, double *out) {
    TRY(world_enter(world));
    NEED(world, out);
    *out = INFINITY;

    vec3 to;
    body_axis from = {0};
    bool is_gone = false;
    TRY(world_read_point(world, "point", point, &to));
    TRY(locate(world, id, &from, &is_gone));

    *out = range_to_point(from, to);
    return is_gone ? SKULK_GONE : SKULK_OK;
}

skulk_status skulk_agent_can_see(skulk_world *world, skulk_agent id, skulk_agent other, bool *out) {
    TRY(world_enter(world));
    NEED(world, out);
    *out = false;

    // A look from inside a script's call is part of the run, and may set `last_seen`. No other changes
    // anything.
    brain *brain = world->brain;
    bool is_part_of_run = calls_any_running(brain) && !world->is_looking;
    if (is_part_of_run) RECORD(world, COMMAND_LOOK, .agent = id, .other = other, .out = out);

    agent *looker;
    agent *seen;
    TRY(agents_get(brain, id, &looker));
    TRY(agents_get(brain, other, &seen));

    *out = is_part_of_run ? targets_look(brain, looker, seen) : bodies_can_see(brain, looker, seen);
    return SKULK_OK;
}

skulk_status skulk_agent_claim(skulk_world *world, skulk_agent id, skulk_agent other, bool *claimed) {
    RECORD(world, COMMAND_CLAIM, .agent = id, .other = other, .out = claimed);
    TRY(world_enter(world));
    NEED(world, claimed);
    *claimed = false;

    agent *claimant;
    agent *target;
    TRY(agents_get(world->brain, id, &claimant));
    TRY(agents_get(world->brain, other, &target));

    *claimed = targets_claim(world->brain, claimant, target);
    return SKULK_OK;
}

skulk_status skulk_agent_release(skulk_world *world, skulk_agent id) {
    RECORD(world, COMMAND_RELEASE, .agent = id);
    agent *agent;
    TRY(world_enter_agent(world, id, &agent));

    targets_release_claim(world->brain, agent);
    return SKULK_OK;
}

// Events and states.

skulk_status skulk_agent_send(skulk_world *world, skulk_agent id, const char *name, skulk_value data) {
    RECORD(world, COMMAND_SEND, .agent = id, .name = name, .value = data);
    agent *agent;
    TRY(world_enter_agent(world, id, &agent));
    return messages_send_event(world->brain, agent, name, data);
}

skulk_status skulk_agent_emit(skulk_world *world, skulk_agent id, const char *name, skulk_value data) {
    RECORD(world, COMMAND_EMIT, .agent = id, .name = name, .value = data);
    agent *agent;
    TRY(enter_agent_or_cleanup(world, id, &agent));
    NEED(world, name);

    return events_post(world->brain, agent,
                       (skulk_event){.kind = SKULK_EVENT_EMIT, .name = name, .data = data});
}

skulk_status skulk_agent_log(skulk_world *world, skulk_agent id, const char *message) {
    RECORD(world, COMMAND_LOG, .agent = id, .name = message);
    agent *agent;
    TRY(enter_agent_or_cleanup(world, id, &agent));
    NEED(world, message);

    TRY(events_post(world->brain, agent, (skulk_event){.kind = SKULK_EVENT_LOG, .message = message}));
    monitor_notify(world->brain, SKULK_MILESTONE_LOG, agent, message, NULL);
    return SKULK_OK;
}

skulk_status skulk_agent_go(skulk_world *world, skulk_agent id, const char *state) {
    RECORD(world, COMMAND_GO, .agent = id, .name = state);
    agent *agent;
    TRY(world_enter_agent(world, id, &agent));
    NEED(world, state);

    TRY(lifecycle_go(world->brain, agent, state));
    states_settle(world->brain);
    return SKULK_OK;
}
