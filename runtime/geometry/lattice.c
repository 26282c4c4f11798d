#include "geometry/lattice.h"

lattice lattice_fit(vec2 low, vec2 high) {
    double extent = greater(greater(high.x - low.x, high.y - low.y), 1e-12);
    double furthest = greater(greater(fabs(low.x), fabs(high.x)), greater(fabs(low.y), fabs(high.y)));
    // The second bound lets a point far from zero go to the lattice and back without loss.
    double most = lesser((2.0 * LATTICE_FLOOR - 1024) / extent, 0x1p48 / greater(furthest, extent));
    int bits;
    (void)frexp(most, &bits);
    double scale = 1;
    for (int fives = 0; fives < bits / 5 && fives < 9; fives++) scale *= 5;
    while (scale * 2 <= most) scale *= 2;
    while (scale > most) scale /= 2;
    vec2 middle = vec2_scale(vec2_add(low, high), scale / 2);
    // An even origin keeps round numbers even, and so off the odd lines that divide a mesh.
    return (lattice){scale, {2 * floor(middle.x / 2), 2 * floor(middle.y / 2)}};
}

int32_t scale_exactly(int32_t length, int64_t part, int64_t whole) {
    if (whole < 0) {
        part = -part;
        whole = -whole;
    }
    int64_t guess = (int64_t)((double)length * ((double)part / (double)whole));
    // The products overflow, but their difference is small, so arithmetic that wraps finds it.
    uint64_t wrapped = (uint64_t)(int64_t)length * (uint64_t)part - (uint64_t)guess * (uint64_t)whole;
    int64_t rest = wrapped >> 63 ? -(int64_t)(0 - wrapped) : (int64_t)wrapped;
    for (; rest < 0; rest += whole) guess--;
    for (; rest >= whole; rest -= whole) guess++;
    return (int32_t)(guess + (rest >= whole - rest));
}

static bool add_clamped(const skulk_allocator *memory, vec2 a, ipoint_array *out) {
    ipoint point = nearest_point(
        (vec2){clamp(a.x, -LATTICE_REACH, LATTICE_REACH), clamp(a.y, -LATTICE_REACH, LATTICE_REACH)});
    return (out->count && same_point(out->items[out->count - 1], point)) || array_push(memory, out, point);
}

/// Adds the points at which an edge crosses the lines that bound the lattice, so that clamping bends it only
/// outside them.
static bool add_crossings(const skulk_allocator *memory, vec2 a, vec2 b, ipoint_array *out) {
    double shares[4];
    uint32_t count = 0;
    for (int side = 0; side < 4; side++) {
        double line = side & 1 ? LATTICE_REACH : -LATTICE_REACH;
        double from = side & 2 ? a.y : a.x, to = side & 2 ? b.y : b.x;
        if ((from < line) == (to < line)) continue;
        double share = (line - from) / (to - from);
        uint32_t at = count++;
        for (; at > 0 && shares[at - 1] > share; at--) shares[at] = shares[at - 1];
        shares[at] = share;
    }
    for (uint32_t i = 0; i < count; i++)
        if (!add_clamped(memory, vec2_add(a, vec2_scale(vec2_sub(b, a), shares[i])), out)) return false;
    return true;
}

bool lattice_outline(const skulk_allocator *memory, const lattice *lattice, const vec3 *points, size_t count,
                     ipoint_array *out) {
    out->count = 0;
    for (size_t i = 0; i < count; i++) {
        vec2 a = to_lattice(lattice, plan(points[i])), b = to_lattice(lattice, plan(points[(i + 1) % count]));
        if (!add_clamped(memory, a, out) || !add_crossings(memory, a, b, out)) return false;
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
