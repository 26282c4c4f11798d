// The outline of a file: its functions, each with a label and its marks. An outline is made from compiled
// code, or read from a save, where it stands for the code that the save was made with.
#ifndef SKULK_LUA_KEEP_OUTLINE_H
#define SKULK_LUA_KEEP_OUTLINE_H

#include "lua/keep/marks.h"

/// The variable that a function's upvalue refers to.
typedef struct variable {
    uint64_t name;      ///< It stands for the file, the function that declares it, and its own name.
    bool is_file_level; ///< A run of the file makes just one of it.
} variable;

typedef struct function_outline {
    uint32_t parent; ///< The function that it is written in, which comes before it; 0 for the file's own.
    uint32_t label;
    uint32_t shape, detail; ///< Of all its marks.
    const mark *marks;      ///< NULL if a save has left them out.
    uint32_t mark_count;

    // The rest is for compiled code alone.
    const struct outline *outline;
    Proto *proto;
    const mark_place *places;  ///< By mark.
    const variable *variables; ///< By upvalue.

    /// A save may hold its closures and its frames. Most of Skulk's own Lua has powers that scripts lack, so
    /// a forged save must not be able to run it.
    bool is_restorable;
    bool denies_frames; ///< A save may hold only its closures, since a forged frame could skip one of its
                        ///< checks.

    /// How many closures of it the file's run has left, and the last of those.
    uint32_t closure_count;
    LClosure *closure;
} function_outline;

typedef struct outline {
    uint64_t name;
    bool is_library;             ///< It is of Skulk's own Lua.
    function_outline *functions; ///< The first is the file's own.
    uint32_t count;
    const sort_item *by_address; ///< Of their protos.
} outline;

/// Pushes a userdata with the outline of the compiled file at `chunk`, which it keeps alive.
outline *outline_push(region *region, int chunk, uint64_t name, bool is_library);

/// NULL if the function is from elsewhere.
function_outline *outline_find(const outline *outline, const Proto *proto);

/// The index of the mark of the call at `pc`.
uint32_t outline_find_call(const function_outline *function, int pc);

static inline uint32_t outline_index(const function_outline *function) {
    return (uint32_t)(function - function->outline->functions);
}

/// The name that errors give the function's file.
static inline const char *outline_file(const Proto *proto) {
    return proto->source && getstr(proto->source)[0] == '@' ? getstr(proto->source) + 1 : "?";
}

#endif
