// An input is a project. Any file that it names holds the input again, so that one text can be both a project
// and a level.
#include "fuzz/reading.h"

#include "base/memory.h"

static skulk_status read_input_again(void *user, const char *path, skulk_bytes *out) {
    const skulk_bytes *input = user;
    *out = (skulk_bytes){.data = memory_copy_span(NULL, input->data, input->size), .size = input->size};
    return SKULK_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const wall_layers[] = {"Props"};
    skulk_bytes input = {.data = (void *)data, .size = size};
    skulk_read_options options = fuzz_read_options(size);
    options.files = (skulk_files){read_input_again, &input};
    options.wall_layers = size % 3 ? wall_layers : NULL;
    options.wall_layer_count = size % 3 == 2;
    options.part = size % 5 == 0 ? "Yard" : NULL;
    return fuzz_reading(size % 7 == 0 ? "a/b.ldtkl" : "a.ldtk", data, size, options);
}
