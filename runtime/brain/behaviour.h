// Behaviours and conditions, compiled from the public structs into flat arrays of interned names.
#ifndef SKULK_BRAIN_BEHAVIOUR_H
#define SKULK_BRAIN_BEHAVIOUR_H

#include "base/names.h"
#include "base/phrase.h"

#include <skulk/machine.h>

enum { MOST_STATES = 4096, MOST_STATE_DEPTH = 16, MOST_BEHAVIOUR_PARTS = 65536 };
enum { MOST_CONDITION_PARTS = 256, MOST_CONDITION_DEPTH = 16 };

typedef struct brain brain;

/// A condition is its nodes in prefix order: a node's parts follow it.
typedef struct node {
    uint8_t kind; ///< A skulk_when.
    bool claim;
    bool holds;    ///< There is a `held` in it, which must be checked even when the result is known.
    uint16_t size; ///< Of it with all its parts.
    uint16_t memo; ///< Where `held` and `test` keep a time, among the condition's memos.
    uint32_t name, field;
    double number;
    void (*test)(skulk_call *call);
    void *test_user;
} node;

typedef struct condition_size {
    uint32_t nodes, memos;
} condition_size;

skulk_status condition_measure(const skulk_condition *given, condition_size *size, skulk_error *error);
/// Fills `nodes`, which must be released even after a failure.
skulk_status condition_compile(name_table *names, const skulk_condition *given, node *nodes, uint32_t count,
                               skulk_error *error);
void condition_release(name_table *names, const node *nodes, uint32_t count);
/// As a script would write it, without the `when.`.
void condition_describe(const name_table *names, const node *condition, phrase *words);

typedef struct field {
    uint32_t name;
    bool from_spawn;
    skulk_value value;
} field;

typedef ARRAY(field) field_array;

typedef struct span {
    uint32_t first, end;
} span;

typedef struct rule {
    uint32_t node, memo;
    uint32_t go;
    const char *where, *label;
    const char *cause; ///< Both together, for the state event.
} rule;

typedef struct handler {
    uint32_t event;
    skulk_code code;
} handler;

typedef struct state {
    uint32_t name, depth;
    uint32_t parent, start; ///< NONE for the root, and for a state without children.
    bool is_final;
    const char *where;
    skulk_code enter, exit;
    span handlers, rules, tracks, mentions;
} state;

/// State 0 is the root.
typedef struct behaviour {
    uint32_t name;
    ARRAY(state) states;
    ARRAY(handler) handlers;
    ARRAY(rule) rules;
    ARRAY(node) nodes;
    ARRAY(skulk_code) tracks;
    ARRAY(skulk_mention) mentions;
    ARRAY(char *) texts; ///< Owns every string above.
    field_array params;
    uint32_t memo_count, level_count;
    bool keeps_sight;
    skulk_value anchor;

    double seconds; ///< Spent in the last step.
    uint64_t turns;
} behaviour;

typedef ARRAY(behaviour *) behaviour_array;

skulk_status behaviour_create(brain *mind, const skulk_behaviour *given, behaviour **out);
void behaviour_destroy(brain *mind, behaviour *kind);

/// The state with this name, never the root; or NONE.
uint32_t behaviour_state(const behaviour *kind, uint32_t name);
/// Adds `"name", which does not exist`, with a guess.
void behaviour_explain_missing(const name_table *names, const behaviour *kind, const char *name,
                               phrase *words);
/// Fills `chain` with the states that are active once `target` is entered, root first. Returns how many.
uint32_t behaviour_chain(const behaviour *kind, uint32_t target, uint32_t chain[MOST_STATE_DEPTH]);

#endif
