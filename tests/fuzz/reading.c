#include "fuzz/reading.h"

#include "platform/heap.h"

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

// A few bytes may rightly ask for a huge level. Refusing the memory keeps runs short, and tries those paths.
static void *modest_reallocate(void *user, void *block, size_t size) {
    if (size > 0) return size > 4 << 20 ? NULL : realloc(block, size);
    free(block);
    return NULL;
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
    options.allocator.reallocate = modest_reallocate;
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
    skulk_level_destroy(level);
    return 0;
}
