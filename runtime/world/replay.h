// What a world that is being replayed asks of its replay, in place of a host.
#ifndef SKULK_WORLD_REPLAY_H
#define SKULK_WORLD_REPLAY_H

#include <skulk/replay.h>

/// Plays the host's turn at the start of a step.
void replay_begin_thinking(skulk_replay *replay);

/// As skulk_engine_ask. `question` is a digest.
skulk_answer replay_ask(skulk_replay *replay, uint32_t question);

#endif
