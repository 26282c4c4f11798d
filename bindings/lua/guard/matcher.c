// A backtracking matcher for Lua's patterns. Each match_ function takes a place in the text, `at`, and gives
// where its match ends, or NULL. They call each other in a circle, because each choice is tried by matching
// the rest of the pattern.
#include "lua/guard/matcher.h"

#include "lua/guard/meter.h"

#include <string.h>

enum { MOST_DEPTH = 200, WORK_PER_BATCH = 1024 };

// The part of a pattern that stands for one character of the text: a literal, `.`, `%x` or a set in brackets.
typedef struct char_class {
    const char *start;
    const char *end;
} char_class;

static const char *match_rest(matcher *matcher, const char *at, const char *pattern);

void matcher_init(matcher *matcher, lua_State *L, int text, int pattern) {
    size_t text_length;
    size_t pattern_length;
    matcher->L = L;
    matcher->text = luaL_checklstring(L, text, &text_length);
    matcher->pattern = luaL_checklstring(L, pattern, &pattern_length);
    matcher->text_end = matcher->text + text_length;
    matcher->pattern_end = matcher->pattern + pattern_length;
    matcher->uncharged_work = 0;
    matcher->capture_count = 0;
}

void matcher_finish(matcher *matcher) {
    meter_charge(matcher->L, matcher->uncharged_work);
    matcher->uncharged_work = 0;
}

static inline void count_work(matcher *matcher, size_t work) {
    matcher->uncharged_work += work;
    if (matcher->uncharged_work >= WORK_PER_BATCH) matcher_finish(matcher);
}

void matcher_count_work(matcher *matcher, size_t work) { count_work(matcher, work); }

// Single characters

static bool is_between(int c, int low, int high) { return c >= low && c <= high; }
static bool is_lower(int c) { return is_between(c, 'a', 'z'); }
static bool is_upper(int c) { return is_between(c, 'A', 'Z'); }
static bool is_letter(int c) { return is_lower(c) || is_upper(c); }
static bool is_digit(int c) { return is_between(c, '0', '9'); }
static bool is_alphanumeric(int c) { return is_letter(c) || is_digit(c); }
static bool is_visible(int c) { return is_between(c, '!', '~'); }
static int to_lower(int c) { return is_upper(c) ? c - 'A' + 'a' : c; }

// Whether `c` fits the escape `%letter`. A capital letter names the complement of a class.
static bool fits_escape(int c, int letter) {
    enum { DELETE_CHARACTER = 127 };
    bool is_member;
    switch (to_lower(letter)) {
    case 'a': is_member = is_letter(c); break;
    case 'c': is_member = c < ' ' || c == DELETE_CHARACTER; break;
    case 'd': is_member = is_digit(c); break;
    case 'g': is_member = is_visible(c); break;
    case 'l': is_member = is_lower(c); break;
    case 'p': is_member = is_visible(c) && !is_alphanumeric(c); break;
    case 's': is_member = c == ' ' || is_between(c, '\t', '\r'); break;
    case 'u': is_member = is_upper(c); break;
    case 'w': is_member = is_alphanumeric(c); break;
    case 'x': is_member = is_digit(c) || is_between(to_lower(c), 'a', 'f'); break;
    case 'z': is_member = c == 0; break; // The manual has dropped this class, and Lua has not.
    default: return c == letter;
    }
    return is_member != is_upper(letter);
}

static bool fits_set(int c, char_class set) {
    ASSERT(set.start[0] == '[' && set.end[-1] == ']');
    const unsigned char *member = (const unsigned char *)set.start + 1;
    const unsigned char *close = (const unsigned char *)set.end - 1;
    bool is_inverted = *member == '^';
    if (is_inverted) member++;

    bool is_found = false;
    while (member < close && !is_found) {
        if (*member == '%') {
            is_found = fits_escape(c, member[1]);
            member += 2;
        } else if (member[1] == '-' && member + 2 < close) {
            is_found = is_between(c, member[0], member[2]);
            member += 3;
        } else {
            is_found = c == *member;
            member++;
        }
    }
    return is_found != is_inverted;
}

static char_class read_set(matcher *matcher, const char *start) {
    const char *end = matcher->pattern_end;
    const char *member = start + 1;
    if (member < end && *member == '^') member++;

    // The first member may be a `]`, so the test for the end comes after it.
    do {
        if (member >= end) luaL_error(matcher->L, "malformed pattern (missing ']')");
        member += *member == '%' ? 2 : 1;
    } while (member >= end || *member != ']');

    count_work(matcher, (size_t)(member - start) / PATTERN_BYTES_PER_WORK);
    return (char_class){start, member + 1};
}

