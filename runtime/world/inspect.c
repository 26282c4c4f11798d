// The calls of inspect.h.
#include "world/world.h"

#include "brain/agents.h"
#include "brain/fields.h"
#include "brain/registry.h"
#include "brain/states.h"
#include "brain/tracks.h"

#include <inttypes.h>
#include <string.h>

// While a visitor runs the world counts as busy, so nothing that it does can free what is being listed.
static skulk_status finish_visit(skulk_world *world) {
    skulk_engine_set_busy(world, false);
    return SKULK_OK;
}

static void offer_name(const brain *mind, uint32_t name, const char *after, uint32_t *best) {
    const char *text = name_text(mind, name);
    if (name > NAME_TARGET && strcmp(text, after) > 0 &&
        (*best == NONE || strcmp(text, name_text(mind, *best)) < 0))
        *best = name;
}

// The name that comes next after `after` in the alphabet, among those that `who` has a value for.
static uint32_t next_name(const brain *mind, const agent *who, const char *after) {
    const behaviour *kind = agent_behaviour(mind, who);
    uint32_t best = NONE;
    for (uint32_t name = NAME_DRIVEN; name < CORE_NAME_COUNT; name++) offer_name(mind, name, after, &best);
    for (uint32_t i = 0; i < who->fields.count; i++)
        offer_name(mind, who->fields.items[i].name, after, &best);
    for (uint32_t i = 0; kind && i < kind->params.count; i++)
        offer_name(mind, kind->params.items[i].name, after, &best);
    return best;
}

static skulk_status list_fields(skulk_world *world, const agent *who,
                                void (*visit)(void *user, const skulk_field_view *field), void *user) {
    brain *mind = &world->mind;
    char text[NAME_MOST_BYTES + 1] = "";
    skulk_engine_set_busy(world, true);
    for (uint32_t name; (name = next_name(mind, who, text)) != NONE;) {
        memcpy(text, name_text(mind, name), strlen(name_text(mind, name)) + 1);
        skulk_field_view view = {.name = text};
        skulk_value value = fields_get(mind, who, name, &view.origin);
        bool is_copied = values_keep_plain(mind, &value, text, &view.value) == SKULK_OK;
        if (!is_copied) view.value = (skulk_value){.kind = SKULK_OBJECT};
        visit(user, &view);
        if (is_copied) values_drop(mind, &view.value);
    }
    return finish_visit(world);
}

skulk_status skulk_inspect_fields(skulk_world *world, skulk_agent id,
                                  void (*visit)(void *user, const skulk_field_view *field), void *user) {
    agent *who;
    TRY(world_get_agent(world, id, &who));
    NEED(world, visit);
    return list_fields(world, who, visit, user);
}

static void describe_move(const brain *mind, const agent *mover, phrase *words) {
    static const char verbs[][8] = {"stop", "move_to", "move_to", "follow", "escort", "flee", "wander"};
    order move = crowd_current_order(mind->cast.bodies, mover->slot);
    phrase_add(words, "%s", verbs[move.kind]);
    if (mover->ties[TIE_MOVE].to != NONE) {
        phrase_add(words, " #%" PRIu64, mind->cast.slots.items[mover->ties[TIE_MOVE].to]->serial);
    } else if (move.kind == ORDER_GO_TO) {
        phrase_add(words, " ");
        phrase_add_number(words, round(move.point.x * 100) / 100);
        phrase_add(words, ", ");
        phrase_add_number(words, round(move.point.y * 100) / 100);
    }
}

static void describe_wait(const brain *mind, const track *waiting, phrase *words) {
    bool is_order = waiting->wait == WAIT_MOVE || waiting->wait == WAIT_ACTION;
    switch (is_order && waiting->is_resolved ? WAIT_STEP : (wait_kind)waiting->wait) {
    case WAIT_TIME: break;
    case WAIT_CONDITION:
        condition_describe(&mind->names, waiting->on.condition->nodes, words);
        if (waiting->due == INFINITY) return;
        phrase_add(words, " or ");
        break;
    case WAIT_MOVE: describe_move(mind, waiting->on.mover, words); return;
    case WAIT_ACTION: phrase_add(words, "act \"%s\"", name_text(mind, waiting->on.action->name)); return;
    case WAIT_RACE: phrase_add(words, "race"); return;
    case WAIT_ALL: phrase_add(words, "all"); return;
    default: phrase_add(words, "the next step"); return;
    }
    phrase_add_number(words, round(greater(0, waiting->due - mind->cast.time) * 100) / 100);
    phrase_add(words, " s");
}

