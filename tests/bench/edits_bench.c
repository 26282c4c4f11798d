// Levels that change under 500 walkers: digging, chunks, paths afterwards, and a long walk through a streamed
// world. Times are of the processor, beside Y: DetourCrowd's ordinary step with 1,000 walkers.
//
// Arguments pick among "digging", "orders", "chunks", "paths" and "walk". "Y=MS" saves measuring Y.
#include "bench/maps.h"
#include "support/counting.h"

#include "base/random.h"

#include <math.h>
#include <skulk/agent.h>
#include <skulk/edits.h>
#include <skulk/inspect.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RADIUS 0.4
#define FRAME_SECONDS (1.0 / 60)

enum { WALKERS = 500, CAVE_SIDE = 250, LARGE_CAVE_SIDE = 791, DUG_CELLS = 1000, TRIPS = 1000 };
enum { CHUNK_SIDE = 64, CHUNK_SPAN = 4, CHUNK_CHANGES = 100, STREAMED_WIDTH = 16000 };

static void require(skulk_world *world, skulk_status status) {
    maps_require(status == SKULK_OK, skulk_world_error(world));
}

static int compare_numbers(const void *a, const void *b) {
    double one = *(const double *)a;
    double other = *(const double *)b;
    return (one > other) - (one < other);
}

static double percentile(double *times, size_t count, size_t per_cent) {
    qsort(times, count, sizeof *times, compare_numbers);
    return times[(count - 1) * per_cent / 100];
}

static double milliseconds_since(double start) { return (maps_seconds() - start) * 1e3; }

// The cave

static double noise_at(int x, int y) {
    return (double)(random_mix((uint64_t)x << 32 | (uint32_t)y) % 1000) / 1000;
}

/// About a third is rock, in smooth patches. A tunnel runs through the middle of each row of chunks.
static bool is_rock(int x, int y) {
    enum { GRAIN = 8 };
    double across = (double)(x % GRAIN) / GRAIN;
    double along = (double)(y % GRAIN) / GRAIN;
    int column = x / GRAIN;
    int row = y / GRAIN;
    double near = noise_at(column, row) * (1 - across) + noise_at(column + 1, row) * across;
    double far = noise_at(column, row + 1) * (1 - across) + noise_at(column + 1, row + 1) * across;
    return near * (1 - along) + far * along > 0.58 && abs(y % CHUNK_SIDE - CHUNK_SIDE / 2) > 1;
}

/// The caller frees them.
static uint8_t *cave_cells(int left, int top, int side) {
    uint8_t *cells = malloc((size_t)side * (size_t)side);
    maps_require(cells != NULL, "memory");
    for (int i = 0; i < side * side; i++)
        cells[i] = is_rock(left + i % side, top + i / side) ? SKULK_CELL_WALL : SKULK_CELL_FLOOR;
    return cells;
}

static skulk_level *level_of_cells(const uint8_t *cells, int side) {
    skulk_level *level = NULL;
    skulk_grid grid = {cells, (size_t)side, (size_t)side, {0, 0, 0}, 1, 1};
    maps_require(!skulk_level_create(NULL, &level, NULL) && !skulk_level_add_grid(level, &grid, NULL),
                 "a level");
    return level;
}

// Walkers

typedef struct game {
    skulk_world *world;
    skulk_agent walkers[WALKERS];
    int walker_count;
    random_stream random;
    uint8_t *cells; ///< Of a cave that is one grid.
    int side;
} game;

static skulk_agent spawn_at(game *game, skulk_vec at) {
    skulk_entry radius = {skulk_string("radius"), skulk_number(RADIUS)};
    skulk_spawn spawn = {
        .size = sizeof spawn, .has_body = true, .at = at, .fields = &radius, .field_count = 1};
    skulk_agent *agent = &game->walkers[game->walker_count++];
    require(game->world, skulk_agent_spawn(game->world, &spawn, agent));
    return *agent;
}

