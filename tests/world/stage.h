// A world on an open floor, for tests of the core alone.
#ifndef SKULK_TESTS_STAGE_H
#define SKULK_TESTS_STAGE_H

#include "support/test.h"

#include <skulk/skulk.h>

#define assert_ok(call) assert_int_equal((call), SKULK_OK)

/// 100 by 100, with a wall from (48, 20) to (52, 40).
skulk_level *stage_level(void);
/// `options` may be NULL.
skulk_world *stage_world(const skulk_world_options *options);
/// `behaviour` and `tag` may be NULL.
skulk_agent stage_spawn(skulk_world *world, const char *behaviour, const char *tag, double x, double y);
void stage_step(skulk_world *world, int steps);

/// Takes the events, and lists the states entered and the lines logged. It lasts until the next call.
const char *stage_trace(skulk_world *world);

/// Defines "hunter": Idle until a "Prey" is within its `notice` of 10; Chase, with a walk to it that races a
/// timeout of 20 s; Bite, which acts "bite", sends "hit" and waits half a second, for ever.
void stage_define_hunter(skulk_world *world);

#endif
