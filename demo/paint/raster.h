// Paints a canvas without a GPU. SDL's own software renderer moves each vertex to a whole pixel, which would
// ruin the rims that make shapes smooth.
#ifndef SKULK_DEMO_RASTER_H
#define SKULK_DEMO_RASTER_H

#include "paint/canvas.h"

/// `target` has the format SDL_PIXELFORMAT_RGB888.
void raster_paint(const canvas *paint, SDL_Surface *target);

#endif
