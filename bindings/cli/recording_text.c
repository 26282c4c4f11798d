// A recording as text: a record a line, in words of printable ASCII, so that it survives mail and editors.
#include "cli/recording.h"

#include "platform/number.h"

#include <inttypes.h>
#include <string.h>

enum { FORMAT_VERSION = 1, MOST_WORDS = 9 };

static const char *const kind_names[INPUT_KINDS] = {"edit", "reload",   "walk",   "send",  "set",
                                                    "go",   "teleport", "remove", "spawn", "block",
                                                    "push", "unblock",  "wall",   "hero"};
static const char hex_digits[] = "0123456789abcdef";

/// Text is one word: an apostrophe, then its bytes, with `+` for a space and %xx for what is not printable.
static void write_text(text_buffer *out, const char *text, size_t length) {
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

static void write_input(text_buffer *out, const input *item) {
    char x[NUMBER_TEXT_SIZE], y[NUMBER_TEXT_SIZE], z[NUMBER_TEXT_SIZE];
    text_format(out, "at %" PRIu32 " %s %" PRIu64, item->step, kind_names[item->kind], item->subject);
    write_text(out, item->name, strlen(item->name));
    text_format(out, " %s %s %s", number_format(item->at.x, x), number_format(item->at.y, y),
                number_format(item->at.z, z));
    switch (item->value.kind) {
    case SKULK_BOOLEAN: text_add(out, item->value.as.boolean ? " true" : " false"); break;
    case SKULK_INTEGER: text_format(out, " %" PRId64, item->value.as.integer); break;
    case SKULK_NUMBER: text_format(out, " ~%s", number_format(item->value.as.number, x)); break;
    case SKULK_STRING: write_text(out, item->value.as.string.text, item->value.as.string.length); break;
    case SKULK_AGENT: text_format(out, " #%" PRIu64, item->value.as.agent.serial); break;
    case SKULK_POINT: text_add(out, " point"); break;
    default: text_add(out, " nil"); break;
    }
    text_add(out, "\n");
}

void recording_write(const recording *tape, text_buffer *out) {
    text_format(out, "skulk recording %d\nscene", FORMAT_VERSION);
    write_text(out, tape->scene, strlen(tape->scene));
    text_add(out, "\n");
    if (tape->has_seed) text_format(out, "seed %" PRId64 "\n", tape->seed);
    for (size_t i = 0; i < tape->versions.count; i++) {
        const file_version *version = &tape->versions.items[i];
        text_add(out, version->data ? "version" : "version nil");
        if (version->data) write_text(out, version->data, version->size);
        text_add(out, "\n");
    }
    for (size_t i = 0; i < tape->files.count; i++) {
        text_add(out, "file");
        write_text(out, tape->files.items[i].path, strlen(tape->files.items[i].path));
        text_format(out, " %zu\n", tape->files.items[i].first);
    }
    for (size_t i = 0; i < tape->inputs.count; i++) write_input(out, &tape->inputs.items[i]);
    if (tape->has_hash) text_format(out, "hash %016" PRIx64 "\n", tape->hash);
    text_format(out, "end %" PRIu32 "\n", tape->steps);
}

typedef struct parser {
    recording *tape;
    char *words[MOST_WORDS];
    size_t count;
    bool has_begun, has_ended, is_out_of_memory;
} parser;

static int hex_value(char c) {
    const char *found = c ? strchr(hex_digits, c | 0x20) : NULL;
    return found ? (int)(found - hex_digits) : -1;
}

/// Decodes `word` where it stands.
static bool read_text(char *word, size_t *length) {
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

static bool read_below(const char *word, uint64_t limit, uint64_t *out) {
    int64_t number = 0;
    if (!number_parse_integer(word, strlen(word), &number) || number < 0) return false;
    *out = (uint64_t)number;
    return *out < limit;
}

static bool read_step(const parser *p, const char *word, uint32_t *step) {
    const recording *tape = p->tape;
    uint64_t number = 0;
    if (!read_below(word, (uint64_t)MOST_SECONDS * STEPS_PER_SECOND + 1, &number)) return false;
    *step = (uint32_t)number;
    return tape->inputs.count == 0 || *step >= tape->inputs.items[tape->inputs.count - 1].step;
}

static bool read_number(const char *word, double *out) { return number_parse(word, strlen(word), out); }

static bool read_value(char *word, skulk_vec at, skulk_value *out) {
    if (*word == '\'') {
        *out = (skulk_value){.kind = SKULK_STRING, .as.string.text = word};
        return read_text(word, &out->as.string.length);
    }
    if (*word == '#') {
        *out = (skulk_value){.kind = SKULK_AGENT};
        return read_below(word + 1, UINT64_MAX, &out->as.agent.serial);
    }
    if (*word == '~') {
        *out = skulk_number(0);
        return read_number(word + 1, &out->as.number);
    }
    if (strcmp(word, "nil") == 0)
        *out = skulk_nil();
    else if (strcmp(word, "point") == 0)
        *out = skulk_point(at);
    else if (strcmp(word, "true") == 0 || strcmp(word, "false") == 0)
        *out = skulk_boolean(*word == 't');
    else
        *out = skulk_integer(0);
    return out->kind != SKULK_INTEGER || number_parse_integer(word, strlen(word), &out->as.integer);
}

static bool stored(parser *p, bool worked) {
    p->is_out_of_memory |= !worked;
    return worked;
}

static bool read_input(parser *p) {
    char **words = p->words;
    input item = {.name = words[4]};
    size_t length = 0;
    while (item.kind < INPUT_KINDS && strcmp(words[2], kind_names[item.kind]) != 0) item.kind++;
    if (item.kind == INPUT_KINDS || !read_step(p, words[1], &item.step) ||
        !read_below(words[3], UINT64_MAX, &item.subject) || !read_text(words[4], &length) ||
        !read_number(words[5], &item.at.x) || !read_number(words[6], &item.at.y) ||
        !read_number(words[7], &item.at.z) || !read_value(words[8], item.at, &item.value))
        return false;
    if (item.kind == INPUT_FILE &&
        (item.subject >= p->tape->files.count || item.value.kind != SKULK_INTEGER ||
         (uint64_t)item.value.as.integer >= p->tape->versions.count))
        return false;
    return stored(p, recording_insert(p->tape, p->tape->inputs.count, &item));
}

static bool read_file_record(parser *p) {
    recording *tape = p->tape;
    size_t length = 0;
    uint64_t version = 0;
    if (tape->files.count >= MOST_RECORDED_FILES || !read_text(p->words[1], &length) ||
        !read_below(p->words[2], tape->versions.count, &version) ||
        !stored(p, recording_add_file(tape, p->words[1])))
        return false;
    tape->files.items[tape->files.count - 1].first = (size_t)version;
    return true;
}

static bool read_hash(recording *tape, const char *word) {
    for (size_t i = 0; word[i]; i++) {
        if (hex_value(word[i]) < 0) return false;
        tape->hash = tape->hash << 4 | (uint64_t)hex_value(word[i]);
    }
    return tape->has_hash = strlen(word) == 16;
}

static bool is_record(const parser *p, const char *name, size_t words) {
    return p->count == words && strcmp(p->words[0], name) == 0;
}

static bool read_record(parser *p) {
    recording *tape = p->tape;
    char *word = p->words[1];
    size_t length = 0;
    if (is_record(p, "at", MOST_WORDS)) return read_input(p);
    if (is_record(p, "file", 3)) return read_file_record(p);
    if (is_record(p, "hash", 2)) return read_hash(tape, word);
    if (is_record(p, "end", 2)) return p->has_ended = tape->scene && read_step(p, word, &tape->steps);
    if (is_record(p, "seed", 2))
        return tape->has_seed = number_parse_integer(word, strlen(word), &tape->seed);
    if (is_record(p, "scene", 2) && !tape->scene && read_text(word, &length))
        return stored(p, (tape->scene = heap_copy_text(NULL, word, length)) != NULL);
    if (!is_record(p, "version", 2)) return false;
    if (strcmp(word, "nil") == 0) return stored(p, recording_add_version(tape, NULL, 0));
    return read_text(word, &length) && stored(p, recording_add_version(tape, word, length));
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

static skulk_status read_heading(parser *p, const char *path, skulk_error *error) {
    uint64_t version = 0;
    if (!is_record(p, "skulk", 3) || strcmp(p->words[1], "recording") != 0 ||
        !read_below(p->words[2], UINT64_MAX, &version))
        return fail_with(error, SKULK_BAD_DATA, "%s:1: not a recording, which starts \"skulk recording\"",
                         path);
    if (version != FORMAT_VERSION)
        return fail_with(error, SKULK_UNSUPPORTED,
                         "%s:1: a recording of version %s; this Skulk reads version %d", path, p->words[2],
                         FORMAT_VERSION);
    p->has_begun = true;
    return SKULK_OK;
}

skulk_status recording_parse(recording *tape, const char *path, char *text, size_t size, skulk_error *error) {
    parser p = {.tape = tape};
    char *end = text + size;
    size_t number = 0;
    if (size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0) text += 3;
    for (char *next = text; text < end; text = next + 1) {
        next = text + strcspn(text, "\r\n");
        next += next[0] == '\r' && next[1] == '\n';
        *next = '\0';
        number++;
        split(&p, text);
        if (p.count == 0) continue;
        if (!p.has_begun)
            TRY(read_heading(&p, path, error));
        else if (p.has_ended || !read_record(&p))
            return p.is_out_of_memory ? fail_with(error, SKULK_NO_MEMORY, "%s: out of memory", path)
                                      : fail_with(error, SKULK_BAD_DATA,
                                                  "%s:%zu: the recording is damaged here", path, number);
    }
    if (p.has_ended) return SKULK_OK;
    return fail_with(error, SKULK_BAD_DATA, "%s:%zu: the recording is %s", path, number > 0 ? number : 1,
                     p.has_begun ? "cut off: it has no \"end\" line" : "empty");
}
