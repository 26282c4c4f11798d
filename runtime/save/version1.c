// Reads a save of version 1, part by part. version1.h has the format.
#include "save/file.h"
#include "save/version1_parts.h"

// Serials and times past these are no game's, and would overflow or lose a step's worth of precision.
static const uint64_t LARGEST_SERIAL = UINT64_MAX / 4;
static const double LATEST_TIME = 1e12;
static const double LARGEST_TIME_ERROR = 1e-3;

static bool is_next_serial(uint64_t serial) { return serial > 0 && serial <= LARGEST_SERIAL; }

uint64_t v1_read_last_id(reader *in) {
    uint64_t id = read_u64(in);
    read_check(in, id < LARGEST_SERIAL);
    return id;
}

void v1_read_counters(reader *in, v1_counters *out) {
    out->time = read_finite(in);
    out->time_error = read_finite(in);
    out->random_state = read_u64(in);
    out->next_agent_serial = read_u64(in);
    out->next_obstacle_serial = read_u64(in);
    out->slot_count = read_u32(in);

    read_check(in, out->time >= 0 && out->time <= LATEST_TIME);
    read_check(in, fabs(out->time_error) < LARGEST_TIME_ERROR);
    read_check(in, is_next_serial(out->next_agent_serial) && is_next_serial(out->next_obstacle_serial));
    read_check(in, out->slot_count <= V1_MOST_SLOTS);
}

void v1_read_objects(reader *in, v1_objects *out) {
    out->count = read_count(in, 1);
    out->size = read_count(in, 1);
    out->bytes = read_raw(in, out->size);
}

skulk_status v1_read_save(reader *in, v1_save *out, skulk_error *error) {
    *out = (v1_save){0};
    out->level_fingerprint = read_u64(in);
    out->seed = read_u64(in);
    out->last_action_id = v1_read_last_id(in);
    v1_read_behaviours(in, &out->behaviours);
    v1_read_counters(in, &out->counters);
    v1_read_objects(in, &out->objects);
    if (in->failed) return error_damaged_save(error);

    v1_read_nav(in, &out->nav);
    if (in->failed) return error_damaged_nav(error);

    v1_read_crowd(in, out->counters.slot_count, &out->crowd);
    if (in->failed) return error_damaged_bodies(error);

    v1_read_agents(in, &out->counters, &out->agents);
    v1_read_messages(in, &out->counters, &out->messages);
    if (in->failed || in->left > 0) return error_damaged_save(error);
    return SKULK_OK;
}
