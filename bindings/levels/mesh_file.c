// The `.mesh` files of Polyanya, by Michael Cui, Daniel Harabor and Alban Grastien.
//
//   version 2: a vertex is `x y n neighbours...`; a face is `n vertices... neighbours...`, counted from 0.
//   version 3: a vertex is `x y`; a face is `walkable n vertices... neighbours...`, counted from 1. Neighbour
//              k lies across the edge that ends at vertex k, and is negative if that edge cannot be crossed.
#include "levels/face_list.h"
#include "levels/scan.h"

#include <inttypes.h>
#include <math.h>

// A closed edge between two walkable faces becomes a wall this share of the level's size to either side.
#define FENCE_HALF_WIDTH 2e-7
// As many as a level takes. It stands in docs/limits.md.
enum { MESH_MAX_CORNERS = 4096 };

typedef struct closed_edge {
    uint32_t from, to, neighbour;
    size_t line;
} closed_edge;

typedef struct mesh_file {
    scanner scan;
    int64_t version, vertex_count, face_count;
    face_list floor;
    LIST(bool) walkable;
    LIST(closed_edge) closed;
} mesh_file;

static skulk_status read_header(mesh_file *mesh) {
    scanner *scan = &mesh->scan;
    word first = scan_word(scan);
    if (first.length == 0) return bad_data(scan->reading, scan->where, "the file is empty");
    if (!word_is(first, "mesh"))
        return bad_data(scan->reading, scan->where,
                        "found \"%.*s\" where a Polyanya mesh starts with \"mesh\"", WORD_SHOWN(first));
    TRY(scan_integer(scan, "the version", INT64_MIN, INT64_MAX, &mesh->version));
    if (mesh->version != 2 && mesh->version != 3)
        return fail_at(scan->reading, scan->where, SKULK_UNSUPPORTED,
                       "the mesh is of version %" PRId64 ", and Skulk reads versions 2 and 3", mesh->version);
    TRY(scan_integer(scan, "the number of vertices", 0, INT64_MAX, &mesh->vertex_count));
    TRY(scan_integer(scan, "the number of faces", 0, INT64_MAX, &mesh->face_count));
    if (mesh->vertex_count > READ_MAX_VERTICES || mesh->face_count > READ_MAX_FACES)
        return fail_at(scan->reading, scan->where, SKULK_LIMIT,
                       "the mesh has %" PRId64 " vertices and %" PRId64
                       " faces, and the limits are %d and %d",
                       mesh->vertex_count, mesh->face_count, READ_MAX_VERTICES, READ_MAX_FACES);
    return SKULK_OK;
}

static skulk_status read_vertex(mesh_file *mesh) {
    scanner *scan = &mesh->scan;
    skulk_vec vertex = {0};
    TRY(scan_number(scan, "a vertex's x", &vertex.x));
    TRY(scan_number(scan, "a vertex's y", &vertex.y));
    int64_t count = 0, neighbour;
    if (mesh->version == 2) TRY(scan_integer(scan, "a vertex's number of faces", 0, READ_MAX_FACES, &count));
    while (count-- > 0) TRY(scan_integer(scan, "a face's index", -1, mesh->face_count - 1, &neighbour));
    if (list_push(scan->reading->heap, &mesh->floor.vertices, vertex)) return SKULK_OK;
    return no_memory_at(scan->reading, scan->where);
}

static skulk_status read_neighbours(mesh_file *mesh, const uint32_t *corners, size_t count, bool walkable) {
    scanner *scan = &mesh->scan;
    bool signs = mesh->version == 3;
    for (size_t k = 0; k < count; k++) {
        int64_t neighbour;
        TRY(scan_integer(scan, "a neighbour's index", signs ? -mesh->face_count : -1,
                         mesh->face_count - !signs, &neighbour));
        if (!signs || !walkable || neighbour >= 0) continue;
        closed_edge edge = {corners[k ? k - 1 : count - 1], corners[k], (uint32_t)(-neighbour - 1),
                            scan->where.line};
        if (!list_push(scan->reading->heap, &mesh->closed, edge))
            return no_memory_at(scan->reading, scan->where);
    }
    return SKULK_OK;
}

