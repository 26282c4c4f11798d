/// Behaviours in plain C. The Lua binding is built on this header, so docs/behaviours.md holds for both.
#ifndef SKULK_MACHINE_H
#define SKULK_MACHINE_H

#include <skulk/agent.h>
#include <skulk/query.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum skulk_call_kind {
    SKULK_CALL_ENTER,
    SKULK_CALL_EXIT,    ///< `reason` is "change", "removed", "fault" or "reload".
    SKULK_CALL_HANDLER, ///< `value` is the event's data, and `sender` who sent it.
    SKULK_CALL_TEST,    ///< Answer with skulk_call_give.
    SKULK_CALL_START,   ///< A track begins.
    SKULK_CALL_RESUME, ///< Its wait is over: `value` is the result, and `reason` why a move or action failed.
    SKULK_CALL_CANCEL  ///< Its wait is cut short, and it will not be called again.
} skulk_call_kind;

/// One call of a behaviour's code. It lasts until the code returns.
typedef struct skulk_call {
    skulk_call_kind kind;
    skulk_world *world;
    skulk_agent agent;
    void *user; ///< From the skulk_code.
    skulk_value value;
    const char *reason;
    skulk_agent sender;
    uintptr_t memory; ///< A track's own word, kept from call to call; 0 at its start.
    uint64_t budget;  ///< For script engines: the work that this call may do. See engine.h.
    uint64_t work;    ///< The same: set it to the work done.
} skulk_call;

/// A piece of a behaviour. A track goes on for as long as each call of it asks to wait.
typedef struct skulk_code {
    void (*function)(skulk_call *call); ///< NULL for none.
    void *user;
    const char *where; ///< "file:line", for messages; may be NULL.
} skulk_code;

/// A number or, if `field` is not NULL, the agent's field of that name, read live.
typedef struct skulk_amount {
    double number;
    const char *field;
} skulk_amount;

typedef enum skulk_when {
    SKULK_WHEN_AFTER,   ///< `amount` seconds.
    SKULK_WHEN_NEAR,    ///< An agent with the tag `name`, within `amount`; maybe with `claim`.
    SKULK_WHEN_SEES,    ///< The same, in sight.
    SKULK_WHEN_HEARS,   ///< The noise `name`.
    SKULK_WHEN_WITHIN,  ///< `target` is at most `amount` away.
    SKULK_WHEN_BEYOND,  ///< It is further, or gone.
    SKULK_WHEN_HIDDEN,  ///< It is out of sight, or gone.
    SKULK_WHEN_EVENT,   ///< The event `name`.
    SKULK_WHEN_TEST,    ///< `test` gives neither nil nor false; asked every `amount` seconds.
    SKULK_WHEN_ANY,     ///< One of `parts`.
    SKULK_WHEN_ALL,     ///< All of them.
    SKULK_WHEN_HELD,    ///< Its one part has held for `amount` seconds.
    SKULK_WHEN_NOT,     ///< Its one part does not hold.
    SKULK_WHEN_AWARE,   ///< The sense `name` is aware of somebody, to the level `amount` at least.
    SKULK_WHEN_VISIBLE, ///< `target` is in sight.
    SKULK_WHEN_REACHES, ///< It is at most `amount` away, with no wall between.
    SKULK_WHEN_BELOW,   ///< The field `name` is less than `amount`.
    SKULK_WHEN_ABOVE,   ///< It is greater.
    SKULK_WHEN_IS,      ///< It is neither nil nor false, or equals the `value` of the condition's options.
    SKULK_WHEN_INSIDE,  ///< The body is in the area `name`.
    SKULK_WHEN_WITH_OPTIONS ///< What skulk_condition_with makes: see senses.h.
} skulk_when;

typedef struct skulk_condition {
    skulk_when kind;
    bool claim;
    const char *name;
    skulk_amount amount;
    skulk_code test;
    const struct skulk_condition *parts;
    size_t part_count;
} skulk_condition;

typedef struct skulk_rule {
    skulk_condition when;
    const char *go;
    const char *where; ///< May be NULL.
} skulk_rule;

typedef struct skulk_handler {
    const char *event;
    skulk_code code;
} skulk_handler;

/// A state that a track or handler may name. Only diagrams and checks use it.
typedef struct skulk_mention {
    const char *state; ///< NULL for the agent's `previous`.
    const char *label; ///< Such as "run" or "on hit".
    const char *where; ///< May be NULL.
} skulk_mention;

