// Compiles a script's text against the clock. No hook runs inside Lua's compiler, and its time goes with the
// square of a chain of `and`, `or`, `elseif` or `break`. So the text is fed to it in pieces.
#include "lua/guard/library.h"

#include "platform/text.h"

// A meter allows a second, and 0.1 µs for each unit of its budget. Plain code takes a seventh of that.
enum { PIECE_BYTES = 1024, BUDGET_PER_BYTE = 3 };

typedef struct feed {
    const char *text;
    size_t size, given;
    meter clock;
} feed;

static const char *next_piece(lua_State *L, void *user, size_t *size) {
    (void)L;
    feed *source = user;
    size_t left = source->size - source->given;
    if (left > 0) meter_watch_clock(&source->clock);
    if (source->clock.overrun != OVERRUN_NONE) return NULL;
    const char *piece = source->text + source->given;
    *size = left < PIECE_BYTES ? left : PIECE_BYTES;
    source->given += *size;
    return piece;
}

static lua_Integer line_reached(const feed *source) {
    lua_Integer line = 1;
    for (const char *at = source->text; at < source->text + source->given; at++) line += text_ends_line(at);
    return line;
}

int compile_text(lua_State *L) {
    feed source = {0};
    source.text = luaL_checklstring(L, 1, &source.size);
    source.clock.budget = (uint64_t)source.size * BUDGET_PER_BYTE;
    bool is_file = lua_toboolean(L, 5);
    int status =
        lua_load(L, next_piece, &source, luaL_optstring(L, 2, source.text), luaL_optstring(L, 3, "bt"));
    if (source.clock.overrun != OVERRUN_NONE) {
        // What goes by the clock does not repeat, so `load` must not hand it to a script as a result.
        if (!is_file) sandbox_of(L)->meter.overrun = OVERRUN_TIME;
        sandbox_charge(L, 0);
        lua_pushfstring(
            L, ":%I: Lua takes too long to compile this; split a long chain of and, or, elseif or break",
            line_reached(&source));
    } else if (status == LUA_OK) {
        lua_pushvalue(L, 4);
        if (!lua_setupvalue(L, -2, 1)) lua_pop(L, 1);
        return 1;
    }
    lua_pushnil(L);
    lua_insert(L, -2);
    return 2;
}
