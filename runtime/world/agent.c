// The calls of agent.h.
#include "world/world.h"

#include "brain/agents.h"
#include "brain/calls.h"
#include "brain/events.h"
#include "brain/fields.h"
#include "brain/messages.h"
#include "brain/orders.h"
#include "brain/states.h"

#include <inttypes.h>
#include <string.h>

skulk_status world_get_agent(skulk_world *world, skulk_agent id, agent **out) {
    *out = NULL;
    TRY(world_enter(world));
    return agents_get(&world->mind, id, out);
}

// A removed agent can still speak and set its fields while its states exit.
static skulk_status get_speaker(skulk_world *world, skulk_agent id, agent **out) {
    skulk_status status = world_get_agent(world, id, out);
    const call *running = *out ? world->mind.running : NULL;
    return running && running->who == *out && call_is_tidying(running) ? SKULK_OK : status;
}

static skulk_status get_body(skulk_world *world, skulk_agent id, agent **out) {
    TRY(world_get_agent(world, id, out));
    return agents_need_body(&world->mind, *out);
}

skulk_status skulk_agent_spawn(skulk_world *world, const skulk_spawn *spawn, skulk_agent *out) {
    skulk_spawn chosen;
    agent *who;
    TRY(world_enter(world));
    NEED(world, spawn);
    skulk_spawn_init(&chosen);
    TRY(options_read(&chosen, sizeof chosen, spawn, "skulk_spawn_init", &world->error));
    skulk_status status = agents_create(&world->mind, &chosen, &who);
    if (status == SKULK_OK) {
        events_tell(&world->mind, who, (skulk_event){.kind = SKULK_EVENT_SPAWNED});
        if (out) *out = agent_id(&world->mind, who);
    }
    states_settle(&world->mind);
    return status;
}

skulk_status skulk_agent_remove(skulk_world *world, skulk_agent id) {
    agent *who;
    TRY(world_get_agent(world, id, &who));
    agents_remove(&world->mind, who);
    states_settle(&world->mind);
    return SKULK_OK;
}

bool skulk_agent_exists(const skulk_world *world, skulk_agent id) {
    const agent *who = world ? agents_find(&world->mind, id) : NULL;
    return who && who->exists;
}

bool skulk_agent_is(const skulk_world *world, skulk_agent id, skulk_agent other) {
    if (!world || id.serial != other.serial || id.slot != other.slot) return false;
    id_standing standing = agents_judge(&world->mind, id);
    return standing != ID_FOREIGN &&
           (id.world == other.world || (standing == ID_GOOD && agents_judge(&world->mind, other) == ID_GOOD));
}

void skulk_agent_view_init(skulk_agent_view *view) {
    if (view) *view = (skulk_agent_view){.size = sizeof *view};
}

static skulk_vec pose(const brain *mind, const agent *who, uint32_t name) {
    skulk_value value = fields_pose(mind, who, name);
    return value.kind == SKULK_POINT ? value.as.point : (skulk_vec){0};
}

static skulk_agent_view describe(const brain *mind, const agent *who) {
    const behaviour *kind = agent_behaviour(mind, who);
    return (skulk_agent_view){
        .id = agent_id(mind, who),
        .tag = name_text(mind, who->tag),
        .behaviour = kind ? name_text(mind, kind->name) : NULL,
        .state = name_text(mind, states_innermost(mind, who)),
        .state_time = skulk_value_number(fields_get(mind, who, NAME_STATE_TIME, NULL), 0),
        .target = who->target,
        .position = pose(mind, who, NAME_POSITION),
        .velocity = pose(mind, who, NAME_VELOCITY),
        .facing = pose(mind, who, NAME_FACING),
        .desired_velocity = pose(mind, who, NAME_DESIRED_VELOCITY),
        .radius = skulk_value_number(fields_get(mind, who, NAME_RADIUS, NULL), 0),
        .exists = who->exists,
        .has_body = who->has_body || fields_find(&who->fields, NAME_POSITION),
        .is_final = who->is_final,
        .is_faulted = who->is_faulted,
        .is_moving = who->has_body && crowd_current_order(mind->cast.bodies, who->slot).kind != ORDER_NONE,
        .has_claim = agents_has_claim(mind, who),
    };
}

skulk_status skulk_agent_read(skulk_world *world, skulk_agent id, skulk_agent_view *out) {
    skulk_agent_view view;
    agent *who;
    TRY(world_enter(world));
    NEED(world, out);
    TRY(options_read(&view, sizeof view, out, "skulk_agent_view_init", &world->error));
    skulk_status status = agents_get(&world->mind, id, &who);
    view = who ? describe(&world->mind, who) : (skulk_agent_view){0};
    view.size = out->size;
    memcpy(out, &view, view.size);
    return status;
}

