// The scheduler's data. Only the C files of brain/ and save/ include this header, and no other header does.
//
// Code that the scheduler calls may command any agent, its own included. So `go`, `remove` and faults only
// mark the agent and queue it (lifecycle.h), and states_settle unwinds it once no callback is running. That
// is why no track or state is ever freed under its own code, and why callbacks never nest.
#ifndef SKULK_BRAIN_INTERNAL_H
#define SKULK_BRAIN_INTERNAL_H

#include "base/alarms.h"
#include "base/recycler.h"
#include "brain/awareness.h"
#include "brain/behaviour.h"
#include "brain/holds.h"
#include "brain/id_history.h"
#include "brain/monitor.h"
#include "brain/path_noises.h"
#include "brain/tactics.h"
#include "brain/tellings.h"
#include "brain/test_answers.h"
#include "brain/walked_ranges.h"
#include "sense/senses.h"

#include <skulk/keeping.h>

enum { SLOT_BITS = 20, MOST_AGENTS = 1 << SLOT_BITS };

/// How many changes of state the scheduler remembers, to name the states of a cycle.
enum { RECENT_CHANGE_COUNT = 64 };

/// One active state of an agent.
typedef struct active_state {
    uint32_t index; ///< Among the states of the agent's behaviour.
    uint32_t name;
    uint32_t previous;    ///< The name of the state that the agent came from, or NONE.
    uint32_t entry_epoch; ///< The machine's `epoch` when it was entered. It tells one stay from the next.
    bool is_entered;      ///< Its `enter` has been called, so its `exit` is owed.
    bool is_started;      ///< Its tracks have been made.
    double since;
    uint64_t message_cursor; ///< Its handlers have seen the messages before this one.
    uint64_t first_message;  ///< Those before this one were taken before its tracks began.
    track *tracks;
} active_state;

/// A running state machine: the part of an agent that only one with a behaviour has.
typedef struct machine {
    active_state *states; ///< The root comes first. The agent's `depth` counts them.
    double *timers;       ///< For the conditions of its rules.

    /// Rises whenever its tracks may have been freed, so that a turn can tell that its pointers are stale.
    uint32_t epoch;

    uint32_t budget_period; ///< The one that `work` and `change_count` were counted in.
    uint64_t work;

    double think_interval; ///< Its field `think`: the seconds between two checks of range and sight.
    double rules_due;      ///< Unless `rules_are_dirty`, no rule can fire before this time.

    uint32_t inbox_first, inbox_end; ///< Its messages, in the simulation's `inbox`.
    uint32_t watched_fields;         ///< The name_bit of each field that its conditions read.

    test_answers test_answers; ///< Of its rules.

    uint8_t first_live; ///< The depth of its innermost final state, or 0. The states outside do not run.
    uint8_t change_count;
    bool rules_are_dirty; ///< Something has happened that may make a rule fire.

    memory_list memories; ///< Of its senses.
    heard_noise heard;    ///< The loudest noise of this step.
} machine;

/// The ways in which one agent refers to another, and must be told when that one goes.
typedef enum reference_kind { REFERENCE_TARGET, REFERENCE_MOVE_GOAL, REFERENCE_KINDS } reference_kind;

/// All the agents that refer to one agent in one way form a doubly linked list. Each member is a slot, or
/// NONE.
typedef struct reference {
    uint32_t to;
    uint32_t previous, next; ///< Among those that refer to `to`.
    uint32_t first_referrer; ///< The head of the list of those that refer to this agent.
} reference;

/// After the agent's removal, its record stays as a tombstone: its fields, with its last pose among them.
struct agent {
    uint64_t serial;
    uint32_t slot;
    uint32_t behaviour_index; ///< NONE if it has no behaviour.
    uint32_t tag;             ///< A name that it holds, or NONE.
    uint32_t state;           ///< The name of its innermost state, or NONE.
    field_list fields;
    uint64_t user_data; ///< The host's.

    skulk_agent target; ///< May be a removed agent.
    double fov_cosine;  ///< The cosine of half of its field of view.
    reference references[REFERENCE_KINDS];

    track *move_waiter; ///< The track, of any agent, that waits for this body's move.
    action *actions;    ///< The open actions that the host plays on it.

    agent *next;            ///< In the queue to settle, or on the stack of tombstones being marked.
    uint32_t pending_state; ///< The name of the state that `go` asked for, or NONE.
    uint8_t depth;          ///< How many states are active.
    uint8_t last_outcome;   ///< Of its last move that was not replaced. Only a debugger reads it.

    bool exists;
    bool has_body;
    bool is_final;
    bool is_faulted;
    bool target_was_seen; ///< Its target was found by sight, so `last_seen` is kept fresh.
    bool is_watched;      ///< A condition has asked about it by `of`, and must be woken when it goes.
    bool is_queued;       ///< It is in the queue to settle.
    bool is_deferred;     ///< The step's budget ran out before its turn.
    bool is_marked;       ///< It is a tombstone that something names.
    bool move_is_orphan;  ///< Its track was restarted, and the move ends unless that takes it up again.

