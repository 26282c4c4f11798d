// Path queries as games ask for them, beside Detour's on the level at rest. Each figure is the best of a few
// rounds, taken in turn with the peer's, and includes what the changes themselves cost.
//
// Arguments, if any, pick the maps by name.
#include "bench/maps.h"

#include "base/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TRIPS = 10000, ROUNDS = 3, QUERIES_PER_CHANGE = 20, FEW_CRATES = 10, MANY_CRATES = 100 };
enum { ROOMS_SIDE = 512, ROOM_TRIPS = 2000, DOORS_PER_SHUT_DOOR = 10, MOST_DOORS = 1024 };
#define RADIUS 0.4
#define CRATE_SIDE 2.0

typedef struct trip {
    skulk_vec from, to;
    double shortest; ///< At radius 0, with no obstacles. It is 0 if not known.
} trip;

static trip trips[MOST_TRIPS];
static size_t trip_count;

/// A world, and what changes in it while it is asked.
typedef struct scene {
    skulk_world *world;
    random_stream random;
    skulk_obstacle obstacles[MOST_DOORS];
    size_t obstacle_count;
    const maps_box *doors; ///< If not NULL, the obstacles are shut doors, and otherwise crates.
    size_t door_count;
} scene;

static void read_trips(const char *path) {
    FILE *file = fopen(path, "r");
    maps_require(file != NULL, path);

    char line[256];
    for (trip_count = 0; trip_count < MOST_TRIPS && fgets(line, sizeof line, file); trip_count++) {
        double numbers[5];
        char *rest = line;
        for (int i = 0; i < 5; i++) numbers[i] = strtod(rest, &rest);
        trips[trip_count] = (trip){{numbers[0], numbers[1], 0}, {numbers[2], numbers[3], 0}, numbers[4]};
    }
    (void)fclose(file);
}

/// Puts an obstacle on a random door or a random place of the floor. It is added if it is the next.
static void place_obstacle(scene *scene, size_t index) {
    maps_box box;
    if (scene->doors) {
        box = scene->doors[random_bits(&scene->random) % scene->door_count];
    } else {
        skulk_vec at = maps_random_point(scene->world, 0);
        double half = CRATE_SIDE / 2;
        box = (maps_box){at.x - half, at.y - half, at.x + half, at.y + half};
    }

    skulk_vec corners[] = {{box.left, box.top, 0},
                           {box.right, box.top, 0},
                           {box.right, box.bottom, 0},
                           {box.left, box.bottom, 0}};
    skulk_shape shape = {corners, 4};
    skulk_status status =
        index < scene->obstacle_count
            ? skulk_obstacle_move(scene->world, scene->obstacles[index], shape)
            : skulk_obstacle_add(scene->world, shape, &scene->obstacles[scene->obstacle_count++]);
    maps_require(status == SKULK_OK, "an obstacle");
}

static void add_obstacles(scene *scene, size_t count) {
    while (scene->obstacle_count < count) place_obstacle(scene, scene->obstacle_count);
}

/// Microseconds a query. If there are obstacles, one of them leaps every few queries.
static double time_trips(scene *scene, double radius) {
    skulk_path_options options;
    skulk_path_options_init(&options);
    options.radius = radius;

    double start = maps_seconds();
    for (size_t i = 0; i < trip_count; i++) {
        if (scene->obstacle_count > 0 && i % QUERIES_PER_CHANGE == 0)
            place_obstacle(scene, random_bits(&scene->random) % scene->obstacle_count);

        const skulk_path *path = NULL;
        skulk_status status = skulk_world_path(scene->world, trips[i].from, trips[i].to, &options, &path);
        maps_require(status == SKULK_OK, "a path");

        double shortest = scene->obstacle_count > 0 || radius > 0 ? 0 : trips[i].shortest;
        maps_require(shortest == 0 || fabs(path->length - shortest) <= 1e-4 + 1e-5 * shortest,
                     "the shortest length");
    }
    return (maps_seconds() - start) * 1e6 / (double)trip_count;
}

