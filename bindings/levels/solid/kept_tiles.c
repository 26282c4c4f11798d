// The stored form is a header, and Skulk's version as a text. Each tile is then its u64 fingerprint, a u32
// size, and the lists of its baked_floor and its rough floor, each after a u32 count.
#include "levels/solid/kept_tiles.h"

#define MAGIC "SKULKTIL"
enum { VERSION = 1, POINT_SIZE = 24, INDEX_SIZE = 4, PATCH_SIZE = 20 };

// A map has no key 0.
static uint64_t key_of(uint64_t fingerprint) { return fingerprint | 1; }

// Without memory, some tiles are not found.
static void index_tiles(kept_tiles *kept) {
    for (reader in = kept->former; in.left > 0 && !in.failed;) {
        map_value *offset = map_put(kept->memory, &kept->offset_of, key_of(read_u64(&in)));
        if (!offset) return;

        offset->number = (uint32_t)(kept->former.left - in.left);
        read_sized(&in);
    }
}

kept_tiles kept_tiles_open(const level_reader *level_reader) {
    const skulk_allocator *memory = level_reader->memory;
    kept_tiles kept = {.options = &level_reader->options, .memory = memory, .next.memory = memory};
    const skulk_bytes *bytes = kept.options->kept_tiles;
    if (!bytes) return kept;

    write_header(&kept.next, MAGIC, VERSION);
    write_text(&kept.next, skulk_version());

    uint32_t version;
    if (!bytes->data || reader_open(&kept.former, bytes->data, bytes->size, MAGIC, VERSION, "tiles", &version,
                                    NULL) != SKULK_OK)
        return kept;

    const char *baker = read_text(&kept.former);
    if (baker && strcmp(baker, skulk_version()) == 0) index_tiles(&kept);
    return kept;
}

void kept_tiles_free(kept_tiles *kept) {
    map_free(kept->memory, &kept->offset_of);
    array_free(kept->memory, &kept->next.bytes);
}

// Writing.

static void write_points(writer *out, const skulk_vec *points, uint32_t count) {
    write_u32(out, count);
    for (uint32_t i = 0; i < count; i++) write_vec3(out, points[i]);
}

static void write_triangles(writer *out, const face_list *triangles) {
    write_points(out, triangles->vertices.items, triangles->vertices.count);
    write_u32(out, triangles->indices.count);
    for (uint32_t i = 0; i < triangles->indices.count; i++) write_u32(out, triangles->indices.items[i]);
}

void kept_tiles_add(kept_tiles *kept, uint64_t fingerprint, const tile *tile, const baked_floor *floor) {
    if (!kept->options->kept_tiles) return;

    writer *out = &kept->next;
    write_u64(out, fingerprint);
    uint32_t begun = write_begin_sized(out);
    write_triangles(out, &floor->triangles);
    write_points(out, floor->outline.items, floor->outline.count);
    write_points(out, floor->patch_points.items, floor->patch_points.count);

    write_u32(out, floor->patches.count);
    for (uint32_t i = 0; i < floor->patches.count; i++) {
        const floor_patch *patch = &floor->patches.items[i];
        write_u32(out, patch->material);
        write_f64(out, patch->headroom);
        write_u32(out, patch->first);
        write_u32(out, patch->count);
    }

    if (tile->rough_floor) write_triangles(out, tile->rough_floor);
    write_end_sized(out, begun);
}

bool kept_tiles_hand_over(kept_tiles *kept) {
    skulk_bytes *bytes = kept->options->kept_tiles;
    if (!bytes) return true;

    skulk_bytes next;
    skulk_status status = writer_finish(&kept->next, &next, NULL);
    kept->next = (writer){.memory = kept->memory};
    if (status != SKULK_OK) return false;

    skulk_bytes_free(bytes);
    *bytes = next;
    return true;
}

// Reading. The host may have stored the bytes anywhere, so they are checked. Running out of memory fails the
// reader.

static void read_points(reader *in, const skulk_allocator *memory, point_array *points) {
    for (uint32_t left = read_count(in, POINT_SIZE); left > 0 && !in->failed; left--) {
        skulk_vec point = read_vec3(in);
        read_check(in, vec3_is_finite(point) && array_push(memory, points, point));
    }
}

static void read_triangles(reader *in, const skulk_allocator *memory, face_list *triangles) {
    read_points(in, memory, &triangles->vertices);
    for (uint32_t left = read_count(in, INDEX_SIZE); left > 0 && !in->failed; left--) {
        uint32_t index = read_u32(in);
        read_check(in, index < triangles->vertices.count && array_push(memory, &triangles->indices, index));
    }
    read_check(in, triangles->indices.count % 3 == 0);
}

static void read_patches(reader *in, const skulk_allocator *memory, size_t material_count,
                         baked_floor *floor) {
    read_points(in, memory, &floor->patch_points);
    for (uint32_t left = read_count(in, PATCH_SIZE); left > 0 && !in->failed; left--) {
        floor_patch patch = {.material = read_u32(in)};
        patch.headroom = read_finite(in);
        patch.first = read_u32(in);
        patch.count = read_u32(in);

        bool has_points = (uint64_t)patch.first + patch.count <= floor->patch_points.count;
        bool has_meaning = patch.material <= material_count && (patch.material > 0 || patch.headroom > 0);
        read_check(in, has_points && has_meaning && array_push(memory, &floor->patches, patch));
    }
}

bool kept_tiles_find(kept_tiles *kept, uint64_t fingerprint, const skulk_allocator *memory, const tile *tile,
                     baked_floor *out) {
    const map_value *offset = map_find(&kept->offset_of, key_of(fingerprint));
    if (!offset) return false;

    reader all = kept->former;
    read_raw(&all, offset->number);
    reader in = read_sized(&all);
    read_triangles(&in, memory, &out->triangles);
    read_points(&in, memory, &out->outline);
    read_check(&in, out->outline.count % 2 == 0);
    read_patches(&in, memory, kept->options->material_count, out);
    if (tile->rough_floor) read_triangles(&in, memory, tile->rough_floor);

    if (in.failed) {
        baked_floor_free(memory, out);
        if (tile->rough_floor) face_list_free(memory, tile->rough_floor);
        return false;
    }
    kept->found_count++;
    return true;
}
