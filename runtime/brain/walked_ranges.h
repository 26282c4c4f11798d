// The walked distances that `near` and `sees` by path ask for, with a bound on their work in each step.
//
// The usual case is a horde that waits for a way to one player. So where every way can be walked in both
// directions, and few are in range, the fields spread from those few, and all who ask in a step share them.
// Once a step's work is spent, those who need another field are put off. They come first in the next step.
#ifndef SKULK_BRAIN_WALKED_RANGES_H
#define SKULK_BRAIN_WALKED_RANGES_H

#include "brain/types.h"
#include "mesh/queries.h"

enum { KEPT_FIELDS = 8 };

/// A field that serves all who ask the same, for the rest of its step.
typedef struct kept_field {
    struct distance_field *field; ///< NULL until it is first needed.
    bool is_ready;
    const nav_mesh *mesh; ///< That of the ground, or of the airspace.
    vec3 from;
    double radius, range;
    ARRAY(nav_price) prices;
    /// From `from` to where the field starts. It is infinite if the body fits nowhere near.
    double start_gap;
} kept_field;

/// A simulation's part. A zeroed one is empty.
typedef struct walked_ranges {
    kept_field fields[KEPT_FIELDS];
    uint32_t made_count; ///< In this step.
    uint64_t work;       ///< The same.
    uint64_t level_version;
    bool knows_links, has_one_way_link;

    /// Serials, or 0. Those before the first are put off in this step, and the second was the first to be put
    /// off for want of work.
    uint64_t first_served, first_put_off;
} walked_ranges;

typedef struct walk_question {
    const agent *walker;
    double range;
    const nav_price *prices;
    uint32_t price_count;
    uint32_t goal_count; ///< How many it may ask about.
    bool is_urgent;      ///< It cannot be put off.
} walk_question;

void walked_ranges_begin_step(brain *brain);

/// Measures the walk to `goal`. The distance is infinite if that is out of range, and NaN if the question has
/// been put off. Fails if memory runs out.
skulk_status walked_ranges_measure(brain *brain, const walk_question *question, vec3 goal, double *distance);

/// Forgets all that it knows of the level.
void walked_ranges_leave_nav(brain *brain);
void walked_ranges_free(brain *brain);

#endif