/// The best of a few rounds. Between them it runs the peer, and lowers `*peer` to its best.
static double best_time(scene *scene, double radius, const char *peer_arguments, double *peer) {
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) best = fmin(best, time_trips(scene, radius));
    *peer = fmin(*peer, maps_peer("detour_paths", peer_arguments, "us mean ", 1e6 / (double)trip_count));
    return best;
}

enum { AT_REST_WITH_NO_RADIUS, AT_REST, AMONG_FEW_CRATES, AMONG_MANY_CRATES, CASE_COUNT };

/// Prints a map's row, and adds the logarithms of its ratios to `sums`. False if the map is not there.
static bool compare_on_map(const char *name, double sums[CASE_COUNT]) {
    char text[256];
    (void)snprintf(text, sizeof text, "%s.mesh", name);
    skulk_level *level = maps_read(text);
    if (!level) return false;
    (void)snprintf(text, sizeof text, MAPS "%s.paths", name);
    read_trips(text);
    (void)snprintf(text, sizeof text, MAPS "%s.mesh " MAPS "%s.paths", name, name);

    size_t bytes = 0;
    double start = maps_seconds();
    scene scene = {.world = maps_world(level, &bytes)};
    maps_require(skulk_world_prepare_paths(scene.world, RADIUS) == SKULK_OK, "a table");
    double preparing = maps_seconds() - start;
    double megabytes = (double)bytes / 1e6;

    double peer = NAN;
    double ours[CASE_COUNT];
    ours[AT_REST_WITH_NO_RADIUS] = best_time(&scene, 0, text, &peer);
    ours[AT_REST] = best_time(&scene, RADIUS, text, &peer);
    add_obstacles(&scene, FEW_CRATES);
    ours[AMONG_FEW_CRATES] = best_time(&scene, RADIUS, text, &peer);
    add_obstacles(&scene, MANY_CRATES);
    ours[AMONG_MANY_CRATES] = best_time(&scene, RADIUS, text, &peer);

    printf("%-14s %7.2f %6.1f %7.1f", name, preparing, megabytes, peer);
    for (int i = 0; i < CASE_COUNT; i++) {
        printf(" %7.1f %5.1fx", ours[i], peer / ours[i]);
        sums[i] += log(peer / ours[i]);
    }
    printf("\n");

    skulk_world_destroy(scene.world);
    skulk_level_destroy(level);
    return true;
}

/// Writes random trips on the rooms to a file, for the peer, and keeps them.
static void write_room_trips(skulk_world *world, const char *path) {
    FILE *file = fopen(path, "w");
    maps_require(file != NULL, path);
    for (trip_count = 0; trip_count < ROOM_TRIPS; trip_count++) {
        trip trip = {maps_random_point(world, RADIUS), maps_random_point(world, RADIUS), 0};
        (void)fprintf(file, "%.9g %.9g %.9g %.9g 1\n", trip.from.x, trip.from.y, trip.to.x, trip.to.y);
        trips[trip_count] = trip;
    }
    maps_require(fclose(file) == 0, path);
}

static void compare_among_doors(void) {
    const char *folder = getenv("SKULK_BUILD") ? getenv("SKULK_BUILD") : "build";
    char mesh_path[200];
    char trips_path[200];
    char arguments[512];
    (void)snprintf(mesh_path, sizeof mesh_path, "%s/rooms.mesh", folder);
    (void)snprintf(trips_path, sizeof trips_path, "%s/rooms.paths", folder);
    (void)snprintf(arguments, sizeof arguments, "%s %s", mesh_path, trips_path);

    static maps_box doors[MOST_DOORS];
    skulk_level *level = maps_generate(ROOMS_SIDE);
    scene scene = {.world = maps_world(level, NULL), .doors = doors};
    scene.door_count = maps_list_doors(ROOMS_SIDE, doors, MOST_DOORS);
    maps_require(skulk_world_prepare_paths(scene.world, RADIUS) == SKULK_OK, "a table");
    maps_write_mesh(level, mesh_path);
    write_room_trips(scene.world, trips_path);

    double peer = NAN;
    double at_rest = best_time(&scene, RADIUS, arguments, &peer);
    add_obstacles(&scene, scene.door_count / DOORS_PER_SHUT_DOOR);
    double changing = best_time(&scene, RADIUS, arguments, &peer);
    printf("\nRooms with %zu doors: Detour %.1f; all open %.1f, %.1fx; a tenth shut, and changing, %.1f, "
           "%.1fx\n",
           scene.door_count, peer, at_rest, peer / at_rest, changing, peer / changing);

    skulk_world_destroy(scene.world);
    skulk_level_destroy(level);
}

