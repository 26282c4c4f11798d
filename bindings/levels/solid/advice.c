// The likeliest mistake is tried first: the wrong axis, then the wrong units, low ceilings, and steep ground.
#include "levels/solid/advice.h"

#include "base/memory.h"

// A larger scene would take too long to bake several times over.
enum { MOST_CELLS_ACROSS = 2048 };

// A small scene is tried with at least this many cells across.
enum { FEWEST_CELLS_ACROSS = 40, MOST_TENTHS = 6 };

phrase advise_on_floor(const skulk_read_options *options, double size, floor_test *finds_floor,
                       const void *user) {
    phrase advice = {0};
    if (size > MOST_CELLS_ACROSS * options->cell_size) return advice;

    skulk_read_options other = *options;
    other.up = options->up == SKULK_UP_Y ? SKULK_UP_Z : SKULK_UP_Y;
    bool other_axis_finds_floor = !options->has_clip && finds_floor(user, &other);
    if (other_axis_finds_floor) {
        phrase_add(&advice, "; up = \"%c\" would find some", other.up == SKULK_UP_Y ? 'y' : 'z');
        return advice;
    }

    other = *options;
    for (int tenths = 0; tenths < MOST_TENTHS && size < FEWEST_CELLS_ACROSS * other.cell_size; tenths++) {
        other.cell_size /= 10;
        if (!finds_floor(user, &other)) continue;
        phrase_add(&advice, "; cell_size = %s would find some", DECIMAL(other.cell_size));
        return advice;
    }

    double finest_cell = other.cell_size;
    other = *options;
    for (int halves = 0; halves < 2; halves++) {
        other.agent_height /= 2;
        if (!finds_floor(user, &other)) continue;
        phrase_add(&advice, "; agent_height = %s would find some", DECIMAL(other.agent_height));
        return advice;
    }

    static const double slopes[] = {60, 75};
    other = *options;
    for (size_t i = 0; i < COUNT_OF(slopes); i++) {
        other.max_slope = slopes[i];
        if (other.max_slope <= options->max_slope || !finds_floor(user, &other)) continue;
        phrase_add(&advice, "; max_slope = %s would find some", DECIMAL(other.max_slope));
        return advice;
    }

    // A model in larger units needs all three lengths scaled.
    other = *options;
    other.cell_size = finest_cell;
    other.agent_height *= finest_cell / options->cell_size;
    other.max_climb *= finest_cell / options->cell_size;
    if (finest_cell < options->cell_size && finds_floor(user, &other))
        phrase_add(&advice, "; cell_size = %s, agent_height = %s and max_climb = %s would find some",
                   DECIMAL(other.cell_size), DECIMAL(other.agent_height), DECIMAL(other.max_climb));
    return advice;
}
