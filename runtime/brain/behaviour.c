// Checks a public skulk_behaviour and compiles it, in two passes. The first gives each state its index. The
// second adds what names other states: starts and rules.
#include "brain/behaviour.h"

#include "brain/budget.h"
#include "brain/core_fields.h"
#include "brain/edition.h"
#include "brain/internal.h"
#include "brain/state_params.h"
#include "brain/values.h"

// Reading a compiled behaviour.

uint32_t behaviour_find_state(const behaviour *behaviour, uint32_t name) {
    for (uint32_t i = ROOT_STATE + 1; i < behaviour->states.count; i++)
        if (behaviour->states.items[i].name == name) return i;
    return NONE;
}

void behaviour_explain_missing(const name_table *names, const behaviour *behaviour, const char *name,
                               phrase *words) {
    guess guess = {.name = name};
    for (uint32_t i = ROOT_STATE + 1; i < behaviour->states.count; i++)
        guess_offer(&guess, names_text(names, behaviour->states.items[i].name));

    phrase_add(words, "\"%.*s\", which does not exist", NAME_MOST_BYTES, name);
    phrase_add_guess(words, &guess);
}

state_chain behaviour_chain(const behaviour *behaviour, uint32_t index) {
    ASSERT(index < behaviour->states.count);
    const state *states = behaviour->states.items;

    uint32_t leaf = index;
    while (states[leaf].start != NONE) leaf = states[leaf].start;

    state_chain chain = {.count = states[leaf].depth + 1};
    for (uint32_t i = leaf; i != NONE; i = states[i].parent) {
        chain.states[states[i].depth] = i;
        if (states[i].is_final && !chain.is_final) {
            chain.is_final = true;
            chain.first_live = states[i].depth;
        }
    }
    return chain;
}

index_range behaviour_timers(const behaviour *behaviour, const state *state) {
    index_range rules = state->rules;
    if (rules.first == rules.end) return (index_range){0, 0};

    // Timers are in the order of the rules, so a state's end where those of the next rule begin.
    bool has_later_rule = rules.end < behaviour->rules.count;
    uint32_t end = has_later_rule ? behaviour->rules.items[rules.end].first_timer : behaviour->timer_count;
    return (index_range){behaviour->rules.items[rules.first].first_timer, end};
}

// What both passes use.

typedef struct compiler {
    brain *brain;
    const skulk_allocator *memory;
    skulk_error *error;
    behaviour *behaviour;
    const char *where; // Of the part that is being compiled, for messages. It may be NULL.
} compiler;

static skulk_status check_size(compiler *compiler) {
    const behaviour *behaviour = compiler->behaviour;
    uint32_t part_count = behaviour->rules.count + behaviour->nodes.count + behaviour->handlers.count +
                          behaviour->tracks.count + behaviour->mentions.count;
    if (part_count >= MOST_BEHAVIOUR_PARTS)
        return error_set(compiler->error, SKULK_LIMIT,
                         "a behaviour has at most %d rules, conditions, handlers and tracks",
                         MOST_BEHAVIOUR_PARTS);

    return budget_check_memory(compiler->brain);
}

// Swaps `text` for the behaviour's own copy, which is "" for NULL.
static skulk_status keep_text(compiler *compiler, const char **text) {
    // Every part of a behaviour has a text, so this is where its size is checked.
    TRY(check_size(compiler));

    char *copy = memory_copy_text(compiler->memory, *text ? *text : "");
    if (!copy) return error_no_memory(compiler->error);
    if (!array_push(compiler->memory, &compiler->behaviour->texts, copy)) {
        memory_free(compiler->memory, copy);
        return error_no_memory(compiler->error);
    }

    *text = copy;
    return SKULK_OK;
}

// The first pass.

static skulk_status keep_code(compiler *compiler, skulk_code *code, const char *what) {
    if (!code->function) return error_set(compiler->error, SKULK_INVALID, "%s has no function", what);
    return keep_text(compiler, &code->where);
}

static skulk_status add_handlers(compiler *compiler, const skulk_state *source, index_range *range) {
    behaviour *behaviour = compiler->behaviour;
    range->first = behaviour->handlers.count;

    for (size_t i = 0; i < source->handler_count; i++) {
        handler handler = {.code = source->handlers[i].code};
        TRY(keep_code(compiler, &handler.code, "a handler"));

        // The room comes first, so that the name is never held without a handler to release it.
        if (!array_reserve(compiler->memory, &behaviour->handlers, behaviour->handlers.count + 1))
            return error_no_memory(compiler->error);
        TRY(names_hold(&compiler->brain->names, source->handlers[i].event, "a handler's event",
                       &handler.event, compiler->error));
        behaviour->handlers.items[behaviour->handlers.count++] = handler;
    }

    range->end = behaviour->handlers.count;
    return SKULK_OK;
}

