// Reads a recording from its stored form. Any bytes at all may come in.
#include "session/recording_format.h"

#include "base/error.h"
#include "platform/number.h"

#include <inttypes.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define LATER_OR_DAMAGED "the file comes from a later Skulk, or is damaged"

enum {
    HEADING_WORDS = 3,       ///< `skulk recording VERSION`
    WORDS_BEFORE_FIELDS = 3, ///< `at STEP KIND`
    MOST_WORDS = WORDS_BEFORE_FIELDS + MOST_INPUT_FIELDS,
    HASH_DIGITS = 16
};

typedef struct parser {
    recording *recording;
    char *words[MOST_WORDS]; ///< The first words of the current line.
    size_t word_count;       ///< All that the line has, which may be more than `words` holds.
    bool has_heading;
    bool has_steps;
    bool has_end;
    skulk_error error; ///< Why the line was refused.
} parser;

// Words. Each function is false if its word is malformed.

/// -1 if it is no hexadecimal digit.
static int hex_value(char digit) {
    if (digit >= '0' && digit <= '9') return digit - '0';
    if (digit >= 'a' && digit <= 'f') return digit - 'a' + 10;
    if (digit >= 'A' && digit <= 'F') return digit - 'A' + 10;
    return -1;
}

/// Decodes a word of text in place: an apostrophe, then bytes, with `+` for a space and %xx for any byte.
static bool decode_bytes(char *word, size_t *length) {
    if (*word != '\'') return false;

    char *out = word;
    for (const char *in = word + 1; *in; in++) {
        if (*in != '%') {
            *out++ = *in == '+' ? ' ' : *in;
            continue;
        }

        int high = hex_value(in[1]);
        if (high < 0) return false;
        int low = hex_value(in[2]);
        if (low < 0) return false;
        *out++ = (char)(high * 16 + low);
        in += 2;
    }

    *out = '\0';
    *length = (size_t)(out - word);
    return true;
}

/// The same for a name or a path, which holds no zero byte.
static bool decode_text(char *word) {
    size_t length = 0;
    return decode_bytes(word, &length) && length == strlen(word);
}

static bool parse_integer(const char *word, int64_t *out) {
    return number_parse_integer(word, strlen(word), out);
}

static bool parse_unsigned(const char *word, uint64_t *out) {
    int64_t number = 0;
    if (!parse_integer(word, &number) || number < 0) return false;
    *out = (uint64_t)number;
    return true;
}

static bool parse_hash(const char *word, uint64_t *out) {
    if (strlen(word) != HASH_DIGITS) return false;

    *out = 0;
    for (const char *digit = word; *digit; digit++) {
        int value = hex_value(*digit);
        if (value < 0) return false;
        *out = *out * 16 + (uint64_t)value;
    }
    return true;
}

/// A point is always stored whole, as X,Y,Z.
static bool parse_point(const char *word, skulk_vec *out) {
    const char *first_comma = strchr(word, ',');
    const char *last_comma = strrchr(word, ',');
    if (first_comma == last_comma) return false;

    if (!number_parse(word, (size_t)(first_comma - word), &out->x)) return false;
    if (!number_parse(first_comma + 1, (size_t)(last_comma - first_comma - 1), &out->y)) return false;
    return number_parse(last_comma + 1, strlen(last_comma + 1), &out->z);
}

/// A string in `out` points into `word`.
static bool parse_value(char *word, skulk_value *out) {
    if (*word == '\'') {
        *out = (skulk_value){.kind = SKULK_STRING, .as.string.text = word};
        return decode_bytes(word, &out->as.string.length);
    }
    if (*word == '#') {
        *out = (skulk_value){.kind = SKULK_AGENT};
        return parse_unsigned(word + 1, &out->as.agent.serial);
    }
    if (*word == '~') {
        *out = skulk_number(0);
        return number_parse(word + 1, strlen(word + 1), &out->as.number);
    }
    if (strchr(word, ',')) {
        *out = (skulk_value){.kind = SKULK_POINT};
        return parse_point(word, &out->as.point);
    }
    if (strcmp(word, "nil") == 0) {
        *out = skulk_nil();
        return true;
    }
    if (strcmp(word, "true") == 0 || strcmp(word, "false") == 0) {
        *out = skulk_boolean(strcmp(word, "true") == 0);
        return true;
    }

    *out = skulk_integer(0);
    return parse_integer(word, &out->as.integer);
}

