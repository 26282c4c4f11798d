// A world on an open floor, and a behaviour in plain C, for tests of the core alone. Each function fails the
// test if a call of the core fails.
#ifndef SKULK_TESTS_WORLD_FIXTURE_H
#define SKULK_TESTS_WORLD_FIXTURE_H

#include "support/test.h"

#include <skulk/skulk.h>

#define assert_ok(call) assert_int_equal((call), SKULK_OK)

enum { STEPS_PER_SECOND = 60 };

/// A floor of 100 by 100, with a wall from (48, 20) to (52, 40). The caller destroys it.
skulk_level *fixture_level(void);

/// A world on that level, which the caller destroys. `options` may be NULL.
skulk_world *fixture_world(const skulk_world_options *options);

/// `behaviour` and `tag` may be NULL.
skulk_agent fixture_spawn(skulk_world *world, const char *behaviour, const char *tag, double x, double y);

/// The view of an agent that exists.
skulk_agent_view fixture_read(skulk_world *world, skulk_agent agent);

void fixture_step(skulk_world *world, int steps);

/// Takes all the events, and lists the states that were entered and the texts of logs and errors. The list
/// lasts until the next call.
const char *fixture_take_events(skulk_world *world);

/// Defines a behaviour that has one track, and no states.
void fixture_define_track(skulk_world *world, const char *name, skulk_code track);

/// Defines the behaviour "hunter", which has three states:
///
/// - Idle, until a "Prey" is within its `notice` of 10.
/// - Chase, in which a walk to the prey races a timeout of 20 seconds.
/// - Bite, which acts "bite", sends "hit" and waits half a second, until the prey is more than 2 away.
void fixture_define_hunter(skulk_world *world);

#endif
