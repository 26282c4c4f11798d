// Turns shapes and texts into triangles.
#include "paint/canvas.h"

#include <math.h>

enum { CORNER_POINTS = 5, MOST_RING_POINTS = 96 };

uint32_t faded(uint32_t colour, float share) {
    return (colour & ~0xFFU) | (uint32_t)((float)(colour & 0xFF) * fminf(fmaxf(share, 0), 1));
}

uint32_t mixed(uint32_t from, uint32_t to, float share) {
    uint32_t out = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        float a = (float)(from >> shift & 0xFF), b = (float)(to >> shift & 0xFF);
        out |= (uint32_t)(a + (b - a) * share + 0.5F) << shift;
    }
    return out;
}

skulk_status canvas_begin(canvas *paint, int pixels_wide, int pixels_high, float scale, skulk_error *error) {
    paint->scale = scale;
    paint->whole = (box){0, 0, (float)pixels_wide / scale, (float)pixels_high / scale};
    paint->vertices.count = paint->indices.count = paint->batches.count = 0;
    canvas_clip(paint, paint->whole);
    return atlas_prepare(&paint->atlas, scale, error);
}

void canvas_end(canvas *paint) { canvas_clip(paint, paint->whole); }

void canvas_free(canvas *paint) {
    atlas_free(&paint->atlas);
    memory_free(NULL, paint->vertices.items);
    memory_free(NULL, paint->indices.items);
    memory_free(NULL, paint->batches.items);
}

/// The nearest edge of a device pixel.
static float snap(const canvas *paint, float at) { return roundf(at * paint->scale) / paint->scale; }

void canvas_clip(canvas *paint, box area) {
    int x = (int)lroundf(area.x * paint->scale), y = (int)lroundf(area.y * paint->scale);
    SDL_Rect clip = {x, y, (int)lroundf((area.x + area.width) * paint->scale) - x,
                     (int)lroundf((area.y + area.height) * paint->scale) - y};
    (void)array_push(NULL, &paint->batches, (batch){clip, paint->vertices.count, paint->indices.count});
}

/// Makes room for a shape, and gives the index of its first vertex; -1 if it cannot.
static int begin_shape(canvas *paint, int vertices, int triangles) {
    size_t all_vertices = paint->vertices.count + (size_t)vertices;
    size_t all_indices = paint->indices.count + 3 * (size_t)triangles;
    bool fits = all_vertices <= paint->vertices.capacity && all_indices <= paint->indices.capacity;
    fits = fits || (array_reserve(NULL, &paint->vertices, all_vertices) &&
                    array_reserve(NULL, &paint->indices, all_indices));
    if (!fits || paint->batches.count == 0) return -1;
    return (int)(paint->vertices.count - paint->batches.items[paint->batches.count - 1].first_vertex);
}

static void add_textured(canvas *paint, float x, float y, uint32_t colour, SDL_FPoint texel) {
    SDL_Color channels = {(Uint8)(colour >> 24), (Uint8)(colour >> 16), (Uint8)(colour >> 8), (Uint8)colour};
    paint->vertices.items[paint->vertices.count++] = (SDL_Vertex){{x, y}, channels, texel};
}

/// `at`, moved `by` device pixels along `way`.
static void add_vertex(canvas *paint, point at, point way, float by, uint32_t colour) {
    add_textured(paint, at.x * paint->scale + way.x * by, at.y * paint->scale + way.y * by, colour,
                 (SDL_FPoint){ATLAS_SOLID, ATLAS_SOLID});
}

static void add_triangle(canvas *paint, int a, int b, int c) {
    int *out = paint->indices.items + paint->indices.count;
    out[0] = a;
    out[1] = b;
    out[2] = c;
    paint->indices.count += 3;
}

static void add_quad(canvas *paint, int a, int b, int c, int d) {
    add_triangle(paint, a, b, c);
    add_triangle(paint, a, c, d);
}

void canvas_triangle(canvas *paint, point a, point b, point c, uint32_t colour) {
    int first = begin_shape(paint, 3, 1);
    if (first < 0) return;
    add_vertex(paint, a, a, 0, colour);
    add_vertex(paint, b, b, 0, colour);
    add_vertex(paint, c, c, 0, colour);
    add_triangle(paint, first, first + 1, first + 2);
}

