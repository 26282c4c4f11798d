// Each change takes out a triangle or two, and fills their outline with a fan about one vertex.
#include "levels/solid/floor_mesh.h"

#include "base/sort.h"

// Four points that lie on one circle, to within this share, are left as they are. Otherwise rounding could
// flip an edge back and forth.
#define CIRCLE_SLACK 1e-9

// A flip makes no triangle that is narrower than this share of the two together.
#define LEAST_AREA_SHARE 1e-4

// A half-edge as it was before its triangle was replaced.
typedef struct side {
    uint32_t from, to;
    int32_t twin;
} side;

static side side_of(const floor_mesh *mesh, uint32_t edge) {
    const uint32_t *origins = mesh->faces->indices.items;
    return (side){origins[edge], origins[next_edge(edge)], array_at(&mesh->twins, edge)};
}

static void join(floor_mesh *mesh, uint32_t edge, int32_t twin) {
    array_at(&mesh->twins, edge) = twin;
    if (twin >= 0) array_at(&mesh->twins, twin) = (int32_t)edge;
}

static bool note_change(floor_mesh *mesh, uint32_t triangle) {
    if (array_at(&mesh->is_in_changed, triangle)) return true;
    mesh->is_in_changed.items[triangle] = true;
    return array_push(mesh->memory, &mesh->changed, triangle);
}

uint32_t floor_mesh_take_changed(floor_mesh *mesh) {
    if (mesh->changed.count == 0) return NONE;

    uint32_t triangle = mesh->changed.items[--mesh->changed.count];
    array_at(&mesh->is_in_changed, triangle) = false;
    return triangle;
}

// Setting up.

static bool add_triangle_state(floor_mesh *mesh) {
    for (int k = 0; k < 3; k++)
        if (!array_push(mesh->memory, &mesh->twins, EDGE_OPEN)) return false;
    return array_push(mesh->memory, &mesh->is_in_changed, false);
}

// `edges` has room for twice as many as the mesh has.
static void pair_edges(floor_mesh *mesh, sort_item *edges) {
    uint32_t count = mesh->twins.count;
    for (uint32_t edge = 0; edge < count; edge++) {
        side side = side_of(mesh, edge);
        uint64_t key =
            side.from < side.to ? (uint64_t)side.from << 32 | side.to : (uint64_t)side.to << 32 | side.from;
        edges[edge] = (sort_item){key, edge};
    }
    sort_items(edges, edges + count, count);

    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && edges[end].key == edges[first].key) end++;
        uint32_t one = edges[first].index;
        uint32_t other = edges[end - 1].index;
        if (end - first == 2 && side_of(mesh, one).from == side_of(mesh, other).to)
            join(mesh, one, (int32_t)other);
        else if (end - first > 1)
            for (uint32_t i = first; i < end; i++) join(mesh, edges[i].index, EDGE_FOLDED);
    }
}

bool floor_mesh_init(floor_mesh *mesh, const skulk_allocator *memory, face_list *faces) {
    *mesh = (floor_mesh){.memory = memory, .faces = faces};
    for (uint32_t edge = 0; edge < faces->indices.count; edge += 3) {
        if (!add_triangle_state(mesh) || !note_change(mesh, edge / 3)) return false;
        if (plan_cross(edge_start(mesh, edge), edge_start(mesh, edge + 1), edge_start(mesh, edge + 2)) < 0)
            continue;

        uint32_t first = faces->indices.items[edge];
        faces->indices.items[edge] = faces->indices.items[edge + 1];
        faces->indices.items[edge + 1] = first;
    }

    sort_item *edges = memory_take(memory, faces->indices.count, 2 * sizeof *edges);
    if (!edges) return false;
    pair_edges(mesh, edges);
    memory_free(memory, edges);
    return true;
}

void floor_mesh_free(floor_mesh *mesh) {
    array_free(mesh->memory, &mesh->twins);
    array_free(mesh->memory, &mesh->changed);
    array_free(mesh->memory, &mesh->is_in_changed);
    array_free(mesh->memory, &mesh->edges_to_legalise);
}

// Changing.

