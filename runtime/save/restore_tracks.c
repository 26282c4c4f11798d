// Restores the sections KEPT and TRAK. Each track is linked into its list before anything can fail, and has
// the kind of its wait only once it has what that kind owns. So a simulation that fails halfway can be freed.
#include "base/value.h"
#include "brain/internal.h"
#include "brain/open_actions.h"
#include "brain/path_requests.h"
#include "brain/registry.h"
#include "brain/tracks.h"
#include "brain/waits.h"
#include "save/file.h"
#include "save/kept.h"
#include "save/members.h"
#include "save/version1.h"

enum { LEAST_BEHAVIOUR_SIZE = 8, LEAST_STATE_SIZE = 16, LEAST_AGENT_SIZE = 5, LEAST_CROSSING_SIZE = 16 };

// No game runs for this many seconds.
static const double LATEST_TIME = 1e18;

// Things that are linked in the order of their keys, once all have been read.
typedef struct pending_list {
    ARRAY(sort_item) keys;
    ARRAY(void *) items;
} pending_list;

typedef struct track_reader {
    brain *brain;
    reader *in;
    handover *handover;
    uint64_t last_action_id;
    uint32_t taken_count; // Of the handover's tracks.
    pending_list actions, searches;

    agent *agent;
    const track *root; // The state's track that is being read.
} track_reader;

static skulk_status check(const track_reader *reader, bool holds) {
    return check_section(reader->brain, reader->in, holds);
}

static double read_time(reader *in) { return read_between(in, -LATEST_TIME, LATEST_TIME); }

skulk_agent read_kept_id(const brain *brain, reader *in) {
    uint64_t serial = read_u64(in);
    uint32_t slot = read_u32(in);
    read_check(in, serial < brain->sim.agent_ids.next_serial && slot < MOST_AGENTS);
    return serial && !in->failed ? agents_make_id(brain, serial, slot) : (skulk_agent){0};
}

// The engine's part.

reader kept_image(reader section) {
    read_raw(&section, 3 * sizeof(uint32_t));
    return section.failed ? (reader){0} : section;
}

skulk_status unpack_kept(brain *brain, reader in, handover *handover, bool *is_edited) {
    uint32_t object_count = read_count(&in, 1);
    uint32_t code_count = read_count(&in, 1);
    uint32_t track_count = read_count(&in, 1);
    TRY(check_section(brain, &in, true));
    if (!brain->keeper.unpack) {
        if (object_count == 0) return SKULK_OK;
        return error_set(brain->error, SKULK_UNSUPPORTED,
                         "the save holds scripts' tables with their tracks; open the scripts before loading "
                         "it, in a build with Skulk's own Lua");
    }

    const skulk_allocator *memory = brain->memory;
    if (!array_reserve(memory, &handover->objects, object_count) ||
        !array_reserve(memory, &handover->codes, code_count) ||
        !array_reserve(memory, &handover->tracks, track_count))
        return error_no_memory(brain->error);
    while (handover->tracks.count < track_count)
        handover->tracks.items[handover->tracks.count++] = (skulk_kept_track){0};
    handover->codes.count = code_count;

    skulk_keeping keeping = handover_keeping(handover);
    keeping.object_count = object_count;
    TRY(brain->keeper.unpack(brain->engine.user, in.at, in.left, &keeping, brain->error));
    handover->objects.count = object_count;
    *is_edited = keeping.is_edited;
    return SKULK_OK;
}

// Waits.

static skulk_status add_pending(const track_reader *reader, pending_list *list, uint64_t key, void *item) {
    const skulk_allocator *memory = reader->brain->memory;
    bool is_added = array_push(memory, &list->keys, (sort_item){key, list->items.count}) &&
                    array_push(memory, &list->items, item);
    return is_added ? SKULK_OK : error_no_memory(reader->brain->error);
}

// Reads timers, and gives them to `timers` if that has just as many.
static void read_timers(reader *in, double *timers, index_range range) {
    uint32_t count = read_u16(in);
    for (uint32_t i = 0; i < count; i++) {
        double time = read_u8(in) ? read_time(in) : NAN;
        if (count == range.end - range.first) timers[range.first + i] = time;
    }
}

