// Chooses a level's lattice, and puts outlines on it.
#include "geometry/lattice.h"

/// A smaller level is given the lattice of one this wide, so that the scale stays finite.
#define SMALLEST_EXTENT 1e-12
/// Lattice units that are kept free within LATTICE_FLOOR, for rounding and for a border around the floors.
#define SPARE_WIDTH 1024
/// A scaled coordinate up to this size goes to the lattice and back without loss, however far the level is
/// from zero.
#define LARGEST_SCALED_COORDINATE 0x1p48
/// The scale has a factor of five for every so many of its bits, and at most so many of them in all.
enum { BITS_PER_FIVE = 5, MOST_FIVES = 9 };

/// The largest scale up to `most` that is a power of two times a few fives. The fives put decimal fractions
/// on the lattice.
static double round_scale(double most) {
    int bits;
    (void)frexp(most, &bits);

    double scale = 1;
    for (int fives = 0; fives < bits / BITS_PER_FIVE && fives < MOST_FIVES; fives++) scale *= 5;
    while (scale * 2 <= most) scale *= 2;
    while (scale > most) scale /= 2;
    return scale;
}

lattice lattice_fit(vec2 low, vec2 high) {
    double extent = greater(greater(high.x - low.x, high.y - low.y), SMALLEST_EXTENT);
    double furthest = greater(greater(fabs(low.x), fabs(high.x)), greater(fabs(low.y), fabs(high.y)));
    double most_that_fits = (2.0 * LATTICE_FLOOR - SPARE_WIDTH) / extent;
    double most_without_loss = LARGEST_SCALED_COORDINATE / greater(furthest, extent);
    double scale = round_scale(lesser(most_that_fits, most_without_loss));

    // An even origin keeps round numbers even, and so off the odd lines that divide a mesh.
    vec2 centre = vec2_scale(vec2_add(low, high), scale / 2);
    return (lattice){scale, {2 * floor(centre.x / 2), 2 * floor(centre.y / 2)}};
}

int32_t scale_exactly(int32_t length, int64_t part, int64_t whole) {
    if (whole < 0) {
        part = -part;
        whole = -whole;
    }
    ASSERT(whole > 0 && part >= -whole && part <= whole);

    // Floating point gives a quotient that is nearly right. The two products that make its remainder
    // overflow, but their difference is small, so arithmetic that wraps finds it.
    int64_t quotient = (int64_t)((double)length * ((double)part / (double)whole));
    uint64_t wrapped = (uint64_t)(int64_t)length * (uint64_t)part - (uint64_t)quotient * (uint64_t)whole;
    int64_t remainder = wrapped > INT64_MAX ? -(int64_t)(0 - wrapped) : (int64_t)wrapped;

    // Correct the quotient until the remainder is in range, and then round it.
    for (; remainder < 0; remainder += whole) quotient--;
    for (; remainder >= whole; remainder -= whole) quotient++;
    bool rounds_up = remainder >= whole - remainder;
    return (int32_t)(quotient + rounds_up);
}

/// Appends a point, clamped to LATTICE_REACH and rounded, unless it repeats the last one.
static bool add_clamped(const skulk_allocator *memory, vec2 at, ipoint_array *out) {
    vec2 clamped = {clamp(at.x, -LATTICE_REACH, LATTICE_REACH), clamp(at.y, -LATTICE_REACH, LATTICE_REACH)};
    ipoint point = nearest_point(clamped);
    if (out->count > 0 && same_point(out->items[out->count - 1], point)) return true;
    return array_push(memory, out, point);
}

/// How far along an edge it crosses each of the four lines that bound the lattice, in rising order.
typedef struct bound_crossings {
    double fractions[4];
    uint32_t count;
} bound_crossings;

/// Notes where one coordinate passes `bound` on its way from `from` to `to`, if it does.
static void note_crossing(bound_crossings *crossings, double from, double to, double bound) {
    if ((from < bound) == (to < bound)) return;
    double fraction = (bound - from) / (to - from);

    uint32_t slot = crossings->count++;
    for (; slot > 0 && crossings->fractions[slot - 1] > fraction; slot--)
        crossings->fractions[slot] = crossings->fractions[slot - 1];
    crossings->fractions[slot] = fraction;
}

/// Appends the start of an edge, and the points at which it crosses the lattice's bounds. With those,
/// clamping bends the edge only outside the bounds.
static bool add_edge(const skulk_allocator *memory, vec2 from, vec2 to, ipoint_array *out) {
    if (!add_clamped(memory, from, out)) return false;

    bound_crossings crossings = {.count = 0};
    note_crossing(&crossings, from.x, to.x, -LATTICE_REACH);
    note_crossing(&crossings, from.x, to.x, LATTICE_REACH);
    note_crossing(&crossings, from.y, to.y, -LATTICE_REACH);
    note_crossing(&crossings, from.y, to.y, LATTICE_REACH);

    for (uint32_t i = 0; i < crossings.count; i++) {
        vec2 at = vec2_add(from, vec2_scale(vec2_sub(to, from), crossings.fractions[i]));
        if (!add_clamped(memory, at, out)) return false;
    }
    return true;
}

bool lattice_outline(const skulk_allocator *memory, const lattice *lattice, const vec3 *points, size_t count,
                     ipoint_array *out) {
    out->count = 0;
    for (size_t i = 0; i < count; i++) {
        vec2 from = to_lattice(lattice, plan(points[i]));
        vec2 to = to_lattice(lattice, plan(points[(i + 1) % count]));
        if (!add_edge(memory, from, to, out)) return false;
    }

    if (out->count > 1 && same_point(out->items[0], out->items[out->count - 1])) out->count--;
    return true;
}

double outline_area(const ipoint *points, uint32_t count) {
    double area = 0;
    for (uint32_t i = 2; i < count; i++) area += (double)orient(points[0], points[i - 1], points[i]);
    return area;
}

ibox outline_box(const ipoint *points, uint32_t count) {
    ibox box = EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++) box = box_with(box, points[i]);
    return box;
}

convexity outline_convexity(const ipoint *points, uint32_t count) {
    uint32_t left_turns = 0;
    uint32_t right_turns = 0;
    uint32_t local_minima = 0;
    for (uint32_t i = 0; i < count; i++) {
        ipoint before = points[(i + count - 1) % count];
        ipoint at = points[i];
        ipoint after = points[(i + 1) % count];
        left_turns += orient(before, at, after) > 0;
        right_turns += orient(before, at, after) < 0;
        local_minima += point_key(at) < point_key(before) && point_key(at) < point_key(after);
    }

    // A star also turns one way only, but it goes round more than once.
    if (local_minima != 1) return NOT_CONVEX;
    if (left_turns == count) return CONVEX_ANTICLOCKWISE;
    return right_turns == count ? CONVEX_CLOCKWISE : NOT_CONVEX;
}
