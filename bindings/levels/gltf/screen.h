// Makes a file safe for tinygltf, which trusts what it is given.
#ifndef SKULK_LEVELS_GLTF_SCREEN_H
#define SKULK_LEVELS_GLTF_SCREEN_H

#include "levels/reader.h"

/// This limit is listed in docs/limits.md.
enum { GLTF_MAX_JSON_VALUES = 1 << 22 };

/// Checks `data`, a copy of `file`, against the limits, and tells whether it is a `.glb`, whatever its name.
/// It changes the copy so that tinygltf sees no images, animations or other parts that a level has no use
/// for.
skulk_status gltf_screen(const level_reader *reader, source_file file, char *data, bool *is_binary);

#endif
