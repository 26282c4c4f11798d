// The recorder writes down all that a world gets from its host.
//
// Scripts make the same public calls as the host, and theirs must not be recorded, since a replay runs them
// again. So the world and the host take turns. It is the host's turn until it makes a call, and again while
// the world asks it something. Only a call that begins in the host's turn is recorded.
#ifndef SKULK_WORLD_RECORDER_H
#define SKULK_WORLD_RECORDER_H

#include "world/commands.h"

#include <skulk/replay.h>

typedef struct recorder recorder;

/// A public call that changes the world starts with this, and with the members of its command. If the call is
/// to be recorded, the recorder makes it over again, in the world's turn.
#define RECORD(world, ...)                                              \
    do {                                                                \
        if ((world) && (world)->recorder && recorder_intercepts(world)) \
            return recorder_carry_out(world, &(command){__VA_ARGS__});  \
    } while (0)

/// Frees the recorder, if the world has one.
void recorder_close(skulk_world *world);

// The rest need a world that has a recorder.

/// Whether the call that is beginning, which changes the world, is to be recorded.
bool recorder_intercepts(skulk_world *world);
skulk_status recorder_carry_out(skulk_world *world, command *command);

/// Takes a step whose `dt` has been checked.
skulk_status recorder_step(skulk_world *world, double dt);

/// These go round the engine's `before_step`, which is the host's turn.
void recorder_begin_step(skulk_world *world);
void recorder_begin_thinking(skulk_world *world);

/// Each notes an answer of the host's.
void recorder_note_sight(skulk_world *world, bool is_clear);
void recorder_note_piece(skulk_world *world, skulk_piece *piece);

/// Notes that the world has been given its engine.
void recorder_note_engine(skulk_world *world);

/// As the public calls of these names in skulk/replay.h. `question` is a digest.
bool recorder_begin_input(skulk_world *world, skulk_value input);
void recorder_end_input(skulk_world *world, bool is_out_of_memory);
skulk_answer recorder_ask(skulk_world *world, uint32_t question,
                          void (*ask)(void *user, skulk_answer *answer), void *user);

/// Gives the recording up, since no replay could do what is being done. `why` is copied.
void recorder_give_up(skulk_world *world, skulk_status status, const char *why);

#endif
