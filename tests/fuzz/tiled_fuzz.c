// An input is a map, and then the files that it names: each is a form feed, a line with its name, and its
// text.
#include "fuzz/reading.h"

#include "base/memory.h"

#include <string.h>

static size_t length_of_file(const char *text, const char *end) {
    const char *feed = memchr(text, '\f', (size_t)(end - text));
    return (size_t)((feed ? feed : end) - text);
}

static skulk_status read_linked(void *user, const char *path, skulk_bytes *out) {
    const skulk_bytes *input = user;
    const char *at = input->data, *end = at + input->size;
    size_t name = strlen(path);
    while ((at += length_of_file(at, end)) < end) {
        size_t size = length_of_file(++at, end);
        if (size <= name || memcmp(at, path, name) != 0 || at[name] != '\n') continue;
        *out = (skulk_bytes){.data = memory_copy_span(NULL, at + name, size - name), .size = size - name};
        return SKULK_OK;
    }
    const char *text = strcmp(path, "linked.tsx") == 0 ? "<tileset tilecount='4'/>"
                       : strcmp(path, "linked.tx") == 0
                           ? "<template><object width='4' height='4'/></template>"
                           : NULL;
    if (!text) return SKULK_NOT_FOUND;
    *out = (skulk_bytes){.data = memory_copy_span(NULL, text, strlen(text)), .size = strlen(text)};
    return SKULK_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const wall_layers[] = {"Ground"};
    skulk_bytes input = {.data = (void *)data, .size = size};
    skulk_read_options options = fuzz_read_options(size);
    options.files = (skulk_files){read_linked, &input};
    options.edition = size % 5 ? 2 : 1;
    options.wall_layers = size % 3 ? wall_layers : NULL;
    options.wall_layer_count = size % 3 == 2;
    return fuzz_reading("a.tmx", data, length_of_file(input.data, (const char *)data + size), options);
}
