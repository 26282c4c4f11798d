// Writes and reads values, records and shapes.
#include "debug/wire.h"

// A value's size counts each entry of a table as ENTRY_BYTES, and each byte of a string.
enum { LARGEST_VALUE = 1 << 14, ENTRY_BYTES = 16, DEEPEST_VALUE = 32, LEAST_ENTRY_BYTES = 2 };

void wire_tables_free(wire_tables *tables) {
    for (uint32_t i = 0; i < tables->blocks.count; i++) memory_free(tables->memory, tables->blocks.items[i]);
    array_free(tables->memory, &tables->blocks);
}

void wire_write_agent(writer *out, skulk_agent agent) {
    write_u64(out, agent.serial);
    write_u32(out, agent.slot);
}

skulk_agent wire_read_agent(reader *in) {
    enum { MOST_SLOTS = 1 << 20 };
    skulk_agent agent = {.serial = read_u64(in)};
    agent.slot = read_u32(in);

    // A removed agent may have any slot, but a reader keeps tables by slot.
    if (agent.slot >= MOST_SLOTS) agent.slot = 0;
    return agent;
}

void question_write(writer *out, const question *question) {
    write_u8(out, (uint8_t)question->topic);
    write_u64(out, question->serial);
    write_u32(out, question->parts);
    write_text(out, question->name ? question->name : "");
}

bool question_read(reader *in, question *question) {
    uint8_t topic = read_u8(in);
    question->topic = (enum topic)topic;
    question->serial = read_u64(in);
    question->parts = read_u32(in);
    question->name = read_text(in);
    return read_check(in, topic < TOPIC_COUNT && question->name);
}

// Values.

// Takes the value's size from `room`. False as soon as that runs out.
static bool value_fits(skulk_value value, size_t *room) {
    size_t size = value.kind == SKULK_STRING  ? value.as.string.length
                  : value.kind == SKULK_TABLE ? value.as.table.count * ENTRY_BYTES
                                              : 0;
    if (size > *room) return false;
    *room -= size;

    for (size_t i = 0; value.kind == SKULK_TABLE && i < value.as.table.count; i++) {
        const skulk_entry *entry = &value.as.table.entries[i];
        if (!value_fits(entry->key, room) || !value_fits(entry->value, room)) return false;
    }
    return true;
}

static void write_whole_value(writer *out, skulk_value value) {
    write_u8(out, (uint8_t)value.kind);
    switch (value.kind) {
    case SKULK_BOOLEAN: write_u8(out, value.as.boolean); break;
    case SKULK_INTEGER: write_u64(out, (uint64_t)value.as.integer); break;
    case SKULK_NUMBER: write_f64(out, value.as.number); break;
    case SKULK_POINT: write_vec3(out, value.as.point); break;
    case SKULK_AGENT: wire_write_agent(out, value.as.agent); break;
    case SKULK_STRING:
        write_u32(out, (uint32_t)value.as.string.length);
        write_raw(out, value.as.string.text, value.as.string.length);
        write_u8(out, 0);
        break;
    case SKULK_TABLE:
        write_u32(out, (uint32_t)value.as.table.count);
        for (size_t i = 0; i < value.as.table.count; i++) {
            write_whole_value(out, value.as.table.entries[i].key);
            write_whole_value(out, value.as.table.entries[i].value);
        }
        break;
    default: break;
    }
}

void wire_write_value(writer *out, skulk_value value) {
    size_t room = LARGEST_VALUE;
    write_whole_value(out, value_fits(value, &room) ? value : (skulk_value){.kind = SKULK_OBJECT});
}

static skulk_value read_value(reader *in, wire_tables *tables, int depth);

static skulk_value read_string(reader *in) {
    skulk_value value = {.kind = SKULK_STRING};
    value.as.string.length = read_u32(in);
    value.as.string.text = read_raw(in, value.as.string.length);
    read_check(in, read_u8(in) == 0);
    return value;
}

static skulk_value read_table(reader *in, wire_tables *tables, int depth) {
    uint32_t count = read_count(in, LEAST_ENTRY_BYTES);
    if (!read_check(in, depth < DEEPEST_VALUE && count <= LARGEST_VALUE / ENTRY_BYTES)) return skulk_nil();

    skulk_entry *entries = memory_take(tables->memory, count, sizeof *entries);
    if (!entries || !array_push(tables->memory, &tables->blocks, entries)) {
        in->failed = true;
        memory_free(tables->memory, entries);
        return skulk_nil();
    }

    for (uint32_t i = 0; i < count; i++) {
        entries[i].key = read_value(in, tables, depth + 1);
        entries[i].value = read_value(in, tables, depth + 1);
    }
    return skulk_table(entries, count);
}

