// Path queries, beside Detour's. Each figure is the best of a few rounds, taken in turn with the peer's.
#include "bench/maps.h"
#include "support/counting.h"

#include "nav/nav.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_TRIPS = 10000, ROUNDS = 3, QUERIES_PER_CHANGE = 20 };
#define RADIUS 0.4

typedef struct trip {
    skulk_vec from, to;
    double shortest; ///< 0 if not known.
} trip;

static trip trips[MOST_TRIPS];
static size_t trip_count;

static void read_trips(const char *name) {
    char text[256];
    (void)snprintf(text, sizeof text, MAPS "%s.paths", name);
    FILE *file = fopen(text, "r");
    maps_require(file != NULL, text);
    for (trip_count = 0; trip_count < MOST_TRIPS && fgets(text, sizeof text, file); trip_count++) {
        double numbers[5];
        char *rest = text;
        for (int i = 0; i < 5; i++) numbers[i] = strtod(rest, &rest);
        trips[trip_count] = (trip){{numbers[0], numbers[1], 0}, {numbers[2], numbers[3], 0}, numbers[4]};
    }
    (void)fclose(file);
}

/// Microseconds a query. With an obstacle, that is moved every few queries, and the moves are counted in.
static double time_trips(skulk_world *world, double radius, const skulk_obstacle *moving) {
    skulk_path_options options;
    skulk_path_options_init(&options);
    options.radius = radius;
    double start = maps_seconds();
    for (size_t i = 0; i < trip_count; i++) {
        if (moving && i % QUERIES_PER_CHANGE == 0) {
            skulk_vec at = maps_random_point(world, 0),
                      crate[] = {at, {at.x + 0.1, at.y, 0}, {at.x, at.y + 0.1, 0}};
            maps_require(skulk_obstacle_move(world, *moving, (skulk_shape){crate, 3}) == SKULK_OK, "a move");
        }
        const skulk_path *path = NULL;
        maps_require(skulk_world_path(world, trips[i].from, trips[i].to, &options, &path) == SKULK_OK,
                     "a path");
        double wanted = trips[i].shortest;
        maps_require(moving || radius > 0 || wanted == 0 ||
                         fabs(path->length - wanted) <= 1e-4 + 1e-5 * wanted,
                     "the shortest length");
    }
    return (maps_seconds() - start) * 1e6 / (double)trip_count;
}

/// What the table costs, if it is built in one go.
static void time_table(const skulk_level *level, double *milliseconds, double *megabytes) {
    size_t bytes = 0;
    skulk_allocator memory = counting_allocator(&bytes);
    nav *first = NULL, *bare = NULL;
    nav_mesh *mesh = NULL;
    maps_require(nav_create(&memory, level, &first, NULL) == SKULK_OK &&
                     nav_create_successor(first, &bare, NULL) == SKULK_OK &&
                     nav_mesh_acquire(bare, 0, &mesh, NULL) == SKULK_OK,
                 "a mesh");
    double start = maps_seconds(), before = (double)bytes;
    maps_require(nav_prepare(bare, mesh, UINT64_MAX, NULL) == SKULK_OK, "a table");
    *milliseconds = (maps_seconds() - start) * 1e3;
    *megabytes = ((double)bytes - before) / 1e6;
    nav_destroy(bare);
    nav_destroy(first);
}

/// Prints a map's row, and adds the logarithms of its two ratios to `sums`.
static bool compare_on(const char *name, double sums[2]) {
    char text[256];
    (void)snprintf(text, sizeof text, "%s.mesh", name);
    skulk_level *level = maps_read(text);
    if (!level) return false;
    read_trips(name);
    (void)snprintf(text, sizeof text, MAPS "%s.mesh " MAPS "%s.paths", name, name);
    skulk_world *world = maps_world(level, NULL);
    double first = time_trips(world, 0, NULL), ours = INFINITY, peer = NAN, milliseconds, megabytes;
    for (int round = 0; round < ROUNDS; round++) {
        peer = fmin(peer, maps_peer("detour_paths", text, "us mean ", 1e6 / (double)trip_count));
        ours = fmin(ours, time_trips(world, 0, NULL));
    }
    skulk_obstacle crate;
    maps_require(skulk_obstacle_add(world, (skulk_shape){(skulk_vec[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, 3},
                                    &crate) == SKULK_OK,
                 "an obstacle");
    double changing = fmin(time_trips(world, 0, &crate), time_trips(world, 0, &crate));
    time_table(level, &milliseconds, &megabytes);
    printf("%-13s %7.1f %7.1f %6.1fx %9.1f %8.0f %8.1f %9.1f %6.1fx\n", name, peer, ours, peer / ours, first,
           milliseconds, megabytes, changing, peer / changing);
    sums[0] += log(peer / ours);
    sums[1] += log(peer / changing);
    skulk_world_destroy(world);
    skulk_level_destroy(level);
    return true;
}

/// 10,000 queries of each kind, with a radius, each kind on a new world.
static void time_crowds(const char *name, skulk_level *level) {
    if (!level) return;
    printf("%-13s", name);
    trip_count = MOST_TRIPS;
    for (int kind = 0; kind < 3; kind++) {
        skulk_world *world = maps_world(level, NULL);
        skulk_vec goal = maps_random_point(world, 4 * RADIUS);
        for (size_t i = 0; i < trip_count; i++)
            trips[i] =
                (trip){maps_random_point(world, RADIUS), kind ? goal : maps_random_point(world, RADIUS), 0};
        for (int wall = 0; kind == 2 && wall < 4; wall++) {
            double x = wall < 2 ? 1 : -1, y = wall % 2 ? 1 : -1;
            skulk_vec fence[] = {
                {goal.x + x, goal.y, 0}, {goal.x, goal.y + y, 0}, {goal.x + x, goal.y + y, 0}};
            skulk_obstacle id;
            maps_require(skulk_obstacle_add(world, (skulk_shape){fence, 3}, &id) == SKULK_OK, "a fence");
        }
        printf(" %14.1f", time_trips(world, RADIUS, NULL));
        if (kind == 0) printf(" %7.1f", time_trips(world, RADIUS, NULL));
        skulk_world_destroy(world);
    }
    printf("\n");
    skulk_level_destroy(level);
}

int main(void) {
    const char *names[] = {"den520d", "brc202d", "AR0011SR", "Aurora", "iron-harvest"};
    double sums[2] = {0, 0}, count = 0;
    printf("Microseconds a query. \"changing\" moves an obstacle every %d queries, so no table is used.\n",
           QUERIES_PER_CHANGE);
    printf("%-13s %7s %7s %7s %9s %8s %8s %9s %7s\n", "map", "Detour", "Skulk", "ratio", "1st pass",
           "table ms", "table MB", "changing", "ratio");
    for (size_t i = 0; i < COUNT_OF(names); i++) count += compare_on(names[i], sums);
    if (count > 0)
        printf("%-29s %6.1fx %44.1fx\n", "geometric mean", exp(sums[0] / count), exp(sums[1] / count));
    printf("\nMicroseconds a query, over %d from random places on a new world, radius %g.\n", MOST_TRIPS,
           RADIUS);
    printf("%-13s %14s %7s %14s %14s\n", "map", "own goals", "again", "one goal", "out of reach");
    time_crowds("rooms 512", maps_generate(512));
    time_crowds("AR0011SR", maps_read("AR0011SR.map"));
    time_crowds("Aurora", maps_read("Aurora.map"));
    return 0;
}
