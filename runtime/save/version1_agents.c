// Reads the behaviours, agents and messages in a save of version 1.
#include "save/version1_parts.h"

static v1_id read_id(reader *in) {
    v1_id id;
    id.serial = read_u64(in);
    id.slot = read_u32(in);
    return id;
}

static const char *read_optional_name(reader *in) {
    const char *name = read_text(in);
    read_check(in, !name || *name);
    return name;
}

static const char *read_name(reader *in) {
    const char *name = read_optional_name(in);
    read_check(in, name != NULL);
    return name;
}

/// False at the end of the list.
static bool read_behaviour(reader *in, v1_behaviour *behaviour) {
    behaviour->name = read_text(in);
    if (!behaviour->name) return false;

    behaviour->has_living_agent = read_u8(in) != 0;
    return true;
}

static void read_states(reader *in, v1_agent *agent) {
    agent->state_count = read_u8(in);
    if (!read_check(in, agent->state_count <= V1_MOST_STATE_DEPTH)) return;

    for (uint32_t i = 0; i < agent->state_count; i++) {
        v1_active_state *state = &agent->states[i];
        state->name = read_optional_name(in);
        state->previous = read_optional_name(in);
        state->since = read_finite(in);
    }
}

static void read_field(reader *in, v1_field *field) {
    field->name = read_name(in);
    field->is_from_spawn = read_u8(in) != 0;
    field->value = value_scan(in);
}

static void read_agent(reader *in, v1_agent *agent) {
    agent->id = read_id(in);
    agent->flags = read_u8(in);
    agent->behaviour = read_text(in);
    agent->innermost_state = read_optional_name(in);
    agent->tag = read_optional_name(in);
    agent->target = read_id(in);
    read_states(in, agent);

    agent->fields = v1_begin_list(in, 1);
    if (!read_check(in, agent->fields.count <= V1_MOST_FIELDS)) return;
    for (uint32_t i = 0; i < agent->fields.count; i++) {
        v1_field field;
        read_field(in, &field);
    }
}

static void check_agent(reader *in, const v1_counters *counters, const v1_agent *agent) {
    read_check(in, agent->id.serial != 0 && agent->id.serial < counters->next_agent_serial);
    read_check(in, agent->target.serial < counters->next_agent_serial);

    bool exists = agent->flags & V1_AGENT_EXISTS;
    if (exists) read_check(in, agent->id.slot < counters->slot_count);
    if (agent->state_count > 0) read_check(in, exists && agent->behaviour);
}

static void read_message(reader *in, v1_message *message) {
    message->to = read_id(in);
    message->from = read_id(in);
    message->is_noise = read_u8(in) != 0;
    message->name = read_name(in);
    message->data = value_scan(in);
}

void v1_read_behaviours(reader *in, v1_list *out) {
    *out = (v1_list){0, *in};
    for (v1_behaviour behaviour; read_behaviour(in, &behaviour);) out->count++;
}

void v1_read_agents(reader *in, const v1_counters *counters, v1_list *out) {
    *out = v1_begin_list(in, 1);
    for (uint32_t i = 0; i < out->count && !in->failed; i++) {
        v1_agent agent;
        read_agent(in, &agent);
        check_agent(in, counters, &agent);
    }
}

void v1_read_messages(reader *in, const v1_counters *counters, v1_list *out) {
    *out = v1_begin_list(in, 1);
    for (uint32_t i = 0; i < out->count && !in->failed; i++) {
        v1_message message;
        read_message(in, &message);
        read_check(in, message.to.serial < counters->next_agent_serial);
        read_check(in, message.from.serial < counters->next_agent_serial);
    }
}

bool v1_next_behaviour(v1_list *list, v1_behaviour *out) {
    if (!v1_take_record(list)) return false;
    return read_behaviour(&list->records, out);
}

bool v1_next_agent(v1_list *list, v1_agent *out) {
    if (!v1_take_record(list)) return false;
    read_agent(&list->records, out);
    return true;
}

bool v1_next_field(v1_list *list, v1_field *out) {
    if (!v1_take_record(list)) return false;
    read_field(&list->records, out);
    return true;
}

bool v1_next_message(v1_list *list, v1_message *out) {
    if (!v1_take_record(list)) return false;
    read_message(&list->records, out);
    return true;
}
