// Any run of edits, with shapes that slant and lie at any height, among bodies that walk and fly. At its end
// a save is loaded into a second world, which must then answer and play as the first does. That one has come
// to the level by way of another version, and may prepare its paths. Last, the save is damaged.
#include "fuzz/reading.h"

#include <math.h>
#include <skulk/obstacles.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CALLS = 24, MOST_CORNERS = 6, BODIES = 4 };

// Few cells make an input quick, and large ones leave room for the shapes.
enum { GRID_SIDE = 4, PIECE_SIDE = 3, CELL_SIZE = 3 };

typedef struct input {
    const uint8_t *at;
    size_t left;
    skulk_vec corners[MOST_CORNERS];
} input;

static void must(bool holds) {
    if (!holds) abort();
}

static uint8_t next_byte(input *in) {
    if (in->left == 0) return 0;
    in->left--;
    return *in->at++;
}

// Whole numbers make shapes touch in every way, and thirds lie between the points of the lattice.
static double next_coordinate(input *in) {
    uint8_t byte = next_byte(in);
    return byte % 20 - 4 + (byte / 20 < 8 ? 0 : byte / 20 % 3 / 3.0);
}

static double next_height(input *in) {
    static const double heights[] = {SKULK_GROUND, SKULK_GROUND, SKULK_GROUND, 0, 0, 0.5, 3, -2};
    return heights[next_byte(in) % 8];
}

static skulk_vec next_point(input *in) {
    double x = next_coordinate(in);
    double y = next_coordinate(in);
    return (skulk_vec){x, y, next_height(in)};
}

// A box, a ramp, or any outline.
static skulk_shape next_shape(input *in) {
    uint8_t kind = next_byte(in) % 8;
    skulk_vec a = next_point(in);
    skulk_vec b = next_point(in);
    if (kind < 4) b.z = a.z;
    const skulk_vec box[] = {a, {b.x, a.y, b.z}, b, {a.x, b.y, a.z}};
    memcpy(in->corners, box, sizeof box);
    if (kind < 5) return (skulk_shape){in->corners, 4};

    size_t count = 3 + (size_t)(kind - 5);
    for (size_t i = 1; i < count; i++) {
        in->corners[i] = next_point(in);
        in->corners[i].z = a.z;
    }
    return (skulk_shape){in->corners, count};
}

static skulk_link next_link(input *in) {
    skulk_link link;
    skulk_link_init(&link);
    link.from = next_point(in);
    link.to = next_point(in);

    uint8_t traits = next_byte(in);
    link.both_ways = traits & 1;
    link.cost = traits & 2 ? 1 : -1;
    link.name = traits & 4 ? "rope" : NULL;
    link.action = traits & 8 ? "leap" : NULL;
    link.capacity = traits & 16 ? 1 : 0;
    return link;
}

static const char *next_name(input *in) {
    static const char *const names[] = {NULL, "mud", "rope", "gate"};
    return names[next_byte(in) % 4];
}

static double next_cost(input *in) {
    static const double costs[] = {1, 3, 0.5, INFINITY};
    return costs[next_byte(in) % 4];
}

static void add_random_grid(skulk_level *level, size_t side, uint8_t seed) {
    uint8_t cells[GRID_SIDE * GRID_SIDE];
    uint32_t bits = seed;
    for (size_t i = 0; i < side * side; i++) {
        bits = bits * 1664525 + 1013904223;
        cells[i] = bits >> 28 < 11 ? SKULK_CELL_FLOOR : bits >> 28 < 15 ? SKULK_CELL_WALL : SKULK_CELL_PIT;
    }
    must(!skulk_level_add_grid(level, &(skulk_grid){cells, side, side, {0, 0, 0}, CELL_SIZE, CELL_SIZE},
                               NULL));
}