// A track that must restart has no condition, and waits for a step until then.
static skulk_status read_condition(track_reader *reader, track *track, const skulk_kept_track *kept) {
    struct reader *in = reader->in;
    track->due = read_f64(in);
    double since = read_time(in);
    bool senses_now = read_u8(in);
    TRY(check(reader, track->due >= -LATEST_TIME && (kept->problem || kept->condition)));

    awaited_condition *condition = NULL;
    skulk_status status =
        kept->problem ? SKULK_OK : waits_compile_condition(reader->brain, kept->condition, &condition);
    if (status == SKULK_NO_MEMORY) return status;
    if (status != SKULK_OK)
        handover_strand(reader->brain, reader->handover, reader->root,
                        "the condition that it waits for cannot be used");

    if (!condition) {
        read_timers(in, NULL, (index_range){0});
        return SKULK_OK;
    }

    track->wait = WAIT_CONDITION;
    track->on.condition = condition;
    condition->since = since;
    condition->senses_now = senses_now;
    read_timers(in, awaited_timers(condition), (index_range){0, awaited_timer_count(condition)});
    return SKULK_OK;
}

static skulk_status read_move(const track_reader *reader, track *track) {
    track->wait = WAIT_MOVE;
    if (track->has_outcome && track->outcome == OUTCOME_BODY) {
        skulk_agent collider = read_kept_id(reader->brain, reader->in);
        track->on.collider = collider.serial << SLOT_BITS | collider.slot;
    }
    if (track->has_outcome && track->outcome == OUTCOME_OBSTACLE) {
        track->on.obstacle = read_u64(reader->in);
        return check(reader, track->on.obstacle < reader->brain->sim.obstacle_ids.next_serial);
    }
    if (track->has_outcome) return SKULK_OK;

    agent *mover;
    TRY(read_living_agent(reader->brain, reader->in, &mover));
    TRY(check(reader, mover->has_body && !mover->move_waiter));
    track->on.mover = mover;
    mover->move_waiter = track;
    mover->move_is_orphan = false;
    return SKULK_OK;
}

// Makes an action that is not open. `out` is set as soon as there is one to free.
static skulk_status read_action_head(const track_reader *reader, uint64_t id, track *waiter, action **out) {
    const char *name = read_text(reader->in);
    TRY(check(reader,
              name && id > 0 && id <= reader->last_action_id && !open_actions_find(reader->brain, id)));
    TRY(open_actions_create(reader->brain, name, waiter, out));
    (*out)->id = id;
    return SKULK_OK;
}

static skulk_status read_action(track_reader *reader, track *track) {
    brain *brain = reader->brain;
    track->wait = WAIT_ACTION;
    track->on.action = NULL;
    uint64_t id = read_u64(reader->in);
    if (id == 0) return check(reader, track->has_outcome);

    TRY(read_action_head(reader, id, track, &track->on.action));
    action *action = track->on.action;
    if (track->has_outcome) {
        if (!value_read(brain_pool(brain), reader->in, brain->sim.agent_ids.stamp, &action->result))
            return error_no_memory(brain->error);
        bool is_plain = action->result.kind != SKULK_OBJECT;
        if (!is_plain) action->result = skulk_nil();
        return check(reader, is_plain);
    }

    agent *actor;
    TRY(read_living_agent(brain, reader->in, &actor));
    open_actions_reopen(brain, action, actor);
    return add_pending(reader, &reader->actions, id, action);
}

// A request whose answer has been dropped is gone.
static skulk_status read_path(const track_reader *reader, track *track) {
    uint64_t id = read_u64(reader->in);
    plan_request *request = path_requests_find(reader->brain, id);
    TRY(check(reader, id > 0 && id < reader->brain->sim.request_ids.next_serial &&
                          (!request || request->waiter == NONE)));

    track->wait = WAIT_PATH;
    track->on.request = id;
    if (!request) return SKULK_OK;
    request->waiter = track->slot;
    request->is_waiter_saved = true;
    return SKULK_OK;
}

