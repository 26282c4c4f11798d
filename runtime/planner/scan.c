#include "planner/scan.h"

#include "planner/work.h"

enum { CONES_AT_A_TIME = 64 };

/// A sector is cut into wedges of at most a quarter turn, so that a cross product tells their inside.
enum { MOST_WEDGES = 5 };

/// The length given to a direction on the lattice.
static const double DIRECTION_LENGTH = 1 << 28;

/// A sector is widened by this many radians on each side, which is more than its tangents allow for rounding.
static const double WIDENING = 0.03;

typedef struct wedge {
    ipoint right, left;
} wedge;

typedef struct wedge_list {
    wedge items[MOST_WEDGES];
    uint32_t count;
} wedge_list;

/// Turns a direction a quarter turn: clockwise for 1, anticlockwise for -1.
static vec2 quarter_turn(vec2 direction, int turn) { return (vec2){turn * direction.y, -turn * direction.x}; }

static vec2 widened(vec2 direction, int turn) {
    return vec2_add(direction, vec2_scale(quarter_turn(direction, turn), WIDENING));
}

/// `to` lies from `from` in the direction of `turn`.
static void add_wedge(wedge_list *wedges, vec2 from, vec2 to, int turn) {
    ASSERT(wedges->count < MOST_WEDGES);
    ipoint a = nearest_point(vec2_scale(from, DIRECTION_LENGTH));
    ipoint b = nearest_point(vec2_scale(to, DIRECTION_LENGTH));
    wedges->items[wedges->count++] = turn > 0 ? (wedge){b, a} : (wedge){a, b};
}

static wedge_list cut_into_wedges(const scan_sector *sector) {
    wedge_list wedges = {.count = 0};
    int turn = sector->turn;
    vec2 from = sector->first;
    vec2 last = widened(sector->last, turn);

    // The strip lies in the quarter turn before the first heading.
    if (sector->margin > 0) add_wedge(&wedges, quarter_turn(from, -turn), from, turn);

    for (int quarter = 0; quarter < MOST_WEDGES - 1; quarter++) {
        bool is_last = vec2_dot(from, last) >= 0;
        vec2 to = is_last ? last : quarter_turn(from, turn);
        add_wedge(&wedges, from, to, turn);
        if (is_last) break;
        from = to;
    }
    return wedges;
}

/// There must be room. The cone leaves a face by `edge`.
static void push_cone(scan *scan, const search_space *space, uint32_t edge, ipoint right, ipoint left) {
    uint32_t beyond = space_sight_across(space, edge);
    if (beyond != NONE) scan->cones.items[scan->cones.count++] = (scan_cone){right, left, beyond};
}

static bool is_between(ipoint right, ipoint direction, ipoint left) {
    return cross(right, direction) >= 0 && cross(direction, left) >= 0;
}

/// Starts the cones through one edge of a face that holds the origin.
static void start_cones(scan *scan, const search_space *space, const wedge_list *wedges, uint32_t edge,
                        ipoint right, ipoint left) {
    if (scan->sector.turn == 0) {
        push_cone(scan, space, edge, right, left);
        return;
    }

    for (uint32_t i = 0; i < wedges->count; i++) {
        wedge wedge = wedges->items[i];
        ipoint low = is_between(wedge.right, right, wedge.left) ? right : wedge.right;
        ipoint high = is_between(wedge.right, left, wedge.left) ? left : wedge.left;
        bool overlaps = is_between(right, low, left) && is_between(right, high, left) && cross(low, high) > 0;
        if (overlaps) push_cone(scan, space, edge, low, high);
    }
}

/// Appends to `faces` a neighbour that holds the origin too, unless it is listed.
static bool add_to_fan(scan *scan, const search_space *space, uint32_t edge) {
    uint32_t beyond = space_sight_across(space, edge);
    if (beyond == NONE) return true;

    uint32_t face = space->mesh->edges.items[beyond].face;
    return index_array_has(&scan->faces, face) || array_push(space->memory, &scan->faces, face);
}

bool scan_start(scan *scan, search_space *space, mesh_point origin, scan_sector sector,
                scan_ellipse ellipse) {
    const nav_mesh *mesh = space->mesh;
    const mesh_edge *edges = mesh->edges.items;
    scan_stop(scan);
    scan->origin = origin.at;
    scan->sector = sector;
    scan->ellipse = ellipse;

    wedge_list wedges = {.count = 0};
    if (sector.turn != 0) {
        scan->sector.first = widened(sector.first, -sector.turn);
        wedges = cut_into_wedges(&scan->sector);
    }

    // The origin may lie on an edge or a vertex, so several faces can hold it. All their vertices are in
    // view.
    if (!array_push(space->memory, &scan->faces, origin.face)) return false;
    for (uint32_t i = 0; i < scan->faces.count; i++) {
        uint32_t first = mesh->faces.items[scan->faces.items[i]].edge;
        uint32_t edge = first;
        do {
            if (!array_push(space->memory, &scan->vertices, edge)) return false;
            if (!array_reserve(space->memory, &scan->cones, scan->cones.count + MOST_WEDGES)) return false;

            ipoint right = ipoint_sub(edges[edge].at, origin.at);
            ipoint left = ipoint_sub(edge_end(mesh, edge), origin.at);
            bool holds_origin = cross(right, left) == 0 && dot(right, left) <= 0;
            if (holds_origin && !add_to_fan(scan, space, edge)) return false;
            if (cross(right, left) > 0) start_cones(scan, space, &wedges, edge, right, left);

            space->work += WORK_PER_SCANNED_EDGE;
            edge = edges[edge].next;
        } while (edge != first);
    }
    return true;
}