typedef struct track_walk {
    const brain *mind;
    const agent *who;
    const active *level;
    void (*show_track)(void *user, const skulk_track_view *track);
    void (*show_range)(void *user, const skulk_range_view *range);
    void *user;
} track_walk;

static void show_ranges(const track_walk *walk, const node *condition, const char *go) {
    for (const node *part = condition; part < condition + condition->size; part++) {
        skulk_when kind = part->kind;
        if (kind != SKULK_WHEN_NEAR && kind != SKULK_WHEN_SEES && kind != SKULK_WHEN_WITHIN &&
            kind != SKULK_WHEN_BEYOND)
            continue;
        skulk_range_view view = {kind, watch_amount(walk->mind, walk->who, part),
                                 name_text(walk->mind, part->field), go};
        if (isfinite(view.radius)) walk->show_range(walk->user, &view);
    }
}

static void show_track(const track_walk *walk, const track *waiting) {
    const skulk_engine *engine = &walk->mind->engine;
    phrase what = {0};
    char where[512] = "";
    describe_wait(walk->mind, waiting, &what);
    if (engine->locate && waiting->code.function == engine->function)
        engine->locate(engine->user, waiting->memory, where, sizeof where);
    skulk_track_view view = {name_text(walk->mind, walk->level->name), *where ? where : waiting->code.where,
                             what.text, waiting->nesting};
    walk->show_track(walk->user, &view);
}

static void walk_tracks(const track_walk *walk, const track *list) {
    for (; list; list = list->next) {
        if (walk->show_track && list->wait != WAIT_NONE) show_track(walk, list);
        if (walk->show_range && list->wait == WAIT_CONDITION)
            show_ranges(walk, list->on.condition->nodes, NULL);
        if (list->wait == WAIT_RACE || list->wait == WAIT_ALL) walk_tracks(walk, list->on.branches);
    }
}

static skulk_status walk_states(skulk_world *world, track_walk walk) {
    const agent *who = walk.who;
    const behaviour *kind = agent_behaviour(&world->mind, who);
    // In the middle of a reload or a change, the agent's states are in no shape to be shown.
    if (world->mind.running)
        return error_set(&world->error, SKULK_BUSY, "cannot inspect an agent from inside a callback");
    if (!kind) return SKULK_OK;
    skulk_engine_set_busy(world, true);
    for (uint32_t depth = who->head->first_live; depth < who->depth && !who->is_faulted; depth++) {
        walk.level = &who->head->levels[depth];
        span rules = kind->states.items[walk.level->state].rules;
        for (uint32_t i = rules.first; walk.show_range && i < rules.end; i++) {
            const rule *each = &kind->rules.items[i];
            show_ranges(&walk, &kind->nodes.items[each->node],
                        name_text(&world->mind, kind->states.items[each->go].name));
        }
        walk_tracks(&walk, walk.level->tracks);
    }
    return finish_visit(world);
}

skulk_status skulk_inspect_tracks(skulk_world *world, skulk_agent id,
                                  void (*visit)(void *user, const skulk_track_view *track), void *user) {
    agent *who;
    TRY(world_get_agent(world, id, &who));
    NEED(world, visit);
    return walk_states(world,
                       (track_walk){.mind = &world->mind, .who = who, .show_track = visit, .user = user});
}

skulk_status skulk_inspect_ranges(skulk_world *world, skulk_agent id,
                                  void (*visit)(void *user, const skulk_range_view *range), void *user) {
    agent *who;
    TRY(world_get_agent(world, id, &who));
    NEED(world, visit);
    return walk_states(world,
                       (track_walk){.mind = &world->mind, .who = who, .show_range = visit, .user = user});
}

skulk_status skulk_inspect_path(skulk_world *world, skulk_agent id, const skulk_vec **corners,
                                size_t *count) {
    agent *who;
    TRY(world_get_agent(world, id, &who));
    NEED(world, corners);
    NEED(world, count);
    crowd *bodies = world->mind.cast.bodies;
    uint32_t ahead = who->has_body ? crowd_path(bodies, who->slot, NULL, 0) : 0;
    if (!array_reserve(world->mind.memory, &world->points, ahead)) return error_no_memory(&world->error);
    if (ahead > 0) crowd_path(bodies, who->slot, world->points.items, ahead);
    for (uint32_t i = 0; i < ahead; i++)
        world->points.items[i] = swap_axes(world->up, world->points.items[i]);
    *corners = world->points.items;
    *count = ahead;
    return SKULK_OK;
}

