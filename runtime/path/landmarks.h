// Lower bounds on distance, from the true distances to a few far corners of the bare level (Goldberg and
// Harrelson, 2005). A radius, an obstacle or a barred area only makes ways longer, so one set serves every
// search of a nav, through every change. Like a hub table, it is built a slice at a time by the searches that
// lack it.
#ifndef SKULK_PATH_LANDMARKS_H
#define SKULK_PATH_LANDMARKS_H

#include "path/graph.h"

typedef struct landmarks landmarks;

typedef struct landmark_cache {
    landmarks *marks;
    uint64_t search_steps; ///< In all, until there are landmarks.
} landmark_cache;

/// Builds in proportion to the steps that a search has just taken. Running out of memory only undoes that.
void landmarks_earn(landmark_cache *cache, mesh_builder *builder, prepared_level *level, uint32_t face_count,
                    uint32_t steps);
/// These two take NULL.
bool landmarks_are_ready(const landmarks *marks);
void landmarks_destroy(landmarks *marks);

/// Where a place of any of the nav's meshes lies among them.
bearing landmarks_bearing(landmarks *marks, const nav_mesh *mesh, mesh_point where);

/// No walk between the two is shorter than this, in lattice units. It may be below zero.
static inline float bearings_apart(const bearing *a, const bearing *b) {
    float gaps[LANDMARKS], most = 0;
    for (int i = 0; i < LANDMARKS; i++) gaps[i] = fabsf(a->distances[i] - b->distances[i]);
    for (int i = 0; i < LANDMARKS; i++) most = gaps[i] > most ? gaps[i] : most;
    return most - a->doubt - b->doubt;
}

#endif
