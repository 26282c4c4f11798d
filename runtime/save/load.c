// Loads a save. It restores the save into a simulation of its own, and swaps that in only once all of it is
// good.
#include "brain/actions.h"
#include "brain/brain.h"
#include "brain/budget.h"
#include "brain/edition.h"
#include "brain/events.h"
#include "brain/internal.h"
#include "brain/obstacles.h"
#include "brain/registry.h"
#include "brain/reload.h"
#include "brain/tracks.h"
#include "brain/values.h"
#include "nav/save.h"
#include "planner/planner.h"
#include "save/edits.h"
#include "save/file.h"
#include "save/kept.h"
#include "save/perception.h"
#include "save/restore.h"
#include "save/save.h"
#include "save/user_data.h"

_Static_assert((int)V1_MOST_SLOTS <= (int)MOST_AGENTS, "a simulation must hold every saved slot");

typedef struct loader {
    brain *brain;
    v2_save save;
    handover handover; ///< Its `objects` are the engine's handles, which the loader holds until the end.

    bool has_tracks;   ///< The save holds some, and the engine can read them.
    bool keeps_tracks; ///< They are to go on, and not to restart.
    bool is_edited;
    event_queue unread; ///< The save's.
} loader;

// The engine's objects.

static skulk_status unpack_objects(loader *loader) {
    brain *brain = loader->brain;
    const v2_save *save = &loader->save;
    const skulk_engine *engine = &brain->engine;
    if (save->kept.left > 0) return unpack_kept(brain, save->kept, &loader->handover, &loader->is_edited);
    if (save->objects.count == 0) return SKULK_OK;
    if (!engine->unpack)
        return error_set(brain->error, SKULK_UNSUPPORTED,
                         "the save holds scripts' tables; open the scripts before loading it");

    index_array *objects = &loader->handover.objects;
    if (!array_reserve(brain->memory, objects, save->objects.count)) return error_no_memory(brain->error);
    TRY(engine->unpack(engine->user, save->objects.bytes, save->objects.size, objects->items,
                       save->objects.count, brain->error));
    objects->count = save->objects.count;
    return SKULK_OK;
}

static void release_objects(loader *loader) {
    for (uint32_t i = 0; i < loader->handover.objects.count; i++)
        values_release(loader->brain,
                       &(skulk_value){SKULK_OBJECT, {.object = loader->handover.objects.items[i]}});
    handover_free(loader->brain, &loader->handover);
}

// Tracks and events.

/// The brain works only on the queue that is in place. The event that the host is reading stays there.
static void swap_events(brain *brain, event_queue *other) {
    event_queue in_place = brain->events;
    brain->events = *other;
    brain->events.taken = in_place.taken;
    *other = in_place;
    other->taken = NULL;
}

static void free_unread(loader *loader) {
    event_queue in_place = loader->brain->events;
    loader->brain->events = loader->unread;
    events_free(loader->brain);
    loader->brain->events = in_place;
}

static skulk_status restore_kept(loader *loader) {
    brain *brain = loader->brain;
    if (!loader->has_tracks) return SKULK_OK;
    TRY(restore_tracks(brain, loader->save.tracks, &loader->handover, loader->save.last_action_id));

    swap_events(brain, &loader->unread);
    skulk_status status = restore_unread_events(brain, loader->save.unread);
    swap_events(brain, &loader->unread);
    return status;
}

static void drop_unpacked_tracks(const loader *loader) {
    const brain *brain = loader->brain;
    for (uint32_t i = 0; i < loader->handover.tracks.count; i++) {
        uintptr_t memory = loader->handover.tracks.items[i].memory;
        if (memory) brain->keeper.drop(brain->engine.user, memory);
    }
}

// The simulation.