    machine machine[]; ///< One if it has a behaviour, else none.
};

/// An event or a noise on its way to an agent.
struct message {
    message *next;
    skulk_agent to, from;
    uint32_t name;
    bool is_noise; ///< Then `data` is its point.
    bool is_spent; ///< It has caused a change of state.

    /// The innermost state that has acted on it. Once that state is left, the message counts as spent, so
    /// that no hit lands twice. The epoch is 0 if none has acted on it.
    uint8_t seen_at_depth;
    uint32_t seen_entry_epoch;

    skulk_value data;
    heard_noise heard; ///< For a noise.
};

/// All that a load replaces.
typedef struct simulation {
    nav *nav;
    crowd *crowd;
    senses senses;

    double time;
    double time_error;    ///< What the sum of the steps has lost to rounding.
    double previous_time; ///< The time before the last step.
    double dt;            ///< That step's length.
    random_stream random;
    id_generation agent_ids, obstacle_ids, request_ids;

    // The living agents, and those that wait to be unwound (agents.c).
    ARRAY(agent *) slots;
    index_array free_slots;
    map agents_by_serial; ///< It is empty until somebody asks, and after memory has run out.

    // Removed agents (tombstones.c).
    ARRAY(agent *) tombstones;
    map tombstones_by_serial;
    uint32_t tombstones_kept; ///< How many the last collection left.

    // Sleeping and waking (think.c, schedule.c). A mask of tags has the name_bit of each.
    alarm_set time_alarms, odometer_alarms;
    index_array watched_tags; ///< By slot: the mask of the tags that the sleeping agent looks for.
    uint32_t any_watched_tags;
    uint32_t new_tags;       ///< The mask of the tags that agents have been given since the last step.
    ARRAY(uint64_t) due;     ///< The turn keys of the agents that think in this step.
    uint64_t first_deferred; ///< The serial of the first agent that the last step left out, or 0.

    // Senses and noises.
    sense_alarms sense_alarms;
    telling_list tellings;
    hearing hearing;
    path_noise_queue path_noises;
    walked_ranges walked_ranges;

    // The queue to settle (lifecycle.c).
    agent *first_queued, *last_queued;

    // Restarting (reload.c).
    /// It comes from a save without tracks, or of other scripts, and has not been stepped.
    bool is_just_loaded;

    // Moves and actions (moves.c, open_actions.c).
    bool has_orphan_moves;
    map open_actions; ///< By id.

    tactics tactics;

    // Requests for paths (path_requests.c).
    uint64_t last_answered_request; ///< Whoever waits for this one, or an earlier, has been woken.

    // Messages (messages.c). The outbox is the list of those that the next step delivers.
    message *outbox_first, *outbox_last;
    size_t outbox_count, outbox_bytes;
    ARRAY(message *) inbox; ///< This step's messages, each agent's together.
    size_t inbox_bytes;
    uint64_t inbox_base; ///< How many were delivered in earlier steps. Cursors count from the first of all.
} simulation;

/// An event for the host. The texts of its name and its message follow it in the same block.
typedef struct queued_event {
    struct queued_event *next;
    size_t bytes;
    uint32_t tag; ///< It holds this name, whose text the event points to.
    skulk_event event;
} queued_event;

typedef struct event_queue {
    queued_event *first, *last;
    queued_event *taken; ///< The one that the host is reading.
    size_t count, bytes;

    uint64_t lost_count;
    skulk_event loss_report;
    char loss_text[96];
} event_queue;

struct call {
    skulk_call view; ///< What the code sees.
    agent *agent;
    uint32_t depth;              ///< Of the state whose code it is.
    const char *where;           ///< Of that code.
    track *track;                ///< NULL unless it may wait.
    uint32_t next_state;         ///< The index of the state that it named, or NONE.
    skulk_value result;          ///< What a test gave. It lasts for the turn.
    uint64_t obstacle;           ///< The serial of the obstacle at which its move has ended, or 0.
    uint64_t request;            ///< The serial of the request for a path that it resumes from, or 0.
    const point_request *search; ///< The request for a point that it resumes from, or NULL.
};

typedef struct state_change {
    uint64_t serial;
    uint32_t state; ///< The name of the state that the agent went to.
} state_change;

/// Each item's `index` is a slot.
typedef ARRAY(sort_item) candidate_list;

struct brain {
    skulk_world *world; ///< It is only handed to callbacks.
    const skulk_allocator *memory;
    recycler pool; ///< Serves all that code can make the scheduler hold, except for agents' records.
    skulk_error *error;
    skulk_up up;
    uint32_t edition;       ///< The world's.
    uint32_t least_edition; ///< That of its options. A load may raise the world's above it.
    name_table names;
    skulk_engine engine;
    bool has_engine;
    monitor monitor;
    skulk_keeper keeper;   ///< Zeroed unless the engine can keep tracks.
    skulk_jobs jobs;       ///< For each crowd that it makes.
    host_sight host_sight; ///< For the senses of each simulation.

