// Puts each topic's question to the world, and writes down what it shows.
#include "debug/answers.h"

#include "base/error.h"

#include <skulk/query.h>
#include <skulk/record.h>

enum { MOST_LISTED_AGENTS = 1 << 20 };

void answerer_free(answerer *answerer) {
    array_free(answerer->memory, &answerer->ids);
    array_free(answerer->memory, &answerer->positions);
}

// Visitors, whose `user` is the writer.

static void write_field(void *out, const skulk_field_view *view) {
    wire_write_record(out, RECORD_FIELD, view);
}
static void write_range(void *out, const skulk_range_view *view) {
    wire_write_record(out, RECORD_RANGE, view);
}
static void write_sense(void *out, const skulk_sense_view *view) {
    wire_write_record(out, RECORD_SENSE, view);
}
static void write_state(void *out, const skulk_state_view *view) {
    wire_write_record(out, RECORD_STATE, view);
}
static void write_edge(void *out, const skulk_edge_view *view) { wire_write_record(out, RECORD_EDGE, view); }
static void write_noise(void *out, const skulk_noise_view *view) {
    wire_write_record(out, RECORD_NOISE, view);
}

static void write_timing(void *out, const skulk_timing_view *view) {
    wire_write_record(out, RECORD_TIMING, view);
}

static void write_line(void *out, const skulk_vec ends[2], const skulk_mark *mark) {
    wire_write_shape(out, ends, 2, mark);
}

static void write_triangle(void *out, const skulk_vec corners[3], const skulk_mark *mark) {
    wire_write_shape(out, corners, 3, mark);
}

// Topics.

static skulk_status write_agent_summary(skulk_world *world, skulk_agent agent, writer *out) {
    agent_summary summary = {.health = skulk_nil(), .colours = skulk_nil()};
    skulk_agent_view_init(&summary.view);
    TRY(skulk_agent_read(world, agent, &summary.view));

    // A value lasts only until the next call, unless it is a number.
    skulk_agent_get(world, agent, "health", &summary.health);
    if (isnan(skulk_value_number(summary.health, NAN))) summary.health = skulk_nil();
    skulk_agent_get(world, agent, "colours", &summary.colours);

    wire_write_record(out, RECORD_AGENT, &summary);
    return SKULK_OK;
}

static skulk_status write_field_value(skulk_world *world, skulk_agent agent, const char *name, writer *out) {
    skulk_value value;
    TRY(skulk_agent_get(world, agent, name, &value));
    wire_write_value(out, value);
    return SKULK_OK;
}

static skulk_status write_verdicts(skulk_world *world, skulk_agent agent, writer *out) {
    const skulk_verdict *verdicts;
    size_t count;
    TRY(skulk_agent_explain(world, agent, &verdicts, &count));
    for (size_t i = 0; i < count; i++) wire_write_record(out, RECORD_VERDICT, &verdicts[i]);
    return SKULK_OK;
}

// `agent` is NULL for the whole world.
static skulk_status write_shapes(skulk_world *world, const skulk_agent *agent, uint32_t parts, writer *out) {
    skulk_draw_options options;
    skulk_draw_options_init(&options);
    options.agents = agent;
    options.agent_count = agent ? 1 : 0;
    options.line = write_line;
    options.triangle = write_triangle;
    options.user = out;

    // The shapes of all agents at once could take any time.
    options.parts = agent ? parts : parts & (SKULK_PARTS_OF_LEVEL | WORLD_PARTS);
    return skulk_world_draw(world, &options);
}

static skulk_status write_agent_list(answerer *answerer, uint32_t wanted, writer *out) {
    if (wanted > MOST_LISTED_AGENTS) return SKULK_LIMIT;
    if (!array_reserve(answerer->memory, &answerer->ids, wanted)) return SKULK_NO_MEMORY;

    size_t count = 0;
    TRY(skulk_world_find(answerer->world, NULL, answerer->ids.items, wanted, &count));
    write_u32(out, (uint32_t)count);
    for (size_t i = 0; i < count && i < wanted; i++) wire_write_agent(out, answerer->ids.items[i]);
    return SKULK_OK;
}

