// The scheduler's data. Values, events and the public structs are in the level's axes; only what goes to the
// crowd and the senses is swapped into the core's.
//
// Code that the scheduler calls may command any agent, its own included. So `go`, `remove` and faults only
// mark the agent and queue it; states_settle does the unwinding once no callback is running. That is why no
// track or state is ever freed under its own code, and why callbacks never nest.
#ifndef SKULK_BRAIN_BRAIN_H
#define SKULK_BRAIN_BRAIN_H

#include "base/alarms.h"
#include "base/recycler.h"
#include "brain/behaviour.h"
#include "brain/lineage.h"
#include "sense/senses.h"

#include <skulk/engine.h>

enum { SLOT_BITS = 20, MOST_AGENTS = 1 << SLOT_BITS, MOST_CHANGES = 16, TRAIL_LENGTH = 64 };

/// Sums of steps and of waits round differently, so a timer this near is due.
#define TIME_SLACK 1e-6
#define NEXT_STEP (-INFINITY)

typedef struct track track;
typedef struct action action;
typedef struct message message;
typedef struct call call;

/// One active state of an agent.
typedef struct active {
    uint32_t state; ///< Its index in the agent's behaviour.
    uint32_t name, previous;
    uint32_t entry; ///< The agent's `epoch` when it was entered.
    bool entered;   ///< `exit` is owed.
    bool started;   ///< Its tracks have been made.
    double since;
    uint64_t cursor; ///< Its handlers have seen the messages before this one.
    track *tracks;
} active;

/// Those who have an agent as their target, or move toward it, are in a list on it, to be told when it goes.
typedef enum tie_kind { TIE_TARGET, TIE_MOVE, TIE_KINDS } tie_kind;

typedef struct tie {
    uint32_t to, before, after; ///< Slots, or NONE.
    uint32_t first;             ///< Of those tied to this agent.
} tie;

/// The part of an agent that only one with a behaviour has.
typedef struct thinker {
    active *levels;
    double *memos;  ///< For its rules' conditions.
    uint32_t epoch; ///< Rises whenever its tracks may have been freed.
    uint32_t round; ///< When `changes` and `work` were last reset.
    uint64_t work;
    double think;
    double rules_due; ///< Unless it is restless, no rule can fire before this time.
    uint32_t inbox_first, inbox_end;
    uint32_t watched_fields;
    uint8_t first_live; ///< States outside this one are silenced by a final state.
    uint8_t changes;
    bool is_restless;
} thinker;

/// After its removal, the record stays as the agent's remains: its fields, with its last pose among them.
typedef struct agent {
    uint64_t serial;
    uint32_t slot;
    uint32_t kind; ///< Its behaviour's index, or NONE.
    uint32_t tag, state;
    field_array fields;
    skulk_agent target;
    double cone;
    tie ties[TIE_KINDS];
    track *mover; ///< The track, of any agent, that waits for this body's move.
    action *actions;
    struct agent *next; ///< In the queue to settle, or among marked remains.
    uint32_t going_to;  ///< The name of the state that `go` asked for, or NONE.
    uint8_t depth;      ///< How many states are active.
    bool exists, has_body, is_final, is_faulted;
    bool target_was_seen; ///< It was found by sight, so `last_seen` is kept fresh.
    bool is_queued, is_deferred, is_marked;
    bool move_is_orphan; ///< Its track was restarted; the move ends unless that takes it up again.
    thinker head[];      ///< One if it has a behaviour, else none.
} agent;

/// All that a load replaces.
typedef struct cast {
    nav *nav;
    crowd *bodies;
    senses senses;
    double time, time_error, last_time;
    random_stream random;
    generation agent_ids, obstacle_ids;

    ARRAY(agent *) slots;
    index_array free_slots;
    map by_serial; ///< Of the living. It is empty until somebody asks, and whenever memory has run out.
    ARRAY(agent *) remains;
    map remains_by_serial;
    uint32_t remains_kept;

    alarm_set timers, odometers;
    index_array watched_tags; ///< By slot: a bit for each tag that the sleeping agent looks for.
    uint32_t changed_tags, any_watched_tags;
    ARRAY(uint64_t) due; ///< Each is a place in the order of thinking, with the slot in its low SLOT_BITS.
    uint64_t first_deferred;
    agent *first_queued, *last_queued;
    bool has_orphans;

    message *first_sent, *last_sent;
    size_t sent_count, sent_bytes, inbox_bytes;
    ARRAY(message *) inbox; ///< This step's messages, each agent's together.
    uint64_t inbox_base;    ///< Numbers them across steps, for cursors.
    map actions;
} cast;

typedef struct event_queue {
    struct queued_event *first, *last, *taken;
    size_t count, bytes;
    uint64_t lost;
    skulk_event notice;
    char notice_text[96];
} event_queue;

typedef struct change {
    uint64_t serial;
    uint32_t state;
} change;

struct brain {
    skulk_world *world; ///< Only handed to callbacks.
    const skulk_allocator *memory;
    recycler small; ///< Serves all that code can make the scheduler hold, but for agents' records.
    skulk_error *error;
    skulk_up up;
    name_table names;
    behaviour_array behaviours;
    behaviour_array recruits; ///< During a load: the behaviours of the cast that is not in place.
    bool is_recruiting;       ///< What is defined goes there.
    bool is_loading;
    skulk_engine engine;
    cast cast;
    event_queue events;
    uint64_t last_action;
    map holds; ///< Counts, by serial.
    lineage agent_lineage, obstacle_lineage;

    uint32_t step;
    uint32_t round; ///< Rises with each step, and with each command from outside one.
    uint64_t round_work;
    uint64_t entries_copied; ///< Out of the engine's objects, for the remains of this round.
    uint32_t busy;           ///< How many callbacks and unwindings are under way.
    bool stepping;
    call *running;
    ARRAY(skulk_value) given; ///< What tests have given during this turn.
    change trail[TRAIL_LENGTH];
    uint32_t trail_end;

    double (*clock)(void *user);
    void *clock_user;
};

/// Leaves room for the sums that budgets go into.
#define LARGEST_BUDGET (UINT64_MAX / 8)

static inline skulk_engine brain_no_engine(void) {
    return (skulk_engine){.size = sizeof(skulk_engine),
                          .agent_budget = LARGEST_BUDGET,
                          .step_budget = LARGEST_BUDGET,
                          .memory_budget = SIZE_MAX};
}

/// Sets up all but the cast. `mind` must not move afterwards.
skulk_status brain_init(brain *mind, skulk_world *world, const skulk_allocator *memory, skulk_up up,
                        skulk_error *error);
/// Frees the cast too, and closes the engine.
void brain_free(brain *mind);
/// Frees the cast's agents, crowd and nav, and runs no code of theirs.
void brain_free_cast(brain *mind);

static inline void brain_begin_round(brain *mind) {
    mind->round++;
    mind->round_work = mind->entries_copied = 0;
}

/// Lets `dt` pass, and gives a turn to each agent that is due.
void brain_think(brain *mind, double dt);

static inline const char *name_text(const brain *mind, uint32_t name) {
    return names_text(&mind->names, name);
}

/// A name's bit in a mask of names, which others may share.
static inline uint32_t name_bit(const brain *mind, uint32_t name) {
    return 1U << (mind->names.entries.items[name].hash >> 27);
}

static inline double brain_clock(const brain *mind) {
    return mind->clock ? mind->clock(mind->clock_user) : 0;
}

#endif