static skulk_status read_point(track_reader *reader, track *track) {
    uint32_t place = 0;
    point_request *request = NULL;
    skulk_status status = restore_point_request(reader->brain, reader->in, track->slot, &request, &place);
    if (!request) return status;

    track->wait = WAIT_POINT;
    track->on.search = request;
    TRY(status);
    return request->is_answered ? SKULK_OK : add_pending(reader, &reader->searches, place, request);
}

static skulk_status read_slot(const track_reader *reader, track *track) {
    brain *brain = reader->brain;
    bool is_turned_away = track->has_outcome && track->outcome != OUTCOME_DONE;
    track->wait = WAIT_SLOT;
    track->on.occupancy = NULL;
    if (is_turned_away) return check(reader, read_u32(reader->in) == V1_NONE);

    agent *owner;
    agent *occupant;
    TRY(read_living_agent(brain, reader->in, &owner));
    const char *name = read_text(reader->in);
    TRY(read_living_agent(brain, reader->in, &occupant));
    TRY(check(reader, name != NULL));
    return occupancy_restore_wait(brain, occupant, owner, name, track);
}

static skulk_status read_list(track_reader *reader, track **list, const track *parent);

static skulk_status read_wait(track_reader *reader, track *track, kept_wait wait,
                              const skulk_kept_track *kept) {
    switch (wait) {
    case KEPT_START: track->wait = WAIT_START; return SKULK_OK;
    case KEPT_ENDED: track->wait = WAIT_NONE; return SKULK_OK;
    case KEPT_TIME:
        track->wait = WAIT_TIME;
        track->due = read_f64(reader->in);
        return check(reader, track->due >= -LATEST_TIME);
    case KEPT_CONDITION: return read_condition(reader, track, kept);
    case KEPT_MOVE: return read_move(reader, track);
    case KEPT_ACTION: return read_action(reader, track);
    case KEPT_PATH: return read_path(reader, track);
    case KEPT_POINT: return read_point(reader, track);
    case KEPT_SLOT: return read_slot(reader, track);
    case KEPT_RACE:
    case KEPT_ALL:
        track->wait = wait == KEPT_RACE ? WAIT_RACE : WAIT_ALL;
        track->on.branches = NULL;
        TRY(check(reader, track->nesting < MOST_BRANCH_NESTING));
        return read_list(reader, &track->on.branches, track);
    default: return SKULK_OK;
    }
}

// Tracks.

static skulk_status read_track(track_reader *reader, track *track, const struct track *parent) {
    struct reader *in = reader->in;
    track->branch_index = read_u16(in);
    uint8_t wait = read_u8(in);
    uint8_t flags = read_u8(in);
    track->clock = read_time(in);
    track->ends_siblings = flags & KEPT_GAVE_FALSE;
    track->has_outcome = flags & KEPT_HAS_OUTCOME;
    if (track->has_outcome) track->outcome = read_u8(in);
    TRY(check(reader,
              wait < KEPT_WAITS && (track->outcome == OUTCOME_DONE || outcome_reason(track->outcome))));
    TRY(check(reader, track->outcome < OUTCOME_WALL || wait == KEPT_MOVE));

    if (!parent && (flags & KEPT_PLAYS_LINK)) track->link_role = LINK_ROLE_PLAYS;
    if (!parent && (flags & KEPT_LINK_IS_OVER)) track->link_role = LINK_ROLE_ABORTED;
    if (!parent) reader->root = track;
    if (wait == KEPT_START || wait == KEPT_ENDED) return read_wait(reader, track, wait, NULL);

    TRY(check(reader, reader->taken_count < reader->handover->tracks.count));
    const skulk_kept_track *kept = &reader->handover->tracks.items[reader->taken_count++];
    track->memory = kept->memory;
    if (kept->problem) handover_strand(reader->brain, reader->handover, reader->root, kept->problem);
    return read_wait(reader, track, wait, kept);
}

