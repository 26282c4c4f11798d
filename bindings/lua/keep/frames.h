// Takes a suspended thread apart into frames, and builds one from frames. A reload does both to one thread; a
// save does the first, and a load the second.
//
// Of a frame, only its values and its site are believed. All else that Lua keeps, such as where its registers
// lie and how many results its caller wants, follows from the present code.
#ifndef SKULK_LUA_KEEP_FRAMES_H
#define SKULK_LUA_KEEP_FRAMES_H

#include "lua/keep/sites.h"

/// Saves hold these numbers.
typedef enum frame_kind {
    FRAME_LUA,
    FRAME_TRACK, ///< The call that a track starts with.
    FRAME_PCALL,
    FRAME_XPCALL, ///< Its one value is the script's message handler.

    // A thread ends with one of these, and has none elsewhere.
    FRAME_YIELD,
    FRAME_WAIT, ///< It has one value if it waits for a condition.
    FRAME_PATH,
    FRAME_POINT,
    FRAME_KINDS
} frame_kind;

/// A frame of a live thread. Its pointers last until that thread's stack changes.
typedef struct frame_view {
    frame_kind kind;
    bool is_tail_call;
    const TValue *function;
    Proto *proto; ///< This and the next two are for FRAME_LUA.
    int pc;
    uint32_t vararg_count;
    uint32_t value_count;
    StkId values, varargs;
} frame_view;

typedef ARRAY(frame_view) frame_view_list;

/// Lists the frames of a suspended thread, from the outermost in. If one cannot be described, it gives where
/// that waits, in words such as "inside a metamethod"; and else NULL.
const char *frames_view(region *region, lua_State *thread, frame_view_list *views);

static inline const TValue *frames_value(const frame_view *view, uint32_t index) {
    const TValue *value = s2v(view->values + index);
    return view->kind == FRAME_XPCALL ? &clCvalue(value)->upvalue[0] : value;
}

/// A frame to build. Its function, its varargs and its values are on the region's stack, in that order.
typedef struct frame {
    frame_kind kind;
    bool is_tail_call;
    const site_plan *plan; ///< For FRAME_LUA.
    int function;          ///< An index in the stack.
    uint32_t vararg_count, value_count;
    ptrdiff_t base; ///< Once it is built: the place of its first register in the thread's stack.
} frame;

typedef ARRAY(frame) frame_list;

/// The value of the frame at `index`, as its site numbers them.
static inline int frames_value_index(const frame *frame, uint32_t index) {
    return frame->function + 1 + (int)(frame->vararg_count + index);
}

/// Whether the frames are in an order that a track, or else a script's own coroutine, can have.
bool frames_are_in_order(const frame_list *frames, bool is_track);

/// Gives "file:line: why" if a frame cannot go on, and else NULL. A light userdata stands for a value that an
/// edit has taken away.
const char *frames_find_problem(region *region, const frame_list *frames);

/// Whether the values are what Lua's instructions trust them to be. The frames must have no problem.
bool frames_are_sound(lua_State *L, const frame_list *frames);

/// Gives the thread room for the frames. It is the only step of building that can fail.
void frames_reserve(lua_State *L, lua_State *thread, const frame_list *frames);

/// Makes the thread one that is suspended in these frames. The cells that were open on it are closed.
void frames_build(lua_State *L, lua_State *thread, const frame_list *frames);

/// Gives a new thread only the `<close>` variables of frames that cannot go on, so that those can be closed.
void frames_build_remains(lua_State *L, lua_State *thread, const frame_list *frames);

/// A cell that is open on a local.
typedef struct open_cell {
    UpVal *cell;
    uint32_t frame, index;
} open_cell;

typedef ARRAY(open_cell) open_cell_list;

/// Appends those of a thread whose frames these are, from the outermost in.
void frames_list_open_cells(region *region, const lua_State *thread, const frame_view_list *views,
                            open_cell_list *cells);

/// Opens a closed cell on the local that the frame's site had at `index`. It stays closed if the present code
/// would never close it. Open a thread's cells from the outermost in.
void frames_open_cell(lua_State *thread, const site_plan *plan, ptrdiff_t base, uint32_t index, UpVal *cell);

#endif
