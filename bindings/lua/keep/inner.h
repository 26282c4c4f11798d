// Lua's inner structs, which only the files of this folder see. It hides how they differ from 5.4.4 to 5.4.8.
//
// The collector runs here only when an allocation fails. That is a full cycle, which moves no stack. So a
// pointer into a stack lasts until that stack grows, but every new object needs an anchor at once.
#ifndef SKULK_LUA_KEEP_INNER_H
#define SKULK_LUA_KEEP_INNER_H

#include "lua/common/stack.h"

#include <ldebug.h>
#include <lfunc.h>
#include <lgc.h>
#include <lobject.h>
#include <lopcodes.h>
#include <lstate.h>
#include <ltable.h>
#include <string.h>

/// A member that points into a stack. From 5.4.5 on, it is a union.
#if LUA_VERSION_RELEASE_NUM >= 50405
#define POINTER(member) ((member).p)
#else
#define POINTER(member) (member)
#endif

/// The value at an index of the running C function's stack.
static inline TValue *inner_at(lua_State *L, int index) {
    return s2v(index > 0 ? POINTER(L->ci->func) + index : POINTER(L->top) + index);
}

static inline void inner_push(lua_State *L, const TValue *value) {
    ASSERT(POINTER(L->top) < POINTER(L->ci->top));
    setobj2s(L, POINTER(L->top), value);
    POINTER(L->top)++;
}

/// `object` must not be an upvalue.
static inline TValue inner_value_of(void *object) {
    TValue value;
    val_(&value).gc = object;
    settt_(&value, (lu_byte)ctb(((GCObject *)object)->tt));
    return value;
}

static inline void inner_push_object(lua_State *L, void *object) {
    TValue value = inner_value_of(object);
    inner_push(L, &value);
}

static inline bool inner_is_cell(const GCObject *object) { return object->tt == LUA_VUPVAL; }

/// What Lua calls an upvalue is here a cell: the one place of a variable that closures share.
static inline TValue *inner_cell_value(const UpVal *cell) { return POINTER(cell->v); }

static inline void inner_set_cell(lua_State *L, UpVal *cell, const TValue *value) {
    setobj(L, inner_cell_value(cell), value);
    luaC_barrier(L, cell, value);
}

/// Pushes a closure whose cells are yet to be given.
static inline LClosure *inner_push_closure(lua_State *L, Proto *proto) {
    LClosure *closure = luaF_newLclosure(L, proto->sizeupvalues);
    closure->p = proto;
    inner_push_object(L, closure);
    return closure;
}

static inline void inner_give_cell(lua_State *L, LClosure *closure, int index, UpVal *cell) {
    closure->upvals[index] = cell;
    luaC_objbarrier(L, closure, cell);
}

/// Makes a cell that holds nil. It pushes a closure without code, which anchors the cell and is good for
/// nothing else.
static inline UpVal *inner_push_cell(lua_State *L) {
    LClosure *anchor = luaF_newLclosure(L, 1);
    inner_push_object(L, anchor);
    luaF_initupvals(L, anchor);
    return anchor->upvals[0];
}

/// Unlike lua_setmetatable, this never gives the table a finalizer. `metatable` may be NULL.
static inline void inner_set_metatable(lua_State *L, Table *table, Table *metatable) {
    table->metatable = metatable;
    if (metatable) luaC_objbarrier(L, table, metatable);
}

/// Steps through a table in Lua's own order, which does not repeat. `position` starts at 0.
static inline bool inner_next(lua_State *L, const Table *table, uint32_t *position, TValue *key,
                              TValue *value) {
    uint32_t array_size = luaH_realasize(table);
    while (*position < array_size) {
        const TValue *item = &table->array[(*position)++];
        if (isempty(item)) continue;
        setivalue(key, (lua_Integer)*position);
        setobj(L, value, item);
        return true;
    }

    while (*position - array_size < (uint32_t)sizenode(table)) {
        const Node *node = gnode(table, (*position)++ - array_size);
        if (isempty(gval(node))) continue;
        getnodekey(L, key, node);
        setobj(L, value, gval(node));
        return true;
    }
    return false;
}

/// Whether the value is a table, a function, a userdata or a thread.
static inline bool inner_has_identity(const TValue *value) { return ttype(value) >= LUA_TTABLE; }

/// A key for maps, for a value that has an identity.
static inline uint64_t inner_address(const TValue *value) {
    return ttislcf(value) ? (uintptr_t)fvalue(value) : (uintptr_t)gcvalue(value);
}

#endif
