// Parks and wakes threads, by trading stacks with the keeper.
//
// Lua ends every stack with EXTRA_STACK slots beyond `stack_last`, for code that is running. A parked thread
// runs none, so its values fill those too. Each of its frames ends where its values do, until it is woken.
#include "lua/engine/parking.h"

#include "lua/keep/inner.h"

#include <ldo.h>

enum {
    // Enough for a function that waits at once. It is more than EXTRA_STACK, as a stack's size must be.
    LEAST_PARKED_SLOTS = 8,
    // Waking copies the values, which would take too long for a deeper thread.
    MOST_PARKED_SLOTS = 256
};

static ptrdiff_t slots_in_use(const lua_State *thread) {
    return POINTER(thread->top) - POINTER(thread->stack);
}

// The base frame of any other thread has LUA_MINSTACK slots of room.
static bool is_parked(const lua_State *thread) {
    return POINTER(thread->base_ci.top) == POINTER(thread->stack) + 1;
}

// The first slot above the values of a frame.
static StkId end_of_values(const lua_State *thread, const CallInfo *call) {
    return call == thread->ci ? POINTER(thread->top) : POINTER(call->next->func);
}

// How long the stack must be for a frame to run.
static ptrdiff_t slots_to_run(const lua_State *thread, const CallInfo *call) {
    if (!isLua(call)) return end_of_values(thread, call) - POINTER(thread->stack) + LUA_MINSTACK;
    return POINTER(call->func) - POINTER(thread->stack) + 1 + ci_func(call)->p->maxstacksize;
}

// The keeper's stack holds nothing but the nil of its base frame.
static void hand_to_keeper(lua_State *keeper, StkId stack, StkId stack_last) {
    POINTER(keeper->stack) = POINTER(keeper->tbclist) = POINTER(keeper->base_ci.func) = stack;
    POINTER(keeper->top) = POINTER(keeper->base_ci.top) = stack + 1;
    POINTER(keeper->stack_last) = stack_last;
}

static bool resize_keeper(lua_State *keeper, ptrdiff_t size) {
    POINTER(keeper->base_ci.top) = POINTER(keeper->top);
    return luaD_reallocstack(keeper, (int)size, 0);
}

// Moves the thread's values to the keeper's stack, and gives the keeper the thread's. The caller must then
// set the top of each frame.
static void trade_stacks(lua_State *thread, lua_State *keeper) {
    StkId from = POINTER(thread->stack), from_last = POINTER(thread->stack_last);
    StkId to = POINTER(keeper->stack);
    ASSERT(slots_in_use(thread) <= stacksize(keeper) + EXTRA_STACK);
    memcpy(to, from, (size_t)slots_in_use(thread) * sizeof *to);

    POINTER(thread->top) = to + (POINTER(thread->top) - from);
    POINTER(thread->tbclist) = to + (POINTER(thread->tbclist) - from);
    for (UpVal *cell = thread->openupval; cell; cell = cell->u.open.next)
        POINTER(cell->v) = s2v(to + (uplevel(cell) - from));
    for (CallInfo *call = thread->ci; call; call = call->previous)
        POINTER(call->func) = to + (POINTER(call->func) - from);

    POINTER(thread->stack) = to;
    POINTER(thread->stack_last) = POINTER(keeper->stack_last);
    hand_to_keeper(keeper, from, from_last);
}

void parking_park(parking *parking, lua_State *thread) {
    ptrdiff_t needed = slots_in_use(thread);
    if (is_parked(thread) || needed > MOST_PARKED_SLOTS) return;

    // A borrower gets its own stack back, so a track that waits as it did before allocates nothing.
    if (needed < LEAST_PARKED_SLOTS) needed = LEAST_PARKED_SLOTS;
    bool has_own_stack = parking->borrower == thread && stacksize(parking->keeper) + EXTRA_STACK >= needed;
    parking->borrower = NULL;
    if (!has_own_stack && !resize_keeper(parking->keeper, needed - EXTRA_STACK)) return;

    trade_stacks(thread, parking->keeper);
    for (CallInfo *call = thread->ci; call; call = call->previous)
        POINTER(call->top) = end_of_values(thread, call);
    POINTER(thread->base_ci.top) = POINTER(thread->stack) + 1;
}

bool parking_wake(parking *parking, lua_State *thread) {
    if (!is_parked(thread)) return true;

    ptrdiff_t needed = BASIC_STACK_SIZE;
    for (const CallInfo *call = thread->ci; call; call = call->previous) {
        ptrdiff_t slots = slots_to_run(thread, call);
        if (slots > needed) needed = slots;
    }
    if (stacksize(parking->keeper) < needed && !resize_keeper(parking->keeper, needed)) return false;

    trade_stacks(thread, parking->keeper);
    for (CallInfo *call = thread->ci; call; call = call->previous)
        POINTER(call->top) = POINTER(thread->stack) + slots_to_run(thread, call);
    parking->borrower = thread;
    return true;
}

void parking_empty(lua_State *thread) {
    luaF_closeupval(thread, POINTER(thread->stack));
    POINTER(thread->tbclist) = POINTER(thread->stack);
    POINTER(thread->top) = POINTER(thread->stack) + 1;
    thread->ci = &thread->base_ci;
    thread->errfunc = 0;
    thread->status = LUA_OK;
}

bool parking_try_to_empty(lua_State *thread) {
    if (POINTER(thread->tbclist) != POINTER(thread->stack)) return false;

    parking_empty(thread);
    return true;
}
