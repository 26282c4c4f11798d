// Plays a scenario of the benchmark of frames: times each frame, or judges whether the walkers make progress.
#include "frames.h"

#include <skulk/inspect.h>

#include <math.h>
#include <stdlib.h>

enum { FRAMES_TO_SET_OFF = FRAME_RATE, FRAMES_TO_SHORTEST = 5 * FRAME_RATE };

void game_require(const game *game, skulk_status status) {
    if (status != SKULK_OK) maps_require(false, skulk_world_error(game->world));
}

skulk_vec game_next_place(game *game) { return game->stage->places[game->places_used++ % PLACE_COUNT]; }

static skulk_agent_view read_walker(const game *game, const walker *walker) {
    skulk_agent_view view;
    skulk_agent_view_init(&view);
    game_require(game, skulk_agent_read(game->world, walker->agent, &view));
    return view;
}

static void start_clock(const game *game, walker *walker) {
    walker->start = read_walker(game, walker).position;
    walker->ordered_at = game->frame;
    walker->ordered_in = game->result;
}

walker *game_spawn(game *game, const char *behaviour, const skulk_entry *fields, size_t field_count) {
    maps_require(game->walker_count < MOST_WALKERS, "room for a walker");
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.at = game_next_place(game);
    spawn.behaviour = behaviour;
    spawn.fields = fields;
    spawn.field_count = field_count;

    walker *spawned = &game->walkers[game->walker_count++];
    *spawned = (walker){.is_zombie = behaviour != NULL};
    game_require(game, skulk_agent_spawn(game->world, &spawn, &spawned->agent));
    spawned->radius = read_walker(game, spawned).radius;
    return spawned;
}

void game_order(game *game, walker *walker) {
    walker->goal = game_next_place(game);
    game_require(game, skulk_agent_set_destination(game->world, walker->agent, walker->goal));
    start_clock(game, walker);
}

void game_judge_all_afresh(game *game) {
    for (int i = 0; i < game->walker_count; i++) start_clock(game, &game->walkers[i]);
}

// Judging

static double distance_between(skulk_vec a, skulk_vec b) { return hypot(a.x - b.x, a.y - b.y); }

// The length of the route that it holds; 0 if it has none.
static double route_length(const game *game, const walker *walker, skulk_vec position) {
    const skulk_vec *corners;
    size_t count;
    game_require(game, skulk_inspect_path(game->world, walker->agent, &corners, &count));

    double length = 0;
    for (size_t i = 0; i < count; i++)
        length += distance_between(i > 0 ? corners[i - 1] : position, corners[i]);
    return length;
}

static double shortest_length(const game *game, const walker *walker, const skulk_agent_view *view) {
    skulk_vec goal = walker->goal;
    if (walker->is_zombie) {
        skulk_value position;
        game_require(game, skulk_agent_get(game->world, view->target, "position", &position));
        goal = position.as.point;
    }

    skulk_path_options options;
    skulk_path_options_init(&options);
    options.radius = walker->radius;
    options.costs = walker->costs;
    const skulk_path *path;
    game_require(game, skulk_world_path(game->world, view->position, goal, &options, &path));
    return path->length;
}

// A walker is under way if it has left its spot, or if it is as near to its goal as it can come.
static bool is_under_way(const game *game, const walker *walker) {
    const double least_progress = 0.05;
    const double near_enough = 2;
    skulk_agent_view view = read_walker(game, walker);
    if (!view.is_moving) return true;

    bool has_moved = distance_between(view.position, walker->start) > least_progress;
    if (has_moved && route_length(game, walker, view.position) > 0) return true;
    return shortest_length(game, walker, &view) < near_enough;
}