static void send_somewhere(game *game, skulk_agent walker) {
    require(game->world, skulk_agent_set_destination(game->world, walker, maps_random_point(game->world, 0)));
}

static void step(game *game) { require(game->world, skulk_world_step(game->world, FRAME_SECONDS)); }

/// Those who have arrived get a new goal.
static void keep_walking(game *game) {
    for (const skulk_event *event; (event = skulk_world_next_event(game->world));)
        if (event->kind == SKULK_EVENT_ARRIVED) send_somewhere(game, event->agent);
}

static void play(game *game, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        step(game);
        keep_walking(game);
    }
}

static void add_walkers(game *game) {
    while (game->walker_count < WALKERS)
        send_somewhere(game, spawn_at(game, maps_random_point(game->world, 0)));
    play(game, 180);
}

static game start_in_cave(int side) {
    game game = {.random = {1}, .cells = cave_cells(0, 0, side), .side = side};
    skulk_level *level = level_of_cells(game.cells, side);
    game.world = maps_world(level, NULL);
    skulk_level_destroy(level);
    require(game.world, skulk_world_prepare_paths(game.world, RADIUS));
    add_walkers(&game);
    return game;
}

static void end_game(game *game) {
    skulk_world_destroy(game->world);
    free(game->cells);
}

// Digging

/// Turns a cell at the face of the rock from the one kind into the other.
static void change_cell(game *game, skulk_cell from, skulk_cell to) {
    int side = game->side;
    for (;;) {
        int x = 1 + (int)(random_bits(&game->random) % (uint64_t)(side - 2));
        int y = 1 + (int)(random_bits(&game->random) % (uint64_t)(side - 2));
        uint8_t *cell = &game->cells[y * side + x];
        if (*cell != from || (cell[-1] != to && cell[1] != to && cell[-side] != to && cell[side] != to))
            continue;

        *cell = (uint8_t)to;
        require(game->world, skulk_world_set_cell(game->world, x, y, to));
        return;
    }
}

/// Plays a frame for each cell, and lowers each of the times to what it took now.
static void dig(game *game, bool changes_cells, double *calls, double *frames) {
    for (int i = 0; i < DUG_CELLS; i++) {
        double start = maps_seconds();
        if (changes_cells && i % 4 == 0) change_cell(game, SKULK_CELL_FLOOR, SKULK_CELL_WALL);
        if (changes_cells && i % 4 != 0) change_cell(game, SKULK_CELL_WALL, SKULK_CELL_FLOOR);
        calls[i] = fmin(calls[i], milliseconds_since(start));

        step(game);
        frames[i] = fmin(frames[i], milliseconds_since(start));
        keep_walking(game);
    }
}

static void go_back(game *game, skulk_bytes save) {
    require(game->world, skulk_world_load(game->world, save.data, save.size));
    free(game->cells);
    game->cells = cave_cells(0, 0, game->side);
    game->random = (random_stream){1};
}

/// Returns the 99th percentile. Runs repeat, so each frame counts with its least time over two.
static double measure_digging(int side, double y_ms) {
    double calls[DUG_CELLS];
    double frames[DUG_CELLS];
    double no_calls[DUG_CELLS];
    double quiet_frames[DUG_CELLS];
    for (int i = 0; i < DUG_CELLS; i++) calls[i] = frames[i] = no_calls[i] = quiet_frames[i] = INFINITY;

    game game = start_in_cave(side);
    skulk_bytes save;
    require(game.world, skulk_world_save(game.world, &save));
    for (int round = 0; round < 2; round++) {
        go_back(&game, save);
        dig(&game, false, no_calls, quiet_frames);
        go_back(&game, save);
        dig(&game, true, calls, frames);
    }
    skulk_bytes_free(&save);
    end_game(&game);

    double high = percentile(frames, DUG_CELLS, 99);
    printf("a cell of %d x %d: the call %.3f ms; with its step %.3f, 99th percentile %.3f (Y / %.1f), worst "
           "%.3f\n",
           side, side, percentile(calls, DUG_CELLS, 50), percentile(frames, DUG_CELLS, 50), high, y_ms / high,
           frames[DUG_CELLS - 1]);
    printf("  the same steps with no digging: %.3f, 99th percentile %.3f\n",
           percentile(quiet_frames, DUG_CELLS, 50), percentile(quiet_frames, DUG_CELLS, 99));
    return high;
}