void canvas_box(canvas *paint, box area, uint32_t colour) {
    point low = {snap(paint, area.x), snap(paint, area.y)};
    point high = {snap(paint, area.x + area.width), snap(paint, area.y + area.height)};
    canvas_triangle(paint, low, (point){high.x, low.y}, high, colour);
    canvas_triangle(paint, low, high, (point){low.x, high.y}, colour);
}

static point normal_of(point from, point to) {
    float x = to.x - from.x, y = to.y - from.y, length = sqrtf(x * x + y * y);
    return length > 0 ? (point){y / length, -x / length} : (point){0, 0};
}

/// The way out at a corner, long enough to keep both edges at their width, within reason.
static point mitre(const point *points, int count, bool is_closed, int index) {
    point before = normal_of(points[(index + count - 1) % count], points[index]);
    point after = normal_of(points[index], points[(index + 1) % count]);
    if (!is_closed && (index == 0 || index == count - 1)) return index == 0 ? after : before;
    point sum = {before.x + after.x, before.y + after.y};
    float agreement = fmaxf(1 + before.x * after.x + before.y * after.y, 0.3F);
    return (point){sum.x / agreement, sum.y / agreement};
}

void canvas_convex(canvas *paint, const point *corners, int count, uint32_t colour) {
    int first = count < 3 ? -1 : begin_shape(paint, 2 * count, 3 * count);
    if (first < 0) return;
    float area = 0;
    for (int i = 2; i < count; i++)
        area += (corners[i - 1].x - corners[0].x) * (corners[i].y - corners[0].y) -
                (corners[i].x - corners[0].x) * (corners[i - 1].y - corners[0].y);
    float out = area > 0 ? 0.5F : -0.5F;
    for (int i = 0; i < count; i++) {
        point way = mitre(corners, count, true, i);
        int here = first + 2 * i, next = first + 2 * ((i + 1) % count);
        add_vertex(paint, corners[i], way, -out, colour);
        add_vertex(paint, corners[i], way, out, faded(colour, 0));
        add_quad(paint, here, next, next + 1, here + 1);
        if (i >= 2) add_triangle(paint, first, here - 2, here);
    }
}

/// A band along the points: solid for `core` device pixels on either side, and faded out at `reach`.
static void add_band(canvas *paint, const point *points, int count, bool is_closed, float core, float reach,
                     uint32_t colour) {
    int across = core > 0 ? 4 : 3, pieces = is_closed ? count : count - 1;
    int first = count < 2 ? -1 : begin_shape(paint, across * count, 2 * (across - 1) * pieces);
    if (first < 0) return;
    for (int i = 0; i < count; i++) {
        point way = mitre(points, count, is_closed, i);
        add_vertex(paint, points[i], way, -reach, colour & ~0xFFU);
        add_vertex(paint, points[i], way, -core, colour);
        if (core > 0) add_vertex(paint, points[i], way, core, colour);
        add_vertex(paint, points[i], way, reach, colour & ~0xFFU);
        int here = first + across * i, next = first + across * ((i + 1) % count);
        for (int k = 0; k < across - 1 && i < pieces; k++)
            add_quad(paint, here + k, next + k, next + k + 1, here + k + 1);
    }
}

void canvas_stroke(canvas *paint, const point *points, int count, bool is_closed, float width,
                   uint32_t colour) {
    float pixels = width * paint->scale, core = fmaxf(pixels - 1, 0) / 2;
    add_band(paint, points, count, is_closed, core, core + 1, faded(colour, pixels));
}

void canvas_line(canvas *paint, point from, point to, float width, uint32_t colour) {
    canvas_stroke(paint, (const point[]){from, to}, 2, false, width, colour);
}

void canvas_glow(canvas *paint, point from, point to, float reach, uint32_t colour) {
    add_band(paint, (const point[]){from, to}, 2, false, 0, reach * paint->scale, colour);
}

