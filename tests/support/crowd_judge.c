#include "support/crowds.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct runner {
    skulk_agent agent;
    skulk_vec at, sampled, course;
    bool left;
} runner;

typedef struct race {
    const crowd_scene *scene;
    crowd_rules rules;
    skulk_world *world;
    runner *runners;
    crowd_score score;
    double turned, walked;
} race;

static void require(skulk_status status, const char *message) {
    if (status == SKULK_OK) return;
    fprintf(stderr, "a crowd scene failed: %s\n", message);
    abort();
}

skulk_world *crowd_scene_world(const crowd_scene *scene, const crowd_rules *rules) {
    double scale = rules->scale > 0 ? rules->scale : 1;
    skulk_grid grid = {scene->cells, (size_t)scene->width, (size_t)scene->depth, {0, 0, 0}, scale, scale};
    skulk_level *level;
    skulk_world *world;
    skulk_error error;
    require(skulk_level_create(NULL, &level, &error), error.message);
    require(skulk_level_add_grid(level, &grid, &error), error.message);
    require(skulk_world_create(level, rules->world.size ? &rules->world : NULL, &world, &error),
            error.message);
    skulk_level_destroy(level);
    return world;
}

skulk_agent crowd_scene_spawn(skulk_world *world, const trip *trip, double scale) {
    skulk_entry fields[] = {{skulk_string("radius"), skulk_number(trip->radius * scale)},
                            {skulk_string("speed"), skulk_number(trip->speed * scale)},
                            {skulk_string("acceleration"), skulk_number(8 * scale)}};
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.at = (skulk_vec){trip->from.x * scale, trip->from.y * scale, 0};
    spawn.fields = fields;
    spawn.field_count = 3;
    skulk_agent agent;
    skulk_status status = skulk_agent_spawn(world, &spawn, &agent);
    if (status == SKULK_OK)
        status =
            skulk_agent_set_destination(world, agent, (skulk_vec){trip->to.x * scale, trip->to.y * scale, 0});
    require(status, skulk_world_error(world));
    return agent;
}

static double wall_depth(const crowd_scene *scene, skulk_vec at, double radius) {
    double depth = 0;
    for (int y = (int)floor(at.y - radius); y <= (int)floor(at.y + radius); y++)
        for (int x = (int)floor(at.x - radius); x <= (int)floor(at.x + radius); x++) {
            bool inside = x >= 0 && y >= 0 && x < scene->width && y < scene->depth;
            if (inside && scene->cells[y * scene->width + x] == SKULK_CELL_FLOOR) continue;
            double dx = fmax(fmax(x - at.x, at.x - x - 1), 0), dy = fmax(fmax(y - at.y, at.y - y - 1), 0);
            depth = fmax(depth, 1 - hypot(dx, dy) / radius);
        }
    return depth;
}

static void judge_step(race *race) {
    const trip *trips = race->scene->trips;
    crowd_score *score = &race->score;
    skulk_agent_view view;
    skulk_agent_view_init(&view);
    for (int i = 0; i < race->scene->trip_count; i++) {
        runner *runner = &race->runners[i];
        if (runner->left) continue;
        require(skulk_agent_read(race->world, runner->agent, &view), "a walker has vanished");
        skulk_vec at = {view.position.x / race->rules.scale, view.position.y / race->rules.scale, 0};
        double speed = hypot(at.x - runner->at.x, at.y - runner->at.y) * race->rules.steps_per_second;
        score->speed = fmax(score->speed, speed / trips[i].speed);
        score->wall_depth = fmax(score->wall_depth, wall_depth(race->scene, at, trips[i].radius));
        runner->at = at;
        for (int j = 0; j < i; j++) {
            double dx = race->runners[j].at.x - at.x, dy = race->runners[j].at.y - at.y;
            double radii = trips[i].radius + trips[j].radius;
            if (dx * dx + dy * dy < radii * radii && !race->runners[j].left)
                score->overlap = fmax(score->overlap, 1 - hypot(dx, dy) / radii);
        }
    }
    for (const skulk_event *event; (event = skulk_world_next_event(race->world));)
        score->gave_up += event->kind == SKULK_EVENT_ARRIVED && event->message && event->message[0];
}

/// A course is measured over a quarter of a unit or more, so that standing in a queue is not turning.
static void judge_course(race *race, runner *runner) {
    skulk_vec leg = {runner->at.x - runner->sampled.x, runner->at.y - runner->sampled.y, 0},
              was = runner->course;
    if (hypot(leg.x, leg.y) < 0.25) return;
    race->turned += fabs(atan2(was.x * leg.y - was.y * leg.x, was.x * leg.x + was.y * leg.y + 1e-12));
    race->walked += hypot(leg.x, leg.y);
    runner->course = leg;
    runner->sampled = runner->at;
}

static void take_sample(race *race, double time) {
    for (int i = 0; i < race->scene->trip_count; i++) {
        runner *runner = &race->runners[i];
        skulk_vec goal = race->scene->trips[i].to;
        if (runner->left) continue;
        judge_course(race, runner);
        if (race->rules.trace) race->rules.trace(race->rules.user, time, i, runner->at);
        if (hypot(runner->at.x - goal.x, runner->at.y - goal.y) >= 1) continue;
        require(skulk_agent_remove(race->world, runner->agent), "a walker cannot be removed");
        runner->left = true;
        race->score.arrived++;
        race->score.last = time;
    }
}

crowd_score crowd_scene_play(const crowd_scene *scene, const crowd_rules *rules) {
    race race = {scene,
                 *rules,
                 crowd_scene_world(scene, rules),
                 calloc((size_t)scene->trip_count, sizeof(runner)),
                 {0},
                 0,
                 0};
    if (!race.runners) abort();
    if (rules->steps_per_second == 0) race.rules.steps_per_second = 60;
    if (rules->scale == 0) race.rules.scale = 1;
    if (rules->seconds == 0) race.rules.seconds = 300;
    for (int i = 0; i < scene->trip_count; i++) {
        race.runners[i].agent = crowd_scene_spawn(race.world, &scene->trips[i], race.rules.scale);
        race.runners[i].at = race.runners[i].sampled = scene->trips[i].from;
    }
    double rate = race.rules.steps_per_second;
    for (long step = 1; (double)step <= race.rules.seconds * rate && race.score.arrived < scene->trip_count;
         step++) {
        require(skulk_world_step(race.world, 1 / rate), "a step failed");
        judge_step(&race);
        if (step % lround(rate / 10) == 0) take_sample(&race, (double)step / rate);
    }
    race.score.turning = race.walked > 0 ? race.turned / race.walked * 180 / acos(-1) : 0;
    require(skulk_world_hash(race.world, &race.score.hash), "the world has no hash");
    skulk_world_destroy(race.world);
    free(race.runners);
    return race.score;
}