static bool is_on_shortest_path(const game *game, const walker *walker) {
    const double tolerance = 0.001;
    skulk_agent_view view = read_walker(game, walker);
    if (!view.is_moving) return true;

    // One that has just stepped round another may be a body's width off its line.
    double shortest = shortest_length(game, walker, &view);
    double difference = fabs(route_length(game, walker, view.position) - shortest);
    return difference <= 2 * walker->radius + tolerance * shortest;
}

static void count_verdict(tally *tally, bool has_passed) {
    tally->judged++;
    tally->passed += has_passed;
}

// A zombie's goal never stands still, so no path to it stays the shortest.
static void judge_walkers(const game *game) {
    for (int i = 0; i < game->walker_count; i++) {
        const walker *walker = &game->walkers[i];
        phase_result *result = walker->ordered_in;
        if (!result) continue;

        int age = game->frame - walker->ordered_at;
        if (age == FRAMES_TO_SET_OFF) count_verdict(&result->under_way, is_under_way(game, walker));
        if (age == FRAMES_TO_SHORTEST && !walker->is_zombie)
            count_verdict(&result->on_shortest, is_on_shortest_path(game, walker));
    }
}

// Playing

static game *start_game(const stage *stage, const scenario *scenario) {
    game *game = calloc(1, sizeof *game);
    if (!game) abort();
    game->stage = stage;

    skulk_level *own_level = scenario->make_level ? scenario->make_level(stage) : NULL;
    game->world = maps_world(own_level ? own_level : stage->level, &game->bytes);
    skulk_level_destroy(own_level);
    game_require(game, skulk_scripts_open(game->world, "scripts", NULL, &game->scripts));
    game_require(game, skulk_world_prepare_paths(game->world, WALKER_RADIUS));
    return game;
}

static void end_game(game *game) {
    skulk_bytes_free(&game->save);
    skulk_world_destroy(game->world);
    free(game);
}

// Takes a step, and sends on each walker that has arrived.
static void step_game(game *game) {
    game_require(game, skulk_world_step(game->world, 1.0 / FRAME_RATE));
    game->frame++;

    const skulk_event *event;
    while ((event = skulk_world_next_event(game->world))) {
        if (event->kind == SKULK_EVENT_ERROR) maps_require(false, event->message);
        if (event->kind != SKULK_EVENT_ARRIVED) continue;

        // Only walkers are spawned, and serials count from 1.
        walker *walker = &game->walkers[event->agent.serial - 1];
        if (!walker->is_zombie) game_order(game, walker);
    }
}

static void keep_least(double *least_ms, double seconds) {
    double ms = 1000 * seconds;
    if (*least_ms == 0 || ms < *least_ms) *least_ms = ms;
}

static void play_phase(game *game, const phase *phase, phase_result *result, bool is_judging) {
    game->result = phase->name ? result : NULL;
    for (int frame = 0; frame < phase->frames; frame++) {
        double start = maps_seconds();
        if (phase->make_calls) phase->make_calls(game, frame);
        double calls_end = maps_seconds();
        if (!phase->is_loading) step_game(game);
        double end = maps_seconds();

        if (is_judging) {
            if (!phase->is_loading) judge_walkers(game);
        } else {
            keep_least(&result->calls_ms[frame], calls_end - start);
            keep_least(&result->frame_ms[frame], end - start);
            result->bytes = game->bytes;
        }
    }
}

static void play(const stage *stage, const scenario *scenario, phase_result *results, bool is_judging) {
    game *game = start_game(stage, scenario);
    for (int i = 0; scenario->phases[i].frames > 0; i++)
        play_phase(game, &scenario->phases[i], &results[i], is_judging);

    // The last orders fall due after the scenario's end.
    if (is_judging) play_phase(game, &(phase){.frames = FRAMES_TO_SHORTEST}, NULL, true);
    end_game(game);
}

void game_time(const stage *stage, const scenario *scenario, phase_result *results) {
    play(stage, scenario, results, false);
}

void game_judge(const stage *stage, const scenario *scenario, phase_result *results) {
    play(stage, scenario, results, true);
}
