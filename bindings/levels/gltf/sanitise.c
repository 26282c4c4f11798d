// tinygltf recurses as deep as the JSON nests, reads a little past a short .glb, and copies the binary chunk
// once for each buffer. One pass over the text rules out all three.
#include "levels/gltf/sanitise.h"

#include "levels/gltf/normalise.h"
#include "levels/scanner.h"

#include <string.h>

enum {
    MOST_DEPTH = 128,
    GLB_VERSION_OFFSET = 4,
    GLB_LENGTH_OFFSET = 8,
    GLB_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
    GLB_VERSION = 2
};

// The chunks of a file, as offsets into it. A `.gltf` is all one chunk of JSON.
typedef struct chunks {
    size_t json_start, json_end;
    size_t binary_size;
} chunks;

static size_t read_word(const char *data) {
    const unsigned char *bytes = (const unsigned char *)data;
    return bytes[0] | (size_t)bytes[1] << 8 | (size_t)bytes[2] << 16 | (size_t)bytes[3] << 24;
}

// Moves `*at` past a chunk. False if the file ends before it does.
static bool skip_chunk(source_file file, size_t *at) {
    if (file.size < *at + CHUNK_HEADER_SIZE) return false;
    size_t size = read_word(file.text + *at);
    *at += CHUNK_HEADER_SIZE;
    if (size > file.size - *at) return false;
    *at += size;
    return true;
}

static skulk_status find_chunks(const level_reader *reader, source_file file, chunks *out) {
    location where = whole_file(file.path);
    size_t at = GLB_HEADER_SIZE;
    if (file.size >= at && read_word(file.text + GLB_VERSION_OFFSET) != GLB_VERSION)
        return unsupported(reader, where, "it is version %zu of the binary format, and Skulk reads 2",
                           read_word(file.text + GLB_VERSION_OFFSET));

    bool is_whole = skip_chunk(file, &at) && read_word(file.text + GLB_LENGTH_OFFSET) <= file.size;
    *out = (chunks){.json_start = GLB_HEADER_SIZE + CHUNK_HEADER_SIZE, .json_end = at};
    if (is_whole && at < read_word(file.text + GLB_LENGTH_OFFSET)) is_whole = skip_chunk(file, &at);
    out->binary_size = at - out->json_end;
    return is_whole ? SKULK_OK : bad_data(reader, where, "the file is cut off: it ends inside a chunk");
}

static bool is_key(const char *text, size_t length, const char *key) {
    return length == strlen(key) && memcmp(text, key, length) == 0;
}

// Overwrites the key of a member of the root, unless a level needs that member.
static void hide_unless_needed(char *key, size_t length) {
    static const char *const needed[] = {
        "asset",  "extensionsRequired", "scene",   "scenes",      "nodes",
        "meshes", "materials",          "buffers", "bufferViews", "accessors"};
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (is_key(key, length, needed[i])) return;
    memset(key, '_', length);
}

static skulk_status sanitise_json(const level_reader *reader, location where, char *data, chunks chunks) {
    char *end = data + chunks.json_end;
    int depth = 0;
    size_t value_count = 0;
    size_t bytes_copied = 0;
    bool is_in_buffers = false;

    for (char *at = data + chunks.json_start; at < end; at++) {
        if (*at == '"') {
            char *text = at + 1;
            at += gltf_end_of_string(at, end) - at;
            if (at == end) break;
            if (depth != 1) continue;

            is_in_buffers = is_key(text, (size_t)(at - text), "buffers");
            hide_unless_needed(text, (size_t)(at - text));
        }

        bool opens = *at == '{' || *at == '[';
        depth += opens - (*at == '}' || *at == ']');
        value_count += opens || *at == ',';
        if (depth > MOST_DEPTH || value_count > GLTF_MAX_JSON_VALUES)
            return past_limit(reader, where, "past the limit of %d values, or of %d nested",
                              GLTF_MAX_JSON_VALUES, MOST_DEPTH);

        // A buffer is an object in a list in the root.
        if (is_in_buffers && opens && depth == 3) bytes_copied += chunks.binary_size;
        if (bytes_copied > READ_MAX_FILE_BYTES)
            return past_limit(reader, where, "its buffers are past the limit of %zu bytes",
                              READ_MAX_FILE_BYTES);
    }
    return depth > 0 ? bad_data(reader, where, "the file is cut off: it ends before its last }") : SKULK_OK;
}

static void add_to_word(char *data, size_t more) {
    size_t word = read_word(data) + more;
    for (int i = 0; i < 4; i++) data[i] = (char)(word >> 8 * i & 0xFF);
}

// The JSON may grow, and `chunks` follows it.
static skulk_status copy_file(const level_reader *reader, source_file file, chunks *chunks, gltf_copy *out) {
    text_buffer *bytes = &out->bytes;
    text_add_bytes(bytes, file.text, chunks->json_start);
    gltf_normalise_json(file.text + chunks->json_start, chunks->json_end - chunks->json_start, bytes,
                        &out->buffer_sizes);
    if (out->is_binary) text_add_bytes(bytes, "   ", (chunks->json_end - bytes->length) % 4);

    size_t growth = bytes->length - chunks->json_end;
    text_add_bytes(bytes, file.text + chunks->json_end, file.size - chunks->json_end);
    if (bytes->failed) return no_memory_at(reader, whole_file(file.path));

    chunks->json_end += growth;
    if (out->is_binary) {
        add_to_word(bytes->data + GLB_LENGTH_OFFSET, growth);
        add_to_word(bytes->data + GLB_HEADER_SIZE, growth);
    }
    return SKULK_OK;
}

skulk_status gltf_sanitise(const level_reader *reader, source_file file, gltf_copy *out) {
    static const char MAGIC[] = "glTF";
    *out = (gltf_copy){.bytes.heap = *reader->memory};
    out->is_binary = file.size >= strlen(MAGIC) && memcmp(file.text, MAGIC, strlen(MAGIC)) == 0;

    chunks chunks = {.json_end = file.size};
    scanner text;
    TRY(out->is_binary ? find_chunks(reader, file, &chunks) : scan_begin(&text, reader, file));
    TRY(copy_file(reader, file, &chunks, out));
    return sanitise_json(reader, whole_file(file.path), out->bytes.data, chunks);
}

void gltf_copy_free(gltf_copy *copy) {
    array_free(&copy->bytes.heap, &copy->buffer_sizes);
    text_free(&copy->bytes);
}
