// The levels of the benchmark of frames, and the spots on them where things happen.
#include "frames.h"

#include "base/maths.h"
#include "platform/files.h"

#include <skulk/readers.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) abort();
    return memory;
}

static skulk_vec on_ground(double x, double y) { return (skulk_vec){x, y, SKULK_GROUND}; }
static double distance_between(skulk_vec a, skulk_vec b) { return hypot(a.x - b.x, a.y - b.y); }

quad quad_around(skulk_vec centre, double half_side) {
    double left = centre.x - half_side;
    double right = centre.x + half_side;
    double bottom = centre.y - half_side;
    double top = centre.y + half_side;
    return (quad){
        {on_ground(left, bottom), on_ground(right, bottom), on_ground(right, top), on_ground(left, top)}};
}

// Finding the door

enum { SAMPLE_ROUTES = 150, MOST_ROUTE_POINTS = 256, CHORD_DIRECTIONS = 8 };

#define WIDEST_DOOR 24.0
#define USUAL_DOOR 6.0

typedef struct sample_route {
    skulk_vec points[MOST_ROUTE_POINTS];
    size_t count;
} sample_route;

/// A straight line across the floor, from wall to wall.
typedef struct chord {
    skulk_vec from;
    skulk_vec to;
    double length;
} chord;

static sample_route *sample_routes(skulk_world *world, const stage *stage) {
    skulk_path_options options;
    skulk_path_options_init(&options);
    options.radius = WALKER_RADIUS;

    sample_route *routes = allocate(SAMPLE_ROUTES, sizeof *routes);
    for (size_t i = 0; i < SAMPLE_ROUTES; i++) {
        const skulk_vec *ends = &stage->places[2 * i];
        const skulk_path *path;
        maps_require(skulk_world_path(world, ends[0], ends[1], &options, &path) == SKULK_OK, "a path");
        routes[i].count = path->count < MOST_ROUTE_POINTS ? path->count : MOST_ROUTE_POINTS;
        memcpy(routes[i].points, path->points, routes[i].count * sizeof *path->points);
    }
    return routes;
}

static bool find_wall(skulk_world *world, skulk_vec from, double angle, skulk_vec *wall) {
    skulk_vec to = {from.x + WIDEST_DOOR * cos(angle), from.y + WIDEST_DOOR * sin(angle), from.z};
    bool is_blocked = false;
    maps_require(skulk_world_raycast(world, from, to, &is_blocked, wall) == SKULK_OK, "a ray");
    return is_blocked;
}

// Its length is infinite if the point is in the open.
static chord shortest_chord_through(skulk_world *world, skulk_vec point) {
    chord shortest = {.length = INFINITY};
    for (int i = 0; i < CHORD_DIRECTIONS; i++) {
        double angle = PI * i / CHORD_DIRECTIONS;
        chord chord;
        if (!find_wall(world, point, angle, &chord.from)) continue;
        if (!find_wall(world, point, angle + PI, &chord.to)) continue;

        chord.length = distance_between(chord.from, chord.to);
        if (chord.length < shortest.length) shortest = chord;
    }
    return shortest;
}

static bool is_left_of(skulk_vec point, skulk_vec from, skulk_vec to) {
    return (to.x - from.x) * (point.y - from.y) > (to.y - from.y) * (point.x - from.x);
}

static bool route_crosses(const sample_route *route, chord chord) {
    for (size_t i = 1; i < route->count; i++) {
        skulk_vec from = route->points[i - 1];
        skulk_vec to = route->points[i];
        bool crosses_line = is_left_of(from, chord.from, chord.to) != is_left_of(to, chord.from, chord.to);
        if (crosses_line && is_left_of(chord.from, from, to) != is_left_of(chord.to, from, to)) return true;
    }
    return false;
}

