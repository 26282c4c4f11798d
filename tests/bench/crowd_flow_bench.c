// How well crowds get through: the shared scenes beside DetourCrowd, and then generated ones.
#define _POSIX_C_SOURCE 200809L

#include "support/crowds.h"

#include <math.h>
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

enum { MILLERS = 200, MILLING_SECONDS = 30, RATE = 60 };

static skulk_vec random_goal(uint64_t *random) {
    double x = 1 + 22 * crowd_random(random);
    return (skulk_vec){x, 1 + 22 * crowd_random(random), 0};
}

/// A body reverses when it moves, at 0.1 or more, against the way that it last moved. The crowd is dense and
/// mixed, and each body gets a new goal when it arrives.
static void count_reversals(void) {
    crowd_scene scene = crowd_scene_blank("", 24, 24);
    crowd_scene_fill(&scene, 0, 0, 24, 24, SKULK_CELL_FLOOR);
    skulk_world *world = crowd_scene_world(&scene, &(crowd_rules){0});
    uint64_t random = 1;
    skulk_agent agents[MILLERS];
    for (int i = 0; i < MILLERS; i++) {
        int row = i / 16;
        trip trip = {.from = {1 + i % 16 * 1.45, 1 + row * 1.7, 0}, .to = random_goal(&random)};
        trip.radius = 0.3 + 0.24 * crowd_random(&random);
        trip.speed = 1.5 + 4.5 * crowd_random(&random);
        agents[i] = crowd_scene_spawn(world, &trip, 1);
        skulk_agent_set(world, agents[i], "priority", skulk_number(i % 3));
    }

    skulk_vec last[MILLERS] = {0};
    int reversals[MILLERS] = {0};
    int most = 0;
    int all = 0;
    skulk_agent_view view;
    skulk_agent_view_init(&view);
    for (int step = 0; step < MILLING_SECONDS * RATE; step++) {
        skulk_world_step(world, 1.0 / RATE);
        for (const skulk_event *event; (event = skulk_world_next_event(world));)
            if (event->kind == SKULK_EVENT_ARRIVED)
                skulk_agent_set_destination(world, event->agent, random_goal(&random));

        for (int i = 0; i < MILLERS; i++) {
            skulk_agent_read(world, agents[i], &view);
            if (hypot(view.velocity.x, view.velocity.y) < 0.1) continue;
            bool reverses = view.velocity.x * last[i].x + view.velocity.y * last[i].y < 0;
            last[i] = view.velocity;
            all += reverses;
            reversals[i] += reverses;
            if (reversals[i] > most) most = reversals[i];
        }
    }

    printf("Reversals a second in a dense mixed crowd: %.2f for the worst body, and %.2f on average\n",
           (double)most / MILLING_SECONDS, (double)all / MILLERS / MILLING_SECONDS);
    skulk_world_destroy(world);
    crowd_scene_free(&scene);
}

int main(void) {
    static const char *const shared[] = {"doorway",     "counterflow", "circle",   "two-way-door",
                                         "single-file", "side-door",   "two-doors"};
    printf("%-22s %-20s %9s %8s %8s %6s %7s\n", "scene", "", "arrive", "last", "overlap", "wall", "speed");
    for (size_t i = 0; i < sizeof shared / sizeof shared[0]; i++) play_shared(shared[i]);
    play_generated(crowd_scene_passage(1, 1, 40, 40));
    play_generated(crowd_scene_passage(1, 15, 12, 12));
    play_generated(crowd_scene_passage(1, 100, 30, 30));
    play_generated(crowd_scene_passage(3, 8, 100, 100));
    play_generated(crowd_scene_counterflow(3, 20));
    play_generated(crowd_scene_crossing(5, 10));
    play_generated(crowd_scene_rooms(1, 150, false));
    play_generated(crowd_scene_rooms(2, 100, true));
    play_generated(crowd_scene_maze(1, 12));
    count_reversals();
    return 0;
}
