#include "geometry/triangulate.h"

enum { WORK_PER_POINT = 200, WORK_PER_FLIP = 48, WORK_PER_STEP = 16, MOST_IN_ORDER = 512 };

static uint32_t next(const triangulation *mesh, uint32_t e) { return mesh->half_edges.items[e].next; }
static uint32_t origin(const triangulation *mesh, uint32_t e) { return mesh->half_edges.items[e].origin; }
static ipoint start(const triangulation *mesh, uint32_t e) { return mesh->points[origin(mesh, e)]; }
/// The corner of a half's triangle that is not on it.
static ipoint apex(const triangulation *mesh, uint32_t e) { return start(mesh, next(mesh, e) ^ 1); }

/// There is room for it. Returns the half that leaves `from`.
static uint32_t add_edge(triangulation *mesh, uint32_t from, uint32_t to) {
    uint32_t e = mesh->half_edges.count;
    mesh->half_edges.items[e] = (half_edge){from, NONE, NONE, false};
    mesh->half_edges.items[e + 1] = (half_edge){to, NONE, NONE, false};
    mesh->half_edges.count += 2;
    return e;
}

static void join(triangulation *mesh, uint32_t a, uint32_t b, uint32_t c) {
    mesh->half_edges.items[a].next = b;
    mesh->half_edges.items[b].next = c;
    mesh->half_edges.items[c].next = a;
}

/// Turns an edge into the other diagonal of its two triangles.
static void flip(triangulation *mesh, uint32_t e) {
    uint32_t e1 = next(mesh, e), e2 = next(mesh, e1), t1 = next(mesh, e ^ 1), t2 = next(mesh, t1);
    mesh->leaving.items[origin(mesh, e)] = t1;
    mesh->leaving.items[origin(mesh, e ^ 1)] = e1;
    mesh->half_edges.items[e].origin = origin(mesh, t2);
    mesh->half_edges.items[e ^ 1].origin = origin(mesh, e2);
    join(mesh, e, e2, t1);
    join(mesh, e ^ 1, t2, e1);
}

/// True only if `d` is inside the circle through the other three by more than rounding could explain. A near
/// miss costs a little in the triangles' shape, and nothing in their correctness.
static bool in_circle(ipoint a, ipoint b, ipoint c, ipoint d) {
    ipoint p = ipoint_sub(a, d), q = ipoint_sub(b, d), r = ipoint_sub(c, d);
    double x = (double)dot(p, p) * (double)cross(q, r), y = (double)dot(q, q) * (double)cross(r, p);
    double z = (double)dot(r, r) * (double)cross(p, q);
    return x + y + z > 1e-14 * (fabs(x) + fabs(y) + fabs(z));
}

/// Flips doubtful edges until none is left. After a new point, only the edges that face it need a look.
static bool improve(const skulk_allocator *memory, triangulation *mesh, bool after_point) {
    index_array *stack = &mesh->doubtful;
    while (stack->count) {
        uint32_t e = stack->items[--stack->count];
        const half_edge *pair = &mesh->half_edges.items[e & ~1U];
        if (pair[0].constraint != NONE || pair[0].is_outside || pair[1].is_outside ||
            !in_circle(start(mesh, e), start(mesh, e ^ 1), apex(mesh, e), apex(mesh, e ^ 1)))
            continue;
        if (!spend(mesh->work, WORK_PER_FLIP) || !array_reserve(memory, stack, stack->count + 4))
            return false;
        for (uint32_t side = after_point; side < 2; side++) {
            stack->items[stack->count++] = next(mesh, e ^ side);
            stack->items[stack->count++] = next(mesh, next(mesh, e ^ side));
        }
        flip(mesh, e);
    }
    return true;
}

/// The half of `e`'s triangle that has `at` strictly on its right, or NONE.
static uint32_t way_out(const triangulation *mesh, uint32_t e, ipoint at) {
    for (int i = 0; i < 3; i++) {
        e = next(mesh, e);
        if (orient(start(mesh, e), start(mesh, e ^ 1), at) < 0) return e;
    }
    return NONE;
}

/// A half of a triangle that holds `at`.
static uint32_t find_triangle(const triangulation *mesh, uint32_t e, ipoint at) {
    if (mesh->half_edges.items[e].is_outside) e ^= 1;
    for (uint32_t steps = 0; steps < mesh->half_edges.count; steps++) {
        uint32_t out = way_out(mesh, e, at);
        if (out == NONE) return e;
        spend(mesh->work, 2 * WORK_PER_STEP);
        e = out ^ 1;
    }
    // Among triangles that are not quite Delaunay, a walk can go round in a circle.
    for (e = 0; mesh->half_edges.items[e].is_outside || way_out(mesh, e, at) != NONE;) e++;
    return e;
}

