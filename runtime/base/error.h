// Statuses with their messages. A message says where, what was found, and what would be right.
#ifndef SKULK_BASE_ERROR_H
#define SKULK_BASE_ERROR_H

#include <skulk/types.h>

#include <stdarg.h>

/// Has the compiler check the arguments from number `first` on against the format in argument number `text`.
#if defined(__GNUC__) && !defined(_WIN32)
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#else
#define PRINTF_LIKE(text, first)
#endif

/// Returns from the calling function unless `call` gives SKULK_OK.
#define TRY(call)                            \
    do {                                     \
        skulk_status tried = (call);         \
        if (tried != SKULK_OK) return tried; \
    } while (0)

/// These two fill `error`, unless it is NULL. The old message may be one of the arguments. Write a fraction
/// with `%s` and DECIMAL, since `%g` follows the host's locale.
void error_write(skulk_error *error, skulk_status status, const char *format, ...) PRINTF_LIKE(3, 4);
void error_write_list(skulk_error *error, skulk_status status, const char *format, va_list arguments)
    PRINTF_LIKE(3, 0);

typedef struct decimal_text {
    char text[32];
} decimal_text;

/// The function behind DECIMAL.
decimal_text decimal_format(double number);

/// `number` as `%g` writes it, but with a decimal point in every locale. The text lasts to the end of the
/// statement.
#define DECIMAL(number) (decimal_format(number).text)

/// Fills `error`, which may be NULL, and gives `status`. It is a macro so that analysers see that the result
/// is a failure.
#define error_set(error, status, ...) (error_write((error), (status), __VA_ARGS__), (skulk_status)(status))
#define error_no_memory(error) error_set((error), SKULK_NO_MEMORY, "out of memory")

/// Fills a host's struct of `size` bytes with as much of `defaults` as fits, and sets its leading `size`. A
/// host that was compiled against an older header has room for no more than that header's struct. `out` may
/// be NULL.
void options_init(void *out, size_t size, const void *defaults, size_t defaults_size);

/// Copies a host's options over `defaults`, as far as their leading `size` says, so that a struct from an
/// older header works. `given` may be NULL. Fails with SKULK_INVALID if that size is impossible; `init` then
/// names the call that should have filled the struct.
skulk_status options_read(void *defaults, size_t size, const void *given, const char *init,
                          skulk_error *error);

#endif
