// Finds the moment that a step back, or a run backwards, ends at.
#include "lua/debugger/rewind.h"

#include "lua/debugger/stepping.h"

#include <string.h>

// The first moment of a replay is the one before its first step.
enum { FIRST_MOMENT = 1 };

void rewind_begin(rewind_state *rewind, rewind_goal goal, uint64_t now, uint64_t agent) {
    *rewind = (rewind_state){.goal = goal, .end = now, .agent = agent};
}

static void forget_lines(rewind_state *rewind, const lua_State *thread, int least_depth) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < rewind->line_count; i++) {
        passed_line line = rewind->lines[i];
        if (line.thread != thread || line.depth < least_depth) rewind->lines[kept++] = line;
    }
    rewind->line_count = kept;
}

void rewind_forget_thread(rewind_state *rewind, const lua_State *thread) { forget_lines(rewind, thread, 0); }

static bool is_agents_line(const rewind_state *rewind, const place *place) {
    return place->kind == PLACE_LINE && (rewind->agent == 0 || rewind->agent == place->agent.serial);
}

static void remember_line(rewind_state *rewind, const place *place, uint64_t moment) {
    passed_line line = {moment, place->thread, step_depth_of(place->thread)};
    forget_lines(rewind, line.thread, line.depth);

    if (rewind->line_count == MOST_REMEMBERED_LINES) {
        rewind->line_count--;
        memmove(rewind->lines, rewind->lines + 1, rewind->line_count * sizeof line);
    }
    rewind->lines[rewind->line_count++] = line;
    rewind->last_match = moment;
}

// As a step forward does, a step back passes over calls, and stays on its track while that has lines.
static uint64_t find_target(const rewind_state *rewind, const place *end) {
    if (rewind->goal == REWIND_TO_LINE && is_agents_line(rewind, end)) {
        int depth = step_depth_of(end->thread);
        for (uint32_t i = rewind->line_count; i-- > 0;) {
            const passed_line *line = &rewind->lines[i];
            if (line->thread == end->thread && line->depth <= depth) return line->moment;
        }
    }
    return rewind->last_match > 0 ? rewind->last_match : FIRST_MOMENT;
}

skulk_debugger_phase rewind_visit(rewind_state *rewind, const place *place, uint64_t moment,
                                  bool is_breakpoint) {
    if (moment < rewind->end) {
        if (rewind->goal == REWIND_TO_BREAKPOINT && is_breakpoint) rewind->last_match = moment;
        if (rewind->goal == REWIND_TO_LINE && is_agents_line(rewind, place))
            remember_line(rewind, place, moment);
        return SKULK_DEBUGGER_SEEKING;
    }
    if (rewind->goal == REWIND_TO_MOMENT) return SKULK_DEBUGGER_STOPPED;

    rewind_begin(rewind, REWIND_TO_MOMENT, find_target(rewind, place), rewind->agent);
    return SKULK_DEBUGGER_REWINDING;
}
