// The `.mesh` files of Polyanya, by Michael Cui, Daniel Harabor and Alban Grastien.
//
//   version 2: a vertex is `x y n neighbours...`; a face is `n vertices... neighbours...`, counted from 0.
//   version 3: a vertex is `x y`; a face is `walkable n vertices... neighbours...`, counted from 1. Neighbour
//              k lies across the edge that ends at vertex k, and is negative if that edge cannot be crossed.
#include "levels/face_list.h"
#include "levels/formats.h"
#include "levels/scanner.h"

#include <inttypes.h>
#include <math.h>

// A closed edge between two walkable faces becomes a wall. It reaches this share of the level's size to
// either side.
#define WALL_HALF_WIDTH 2e-7

// A level takes no face with more corners. The limit is listed in docs/limits.md.
enum { MESH_MAX_CORNERS = 4096 };

// In version 2, this stands for the outside of the mesh.
enum { NO_FACE = -1 };

// An edge of a walkable face that cannot be crossed.
typedef struct closed_edge {
    uint32_t from, to;  // Its vertices.
    uint32_t neighbour; // The face across it.
    size_t line;
} closed_edge;

typedef struct mesh_file {
    scanner scanner;

    // What the header says.
    int64_t version;
    int64_t vertex_count;
    int64_t face_count;

    face_list floor;         // All of the vertices, and the walkable faces.
    ARRAY(bool) is_walkable; // For each face of the file.
    ARRAY(closed_edge) closed_edges;
} mesh_file;

static skulk_status read_header(mesh_file *mesh) {
    scanner *scanner = &mesh->scanner;
    word first = scan_word(scanner);
    if (first.length == 0) return scan_bad_data(scanner, "the file is empty");
    if (!word_is(first, "mesh"))
        return scan_bad_data(scanner, "found \"%.*s\" where a Polyanya mesh starts with \"mesh\"",
                             WORD_SHOWN(first));

    TRY(scan_integer(scanner, "the version", INT64_MIN, INT64_MAX, &mesh->version));
    if (mesh->version != 2 && mesh->version != 3)
        return unsupported(scanner->reader, scanner->where,
                           "the mesh is of version %" PRId64 ", and Skulk reads versions 2 and 3",
                           mesh->version);

    TRY(scan_integer(scanner, "the number of vertices", 0, INT64_MAX, &mesh->vertex_count));
    TRY(scan_integer(scanner, "the number of faces", 0, INT64_MAX, &mesh->face_count));
    if (mesh->vertex_count > READ_MAX_VERTICES || mesh->face_count > READ_MAX_FACES)
        return scan_past_limit(
            scanner, "the mesh has %" PRId64 " vertices and %" PRId64 " faces, and the limits are %d and %d",
            mesh->vertex_count, mesh->face_count, READ_MAX_VERTICES, READ_MAX_FACES);
    return SKULK_OK;
}

// Steps over `count` indices of faces in version 2. The level works out for itself which faces meet.
static skulk_status skip_face_indices(mesh_file *mesh, const char *what, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        int64_t face;
        TRY(scan_integer(&mesh->scanner, what, NO_FACE, mesh->face_count - 1, &face));
    }
    return SKULK_OK;
}

static skulk_status read_vertex(mesh_file *mesh) {
    scanner *scanner = &mesh->scanner;
    skulk_vec vertex = {0};
    TRY(scan_number(scanner, "a vertex's x", &vertex.x));
    TRY(scan_number(scanner, "a vertex's y", &vertex.y));

    if (mesh->version == 2) {
        int64_t face_count;
        TRY(scan_integer(scanner, "a vertex's number of faces", 0, READ_MAX_FACES, &face_count));
        TRY(skip_face_indices(mesh, "a face's index", face_count));
    }
    return scan_push(scanner, &mesh->floor.vertices, vertex);
}

// Reads a face's neighbours, and notes its closed edges.
static skulk_status read_neighbours(mesh_file *mesh, const uint32_t *corners, size_t count,
                                    bool is_walkable) {
    const char *what = "a neighbour's index";
    if (mesh->version == 2) return skip_face_indices(mesh, what, (int64_t)count);

    scanner *scanner = &mesh->scanner;
    for (size_t k = 0; k < count; k++) {
        int64_t neighbour;
        TRY(scan_integer(scanner, what, -mesh->face_count, mesh->face_count, &neighbour));
        if (!is_walkable || neighbour >= 0) continue;

        closed_edge edge = {
            .from = corners[(k + count - 1) % count],
            .to = corners[k],
            .neighbour = (uint32_t)(-neighbour - 1),
            .line = scanner->where.line,
        };
        TRY(scan_push(scanner, &mesh->closed_edges, edge));
    }
    return SKULK_OK;
}

