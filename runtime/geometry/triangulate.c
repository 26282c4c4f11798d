// Triangulates by insertion and flips.
//
// It starts with the box as two triangles. Each point splits the triangle or the edge that it lies on, and
// flips then restore the Delaunay property around it. Each fragment is forced in by flipping the edges that
// cross it. A last round of flips improves the triangles that this has left.
//
// The tests of side are exact, so every triangle always has an area above zero. Only the circle test rounds.
#include "geometry/triangulate.h"

enum {
    WORK_PER_POINT = 200,
    WORK_PER_DELAUNAY_FLIP = 48,
    WORK_PER_TRIANGLE_WALKED = 32,
    WORK_PER_EDGE_TURNED_PAST = 8,
    WORK_PER_CROSSING_EDGE = 16,
    WORK_PER_CONSTRAINT = 16,
};

/// A planar graph has fewer than three edges for each point.
enum { HALF_EDGES_PER_POINT = 6 };
/// A split or a flip leaves at most the four sides of a quadrilateral to be checked.
enum { MOST_NEWLY_UNCHECKED = 4 };

/// A bound on the rounding error of the circle test, relative to the size of its terms.
#define CIRCLE_TEST_ERROR 1e-14

// Half-edges.

static uint32_t twin(uint32_t edge) { return half_edge_twin(edge); }

static uint32_t next(const triangulation *triangulation, uint32_t edge) {
    return triangulation->half_edges.items[edge].next;
}

static uint32_t previous(const triangulation *triangulation, uint32_t edge) {
    return next(triangulation, next(triangulation, edge));
}

static uint32_t origin(const triangulation *triangulation, uint32_t edge) {
    return triangulation->half_edges.items[edge].origin;
}

static bool is_outside(const triangulation *triangulation, uint32_t edge) {
    return triangulation->half_edges.items[edge].is_outside;
}

static ipoint start_of(const triangulation *triangulation, uint32_t edge) {
    return triangulation->points[origin(triangulation, edge)];
}

static ipoint end_of(const triangulation *triangulation, uint32_t edge) {
    return start_of(triangulation, twin(edge));
}

/// The corner of a half-edge's triangle that is not on it.
static ipoint apex_of(const triangulation *triangulation, uint32_t edge) {
    return end_of(triangulation, next(triangulation, edge));
}

/// Above zero if `point` is left of a half-edge, and zero if it is on its line.
static int64_t side_of(const triangulation *triangulation, uint32_t edge, ipoint point) {
    return orient(start_of(triangulation, edge), end_of(triangulation, edge), point);
}

/// Adds an edge between two points, in no triangle yet. Returns the half-edge that starts at `from`.
static uint32_t add_edge(triangulation *triangulation, uint32_t from, uint32_t to) {
    uint32_t edge = triangulation->half_edges.count;
    ASSERT(edge + 2 <= triangulation->half_edges.capacity);

    triangulation->half_edges.items[edge] = (half_edge){.origin = from, .next = NONE, .constraint = NONE};
    triangulation->half_edges.items[edge + 1] = (half_edge){.origin = to, .next = NONE, .constraint = NONE};
    triangulation->half_edges.count += 2;
    return edge;
}

static void make_triangle(triangulation *triangulation, uint32_t a, uint32_t b, uint32_t c) {
    ASSERT(orient(start_of(triangulation, a), start_of(triangulation, b), start_of(triangulation, c)) > 0);
    half_edge *edges = triangulation->half_edges.items;
    edges[a].next = b;
    edges[b].next = c;
    edges[c].next = a;
}

/// Turns an edge into the other diagonal of its two triangles, which must form a convex quadrilateral.
static void flip(triangulation *triangulation, uint32_t edge) {
    half_edge *edges = triangulation->half_edges.items;
    ASSERT(edges[edge].constraint == NONE);
    uint32_t left_next = next(triangulation, edge);
    uint32_t left_previous = next(triangulation, left_next);
    uint32_t right_next = next(triangulation, twin(edge));
    uint32_t right_previous = next(triangulation, right_next);

    // The two old ends lose this edge, and may have had it as their outgoing one.
    triangulation->outgoing.items[edges[edge].origin] = right_next;
    triangulation->outgoing.items[edges[twin(edge)].origin] = left_next;

    edges[edge].origin = edges[right_previous].origin;
    edges[twin(edge)].origin = edges[left_previous].origin;
    make_triangle(triangulation, edge, left_previous, right_next);
    make_triangle(triangulation, twin(edge), right_previous, left_next);
}

