// An input is an .obj file or, if it starts with a zero byte, geometry in memory. Changes to text seldom make
// a scene that is hard for Recast; in the second form nearly all do.
#include "fuzz/reading.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

// Wider bakes only take longer.
enum { MOST_CELLS_ACROSS = 100, MOST_CORNERS = 256 };

static double largest_number(const uint8_t *data, size_t size) {
    char *text = memory_copy_span(NULL, (const char *)data, size);
    double largest = 0;
    for (const char *at = text; at < text + size; at++) {
        double number = at == text || at[-1] <= ' ' ? fabs(strtod(at, NULL)) : 0;
        if (number < 1e5) largest = fmax(largest, number); // Larger ones meet a limit at once.
    }
    memory_free(NULL, text);
    return largest;
}

// Four bytes of options. Then each face is a byte for how many corners it has, and three for each of them.
static void bake_geometry(const uint8_t *data, size_t size, skulk_read_options options) {
    skulk_vec vertices[MOST_CORNERS];
    uint32_t indices[MOST_CORNERS], sizes[MOST_CORNERS];
    skulk_faces faces = {vertices, 0, indices, sizes, 0};
    options.up = data[1] & 1 ? SKULK_UP_Z : SKULK_UP_Y;
    options.max_slope = data[1] / 3.0;
    options.agent_height = 0.1 + data[2] / 64.0;
    options.max_climb = data[3] / 64.0;
    options.lowest_agent = data[2] % 2 ? options.agent_height / 2 : 0;
    options.max_drop = options.max_jump = data[3] % 2 ? 3 : 0;
    options.has_clip = data[1] & 2;
    options.clip_low = (skulk_vec){2, 1, 2};
    options.clip_high = (skulk_vec){17, 7, 20};
    for (const uint8_t *at = data + 4, *end = data + size; at < end;) {
        uint32_t count = 3 + *at++ % 4;
        if (end - at < 3 * count || faces.vertex_count + count > MOST_CORNERS) break;
        sizes[faces.face_count++] = count;
        for (; count > 0; count--, at += 3, faces.vertex_count++) {
            indices[faces.vertex_count] = (uint32_t)faces.vertex_count;
            vertices[faces.vertex_count] = (skulk_vec){at[0] / 10.0, at[1] / 30.0, at[2] / 10.0};
        }
    }
    skulk_level *level;
    skulk_error error = {0};
    skulk_status status = skulk_level_read_geometry(&faces, &options, &level, &error);
    fuzz_check_reading(status, level, &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    skulk_read_options options = fuzz_read_options(size);
    if (size >= 4 && data[0] == 0) {
        bake_geometry(data, size, options);
        return 0;
    }
    options.cell_size = fmax(0.5, largest_number(data, size) / MOST_CELLS_ACROSS);
    return fuzz_reading("a.obj", data, size, options);
}
