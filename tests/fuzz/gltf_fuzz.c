// An input is a .gltf or a .glb. Any buffer that it names holds the input again.
#include "fuzz/reading.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static skulk_status read_input_again(void *user, const char *path, skulk_bytes *out) {
    if (strncmp(path, "level/", strlen("level/")) != 0 || strstr(path, "/../")) abort();

    const skulk_bytes *input = user;
    *out = (skulk_bytes){.data = memory_copy_span(NULL, input->data, input->size), .size = input->size};
    return SKULK_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const skulk_material_area water = {"Water", "water", 4};
    skulk_bytes input = {.data = (void *)data, .size = size};
    skulk_read_options options = fuzz_read_options(size);
    options.files = (skulk_files){read_input_again, &input};
    options.areas_by_material = &water;
    options.material_count = 1;

    // Wider bakes only take longer.
    options.cell_size = 0.7;
    options.has_clip = true;
    options.clip_high = (skulk_vec){18, 0, 10};
    return fuzz_reading("level/a.gltf", data, size, options);
}
