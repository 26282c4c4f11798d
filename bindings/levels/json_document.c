// A first pass over the text finds its lines and holds it to the limits. Then cJSON parses it.
#include "levels/json_document.h"

#ifdef SKULK_WITH_CJSON

#include "levels/scanner.h"
#include "platform/system.h"
#include "platform/text.h"

#include <errno.h>
#include <string.h>

#define WHITESPACE " \t\r\n"

typedef struct json_parser {
    const level_reader *reader;
    json_input input;
    char *text; // The copy of the input that cJSON is given.

    // cJSON keeps no lines, so these are noted beforehand: the line of each `{` in turn.
    ARRAY(int) object_lines;
    uint32_t numbered_objects;
} json_parser;

// The first pass, over the text.

// A line break that ends the file starts no new line.
static bool new_line_follows(const char *at) { return text_ends_line(at) && at[1]; }

// Turns the list of numbers after a key into one string.
static void quote_cells(char *after_key) {
    char *open = after_key + strspn(after_key, WHITESPACE ":");
    if (*open != '[') return;

    size_t length = strspn(open + 1, WHITESPACE ",0123456789+-.eE");
    char *close = open + 1 + length;
    if (length == 0 || *close != ']') return;

    *open = '"';
    *close = '"';
}

// Finds the lines of objects, and refuses what is too deep, too large or cut off before cJSON builds any of
// it.
static skulk_status prepare_text(json_parser *json) {
    location where = json->input.start;
    size_t key_length = strlen(json->input.cells_key);
    size_t value_count = 0;
    int depth = 0;
    bool in_string = false;

    for (char *at = json->text; *at; at++) {
        where.line += new_line_follows(at);
        if (in_string) {
            in_string = *at != '"';
            if (*at == '\\' && at[1]) at++;
            continue;
        }

        switch (*at) {
        case '"':
            in_string = true;
            if (strncmp(at, json->input.cells_key, key_length) == 0) quote_cells(at + key_length);
            break;
        case '{':
        case '[':
            depth++;
            value_count++;
            break;
        case '}':
        case ']': depth--; break;
        case ',': value_count++; break;
        default: break;
        }

        if (depth > JSON_MAX_DEPTH || value_count > json->input.most_values)
            return past_limit(json->reader, where, "past the limit of %zu values, or of %d nested",
                              json->input.most_values, JSON_MAX_DEPTH);
        if (*at == '{') TRY(reader_push(json->reader, where, &json->object_lines, (int)where.line));
    }

    if (depth > 0) return bad_data(json->reader, where, "the file is cut off: it ends before its last }");
    return SKULK_OK;
}

// Objects have no use for `valueint`, so each keeps its line there.
static void number_objects(json_parser *json, cJSON *item) {
    if (cJSON_IsObject(item) && json->numbered_objects < json->object_lines.count)
        item->valueint = json->object_lines.items[json->numbered_objects++];
    for (cJSON *child = item->child; child; child = child->next) number_objects(json, child);
}

static location locate_byte(const json_parser *json, const char *byte) {
    location where = json->input.start;
    for (const char *at = json->text; at < byte; at++) where.line += new_line_follows(at);
    return where;
}

// Parsing.

// cJSON stops at the fault, or a byte after it. The message quotes its line from a little before there.
static skulk_status report_syntax_error(const json_parser *json, const char *stop) {
    enum { MOST_SHOWN_BEFORE = 20 };
    const char *earliest = stop - json->text > MOST_SHOWN_BEFORE ? stop - MOST_SHOWN_BEFORE : json->text;

    const char *start = stop;
    while (start > earliest && !strchr("\r\n", start[-1])) start--;
    start += strspn(start, " \t");

    word quoted = {start, strcspn(start, "\r\n")};
    return bad_data(json->reader, locate_byte(json, stop), "the JSON is wrong at or before: %.*s",
                    WORD_SHOWN(quoted));
}

static skulk_status run_parser(const json_parser *json, cJSON **out) {
    // cJSON gives NULL for a lack of memory too, and only malloc's errno tells the two apart.
    const char *stop = json->text;
    system_locale host = system_locale_enter();
    errno = 0;
    *out = cJSON_ParseWithOpts(json->text, &stop, true);
    bool is_out_of_memory = errno == ENOMEM;
    system_locale_leave(host);

    if (*out) return SKULK_OK;
    if (is_out_of_memory) return no_memory_at(json->reader, locate_byte(json, stop));
    return report_syntax_error(json, stop);
}

skulk_status json_parse(const level_reader *reader, json_input input, cJSON **out) {
    *out = NULL;
    json_parser json = {.reader = reader, .input = input};
    json.text = memory_copy_span(reader->memory, input.text, input.size);
    if (!json.text) return no_memory_at(reader, input.start);

    skulk_status status = prepare_text(&json);
    if (status == SKULK_OK) status = run_parser(&json, out);
    if (status == SKULK_OK) number_objects(&json, *out);

    memory_free(reader->memory, json.text);
    array_free(reader->memory, &json.object_lines);
    return status;
}

#endif