// The tracks get their own codes in the handover. Until then they have one that can cancel them.
static skulk_status read_list(track_reader *reader, track **list, const track *parent) {
    brain *brain = reader->brain;
    skulk_code code = {.function = brain->engine.function, .where = ""};
    track model = {.slot = reader->agent->slot,
                   .nesting = parent ? (uint8_t)(parent->nesting + 1) : 0,
                   .link_role = parent ? parent->link_role : LINK_ROLE_NONE};

    const track *previous = NULL;
    for (uint32_t left = read_u16(reader->in); left > 0; left--) {
        TRY(tracks_create(brain, &model, &code, 1, list));
        track *track = *list;
        track->wait = WAIT_STEP;
        track->wait_step = brain->step;
        TRY(read_track(reader, track, parent));

        bool plays_link = !parent && track->link_role != LINK_ROLE_NONE;
        TRY(check(reader,
                  plays_link ? left == 1 : !previous || previous->branch_index < track->branch_index));
        previous = track;
        list = &track->next;
    }
    return check(reader, true);
}

static skulk_status read_agent(track_reader *reader, uint32_t *least_slot) {
    brain *brain = reader->brain;
    TRY(read_next_agent(brain, reader->in, least_slot, &reader->agent));
    agent *agent = reader->agent;
    TRY(check(reader, agent_has_behaviour(agent) && handover_has_agent(reader->handover, agent)));
    agent->is_deferred = read_u8(reader->in);

    const behaviour *behaviour = agent_behaviour(brain, agent);
    for (uint32_t depth = 0; depth < agent->depth; depth++) {
        active_state *active = agent_state_at(agent, depth);
        const old_state *old =
            handover_find_state(reader->handover, agent->behaviour_index, depth == 0 ? NONE : active->name);
        active->is_started = read_u8(reader->in);
        read_timers(reader->in, agent->machine->timers, handover_timers(behaviour, old));
        TRY(read_list(reader, &active->tracks, NULL));

        TRY(check(reader, !active->tracks || (active->is_started && !agent->is_faulted)));
        for (const track *track = active->tracks; track; track = track->next)
            TRY(check(reader, track->link_role == LINK_ROLE_NONE || (depth == 0 && agent->has_body)));
    }
    return SKULK_OK;
}

// The rest.

// The slots beyond the last agent are made again.
static skulk_status read_free_slots(const track_reader *reader) {
    simulation *sim = &reader->brain->sim;
    uint32_t count = read_count(reader->in, sizeof(uint32_t));
    uint32_t slot_count = sim->slots.count - sim->free_slots.count + count;
    TRY(check(reader, count <= MOST_AGENTS && slot_count >= sim->slots.count && slot_count <= MOST_AGENTS));
    TRY(agents_reserve_slots(reader->brain, slot_count));

    // No agent is due yet, so that list has room to lend.
    uint64_t *is_listed = sim->due.items;
    for (uint32_t slot = 0; slot < slot_count; slot++) is_listed[slot] = false;

    for (sim->free_slots.count = 0; sim->free_slots.count < count;) {
        uint32_t slot = read_u32(reader->in);
        TRY(check(reader, slot < slot_count && !sim->slots.items[slot] && !is_listed[slot]));
        is_listed[slot] = true;
        sim->free_slots.items[sim->free_slots.count++] = slot;
    }
    return SKULK_OK;
}

static skulk_status read_behaviour(const track_reader *reader, uint32_t *code_count) {
    brain *brain = reader->brain;
    handover *handover = reader->handover;
    const char *text = read_text(reader->in);
    uint32_t index = text ? registry_find(brain, names_find(&brain->names, text)) : NONE;
    uint32_t state_count = read_count(reader->in, LEAST_STATE_SIZE);
    TRY(check(reader, index != NONE && handover_covers(brain->behaviours.items[index]) &&
                          state_count <= MOST_STATES));

    for (uint32_t i = 0; i < state_count; i++) {
        const char *state = read_text(reader->in);
        uint32_t rules = read_u32(reader->in);
        uint32_t build = read_u32(reader->in);
        uint32_t count = read_u32(reader->in);
        TRY(check(reader, (state == NULL) == (i == 0) && count <= handover->codes.count - *code_count &&
                              count <= MOST_BEHAVIOUR_PARTS));

        uint32_t name = NONE;
        if (state) TRY(names_pin(&brain->names, state, "a name in the save", &name, brain->error));
        TRY(check(reader, !handover_find_state(handover, index, name)));

        index_range codes = {*code_count, *code_count + count};
        if (!handover_add_state(brain, handover, index, (old_state){name, rules, build, codes, NONE}))
            return error_no_memory(brain->error);
        *code_count = codes.end;
    }
    return SKULK_OK;
}

