#include "mesh/inflate.h"

#define CLEARANCE 0.991
#define WIDEST_TURN (15.0001 * RADIANS_PER_DEGREE)
enum { MOST_ARC_POINTS = 25, WORK_FOR_BAND = 1 << 14, WORK_PER_FACE = 128 };

/// Draws a closed curve, a point at a time.
typedef struct pen {
    const skulk_allocator *memory;
    stroke_array *strokes;
    uint32_t channel;
    bool down, failed;
    ipoint first, last;
} pen;

static void draw_to(pen *curve, ipoint from, vec2 by) {
    ipoint step = nearest_point(by), at = {from.x + step.x, from.y + step.y};
    if (!curve->down)
        curve->first = at;
    else if (!strokes_add(curve->memory, curve->strokes, curve->last, at, curve->channel))
        curve->failed = true;
    curve->down = true;
    curve->last = at;
}

static bool close_curve(pen *curve) {
    if (curve->down) draw_to(curve, curve->first, (vec2){0, 0});
    curve->down = false;
    return !curve->failed;
}

/// At a right angle to the left of `along`, and `length` long.
static vec2 left_of(ipoint along, double length) {
    return vec2_scale((vec2){-along.y, along.x}, length / sqrt((double)dot(along, along)));
}

static vec2 turned(vec2 a, vec2 by) { return (vec2){a.x * by.x - a.y * by.y, a.x * by.y + a.y * by.x}; }

static bool turns_right(ipoint in, ipoint out) {
    return cross(in, out) < 0 || (cross(in, out) == 0 && dot(in, out) < 0);
}

/// At the tip of a wall with no thickness, or the post of a stair, the two sides may seem to turn left.
/// `juts` says that more than half a turn of floor lies between them.
static bool is_rounded(ipoint in, ipoint out, bool juts) {
    return turns_right(in, out) || (juts && dot(in, out) <= 0);
}

/// The vertices of the arc round a right turn, from its corner. Returns how many.
static uint32_t arc_points(ipoint in, ipoint out, double distance, vec2 points[MOST_ARC_POINTS]) {
    double angle = fabs(vec2_angle((vec2){(double)dot(in, out), (double)cross(in, out)}));
    if (cross(in, out) > 0) angle = 2 * PI - angle;
    uint32_t count = (uint32_t)(angle / WIDEST_TURN) + 1;
    vec2 half = vec2_from_angle(-angle / (2 * count)), whole = turned(half, half);
    points[0] = turned(left_of(in, distance / half.x), half);
    for (uint32_t i = 1; i < count; i++) points[i] = turned(points[i - 1], whole);
    return count;
}

static void draw_corner(pen *curve, ipoint before, ipoint at, ipoint after, bool juts, double distance) {
    ipoint in = ipoint_sub(at, before), out = ipoint_sub(after, at);
    if (is_rounded(in, out, juts)) {
        vec2 points[MOST_ARC_POINTS];
        uint32_t count = arc_points(in, out, distance, points);
        for (uint32_t i = 0; i < count; i++) draw_to(curve, at, points[i]);
        return;
    }
    vec2 first = left_of(in, 1), second = left_of(out, 1);
    double cosine = vec2_dot(first, second), sine = fabs(vec2_cross(first, second));
    double room = lesser(ipoint_distance(before, at), ipoint_distance(at, after)) / 2;
    if (cosine > -0.999 && distance * sine <= room * (1 + cosine)) {
        draw_to(curve, at, vec2_scale(vec2_add(first, second), distance / (1 + cosine)));
        return;
    }
    // The two sides are too short to meet. Going back to the corner keeps the winding right all the same.
    draw_to(curve, at, left_of(in, distance));
    draw_to(curve, at, (vec2){0, 0});
    draw_to(curve, at, left_of(out, distance));
}

