// Carries out each kind of input. Stored recordings replay through this file, so what an existing kind does
// must stay as it is.
#include "session/inputs.h"

#include "base/maths.h"
#include "session/spawns.h"

#include <inttypes.h>
#include <string.h>

enum { PLAYER_RADII_PER_SECOND = 20, SQUARE_CORNERS = 4, DEFAULT_OBSTACLE_WIDTH = 1 };

/// Breaking an obstacle that has been built costs as much as a walk of so many of its widths.
enum { BREAKING_WIDTHS = 10 };

skulk_agent session_agent(session *session, uint64_t serial) {
    skulk_agent agent;
    skulk_world_agent(session->world, serial, &agent);
    return agent;
}

const skulk_level *session_level(const session *session) {
    return session->edited_level ? session->edited_level : skulk_scene_level(session->scene);
}

static void reload(session *session) {
    // The old level may be freed, so its address is kept as a number.
    uintptr_t old_level = (uintptr_t)skulk_scene_level(session->scene);
    skulk_status status = skulk_scripts_reload(skulk_scene_scripts(session->scene));

    if (session->listener.reloaded) {
        const char *problem = status == SKULK_OK ? NULL : skulk_world_error(session->world);
        session->listener.reloaded(session->listener.user, problem);
    }

    // A new level takes the place of the one with moved walls.
    if ((uintptr_t)skulk_scene_level(session->scene) != old_level) {
        skulk_level_destroy(session->edited_level);
        session->edited_level = NULL;
    }
}

/// The scene's first spawn with this behaviour, or NULL.
static const skulk_spawn *find_spawn(const skulk_scene *scene, const char *behaviour) {
    for (size_t i = 0; i < spawns_count(scene); i++) {
        const skulk_spawn *spawn = spawns_get(scene, i);
        if (spawn->behaviour && strcmp(spawn->behaviour, behaviour) == 0) return spawn;
    }
    return NULL;
}

/// The new agent gets the tag and the fields, such as waypoints, that the scene gave the first of its kind.
static skulk_status spawn_agent(session *session, const input *input, skulk_error *error) {
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    const skulk_spawn *first_of_kind = find_spawn(session->scene, input->name);
    if (first_of_kind) spawn = *first_of_kind;

    spawn.behaviour = input->name;
    spawn.at = input->at;
    return world_outcome(session->world, skulk_agent_spawn(session->world, &spawn, NULL), error);
}

static skulk_status spawn_player(session *session, const input *input, skulk_error *error) {
    double speed = PLAYER_RADII_PER_SECOND * skulk_value_number(input->value, 0);
    const skulk_entry fields[] = {{skulk_string("radius"), input->value},
                                  {skulk_string("speed"), skulk_number(speed)}};

    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.at = input->at;
    spawn.tag = "Player";
    spawn.fields = fields;
    spawn.field_count = COUNT_OF(fields);
    return world_outcome(session->world, skulk_agent_spawn(session->world, &spawn, NULL), error);
}

/// The shape points to `corners`, which this fills.
static skulk_shape make_square(skulk_up up, skulk_vec centre, double width,
                               skulk_vec corners[SQUARE_CORNERS]) {
    static const vec2 signs[SQUARE_CORNERS] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};

    for (int i = 0; i < SQUARE_CORNERS; i++) {
        skulk_vec corner = swap_axes(up, centre);
        corner.x += signs[i].x * width / 2;
        corner.y += signs[i].y * width / 2;
        corners[i] = swap_axes(up, corner);
    }
    return (skulk_shape){corners, SQUARE_CORNERS};
}

static skulk_status add_obstacle(session *session, const input *input, skulk_error *error) {
    size_t count = session->obstacles.count;
    if (!array_reserve(NULL, &session->obstacles, count + 1)) return error_no_memory(error);

    skulk_world *world = session->world;
    square_obstacle obstacle = {.centre = input->at};
    obstacle.width = skulk_value_number(input->value, DEFAULT_OBSTACLE_WIDTH);
    skulk_vec corners[SQUARE_CORNERS];
    skulk_shape shape = make_square(skulk_world_up(world), obstacle.centre, obstacle.width, corners);

    skulk_obstacle_options options;
    skulk_obstacle_options_init(&options);
    if (input->kind == INPUT_BUILD) options.cost = BREAKING_WIDTHS * obstacle.width;
    TRY(world_outcome(world, skulk_obstacle_add_with(world, shape, &options, &obstacle.id), error));

    session->obstacles.items[session->obstacles.count++] = obstacle;
    return SKULK_OK;
}

/// Lays a square of floor, or opens a pit.
static skulk_status change_ground(session *session, const input *input, skulk_error *error) {
    skulk_world *world = session->world;
    double width = skulk_value_number(input->value, DEFAULT_OBSTACLE_WIDTH);
    skulk_vec corners[SQUARE_CORNERS];
    skulk_shape shape = make_square(skulk_world_up(world), input->at, width, corners);

    skulk_status status = input->kind == INPUT_DIG ? skulk_world_add_floor(world, shape, NULL)
                                                   : skulk_world_add_pit(world, shape, NULL);
    return world_outcome(world, status, error);
}

