// What the benchmarks of paths and meshes share. Any failure ends the program.
#ifndef SKULK_BENCH_MAPS_H
#define SKULK_BENCH_MAPS_H

#include <skulk/query.h>

#define MAPS "../shared/data/maps/"

void maps_require(bool holds, const char *what);
/// Of processor time.
double maps_seconds(void);

/// NULL if the shared maps are not there.
skulk_level *maps_read(const char *file);
/// A square grid of rooms with doors and pillars.
skulk_level *maps_generate(size_t side);

/// `bytes` may be NULL.
skulk_world *maps_world(const skulk_level *level, size_t *bytes);
skulk_vec maps_random_point(skulk_world *world, double radius);

/// Runs a command, and returns the number after `label` in what it prints.
double maps_figure(const char *command, const char *label);
/// The same for one of the peers; NaN without them. A peer goes by the wall clock, which a busy machine
/// slows, so the number is capped at its seconds of processor time times `per_second`.
double maps_peer(const char *program, const char *arguments, const char *label, double per_second);

#endif