skulk_status skulk_world_positions(skulk_world *world, skulk_agent *agents, skulk_vec *positions,
                                   size_t capacity, size_t *count) {
    TRY(world_enter(world));
    NEED(world, count);
    const cast *all = &world->mind.cast;
    *count = 0;
    for (uint32_t slot = 0; slot < all->slots.count; slot++) {
        const agent *who = all->slots.items[slot];
        if (!who || !who->has_body) continue;
        if (*count < capacity && agents) agents[*count] = agent_id(&world->mind, who);
        if (*count < capacity && positions)
            positions[*count] = swap_axes(world->up, crowd_position(all->bodies, slot));
        ++*count;
    }
    return SKULK_OK;
}

skulk_status skulk_agent_get(skulk_world *world, skulk_agent id, const char *name, skulk_value *out) {
    skulk_status status = skulk_engine_get(world, id, name, out);
    if (status != SKULK_OK && status != SKULK_GONE) return status;
    skulk_value found = *out;
    *out = skulk_nil();
    TRY(values_view(&world->mind, &found, name, out));
    return status;
}

skulk_status skulk_agent_set(skulk_world *world, skulk_agent id, const char *name, skulk_value value) {
    agent *who;
    TRY(get_speaker(world, id, &who));
    return fields_set(&world->mind, who, name, &value);
}

skulk_status skulk_agent_hold(skulk_world *world, skulk_agent id) {
    agent *who;
    skulk_status status = world_get_agent(world, id, &who);
    // An engine unpacks its objects before the agents that they name are read.
    if (!who && !(status == SKULK_GONE && world->mind.is_loading)) return status;
    map_value *holds = map_put(world->mind.memory, &world->mind.holds, id.serial);
    if (!holds) return error_no_memory(&world->error);
    holds->number++;
    return SKULK_OK;
}

skulk_status skulk_agent_let_go(skulk_world *world, skulk_agent id) {
    TRY(world_enter(world));
    map_value *holds =
        agents_judge(&world->mind, id) != ID_FOREIGN ? map_find(&world->mind.holds, id.serial) : NULL;
    if (!holds) return error_set(&world->error, SKULK_INVALID, "agent #%" PRIu64 " is not held", id.serial);
    if (--holds->number == 0) map_remove(&world->mind.holds, id.serial);
    return SKULK_OK;
}

void skulk_move_init(skulk_move *move) {
    if (move) *move = (skulk_move){.size = sizeof *move};
}

skulk_status world_take_move(skulk_world *world, const skulk_move *move, skulk_move *out) {
    NEED(world, move);
    skulk_move_init(out);
    return options_read(out, sizeof *out, move, "skulk_move_init", &world->error);
}

skulk_status skulk_agent_move(skulk_world *world, skulk_agent id, const skulk_move *move) {
    agent *who;
    skulk_move chosen;
    TRY(world_get_agent(world, id, &who));
    TRY(world_take_move(world, move, &chosen));
    return orders_move(&world->mind, who, &chosen, NULL);
}

skulk_status skulk_agent_set_destination(skulk_world *world, skulk_agent id, skulk_vec goal) {
    return skulk_agent_move(world, id,
                            &(skulk_move){.size = sizeof(skulk_move), .kind = SKULK_MOVE_TO, .point = goal});
}

skulk_status skulk_agent_stop(skulk_world *world, skulk_agent id) {
    agent *who;
    TRY(get_body(world, id, &who));
    TRY(orders_check_authority(&world->mind, who));
    orders_stop(&world->mind, who, OUTCOME_REPLACED);
    return SKULK_OK;
}

skulk_status skulk_agent_teleport(skulk_world *world, skulk_agent id, skulk_vec to) {
    agent *who;
    vec3 point;
    TRY(get_body(world, id, &who));
    TRY(world_take_point(world, "to", to, &point));
    TRY(crowd_teleport(world->mind.cast.bodies, who->slot, point, &world->error));
    orders_leave_link(&world->mind, who);
    agents_wake(&world->mind, who);
    return SKULK_OK;
}

skulk_status skulk_agent_set_position(skulk_world *world, skulk_agent id, skulk_vec position,
                                      const skulk_vec *velocity, const skulk_vec *facing) {
    agent *who;
    vec3 at, speed = {0}, ahead = {0};
    TRY(get_body(world, id, &who));
    TRY(world_take_point(world, "position", position, &at));
    if (velocity) TRY(world_take_point(world, "velocity", *velocity, &speed));
    if (facing) TRY(world_take_point(world, "facing", *facing, &ahead));
    if (!crowd_traits(world->mind.cast.bodies, who->slot)->driven)
        return error_set(&world->error, SKULK_INVALID,
                         "agent #%" PRIu64 " is not driven; set \"driven\", or use teleport", who->serial);
    if (is_ground(speed.z)) speed.z = 0;
    vec2 direction = plan(ahead);
    crowd_drive(world->mind.cast.bodies, who->slot, at, velocity ? &speed : NULL, facing ? &direction : NULL);
    return SKULK_OK;
}

