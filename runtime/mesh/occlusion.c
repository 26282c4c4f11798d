// Picks the occluders of a cell, and tests other obstacles against their sides.
#include "mesh/occlusion.h"

/// Obstacles lie deep at a point that the boxes of so many hold.
enum { DEEP_PILE = 8 };
/// An outline of more points is never an occluder, since each test goes through them all.
enum { MOST_OCCLUDER_POINTS = 64 };
/// Slanted sides that were given as one line may be this many lattice units apart.
#define SLANT_TOLERANCE 1.5

static ipoint corner_of(ibox box, int corner) {
    return (ipoint){corner & 1 ? box.high.x : box.low.x, corner & 2 ? box.high.y : box.low.y};
}

static ibox box_overlap(ibox one, ibox other) {
    return (ibox){{imax(one.low.x, other.low.x), imax(one.low.y, other.low.y)},
                  {imin(one.high.x, other.high.x), imin(one.high.y, other.high.y)}};
}

/// A side of a convex obstacle, which lies on its left.
typedef struct side {
    ipoint from, to;
} side;

static side side_of(const obstacle *convex, uint32_t index) {
    ipoint one = convex->outline.items[index];
    ipoint other = convex->outline.items[index + 1 < convex->outline.count ? index + 1 : 0];
    return convex->convexity == CONVEX_ANTICLOCKWISE ? (side){one, other} : (side){other, one};
}

static bool is_inside_of(side side, ipoint point) {
    double inside = (double)orient(side.from, side.to, point);
    if (inside >= 0) return true;

    bool is_slanted = side.from.x != side.to.x && side.from.y != side.to.y;
    ipoint along = ipoint_sub(side.to, side.from);
    return is_slanted && inside * inside <= SLANT_TOLERANCE * SLANT_TOLERANCE * (double)dot(along, along);
}

/// The corner of a box that is furthest to the right of a side.
static ipoint outermost_corner(side side, ibox box) {
    return (ipoint){side.to.y > side.from.y ? box.high.x : box.low.x,
                    side.to.x > side.from.x ? box.low.y : box.high.y};
}

static bool holds_point(const obstacle *convex, ipoint point) {
    for (uint32_t i = 0; i < convex->outline.count; i++)
        if (!is_inside_of(side_of(convex, i), point)) return false;
    return true;
}

/// The convex obstacle that holds a corner of the box and may cover most of it; or NULL.
static const obstacle *occluder_at(ibox box, ipoint corner, const obstacle *const *obstacles,
                                   uint32_t count) {
    const obstacle *best = NULL;
    int64_t best_area = -1;
    uint32_t depth = 0;
    for (uint32_t i = 0; i < count; i++) {
        const obstacle *obstacle = obstacles[i];
        if (!box_holds(obstacle->box, corner)) continue;
        depth++;
        if (obstacle->convexity == NOT_CONVEX || obstacle->outline.count > MOST_OCCLUDER_POINTS) continue;

        ibox overlap = box_overlap(obstacle->shape.box, box);
        int64_t area = ((int64_t)overlap.high.x - overlap.low.x) * ((int64_t)overlap.high.y - overlap.low.y);
        if (area <= best_area || !holds_point(obstacle, corner)) continue;
        best = obstacle;
        best_area = area;
    }
    return depth >= DEEP_PILE ? best : NULL;
}

static bool is_occluder(const occluders *occluders, const obstacle *obstacle) {
    for (uint32_t i = 0; i < occluders->count; i++)
        if (occluders->items[i] == obstacle) return true;
    return false;
}

occluders occluders_find(ibox box, const obstacle *const *obstacles, uint32_t count) {
    occluders found = {.box = box};
    for (int corner = 0; corner < BOX_CORNERS && count >= DEEP_PILE; corner++) {
        const obstacle *best = occluder_at(box, corner_of(box, corner), obstacles, count);
        if (best && !is_occluder(&found, best)) found.items[found.count++] = best;
    }
    return found;
}

bool box_may_have_occluders(const obstacle_tree *tree, ibox box) {
    for (int corner = 0; corner < BOX_CORNERS && tree->count >= DEEP_PILE; corner++) {
        obstacle_cursor cursor;
        obstacles_in_box(&cursor, tree, (ibox){corner_of(box, corner), corner_of(box, corner)});

        uint32_t depth = 0;
        while (depth < DEEP_PILE && next_obstacle(&cursor)) depth++;
        if (depth == DEEP_PILE) return true;
    }
    return false;
}

/// Whether an obstacle's part of a box, which lies in `part`, is inside a side. It may miss one that is.
static bool part_is_inside_of(side side, const obstacle *obstacle, ibox part) {
    if (is_inside_of(side, outermost_corner(side, part))) return true;

    for (uint32_t i = 0; i < obstacle->outline.count; i++)
        if (!is_inside_of(side, obstacle->outline.items[i])) return false;
    return true;
}

static bool covers(const obstacle *occluder, const obstacle *obstacle, ibox part) {
    if (occluder->shape.role == ROLE_FENCE && obstacle->shape.role != ROLE_FENCE) return false;
    if (occluder->shape.low > obstacle->shape.low || occluder->shape.high < obstacle->shape.high)
        return false;

    for (uint32_t i = 0; i < occluder->outline.count; i++)
        if (!part_is_inside_of(side_of(occluder, i), obstacle, part)) return false;
    return true;
}

bool occluders_hide(const occluders *occluders, const obstacle *obstacle) {
    if (occluders->count == 0 || is_occluder(occluders, obstacle)) return false;
    // One that only comes near may still be needed, to plug a crack.
    if (!boxes_meet(obstacle->shape.box, occluders->box)) return false;

    ibox part = box_overlap(obstacle->shape.box, occluders->box);
    for (uint32_t i = 0; i < occluders->count; i++)
        if (covers(occluders->items[i], obstacle, part)) return true;
    return false;
}
