// Building a level's mesh, beside Recast, and rebuilding it round a moved obstacle.
#include "bench/maps.h"

#include "nav/bare_level.h"

#include <stdio.h>

enum { ROUNDS = 5, MOVES = 4000, MOVES_PER_PUSH = 50 };
#define RADIUS 0.4

/// Milliseconds from a level to the end of its first query.
static double time_start(const skulk_level *level, double radius, size_t *bytes) {
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        size_t held = 0;
        double start = maps_seconds();
        skulk_world *world = maps_world(level, &held);
        const skulk_path *path;
        maps_require(skulk_world_path(
                         world, maps_random_point(world, radius), maps_random_point(world, radius),
                         &(skulk_path_options){sizeof(skulk_path_options), radius, {0}}, &path) == SKULK_OK,
                     "a path");
        best = fmin(best, maps_seconds() - start);
        *bytes = held;
        skulk_world_destroy(world);
    }
    return best * 1e3;
}

/// Milliseconds for the mesh of radius 0 alone, with no reading, table or query.
static double time_mesh(const skulk_level *level) {
    const skulk_allocator memory = {0};
    bare_level *bare = NULL;
    maps_require(bare_level_create(&memory, level, &bare, NULL) == SKULK_OK, "a mesh");

    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = maps_seconds();
        nav_mesh *mesh = mesh_create_base(bare->builder, bare->level);
        best = fmin(best, maps_seconds() - start);
        maps_require(mesh != NULL, "a mesh");
        mesh_destroy(mesh);
    }
    bare_level_release(bare);
    return best * 1e3;
}

/// Microseconds to move a box of 2 by 2: a little way, or to a new place every `leap_every` moves.
static double time_moves(const skulk_level *level, int leap_every) {
    skulk_world *world = maps_world(level, NULL);
    skulk_obstacle crate = {0};
    skulk_vec at = {0, 0, 0};
    double start = maps_seconds();
    for (int i = 0; i < MOVES; i++) {
        if (i % leap_every == 0) at = maps_random_point(world, 0);
        at.x += 0.05;
        skulk_shape box = {
            (skulk_vec[]){at, {at.x + 2, at.y, 0}, {at.x + 2, at.y + 2, 0}, {at.x, at.y + 2, 0}}, 4};
        maps_require((i ? skulk_obstacle_move(world, crate, box) : skulk_obstacle_add(world, box, &crate)) ==
                         SKULK_OK,
                     "a move");
    }
    double each = (maps_seconds() - start) * 1e6 / MOVES;
    skulk_world_destroy(world);
    return each;
}

/// Returns the milliseconds to the first query with a radius.
static double measure(const char *name, skulk_level *level) {
    if (!level) return NAN;
    size_t bytes, bytes_with_radius;
    double mesh = time_mesh(level), ready = time_start(level, 0, &bytes),
           with_radius = time_start(level, RADIUS, &bytes_with_radius);
    double push = time_moves(level, MOVES_PER_PUSH), leap = time_moves(level, 1);
    printf("%-11s %8.1f %8.1f %6.1f %9.1f %6.1f %8.1f %8.1f\n", name, mesh, ready, (double)bytes / 1e6,
           with_radius, (double)bytes_with_radius / 1e6, push, leap);
    skulk_level_destroy(level);
    return with_radius;
}

int main(void) {
    printf(
        "\"ready\" runs from the level to the end of the first query; \"radius\" is the same at radius %g.\n",
        RADIUS);
    printf("%-11s %8s %8s %6s %9s %6s %8s %8s\n", "map", "mesh ms", "ready ms", "MB", "radius ms", "MB",
           "push us", "leap us");
    double ours = measure("AR0011SR", maps_read("AR0011SR.map"));
    measure("Aurora", maps_read("Aurora.map"));
    measure("rooms 512", maps_generate(512));
    measure("rooms 1619", maps_generate(1619));

    if (isnan(ours)) return 0;
    double peer = maps_peer("detour_crowd",
                            MAPS "AR0011SR.map ../shared/data/crowds/AR0011SR-1000.crowd 0.02", "bake ", 1e3);
    printf("Recast bakes AR0011SR for radius %g in %.0f ms: %.0f times as long.\n", RADIUS, peer,
           peer / ours);
    return 0;
}
