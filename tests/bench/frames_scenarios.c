// What happens in the benchmark of frames. Each function here makes the host's calls for one frame of a
// phase.
#include "frames.h"

#include "platform/files.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CRATE_HALF_SIDE 1.0

enum {
    WALKERS = 500,
    PHASE_FRAMES = 3 * FRAME_RATE,
    DOOR_FRAMES = 2 * FRAME_RATE, ///< For which a door stays open, or shut.
    FRAMES_TO_SLIDE_A_UNIT = 50
};

static skulk_entry number_field(const char *name, double number) {
    return (skulk_entry){skulk_string(name), skulk_number(number)};
}

static walker *spawn_walker(game *game, double radius, skulk_value costs) {
    const skulk_entry fields[] = {number_field("radius", radius), {skulk_string("costs"), costs}};
    walker *walker = game_spawn(game, NULL, fields, costs.kind == SKULK_NIL ? 1 : 2);
    walker->costs = costs;
    game_order(game, walker);
    return walker;
}

static const skulk_value NO_COSTS = {.kind = SKULK_NIL};

static skulk_obstacle add_crate(const game *game, skulk_vec centre) {
    quad outline = quad_around(centre, CRATE_HALF_SIDE);
    skulk_obstacle crate;
    game_require(game, skulk_obstacle_add(game->world, quad_shape(&outline), &crate));
    return crate;
}

static void move_crate(const game *game, skulk_obstacle crate, skulk_vec centre) {
    quad outline = quad_around(centre, CRATE_HALF_SIDE);
    game_require(game, skulk_obstacle_move(game->world, crate, quad_shape(&outline)));
}

static skulk_vec slid_spot(const game *game, int frame) {
    return (skulk_vec){game->spot.x + (double)frame / FRAMES_TO_SLIDE_A_UNIT, game->spot.y, 0};
}

// Ordinary events

static void spawn_walkers(game *game, int frame) {
    enum { PER_FRAME = 100 };
    if (frame >= WALKERS / PER_FRAME) return;
    for (int i = 0; i < PER_FRAME; i++) spawn_walker(game, WALKER_RADIUS, NO_COSTS);
}

static void drop_crates(game *game, int frame) {
    if (frame % 3 == 0 && game->crate_count < MOST_CRATES)
        game->crates[game->crate_count++] = add_crate(game, game_next_place(game));
}

static void slide_crate(game *game, int frame) {
    if (frame == 0) {
        game->spot = game_next_place(game);
        game->obstacle = add_crate(game, game->spot);
    }
    move_crate(game, game->obstacle, slid_spot(game, frame));
}

static void leap_crates(game *game, int frame) {
    enum { INTERVAL = FRAME_RATE / 10 };
    if (frame % INTERVAL == 0) move_crate(game, game->crates[frame / INTERVAL], game_next_place(game));
}

static void order_all(game *game, int frame) {
    if (frame > 0) return;
    for (int i = 0; i < game->walker_count; i++) game_order(game, &game->walkers[i]);
}

static void spawn_new_radius(game *game, int frame) {
    const double new_radius = 0.7;
    if (frame == 0) spawn_walker(game, new_radius, NO_COSTS);
}

// Doors. Each is shut, opened, shut and opened again, and then everybody has to find the short way back.

static bool door_changes(game *game, int frame) {
    if (frame == MOST_FRAMES - DOOR_FRAMES) game_judge_all_afresh(game);
    return frame % DOOR_FRAMES == 0;
}

static bool door_is_shut(int frame) { return frame / DOOR_FRAMES % 2 == 0; }

static void swing_door(game *game, int frame) {
    if (!door_changes(game, frame)) return;
    if (door_is_shut(frame))
        game_require(game, skulk_obstacle_add(game->world, quad_shape(&game->stage->door), &game->obstacle));
    else
        game_require(game, skulk_obstacle_remove(game->world, game->obstacle));
}

static void price_door(game *game, int frame) {
    if (!door_changes(game, frame)) return;
    game_require(game, skulk_world_set_cost(game->world, "door", skulk_boolean(!door_is_shut(frame))));
}

// Obstacles

