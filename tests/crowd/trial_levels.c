// Generates the levels and the bodies of trials. Most levels are drawn on a grid whose cells are a little
// wider than the widest body, so that a passage of one cell is a single lane for it.
#include "trial.h"

#include "support/crowds.h"

#include <math.h>
#include <string.h>

enum { SIDE = 24, MOST_PLACES = 2 * SIDE * SIDE };

typedef struct generator {
    trial *trial;
    uint64_t random;
    double widest_radius;
    double cell;  ///< The width of a cell.
    double slope; ///< How much the floor rises for each unit along x.
    double angle; ///< By which the whole level is turned.
    bool is_floor[SIDE][SIDE];
    skulk_vec places[MOST_PLACES]; ///< Where a body may start or end.
    int place_count;
} generator;

const char *trial_kind_name(trial_kind kind) {
    static const char *const names[TRIAL_KINDS] = {"maze",  "cave",   "rooms",  "dead-ends",
                                                   "slope", "spiral", "storeys"};
    return names[kind];
}

static double between(generator *generator, double low, double high) {
    return low + (high - low) * crowd_random(&generator->random);
}

static int below(generator *generator, int limit) { return (int)between(generator, 0, limit); }

/// The point of the level at these numbers of cells.
static skulk_vec point_at(const generator *generator, double column, double row, double height) {
    double x = column * generator->cell;
    double y = row * generator->cell;
    double cosine = cos(generator->angle);
    double sine = sin(generator->angle);
    return (skulk_vec){x * cosine - y * sine, x * sine + y * cosine, height + generator->slope * x};
}

static void add_floor(generator *generator, trial_floor floor) {
    trial *trial = generator->trial;
    if (trial->floor_count < TRIAL_MOST_FLOORS) trial->floors[trial->floor_count++] = floor;
}

/// Adds a box of cells, whose height goes from `left` to `right`. It is a hair larger than they are, so that
/// rounding leaves no crack between boxes.
static void add_box(generator *generator, double x0, double y0, double x1, double y1, double left,
                    double right) {
    const double hair = 0.001;
    add_floor(generator, (trial_floor){{point_at(generator, x0 - hair, y0 - hair, left),
                                        point_at(generator, x1 + hair, y0 - hair, right),
                                        point_at(generator, x1 + hair, y1 + hair, right),
                                        point_at(generator, x0 - hair, y1 + hair, left)},
                                       4});
}

/// Turns the grid into floors at one height, and clears it.
static void add_grid(generator *generator, double height) {
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0, start = 0; x < SIDE; x++) {
            if (!generator->is_floor[y][x]) {
                start = x + 1;
                continue;
            }
            generator->places[generator->place_count++] = point_at(generator, x + 0.5, y + 0.5, height);
            if (x + 1 == SIDE || !generator->is_floor[y][x + 1])
                add_box(generator, start, y, x + 1, y + 1, height, height);
        }
    }
    memset(generator->is_floor, 0, sizeof generator->is_floor);
}

/// Makes floor of the cells between two corners, both included.
static void dig(generator *generator, int x0, int y0, int x1, int y1) {
    for (int y = y0 < y1 ? y0 : y1; y <= (y0 < y1 ? y1 : y0); y++)
        for (int x = x0 < x1 ? x0 : x1; x <= (x0 < x1 ? x1 : x0); x++) generator->is_floor[y][x] = true;
}

