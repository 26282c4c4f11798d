// Builds the views of fields, tracks, ranges, states and timings.
#include "brain/inspect.h"

#include "brain/brain.h"
#include "brain/core_fields.h"
#include "brain/evaluate.h"
#include "brain/fields.h"
#include "brain/internal.h"
#include "brain/moves.h"
#include "brain/open_actions.h"
#include "brain/registry.h"
#include "brain/state_params.h"
#include "brain/track.h"
#include "brain/values.h"

#include <string.h>

// Fields are shown in the order of the alphabet. Each is found by a search of its own, which needs no memory,
// and stays right even if a visitor changes the fields.

typedef struct name_search {
    const char *after;
    uint32_t best; // The first name after that so far, or NONE.
} name_search;

static void offer_name(const brain *brain, name_search *search, uint32_t name) {
    const char *text = name_text(brain, name);
    if (!name_is_stored(name) || strcmp(text, search->after) <= 0) return;

    if (search->best == NONE || strcmp(text, name_text(brain, search->best)) < 0) search->best = name;
}

static void offer_names(const brain *brain, name_search *search, const field_list *fields) {
    for (uint32_t i = 0; i < fields->count; i++) offer_name(brain, search, fields->items[i].name);
}

// The name that comes next after `after`, among those that the agent has a value for. NONE after the last.
static uint32_t next_field_name(const brain *brain, const agent *agent, const char *after) {
    name_search search = {.after = after, .best = NONE};
    for (uint32_t name = FIRST_NAME_WITH_DEFAULT; name < CORE_NAME_COUNT; name++)
        offer_name(brain, &search, name);
    offer_names(brain, &search, &agent->fields);

    const behaviour *behaviour = agent_behaviour(brain, agent);
    if (behaviour) offer_names(brain, &search, &behaviour->params);

    active_params params;
    state_params_list(brain, agent, &params);
    for (uint32_t i = 0; i < params.count; i++) offer_names(brain, &search, params.lists[i]);
    return search.best;
}

void inspect_fields(brain *brain, const agent *agent, field_visitor *visit, void *user) {
    brain_begin_busy(brain);

    char text[NAME_MOST_BYTES + 1] = "";
    for (uint32_t name; (name = next_field_name(brain, agent, text)) != NONE;) {
        const char *interned_text = name_text(brain, name);
        memcpy(text, interned_text, strlen(interned_text) + 1);

        skulk_field_view view = {.name = text};
        skulk_value value = fields_get(brain, agent, name, &view.origin);
        bool is_copied = values_keep_plain(brain, &value, text, &view.value) == SKULK_OK;
        if (!is_copied) view.value = (skulk_value){.kind = SKULK_OBJECT};

        visit(user, &view);
        if (is_copied) values_release(brain, &view.value);
    }
    brain_end_busy(brain);
}

// What a track waits for.

static void describe_time_left(const brain *brain, const track *track, phrase *words) {
    double seconds = greater(0, track->due - brain->sim.time);
    phrase_add(words, "%s s", DECIMAL(round_to_hundredths(seconds)));
}

static void describe_awaited_condition(const brain *brain, const track *track, phrase *words) {
    condition_describe(&brain->names, track->on.condition->nodes, words);
    if (track->due == INFINITY) return;

    phrase_add(words, " or ");
    describe_time_left(brain, track, words);
}

void inspect_describe_wait(const brain *brain, const track *track, phrase *words) {
    // Once a move or an action has ended, only the step is left to wait for.
    wait_kind kind = track_awaits_outcome(track) && track->has_outcome ? WAIT_STEP : (wait_kind)track->wait;

    switch (kind) {
    case WAIT_START:
    case WAIT_NONE:
    case WAIT_STEP: phrase_add(words, "the next step"); break;
    case WAIT_TIME: describe_time_left(brain, track, words); break;
    case WAIT_CONDITION: describe_awaited_condition(brain, track, words); break;
    case WAIT_MOVE: moves_describe(brain, track->on.mover, words); break;
    case WAIT_ACTION: phrase_add(words, "act \"%s\"", name_text(brain, track->on.action->name)); break;
    case WAIT_PATH: phrase_add(words, "request_path"); break;
    case WAIT_POINT: phrase_add(words, "find_point"); break;
    case WAIT_SLOT: occupancy_describe(brain, track->on.occupancy, words); break;
    case WAIT_RACE: phrase_add(words, "race"); break;
    case WAIT_ALL: phrase_add(words, "all"); break;
    }
}

