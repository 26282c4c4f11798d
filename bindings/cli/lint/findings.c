// Formats findings, and leaves out those that are repeated or allowed.
#include "cli/lint/findings.h"

#include "cli/console.h"
#include "cli/describe.h"
#include "platform/paths.h"
#include "platform/system.h"

#include <inttypes.h>
#include <string.h>

/// Adds a finding as it is compared with others. A scene and a command line can reach one file by different
/// paths, so the file is named by what it is on the disk.
static void add_identity(text_buffer *out, const char *finding) {
    const char *colon = strstr(finding, ".lua:");
    const char *rest = colon ? colon + strlen(".lua") : finding;

    char *path = memory_copy_span(NULL, finding, (size_t)(rest - finding));
    file_stamp stamp = path ? system_stamp(path) : (file_stamp){0};
    if (stamp.exists)
        text_format(out, "%s %" PRIu64 " %" PRId64 "%s", file_name(path), stamp.inode, stamp.modified, rest);
    else
        text_add(out, finding);
    memory_free(NULL, path);
}

static void print_once(findings *findings, const char *message) {
    text_buffer line = {0};
    text_buffer identity = {0};
    describe_message(&line, message);
    add_identity(&identity, text_string(&line));

    bool is_new = name_set_add(&findings->printed, text_string(&identity));
    if (is_new) console_print("%s\n", text_string(&line));

    if (line.failed || identity.failed || findings->printed.failed) findings->is_out_of_memory = true;
    text_free(&identity);
    text_free(&line);
}

void report_message(findings *findings, const char *message) {
    findings->count++;
    print_once(findings, message);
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

void report_warning(findings *findings, const lua_source *source, uint32_t line, const char *format, ...) {
    if (is_allowed(source, line)) return;

    text_buffer message = {0};
    text_format(&message, "%s:%u: warning: ", source->path, (unsigned)line);

    va_list arguments;
    va_start(arguments, format);
    text_format_list(&message, format, arguments);
    va_end(arguments);

    if (message.failed) findings->is_out_of_memory = true;
    print_once(findings, text_string(&message));
    text_free(&message);
}

void report_note(void *findings, skulk_note_kind kind, const char *message) {
    struct findings *printer = findings;
    if (kind == SKULK_NOTE_WARNING || printer->is_verbose) print_once(printer, message);
}

void findings_release_set(findings *findings, name_set *set) {
    if (set->failed) findings->is_out_of_memory = true;
    name_set_free(set);
}

void findings_free(findings *findings) { name_set_free(&findings->printed); }
