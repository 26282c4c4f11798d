// A site is a call at which a frame of Lua stands, described apart from its code. A plan says how to stand at
// that site in the present code: where each register's value comes from, and what Lua trusts it to be.
#ifndef SKULK_LUA_KEEP_SITES_H
#define SKULK_LUA_KEEP_SITES_H

#include "lua/keep/matching.h"

typedef struct site_local {
    uint32_t name;
    bool closes; ///< It is a `<close>` variable, or the like in a generic `for`.
} site_local;

/// The frame's values are its locals, and then the temporaries of the expression that the call is in.
typedef struct site {
    uint32_t mark;
    uint32_t line;
    uint32_t temporaries; ///< As in a mark_place.
    uint32_t local_count, value_count;
    const site_local *locals;
} site;

enum { NO_SOURCE = MAXARG_A + 1 };

typedef struct register_plan {
    uint16_t source;  ///< Among the old values. With NO_SOURCE it is nil, and never read.
    const char *name; ///< NULL for a temporary.
    bool is_needed;   ///< The code may read it from here on.
    bool closes;
    bool is_captured;     ///< The code closes a cell that is open on it.
    bool starts_counting; ///< It and the next two are all integers or all floats, for a numeric `for`.
    bool is_constructor;  ///< It is a table, whose list is yet to be filled.
} register_plan;

typedef struct site_plan {
    const site *site;
    const char *place;   ///< "file:line" of the site as it was; NULL if that is not in a script.
    const char *problem; ///< Why a frame cannot go on. Unless it is NULL, the rest is not set.

    Proto *proto;
    int pc;
    uint32_t label;          ///< Of its function.
    uint32_t renamed_callee; ///< If the call has a new name: the label that the next frame must have; or 0.
    uint32_t register_count;
    register_plan *registers;
} site_plan;

/// Describes the call at `pc`. `function` is NULL for code that is from no file.
const site *sites_describe(region *region, const function_outline *function, const Proto *proto, int pc);

/// The name of the local that is the site's value at `index`; NULL for a temporary.
const char *sites_local_name(const Proto *proto, int pc, uint32_t index);

/// Plans a site of code that has not changed.
const site_plan *sites_plan_in_place(region *region, const site *site, Proto *proto, int pc);

/// Plans a site of an old function. `file` names it in messages, and is NULL for Skulk's own Lua.
const site_plan *sites_plan(region *region, const site *site, matching *matching, uint32_t old_function,
                            const char *file);

#endif