// The level may refuse any of these.
static void add_shapes(skulk_level *level, input *in, uint8_t kinds) {
    if (kinds & 1) skulk_level_add_floor(level, next_shape(in), NULL);
    if (kinds & 2) skulk_level_add_floor(level, next_shape(in), NULL);
    if (kinds & 4) skulk_level_add_wall(level, next_shape(in), NULL);
    if (kinds & 8) skulk_level_add_area(level, "mud", next_shape(in), 2, NULL);
    if (kinds & 16) {
        skulk_link link = next_link(in);
        skulk_level_add_link(level, &link, NULL);
    }
}

static skulk_status add_piece(skulk_world *world, input *in) {
    uint8_t kinds = next_byte(in);
    skulk_level *level;
    must(!skulk_level_create(NULL, &level, NULL));
    if (kinds & 32) add_random_grid(level, PIECE_SIDE, next_byte(in));
    add_shapes(level, in, kinds);

    skulk_piece *piece;
    skulk_status status = skulk_piece_create(level, NULL, &piece, NULL);
    if (status == SKULK_OK) status = skulk_world_add_piece(world, piece, next_point(in), NULL);
    skulk_piece_destroy(piece);
    skulk_level_destroy(level);
    return status;
}

static skulk_status add_obstacle(skulk_world *world, input *in) {
    skulk_obstacle_options options;
    skulk_obstacle_options_init(&options);
    options.cost = next_cost(in);
    return skulk_obstacle_add_with(world, next_shape(in), &options, NULL);
}

static skulk_status change_edit(skulk_world *world, input *in, bool is_removal) {
    skulk_edit edit;
    skulk_edit_kind kind;
    if (skulk_world_edit(world, next_byte(in) % 16, &edit)) return SKULK_OK;
    if (skulk_edit_get_kind(world, edit, &kind))
        return skulk_obstacle_remove(world, (skulk_obstacle){edit.serial, edit.world});

    if (is_removal) return skulk_edit_remove(world, edit);
    if (kind == SKULK_EDIT_PIECE) return skulk_edit_move_piece(world, edit, next_point(in));
    if (kind != SKULK_EDIT_LINK) return skulk_edit_move(world, edit, next_shape(in));

    skulk_vec from = next_point(in);
    return skulk_edit_move_link(world, edit, from, next_point(in));
}

static skulk_status order_body(skulk_world *world, input *in) {
    skulk_agent agent;
    if (skulk_world_agent(world, 1 + next_byte(in) % BODIES, &agent)) return SKULK_OK;
    skulk_agent_set_destination(world, agent, next_point(in));
    must(!skulk_world_step(world, next_byte(in) % 2 ? 0.3 : 0.0002));

    // A load would cancel an action that is open.
    for (const skulk_event *event; (event = skulk_world_next_event(world));)
        if (event->kind == SKULK_EVENT_ACTION) skulk_world_finish(world, event->action, skulk_nil());
    return SKULK_OK;
}

static skulk_status find_path(skulk_world *world, input *in, const skulk_path **out) {
    skulk_path_options options;
    skulk_path_options_init(&options);
    options.radius = next_byte(in) % 3 * 0.3;
    skulk_vec from = next_point(in);
    return skulk_world_path(world, from, next_point(in), &options, out);
}

static skulk_status make_call(skulk_world *world, input *in) {
    const skulk_path *path;
    skulk_link link;
    const char *name;
    switch (next_byte(in) % 13) {
    case 0: return skulk_world_add_floor(world, next_shape(in), NULL);
    case 1: return skulk_world_add_pit(world, next_shape(in), NULL);
    case 2: return add_piece(world, in);
    case 3: return add_obstacle(world, in);
    case 4: return change_edit(world, in, true);
    case 5: return change_edit(world, in, false);
    case 6: return find_path(world, in, &path);
    case 7: link = next_link(in); return skulk_world_add_link(world, &link, NULL);
    case 8: name = next_name(in); return skulk_world_set_cost(world, name, skulk_number(next_byte(in) % 3));
    case 9: {
        name = next_name(in);
        double cost = next_cost(in);
        return skulk_world_add_area(world, name, next_shape(in), cost, NULL);
    }
    case 10: {
        skulk_vec at = next_point(in);
        return skulk_world_set_cell(world, (int32_t)at.x / CELL_SIZE, (int32_t)at.y / CELL_SIZE,
                                    (skulk_cell)(next_byte(in) % 3));
    }
    default: return order_body(world, in);
    }
}

