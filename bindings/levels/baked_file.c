// The `.skulk` files that skulk_level_bake writes. The core reads them.
#include "levels/formats.h"

skulk_status read_baked_file(level_reader *reader, source_file file) {
    // A baked level has its own options, so it takes the place of the empty one.
    skulk_level_destroy(reader->level);
    reader->level = NULL;

    skulk_status status =
        skulk_level_unbake(file.text, file.size, reader->memory, &reader->level, reader->error);
    return reader_locate_error(reader, whole_file(file.path), status);
}
