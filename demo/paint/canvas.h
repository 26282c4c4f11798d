// A frame as a few batches of triangles. Shapes get a rim one pixel wide that fades out, so they are smooth
// on any renderer. Sizes are in points: `scale` device pixels each. Colours are 0xRRGGBBAA.
#ifndef SKULK_DEMO_CANVAS_H
#define SKULK_DEMO_CANVAS_H

#include "base/array.h"
#include "base/maths.h"
#include "paint/atlas.h"

#define NO_LIMIT 1e4F
#define TURN ((float)(2 * PI))

typedef struct point {
    float x, y;
} point;

typedef struct box {
    float x, y, width, height;
} box;

typedef struct batch {
    SDL_Rect clip;
    size_t first_vertex, first_index; ///< Indices count from `first_vertex`.
} batch;

/// Where memory runs out, shapes are left out of the frame.
typedef struct canvas {
    atlas atlas;
    float scale;
    box whole;
    ARRAY(SDL_Vertex) vertices;
    ARRAY(int) indices;
    ARRAY(batch) batches; ///< Each ends where the next begins; canvas_end adds an empty last one.
} canvas;

static inline bool box_holds(box area, point at) {
    return at.x >= area.x && at.y >= area.y && at.x < area.x + area.width && at.y < area.y + area.height;
}

static inline bool boxes_overlap(box a, box b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

static inline box box_inset(box area, float by) {
    return (box){area.x + by, area.y + by, area.width - 2 * by, area.height - 2 * by};
}

static inline point box_centre(box area) {
    return (point){area.x + area.width / 2, area.y + area.height / 2};
}

/// The colour with its opacity multiplied by `share`.
uint32_t faded(uint32_t colour, float share);
/// `share` of the way from one colour to the other.
uint32_t mixed(uint32_t from, uint32_t to, float share);

skulk_status canvas_begin(canvas *paint, int pixels_wide, int pixels_high, float scale, skulk_error *error);
void canvas_end(canvas *paint);
void canvas_free(canvas *paint);
/// Starts a new batch.
void canvas_clip(canvas *paint, box area);

/// These two have hard edges, so that neighbours join without a seam.
void canvas_triangle(canvas *paint, point a, point b, point c, uint32_t colour);
void canvas_box(canvas *paint, box area, uint32_t colour);

void canvas_convex(canvas *paint, const point *corners, int count, uint32_t colour);
void canvas_round_box(canvas *paint, box area, float radius, uint32_t fill, uint32_t border);
void canvas_disc(canvas *paint, point centre, float radius, uint32_t colour);
void canvas_stroke(canvas *paint, const point *points, int count, bool is_closed, float width,
                   uint32_t colour);
void canvas_line(canvas *paint, point from, point to, float width, uint32_t colour);
/// A line that fades out over `reach` on either side.
void canvas_glow(canvas *paint, point from, point to, float reach, uint32_t colour);
void canvas_ring(canvas *paint, point centre, float radius, float width, uint32_t colour);
/// An arrow's head with its tip at `tip`, pointing along the unit vector `way`.
void canvas_arrow(canvas *paint, point tip, point way, float size, uint32_t colour);

/// Draws one line that starts at `at.x` and is centred on `at.y`. Returns its width, at most `limit`.
float canvas_text(canvas *paint, font_kind font, point at, float limit, uint32_t colour, const char *text);
float canvas_text_width(canvas *paint, font_kind font, float limit, const char *text);

#endif