static const int STEPS[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

/// Digs passages between junctions three cells apart. Each that is dug already is joined with `loop_chance`.
static void dig_maze(generator *generator, int x, int y, int side, double loop_chance) {
    generator->is_floor[y][x] = true;
    for (int first = below(generator, 4), i = first; i < first + 4; i++) {
        int to_x = x + 3 * STEPS[i % 4][0];
        int to_y = y + 3 * STEPS[i % 4][1];
        if (to_x < 0 || to_y < 0 || to_x >= side || to_y >= side) continue;

        bool is_dug = generator->is_floor[to_y][to_x];
        if (is_dug && between(generator, 0, 1) >= loop_chance) continue;
        dig(generator, x, y, to_x, to_y);
        if (!is_dug) dig_maze(generator, to_x, to_y, side, loop_chance);
    }
}

/// A maze that is one winding passage would have no room to pass, so each gets a junction in its middle.
static void make_maze(generator *generator) {
    dig_maze(generator, 0, 0, 13 + 3 * below(generator, 2), between(generator, 0, 0.2));
    dig(generator, 3, 6, 9, 6);
    dig(generator, 6, 3, 6, 9);
    add_grid(generator, 0);
}

/// A drunkard's walk, which now and then hollows out a chamber.
static void make_cave(generator *generator) {
    int x = SIDE / 2;
    int y = SIDE / 2;
    dig(generator, x - 1, y - 1, x + 2, y + 2);
    for (int leg = 0; leg < 70; leg++) {
        const int *step = STEPS[below(generator, 4)];
        int length = 1 + below(generator, 4);
        int to_x = (int)fmin(fmax(x + length * step[0], 1), SIDE - 2);
        int to_y = (int)fmin(fmax(y + length * step[1], 1), SIDE - 2);
        dig(generator, x, y, to_x, to_y);
        x = to_x;
        y = to_y;
        if (below(generator, 12) == 0) dig(generator, x - 1, y - 1, x + 1, y + 1);
    }
    add_grid(generator, 0);
}

/// Four rooms in a square that is 18 cells wide. Three or four of the walls between them have a door.
static void dig_rooms(generator *generator) {
    const int side = 18;
    int room = 6 + below(generator, 3);
    int far = side - room;
    int without_door = below(generator, 6);
    for (int i = 0; i < 4; i++) {
        int x = i % 2 * far;
        int y = i / 2 * far;
        dig(generator, x, y, x + room - 1, y + room - 1);
        if (i == without_door) continue;

        int width = 1 + below(generator, 2);
        int door = i % 2 * far + below(generator, room - width + 1);
        if (i < 2)
            dig(generator, room, door, far, door + width - 1);
        else
            dig(generator, door, room, door + width - 1, far);
    }
}

static void make_dead_ends(generator *generator) {
    dig(generator, 9, 9, 14, 14);
    for (int i = 0; i < 4; i++) {
        int along = 9 + below(generator, 6);
        int end = i < 2 ? 8 - below(generator, 8) : 15 + below(generator, 8);
        if (i % 2)
            dig(generator, along, 12, along, end);
        else
            dig(generator, 12, along, end, along);
    }
    add_grid(generator, 0);
}

static void make_spiral(generator *generator) {
    int per_turn = 12 + 4 * below(generator, 3);
    double inner = between(generator, 2, 8);
    double width = between(generator, 2.3, 4);
    double rise = (3 + 5 * generator->widest_radius) / per_turn;

    for (int step = 0; step < 2 * per_turn; step++) {
        skulk_vec corners[4];
        for (int i = 0; i < 4; i++) {
            int at = step + i / 2;
            double angle = 2 * acos(-1) * at / per_turn;
            double radius = i == 1 || i == 2 ? inner + width : inner;
            corners[i] = point_at(generator, radius * cos(angle), radius * sin(angle), rise * at);
        }
        add_floor(generator, (trial_floor){{corners[0], corners[1], corners[2]}, 3});
        add_floor(generator, (trial_floor){{corners[0], corners[2], corners[3]}, 3});

        skulk_vec middle = {0, 0, 0};
        for (int i = 0; i < 4; i++)
            middle = (skulk_vec){middle.x + corners[i].x / 4, middle.y + corners[i].y / 4,
                                 middle.z + corners[i].z / 4};
        generator->places[generator->place_count++] = middle;
    }
}

static void make_storeys(generator *generator) {
    double height = 3 + 5 * generator->widest_radius;
    for (int storey = 0; storey < 2; storey++) {
        dig_rooms(generator);
        add_grid(generator, storey * height);
    }

    // The ramp goes out from the lower floor, turns on a landing, and comes back to the upper one.
    double width = 1 + below(generator, 2);
    add_box(generator, 18, 0, 24, width, 0, height / 2);
    add_box(generator, 24, 0, 26, 3 + width, height / 2, height / 2);
    add_box(generator, 18, 3, 24, 3 + width, height, height / 2);

    trial *trial = generator->trial;
    trial->link_count = below(generator, 3);
    for (int i = 0; i < trial->link_count; i++)
        trial->links[i] = (trial_link){point_at(generator, 2.5 + 12 * i, 15.5, 0),
                                       point_at(generator, 2.5 + 13 * i, 15.5, height)};
}

/// Takes a random place out of the first `*count`, so that it is not drawn again.
static skulk_vec draw_place(generator *generator, int *count) {
    int index = below(generator, (*count)--);
    skulk_vec place = generator->places[index];
    generator->places[index] = generator->places[*count];
    generator->places[*count] = place;
    return place;
}

static void add_bodies(generator *generator) {
    static const int most_bodies[TRIAL_KINDS] = {12, 24, 40, 10, 30, 12, 30};
    trial *trial = generator->trial;
    trial->body_count = 3 + below(generator, most_bodies[trial->kind] - 2);
    bool mixes_radii = below(generator, 2);
    bool mixes_speeds = below(generator, 3);
    bool mixes_priorities = below(generator, 2);
    double usual_speed = between(generator, 2, 6);

    int unused = generator->place_count;
    for (int i = 0; i < trial->body_count; i++) {
        trial_body *body = &trial->bodies[i];
        body->from = draw_place(generator, &unused);
        body->stands = i > 0 && below(generator, 7) == 0;
        body->speed = mixes_speeds ? between(generator, 1, 12) : usual_speed;
        body->priority = mixes_priorities ? below(generator, 3) : 0;

        // A few sizes, and not a size for each, keep the meshes that the judge needs few.
        double share = mixes_radii ? below(generator, 4) / 3.0 : 1;
        body->radius = 0.3 + share * (generator->widest_radius - 0.3);
    }

    unused = generator->place_count;
    for (int i = 0; i < trial->body_count; i++) trial->bodies[i].to = draw_place(generator, &unused);
}

void trial_generate(trial *trial, trial_kind kind, uint64_t seed) {
    static const double rates[] = {20, 60, 30, 60, 20, 60, 120, 240};
    *trial = (struct trial){.kind = kind, .seed = seed};
    generator generator = {.trial = trial, .random = seed * TRIAL_KINDS + kind};

    trial->steps_per_second = rates[below(&generator, 8)];
    trial->arrivals_leave = below(&generator, 2);
    generator.widest_radius = 0.3 + 1.7 * pow(between(&generator, 0, 1), 2);
    generator.cell = generator.widest_radius * between(&generator, 2.1, 3.2);
    if (below(&generator, 2)) generator.angle = between(&generator, 0, 1.5);
    if (kind == TRIAL_SLOPE) generator.slope = between(&generator, 0.2, 0.9);

    switch (kind) {
    case TRIAL_MAZE: make_maze(&generator); break;
    case TRIAL_CAVE: make_cave(&generator); break;
    case TRIAL_DEAD_ENDS: make_dead_ends(&generator); break;
    case TRIAL_SPIRAL: make_spiral(&generator); break;
    case TRIAL_STOREYS: make_storeys(&generator); break;
    default: dig_rooms(&generator); add_grid(&generator, 0);
    }
    add_bodies(&generator);
}
