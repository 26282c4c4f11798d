// The cells of a tile layer, in each of Tiled's encodings.
#ifndef SKULK_LEVELS_CELLS_H
#define SKULK_LEVELS_CELLS_H

#include "levels/tiled/tree.h"

/// Decodes the text of `chunk`, in the encoding that `data` names, into exactly `count` gids. Nothing is ever
/// decompressed past that. `gids` must not be NULL, even for a count of 0. `layer_name` stands in messages.
skulk_status cells_decode(const level_reader *reader, const char *layer_name, const tree_element *data,
                          const tree_element *chunk, uint32_t *gids, size_t count);

#endif
