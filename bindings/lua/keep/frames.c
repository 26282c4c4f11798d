// Reads and writes the stacks and call records of Lua's threads, as ldo.c and lvm.c leave them at a yield.
#include "lua/keep/frames.h"

#include "lua/engine/code.h"
#include "lua/engine/conditions.h"
#include "lua/engine/finding.h"
#include "lua/engine/waiting.h"
#include "lua/guard/blame.h"
#include "lua/guard/replacements.h"
#include "lua/keep/operands.h"

#include <limits.h>

// How many values `find_point` has on its stack while it waits.
enum { POINT_VALUE_COUNT = 4 };

static lua_KFunction continuation_of(frame_kind kind) {
    switch (kind) {
    case FRAME_TRACK: return code_finish_function;
    case FRAME_PCALL:
    case FRAME_XPCALL: return replacements_finish_pcall;
    case FRAME_WAIT: return waiting_return_result;
    case FRAME_PATH: return waiting_return_path;
    case FRAME_POINT: return finding_return_point;
    default: return NULL;
    }
}

static bool is_innermost_kind(frame_kind kind) { return kind >= FRAME_YIELD; }

// Viewing

static bool is_condition(lua_State *L, const TValue *value) {
    if (!ttisfulluserdata(value)) return false;

    inner_push(L, value);
    bool is_one = conditions_to_condition(L, -1) != NULL;
    lua_pop(L, 1);
    return is_one;
}

static const char *view_c_frame(lua_State *L, const lua_State *thread, const CallInfo *call,
                                frame_view *view) {
    view->kind = FRAME_TRACK;
    while (view->kind < FRAME_KINDS && continuation_of(view->kind) != call->u.c.k) view->kind++;
    if (view->kind == FRAME_KINDS) return "inside a function that is written in C";
    if (getcistrecst(call) != LUA_OK) return "inside a __close handler";

    if (view->kind == FRAME_PCALL && call->u.c.ctx != 0) view->kind = FRAME_XPCALL;
    if (view->kind == FRAME_XPCALL) view->value_count = 1;
    if (view->kind == FRAME_POINT) view->value_count = POINT_VALUE_COUNT;
    if (view->kind == FRAME_WAIT && view->values < POINTER(thread->top))
        view->value_count = is_condition(L, s2v(view->values));
    return NULL;
}

static const char *view_lua_frame(const CallInfo *call, frame_view *view) {
    Proto *proto = clLvalue(view->function)->p;
    view->proto = proto;
    view->pc = (int)(call->u.l.savedpc - proto->code) - 1;
    if (!proto->lineinfo) return "inside bytecode that has been stripped";

    OpCode code = GET_OPCODE(proto->code[view->pc]);
    int callee = operands_callee(proto->code[view->pc]);
    if (callee < 0)
        return code == OP_CLOSE || code == OP_RETURN ? "inside a __close handler" : "inside a metamethod";
    view->value_count = (uint32_t)callee;

    if (proto->is_vararg) {
        view->vararg_count = (uint32_t)call->u.l.nextraargs;
        view->varargs = POINTER(call->func) - view->vararg_count;
    }
    return NULL;
}

const char *frames_view(region *region, lua_State *thread, frame_view_list *views) {
    views->count = 0;
    if (thread->status != LUA_YIELD) return "in a thread that a script has ended";

    for (const CallInfo *call = &thread->base_ci; call != thread->ci;) {
        call = call->next;
        frame_view view = {.is_tail_call = call->callstatus & CIST_TAIL,
                           .function = s2v(POINTER(call->func)),
                           .values = POINTER(call->func) + 1};
        const char *problem =
            isLua(call) ? view_lua_frame(call, &view) : view_c_frame(region->L, thread, call, &view);
        if (!problem && is_innermost_kind(view.kind) != (call == thread->ci)) problem = "inside a hook";
        if (problem) return problem;
        region_push(region, views, view);
    }
    return NULL;
}