// The door is one unit thick, and reaches one unit into the wall at each end.
static quad door_across(chord chord) {
    double along_x = (chord.to.x - chord.from.x) / chord.length;
    double along_y = (chord.to.y - chord.from.y) / chord.length;
    skulk_vec from = on_ground(chord.from.x - along_x, chord.from.y - along_y);
    skulk_vec to = on_ground(chord.to.x + along_x, chord.to.y + along_y);

    double across_x = -along_y / 2;
    double across_y = along_x / 2;
    return (quad){{on_ground(from.x - across_x, from.y - across_y),
                   on_ground(to.x - across_x, to.y - across_y), on_ground(to.x + across_x, to.y + across_y),
                   on_ground(from.x + across_x, from.y + across_y)}};
}

// Routes bend in doorways, so each bend is a candidate. The busiest wins, but a wide one counts for less.
static void find_door(skulk_world *world, stage *stage) {
    sample_route *routes = sample_routes(world, stage);
    double best_score = 0;
    for (size_t i = 0; i < SAMPLE_ROUTES; i++) {
        for (size_t bend = 1; bend + 1 < routes[i].count; bend += 2) {
            chord chord = shortest_chord_through(world, routes[i].points[bend]);
            if (chord.length > WIDEST_DOOR) continue;

            int crossings = 0;
            for (size_t other = 0; other < SAMPLE_ROUTES; other++)
                crossings += route_crosses(&routes[other], chord);
            double score = crossings / sqrt(fmax(chord.length, USUAL_DOOR));
            if (score <= best_score) continue;

            best_score = score;
            stage->door = door_across(chord);
            stage->door_share = (double)crossings / SAMPLE_ROUTES;
        }
    }
    free(routes);
    maps_require(best_score > 0, "finding a door");
}

// Finds rock that is thick enough for a crate to slide in, and no thicker than it has to be. Failing that, it
// takes a spot beside the level.
static void find_rock(skulk_world *world, stage *stage, skulk_vec low, skulk_vec high) {
    enum { SAMPLES_ACROSS = 40, LEAST_DEPTH = 4 };
    stage->rock = (skulk_vec){low.x - LEAST_DEPTH, low.y - LEAST_DEPTH, 0};
    double best_depth = INFINITY;
    for (int row = 1; row < SAMPLES_ACROSS; row++) {
        for (int column = 1; column < SAMPLES_ACROSS; column++) {
            skulk_vec point = on_ground(low.x + (high.x - low.x) * column / SAMPLES_ACROSS,
                                        low.y + (high.y - low.y) * row / SAMPLES_ACROSS);
            skulk_vec floor;
            maps_require(skulk_world_snap(world, point, 0, &floor) == SKULK_OK, "the nearest floor");

            double depth = distance_between(point, floor);
            if (depth < LEAST_DEPTH || depth >= best_depth) continue;
            best_depth = depth;
            stage->rock = point;
        }
    }
}

stage *stage_create(const char *name, skulk_level *level, bool finds_sites) {
    enum { MUD_PATCHES_ACROSS = 20 };
    stage *stage = allocate(1, sizeof *stage);
    stage->name = name;
    stage->level = level;

    skulk_world *world = maps_world(level, NULL);
    for (size_t i = 0; i < PLACE_COUNT; i++) stage->places[i] = maps_random_point(world, WALKER_RADIUS);

    skulk_vec low;
    skulk_vec high;
    maps_require(skulk_world_bounds(world, &low, &high) == SKULK_OK, "the bounds");
    stage->mud_size = (high.x - low.x) / MUD_PATCHES_ACROSS;
    if (finds_sites) {
        find_door(world, stage);
        find_rock(world, stage, low, high);
    }
    skulk_world_destroy(world);
    return stage;
}

void stage_destroy(stage *stage) {
    skulk_level_destroy(stage->level);
    free(stage);
}

// Levels

static skulk_level *copy_level(const skulk_level *level) {
    skulk_bytes baked;
    skulk_level *copy = NULL;
    maps_require(skulk_level_bake(level, &baked, NULL) == SKULK_OK, "baking");
    maps_require(skulk_level_unbake(baked.data, baked.size, NULL, &copy, NULL) == SKULK_OK, "unbaking");
    skulk_bytes_free(&baked);
    return copy;
}

