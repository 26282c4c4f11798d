// Any sequence of calls on a scene with scripts. Bodies stay finite, and every save loads.
#include "fuzz/reading.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum { KNOWN = 16, MOST_CALLS = 200 };
#define PICK(list) (list)[next(in) % COUNT_OF(list)]

typedef struct input {
    const uint8_t *at, *end;
    skulk_scene *scene;
    skulk_world *world;
    skulk_agent agents[KNOWN];
    skulk_obstacle obstacles[4];
    uint64_t action;
    skulk_bytes save;
} input;

static const char *const behaviours[] = {NULL, "zombie", "guard", "stalker", "raptor", "boss", "sitter"};
static const char *const tags[] = {NULL, "Player", "Prey", "Enemy"};
static const char *const names[] = {"hit",  "stun",  "noise",  "mud",  "jump",
                                    "Idle", "Chase", "Attack", "Dead", "Patrol"};
static const char *const fields[] = {
    "speed", "acceleration", "turn_rate", "radius", "height", "stop_distance", "priority", "fov",
    "think", "driven",       "target",    "costs",  "tag",    "health",        "notice",   "waypoints"};

static uint8_t next(input *in) { return in->at < in->end ? *in->at++ : 0; }

static double number(input *in) {
    static const double extremes[] = {0, -1, 1e-300, 1e-6, 1e3, 1e9, 1e300, INFINITY};
    uint8_t byte = next(in);
    return byte < 240 ? byte / 10.0 : extremes[byte % COUNT_OF(extremes)];
}

static skulk_vec point(input *in) {
    double x = number(in), y = number(in);
    return (skulk_vec){x, y, next(in) < 250 ? SKULK_GROUND : number(in)};
}

static skulk_value value(input *in) {
    static skulk_entry entry;
    switch (next(in) % 8) {
    case 0: return skulk_nil();
    case 1: return skulk_boolean(next(in) % 2);
    case 2: return skulk_agent_value(PICK(in->agents));
    case 3: return skulk_point(point(in));
    case 4: return skulk_string(PICK(tags));
    case 5:
        entry.key = skulk_string(next(in) % 2 ? "damage" : PICK(names));
        entry.value = next(in) % 4 ? skulk_number(number(in)) : skulk_boolean(false);
        return skulk_table(&entry, 1);
    default: return skulk_number(number(in) / 8);
    }
}

static void command_agent(input *in, uint8_t choice) {
    skulk_world *world = in->world;
    skulk_agent *agent = &PICK(in->agents), other = PICK(in->agents);
    const char *name = PICK(names), *field = PICK(fields);
    skulk_spawn spawn;
    skulk_move move;
    bool answer;
    switch (choice) {
    case 0:
        skulk_spawn_init(&spawn);
        spawn.has_body = next(in) % 16 != 15;
        spawn.at = point(in);
        spawn.behaviour = PICK(behaviours);
        spawn.tag = PICK(tags);
        skulk_agent_spawn(world, &spawn, agent);
        break;
    case 1:
        skulk_move_init(&move);
        move.kind = (skulk_move_kind)(next(in) % 5);
        move.target = other;
        move.point = point(in);
        move.distance = number(in);
        skulk_agent_move(world, *agent, &move);
        break;
    case 2: skulk_agent_remove(world, *agent); break;
    case 3: skulk_agent_set(world, *agent, field, value(in)); break;
    case 4: skulk_agent_send(world, *agent, name, value(in)); break;
    case 5: skulk_agent_go(world, *agent, name); break;
    case 6: skulk_agent_teleport(world, *agent, point(in)); break;
    case 7: skulk_agent_set_position(world, *agent, point(in), NULL, NULL); break;
    case 8: skulk_agent_claim(world, *agent, other, &answer); break;
    default: skulk_agent_stop(world, *agent); break;
    }
}

static void change_obstacle(input *in) {
    skulk_obstacle *obstacle = &PICK(in->obstacles);
    skulk_vec corners[3];
    for (size_t i = 0; i < COUNT_OF(corners); i++) corners[i] = point(in);
    skulk_shape shape = {corners, COUNT_OF(corners)};
    if (next(in) % 4 == 0)
        skulk_obstacle_remove(in->world, *obstacle);
    else if (skulk_obstacle_move(in->world, *obstacle, shape) != SKULK_OK)
        skulk_obstacle_add(in->world, shape, obstacle);
}

static void step(input *in) {
    if (skulk_world_step(in->world, next(in) / 500.0) != SKULK_OK) abort();
    for (const skulk_event *event; (event = skulk_world_next_event(in->world));)
        if (event->action) in->action = event->action;
    skulk_vec positions[64];
    size_t count;
    skulk_world_positions(in->world, NULL, positions, COUNT_OF(positions), &count);
    for (size_t i = 0; i < count && i < COUNT_OF(positions); i++)
        if (!isfinite(positions[i].x + positions[i].y + positions[i].z)) abort();
}

static void call(input *in) {
    uint8_t choice = next(in) % 20;
    const char *name = choice >= 12 && choice <= 13 ? PICK(names) : NULL;
    switch (choice) {
    case 10: change_obstacle(in); break;
    case 11: skulk_world_finish(in->world, in->action, value(in)); break;
    case 12: skulk_world_set_cost(in->world, name, value(in)); break;
    case 13: skulk_world_noise(in->world, name, point(in), 10); break;
    case 14:
        skulk_bytes_free(&in->save);
        skulk_world_save(in->world, &in->save);
        break;
    case 15:
        if (in->save.data && skulk_world_load(in->world, in->save.data, in->save.size) != SKULK_OK) abort();
        break;
    case 16: skulk_world_set_level(in->world, skulk_scene_level(in->scene)); break;
    default: choice < 10 ? command_agent(in, choice) : step(in); break;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // A load leaves no trace of the last input, and is much quicker than opening the scene.
    static skulk_scene *scene;
    static skulk_bytes start;
    if (!scene && (skulk_scene_open("tests/fuzz/seeds/scene.lua", NULL, &scene, NULL) != SKULK_OK ||
                   skulk_world_save(skulk_scene_world(scene), &start) != SKULK_OK))
        abort();
    input in = {.at = data, .end = data + size, .scene = scene, .world = skulk_scene_world(scene)};
    if (skulk_world_load(in.world, start.data, start.size) != SKULK_OK) abort();
    size_t count;
    skulk_world_positions(in.world, in.agents, NULL, KNOWN, &count);
    for (int calls = 0; in.at < in.end && calls < MOST_CALLS; calls++) call(&in);
    step(&in);
    skulk_bytes_free(&in.save);
    return 0;
}