void frames_list_open_cells(region *region, const lua_State *thread, const frame_view_list *views,
                            open_cell_list *cells) {
    // Lua lists them from the innermost out.
    uint32_t first = cells->count;
    uint32_t frame = views->count - 1;
    for (UpVal *cell = thread->openupval; cell; cell = cell->u.open.next) {
        while (views->items[frame].values > uplevel(cell)) frame--;
        region_push(region, cells,
                    (open_cell){cell, frame, (uint32_t)(uplevel(cell) - views->items[frame].values)});
    }

    for (uint32_t end = cells->count; first + 1 < end; first++, end--) {
        open_cell swapped = cells->items[first];
        cells->items[first] = cells->items[end - 1];
        cells->items[end - 1] = swapped;
    }
}

// Checking

static bool has_right_values(const frame *frame) {
    switch (frame->kind) {
    case FRAME_LUA: return frame->value_count == frame->plan->site->value_count;
    case FRAME_XPCALL: return frame->value_count == 1;
    case FRAME_WAIT: return frame->value_count <= 1;
    case FRAME_POINT: return frame->value_count == POINT_VALUE_COUNT;
    default: return frame->value_count == 0;
    }
}

bool frames_are_in_order(const frame_list *frames, bool is_track) {
    for (uint32_t i = 0; i < frames->count; i++) {
        const frame *frame = &frames->items[i];
        if ((frame->kind == FRAME_TRACK) != (is_track && i == 0)) return false;
        if (is_innermost_kind(frame->kind) != (i + 1 == frames->count)) return false;
        if (!is_track && frame->kind > FRAME_YIELD) return false;
        if (!has_right_values(frame)) return false;
    }
    return frames->count > 0;
}

// NULL if the register is to be nil.
static const TValue *register_value(lua_State *L, const frame *frame, uint32_t index) {
    uint16_t source = frame->plan->registers[index].source;
    const TValue *value = source == NO_SOURCE ? NULL : inner_at(L, frames_value_index(frame, source));
    return value && !ttislightuserdata(value) ? value : NULL;
}

// A generic `for` has such a variable too, but it seldom holds anything.
static bool drops_value_to_close(lua_State *L, const frame *frame) {
    const site_plan *plan = frame->plan;
    for (uint32_t i = 0; i < plan->site->local_count; i++) {
        if (!plan->site->locals[i].closes || !lua_toboolean(L, frames_value_index(frame, i))) continue;

        uint32_t target = 0;
        while (target < plan->register_count && plan->registers[target].source != i) target++;
        if (target == plan->register_count) return true;
    }
    return false;
}

static const char *problem_of_lua_frame(region *region, const frame *frame) {
    const site_plan *plan = frame->plan;
    const TValue *function = inner_at(region->L, frame->function);
    ASSERT(plan);
    if (plan->problem) return plan->problem;
    if (!ttisLclosure(function) || clLvalue(function)->p != plan->proto)
        return "its function now uses a local from further out, which it has no value for";
    if (drops_value_to_close(region->L, frame)) return "a <close> variable round its wait is gone";

    for (uint32_t i = 0; i < plan->register_count; i++) {
        const register_plan *planned = &plan->registers[i];
        if (!planned->is_needed || register_value(region->L, frame, i)) continue;
        if (!planned->name) return "a value that it was working with is gone from its file";
        return region_format(region, "what its local \"%s\" held is gone from its file", planned->name);
    }
    return NULL;
}

static const char *problem_of_frame(region *region, const frame *frame) {
    if (frame->kind == FRAME_LUA) return problem_of_lua_frame(region, frame);

    for (uint32_t i = 0; i < frame->value_count; i++)
        if (ttislightuserdata(inner_at(region->L, frames_value_index(frame, i))))
            return "what it waits for is gone from its file";
    return NULL;
}