    simulation sim;
    event_queue events;
    uint64_t last_action_id;
    holds holds;
    id_history agent_history, obstacle_history, request_history;

    // Behaviours (registry.c).
    behaviour_array behaviours;
    behaviour_array staged; ///< During a load: those of the simulation that is not in place.
    bool is_staging;        ///< What is defined now goes into `staged`.
    bool is_loading;        ///< `sim` is being filled from a save.

    // Budgets (budget.c).
    uint32_t budget_period; ///< Rises with each step, and with each command from outside a step.
    uint64_t period_work;
    uint64_t entries_copied; ///< In this period, out of the engine's objects and into tombstones.

    // What is under way.
    uint32_t step;
    uint32_t busy_depth;        ///< How many callbacks and unwindings.
    uint32_t engine_busy_depth; ///< How many of those the engine has begun, and may end.
    bool is_stepping;
    call *running;
    ARRAY(skulk_value) test_results; ///< Owns what tests have given during this turn.
    candidate_list candidates;       ///< For a `near` or a `sees` with filters.

    state_change recent_changes[RECENT_CHANGE_COUNT]; ///< A ring.
    uint32_t total_changes;

    double (*clock)(void *user);
    void *clock_user;
    void (*event_tap)(void *user, const skulk_event *event);
    void *event_tap_user;

    // For recordings (recording.c).
    uint64_t event_count;
    void (*event_watch)(skulk_world *world, uint64_t dropped_action);
};

/// The allocator of the pool, whose bytes count against the engine's `memory_budget`.
static inline const skulk_allocator *brain_pool(const brain *brain) { return &brain->pool.allocator; }

/// Seconds by the host's clock, or 0 if it has given none. Only timings may depend on it.
static inline double read_clock(const brain *brain) {
    return brain->clock ? brain->clock(brain->clock_user) : 0;
}

/// NULL for NONE.
static inline const char *name_text(const brain *brain, uint32_t name) {
    return names_text(&brain->names, name);
}

/// A name's bit in a mask of names, which others may share. The top five bits of its hash choose it.
static inline uint32_t name_bit(const brain *brain, uint32_t name) {
    return 1U << (brain->names.entries.items[name].hash >> (32 - 5));
}

/// The bit of a tag in a mask of tags. Those in a final state have another bit, so that a death wakes only
/// those who look for bodies.
static inline uint32_t tag_bit(const brain *brain, uint32_t tag, bool is_final) {
    uint32_t bit = name_bit(brain, tag);
    return is_final ? bit << 16 | bit >> 16 : bit;
}

/// NULL for a free slot.
static inline agent *agent_in_slot(const brain *brain, uint32_t slot) {
    ASSERT(slot < brain->sim.slots.count);
    return brain->sim.slots.items[slot];
}

static inline skulk_agent agent_id(const brain *brain, const agent *agent) {
    return (skulk_agent){agent->serial, agent->slot, brain->sim.agent_ids.stamp};
}

static inline bool agent_has_behaviour(const agent *agent) { return agent->behaviour_index != NONE; }

/// NULL if it has none.
static inline behaviour *agent_behaviour(const brain *brain, const agent *agent) {
    if (!agent_has_behaviour(agent)) return NULL;

    ASSERT(agent->behaviour_index < brain->behaviours.count);
    return brain->behaviours.items[agent->behaviour_index];
}

static inline active_state *agent_state_at(const agent *agent, uint32_t depth) {
    ASSERT(agent_has_behaviour(agent) && depth < agent->depth);
    return &agent->machine->states[depth];
}

/// Whether the state at `index` of the agent's behaviour is active.
static inline bool agent_is_in_state(const agent *agent, const behaviour *behaviour, uint32_t index) {
    uint32_t depth = behaviour_state(behaviour, index)->depth;
    return depth < agent->depth && agent_state_at(agent, depth)->index == index;
}

/// The agent that it refers to in this way, if that has not been removed. Else NULL.
static inline agent *agent_referent(const brain *brain, const agent *agent, reference_kind kind) {
    uint32_t slot = agent->references[kind].to;
    return slot == NONE ? NULL : agent_in_slot(brain, slot);
}

static inline agent *agent_target(const brain *brain, const agent *agent) {
    return agent_referent(brain, agent, REFERENCE_TARGET);
}

/// Whether conditions and moves still count it. `agent` may be NULL.
static inline bool agent_is_in_play(const agent *agent) { return agent && agent->exists && !agent->is_final; }

/// Whether its code may go on running.
static inline bool agent_is_running(const agent *agent) { return agent->exists && !agent->is_faulted; }

/// Rounds a number as a debugger shows it.
static inline double round_to_hundredths(double number) { return round(number * 100) / 100; }

/// Starts a message with "file:line: ", unless `where` is empty.
static inline void phrase_add_where(phrase *words, const char *where) {
    phrase_add(words, "%s%s", where, *where ? ": " : "");
}

#endif