static skulk_status find_obstacle(session *session, uint64_t index, square_obstacle **out,
                                  skulk_error *error) {
    if (index >= session->obstacles.count) return error_set(error, SKULK_GONE, "there is no such obstacle");
    *out = &session->obstacles.items[index];
    return SKULK_OK;
}

static skulk_status move_obstacle(session *session, const input *input, skulk_error *error) {
    square_obstacle *obstacle = NULL;
    TRY(find_obstacle(session, input->subject, &obstacle, error));

    skulk_world *world = session->world;
    skulk_vec corners[SQUARE_CORNERS];
    skulk_shape shape = make_square(skulk_world_up(world), input->at, obstacle->width, corners);
    TRY(world_outcome(world, skulk_obstacle_move(world, obstacle->id, shape), error));

    obstacle->centre = input->at;
    return SKULK_OK;
}

static skulk_status remove_obstacle(session *session, const input *input, skulk_error *error) {
    square_obstacle *obstacle = NULL;
    TRY(find_obstacle(session, input->subject, &obstacle, error));
    TRY(world_outcome(session->world, skulk_obstacle_remove(session->world, obstacle->id), error));

    obstacle->width = 0;
    return SKULK_OK;
}

static skulk_status copy_level(const skulk_level *level, skulk_level **out, skulk_error *error) {
    skulk_bytes bytes = {0};
    TRY(skulk_level_bake(level, &bytes, error));
    skulk_status status = skulk_level_unbake(bytes.data, bytes.size, NULL, out, error);
    skulk_bytes_free(&bytes);
    return status;
}

/// The wall moves in a copy of the level, so that a failure leaves the one in play as it was.
static skulk_status move_wall(session *session, const input *input, skulk_error *error) {
    skulk_level *level = NULL;
    TRY(copy_level(session_level(session), &level, error));

    skulk_status status = skulk_level_move_wall(level, (size_t)input->subject, input->at, error);
    if (status == SKULK_OK)
        status = world_outcome(session->world, skulk_world_set_level(session->world, level), error);
    if (status != SKULK_OK) {
        skulk_level_destroy(level);
        return status;
    }

    skulk_level_destroy(session->edited_level);
    session->edited_level = level;
    return SKULK_OK;
}

static skulk_status find_agent(session *session, uint64_t serial, skulk_agent *out, skulk_error *error) {
    *out = session_agent(session, serial);
    if (!out->serial) return error_set(error, SKULK_GONE, "there is no agent #%" PRIu64, serial);
    return SKULK_OK;
}

/// Carries out an input whose subject is an agent.
static skulk_status command_agent(session *session, const input *input, skulk_error *error) {
    // An input holds only the serials of agents, and the world needs their whole ids.
    skulk_agent agent;
    skulk_value value = input->value;
    TRY(find_agent(session, input->subject, &agent, error));
    if (value.kind == SKULK_AGENT) TRY(find_agent(session, value.as.agent.serial, &value.as.agent, error));

    skulk_world *world = session->world;
    const skulk_entry damage = {skulk_string("damage"), value};
    skulk_status status;
    switch (input->kind) {
    case INPUT_WALK: status = skulk_agent_set_destination(world, agent, input->at); break;
    case INPUT_SEND: status = skulk_agent_send(world, agent, input->name, value); break;
    case INPUT_HIT: status = skulk_agent_send(world, agent, "hit", skulk_table(&damage, 1)); break;
    case INPUT_SET: status = skulk_agent_set(world, agent, input->name, value); break;
    case INPUT_GO: status = skulk_agent_go(world, agent, input->name); break;
    case INPUT_TELEPORT: status = skulk_agent_teleport(world, agent, input->at); break;
    default:
        ASSERT(input->kind == INPUT_REMOVE);
        status = skulk_agent_remove(world, agent);
        break;
    }
    return world_outcome(world, status, error);
}

skulk_status input_apply(session *session, const input *input, skulk_error *error) {
    ASSERT(session->world && input->name);
    switch (input->kind) {
    case INPUT_EDIT_FILE: recording_apply_edit(&session->recording, input); return SKULK_OK;
    case INPUT_RELOAD: reload(session); return SKULK_OK;
    case INPUT_SPAWN: return spawn_agent(session, input, error);
    case INPUT_SPAWN_PLAYER: return spawn_player(session, input, error);
    case INPUT_BUILD:
    case INPUT_ADD_OBSTACLE: return add_obstacle(session, input, error);
    case INPUT_DIG:
    case INPUT_FLOOD: return change_ground(session, input, error);
    case INPUT_MOVE_OBSTACLE: return move_obstacle(session, input, error);
    case INPUT_REMOVE_OBSTACLE: return remove_obstacle(session, input, error);
    case INPUT_MOVE_WALL: return move_wall(session, input, error);
    default: return command_agent(session, input, error);
    }
}