static void slide_in_rock(game *game, int frame) {
    skulk_vec rock = game->stage->rock;
    if (frame == 0) game->obstacle = add_crate(game, rock);
    move_crate(game, game->obstacle,
               (skulk_vec){rock.x + sin((double)frame / FRAMES_TO_SLIDE_A_UNIT), rock.y, 0});
}

// The host means to move a crate, and adds a new one each time.
static void add_by_mistake(game *game, int frame) {
    if (frame == 0) game->spot = game_next_place(game);
    add_crate(game, slid_spot(game, frame));
}

// Zombies

static void spawn_zombies(game *game, int count) {
    const double everywhere = 1e4;
    const skulk_entry fields[] = {number_field("radius", WALKER_RADIUS), number_field("notice", everywhere),
                                  number_field("lose", everywhere)};
    for (int i = 0; i < count; i++) game_spawn(game, "zombie", fields, sizeof fields / sizeof *fields);
}

static void spawn_hero(game *game, int frame) {
    if (frame > 0) return;
    walker *hero = spawn_walker(game, WALKER_RADIUS, NO_COSTS);
    game_require(game, skulk_agent_set(game->world, hero->agent, "tag", skulk_string("Player")));
    game_judge_all_afresh(game);
}

static void spawn_idle_zombies(game *game, int frame) {
    enum { ZOMBIES = 300 };
    if (frame == 0) spawn_zombies(game, ZOMBIES);
}

static void start_great_chase(game *game, int frame) {
    enum { ZOMBIES = 1000 };
    if (frame == 0) spawn_zombies(game, ZOMBIES);
    spawn_hero(game, frame);
}

// Gives the zombie's script a new last line, and reloads it.
static void reload_zombie(game *game, int frame) {
    enum { MOST_BYTES = 8192 };
    if (frame > 0) return;
    skulk_bytes script;
    skulk_error error;
    maps_require(file_read(NULL, NULL, "scripts/zombie.lua", MOST_BYTES / 2, &script, &error) == SKULK_OK,
                 error.message);
    char edited[MOST_BYTES];
    (void)snprintf(edited, sizeof edited, "%s-- Edited.\n", (const char *)script.data);
    skulk_bytes_free(&script);

    game_require(game, skulk_scripts_add_source(game->scripts, "zombie", edited));
    game_require(game, skulk_scripts_reload(game->scripts));
    game_judge_all_afresh(game);
}

// Walkers that differ

enum { DIFFERENT_WALKERS = 100 };

static void spawn_one_radius(game *game, int frame) {
    if (frame > 0) return;
    for (int i = 0; i < DIFFERENT_WALKERS; i++) spawn_walker(game, WALKER_RADIUS, NO_COSTS);
}

// Multiples of the golden ratio spread evenly, in no order, and never repeat.
static void spawn_many_radii(game *game, int frame) {
    const double golden_ratio = 0.6180339887498949;
    const double spread = 0.2;
    if (frame > 0) return;
    for (int i = 1; i <= DIFFERENT_WALKERS; i++)
        spawn_walker(game, WALKER_RADIUS + spread * fmod(i * golden_ratio, 1), NO_COSTS);
}

static void spawn_many_costs(game *game, int frame) {
    enum { TABLES = 8 };
    static const double prices[TABLES] = {1, 1.5, 2, 4, 6, 10, 25, 100};
    static skulk_entry tables[TABLES];
    if (frame > 0) return;

    for (int i = 0; i < TABLES; i++) tables[i] = number_field("mud", prices[i]);
    for (int i = 0; i < DIFFERENT_WALKERS; i++)
        spawn_walker(game, WALKER_RADIUS, skulk_table(&tables[i % TABLES], 1));
}

// Saves

static void save(game *game, int frame) {
    if (frame > 0) return;
    game_require(game, skulk_world_save(game->world, &game->save));
    game->saved_at = game->frame;
}

static void load(game *game, int frame) {
    (void)frame;
    game_require(game, skulk_world_load(game->world, game->save.data, game->save.size));
}

// The load has undone the orders since the save, so those few walkers get new ones, which the judge knows.
static void resume_after_load(game *game, int frame) {
    if (frame > 0) return;
    for (int i = 0; i < game->walker_count; i++) {
        walker *walker = &game->walkers[i];
        if (walker->ordered_at > game->saved_at) game_order(game, walker);
    }
    game_judge_all_afresh(game);
}

