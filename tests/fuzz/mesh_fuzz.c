#include "fuzz/reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_reading("a.mesh", data, size, fuzz_read_options(size));
}
