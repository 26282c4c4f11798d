// Checks and restores memories, tellings and noises. perception.h has the format.
#include "base/value.h"
#include "brain/agents.h"
#include "brain/internal.h"
#include "brain/values.h"
#include "save/archive_snapshot.h"
#include "save/file.h"
#include "save/members.h"
#include "save/perception.h"

// No record of any list is smaller.
enum { LEAST_RECORD_SIZE = 1 };

// No field has done more work than this, which leaves room to add to it.
#define MOST_SAVED_WORK (UINT64_MAX / 4)

static skulk_agent read_id(const brain *brain, reader *in) {
    uint64_t serial = read_u64(in);
    uint32_t slot = read_u32(in);
    read_check(in, serial < brain->sim.agent_ids.next_serial);
    return serial != 0 ? agents_make_id(brain, serial, slot) : (skulk_agent){0};
}

// Fails `in`, and may give NULL, unless the id is that of an agent that exists.
static agent *read_agent(const brain *brain, reader *in) {
    agent *agent = agents_find(brain, read_id(brain, in));
    read_check(in, agent && agent->exists);
    return agent;
}

// Senses.

// Its `sense` is NONE if no behaviour has ever had one of that name.
static sense_memory read_memory(const brain *brain, reader *in) {
    const char *sense = read_text(in);
    const agent *subject = read_agent(brain, in);

    sense_memory memory = {.sense = sense ? names_find(&brain->names, sense) : NONE};
    memory.serial = subject ? subject->serial : 0;
    memory.slot = subject ? subject->slot : 0;
    memory.awareness = read_between(in, 0, 1);
    memory.time = read_finite(in);
    memory.position = read_vec3(in);
    memory.velocity = read_vec3(in);

    uint8_t by = read_u8(in);
    if (read_check(in, sense && by <= SKULK_BY_TOLD && memory.time <= brain->sim.time)) memory.by = by;
    return memory;
}

static skulk_status restore_memory(brain *brain, reader *in) {
    agent *agent = read_agent(brain, in);
    sense_memory saved = read_memory(brain, in);
    saved.fill_rate = read_finite(in);
    TRY(check_section(brain, in, agent && agent_has_behaviour(agent) && saved.fill_rate >= 0));

    // The script may have lost the sense since.
    if (!sense_list_find(&agent_behaviour(brain, agent)->senses, saved.sense)) return SKULK_OK;

    sense_memory *memory = memories_obtain(brain, agent, saved.sense, agent_in_slot(brain, saved.slot));
    if (!memory) return error_no_memory(brain->error);
    *memory = saved;
    return SKULK_OK;
}

static bool is_name_of_a_sense(const brain *brain, uint32_t name) {
    for (uint32_t i = 0; i < brain->behaviours.count; i++)
        if (sense_list_find(&brain->behaviours.items[i]->senses, name)) return true;
    return false;
}

static skulk_status restore_telling(brain *brain, reader *in) {
    telling telling = {.memory = read_memory(brain, in)};
    telling.teller = read_id(brain, in);
    const char *tag = read_text(in);
    telling.listener = read_id(brain, in);
    telling.centre = read_vec3(in);
    telling.radius = read_f64(in);
    TRY(check_section(brain, in, telling.radius >= 0 && (!tag || *tag)));

    return is_name_of_a_sense(brain, telling.memory.sense) ? tellings_add(brain, &telling, tag) : SKULK_OK;
}

skulk_status restore_senses(brain *brain, reader in) {
    if (in.left == 0) return SKULK_OK;

    for (uint32_t left = read_count(&in, LEAST_RECORD_SIZE); left > 0; left--)
        TRY(restore_memory(brain, &in));
    for (uint32_t left = read_count(&in, LEAST_RECORD_SIZE); left > 0; left--)
        TRY(restore_telling(brain, &in));
    return check_section(brain, &in, true);
}

// Hearing.

typedef struct noise_reader {
    brain *brain;
    reader in;
    noise *last; // The one that was read last, which it holds.
} noise_reader;

