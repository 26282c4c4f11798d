// What a game pays for recording, on the horde scene and on a small one.
//
// Equal worlds take each frame in turn, so that they meet the same load on the machine. In a frame the host
// gives some orders, steps and takes the events. The times are those of this thread.
#include <skulk/skulk.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { PLAIN, WHOLE, LAST_SECONDS, GAMES };
enum {
    WARMING_FRAMES = 100,
    FRAMES = 1200,
    FRAMES_PER_SECOND = 60,
    KEPT_SECONDS = 10,
    ORDERS_PER_FRAME = 20
};

static const char *const NAMES[GAMES] = {"not recording", "all of the run", "the last 10 s"};

typedef struct game {
    skulk_scene *scene;
    skulk_world *world;
    size_t agent_count;
    double total_ms, worst_ms;
} game;

static double thread_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static void require(skulk_status status, const char *message) {
    if (status == SKULK_OK) return;
    fprintf(stderr, "%s\n", message);
    exit(1);
}

static double play_frame(const game *game, int frame) {
    double began = thread_ms();
    for (int i = 0; i < ORDERS_PER_FRAME; i++) {
        skulk_agent agent;
        uint64_t serial = 1 + (uint64_t)(frame * ORDERS_PER_FRAME + i) % game->agent_count;
        if (skulk_world_agent(game->world, serial, &agent) == SKULK_OK)
            skulk_agent_set(game->world, agent, "morale", skulk_integer(frame));
    }

    skulk_world_step(game->world, 1.0 / FRAMES_PER_SECOND);
    while (skulk_world_next_event(game->world)) continue;
    return thread_ms() - began;
}

static void open_game(game *game, const char *path, int kind) {
    skulk_error error;
    skulk_scene_options scene_options;
    skulk_scene_options_init(&scene_options);
    scene_options.watch = 0;
    require(skulk_scene_open(path, &scene_options, &game->scene, &error), error.message);
    game->world = skulk_scene_world(game->scene);
    skulk_world_find(game->world, NULL, NULL, 0, &game->agent_count);
    for (int frame = 0; frame < WARMING_FRAMES; frame++) play_frame(game, frame);

    skulk_record_options options;
    skulk_record_options_init(&options);
    options.seconds = kind == LAST_SECONDS ? KEPT_SECONDS : 0;
    if (kind != PLAIN) require(skulk_world_record(game->world, &options), skulk_world_error(game->world));
}

static void report(const game *game, int kind, double plain_ms) {
    printf("%-16s %9.3f %+7.1f%% %12.2f", NAMES[kind], game->total_ms / FRAMES,
           100 * game->total_ms / plain_ms - 100, game->worst_ms);

    skulk_bytes file = {0};
    double began = thread_ms();
    if (kind != PLAIN) require(skulk_world_recording(game->world, &file), skulk_world_error(game->world));
    if (kind != PLAIN) printf(" %10.0f %13.1f", (double)file.size / 1024, thread_ms() - began);
    printf("\n");
    skulk_bytes_free(&file);
}

static void measure(const char *path) {
    game games[GAMES] = {{0}};
    for (int kind = 0; kind < GAMES; kind++) open_game(&games[kind], path, kind);

    for (int frame = 0; frame < FRAMES; frame++) {
        for (int turn = 0; turn < GAMES; turn++) {
            game *game = &games[(frame + turn) % GAMES];
            double ms = play_frame(game, frame);
            game->total_ms += ms;
            if (ms > game->worst_ms) game->worst_ms = ms;
        }
    }

    printf("%s; %zu agents, %d frames with %d calls each\n", path, games[PLAIN].agent_count, FRAMES,
           ORDERS_PER_FRAME);
    printf("%-16s %9s %8s %12s %10s %13s\n", "recording", "frame, ms", "more", "worst frame", "file, KiB",
           "making it, ms");
    for (int kind = 0; kind < GAMES; kind++) report(&games[kind], kind, games[PLAIN].total_ms);
    for (int kind = 0; kind < GAMES; kind++) skulk_scene_close(games[kind].scene);
}

int main(int count, char **words) {
    measure(count > 1 ? words[1] : "scripts/scenes/horde.lua");
    if (count <= 1) measure("scripts/scenes/zombies.lua");
    return 0;
}