// Terrain

static void spawn_lone_walker(game *game, int frame) {
    if (frame == 0) spawn_walker(game, WALKER_RADIUS, NO_COSTS);
}

// Drops the crate halfway along the straight line that the walker takes.
static void block_lone_walker(game *game, int frame) {
    if (frame > 0) return;
    const walker *walker = &game->walkers[0];
    game->spot =
        (skulk_vec){(walker->start.x + walker->goal.x) / 2, (walker->start.y + walker->goal.y) / 2, 0};
    game->obstacle = add_crate(game, game->spot);
    game_judge_all_afresh(game);
}

static void slide_block(game *game, int frame) { move_crate(game, game->obstacle, slid_spot(game, frame)); }

#define PHASE(title, count, calls) \
    { .name = (title), .frames = (count), .make_calls = (calls) }
#define WARM_UP(count, calls) PHASE(NULL, count, calls)

const scenario MAP_SCENARIOS[] = {
    {.name = "ordinary",
     .phases = {PHASE("500 spawn, 100 a frame", PHASE_FRAMES, spawn_walkers),
                PHASE("nothing happens", PHASE_FRAMES, NULL),
                PHASE("50 crates are dropped", PHASE_FRAMES, drop_crates),
                PHASE("a crate slides", PHASE_FRAMES, slide_crate),
                PHASE("10 crates leap a second", PHASE_FRAMES, leap_crates),
                PHASE("all get new goals", PHASE_FRAMES, order_all),
                PHASE("a new radius appears", PHASE_FRAMES, spawn_new_radius)}},
    {.name = "door",
     .phases = {WARM_UP(PHASE_FRAMES, spawn_walkers),
                PHASE("a door swings every 2 s", MOST_FRAMES, swing_door)}},
    {.name = "set_cost",
     .phases = {WARM_UP(PHASE_FRAMES, spawn_walkers),
                PHASE("set_cost on a door every 2 s", MOST_FRAMES, price_door)},
     .make_level = stage_level_with_door},
    {.name = "rock",
     .phases = {WARM_UP(PHASE_FRAMES, spawn_walkers),
                PHASE("a crate slides inside rock", PHASE_FRAMES, slide_in_rock)}},
    {.name = "mistake",
     .phases = {WARM_UP(PHASE_FRAMES, spawn_walkers),
                PHASE("add_obstacle in every frame", MOST_FRAMES, add_by_mistake)}},
    {.name = "zombies",
     .phases = {WARM_UP(FRAME_RATE, spawn_idle_zombies),
                PHASE("300 zombies after one hero", MOST_FRAMES, spawn_hero)}},
    {.name = "radius", .phases = {PHASE("100 of one radius", 2 * PHASE_FRAMES, spawn_one_radius)}},
    {.name = "radii", .phases = {PHASE("100 radii from 0.4 to 0.6", 2 * PHASE_FRAMES, spawn_many_radii)}},
    {.name = "costs",
     .phases = {PHASE("8 costs tables among mud", 2 * PHASE_FRAMES, spawn_many_costs)},
     .make_level = stage_level_with_mud},
    {.name = "load",
     .phases = {WARM_UP(PHASE_FRAMES, spawn_walkers),
                WARM_UP(PHASE_FRAMES, drop_crates),
                WARM_UP(FRAME_RATE, save),
                {.name = "the load itself", .frames = 1, .make_calls = load, .is_loading = true},
                PHASE("the steps after a load", 2 * PHASE_FRAMES, resume_after_load)}},
    {.name = "reload",
     .phases = {WARM_UP(2 * PHASE_FRAMES, start_great_chase),
                PHASE("1,000 zombies are reloaded", PHASE_FRAMES, reload_zombie)}},
    {0}};

const scenario TERRAIN_SCENARIOS[] = {
    {.name = "ordinary",
     .phases = {PHASE("one walker sets off", 2 * PHASE_FRAMES, spawn_lone_walker),
                PHASE("a crate drops in its way", 2 * PHASE_FRAMES, block_lone_walker),
                PHASE("the crate slides", FRAME_RATE, slide_block)}},
    {0}};