// Leaves the noise in `last`.
static skulk_status read_noise(noise_reader *reader) {
    brain *brain = reader->brain;
    struct reader *in = &reader->in;
    if (read_u8(in) == 0) return check_section(brain, in, reader->last != NULL);

    const char *name = read_text(in);
    noise draft = {.position = read_vec3(in)};
    draft.radius = read_finite(in);
    draft.from = read_id(brain, in);
    if (!value_read(brain->memory, in, brain->sim.agent_ids.stamp, &draft.data))
        return error_no_memory(brain->error);

    noise_release(brain, reader->last);
    reader->last = NULL;
    skulk_status status =
        check_section(brain, in, name && *name && draft.radius >= 0 && draft.data.kind != SKULK_OBJECT);
    if (status == SKULK_OK) status = noise_create(brain, &draft, name, &reader->last);
    value_free(brain->memory, &draft.data);
    return status;
}

static skulk_status restore_mail(noise_reader *reader) {
    brain *brain = reader->brain;
    struct reader *in = &reader->in;
    message *message = brain->sim.outbox_first;
    uint32_t index = 0;

    for (uint32_t left = read_count(in, LEAST_RECORD_SIZE); left > 0; left--) {
        uint32_t wanted = read_u32(in);
        for (; message && index < wanted; index++) message = message->next;
        double loudness = read_between(in, 0, 1);
        TRY(read_noise(reader));

        if (!message) return error_damaged_save(brain->error);

        TRY(check_section(brain, in, message->is_noise && !message->heard.noise));
        message->heard = (heard_noise){noise_retain(reader->last), loudness};
    }
    return SKULK_OK;
}

static skulk_status restore_loudest(noise_reader *reader) {
    brain *brain = reader->brain;
    struct reader *in = &reader->in;

    for (uint32_t left = read_count(in, LEAST_RECORD_SIZE); left > 0; left--) {
        agent *agent = read_agent(brain, in);
        double loudness = read_between(in, 0, 1);
        TRY(read_noise(reader));

        TRY(check_section(brain, in, agent && agent_has_behaviour(agent)));
        noises_offer(brain, agent, (heard_noise){reader->last, loudness});
    }
    return SKULK_OK;
}

static skulk_status restore_path_noises(noise_reader *reader) {
    brain *brain = reader->brain;
    struct reader *in = &reader->in;

    for (uint32_t left = read_count(in, LEAST_RECORD_SIZE); left > 0; left--) {
        TRY(read_noise(reader));
        TRY(path_noises_add(brain, reader->last));
    }

    path_noise_progress progress = {.work = read_u64(in)};
    progress.last_listener = read_u64(in);
    progress.is_on_snapshot = read_u8(in) != 0;
    TRY(check_section(brain, in, progress.work <= MOST_SAVED_WORK));
    path_noises_resume(brain, progress);
    if (!progress.is_on_snapshot || progress.work == 0) return SKULK_OK;

    level_snapshot *snapshot = path_noises_snapshot(brain);
    if (!snapshot || !archive_snapshot(&(archive){.in = in}, brain->memory, brain->sim.nav, snapshot))
        return error_no_memory(brain->error);
    return check_section(brain, in, true);
}

static skulk_status restore_lists(noise_reader *reader) {
    TRY(restore_mail(reader));
    TRY(restore_loudest(reader));
    return restore_path_noises(reader);
}

// The noises that are not listed are plain, and their messages hold all that is known of them.
static skulk_status restore_plain_noises(brain *brain) {
    for (message *message = brain->sim.outbox_first; message; message = message->next) {
        if (!message->is_noise || message->heard.noise) continue;
        if (message->data.kind != SKULK_POINT) return error_damaged_save(brain->error);

        noise draft = {.position = swap_axes(brain->up, message->data.as.point), .is_plain = true};
        TRY(noise_create(brain, &draft, name_text(brain, message->name), &message->heard.noise));
        message->heard.loudness = 1;
    }
    return SKULK_OK;
}

skulk_status restore_hearing(brain *brain, reader in) {
    noise_reader reader = {.brain = brain, .in = in};
    skulk_status status = in.left > 0 ? restore_lists(&reader) : SKULK_OK;
    noise_release(brain, reader.last);
    return status == SKULK_OK ? restore_plain_noises(brain) : status;
}
