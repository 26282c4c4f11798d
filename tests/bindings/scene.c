// Plays the first case of cases.lua from C, and prints its hash.
#include <inttypes.h>
#include <skulk/skulk.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS_A_SECOND = 20, ROVERS = 12 };

static skulk_world *world;
static skulk_error error;

static void must(skulk_status status) {
    if (status == SKULK_OK) return;
    fprintf(stderr, "%s\n", world ? skulk_world_error(world) : error.message);
    exit(1);
}

static skulk_vec at(double x, double y) { return (skulk_vec){x, y, SKULK_GROUND}; }

// It lasts until the next call.
static skulk_shape box(double x1, double y1, double x2, double y2) {
    static skulk_vec corners[4];
    corners[0] = at(x1, y1);
    corners[1] = at(x2, y1);
    corners[2] = at(x2, y2);
    corners[3] = at(x1, y2);
    return (skulk_shape){corners, 4};
}

static void echo(skulk_host_call *call) { call->result = call->arguments[0]; }

static void create_world(void) {
    skulk_level *level;
    must(skulk_level_create(NULL, &level, &error));
    must(skulk_level_add_floor(level, box(0, 0, 20, 20), &error));
    must(skulk_level_add_wall(level, box(9, 6, 11, 14), &error));

    skulk_world_options options;
    skulk_world_options_init(&options);
    options.edition = 2;
    options.seed = 7;
    must(skulk_world_create(level, &options, &world, &error));
    skulk_level_destroy(level);

    skulk_scripts *scripts;
    must(skulk_scripts_open(world, ".", NULL, &scripts));
    must(skulk_scripts_add_function(scripts, "echo", echo, NULL));
}

static skulk_agent spawn_enemy(skulk_vec point, const char *behaviour) {
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.at = point;
    spawn.behaviour = behaviour;

    skulk_agent enemy;
    must(skulk_agent_spawn(world, &spawn, &enemy));
    return enemy;
}

static skulk_agent spawn_hero(void) {
    const skulk_entry fields[] = {{skulk_string("health"), skulk_integer(100)},
                                  {skulk_string("speed"), skulk_number(4.5)}};
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.at = at(2, 2);
    spawn.tag = "Player";
    spawn.fields = fields;
    spawn.field_count = 2;

    skulk_agent hero;
    must(skulk_agent_spawn(world, &spawn, &hero));
    return hero;
}

static void play(int seconds) {
    for (int step = 0; step < seconds * STEPS_A_SECOND; step++) must(skulk_world_step(world, 0.05));
}

int main(void) {
    create_world();
    skulk_agent hero = spawn_hero();
    skulk_agent zombie = spawn_enemy(at(8, 3), "zombie");
    spawn_enemy(at(16, 16), "watchman");
    for (int i = 0; i < ROVERS; i++) spawn_enemy(at(15, 10), "rover");
    must(skulk_agent_set_destination(world, hero, at(18, 18)));
    play(3);

    skulk_noise_options noise;
    skulk_noise_options_init(&noise);
    noise.from = hero;
    noise.by_path = true;
    must(skulk_obstacle_add(world, box(12, 8, 14, 9), NULL));
    must(skulk_world_add_pit(world, box(3, 12, 6, 15), NULL));
    must(skulk_world_noise_with(world, "step", at(12, 17), 12, &noise));
    play(2);

    skulk_bytes save;
    must(skulk_world_save(world, &save));
    play(1);
    must(skulk_world_load(world, save.data, save.size));
    skulk_bytes_free(&save);

    const skulk_entry hit[] = {{skulk_string("damage"), skulk_integer(30)},
                               {skulk_string("note"), skulk_string("Zoë 敵 🧟")}};
    must(skulk_agent_send(world, zombie, "hit", skulk_table(hit, 2)));
    play(5);

    uint64_t hash;
    must(skulk_world_hash(world, &hash));
    printf("%016" PRIx64, hash);
    return skulk_world_destroy(world) != SKULK_OK;
}