/// Draws a loop moved to its left. Its winding is the loop's, less a strip for each side and a fan for each
/// right turn (Chen and McMains, 2005).
static bool draw_offset(pen *curve, const ipoint *points, const bool *juts, uint32_t count, bool backward,
                        int32_t reach) {
    for (uint32_t i = 0; count > 1 && i < count; i++) {
        uint32_t at = backward ? count - 1 - i : i;
        ipoint before = points[(at + count - 1) % count], after = points[(at + 1) % count];
        draw_corner(curve, backward ? after : before, points[at], backward ? before : after, juts && juts[at],
                    reach * CLEARANCE);
    }
    return close_curve(curve);
}

/// 1 for a convex outline that runs anticlockwise, -1 for one that runs clockwise, else 0.
static int convex_turn(const ipoint *points, uint32_t count) {
    uint32_t left = 0, right = 0, leftmost = 0;
    for (uint32_t i = 0; i < count; i++) {
        ipoint before = points[(i + count - 1) % count], at = points[i], after = points[(i + 1) % count];
        left += orient(before, at, after) > 0;
        right += orient(before, at, after) < 0;
        leftmost += point_key(at) < point_key(before) && point_key(at) < point_key(after);
    }
    return leftmost != 1 ? 0 : left == count ? 1 : right == count ? -1 : 0;
}

bool inflate_obstacle(const skulk_allocator *memory, stroke_array *strokes, const ipoint_array *outline,
                      int32_t reach, uint32_t first_channel) {
    const ipoint *points = outline->items;
    uint32_t count = outline->count;
    if (reach == 0) return strokes_add_outline(memory, strokes, points, count, first_channel);
    pen curve = {.memory = memory, .strokes = strokes, .channel = first_channel + 1};
    int turn = convex_turn(points, count);
    if (turn != 0) return draw_offset(&curve, points, NULL, count, turn > 0, reach);
    // An outline that may cross itself has no one outside, so both sides get a strip.
    return strokes_add_outline(memory, strokes, points, count, first_channel) &&
           draw_offset(&curve, points, NULL, count, false, reach) &&
           draw_offset(&curve, points, NULL, count, true, reach);
}

typedef struct inflater {
    const nav_mesh *bare;
    nav_mesh *mesh;
    pen curve;
    uint32_t *seen;   ///< For each edge, or each face, the last wall that came by.
    uint32_t *listed; ///< The same, for each surface.
    ipoint_array loop;
    ARRAY(bool) juts; ///< For each point of the loop.
    index_array open;
    budget *work;
} inflater;

static uint32_t next_wall(const nav_mesh *mesh, uint32_t e) {
    const mesh_edge *edges = mesh->edges.items;
    for (e = edges[e].next; edges[e].across != NONE;) e = edges[edges[e].across].next;
    return e;
}

/// Whether more than half a turn of floor lies round the start of a wall.
static bool starts_jutting(const nav_mesh *mesh, uint32_t wall) {
    const mesh_edge *edges = mesh->edges.items;
    ipoint at = edges[wall].at, out = ipoint_sub(edge_end(mesh, wall), at);
    for (uint32_t e = wall; e != NONE; e = edges[edges[e].previous].across)
        if (turns_right(ipoint_sub(at, edges[edges[e].previous].at), out)) return true;
    return false;
}

/// Whether `at` is only where a straight wall was cut.
static bool is_straight(ipoint before, ipoint at, ipoint after) {
    return dot(ipoint_sub(at, before), ipoint_sub(after, at)) > 0 &&
           fabs((double)orient(before, at, after)) <= ipoint_distance(before, after);
}