// A call under a new name is still the same one only if it was in the function that now has that name.
static bool has_lost_its_call(const frame_list *frames, uint32_t index) {
    const site_plan *plan = frames->items[index].plan;
    if (!plan || !plan->renamed_callee) return false;

    const site_plan *callee = index + 1 < frames->count ? frames->items[index + 1].plan : NULL;
    return !callee || (!callee->problem && callee->label != plan->renamed_callee);
}

const char *frames_find_problem(region *region, const frame_list *frames) {
    const char *place = NULL;
    const char *problem = NULL;
    for (uint32_t i = 0; i < frames->count && !(problem && place); i++) {
        const frame *frame = &frames->items[i];
        if (frame->plan && frame->plan->place) place = frame->plan->place;
        if (!problem && has_lost_its_call(frames, i)) problem = "its wait is gone";
        if (!problem) problem = problem_of_frame(region, frame);
    }
    return problem && place ? region_format(region, "%s: %s", place, problem) : problem;
}

static bool is_counting_state(lua_State *L, const frame *frame, uint32_t first) {
    enum { STATE_COUNT = 3 };
    const TValue *counter = register_value(L, frame, first);
    if (!counter || !ttisnumber(counter) || first + STATE_COUNT > frame->plan->register_count) return false;

    for (uint32_t i = first + 1; i < first + STATE_COUNT; i++) {
        const TValue *value = register_value(L, frame, i);
        if (!value || ttypetag(value) != ttypetag(counter)) return false;
    }
    return true;
}

bool frames_are_sound(lua_State *L, const frame_list *frames) {
    for (const frame *frame = frames->items; frame < frames->items + frames->count; frame++) {
        for (uint32_t i = 0; frame->kind == FRAME_LUA && i < frame->plan->register_count; i++) {
            const register_plan *planned = &frame->plan->registers[i];
            if (planned->starts_counting && !is_counting_state(L, frame, i)) return false;
            if (planned->is_constructor && !ttistable(register_value(L, frame, i))) return false;
        }
    }
    return true;
}

// Building

// The slots below a function of Lua that takes `...`: where it was called, its parameters, and its varargs.
static uint32_t slots_below(const frame *frame) {
    const Proto *proto = frame->plan->proto;
    return proto->is_vararg ? 1 + proto->numparams + frame->vararg_count : 0;
}

// The slots from where the frame's function was called to where it calls the next.
static size_t slots_of(const frame *frame) {
    enum { MOST_OF_PROTECTED_CALL = 2 };
    if (frame->kind == FRAME_LUA) return slots_below(frame) + 1 + frame->plan->register_count;
    return 1 + (is_innermost_kind(frame->kind) ? frame->value_count : MOST_OF_PROTECTED_CALL);
}

static void reserve_slots(lua_State *L, lua_State *thread, size_t count) {
    size_t used = (size_t)(POINTER(thread->top) - POINTER(thread->stack));
    if (count >= LUAI_MAXSTACK) luaL_error(L, "a track's stack is too deep");
    if (count > used && !lua_checkstack(thread, (int)(count - used))) stack_raise_no_memory(L);
}

void frames_reserve(lua_State *L, lua_State *thread, const frame_list *frames) {
    size_t used = 1;
    size_t needed = 0;
    for (const frame *frame = frames->items; frame < frames->items + frames->count; frame++) {
        size_t room = frame->kind == FRAME_LUA ? slots_below(frame) + 1 + frame->plan->proto->maxstacksize
                                               : slots_of(frame) + LUA_MINSTACK;
        if (used + room > needed) needed = used + room;
        used += slots_of(frame);

        if (frame->kind != FRAME_XPCALL) continue;
        lua_pushvalue(L, frames_value_index(frame, 0));
        replacements_wrap_handler(L);
        lua_replace(L, frames_value_index(frame, 0));
    }
    reserve_slots(L, thread, needed);

    // Lua adds a record after the present one. A thread that has been running has all its records already.
    CallInfo *present = thread->ci;
    CallInfo *call = &thread->base_ci;
    for (uint32_t i = 0; i < frames->count; i++) {
        thread->ci = call;
        call = call->next ? call->next : luaE_extendCI(thread);
    }
    thread->ci = present;
}

