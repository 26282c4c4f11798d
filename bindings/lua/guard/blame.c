// Finds the script's file and line that an error belongs to.
#include "lua/guard/blame.h"

#include "lua/guard/guard.h"

#include <string.h>

enum { MOST_FRAMES_SEARCHED = 100 };

// What a traceback costs a script.
enum { TRACEBACK_WORK = 2000 };

// In a message handler, the level of the function that has raised the error.
enum { RAISER_LEVEL = 1 };

bool blame_find_frame(lua_State *thread, lua_Debug *frame) {
    for (int level = 0; level < MOST_FRAMES_SEARCHED && lua_getstack(thread, level, frame); level++) {
        // A C function has no line, and asking for that alone is far cheaper.
        bool has_line = lua_getinfo(thread, "l", frame) && frame->currentline > 0;
        if (has_line && lua_getinfo(thread, "S", frame) && frame->source[0] == '@') return true;
    }
    return false;
}

bool blame_push_location(lua_State *L, lua_State *thread) {
    lua_Debug frame;
    if (!blame_find_frame(thread, &frame)) return false;

    lua_pushfstring(L, "%s:%d", blame_file_of(&frame), frame.currentline);
    return true;
}

const char *blame_skip_location(const char *text) {
    // A location comes before the first line's end, and before any quotation mark.
    const char *end = text + strcspn(text, "\n\"");

    for (const char *at = text; at < end; at++) {
        if (*at != ':') continue;
        size_t digits = strspn(at + 1, "0123456789");
        const char *after = at + 1 + digits;
        if (digits > 0 && strncmp(after, ": ", 2) == 0) return after + 2;
    }
    return NULL;
}

// The text of the error value that a message handler is given. It may push that text.
static const char *text_of_error(lua_State *L) {
    enum { ERROR_VALUE = 1 };
    const char *text = lua_tostring(L, ERROR_VALUE);

    // After an overrun no more of the script may run, not even its `__tostring`.
    bool may_run_script = !text && guard_of(L)->meter.overrun == OVERRUN_NONE;
    if (may_run_script && luaL_callmeta(L, ERROR_VALUE, "__tostring")) text = lua_tostring(L, -1);

    if (text) return text;
    return lua_pushfstring(L, "the script raised a %s as its error", luaL_typename(L, ERROR_VALUE));
}

// Errors that go on from one thread to another

// The arguments of blame_raise_again.
enum { RAISED_VALUE = 1, RAISED_LOCATION, RAISED_FRAMES };

int blame_raise_again(lua_State *L) {
    // The arguments stay in this call's frame, where a message handler finds them.
    lua_settop(L, RAISED_FRAMES);
    lua_pushvalue(L, RAISED_VALUE);
    return lua_error(L);
}

// If the function at `level` is blame_raise_again, and that argument of it is a string, this pushes it.
static bool push_raised_text(lua_State *L, int level, int argument) {
    lua_Debug frame;
    if (!lua_getstack(L, level, &frame) || !lua_getinfo(L, "f", &frame)) return false;
    bool is_raised_again = lua_tocfunction(L, -1) == blame_raise_again;
    lua_pop(L, 1);
    if (!is_raised_again || !lua_getlocal(L, &frame, argument)) return false;

    if (lua_type(L, -1) == LUA_TSTRING) return true;
    lua_pop(L, 1);
    return false;
}

// Pushes the location of the error that the function at `level` has raised, if it has one.
static bool push_error_location(lua_State *L, int level) {
    return push_raised_text(L, level, RAISED_LOCATION) || blame_push_location(L, L);
}

// The frames of Skulk's own Lua mean nothing to a script's author.
static bool is_scripts_frame(const char *line) {
    static const char *const hidden[] = {("\n\t" OWN_CHUNK_NAME), "\n\t[C]: in ?",
                                         "\n\t[C]: in field 'raise_again'"};
    for (size_t i = 0; i < COUNT_OF(hidden); i++)
        if (strncmp(line, hidden[i], strlen(hidden[i])) == 0) return false;
    return true;
}

// Pushes the frames of the error that the function at `level` has raised, each after a line break.
static void push_error_frames(lua_State *L, int level) {
    MARK_STACK(L);
    if (!push_raised_text(L, level, RAISED_FRAMES)) lua_pushliteral(L, "");
    luaL_traceback(L, L, NULL, level);
    const char *line = strchr(lua_tostring(L, -1), '\n');

    luaL_Buffer frames;
    luaL_buffinit(L, &frames);
    while (line) {
        const char *next = strchr(line + 1, '\n');
        if (is_scripts_frame(line))
            luaL_addlstring(&frames, line, next ? (size_t)(next - line) : strlen(line));
        line = next;
    }
    luaL_pushresult(&frames); // Stack: earlier frames, traceback, frames

    lua_remove(L, -2);
    lua_concat(L, 2);
    ASSERT_PUSHED(L, 1);
}

// The caller is the message handler of a branch, and has the error as its first local.
static void show_branch_error(lua_State *L, const watcher *watcher) {
    lua_Debug handler;
    if (!lua_getstack(L, 1, &handler) || !lua_getlocal(L, &handler, 1)) return;

    bool is_text = lua_type(L, -1) == LUA_TSTRING;
    watcher->error(watcher->user, L, is_text ? lua_tostring(L, -1) : "the script raised an error", true);
    lua_pop(L, 1);
}

int blame_describe_stack(lua_State *L) {
    int level = (int)luaL_checkinteger(L, 1);
    meter_charge(L, TRACEBACK_WORK);
    if (guard_of(L)->watcher) show_branch_error(L, guard_of(L)->watcher);

    if (!push_error_location(L, level)) lua_pushnil(L);
    push_error_frames(L, level);
    return 2;
}

// Message handlers

int blame_handler(lua_State *L) {
    const char *text = text_of_error(L);
    const char *after_location = blame_skip_location(text);

    // A line of Skulk's own Lua means nothing to the script's author.
    if (after_location && strncmp(text, OWN_CHUNK_NAME, strlen(OWN_CHUNK_NAME)) == 0) {
        text = after_location;
        after_location = blame_skip_location(text);
    }

    if (!after_location && push_error_location(L, RAISER_LEVEL))
        lua_pushfstring(L, "%s: %s", lua_tostring(L, -1), text);
    else
        lua_pushstring(L, text);
    return 1;
}

int blame_handler_with_traceback(lua_State *L) {
    blame_handler(L);
    lua_pushliteral(L, "\nstack traceback:");
    push_error_frames(L, RAISER_LEVEL);
    lua_concat(L, 3);

    const watcher *watcher = guard_of(L)->watcher;
    if (watcher) watcher->error(watcher->user, L, lua_tostring(L, -1), false);
    return 1;
}