static bool draw_room(inflater *job, uint32_t first) {
    ipoint_array *loop = &job->loop;
    loop->count = job->juts.count = 0;
    for (uint32_t e = first; job->seen[e] == NONE; e = next_wall(job->bare, e)) {
        job->seen[e] = first;
        ipoint at = job->bare->edges.items[e].at;
        if (loop->count && is_straight(loop->items[loop->count - 1], at, edge_end(job->bare, e))) continue;
        if (!array_push(job->curve.memory, loop, at) ||
            !array_push(job->curve.memory, &job->juts, starts_jutting(job->bare, e)))
            return false;
    }
    uint32_t skip =
        loop->count > 3 && is_straight(loop->items[loop->count - 1], loop->items[0], loop->items[1]);
    return draw_offset(&job->curve, loop->items + skip, job->juts.items + skip, loop->count - skip, false,
                       job->mesh->lattice_radius);
}

static bool segments_within(ipoint a, ipoint b, ipoint c, ipoint d, double reach) {
    const vec2 ends[] = {ipoint_to_vec2(a), ipoint_to_vec2(b), ipoint_to_vec2(c), ipoint_to_vec2(d)};
    for (int i = 0; i < 4; i++)
        if (squared_distance(ends[i], nearest_on_segment(ends[i < 2 ? 2 : 0], ends[i < 2 ? 3 : 1],
                                                         ends[i])) <= reach * reach)
            return true;
    return false;
}

/// Lists the surfaces that can be walked to from a wall without going further from it than the radius.
static bool list_surfaces(inflater *job, uint32_t wall) {
    const skulk_allocator *memory = job->curve.memory;
    const mesh_edge *edges = job->bare->edges.items;
    job->open.count = 0;
    if (!array_push(memory, &job->open, edges[wall].face)) return false;
    job->seen[edges[wall].face] = wall;
    while (job->open.count) {
        const mesh_face *face = &job->bare->faces.items[job->open.items[--job->open.count]];
        if (!spend(job->work, WORK_PER_FACE)) return false;
        if (job->listed[face->surface] != wall &&
            !array_push(memory, &job->mesh->band_surfaces, face->surface))
            return false;
        job->listed[face->surface] = wall;
        uint32_t e = face->edge;
        do {
            uint32_t beyond = edges[e].across == NONE ? NONE : edges[edges[e].across].face;
            if (beyond != NONE && job->seen[beyond] != wall &&
                segments_within(edges[wall].at, edge_end(job->bare, wall), edges[e].at,
                                edge_end(job->bare, e), job->mesh->lattice_radius)) {
                job->seen[beyond] = wall;
                if (!array_push(memory, &job->open, beyond)) return false;
            }
            e = edges[e].next;
        } while (e != face->edge);
    }
    return true;
}

/// Draws one wall's strip, and the fan at its end, in a channel of their own.
static bool draw_band(inflater *job, uint32_t wall) {
    nav_mesh *mesh = job->mesh;
    channel band = {
        .kind = CHANNEL_BAND, .surfaces = {mesh->band_surfaces.count, 0}, .low = INFINITY, .high = -INFINITY};
    begin_part(job->work, WORK_FOR_BAND);
    if (!list_surfaces(job, wall)) return false;
    end_part(job->work);
    band.surfaces.count = mesh->band_surfaces.count - band.surfaces.first;
    for (uint32_t i = band.surfaces.first; i < mesh->band_surfaces.count; i++) {
        band.low = lesser(band.low, mesh->level->surfaces.items[mesh->band_surfaces.items[i]].low);
        band.high = greater(band.high, mesh->level->surfaces.items[mesh->band_surfaces.items[i]].high);
    }
    pen *curve = &job->curve;
    curve->channel = mesh->channels.count;
    if (!array_push(curve->memory, &mesh->channels, band)) return false;
    ipoint from = job->bare->edges.items[wall].at, to = edge_end(job->bare, wall);
    ipoint in = ipoint_sub(to, from), out = ipoint_sub(edge_end(job->bare, next_wall(job->bare, wall)), to);
    double distance = mesh->lattice_radius * CLEARANCE;
    // It starts a little inside the wall, so that rounding leaves no sliver of floor between them.
    vec2 back = left_of(in, -4);
    draw_to(curve, from, (vec2){back.x + back.y, back.y - back.x});
    draw_to(curve, to, (vec2){back.x - back.y, back.y + back.x});
    if (is_rounded(in, out, starts_jutting(job->bare, next_wall(job->bare, wall)))) {
        vec2 points[MOST_ARC_POINTS];
        draw_to(curve, to, left_of(out, distance));
        for (uint32_t i = arc_points(in, out, distance, points); i-- > 0;) draw_to(curve, to, points[i]);
    } else {
        draw_to(curve, to, vec2_add(left_of(in, distance), (vec2){-back.y, back.x}));
    }
    draw_to(curve, from, vec2_add(left_of(in, distance), (vec2){back.y, -back.x}));
    return close_curve(curve);
}

