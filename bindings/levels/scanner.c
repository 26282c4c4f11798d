// The scanner of text files.
#include "levels/scanner.h"

#include "platform/ascii.h"
#include "platform/number.h"
#include "platform/text.h"

#include <inttypes.h>
#include <string.h>

// The byte order marks.
#define UTF8_MARK "\xEF\xBB\xBF"
#define UTF16_LITTLE_ENDIAN_MARK "\xFF\xFE"
#define UTF16_BIG_ENDIAN_MARK "\xFE\xFF"

// DOS ended text files with Ctrl-Z.
#define DOS_END_OF_FILE '\x1A'

static bool starts_with(source_file file, const char *start) {
    return file.size >= strlen(start) && memcmp(file.text, start, strlen(start)) == 0;
}

skulk_status scan_begin(scanner *scanner, const level_reader *reader, source_file file) {
    *scanner = (struct scanner){reader, file.text, file.text + file.size, {file.path, 1}};

    if (starts_with(file, UTF16_LITTLE_ENDIAN_MARK) || starts_with(file, UTF16_BIG_ENDIAN_MARK))
        return scan_bad_data(scanner, "the file is UTF-16; save it as UTF-8");
    if (starts_with(file, "version https://git-lfs"))
        return scan_bad_data(scanner, "this is a Git LFS pointer, not the file; run `git lfs pull`");

    const char *zero = memchr(file.text, 0, file.size);
    if (zero) {
        for (const char *at = file.text; at < zero; at++) scanner->where.line += text_ends_line(at);
        return scan_bad_data(scanner, "found a zero byte: the file is damaged, UTF-16, or not text");
    }

    if (starts_with(file, UTF8_MARK)) scanner->at += strlen(UTF8_MARK);
    if (scanner->end > scanner->at && scanner->end[-1] == DOS_END_OF_FILE) scanner->end--;
    return SKULK_OK;
}

static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
static bool is_line_end(char c) { return c == '\n' || c == '\r'; }
static bool is_in_word(char c) { return !is_blank(c) && !is_line_end(c); }

word scan_word_in_line(scanner *scanner) {
    ASSERT(scanner->at <= scanner->end);

    const char *start = scanner->at;
    while (start < scanner->end && is_blank(*start)) start++;

    const char *end = start;
    while (end < scanner->end && is_in_word(*end)) end++;

    scanner->at = end;
    return (word){start, (size_t)(end - start)};
}

// Steps over the next character if it is `wanted`.
static void skip_if(scanner *scanner, char wanted) {
    if (scanner->at < scanner->end && *scanner->at == wanted) scanner->at++;
}

bool scan_next_line(scanner *scanner) {
    while (scanner->at < scanner->end && !is_line_end(*scanner->at)) scanner->at++;
    skip_if(scanner, '\r');
    skip_if(scanner, '\n');
    if (scanner->at == scanner->end) return false;

    scanner->where.line++;
    return true;
}

word scan_word(scanner *scanner) {
    word found = scan_word_in_line(scanner);
    while (found.length == 0 && scan_next_line(scanner)) found = scan_word_in_line(scanner);
    return found;
}

static skulk_status expect_word(scanner *scanner, const char *what, word *out) {
    *out = scan_word(scanner);
    if (out->length > 0) return SKULK_OK;
    return scan_bad_data(scanner, "the file is cut off: it ends where %s should be", what);
}

skulk_status scan_integer(scanner *scanner, const char *what, int64_t least, int64_t most, int64_t *out) {
    word found;
    TRY(expect_word(scanner, what, &found));

    if (!number_parse_integer(found.text, found.length, out))
        return scan_bad_data(scanner, "%s is \"%.*s\", and must be a whole number", what, WORD_SHOWN(found));
    if (*out < least || *out > most)
        return scan_bad_data(scanner, "%s is %" PRId64 ", out of the range %" PRId64 " to %" PRId64, what,
                             *out, least, most);
    return SKULK_OK;
}

skulk_status scan_number(scanner *scanner, const char *what, double *out) {
    word found;
    TRY(expect_word(scanner, what, &found));

    if (number_parse(found.text, found.length, out)) return SKULK_OK;
    return scan_bad_data(scanner, "%s is \"%.*s\", and must be a finite number such as 1.5", what,
                         WORD_SHOWN(found));
}

bool word_is(word found, const char *wanted) {
    if (found.length != strlen(wanted)) return false;

    for (size_t i = 0; i < found.length; i++)
        if (ascii_to_lower(found.text[i]) != wanted[i]) return false;
    return true;
}
