// A body's build: its traits and prices, and the figures that steering draws from them. Bodies that are
// alike share one, which keeps a horde small and in the cache.
#ifndef SKULK_CROWD_BUILD_H
#define SKULK_CROWD_BUILD_H

#include "crowd/crowd.h"
#include "crowd/radius_counts.h"
#include "mesh/disc.h"

typedef struct body_build {
    double radius, speed, acceleration; ///< The traits, within bounds that keep the sums finite.
    double size;        ///< What every "size" in the crowd is: its radius, if it has one. Never 0.
    double headroom;    ///< Heights that differ by more are on different floors.
    double swarm_range; ///< 0 if it does not swarm.
    float priority;
    disc disc;      ///< Its shape on `mesh`, with its prices.
    nav *nav;       ///< The crowd's, or its airspace.
    nav_mesh *mesh; ///< That nav's mesh of radius 0.
    nav_price *prices;
    uint32_t price_count;
    uint32_t users;
    uint32_t shelf_place;
    body_traits traits;
} body_build;

/// Where recent builds are found again. One that has fallen off is merely made twice.
typedef struct build_shelf {
    const skulk_allocator *memory;
    nav *nav;
    body_build *recent[64];
    body_build *spare;   ///< Kept so that a trait that changes in every step allocates nothing.
    radius_counts radii; ///< Of the builds' users.
} build_shelf;

/// Gives a build with these traits and a copy of these prices. Release it when done. Fails if memory runs
/// out.
skulk_status build_acquire(build_shelf *shelf, const body_traits *traits, const nav_price *prices,
                           uint32_t price_count, body_build **out, skulk_error *error);

/// Whether build_acquire would give a build like this one.
bool build_is_alike(const body_build *build, const body_traits *traits, const nav_price *prices,
                    uint32_t price_count);

/// Frees a build when its last user lets go. `build` may be NULL.
void build_release(build_shelf *shelf, body_build *build);

/// Call it once every build has been released.
void build_shelf_free(build_shelf *shelf);

#endif
