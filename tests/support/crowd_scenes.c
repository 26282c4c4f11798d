#include "support/crowds.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *needed(void *block) {
    if (!block) abort();
    return block;
}

double crowd_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    uint64_t bits = (*state ^ *state >> 29) * 0xbf58476d1ce4e5b9U;
    return (double)(bits >> 11) * 0x1p-53;
}

static int random_below(uint64_t *state, int limit) { return (int)(crowd_random(state) * limit); }

crowd_scene crowd_scene_blank(const char *name, int width, int depth) {
    crowd_scene scene = {
        .width = width, .depth = depth, .cells = needed(calloc((size_t)width, (size_t)depth))};
    snprintf(scene.name, sizeof scene.name, "%s", name);
    return scene;
}

void crowd_scene_free(crowd_scene *scene) {
    free(scene->cells);
    free(scene->trips);
}

void crowd_scene_fill(crowd_scene *scene, int x0, int y0, int x1, int y1, skulk_cell cell) {
    for (int y = y0; y < y1; y++) memset(scene->cells + y * scene->width + x0, (int)cell, (size_t)(x1 - x0));
}

trip *crowd_scene_add(crowd_scene *scene, double x, double y, double to_x, double to_y) {
    if (scene->trip_count % 256 == 0)
        scene->trips = needed(realloc(scene->trips, (size_t)(scene->trip_count + 256) * sizeof(trip)));
    scene->trips[scene->trip_count] = (trip){{x, y, 0}, {to_x, to_y, 0}, 0.4, 3};
    return &scene->trips[scene->trip_count++];
}

static bool read_map(const char *name, FILE *file, crowd_scene *out) {
    char line[4096];
    long size[4] = {0};
    for (int i = 0; i < 4 && fgets(line, sizeof line, file); i++)
        size[i] = strtol(line + strcspn(line, " "), NULL, 10);
    if (size[1] <= 0 || size[2] <= 0 || size[2] >= (long)sizeof line - 2) return false;
    *out = crowd_scene_blank(name, (int)size[2], (int)size[1]);
    for (int y = 0; y < out->depth && fgets(line, sizeof line, file); y++)
        for (int x = 0; x < out->width && line[x]; x++)
            if (strchr(".GS", line[x])) out->cells[y * out->width + x] = SKULK_CELL_FLOOR;
    return true;
}

bool crowd_scene_read(const char *name, const char *map_path, const char *trips_path, crowd_scene *out) {
    FILE *map = fopen(map_path, "r"), *trips = fopen(trips_path, "r");
    bool read = map && trips && read_map(name, map, out);
    char line[256];
    while (read && fgets(line, sizeof line, trips)) {
        double numbers[4];
        char *at = line;
        for (int i = 0; i < 4; i++) numbers[i] = strtod(at, &at);
        if (at != line) crowd_scene_add(out, numbers[0], numbers[1], numbers[2], numbers[3]);
    }
    if (map) fclose(map);
    if (trips) fclose(trips);
    return read;
}

crowd_scene crowd_scene_passage(int passage_width, int passage_length, int from_left, int from_right) {
    int most = from_left > from_right ? from_left : from_right, side = (int)ceil(sqrt(most));
    int room = side + 10, width = 2 * room + passage_length + 2, depth = side + 12;
    crowd_scene scene = crowd_scene_blank("", width, depth);
    snprintf(scene.name, sizeof scene.name, "passage %dx%d, %d+%d", passage_width, passage_length, from_left,
             from_right);
    int door = (depth - passage_width) / 2;
    crowd_scene_fill(&scene, 1, 1, room + 1, depth - 1, SKULK_CELL_FLOOR);
    crowd_scene_fill(&scene, width - room - 1, 1, width - 1, depth - 1, SKULK_CELL_FLOOR);
    crowd_scene_fill(&scene, 1, door, width - 1, door + passage_width, SKULK_CELL_FLOOR);
    for (int i = 0; i < most; i++) {
        int column = i / side;
        double x = 3.5 + column, y = 6.5 + i % side;
        if (i < from_left) crowd_scene_add(&scene, x, y, width - x, y);
        if (i < from_right) crowd_scene_add(&scene, width - x, y, x, y);
    }
    return scene;
}

