// Shows agents and behaviours to a debugger's visitors, as the calls of skulk/inspect.h promise.
//
// While a visitor runs, the scheduler counts as busy, so nothing that it does can free what is being listed.
#ifndef SKULK_BRAIN_INSPECT_H
#define SKULK_BRAIN_INSPECT_H

#include "base/phrase.h"
#include "brain/types.h"

#include <skulk/inspect.h>

typedef void field_visitor(void *user, const skulk_field_view *field);
typedef void track_visitor(void *user, const skulk_track_view *track);
typedef void range_visitor(void *user, const skulk_range_view *range);
typedef void state_visitor(void *user, const skulk_state_view *state);
typedef void edge_visitor(void *user, const skulk_edge_view *edge);
typedef void timing_visitor(void *user, const skulk_timing_view *timing);

// An agent.

void inspect_fields(brain *brain, const agent *agent, field_visitor *visit, void *user);

/// These two fail with SKULK_BUSY from inside a callback.
skulk_status inspect_tracks(brain *brain, const agent *agent, track_visitor *visit, void *user);
skulk_status inspect_ranges(brain *brain, const agent *agent, range_visitor *visit, void *user);

/// Adds what the track waits for, such as `follow #1`.
void inspect_describe_wait(const brain *brain, const track *track, phrase *words);
enum { MOST_WHERE_BYTES = 512 };

/// Gives the "file:line" where it waits, or "". It may use `line` for that.
const char *inspect_locate_track(const brain *brain, const track *track, char *line, size_t size);

// A behaviour. Each call loads it if need be, and fails as registry_require does.

skulk_status inspect_states(brain *brain, const char *name, state_visitor *visit, void *user);
skulk_status inspect_edges(brain *brain, const char *name, edge_visitor *visit, void *user);
skulk_status inspect_params(brain *brain, const char *name, field_visitor *visit, void *user);

// The last step.

/// How many turns all the agents took.
uint64_t inspect_count_turns(const brain *brain);

/// Shows the turns and the seconds of each behaviour.
void inspect_timings(brain *brain, timing_visitor *visit, void *user);

#endif
