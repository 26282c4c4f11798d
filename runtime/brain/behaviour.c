// Checks a public skulk_behaviour, and compiles it.
#include "brain/calls.h"
#include "brain/fields.h"

#include <string.h>

typedef struct builder {
    brain *mind;
    behaviour *kind;
    const char *where; // Of the part being compiled, for messages.
} builder;

static const skulk_allocator *memory_of(const brain *mind) { return &mind->small.allocator; }

uint32_t behaviour_state(const behaviour *kind, uint32_t name) {
    for (uint32_t i = 1; i < kind->states.count; i++)
        if (kind->states.items[i].name == name) return i;
    return NONE;
}

void behaviour_explain_missing(const name_table *names, const behaviour *kind, const char *name,
                               phrase *words) {
    guess search = {.name = name};
    for (uint32_t i = 1; i < kind->states.count; i++)
        guess_offer(&search, names_text(names, kind->states.items[i].name));
    phrase_add(words, "\"%.255s\", which does not exist", name);
    phrase_add_guess(words, &search);
}

uint32_t behaviour_chain(const behaviour *kind, uint32_t target, uint32_t chain[MOST_STATE_DEPTH]) {
    const state *states = kind->states.items;
    while (states[target].start != NONE) target = states[target].start;
    for (uint32_t at = target; at != NONE; at = states[at].parent) chain[states[at].depth] = at;
    return states[target].depth + 1;
}

// Swaps `text` for the behaviour's own copy; "" for NULL.
static skulk_status keep_text(builder *b, const char **text) {
    // Every part of a behaviour has a text, so this is where its size is checked.
    if (b->kind->rules.count + b->kind->nodes.count + b->kind->handlers.count + b->kind->tracks.count +
            b->kind->mentions.count >=
        MOST_BEHAVIOUR_PARTS)
        return error_set(b->mind->error, SKULK_LIMIT,
                         "a behaviour has at most %d rules, conditions, handlers and tracks",
                         MOST_BEHAVIOUR_PARTS);
    TRY(calls_check_room(b->mind));
    char *copy = memory_copy_text(memory_of(b->mind), *text ? *text : "");
    if (!copy || !array_push(memory_of(b->mind), &b->kind->texts, copy)) {
        memory_free(memory_of(b->mind), copy);
        return error_no_memory(b->mind->error);
    }
    *text = copy;
    return SKULK_OK;
}

static skulk_status keep_code(builder *b, skulk_code *code, const char *what) {
    if (!code->function) return error_set(b->mind->error, SKULK_INVALID, "%s has no function", what);
    return keep_text(b, &code->where);
}

static skulk_status add_handlers(builder *b, const skulk_state *given, span *out) {
    out->first = b->kind->handlers.count;
    for (size_t i = 0; i < given->handler_count; i++) {
        handler made = {.code = given->handlers[i].code};
        TRY(keep_code(b, &made.code, "a handler"));
        if (!array_reserve(memory_of(b->mind), &b->kind->handlers, b->kind->handlers.count + 1))
            return error_no_memory(b->mind->error);
        TRY(names_hold(&b->mind->names, given->handlers[i].event, "a handler's event", &made.event,
                       b->mind->error));
        b->kind->handlers.items[b->kind->handlers.count++] = made;
    }
    out->end = b->kind->handlers.count;
    return SKULK_OK;
}

static skulk_status add_tracks(builder *b, const skulk_state *given, span *out) {
    out->first = b->kind->tracks.count;
    for (size_t i = 0; i < given->track_count; i++) {
        skulk_code code = given->tracks[i];
        TRY(keep_code(b, &code, "a track"));
        if (!array_push(memory_of(b->mind), &b->kind->tracks, code)) return error_no_memory(b->mind->error);
    }
    out->end = b->kind->tracks.count;
    return SKULK_OK;
}