crowd_scene crowd_scene_counterflow(int width, int rows) {
    int length = 2 * rows + 30;
    crowd_scene scene = crowd_scene_blank("", length, width + 2);
    snprintf(scene.name, sizeof scene.name, "counterflow %dx%d", width, rows);
    crowd_scene_fill(&scene, 1, 1, length - 1, width + 1, SKULK_CELL_FLOOR);
    for (int row = 0; row < rows; row++)
        for (int lane = 0; lane < width; lane++) {
            crowd_scene_add(&scene, 2.5 + row, 1.5 + lane, length - 2.5 - row, 1.5 + lane);
            crowd_scene_add(&scene, length - 2.5 - row, 1.5 + lane, 2.5 + row, 1.5 + lane);
        }
    return scene;
}

crowd_scene crowd_scene_hairpin(int width) {
    crowd_scene scene = crowd_scene_blank("", 42, 23 + width);
    snprintf(scene.name, sizeof scene.name, "hairpin %d", width);
    crowd_scene_fill(&scene, 1, 1, 41, 22 + width, SKULK_CELL_FLOOR);
    crowd_scene_fill(&scene, 20, 1, 21, 22, SKULK_CELL_WALL);
    for (int i = 0; i < 150; i++) {
        int row = i / 12;
        crowd_scene_add(&scene, 6.5 + i % 12, 2.5 + row, 24.5 + i % 12, 2.5 + row);
    }
    return scene;
}

crowd_scene crowd_scene_circle(int count) {
    double radius = fmax(count / 6.0, 5);
    int side = 2 * (int)radius + 12;
    crowd_scene scene = crowd_scene_blank("", side, side);
    snprintf(scene.name, sizeof scene.name, "circle %d", count);
    crowd_scene_fill(&scene, 1, 1, side - 1, side - 1, SKULK_CELL_FLOOR);
    for (int i = 0; i < count; i++) {
        double angle = 2 * acos(-1) * i / count, x = radius * cos(angle), y = radius * sin(angle);
        crowd_scene_add(&scene, side / 2.0 + x, side / 2.0 + y, side / 2.0 - x, side / 2.0 - y);
    }
    return scene;
}

crowd_scene crowd_scene_crossing(int width, int rows) {
    int arm = rows + 8, side = 2 * arm + width;
    crowd_scene scene = crowd_scene_blank("", side, side);
    snprintf(scene.name, sizeof scene.name, "crossing %dx%d", width, rows);
    crowd_scene_fill(&scene, 1, arm, side - 1, arm + width, SKULK_CELL_FLOOR);
    crowd_scene_fill(&scene, arm, 1, arm + width, side - 1, SKULK_CELL_FLOOR);
    for (int row = 0; row < rows; row++)
        for (int lane = 0; lane < width; lane++) {
            double near = 2.5 + row, far = side - near, across = arm + 0.5 + lane;
            crowd_scene_add(&scene, near, across, far, across);
            crowd_scene_add(&scene, far, across, near, across);
            crowd_scene_add(&scene, across, near, across, far);
            crowd_scene_add(&scene, across, far, across, near);
        }
    return scene;
}

static bool is_clear(const crowd_scene *scene, int x, int y, int margin) {
    for (int j = y - margin; j <= y + margin; j++)
        for (int i = x - margin; i <= x + margin; i++)
            if (scene->cells[j * scene->width + i] != SKULK_CELL_FLOOR) return false;
    return true;
}

static skulk_vec random_cell(const crowd_scene *scene, uint64_t *random, double radius) {
    for (;;) {
        int x = 1 + random_below(random, scene->width - 2), y = 1 + random_below(random, scene->depth - 2);
        if (is_clear(scene, x, y, radius > 0.5)) return (skulk_vec){x + 0.5, y + 0.5, 0};
    }
}