// Orders

enum { ORDER_FRAMES = 600 };

typedef struct order_case {
    const char *name;
    int frames_before; ///< Between the digging and the orders.
    bool keeps_digging;
} order_case;

static skulk_agent_view view_of(const game *game, skulk_agent walker) {
    skulk_agent_view view = {.size = sizeof view};
    require(game->world, skulk_agent_read(game->world, walker, &view));
    return view;
}

static double route_length(const game *game, skulk_agent walker) {
    const skulk_vec *corners;
    size_t count;
    require(game->world, skulk_inspect_path(game->world, walker, &corners, &count));

    double length = 0;
    skulk_vec from = view_of(game, walker).position;
    for (size_t i = 0; i < count; from = corners[i++])
        length += hypot(corners[i].x - from.x, corners[i].y - from.y);
    return length;
}

/// One that has just stepped round another may be a body's width off its line.
static void judge_routes(const game *game, const skulk_vec *goals) {
    skulk_path_options options = {.size = sizeof options, .radius = RADIUS};
    int shortest_count = 0;
    double routes = 0;
    double paths = 0;
    for (int i = 0; i < WALKERS; i++) {
        skulk_agent_view view = view_of(game, game->walkers[i]);
        const skulk_path *path;
        require(game->world, skulk_world_path(game->world, view.position, goals[i], &options, &path));

        double shortest = view.is_moving ? path->length : 0;
        double length = route_length(game, game->walkers[i]);
        shortest_count += fabs(length - shortest) <= 2 * RADIUS + 0.001 * shortest;
        routes += length;
        paths += shortest;
    }
    printf("%.1f%% (%+.2f%%), ", 100.0 * shortest_count / WALKERS, 100 * (routes / paths - 1));
}

static int count_under_way(const game *game) {
    int count = 0;
    for (int i = 0; i < WALKERS; i++)
        count += !view_of(game, game->walkers[i]).is_moving || route_length(game, game->walkers[i]) > 0;
    return count;
}

/// With `frames`, it lowers each of those times to what that frame took now. Without, it judges the routes,
/// whose queries would spare the steps some building.
static void play_orders(const order_case *what, double *frames) {
    game game = start_in_cave(CAVE_SIDE);
    for (int i = 0; i < DUG_CELLS; i++) change_cell(&game, SKULK_CELL_WALL, SKULK_CELL_FLOOR);
    play(&game, what->frames_before);

    skulk_vec goals[WALKERS];
    for (int i = 0; i < WALKERS; i++) {
        goals[i] = maps_random_point(game.world, 0);
        require(game.world, skulk_agent_stop(game.world, game.walkers[i]));
        require(game.world, skulk_agent_set_destination(game.world, game.walkers[i], goals[i]));
    }

    for (int frame = 0; frame < ORDER_FRAMES; frame++) {
        double start = maps_seconds();
        if (what->keeps_digging) change_cell(&game, SKULK_CELL_WALL, SKULK_CELL_FLOOR);
        step(&game);
        if (frames) frames[frame] = fmin(frames[frame], milliseconds_since(start));
        if (!frames && frame == 59) printf("%.1f%%, ", 100.0 * count_under_way(&game) / WALKERS);
        if (!frames && frame % 300 == 299) judge_routes(&game, goals);
    }
    end_game(&game);
}