static skulk_status add_mentions(builder *b, const skulk_state *given, span *out) {
    out->first = b->kind->mentions.count;
    for (size_t i = 0; i < given->mention_count; i++) {
        skulk_mention mention = given->mentions[i];
        if (mention.state) TRY(keep_text(b, &mention.state));
        TRY(keep_text(b, &mention.label));
        TRY(keep_text(b, &mention.where));
        if (!array_push(memory_of(b->mind), &b->kind->mentions, mention))
            return error_no_memory(b->mind->error);
    }
    out->end = b->kind->mentions.count;
    return SKULK_OK;
}

static skulk_status check_lists(const skulk_state *given, skulk_error *error) {
    if ((given->handler_count && !given->handlers) || (given->rule_count && !given->rules) ||
        (given->track_count && !given->tracks) || (given->state_count && !given->states) ||
        (given->mention_count && !given->mentions))
        return error_set(error, SKULK_INVALID, "state \"%s\" has a count for a list that is NULL",
                         given->name);
    return SKULK_OK;
}

static skulk_status add_state(builder *b, const skulk_state *given, uint32_t parent) {
    behaviour *kind = b->kind;
    skulk_error *error = b->mind->error;
    state made = {.parent = parent,
                  .depth = parent == NONE ? 0 : kind->states.items[parent].depth + 1,
                  .start = NONE,
                  .is_final = given->is_final,
                  .where = given->where,
                  .enter = given->enter,
                  .exit = given->exit};
    if (given->where) b->where = given->where;
    if (kind->states.count > MOST_STATES || made.depth >= MOST_STATE_DEPTH)
        return error_set(error, SKULK_LIMIT, "a behaviour has at most %d states, nested %d deep", MOST_STATES,
                         MOST_STATE_DEPTH - 1);
    TRY(names_pin(&b->mind->names, given->name, parent == NONE ? "a behaviour's name" : "a state's name",
                  &made.name, error));
    if (behaviour_state(kind, made.name) != NONE)
        return error_set(error, SKULK_BAD_DATA,
                         "two states are named \"%s\"; names are unique in a behaviour", given->name);
    TRY(check_lists(given, error));
    TRY(keep_text(b, &made.where));
    TRY(add_handlers(b, given, &made.handlers));
    TRY(add_tracks(b, given, &made.tracks));
    TRY(add_mentions(b, given, &made.mentions));
    made.enter.where = made.exit.where = made.where;
    uint32_t index = kind->states.count;
    if (!array_push(memory_of(b->mind), &kind->states, made)) return error_no_memory(error);
    if (made.depth >= kind->level_count) kind->level_count = made.depth + 1;
    for (size_t i = 0; i < given->state_count; i++) TRY(add_state(b, &given->states[i], index));
    return SKULK_OK;
}

static skulk_status find_state(builder *b, uint32_t from, const char *verb, const char *name, uint32_t *out) {
    const name_table *names = &b->mind->names;
    *out = name ? behaviour_state(b->kind, names_find(names, name)) : NONE;
    if (*out != NONE) return SKULK_OK;
    phrase words = {0};
    behaviour_explain_missing(names, b->kind, name ? name : "", &words);
    return error_set(b->mind->error, SKULK_BAD_DATA, "%s \"%s\" %s %s", from == 0 ? "behaviour" : "state",
                     names_text(names, b->kind->states.items[from].name), verb, words.text);
}

static skulk_status add_rule(builder *b, uint32_t from, const skulk_rule *given) {
    behaviour *kind = b->kind;
    rule made = {.node = kind->nodes.count, .memo = kind->memo_count, .where = given->where};
    condition_size size;
    if (given->where) b->where = given->where;
    TRY(find_state(b, from, "goes to", given->go, &made.go));
    TRY(condition_measure(&given->when, &size, b->mind->error));
    if (!array_reserve(memory_of(b->mind), &kind->nodes, kind->nodes.count + size.nodes))
        return error_no_memory(b->mind->error);
    kind->nodes.count += size.nodes;
    kind->memo_count += size.memos;
    TRY(condition_compile(&b->mind->names, &given->when, &kind->nodes.items[made.node], size.nodes,
                          b->mind->error));

    phrase label = {0}, cause = {0};
    condition_describe(&b->mind->names, &kind->nodes.items[made.node], &label);
    phrase_add(&cause, "%s%s%s", given->where ? given->where : "", given->where ? ": " : "", label.text);
    made.label = label.text;
    made.cause = cause.text;
    TRY(keep_text(b, &made.where));
    TRY(keep_text(b, &made.label));
    TRY(keep_text(b, &made.cause));
    return array_push(memory_of(b->mind), &kind->rules, made) ? SKULK_OK : error_no_memory(b->mind->error);
}