static skulk_status add_tracks(compiler *compiler, const skulk_state *source, index_range *range) {
    behaviour *behaviour = compiler->behaviour;
    range->first = behaviour->tracks.count;

    for (size_t i = 0; i < source->track_count; i++) {
        skulk_code code = source->tracks[i];
        TRY(keep_code(compiler, &code, "a track"));
        if (!array_push(compiler->memory, &behaviour->tracks, code)) return error_no_memory(compiler->error);
    }

    range->end = behaviour->tracks.count;
    return SKULK_OK;
}

static skulk_status add_mentions(compiler *compiler, const skulk_state *source, index_range *range) {
    behaviour *behaviour = compiler->behaviour;
    range->first = behaviour->mentions.count;

    for (size_t i = 0; i < source->mention_count; i++) {
        skulk_mention mention = source->mentions[i];
        if (mention.state) TRY(keep_text(compiler, &mention.state));
        TRY(keep_text(compiler, &mention.label));
        TRY(keep_text(compiler, &mention.where));
        if (!array_push(compiler->memory, &behaviour->mentions, mention))
            return error_no_memory(compiler->error);
    }

    range->end = behaviour->mentions.count;
    return SKULK_OK;
}

static bool is_missing(const void *list, size_t count) { return count > 0 && !list; }

static skulk_status check_lists(const skulk_state *source, skulk_error *error) {
    bool lacks_a_list = is_missing(source->handlers, source->handler_count) ||
                        is_missing(source->rules, source->rule_count) ||
                        is_missing(source->tracks, source->track_count) ||
                        is_missing(source->states, source->state_count) ||
                        is_missing(source->mentions, source->mention_count);
    if (!lacks_a_list) return SKULK_OK;
    return error_set(error, SKULK_INVALID, "state \"%s\" has a count for a list that is NULL", source->name);
}

static skulk_status name_state(compiler *compiler, const skulk_state *source, state *state) {
    const char *what = state->parent == NONE ? "a behaviour's name" : "a state's name";
    TRY(names_pin(&compiler->brain->names, source->name, what, &state->name, compiler->error));

    if (behaviour_find_state(compiler->behaviour, state->name) == NONE) return SKULK_OK;
    return error_set(compiler->error, SKULK_BAD_DATA,
                     "two states are named \"%s\"; names are unique in a behaviour", source->name);
}

// Adds a state, and then its children.
static skulk_status add_state(compiler *compiler, const skulk_state *source, uint32_t parent) {
    behaviour *behaviour = compiler->behaviour;
    if (source->where) compiler->where = source->where;

    uint32_t index = behaviour->states.count;
    uint32_t depth = parent == NONE ? 0 : behaviour_state(behaviour, parent)->depth + 1;
    if (index > MOST_STATES || depth >= MOST_STATE_DEPTH)
        return error_set(compiler->error, SKULK_LIMIT, "a behaviour has at most %d states, nested %d deep",
                         MOST_STATES, MOST_STATE_DEPTH - 1);

    state state = {.parent = parent,
                   .depth = depth,
                   .start = NONE,
                   .is_final = source->is_final,
                   .where = source->where,
                   .enter = source->enter,
                   .exit = source->exit};
    TRY(name_state(compiler, source, &state));
    TRY(check_lists(source, compiler->error));
    TRY(keep_text(compiler, &state.where));
    state.enter.where = state.where;
    state.exit.where = state.where;

    TRY(add_handlers(compiler, source, &state.handlers));
    TRY(add_tracks(compiler, source, &state.tracks));
    TRY(add_mentions(compiler, source, &state.mentions));

    if (!array_push(compiler->memory, &behaviour->states, state)) return error_no_memory(compiler->error);
    if (depth >= behaviour->most_active_states) behaviour->most_active_states = depth + 1;

    for (size_t i = 0; i < source->state_count; i++) TRY(add_state(compiler, &source->states[i], index));
    return SKULK_OK;
}

// The second pass.

