// Builds a level from arbitrary polygons, changes its obstacles, and checks its meshes and paths.
#include "fuzz/reading.h"

#include "nav/state.h"
#include "path/face_search.h"

#include <stdlib.h>

enum { MOST_POINTS = 7, MOST_SHAPES = 40, OBSTACLES = 6, MOST_ACTIONS = 24 };

static const double COSTS[] = {0, 0.5, 1, 3, 1e6, INFINITY, 2, 1};

typedef struct input {
    const uint8_t *at;
    size_t left;
    bool has_heights, has_hairs;
} input;

static unsigned take(input *in) { return in->left ? (in->left--, *in->at++) : 0; }

#define REQUIRE(holds) ((holds) ? (void)0 : abort())

/// Mostly small whole numbers, so that shapes touch; with hairs, some are off by a lattice unit or so.
static double take_number(input *in) {
    unsigned bits = take(in);
    return (bits & 15) + (bits & 16 ? 1.0 / 3 : 0) + (in->has_hairs ? (bits >> 5) * 2e-8 : 0);
}

static vec3 take_point(input *in) {
    vec3 point = {take_number(in), 0, SKULK_GROUND};
    point.y = take_number(in);
    unsigned height = in->has_heights ? take(in) % 16 : 0;
    if (height) point.z = 0.5 * height;
    return point;
}

static skulk_shape take_shape(input *in, vec3 points[MOST_POINTS]) {
    unsigned form = take(in);
    size_t count = form & 8 ? 4 : 3 + form % 5;
    for (size_t i = 0; i < (form & 8 ? 2 : count); i++) points[i] = take_point(in);
    if (form & 8) {
        points[2] = points[1];
        points[1].y = points[0].y;
        points[3] = (vec3){points[0].x, points[2].y, points[0].z};
    }
    for (size_t i = 1; form & 16 && i < count; i++) points[i].z = points[0].z;
    return (skulk_shape){points, count};
}

static void add_shape(input *in, skulk_level *level) {
    vec3 points[MOST_POINTS];
    unsigned kind = take(in);
    skulk_shape shape = take_shape(in, points);
    skulk_faces face = {points, shape.count, (uint32_t[]){0, 1, 2, 3, 4, 5, 6},
                        (uint32_t[]){(uint32_t)shape.count}, 1};
    skulk_link link = {sizeof link, "a", points[0], points[1], COSTS[kind >> 5] - (kind & 8 ? 9 : 0),
                       kind & 16,   NULL};
    switch (kind % 8) {
    case 0:
    case 1: (void)skulk_level_add_floor(level, shape, NULL); break;
    case 2: (void)skulk_level_add_wall(level, shape, NULL); break;
    case 3: (void)skulk_level_add_pit(level, shape, NULL); break;
    case 4: (void)skulk_level_add_area(level, kind & 8 ? "a" : NULL, shape, COSTS[kind >> 5], NULL); break;
    case 5: (void)skulk_level_add_link(level, &link, NULL); break;
    case 6: (void)skulk_level_add_faces(level, &face, NULL); break;
    default: (void)skulk_level_add_solids(level, &face, NULL); break;
    }
}

/// Every face is convex, and every edge matches its twin.
static void check_mesh(const nav_mesh *mesh) {
    const mesh_edge *edges = mesh->edges.items;
    for (uint32_t e = 0; e < mesh->edges.count; e++) {
        if (edges[e].face == NONE) continue;
        ipoint in = ipoint_sub(edges[e].at, edges[edges[e].previous].at),
               out = ipoint_sub(edge_end(mesh, e), edges[e].at);
        REQUIRE(edges[edges[e].next].previous == e && edges[edges[e].next].face == edges[e].face);
        REQUIRE(cross(in, out) > 0 || (cross(in, out) == 0 && dot(in, out) > 0));
        uint32_t twin = edges[e].twin;
        REQUIRE(twin == NONE || (edges[twin].twin == e && same_point(edges[twin].at, edge_end(mesh, e))));
    }
}

typedef struct subject {
    const skulk_level *level;
    nav *nav;
    nav_mesh *meshes[2];
    bool is_too_tangled; ///< For the mesh with a radius.
    nav_path path;
    nav_price price; ///< Every query's own, for the level's first name; none if below zero.
} subject;

/// In lattice units, as seen from above.
static double distance_to_mesh(const nav_mesh *mesh, vec3 point) {
    nav_spot spot;
    if (!nav_snap(mesh, point, &spot)) return INFINITY;
    return vec2_distance(plan(spot.at), plan(point)) * mesh->level->lattice.scale;
}

/// Whether the level's floor is only a few lattice units wide at the point, as in the tip of a sharp wedge.
/// An obstacle nearby may round that part out of the mesh, while a path that it does not touch still uses it.
static bool is_on_sliver(const skulk_level *level, const nav_mesh *carved, vec3 point) {
    static const skulk_allocator memory = {0};
    const double half_width = 20; // A radius under 16 units counts as none.
    nav *bare;
    nav_mesh *same, *narrowed;
    REQUIRE(nav_create(&memory, level, &bare, NULL) == SKULK_OK);
    REQUIRE(nav_mesh_acquire(bare, carved->radius, &same, NULL) == SKULK_OK);
    double wider = carved->radius + half_width / carved->level->lattice.scale;
    REQUIRE(nav_mesh_acquire(bare, wider, &narrowed, NULL) == SKULK_OK);

    bool is_sliver =
        distance_to_mesh(same, point) <= 2 * ROUNDING && distance_to_mesh(narrowed, point) > 5 * half_width;
    nav_destroy(bare);
    return is_sliver;
}

