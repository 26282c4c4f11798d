// 5,000 agents cross an open field, and each frame reads where they are. It prints the median frame in
// milliseconds, the hash, and a sum of all that it has read. Program.cs does the same from C#.
#include <inttypes.h>
#include <skulk/skulk.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { AGENTS = 5000, WARM_UP = 60, FRAMES = 300 };

static void must(skulk_status status) {
    if (status != SKULK_OK) exit(1);
}

static skulk_world *create_crowd(void) {
    const skulk_vec corners[] = {
        {0, 0, SKULK_GROUND}, {300, 0, SKULK_GROUND}, {300, 300, SKULK_GROUND}, {0, 300, SKULK_GROUND}};
    skulk_level *level;
    must(skulk_level_create(NULL, &level, NULL));
    must(skulk_level_add_floor(level, (skulk_shape){corners, 4}, NULL));

    skulk_world *world;
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.edition = 2;
    must(skulk_world_create(level, &options, &world, NULL));
    must(skulk_scripts_open(world, NULL, NULL, NULL));
    skulk_level_destroy(level);

    for (int i = 0; i < AGENTS; i++) {
        skulk_spawn spawn;
        skulk_agent agent;
        skulk_vec goal;
        skulk_spawn_init(&spawn);
        must(skulk_world_random_point(world, 0.5, &spawn.at));
        must(skulk_agent_spawn(world, &spawn, &agent));
        must(skulk_world_random_point(world, 0.5, &goal));
        must(skulk_agent_set_destination(world, agent, goal));
    }
    return world;
}

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int compare_times(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

int main(void) {
    static skulk_agent agents[AGENTS];
    static skulk_vec positions[AGENTS];
    double times[FRAMES], sum = 0;
    skulk_world *world = create_crowd();

    for (int frame = -WARM_UP; frame < FRAMES; frame++) {
        double start = milliseconds();
        must(skulk_world_step(world, 1.0 / 60));
        for (const skulk_event *event; (event = skulk_world_next_event(world));) sum += event->time;

        size_t count;
        must(skulk_world_positions(world, agents, positions, AGENTS, &count));
        for (size_t i = 0; i < count; i++) sum += positions[i].x + (double)agents[i].serial;
        if (frame >= 0) times[frame] = milliseconds() - start;
    }

    uint64_t hash;
    must(skulk_world_hash(world, &hash));
    qsort(times, FRAMES, sizeof *times, compare_times);
    printf("%f %016" PRIx64 " %.0f\n", times[FRAMES / 2], hash, sum);
    return skulk_world_destroy(world) != SKULK_OK;
}
