// Writes memories, tellings and noises. perception.h has the format.
#include "base/value.h"
#include "brain/agents.h"
#include "brain/edition.h"
#include "brain/internal.h"
#include "save/archive_snapshot.h"
#include "save/members.h"
#include "save/perception.h"

_Static_assert(SKULK_BY_SIGHT == 0 && SKULK_BY_HEARING == 1 && SKULK_BY_TOLD == 2,
               "saves hold these numbers");

// A list whose count is not known until its records have been written.
typedef struct open_list {
    writer *out;
    uint32_t count_at;
    uint32_t count;
} open_list;

static open_list begin_list(writer *out) {
    open_list list = {.out = out, .count_at = out->bytes.count};
    write_u32(out, 0);
    return list;
}

// Gives its count.
static uint32_t end_list(const open_list *list) {
    if (list->out->failed) return list->count;

    for (uint32_t i = 0; i < sizeof list->count; i++)
        list->out->bytes.items[list->count_at + i] = (uint8_t)(list->count >> 8 * i);
    return list->count;
}

// NULL unless the slot has an agent with a behaviour.
static const agent *thinker_in_slot(const brain *brain, uint32_t slot) {
    const agent *agent = agent_in_slot(brain, slot);
    return agent && agent_has_behaviour(agent) ? agent : NULL;
}

// Senses.

static void write_memory(writer *out, const brain *brain, const sense_memory *memory) {
    write_text(out, name_text(brain, memory->sense));
    write_id(out, (skulk_agent){.serial = memory->serial, .slot = memory->slot});
    write_f64(out, memory->awareness);
    write_f64(out, memory->time);
    write_vec3(out, memory->position);
    write_vec3(out, memory->velocity);
    write_u8(out, (uint8_t)memory->by);
}

static uint32_t write_memories(writer *out, const brain *brain) {
    open_list list = begin_list(out);
    for (uint32_t slot = 0; slot < brain->sim.slots.count; slot++) {
        const agent *agent = thinker_in_slot(brain, slot);
        if (!agent) continue;

        for (uint32_t i = 0; i < agent->machine->memories.count; i++) {
            const sense_memory *memory = &agent->machine->memories.items[i];
            if (!memories_subject(brain, memory)) continue;

            write_id(out, agent_id(brain, agent));
            write_memory(out, brain, memory);
            write_f64(out, memory->fill_rate);
            list.count++;
        }
    }
    return end_list(&list);
}

static uint32_t write_tellings(writer *out, const brain *brain) {
    open_list list = begin_list(out);
    for (uint32_t i = 0; i < brain->sim.tellings.count; i++) {
        const telling *telling = &brain->sim.tellings.items[i];
        if (!memories_subject(brain, &telling->memory)) continue;

        write_memory(out, brain, &telling->memory);
        write_id(out, telling->teller);
        write_text(out, name_text(brain, telling->tag));
        write_id(out, telling->listener);
        write_vec3(out, telling->centre);
        write_f64(out, telling->radius);
        list.count++;
    }
    return end_list(&list);
}

void write_senses(writer *out, const brain *brain) {
    uint32_t start = out->bytes.count;
    uint32_t count = write_memories(out, brain);
    count += write_tellings(out, brain);
    if (count == 0) out->bytes.count = start;
}

// Hearing.

typedef struct noise_writer {
    writer *out;
    const brain *brain;
    const noise *last; // The one that was written last.
} noise_writer;

static void write_noise(noise_writer *writer, const noise *noise) {
    struct writer *out = writer->out;
    write_u8(out, noise != writer->last);
    if (noise == writer->last) return;

    writer->last = noise;
    write_text(out, name_text(writer->brain, noise->name));
    write_vec3(out, noise->position);
    write_f64(out, noise->radius);
    write_id(out, noise->from);
    value_write(out, &noise->data);
}

// Of a plain noise, edition 1 knows no more than its message holds. `listener` may be NULL.
static bool needs_record(const brain *brain, const agent *listener, const noise *noise) {
    if (!noise || !listener || !listener->exists) return false;
    return !noise->is_plain || edition_for_host(brain, listener) >= EDITION_2;
}

static uint32_t write_mail(noise_writer *writer) {
    const brain *brain = writer->brain;
    open_list list = begin_list(writer->out);
    uint32_t index = 0;

    for (const message *message = brain->sim.outbox_first; message; message = message->next, index++) {
        if (!needs_record(brain, agents_find(brain, message->to), message->heard.noise)) continue;

        write_u32(writer->out, index);
        write_f64(writer->out, message->heard.loudness);
        write_noise(writer, message->heard.noise);
        list.count++;
    }
    return end_list(&list);
}

static uint32_t write_loudest(noise_writer *writer) {
    const brain *brain = writer->brain;
    open_list list = begin_list(writer->out);

    for (uint32_t slot = 0; slot < brain->sim.slots.count; slot++) {
        const agent *agent = thinker_in_slot(brain, slot);
        if (!agent || !needs_record(brain, agent, agent->machine->heard.noise)) continue;

        write_id(writer->out, agent_id(brain, agent));
        write_f64(writer->out, agent->machine->heard.loudness);
        write_noise(writer, agent->machine->heard.noise);
        list.count++;
    }
    return end_list(&list);
}

static uint32_t write_path_noises(noise_writer *writer) {
    const path_noise_queue *queue = &writer->brain->sim.path_noises;
    write_u32(writer->out, queue->noises.count);
    for (uint32_t i = 0; i < queue->noises.count; i++) write_noise(writer, queue->noises.items[i]);

    path_noise_progress progress = path_noises_progress(writer->brain);
    write_u64(writer->out, progress.work);
    write_u64(writer->out, progress.last_listener);
    write_u8(writer->out, progress.is_on_snapshot);
    if (progress.is_on_snapshot && progress.work > 0)
        archive_snapshot(&(archive){.out = writer->out}, writer->brain->memory, writer->brain->sim.nav,
                         queue->snapshot);
    return queue->noises.count;
}

void write_hearing(writer *out, const brain *brain) {
    noise_writer writer = {.out = out, .brain = brain};
    uint32_t start = out->bytes.count;

    uint32_t count = write_mail(&writer);
    count += write_loudest(&writer);
    count += write_path_noises(&writer);
    if (count == 0) out->bytes.count = start;
}
