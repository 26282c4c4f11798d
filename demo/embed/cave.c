// Streams an endless generated cave. An explorer walks east with a pack of hounds behind it. The chunks
// around it are added as it comes, and those that it has left are removed, so memory stays flat. A save names
// the chunks, and holds none of their cells.
// Build it with: cc cave.c $(pkg-config --cflags --libs skulk-core)
#include <skulk/skulk.h>

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 64, SPAN = 3, HOUNDS = 20, WORLD_WIDTH = 16000 };

typedef struct chunk {
    bool is_loaded;
    int x, y; // In chunks.
    skulk_edit edit;
} chunk;

typedef struct game {
    skulk_world *world;
    skulk_agent explorer;
    chunk chunks[SPAN][SPAN]; // A chunk's place here is its coordinates modulo SPAN.
    int loaded_count;
    skulk_piece *last_given; // To a load.
} game;

static void check(const game *game, skulk_status status) {
    if (status == SKULK_OK) return;
    fprintf(stderr, "%s\n", skulk_world_error(game->world));
    exit(1);
}

// The cave

static double noise_at(int x, int y) {
    uint32_t bits = (uint32_t)x * 0x9E3779B1U + (uint32_t)y * 0x85EBCA77U;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
    return (double)((bits ^ bits >> 13) % 1000) / 1000;
}

// Rock comes in smooth patches, and a tunnel runs along the middle of each row of chunks.
static bool is_rock(int x, int y) {
    enum { GRAIN = 8 };
    double across = (double)(x % GRAIN) / GRAIN;
    double along = (double)(y % GRAIN) / GRAIN;
    int column = x / GRAIN;
    int row = y / GRAIN;
    double near = noise_at(column, row) * (1 - across) + noise_at(column + 1, row) * across;
    double far = noise_at(column, row + 1) * (1 - across) + noise_at(column + 1, row + 1) * across;
    return near * (1 - along) + far * along > 0.58 && abs(y % SIDE - SIDE / 2) > 1;
}

// It touches no world, so a game can call it on any thread. NULL if memory runs out.
static skulk_piece *generate(int chunk_x, int chunk_y) {
    uint8_t cells[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        cells[i] = is_rock(chunk_x * SIDE + i % SIDE, chunk_y * SIDE + i / SIDE) ? SKULK_CELL_WALL
                                                                                 : SKULK_CELL_FLOOR;

    char name[32];
    snprintf(name, sizeof name, "%d %d", chunk_x, chunk_y);
    skulk_grid grid = {cells, SIDE, SIDE, {0, 0, 0}, 1, 1};
    skulk_level *level = NULL;
    skulk_piece *piece = NULL;
    if (!skulk_level_create(NULL, &level, NULL) && !skulk_level_add_grid(level, &grid, NULL))
        skulk_piece_create(level, name, &piece, NULL);
    skulk_level_destroy(level);
    return piece;
}

// A load asks for the chunks that its save names. A save may come from anywhere, so the name is checked.
static skulk_piece *give_chunk(void *user, const char *name) {
    game *game = user;
    char *rest;
    long x = strtol(name, &rest, 10);
    long y = strtol(rest, NULL, 10);
    if (x < 0 || y < 0 || x >= WORLD_WIDTH / SIDE || y >= WORLD_WIDTH / SIDE) return NULL;

    skulk_piece_destroy(game->last_given);
    game->last_given = generate((int)x, (int)y);
    return game->last_given;
}

// Streaming

// Loads one chunk that is missing around a point, in the place of one that is out of range. False if none is.
static bool load_next_chunk(game *game, skulk_vec around) {
    for (int i = 0; i < SPAN * SPAN; i++) {
        int x = (int)around.x / SIDE + i % SPAN - SPAN / 2;
        int y = (int)around.y / SIDE + i / SPAN - SPAN / 2;
        chunk *chunk = &game->chunks[y % SPAN][x % SPAN];
        if (chunk->is_loaded && chunk->x == x && chunk->y == y) continue;

        if (chunk->is_loaded) check(game, skulk_edit_remove(game->world, chunk->edit));
        *chunk = (struct chunk){.is_loaded = true, .x = x, .y = y};
        skulk_piece *piece = generate(x, y);
        check(game,
              skulk_world_add_piece(game->world, piece, (skulk_vec){x * SIDE, y * SIDE, 0}, &chunk->edit));
        skulk_piece_destroy(piece);
        game->loaded_count++;
        return true;
    }
    return false;
}

static skulk_agent spawn_at(const game *game, skulk_vec at) {
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.at = at;

    skulk_agent agent;
    check(game, skulk_agent_spawn(game->world, &spawn, &agent));
    return agent;
}

static void start(game *game, skulk_vec at) {
    while (load_next_chunk(game, at)) continue;
    game->explorer = spawn_at(game, at);

    skulk_move follow;
    skulk_move_init(&follow);
    follow.kind = SKULK_MOVE_FOLLOW;
    follow.target = game->explorer;
    for (int i = 0; i < HOUNDS; i++)
        check(game,
              skulk_agent_move(game->world, spawn_at(game, (skulk_vec){at.x - 3 - i, at.y, 0}), &follow));
}

// Returns how far east the explorer has come.
static double play_frame(game *game) {
    skulk_agent_view explorer;
    skulk_agent_view_init(&explorer);
    check(game, skulk_agent_read(game->world, game->explorer, &explorer));

    // One chunk in a frame keeps each frame short.
    load_next_chunk(game, explorer.position);
    skulk_vec ahead = {explorer.position.x + SIDE - 4, explorer.position.y, 0};
    if (!explorer.is_moving) check(game, skulk_agent_set_destination(game->world, game->explorer, ahead));

    check(game, skulk_world_step(game->world, 1.0 / 30));
    while (skulk_world_next_event(game->world)) continue;
    return explorer.position.x;
}

int main(void) {
    game game = {0};
    skulk_level *room = NULL;
    skulk_error error;
    if (skulk_level_create(NULL, &room, &error) ||
        skulk_level_set_bounds(room, (skulk_vec){0, 0, 0}, (skulk_vec){WORLD_WIDTH, WORLD_WIDTH, 0},
                               &error) ||
        skulk_world_create(room, NULL, &game.world, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    skulk_level_destroy(room);
    check(&game, skulk_world_set_piece_source(game.world, give_chunk, &game));

    start(&game, (skulk_vec){1.5 * SIDE, 1.5 * SIDE, 0});
    skulk_bytes save;
    check(&game, skulk_world_save(game.world, &save));
    double east = 0;
    while (east < 6.5 * SIDE && skulk_world_time(game.world) < 600) east = play_frame(&game);
    printf("the explorer has come to chunk %d, and %d chunks have been loaded\n", (int)east / SIDE,
           game.loaded_count);

    // A game would keep `chunks` beside the save, and get the edits' ids back with skulk_world_edit.
    skulk_vec nearest;
    check(&game, skulk_world_load(game.world, save.data, save.size));
    check(&game, skulk_world_snap(game.world, (skulk_vec){east, 1.5 * SIDE, 0}, 0, &nearest));
    printf("back at the start, the cave ends at x = %.0f\n", nearest.x);

    skulk_bytes_free(&save);
    skulk_piece_destroy(game.last_given);
    skulk_world_destroy(game.world);
    return 0;
}
