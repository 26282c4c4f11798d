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
    skulk_error error = {0};
    skulk_status status = skulk_level_unbake(file.data, file.size, &fuzz_heap, &level, &error);
    fuzz_check_reading(status, level, &error);
    skulk_bytes_free(&file);
    return 0;
}