static skulk_status read_crossing(track_reader *reader, uint32_t *least_slot) {
    agent *actor;
    action *crossing;
    TRY(read_next_agent(reader->brain, reader->in, least_slot, &actor));
    TRY(check(reader, actor->has_body));

    uint64_t id = read_u64(reader->in);
    TRY(read_action_head(reader, id, NULL, &crossing));
    open_actions_reopen(reader->brain, crossing, actor);
    return add_pending(reader, &reader->actions, id, crossing);
}

static skulk_status sort_pending(const track_reader *reader, pending_list *list) {
    sort_item *spare = memory_take(reader->brain->memory, list->keys.count, sizeof *spare);
    if (!spare) return error_no_memory(reader->brain->error);

    if (list->keys.count > 1) sort_items(list->keys.items, spare, list->keys.count);
    memory_free(reader->brain->memory, spare);
    return SKULK_OK;
}

// An actor lists its newest action first, and requests for points are answered in the order of asking.
static skulk_status put_in_order(track_reader *reader) {
    pending_list *actions = &reader->actions;
    TRY(sort_pending(reader, actions));
    TRY(sort_pending(reader, &reader->searches));

    for (uint32_t i = 0; i < actions->items.count; i++)
        ((action *)actions->items.items[i])->actor->actions = NULL;
    for (uint32_t i = 0; i < actions->keys.count; i++) {
        action *action = actions->items.items[actions->keys.items[i].index];
        action->next = action->actor->actions;
        action->actor->actions = action;
    }

    for (uint32_t i = 0; i < reader->searches.keys.count; i++)
        point_requests_put_last(reader->brain,
                                reader->searches.items.items[reader->searches.keys.items[i].index]);
    return SKULK_OK;
}

// The timers of a state that the save has none for do not run.
static void stop_timers(const track_reader *reader) {
    const brain *brain = reader->brain;
    for (uint32_t slot = 0; slot < brain->sim.slots.count; slot++) {
        const agent *agent = agent_in_slot(brain, slot);
        const behaviour *behaviour = agent ? agent_behaviour(brain, agent) : NULL;
        for (uint32_t i = 0; behaviour && i < behaviour->timer_count; i++) agent->machine->timers[i] = NAN;
    }
}

static skulk_status read_all(track_reader *reader) {
    simulation *sim = &reader->brain->sim;
    struct reader *in = reader->in;
    sim->first_deferred = read_u64(in);
    sim->walked_ranges.first_put_off = read_u64(in);
    int64_t allowance = (int64_t)read_u64(in);
    TRY(check(reader, allowance <= 0 && allowance > INT64_MIN / 2));
    TRY(read_free_slots(reader));

    uint32_t code_count = 0;
    for (uint32_t left = read_count(in, LEAST_BEHAVIOUR_SIZE); left > 0; left--)
        TRY(read_behaviour(reader, &code_count));
    handover_match_states(reader->brain, reader->handover);
    stop_timers(reader);

    uint32_t least_slot = 0;
    for (uint32_t left = read_count(in, LEAST_AGENT_SIZE); left > 0; left--)
        TRY(read_agent(reader, &least_slot));
    least_slot = 0;
    for (uint32_t left = read_count(in, LEAST_CROSSING_SIZE); left > 0; left--)
        TRY(read_crossing(reader, &least_slot));

    sim->tactics.point_queue.allowance = allowance;
    TRY(check(reader, reader->taken_count == reader->handover->tracks.count));
    return put_in_order(reader);
}

skulk_status restore_tracks(brain *brain, reader in, handover *handover, uint64_t last_action_id) {
    track_reader reader = {.brain = brain, .in = &in, .handover = handover, .last_action_id = last_action_id};
    skulk_status status = read_all(&reader);

    array_free(brain->memory, &reader.actions.keys);
    array_free(brain->memory, &reader.actions.items);
    array_free(brain->memory, &reader.searches.keys);
    array_free(brain->memory, &reader.searches.items);
    return status;
}
