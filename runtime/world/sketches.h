// What scripts and hosts have drawn, until it runs out. It is no part of the simulation.
#ifndef SKULK_WORLD_SKETCHES_H
#define SKULK_WORLD_SKETCHES_H

#include "base/array.h"

#include <skulk/debug.h>
#include <skulk/draw.h>

enum { MOST_SKETCH_STROKES = 4096, SKETCH_TEXT_SIZE = 64 };

/// A line or a text. Its points are in the level's axes.
typedef struct sketch_stroke {
    skulk_agent agent;
    skulk_vec ends[2];
    double seconds_left;
    uint32_t colour;
    bool follows_agent;          ///< It is a text that stands wherever its agent does.
    char text[SKETCH_TEXT_SIZE]; ///< Empty for a line.
} sketch_stroke;

/// The oldest comes first. A zeroed one is empty.
typedef ARRAY(sketch_stroke) sketch_list;

/// A step of `dt` begins: drops the strokes that have run out.
void sketches_age(sketch_list *sketches, double dt);

/// Gives the strokes that `options` ask for to their `line`.
void sketches_draw(skulk_world *world, const skulk_draw_options *options);

#endif
