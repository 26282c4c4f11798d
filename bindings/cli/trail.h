// The way that an agent has walked, as SVG polylines. Points that lie on a straight line are left out.
#ifndef SKULK_CLI_TRAIL_H
#define SKULK_CLI_TRAIL_H

#include "base/maths.h"
#include "platform/text.h"

/// The polyline that is being drawn runs through `points`, then `corner`, then `tip`. All are in pixels. A
/// zeroed trail has nothing to draw.
typedef struct trail {
    uint32_t colour;
    text_buffer points;
    vec2 corner; ///< Where the current straight stretch began.
    vec2 tip;    ///< Where it has got to.
} trail;

/// Appends what has not been written yet to `out`, as one polyline. The trail goes on from its tip.
void trail_flush(trail *trail, text_buffer *out);
/// Flushes the trail, and starts it anew at `start`.
void trail_restart(trail *trail, text_buffer *out, vec2 start, uint32_t colour);
/// Extends the trail to `to`. A polyline that has grown long is flushed.
void trail_extend(trail *trail, text_buffer *out, vec2 to);
/// Frees it, and drops what has not been flushed.
void trail_free(trail *trail);

/// Appends `prefix`, and then the point as SVG writes one.
void svg_write_point(text_buffer *out, const char *prefix, vec2 point);

#endif
