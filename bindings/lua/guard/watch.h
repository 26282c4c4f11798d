// Lets a debugger see the lines that run in a guarded state.
//
// A thread has one hook, which the meter owns, and setting it starts the count of instructions again. That
// would move the point at which a budget cuts a run short. So a watcher shares the meter's hook, and only the
// choice of events changes.
#ifndef SKULK_LUA_GUARD_WATCH_H
#define SKULK_LUA_GUARD_WATCH_H

#include "lua/common/stack.h"

/// Which lines a watcher needs. It may be told of more.
typedef enum watch_scope { WATCH_NO_LINES, WATCH_CHOSEN_FUNCTIONS, WATCH_ALL_LINES } watch_scope;

/// A file in which no function is chosen. The hash tells its name from a later one at the same address.
typedef struct passed_file {
    const void *name;
    unsigned hash;
} passed_file;

enum { PASSED_FILES = 64 };

typedef struct watcher {
    void *user;
    watch_scope scope; ///< A change counts for a thread from its next watch_arm.

    /// Whether the function of this file, which spans these lines, is one of the chosen.
    bool (*chooses)(void *user, const char *file, int first_line, int last_line);
    /// A thread is about to start new code, so all that it ran before has ended.
    void (*start)(void *user, const lua_State *thread);
    /// `L` is about to run a line. Only the `currentline` of `frame` is filled in.
    void (*line)(void *user, lua_State *L, lua_Debug *frame);
    /// While the guard `is_looking`, a C function is about to be called. This may raise an error.
    void (*looking_call)(void *user, lua_State *L, lua_Debug *frame);
    /// An error has been raised that will end an agent's code, or a branch of it. `L` still has its frames.
    void (*error)(void *user, lua_State *L, const char *message, bool is_in_branch);

    passed_file passed[PASSED_FILES]; ///< A cache, by the hash.
} watcher;

/// Call it when `chooses` may give other answers than before.
void watch_forget_choices(watcher *watcher);

/// Has `thread` report what its guard's watcher needs. The coroutines that it resumes then follow suit.
void watch_arm(lua_State *thread);

/// For the meter's hook: takes every event but the count.
void watch_handle_event(lua_State *L, lua_Debug *event);

#endif
