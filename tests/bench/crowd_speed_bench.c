// What a step of walking agents costs: beside DetourCrowd, on two threads, at scale and in the bad cases.
// An argument picks one table: peer, memory, threads, scale, bad or knots.
#define _POSIX_C_SOURCE 200809L

#include "support/counting.h"
#include "support/crowds.h"

#include "platform/pool.h"
#include "platform/system.h"

#include <skulk/inspect.h>
#include <skulk/query.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MAP "../shared/data/maps/AR0011SR.map"

enum { RATE = 60, PEER_STEPS = 10 * RATE, MOST_STEPS = 60 * RATE, ROUNDS = 3, ROOM = 28, HALL = 112 };

typedef struct run {
    uint32_t threads;
    int steps;
    int walkers; ///< Only the first so many trips are walked, and the rest stand; 0 for all.
    bool checks_paths;
    bool by_wall_clock;
} run;

typedef struct result {
    double mean, median, high, worst; ///< Milliseconds a step; `high` is the 99th percentile.
    double bytes;                     ///< For each agent, beyond what a world with one takes.
    int under_way, on_shortest;
} result;

static double seconds_now(bool by_wall_clock) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return by_wall_clock ? system_seconds() : (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/// The length of the route that an agent holds, over the shortest from where it stands; 0 if it has none.
static double route_excess(skulk_world *world, skulk_agent agent, const trip *trip, bool measures) {
    skulk_agent_view view;
    skulk_agent_view_init(&view);
    const skulk_vec *corners;
    size_t count;
    if (skulk_agent_read(world, agent, &view) != SKULK_OK || !view.is_moving) return 1;
    if (skulk_inspect_path(world, agent, &corners, &count) != SKULK_OK || count == 0) return 0;
    if (!measures) return 1;
    double length = 0;
    for (size_t i = 0; i < count; i++) {
        skulk_vec from = i > 0 ? corners[i - 1] : view.position;
        length += hypot(corners[i].x - from.x, corners[i].y - from.y);
    }
    skulk_path_options options;
    skulk_path_options_init(&options);
    options.radius = trip->radius;
    const skulk_path *path;
    if (skulk_world_path(world, view.position, trip->to, &options, &path) != SKULK_OK) return 0;
    // One that has just stepped round another may be a body's width off its line.
    return fmax(length - 2 * trip->radius, path->length) / path->length;
}

static int count_routes(skulk_world *world, const crowd_scene *scene, const skulk_agent *agents,
                        bool shortest) {
    int count = 0;
    for (int i = 0; i < scene->trip_count; i++) {
        double excess = route_excess(world, agents[i], &scene->trips[i], shortest);
        count += excess > 0 && excess < 1.001;
    }
    return count;
}

static result play(const crowd_scene *scene, run run) {
    size_t used = 0, bare = 0;
    crowd_rules rules = {0};
    skulk_world_options_init(&rules.world);
    rules.world.allocator = counting_allocator(&used);
    skulk_agent *agents = calloc((size_t)scene->trip_count, sizeof *agents);
    if (!agents || thread_pool_start(&rules.world.allocator, run.threads, &rules.world.jobs, NULL)) abort();
    skulk_world *world = crowd_scene_world(scene, &rules);
    if (skulk_world_prepare_paths(world, scene->trips[0].radius) != SKULK_OK) abort();
    for (int i = 0; i < scene->trip_count; i++) {
        agents[i] = crowd_scene_spawn(world, &scene->trips[i], 1);
        if (run.walkers > 0 && i >= run.walkers) skulk_agent_stop(world, agents[i]);
        if (i == 0) bare = used;
        while (skulk_world_next_event(world)) continue;
    }
    for (int step = 0; run.walkers > 0 && step < RATE; step++) skulk_world_step(world, 1.0 / RATE);
    result result = {0};
    double times[MOST_STEPS];
    for (int step = 0; step < run.steps; step++) {
        double start = seconds_now(run.by_wall_clock);
        if (skulk_world_step(world, 1.0 / RATE) != SKULK_OK) abort();
        times[step] = 1e3 * (seconds_now(run.by_wall_clock) - start);
        result.mean += times[step] / run.steps;
        while (skulk_world_next_event(world)) continue;
        if (run.checks_paths && step + 1 == 2 * RATE)
            result.under_way = count_routes(world, scene, agents, false);
        if (run.checks_paths && step + 1 == 5 * RATE)
            result.on_shortest = count_routes(world, scene, agents, true);
    }
    qsort(times, (size_t)run.steps, sizeof times[0], compare);
    result.median = times[run.steps / 2];
    result.high = times[run.steps * 99 / 100];
    result.worst = times[run.steps - 1];
    result.bytes = (double)(used - bare) / scene->trip_count;
    skulk_world_destroy(world);
    thread_pool_stop(&rules.world.jobs);
    free(agents);
    return result;
}

static bool read_scene(int count, char *path, size_t size, crowd_scene *scene) {
    snprintf(path, size, "../shared/data/crowds/AR0011SR-%d.crowd", count);
    if (crowd_scene_read("", MAP, path, scene)) return true;
    printf("Skipped: %s is not there.\n", path);
    return false;
}

/// DetourCrowd's mean step in milliseconds, or 0.
static double play_peer(const char *trips, int *without_path) {
    char command[512], line[256];
    snprintf(command, sizeof command, "\"$SKULK_PEERS/detour_crowd\" " MAP " %s 10 2>&1", trips);
    FILE *output = getenv("SKULK_PEERS") ? popen(command, "r") : NULL;
    if (!output) return 0;
    bool read = fgets(line, sizeof line, output) != NULL;
    if (pclose(output) != 0 || !read || !strstr(line, "mean ") || !strstr(line, "full path ")) return 0;
    *without_path = (int)strtol(strstr(line, "full path ") + 10, NULL, 10);
    return strtod(strstr(line, "mean ") + 5, NULL);
}

static void beside_peer(int count) {
    char trips[128];
    crowd_scene scene;
    if (!read_scene(count, trips, sizeof trips, &scene)) return;
    result checked = play(&scene, (run){.steps = 5 * RATE, .checks_paths = true});
    int without_path = 0;
    double peer = play_peer(trips, &without_path);
    result ours = play(&scene, (run){.steps = PEER_STEPS, .by_wall_clock = true});
    printf("%d agents on AR0011SR, first 10 s, searches included\n", count);
    printf("  Skulk        %7.3f ms a step (99th percentile %.3f); with a full path at 2 s: %d; on the "
           "shortest at "
           "5 s: %d\n",
           ours.mean, ours.high, checked.under_way, checked.on_shortest);
    if (peer > 0)
        printf("  DetourCrowd  %7.3f ms a step; with a full path at 10 s: %d. Skulk is %.1f times as fast\n",
               peer, count - without_path, peer / ours.mean);
    crowd_scene_free(&scene);
}

static void on_two_threads(void) {
    char trips[128];
    crowd_scene scene;
    if (!read_scene(10000, trips, sizeof trips, &scene)) return;
    double best[2] = {INFINITY, INFINITY};
    for (uint32_t i = 0; i < 2 * ROUNDS; i++)
        best[i % 2] =
            fmin(best[i % 2],
                 play(&scene, (run){.threads = 1 + i % 2, .steps = PEER_STEPS, .by_wall_clock = true}).mean);
    printf("10000 agents, best of %d: %.3f ms on one thread, %.3f ms on two: %.2f times as fast\n", ROUNDS,
           best[0], best[1], best[0] / best[1]);
    crowd_scene_free(&scene);
}

typedef enum errand { ROAM, ONE_SPOT, UNREACHABLE, ONE_GOAL } errand;

/// Square rooms with wide doors, and an agent in every `spacing` squared. Its last row is an island.
static crowd_scene rooms(int count, int room, double spacing, errand errand) {
    int across = (int)ceil(sqrt(count)), side = (int)(across * spacing) + 2;
    crowd_scene scene = crowd_scene_blank("", side, side + 3);
    crowd_scene_fill(&scene, 0, 0, side, side, SKULK_CELL_FLOOR);
    crowd_scene_fill(&scene, 0, side + 1, side, side + 3, SKULK_CELL_FLOOR);
    int door_width = room * 3 / 14;
    uint64_t random = 1;
    for (int y = 0; y + room < side; y += room)
        for (int x = 0; x + room < side; x += room) {
            int door = 2 + (int)(crowd_random(&random) * (room - door_width - 4));
            crowd_scene_fill(&scene, x + room - 1, y, x + room, y + room, SKULK_CELL_WALL);
            crowd_scene_fill(&scene, x, y + room - 1, x + room, y + room, SKULK_CELL_WALL);
            crowd_scene_fill(&scene, x + room - 1, y + door, x + room, y + door + door_width,
                             SKULK_CELL_FLOOR);
            crowd_scene_fill(&scene, x + door, y + room - 1, x + door + door_width, y + room,
                             SKULK_CELL_FLOOR);
        }
    for (int i = 0; i < count; i++) {
        // A stride that shares no factor with the count scatters neighbours over memory, as in a real game.
        int place = (int)((int64_t)i * 7919 % count), row = place / across;
        double x = 1 + place % across * spacing, y = 1 + row * spacing,
               angle = 2 * acos(-1) * crowd_random(&random);
        if (errand == ONE_SPOT) x = y = side / 2.0;
        trip *trip = crowd_scene_add(&scene, x, y, fmin(fabs(x + 40 * cos(angle)), side - 1.0),
                                     fmin(fabs(y + 40 * sin(angle)), side - 1.0));
        if (errand == UNREACHABLE) trip->to = (skulk_vec){side / 2.0, side + 2, 0};
        if (errand == ONE_GOAL) trip->to = (skulk_vec){side / 2.0, side / 2.0, 0};
    }
    return scene;
}

static void print_scaling(const char *name, int count, crowd_scene scene, run run) {
    result result = play(&scene, run);
    printf("  %-32s %6d %9.4f %9.4f %9.1f %7.0f\n", name, count, result.mean, result.median,
           1e6 * result.mean / count, result.bytes);

    crowd_scene_free(&scene);
}

static void at_scale(const char *name, int room, double spacing, errand errand, int walkers) {
    for (int count = 1000; count <= 100000; count *= 10)
        print_scaling(name, count, rooms(count, room, spacing, errand),
                      (run){.steps = 2 * RATE, .walkers = walkers});
}

static void horde_on_two_threads(void) {
    crowd_scene scene = rooms(100000, HALL, 3.5, ROAM);
    result result = play(&scene, (run){.threads = 2, .steps = 2 * RATE, .by_wall_clock = true});
    printf("100000 agents in halls, on two threads: %.1f ms a step, median %.1f\n", result.mean,
           result.median);
    crowd_scene_free(&scene);
}

/// The level's own tables are the same for both crowds, so the difference is the walkers'.
static void per_walker(void) {
    char trips[128];
    crowd_scene scene;
    if (!read_scene(10000, trips, sizeof trips, &scene)) return;
    double all = play(&scene, (run){.steps = 3 * RATE}).bytes * scene.trip_count;
    scene.trip_count /= 5;
    double fifth = play(&scene, (run){.steps = 3 * RATE}).bytes * scene.trip_count;
    printf("Each walker from the 2000th to the 10000th, with its path, takes %.0f bytes\n",
           (all - fifth) / (4 * scene.trip_count));
    crowd_scene_free(&scene);
}

/// A minute of deadlocks, in which bodies search for refuges and forks.
static void print_knots(crowd_scene scene) {
    result result = play(&scene, (run){.steps = MOST_STEPS});
    printf("  %-24s median %.3f ms, 99th percentile %.2f ms, worst %.2f ms\n", scene.name, result.median,
           result.high, result.worst);
    crowd_scene_free(&scene);
}

static bool wants(int argc, char **argv, const char *table) {
    return argc < 2 || strcmp(argv[1], table) == 0;
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (wants(argc, argv, "peer")) beside_peer(1000), beside_peer(10000);
    if (wants(argc, argv, "memory")) per_walker();
    if (wants(argc, argv, "threads")) on_two_threads(), horde_on_two_threads();
    if (wants(argc, argv, "scale") || wants(argc, argv, "bad"))
        printf("First 2 s, processor time          agents   mean ms median ms  ns/agent B/agent\n");
    if (wants(argc, argv, "scale")) {
        // The largest level of rooms is too intricate for a table of paths, so most of its time goes to
        // searches.
        at_scale("equal density, in halls", HALL, 3.5, ROAM, 0);
        at_scale("equal density, in rooms", ROOM, 3.5, ROAM, 0);
        print_scaling("a level ten times the area", 10000, rooms(10000, ROOM, 11, ROAM),
                      (run){.steps = 2 * RATE});
        at_scale("one walks, the rest stand", ROOM, 3.5, ROAM, 1);
    }
    if (wants(argc, argv, "bad")) {
        at_scale("all from one spot", ROOM, 3.5, ONE_SPOT, 0);
        at_scale("all to one goal", ROOM, 3.5, ONE_GOAL, 0);
        at_scale("all after an unreachable goal", ROOM, 3.5, UNREACHABLE, 0);
    }
    if (wants(argc, argv, "knots")) {
        printf("A step among deadlocks, processor time\n");
        print_knots(crowd_scene_maze(2, 80));
        print_knots(crowd_scene_counterflow(2, 50));
        print_knots(crowd_scene_counterflow(1, 60));
    }
    return 0;
}