/// Joins a new point to the far corner of a triangle whose side now runs `to_point`, then `from_point`.
static void split_side(triangulation *mesh, uint32_t to_point, uint32_t from_point, uint32_t second) {
    uint32_t third = next(mesh, second),
             spoke = add_edge(mesh, origin(mesh, from_point), origin(mesh, third));
    join(mesh, to_point, spoke, third);
    join(mesh, from_point, second, spoke ^ 1);
    mesh->doubtful.items[mesh->doubtful.count++] = second;
    mesh->doubtful.items[mesh->doubtful.count++] = third;
}

static void insert_on_edge(triangulation *mesh, uint32_t e, uint32_t point) {
    uint32_t from = origin(mesh, e), after = next(mesh, e), twin_after = next(mesh, e ^ 1);
    uint32_t first = add_edge(mesh, from, point);
    mesh->half_edges.items[e].origin = point;
    mesh->leaving.items[from] = first;
    mesh->leaving.items[point] = e;
    split_side(mesh, first, e, after);
    if (mesh->half_edges.items[e ^ 1].is_outside) {
        mesh->half_edges.items[e ^ 1].next = first ^ 1;
        mesh->half_edges.items[first ^ 1] = (half_edge){point, twin_after, NONE, true};
    } else {
        split_side(mesh, e ^ 1, first ^ 1, twin_after);
    }
}

static void insert_point(triangulation *mesh, uint32_t near, uint32_t point) {
    ipoint at = mesh->points[point];
    uint32_t e = find_triangle(mesh, near, at);
    uint32_t sides[3] = {e, next(mesh, e), next(mesh, next(mesh, e))}, spokes[3];
    for (int i = 0; i < 3; i++)
        if (orient(start(mesh, sides[i]), start(mesh, sides[i] ^ 1), at) == 0) {
            insert_on_edge(mesh, sides[i], point);
            return;
        }
    for (int i = 0; i < 3; i++) spokes[i] = add_edge(mesh, point, origin(mesh, sides[i]));
    for (int i = 0; i < 3; i++) {
        join(mesh, spokes[i], sides[i], spokes[(i + 1) % 3] ^ 1);
        mesh->doubtful.items[mesh->doubtful.count++] = sides[i];
    }
    mesh->leaving.items[point] = spokes[0];
}

static void start_with_box(triangulation *mesh, uint32_t count) {
    uint32_t corners[4] = {0, count - 1, count - 1, 0};
    while (mesh->points[corners[1] - 1].x == mesh->points[count - 1].x) corners[1]--;
    while (mesh->points[corners[3] + 1].x == mesh->points[0].x) corners[3]++;
    for (uint32_t i = 0; i < count; i++) mesh->leaving.items[i] = NONE;
    mesh->half_edges.count = mesh->constraints.count = mesh->doubtful.count = 0;
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t e = mesh->leaving.items[corners[i]] = add_edge(mesh, corners[i], corners[(i + 1) % 4]);
        mesh->half_edges.items[e + 1].is_outside = true;
        mesh->half_edges.items[e + 1].next = (e + 7) % 8;
    }
    uint32_t diagonal = add_edge(mesh, corners[2], corners[0]);
    join(mesh, 0, 2, diagonal);
    join(mesh, 4, 6, diagonal ^ 1);
}

/// The half from `from` that runs along the line to `to`; or else the one just right of that line.
static uint32_t half_toward(const triangulation *mesh, uint32_t from, ipoint to) {
    ipoint at = mesh->points[from], along = ipoint_sub(to, at);
    for (uint32_t e = mesh->leaving.items[from];; e = next(mesh, e ^ 1)) {
        ipoint edge = ipoint_sub(start(mesh, e ^ 1), at);
        int64_t side = cross(along, edge);
        if (side == 0 && dot(along, edge) > 0) return e;
        if (side < 0 && !mesh->half_edges.items[e].is_outside &&
            cross(along, ipoint_sub(apex(mesh, e), at)) > 0)
            return e;
        spend(mesh->work, WORK_PER_STEP / 2);
    }
}