static void measure_orders(double y_ms) {
    const order_case cases[] = {{"at once", 0, false},
                                {"after 6 s", 360, false},
                                {"at once, and a cell is dug in every frame", 0, true}};

    printf("all get an order, after %d cells have been dug. Under way after 1 s; on their shortest path "
           "after 5 s "
           "and 10 s, with the routes' excess:\n",
           DUG_CELLS);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        double frames[ORDER_FRAMES];
        for (int frame = 0; frame < ORDER_FRAMES; frame++) frames[frame] = INFINITY;

        printf("  %s: ", cases[i].name);
        play_orders(&cases[i], NULL);
        for (int round = 0; round < 2; round++) play_orders(&cases[i], frames);

        // The first step also takes in all the cells that were dug before it.
        double worst = percentile(frames + 1, ORDER_FRAMES - 1, 100);
        printf("worst frame %.2f ms (%.2f Y)\n", worst, worst / y_ms);
    }
}

// Paths

static void scratch_path(char *out, size_t size, const char *name) {
    (void)snprintf(out, size, "%s/%s", getenv("SKULK_BUILD") ? getenv("SKULK_BUILD") : "build", name);
}

static double time_trips(skulk_world *world, const skulk_vec *ends, double radius) {
    skulk_path_options options = {.size = sizeof options, .radius = radius};
    const skulk_path *path;
    double start = maps_seconds();
    for (size_t i = 0; i < TRIPS; i++)
        require(world, skulk_world_path(world, ends[2 * i], ends[2 * i + 1], &options, &path));
    return milliseconds_since(start) * 1e3 / TRIPS;
}

/// Microseconds for each trip, on the cave as it has been dug.
static double time_detour(const game *game, const skulk_vec *ends) {
    char mesh_path[200];
    char trips_path[200];
    char arguments[512];
    scratch_path(mesh_path, sizeof mesh_path, "cave.mesh");
    scratch_path(trips_path, sizeof trips_path, "cave.paths");
    (void)snprintf(arguments, sizeof arguments, "%s %s", mesh_path, trips_path);

    skulk_level *level = level_of_cells(game->cells, game->side);
    maps_write_mesh(level, mesh_path);
    skulk_level_destroy(level);

    FILE *file = fopen(trips_path, "w");
    maps_require(file != NULL, trips_path);
    for (const skulk_vec *end = ends; end < ends + (size_t)2 * TRIPS; end += 2)
        (void)fprintf(file, "%.9g %.9g %.9g %.9g 1\n", end[0].x, end[0].y, end[1].x, end[1].y);
    maps_require(fclose(file) == 0, trips_path);
    return maps_peer("detour_paths", arguments, "us mean ", 1e6 / TRIPS);
}

static void measure_paths(void) {
    game game = start_in_cave(CAVE_SIDE);
    for (int i = 0; i < DUG_CELLS; i++) change_cell(&game, SKULK_CELL_WALL, SKULK_CELL_FLOOR);
    play(&game, 300);

    static skulk_vec ends[2 * TRIPS];
    for (size_t i = 0; i < 2 * (size_t)TRIPS; i++) ends[i] = maps_random_point(game.world, 0);
    double peer = time_detour(&game, ends);
    printf("paths after %d dug cells and 5 s of play, as many times as fast as Detour at rest (%.1f us):\n",
           DUG_CELLS, peer);

    const double radii[] = {0, RADIUS};
    for (size_t i = 0; i < 2; i++) {
        double first = time_trips(game.world, ends, radii[i]);
        double second = time_trips(game.world, ends, radii[i]);
        double start = maps_seconds();
        require(game.world, skulk_world_prepare_paths(game.world, radii[i]));
        double preparing = milliseconds_since(start);
        printf("  radius %.1f: the first %d %.2f, the next %.2f; after %.0f ms more of prepare_paths %.2f\n",
               radii[i], TRIPS, peer / first, peer / second, preparing,
               peer / time_trips(game.world, ends, radii[i]));
    }
    end_game(&game);
}

// Chunks