static char_class read_class(matcher *matcher, const char *start) {
    ASSERT(start < matcher->pattern_end);
    if (*start == '[') return read_set(matcher, start);
    if (*start != '%') return (char_class){start, start + 1};

    if (start + 1 == matcher->pattern_end) luaL_error(matcher->L, "malformed pattern (ends with '%%')");
    return (char_class){start, start + 2};
}

static bool fits_class(matcher *matcher, char_class class, const char *at) {
    ASSERT(at <= matcher->text_end);
    count_work(matcher, 1 + (size_t)(class.end - class.start) / PATTERN_BYTES_PER_WORK);
    if (at == matcher->text_end) return false;

    int c = (unsigned char)*at;
    switch (*class.start) {
    case '.': return true;
    case '%': return fits_escape(c, (unsigned char)class.start[1]);
    case '[': return fits_set(c, class);
    default: return *class.start == *at;
    }
}

// Repetitions and captures, which go on to match the rest of the pattern

// For `-`: tries the fewest repetitions first.
static const char *match_lazy(matcher *matcher, const char *at, char_class class) {
    for (;; at++) {
        const char *end = match_rest(matcher, at, class.end + 1);
        if (end || !fits_class(matcher, class, at)) return end;
    }
}

// For `*`, `+` and `?`: tries the most repetitions first.
static const char *match_greedy(matcher *matcher, const char *at, char_class class, char quantifier) {
    ptrdiff_t fewest = quantifier == '+' ? 1 : 0;
    ptrdiff_t most = quantifier == '?' ? 1 : PTRDIFF_MAX;

    ptrdiff_t count = 0;
    while (count < most && fits_class(matcher, class, at + count)) count++;

    for (; count >= fewest; count--) {
        const char *end = match_rest(matcher, at + count, class.end + 1);
        if (end) return end;
    }
    return NULL;
}

// `pattern` is just past the `(`.
static const char *match_capture_start(matcher *matcher, const char *at, const char *pattern) {
    if (matcher->capture_count == MOST_CAPTURES) luaL_error(matcher->L, "too many captures");
    bool is_position = pattern < matcher->pattern_end && *pattern == ')';
    matcher->captures[matcher->capture_count++] =
        (capture){at, is_position ? CAPTURE_POSITION : CAPTURE_OPEN};

    const char *end = match_rest(matcher, at, is_position ? pattern + 1 : pattern);
    if (!end) matcher->capture_count--;
    return end;
}

// `pattern` is just past the `)`, which closes the innermost open capture.
static const char *match_capture_end(matcher *matcher, const char *at, const char *pattern) {
    int index = matcher->capture_count - 1;
    while (index >= 0 && matcher->captures[index].length != CAPTURE_OPEN) index--;
    if (index < 0) {
        luaL_error(matcher->L, "invalid pattern capture");
        return NULL;
    }

    capture *capture = &matcher->captures[index];
    capture->length = at - capture->start;
    const char *end = match_rest(matcher, at, pattern);
    if (!end) capture->length = CAPTURE_OPEN;
    return end;
}

// `%b`, `%f` and `%1`, which leave no choice

// For `%bxy`, where `delimiters` points to the x.
static const char *match_balanced(matcher *matcher, const char *at, const char *delimiters) {
    if (matcher->pattern_end - delimiters < 2)
        luaL_error(matcher->L, "malformed pattern (missing arguments to '%%b')");
    char opener = delimiters[0];
    char closer = delimiters[1];
    if (at == matcher->text_end || *at != opener) return NULL;

    size_t depth = 1;
    for (at++; at < matcher->text_end; at++) {
        if (*at == closer)
            depth--;
        else if (*at == opener)
            depth++;
        if (depth == 0) return at + 1;
        count_work(matcher, 1);
    }
    return NULL;
}

// For `%f[set]`. Before its start and at its end, the text counts as a zero byte.
static const char *match_frontier(const matcher *matcher, const char *at, char_class set) {
    int before = at == matcher->text ? 0 : (unsigned char)at[-1];
    int here = at == matcher->text_end ? 0 : (unsigned char)*at;
    return !fits_set(before, set) && fits_set(here, set) ? at : NULL;
}

