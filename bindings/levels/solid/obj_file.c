// Wavefront `.obj`: its vertices and faces. Materials, normals, groups, lines and curves are passed over.
#include "levels/scan.h"
#include "levels/solid/solid.h"
#include "platform/number.h"

#include <inttypes.h>
#include <string.h>

typedef struct obj_file {
    scanner scan;
    face_list faces;
    // A face may come before its vertices, so the highest index is checked at the end.
    int64_t highest_index;
    place highest_at;
    size_t triangle_count;
} obj_file;

/// The next word of a statement, which a backslash continues and a comment ends.
static word next_word(scanner *scan) {
    for (;;) {
        word found = scan_word_in_line(scan);
        if (found.length == 0) return found;
        const char *comment = memchr(found.text, '#', found.length);
        if (comment) {
            scan->at = comment;
            found.length = (size_t)(comment - found.text);
        } else if (found.text[found.length - 1] == '\\') {
            found.length--;
            if (scan_next_line(scan) && found.length == 0) continue;
        }
        return found;
    }
}

static skulk_status read_vertex(obj_file *obj) {
    scanner *scan = &obj->scan;
    double xyz[3];
    for (int i = 0; i < 3; i++) {
        word found = next_word(scan);
        if (found.length == 0)
            return bad_data(scan->reading, scan->where, "the vertex is cut off: it has %d of its 3 numbers",
                            i);
        if (!number_parse(found.text, found.length, &xyz[i]))
            return bad_data(scan->reading, scan->where,
                            "the vertex has \"%.*s\", which must be a finite number such as 1.5",
                            WORD_SHOWN(found));
    }
    if (obj->faces.vertices.count == READ_MAX_VERTICES)
        return fail_at(scan->reading, scan->where, SKULK_LIMIT, "past the limit of %d vertices",
                       READ_MAX_VERTICES);
    if (list_push(scan->reading->heap, &obj->faces.vertices, (skulk_vec){xyz[0], xyz[1], xyz[2]}))
        return SKULK_OK;
    return no_memory_at(scan->reading, scan->where);
}

static int slashes_in(word corner) {
    int count = 0;
    for (size_t i = 0; i < corner.length; i++) count += corner.text[i] == '/';
    return count;
}

/// A corner is `v`, `v/vt`, `v//vn` or `v/vt/vn`. Below zero, `v` counts back from the latest vertex.
static skulk_status read_corner(obj_file *obj, word corner) {
    const scanner *scan = &obj->scan;
    const char *slash = memchr(corner.text, '/', corner.length);
    int64_t index, known = (int64_t)obj->faces.vertices.count;
    if (!number_parse_integer(corner.text, slash ? (size_t)(slash - corner.text) : corner.length, &index))
        return bad_data(scan->reading, scan->where, "the face has \"%.*s\" where a vertex's index should be",
                        WORD_SHOWN(corner));
    if (index == 0 || index < -known)
        return bad_data(scan->reading, scan->where,
                        "vertex index %" PRId64 " is out of range: they count from 1, and %" PRId64
                        " come before",
                        index, known);
    if (index < 0) index += known + 1;
    if (index > obj->highest_index) {
        obj->highest_index = index;
        obj->highest_at = scan->where;
    }
    if (list_push(scan->reading->heap, &obj->faces.indices, (uint32_t)(index - 1))) return SKULK_OK;
    return no_memory_at(scan->reading, scan->where);
}

static skulk_status read_face(obj_file *obj) {
    scanner *scan = &obj->scan;
    uint32_t count = 0;
    word first = next_word(scan), last = first;
    for (word corner = first; corner.length > 0; corner = next_word(scan)) {
        last = corner;
        if (++count > READ_MAX_CORNERS)
            return fail_at(scan->reading, scan->where, SKULK_LIMIT, "past the limit of %d corners to a face",
                           READ_MAX_CORNERS);
        TRY(read_corner(obj, corner));
    }
    if (count < 3)
        return bad_data(scan->reading, scan->where,
                        "the face is cut off: it has %" PRIu32 " corners, and needs 3", count);
    if (last.text + last.length == scan->end &&
        (slashes_in(last) < slashes_in(first) || last.text[last.length - 1] == '/'))
        return bad_data(scan->reading, scan->where, "the file is cut off: it ends inside the corner \"%.*s\"",
                        WORD_SHOWN(last));
    obj->triangle_count += count - 2;
    if (obj->triangle_count > READ_MAX_FACES)
        return fail_at(scan->reading, scan->where, SKULK_LIMIT, "past the limit of %d triangles",
                       READ_MAX_FACES);
    return list_push(scan->reading->heap, &obj->faces.sizes, count)
               ? SKULK_OK
               : no_memory_at(scan->reading, scan->where);
}

static skulk_status read_obj(obj_file *obj, reader *reading, source_file file) {
    TRY(scan_begin(&obj->scan, reading, file));
    do {
        word keyword = scan_word_in_line(&obj->scan);
        if (word_is(keyword, "v")) TRY(read_vertex(obj));
        if (word_is(keyword, "f")) TRY(read_face(obj));
    } while (scan_next_line(&obj->scan));

    if (obj->highest_index > (int64_t)obj->faces.vertices.count)
        return bad_data(reading, obj->highest_at,
                        "vertex index %" PRId64 " is out of range: the file has %zu vertices",
                        obj->highest_index, obj->faces.vertices.count);
    if (obj->faces.sizes.count == 0)
        return bad_data(
            reading, obj->scan.where,
            "the level has no floor: the file ends without a face, as a line such as \"f 1 2 3\"");
    // The format has no end mark. But exporters end their last line, and people use their last vertex.
    if (!strchr("\r\n", obj->scan.end[-1]) && obj->highest_index < (int64_t)obj->faces.vertices.count)
        return bad_data(reading, obj->scan.where,
                        "the file seems cut off: it stops in mid-line, and no face uses its vertices after "
                        "number %" PRId64 "; if it is whole, end it with a line break",
                        obj->highest_index);
    skulk_faces faces = face_list_view(&obj->faces);
    return solid_bake(reading, file.path, &faces);
}

skulk_status read_obj_file(reader *reading, source_file file) {
    obj_file obj = {0};
    skulk_status status = read_obj(&obj, reading, file);
    face_list_free(reading->heap, &obj.faces);
    return status;
}
