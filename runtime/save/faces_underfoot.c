// Writes and reads the section that faces_underfoot.h describes.
#include "save/faces_underfoot.h"

#include "crowd/state.h"
#include "mesh/point.h"
#include "save/file.h"

/// Finds a body's place on its mesh. False unless that is on an edge of its face.
static bool find_place_on_edge(const body *body, mesh_point *place) {
    const nav_mesh *mesh = body->build->mesh;
    if (!mesh_has_floor_face(mesh, body->spot.face)) return false;

    *place = (mesh_point){snap_to_lattice(&mesh->level->lattice, plan(body->spot.at)), body->spot.face};
    return is_on_edge(mesh, *place) && face_holds(mesh, place->face, place->at);
}

static void write_face(writer *out, const crowd *crowd, uint32_t slot) {
    const body *body = &crowd->bodies[slot];
    mesh_point place;
    if (!find_place_on_edge(body, &place)) return;

    face_cursor cursor;
    faces_at_point(&cursor, body->build->mesh, place.at);
    uint32_t earlier = 0;
    for (uint32_t face; (face = next_floor_at_point(&cursor)) != place.face; earlier++) ASSERT(face != NONE);

    write_u32(out, slot);
    write_u32(out, earlier);
}

void write_faces_underfoot(writer *out, const crowd *crowd) {
    uint32_t list = write_begin_sized(out);
    for (uint32_t slot = 0; slot < crowd->capacity; slot++)
        if (crowd_has(crowd, slot)) write_face(out, crowd, slot);
    write_end_sized(out, list);
}

/// A later Skulk may mesh the level in another way, so a face that is not there, or is on another floor, is
/// no error. The body then keeps the one that it has.
static void restore_face(body *body, uint32_t earlier) {
    const nav_mesh *mesh = body->build->mesh;
    mesh_point found;
    if (!find_place_on_edge(body, &found)) return;

    face_cursor cursor;
    faces_at_point(&cursor, mesh, found.at);
    mesh_point saved = {found.at, next_floor_at_point(&cursor)};
    for (; earlier > 0 && saved.face != NONE; earlier--) saved.face = next_floor_at_point(&cursor);

    if (saved.face != NONE && same_floor(mesh, saved, found)) body->spot.face = saved.face;
}

skulk_status restore_faces_underfoot(crowd *crowd, reader in, skulk_error *error) {
    if (in.left == 0) return SKULK_OK;

    reader list = read_sized(&in);
    if (in.failed) return error_damaged_bodies(error);

    while (list.left > 0) {
        uint32_t slot = read_u32(&list);
        uint32_t earlier = read_u32(&list);
        if (list.failed || !crowd_has(crowd, slot)) return error_damaged_bodies(error);
        restore_face(&crowd->bodies[slot], earlier);
    }
    return SKULK_OK;
}
