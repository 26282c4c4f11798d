// glTF 2.0, as `.gltf` or `.glb`. The triangles of its scene are baked as any others are, and nodes with a
// `behaviour` are spawns.
#include "levels/formats.h"

#ifdef SKULK_WITH_TINYGLTF

#include "base/maths.h"
#include "base/phrase.h"
#include "levels/gltf/sanitise.h"
#include "levels/gltf/scene.h"
#include "levels/ignore_list.h"
#include "levels/solid/solid.h"
#include "levels/spawn_fields.h"
#include "platform/files.h"
#include "platform/system.h"

#include <string.h>

// A spawn may get these besides its extras: `name` and `facing`.
enum { IMPLICIT_FIELD_COUNT = 2 };

typedef struct gltf_file {
    const level_reader *reader;
    location where;
    gltf_copy copy;
    size_t bytes_read;
    uint32_t buffers_read;
    ignore_list ignored;
    face_list triangles;
    ARRAY(uint8_t) materials; // For each triangle.
    bool has_located_error; // The walk has failed in one of the functions here, whose messages name the file.
} gltf_file;

static skulk_status note_outcome(gltf_file *gltf, skulk_status status) {
    if (status != SKULK_OK) gltf->has_located_error = true;
    return status;
}

// Buffers.

// Whether a name could lead out of the folder that it is looked for in, on any system.
static bool may_leave_folder(const char *name) {
    if (name[0] == '/' || name[0] == '\\' || strchr(name, ':')) return true;

    for (const char *part = name; *part; part += strspn(part, "/\\")) {
        size_t length = strcspn(part, "/\\");
        if (length >= 2 && strspn(part, ". ") >= length) return true;
        part += length;
    }
    return false;
}

static skulk_status check_is_in_folder(const gltf_file *gltf, const char *name, const char *path) {
    const level_reader *reader = gltf->reader;
    char *folder = file_folder(reader->memory, gltf->where.path);
    if (!folder) return no_memory_at(reader, gltf->where);

    bool leaves = may_leave_folder(name) || system_leads_out(folder, path);
    memory_free(reader->memory, folder);
    if (!leaves) return SKULK_OK;
    return bad_data(reader, gltf->where,
                    "the buffer \"%.100s\" must be a file in the level's folder, or under it", name);
}

static skulk_status load_buffer(gltf_file *gltf, const char *name, skulk_bytes *out) {
    const level_reader *reader = gltf->reader;
    char *path = reader_resolve_path(reader, gltf->where.path, name);
    if (!path) return no_memory_at(reader, gltf->where);

    skulk_status status = check_is_in_folder(gltf, name, path);
    if (status != SKULK_OK) {
        memory_free(reader->memory, path);
        return status;
    }

    skulk_error cause;
    size_t bytes_left = READ_MAX_FILE_BYTES - gltf->bytes_read;
    status = file_read(&reader->options.files, reader->memory, path, bytes_left, out, &cause);
    memory_free(reader->memory, path);
    if (status == SKULK_LIMIT)
        return past_limit(reader, gltf->where,
                          "with the buffer %.100s, its files are past the limit of %zu bytes", name,
                          READ_MAX_FILE_BYTES);
    if (status != SKULK_OK)
        return fail_at(reader, gltf->where, status, "cannot read the buffer %s", cause.message);

    gltf->bytes_read += out->size;
    return SKULK_OK;
}

// glTF lets a buffer's file be padded past its byteLength. tinygltf does not, so it gets only that many
// bytes.
static skulk_status read_buffer(void *user, const char *name, skulk_bytes *out, size_t *used_size) {
    gltf_file *gltf = user;
    TRY(note_outcome(gltf, load_buffer(gltf, name, out)));

    const index_array *sizes = &gltf->copy.buffer_sizes;
    *used_size = gltf->buffers_read < sizes->count ? sizes->items[gltf->buffers_read++] : out->size;
    if (*used_size <= out->size) return SKULK_OK;
    return note_outcome(gltf, bad_data(gltf->reader, gltf->where,
                                       "the buffer %.100s is cut off: it has %zu of its %zu bytes", name,
                                       out->size, *used_size));
}

// Nodes.

static bool ignores(void *user, const char *name) {
    gltf_file *gltf = user;
    return ignore_list_has(&gltf->ignored, gltf->reader, name);
}

static void skip_skinned(void *user, const char *name) {
    const gltf_file *gltf = user;
    reader_warn(gltf->reader, gltf->where, "node \"%.100s\" has a skin, as a character does; it is left out",
                name);
}

