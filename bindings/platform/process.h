// What the process was started with: its folder, and its standard input and output as plain bytes.
#ifndef SKULK_PLATFORM_PROCESS_H
#define SKULK_PLATFORM_PROCESS_H

#include <skulk/types.h>

/// `path` from the root, with "/" for each separator and without "." or "..", for the caller to free. Links
/// are not followed. If the system does not say where the process is, a relative path stays so. NULL if
/// memory runs out.
char *process_full_path(const skulk_allocator *memory, const char *path);

/// Reads what standard input has, and waits up to `seconds` for there to be any. False once it has ended.
bool process_read_input(void *data, size_t capacity, double seconds, size_t *size);

/// Keeps standard output for process_write_output alone, and sends all else that is printed to standard
/// error. A reader that has gone is a failed write from then on, and does not end the process.
void process_reserve_output(void);

/// Writes all of the bytes to the output that has been reserved. False if that fails.
bool process_write_output(const void *data, size_t size);

#endif