// Makes a triangle from each of `count` sides, which follow each other, to the vertex `apex`. `slots` has the
// triangles to overwrite, or NONE for one to add. `ends` has the twins of the fan's two outer spokes; it is
// NULL for a fan that closes.
static bool make_fan(floor_mesh *mesh, uint32_t apex, const side *sides, uint32_t *slots, uint32_t count,
                     const int32_t *ends) {
    for (uint32_t i = 0; i < count; i++) {
        if (slots[i] == NONE) {
            slots[i] = mesh->is_in_changed.count;
            if (!face_list_add_triangle(mesh->memory, mesh->faces, 0, 0, 0) || !add_triangle_state(mesh))
                return false;
        }

        uint32_t outer = 3 * slots[i];
        uint32_t *corners = &mesh->faces->indices.items[outer];
        corners[0] = sides[i].from;
        corners[1] = sides[i].to;
        corners[2] = apex;
        join(mesh, outer, sides[i].twin);
        if (!note_change(mesh, slots[i]) || !array_push(mesh->memory, &mesh->edges_to_legalise, outer))
            return false;
    }

    for (uint32_t i = 0; i + 1 < count; i++) join(mesh, 3 * slots[i] + 1, (int32_t)(3 * slots[i + 1] + 2));
    uint32_t first_spoke = 3 * slots[0] + 2;
    uint32_t last_spoke = 3 * slots[count - 1] + 1;
    join(mesh, first_spoke, ends ? ends[0] : (int32_t)last_spoke);
    if (ends) join(mesh, last_spoke, ends[1]);
    return true;
}

// Whether the edge from `a` to `b`, between the corners `near` and `far`, should join those two instead. It
// should if the angles at them add up to more than a straight line.
static bool should_flip(skulk_vec a, skulk_vec b, skulk_vec near, skulk_vec far) {
    double near_sine = -plan_cross(a, b, near);
    double far_sine = plan_cross(a, b, far);
    double near_cosine = (a.x - near.x) * (b.x - near.x) + (a.z - near.z) * (b.z - near.z);
    double far_cosine = (a.x - far.x) * (b.x - far.x) + (a.z - far.z) * (b.z - far.z);

    double one = near_sine * far_cosine;
    double other = near_cosine * far_sine;
    if (one + other >= -CIRCLE_SLACK * (fabs(one) + fabs(other))) return false;

    double least_area = LEAST_AREA_SHARE * (near_sine + far_sine);
    return -plan_cross(a, far, near) > least_area && -plan_cross(far, b, near) > least_area;
}

// Each edge to legalise lies across from the newest vertex. A flip gives that vertex one more edge, so there
// are only so many.
static bool legalise_edges(floor_mesh *mesh) {
    while (mesh->edges_to_legalise.count > 0) {
        uint32_t edge = mesh->edges_to_legalise.items[--mesh->edges_to_legalise.count];
        if (mesh->twins.items[edge] < 0) continue;

        uint32_t twin = (uint32_t)mesh->twins.items[edge];
        uint32_t to_apex = next_edge(edge);
        uint32_t to_far = next_edge(twin);
        if (!should_flip(edge_start(mesh, edge), edge_end(mesh, edge), edge_end(mesh, to_apex),
                         edge_end(mesh, to_far)))
            continue;

        side sides[] = {side_of(mesh, to_far), side_of(mesh, next_edge(to_far))};
        uint32_t slots[] = {edge / 3, twin / 3};
        int32_t ends[] = {side_of(mesh, next_edge(to_apex)).twin, side_of(mesh, to_apex).twin};
        if (!make_fan(mesh, side_of(mesh, to_apex).to, sides, slots, 2, ends)) return false;
    }
    return true;
}

static bool insert_vertex(floor_mesh *mesh, skulk_vec point, const side *sides, uint32_t *slots,
                          uint32_t count, const int32_t *ends) {
    uint32_t apex = mesh->faces->vertices.count;
    if (!array_push(mesh->memory, &mesh->faces->vertices, point)) return false;
    return make_fan(mesh, apex, sides, slots, count, ends) && legalise_edges(mesh);
}

bool floor_mesh_split_triangle(floor_mesh *mesh, uint32_t triangle, skulk_vec point) {
    side sides[] = {side_of(mesh, 3 * triangle), side_of(mesh, 3 * triangle + 1),
                    side_of(mesh, 3 * triangle + 2)};
    return insert_vertex(mesh, point, sides, (uint32_t[]){triangle, NONE, NONE}, 3, NULL);
}

bool floor_mesh_split_edge(floor_mesh *mesh, uint32_t edge, skulk_vec point) {
    int32_t twin = array_at(&mesh->twins, edge);
    ASSERT(twin != EDGE_FOLDED);

    side sides[4] = {side_of(mesh, next_edge(edge)), side_of(mesh, next_edge(next_edge(edge)))};
    if (twin == EDGE_OPEN)
        return insert_vertex(mesh, point, sides, (uint32_t[]){edge / 3, NONE}, 2,
                             (int32_t[]){EDGE_OPEN, EDGE_OPEN});

    uint32_t across = (uint32_t)twin;
    sides[2] = side_of(mesh, next_edge(across));
    sides[3] = side_of(mesh, next_edge(next_edge(across)));
    return insert_vertex(mesh, point, sides, (uint32_t[]){edge / 3, NONE, across / 3, NONE}, 4, NULL);
}
