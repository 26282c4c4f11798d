// Sends requests to a game, and takes its replies apart.
#include "cli/remote.h"

#include "base/error.h"
#include "platform/system.h"

#include <inttypes.h>
#include <stdio.h>

// A level that keeps changing is asked for so seldom that it costs the game little.
#define LEVEL_BYTES_PER_SECOND 1e6

static const question LEVEL_QUESTION = {.topic = TOPIC_SHAPES, .parts = SKULK_PARTS_OF_LEVEL};

void remote_close(remote *remote) {
    client_close(&remote->client);
    cache_free(&remote->cache);
    name_set_free(&remote->names);
    array_free(NULL, &remote->commands.bytes);
    array_free(NULL, &remote->ids);
    array_free(NULL, &remote->positions);
    array_free(NULL, &remote->body_of_slot);
    array_free(NULL, &remote->level);
    *remote = (struct remote){.client = remote->client, .listener = remote->listener};
}

void remote_resume(remote *remote) {
    remote->awaits_reply = remote->pauses = false;
    remote->commands.bytes.count = remote->command_count = remote->owed_steps = 0;
    remote->summary.is_paused = false;
    remote->is_stale = true;
}

// Requests.

void remote_command(remote *remote, command_kind kind, uint64_t serial, const char *name, skulk_value value) {
    if (remote->command_count == MOST_COMMANDS) return;
    remote->command_count++;

    write_u8(&remote->commands, (uint8_t)kind);
    write_u64(&remote->commands, serial);
    write_text(&remote->commands, name ? name : "");
    wire_write_value(&remote->commands, value);
}

void remote_ask_for_recording(remote *remote) {
    cached_answer *answer = cache_ask(&remote->cache, (question){.topic = TOPIC_RECORDING});
    if (answer) answer->is_lasting = answer->is_wanted = true;
}

static void ask_for_level(remote *remote) {
    cached_answer *answer = cache_ask(&remote->cache, LEVEL_QUESTION);
    if (!answer) return;

    bool has_changed = remote->level_version != remote->summary.level_version;
    answer->is_lasting = true;
    answer->is_wanted |= has_changed && system_seconds() >= remote->next_level_time;
}

void remote_request(remote *remote) {
    if (!remote->client.is_admitted || remote->awaits_reply) return;
    ask_for_level(remote);

    writer out = {.failed = remote->commands.failed};
    write_u8(&out, remote->pauses);
    write_u8(&out, remote->is_timed);
    write_u32(&out, remote->owed_steps);
    write_u32(&out, remote->commands.bytes.count);
    write_raw(&out, remote->commands.bytes.items, remote->commands.bytes.count);

    uint32_t questions = write_begin_sized(&out);
    cache_write_questions(&remote->cache, &out);
    write_end_sized(&out, questions);

    connection *connection = &remote->client.connection;
    connection->is_broken |= out.failed;
    connection_send(connection, CHANNEL_WORLD, out.bytes.items, out.bytes.count);
    connection_flush(connection);
    array_free(NULL, &out.bytes);

    remote->awaits_reply = true;
    remote->commands.failed = false;
    remote->commands.bytes.count = remote->command_count = remote->owed_steps = 0;
}

// Replies. Each function gives false for a malformed reply.

static void complain(const remote *remote, const char *message) {
    if (remote->listener.complaint && message) remote->listener.complaint(remote->listener.user, message);
}

static const char *lasting_name(remote *remote, const char *name) {
    return name ? name_set_intern(&remote->names, name) : NULL;
}

static void forget_behaviours(remote *remote) {
    cache_drop_topic(&remote->cache, TOPIC_STATES);
    cache_drop_topic(&remote->cache, TOPIC_EDGES);
}

static bool take_summary(remote *remote, reader *in) {
    world_summary summary = {0};
    if (!wire_read_record(in, RECORD_WORLD, &summary, NULL) || !isfinite(summary.time)) return false;
    if (summary.up != SKULK_UP_Y && summary.up != SKULK_UP_Z) return false;

    bool is_new_world = remote->is_stale || summary.time < remote->summary.time;
    remote->summary = summary;
    remote->is_stale = false;
    if (is_new_world) {
        cache_drop_topic(&remote->cache, TOPIC_AGENT);
        forget_behaviours(remote);
        remote->level_version = ~summary.level_version;
        if (remote->listener.restarted) remote->listener.restarted(remote->listener.user);
    }

    if (summary.lost_events == 0) return true;
    char message[96];
    snprintf(message, sizeof message, "%" PRIu64 " events came too fast to be shown", summary.lost_events);
    complain(remote, message);
    return true;
}

// An agent of a crowd is seldom asked about, so its events keep it up to date.
static void apply_event(remote *remote, const skulk_event *event) {
    if (event->kind == SKULK_EVENT_RELOAD) forget_behaviours(remote);

    cached_answer *known =
        cache_find(&remote->cache, (question){.topic = TOPIC_AGENT, .serial = event->agent.serial});
    if (!known || known->status != SKULK_OK) return;
    if (event->kind == SKULK_EVENT_STATE) known->agent.view.state = lasting_name(remote, event->to);
    if (event->kind == SKULK_EVENT_REMOVED) known->status = SKULK_GONE;
}