// The Delaunay property.

/// True only if `d` is inside the circle through the other three, which run anticlockwise, by more than
/// rounding could explain. A near miss costs a little in the triangles' shape, and nothing in correctness.
static bool is_in_circle(ipoint a, ipoint b, ipoint c, ipoint d) {
    ipoint to_a = ipoint_sub(a, d);
    ipoint to_b = ipoint_sub(b, d);
    ipoint to_c = ipoint_sub(c, d);
    double term_a = (double)dot(to_a, to_a) * (double)cross(to_b, to_c);
    double term_b = (double)dot(to_b, to_b) * (double)cross(to_c, to_a);
    double term_c = (double)dot(to_c, to_c) * (double)cross(to_a, to_b);
    return term_a + term_b + term_c > CIRCLE_TEST_ERROR * (fabs(term_a) + fabs(term_b) + fabs(term_c));
}

static bool needs_flip(const triangulation *triangulation, uint32_t edge) {
    if (triangulation->half_edges.items[edge].constraint != NONE) return false;
    if (is_outside(triangulation, edge) || is_outside(triangulation, twin(edge))) return false;
    return is_in_circle(start_of(triangulation, edge), end_of(triangulation, edge),
                        apex_of(triangulation, edge), apex_of(triangulation, twin(edge)));
}

static void push_unchecked(triangulation *triangulation, uint32_t edge) {
    ASSERT(triangulation->unchecked.count < triangulation->unchecked.capacity);
    triangulation->unchecked.items[triangulation->unchecked.count++] = edge;
}

/// Pushes the other two sides of a half-edge's triangle.
static void push_other_sides(triangulation *triangulation, uint32_t edge) {
    push_unchecked(triangulation, next(triangulation, edge));
    push_unchecked(triangulation, previous(triangulation, edge));
}

/// After a new point, each unchecked half-edge has that point as its apex, and a flip can spoil only the two
/// edges beyond it. After fragments, it can spoil all four around it.
typedef enum recheck { RECHECK_FAR_SIDES, RECHECK_ALL_SIDES } recheck;

/// Flips unchecked edges until all are Delaunay.
static bool restore_delaunay(const skulk_allocator *memory, triangulation *triangulation, recheck recheck) {
    index_array *stack = &triangulation->unchecked;
    while (stack->count > 0) {
        uint32_t edge = stack->items[--stack->count];
        if (!needs_flip(triangulation, edge)) continue;
        if (!spend(triangulation->work, WORK_PER_DELAUNAY_FLIP)) return false;
        if (!array_reserve(memory, stack, stack->count + MOST_NEWLY_UNCHECKED)) return false;

        if (recheck == RECHECK_ALL_SIDES) push_other_sides(triangulation, edge);
        push_other_sides(triangulation, twin(edge));
        flip(triangulation, edge);
    }
    return true;
}

// The order of insertion.

/// No more points or fragments than this are simply inserted in order.
enum { MOST_IN_ORDER = 512 };
/// Steps of about this part of the way round spread visits most evenly. It is the golden ratio, less 1.
#define GOLDEN_FRACTION 0.618

static uint32_t greatest_common_divisor(uint32_t a, uint32_t b) {
    while (b > 0) {
        uint32_t remainder = a % b;
        a = b;
        b = remainder;
    }
    return a;
}

/// A step by which to go round and round `count` items, and come to each once. A long row of points or
/// fragments that was inserted from end to end would flip the same edges over and over.
static uint32_t scattering_step(uint32_t count) {
    if (count <= MOST_IN_ORDER) return 1;

    uint32_t step = (uint32_t)(GOLDEN_FRACTION * count);
    while (greatest_common_divisor(count, step) != 1) step++;
    return step;
}

static uint32_t step_round(uint32_t index, uint32_t step, uint32_t count) {
    return index + step < count ? index + step : index + step - count;
}

// Inserting points.

