/// Senses, noises, and the options of conditions. docs/senses.md tells how they behave. The calls on an agent
/// fail as those of agent.h do.
#ifndef SKULK_SENSES_H
#define SKULK_SENSES_H

#include <skulk/machine.h>

#ifdef __cplusplus
extern "C" {
#endif

/// One of a behaviour's `senses`. Fill it with skulk_sense_init.
typedef struct skulk_sense {
    size_t size;
    const char *name;
    const char *where;       ///< "file:line", for messages; may be NULL.
    const char *const *tags; ///< Those whom it notices. There must be one at least.
    size_t tag_count;
    const char *const *hears; ///< The names of the noises that it hears.
    size_t hears_count;
    skulk_amount sight; ///< How far it sees; 0 by default.
    skulk_amount fov;   ///< Degrees; or -1, the default, for the agent's `fov`.
    skulk_amount fill;  ///< Seconds of close sight that fill awareness; 1 by default.
    skulk_amount fade;  ///< Seconds out of sight that empty it; 5 by default. It may be infinite.
    const char *scale;  ///< A field of the other agent that multiplies the rate of filling; may be NULL.
} skulk_sense;

SKULK_API void skulk_sense_init(skulk_sense *sense);

typedef enum skulk_sensed_by { SKULK_BY_SIGHT, SKULK_BY_HEARING, SKULK_BY_TOLD } skulk_sensed_by;

/// What a sense remembers of one agent, as it was last sensed. Fill it with skulk_memory_init.
typedef struct skulk_memory {
    size_t size;
    const char *sense;
    skulk_agent agent;
    skulk_vec position, velocity;
    double awareness; ///< From 0 to 1.
    double age;       ///< Seconds since it was sensed.
    skulk_sensed_by by;
} skulk_memory;

SKULK_API void skulk_memory_init(skulk_memory *memory);

/// Gives the memory of the one that the sense is most aware of. Its `agent` is zeroed if there is none. Fails
/// with SKULK_NOT_FOUND if the agent has no such sense.
SKULK_API skulk_status skulk_agent_recall(skulk_world *world, skulk_agent agent, const char *sense,
                                          skulk_memory *out);

/// Who is told: `agent`, or else all who have one of `tags`. Fill it with skulk_audience_init.
typedef struct skulk_audience {
    size_t size;
    skulk_agent agent;
    const char *const *tags;
    size_t tag_count;
    double radius; ///< Only those this near to the teller; infinite by default.
} skulk_audience;

SKULK_API void skulk_audience_init(skulk_audience *audience);

/// In the next step, the audience's senses of the same name learn what skulk_agent_recall gives now. `told`,
/// which may be NULL, says whether there was anything to tell. Fails as skulk_agent_recall does.
SKULK_API skulk_status skulk_agent_tell(skulk_world *world, skulk_agent agent, const skulk_audience *audience,
                                        const char *sense, bool *told);

/// Whether the agent would see a body of its own height that stood at `point`.
SKULK_API skulk_status skulk_agent_can_see_point(skulk_world *world, skulk_agent agent, skulk_vec point,
                                                 bool *out);

// Noises.

/// Fill it with skulk_noise_options_init.
typedef struct skulk_noise_options {
    size_t size;
    skulk_agent from; ///< Whom senses become aware of; nobody by default.
    skulk_value data; ///< It is copied.
    bool by_path;     ///< It goes round walls, and not through them.
} skulk_noise_options;

SKULK_API void skulk_noise_options_init(skulk_noise_options *options);

/// As skulk_world_noise. `options` may be NULL. The work of a noise by path is spread over steps, so one that
/// carries very far may be heard some steps later.
SKULK_API skulk_status skulk_world_noise_with(skulk_world *world, const char *name, skulk_vec at,
                                              double radius, const skulk_noise_options *options);

/// Fill it with skulk_heard_init. Its name and data last until the next step or load.
typedef struct skulk_heard {
    size_t size;
    const char *name; ///< NULL if the agent has heard nothing.
    skulk_vec position;
    double loudness; ///< From 1 at the noise to 0 at its radius.
    skulk_agent from;
    skulk_value data;
} skulk_heard;

SKULK_API void skulk_heard_init(skulk_heard *heard);

/// Gives the loudest noise that has reached the agent in this step or, between steps, in the last.
SKULK_API skulk_status skulk_agent_heard(skulk_world *world, skulk_agent agent, skulk_heard *out);

// Conditions.

/// A condition with more to it than skulk_condition holds. Fill it with skulk_condition_options_init. An
/// option that the condition's kind does not take is an error.
typedef struct skulk_condition_options {
    size_t size;
    skulk_condition condition;

    // For near and sees.
    const char *const *tags; ///< In place of the one tag in `name`.
    size_t tag_count;
    skulk_code where;   ///< A test, whose call has the other agent as its `value`.
    bool is_final;      ///< Only agents in a final state match.
    bool by_path;       ///< The distance is walked.
    const char *vacant; ///< Only those whose slot of this name has room.

    // For those, and for aware.
    const char *into;  ///< The field that gets the agent, in place of `target`.
    bool keeps_target; ///< The agent goes nowhere, unless `into` names a field.

    /// For within, beyond, hidden, visible and reaches: the field that holds the agent or the point to ask
    /// about, in place of `target`.
    const char *of;

    /// For is: what the field must equal. Nil, the default, asks for anything but nil and false.
    skulk_value value;
} skulk_condition_options;

SKULK_API void skulk_condition_options_init(skulk_condition_options *options);

/// The condition that `options` describes. It points to them, so they must last until it has been handed to
/// skulk_world_define or skulk_call_wait_for.
SKULK_API skulk_condition skulk_condition_with(const skulk_condition_options *options);

// Lists of tags.

/// As skulk_world_find and skulk_world_within, for the agents that have any of `tags`.
SKULK_API skulk_status skulk_world_find_any(skulk_world *world, const char *const *tags, size_t tag_count,
                                            skulk_agent *agents, size_t capacity, size_t *count);
SKULK_API skulk_status skulk_world_within_any(skulk_world *world, skulk_vec point, double radius,
                                              const char *const *tags, size_t tag_count, skulk_agent *agents,
                                              size_t capacity, size_t *count);

// For debuggers. These show their items as the calls of inspect.h do.

typedef struct skulk_sense_view {
    const char *name;
    double sight, fov; ///< As they are now.
    double awareness;  ///< Of the one that it is most aware of, or 0.
} skulk_sense_view;

SKULK_API skulk_status skulk_inspect_senses(skulk_world *world, skulk_agent agent,
                                            void (*visit)(void *user, const skulk_sense_view *sense),
                                            void *user);

/// All that the agent's senses remember, in the order in which they noticed it.
SKULK_API skulk_status skulk_inspect_memories(skulk_world *world, skulk_agent agent,
                                              void (*visit)(void *user, const skulk_memory *memory),
                                              void *user);

typedef struct skulk_noise_view {
    const char *name; ///< Cut short after 31 bytes.
    skulk_vec position;
    double radius;
    double age; ///< Seconds.
    bool by_path;
} skulk_noise_view;

/// The newest 64 noises of the last second, heard or not, oldest first. A plain noise of edition 1 is left
/// out.
SKULK_API skulk_status skulk_inspect_noises(skulk_world *world,
                                            void (*visit)(void *user, const skulk_noise_view *noise),
                                            void *user);

#ifdef __cplusplus
}
#endif
#endif