// The engine knows the very line where a track of its own waits.
const char *inspect_locate_track(const brain *brain, const track *track, char *line, size_t size) {
    const skulk_engine *engine = &brain->engine;
    *line = '\0';
    if (engine->locate && track->code.function == engine->function)
        engine->locate(engine->user, track->memory, line, size);
    return *line || !track->code.where ? line : track->code.where;
}

// Tracks and ranges, which one walk over an agent's live states finds.

typedef struct state_walk {
    brain *brain;
    const agent *agent;
    const active_state *active; // The one that the walk has come to.

    // One of these two is NULL.
    track_visitor *visit_track;
    range_visitor *visit_range;
    void *user;
} state_walk;

// `next_state` is the name of the state that a rule goes to, and NULL for a wait.
static void show_ranges(const state_walk *walk, const condition_node *root, const char *next_state) {
    for (const condition_node *node = root; node < condition_end(root); node++) {
        if (!condition_is_range(node)) continue;

        skulk_range_view view = {.kind = node->kind,
                                 .radius = evaluate_amount(walk->brain, walk->agent, node),
                                 .field = name_text(walk->brain, node->field),
                                 .go = next_state};
        if (isfinite(view.radius)) walk->visit_range(walk->user, &view);
    }
}

static void show_ranges_of_rules(const state_walk *walk) {
    const behaviour *behaviour = agent_behaviour(walk->brain, walk->agent);
    index_range rules = behaviour_state(behaviour, walk->active->index)->rules;

    for (uint32_t i = rules.first; i < rules.end; i++) {
        const rule *rule = &behaviour->rules.items[i];
        const char *next_state = name_text(walk->brain, behaviour_state(behaviour, rule->next_state)->name);
        show_ranges(walk, behaviour_condition(behaviour, rule), next_state);
    }
}

static void show_track(const state_walk *walk, const track *track) {
    phrase what = {0};
    inspect_describe_wait(walk->brain, track, &what);

    char line[MOST_WHERE_BYTES];
    skulk_track_view view = {.state = name_text(walk->brain, walk->active->name),
                             .where = inspect_locate_track(walk->brain, track, line, sizeof line),
                             .what = what.text,
                             .depth = track->nesting};
    walk->visit_track(walk->user, &view);
}

static void walk_tracks(const state_walk *walk, const track *list) {
    for (const track *track = list; track; track = track->next) {
        if (walk->visit_track && track->wait != WAIT_NONE) show_track(walk, track);
        if (walk->visit_range && track->wait == WAIT_CONDITION)
            show_ranges(walk, track->on.condition->nodes, NULL);
        if (track_has_branches(track)) walk_tracks(walk, track->on.branches);
    }
}

static skulk_status walk_states(state_walk *walk) {
    brain *brain = walk->brain;
    const agent *agent = walk->agent;

    // In the middle of a reload or a change, the agent's states are in no shape to be shown.
    if (brain->running)
        return error_set(brain->error, SKULK_BUSY, "cannot inspect an agent from inside a callback");
    if (!agent_has_behaviour(agent)) return SKULK_OK;

    brain_begin_busy(brain);
    for (uint32_t depth = agent->machine->first_live; depth < agent->depth && !agent->is_faulted; depth++) {
        walk->active = agent_state_at(agent, depth);
        if (walk->visit_range) show_ranges_of_rules(walk);
        walk_tracks(walk, walk->active->tracks);
    }
    brain_end_busy(brain);
    return SKULK_OK;
}