// For `%1` to `%9`, whose `index` counts from 0.
static const char *match_back_reference(matcher *matcher, const char *at, int index) {
    bool exists = index >= 0 && index < matcher->capture_count;
    if (!exists || matcher->captures[index].length == CAPTURE_OPEN) {
        luaL_error(matcher->L, "invalid capture index %%%d in pattern", index + 1);
        return NULL;
    }

    capture earlier = matcher->captures[index];
    if (earlier.length == CAPTURE_POSITION || earlier.length > matcher->text_end - at) return NULL;
    count_work(matcher, (size_t)earlier.length / BYTES_PER_WORK);
    return memcmp(earlier.start, at, (size_t)earlier.length) == 0 ? at + earlier.length : NULL;
}

static bool is_special_escape(const matcher *matcher, const char *pattern) {
    if (*pattern != '%' || pattern + 1 == matcher->pattern_end) return false;
    char letter = pattern[1];
    return letter == 'b' || letter == 'f' || is_digit(letter);
}

// Matches the special escape at `*pattern`, and moves `*pattern` past it.
static const char *match_special_escape(matcher *matcher, const char *at, const char **pattern) {
    char letter = (*pattern)[1];
    const char *argument = *pattern + 2;

    if (letter == 'b') {
        const char *end = match_balanced(matcher, at, argument);
        *pattern = argument + 2;
        return end;
    }
    if (letter == 'f') {
        if (argument == matcher->pattern_end || *argument != '[')
            luaL_error(matcher->L, "missing '[' after '%%f' in pattern");
        char_class set = read_set(matcher, argument);
        *pattern = set.end;
        return match_frontier(matcher, at, set);
    }
    *pattern = argument;
    return match_back_reference(matcher, at, letter - '1');
}

// Whole patterns

// The `*`, `+`, `-` or `?` that follows a class; or 0.
static char quantifier_after(const matcher *matcher, char_class class) {
    if (class.end == matcher->pattern_end || !strchr("*+-?", *class.end)) return 0;
    return *class.end;
}

// Walks along the pattern for as long as it leaves no choice, and recurses only where it does.
static const char *match_items(matcher *matcher, const char *at, const char *pattern) {
    while (at && pattern < matcher->pattern_end) {
        count_work(matcher, 1);
        if (*pattern == '(') return match_capture_start(matcher, at, pattern + 1);
        if (*pattern == ')') return match_capture_end(matcher, at, pattern + 1);

        bool is_end_anchor = *pattern == '$' && pattern + 1 == matcher->pattern_end;
        if (is_end_anchor) return at == matcher->text_end ? at : NULL;

        if (is_special_escape(matcher, pattern)) {
            at = match_special_escape(matcher, at, &pattern);
            continue;
        }

        char_class class = read_class(matcher, pattern);
        char quantifier = quantifier_after(matcher, class);
        if (fits_class(matcher, class, at)) {
            if (quantifier == '-') return match_lazy(matcher, at, class);
            if (quantifier) return match_greedy(matcher, at, class, quantifier);
            at++;
            pattern = class.end;
        } else {
            bool is_optional = quantifier && quantifier != '+';
            if (!is_optional) return NULL;
            pattern = class.end + 1;
        }
    }
    return at;
}

static const char *match_rest(matcher *matcher, const char *at, const char *pattern) {
    if (++matcher->depth > MOST_DEPTH) luaL_error(matcher->L, "pattern too complex");
    const char *end = match_items(matcher, at, pattern);
    matcher->depth--;
    return end;
}

const char *matcher_match(matcher *matcher, const char *at) {
    ASSERT(at >= matcher->text && at <= matcher->text_end);
    matcher->capture_count = 0;
    matcher->depth = 0;
    count_work(matcher, 1);
    return match_rest(matcher, at, matcher->pattern);
}

const char *matcher_match_plain(matcher *matcher, const char *at) {
    ptrdiff_t length = matcher->pattern_end - matcher->pattern;
    if (length > matcher->text_end - at) return NULL;

    // Passing over a byte is cheap, so only some of them are counted.
    if (length > 0 && *at != *matcher->pattern) {
        if ((size_t)(at - matcher->text) % PATTERN_BYTES_PER_WORK == 0) count_work(matcher, 1);
        return NULL;
    }

    count_work(matcher, 1 + (size_t)length / BYTES_PER_WORK);
    return memcmp(at, matcher->pattern, (size_t)length) == 0 ? at + length : NULL;
}
