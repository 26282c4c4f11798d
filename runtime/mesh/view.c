// What a mesh shows to those who draw it.
#include "mesh/locate.h"
#include "mesh/prices.h"

enum { MOST_DRAWN_CORNERS = 256 };

/// Shows a face; one with very many corners, as a fan of smaller ones.
static void show_face(const nav_mesh *mesh, uint32_t id, void (*visit)(void *user, const nav_face_view *face),
                      void *user) {
    static const nav_face_kind kinds[] = {NAV_FLOOR, NAV_PIT, NAV_OBSTACLE};
    const mesh_edge *edges = mesh->edges.items;
    const mesh_face *face = &mesh->faces.items[id];
    const prepared_area *area = &mesh->level->areas.items[face->area];
    vec3 corners[MOST_DRAWN_CORNERS];
    bool is_wall[MOST_DRAWN_CORNERS];
    nav_face_view view = {corners,
                          is_wall,
                          0,
                          kinds[face->kind],
                          prepared_name(mesh->level, area->name),
                          price_of(mesh, area->name, area->cost, NULL, 0)};
    uint32_t e = face->edge;
    do {
        bool is_last = edges[e].next == face->edge, is_full = view.count == MOST_DRAWN_CORNERS - 1;
        bool wall = edges[e].twin == NONE || mesh->faces.items[edges[edges[e].twin].face].kind != face->kind;
        corners[view.count] = mesh_point_position(mesh, (mesh_point){edges[e].at, id});
        is_wall[view.count++] = wall && (is_last || !is_full);
        if (is_last || is_full) visit(user, &view);
        if (is_full && !is_last) {
            corners[1] = corners[view.count - 1];
            is_wall[0] = false;
            is_wall[1] = wall;
            view.count = 2;
        }
        e = edges[e].next;
    } while (e != face->edge);
}

void nav_visit_faces(const nav_mesh *mesh, box3 box, void (*visit)(void *user, const nav_face_view *face),
                     void *user) {
    const lattice *lattice = &mesh->level->lattice;
    face_cursor cursor;
    faces_in_box(&cursor, mesh,
                 (ibox){snap_to_lattice(lattice, plan(box.low)), snap_to_lattice(lattice, plan(box.high))});
    for (uint32_t id; (id = next_face(&cursor)) != NONE;)
        if (mesh->faces.items[id].kind != FACE_WALL) show_face(mesh, id, visit, user);
}
