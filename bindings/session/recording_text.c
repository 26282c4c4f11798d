// A recording as text: a record a line, in words of printable ASCII, so that it survives mail and editors.
#include "session/recording.h"

#include "platform/number.h"

#include <inttypes.h>
#include <string.h>

enum { FORMAT_VERSION = 1, MOST_WORDS = 6, HASH_DIGITS = 16 };

#define LATER_OR_DAMAGED "the file comes from a later Skulk, or is damaged"

/// A letter for each word that follows the kind: the input's subject, name, at and value.
static const struct {
    const char *name, *words;
} kinds[INPUT_KINDS] = {[INPUT_FILE] = {"edit", "sv"},      [INPUT_RELOAD] = {"reload", ""},
                        [INPUT_WALK] = {"walk", "sa"},      [INPUT_SEND] = {"send", "snv"},
                        [INPUT_HIT] = {"hit", "sv"},        [INPUT_SET] = {"set", "snv"},
                        [INPUT_GO] = {"go", "sn"},          [INPUT_TELEPORT] = {"teleport", "sa"},
                        [INPUT_REMOVE] = {"remove", "s"},   [INPUT_SPAWN] = {"spawn", "na"},
                        [INPUT_BLOCK] = {"block", "av"},    [INPUT_PUSH] = {"push", "sa"},
                        [INPUT_UNBLOCK] = {"unblock", "s"}, [INPUT_WALL] = {"wall", "sa"},
                        [INPUT_HERO] = {"hero", "av"}};

static const char hex_digits[] = "0123456789abcdef";

/// Text is one word: an apostrophe, then its bytes, with `+` for a space and %xx for what is not printable.
static void write_bytes(text_buffer *out, const char *text, size_t length) {
    text_add(out, " '");
    for (size_t i = 0; i < length; i++) {
        unsigned char c = (unsigned char)text[i];
        const char escape[] = {'%', hex_digits[c >> 4], hex_digits[c & 15]};
        if (c < ' ' || c > '~' || c == '%' || c == '+')
            text_add_bytes(out, escape, sizeof escape);
        else
            text_add_bytes(out, c == ' ' ? "+" : text + i, 1);
    }
}

static void write_text(text_buffer *out, const char *before, const char *text) {
    text_add(out, before);
    write_bytes(out, text, strlen(text));
}

static void write_point(text_buffer *out, skulk_vec at) {
    char x[NUMBER_TEXT_SIZE], y[NUMBER_TEXT_SIZE], z[NUMBER_TEXT_SIZE];
    text_format(out, " %s,%s,%s", number_format(at.x, x), number_format(at.y, y), number_format(at.z, z));
}

static void write_value(text_buffer *out, skulk_value value) {
    char digits[NUMBER_TEXT_SIZE];
    switch (value.kind) {
    case SKULK_BOOLEAN: text_add(out, value.as.boolean ? " true" : " false"); break;
    case SKULK_INTEGER: text_format(out, " %" PRId64, value.as.integer); break;
    case SKULK_NUMBER: text_format(out, " ~%s", number_format(value.as.number, digits)); break;
    case SKULK_STRING: write_bytes(out, value.as.string.text, value.as.string.length); break;
    case SKULK_AGENT: text_format(out, " #%" PRIu64, value.as.agent.serial); break;
    case SKULK_POINT: write_point(out, value.as.point); break;
    default: text_add(out, " nil"); break;
    }
}

static void write_input(text_buffer *out, const input *item) {
    text_format(out, "\nat %" PRIu32 " %s", item->step, kinds[item->kind].name);
    for (const char *word = kinds[item->kind].words; *word; word++) {
        if (*word == 's') text_format(out, " %" PRIu64, item->subject);
        if (*word == 'n') write_text(out, "", item->name);
        if (*word == 'a') write_point(out, item->at);
        if (*word == 'v') write_value(out, item->value);
    }
}

