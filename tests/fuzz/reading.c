#include "fuzz/reading.h"

#include "base/bytes.h"
#include "platform/heap.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static skulk_status read_linked(void *user, const char *path, skulk_bytes *out) {
    const skulk_bytes *rest = user;
    const char *text = strstr(path, ".tsx")
                           ? "<tileset tilecount='4'/>"
                           : "<template><tileset source='a.tsx'/><object gid='1'/></template>";
    out->size = rest->size ? rest->size : strlen(text);
    out->data = heap_copy_text(NULL, rest->size ? rest->data : text, out->size);
    return SKULK_OK;
}

static void *modest_reallocate(void *user, void *block, size_t size) {
    if (size > 0) return size > 4 << 20 ? NULL : realloc(block, size);
    free(block);
    return NULL;
}

const skulk_allocator fuzz_heap = {modest_reallocate, NULL};

void fuzz_use_level(skulk_level *level) {
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.allocator = fuzz_heap;
    skulk_world *world = NULL;
    skulk_vec from, to;
    const skulk_path *path;
    if (skulk_world_create(level, &options, &world, NULL) == SKULK_OK &&
        skulk_world_random_point(world, 0, &from) == SKULK_OK &&
        skulk_world_random_point(world, 0.4, &to) == SKULK_OK &&
        skulk_world_path(world, from, to, NULL, &path) == SKULK_OK && !isfinite(path->length))
        abort();
    skulk_world_destroy(world);
    skulk_level_destroy(level);
}

// Each four bytes are a place, a way to change it, and a value.
skulk_bytes fuzz_patch(skulk_bytes file, const uint8_t *data, size_t size) {
    static const double numbers[] = {0, -1, 1e-300, 1e9, -1e12, 1e30, -1e30, 1e308};
    uint8_t *bytes = (uint8_t *)heap_copy_text(NULL, file.data, file.size);
    size_t end = file.size - sizeof(uint64_t);
    for (; size >= 4; data += 4, size -= 4) {
        uint8_t *at = bytes + (size_t)(data[0] | data[1] << 8) % end;
        switch (data[2] % 4) {
        case 0: *at = data[3]; break;
        case 1: *at += data[3] % 2 ? 1 : -1; break;
        case 2: memset(at, data[3], 4); break;
        default: memcpy(at, &numbers[data[3] % COUNT_OF(numbers)], sizeof(double)); break;
        }
    }
    uint64_t checksum = hash_bytes(bytes, end);
    for (size_t i = 0; i < sizeof checksum; i++) bytes[end + i] = (uint8_t)(checksum >> 8 * i);
    return (skulk_bytes){.data = bytes, .size = file.size};
}

int fuzz_reading(const char *name, const uint8_t *data, size_t size) {
    const uint8_t *zero = strstr(name, ".tm") ? memchr(data, 0, size) : NULL;
    skulk_bytes rest = {0};
    if (zero) {
        rest = (skulk_bytes){.data = (void *)(zero + 1), .size = size - (size_t)(zero + 1 - data)};
        size = (size_t)(zero - data);
    }
    skulk_read_options options;
    skulk_read_options_init(&options);
    options.allocator = fuzz_heap;
    options.files = (skulk_files){read_linked, &rest};
    options.cell_size = 0.5;

    skulk_level *level, *again;
    skulk_error error = {0};
    skulk_status status = skulk_level_read_memory(name, data, size, &options, &level, &error);
    if (status != SKULK_OK) {
        if (error.status != status || !error.message[0]) abort();
        return 0;
    }
    skulk_bytes baked;
    if (skulk_level_bake(level, &baked, NULL) == SKULK_OK) {
        if (skulk_level_unbake(baked.data, baked.size, NULL, &again, NULL) != SKULK_OK) abort();
        skulk_level_destroy(again);
        skulk_bytes_free(&baked);
    }
    fuzz_use_level(level);
    return 0;
}