// Finds the state `name`, which the state at `from` "goes to" or "starts in", as `verb` says.
static skulk_status resolve_state(compiler *compiler, uint32_t from, const char *verb, const char *name,
                                  uint32_t *out) {
    const behaviour *behaviour = compiler->behaviour;
    const name_table *names = &compiler->brain->names;
    *out = name ? behaviour_find_state(behaviour, names_find(names, name)) : NONE;
    if (*out != NONE) return SKULK_OK;

    phrase missing = {0};
    behaviour_explain_missing(names, behaviour, name ? name : "", &missing);
    return error_set(compiler->error, SKULK_BAD_DATA, "%s \"%s\" %s %s",
                     from == ROOT_STATE ? "behaviour" : "state",
                     names_text(names, behaviour_state(behaviour, from)->name), verb, missing.text);
}

static skulk_status add_condition(compiler *compiler, const skulk_condition *source, rule *rule) {
    behaviour *behaviour = compiler->behaviour;
    condition_size size;
    TRY(condition_measure(source, &size, compiler->error));
    if (!array_reserve(compiler->memory, &behaviour->nodes, behaviour->nodes.count + size.nodes))
        return error_no_memory(compiler->error);

    // The nodes count before they are compiled, so that behaviour_destroy releases them after a failure.
    rule->first_node = behaviour->nodes.count;
    rule->first_timer = behaviour->timer_count;
    behaviour->nodes.count += size.nodes;
    behaviour->timer_count += size.timers;

    condition_node *nodes = &behaviour->nodes.items[rule->first_node];
    return condition_compile(&compiler->brain->names, source, nodes, size.nodes, compiler->error);
}

static skulk_status check_senses_exist(compiler *compiler, const condition_node *root) {
    const sense_list *senses = &compiler->behaviour->senses;
    for (const condition_node *node = root; node < condition_end(root); node++) {
        if (node->kind != SKULK_WHEN_AWARE || sense_list_find(senses, node->name)) continue;

        phrase words = {0};
        sense_list_explain_missing(compiler->brain, senses, name_text(compiler->brain, node->name), &words);
        return error_set(compiler->error, SKULK_BAD_DATA, "%s", words.text);
    }
    return SKULK_OK;
}

static skulk_status add_rule(compiler *compiler, uint32_t from, const skulk_rule *source) {
    behaviour *behaviour = compiler->behaviour;
    if (source->where) compiler->where = source->where;

    rule rule = {.where = source->where};
    TRY(resolve_state(compiler, from, "goes to", source->go, &rule.next_state));
    TRY(add_condition(compiler, &source->when, &rule));
    TRY(check_senses_exist(compiler, behaviour_condition(behaviour, &rule)));

    phrase label = {0};
    condition_describe(&compiler->brain->names, behaviour_condition(behaviour, &rule), &label);
    phrase explanation = {0};
    if (source->where) phrase_add(&explanation, "%s: ", source->where);
    phrase_add(&explanation, "%s", label.text);

    rule.label = label.text;
    rule.explanation = explanation.text;
    TRY(keep_text(compiler, &rule.where));
    TRY(keep_text(compiler, &rule.label));
    TRY(keep_text(compiler, &rule.explanation));

    if (!array_push(compiler->memory, &behaviour->rules, rule)) return error_no_memory(compiler->error);
    return SKULK_OK;
}

static bool is_inside(const behaviour *behaviour, uint32_t inner, uint32_t outer) {
    const state *states = behaviour->states.items;
    for (uint32_t i = states[inner].parent; i != NONE; i = states[i].parent)
        if (i == outer) return true;
    return false;
}

static skulk_status set_start(compiler *compiler, uint32_t index, const skulk_state *source) {
    if (!source->start && source->state_count == 0) return SKULK_OK;
    if (!source->start)
        return error_set(compiler->error, SKULK_BAD_DATA,
                         "\"%s\" has states but no start; add start = \"%s\"", source->name,
                         source->states[0].name);

    state *state = &compiler->behaviour->states.items[index];
    TRY(resolve_state(compiler, index, "starts in", source->start, &state->start));

    // Any state inside will do, since entering it enters those between.
    if (is_inside(compiler->behaviour, state->start, index)) return SKULK_OK;
    return error_set(compiler->error, SKULK_BAD_DATA,
                     "\"%s\" starts in \"%s\", which is not one of its own states", source->name,
                     source->start);
}

// Visits the states in the order of the first pass, so `next_index` gives each the index that it had there.
static skulk_status connect_state(compiler *compiler, const skulk_state *source, uint32_t *next_index) {
    behaviour *behaviour = compiler->behaviour;
    uint32_t index = (*next_index)++;
    if (source->where) compiler->where = source->where;
    TRY(set_start(compiler, index, source));

    uint32_t first_rule = behaviour->rules.count;
    for (size_t i = 0; i < source->rule_count; i++) TRY(add_rule(compiler, index, &source->rules[i]));
    behaviour->states.items[index].rules = (index_range){first_rule, behaviour->rules.count};

    for (size_t i = 0; i < source->state_count; i++)
        TRY(connect_state(compiler, &source->states[i], next_index));
    return SKULK_OK;
}