static bool parse_field(input_field field, char *word, input *input) {
    switch (field) {
    case FIELD_SUBJECT: return parse_unsigned(word, &input->subject);
    case FIELD_NAME: input->name = word; return decode_text(word);
    case FIELD_AT: return parse_point(word, &input->at);
    case FIELD_VALUE: return parse_value(word, &input->value);
    }
    return false;
}

// Records. Each function takes the parser's current line, and fails with the parser's error.

static skulk_status refuse_damaged(parser *parser) {
    return error_set(&parser->error, SKULK_BAD_DATA, "this \"%s\" line is damaged", parser->words[0]);
}

static skulk_status refuse_repeated(parser *parser) {
    return error_set(&parser->error, SKULK_BAD_DATA, "a second \"%s\" line", parser->words[0]);
}

static bool is_step_in_order(const parser *parser, uint64_t step) {
    const recording *recording = parser->recording;
    if (!parser->has_steps || step > recording->steps || step < recording->first_step) return false;

    size_t count = recording->inputs.count;
    return count == 0 || step >= recording->inputs.items[count - 1].step;
}

static bool is_edit_in_range(const recording *recording, const input *edit) {
    if (edit->subject >= recording->files.count) return false;
    return edit->value.kind == SKULK_INTEGER && (uint64_t)edit->value.as.integer < recording->versions.count;
}

static skulk_status read_input(parser *parser) {
    uint64_t step = 0;
    if (parser->word_count < WORDS_BEFORE_FIELDS) return refuse_damaged(parser);
    if (!parse_unsigned(parser->words[1], &step)) return refuse_damaged(parser);

    const input_format *format = input_format_of_word(parser->words[2]);
    if (!format)
        return error_set(&parser->error, SKULK_UNSUPPORTED, "unknown input \"%.40s\"; " LATER_OR_DAMAGED,
                         parser->words[2]);
    if (parser->word_count != WORDS_BEFORE_FIELDS + format->field_count) return refuse_damaged(parser);

    input input = {.kind = format->kind};
    for (size_t i = 0; i < format->field_count; i++) {
        char *word = parser->words[WORDS_BEFORE_FIELDS + i];
        if (!parse_field(format->fields[i], word, &input)) return refuse_damaged(parser);
    }

    // Playing relies on these two, and does not check them again.
    recording *recording = parser->recording;
    if (!is_step_in_order(parser, step))
        return error_set(&parser->error, SKULK_BAD_DATA,
                         "step %" PRIu64 " is out of order, or past the \"steps\" above", step);
    if (input.kind == INPUT_EDIT_FILE && !is_edit_in_range(recording, &input))
        return error_set(&parser->error, SKULK_BAD_DATA,
                         "the edit names a file, or contents, that no line above gives");

    input.step = (uint32_t)step;
    if (!recording_insert_input(recording, recording->inputs.count, &input))
        return error_no_memory(&parser->error);
    return SKULK_OK;
}

static skulk_status read_contents(parser *parser) {
    char *word = parser->words[1];
    char *data = NULL;
    size_t size = 0;
    if (strcmp(word, "nil") != 0) {
        if (!decode_bytes(word, &size)) return refuse_damaged(parser);
        data = memory_copy_span(NULL, word, size);
        if (!data) return error_no_memory(&parser->error);
    }

    if (!recording_add_version(parser->recording, data, size)) return error_no_memory(&parser->error);
    return SKULK_OK;
}