// `value` may be NULL, for nil.
static void append(lua_State *thread, const TValue *value) {
    TValue *slot = s2v(POINTER(thread->top)++);
    if (value && !ttislightuserdata(value)) {
        setobj(thread, slot, value);
    } else {
        setnilvalue(slot);
    }
}

static void append_function(lua_State *thread, lua_CFunction function) {
    setfvalue(s2v(POINTER(thread->top)), function);
    POINTER(thread->top)++;
}

// As luaF_newtbcupval for the top value, but it does not look for the metamethod, which may come later.
static void mark_to_be_closed(lua_State *thread) {
    StkId slot = POINTER(thread->top) - 1;
    if (l_isfalse(s2v(slot))) return;

    while (slot - POINTER(thread->tbclist) > USHRT_MAX) {
        POINTER(thread->tbclist) += USHRT_MAX;
        POINTER(thread->tbclist)->tbclist.delta = 0;
    }
    slot->tbclist.delta = (unsigned short)(slot - POINTER(thread->tbclist));
    POINTER(thread->tbclist) = slot;
}

static void build_lua_frame(lua_State *L, lua_State *thread, frame *frame) {
    const site_plan *plan = frame->plan;
    CallInfo *call = thread->ci;
    if (plan->proto->is_vararg) {
        // A return hook looks for the function where it was called. The parameters' first slots are dead.
        append(thread, inner_at(L, frame->function));
        for (int i = 0; i < plan->proto->numparams; i++) append(thread, NULL);
        for (int i = 1; i <= (int)frame->vararg_count; i++) append(thread, inner_at(L, frame->function + i));
    }

    POINTER(call->func) = POINTER(thread->top);
    append(thread, inner_at(L, frame->function));
    POINTER(call->top) = POINTER(thread->top) + plan->proto->maxstacksize;
    frame->base = POINTER(thread->top) - POINTER(thread->stack);

    for (uint32_t i = 0; i < plan->register_count; i++) {
        append(thread, register_value(L, frame, i));
        if (plan->registers[i].closes) mark_to_be_closed(thread);
    }

    call->u.l.savedpc = plan->proto->code + plan->pc + 1;
    call->u.l.trap = 1;
    call->u.l.nextraargs = (int)frame->vararg_count;
}

// It stands in a frame whose own function has no name in a save. Only its continuation ever runs.
static int nameless_function(lua_State *L) { return luaL_error(L, "this function cannot be called"); }

static ptrdiff_t offset_of(const lua_State *thread, StkId slot) {
    return (const char *)slot - (const char *)POINTER(thread->stack);
}

// What lua_pcallk leaves, with the stacks of engine/code.c and guard/replacements.c.
static void build_protected_call(lua_State *thread, frame_kind kind) {
    CallInfo *call = thread->ci;
    if (kind == FRAME_TRACK) {
        append_function(thread, blame_handler_with_traceback);
    } else {
        setbtvalue(s2v(POINTER(thread->top)));
        POINTER(thread->top)++;
    }

    call->callstatus |= CIST_YPCALL | CIST_OAH;
    call->u.c.old_errfunc = thread->errfunc;
    call->u2.funcidx = (int)offset_of(thread, POINTER(thread->top));
    thread->errfunc = kind == FRAME_PCALL ? 0 : offset_of(thread, POINTER(call->func) + 1);
}

static void build_c_frame(lua_State *L, lua_State *thread, const frame *frame) {
    CallInfo *call = thread->ci;
    const TValue *function = inner_at(L, frame->function);
    POINTER(call->func) = POINTER(thread->top);
    if (ttisCclosure(function) || ttislcf(function))
        append(thread, function);
    else
        append_function(thread, nameless_function);
    for (uint32_t i = 0; i < frame->value_count; i++)
        append(thread, inner_at(L, frames_value_index(frame, i)));

    call->callstatus |= CIST_C;
    call->u.c.k = continuation_of(frame->kind);
    call->u.c.ctx = frame->kind == FRAME_XPCALL;
    if (!is_innermost_kind(frame->kind)) build_protected_call(thread, frame->kind);
    POINTER(call->top) = POINTER(thread->top) + LUA_MINSTACK;
}