static skulk_value read_value(reader *in, wire_tables *tables, int depth) {
    switch (read_u8(in)) {
    case SKULK_NIL: return skulk_nil();
    case SKULK_BOOLEAN: return skulk_boolean(read_u8(in) != 0);
    case SKULK_INTEGER: return skulk_integer((int64_t)read_u64(in));
    case SKULK_NUMBER: return skulk_number(read_f64(in));
    case SKULK_POINT: return skulk_point(read_vec3(in));
    case SKULK_AGENT: return skulk_agent_value(wire_read_agent(in));
    case SKULK_STRING: return read_string(in);
    case SKULK_TABLE: return read_table(in, tables, depth);
    default: return (skulk_value){.kind = SKULK_OBJECT};
    }
}

skulk_value wire_read_value(reader *in, wire_tables *tables) {
    skulk_value value = read_value(in, tables, 0);
    return in->failed ? skulk_nil() : value;
}

// Records.

typedef enum member_type {
    MEMBER_END,
    MEMBER_BOOL,
    MEMBER_U32, // Also an enum.
    MEMBER_U64,
    MEMBER_NUMBER,
    MEMBER_VEC,
    MEMBER_AGENT,
    MEMBER_TEXT, // Never NULL.
    MEMBER_TEXT_OR_NULL,
    MEMBER_VALUE
} member_type;

typedef struct member {
    member_type type;
    size_t offset;
} member;

_Static_assert(sizeof(skulk_up) == sizeof(uint32_t), "an enum crosses as a u32");

enum { MOST_MEMBERS = 20 };