/// Its figures are numbers, and every corner is on the floor.
static void check_path(const skulk_level *level, const nav_mesh *mesh, const nav_path *path) {
    const nav_corner *corners = path->corners.items;
    REQUIRE(path->corners.count > 0 && path->length >= 0 && path->cost >= 0 &&
            isfinite(path->length + path->cost));
    for (uint32_t i = 0; i < path->corners.count; i++)
        REQUIRE(distance_to_mesh(mesh, corners[i].at) <= 2 * ROUNDING ||
                is_on_sliver(level, mesh, corners[i].at));
}

static bool ask(subject *world, int which, vec3 from, vec3 to) {
    nav_query query = {.mesh = world->meshes[which],
                       .from = {from, NONE},
                       .to = to,
                       .prices = &world->price,
                       .price_count = world->price.cost >= 0};
    skulk_status status = nav_find_path(world->nav, &query, &world->path, NULL);
    REQUIRE(status == SKULK_NOT_FOUND || status == SKULK_OK);
    if (status == SKULK_OK) check_path(world->level, query.mesh, &world->path);
    return status == SKULK_OK;
}

/// Each leg of a rough way is a link, or a straight walk.
static void check_rough_legs(roadmap *roadmap, vec3 from, vec3 to) {
    const graph *graph = &roadmap->graph;
    mesh_point start;
    mesh_point goal;
    if (!mesh_locate(graph->mesh, from, NULL, &start) || !mesh_locate(graph->mesh, to, NULL, &goal)) return;
    if (graph_bars_face(graph, start.face)) return;
    REQUIRE(components_flood_from(&roadmap->components, graph, start.face));
    if (!components_reach(&roadmap->components, goal.face)) return;

    bend_array bends = {0};
    REQUIRE(face_search_run(graph, start, goal, &bends));
    REQUIRE(same_point(bends.items[0].place.at, start.at) &&
            same_point(bends.items[bends.count - 1].place.at, goal.at));
    REQUIRE(bends_refine(graph, &bends, 0));
    for (const bend *leg = bends.items; leg + 1 < bends.items + bends.count; leg++) {
        tracer tracer = price_table_tracer(&graph->prices, graph->mesh);
        mesh_point end = leg->place;
        REQUIRE(leg->link != NONE || mesh_trace(&tracer, &end, leg[1].place.at));
    }
    free(bends.items);
}

static void check_rough_way(const nav_mesh *mesh, vec3 from, vec3 to) {
    roadmap *roadmap = roadmap_create(mesh, NULL, 0, false);
    REQUIRE(roadmap && roadmap_update(roadmap, 1));
    check_rough_legs(roadmap, from, to);
    roadmap_destroy(roadmap);
}

static void wander(input *in, subject *world) {
    int which = (int)(take(in) % 2);
    vec3 from = take_point(in), to = take_point(in);
    nav_spot spot;
    nav_wall walls[4];
    ask(world, which, from, to);
    world->price.cost = COSTS[take(in) % COUNT_OF(COSTS)];
    ask(world, which, from, to);
    world->price.cost = -1;
    check_rough_way(world->meshes[which], from, to);
    (void)nav_sight(world->nav, from, which, to, which, NULL);
    if (!nav_snap(world->meshes[which], from, &spot)) return;
    nav_slide_priced(world->meshes[which], &spot, plan(to), NULL, 0);
    nav_walls_near_priced(world->meshes[which], spot, 2, NULL, 0, walls, COUNT_OF(walls));
    REQUIRE(nav_random_spot(world->meshes[which], &(random_stream){take(in)}, &spot));
}

/// A mesh with a radius takes in changes when it is acquired.
static void catch_up(subject *world) {
    nav_mesh *again;
    world->is_too_tangled = nav_mesh_acquire(world->nav, world->meshes[1]->radius, &again, NULL) != SKULK_OK;
    if (!world->is_too_tangled) nav_mesh_release(world->nav, again);
}

static void act(input *in, subject *world, uint64_t ids[OBSTACLES]) {
    unsigned action = take(in);
    uint64_t *id = &ids[(action >> 3) % OBSTACLES];
    vec3 points[MOST_POINTS];
    if (action % 8 < 4) {
        skulk_shape shape = take_shape(in, points);
        (void)(*id ? nav_obstacle_move(world->nav, *id, points, shape.count, NULL)
                   : nav_obstacle_add(world->nav, points, shape.count, id, NULL));
    } else if (action % 8 == 4) {
        if (nav_obstacle_remove(world->nav, *id, NULL) == SKULK_OK) *id = 0;
    } else if (action % 8 == 5) {
        (void)nav_set_cost(world->nav, 0, action & 128 ? INFINITY : (action >> 3) - 2.0, NULL);
    } else {
        wander(in, world);
    }
    catch_up(world);
}