void recording_write(const recording *tape, text_buffer *out) {
    text_format(out, "skulk recording %d", FORMAT_VERSION);
    if (tape->maker) write_text(out, "\nby", tape->maker);
    write_text(out, "\nscene", tape->scene);
    if (tape->has_seed) text_format(out, "\nseed %" PRId64, tape->seed);
    text_format(out, "\nsteps %" PRIu32, tape->steps);
    if (tape->has_hash) text_format(out, "\nhash %016" PRIx64, tape->hash);
    for (size_t i = 0; i < tape->versions.count; i++) {
        const file_version *version = &tape->versions.items[i];
        text_add(out, version->data ? "\ncontents" : "\ncontents nil");
        if (version->data) write_bytes(out, version->data, version->size);
    }
    for (size_t i = 0; i < tape->files.count; i++) {
        write_text(out, "\nfile", tape->files.items[i].path);
        text_format(out, " %zu", tape->files.items[i].first);
    }
    for (size_t i = 0; i < tape->inputs.count; i++) write_input(out, &tape->inputs.items[i]);
    text_add(out, "\nend\n");
}

typedef struct parser {
    recording *tape;
    char *words[MOST_WORDS];
    size_t count;
    bool has_begun, has_steps, has_ended;
    skulk_error why; ///< Why a line was refused, unless it is plainly misshapen.
} parser;

static bool refuse(parser *p, skulk_status status, const char *format, ...) PRINTF_LIKE(3, 4);
static bool refuse(parser *p, skulk_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_write_list(&p->why, status, format, arguments);
    va_end(arguments);
    return false;
}

static bool stored(parser *p, bool worked) { return worked || refuse(p, SKULK_NO_MEMORY, "out of memory"); }

static int hex_value(char c) {
    const char *found = c ? strchr(hex_digits, c >= 'A' && c <= 'F' ? c - 'A' + 'a' : c) : NULL;
    return found ? (int)(found - hex_digits) : -1;
}

/// Decodes `word` where it stands.
static bool read_bytes(char *word, size_t *length) {
    if (*word != '\'') return false;
    char *out = word;
    for (const char *in = word + 1; *in; in++) {
        if (*in != '%') {
            *out++ = *in == '+' ? ' ' : *in;
            continue;
        }
        int high = hex_value(in[1]), low = high < 0 ? -1 : hex_value(in[2]);
        if (low < 0) return false;
        *out++ = (char)(high << 4 | low);
        in += 2;
    }
    *out = '\0';
    *length = (size_t)(out - word);
    return true;
}

/// The same for a name or a path, which holds no zero byte.
static bool read_text(char *word) {
    size_t length = 0;
    return read_bytes(word, &length) && length == strlen(word);
}

static bool read_count(const char *word, uint64_t *out) {
    int64_t number = 0;
    if (!number_parse_integer(word, strlen(word), &number) || number < 0) return false;
    *out = (uint64_t)number;
    return true;
}

static bool read_point(const char *word, skulk_vec *out) {
    const char *first_comma = strchr(word, ',');
    const char *last_comma = strrchr(word, ',');
    if (first_comma == last_comma) return false;

    return number_parse(word, (size_t)(first_comma - word), &out->x) &&
           number_parse(first_comma + 1, (size_t)(last_comma - first_comma - 1), &out->y) &&
           number_parse(last_comma + 1, strlen(last_comma + 1), &out->z);
}

static bool read_value(char *word, skulk_value *out) {
    if (*word == '\'') {
        *out = (skulk_value){.kind = SKULK_STRING, .as.string.text = word};
        return read_bytes(word, &out->as.string.length);
    }
    if (*word == '#') {
        *out = (skulk_value){.kind = SKULK_AGENT};
        return read_count(word + 1, &out->as.agent.serial);
    }
    if (*word == '~') {
        *out = skulk_number(0);
        return number_parse(word + 1, strlen(word + 1), &out->as.number);
    }
    if (strchr(word, ',')) {
        *out = (skulk_value){.kind = SKULK_POINT};
        return read_point(word, &out->as.point);
    }
    if (strcmp(word, "nil") == 0)
        *out = skulk_nil();
    else if (strcmp(word, "true") == 0 || strcmp(word, "false") == 0)
        *out = skulk_boolean(*word == 't');
    else
        *out = skulk_integer(0);
    return out->kind != SKULK_INTEGER || number_parse_integer(word, strlen(word), &out->as.integer);
}