static skulk_status read_corners(mesh_file *mesh, uint32_t *corners, size_t count) {
    int64_t first = mesh->version == 3 ? 1 : 0;
    int64_t last = first + mesh->vertex_count - 1;

    for (size_t k = 0; k < count; k++) {
        int64_t index;
        TRY(scan_integer(&mesh->scanner, "a vertex's index", first, last, &index));
        corners[k] = (uint32_t)(index - first);
    }
    return SKULK_OK;
}

static skulk_status read_face(mesh_file *mesh) {
    scanner *scanner = &mesh->scanner;
    int64_t flag = 1;
    if (mesh->version == 3) TRY(scan_integer(scanner, "a face's walkable flag", 0, 1, &flag));
    bool is_walkable = flag == 1;

    int64_t count;
    TRY(scan_integer(scanner, "a face's number of vertices", 3, INT32_MAX, &count));
    if (count > MESH_MAX_CORNERS)
        return scan_past_limit(scanner, "past the limit of %d corners to a face", MESH_MAX_CORNERS);
    TRY(scan_push(scanner, &mesh->is_walkable, is_walkable));

    // The corners are read into the room after the floor's indices, and join them only if the face is
    // walkable.
    index_array *indices = &mesh->floor.indices;
    TRY(reader_reserve(scanner->reader, scanner->where, indices, indices->count + (size_t)count));
    uint32_t *corners = indices->items + indices->count;
    TRY(read_corners(mesh, corners, (size_t)count));
    TRY(read_neighbours(mesh, corners, (size_t)count, is_walkable));
    if (!is_walkable) return SKULK_OK;

    indices->count += (uint32_t)count;
    return scan_push(scanner, &mesh->floor.sizes, (uint32_t)count);
}

// How far the vertices reach from the first one, along x or y.
static double measure_size(const face_list *floor) {
    skulk_vec first = array_at(&floor->vertices, 0);
    double size = 0;
    for (uint32_t i = 0; i < floor->vertices.count; i++) {
        skulk_vec vertex = floor->vertices.items[i];
        size = fmax(size, fmax(fabs(vertex.x - first.x), fabs(vertex.y - first.y)));
    }
    return size;
}

static skulk_status add_walls(const level_reader *reader, const mesh_file *mesh, const char *path) {
    double half_width = measure_size(&mesh->floor) * WALL_HALF_WIDTH;

    for (uint32_t i = 0; i < mesh->closed_edges.count; i++) {
        // Beside a face that is not walkable, the floor ends anyway.
        closed_edge edge = mesh->closed_edges.items[i];
        if (!array_at(&mesh->is_walkable, edge.neighbour)) continue;

        skulk_vec from = array_at(&mesh->floor.vertices, edge.from);
        skulk_vec to = array_at(&mesh->floor.vertices, edge.to);
        TRY(reader_add_thin_wall(reader, (location){path, edge.line}, from, to, half_width));
    }
    return SKULK_OK;
}

static skulk_status add_floor(const level_reader *reader, face_list *floor, const char *path) {
    skulk_vec *vertices = floor->vertices.items;
    for (uint32_t i = 0; i < floor->vertices.count; i++) vertices[i] = reader_point(reader, vertices[i]);

    skulk_faces faces = face_list_view(floor);
    skulk_status status = skulk_level_add_faces(reader->level, &faces, reader->error);
    return reader_locate_error(reader, whole_file(path), status);
}

static skulk_status read_mesh(const level_reader *reader, mesh_file *mesh, source_file file) {
    scanner *scanner = &mesh->scanner;
    TRY(scan_begin(scanner, reader, file));
    TRY(read_header(mesh));
    for (int64_t i = 0; i < mesh->vertex_count; i++) TRY(read_vertex(mesh));
    for (int64_t i = 0; i < mesh->face_count; i++) TRY(read_face(mesh));

    if (scan_word(scanner).length > 0)
        return scan_bad_data(scanner, "there is more after the %" PRId64 " faces that the header counts",
                             mesh->face_count);
    if (mesh->floor.sizes.count == 0)
        return bad_data(reader, whole_file(file.path), "the level has no floor: no face is walkable");

    TRY(add_walls(reader, mesh, file.path));
    return add_floor(reader, &mesh->floor, file.path);
}

skulk_status read_mesh_file(level_reader *reader, source_file file) {
    mesh_file mesh = {0};
    skulk_status status = read_mesh(reader, &mesh, file);

    face_list_free(reader->memory, &mesh.floor);
    array_free(reader->memory, &mesh.is_walkable);
    array_free(reader->memory, &mesh.closed_edges);
    return status;
}