/// Starts the triangulation as the arrangement's box, cut along one diagonal.
static void start_with_box(triangulation *triangulation, uint32_t point_count) {
    triangulation->half_edges.count = 0;
    triangulation->constraints.count = 0;
    triangulation->unchecked.count = 0;
    for (uint32_t i = 0; i < point_count; i++) triangulation->outgoing.items[i] = NONE;

    // The points are sorted by x and then by y, so the corners are the ends of the first and last columns.
    const ipoint *points = triangulation->points;
    uint32_t bottom_left = 0;
    uint32_t top_right = point_count - 1;
    uint32_t top_left = bottom_left;
    uint32_t bottom_right = top_right;
    while (points[top_left + 1].x == points[bottom_left].x) top_left++;
    while (points[bottom_right - 1].x == points[top_right].x) bottom_right--;

    const uint32_t corners[4] = {bottom_left, bottom_right, top_right, top_left};
    uint32_t sides[4];
    for (uint32_t i = 0; i < 4; i++) {
        sides[i] = add_edge(triangulation, corners[i], corners[(i + 1) % 4]);
        triangulation->outgoing.items[corners[i]] = sides[i];
    }

    // The outer half-edges run the other way round.
    for (uint32_t i = 0; i < 4; i++) {
        half_edge *outer = &triangulation->half_edges.items[twin(sides[(i + 1) % 4])];
        outer->is_outside = true;
        outer->next = twin(sides[i]);
    }

    uint32_t diagonal = add_edge(triangulation, top_right, bottom_left);
    make_triangle(triangulation, sides[0], sides[1], diagonal);
    make_triangle(triangulation, sides[2], sides[3], twin(diagonal));
}

/// A side of the triangle of `edge` that has `point` strictly beyond it; NONE if the triangle holds `point`.
static uint32_t side_facing(const triangulation *triangulation, uint32_t edge, ipoint point) {
    for (int i = 0; i < 3; i++) {
        edge = next(triangulation, edge);
        if (side_of(triangulation, edge, point) < 0) return edge;
    }
    return NONE;
}

/// A half-edge of a triangle that holds `point`. It is found by walking from the half-edge `start`.
static uint32_t find_triangle(const triangulation *triangulation, uint32_t start, ipoint point) {
    uint32_t edge = is_outside(triangulation, start) ? twin(start) : start;
    for (uint32_t steps = 0; steps < triangulation->half_edges.count; steps++) {
        uint32_t facing = side_facing(triangulation, edge, point);
        if (facing == NONE) return edge;

        spend(triangulation->work, WORK_PER_TRIANGLE_WALKED);
        edge = twin(facing);
        ASSERT(!is_outside(triangulation, edge));
    }

    // Among triangles that are not quite Delaunay, a walk can go round in a circle. Then try them all.
    for (edge = 0;; edge++) {
        ASSERT(edge < triangulation->half_edges.count);
        if (!is_outside(triangulation, edge) && side_facing(triangulation, edge, point) == NONE) return edge;
    }
}

/// Cuts a triangle in two, from a new point on one of its sides to its apex. That side has become the two
/// half-edges `to_point` and `from_point`, and `second` is the side that follows them.
static void split_in_two(triangulation *triangulation, uint32_t to_point, uint32_t from_point,
                         uint32_t second) {
    uint32_t third = next(triangulation, second);
    uint32_t spoke = add_edge(triangulation, origin(triangulation, from_point), origin(triangulation, third));
    make_triangle(triangulation, to_point, spoke, third);
    make_triangle(triangulation, from_point, second, twin(spoke));

    push_unchecked(triangulation, second);
    push_unchecked(triangulation, third);
}

static void insert_on_edge(triangulation *triangulation, uint32_t edge, uint32_t point) {
    half_edge *edges = triangulation->half_edges.items;
    uint32_t from = edges[edge].origin;
    uint32_t left_next = edges[edge].next;
    uint32_t right_next = edges[twin(edge)].next;

    // A new edge runs up to the point, and `edge` keeps the rest.
    uint32_t first_part = add_edge(triangulation, from, point);
    edges[edge].origin = point;
    triangulation->outgoing.items[from] = first_part;
    triangulation->outgoing.items[point] = edge;

    split_in_two(triangulation, first_part, edge, left_next);
    if (edges[twin(edge)].is_outside) {
        edges[twin(edge)].next = twin(first_part);
        edges[twin(first_part)].next = right_next;
        edges[twin(first_part)].is_outside = true;
    } else {
        split_in_two(triangulation, twin(edge), twin(first_part), right_next);
    }
}

