// Wavefront `.obj`: its vertices and faces, and the names of their materials, objects and groups. Normals,
// lines and curves are passed over.
#include "base/phrase.h"
#include "levels/face_list.h"
#include "levels/formats.h"
#include "levels/ignore_list.h"
#include "levels/scanner.h"
#include "levels/solid/solid.h"
#include "platform/number.h"

#include <inttypes.h>
#include <string.h>

typedef struct obj_file {
    scanner scanner;
    face_list faces;
    size_t triangle_count;    // How many the faces will be cut into.
    ARRAY(uint8_t) materials; // For each face, if the host asks about any.

    // What the statements so far say of the faces that follow.
    uint8_t material;
    bool is_object_ignored, is_group_ignored;

    ignore_list ignored;
    bool has_ignored_faces;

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

    if (count < 3 && scanner->at == scanner->end)
        return scan_bad_data(scanner, "the face is cut off: it has %" PRIu32 " corners, and needs 3", count);
    if (ends_inside_corner(scanner, first, last))
        return scan_bad_data(scanner, "the file is cut off: it ends inside the corner \"%.*s\"",
                             WORD_SHOWN(last));

    if (count < 3)
        reader_warn(scanner->reader, scanner->where,
                    "the face has %" PRIu32 " corners, and needs 3; it is left out", count);
    if (count < 3 || obj->is_object_ignored || obj->is_group_ignored) {
        obj->has_ignored_faces |= count >= 3;
        obj->faces.indices.count -= count;
        return SKULK_OK;
    }

    if (scanner->reader->options.material_count > 0) TRY(scan_push(scanner, &obj->materials, obj->material));
    obj->triangle_count += count - 2;
    if (obj->triangle_count > READ_MAX_FACES)
        return scan_past_limit(scanner, "past the limit of %d triangles", READ_MAX_FACES);
    return scan_push(scanner, &obj->faces.sizes, count);
}

// Appends a word to a name, after a blank unless it is the first.
static void add_to_name(phrase *name, word part) {
    int length = (int)(part.length < sizeof name->text ? part.length : sizeof name->text);
    phrase_add(name, "%s%.*s", name->length > 0 ? " " : "", length, part.text);
}

// The rest of the statement, as one name. It may have blanks in it.
static phrase read_name(scanner *scanner) {
    phrase name = {0};
    for (word part = next_word(scanner); part.length > 0; part = next_word(scanner)) add_to_name(&name, part);
    return name;
}

// `g a b` may name two groups, as the format has it, or one group with a blank in its name, as exporters
// write it. Both readings are tried.
static bool ignores_group(obj_file *obj) {
    scanner words = obj->scanner;
    const level_reader *reader = words.reader;
    bool is_ignored = ignore_list_has(&obj->ignored, reader, read_name(&obj->scanner).text);

    for (word part = next_word(&words); part.length > 0; part = next_word(&words)) {
        phrase name = {0};
        add_to_name(&name, part);
        is_ignored |= ignore_list_has(&obj->ignored, reader, name.text);
    }
    return is_ignored;
}

// Names are looked at only if the host has asked about any.
static skulk_status read_statement(obj_file *obj) {
    scanner *scanner = &obj->scanner;
    const level_reader *reader = scanner->reader;
    word keyword = scan_word_in_line(scanner);
    if (word_is(keyword, "v")) return read_vertex(obj);
    if (word_is(keyword, "f")) return read_face(obj);

    if (reader->options.material_count > 0 && word_is(keyword, "usemtl"))
        obj->material = solid_material(reader, read_name(scanner).text);
    if (reader->options.ignore_layer_count == 0) return SKULK_OK;

    if (word_is(keyword, "g")) obj->is_group_ignored = ignores_group(obj);
    if (word_is(keyword, "o")) {
        obj->is_object_ignored = ignore_list_has(&obj->ignored, reader, read_name(scanner).text);
        obj->is_group_ignored = false;
    }
    return SKULK_OK;
}

// Whether the last line has its line break, or else is blank or has a comment, in which a cut would lose
// nothing.
static bool ends_well(source_file file) {
    size_t start = file.size;
    while (start > 0 && file.text[start - 1] != '\n' && file.text[start - 1] != '\r') start--;
    while (start < file.size && (file.text[start] == ' ' || file.text[start] == '\t')) start++;
    return start == file.size || memchr(file.text + start, '#', file.size - start);
}

// Checks what can only be known at the end of the file.
static skulk_status check_complete(const obj_file *obj, source_file file) {
    const scanner *scanner = &obj->scanner;
    int64_t vertex_count = obj->faces.vertices.count;
    if (obj->highest_index > vertex_count)
        return bad_data(scanner->reader, obj->highest_index_at,
                        "vertex index %" PRId64 " is out of range: the file has %" PRId64 " vertices",
                        obj->highest_index, vertex_count);
    if (obj->faces.sizes.count == 0 && obj->has_ignored_faces)
        return bad_data(scanner->reader, whole_file(file.path),
                        "the level has no floor: ignore_layers leaves out every face");
    if (obj->faces.sizes.count == 0)
        return scan_bad_data(
            scanner, "the level has no floor: the file ends without a face, as a line such as \"f 1 2 3\"");

    // The format has no end mark. But exporters end their last line, and people use their last vertex.
    if (!ends_well(file) && obj->highest_index < vertex_count)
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
        TRY(read_statement(obj));
    } while (scan_next_line(&obj->scanner));
    TRY(check_complete(obj, file));
    ignore_list_warn_of_unused(obj->ignored, reader, file.path, "object or group");

    solid_geometry geometry = {face_list_view(&obj->faces), obj->materials.items, .may_have_old_saves = true};
    return solid_add_geometry(reader, file.path, &geometry);
}

skulk_status read_obj_file(level_reader *reader, source_file file) {
    obj_file obj = {0};
    skulk_status status = read_obj(reader, &obj, file);
    face_list_free(reader->memory, &obj.faces);
    array_free(reader->memory, &obj.materials);
    return status;
}
