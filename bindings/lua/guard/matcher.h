// Matches Lua's patterns, by section 6.4.1 of the Lua 5.4 manual. Lua's own matcher can backtrack for hours
// without one instruction for the hook to count; this one puts every try on the meter. Classes are ASCII.
#ifndef SKULK_LUA_GUARD_MATCHER_H
#define SKULK_LUA_GUARD_MATCHER_H

#include "lua/common/stack.h"

enum { MOST_CAPTURES = 32 };

/// In place of a capture's length: it is still open, or it is a `()`, which captures a position.
enum { CAPTURE_OPEN = -1, CAPTURE_POSITION = -2 };

/// Reading this many bytes of a pattern, or passing over this many of the text, counts as one instruction.
enum { PATTERN_BYTES_PER_WORK = 8 };

typedef struct capture {
    const char *start;
    ptrdiff_t length;
} capture;

typedef struct matcher {
    lua_State *L; ///< A guarded state. A malformed pattern raises its error there.
    const char *text;
    const char *text_end;
    const char *pattern;
    const char *pattern_end;

    size_t uncharged_work;
    int depth;
    int capture_count;
    capture captures[MOST_CAPTURES];
} matcher;

/// Readies `matcher` for the strings at the indices `text` and `pattern`, which must outlast it.
void matcher_init(matcher *matcher, lua_State *L, int text, int pattern);

/// Matches the pattern at `at`. Gives where the match ends, with its captures in `matcher`; or NULL.
const char *matcher_match(matcher *matcher, const char *at);
/// The same with the pattern taken as plain text.
const char *matcher_match_plain(matcher *matcher, const char *at);

/// Counts work, which goes on the meter in batches.
void matcher_count_work(matcher *matcher, size_t work);
/// Puts the last batch on the meter.
void matcher_finish(matcher *matcher);

#endif