/// Whether a ray from the origin has left the strip by the time it reaches the line through `a` and `b`.
static bool is_beyond_strip(const scan *scan, ipoint ray, ipoint a, ipoint b) {
    double sideways = scan->sector.turn * vec2_cross(scan->sector.first, ipoint_to_vec2(ray));
    if (sideways <= 0) return false;

    // The ray meets the line at cross(a, b) / cross(ray, b - a) times its own length.
    double across = fabs((double)cross(ray, ipoint_sub(b, a)));
    return sideways * fabs((double)cross(a, b)) > scan->sector.margin * across;
}

static bool has_left_sector(const scan *scan, const nav_mesh *mesh, scan_cone cone) {
    if (scan->sector.margin == 0) return false;

    ipoint a = ipoint_sub(mesh->edges.items[cone.edge].at, scan->origin);
    ipoint b = ipoint_sub(edge_end(mesh, cone.edge), scan->origin);
    return is_beyond_strip(scan, cone.right, a, b) && is_beyond_strip(scan, cone.left, a, b);
}

/// The length of the shortest way from the origin to the focus that touches a cone's edge.
static double length_by_edge(const scan *scan, const nav_mesh *mesh, scan_cone cone) {
    vec2 origin = ipoint_to_vec2(scan->origin);
    vec2 focus = ipoint_to_vec2(scan->ellipse.focus);
    vec2 start = ipoint_to_vec2(mesh->edges.items[cone.edge].at);
    vec2 along = vec2_sub(ipoint_to_vec2(edge_end(mesh, cone.edge)), start);

    // It touches the edge's line between the feet of the two, and nearer to that of the one that is nearer.
    double origin_aside = fabs(vec2_cross(along, vec2_sub(origin, start)));
    double focus_aside = fabs(vec2_cross(along, vec2_sub(focus, start)));
    double origin_foot = vec2_dot(along, vec2_sub(origin, start));
    double focus_foot = vec2_dot(along, vec2_sub(focus, start));
    double foot = origin_foot + (focus_foot - origin_foot) * origin_aside / (origin_aside + focus_aside);

    vec2 touch = vec2_add(start, vec2_scale(along, clamp(foot / vec2_dot(along, along), 0, 1)));
    return vec2_distance(origin, touch) + vec2_distance(touch, focus);
}

static bool has_left_ellipse(scan *scan, search_space *space, scan_cone cone) {
    if (isinf(scan->ellipse.length)) return false;

    space->work += WORK_PER_SCANNED_CONE;
    double length = length_by_edge(scan, space->mesh, cone);
    if (length <= scan->ellipse.length) return false;

    scan->least_left_out = lesser(scan->least_left_out, length);
    return true;
}

/// Carries a cone across the face that it enters. Seen from the origin, that face's far vertices run from
/// right to left. A cone sees what lies on its two sides, and passes on only where it still has some width.
static bool cross_face(scan *scan, search_space *space, scan_cone cone) {
    const mesh_edge *edges = space->mesh->edges.items;
    if (!array_push(space->memory, &scan->faces, edges[cone.edge].face)) return false;

    ipoint right = cone.right;
    bool has_width_left = true;
    for (uint32_t edge = edges[cone.edge].next; edge != cone.edge; edge = edges[edge].next) {
        uint32_t next = edges[edge].next;
        ipoint to_vertex = ipoint_sub(edges[next].at, scan->origin);
        int64_t past_right = cross(cone.right, to_vertex);
        int64_t before_left = cross(to_vertex, cone.left);
        space->work += WORK_PER_SCANNED_EDGE;

        if (past_right > 0 && has_width_left) {
            if (!array_reserve(space->memory, &scan->cones, scan->cones.count + 1)) return false;
            has_width_left = before_left > 0;
            push_cone(scan, space, edge, right, has_width_left ? to_vertex : cone.left);
            right = to_vertex;
        }

        if (past_right < 0) continue;
        if (before_left < 0) break;
        if (next != cone.edge && !array_push(space->memory, &scan->vertices, next)) return false;
    }
    return true;
}

bool scan_continue(scan *scan, search_space *space) {
    for (int i = 0; i < CONES_AT_A_TIME && scan->cones.count > 0; i++) {
        scan_cone cone = scan->cones.items[--scan->cones.count];
        space->work += WORK_PER_SCANNED_CONE;
        if (has_left_sector(scan, space->mesh, cone) || has_left_ellipse(scan, space, cone)) continue;
        if (!cross_face(scan, space, cone)) return false;
    }
    return true;
}

void scan_stop(scan *scan) {
    scan->cones.count = scan->vertices.count = scan->faces.count = 0;
    scan->least_left_out = INFINITY;
}

void scan_free(const skulk_allocator *memory, scan *scan) {
    array_free(memory, &scan->cones);
    array_free(memory, &scan->vertices);
    array_free(memory, &scan->faces);
}
