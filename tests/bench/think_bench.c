// Agents that wait: the cost of a step beside a scheduler that polls, memory, reloading, and the bad cases.
#include "maps.h"
#include "platform/system.h"

#include <math.h>
#include <skulk/skulk.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PRELUDE \
    "local skulk = require 'skulk' local wait, when = skulk.wait, skulk.when return skulk.behaviour "

// As the peer's enemies: a timer of 1 to 2 s, a count of looks, and an eye out for the player.
#define WAITER                                                                                         \
    PRELUDE "{ params = { looks = 0, fixed = false }, start = 'Idle', states = { Chase = {}, Idle = {" \
            "when.near('Player', 10):go 'Chase', run = function(self)"                                 \
            "  local pause = self.fixed or 1 + self.id % 7 / 7"                                        \
            "  while true do wait(pause); self.looks = self.looks + 1 end end } } }"

#define HUNTER                                                                                    \
    PRELUDE "{ start = 'Idle', states = { Idle = { when.near('Prey', 0.3):go 'Near' }, Near = { " \
            "when.beyond(0.5):go 'Idle' } } }"

enum { STEPS = 600, ROUNDS = 3 };

typedef struct arena {
    size_t bytes;
    skulk_world *world;
    skulk_scripts *scripts;
    bool bodiless;
    int side; // Agents stand in a square of this many rows, 2 apart.
} arena;

static void open_arena(arena *place, int count, const char *script) {
    *place = (arena){.side = (int)ceil(sqrt(count))};
    double far = 2.0 * place->side + 1;
    const skulk_vec floor[] = {{-1100, -1100, 0}, {far, -1100, 0}, {far, far, 0}, {-1100, far, 0}};
    skulk_level *level;
    maps_require(skulk_level_create(NULL, &level, NULL) == SKULK_OK &&
                     skulk_level_add_floor(level, (skulk_shape){floor, 4}, NULL) == SKULK_OK,
                 "a level");
    place->world = maps_world(level, &place->bytes);
    skulk_level_destroy(level);
    maps_require(skulk_scripts_open(place->world, NULL, NULL, &place->scripts) == SKULK_OK &&
                     skulk_scripts_add_source(place->scripts, "it", script) == SKULK_OK,
                 "scripts");
}

static skulk_agent spawn(arena *place, skulk_vec at, const char *behaviour, const char *tag,
                         const skulk_entry *field) {
    skulk_spawn what = {sizeof what, tag || !place->bodiless, at, behaviour, tag, field, field ? 1 : 0};
    skulk_agent agent;
    maps_require(skulk_agent_spawn(place->world, &what, &agent) == SKULK_OK, skulk_world_error(place->world));
    while (skulk_world_next_event(place->world)) continue;
    return agent;
}

static skulk_vec post(const arena *place, int index) {
    div_t cell = div(index, place->side);
    return (skulk_vec){cell.rem * 2, cell.quot * 2, 0};
}

static void step(arena *place) {
    maps_require(skulk_world_step(place->world, 1.0 / 60) == SKULK_OK, "a step");
    for (const skulk_event *event; (event = skulk_world_next_event(place->world));)
        maps_require(event->kind != SKULK_EVENT_ERROR, event->message);
}

// Milliseconds.
static double mean_step(arena *place, int steps) {
    double start = maps_seconds();
    for (int i = 0; i < steps; i++) step(place);
    return (maps_seconds() - start) * 1000 / steps;
}

// Gives the bytes that each takes.
static double fill_with_waiters(arena *place, int count, bool bodiless, const skulk_entry *field) {
    open_arena(place, count, WAITER);
    place->bodiless = bodiless;
    skulk_agent player = spawn(place, (skulk_vec){-1000, -1000, 0}, NULL, "Player", NULL);
    size_t before = place->bytes;
    for (int i = 0; i < count; i++) spawn(place, post(place, i), "it", NULL, field);
    maps_require(skulk_agent_set_destination(place->world, player, (skulk_vec){-500, -1000, 0}) == SKULK_OK,
                 "a walk");
    mean_step(place, 130);
    return (double)(place->bytes - before) / count;
}

static double polling_step(int count) {
    char command[128];
    snprintf(command, sizeof command, "lua5.4 ../shared/peers/polling.lua %d", count);
    return getenv("SKULK_PEERS") ? maps_figure(command, "tick ms mean ") : NAN;
}

static void measure_waiting(int count) {
    arena place;
    double bodiless_bytes = fill_with_waiters(&place, count, true, NULL);
    skulk_world_destroy(place.world);
    double bytes = fill_with_waiters(&place, count, false, NULL), own = INFINITY, peer = NAN;
    for (int round = 0; round < (count > 10000 ? 1 : ROUNDS); round++) {
        own = fmin(own, mean_step(&place, STEPS));
        peer = fmin(peer, polling_step(count));
    }
    maps_require(skulk_scripts_add_source(place.scripts, "it", WAITER " -- edited") == SKULK_OK, "an edit");
    double start = maps_seconds();
    maps_require(skulk_scripts_reload(place.scripts) == SKULK_OK, "a reload");
    double reload = (maps_seconds() - start) * 1000;
    printf("%8d %9.4f %9.3f %7.1fx %10.0f %9.0f %10.1f %14.1f\n", count, own, peer, peer / own, bytes,
           bodiless_bytes, reload, mean_step(&place, 1));
    skulk_world_destroy(place.world);
}

static double all_waking_at_once(int count) {
    arena place;
    fill_with_waiters(&place, count, false, &(skulk_entry){skulk_string("fixed"), skulk_integer(1)});
    double milliseconds = mean_step(&place, 180) * 60;
    skulk_world_destroy(place.world);
    return milliseconds;
}

static void add_thinking(void *user, const skulk_timing_view *timing) {
    if (strcmp(timing->name, "think") == 0) *(double *)user += timing->seconds;
}

static double read_clock(void *user) {
    (void)user;
    return system_seconds();
}

// Only the thinking is timed: the prey's walking is the crowd's to answer for.
static double hunters_among_prey(int count) {
    arena place;
    const skulk_entry ghost = {skulk_string("radius"), skulk_integer(0)};
    open_arena(&place, count, HUNTER);
    for (int i = 0; i < count; i++) {
        skulk_vec at = post(&place, i);
        spawn(&place, at, "it", NULL, &ghost);
        skulk_agent prey = spawn(&place, (skulk_vec){at.x + 0.7, at.y + 1, 0}, NULL, "Prey", &ghost);
        maps_require(skulk_agent_set_destination(place.world, prey,
                                                 (skulk_vec){at.x - 40 - i % 7, at.y - 30, 0}) == SKULK_OK,
                     "a walk");
    }
    mean_step(&place, 30);
    double seconds = 0;
    skulk_inspect_set_clock(place.world, read_clock, NULL);
    for (int i = 0; i < 60; i++) {
        step(&place);
        skulk_inspect_timings(place.world, add_thinking, &seconds);
    }
    skulk_world_destroy(place.world);
    return seconds * 1000 / 60;
}

int main(void) {
    puts("Agents on a timer of 1 to 2 s, with a rule that looks for a far, walking player. Times in ms.");
    puts("  agents      step   polling    ratio bytes each  bodiless     reload  step after it");
    for (int count = 1000; count <= 100000; count *= 10) measure_waiting(count);
    puts("\n  agents   all waking in one step   thinking of as many hunters as walking prey");
    for (int count = 1000; count <= 100000; count *= 10)
        printf("%8d %24.3f %45.3f\n", count, all_waking_at_once(count), hunters_among_prey(count));
    return 0;
}