static bool draw_walls(inflater *job) {
    const nav_mesh *bare = job->bare;
    face_cursor cursor;
    faces_in_box(&cursor, bare, bare->level->box);
    for (uint32_t id; (id = next_face(&cursor)) != NONE;) {
        const mesh_face *face = &bare->faces.items[id];
        uint32_t e = face->edge;
        do {
            if (face->kind == FACE_FLOOR && bare->edges.items[e].across == NONE &&
                !(bare->level->stacked ? draw_band(job, e) : job->seen[e] != NONE || draw_room(job, e)))
                return false;
            e = bare->edges.items[e].next;
        } while (e != face->edge);
    }
    return true;
}

bool is_all_too_near(const nav_mesh *bare, ibox box, int32_t reach) {
    double spare = (0.98 * reach - ipoint_distance(box.low, box.high) / 2) / sqrt(2) - 4;
    if (spare < 0 || bare->level->stacked) return false;
    ipoint middle = {(box.low.x + box.high.x) / 2, (box.low.y + box.high.y) / 2};
    ibox near = box_grown((ibox){middle, middle}, (int32_t)spare);
    face_cursor cursor;
    faces_in_box(&cursor, bare, near);
    for (uint32_t id; (id = next_face(&cursor)) != NONE;) {
        uint32_t first = bare->faces.items[id].edge, e = first;
        do {
            if (bare->edges.items[e].across == NONE && box_holds(near, bare->edges.items[e].at)) return true;
            e = bare->edges.items[e].next;
        } while (e != first);
    }
    return false;
}

static uint32_t *unmarked(const skulk_allocator *memory, uint32_t count) {
    uint32_t *marks = memory_take(memory, count, sizeof *marks);
    for (uint32_t i = 0; marks && i < count; i++) marks[i] = NONE;
    return marks;
}

bool inflate_level(const skulk_allocator *memory, nav_mesh *mesh, const nav_mesh *bare, stroke_array *strokes,
                   budget *work) {
    const prepared_level *level = mesh->level;
    // Without stacked floors the room's outline stands for the walls and pits, and on flat ground for all
    // floor.
    for (uint32_t i = 0; i < level->strokes.count; i++) {
        channel_kind kind = level->channels.items[level->strokes.items[i].channel].kind;
        if ((level->stacked || kind == CHANNEL_AREA || (kind == CHANNEL_FLOOR && !level->flat)) &&
            !array_push(memory, strokes, level->strokes.items[i]))
            return false;
    }
    inflater job = {.bare = bare, .mesh = mesh, .work = work};
    job.curve = (pen){.memory = memory, .strokes = strokes, .channel = mesh->channels.count};
    job.seen = unmarked(memory, bare->edges.count);
    job.listed = unmarked(memory, level->surfaces.count);
    bool drawn = job.seen && job.listed &&
                 array_push(memory, &mesh->channels, (channel){.kind = CHANNEL_ROOM}) && draw_walls(&job);
    memory_free(memory, job.seen);
    memory_free(memory, job.listed);
    array_free(memory, &job.loop);
    array_free(memory, &job.juts);
    array_free(memory, &job.open);
    return drawn;
}
