// Writes a save, with its agents and messages. version1.h has the format.
#include "save/write.h"

#include "brain/agents.h"
#include "brain/fields.h"
#include "brain/messages.h"
#include "brain/orders.h"
#include "brain/remains.h"
#include "save/file.h"
#include "save/save.h"
#include "save/version1.h"

#include <inttypes.h>

_Static_assert((int)MOST_AGENTS <= (int)V1_MOST_SLOTS, "the reader must accept every slot");
_Static_assert((int)MOST_STATE_DEPTH <= (int)V1_MOST_STATE_DEPTH, "the reader must accept every state");
_Static_assert((int)MOST_FIELDS <= (int)V1_MOST_FIELDS, "the reader must accept every field");

typedef struct saver {
    brain *mind;
    writer out;
    bool is_hash;
    skulk_packing packing;
    uint32_t objects_written;
} saver;

static void write_id(writer *out, skulk_agent id) {
    write_u64(out, id.serial);
    write_u32(out, id.slot);
}

static void write_behaviour(saver *s, const agent *who, bool *is_written) {
    if (!who || who->kind == NONE || is_written[who->kind] || !(who->exists || who->is_marked)) return;
    is_written[who->kind] = true;
    write_text(&s->out, name_text(s->mind, agent_behaviour(s->mind, who)->name));
    write_u8(&s->out, who->exists);
}

// By first use, since their indices depend on what else has been loaded.
static void write_behaviours(saver *s) {
    const brain *mind = s->mind;
    const cast *all = &mind->cast;
    bool *is_written = memory_zeroed(mind->memory, mind->behaviours.count, sizeof *is_written);
    if (!is_written) {
        s->out.failed = true;
        return;
    }
    for (uint32_t slot = 0; slot < all->slots.count; slot++)
        write_behaviour(s, all->slots.items[slot], is_written);
    for (uint32_t i = 0; i < all->remains.count; i++) write_behaviour(s, all->remains.items[i], is_written);
    write_text(&s->out, NULL);
    memory_free(mind->memory, is_written);
}

// Lists the objects in fields, and gives the field that holds the one at `wanted`, with its agent.
static const field *list_objects(saver *s, index_array *objects, size_t wanted, const agent **holder) {
    const cast *all = &s->mind->cast;
    objects->count = 0;
    for (uint32_t slot = 0; slot < all->slots.count; slot++) {
        *holder = all->slots.items[slot];
        for (uint32_t i = 0; *holder && i < (*holder)->fields.count; i++) {
            const field *each = &(*holder)->fields.items[i];
            if (each->value.kind != SKULK_OBJECT) continue;
            if (objects->count == wanted) return each;
            s->out.failed |= !array_push(s->mind->memory, objects, each->value.as.object);
        }
    }
    return NULL;
}

static skulk_status pack_objects(saver *s) {
    brain *mind = s->mind;
    index_array objects = {0};
    const agent *holder;
    list_objects(s, &objects, SIZE_MAX, &holder);
    s->packing = (skulk_packing){
        .objects = objects.items, .count = objects.count, .lenient = s->is_hash, .culprit = SIZE_MAX};
    skulk_status status = SKULK_OK;
    if (objects.count > 0 && !s->out.failed)
        status = mind->engine.pack
                     ? mind->engine.pack(mind->engine.user, &s->packing, mind->error)
                     : error_set(mind->error, SKULK_UNSUPPORTED, "the engine cannot store its objects");
    const field *culprit = status == SKULK_OK ? NULL : list_objects(s, &objects, s->packing.culprit, &holder);
    if (culprit)
        error_write(mind->error, status, "cannot save the field \"%s\" of agent #%" PRIu64 ": %s",
                    name_text(mind, culprit->name), holder->serial, mind->error->message);
    array_free(mind->memory, &objects);
    return status;
}

static uint8_t flags_of(const brain *mind, const agent *who) {
    uint8_t flags = 0;
    if (who->exists) flags |= V1_AGENT_EXISTS;
    if (who->is_final) flags |= V1_AGENT_FINAL;
    if (who->is_faulted) flags |= V1_AGENT_FAULTED;
    if (agents_has_claim(mind, who)) flags |= V1_AGENT_CLAIMS_TARGET;
    if (who->target_was_seen) flags |= V1_AGENT_TARGET_SEEN;
    if (who->mover || who->move_is_orphan) flags |= V1_AGENT_TRACK_MOVE;
    if (orders_at_link(who)) flags |= V1_AGENT_AT_LINK;
    return flags;
}

