// A nav's caches for each radius.
#ifndef SKULK_NAV_RADII_H
#define SKULK_NAV_RADII_H

#include "nav/state.h"

/// Gives a new nav its cache for radius 0, with no obstacles. False if memory runs out.
bool radii_start(nav *nav);
/// Gives a new nav the caches of an old one of the same level, which goes on working without them. The mesh
/// of radius 0 is a copy, with the old one's obstacles. False if memory runs out.
bool radii_take_over(nav *nav, struct nav *old);
void radii_free(nav *nav);

/// Points a carved mesh, or all of the nav's, at the nav's names and costs.
void radii_share_with(nav *nav, carved_mesh *carved);
void radii_share_with_all(nav *nav);

/// Follows any change in the areas and links of the mesh of radius 0.
void radii_note_slots(nav *nav);

/// Fails unless a radius is finite and at least 0.
skulk_status radii_check(double radius, skulk_error *error);

/// The cache that serves a query for a radius, which may be rounded up. It lasts until the next call that is
/// given a radius. Fails as nav_mesh_acquire does.
skulk_status radii_find(nav *nav, double radius, radius_cache **out, skulk_error *error);
/// The cache of a mesh that has been acquired.
radius_cache *radii_cache_of(const nav *nav, const nav_mesh *mesh);

/// Gives a cache its carved mesh, with today's edits and obstacles. Fails if they make it too tangled.
skulk_status radius_cache_catch_up(nav *nav, radius_cache *cache, skulk_error *error);
/// Tells a cache's roadmaps where its mesh has been rebuilt.
void radius_cache_pass_on_changes(radius_cache *cache);
/// The roadmap for these prices, brought up to date. The cache must have caught up. NULL if memory runs out.
roadmap *radius_cache_roadmap(nav *nav, radius_cache *cache, const nav_price *prices, uint32_t price_count);

#endif
