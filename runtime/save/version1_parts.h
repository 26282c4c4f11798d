// What the files of the reader of version 1 share, with each other and with version 2, which kept many
// records. Each v1_read function decodes and checks one part of a save, and fails `in` if that is damaged.
#ifndef SKULK_SAVE_VERSION1_PARTS_H
#define SKULK_SAVE_VERSION1_PARTS_H

#include "save/version1.h"

/// The last of some ids that count up.
uint64_t v1_read_last_id(reader *in);
void v1_read_counters(reader *in, v1_counters *out);
void v1_read_objects(reader *in, v1_objects *out);
void v1_read_nav(reader *in, v1_nav *out);
void v1_read_crowd(reader *in, uint32_t slot_count, v1_crowd *out);
void v1_read_behaviours(reader *in, v1_list *out);
/// These two check ids against the serials and slots of `counters`.
void v1_read_agents(reader *in, const v1_counters *counters, v1_list *out);
void v1_read_messages(reader *in, const v1_counters *counters, v1_list *out);

// The parts of a body. Each fails `in` on a number that no crowd holds.

float v1_read_float(reader *in);
double v1_read_double(reader *in);
/// A finite number from 0 up.
double v1_read_magnitude(reader *in);
v1_point v1_read_position(reader *in);
v1_vector v1_read_vector(reader *in);
v1_vector v1_read_direction(reader *in);
void v1_read_prices(reader *in, v1_list *prices);
void v1_read_traits(reader *in, v1_traits *traits);
void v1_read_order(reader *in, v1_order *order);
/// `kind` is a v1_order_kind.
bool v1_order_needs_target(uint8_t kind);

// Lists.

/// Reads a list's count, and leaves `in` at its first record. No record is smaller than `least_size`.
static inline v1_list v1_begin_list(reader *in, size_t least_size) {
    uint32_t count = read_count(in, least_size);
    return (v1_list){count, *in};
}

/// Counts one record off the list, for the caller to decode. False if there is none.
static inline bool v1_take_record(v1_list *list) {
    ASSERT(!list->records.failed);
    if (list->count == 0) return false;

    list->count--;
    return true;
}

/// Fails `in` on NaN and infinity.
static inline v1_point v1_read_point(reader *in) {
    v1_point point;
    point.x = read_finite(in);
    point.y = read_finite(in);
    point.z = read_finite(in);
    return point;
}

#endif
