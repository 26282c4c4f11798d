// Writes and reads moments. One from a recording may hold any bytes at all.
#include "session/moments.h"

#include "base/bytes.h"

enum { ACTION_SIZE = 16, OBSTACLE_SIZE = 40 };

skulk_status moments_save(const session *session, skulk_bytes *out, skulk_error *error) {
    skulk_bytes save;
    TRY(world_outcome(session->world, skulk_world_save(session->world, &save), error));

    writer moment = {0};
    write_u32(&moment, session->actions.count);
    for (uint32_t i = 0; i < session->actions.count; i++) {
        write_u64(&moment, session->actions.items[i].id);
        write_f64(&moment, session->actions.items[i].due);
    }

    write_u32(&moment, session->obstacles.count);
    for (uint32_t i = 0; i < session->obstacles.count; i++) {
        write_u64(&moment, session->obstacles.items[i].id.serial);
        write_vec3(&moment, session->obstacles.items[i].centre);
        write_f64(&moment, session->obstacles.items[i].width);
    }

    // The writer's block has room to spare, which a snapshot would hold on to.
    size_t size = moment.bytes.count + save.size;
    char *data = moment.failed ? NULL : memory_take(NULL, size, 1);
    if (data) {
        memcpy(data, moment.bytes.items, moment.bytes.count);
        memcpy(data + moment.bytes.count, save.data, save.size);
    }
    array_free(NULL, &moment.bytes);
    skulk_bytes_free(&save);

    *out = (skulk_bytes){.data = data, .size = data ? size : 0};
    return data ? SKULK_OK : error_no_memory(error);
}

skulk_status moments_snapshot(const session *session, skulk_bytes *out) {
    if (session_plays_game(session)) return skulk_replay_snapshot(session->game.replay, out, NULL);
    if (!skulk_scripts_keeps_tracks(skulk_scene_scripts(session->scene))) return SKULK_UNSUPPORTED;
    return moments_save(session, out, NULL);
}

// Takes a count, and gives a reader of that many records.
static reader read_records(reader *in, size_t record_size) {
    size_t size = read_count(in, record_size) * record_size;
    return (reader){.at = read_raw(in, size), .left = size};
}

skulk_status moments_load(session *session, const void *data, size_t size, skulk_error *error) {
    reader in = {.at = data, .left = size};
    reader actions = read_records(&in, ACTION_SIZE);
    reader obstacles = read_records(&in, OBSTACLE_SIZE);
    if (in.failed) return error_set(error, SKULK_BAD_DATA, "the recording's start is damaged");

    if (!array_reserve(NULL, &session->actions, actions.left / ACTION_SIZE) ||
        !array_reserve(NULL, &session->obstacles, obstacles.left / OBSTACLE_SIZE))
        return error_no_memory(error);
    TRY(world_outcome(session->world, skulk_world_load(session->world, in.at, in.left), error));

    for (session->actions.count = 0; actions.left > 0; session->actions.count++) {
        pending_action *action = &session->actions.items[session->actions.count];
        action->id = read_u64(&actions);
        action->due = read_f64(&actions);
    }

    for (session->obstacles.count = 0; obstacles.left > 0; session->obstacles.count++) {
        square_obstacle *obstacle = &session->obstacles.items[session->obstacles.count];
        uint64_t serial = read_u64(&obstacles);
        *obstacle = (square_obstacle){0};
        skulk_world_obstacle(session->world, serial, &obstacle->id);
        obstacle->centre.x = read_f64(&obstacles);
        obstacle->centre.y = read_f64(&obstacles);
        obstacle->centre.z = read_f64(&obstacles);
        obstacle->width = read_f64(&obstacles);
    }
    return SKULK_OK;
}