static bool read_input_word(char letter, char *word, input *item) {
    switch (letter) {
    case 's': return read_count(word, &item->subject);
    case 'n': item->name = word; return read_text(word);
    case 'a': return read_point(word, &item->at);
    default: return read_value(word, &item->value);
    }
}

static bool read_input(parser *p) {
    recording *tape = p->tape;
    uint64_t step = 0;
    input item = {0};
    if (p->count < 3 || !read_count(p->words[1], &step)) return false;
    while (item.kind < INPUT_KINDS && strcmp(p->words[2], kinds[item.kind].name) != 0) item.kind++;
    if (item.kind == INPUT_KINDS)
        return refuse(p, SKULK_UNSUPPORTED, "unknown input \"%.40s\"; " LATER_OR_DAMAGED, p->words[2]);
    const char *letters = kinds[item.kind].words;
    if (p->count != 3 + strlen(letters)) return false;
    for (size_t i = 0; letters[i]; i++)
        if (!read_input_word(letters[i], p->words[3 + i], &item)) return false;

    if (!p->has_steps || step > tape->steps ||
        (tape->inputs.count > 0 && step < tape->inputs.items[tape->inputs.count - 1].step))
        return refuse(p, SKULK_BAD_DATA, "step %" PRIu64 " is out of order, or past the \"steps\" above",
                      step);
    item.step = (uint32_t)step;
    if (item.kind == INPUT_FILE && (item.subject >= tape->files.count || item.value.kind != SKULK_INTEGER ||
                                    (uint64_t)item.value.as.integer >= tape->versions.count))
        return refuse(p, SKULK_BAD_DATA, "the edit names a file, or contents, that no line above gives");
    return stored(p, recording_insert(tape, tape->inputs.count, &item));
}

static bool read_contents(parser *p) {
    size_t length = 0;
    if (strcmp(p->words[1], "nil") == 0) return stored(p, recording_add_version(p->tape, NULL, 0));
    if (!read_bytes(p->words[1], &length)) return false;
    char *copy = memory_copy_span(NULL, p->words[1], length);
    return stored(p, copy && recording_add_version(p->tape, copy, length));
}

static bool read_file(parser *p) {
    uint64_t version = 0;
    if (!read_text(p->words[1]) || !read_count(p->words[2], &version)) return false;
    if (version >= p->tape->versions.count)
        return refuse(p, SKULK_BAD_DATA, "the file names contents that no line above gives");
    if (p->tape->files.count >= MOST_RECORDED_FILES)
        return refuse(p, SKULK_LIMIT, "a recording may hold %d files", MOST_RECORDED_FILES);
    return stored(p, recording_add_file(p->tape, p->words[1], (size_t)version));
}

/// For a record that stands once.
static bool is_first(parser *p, bool has_been_given) {
    return !has_been_given || refuse(p, SKULK_BAD_DATA, "a second \"%s\" line", p->words[0]);
}

static bool keep_text(parser *p, char **out) {
    char *word = p->words[1];
    return is_first(p, *out != NULL) && read_text(word) &&
           stored(p, (*out = memory_copy_text(NULL, word)) != NULL);
}

static bool read_maker(parser *p) { return keep_text(p, &p->tape->maker); }
static bool read_scene(parser *p) { return keep_text(p, &p->tape->scene); }

static bool read_seed(parser *p) {
    if (!is_first(p, p->tape->has_seed)) return false;
    return p->tape->has_seed = number_parse_integer(p->words[1], strlen(p->words[1]), &p->tape->seed);
}

static bool read_steps(parser *p) {
    uint64_t steps = 0;
    if (!is_first(p, p->has_steps) || !read_count(p->words[1], &steps)) return false;
    if (steps > (uint64_t)MOST_SECONDS * STEPS_PER_SECOND)
        return refuse(p, SKULK_LIMIT, "a run may last %d seconds", MOST_SECONDS);
    p->tape->steps = (uint32_t)steps;
    return p->has_steps = true;
}