static skulk_status write_recording(skulk_world *world, writer *out) {
    skulk_bytes recording;
    skulk_status status = skulk_world_recording(world, &recording);
    if (status != SKULK_OK) {
        write_text(out, skulk_world_error(world));
        return status;
    }

    // The rest of the reply needs room too.
    bool fits = recording.size <= LARGEST_FROM_GAME / 2;
    if (fits)
        write_raw(out, recording.data, recording.size);
    else
        write_text(out, "the recording is too large to send; have the game keep only its last \"seconds\"");
    skulk_bytes_free(&recording);
    return fits ? SKULK_OK : SKULK_LIMIT;
}

static skulk_status answer_about_agent(skulk_world *world, const question *question, writer *out) {
    skulk_agent agent;
    TRY(skulk_world_agent(world, question->serial, &agent));

    switch (question->topic) {
    case TOPIC_AGENT: return write_agent_summary(world, agent, out);
    case TOPIC_FIELD: return write_field_value(world, agent, question->name, out);
    case TOPIC_FIELDS: return skulk_inspect_fields(world, agent, write_field, out);
    case TOPIC_VERDICTS: return write_verdicts(world, agent, out);
    case TOPIC_RANGES: return skulk_inspect_ranges(world, agent, write_range, out);
    case TOPIC_SENSES: return skulk_inspect_senses(world, agent, write_sense, out);
    default: return write_shapes(world, &agent, question->parts, out);
    }
}

static skulk_status answer(answerer *answerer, const question *question, writer *out) {
    skulk_world *world = answerer->world;
    if (question->topic == TOPIC_SHAPES && question->serial == 0)
        return write_shapes(world, NULL, question->parts, out);

    switch (question->topic) {
    case TOPIC_STATES: return skulk_inspect_states(world, question->name, write_state, out);
    case TOPIC_EDGES: return skulk_inspect_edges(world, question->name, write_edge, out);
    case TOPIC_AGENTS: return write_agent_list(answerer, question->parts, out);
    case TOPIC_NOISES: return skulk_inspect_noises(world, write_noise, out);
    case TOPIC_TIMINGS: return skulk_inspect_timings(world, write_timing, out);
    case TOPIC_RECORDING: return write_recording(world, out);
    default: return answer_about_agent(world, question, out);
    }
}

void answer_write(answerer *answerer, const question *question, writer *out) {
    uint32_t start = write_begin_sized(out);
    write_u8(out, SKULK_OK);
    skulk_status status = answer(answerer, question, out);
    if (!out->failed) out->bytes.items[start] = (uint8_t)status;
    write_end_sized(out, start);
}

// Bodies. Each reply has all of them, so they are written without a call for each number.

static uint8_t *put_u32(uint8_t *at, uint32_t value) {
    at[0] = (uint8_t)value;
    at[1] = (uint8_t)(value >> 8);
    at[2] = (uint8_t)(value >> 16);
    at[3] = (uint8_t)(value >> 24);
    return at + 4;
}

static uint8_t *put_f32(uint8_t *at, double value) {
    float single = (float)value;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return put_u32(at, bits);
}

// Gives how many there are; 0 if memory runs out.
static size_t list_bodies(answerer *answerer) {
    for (;;) {
        size_t room = answerer->ids.capacity < answerer->positions.capacity ? answerer->ids.capacity
                                                                            : answerer->positions.capacity;
        size_t count = 0;
        skulk_world_positions(answerer->world, answerer->ids.items, answerer->positions.items, room, &count);
        if (count <= room) return count;

        bool has_grown = array_reserve(answerer->memory, &answerer->ids, count) &&
                         array_reserve(answerer->memory, &answerer->positions, count);
        if (!has_grown) return 0;
    }
}

void answer_write_bodies(answerer *answerer, writer *out) {
    size_t count = list_bodies(answerer);
    answerer->body_count = count;
    write_u32(out, (uint32_t)(count * BODY_BYTES));
    if (!array_reserve(out->memory, &out->bytes, out->bytes.count + count * BODY_BYTES)) out->failed = true;
    if (out->failed) return;

    uint8_t *at = out->bytes.items + out->bytes.count;
    for (size_t i = 0; i < count; i++) {
        skulk_agent id = answerer->ids.items[i];
        skulk_vec position = answerer->positions.items[i];
        at = put_u32(put_u32(at, (uint32_t)id.serial), (uint32_t)(id.serial >> 32));
        at = put_u32(at, id.slot);
        at = put_f32(put_f32(put_f32(at, position.x), position.y), position.z);
    }
    out->bytes.count += (uint32_t)(count * BODY_BYTES);
}
