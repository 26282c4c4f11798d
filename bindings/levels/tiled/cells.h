// The tile numbers of a layer, in each of Tiled's encodings.
#ifndef SKULK_LEVELS_CELLS_H
#define SKULK_LEVELS_CELLS_H

#include "levels/tiled/tree.h"

/// Decodes the text of `block`, in the encoding that `data` names, into exactly `count` numbers. Nothing is
/// ever decompressed past that. `layer` stands in messages.
skulk_status cells_decode(const reader *reading, const char *layer, const element *data, const element *block,
                          uint32_t *cells, size_t count);

#endif
