// How the tools read a world, whether it is played here, replayed, or runs in another program.
//
// Each call is the library's of that name. Of a remote world it gives the last answer, and asks for the next:
// so the first few frames that ask something new get SKULK_BUSY.
#ifndef SKULK_CLI_LENS_H
#define SKULK_CLI_LENS_H

#include <skulk/skulk.h>

/// It has one of the two, and owns neither.
typedef struct lens {
    skulk_world *world;
    struct remote *remote;
} lens;

static inline lens lens_on(skulk_world *world) { return (lens){.world = world}; }

// The world.

double lens_time(lens lens);
skulk_up lens_up(lens lens);
skulk_status lens_bounds(lens lens, skulk_vec *low, skulk_vec *high);
skulk_status lens_positions(lens lens, skulk_agent *agents, skulk_vec *positions, size_t capacity,
                            size_t *count);
/// All agents, in the order of spawning.
skulk_status lens_find(lens lens, skulk_agent *agents, size_t capacity, size_t *count);
/// Of a remote world, agents' own parts come only for those that `agents` lists.
skulk_status lens_draw(lens lens, const skulk_draw_options *options);
skulk_status lens_noises(lens lens, void (*visit)(void *user, const skulk_noise_view *noise), void *user);
skulk_status lens_timings(lens lens, void (*visit)(void *user, const skulk_timing_view *timing), void *user);

// An agent.

/// Reads the agent with this serial, and needs no skulk_agent_view_init. False if it is not there.
bool lens_read(lens lens, uint64_t serial, skulk_agent_view *out);
/// Nil where skulk_agent_get would fail. It lasts until the next call.
skulk_value lens_get(lens lens, skulk_agent agent, const char *name);
skulk_status lens_fields(lens lens, skulk_agent agent,
                         void (*visit)(void *user, const skulk_field_view *field), void *user);
skulk_status lens_ranges(lens lens, skulk_agent agent,
                         void (*visit)(void *user, const skulk_range_view *range), void *user);
skulk_status lens_senses(lens lens, skulk_agent agent,
                         void (*visit)(void *user, const skulk_sense_view *sense), void *user);
/// `has_parts` says that the next verdict is one deeper.
skulk_status lens_explain(lens lens, skulk_agent agent,
                          void (*visit)(void *user, const skulk_verdict *verdict, bool has_parts),
                          void *user);

// A behaviour.

skulk_status lens_states(lens lens, const char *behaviour,
                         void (*visit)(void *user, const skulk_state_view *state), void *user);
skulk_status lens_edges(lens lens, const char *behaviour,
                        void (*visit)(void *user, const skulk_edge_view *edge), void *user);

#endif
