// Makes a file safe for tinygltf, which trusts what it is given.
#ifndef SKULK_LEVELS_GLTF_SANITISE_H
#define SKULK_LEVELS_GLTF_SANITISE_H

#include "levels/reader.h"
#include "platform/text.h"

/// This limit is listed in docs/limits.md.
enum { GLTF_MAX_JSON_VALUES = 1 << 22 };

/// A file as tinygltf is to see it: without images, animations or other parts that a level has no use for.
typedef struct gltf_copy {
    text_buffer bytes;
    bool is_binary;           ///< It is a `.glb`, whatever its name.
    index_array buffer_sizes; ///< Of the buffers that are files, in their order. A file may be longer.
} gltf_copy;

/// Checks `file` against the limits, and copies it. `out` is the caller's to free, even after a failure.
skulk_status gltf_sanitise(const level_reader *reader, source_file file, gltf_copy *out);

void gltf_copy_free(gltf_copy *copy);

#endif
