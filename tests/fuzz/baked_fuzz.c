// A `.skulk` file that is damaged under a good checksum.
#include "fuzz/reading.h"

#include "platform/files.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static skulk_bytes sample;
    if (!sample.data && file_read(NULL, NULL, "tests/nav/version-1.skulk", SIZE_MAX / 2, &sample, NULL))
        abort();
    skulk_bytes file = fuzz_patch(sample, data, size);
    skulk_level *level;
    if (skulk_level_unbake(file.data, file.size, &fuzz_heap, &level, NULL) == SKULK_OK) fuzz_use_level(level);
    skulk_bytes_free(&file);
    return 0;
}