/// Fills the empty simulation that is in place. `old` is the one that it is to replace.
static skulk_status restore_simulation(loader *loader, const simulation *old) {
    brain *brain = loader->brain;
    const v2_save *save = &loader->save;
    simulation *sim = &brain->sim;

    sim->time = save->counters.time;
    sim->previous_time = save->counters.time;
    sim->time_error = save->counters.time_error;
    sim->random.state = save->counters.random_state;
    sim->agent_ids = id_generation_after(old->agent_ids, save->counters.next_agent_serial);
    sim->obstacle_ids = id_generation_after(old->obstacle_ids, save->counters.next_obstacle_serial);
    sim->request_ids = id_generation_after(old->request_ids, save->requests.last_id + 1);
    TRY(agents_reserve_slots(brain, save->counters.slot_count));
    TRY(unpack_objects(loader));

    TRY(restore_edits(brain->memory, old->nav, save->edits, &sim->nav, brain->error));
    if (save->has_nav)
        TRY(restore_nav(brain->memory, sim->nav, &save->nav, save->obstacle_traits, brain->error));
    if (!save->has_nav) TRY(nav_restore_nothing(sim->nav, brain->error));
    nav_forget_changes(sim->nav);

    TRY(brain_create_crowd(brain, save->seed));
    planner *planner = crowd_planner(sim->crowd);
    if (crowd_planner(old->crowd)->is_prepared) TRY(planner_prepare(planner, brain->error));
    TRY(restore_requests(planner, &save->requests, brain->error));
    TRY(restore_crowd(sim->crowd, save, brain->error));
    TRY(restore_agents(brain, save->agents, save->tactics, &loader->handover.objects));
    TRY(obstacles_find_owners(brain));
    TRY(restore_user_data(brain, save->user_data));
    TRY(restore_messages(brain, save->messages));
    TRY(restore_senses(brain, save->senses));
    TRY(restore_hearing(brain, save->hearing));
    return restore_kept(loader);
}

/// Exchanges the simulation that is in place with `other`, and with them their behaviours.
static void swap_simulation(brain *brain, simulation *other) {
    simulation in_place = brain->sim;
    brain->sim = *other;
    *other = in_place;
    registry_swap_staged(brain);
}

/// The old tracks end as in a reload: their variables close, and their actions are cancelled. But a world
/// that goes on with the save's tracks is to be as one that played on, so then none of their code runs.
static void end_all_tracks(brain *brain, bool keeps_tracks) {
    budget_begin_period(brain);

    for (uint32_t slot = 0; slot < brain->sim.slots.count; slot++) {
        agent *agent = agent_in_slot(brain, slot);
        if (!agent) continue;

        if (keeps_tracks && handover_covers(agent_behaviour(brain, agent))) {
            tracks_drop(brain, agent);
            continue;
        }

        // Each agent gets the period's whole budget.
        brain->period_work = 0;
        tracks_cancel_to_restart(brain, agent);
        actions_abort_crossing(brain, agent);
    }
}

/// The scheduler works only on the simulation that is in place, so the two take turns there.
static skulk_status replace_simulation(loader *loader) {
    brain *brain = loader->brain;
    if (!id_history_reserve(brain->memory, &brain->agent_history)) return error_no_memory(brain->error);
    if (!id_history_reserve(brain->memory, &brain->obstacle_history)) return error_no_memory(brain->error);
    if (!id_history_reserve(brain->memory, &brain->request_history)) return error_no_memory(brain->error);

    // Set the old one aside, and fill a new one.
    simulation aside = {0};
    swap_simulation(brain, &aside);
    brain->is_loading = true;
    skulk_status status = restore_simulation(loader, &aside);
    brain->is_loading = false;

    if (status != SKULK_OK) {
        drop_unpacked_tracks(loader);
        brain_free_simulation(brain);
        swap_simulation(brain, &aside);
        return status;
    }

    // Bring the old one back, to end it.
    swap_simulation(brain, &aside);
    end_all_tracks(brain, loader->keeps_tracks);
    brain_free_simulation(brain);
    swap_simulation(brain, &aside);

    id_history_record_load(&brain->agent_history, &brain->sim.agent_ids);
    id_history_record_load(&brain->obstacle_history, &brain->sim.obstacle_ids);
    id_history_record_load(&brain->request_history, &brain->sim.request_ids);
    return SKULK_OK;
}

// The whole.

