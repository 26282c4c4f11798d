#include "planner/repair.h"

#include "planner/work.h"

/// A leg counts as touched within this many radii of an obstacle's box, which covers the polygons round its
/// corners.
static const double TOUCHING_RADII = 1.05;

/// A stretch's ends may move by this share of the radius, to where the disc fits.
static const double MOST_SHIFT = 0.02;

bool repair_may_serve(const plan_query *query, const nav_path *bare, const level_snapshot *snapshot) {
    if (!query->is_for_body || query->price_count > 0 || query->disc_count > 0) return false;
    if (query->may_break || bare->corners.count < 2) return false;

    // Whether it has a carved mesh depends on a snapshot's history, so that must not decide.
    if (snapshot_obstacles(snapshot)->count == 0) return false;

    // A cost below zero is the level's own.
    for (uint32_t name = 0; name < snapshot->name_costs.count; name++)
        if (snapshot->name_costs.items[name] >= 0) return false;

    // A stretch is taken to have cost its length, and an obstacle may move the end of a link.
    if (fabs(bare->cost - bare->length) > (NEAR_ENOUGH_TO_SHORTEST - 1) * bare->length / 2) return false;
    for (uint32_t i = 0; i < bare->corners.count; i++)
        if (bare->corners.items[i].link != NONE) return false;
    return true;
}

bool repair_start(path_repair *repair, const skulk_allocator *memory, const plan_query *query) {
    repair->corner = 0;
    repair->stretch = *query;
    repair->stretch.must_reach = true;

    nav_path *mended = &repair->mended;
    mended->corners.count = 0;
    mended->cost = repair->bare.cost;
    mended->complete = repair->bare.complete;
    return array_push(memory, &mended->corners, repair->bare.corners.items[0]);
}

/// Whether a leg's line passes through a box that its own box meets.
static bool line_meets_box(vec2 from, vec2 to, ibox box) {
    vec2 leg = vec2_sub(to, from);
    vec2 half = vec2_scale(vec2_sub(ipoint_to_vec2(box.high), ipoint_to_vec2(box.low)), 0.5);
    vec2 middle = vec2_sub(vec2_add(ipoint_to_vec2(box.low), half), from);
    return fabs(vec2_cross(leg, middle)) <= fabs(leg.x) * half.y + fabs(leg.y) * half.x;
}

/// Whether an obstacle may touch the leg that starts at a corner of the bare path.
static bool is_touched(const path_repair *repair, const level_snapshot *snapshot, uint32_t corner,
                       uint64_t *work) {
    const lattice *lattice = &snapshot->mesh.level->lattice;
    ipoint from = snap_to_lattice(lattice, plan(repair->bare.corners.items[corner].at));
    ipoint to = snap_to_lattice(lattice, plan(repair->bare.corners.items[corner + 1].at));
    int32_t margin =
        (int32_t)lesser(TOUCHING_RADII * repair->stretch.radius * lattice->scale + ROUNDING, LATTICE_REACH);

    obstacle_cursor cursor;
    obstacles_in_box(&cursor, &snapshot->carved->tree, box_grown(box_around(from, to), margin));
    const obstacle *found = next_obstacle(&cursor);
    while (found && !line_meets_box(ipoint_to_vec2(from), ipoint_to_vec2(to), box_grown(found->box, margin)))
        found = next_obstacle(&cursor);

    *work += WORK_PER_TANGENT + WORK_PER_NEAR_POINT * (uint64_t)cursor.visited;
    return found != NULL;
}

static double length_of_leg(const path_repair *repair, uint32_t corner) {
    const nav_corner *corners = repair->bare.corners.items;
    return vec2_distance(plan(corners[corner].at), plan(corners[corner + 1].at));
}

/// Whether the leg that starts at a corner is a side of the polygon round a wall's corner.
static bool is_part_of_bend(const path_repair *repair, uint32_t corner) {
    return length_of_leg(repair, corner) < repair->stretch.radius;
}

repair_status repair_continue(path_repair *repair, const skulk_allocator *memory,
                              const level_snapshot *snapshot, uint64_t *work) {
    const nav_corner *corners = repair->bare.corners.items;
    uint32_t last = repair->bare.corners.count - 1;

    uint32_t touched = repair->corner;
    while (touched < last && !is_touched(repair, snapshot, touched, work)) touched++;

    // A stretch takes in the bends at both its ends, since the new way may leave and meet them elsewhere.
    uint32_t start = touched;
    while (touched < last && start > repair->corner && is_part_of_bend(repair, start - 1)) start--;
    while (repair->corner < start)
        if (!array_push(memory, &repair->mended.corners, corners[++repair->corner])) return REPAIR_NO_MEMORY;
    if (touched == last) return REPAIR_DONE;

    uint32_t end = touched + 1;
    while (end < last && (is_part_of_bend(repair, end) || is_touched(repair, snapshot, end, work))) end++;

    repair->stretch.from = corners[start].at;
    repair->stretch.to = corners[end].at;
    repair->stretch_end = end;
    return REPAIR_NEEDS_STRETCH;
}

bool repair_accepts(const path_repair *repair, const nav_path *answer) {
    if (!answer->complete) return false;

    const plan_query *stretch = &repair->stretch;
    double start_shift = vec2_distance(plan(answer->corners.items[0].at), plan(stretch->from));
    double end_shift =
        vec2_distance(plan(answer->corners.items[answer->corners.count - 1].at), plan(stretch->to));
    return greater(start_shift, end_shift) <= MOST_SHIFT * stretch->radius;
}

bool repair_splice(path_repair *repair, const skulk_allocator *memory, const nav_path *answer) {
    nav_path *mended = &repair->mended;
    mended->cost += answer->cost;
    for (; repair->corner < repair->stretch_end; repair->corner++)
        mended->cost -= length_of_leg(repair, repair->corner);

    // The answer starts with the corner at which the path ends so far, and a link may start there.
    mended->corners.count--;
    for (uint32_t i = 0; i < answer->corners.count; i++)
        if (!array_push(memory, &mended->corners, answer->corners.items[i])) return false;
    return true;
}

void repair_free(path_repair *repair, const skulk_allocator *memory) {
    array_free(memory, &repair->bare.corners);
    array_free(memory, &repair->mended.corners);
}