static bool are_alike(const nav_path *a, const nav_path *b) {
    bool alike = a->complete == b->complete && a->cost == b->cost && a->corners.count == b->corners.count;
    for (uint32_t i = 0; alike && i < a->corners.count; i++) {
        nav_corner one = a->corners.items[i], other = b->corners.items[i];
        alike = one.at.x == other.at.x && one.at.y == other.at.y && one.at.z == other.at.z &&
                one.link == other.link;
    }
    return alike;
}

/// Whether a path of radius 0 passes a gap that the level lacks while it has no obstacles. Meshing round one
/// can open such a gap where three slanted edges cross, and docs/repeating.md promises nothing of that path.
static bool passes_opened_gap(const subject *played, const uint64_t ids[OBSTACLES]) {
    static const skulk_allocator memory = {0};
    const double margin = 1.02; // Paths that cross areas are not exactly the cheapest.
    subject clear = {.level = played->level, .price.cost = -1};
    REQUIRE(nav_create(&memory, clear.level, &clear.nav, NULL) == SKULK_OK &&
            nav_inherit(clear.nav, played->nav, NULL) == SKULK_OK);
    for (int i = 0; i < OBSTACLES; i++)
        REQUIRE(!ids[i] || nav_obstacle_remove(clear.nav, ids[i], NULL) == SKULK_OK);
    REQUIRE(nav_mesh_acquire(clear.nav, 0, &clear.meshes[0], NULL) == SKULK_OK);

    const nav_path *path = &played->path;
    REQUIRE(ask(&clear, 0, path->corners.items[0].at, path->corners.items[path->corners.count - 1].at));
    bool passes = !clear.path.complete || clear.path.cost > margin * path->cost;
    free(clear.path.corners.items);
    nav_destroy(clear.nav);
    return passes;
}

/// A world that is built in one go, and has its tables, gives the same paths as the one that was played with.
static void compare(input *in, const skulk_level *level, subject *played, const uint64_t ids[OBSTACLES],
                    double radius) {
    static const skulk_allocator memory = {0};
    subject fresh = {.level = level, .price.cost = -1};
    REQUIRE(nav_create(&memory, level, &fresh.nav, NULL) == SKULK_OK &&
            nav_inherit(fresh.nav, played->nav, NULL) == SKULK_OK);
    for (int which = 0; which < 2; which++) {
        REQUIRE(nav_mesh_acquire(fresh.nav, which * radius, &fresh.meshes[which], NULL) == SKULK_OK);
        REQUIRE(nav_prepare_paths(fresh.nav, which * radius, 40000000, NULL, NULL) == SKULK_OK);
        check_mesh(played->meshes[which]);
        const mesh_node *ours = played->meshes[which]->nodes.items,
                        *theirs = fresh.meshes[which]->nodes.items;
        REQUIRE(ours->floor_area == theirs->floor_area && ours->excess == theirs->excess &&
                ours->borders == theirs->borders);
        random_stream random = {in->left};
        nav_spot from, to;
        for (int i = 0; i < 4 && nav_random_spot(fresh.meshes[which], &random, &from); i++) {
            REQUIRE(nav_random_spot(fresh.meshes[which], &random, &to));
            if (i % 2) from.at = take_point(in);
            if (i % 2) to.at = take_point(in);
            REQUIRE(ask(played, which, from.at, to.at) && ask(&fresh, which, from.at, to.at));
            REQUIRE(are_alike(&played->path, &fresh.path) || (which == 0 && passes_opened_gap(played, ids)));
        }
    }
    free(fresh.path.corners.items);
    nav_destroy(fresh.nav);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const skulk_allocator memory = {0};
    input in = {data, size, false, false};
    unsigned mode = take(&in);
    in.has_heights = mode & 1;
    in.has_hairs = mode & 2;
    double radius = mode >> 2 ? (mode >> 2) / 32.0 : 1e-6;
    skulk_level *level;
    REQUIRE(skulk_level_create(NULL, &level, NULL) == SKULK_OK);
    for (unsigned left = take(&in) % MOST_SHAPES; left > 0; left--) add_shape(&in, level);
    subject world = {.level = level, .price.cost = -1};
    skulk_status status = nav_create(&memory, level, &world.nav, NULL);
    for (int i = 0; i < 2 && status == SKULK_OK; i++)
        status = nav_mesh_acquire(world.nav, i * radius, &world.meshes[i], NULL);
    REQUIRE(status != SKULK_NO_MEMORY);
    if (status == SKULK_OK) {
        uint64_t ids[OBSTACLES] = {0};
        for (unsigned left = take(&in) % MOST_ACTIONS; left > 0 && !world.is_too_tangled; left--)
            act(&in, &world, ids);
        if (!world.is_too_tangled) compare(&in, level, &world, ids, radius);
    }
    free(world.path.corners.items);
    nav_destroy(world.nav);
    skulk_level_destroy(level);
    return 0;
}
