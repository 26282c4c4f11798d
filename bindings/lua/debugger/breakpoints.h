// The client's breakpoints. They name files, lines and states, and hold nothing of Lua's, so they outlast
// reloads and worlds.
#ifndef SKULK_LUA_DEBUGGER_BREAKPOINTS_H
#define SKULK_LUA_DEBUGGER_BREAKPOINTS_H

#include "base/array.h"
#include "lua/debugger/messages.h"
#include "lua/debugger/place.h"
#include "lua/debugger/script_paths.h"

typedef enum hit_rule { HITS_FROM, HITS_AFTER, HITS_UP_TO, HITS_BEFORE, HITS_EXACTLY, HITS_EVERY } hit_rule;

typedef struct breakpoint {
    int id;
    int line;          ///< 0 for one on a state.
    char *state;       ///< "Chase", "orc.Chase" or "*"; or NULL.
    char *condition;   ///< May be NULL.
    char *log_message; ///< Set if it prints in place of stopping.

    hit_rule rule; ///< With `wanted_hits`, it says which hits count. Zeroed, all do.
    int64_t wanted_hits;
    int64_t hits;
} breakpoint;

typedef ARRAY(breakpoint) breakpoint_array;

typedef struct file_breakpoints {
    script_path path;
    breakpoint_array breakpoints; ///< Never empty.
} file_breakpoints;

/// A zeroed one has none.
typedef struct breakpoint_list {
    ARRAY(file_breakpoints) files;
    breakpoint_array states;
    bool stops_on_faults;
    int last_id;
} breakpoint_list;

void breakpoints_free(skulk_debugger *debugger);

/// The requests setBreakpoints, setFunctionBreakpoints and setExceptionBreakpoints.
request_handler breakpoints_set_lines, breakpoints_set_states, breakpoints_set_faults;

/// For a new world, or a new folder: matches the files again, and counts hits from 0.
void breakpoints_start_afresh(skulk_debugger *debugger);

/// Whether the script of this name has a breakpoint in this range of lines. NULL stands for any script.
bool breakpoints_are_within(const breakpoint_list *list, const char *name, int first_line, int last_line);

/// The client's path for the script of this name; NULL if it has no breakpoint there.
const char *breakpoints_path_of(const breakpoint_list *list, const char *name);

/// Tests the breakpoints of a place that the run has come to, counts their hits, and prints their messages.
stop_cause breakpoints_visit(skulk_debugger *debugger, const place *place);

#endif
