// Wavefront `.obj`: its vertices and faces. Materials, normals, groups, lines and curves are passed over.
#include "levels/face_list.h"
#include "levels/formats.h"
#include "levels/scanner.h"
#include "levels/solid/solid.h"
#include "platform/number.h"

#include <inttypes.h>
#include <string.h>

typedef struct obj_file {
    scanner scanner;
    face_list faces;
    size_t triangle_count; // How many the faces will be cut into.

    // A face may come before its vertices, so the highest index is checked at the end. It counts from 1.
    int64_t highest_index;
    location highest_index_at;
} obj_file;

// Takes the next word of a statement, which a backslash continues and a comment ends.
static word next_word(scanner *scanner) {
    for (;;) {
        word found = scan_word_in_line(scanner);
        if (found.length == 0) return found;

        const char *comment = memchr(found.text, '#', found.length);
        if (comment) {
            scanner->at = comment;
            return (word){found.text, (size_t)(comment - found.text)};
        }
        if (found.text[found.length - 1] != '\\') return found;

        // The backslash may end a word, or stand alone.
        found.length--;
        bool has_next_line = scan_next_line(scanner);
        if (found.length > 0 || !has_next_line) return found;
    }
}

static skulk_status read_vertex(obj_file *obj) {
    scanner *scanner = &obj->scanner;
    double xyz[3];
    for (int i = 0; i < 3; i++) {
        word found = next_word(scanner);
        if (found.length == 0)
            return scan_bad_data(scanner, "the vertex is cut off: it has %d of its 3 numbers", i);
        if (!number_parse(found.text, found.length, &xyz[i]))
            return scan_bad_data(scanner,
                                 "the vertex has \"%.*s\", which must be a finite number such as 1.5",
                                 WORD_SHOWN(found));
    }

    if (obj->faces.vertices.count == READ_MAX_VERTICES)
        return scan_past_limit(scanner, "past the limit of %d vertices", READ_MAX_VERTICES);
    return scan_push(scanner, &obj->faces.vertices, (skulk_vec){xyz[0], xyz[1], xyz[2]});
}

// A corner is `v`, `v/vt`, `v//vn` or `v/vt/vn`. Below zero, `v` counts back from the latest vertex.
static skulk_status read_corner(obj_file *obj, word corner) {
    const scanner *scanner = &obj->scanner;
    const char *slash = memchr(corner.text, '/', corner.length);
    size_t index_length = slash ? (size_t)(slash - corner.text) : corner.length;

    int64_t index;
    if (!number_parse_integer(corner.text, index_length, &index))
        return scan_bad_data(scanner, "the face has \"%.*s\" where a vertex's index should be",
                             WORD_SHOWN(corner));

    int64_t vertex_count = obj->faces.vertices.count;
    if (index == 0 || index < -vertex_count)
        return scan_bad_data(scanner,
                             "vertex index %" PRId64 " is out of range: they count from 1, and %" PRId64
                             " come before",
                             index, vertex_count);
    if (index < 0) index += vertex_count + 1;

    if (index > obj->highest_index) {
        obj->highest_index = index;
        obj->highest_index_at = scanner->where;
    }
    return scan_push(scanner, &obj->faces.indices, (uint32_t)(index - 1));
}

static int count_slashes(word corner) {
    int count = 0;
    for (size_t i = 0; i < corner.length; i++) count += corner.text[i] == '/';
    return count;
}

// Whether the file ends in a face's `last` corner, and that lacks a part which its `first` has.
static bool ends_inside_corner(const scanner *scanner, word first, word last) {
    if (last.text + last.length != scanner->end) return false;
    return count_slashes(last) < count_slashes(first) || last.text[last.length - 1] == '/';
}

static skulk_status read_face(obj_file *obj) {
    scanner *scanner = &obj->scanner;
    word first = next_word(scanner);
    word last = first;
    uint32_t count = 0;
    for (word corner = first; corner.length > 0; corner = next_word(scanner)) {
        if (count == READ_MAX_CORNERS)
            return scan_past_limit(scanner, "past the limit of %d corners to a face", READ_MAX_CORNERS);
        TRY(read_corner(obj, corner));
        last = corner;
        count++;
    }

    if (count < 3)
        return scan_bad_data(scanner, "the face is cut off: it has %" PRIu32 " corners, and needs 3", count);
    if (ends_inside_corner(scanner, first, last))
        return scan_bad_data(scanner, "the file is cut off: it ends inside the corner \"%.*s\"",
                             WORD_SHOWN(last));

    obj->triangle_count += count - 2;
    if (obj->triangle_count > READ_MAX_FACES)
        return scan_past_limit(scanner, "past the limit of %d triangles", READ_MAX_FACES);
    return scan_push(scanner, &obj->faces.sizes, count);
}

// Checks what can only be known at the end of the file.
static skulk_status check_complete(const obj_file *obj) {
    const scanner *scanner = &obj->scanner;
    int64_t vertex_count = obj->faces.vertices.count;
    if (obj->highest_index > vertex_count)
        return bad_data(scanner->reader, obj->highest_index_at,
                        "vertex index %" PRId64 " is out of range: the file has %" PRId64 " vertices",
                        obj->highest_index, vertex_count);
    if (obj->faces.sizes.count == 0)
        return scan_bad_data(
            scanner, "the level has no floor: the file ends without a face, as a line such as \"f 1 2 3\"");

    // The format has no end mark. But exporters end their last line, and people use their last vertex.
    bool ends_last_line = scanner->end[-1] == '\n' || scanner->end[-1] == '\r';
    if (!ends_last_line && obj->highest_index < vertex_count)
        return scan_bad_data(
            scanner,
            "the file seems cut off: it stops in mid-line, and no face uses its vertices after "
            "number %" PRId64 "; if it is whole, end it with a line break",
            obj->highest_index);
    return SKULK_OK;
}

static skulk_status read_obj(const level_reader *reader, obj_file *obj, source_file file) {
    TRY(scan_begin(&obj->scanner, reader, file));
    do {
        word keyword = scan_word_in_line(&obj->scanner);
        if (word_is(keyword, "v")) TRY(read_vertex(obj));
        if (word_is(keyword, "f")) TRY(read_face(obj));
    } while (scan_next_line(&obj->scanner));
    TRY(check_complete(obj));

    skulk_faces faces = face_list_view(&obj->faces);
    return solid_add_geometry(reader, file.path, &faces);
}

skulk_status read_obj_file(level_reader *reader, source_file file) {
    obj_file obj = {0};
    skulk_status status = read_obj(reader, &obj, file);
    face_list_free(reader->memory, &obj.faces);
    return status;
}