skulk_status inspect_tracks(brain *brain, const agent *agent, track_visitor *visit, void *user) {
    return walk_states(&(state_walk){.brain = brain, .agent = agent, .visit_track = visit, .user = user});
}

skulk_status inspect_ranges(brain *brain, const agent *agent, range_visitor *visit, void *user) {
    return walk_states(&(state_walk){.brain = brain, .agent = agent, .visit_range = visit, .user = user});
}

// Behaviours.

// NULL for NONE.
static const char *state_name(const brain *brain, const behaviour *behaviour, uint32_t index) {
    return index == NONE ? NULL : name_text(brain, behaviour_state(behaviour, index)->name);
}

skulk_status inspect_states(brain *brain, const char *name, state_visitor *visit, void *user) {
    uint32_t index;
    TRY(registry_require(brain, name, &index));
    const behaviour *behaviour = brain->behaviours.items[index];

    brain_begin_busy(brain);
    for (uint32_t i = 0; i < behaviour->states.count; i++) {
        const state *state = behaviour_state(behaviour, i);
        skulk_state_view view = {.name = name_text(brain, state->name),
                                 .parent = state_name(brain, behaviour, state->parent),
                                 .start = state_name(brain, behaviour, state->start),
                                 .where = state->where,
                                 .depth = state->depth,
                                 .is_final = state->is_final};
        visit(user, &view);
    }
    brain_end_busy(brain);
    return SKULK_OK;
}

static void show_edges(const brain *brain, const behaviour *behaviour, uint32_t index, edge_visitor *visit,
                       void *user) {
    const state *state = behaviour_state(behaviour, index);
    const char *from = index == ROOT_STATE ? NULL : name_text(brain, state->name);

    for (uint32_t i = state->rules.first; i < state->rules.end; i++) {
        const rule *rule = &behaviour->rules.items[i];
        const char *to = state_name(brain, behaviour, rule->next_state);
        visit(user, &(skulk_edge_view){from, to, rule->label, rule->where, .is_rule = true});
    }

    for (uint32_t i = state->mentions.first; i < state->mentions.end; i++) {
        const skulk_mention *mention = &behaviour->mentions.items[i];
        visit(user,
              &(skulk_edge_view){from, mention->state, mention->label, mention->where, .is_rule = false});
    }
}

skulk_status inspect_edges(brain *brain, const char *name, edge_visitor *visit, void *user) {
    uint32_t index;
    TRY(registry_require(brain, name, &index));
    const behaviour *behaviour = brain->behaviours.items[index];

    brain_begin_busy(brain);
    for (uint32_t i = 0; i < behaviour->states.count; i++) show_edges(brain, behaviour, i, visit, user);
    brain_end_busy(brain);
    return SKULK_OK;
}

skulk_status inspect_params(brain *brain, const char *name, field_visitor *visit, void *user) {
    // An agent with no fields of its own reads just the params and the defaults.
    agent blank = {.state = NONE};
    TRY(registry_require(brain, name, &blank.behaviour_index));

    inspect_fields(brain, &blank, visit, user);
    return SKULK_OK;
}

// Timings.

uint64_t inspect_count_turns(const brain *brain) {
    uint64_t turns = 0;
    for (uint32_t i = 0; i < brain->behaviours.count; i++) turns += brain->behaviours.items[i]->turns;
    return turns;
}

void inspect_timings(brain *brain, timing_visitor *visit, void *user) {
    brain_begin_busy(brain);
    for (uint32_t i = 0; i < brain->behaviours.count; i++) {
        const behaviour *behaviour = brain->behaviours.items[i];
        skulk_timing_view view = {.name = name_text(brain, behaviour->name),
                                  .is_behaviour = true,
                                  .seconds = behaviour->seconds,
                                  .count = behaviour->turns};
        visit(user, &view);
    }
    brain_end_busy(brain);
}
