// Random flat scenes, and brute-force answers about them that share no code with Skulk.
#ifndef SKULK_TESTS_NAV_ORACLE_H
#define SKULK_TESTS_NAV_ORACLE_H

#include "nav/worlds.h"

enum { MOST_POLYGONS = 48, MOST_SIDES = 8, MOST_NODES = 512, MOST_BORDERS = 4096, SCENE_SIZE = 12 };

typedef struct polygon {
    skulk_vec points[MOST_SIDES];
    size_t count;
} polygon;

typedef struct segment {
    skulk_vec from, to;
} segment;

typedef struct scene {
    polygon polygons[MOST_POLYGONS]; ///< The floors, then the walls.
    size_t floor_count, count;
    segment borders[MOST_BORDERS];
    size_t border_count;
    skulk_vec nodes[MOST_NODES]; ///< Just off each corner that juts into the floor.
    size_t node_count;
    double between[MOST_NODES][MOST_NODES];
} scene;

/// On whole numbers, polygons touch and share edges in every way. Some cross themselves.
polygon random_polygon(random_stream *random, double size, bool whole_numbers);
static inline skulk_shape shape_of(const polygon *outline) {
    return (skulk_shape){outline->points, outline->count};
}

/// Fills a scene, and works out its borders and its visibility graph.
void random_scene(scene *out, random_stream *random, size_t walls, bool whole_numbers);
/// A level of the first `count` polygons.
skulk_level *scene_level(const scene *plan, size_t count);

/// A level with some of everything; with `stacked`, under a bridge.
skulk_level *busy_level(uint64_t seed, bool stacked);

bool scene_is_free(const scene *plan, skulk_vec at);
bool scene_is_clear(const scene *plan, skulk_vec from, skulk_vec to);
/// Infinite if there is no way.
double scene_shortest(const scene *plan, skulk_vec from, skulk_vec to);
/// How near a segment comes to a wall.
double scene_clearance(const scene *plan, skulk_vec from, skulk_vec to);

#endif