static void add_area(skulk_level *level, const char *name, quad outline, double cost) {
    maps_require(skulk_level_add_area(level, name, quad_shape(&outline), cost, NULL) == SKULK_OK, "an area");
}

skulk_level *stage_level_with_door(const stage *stage) {
    skulk_level *level = copy_level(stage->level);
    add_area(level, "door", stage->door, 1);
    return level;
}

skulk_level *stage_level_with_mud(const stage *stage) {
    enum { MUD_COST = 3 };
    skulk_level *level = copy_level(stage->level);
    for (size_t i = 1; i <= MUD_PATCHES; i++)
        add_area(level, "mud", quad_around(stage->places[PLACE_COUNT - i], stage->mud_size / 2), MUD_COST);
    return level;
}

skulk_level *stage_tiled_level(const char *file, size_t times) {
    enum { HEADER_BYTES = 128 };
    char path[256];
    (void)snprintf(path, sizeof path, MAPS "%s", file);
    skulk_bytes tile;
    skulk_error error;
    if (file_read(NULL, NULL, path, SIZE_MAX / 2, &tile, &error) != SKULK_OK) return NULL;

    const char *header = (const char *)tile.data;
    size_t height = strtoul(strstr(header, "height") + strlen("height"), NULL, 10);
    size_t width = strtoul(strstr(header, "width") + strlen("width"), NULL, 10);
    const char *rows = strchr(strstr(header, "\nmap") + 1, '\n') + 1;
    size_t row_bytes = strcspn(rows, "\n") + 1;

    char *text = allocate(HEADER_BYTES + times * height * (times * width + 1), 1);
    size_t length = (size_t)snprintf(text, HEADER_BYTES, "type octile\nheight %zu\nwidth %zu\nmap\n",
                                     times * height, times * width);
    for (size_t y = 0; y < times * height; y++) {
        for (size_t copy = 0; copy < times; copy++) {
            memcpy(text + length, rows + y % height * row_bytes, width);
            length += width;
        }
        text[length++] = '\n';
    }

    skulk_level *level = NULL;
    maps_require(skulk_level_read_memory(file, text, length, NULL, &level, &error) == SKULK_OK,
                 error.message);
    free(text);
    skulk_bytes_free(&tile);
    return level;
}

skulk_level *stage_terrain_level(void) {
    enum { CELLS = 500, CELL_METRES = 8, POSTS = CELLS + 1, HILL_METRES = 12, HILL_CELLS = 20 };
    skulk_vec *vertices = allocate((size_t)POSTS * POSTS, sizeof *vertices);
    for (size_t y = 0; y < POSTS; y++) {
        for (size_t x = 0; x < POSTS; x++) {
            double height = HILL_METRES * sin((double)x / HILL_CELLS) * cos((double)y / HILL_CELLS);
            vertices[y * POSTS + x] = (skulk_vec){(double)x * CELL_METRES, (double)y * CELL_METRES, height};
        }
    }

    // Each cell is two triangles.
    size_t face_count = (size_t)2 * CELLS * CELLS;
    uint32_t *indices = allocate(3 * face_count, sizeof *indices);
    for (uint32_t cell = 0; cell < CELLS * CELLS; cell++) {
        uint32_t low = cell / CELLS * POSTS + cell % CELLS;
        uint32_t high = low + POSTS;
        const uint32_t corners[] = {low, low + 1, high + 1, low, high + 1, high};
        memcpy(indices + (size_t)6 * cell, corners, sizeof corners);
    }

    skulk_level *level = NULL;
    skulk_faces faces = {vertices, (size_t)POSTS * POSTS, indices, NULL, face_count};
    maps_require(skulk_level_create(NULL, &level, NULL) == SKULK_OK, "a level");
    maps_require(skulk_level_add_faces(level, &faces, NULL) == SKULK_OK, "the terrain");
    free(vertices);
    free(indices);
    return level;
}
