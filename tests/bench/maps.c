#define _POSIX_C_SOURCE 200809L // NOLINT: the standard's own name
#include "bench/maps.h"
#include "support/counting.h"

#include "base/random.h"

#include <skulk/readers.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

void maps_require(bool holds, const char *what) {
    if (holds) return;
    (void)fprintf(stderr, "failed: %s\n", what);
    exit(1);
}

double maps_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

skulk_level *maps_read(const char *file) {
    char path[256];
    (void)snprintf(path, sizeof path, MAPS "%s", file);
    skulk_level *level = NULL;
    skulk_error error;
    skulk_status status = skulk_level_read(path, NULL, &level, &error);
    maps_require(status == SKULK_OK || status == SKULK_NOT_FOUND, error.message);
    return level;
}

skulk_level *maps_generate(size_t side) {
    enum { ROOM = 32 };
    uint8_t *cells = malloc(side * side);
    maps_require(cells != NULL, "memory");
    for (size_t y = 0; y < side; y++)
        for (size_t x = 0; x < side; x++) {
            size_t u = x % ROOM, v = y % ROOM;
            uint64_t room = random_mix(y / ROOM * side + x / ROOM + 1), door = 2 + room % 24,
                     pillar = 4 + (room >> 8) % 20;
            bool is_wall = (u == 0 && v - door >= 4) || (v == 0 && u - (28 - door) >= 4) ||
                           (u - pillar < 3 && v - door < 3);
            cells[y * side + x] = is_wall ? SKULK_CELL_WALL : SKULK_CELL_FLOOR;
        }
    skulk_level *level = NULL;
    maps_require(skulk_level_create(NULL, &level, NULL) == SKULK_OK &&
                     skulk_level_add_grid(level, &(skulk_grid){cells, side, side, {0, 0, 0}, 1, 1}, NULL) ==
                         SKULK_OK,
                 "a level");
    free(cells);
    return level;
}

skulk_world *maps_world(const skulk_level *level, size_t *bytes) {
    skulk_world_options options;
    skulk_world_options_init(&options);
    if (bytes) options.allocator = counting_allocator(bytes);
    skulk_world *world = NULL;
    skulk_error error;
    maps_require(skulk_world_create(level, &options, &world, &error) == SKULK_OK, error.message);
    return world;
}

skulk_vec maps_random_point(skulk_world *world, double radius) {
    skulk_vec point;
    maps_require(skulk_world_random_point(world, radius, &point) == SKULK_OK, "a random point");
    return point;
}

double maps_figure(const char *command, const char *label) {
    char text[1024];
    FILE *output = popen(command, "r"); // NOLINT: the command is our own
    if (!output) return NAN;
    text[fread(text, 1, sizeof text - 1, output)] = '\0';
    const char *found = strstr(text, label);
    maps_require(pclose(output) == 0 && found, text);
    return found ? strtod(found + strlen(label), NULL) : NAN;
}

static double children_seconds(void) {
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) * 1e-6;
}

double maps_peer(const char *program, const char *arguments, const char *label, double per_second) {
    if (!getenv("SKULK_PEERS")) return NAN;
    char command[1024];
    (void)snprintf(command, sizeof command, "\"$SKULK_PEERS/%s\" %s 2>&1", program, arguments);
    double before = children_seconds(), figure = maps_figure(command, label);
    return fmin(figure, (children_seconds() - before) * per_second);
}