// Sets what a call's record has from its caller, which is NULL for the first.
static void begin_call(CallInfo *call, const frame *frame, const struct frame *caller) {
    call->nresults = caller && caller->kind == FRAME_TRACK ? 1 : LUA_MULTRET;
    call->callstatus = frame->is_tail_call ? CIST_TAIL : 0;

    // Lua enters its interpreter afresh for all but a plain call from Lua.
    bool is_plain_call = false;
    if (caller && caller->kind == FRAME_LUA) {
        Instruction instruction = caller->plan->proto->code[caller->plan->pc];
        OpCode code = GET_OPCODE(instruction);
        if (code != OP_TAILCALL) call->nresults = (short)(GETARG_C(instruction) - (code == OP_CALL));
        is_plain_call = code != OP_TFORCALL;
    }
    if (frame->kind == FRAME_LUA && !is_plain_call) call->callstatus |= CIST_FRESH;
}

void frames_build(lua_State *L, lua_State *thread, const frame_list *frames) {
    luaF_closeupval(thread, POINTER(thread->stack));
    POINTER(thread->tbclist) = POINTER(thread->stack);
    POINTER(thread->top) = POINTER(thread->stack) + 1;
    thread->ci = &thread->base_ci;
    thread->errfunc = 0;
    thread->oldpc = 0;
    thread->status = LUA_YIELD;

    for (uint32_t i = 0; i < frames->count; i++) {
        frame *frame = &frames->items[i];
        thread->ci = thread->ci->next;
        begin_call(thread->ci, frame, i > 0 ? frame - 1 : NULL);
        if (frame->kind == FRAME_LUA)
            build_lua_frame(L, thread, frame);
        else
            build_c_frame(L, thread, frame);
        ASSERT(POINTER(thread->ci->top) <= POINTER(thread->stack_last));
    }
}

void frames_build_remains(lua_State *L, lua_State *thread, const frame_list *frames) {
    for (const frame *frame = frames->items; frame < frames->items + frames->count; frame++) {
        for (uint32_t i = 0; frame->kind == FRAME_LUA && i < frame->plan->site->local_count; i++) {
            if (!frame->plan->site->locals[i].closes) continue;

            reserve_slots(L, thread, (size_t)lua_gettop(thread) + LUA_MINSTACK);
            append(thread, inner_at(L, frames_value_index(frame, i)));
            mark_to_be_closed(thread);
        }
    }
}

void frames_open_cell(lua_State *thread, const site_plan *plan, ptrdiff_t base, uint32_t index, UpVal *cell) {
    uint32_t target = 0;
    while (target < plan->register_count && plan->registers[target].source != index) target++;
    if (target == plan->register_count || !plan->registers[target].is_captured || upisopen(cell)) return;

    // The list goes by falling slot, and only cells of the same frame can come before this one.
    StkId slot = POINTER(thread->stack) + base + target;
    UpVal **link = &thread->openupval;
    for (int passed = 0; *link && uplevel(*link) >= slot; link = &(*link)->u.open.next)
        if (uplevel(*link) == slot || passed++ > MAXARG_A) return;

    POINTER(cell->v) = s2v(slot);
    cell->u.open.next = *link;
    cell->u.open.previous = link;
    if (*link) (*link)->u.open.previous = &cell->u.open.next;
    *link = cell;

    // The collector wants no open cell black, and a list of the threads that have any.
    cell->marked = (lu_byte)(cell->marked & ~bitmask(BLACKBIT));
    if (!isintwups(thread)) {
        thread->twups = G(thread)->twups;
        G(thread)->twups = thread;
    }
}
