#include "fuzz/reading.h"

#include "base/bytes.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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
    uint8_t *bytes = (uint8_t *)memory_copy_span(NULL, file.data, file.size);
    size_t end = file.size - sizeof(uint64_t);
    for (; size >= 4; data += 4, size -= 4) {
        uint8_t *at = bytes + (size_t)(data[0] | data[1] << 8) % end;
        switch (data[2] % 5) {
        case 0: *at = data[3]; break;
        case 1: *at += data[3] % 2 ? 1 : -1; break;
        case 2: memset(at, data[3], 4); break;
        case 3: *at ^= (uint8_t)(1 << data[3] % 8); break;
        default: memcpy(at, &numbers[data[3] % COUNT_OF(numbers)], sizeof(double)); break;
        }
    }
    uint64_t checksum = hash_bytes(bytes, end);
    for (size_t i = 0; i < sizeof checksum; i++) bytes[end + i] = (uint8_t)(checksum >> 8 * i);
    return (skulk_bytes){.data = bytes, .size = file.size};
}

skulk_read_options fuzz_read_options(size_t size) {
    skulk_read_options options;
    skulk_read_options_init(&options);
    options.allocator = fuzz_heap;
    options.flat_up = size % 2 ? SKULK_UP_Y : SKULK_UP_Z;
    return options;
}

void fuzz_check_reading(skulk_status status, skulk_level *level, const skulk_error *error) {
    if (status != SKULK_OK) {
        if (level || error->status != status || !error->message[0] || strpbrk(error->message, "\n\x1B"))
            abort();
        return;
    }
    skulk_level *again;
    skulk_bytes baked;
    if (skulk_level_bake(level, &baked, NULL) == SKULK_OK) {
        if (skulk_level_unbake(baked.data, baked.size, NULL, &again, NULL) != SKULK_OK) abort();
        skulk_level_destroy(again);
        skulk_bytes_free(&baked);
    }
    fuzz_use_level(level);
}

int fuzz_reading(const char *name, const uint8_t *data, size_t size, skulk_read_options options) {
    skulk_level *level;
    skulk_error error = {0};
    skulk_status status = skulk_level_read_memory(name, data, size, &options, &level, &error);
    fuzz_check_reading(status, level, &error);
    return 0;
}