/// Flips away the edges that cross the line from the start of `e` toward `to`, up to the first point on it.
static bool clear_the_way(const skulk_allocator *memory, triangulation *mesh, uint32_t e, ipoint to) {
    ipoint from = start(mesh, e);
    index_array *queue = &mesh->crossing;
    queue->count = 0;
    for (e = next(mesh, e);;) {
        if (!array_push(memory, queue, e)) return false;
        int64_t side = orient(from, to, apex(mesh, e ^ 1));
        if (side == 0) break;
        e = side > 0 ? next(mesh, e ^ 1) : next(mesh, next(mesh, e ^ 1));
    }
    while (queue->count) {
        if (!spend(mesh->work, WORK_PER_STEP * (int64_t)queue->count)) return false;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < queue->count; i++) {
            e = queue->items[i];
            ipoint c = apex(mesh, e), d = apex(mesh, e ^ 1);
            bool convex = orient(d, c, start(mesh, e)) > 0 && orient(d, c, start(mesh, e ^ 1)) < 0;
            if (convex) flip(mesh, e);
            int64_t side_c = orient(from, to, c), side_d = orient(from, to, d);
            if (!convex || (side_c < 0 && side_d > 0) || (side_c > 0 && side_d < 0))
                queue->items[kept++] = e;
            else if (!array_push(memory, &mesh->doubtful, e))
                return false;
        }
        queue->count = kept;
    }
    return true;
}

static bool insert_piece(const skulk_allocator *memory, triangulation *mesh, fragment edge) {
    ipoint to = mesh->points[edge.to];
    while (edge.from != edge.to) {
        uint32_t e = half_toward(mesh, edge.from, to);
        if (orient(start(mesh, e), start(mesh, e ^ 1), to) != 0) {
            if (!clear_the_way(memory, mesh, e, to)) return false;
            e = half_toward(mesh, edge.from, to);
        }
        if (!spend(mesh->work, WORK_PER_STEP) ||
            !array_reserve(memory, &mesh->constraints, mesh->constraints.count + 2))
            return false;
        for (uint32_t side = 0; side < 2; side++) {
            half_edge *half = &mesh->half_edges.items[e ^ side];
            mesh->constraints.items[mesh->constraints.count] =
                (edge_constraint){edge.shape, half->constraint, side ? -edge.weight : edge.weight};
            half->constraint = mesh->constraints.count++;
        }
        edge.from = origin(mesh, e ^ 1);
    }
    return true;
}

/// A step by which to go through `count` things, round and round, that comes to each once. A long row of
/// points or pieces that went in from end to end would flip the same edges over and over.
static uint32_t scattering_step(uint32_t count) {
    if (count <= MOST_IN_ORDER) return 1;
    for (uint32_t step = (uint32_t)(0.618 * count);; step++) {
        uint32_t a = count, b = step;
        for (uint32_t rest; b > 0; a = b, b = rest) rest = a % b;
        if (a == 1) return step;
    }
}

/// Inserts the points whose indices are odd multiples of `stride`. Each walk starts from a neighbour.
static bool insert_points(const skulk_allocator *memory, triangulation *mesh, uint32_t total,
                          uint32_t stride) {
    uint32_t count = (total + stride - 1) / (2 * stride), step = scattering_step(count);
    for (uint32_t done = 0, k = 0; done < count; done++, k += k + step < count ? step : step - count) {
        uint32_t point = (2 * k + 1) * stride;
        if (mesh->leaving.items[point] != NONE) continue;
        insert_point(mesh, mesh->leaving.items[point - stride], point);
        if (mesh->work->left < 0 || !improve(memory, mesh, true)) return false;
    }
    return true;
}

bool triangulate(const skulk_allocator *memory, triangulation *out, const arrangement *arranged) {
    uint32_t count = arranged->points.count;
    if (!spend(out->work, WORK_PER_POINT * (int64_t)count) ||
        !array_reserve(memory, &out->half_edges, 6 * (size_t)count) ||
        !array_reserve(memory, &out->leaving, count) || !array_reserve(memory, &out->doubtful, 4))
        return false;
    out->points = arranged->points.items;
    start_with_box(out, count);
    // Points go in coarse to fine, which keeps the flips few.
    uint32_t stride = 1;
    while (2 * stride < count) stride *= 2;
    for (; stride > 0; stride /= 2)
        if (!insert_points(memory, out, count, stride)) return false;
    uint32_t fragments = arranged->fragments.count, step = scattering_step(fragments);
    for (uint32_t done = 0, k = 0; done < fragments;
         done++, k += k + step < fragments ? step : step - fragments)
        if (!insert_piece(memory, out, arranged->fragments.items[k])) return false;
    return improve(memory, out, false);
}

void triangulation_free(const skulk_allocator *memory, triangulation *mesh) {
    array_free(memory, &mesh->half_edges);
    array_free(memory, &mesh->constraints);
    array_free(memory, &mesh->leaving);
    array_free(memory, &mesh->doubtful);
    array_free(memory, &mesh->crossing);
}