static bool take_events(remote *remote, reader in) {
    wire_tables tables = {0};
    for (skulk_event event = {0}; wire_read_record(&in, RECORD_EVENT, &event, &tables);) {
        apply_event(remote, &event);
        if (remote->listener.event) remote->listener.event(remote->listener.user, &event);
    }
    wire_tables_free(&tables);
    return !in.failed;
}

static bool take_bodies(remote *remote, reader in) {
    size_t count = in.left / BODY_BYTES;
    remote->ids.count = remote->positions.count = 0;
    if (!array_reserve(NULL, &remote->ids, count) || !array_reserve(NULL, &remote->positions, count))
        return false;

    for (uint32_t i = 0; i < count; i++) {
        skulk_agent id = wire_read_agent(&in);
        skulk_vec position = {.x = read_f32(&in)};
        position.y = read_f32(&in);
        position.z = read_f32(&in);
        if (!vec3_is_finite(position)) continue;

        while (remote->body_of_slot.count <= id.slot)
            if (!array_push(NULL, &remote->body_of_slot, NONE)) return false;
        remote->body_of_slot.items[id.slot] = remote->ids.count;
        remote->ids.items[remote->ids.count++] = id;
        remote->positions.items[remote->positions.count++] = position;
    }
    return !in.failed;
}

bool remote_position(const remote *remote, skulk_agent agent, skulk_vec *out) {
    uint32_t index = agent.slot < remote->body_of_slot.count ? remote->body_of_slot.items[agent.slot] : NONE;
    if (index >= remote->ids.count || remote->ids.items[index].serial != agent.serial) return false;

    *out = remote->positions.items[index];
    return true;
}

static bool take_agent(remote *remote, cached_answer *answer) {
    reader in = cached_data(answer);
    skulk_agent_view *view = &answer->agent.view;
    skulk_agent_view_init(view);
    if (!wire_read_record(&in, RECORD_AGENT, &answer->agent, &answer->tables)) {
        answer->status = SKULK_BAD_DATA;
        return false;
    }

    view->tag = lasting_name(remote, view->tag);
    view->behaviour = lasting_name(remote, view->behaviour);
    view->state = lasting_name(remote, view->state);
    return true;
}

// The shapes' names point into the answer, so they are read again whenever that is replaced.
static bool take_level(remote *remote, const cached_answer *answer) {
    reader in = cached_data(answer);
    remote->level.count = 0;
    remote->has_level = true;
    remote->level_version = remote->summary.level_version;
    remote->next_level_time = system_seconds() + (double)answer->size / LEVEL_BYTES_PER_SECOND;

    for (wire_shape shape; wire_read_shape(&in, &shape);)
        if (!array_push(NULL, &remote->level, shape)) return false;
    return !in.failed;
}

static void take_recording(remote *remote, const cached_answer *answer) {
    reader in = cached_data(answer);
    if (answer->status != SKULK_OK)
        complain(remote, read_text(&in));
    else if (remote->listener.recording)
        remote->listener.recording(remote->listener.user, in.at, in.left);
}

static bool take_answer(remote *remote, cached_answer *answer, reader data) {
    bool is_level = answer == cache_find(&remote->cache, LEVEL_QUESTION);
    if (is_level) remote->level.count = 0;
    if (!cache_store(&remote->cache, answer, data)) return false;
    if (is_level) return take_level(remote, answer);

    topic topic = answer->question.topic;
    if (topic == TOPIC_RECORDING) take_recording(remote, answer);
    if (topic == TOPIC_EDGES && remote->listener.learned) remote->listener.learned(remote->listener.user);
    return topic != TOPIC_AGENT || answer->status != SKULK_OK || take_agent(remote, answer);
}

static bool take_reply(remote *remote, reader in) {
    remote->cache.reply_count++;
    if (!take_summary(remote, &in)) return false;

    for (reader refusals = read_sized(&in); refusals.left > 0 && !refusals.failed;)
        complain(remote, read_text(&refusals));
    if (!take_events(remote, read_sized(&in)) || !take_bodies(remote, read_sized(&in))) return false;

    reader answers = read_sized(&in);
    for (uint32_t i = 0; i < remote->cache.pending.count && answers.left > 0; i++)
        if (!take_answer(remote, remote->cache.pending.items[i], read_sized(&answers))) return false;
    return !in.failed && answers.left == 0;
}

skulk_status remote_receive(remote *remote, double seconds, skulk_error *error) {
    connection *connection = &remote->client.connection;
    TRY(client_poll(&remote->client, seconds, error));

    channel channel;
    reader reply;
    if (!remote->client.is_admitted || !connection_peek(connection, &channel, &reply)) return SKULK_OK;
    connection_pop(connection);

    bool is_sound = channel == CHANNEL_WORLD && remote->awaits_reply && take_reply(remote, reply);
    remote->awaits_reply = false;
    return is_sound ? SKULK_OK : error_set(error, SKULK_BAD_DATA, "the game's reply cannot be read");
}
