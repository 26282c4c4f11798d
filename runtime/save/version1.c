// Reads a save of version 1, part by part. version1.h has the format.
#include "save/file.h"
#include "save/version1_parts.h"

// Serials and times past these are no game's, and would overflow or lose a step's worth of precision.
static const uint64_t LARGEST_SERIAL = UINT64_MAX / 4;
static const double LATEST_TIME = 1e12;
static const double LARGEST_TIME_ERROR = 1e-3;

static bool is_next_serial(uint64_t serial) { return serial > 0 && serial <= LARGEST_SERIAL; }

static void read_counters(reader *in, v1_save *save) {
    save->time = read_finite(in);
    save->time_error = read_finite(in);
    save->random_state = read_u64(in);
    save->next_agent_serial = read_u64(in);
    save->next_obstacle_serial = read_u64(in);
    save->slot_count = read_u32(in);

    read_check(in, save->time >= 0 && save->time <= LATEST_TIME);
    read_check(in, fabs(save->time_error) < LARGEST_TIME_ERROR);
    read_check(in, is_next_serial(save->next_agent_serial) && is_next_serial(save->next_obstacle_serial));
    read_check(in, save->slot_count <= V1_MOST_SLOTS);
}

static void read_objects(reader *in, v1_save *save) {
    save->object_count = read_count(in, 1);
    save->object_bytes_size = read_count(in, 1);
    save->object_bytes = read_raw(in, save->object_bytes_size);
}

skulk_status v1_read_save(reader *in, v1_save *out, skulk_error *error) {
    *out = (v1_save){0};
    out->level_fingerprint = read_u64(in);
    out->seed = read_u64(in);
    out->last_action_id = read_u64(in);
    read_check(in, out->last_action_id < LARGEST_SERIAL);
    v1_read_behaviours(in, &out->behaviours);
    read_counters(in, out);
    read_objects(in, out);
    if (in->failed) return error_damaged_save(error);

    v1_read_nav(in, &out->nav);
    if (in->failed) return error_damaged_nav(error);

    v1_read_crowd(in, out->slot_count, &out->crowd);
    if (in->failed) return error_damaged_bodies(error);

    v1_read_agents(in, out, &out->agents);
    v1_read_messages(in, out, &out->messages);
    if (in->failed || in->left > 0) return error_damaged_save(error);
    return SKULK_OK;
}