static void insert_in_triangle(triangulation *triangulation, const uint32_t sides[3], uint32_t point) {
    uint32_t spokes[3];
    for (int i = 0; i < 3; i++) spokes[i] = add_edge(triangulation, point, origin(triangulation, sides[i]));
    triangulation->outgoing.items[point] = spokes[0];

    for (int i = 0; i < 3; i++) {
        make_triangle(triangulation, spokes[i], sides[i], twin(spokes[(i + 1) % 3]));
        push_unchecked(triangulation, sides[i]);
    }
}

/// `neighbour` is a point that has been inserted already, from which to look for this one.
static void insert_point(triangulation *triangulation, uint32_t point, uint32_t neighbour) {
    ASSERT(triangulation->outgoing.items[neighbour] != NONE);
    ipoint at = triangulation->points[point];
    uint32_t edge = find_triangle(triangulation, triangulation->outgoing.items[neighbour], at);

    const uint32_t sides[3] = {edge, next(triangulation, edge), previous(triangulation, edge)};
    for (int i = 0; i < 3; i++) {
        if (side_of(triangulation, sides[i], at) == 0) {
            insert_on_edge(triangulation, sides[i], point);
            return;
        }
    }
    insert_in_triangle(triangulation, sides, point);
}

/// Inserts the points whose indices are odd multiples of `stride`. The even multiples are in already.
static bool insert_odd_multiples(const skulk_allocator *memory, triangulation *triangulation,
                                 uint32_t point_count, uint32_t stride) {
    uint32_t count = (point_count + stride - 1) / (2 * stride);
    uint32_t step = scattering_step(count);

    for (uint32_t done = 0, i = 0; done < count; done++, i = step_round(i, step, count)) {
        uint32_t point = (2 * i + 1) * stride;
        bool is_box_corner = triangulation->outgoing.items[point] != NONE;
        if (is_box_corner) continue;

        insert_point(triangulation, point, point - stride);
        if (budget_is_overdrawn(triangulation->work)) return false;
        if (!restore_delaunay(memory, triangulation, RECHECK_FAR_SIDES)) return false;
    }
    return true;
}

/// The points go in from coarse to fine, which keeps the flips few.
static bool insert_points(const skulk_allocator *memory, triangulation *triangulation, uint32_t count) {
    uint32_t stride = 1;
    while (2 * stride < count) stride *= 2;

    for (; stride > 0; stride /= 2)
        if (!insert_odd_multiples(memory, triangulation, count, stride)) return false;
    return true;
}

// Inserting fragments.

/// Turns around the point `from`, to the half-edge that runs along the line to `to`. If there is none, it
/// gives the one just right of that line, whose triangle the line enters.
static uint32_t edge_toward(const triangulation *triangulation, uint32_t from, ipoint to) {
    ipoint at = triangulation->points[from];
    ipoint along = ipoint_sub(to, at);

    for (uint32_t edge = triangulation->outgoing.items[from];; edge = next(triangulation, twin(edge))) {
        ASSERT(origin(triangulation, edge) == from);
        ipoint direction = ipoint_sub(end_of(triangulation, edge), at);
        int64_t side = cross(along, direction);
        if (side == 0 && dot(along, direction) > 0) return edge;

        bool has_triangle_on_right = side < 0 && !is_outside(triangulation, edge);
        if (has_triangle_on_right && cross(along, ipoint_sub(apex_of(triangulation, edge), at)) > 0)
            return edge;
        spend(triangulation->work, WORK_PER_EDGE_TURNED_PAST);
    }
}

/// Lists the edges that cross the line from the start of `first` toward `to`, as far as the next point on
/// that line. The line enters the triangle of `first`.
static bool list_crossing_edges(const skulk_allocator *memory, triangulation *triangulation, uint32_t first,
                                ipoint to) {
    ipoint from = start_of(triangulation, first);
    triangulation->crossing.count = 0;

    for (uint32_t edge = next(triangulation, first);;) {
        if (!array_push(memory, &triangulation->crossing, edge)) return false;

        // The apex of the triangle beyond says by which of its other sides the line leaves it.
        uint32_t beyond = twin(edge);
        int64_t side = orient(from, to, apex_of(triangulation, beyond));
        if (side == 0) return true;
        edge = side > 0 ? next(triangulation, beyond) : previous(triangulation, beyond);
    }
}

