// A canvas holds two things: triangles of one hue whose opacity may vary, and sprites, which are pairs of
// triangles that show the atlas unscaled.
#include "paint/raster.h"

/// An edge, as x for each y. Two triangles that share one work it out alike, so no pixel is missed or
/// doubled.
typedef struct edge {
    SDL_FPoint top;
    float x_per_y;
} edge;

/// As fminf and fmaxf, which are calls of the library, and too slow here. NaN gives `low`.
static float within(float x, float low, float high) { return x > low ? (x < high ? x : high) : low; }

/// The first pixel whose centre is at or past `border`.
static int first_pixel(float border, int low, int high) {
    float at = within(border - 0.5F, (float)low, (float)high);
    return (int)at + ((float)(int)at < at);
}

static uint32_t hue_of(const SDL_Vertex *vertex) {
    return (uint32_t)vertex->color.r << 16 | (uint32_t)vertex->color.g << 8 | vertex->color.b;
}

static uint32_t *row_of(SDL_Surface *target, int y) {
    return (uint32_t *)target->pixels + y * (target->pitch / 4);
}

/// `share` is out of 256. Red and blue are mixed in one multiplication.
static uint32_t blend(uint32_t under, uint32_t over, uint32_t share) {
    uint32_t outer = (over & 0xFF00FF) * share + (under & 0xFF00FF) * (256 - share) + 0x800080;
    uint32_t green = (over & 0xFF00) * share + (under & 0xFF00) * (256 - share) + 0x8000;
    return ((outer & 0xFF00FF00) | (green & 0xFF0000)) >> 8;
}

static void paint_sprite(const SDL_Vertex *low, const SDL_Vertex *high, const uint8_t *coverage,
                         SDL_Rect clip, SDL_Surface *target) {
    int left = first_pixel(low->position.x, clip.x, clip.x + clip.w),
        right = first_pixel(high->position.x, clip.x, clip.x + clip.w);
    int top = first_pixel(low->position.y, clip.y, clip.y + clip.h),
        bottom = first_pixel(high->position.y, clip.y, clip.y + clip.h);
    if (left == right || top == bottom) return;
    // Every pixel lies between four texels in the same way. No sprite touches the atlas's border.
    float u = low->tex_coord.x * ATLAS_SIDE + ((float)left - low->position.x);
    float v = low->tex_coord.y * ATLAS_SIDE + ((float)top - low->position.y);
    uint32_t across = (uint32_t)((u - (float)(int)u) * 256), down = (uint32_t)((v - (float)(int)v) * 256);
    uint32_t hue = hue_of(low), opacity = low->color.a * 258U + 1;
    for (int y = top; y < bottom; y++) {
        const uint8_t *texel = coverage + ((int)v + y - top) * ATLAS_SIDE + (int)u;
        uint32_t *row = row_of(target, y);
        for (int x = left; x < right; x++, texel++) {
            uint32_t upper = texel[0] * (256 - across) + texel[1] * across;
            uint32_t lower = texel[ATLAS_SIDE] * (256 - across) + texel[ATLAS_SIDE + 1] * across;
            row[x] =
                blend(row[x], hue, (((upper * (256 - down) + lower * down) >> 16) * opacity + 0x8000) >> 16);
        }
    }
}

static edge edge_between(SDL_FPoint top, SDL_FPoint bottom) {
    return (edge){top, bottom.y > top.y ? (bottom.x - top.x) / (bottom.y - top.y) : 0};
}

static int cross(edge side, float y, SDL_Rect clip) {
    return first_pixel(side.top.x + side.x_per_y * (y - side.top.y), clip.x, clip.x + clip.w);
}

static void order(const SDL_Vertex **upper, const SDL_Vertex **lower) {
    const SDL_Vertex *first = *upper;
    if (first->position.y <= (*lower)->position.y) return;
    *upper = *lower;
    *lower = first;
}

static void paint_triangle(const SDL_Vertex *a, const SDL_Vertex *b, const SDL_Vertex *c, SDL_Rect clip,
                           SDL_Surface *target) {
    order(&a, &b);
    order(&b, &c);
    order(&a, &b);
    SDL_FPoint p = a->position, q = b->position, r = c->position;
    float area = (q.x - p.x) * (r.y - p.y) - (r.x - p.x) * (q.y - p.y);
    int top = first_pixel(p.y, clip.y, clip.y + clip.h), bottom = first_pixel(r.y, clip.y, clip.y + clip.h);
    if (area == 0 || top == bottom) return;

    const edge whole = edge_between(p, r), upper = edge_between(p, q), lower = edge_between(q, r);
    uint32_t hue = hue_of(a);
    bool is_opaque = (a->color.a & b->color.a & c->color.a) == 0xFF;
    float unit = 256.0F / 255, to_b = (float)(b->color.a - a->color.a),
          to_c = (float)(c->color.a - a->color.a);
    float per_x = (to_b * (r.y - p.y) - to_c * (q.y - p.y)) * (unit / area);
    float per_y = (to_c * (q.x - p.x) - to_b * (r.x - p.x)) * (unit / area);
    for (int y = top; y < bottom; y++) {
        float middle = (float)y + 0.5F;
        int one = cross(whole, middle, clip), other = cross(middle < q.y ? upper : lower, middle, clip);
        int from = SDL_min(one, other), to = SDL_max(one, other);
        uint32_t *row = row_of(target, y);
        if (is_opaque && to > from) SDL_memset4(row + from, hue, (size_t)(to - from));
        float share =
            (float)a->color.a * unit + per_y * (middle - p.y) + per_x * ((float)from + 0.5F - p.x) + 0.5F;
        for (int x = from; x < to && !is_opaque; x++)
            row[x] = blend(row[x], hue, (uint32_t)within(share + per_x * (float)(x - from), 0, 256));
    }
}

void raster_paint(const canvas *paint, SDL_Surface *target) {
    const SDL_Rect whole = {0, 0, target->w, target->h};
    for (size_t i = 0; i + 1 < paint->batches.count; i++) {
        const batch *part = &paint->batches.items[i];
        SDL_Rect clip;
        if (!SDL_IntersectRect(&part->clip, &whole, &clip)) continue;
        for (size_t k = part->first_index; k < part[1].first_index;) {
            const SDL_Vertex *vertices = paint->vertices.items + part->first_vertex;
            const int *indices = paint->indices.items + k;
            const SDL_Vertex *a = vertices + indices[0], *b = vertices + indices[1],
                             *c = vertices + indices[2];
            bool is_sprite = a->tex_coord.y != c->tex_coord.y;
            if (is_sprite)
                paint_sprite(a, c, paint->atlas.coverage, clip, target);
            else
                paint_triangle(a, b, c, clip, target);
            k += is_sprite ? 6 : 3;
        }
    }
}
