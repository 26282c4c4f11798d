// What each input does to the world. One that fails changes nothing.
#include "session/session.h"

#include "base/maths.h"

#include <inttypes.h>
#include <string.h>

enum { HERO_RADII_PER_SECOND = 20 };

skulk_agent session_agent(session *play, uint64_t serial) {
    skulk_agent agent;
    skulk_world_agent(play->world, serial, &agent);
    return agent;
}

const skulk_level *session_level(const session *play) {
    return play->edited ? play->edited : skulk_scene_level(play->scene);
}

static void reload(session *play) {
    uintptr_t before = (uintptr_t)skulk_scene_level(play->scene);
    bool is_good = skulk_scripts_reload(skulk_scene_scripts(play->scene)) == SKULK_OK;
    if (play->listener.reloaded)
        play->listener.reloaded(play->listener.user, is_good ? NULL : skulk_world_error(play->world));
    if ((uintptr_t)skulk_scene_level(play->scene) == before) return;
    skulk_level_destroy(play->edited);
    play->edited = NULL;
}

/// Gives the newcomer the tag and fields that the scene gave the first of its kind, such as waypoints.
static skulk_status spawn_another(session *play, const input *item) {
    const skulk_level *level = skulk_scene_level(play->scene);
    size_t listed = skulk_scene_spawn_count(play->scene);
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    for (size_t i = 0; i < listed + skulk_level_spawn_count(level); i++) {
        const skulk_spawn *model =
            i < listed ? skulk_scene_spawn(play->scene, i) : skulk_level_spawn(level, i - listed);
        if (!model->behaviour || strcmp(model->behaviour, item->name) != 0) continue;
        spawn = *model;
        break;
    }
    spawn.behaviour = item->name;
    spawn.at = item->at;
    return skulk_agent_spawn(play->world, &spawn, NULL);
}

static skulk_status spawn_hero(session *play, const input *item) {
    const skulk_entry fields[] = {
        {skulk_string("radius"), item->value},
        {skulk_string("speed"), skulk_number(HERO_RADII_PER_SECOND * skulk_value_number(item->value, 0))}};
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.at = item->at;
    spawn.tag = "Player";
    spawn.fields = fields;
    spawn.field_count = COUNT_OF(fields);
    return skulk_agent_spawn(play->world, &spawn, NULL);
}

static skulk_shape square(const session *play, skulk_vec centre, double width, skulk_vec corners[4]) {
    skulk_up up = skulk_world_up(play->world);
    for (int i = 0; i < 4; i++) {
        skulk_vec corner = swap_axes(up, centre);
        corner.x += (i == 1 || i == 2 ? width : -width) / 2;
        corner.y += (i >= 2 ? width : -width) / 2;
        corners[i] = swap_axes(up, corner);
    }
    return (skulk_shape){corners, 4};
}

static skulk_status add_block(session *play, const input *item, skulk_error *error) {
    skulk_vec corners[4];
    block added = {.at = item->at, .width = skulk_value_number(item->value, 1)};
    if (!array_reserve(NULL, &play->blocks, play->blocks.count + 1)) return error_no_memory(error);
    skulk_shape shape = square(play, added.at, added.width, corners);
    TRY(world_outcome(play->world, skulk_obstacle_add(play->world, shape, &added.id), error));
    play->blocks.items[play->blocks.count++] = added;
    return SKULK_OK;
}

static skulk_status change_block(session *play, const input *item, skulk_error *error) {
    if (item->subject >= play->blocks.count) return error_set(error, SKULK_GONE, "there is no such obstacle");
    block *changed = &play->blocks.items[item->subject];
    if (item->kind == INPUT_UNBLOCK) {
        TRY(world_outcome(play->world, skulk_obstacle_remove(play->world, changed->id), error));
        changed->width = 0;
        return SKULK_OK;
    }
    skulk_vec corners[4];
    skulk_shape shape = square(play, item->at, changed->width, corners);
    TRY(world_outcome(play->world, skulk_obstacle_move(play->world, changed->id, shape), error));
    changed->at = item->at;
    return SKULK_OK;
}

static skulk_status copy_level(const skulk_level *level, skulk_level **out, skulk_error *error) {
    skulk_bytes bytes = {0};
    TRY(skulk_level_bake(level, &bytes, error));
    skulk_status status = skulk_level_unbake(bytes.data, bytes.size, NULL, out, error);
    skulk_bytes_free(&bytes);
    return status;
}

static skulk_status move_wall(session *play, const input *item, skulk_error *error) {
    skulk_level *level = NULL;
    TRY(copy_level(session_level(play), &level, error));
    skulk_status status = skulk_level_move_wall(level, (size_t)item->subject, item->at, error);
    if (status == SKULK_OK)
        status = world_outcome(play->world, skulk_world_set_level(play->world, level), error);
    skulk_level_destroy(status == SKULK_OK ? play->edited : level);
    if (status == SKULK_OK) play->edited = level;
    return status;
}

static skulk_status command_agent(skulk_world *world, skulk_agent agent, const input *item) {
    const skulk_entry damage = {skulk_string("damage"), item->value};
    switch (item->kind) {
    case INPUT_WALK: return skulk_agent_set_destination(world, agent, item->at);
    case INPUT_SEND: return skulk_agent_send(world, agent, item->name, item->value);
    case INPUT_HIT: return skulk_agent_send(world, agent, "hit", skulk_table(&damage, 1));
    case INPUT_SET: return skulk_agent_set(world, agent, item->name, item->value);
    case INPUT_GO: return skulk_agent_go(world, agent, item->name);
    case INPUT_TELEPORT: return skulk_agent_teleport(world, agent, item->at);
    default: return skulk_agent_remove(world, agent);
    }
}

static skulk_status resolve(session *play, uint64_t serial, skulk_agent *out, skulk_error *error) {
    *out = session_agent(play, serial);
    if (!out->serial) return error_set(error, SKULK_GONE, "there is no agent #%" PRIu64, serial);
    return SKULK_OK;
}

skulk_status session_apply(session *play, const input *item, skulk_error *error) {
    switch (item->kind) {
    case INPUT_FILE:
        play->tape.files.items[item->subject].current = (size_t)item->value.as.integer;
        return SKULK_OK;
    case INPUT_RELOAD: reload(play); return SKULK_OK;
    case INPUT_SPAWN: return world_outcome(play->world, spawn_another(play, item), error);
    case INPUT_HERO: return world_outcome(play->world, spawn_hero(play, item), error);
    case INPUT_BLOCK: return add_block(play, item, error);
    case INPUT_PUSH:
    case INPUT_UNBLOCK: return change_block(play, item, error);
    case INPUT_WALL: return move_wall(play, item, error);
    default: break;
    }
    input resolved = *item;
    skulk_agent agent;
    TRY(resolve(play, item->subject, &agent, error));
    if (item->value.kind == SKULK_AGENT)
        TRY(resolve(play, item->value.as.agent.serial, &resolved.value.as.agent, error));
    return world_outcome(play->world, command_agent(play->world, agent, &resolved), error);
}