static skulk_status read_face(mesh_file *mesh) {
    scanner *scan = &mesh->scan;
    const skulk_allocator *heap = scan->reading->heap;
    face_list *floor = &mesh->floor;
    int64_t walkable = 1, count, first = mesh->version == 3;
    if (mesh->version == 3) TRY(scan_integer(scan, "a face's walkable flag", 0, 1, &walkable));
    TRY(scan_integer(scan, "a face's number of vertices", 3, INT32_MAX, &count));
    if (count > MESH_MAX_CORNERS)
        return fail_at(scan->reading, scan->where, SKULK_LIMIT, "past the limit of %d corners to a face",
                       MESH_MAX_CORNERS);
    if (!list_reserve(heap, &floor->indices, floor->indices.count + (size_t)count) ||
        !list_push(heap, &mesh->walkable, walkable == 1))
        return no_memory_at(scan->reading, scan->where);

    uint32_t *corners = floor->indices.items + floor->indices.count;
    for (int64_t k = 0, index; k < count; k++) {
        TRY(scan_integer(scan, "a vertex's index", first, first + mesh->vertex_count - 1, &index));
        corners[k] = (uint32_t)(index - first);
    }
    TRY(read_neighbours(mesh, corners, (size_t)count, walkable == 1));
    if (!walkable) return SKULK_OK;
    floor->indices.count += (size_t)count;
    return list_push(heap, &floor->sizes, (uint32_t)count) ? SKULK_OK
                                                           : no_memory_at(scan->reading, scan->where);
}

static skulk_status add_fences(const mesh_file *mesh) {
    const skulk_vec *vertices = mesh->floor.vertices.items;
    double size = 0;
    for (size_t i = 0; i < mesh->floor.vertices.count; i++)
        size = fmax(size, fmax(fabs(vertices[i].x - vertices[0].x), fabs(vertices[i].y - vertices[0].y)));
    for (size_t i = 0; i < mesh->closed.count; i++) {
        closed_edge edge = mesh->closed.items[i];
        if (!mesh->walkable.items[edge.neighbour]) continue;
        TRY(reader_add_fence(mesh->scan.reading, (place){mesh->scan.where.path, edge.line},
                             vertices[edge.from], vertices[edge.to], size * FENCE_HALF_WIDTH));
    }
    return SKULK_OK;
}

static skulk_status read_mesh(mesh_file *mesh, reader *reading, source_file file) {
    place whole = {file.path, 0};
    TRY(scan_begin(&mesh->scan, reading, file));
    TRY(read_header(mesh));
    for (int64_t i = 0; i < mesh->vertex_count; i++) TRY(read_vertex(mesh));
    for (int64_t i = 0; i < mesh->face_count; i++) TRY(read_face(mesh));
    if (scan_word(&mesh->scan).length > 0)
        return bad_data(reading, mesh->scan.where,
                        "there is more after the %" PRId64 " faces that the header counts", mesh->face_count);
    if (mesh->floor.sizes.count == 0)
        return bad_data(reading, whole, "the level has no floor: no face is walkable");
    TRY(add_fences(mesh));
    skulk_vec *vertices = mesh->floor.vertices.items;
    for (size_t i = 0; i < mesh->floor.vertices.count; i++) vertices[i] = reader_point(reading, vertices[i]);
    skulk_faces faces = face_list_view(&mesh->floor);
    return reader_blame(reading, whole, skulk_level_add_faces(reading->level, &faces, reading->error));
}

skulk_status read_mesh_file(reader *reading, source_file file) {
    mesh_file mesh = {0};
    skulk_status status = read_mesh(&mesh, reading, file);
    face_list_free(reading->heap, &mesh.floor);
    heap_free(reading->heap, mesh.walkable.items);
    heap_free(reading->heap, mesh.closed.items);
    return status;
}
