// Shows the faces of a mesh to those who draw it.
#include "mesh/point.h"
#include "mesh/prices.h"

/// A face with more corners than this is shown as a fan of smaller faces, so that no view is allocated.
enum { MOST_VIEW_CORNERS = 256 };

typedef void face_visitor(void *user, const nav_face_view *face);

static nav_face_kind view_kind(face_kind kind) {
    ASSERT(kind == FACE_FLOOR || kind == FACE_PIT || kind == FACE_FENCE || kind == FACE_OBSTACLE);
    if (kind == FACE_PIT) return NAV_PIT;
    return kind == FACE_FLOOR ? NAV_FLOOR : NAV_OBSTACLE;
}

/// An edge is drawn as a wall unless a face of the same kind lies beyond it.
static bool is_drawn_as_wall(const nav_mesh *mesh, const mesh_edge *edge) {
    if (edge->twin == NONE) return true;
    const mesh_face *faces = mesh->faces.items;
    return faces[mesh->edges.items[edge->twin].face].kind != faces[edge->face].kind;
}

static void show_face(const nav_mesh *mesh, uint32_t id, face_visitor *visit, void *user) {
    const mesh_face *face = &mesh->faces.items[id];
    const prepared_area *area = &mesh->level->areas.items[face->area];
    vec3 corners[MOST_VIEW_CORNERS];
    bool is_wall[MOST_VIEW_CORNERS];
    nav_face_view view = {
        .corners = corners,
        .is_wall = is_wall,
        .kind = view_kind(face->kind),
        .area = prepared_name(mesh->level, area->name),
        .cost = price_of(mesh, area->name, area->cost, NULL, 0),
    };

    for (const mesh_edge *edge = &mesh->edges.items[face->edge];; edge = &mesh->edges.items[edge->next]) {
        uint32_t last = view.count++;
        corners[last] = mesh_point_position(mesh, (mesh_point){edge->at, id});
        is_wall[last] = is_drawn_as_wall(mesh, edge);
        if (edge->next == face->edge) break;
        if (view.count < MOST_VIEW_CORNERS) continue;

        // The view is full. Close it with a diagonal back to the first corner, and start the next part of
        // the fan with that diagonal.
        bool starts_wall = is_wall[last];
        is_wall[last] = false;
        visit(user, &view);

        is_wall[0] = false;
        corners[1] = corners[last];
        is_wall[1] = starts_wall;
        view.count = 2;
    }
    visit(user, &view);
}

void nav_visit_faces(const nav_mesh *mesh, box3 box, face_visitor *visit, void *user) {
    const lattice *lattice = &mesh->level->lattice;
    ibox lattice_box = {snap_to_lattice(lattice, plan(box.low)), snap_to_lattice(lattice, plan(box.high))};

    face_cursor cursor;
    faces_in_box(&cursor, mesh, lattice_box);
    for (uint32_t face; (face = next_face(&cursor)) != NONE;)
        if (mesh->faces.items[face].kind != FACE_WALL) show_face(mesh, face, visit, user);
}
