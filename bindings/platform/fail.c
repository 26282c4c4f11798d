#include "platform/fail.h"

#include "platform/system.h"

#include <stdio.h>
#include <string.h>

void fail_write_list(skulk_error *error, skulk_status status, const char *format, va_list arguments) {
    if (!error) return;
    skulk_error fresh = {.status = status};
    system_locale host = system_locale_enter();
    if (vsnprintf(fresh.message, sizeof fresh.message, format, arguments) < 0) fresh.message[0] = '\0';
    system_locale_leave(host);
    *error = fresh;
}

void fail_write(skulk_error *error, skulk_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail_write_list(error, status, format, arguments);
    va_end(arguments);
}

skulk_status options_merge(void *defaults, size_t size, const void *given, const char *init,
                           skulk_error *error) {
    if (!given) return SKULK_OK;
    size_t known = *(const size_t *)given;
    if (known < sizeof known || known > size)
        return fail_with(error, SKULK_INVALID,
                         "the options have size %zu, and this Skulk knows %zu; fill them with %s", known,
                         size, init);
    memcpy((char *)defaults + sizeof known, (const char *)given + sizeof known, known - sizeof known);
    return SKULK_OK;
}
