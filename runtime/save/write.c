// Writes a save, with its agents and messages. version2.h has the format.
#include "save/write.h"

#include "brain/edition.h"
#include "brain/internal.h"
#include "brain/targets.h"
#include "brain/tombstones.h"
#include "save/body_grid.h"
#include "save/edits.h"
#include "save/faces_underfoot.h"
#include "save/file.h"
#include "save/kept.h"
#include "save/members.h"
#include "save/obstacle_traits.h"
#include "save/perception.h"
#include "save/save.h"
#include "save/tactics.h"
#include "save/user_data.h"
#include "save/version2.h"

#include <inttypes.h>

_Static_assert((int)MOST_AGENTS <= (int)V1_MOST_SLOTS, "the reader must accept every slot");
_Static_assert((int)MOST_STATE_DEPTH <= (int)V1_MOST_STATE_DEPTH, "the reader must accept every state");
_Static_assert((int)MOST_FIELDS <= (int)V1_MOST_FIELDS, "the reader must accept every field");

typedef struct saver {
    brain *brain;
    writer out;
    uint64_t seed;
    bool is_hash;
    skulk_packing packing;    ///< The objects in agents' fields, as the engine has packed them.
    uint32_t objects_written; ///< In the save, an object is its number in the order of writing.

    bool keeps_tracks; ///< Then these two take the place of `packing`.
    handover handover;
    skulk_keeping keeping;
} saver;

// The engine's objects.

/// Starts the error with the field that holds the object at `number` in that list, if there is one.
static void name_field_in_error(brain *brain, skulk_status status, size_t number) {
    size_t passed = 0;
    for (uint32_t slot = 0; slot < brain->sim.slots.count; slot++) {
        const agent *agent = agent_in_slot(brain, slot);
        if (!agent) continue;

        for (uint32_t i = 0; i < agent->fields.count; i++) {
            const field *field = &agent->fields.items[i];
            if (field->value.kind != SKULK_OBJECT) continue;
            if (passed++ != number) continue;

            error_write(brain->error, status, "cannot save the field \"%s\" of agent #%" PRIu64 ": %s",
                        name_text(brain, field->name), agent->serial, brain->error->message);
            return;
        }
    }
}

static skulk_status pack_listed_objects(saver *saver, const index_array *objects) {
    brain *brain = saver->brain;
    const skulk_engine *engine = &brain->engine;
    if (objects->count == 0) return SKULK_OK;
    if (!engine->pack)
        return error_set(brain->error, SKULK_UNSUPPORTED, "the engine cannot store its objects");

    saver->packing = (skulk_packing){
        .objects = objects->items, .count = objects->count, .lenient = saver->is_hash, .culprit = SIZE_MAX};
    skulk_status status = engine->pack(engine->user, &saver->packing, brain->error);
    if (status != SKULK_OK) name_field_in_error(brain, status, saver->packing.culprit);
    return status;
}

static skulk_status pack_with_tracks(saver *saver) {
    brain *brain = saver->brain;
    if (!list_kept(brain, &saver->handover, saver->is_hash)) return error_no_memory(brain->error);

    skulk_keeping *keeping = &saver->keeping;
    *keeping = handover_keeping(&saver->handover);
    keeping->is_hash = saver->is_hash;
    skulk_status status = brain->keeper.pack(brain->engine.user, keeping, brain->error);
    if (status == SKULK_OK) {
        mark_kept_agents(brain, saver->is_hash);
        return SKULK_OK;
    }

    name_field_in_error(brain, status, keeping->culprit_object);
    const agent *owner = agent_of_kept_track(brain, keeping->culprit_track);
    if (owner)
        error_write(brain->error, status, "cannot save a track of agent #%" PRIu64 ": %s", owner->serial,
                    brain->error->message);
    return status;
}

/// The objects go in the order that write_agent numbers them.
static skulk_status pack_objects(saver *saver) {
    if (saver->keeps_tracks) return pack_with_tracks(saver);
    if (!handover_list_objects(saver->brain, &saver->handover)) return error_no_memory(saver->brain->error);
    return pack_listed_objects(saver, &saver->handover.objects);
}

// Behaviours.

