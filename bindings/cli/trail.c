// Simplifies an agent's way as it is walked, and writes it as polylines.
#include "cli/trail.h"

#include "cli/palette.h"

/// In pixels: a shorter move is not drawn.
#define SHORTEST_MOVE 0.05
/// In pixels: how far a stretch may bend, and still count as straight.
#define STRAIGHT_TOLERANCE 0.5

enum { LONGEST_POLYLINE_BYTES = 4096 };

void svg_write_point(text_buffer *out, const char *prefix, vec2 point) {
    text_format(out, "%s%.2f,%.2f", prefix, point.x, point.y);
}

void trail_flush(trail *trail, text_buffer *out) {
    bool has_stretch = trail->tip.x != trail->corner.x || trail->tip.y != trail->corner.y;
    if (has_stretch || trail->points.length > 0) {
        text_format(out, "<polyline stroke=\"#%06x\" points=\"%s", colour_rgb(trail->colour),
                    text_string(&trail->points));
        svg_write_point(out, "", trail->corner);
        svg_write_point(out, " ", trail->tip);
        text_add(out, "\"/>\n");
    }

    out->failed |= trail->points.failed;
    text_cut(&trail->points, 0);
    trail->corner = trail->tip;
}

void trail_restart(trail *trail, text_buffer *out, vec2 start, uint32_t colour) {
    trail_flush(trail, out);
    trail->colour = colour;
    trail->corner = start;
    trail->tip = start;
}

void trail_extend(trail *trail, text_buffer *out, vec2 to) {
    vec2 stretch = vec2_sub(trail->tip, trail->corner);
    vec2 move = vec2_sub(to, trail->tip);
    double move_length = hypot(move.x, move.y);
    if (move_length < SHORTEST_MOVE) return;

    // The bend is how far the last corner lies from the line that is being walked now.
    double bend = fabs(vec2_cross(stretch, move)) / move_length;
    bool has_turned_back = vec2_dot(stretch, move) < 0;
    if (bend > STRAIGHT_TOLERANCE || has_turned_back) {
        svg_write_point(&trail->points, "", trail->corner);
        text_add(&trail->points, " ");
        trail->corner = trail->tip;
    }

    trail->tip = to;
    if (trail->points.length > LONGEST_POLYLINE_BYTES) trail_flush(trail, out);
}

void trail_free(trail *trail) { text_free(&trail->points); }