/// Flips the listed edges until none crosses the line from `from` to `to`. An edge that cannot be flipped
/// yet, or that still crosses afterwards, waits for the next round.
static bool flip_crossing_edges(const skulk_allocator *memory, triangulation *triangulation, ipoint from,
                                ipoint to) {
    index_array *crossing = &triangulation->crossing;
    while (crossing->count > 0) {
        if (!spend(triangulation->work, WORK_PER_CROSSING_EDGE * (int64_t)crossing->count)) return false;

        uint32_t waiting = 0;
        for (uint32_t i = 0; i < crossing->count; i++) {
            uint32_t edge = crossing->items[i];
            ipoint left_apex = apex_of(triangulation, edge);
            ipoint right_apex = apex_of(triangulation, twin(edge));
            bool is_convex = orient(right_apex, left_apex, start_of(triangulation, edge)) > 0 &&
                             orient(right_apex, left_apex, end_of(triangulation, edge)) < 0;
            if (is_convex) flip(triangulation, edge);

            bool still_crosses = !is_convex || line_separates(from, to, left_apex, right_apex);
            if (still_crosses)
                crossing->items[waiting++] = edge;
            else if (!array_push(memory, &triangulation->unchecked, edge))
                return false;
        }
        crossing->count = waiting;
    }
    return true;
}

static void add_constraint(triangulation *triangulation, uint32_t edge, uint32_t shape, int32_t weight) {
    uint32_t id = triangulation->constraints.count++;
    half_edge *constrained = &triangulation->half_edges.items[edge];
    triangulation->constraints.items[id] =
        (edge_constraint){.shape = shape, .next = constrained->constraint, .weight = weight};
    constrained->constraint = id;
}

/// A fragment may run exactly through other points, and then it constrains several edges in a row.
static bool insert_fragment(const skulk_allocator *memory, triangulation *triangulation, fragment fragment) {
    ipoint to = triangulation->points[fragment.to];

    for (uint32_t from = fragment.from; from != fragment.to;) {
        uint32_t edge = edge_toward(triangulation, from, to);
        if (side_of(triangulation, edge, to) != 0) {
            if (!list_crossing_edges(memory, triangulation, edge, to)) return false;
            if (!flip_crossing_edges(memory, triangulation, triangulation->points[from], to)) return false;
            edge = edge_toward(triangulation, from, to);
            ASSERT(side_of(triangulation, edge, to) == 0);
        }

        if (!spend(triangulation->work, WORK_PER_CONSTRAINT)) return false;
        if (!array_reserve(memory, &triangulation->constraints, triangulation->constraints.count + 2))
            return false;
        add_constraint(triangulation, edge, fragment.shape, fragment.weight);
        add_constraint(triangulation, twin(edge), fragment.shape, -fragment.weight);
        from = origin(triangulation, twin(edge));
    }
    return true;
}

static bool insert_fragments(const skulk_allocator *memory, triangulation *triangulation,
                             const arrangement *arrangement) {
    uint32_t count = arrangement->fragments.count;
    uint32_t step = scattering_step(count);

    for (uint32_t done = 0, i = 0; done < count; done++, i = step_round(i, step, count))
        if (!insert_fragment(memory, triangulation, arrangement->fragments.items[i])) return false;
    return restore_delaunay(memory, triangulation, RECHECK_ALL_SIDES);
}

bool triangulate(const skulk_allocator *memory, triangulation *triangulation,
                 const arrangement *arrangement) {
    uint32_t count = arrangement->points.count;
    ASSERT(count >= 4);
    if (!spend(triangulation->work, WORK_PER_POINT * (int64_t)count)) return false;
    if (!array_reserve(memory, &triangulation->half_edges, HALF_EDGES_PER_POINT * (size_t)count))
        return false;
    if (!array_reserve(memory, &triangulation->outgoing, count)) return false;
    if (!array_reserve(memory, &triangulation->unchecked, MOST_NEWLY_UNCHECKED)) return false;

    triangulation->points = arrangement->points.items;
    start_with_box(triangulation, count);
    if (!insert_points(memory, triangulation, count)) return false;
    return insert_fragments(memory, triangulation, arrangement);
}

void triangulation_free(const skulk_allocator *memory, triangulation *triangulation) {
    array_free(memory, &triangulation->half_edges);
    array_free(memory, &triangulation->constraints);
    array_free(memory, &triangulation->outgoing);
    array_free(memory, &triangulation->unchecked);
    array_free(memory, &triangulation->crossing);
}
