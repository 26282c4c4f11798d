// A large crowd is held up by memory, and not by sums: each body's neighbours are scattered through it. So a
// step asks for what a body will read a few bodies before its turn. That changes no result.
#ifndef SKULK_CROWD_PREFETCH_H
#define SKULK_CROWD_PREFETCH_H

#include "crowd/state.h"

/// A crowd of up to CACHED_BODIES fits in the cache, and gains nothing. The furthest that anything is asked
/// for is PREFETCH_BODIES ahead.
enum { CACHED_BODIES = 20000, PREFETCH_BODIES = 8 };

/// For a step of `dt`. `slots` starts with the body whose turn it is, and has PREFETCH_BODIES more.
void prefetch_for_steps(const crowd *crowd, const uint32_t *slots, double dt);

/// Asks for what a body's presence is made from.
void prefetch_for_showing(const body *body);

#endif