static void round_outline(box area, float radius, point out[4 * CORNER_POINTS]) {
    radius = fmaxf(fminf(radius, fminf(area.width, area.height) / 2 - 0.01F), 0.01F);
    for (int corner = 0; corner < 4; corner++) {
        float x = corner == 0 || corner == 3 ? area.x + area.width - radius : area.x + radius;
        float y = corner < 2 ? area.y + area.height - radius : area.y + radius;
        for (int i = 0; i < CORNER_POINTS; i++) {
            float angle = ((float)corner + (float)i / (CORNER_POINTS - 1)) * TURN / 4;
            *out++ = (point){x + radius * cosf(angle), y + radius * sinf(angle)};
        }
    }
}

void canvas_round_box(canvas *paint, box area, float radius, uint32_t fill, uint32_t border) {
    point outline[4 * CORNER_POINTS];
    area = (box){snap(paint, area.x), snap(paint, area.y), snap(paint, area.width), snap(paint, area.height)};
    round_outline(area, radius, outline);
    if (fill & 0xFF) canvas_convex(paint, outline, 4 * CORNER_POINTS, fill);
    if (!(border & 0xFF)) return;
    round_outline(box_inset(area, 0.5F), radius - 0.5F, outline);
    canvas_stroke(paint, outline, 4 * CORNER_POINTS, true, 1, border);
}

/// `x` and `y` are the sprite's top left, in device pixels.
static void add_sprite(canvas *paint, sprite image, float x, float y, uint32_t colour) {
    int first = image.width > 0 ? begin_shape(paint, 4, 2) : -1;
    if (first < 0) return;
    for (int i = 0; i < 4; i++) {
        int right = i == 1 || i == 2 ? image.width : 0, down = i >= 2 ? image.height : 0;
        SDL_FPoint texel = {(float)(image.x + right) / ATLAS_SIDE, (float)(image.y + down) / ATLAS_SIDE};
        add_textured(paint, x + (float)right, y + (float)down, colour, texel);
    }
    add_quad(paint, first, first + 1, first + 2, first + 3);
}

static int circle_outline(const canvas *paint, point centre, float radius, point out[MOST_RING_POINTS]) {
    int count = (int)fminf(10 + 5 * sqrtf(radius * paint->scale), MOST_RING_POINTS);
    for (int i = 0; i < count; i++) {
        float angle = TURN * (float)i / (float)count;
        out[i] = (point){centre.x + radius * cosf(angle), centre.y + radius * sinf(angle)};
    }
    return count;
}

void canvas_disc(canvas *paint, point centre, float radius, uint32_t colour) {
    if (radius * paint->scale > LARGEST_DISC) {
        point outline[MOST_RING_POINTS];
        canvas_convex(paint, outline, circle_outline(paint, centre, radius, outline), colour);
        return;
    }
    sprite image = atlas_disc(&paint->atlas, fmaxf(radius, 0) * paint->scale);
    float half = (float)image.width / 2;
    add_sprite(paint, image, centre.x * paint->scale - half, centre.y * paint->scale - half, colour);
}

void canvas_ring(canvas *paint, point centre, float radius, float width, uint32_t colour) {
    point outline[MOST_RING_POINTS];
    canvas_stroke(paint, outline, circle_outline(paint, centre, radius, outline), true, width, colour);
}

void canvas_arrow(canvas *paint, point tip, point way, float size, uint32_t colour) {
    point back = {tip.x - way.x * size, tip.y - way.y * size},
          side = {way.y * size * 0.55F, -way.x * size * 0.55F};
    const point corners[] = {tip, {back.x + side.x, back.y + side.y}, {back.x - side.x, back.y - side.y}};
    canvas_convex(paint, corners, 3, colour);
}

float canvas_text(canvas *paint, font_kind font, point at, float limit, uint32_t colour, const char *text) {
    sprite image = atlas_text(&paint->atlas, font, text, (int)(limit * paint->scale));
    add_sprite(paint, image, roundf(at.x * paint->scale),
               roundf(at.y * paint->scale - (float)image.height / 2), colour);
    return (float)image.width / paint->scale;
}

float canvas_text_width(canvas *paint, font_kind font, float limit, const char *text) {
    return (float)atlas_text(&paint->atlas, font, text, (int)(limit * paint->scale)).width / paint->scale;
}
