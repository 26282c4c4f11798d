#include "levels/scan.h"

#include "platform/number.h"
#include "platform/text.h"

#include <inttypes.h>
#include <string.h>

static bool starts_with(source_file file, const char *mark) {
    return file.size >= strlen(mark) && memcmp(file.text, mark, strlen(mark)) == 0;
}

skulk_status scan_begin(scanner *scan, const reader *reading, source_file file) {
    *scan = (scanner){reading, file.text, file.text + file.size, {file.path, 1}};
    if (starts_with(file, "\xFF\xFE") || starts_with(file, "\xFE\xFF"))
        return bad_data(reading, scan->where, "the file is UTF-16; save it as UTF-8");
    if (starts_with(file, "version https://git-lfs"))
        return bad_data(reading, scan->where, "this is a Git LFS pointer, not the file; run `git lfs pull`");
    const char *zero = memchr(file.text, 0, file.size);
    if (zero) {
        for (const char *at = file.text; at < zero; at++) scan->where.line += text_ends_line(at);
        return bad_data(reading, scan->where, "found a zero byte: the file is damaged, UTF-16, or not text");
    }
    if (starts_with(file, "\xEF\xBB\xBF")) scan->at += 3;
    // DOS ended text files with Ctrl-Z.
    if (scan->end > scan->at && scan->end[-1] == '\x1A') scan->end--;
    return SKULK_OK;
}

static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
static bool is_line_end(char c) { return c == '\n' || c == '\r'; }

word scan_word_in_line(scanner *scan) {
    const char *at = scan->at;
    while (at < scan->end && is_blank(*at)) at++;
    const char *start = at;
    while (at < scan->end && !is_blank(*at) && !is_line_end(*at)) at++;
    scan->at = at;
    return (word){start, (size_t)(at - start)};
}

bool scan_next_line(scanner *scan) {
    while (scan->at < scan->end && !is_line_end(*scan->at)) scan->at++;
    if (scan->at == scan->end) return false;
    if (*scan->at++ == '\r' && scan->at < scan->end && *scan->at == '\n') scan->at++;
    if (scan->at == scan->end) return false;
    scan->where.line++;
    return true;
}

word scan_word(scanner *scan) {
    word found = scan_word_in_line(scan);
    while (found.length == 0 && scan_next_line(scan)) found = scan_word_in_line(scan);
    return found;
}

bool word_is(word found, const char *wanted) {
    if (found.length != strlen(wanted)) return false;
    for (size_t i = 0; i < found.length; i++) {
        char c = found.text[i];
        if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != wanted[i]) return false;
    }
    return true;
}

static skulk_status expect_word(scanner *scan, const char *what, word *out) {
    *out = scan_word(scan);
    if (out->length > 0) return SKULK_OK;
    return bad_data(scan->reading, scan->where, "the file is cut off: it ends where %s should be", what);
}

skulk_status scan_integer(scanner *scan, const char *what, int64_t least, int64_t most, int64_t *out) {
    word found;
    TRY(expect_word(scan, what, &found));
    if (!number_parse_integer(found.text, found.length, out))
        return bad_data(scan->reading, scan->where, "%s is \"%.*s\", and must be a whole number", what,
                        WORD_SHOWN(found));
    if (*out < least || *out > most)
        return bad_data(scan->reading, scan->where,
                        "%s is %" PRId64 ", out of the range %" PRId64 " to %" PRId64, what, *out, least,
                        most);
    return SKULK_OK;
}

skulk_status scan_number(scanner *scan, const char *what, double *out) {
    word found;
    TRY(expect_word(scan, what, &found));
    if (number_parse(found.text, found.length, out)) return SKULK_OK;
    return bad_data(scan->reading, scan->where, "%s is \"%.*s\", and must be a finite number such as 1.5",
                    what, WORD_SHOWN(found));
}