static skulk_status read_start(parser *parser) {
    recording *recording = parser->recording;
    uint64_t step = 0;
    size_t size = 0;
    if (recording->start.data) return refuse_repeated(parser);
    if (!parse_unsigned(parser->words[1], &step) || !is_step_in_order(parser, step))
        return refuse_damaged(parser);
    if (!decode_bytes(parser->words[2], &size)) return refuse_damaged(parser);

    recording->start = (file_version){memory_copy_span(NULL, parser->words[2], size), size};
    recording->first_step = (uint32_t)step;
    recording->inputs_before_start = recording->inputs.count;
    return recording->start.data ? SKULK_OK : error_no_memory(&parser->error);
}

static skulk_status read_file(parser *parser) {
    recording *recording = parser->recording;
    char *path = parser->words[1];
    uint64_t version = 0;
    if (!decode_text(path) || !parse_unsigned(parser->words[2], &version)) return refuse_damaged(parser);

    if (version >= recording->versions.count)
        return error_set(&parser->error, SKULK_BAD_DATA, "the file names contents that no line above gives");
    if (recording->files.count >= MOST_RECORDED_FILES)
        return error_set(&parser->error, SKULK_LIMIT, "a recording may hold %d files", MOST_RECORDED_FILES);

    if (!recording_add_file(recording, path, (size_t)version)) return error_no_memory(&parser->error);
    return SKULK_OK;
}

/// Reads a record that stands once, and holds one word of text, into a new string.
static skulk_status read_text_record(parser *parser, char **out) {
    if (*out) return refuse_repeated(parser);
    if (!decode_text(parser->words[1])) return refuse_damaged(parser);

    *out = memory_copy_text(NULL, parser->words[1]);
    return *out ? SKULK_OK : error_no_memory(&parser->error);
}

static skulk_status read_skulk_version(parser *parser) {
    return read_text_record(parser, &parser->recording->skulk_version);
}

static skulk_status read_scene(parser *parser) { return read_text_record(parser, &parser->recording->scene); }

static skulk_status read_seed(parser *parser) {
    if (parser->recording->has_seed) return refuse_repeated(parser);
    if (!parse_integer(parser->words[1], &parser->recording->seed)) return refuse_damaged(parser);

    parser->recording->has_seed = true;
    return SKULK_OK;
}

static skulk_status read_steps(parser *parser) {
    uint64_t steps = 0;
    if (parser->has_steps) return refuse_repeated(parser);
    if (!parse_unsigned(parser->words[1], &steps)) return refuse_damaged(parser);
    if (steps > MOST_STEPS_IN_RUN)
        return error_set(&parser->error, SKULK_LIMIT, "a run may last %d seconds", MOST_SECONDS);

    parser->recording->steps = (uint32_t)steps;
    parser->has_steps = true;
    return SKULK_OK;
}

static skulk_status read_hash(parser *parser) {
    if (parser->recording->has_hash) return refuse_repeated(parser);
    if (!parse_hash(parser->words[1], &parser->recording->hash)) return refuse_damaged(parser);

    parser->recording->has_hash = true;
    return SKULK_OK;
}

static skulk_status read_end(parser *parser) {
    if (!parser->has_steps || !parser->recording->scene)
        return error_set(&parser->error, SKULK_BAD_DATA, "the recording has no \"%s\" line",
                         parser->has_steps ? "scene" : "steps");

    parser->has_end = true;
    return SKULK_OK;
}

static bool parse_heading(const parser *parser, uint64_t *version) {
    if (parser->word_count < HEADING_WORDS) return false;
    if (strcmp(parser->words[0], "skulk") != 0 || strcmp(parser->words[1], "recording") != 0) return false;
    if (!parse_unsigned(parser->words[2], version)) return false;

    // A later version may put more on this line.
    return *version != RECORDING_FORMAT_VERSION || parser->word_count == HEADING_WORDS;
}

static skulk_status read_heading(parser *parser) {
    uint64_t version = 0;
    if (!parse_heading(parser, &version))
        return error_set(&parser->error, SKULK_BAD_DATA,
                         "not a recording, which is ASCII text that starts \"skulk recording\"");

    // A game's recording comes here only if its first line has been changed.
    if (version == GAME_RECORDING_VERSION)
        return error_set(&parser->error, SKULK_BAD_DATA,
                         "a game's recording that has been treated as text; write and send it as binary");
    if (version != RECORDING_FORMAT_VERSION)
        return error_set(&parser->error, SKULK_UNSUPPORTED,
                         "a recording of version %" PRIu64 "; this Skulk reads up to version %d", version,
                         GAME_RECORDING_VERSION);

    parser->has_heading = true;
    return SKULK_OK;
}

