// A damaged save of a busy crowd. With no scripts to compile, it tries far more of them than save_fuzz.c can.
#include "fuzz/reading.h"

#include <math.h>
#include <stdlib.h>

enum { BODIES = 9 };

static void must(bool holds) {
    if (!holds) abort();
}

static skulk_level *make_level(void) {
    const skulk_vec yard[] = {{0, 0, 0}, {12, 0, 0}, {12, 8, 0}, {6, 3, 0}, {0, 8, 0}};
    const skulk_vec isle[] = {{14, 0, 0}, {18, 0, 0}, {18, 4, 0}, {14, 4, 0}};
    skulk_level *level;
    skulk_link link;
    skulk_link_init(&link);
    link.from = (skulk_vec){11, 1, 0};
    link.to = (skulk_vec){15, 1, 0};
    must(!skulk_level_create(NULL, &level, NULL) &&
         !skulk_level_add_floor(level, (skulk_shape){yard, 5}, NULL) &&
         !skulk_level_add_floor(level, (skulk_shape){isle, 4}, NULL) &&
         !skulk_level_add_link(level, &link, NULL));
    link.from = (skulk_vec){15, 3, 0};
    link.to = (skulk_vec){11, 4, 0};
    link.action = "leap";
    must(!skulk_level_add_link(level, &link, NULL));
    return level;
}

// Every kind of move, on both links and beside a driven body.
static skulk_world *make_world(void) {
    static const struct {
        skulk_vec at, goal;
        skulk_move_kind kind;
        bool has_target;
        const char *field;
    } cast[BODIES] = {
        {{2, 4, 0}, {11, 6, 0}, SKULK_MOVE_TO, false, NULL},
        {{3, 3, 0}, {0, 0, 0}, SKULK_MOVE_FOLLOW, true, NULL},
        {{1, 3, 0}, {-1, 1, 0}, SKULK_MOVE_ESCORT, true, NULL},
        {{4, 2, 0}, {0, 0, 0}, SKULK_MOVE_FLEE, true, "priority"},
        {{5, 1, 0}, {0, 0, 0}, SKULK_MOVE_WANDER, false, "cohesion"},
        {{7, 2, 0}, {0, 0, 0}, SKULK_MOVE_TO, true, "driven"},
        {{11, 1, 0}, {17, 1, 0}, SKULK_MOVE_TO, false, NULL},
        {{15, 3, 0}, {11, 6, 0}, SKULK_MOVE_TO, false, NULL},
        {{3, 2, 0}, {3, 2, 0}, SKULK_MOVE_TO, false, NULL},
    };
    skulk_level *level = make_level();
    skulk_world *world;
    skulk_agent agents[BODIES];
    must(!skulk_world_create(level, NULL, &world, NULL));
    skulk_level_destroy(level);
    for (int i = 0; i < BODIES; i++) {
        skulk_entry field = {skulk_string(cast[i].field), i == 5 ? skulk_boolean(true) : skulk_integer(1)};
        skulk_spawn spawn = {sizeof spawn, true, cast[i].at, NULL, NULL, &field, cast[i].field != NULL};
        must(!skulk_agent_spawn(world, &spawn, &agents[i]));
        skulk_move move = {sizeof move, cast[i].kind, cast[i].has_target ? agents[0] : (skulk_agent){0},
                           cast[i].goal, 6};
        must(!skulk_agent_move(world, agents[i], &move));
    }
    must(!skulk_world_step(world, 0.45));
    return world;
}

static void play(skulk_world *world) {
    skulk_vec positions[BODIES];
    size_t count = 0;
    must(!skulk_world_step(world, 0.15));
    for (const skulk_event *event; (event = skulk_world_next_event(world));)
        if (event->kind == SKULK_EVENT_ACTION) skulk_world_finish(world, event->action, skulk_nil());
    must(!skulk_world_step(world, 0.15) && !skulk_world_positions(world, NULL, positions, BODIES, &count));
    for (size_t i = 0; i < count && i < BODIES; i++)
        must(isfinite(positions[i].x + positions[i].y + positions[i].z));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static skulk_world *world;
    static skulk_bytes save;
    if (!world) {
        world = make_world();
        must(!skulk_world_save(world, &save));
    }
    skulk_bytes file = fuzz_patch(save, data, size);
    if (skulk_world_load(world, file.data, file.size) == SKULK_OK) play(world);
    skulk_bytes_free(&file);
    return 0;
}
