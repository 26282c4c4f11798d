#ifndef SKULK_FUZZ_READING_H
#define SKULK_FUZZ_READING_H

#include <skulk/skulk.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/// Reads the bytes as the file `name`. What comes after a zero byte is any file that it names. Aborts if a
/// failure has no message, or a level does not come back whole from its baked form.
int fuzz_reading(const char *name, const uint8_t *data, size_t size);

#endif
