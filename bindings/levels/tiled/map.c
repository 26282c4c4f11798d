#include "levels/reader.h"
skulk_status read_tiled_file(reader *reading, source_file file) {
    return fail_at(reading, ((place){file.path, 0}), SKULK_UNSUPPORTED, "Tiled maps are not read yet");
}
