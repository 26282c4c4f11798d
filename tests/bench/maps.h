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

typedef struct maps_box {
    double left, top, right, bottom;
} maps_box;

/// Lists up to `most` of the doors between those rooms, and returns how many.
size_t maps_list_doors(size_t side, maps_box *doors, size_t most);
/// Writes a level's convex faces as a `.mesh` that the peers can read. It has no neighbours.
void maps_write_mesh(const skulk_level *level, const char *path);

/// `bytes` may be NULL.
skulk_world *maps_world(const skulk_level *level, size_t *bytes);
skulk_vec maps_random_point(skulk_world *world, double radius);

/// Runs a command, and returns the number after `label` in what it prints.
double maps_figure(const char *command, const char *label);
/// The same for one of the peers; NaN without them. A peer goes by the wall clock, which a busy machine
/// slows, so the number is capped at its seconds of processor time times `per_second`.
double maps_peer(const char *program, const char *arguments, const char *label, double per_second);

/// Y: the milliseconds of DetourCrowd's ordinary step with 1,000 walkers, at best. NaN without the peers.
double maps_measure_y(long rounds);

#endif