static skulk_status find_behaviour(skulk_world *world, const char *behaviour, bool has_visitor,
                                   uint32_t *kind) {
    TRY(world_enter(world));
    NEED(world, behaviour);
    if (!has_visitor) return error_set(&world->error, SKULK_INVALID, "\"visit\" is NULL");
    return registry_find(&world->mind, behaviour, kind);
}

static const char *state_name(const brain *mind, const behaviour *kind, uint32_t index) {
    return index == NONE ? NULL : name_text(mind, kind->states.items[index].name);
}

skulk_status skulk_inspect_states(skulk_world *world, const char *name,
                                  void (*visit)(void *user, const skulk_state_view *state), void *user) {
    uint32_t index;
    TRY(find_behaviour(world, name, visit != NULL, &index));
    const brain *mind = &world->mind;
    const behaviour *kind = mind->behaviours.items[index];
    skulk_engine_set_busy(world, true);
    for (uint32_t i = 0; i < kind->states.count; i++) {
        const state *each = &kind->states.items[i];
        visit(user, &(skulk_state_view){state_name(mind, kind, i), state_name(mind, kind, each->parent),
                                        state_name(mind, kind, each->start), each->where, each->depth,
                                        each->is_final});
    }
    return finish_visit(world);
}

skulk_status skulk_inspect_edges(skulk_world *world, const char *name,
                                 void (*visit)(void *user, const skulk_edge_view *edge), void *user) {
    uint32_t index;
    TRY(find_behaviour(world, name, visit != NULL, &index));
    const brain *mind = &world->mind;
    const behaviour *kind = mind->behaviours.items[index];
    skulk_engine_set_busy(world, true);
    for (uint32_t at = 0; at < kind->states.count; at++) {
        const state *each = &kind->states.items[at];
        const char *from = at == 0 ? NULL : name_text(mind, each->name);
        for (uint32_t i = each->rules.first; i < each->rules.end; i++) {
            const rule *edge = &kind->rules.items[i];
            visit(user,
                  &(skulk_edge_view){from, state_name(mind, kind, edge->go), edge->label, edge->where, true});
        }
        for (uint32_t i = each->mentions.first; i < each->mentions.end; i++) {
            const skulk_mention *edge = &kind->mentions.items[i];
            visit(user, &(skulk_edge_view){from, edge->state, edge->label, edge->where, false});
        }
    }
    return finish_visit(world);
}

skulk_status skulk_inspect_params(skulk_world *world, const char *name,
                                  void (*visit)(void *user, const skulk_field_view *field), void *user) {
    agent newborn = {0};
    TRY(find_behaviour(world, name, visit != NULL, &newborn.kind));
    return list_fields(world, &newborn, visit, user);
}

skulk_status skulk_inspect_set_clock(skulk_world *world, double (*seconds)(void *user), void *user) {
    TRY(world_enter_idle(world, "change the clock of"));
    world->mind.clock = seconds;
    world->mind.clock_user = user;
    return SKULK_OK;
}

skulk_status skulk_inspect_timings(skulk_world *world,
                                   void (*visit)(void *user, const skulk_timing_view *timing), void *user) {
    static const char phases[PHASE_COUNT][8] = {"scripts", "think", "move"};
    TRY(world_enter(world));
    NEED(world, visit);
    const brain *mind = &world->mind;
    uint64_t turns = 0;
    for (uint32_t i = 0; i < mind->behaviours.count; i++) turns += mind->behaviours.items[i]->turns;
    skulk_engine_set_busy(world, true);
    for (int i = 0; i < PHASE_COUNT; i++)
        visit(user, &(skulk_timing_view){phases[i], false, world->seconds[i], i == PHASE_THINK ? turns : 0});
    for (uint32_t i = 0; i < mind->behaviours.count; i++) {
        const behaviour *kind = mind->behaviours.items[i];
        visit(user, &(skulk_timing_view){name_text(mind, kind->name), true, kind->seconds, kind->turns});
    }
    return finish_visit(world);
}