static void add_random_trips(crowd_scene *scene, uint64_t *random, int count, bool mixed) {
    while (scene->trip_count < count) {
        double share = crowd_random(random), radius = mixed ? 0.2 + 0.7 * share * share * share : 0.4;
        skulk_vec from = random_cell(scene, random, radius), to = random_cell(scene, random, radius);
        bool is_free = true;
        for (const trip *other = scene->trips; other < scene->trips + scene->trip_count; other++)
            is_free &= hypot(other->from.x - from.x, other->from.y - from.y) > radius + other->radius;
        if (!is_free) continue;
        trip *trip = crowd_scene_add(scene, from.x, from.y, to.x, to.y);
        trip->radius = radius;
        if (mixed) trip->speed = 1.5 + 3.5 * crowd_random(random);
    }
}

crowd_scene crowd_scene_rooms(uint64_t seed, int count, bool mixed) {
    uint64_t random = seed;
    int across = 2 + random_below(&random, 2), room = 7 + random_below(&random, 5);
    int wall = 1 + random_below(&random, 4), pitch = room + wall, side = across * pitch - wall + 2;
    crowd_scene scene = crowd_scene_blank("", side, side);
    snprintf(scene.name, sizeof scene.name, "%srooms %d, %d", mixed ? "mixed " : "", (int)seed, count);
    for (int i = 0; i < across * across; i++) {
        int x = 1 + i % across * pitch, y = 1 + i / across * pitch;
        crowd_scene_fill(&scene, x, y, x + room, y + room, SKULK_CELL_FLOOR);
        int pillar_x = x + 2 + random_below(&random, room - 4),
            pillar_y = y + 2 + random_below(&random, room - 4);
        if (random_below(&random, 2))
            crowd_scene_fill(&scene, pillar_x, pillar_y, pillar_x + 1, pillar_y + 1, SKULK_CELL_WALL);
        // Every room joins the one to its left or the one below, and some join both.
        int choice = random_below(&random, 3), door = (mixed ? 2 : 1) + random_below(&random, 2);
        int at = random_below(&random, room - door + 1);
        if (x > 1 && (y == 1 || choice != 0))
            crowd_scene_fill(&scene, x - wall, y + at, x, y + at + door, SKULK_CELL_FLOOR);
        if (y > 1 && (x == 1 || choice != 1))
            crowd_scene_fill(&scene, x + at, y - wall, x + at + door, y, SKULK_CELL_FLOOR);
    }
    add_random_trips(&scene, &random, count, mixed);
    return scene;
}

static void dig(crowd_scene *scene, uint64_t *random, int x, int y) {
    static const int steps[][2] = {{3, 0}, {0, 3}, {-3, 0}, {0, -3}};
    scene->cells[y * scene->width + x] = SKULK_CELL_FLOOR;
    for (int first = random_below(random, 4), i = first; i < first + 4; i++) {
        int to_x = x + steps[i % 4][0], to_y = y + steps[i % 4][1];
        if (to_x < 0 || to_y < 0 || to_x >= scene->width || to_y >= scene->depth) continue;
        bool dug = scene->cells[to_y * scene->width + to_x] == SKULK_CELL_FLOOR;
        if (dug && random_below(random, 5) > 0) continue;
        crowd_scene_fill(scene, x < to_x ? x : to_x, y < to_y ? y : to_y, (x > to_x ? x : to_x) + 1,
                         (y > to_y ? y : to_y) + 1, SKULK_CELL_FLOOR);
        if (!dug) dig(scene, random, to_x, to_y);
    }
}

crowd_scene crowd_scene_maze(uint64_t seed, int count) {
    uint64_t random = seed;
    crowd_scene scene = crowd_scene_blank("", 18, 18);
    snprintf(scene.name, sizeof scene.name, "maze %d, %d", (int)seed, count);
    dig(&scene, &random, 1, 1);
    add_random_trips(&scene, &random, count, false);
    return scene;
}
