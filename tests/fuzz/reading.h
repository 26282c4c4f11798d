#ifndef SKULK_FUZZ_READING_H
#define SKULK_FUZZ_READING_H

#include <skulk/skulk.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/// With fuzz_heap, and either axis up by the `size` of the input.
skulk_read_options fuzz_read_options(size_t size);
/// Aborts if a failure has no message of one line, or a level does not come back whole from its baked form.
/// Then uses the level.
void fuzz_check_reading(skulk_status status, skulk_level *level, const skulk_error *error);
/// Reads the bytes as the file `name`, and checks that.
int fuzz_reading(const char *name, const uint8_t *data, size_t size, skulk_read_options options);

/// Refuses large blocks. A few bytes may rightly ask for a huge level; this keeps runs short, and tries the
/// paths that handle a lack of memory.
extern const skulk_allocator fuzz_heap;

/// Builds a world on the level, asks it for a path, and destroys both.
void fuzz_use_level(skulk_level *level);

/// A copy of a file of the core's own, changed as `data` says, with its checksum made good again.
skulk_bytes fuzz_patch(skulk_bytes file, const uint8_t *data, size_t size);

#endif
