// Behaviours, compiled from the public structs into flat arrays. Names are interned, and states are indices.
#ifndef SKULK_BRAIN_BEHAVIOUR_H
#define SKULK_BRAIN_BEHAVIOUR_H

#include "brain/condition.h"
#include "brain/field_list.h"
#include "brain/sense_list.h"

enum { MOST_STATES = 4096, MOST_STATE_DEPTH = 16, MOST_BEHAVIOUR_PARTS = 65536 };

/// The index of the state that holds all the others. It has the behaviour's name.
enum { ROOT_STATE = 0 };

/// The items of an array from `first` up to, and not including, `end`.
typedef struct index_range {
    uint32_t first, end;
} index_range;

typedef struct rule {
    uint32_t first_node;  ///< Of its condition, in the behaviour's `nodes`.
    uint32_t first_timer; ///< Of its condition, in a machine's `timers`.
    uint32_t next_state;
    const char *where;
    const char *label;       ///< Its condition, as a script would write it.
    const char *explanation; ///< `where` and `label` together, for the state event.
} rule;

typedef struct handler {
    uint32_t event;
    skulk_code code;
} handler;

typedef struct state {
    uint32_t name;
    uint32_t depth;  ///< 0 for the root.
    uint32_t parent; ///< NONE for the root.
    uint32_t start;  ///< NONE for a state without children.
    bool is_final;
    const char *where;
    skulk_code enter, exit;
    index_range handlers, rules, tracks, mentions; ///< In the behaviour's arrays of those names.
    field_list params;                             ///< As the behaviour's are. The root has none of its own.
} state;

/// Every `where` in it is "file:line" or "", and never NULL.
typedef struct behaviour {
    uint32_t name;
    ARRAY(state) states; ///< Each comes before its children.
    ARRAY(handler) handlers;
    ARRAY(handler) links; ///< The `event` of each is the action that it plays.
    ARRAY(rule) rules;
    ARRAY(condition_node) nodes;
    ARRAY(skulk_code) tracks;
    ARRAY(skulk_mention) mentions;
    ARRAY(char *) texts; ///< Owns every string above.
    field_list params;   ///< All are in the layer that is `from_spawn`.
    sense_list senses;

    uint32_t timer_count;        ///< Of all its rules together.
    uint32_t most_active_states; ///< How many of its states can be active at once.
    uint32_t edition;            ///< 0 for the world's.
    bool keeps_sight;
    bool has_state_params;
    bool has_core_state_params; ///< A state has a param for one of the core's fields.
    skulk_value anchor;

    // What its agents took in the last step.
    double seconds;
    uint64_t turns;
} behaviour;

typedef ARRAY(behaviour *) behaviour_array;

/// The states that are active together, from the root inward.
typedef struct state_chain {
    uint32_t states[MOST_STATE_DEPTH];
    uint32_t count;
    bool is_final;       ///< One of them is a final state.
    uint32_t first_live; ///< The depth of the innermost that is, or 0.
} state_chain;

/// Checks and compiles `source`. The caller owns the result.
skulk_status behaviour_create(brain *brain, const skulk_behaviour *source, behaviour **out);

/// `behaviour` may be NULL.
void behaviour_destroy(brain *brain, behaviour *behaviour);

static inline const state *behaviour_state(const behaviour *behaviour, uint32_t index) {
    ASSERT(index < behaviour->states.count);
    return &behaviour->states.items[index];
}

static inline const condition_node *behaviour_condition(const behaviour *behaviour, const rule *rule) {
    return &behaviour->nodes.items[rule->first_node];
}

/// The index of the state with this name, which is never the root. NONE if there is none.
uint32_t behaviour_find_state(const behaviour *behaviour, uint32_t name);

/// Adds `"name", which does not exist`, and a guess at the state that was meant.
void behaviour_explain_missing(const name_table *names, const behaviour *behaviour, const char *name,
                               phrase *words);

/// The states that are active once the one at `index` is entered: its parents, itself, and its start states.
state_chain behaviour_chain(const behaviour *behaviour, uint32_t index);

/// The timers that the rules of a state use.
index_range behaviour_timers(const behaviour *behaviour, const state *state);

#endif
