// The parts of the writer. Each names every member that it writes, at the width that version2.h gives it.
#ifndef SKULK_SAVE_WRITE_H
#define SKULK_SAVE_WRITE_H

#include "base/bytes.h"
#include "crowd/crowd.h"

/// Writes the obstacles, the costs, and the radii that count as in use.
void write_nav(writer *out, const nav *nav);

/// Writes what the bodies are, whatever steers them: their traits, poses and orders.
void write_bodies(writer *out, const crowd *crowd);

/// Writes all else that decides the bodies' future, with no cache and no face index.
void write_steering(writer *out, crowd *crowd);

/// Writes the requests for paths that the host has yet to collect.
void write_requests(writer *out, const planner *planner);

#endif
