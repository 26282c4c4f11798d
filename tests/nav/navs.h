// For tests that look inside a nav: short ways to make one, change it and ask it. Any failure fails the test.
#ifndef SKULK_TESTS_NAV_NAVS_H
#define SKULK_TESTS_NAV_NAVS_H

#include "nav/oracle.h"

#include "nav/state.h"

/// Destroys the level.
nav *nav_of_level(skulk_level *level);
void prepare_fully(nav *nav, double radius);
uint64_t add_nav_obstacle(nav *nav, skulk_shape shape);

/// A level with walls, and by the seed's turn with barred and dear areas named "gate" and "mud", links named
/// "jump", and a bridge.
skulk_level *varied_level(uint64_t seed);
/// A floor with `side` by `side` rooms of 8 by 8, joined by doors at random places.
skulk_level *rooms_level(int side);

vec3 random_floor_point(nav *nav, random_stream *random);

/// These last until the next call of the same function.
const nav_path *ask_nav(nav *nav, nav_query query);
/// By A* on a new graph of the carved mesh, with no table, no landmarks and nothing kept.
const nav_path *ask_plain_search(nav *nav, nav_query query);

bool paths_are_identical(const nav_path *one, const nav_path *other);

#endif
