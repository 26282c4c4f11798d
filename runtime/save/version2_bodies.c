// Reads the bodies in a save of version 2.
#include "save/version2_parts.h"

/// No body is stored in fewer bytes.
enum { LEAST_BODY_SIZE = 100 };

static void read_crossing(reader *in, v2_body *body) {
    body->crossing = read_u8(in);
    read_check(in, body->crossing <= V2_CROSSING_PLAYED);

    body->link = V1_NONE;
    if (body->crossing == V2_CROSSING_NONE) return;
    body->link = read_u32(in);
    body->link_end = v1_read_position(in);
}

static void read_body(reader *list, v2_body *body) {
    reader record = read_sized(list);
    reader *in = &record;

    *body = (v2_body){.slot = read_u32(in)};
    v1_read_traits(in, &body->traits);
    v1_read_order(in, &body->order);
    body->flags = read_u8(in);

    body->position = v1_read_position(in);
    body->velocity = v1_read_vector(in);
    body->vertical_velocity = v1_read_float(in);
    body->facing = v1_read_direction(in);
    body->turn_to = v1_read_direction(in);

    if (body->traits.flags & V1_TRAIT_DRIVEN) body->driven_time = v1_read_double(in);
    read_crossing(in, body);
    read_check(list, !record.failed);
}

void v2_read_crowd(reader *in, uint32_t slot_count, v2_crowd *out) {
    out->random_state = read_u64(in);
    out->time = v1_read_double(in);
    read_check(in, out->time >= 0);

    out->bodies = (v2_body_list){v1_begin_list(in, LEAST_BODY_SIZE), .is_version1 = false};
    for (uint32_t i = 0; i < out->bodies.records.count && !in->failed; i++) {
        v2_body body;
        read_body(in, &body);
        read_check(in, body.slot < slot_count);
        if (v1_order_needs_target(body.order.kind)) read_check(in, body.order.target != V1_NONE);
        if (body.crossing == V2_CROSSING_PLAYED) read_check(in, body.link != V1_NONE);
    }
}

bool v2_next_body(v2_body_list *list, v2_body *out) {
    if (list->is_version1) {
        v1_body old;
        if (!v1_next_body(&list->records, &old)) return false;
        *out = v2_body_from_version1(&old);
        return true;
    }

    if (!v1_take_record(&list->records)) return false;
    read_body(&list->records.records, out);
    return true;
}