typedef struct skulk_state {
    const char *name;  ///< The root state's is the behaviour's.
    const char *where; ///< May be NULL.
    bool is_final;
    skulk_code enter, exit;
    const skulk_handler *handlers;
    size_t handler_count;
    const skulk_rule *rules;
    size_t rule_count;
    const skulk_code *tracks;
    size_t track_count;
    const struct skulk_state *states;
    size_t state_count;
    const char *start; ///< One of `states`.
    const skulk_mention *mentions;
    size_t mention_count;
} skulk_state;

/// Values of fields while a state is active. They come after the agent's own, and before those of its spawn
/// and of outer states.
typedef struct skulk_state_params {
    const char *state;
    const skulk_entry *params; ///< Keys are strings.
    size_t param_count;
} skulk_state_params;

/// Fill it with skulk_behaviour_init. Its `size` also tells which version of the structs inside it is meant.
typedef struct skulk_behaviour {
    size_t size;
    skulk_state root;
    const skulk_entry *params; ///< Keys are strings.
    size_t param_count;
    /// Keep `last_seen` fresh whenever an agent has a target. Without it, that is done only for a target that
    /// was found by sight, or while a condition looks at it.
    bool keeps_sight;
    skulk_value anchor; ///< A script engine's object, released when this version's code is out of use.
    uint32_t edition;   ///< 1 or 2; or 0, the default, for the world's.
    const struct skulk_sense *senses; ///< See senses.h.
    size_t sense_count;
    const skulk_state_params *state_params;
    size_t state_params_count;
    /// Each plays the links whose action is its `event`, as a track and in place of the host. It starts with
    /// a table of `from`, `to`, `action` and `name` for its `value`. The body lands when it ends.
    const skulk_handler *links;
    size_t link_count;
} skulk_behaviour;

// The struct has grown, so the macro passes its size. The function of that name serves older hosts.
SKULK_API void skulk_behaviour_init(skulk_behaviour *behaviour);
SKULK_API void skulk_behaviour_init_sized(skulk_behaviour *behaviour, size_t size);
#define skulk_behaviour_init(behaviour) skulk_behaviour_init_sized(behaviour, sizeof(skulk_behaviour))

/// Checks and copies `count` behaviours: all of them, or none. One that has an earlier one's name replaces it
/// as a reload does, and revives faulted agents; that is SKULK_BUSY from inside a callback.
SKULK_API skulk_status skulk_world_define(skulk_world *world, const skulk_behaviour *behaviours,
                                          size_t count);

// What code may ask of the scheduler. A failure's message is in skulk_world_error.

/// From a track or a handler: names the next state. A state that does not exist faults the agent.
SKULK_API skulk_status skulk_call_go(skulk_call *call, const char *state);
/// From a test: its result. From a branch, false makes its end that of all the branches. From a link's
/// track, false leaves the link uncrossed.
SKULK_API skulk_status skulk_call_give(skulk_call *call, skulk_value value);
/// Faults the agent.
SKULK_API skulk_status skulk_call_fail(skulk_call *call, const char *message);

// A track asks for at most one of these in a call, then returns.

/// Waits `seconds`; one step for 0.
SKULK_API skulk_status skulk_call_wait(skulk_call *call, double seconds);
/// Resumes with the condition's value, or with nil after `timeout` seconds. Below 0 means no timeout; 0
/// checks now, whatever `think` is.
SKULK_API skulk_status skulk_call_wait_for(skulk_call *call, const skulk_condition *condition,
                                           double timeout);
/// Moves any agent. Resumes with true, or false and "unreachable", "gone", "blocked", "replaced", "obstacle"
/// or "ungrounded".
SKULK_API skulk_status skulk_call_move(skulk_call *call, skulk_agent agent, const skulk_move *move);
/// Has the host play an action on any agent. Resumes with its result, or false and "dropped" or "gone".
SKULK_API skulk_status skulk_call_act(skulk_call *call, skulk_agent agent, const char *name,
                                      skulk_value data);
/// Asks for a path, as skulk_world_request_path does. Resumes with true once skulk_call_path can give it. A
/// track that is cancelled drops its request.
SKULK_API skulk_status skulk_call_request_path(skulk_call *call, skulk_vec from, skulk_vec to,
                                               const skulk_path_options *options);
/// In the call that resumes from skulk_call_request_path: gives the path as skulk_world_path does, or fails
/// as that does. It does not wait.
SKULK_API skulk_status skulk_call_path(skulk_call *call, const skulk_path **out);
/// Runs `count` tracks side by side. Resumes when all have ended or, unless `all`, when one has, and then
/// cancels the others. The result is the index of the last to end.
SKULK_API skulk_status skulk_call_branch(skulk_call *call, const skulk_code *branches, size_t count,
                                         bool all);

#ifdef __cplusplus
}
#endif
#endif
