// Statuses with their messages, for the bindings.
#ifndef SKULK_PLATFORM_FAIL_H
#define SKULK_PLATFORM_FAIL_H

#include "base/error.h"

/// Fills `error`, which may be NULL, and gives `status`. The old message may be one of the arguments.
#define fail_with(error, status, ...) (fail_write((error), (status), __VA_ARGS__), (skulk_status)(status))
#define fail_no_memory(error) fail_with((error), SKULK_NO_MEMORY, "out of memory")

void fail_write(skulk_error *error, skulk_status status, const char *format, ...) PRINTF_LIKE(3, 4);
void fail_write_list(skulk_error *error, skulk_status status, const char *format, va_list arguments)
    PRINTF_LIKE(3, 0);

/// Copies a host's options over `defaults`, as far as their leading `size` says, so that a struct from an
/// older header works. `given` may be NULL. `init` names the call that should have filled it.
skulk_status options_merge(void *defaults, size_t size, const void *given, const char *init,
                           skulk_error *error);

#endif