/// `agent` may be NULL. `is_written` has an item for each behaviour.
static void write_behaviour_of(saver *saver, const agent *agent, bool *is_written) {
    bool is_saved = agent && (agent->exists || agent->is_marked);
    if (!is_saved || !agent_has_behaviour(agent)) return;
    if (is_written[agent->behaviour_index]) return;

    is_written[agent->behaviour_index] = true;
    write_text(&saver->out, name_text(saver->brain, agent_behaviour(saver->brain, agent)->name));
    write_u8(&saver->out, agent->exists);
}

/// They go in the order of first use, since their indices depend on what else has been loaded.
static void write_behaviours(saver *saver) {
    const brain *brain = saver->brain;
    const simulation *sim = &brain->sim;
    bool *is_written = memory_zeroed(brain->memory, brain->behaviours.count, sizeof *is_written);
    if (!is_written) {
        saver->out.failed = true;
        return;
    }

    for (uint32_t slot = 0; slot < sim->slots.count; slot++)
        write_behaviour_of(saver, sim->slots.items[slot], is_written);
    for (uint32_t i = 0; i < sim->tombstones.count; i++)
        write_behaviour_of(saver, sim->tombstones.items[i], is_written);
    write_text(&saver->out, NULL);

    memory_free(brain->memory, is_written);
}

// Agents and messages.

static uint8_t flags_of(const brain *brain, const agent *agent) {
    uint8_t flags = 0;
    if (agent->exists) flags |= V1_AGENT_EXISTS;
    if (agent->is_final) flags |= V1_AGENT_FINAL;
    if (agent->is_faulted) flags |= V1_AGENT_FAULTED;
    if (targets_has_claim(brain, agent)) flags |= V1_AGENT_CLAIMS_TARGET;
    if (agent->target_was_seen) flags |= V1_AGENT_TARGET_SEEN;
    if (agent->move_waiter || agent->move_is_orphan) flags |= V1_AGENT_TRACK_MOVE;
    return flags;
}

static void write_active_states(saver *saver, const agent *agent) {
    writer *out = &saver->out;
    write_u8(out, agent->depth);

    for (uint32_t depth = 0; depth < agent->depth; depth++) {
        const active_state *active = agent_state_at(agent, depth);
        write_text(out, name_text(saver->brain, active->name));
        write_text(out, name_text(saver->brain, active->previous));
        write_f64(out, active->since);
    }
}

static void write_fields(saver *saver, const field_list *fields) {
    writer *out = &saver->out;
    write_u32(out, fields->count);

    for (uint32_t i = 0; i < fields->count; i++) {
        const field *field = &fields->items[i];
        skulk_value value = field->value;
        if (value.kind == SKULK_OBJECT) value.as.object = saver->objects_written++;

        write_text(out, name_text(saver->brain, field->name));
        write_u8(out, field->from_spawn);
        value_write(out, &value);
    }
}

static void write_agent(saver *saver, const agent *agent) {
    const brain *brain = saver->brain;
    const behaviour *behaviour = agent_behaviour(brain, agent);
    writer *out = &saver->out;

    write_id(out, agent_id(brain, agent));
    write_u8(out, flags_of(brain, agent));
    write_text(out, behaviour ? name_text(brain, behaviour->name) : NULL);
    write_text(out, name_text(brain, agent->state));
    write_text(out, name_text(brain, agent->tag));
    write_id(out, agent->target);
    write_active_states(saver, agent);
    write_fields(saver, &agent->fields);
}

/// Writes the living agents, and then the tombstones that are marked.
static void write_agents(saver *saver) {
    const simulation *sim = &saver->brain->sim;

    uint32_t count = sim->slots.count - sim->free_slots.count;
    for (uint32_t i = 0; i < sim->tombstones.count; i++)
        if (sim->tombstones.items[i]->is_marked) count++;
    write_u32(&saver->out, count);

    for (uint32_t slot = 0; slot < sim->slots.count; slot++)
        if (sim->slots.items[slot]) write_agent(saver, sim->slots.items[slot]);
    for (uint32_t i = 0; i < sim->tombstones.count; i++)
        if (sim->tombstones.items[i]->is_marked) write_agent(saver, sim->tombstones.items[i]);
}

static void write_messages(saver *saver) {
    const simulation *sim = &saver->brain->sim;
    writer *out = &saver->out;
    write_u32(out, (uint32_t)sim->outbox_count);

    for (const message *message = sim->outbox_first; message; message = message->next) {
        write_id(out, message->to);
        write_id(out, message->from);
        write_u8(out, message->is_noise);
        write_text(out, name_text(saver->brain, message->name));
        value_write(out, &message->data);
    }
}