// The whole.

static skulk_status add_links(compiler *compiler, const skulk_behaviour *source) {
    behaviour *behaviour = compiler->behaviour;
    if (is_missing(source->links, source->link_count))
        return error_set(compiler->error, SKULK_INVALID, "the behaviour has a count for links that are NULL");
    if (!array_reserve(compiler->memory, &behaviour->links, source->link_count))
        return error_no_memory(compiler->error);

    for (size_t i = 0; i < source->link_count; i++) {
        handler link = {.code = source->links[i].code};
        TRY(keep_code(compiler, &link.code, "a link"));
        TRY(names_hold(&compiler->brain->names, source->links[i].event, "a link's action", &link.event,
                       compiler->error));
        behaviour->links.items[behaviour->links.count++] = link;
    }
    return SKULK_OK;
}

static skulk_status compile(compiler *compiler, const skulk_behaviour *source) {
    behaviour *behaviour = compiler->behaviour;
    TRY(add_state(compiler, &source->root, NONE));
    behaviour->name = behaviour_state(behaviour, ROOT_STATE)->name;

    brain *brain = compiler->brain;
    compiler->where = source->root.where;
    TRY(state_params_compile(brain, behaviour, source->state_params, source->state_params_count));
    TRY(sense_list_compile(brain, source->senses, source->sense_count, &behaviour->senses, &compiler->where));

    uint32_t next_index = ROOT_STATE;
    TRY(connect_state(compiler, &source->root, &next_index));
    ASSERT(next_index == behaviour->states.count);

    compiler->where = source->root.where;
    TRY(add_links(compiler, source));
    TRY(field_list_fill(compiler->brain, &behaviour->params, source->params, source->param_count));
    if (field_list_find(&behaviour->params, NAME_TARGET))
        return error_set(compiler->error, SKULK_BAD_DATA, "\"target\" cannot be in params; give it at spawn");

    TRY(edition_check(source->edition, compiler->error));
    behaviour->edition = source->edition;
    behaviour->keeps_sight = source->keeps_sight;
    return values_keep(compiler->brain, &source->anchor, "the anchor", &behaviour->anchor);
}

skulk_status behaviour_create(brain *brain, const skulk_behaviour *source, behaviour **out) {
    behaviour *behaviour = memory_zeroed(brain_pool(brain), 1, sizeof *behaviour);
    if (!behaviour) return error_no_memory(brain->error);

    compiler compiler = {
        .brain = brain, .memory = brain_pool(brain), .error = brain->error, .behaviour = behaviour};
    skulk_status status = compile(&compiler, source);
    if (status == SKULK_OK) {
        *out = behaviour;
        return SKULK_OK;
    }

    behaviour_destroy(brain, behaviour);
    if (compiler.where) error_write(brain->error, status, "%s: %s", compiler.where, brain->error->message);
    return status;
}

void behaviour_destroy(brain *brain, behaviour *behaviour) {
    if (!behaviour) return;
    const skulk_allocator *memory = brain_pool(brain);

    for (uint32_t i = 0; i < behaviour->handlers.count; i++)
        names_release(&brain->names, behaviour->handlers.items[i].event);
    for (uint32_t i = 0; i < behaviour->links.count; i++)
        names_release(&brain->names, behaviour->links.items[i].event);
    for (uint32_t i = 0; i < behaviour->texts.count; i++) memory_free(memory, behaviour->texts.items[i]);
    condition_release(&brain->names, behaviour->nodes.items, behaviour->nodes.count);
    for (uint32_t i = 0; i < behaviour->states.count; i++)
        field_list_free(brain, &behaviour->states.items[i].params);
    field_list_free(brain, &behaviour->params);
    sense_list_free(brain, &behaviour->senses);
    values_release(brain, &behaviour->anchor);

    array_free(memory, &behaviour->states);
    array_free(memory, &behaviour->handlers);
    array_free(memory, &behaviour->links);
    array_free(memory, &behaviour->rules);
    array_free(memory, &behaviour->nodes);
    array_free(memory, &behaviour->tracks);
    array_free(memory, &behaviour->mentions);
    array_free(memory, &behaviour->texts);
    memory_free(memory, behaviour);
}