static skulk_piece *piece_of_cells(const uint8_t *cells) {
    skulk_level *level = level_of_cells(cells, CHUNK_SIDE);
    skulk_piece *piece = NULL;
    maps_require(skulk_piece_create(level, NULL, &piece, NULL) == SKULK_OK, "a piece");
    skulk_level_destroy(level);
    return piece;
}

/// The milliseconds that it took to prepare a chunk from its cells, and then to add it.
typedef struct chunk_times {
    double preparing, adding;
} chunk_times;

static chunk_times add_chunk(game *game, int x, int y, skulk_edit *out) {
    uint8_t *cells = cave_cells(x * CHUNK_SIDE, y * CHUNK_SIDE, CHUNK_SIDE);
    double start = maps_seconds();
    skulk_piece *piece = piece_of_cells(cells);
    chunk_times times = {.preparing = milliseconds_since(start)};

    start = maps_seconds();
    require(game->world,
            skulk_world_add_piece(game->world, piece, (skulk_vec){x * CHUNK_SIDE, y * CHUNK_SIDE, 0}, out));
    times.adding = milliseconds_since(start);
    skulk_piece_destroy(piece);
    free(cells);
    return times;
}

static game start_streamed(size_t *bytes) {
    skulk_level *room = NULL;
    skulk_vec far = {STREAMED_WIDTH, STREAMED_WIDTH, 0};
    maps_require(!skulk_level_create(NULL, &room, NULL) &&
                     !skulk_level_set_bounds(room, (skulk_vec){0}, far, NULL),
                 "a room");
    game game = {.world = maps_world(room, bytes), .random = {1}};
    skulk_level_destroy(room);
    return game;
}

static double time_recast(int x, int y) {
    char path[200];
    scratch_path(path, sizeof path, "chunk.map");
    FILE *file = fopen(path, "w");
    maps_require(file != NULL, path);
    (void)fprintf(file, "type octile\nheight %d\nwidth %d\nmap", CHUNK_SIDE, CHUNK_SIDE);
    for (int i = 0; i < CHUNK_SIDE * CHUNK_SIDE; i++) {
        if (i % CHUNK_SIDE == 0) (void)fputc('\n', file);
        (void)fputc(is_rock(x * CHUNK_SIDE + i % CHUNK_SIDE, y * CHUNK_SIDE + i / CHUNK_SIDE) ? '@' : '.',
                    file);
    }
    maps_require(fclose(file) == 0, path);

    char arguments[512];
    (void)snprintf(arguments, sizeof arguments, "%s " MAPS "../crowds/AR0011SR-1000.crowd 0.02", path);
    return maps_peer("detour_crowd", arguments, "bake ", 1e3);
}

/// Each chunk comes beside those that the walkers are on, and goes again a few frames later.
static void measure_chunks(double y_ms) {
    game game = start_streamed(NULL);
    for (int i = 0; i < CHUNK_SPAN * CHUNK_SPAN; i++)
        add_chunk(&game, 1 + i % CHUNK_SPAN, 1 + i / CHUNK_SPAN, NULL);
    add_walkers(&game);

    double whole[CHUNK_CHANGES];
    double added[CHUNK_CHANGES];
    double removed[CHUNK_CHANGES];
    for (int i = 0; i < CHUNK_CHANGES; i++) {
        skulk_edit edit;
        chunk_times times = add_chunk(&game, i % 2 ? 0 : CHUNK_SPAN + 1, 1 + i / 2 % CHUNK_SPAN, &edit);
        double start = maps_seconds();
        step(&game);
        added[i] = times.adding + milliseconds_since(start);
        whole[i] = times.preparing + times.adding;
        play(&game, 3);

        start = maps_seconds();
        require(game.world, skulk_edit_remove(game.world, edit));
        step(&game);
        removed[i] = milliseconds_since(start);
        play(&game, 3);
    }
    end_game(&game);

    double adding = percentile(added, CHUNK_CHANGES, 99);
    double removing = percentile(removed, CHUNK_CHANGES, 99);
    printf(
        "a chunk of %d x %d, with its step: added %.2f ms, 99th percentile %.2f (Y / %.1f); removed %.2f and "
        "%.2f (Y / %.1f)\n",
        CHUNK_SIDE, CHUNK_SIDE, percentile(added, CHUNK_CHANGES, 50), adding, y_ms / adding,
        percentile(removed, CHUNK_CHANGES, 50), removing, y_ms / removing);

    double ours = percentile(whole, CHUNK_CHANGES, 50);
    double peer = time_recast(0, 1);
    printf("the same from its cells: %.2f ms; Recast takes %.0f ms, %.0f times as long\n", ours, peer,
           peer / ours);
}

