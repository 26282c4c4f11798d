// Writing the messages of errors, and reading a host's options.
#include "base/error.h"

#include <stdio.h>
#include <string.h>

void error_write_list(skulk_error *error, skulk_status status, const char *format, va_list arguments) {
    if (!error) return;

    // The old message may be one of the arguments, so the new one is built apart.
    char message[sizeof error->message];
    if (vsnprintf(message, sizeof message, format, arguments) < 0) message[0] = '\0';

    error->status = status;
    memcpy(error->message, message, strlen(message) + 1);
}

void error_write(skulk_error *error, skulk_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_write_list(error, status, format, arguments);
    va_end(arguments);
}

decimal_text decimal_format(double number) {
    decimal_text decimal;
    snprintf(decimal.text, sizeof decimal.text, "%g", number);

    char *comma = strchr(decimal.text, ',');
    if (comma) *comma = '.';
    return decimal;
}

void options_init(void *out, size_t size, const void *defaults, size_t defaults_size) {
    if (!out || size < sizeof size) return;

    memset(out, 0, size);
    memcpy(out, defaults, size < defaults_size ? size : defaults_size);
    memcpy(out, &size, sizeof size);
}

skulk_status options_read(void *defaults, size_t size, const void *given, const char *init,
                          skulk_error *error) {
    if (!given) return SKULK_OK;

    size_t given_size;
    memcpy(&given_size, given, sizeof given_size);
    if (given_size < sizeof given_size || given_size > size)
        return error_set(error, SKULK_INVALID,
                         "a struct has size %zu, and this Skulk knows %zu; fill it with %s", given_size, size,
                         init);

    // The result is a whole struct of this version, and its size says so.
    memcpy(defaults, given, given_size);
    memcpy(defaults, &size, sizeof size);
    return SKULK_OK;
}