skulk_status skulk_agent_face(skulk_world *world, skulk_agent id, skulk_vec point) {
    agent *who;
    vec3 at;
    TRY(get_body(world, id, &who));
    TRY(world_take_point(world, "point", point, &at));
    crowd *bodies = world->mind.cast.bodies;
    vec2 direction = vec2_sub(plan(at), plan(crowd_position(bodies, who->slot)));
    if (vec2_length(direction) > 0) crowd_face(bodies, who->slot, direction);
    return SKULK_OK;
}

// Where the agent stands or last stood. `status` becomes SKULK_GONE if it has been removed.
static skulk_status locate(skulk_world *world, skulk_agent id, body_axis *out, skulk_status *status) {
    agent *who;
    skulk_status found = world_get_agent(world, id, &who);
    if (found != SKULK_OK) *status = found;
    if (who && agents_body(&world->mind, who, out)) return SKULK_OK;
    return found != SKULK_OK ? found : agents_need_body(&world->mind, who);
}

skulk_status skulk_agent_distance(skulk_world *world, skulk_agent id, skulk_agent other, double *out) {
    body_axis a = {0}, b = {0};
    skulk_status status = SKULK_OK;
    TRY(world_enter(world));
    NEED(world, out);
    *out = INFINITY;
    TRY(locate(world, id, &a, &status));
    TRY(locate(world, other, &b, &status));
    *out = range_between(a, b);
    return status;
}

skulk_status skulk_agent_distance_to(skulk_world *world, skulk_agent id, skulk_vec point, double *out) {
    body_axis a = {0};
    vec3 at;
    skulk_status status = SKULK_OK;
    TRY(world_enter(world));
    NEED(world, out);
    *out = INFINITY;
    TRY(world_take_point(world, "point", point, &at));
    TRY(locate(world, id, &a, &status));
    *out = range_to_point(a, at);
    return status;
}

skulk_status skulk_agent_can_see(skulk_world *world, skulk_agent id, skulk_agent other, bool *out) {
    agent *who, *seen;
    TRY(world_enter(world));
    NEED(world, out);
    *out = false;
    TRY(world_get_agent(world, id, &who));
    TRY(world_get_agent(world, other, &seen));
    // A script's look is part of the run, and may note `last_seen`. The host's must change nothing.
    *out =
        world->mind.running ? agents_look(&world->mind, who, seen) : agents_can_see(&world->mind, who, seen);
    return SKULK_OK;
}

skulk_status skulk_agent_claim(skulk_world *world, skulk_agent id, skulk_agent other, bool *claimed) {
    agent *who, *prey;
    TRY(world_enter(world));
    NEED(world, claimed);
    *claimed = false;
    TRY(world_get_agent(world, id, &who));
    TRY(world_get_agent(world, other, &prey));
    *claimed = agents_claim(&world->mind, who, prey);
    return SKULK_OK;
}

skulk_status skulk_agent_release(skulk_world *world, skulk_agent id) {
    agent *who;
    TRY(world_get_agent(world, id, &who));
    agents_release(&world->mind, who);
    return SKULK_OK;
}

skulk_status skulk_agent_send(skulk_world *world, skulk_agent id, const char *name, skulk_value data) {
    agent *who;
    TRY(world_get_agent(world, id, &who));
    brain *mind = &world->mind;
    message draft = {.to = agent_id(mind, who), .data = data};
    if (mind->running) draft.from = mind->running->view.agent;
    return messages_send(mind, draft, name);
}

skulk_status skulk_agent_emit(skulk_world *world, skulk_agent id, const char *name, skulk_value data) {
    agent *who;
    TRY(get_speaker(world, id, &who));
    NEED(world, name);
    return events_post(&world->mind, who,
                       (skulk_event){.kind = SKULK_EVENT_EMIT, .name = name, .data = data});
}

skulk_status skulk_agent_log(skulk_world *world, skulk_agent id, const char *message) {
    agent *who;
    TRY(get_speaker(world, id, &who));
    NEED(world, message);
    return events_post(&world->mind, who, (skulk_event){.kind = SKULK_EVENT_LOG, .message = message});
}

skulk_status skulk_agent_go(skulk_world *world, skulk_agent id, const char *state) {
    agent *who;
    TRY(world_get_agent(world, id, &who));
    NEED(world, state);
    TRY(states_go(&world->mind, who, state));
    states_settle(&world->mind);
    return SKULK_OK;
}