// The walk

/// A walker goes east for an hour, with three by three chunks loaded round it.
static void measure_walk(void) {
    enum { SPAN = 3, QUARTERS = 4, STEPS_PER_QUARTER = 15 * 60 * 20 };
    size_t bytes = 0;
    game game = start_streamed(&bytes);
    skulk_edit edits[SPAN][SPAN];
    for (int i = 0; i < SPAN * SPAN; i++) add_chunk(&game, i / SPAN, i % SPAN, &edits[i / SPAN][i % SPAN]);
    skulk_agent walker = spawn_at(&game, (skulk_vec){1.5 * CHUNK_SIDE, 1.5 * CHUNK_SIDE, 0});
    require(game.world, skulk_agent_set(game.world, walker, "speed", skulk_number(4.3)));

    printf("an hour's walk:");
    int next_column = SPAN;
    for (int frame = 1; frame <= QUARTERS * STEPS_PER_QUARTER; frame++) {
        skulk_agent_view view = {.size = sizeof view};
        require(game.world, skulk_agent_read(game.world, walker, &view));
        if (view.position.x >= (next_column - 1) * CHUNK_SIDE) {
            for (int y = 0; y < SPAN; y++) {
                require(game.world, skulk_edit_remove(game.world, edits[next_column % SPAN][y]));
                add_chunk(&game, next_column, y, &edits[next_column % SPAN][y]);
            }
            next_column++;
        }

        skulk_vec ahead = {view.position.x + CHUNK_SIDE - 4, 1.5 * CHUNK_SIDE, 0};
        if (!view.is_moving) require(game.world, skulk_agent_set_destination(game.world, walker, ahead));
        require(game.world, skulk_world_step(game.world, 0.05));
        while (skulk_world_next_event(game.world)) continue;
        if (frame % STEPS_PER_QUARTER == 0)
            printf(" %.2f MB at %.1f km;", (double)bytes / 1e6, view.position.x / 1e3);
    }
    printf("\n");
    end_game(&game);
}

static bool is_chosen(int argc, char **argv, const char *name) {
    bool names_any = false;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], name) == 0) return true;
        names_any |= strchr(argv[i], '=') == NULL;
    }
    return !names_any;
}

int main(int argc, char **argv) {
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    double y_ms = NAN;
    for (int i = 1; i < argc; i++)
        if (strncmp(argv[i], "Y=", 2) == 0) y_ms = strtod(argv[i] + 2, NULL);
    if (isnan(y_ms)) y_ms = maps_measure_y(2);
    printf("Y is %.2f ms. Times are medians unless they say otherwise.\n", y_ms);

    if (is_chosen(argc, argv, "digging")) {
        double small = measure_digging(CAVE_SIDE, y_ms);
        printf("ten times the area takes %.2f times as long\n",
               measure_digging(LARGE_CAVE_SIDE, y_ms) / small);
    }
    if (is_chosen(argc, argv, "orders")) measure_orders(y_ms);
    if (is_chosen(argc, argv, "chunks")) measure_chunks(y_ms);
    if (is_chosen(argc, argv, "paths")) measure_paths();
    if (is_chosen(argc, argv, "walk")) measure_walk();
    return 0;
}
