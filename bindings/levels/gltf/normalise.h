// JSON and URIs have several spellings for one value, of which tinygltf misreads some.
#ifndef SKULK_LEVELS_GLTF_NORMALISE_H
#define SKULK_LEVELS_GLTF_NORMALISE_H

#include "base/array.h"
#include "platform/text.h"

/// The closing quote of the string that opens at `quote`, or `end`.
const char *gltf_end_of_string(const char *quote, const char *end);

/// Appends `json` to `out` in the spellings that tinygltf reads rightly, on the same lines and no shorter.
/// The `byteLength` of each buffer that is a file goes to `buffer_sizes`, in the memory of `out`. If that
/// runs out, `out` has failed.
void gltf_normalise_json(const char *json, size_t size, text_buffer *out, index_array *buffer_sizes);

#endif
