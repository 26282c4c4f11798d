#define _POSIX_C_SOURCE 200809L // NOLINT: the standard's own name
#include "bench/maps.h"
#include "support/counting.h"

#include "base/map.h"
#include "base/random.h"
#include "nav/nav.h"
#include "platform/system.h"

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

enum { ROOM_SIDE = 32, DOOR_WIDTH = 4, PILLAR_SIDE = 3 };

/// Where a room's features start, from its corner. Each room has the walls on its left and at its top.
typedef struct room_plan {
    size_t left_door, top_door, pillar;
} room_plan;

static room_plan plan_room(size_t side, size_t column, size_t row) {
    uint64_t bits = random_mix(row * side + column + 1);
    size_t door = 2 + bits % 24;
    return (room_plan){door, ROOM_SIDE - DOOR_WIDTH - door, 4 + (bits >> 8) % 20};
}

static bool is_wall_of_rooms(size_t side, size_t x, size_t y) {
    room_plan room = plan_room(side, x / ROOM_SIDE, y / ROOM_SIDE);
    x %= ROOM_SIDE;
    y %= ROOM_SIDE;

    // A difference that is below zero wraps round, and so is large.
    if (x == 0 && y - room.left_door >= DOOR_WIDTH) return true;
    if (y == 0 && x - room.top_door >= DOOR_WIDTH) return true;
    return x - room.pillar < PILLAR_SIDE && y - room.left_door < PILLAR_SIDE;
}

size_t maps_list_doors(size_t side, maps_box *doors, size_t most) {
    size_t count = 0;
    for (size_t row = 0; row < side / ROOM_SIDE; row++)
        for (size_t column = 0; column < side / ROOM_SIDE; column++) {
            room_plan room = plan_room(side, column, row);
            double x = (double)(column * ROOM_SIDE);
            double y = (double)(row * ROOM_SIDE);
            double left_door = y + (double)room.left_door;
            double top_door = x + (double)room.top_door;

            if (column > 0 && count < most)
                doors[count++] = (maps_box){x, left_door, x + 1, left_door + DOOR_WIDTH};
            if (row > 0 && count < most)
                doors[count++] = (maps_box){top_door, y, top_door + DOOR_WIDTH, y + 1};
        }
    return count;
}

typedef struct mesh_listing {
    ARRAY(vec2) vertices;
    map vertex_at;
    index_array faces; ///< For each, its count of vertices and then their indices.
    uint32_t face_count;
} mesh_listing;

static void list_face(void *user, const nav_face_view *face) {
    mesh_listing *listing = user;
    if (face->kind != NAV_FLOOR) return;

    listing->face_count++;
    maps_require(array_push(NULL, &listing->faces, face->count), "memory");
    for (uint32_t i = 0; i < face->count; i++) {
        vec2 at = plan(face->corners[i]);
        map_value *known = map_put(NULL, &listing->vertex_at, hash_bytes(&at, sizeof at) | 1);
        maps_require(known != NULL, "memory");
        if (known->number == 0) {
            maps_require(array_push(NULL, &listing->vertices, at), "memory");
            known->number = listing->vertices.count;
        }
        maps_require(array_push(NULL, &listing->faces, known->number - 1), "memory");
    }
}

void maps_write_mesh(const skulk_level *level, const char *path) {
    static const skulk_allocator memory = {0};
    nav *nav = NULL;
    nav_mesh *mesh = NULL;
    maps_require(nav_create(&memory, level, &nav, NULL) == SKULK_OK, "a mesh");
    maps_require(nav_mesh_acquire(nav, 0, &mesh, NULL) == SKULK_OK, "a mesh");
    mesh_listing listing = {0};
    nav_visit_faces(mesh, nav_bounds(nav), list_face, &listing);
    nav_destroy(nav);

    FILE *file = fopen(path, "w");
    maps_require(file != NULL, path);
    (void)fprintf(file, "mesh\n2\n%u %u\n", listing.vertices.count, listing.face_count);
    for (uint32_t i = 0; i < listing.vertices.count; i++)
        (void)fprintf(file, "%.9g %.9g 0\n", listing.vertices.items[i].x, listing.vertices.items[i].y);

    for (uint32_t at = 0; at < listing.faces.count;) {
        uint32_t count = listing.faces.items[at];
        for (uint32_t i = 0; i <= count; i++) (void)fprintf(file, "%u ", listing.faces.items[at++]);
        for (uint32_t i = 0; i < count; i++) (void)fprintf(file, "-1 ");
        (void)fprintf(file, "\n");
    }
    maps_require(fclose(file) == 0, path);

    array_free(NULL, &listing.vertices);
    array_free(NULL, &listing.faces);
    map_free(NULL, &listing.vertex_at);
}

skulk_level *maps_generate(size_t side) {
    uint8_t *cells = malloc(side * side);
    maps_require(cells != NULL, "memory");
    for (size_t y = 0; y < side; y++)
        for (size_t x = 0; x < side; x++)
            cells[y * side + x] = is_wall_of_rooms(side, x, y) ? SKULK_CELL_WALL : SKULK_CELL_FLOOR;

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

// The peer goes by the wall clock, so its figure is scaled by the share of a processor that it got.
double maps_measure_y(long rounds) {
    static const char command[] =
        "\"$SKULK_PEERS/detour_crowd\" " MAPS "AR0011SR.map " MAPS "../crowds/AR0011SR-1000.crowd 10 2>&1";
    if (!getenv("SKULK_PEERS")) return NAN;

    double least_ms = INFINITY;
    for (long round = 0; round < rounds; round++) {
        double wall_start = system_seconds();
        double processor_start = children_seconds();
        double mean_ms = maps_figure(command, "mean ");
        double share = (children_seconds() - processor_start) / (system_seconds() - wall_start);
        least_ms = fmin(least_ms, mean_ms * fmin(share, 1));
    }
    return least_ms;
}