static uint64_t hash_of(skulk_world *world) {
    uint64_t hash;
    must(!skulk_world_hash(world, &hash));
    return hash;
}

static void play(skulk_world *world, input *in) {
    for (int i = 0; i < BODIES; i++) {
        skulk_spawn spawn = {.size = sizeof spawn, .has_body = true};
        skulk_agent agent;
        if (skulk_world_random_point(world, 0, &spawn.at) || skulk_agent_spawn(world, &spawn, &agent))
            continue;
        must(!skulk_agent_set_flying(world, agent, i == 1));
    }

    for (int i = 0; i < MOST_CALLS && in->left > 0; i++) {
        uint64_t before = hash_of(world);
        if (make_call(world, in) != SKULK_OK) must(hash_of(world) == before);
    }
}

// A run depends on an edited level's tables from some step on, and these steps pass that.
static void compare_play(skulk_world *one, skulk_world *other, input in) {
    for (int i = 0; i < 2; i++) {
        skulk_world *worlds[] = {one, other};
        input orders = in;
        for (int k = 0; k < 2; k++) {
            in = orders;
            order_body(worlds[k], &in);
            must(!skulk_world_step(worlds[k], 0.2));
        }
        must(hash_of(one) == hash_of(other));
    }
}

static void compare_paths(skulk_world *one, skulk_world *other, input in) {
    input again = in;
    for (int i = 0; i < 4; i++) {
        const skulk_path *a;
        const skulk_path *b;
        skulk_status status = find_path(one, &in, &a);
        must(status == find_path(other, &again, &b));
        if (status != SKULK_OK) continue;
        must(a->count == b->count && memcmp(a->points, b->points, a->count * sizeof *a->points) == 0);
    }
}

// `plain` gets the same level without its last shapes.
static skulk_level *next_level(input *in, skulk_level **plain) {
    uint8_t seed = next_byte(in);
    uint8_t kinds = next_byte(in);
    skulk_level *level;
    must(!skulk_level_create(NULL, &level, NULL) && !skulk_level_create(NULL, plain, NULL));
    add_random_grid(level, GRID_SIDE, seed);
    add_random_grid(*plain, GRID_SIDE, seed);
    if (!(kinds & 128)) return level;

    input again = *in;
    add_shapes(level, in, kinds);
    add_shapes(*plain, &again, kinds & 3);
    return level;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const input whole = {.at = data, .left = size};
    input in = whole;
    skulk_level *plain;
    skulk_level *level = next_level(&in, &plain);

    skulk_world *world = NULL;
    skulk_world *loaded = NULL;
    if (!skulk_world_create(level, NULL, &world, NULL) && !skulk_world_create(plain, NULL, &loaded, NULL)) {
        must(!skulk_world_set_level(loaded, level));
        play(world, &in);

        skulk_bytes save;
        must(!skulk_world_save(world, &save) && !skulk_world_load(loaded, save.data, save.size));
        if (size % 4 == 0) skulk_world_prepare_paths(loaded, 0.3);
        compare_paths(world, loaded, whole);
        compare_play(world, loaded, whole);
        compare_paths(world, loaded, whole);

        skulk_bytes damaged = fuzz_patch(save, data, size < 6 ? size : 6);
        if (!skulk_world_load(loaded, damaged.data, damaged.size)) must(!skulk_world_step(loaded, 0.1));
        skulk_bytes_free(&damaged);
        skulk_bytes_free(&save);
    }

    skulk_world_destroy(world);
    skulk_world_destroy(loaded);
    skulk_level_destroy(level);
    skulk_level_destroy(plain);
    return 0;
}
