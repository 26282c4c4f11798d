// Formats findings, and leaves out those that are repeated or allowed.
#include "cli/lint/findings.h"

#include "cli/console.h"
#include "cli/describe.h"

void report_message(findings *findings, const char *message) {
    text_buffer line = {0};
    describe_message(&line, message);

    findings->count++;
    bool is_new = name_set_add(&findings->printed, text_string(&line));
    if (is_new) console_print("%s\n", text_string(&line));

    if (line.failed || findings->printed.failed) findings->is_out_of_memory = true;
    text_free(&line);
}

static bool is_allowed(const lua_source *source, uint32_t line) {
    const index_array *allowed = &source->lexed.allowed_lines;
    for (size_t i = 0; i < allowed->count; i++)
        if (allowed->items[i] == line) return true;
    return false;
}

void report(findings *findings, const lua_source *source, uint32_t line, const char *suggestion,
            const char *format, ...) {
    if (is_allowed(source, line)) return;

    text_buffer message = {0};
    text_add(&message, source->path);
    if (line > 0) text_format(&message, ":%u", (unsigned)line);
    text_add(&message, ": ");

    va_list arguments;
    va_start(arguments, format);
    text_format_list(&message, format, arguments);
    va_end(arguments);
    if (suggestion) text_format(&message, " (did you mean \"%s\"?)", suggestion);

    if (message.failed) findings->is_out_of_memory = true;
    report_message(findings, text_string(&message));
    text_free(&message);
}

void findings_release_set(findings *findings, name_set *set) {
    if (set->failed) findings->is_out_of_memory = true;
    name_set_free(set);
}

void findings_free(findings *findings) { name_set_free(&findings->printed); }