// The whole.

/// Free slots at the end are left out, since a failed spawn can leave one.
static uint32_t slots_in_use(const simulation *sim) {
    uint32_t count = sim->slots.count;
    while (count > 0 && !sim->slots.items[count - 1]) count--;
    return count;
}

static void write_world(saver *saver) {
    const simulation *sim = &saver->brain->sim;
    writer *out = &saver->out;
    write_u64(out, nav_fingerprint(sim->nav));
    write_u64(out, saver->seed);

    // The load of a save without tracks does not wind the ids of actions back, so a hash leaves them out.
    write_u64(out, saver->is_hash ? 0 : saver->brain->last_action_id);

    write_f64(out, sim->time);
    write_f64(out, sim->time_error);
    write_u64(out, sim->random.state);
    write_u64(out, sim->agent_ids.next_serial);
    write_u64(out, sim->obstacle_ids.next_serial);
    write_u32(out, slots_in_use(sim));
}

static void write_edition(saver *saver) {
    uint32_t edition = edition_of_world(saver->brain);
    if (edition > EDITION_1) write_u32(&saver->out, edition);
}

static void write_kept(saver *saver) {
    if (!saver->keeps_tracks) return;

    write_u32(&saver->out, (uint32_t)saver->keeping.object_count);
    write_u32(&saver->out, (uint32_t)saver->keeping.code_count);
    write_u32(&saver->out, (uint32_t)saver->keeping.track_count);
    write_raw(&saver->out, saver->keeping.bytes.data, saver->keeping.bytes.size);
}

static void write_tracks_section(saver *saver) {
    if (saver->keeps_tracks) write_tracks(&saver->out, saver->brain, &saver->handover, saver->is_hash);
}

/// A reload wakes everybody, and one that changes nothing is to leave the hash alone.
static void write_alarms_section(saver *saver) {
    if (saver->keeps_tracks && !saver->is_hash) write_alarms(&saver->out, saver->brain);
}

/// When a host reads its events decides nothing.
static void write_unread_section(saver *saver) {
    if (saver->keeps_tracks && !saver->is_hash) write_unread_events(&saver->out, saver->brain);
}

static void write_objects(saver *saver) {
    if (saver->keeps_tracks) return;

    write_u32(&saver->out, (uint32_t)saver->packing.count);
    write_u32(&saver->out, (uint32_t)saver->packing.bytes.size);
    write_raw(&saver->out, saver->packing.bytes.data, saver->packing.bytes.size);
}

static void write_slots_section(saver *saver) { write_slots(&saver->out, saver->brain); }
static void write_gaits_section(saver *saver) { write_gaits(&saver->out, saver->brain); }
static void write_patrols_section(saver *saver) { write_patrols(&saver->out, saver->brain); }
static void write_standoffs_section(saver *saver) { write_standoffs(&saver->out, saver->brain); }
static void write_slides_section(saver *saver) { write_slides(&saver->out, saver->brain); }
static void write_paces_section(saver *saver) { write_paces(&saver->out, saver->brain); }
static void write_gazes_section(saver *saver) { write_gazes(&saver->out, saver->brain); }
static void write_points_section(saver *saver) { write_kept_points(&saver->out, saver->brain); }
static void write_nav_section(saver *saver) { write_nav(&saver->out, saver->brain->sim.nav); }
static void write_obstacles_section(saver *saver) {
    write_obstacle_section(&saver->out, saver->brain->sim.nav);
}
static void write_edits_section(saver *saver) { write_edits(&saver->out, saver->brain->sim.nav); }
static void write_bodies_section(saver *saver) { write_bodies(&saver->out, saver->brain->sim.crowd); }
static void write_steering_section(saver *saver) { write_steering(&saver->out, saver->brain->sim.crowd); }
static void write_senses_section(saver *saver) { write_senses(&saver->out, saver->brain); }
static void write_hearing_section(saver *saver) { write_hearing(&saver->out, saver->brain); }
static void write_requests_section(saver *saver) {
    write_requests(&saver->out, crowd_planner(saver->brain->sim.crowd));
}

/// An error's text and the length of a step that is over decide nothing, so a hash leaves them out.
static void write_notes_section(saver *saver) {
    if (!saver->is_hash) write_notes(&saver->out, saver->brain);
}