static void write_agent(saver *s, const agent *who) {
    const brain *mind = s->mind;
    const behaviour *kind = agent_behaviour(mind, who);
    writer *out = &s->out;
    write_id(out, agent_id(mind, who));
    write_u8(out, flags_of(mind, who));
    write_text(out, kind ? name_text(mind, kind->name) : NULL);
    write_text(out, name_text(mind, who->state));
    write_text(out, name_text(mind, who->tag));
    write_id(out, who->target);
    write_u8(out, who->depth);
    for (uint32_t depth = 0; depth < who->depth; depth++) {
        const active *level = &who->head->levels[depth];
        write_text(out, name_text(mind, level->name));
        write_text(out, name_text(mind, level->previous));
        write_f64(out, level->since);
    }
    write_u32(out, who->fields.count);
    for (uint32_t i = 0; i < who->fields.count; i++) {
        const field *each = &who->fields.items[i];
        skulk_value value = each->value;
        if (value.kind == SKULK_OBJECT) value.as.object = s->objects_written++;
        write_text(out, name_text(mind, each->name));
        write_u8(out, each->from_spawn);
        value_write(out, &value);
    }
}

static void write_agents(saver *s) {
    const cast *all = &s->mind->cast;
    uint32_t count = all->slots.count - all->free_slots.count;
    for (uint32_t i = 0; i < all->remains.count; i++) count += all->remains.items[i]->is_marked;
    write_u32(&s->out, count);
    for (uint32_t slot = 0; slot < all->slots.count; slot++)
        if (all->slots.items[slot]) write_agent(s, all->slots.items[slot]);
    for (uint32_t i = 0; i < all->remains.count; i++)
        if (all->remains.items[i]->is_marked) write_agent(s, all->remains.items[i]);
}

static void write_messages(saver *s) {
    write_u32(&s->out, (uint32_t)s->mind->cast.sent_count);
    for (const message *sent = s->mind->cast.first_sent; sent; sent = sent->next) {
        write_id(&s->out, sent->to);
        write_id(&s->out, sent->from);
        write_u8(&s->out, sent->is_noise);
        write_text(&s->out, name_text(s->mind, sent->name));
        value_write(&s->out, &sent->data);
    }
}

// Free slots at the end are left out, since a failed spawn can leave one.
static uint32_t slots_in_use(const cast *all) {
    uint32_t count = all->slots.count;
    while (count > 0 && !all->slots.items[count - 1]) count--;
    return count;
}

static void write_world(saver *s, uint64_t seed) {
    const cast *all = &s->mind->cast;
    writer *out = &s->out;
    write_header(out, SAVE_MAGIC, V1_VERSION);
    write_u64(out, nav_fingerprint(all->nav));
    write_u64(out, seed);
    // The ids of actions are never given out twice, even after a load, so a hash leaves them out.
    write_u64(out, s->is_hash ? 0 : s->mind->last_action);
    write_behaviours(s);
    write_f64(out, all->time);
    write_f64(out, all->time_error);
    write_u64(out, all->random.state);
    write_u64(out, all->agent_ids.next_serial);
    write_u64(out, all->obstacle_ids.next_serial);
    write_u32(out, slots_in_use(all));
    write_u32(out, (uint32_t)s->packing.count);
    write_u32(out, (uint32_t)s->packing.bytes.size);
    write_raw(out, s->packing.bytes.data, s->packing.bytes.size);
    write_nav(out, all->nav);
    write_crowd(out, all->bodies);
    write_agents(s);
    write_messages(s);
}

static skulk_status make_save(brain *mind, uint64_t seed, bool is_hash, skulk_bytes *file) {
    saver s = {.mind = mind, .out = {.memory = mind->memory}, .is_hash = is_hash};
    // Packing marks the remains that objects name.
    skulk_status status = pack_objects(&s);
    if (status == SKULK_OK) {
        remains_mark_cast(mind);
        write_world(&s, seed);
        status = writer_finish(&s.out, file, mind->error);
    }
    remains_unmark(mind);
    skulk_bytes_free(&s.packing.bytes);
    return status;
}

skulk_status save_write(brain *mind, uint64_t seed, skulk_bytes *out) {
    return make_save(mind, seed, false, out);
}

skulk_status save_hash(brain *mind, uint64_t seed, uint64_t *out) {
    skulk_bytes file;
    TRY(make_save(mind, seed, true, &file));

    *out = hash_bytes(file.data, file.size);
    skulk_bytes_free(&file);
    return SKULK_OK;
}