static skulk_status stage_behaviours(brain *brain, v1_list behaviours) {
    TRY(registry_begin_staging(brain));

    for (v1_behaviour saved; v1_next_behaviour(&behaviours, &saved);) {
        // Removed agents can do without a script that is gone.
        skulk_status status = registry_require_staged(brain, saved.name);
        if (saved.has_living_agent || status == SKULK_NO_MEMORY) TRY(status);
    }
    return SKULK_OK;
}

static skulk_status prepare_code(loader *loader) {
    brain *brain = loader->brain;
    loader->has_tracks = loader->save.kept.left > 0 && brain->keeper.prepare;
    if (loader->has_tracks) {
        reader image = kept_image(loader->save.kept);
        TRY(brain->keeper.prepare(brain->engine.user, image.at, image.left, brain->error));
        loader->keeps_tracks = handover_is_on(brain);
    }
    return stage_behaviours(brain, loader->save.behaviours);
}

static skulk_status replace_code_and_simulation(loader *loader, uint64_t *seed) {
    brain *brain = loader->brain;
    const skulk_engine *engine = &brain->engine;
    if (engine->before_load) TRY(engine->before_load(engine->user, brain->error));

    uint64_t old_seed = *seed;
    *seed = loader->save.seed;
    skulk_status status = prepare_code(loader);

    // Loading those behaviours ran their files. What they had the host do is settled in the old simulation.
    brain_end_busy(brain);
    brain_begin_busy(brain);

    if (status == SKULK_OK) status = replace_simulation(loader);
    registry_end_staging(brain);
    if (status != SKULK_OK) *seed = old_seed;

    if (engine->after_load) engine->after_load(engine->user, status == SKULK_OK);
    return status;
}

/// Reads a save of any version, as one of the newest.
static skulk_status read_save(const void *data, size_t size, v2_save *out, skulk_error *error) {
    reader in;
    uint32_t version;
    TRY(reader_open(&in, data, size, SAVE_MAGIC, V2_VERSION, "save", &version, error));
    if (version == V2_VERSION) return v2_read_save(&in, out, error);

    v1_save old;
    TRY(v1_read_save(&in, &old, error));
    *out = v2_from_version1(&old);
    return SKULK_OK;
}

static void resume_agents(loader *loader) {
    brain *brain = loader->brain;
    if (loader->keeps_tracks) {
        swap_events(brain, &loader->unread);
        reload_hand_over_all(brain, &loader->handover, loader->is_edited);
        if (!loader->is_edited) restore_alarms(brain, loader->save.alarms);
        return;
    }

    for (uint32_t slot = 0; loader->has_tracks && slot < brain->sim.slots.count; slot++)
        if (agent_in_slot(brain, slot)) actions_abort_crossing(brain, agent_in_slot(brain, slot));
    reload_restart_all(brain);
}

skulk_status save_load(brain *brain, uint64_t *seed, const void *data, size_t size) {
    loader loader = {.brain = brain};
    TRY(read_save(data, size, &loader.save, brain->error));
    if (!nav_accepts_fingerprint(brain->sim.nav, loader.save.level_fingerprint))
        return error_set(brain->error, SKULK_BAD_DATA, "the save is from another level");
    if (loader.save.edition > LATEST_EDITION)
        return error_set(brain->error, SKULK_BAD_DATA, "the save is of a later edition than this Skulk has");

    brain_begin_busy(brain);
    skulk_status status = replace_code_and_simulation(&loader, seed);
    if (status == SKULK_OK) {
        // Unless it goes on as the saved world did, no action gets an id that either has used.
        if (loader.keeps_tracks || loader.save.last_action_id > brain->last_action_id)
            brain->last_action_id = loader.save.last_action_id;

        // A game that has moved to a later edition stays there when it loads its players' older saves.
        uint32_t edition = loader.save.edition;
        brain->edition = edition > brain->least_edition ? edition : brain->least_edition;
        resume_agents(&loader);
    }

    free_unread(&loader);
    release_objects(&loader);
    brain_end_busy(brain);
    return status;
}
