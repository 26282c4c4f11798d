// How well crowds get through: the shared scenes beside DetourCrowd, and then generated ones.
#define _POSIX_C_SOURCE 200809L

#include "support/crowds.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CROWDS "../shared/data/crowds/"

static void print_row(const char *name, const char *who, const crowd_score *score, int count) {
    printf("%-22s %-20s %4d/%-4d %6.1f s %7.1f%% %5.1f%% %6.2fx\n", name, who, score->arrived, count,
           score->last, 100 * score->overlap, 100 * score->wall_depth, score->speed);
}

static double number_after(const char *text, const char *word) {
    const char *at = strstr(text, word);
    return at ? strtod(at + strlen(word), NULL) : 0;
}

static bool play_peer(const char *map, const char *trips, crowd_score *score) {
    if (!getenv("SKULK_PEERS")) return false;
    char command[1024], line[256];
    snprintf(
        command, sizeof command,
        "\"$SKULK_PEERS/detour_crowd\" %s %s 120 trace 2>/dev/null | lua5.4 ../shared/peers/judge.lua %s %s",
        map, trips, map, trips);
    FILE *output = popen(command, "r");
    if (!output) return false;
    bool read = fgets(line, sizeof line, output) != NULL;
    if (pclose(output) != 0 || !read) return false;
    *score = (crowd_score){.arrived = (int)number_after(line, "arrived"),
                           .last = number_after(line, "last"),
                           .overlap = number_after(line, "overlap") / 100,
                           .wall_depth = number_after(line, "wall") / 100,
                           .speed = number_after(line, "speed")};
    return true;
}

static void play_shared(const char *name) {
    static const struct {
        const char *name;
        crowd_rules rules;
    } settings[] = {{"Skulk", {.steps_per_second = 60}},
                    {"  20 steps a second", {.steps_per_second = 20}},
                    {"  240 steps a second", {.steps_per_second = 240}},
                    {"  in pixels, x32", {.scale = 32}}};
    char map[128], trips[128];
    snprintf(map, sizeof map, CROWDS "%s.map", name);
    snprintf(trips, sizeof trips, CROWDS "%s.crowd", name);
    crowd_scene scene;
    if (!crowd_scene_read(name, map, trips, &scene)) {
        printf("%-22s skipped: %s is not there\n", name, map);
        return;
    }
    crowd_score score;
    if (play_peer(map, trips, &score)) print_row(name, "DetourCrowd", &score, scene.trip_count);
    for (size_t i = 0; i < sizeof settings / sizeof settings[0]; i++) {
        score = crowd_scene_play(&scene, &settings[i].rules);
        print_row(i == 0 ? name : "", settings[i].name, &score, scene.trip_count);
    }
    crowd_scene_free(&scene);
}

static void play_generated(crowd_scene scene) {
    crowd_score score = crowd_scene_play(&scene, &(crowd_rules){0});
    print_row(scene.name, "Skulk", &score, scene.trip_count);
    crowd_scene_free(&scene);
}

/// Writes a scene in the files that the peer reads. False if it cannot.
static bool write_scene(const crowd_scene *scene, const char *map_path, const char *trips_path) {
    FILE *map = fopen(map_path, "w");
    if (!map) return false;
    fprintf(map, "type octile\nheight %d\nwidth %d\nmap\n", scene->depth, scene->width);
    for (int i = 0; i < scene->width * scene->depth; i++)
        fprintf(map, "%c%s", scene->cells[i] == SKULK_CELL_FLOOR ? '.' : '@',
                (i + 1) % scene->width ? "" : "\n");
    if (fclose(map) != 0) return false;

    FILE *trips = fopen(trips_path, "w");
    if (!trips) return false;
    for (const trip *trip = scene->trips; trip < scene->trips + scene->trip_count; trip++)
        fprintf(trips, "%g %g %g %g\n", trip->from.x, trip->from.y, trip->to.x, trip->to.y);
    return fclose(trips) == 0;
}

static void play_generated_beside_peer(crowd_scene scene) {
    const char *folder = getenv("SKULK_PEERS");
    char map[256], trips[256];
    snprintf(map, sizeof map, "%s/scene.map", folder ? folder : "");
    snprintf(trips, sizeof trips, "%s/scene.crowd", folder ? folder : "");

    crowd_score score;
    if (folder && write_scene(&scene, map, trips) && play_peer(map, trips, &score))
        print_row(scene.name, "DetourCrowd", &score, scene.trip_count);
    play_generated(scene);
}

int main(void) {
    static const char *const shared[] = {"doorway",     "counterflow", "circle",   "two-way-door",
                                         "single-file", "side-door",   "two-doors"};
    printf("%-22s %-20s %9s %8s %8s %6s %7s\n", "scene", "", "arrive", "last", "overlap", "wall", "speed");
    for (size_t i = 0; i < sizeof shared / sizeof shared[0]; i++) play_shared(shared[i]);
    for (int width = 3; width <= 7; width += 2) play_generated_beside_peer(crowd_scene_hairpin(width));
    play_generated(crowd_scene_passage(1, 1, 40, 40));
    play_generated(crowd_scene_passage(1, 15, 12, 12));
    play_generated(crowd_scene_passage(1, 100, 1, 0));
    play_generated(crowd_scene_passage(1, 100, 30, 30));
    play_generated(crowd_scene_passage(3, 8, 100, 100));
    play_generated(crowd_scene_counterflow(3, 20));
    play_generated(crowd_scene_crossing(5, 10));
    play_generated(crowd_scene_rooms(1, 150, false));
    play_generated(crowd_scene_rooms(2, 100, true));
    play_generated(crowd_scene_maze(1, 12));
    for (uint64_t seed = 1; seed <= 3; seed++) {
        crowd_reversals reversals = crowd_count_reversals(seed);
        printf("Reversals a second in a dense mixed crowd: %.2f for the worst body, and %.2f on average\n",
               reversals.worst, reversals.mean);
    }
    return 0;
}