static bool read_hash(parser *p) {
    if (!is_first(p, p->tape->has_hash) || strlen(p->words[1]) != HASH_DIGITS) return false;
    for (const char *digit = p->words[1]; *digit; digit++) {
        if (hex_value(*digit) < 0) return false;
        p->tape->hash = p->tape->hash << 4 | (uint64_t)hex_value(*digit);
    }
    return p->tape->has_hash = true;
}

static bool read_end(parser *p) {
    if (p->tape->scene && p->has_steps) return p->has_ended = true;
    return refuse(p, SKULK_BAD_DATA, "the recording has no \"%s\" line", p->has_steps ? "scene" : "steps");
}

static bool read_heading(parser *p) {
    uint64_t version = 0;
    // A later version may put more on this line.
    if (p->count < 3 || strcmp(p->words[0], "skulk") != 0 || strcmp(p->words[1], "recording") != 0 ||
        !read_count(p->words[2], &version) || (version == FORMAT_VERSION && p->count > 3))
        return refuse(p, SKULK_BAD_DATA,
                      "not a recording, which is ASCII text that starts \"skulk recording\"");
    if (version != FORMAT_VERSION)
        return refuse(p, SKULK_UNSUPPORTED, "a recording of version %" PRIu64 "; this Skulk reads version %d",
                      version, FORMAT_VERSION);
    return p->has_begun = true;
}

static bool read_record(parser *p) {
    static const struct {
        const char *name;
        size_t words; ///< 0 if that varies.
        bool (*read)(parser *p);
    } records[] = {{"at", 0, read_input},    {"contents", 2, read_contents}, {"file", 3, read_file},
                   {"by", 2, read_maker},    {"scene", 2, read_scene},       {"seed", 2, read_seed},
                   {"steps", 2, read_steps}, {"hash", 2, read_hash},         {"end", 1, read_end}};
    if (p->count == 0 || *p->words[0] == '#') return true;
    if (!p->has_begun) return read_heading(p);
    if (p->has_ended) return refuse(p, SKULK_BAD_DATA, "there is more after the \"end\" line");
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        if (strcmp(p->words[0], records[i].name) != 0) continue;
        if ((records[i].words == 0 || records[i].words == p->count) && records[i].read(p)) return true;
        return p->why.status == SKULK_OK &&
               refuse(p, SKULK_BAD_DATA, "this \"%s\" line is damaged", p->words[0]);
    }
    return refuse(p, SKULK_UNSUPPORTED, "unknown record \"%.40s\"; " LATER_OR_DAMAGED, p->words[0]);
}

/// Cuts the line into words. `count` may come out above what `words` holds.
static void split(parser *p, char *line) {
    static const char spaces[] = " \t\r";
    p->count = 0;
    for (line += strspn(line, spaces); *line; line += strspn(line, spaces)) {
        if (p->count < MOST_WORDS) p->words[p->count] = line;
        p->count++;
        line += strcspn(line, spaces);
        if (*line) *line++ = '\0';
    }
}

skulk_status recording_parse(recording *tape, const char *path, char *text, size_t size, skulk_error *error) {
    parser p = {.tape = tape};
    char *end = text + size;
    size_t number = 0;
    if (size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0) text += 3;
    for (char *next = text; text < end; text = next + 1) {
        next = text + strcspn(text, "\r\n");
        number++;
        bool is_last = next == end;
        if (!is_last && *next == '\0')
            return error_set(error, SKULK_BAD_DATA, "%s:%zu: holds a zero byte; a recording is ASCII text",
                             path, number);
        next += next[0] == '\r' && next[1] == '\n';
        *next = '\0';
        split(&p, text);
        if (read_record(&p)) continue;
        // Half a line says nothing of what the whole was.
        if (is_last && p.has_begun && !p.has_ended && strcmp(p.words[0], "end") != 0) break;
        return error_set(error, p.why.status, "%s:%zu: %s", path, number, p.why.message);
    }
    if (p.has_ended) return SKULK_OK;
    return error_set(error, SKULK_BAD_DATA, "%s:%zu: the recording is %s", path, number > 0 ? number : 1,
                     p.has_begun ? "cut off: it has no \"end\" line" : "empty");
}