typedef enum horde_kind { OWN_GOALS, ONE_GOAL, GOAL_OUT_OF_REACH, HORDE_KIND_COUNT } horde_kind;

static void fence_in(skulk_world *world, skulk_vec at) {
    for (int side = 0; side < 4; side++) {
        double x = side < 2 ? 1 : -1;
        double y = side % 2 ? 1 : -1;
        skulk_vec fence[] = {{at.x + x, at.y, 0}, {at.x, at.y + y, 0}, {at.x + x, at.y + y, 0}};
        maps_require(skulk_obstacle_add(world, (skulk_shape){fence, 3}, NULL) == SKULK_OK, "a fence");
    }
}

/// Times each kind of horde on a new world that is not prepared. It destroys the level.
static void time_hordes(const char *name, skulk_level *level) {
    if (!level) return;

    printf("%-14s", name);
    trip_count = MOST_TRIPS;
    for (horde_kind kind = 0; kind < HORDE_KIND_COUNT; kind++) {
        scene scene = {.world = maps_world(level, NULL)};
        skulk_vec goal = maps_random_point(scene.world, 4 * RADIUS);
        for (size_t i = 0; i < trip_count; i++) {
            trips[i] = (trip){maps_random_point(scene.world, RADIUS), goal, 0};
            if (kind == OWN_GOALS) trips[i].to = maps_random_point(scene.world, RADIUS);
        }
        if (kind == GOAL_OUT_OF_REACH) fence_in(scene.world, goal);

        printf(" %14.1f", time_trips(&scene, RADIUS));
        if (kind == OWN_GOALS) printf(" %7.1f", time_trips(&scene, RADIUS));
        skulk_world_destroy(scene.world);
    }
    printf("\n");
    skulk_level_destroy(level);
}

static bool is_chosen(const char *name, int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], name) == 0) return true;
    return argc == 1;
}

int main(int argc, char **argv) {
    static const char *const names[] = {"dr_dungeon", "ht_0_hightown", "den520d", "ost003d",     "lak303d",
                                        "AR0011SR",   "brc202d",       "Aurora",  "iron-harvest"};
    printf("Microseconds a query, at radius %g unless it says 0. One crate leaps every %d queries.\n", RADIUS,
           QUERIES_PER_CHANGE);
    printf("%-14s %7s %6s %7s %14s %14s %14s %14s\n", "map", "ready s", "MB", "Detour", "radius 0", "at rest",
           "10 crates", "100 crates");

    double sums[CASE_COUNT] = {0};
    double count = 0;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (is_chosen(names[i], argc, argv)) count += compare_on_map(names[i], sums);
    if (count > 0) {
        printf("%-37s", "geometric mean");
        for (int i = 0; i < CASE_COUNT; i++) printf(" %13.1fx", exp(sums[i] / count));
        printf("\n");
    }

    if (is_chosen("rooms", argc, argv)) compare_among_doors();
    if (!is_chosen("hordes", argc, argv)) return 0;

    printf("\nMicroseconds a query, over %d from random places on a new world that is not prepared.\n",
           MOST_TRIPS);
    printf("%-14s %14s %7s %14s %14s\n", "map", "own goals", "again", "one goal", "out of reach");
    time_hordes("rooms", maps_generate(ROOMS_SIDE));
    time_hordes("AR0011SR", maps_read("AR0011SR.map"));
    time_hordes("Aurora", maps_read("Aurora.map"));
    return 0;
}
