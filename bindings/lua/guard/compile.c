// Compiles a script's text against the clock. No hook runs inside Lua's compiler, and its time goes with the
// square of a chain of `and`, `or`, `elseif` or `break`. So the text is fed to it in pieces, and the clock is
// read between them.
#include "lua/guard/compile.h"

#include "lua/guard/guard.h"
#include "platform/text.h"

enum { PIECE_BYTES = 1024 };

// A meter allows a second, and 0.1 µs for each unit of its budget. Plain code takes a seventh of what this
// gives.
enum { BUDGET_PER_BYTE = 3 };

typedef struct chunk_reader {
    const char *text;
    size_t size;
    size_t offset; // How much the compiler has been given.
    meter meter;   // Only its clock is used.
} chunk_reader;

// A lua_Reader, which ends the text early once the time is up.
static const char *read_piece(lua_State *L, void *user, size_t *size) {
    (void)L;
    chunk_reader *chunk = user;
    size_t left = chunk->size - chunk->offset;
    if (left > 0) meter_watch_clock(&chunk->meter);
    if (chunk->meter.overrun != OVERRUN_NONE) return NULL;

    const char *piece = chunk->text + chunk->offset;
    *size = left < PIECE_BYTES ? left : PIECE_BYTES;
    chunk->offset += *size;
    return piece;
}

static lua_Integer line_reached(const chunk_reader *chunk) {
    lua_Integer line = 1;
    for (size_t i = 0; i < chunk->offset; i++)
        if (text_ends_line(chunk->text + i)) line++;
    return line;
}

// Gives nil and the message on top.
static int return_failure(lua_State *L) {
    lua_pushnil(L);
    lua_insert(L, -2);
    return 2;
}

int compile_text(lua_State *L) {
    enum { TEXT = 1, NAME, MODE, ENVIRONMENT, IS_FILE };
    chunk_reader chunk = {0};
    chunk.text = luaL_checklstring(L, TEXT, &chunk.size);
    chunk.meter.budget = (uint64_t)chunk.size * BUDGET_PER_BYTE;
    bool is_file = lua_toboolean(L, IS_FILE);
    const char *mode = luaL_optstring(L, MODE, "bt");
    const char *name = luaL_optstring(L, NAME, chunk.text);

    int status = lua_load(L, read_piece, &chunk, name, mode); // It pushes a function or a message.

    if (chunk.meter.overrun != OVERRUN_NONE) {
        // What goes by the clock does not repeat, so `load` must not hand it to a script as a result.
        if (!is_file) guard_of(L)->meter.overrun = OVERRUN_TIME;
        meter_raise_if_overrun(L);
        lua_pushfstring(
            L, ":%I: Lua takes too long to compile this; split a long chain of and, or, elseif or break",
            line_reached(&chunk));
        return return_failure(L);
    }
    if (status != LUA_OK) return return_failure(L);

    // The first upvalue of a chunk is its _ENV. Bytecode may have none.
    lua_pushvalue(L, ENVIRONMENT);
    if (!lua_setupvalue(L, -2, 1)) lua_pop(L, 1);
    return 1;
}