static skulk_status keep_triangles(gltf_file *gltf, const skulk_faces *triangles, const char *material) {
    const level_reader *reader = gltf->reader;
    bool has_room = triangles->vertex_count <= READ_MAX_VERTICES - gltf->triangles.vertices.count &&
                    triangles->face_count <= READ_MAX_FACES - gltf->materials.count;
    if (!has_room)
        return past_limit(reader, gltf->where, "past the limit of %d vertices, or of %d triangles",
                          READ_MAX_VERTICES, READ_MAX_FACES);
    TRY(reader_locate_error(reader, gltf->where, solid_check_geometry(triangles, reader->error)));
    if (!face_list_append(reader->memory, &gltf->triangles, *triangles))
        return no_memory_at(reader, gltf->where);

    uint8_t number = solid_material(reader, material);
    for (size_t i = 0; i < triangles->face_count; i++)
        TRY(reader_push(reader, gltf->where, &gltf->materials, number));
    return SKULK_OK;
}

static skulk_status add_triangles(void *user, const skulk_faces *triangles, const char *material) {
    return note_outcome(user, keep_triangles(user, triangles, material));
}

// glTF has a thing's front toward its z axis. A node that points straight up or down faces nowhere.
static skulk_value facing_of(skulk_up up, skulk_vec front) {
    vec3 direction = swap_axes(up, front);
    double length = vec2_length(plan(direction));
    if (!(length > fabs(direction.z) * 1e-3 && isfinite(length))) return skulk_nil();
    return skulk_point(swap_axes(up, (vec3){direction.x / length, direction.y / length, 0}));
}

static skulk_status add_node_as_spawn(const gltf_file *gltf, const gltf_spawn *node, arena *arena) {
    const level_reader *reader = gltf->reader;
    if (!solid_is_in_clip(&reader->options, node->at)) return SKULK_OK;

    phrase label = {0};
    phrase_add(&label, "node \"%.60s\"", node->name);
    placed_spawn spawn = {
        .where = gltf->where,
        .label = label.text,
        .at = node->at,
        .facing = facing_of(reader->options.up, node->front),
    };

    const skulk_entry *extras = node->extras.as.table.entries;
    size_t count = node->extras.as.table.count;
    TRY(entry_list_make(reader, arena, count + IMPLICIT_FIELD_COUNT, gltf->where, &spawn.fields));
    for (size_t i = 0; i < count; i++) entry_list_add(&spawn.fields, extras[i].key, extras[i].value);
    if (*node->name) entry_list_add_default(&spawn.fields, "name", skulk_string(node->name));

    spawn.behaviour = entry_list_behaviour(spawn.fields);
    spawn.tag = entry_list_text(spawn.fields, "tag");
    return reader_add_spawn(reader, &spawn);
}

static skulk_status add_spawn(void *user, const gltf_spawn *node) {
    gltf_file *gltf = user;
    arena arena = {.memory = gltf->reader->memory};
    skulk_status status = add_node_as_spawn(gltf, node, &arena);
    arena_free(&arena);
    return note_outcome(gltf, status);
}

// The file.

static skulk_status walk_copy(gltf_file *gltf) {
    const level_reader *reader = gltf->reader;
    const text_buffer *bytes = &gltf->copy.bytes;
    gltf_input input = {(const uint8_t *)bytes->data, (uint32_t)bytes->length, gltf->copy.is_binary,
                        reader->options.part};

    gltf_listener listener = {read_buffer, ignores, add_triangles, add_spawn, skip_skinned, gltf};
    skulk_status status = gltf_walk_scene(&input, &listener, reader->error);
    return gltf->has_located_error ? status : reader_locate_error(reader, gltf->where, status);
}

skulk_status read_gltf_file(level_reader *reader, source_file file) {
    gltf_file gltf = {.reader = reader, .where = whole_file(file.path), .bytes_read = file.size};
    skulk_status status = gltf_sanitise(reader, file, &gltf.copy);
    if (status == SKULK_OK) status = walk_copy(&gltf);
    gltf_copy_free(&gltf.copy);
    if (status == SKULK_OK) ignore_list_warn_of_unused(gltf.ignored, reader, file.path, "node");

    solid_geometry geometry = {.faces = face_list_view(&gltf.triangles), .materials = gltf.materials.items};
    if (status == SKULK_OK) status = solid_add_geometry(reader, file.path, &geometry);
    face_list_free(reader->memory, &gltf.triangles);
    array_free(reader->memory, &gltf.materials);
    return status;
}

#else

skulk_status read_gltf_file(level_reader *reader, source_file file) {
    return missing_library(reader, whole_file(file.path), "glTF", "tinygltf");
}

#endif