#define WORLD(type, name) \
    { MEMBER_##type, offsetof(world_summary, name) }
#define AGENT(type, name) \
    { MEMBER_##type, offsetof(agent_summary, name) }
#define EVENT(type, name) \
    { MEMBER_##type, offsetof(skulk_event, name) }
#define VERDICT(type, name) \
    { MEMBER_##type, offsetof(skulk_verdict, name) }
#define VIEW(view, type, name) \
    { MEMBER_##type, offsetof(skulk_##view##_view, name) }

static const member RECORDS[][MOST_MEMBERS] = {
    [RECORD_WORLD] = {WORLD(NUMBER, time), WORLD(U32, up), WORLD(VEC, low), WORLD(VEC, high),
                      WORLD(U64, level_version), WORLD(U64, lost_events), WORLD(BOOL, is_paused)},
    [RECORD_AGENT] = {AGENT(AGENT, view.id), AGENT(TEXT_OR_NULL, view.tag),
                      AGENT(TEXT_OR_NULL, view.behaviour), AGENT(TEXT_OR_NULL, view.state),
                      AGENT(NUMBER, view.state_time), AGENT(AGENT, view.target), AGENT(VEC, view.position),
                      AGENT(VEC, view.velocity), AGENT(VEC, view.facing), AGENT(NUMBER, view.radius),
                      AGENT(BOOL, view.exists), AGENT(BOOL, view.has_body), AGENT(BOOL, view.is_final),
                      AGENT(BOOL, view.is_faulted), AGENT(BOOL, view.is_moving), AGENT(BOOL, view.has_claim),
                      AGENT(VALUE, health), AGENT(VALUE, colours)},
    [RECORD_EVENT] = {EVENT(U32, kind), EVENT(BOOL, has_position), EVENT(NUMBER, time), EVENT(AGENT, agent),
                      EVENT(TEXT_OR_NULL, tag), EVENT(VEC, position), EVENT(TEXT_OR_NULL, from),
                      EVENT(TEXT_OR_NULL, to), EVENT(TEXT, name), EVENT(VALUE, data), EVENT(AGENT, sender),
                      EVENT(U64, action), EVENT(TEXT, message)},
    [RECORD_FIELD] = {VIEW(field, TEXT, name), VIEW(field, VALUE, value), VIEW(field, U32, origin)},
    [RECORD_VERDICT] = {VERDICT(TEXT, text), VERDICT(TEXT, why), VERDICT(TEXT, where), VERDICT(TEXT, state),
                        VERDICT(TEXT_OR_NULL, go), VERDICT(U32, depth), VERDICT(BOOL, holds),
                        VERDICT(BOOL, is_known)},
    [RECORD_RANGE] = {VIEW(range, U32, kind), VIEW(range, NUMBER, radius), VIEW(range, TEXT_OR_NULL, field),
                      VIEW(range, TEXT_OR_NULL, go)},
    [RECORD_SENSE] = {VIEW(sense, TEXT, name), VIEW(sense, NUMBER, sight), VIEW(sense, NUMBER, fov),
                      VIEW(sense, NUMBER, awareness)},
    [RECORD_STATE] = {VIEW(state, TEXT, name), VIEW(state, TEXT_OR_NULL, parent),
                      VIEW(state, TEXT_OR_NULL, start), VIEW(state, TEXT, where), VIEW(state, U32, depth),
                      VIEW(state, BOOL, is_final)},
    [RECORD_EDGE] = {VIEW(edge, TEXT_OR_NULL, from), VIEW(edge, TEXT_OR_NULL, to), VIEW(edge, TEXT, label),
                     VIEW(edge, TEXT, where), VIEW(edge, BOOL, is_rule)},
    [RECORD_NOISE] = {VIEW(noise, TEXT, name), VIEW(noise, VEC, position), VIEW(noise, NUMBER, radius),
                      VIEW(noise, NUMBER, age), VIEW(noise, BOOL, by_path)},
    [RECORD_TIMING] = {VIEW(timing, TEXT, name), VIEW(timing, BOOL, is_behaviour),
                       VIEW(timing, NUMBER, seconds), VIEW(timing, U64, count)},
};

static void write_member(writer *out, member_type type, const void *at) {
    switch (type) {
    case MEMBER_BOOL: write_u8(out, *(const bool *)at); break;
    case MEMBER_U32: write_u32(out, *(const uint32_t *)at); break;
    case MEMBER_U64: write_u64(out, *(const uint64_t *)at); break;
    case MEMBER_NUMBER: write_f64(out, *(const double *)at); break;
    case MEMBER_VEC: write_vec3(out, *(const skulk_vec *)at); break;
    case MEMBER_AGENT: wire_write_agent(out, *(const skulk_agent *)at); break;
    case MEMBER_TEXT:
    case MEMBER_TEXT_OR_NULL: write_text(out, *(const char *const *)at); break;
    case MEMBER_VALUE: wire_write_value(out, *(const skulk_value *)at); break;
    case MEMBER_END: break;
    }
}

static const char *text_or_empty(const char *text) { return text ? text : ""; }

static void read_member(reader *in, member_type type, void *at, wire_tables *tables) {
    switch (type) {
    case MEMBER_BOOL: *(bool *)at = read_u8(in) != 0; break;
    case MEMBER_U32: *(uint32_t *)at = read_u32(in); break;
    case MEMBER_U64: *(uint64_t *)at = read_u64(in); break;
    case MEMBER_NUMBER: *(double *)at = read_f64(in); break;
    case MEMBER_VEC: *(skulk_vec *)at = read_vec3(in); break;
    case MEMBER_AGENT: *(skulk_agent *)at = wire_read_agent(in); break;
    case MEMBER_TEXT: *(const char **)at = text_or_empty(read_text(in)); break;
    case MEMBER_TEXT_OR_NULL: *(const char **)at = read_text(in); break;
    case MEMBER_VALUE: *(skulk_value *)at = wire_read_value(in, tables); break;
    case MEMBER_END: break;
    }
}

void wire_write_record(writer *out, record_kind kind, const void *record) {
    for (const member *member = RECORDS[kind]; member->type != MEMBER_END; member++)
        write_member(out, member->type, (const char *)record + member->offset);
}

bool wire_read_record(reader *in, record_kind kind, void *record, wire_tables *tables) {
    if (in->left == 0) return false;

    for (const member *member = RECORDS[kind]; member->type != MEMBER_END; member++)
        read_member(in, member->type, (char *)record + member->offset, tables);
    return !in->failed;
}

// Shapes. There are many, and they are only looked at, so their corners go in single precision.

void wire_write_shape(writer *out, const skulk_vec *corners, uint32_t corner_count, const skulk_mark *mark) {
    write_u8(out, (uint8_t)corner_count);
    write_u32(out, mark->part);
    write_u32(out, mark->colour);
    wire_write_agent(out, mark->agent);
    write_text(out, mark->name);

    for (uint32_t i = 0; i < corner_count; i++) {
        write_f32(out, (float)corners[i].x);
        write_f32(out, (float)corners[i].y);
        write_f32(out, (float)corners[i].z);
    }
}

bool wire_read_shape(reader *in, wire_shape *shape) {
    if (in->left == 0) return false;

    shape->corner_count = read_u8(in);
    shape->mark.part = (skulk_part)read_u32(in);
    shape->mark.colour = read_u32(in);
    shape->mark.agent = wire_read_agent(in);
    shape->mark.name = read_text(in);
    if (!read_check(in, shape->corner_count == 2 || shape->corner_count == 3)) return false;

    for (uint32_t i = 0; i < shape->corner_count; i++) {
        shape->corners[i].x = read_f32(in);
        shape->corners[i].y = read_f32(in);
        shape->corners[i].z = read_f32(in);
        read_check(in, vec3_is_finite(shape->corners[i]));
    }
    return !in->failed;
}
