#include "cli/lint/findings.h"

#include "cli/console.h"
#include "cli/describe.h"

void report_message(findings *found, const char *message) {
    text_buffer line = {0};
    describe_message(&line, message);
    found->made++;
    found->printed.failed |= line.failed;
    if (name_set_add(&found->printed, text_string(&line), line.length))
        console_print("%s\n", text_string(&line));
    text_free(&line);
}

void report(findings *found, const lua_source *source, uint32_t line, const char *meant, const char *format,
            ...) {
    for (size_t i = 0; i < source->allowed_lines.count; i++)
        if (source->allowed_lines.items[i] == line) return;
    text_buffer message = {0};
    text_format(&message, line > 0 ? "%s:%u: " : "%s: ", source->path, (unsigned)line);
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&message, format, arguments);
    va_end(arguments);
    if (meant) text_format(&message, " (did you mean \"%s\"?)", meant);
    found->printed.failed |= message.failed;
    report_message(found, text_string(&message));
    text_free(&message);
}