static void write_user_data_section(saver *saver) {
    if (!saver->is_hash) write_user_data(&saver->out, saver->brain);
}

/// This section and the next only break ties. When they decide anything, the bodies' positions soon show it.
static void write_grid_section(saver *saver) {
    if (!saver->is_hash) write_body_grid(&saver->out, saver->brain->sim.crowd);
}

static void write_faces_section(saver *saver) {
    if (!saver->is_hash) write_faces_underfoot(&saver->out, saver->brain->sim.crowd);
}

static void write_sections(saver *saver) {
    static const struct {
        const char *name;
        void (*write)(struct saver *saver);
    } SECTIONS[] = {
        {V2_SECTION_WORLD, write_world},
        {V2_SECTION_EDITION, write_edition},
        {V2_SECTION_BEHAVIOURS, write_behaviours},
        {V2_SECTION_OBJECTS, write_objects},
        {V2_SECTION_NAV, write_nav_section},
        {V2_SECTION_OBSTACLES, write_obstacles_section},
        {V2_SECTION_EDITS, write_edits_section},
        {V2_SECTION_BODIES, write_bodies_section},
        {V2_SECTION_STEERING, write_steering_section},
        {V2_SECTION_GRID, write_grid_section},
        {V2_SECTION_FACES, write_faces_section},
        {V2_SECTION_REQUESTS, write_requests_section},
        {V2_SECTION_AGENTS, write_agents},
        {V2_SECTION_MESSAGES, write_messages},
        {V2_SECTION_SENSES, write_senses_section},
        {V2_SECTION_HEARING, write_hearing_section},
        {V2_SECTION_SLOTS, write_slots_section},
        {V2_SECTION_GAITS, write_gaits_section},
        {V2_SECTION_PATROLS, write_patrols_section},
        {V2_SECTION_STANDOFFS, write_standoffs_section},
        {V2_SECTION_SLIDES, write_slides_section},
        {V2_SECTION_PACES, write_paces_section},
        {V2_SECTION_GAZES, write_gazes_section},
        {V2_SECTION_POINTS, write_points_section},
        {V2_SECTION_KEPT, write_kept},
        {V2_SECTION_TRACKS, write_tracks_section},
        {V2_SECTION_ALARMS, write_alarms_section},
        {V2_SECTION_UNREAD, write_unread_section},
        {V2_SECTION_NOTES, write_notes_section},
        {V2_SECTION_USER_DATA, write_user_data_section},
    };

    write_header(&saver->out, SAVE_MAGIC, V2_VERSION);
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        uint32_t start = saver->out.bytes.count;
        write_raw(&saver->out, SECTIONS[i].name, V2_SECTION_NAME_SIZE);
        uint32_t begun = write_begin_sized(&saver->out);
        uint32_t contents_start = saver->out.bytes.count;
        SECTIONS[i].write(saver);
        write_end_sized(&saver->out, begun);

        // An empty section is left out, so a feature that a world does not use leaves its hash alone.
        if (saver->out.bytes.count == contents_start) saver->out.bytes.count = start;
    }
}

static skulk_status make_save(brain *brain, uint64_t seed, bool is_hash, skulk_bytes *file) {
    saver saver = {.brain = brain,
                   .out = {.memory = brain->memory},
                   .seed = seed,
                   .is_hash = is_hash,
                   .keeps_tracks = handover_is_on(brain)};

    // A save holds only the tombstones that it names. Packing marks those that objects name.
    skulk_status status = pack_objects(&saver);
    if (status == SKULK_OK) {
        tombstones_mark_simulation(brain);
        write_sections(&saver);
        status = writer_finish(&saver.out, file, brain->error);
    }

    tombstones_clear_marks(brain);
    skulk_bytes_free(&saver.packing.bytes);
    skulk_bytes_free(&saver.keeping.bytes);
    handover_free(brain, &saver.handover);
    return status;
}

skulk_status save_write(brain *brain, uint64_t seed, skulk_bytes *out) {
    return make_save(brain, seed, false, out);
}

skulk_status save_hash(brain *brain, uint64_t seed, uint64_t *out) {
    skulk_bytes file;
    TRY(make_save(brain, seed, true, &file));

    *out = hash_bytes(file.data, file.size);
    skulk_bytes_free(&file);
    return SKULK_OK;
}
