// Lists the walls near a point. A breadth-first search spreads from the point's face across the edges that
// are within reach, so it never finds a wall of another floor.
#include "mesh/crossing.h"
#include "mesh/locate.h"

/// The search visits no more faces than this, so that it needs no allocation.
enum { MOST_VISITED_FACES = 192 };

/// The nearest walls so far, nearest first, in lattice units.
typedef struct wall_list {
    nav_wall *walls;
    uint32_t count, most;
    vec2 at;
} wall_list;

/// Whether `wall`, at a squared distance of `squared`, sorts before `other`. Position breaks ties, because
/// the order in which walls are found depends on the mesh's history.
static bool comes_before(const wall_list *list, nav_wall wall, double squared, nav_wall other) {
    double other_squared = squared_distance(nearest_on_segment(other.from, other.to, list->at), list->at);
    if (squared != other_squared) return squared < other_squared;
    if (wall.from.x != other.from.x) return wall.from.x < other.from.x;
    return wall.from.y < other.from.y;
}

/// Inserts a wall in order. If the list is full, the furthest wall drops off its end.
static void insert_wall(wall_list *list, nav_wall wall, double squared) {
    uint32_t slot = list->count;
    if (list->count < list->most) list->count++;

    for (; slot > 0 && comes_before(list, wall, squared, list->walls[slot - 1]); slot--)
        if (slot < list->most) list->walls[slot] = list->walls[slot - 1];
    if (slot < list->most) list->walls[slot] = wall;
}

/// The squared distance to an edge; or infinity, if even its line is further than `reach_squared` allows.
static inline double squared_distance_within(nav_wall edge, vec2 at, double reach_squared) {
    vec2 along = vec2_sub(edge.to, edge.from);
    double side = vec2_cross(along, vec2_sub(at, edge.from));
    if (side * side > reach_squared * vec2_dot(along, along)) return INFINITY;
    return squared_distance(nearest_on_segment(edge.from, edge.to, at), at);
}

/// Appends `face` to a queue of `count` faces, unless it is there or the queue is full. Returns the new
/// count.
static inline uint32_t enqueue_once(uint32_t queue[MOST_VISITED_FACES], uint32_t count, uint32_t face) {
    for (uint32_t i = 0; i < count; i++)
        if (queue[i] == face) return count;
    if (count < MOST_VISITED_FACES) queue[count++] = face;
    return count;
}

uint32_t nav_walls_near_priced(const nav_mesh *mesh, nav_spot spot, double reach, const nav_price *prices,
                               uint32_t price_count, nav_wall *out, uint32_t most) {
    mesh_point point;
    if (!mesh_point_of_spot(mesh, spot, &point)) return 0;

    const tracer tracer = {.mesh = mesh, .rule = WALK_ALLOWED, .prices = prices, .price_count = price_count};
    const lattice *lattice = &mesh->level->lattice;
    const mesh_edge *edges = mesh->edges.items;
    double reach_squared = reach * lattice->scale * reach * lattice->scale;
    wall_list list = {.walls = out, .most = most, .at = ipoint_to_vec2(point.at)};

    // Each edge within reach is either a wall, or the way to one more face.
    uint32_t queue[MOST_VISITED_FACES];
    queue[0] = point.face;
    uint32_t queued = 1;
    for (uint32_t i = 0; i < queued; i++) {
        uint32_t first = mesh->faces.items[queue[i]].edge;
        uint32_t edge = first;
        do {
            nav_wall side = {ipoint_to_vec2(edges[edge].at), ipoint_to_vec2(edge_end(mesh, edge))};
            double squared = squared_distance_within(side, list.at, reach_squared);
            if (squared <= reach_squared) {
                uint32_t twin = tracer_cross(&tracer, edge);
                if (twin == NONE)
                    insert_wall(&list, side, squared);
                else
                    queued = enqueue_once(queue, queued, edges[twin].face);
            }
            edge = edges[edge].next;
        } while (edge != first);
    }

    // Convert the walls to the level's units.
    for (uint32_t i = 0; i < list.count; i++) {
        out[i].from = from_lattice(lattice, nearest_point(out[i].from));
        out[i].to = from_lattice(lattice, nearest_point(out[i].to));
    }
    return list.count;
}