typedef struct record_format {
    const char *name;
    size_t word_count; ///< With the name. It is 0 where `read` checks it.
    skulk_status (*read)(parser *parser);
} record_format;

static const record_format record_formats[] = {
    {"at", 0, read_input},         {"contents", 2, read_contents}, {"file", 3, read_file},
    {"by", 2, read_skulk_version}, {"scene", 2, read_scene},       {"seed", 2, read_seed},
    {"steps", 2, read_steps},      {"hash", 2, read_hash},         {"end", 1, read_end},
    {"start", 3, read_start},
};

static skulk_status read_record(parser *parser) {
    bool is_blank_or_comment = parser->word_count == 0 || parser->words[0][0] == '#';
    if (is_blank_or_comment) return SKULK_OK;
    if (!parser->has_heading) return read_heading(parser);
    if (parser->has_end)
        return error_set(&parser->error, SKULK_BAD_DATA, "there is more after the \"end\" line");

    for (size_t i = 0; i < COUNT_OF(record_formats); i++) {
        const record_format *format = &record_formats[i];
        if (strcmp(parser->words[0], format->name) != 0) continue;
        if (format->word_count > 0 && format->word_count != parser->word_count) return refuse_damaged(parser);
        return format->read(parser);
    }
    return error_set(&parser->error, SKULK_UNSUPPORTED, "unknown record \"%.40s\"; " LATER_OR_DAMAGED,
                     parser->words[0]);
}

// Lines.

/// Cuts `line` into words in place, and makes it the parser's current line.
static void split_words(parser *parser, char *line) {
    static const char spaces[] = " \t\r";

    parser->word_count = 0;
    for (line += strspn(line, spaces); *line; line += strspn(line, spaces)) {
        if (parser->word_count < MOST_WORDS) parser->words[parser->word_count] = line;
        parser->word_count++;

        line += strcspn(line, spaces);
        if (*line) *line++ = '\0';
    }
}

/// Whether the refused line, which lacks a line break, may be the first half of a good record.
static bool may_be_cut_off(const parser *parser) {
    ASSERT(parser->word_count > 0);
    if (!parser->has_heading || parser->has_end) return false;
    return strcmp(parser->words[0], "end") != 0;
}

skulk_status recording_parse(recording *recording, const char *path, char *text, size_t size,
                             skulk_error *error) {
    ASSERT(text[size] == '\0');
    const char *text_end = text + size;
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) text += strlen(BYTE_ORDER_MARK);

    parser parser = {.recording = recording};
    size_t line_number = 0;
    for (char *line = text; line < text_end;) {
        line_number++;
        char *line_end = line + strcspn(line, "\r\n");
        bool has_line_break = line_end != text_end;
        if (has_line_break && *line_end == '\0')
            return error_set(error, SKULK_BAD_DATA, "%s:%zu: holds a zero byte; a recording is ASCII text",
                             path, line_number);
        if (line_end[0] == '\r' && line_end[1] == '\n') line_end++;
        *line_end = '\0';

        split_words(&parser, line);
        skulk_status status = read_record(&parser);
        if (status != SKULK_OK) {
            // Half a line says nothing of what the whole was, so the message is about the cut.
            if (!has_line_break && may_be_cut_off(&parser)) break;
            return error_set(error, status, "%s:%zu: %s", path, line_number, parser.error.message);
        }
        line = line_end + 1;
    }

    if (parser.has_end) return SKULK_OK;
    return error_set(error, SKULK_BAD_DATA, "%s:%zu: the recording is %s", path,
                     line_number > 0 ? line_number : 1,
                     parser.has_heading ? "cut off: it has no \"end\" line" : "empty");
}