static skulk_status set_start(builder *b, uint32_t index, const skulk_state *given) {
    state *parent = &b->kind->states.items[index];
    if (!given->start && given->state_count == 0) return SKULK_OK;
    if (!given->start)
        return error_set(b->mind->error, SKULK_BAD_DATA, "\"%s\" has states but no start; add start = \"%s\"",
                         given->name, given->states[0].name);
    TRY(find_state(b, index, "starts in", given->start, &parent->start));
    // Any state inside will do: entering it enters those between.
    for (uint32_t at = b->kind->states.items[parent->start].parent; at != NONE;
         at = b->kind->states.items[at].parent)
        if (at == index) return SKULK_OK;
    return error_set(b->mind->error, SKULK_BAD_DATA,
                     "\"%s\" starts in \"%s\", which is not one of its own states", given->name,
                     given->start);
}

// Once every state has its index, visits them again in the same order, and adds what names other states.
static skulk_status link_state(builder *b, const skulk_state *given, uint32_t *next) {
    uint32_t index = (*next)++;
    if (given->where) b->where = given->where;
    TRY(set_start(b, index, given));
    span rules = {.first = b->kind->rules.count};
    for (size_t i = 0; i < given->rule_count; i++) TRY(add_rule(b, index, &given->rules[i]));
    rules.end = b->kind->rules.count;
    b->kind->states.items[index].rules = rules;
    for (size_t i = 0; i < given->state_count; i++) TRY(link_state(b, &given->states[i], next));
    return SKULK_OK;
}

static skulk_status build(builder *b, const skulk_behaviour *given) {
    uint32_t next = 0;
    TRY(add_state(b, &given->root, NONE));
    b->kind->name = b->kind->states.items[0].name;
    TRY(link_state(b, &given->root, &next));
    b->where = given->root.where;
    TRY(fields_fill(b->mind, &b->kind->params, given->params, given->param_count));
    if (fields_find(&b->kind->params, NAME_TARGET))
        return error_set(b->mind->error, SKULK_BAD_DATA, "\"target\" cannot be in params; give it at spawn");
    b->kind->keeps_sight = given->keeps_sight;
    return values_keep(b->mind, &given->anchor, "the anchor", &b->kind->anchor);
}

skulk_status behaviour_create(brain *mind, const skulk_behaviour *given, behaviour **out) {
    builder b = {mind, memory_zeroed(memory_of(mind), 1, sizeof(behaviour)), NULL};
    if (!b.kind) return error_no_memory(mind->error);
    skulk_status status = build(&b, given);
    if (status == SKULK_OK) {
        *out = b.kind;
        return SKULK_OK;
    }
    behaviour_destroy(mind, b.kind);
    return b.where ? error_set(mind->error, status, "%s: %s", b.where, mind->error->message) : status;
}

void behaviour_destroy(brain *mind, behaviour *kind) {
    if (!kind) return;
    for (uint32_t i = 0; i < kind->handlers.count; i++)
        names_release(&mind->names, kind->handlers.items[i].event);
    for (uint32_t i = 0; i < kind->texts.count; i++) memory_free(memory_of(mind), kind->texts.items[i]);
    condition_release(&mind->names, kind->nodes.items, kind->nodes.count);
    fields_free(mind, &kind->params);
    values_drop(mind, &kind->anchor);
    array_free(memory_of(mind), &kind->states);
    array_free(memory_of(mind), &kind->handlers);
    array_free(memory_of(mind), &kind->rules);
    array_free(memory_of(mind), &kind->nodes);
    array_free(memory_of(mind), &kind->tracks);
    array_free(memory_of(mind), &kind->mentions);
    array_free(memory_of(mind), &kind->texts);
    memory_free(memory_of(mind), kind);
}
