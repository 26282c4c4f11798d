// The likeliest mistake is tried first: the wrong axis, then the wrong units, low ceilings, and steep ground.
#include "levels/solid/advice.h"

#include "base/memory.h"

// A larger scene would take too long to bake several times over.
enum { MOST_CELLS_ACROSS = 2048 };

// A small scene is tried with at least this many cells across.
enum { FEWEST_CELLS_ACROSS = 40 };

// How often `cell_size` is divided by ten, and how often `agent_height` is halved.
enum { MOST_FINER_CELLS = 6, MOST_SHORTER_AGENTS = 2 };

// The scene that has no floor, and the advice so far. Each `try_` function below changes the options in one
// way. If that finds a floor, it says so in the advice, and returns true.
typedef struct adviser {
    const skulk_read_options *options;
    double size;
    floor_test *finds_floor;
    const void *user;

    double finest_cell; // The smallest `cell_size` that has been tried.
    phrase advice;
} adviser;

static bool try_other_axis(adviser *adviser) {
    skulk_read_options other = *adviser->options;
    other.up = other.up == SKULK_UP_Y ? SKULK_UP_Z : SKULK_UP_Y;
    if (other.has_clip || !adviser->finds_floor(adviser->user, &other)) return false;

    phrase_add(&adviser->advice, "; up = \"%c\" would find some", other.up == SKULK_UP_Y ? 'y' : 'z');
    return true;
}

static bool try_finer_cells(adviser *adviser) {
    skulk_read_options other = *adviser->options;
    for (int i = 0; i < MOST_FINER_CELLS && adviser->size < FEWEST_CELLS_ACROSS * other.cell_size; i++) {
        other.cell_size /= 10;
        adviser->finest_cell = other.cell_size;
        if (!adviser->finds_floor(adviser->user, &other)) continue;

        phrase_add(&adviser->advice, "; cell_size = %s would find some", DECIMAL(other.cell_size));
        return true;
    }
    return false;
}

static bool try_shorter_agents(adviser *adviser) {
    skulk_read_options other = *adviser->options;
    for (int i = 0; i < MOST_SHORTER_AGENTS; i++) {
        other.agent_height /= 2;
        if (!adviser->finds_floor(adviser->user, &other)) continue;

        phrase_add(&adviser->advice, "; agent_height = %s would find some", DECIMAL(other.agent_height));
        return true;
    }
    return false;
}

static bool try_steeper_slopes(adviser *adviser) {
    static const double slopes[] = {60, 75};
    skulk_read_options other = *adviser->options;
    for (size_t i = 0; i < COUNT_OF(slopes); i++) {
        other.max_slope = slopes[i];
        if (other.max_slope <= adviser->options->max_slope) continue;
        if (!adviser->finds_floor(adviser->user, &other)) continue;

        phrase_add(&adviser->advice, "; max_slope = %s would find some", DECIMAL(other.max_slope));
        return true;
    }
    return false;
}

// A model in larger units needs all three lengths scaled.
static bool try_other_units(adviser *adviser) {
    skulk_read_options other = *adviser->options;
    if (adviser->finest_cell >= other.cell_size) return false;

    double scale = adviser->finest_cell / other.cell_size;
    other.cell_size = adviser->finest_cell;
    other.agent_height *= scale;
    other.max_climb *= scale;
    if (!adviser->finds_floor(adviser->user, &other)) return false;

    phrase_add(&adviser->advice, "; cell_size = %s, agent_height = %s and max_climb = %s would find some",
               DECIMAL(other.cell_size), DECIMAL(other.agent_height), DECIMAL(other.max_climb));
    return true;
}

phrase advise_on_floor(const skulk_read_options *options, double size, floor_test *finds_floor,
                       const void *user) {
    static bool (*const attempts[])(adviser *) = {try_other_axis, try_finer_cells, try_shorter_agents,
                                                  try_steeper_slopes, try_other_units};
    if (size > MOST_CELLS_ACROSS * options->cell_size) return (phrase){0};

    adviser adviser = {options, size, finds_floor, user, .finest_cell = options->cell_size};
    for (size_t i = 0; i < COUNT_OF(attempts); i++)
        if (attempts[i](&adviser)) break;
    return adviser.advice;
}
