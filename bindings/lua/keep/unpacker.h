// What the files that read an image share. image.h has the format. The bytes may be forged, so nothing in
// them is trusted, and each function raises a Lua error on what no writer writes.
//
// While an image is read, a light userdata stands for a value that an edit has taken away. It is never left
// where a script could find it.
#ifndef SKULK_LUA_KEEP_UNPACKER_H
#define SKULK_LUA_KEEP_UNPACKER_H

#include "base/bytes.h"
#include "lua/keep/frames.h"
#include "lua/keep/image.h"

/// Where a closure gets one of its upvalues.
typedef struct upvalue_source {
    UpVal *variable;
    uint32_t cell; ///< Without a variable: which of the closure's stored cells it is.
} upvalue_source;

typedef struct unpacked_function {
    matching *matching;
    uint32_t index;   ///< In the saved outline.
    const char *file; ///< NULL for the library.
    uint32_t cell_count;

    const function_outline *present; ///< NULL if it is gone.
    const upvalue_source *sources;   ///< NULL if it is gone, or needs a cell that was not stored.
} unpacked_function;

typedef struct unpacked_object {
    TValue value;
    UpVal *cell; ///< For a cell that a closure may have. Its `value` is then nil.
    image_kind kind;
    bool is_new; ///< It is not a file's.

    void *target;        ///< The table, cell or thread that gets the stored contents; NULL to pass over them.
    census_entry *plain; ///< For IMAGE_PLAIN: its entry, which is to count as unchanged.
} unpacked_object;

/// A frame that has been built, and on which cells may be opened. `thread` is NULL for any other.
typedef struct built_frame {
    lua_State *thread;
    const site_plan *plan;
    ptrdiff_t base;
} built_frame;

typedef struct unpacker {
    lua_State *L;
    region *region;
    skulk_scripts *scripts;
    skulk_keeping *keeping;
    catalogue catalogue;
    reader in;

    int anchors; ///< The index in the stack of a list of all that has been made.
    lua_Integer anchor_count;

    ARRAY(TValue) strings;
    ARRAY(unpacked_function) functions;
    ARRAY(const site_plan *) sites;
    ARRAY(unpacked_object) objects;

    frame_list frames;                  ///< Of the thread that is being read.
    ARRAY(built_frame) built_frames[2]; ///< Of tracks, and of other threads.
} unpacker;

static inline void unpacker_check(const unpacker *unpacker, bool holds) {
    if (!holds || unpacker->in.failed) luaL_error(unpacker->L, "they hold what Skulk never writes");
}

/// After a failure it gives 0, as the other reads do.
static inline uint64_t unpacker_read_number(reader *in) {
    uint64_t number = 0;
    for (int shift = 0; read_check(in, shift < 64); shift += 7) {
        uint8_t byte = read_u8(in);
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return number;
    }
    return 0;
}

/// Reads a number that is less than `end`.
static inline uint32_t unpacker_read_index(unpacker *unpacker, uint32_t end) {
    uint64_t number = unpacker_read_number(&unpacker->in);
    unpacker_check(unpacker, number < end);
    return (uint32_t)number;
}

/// Reads a count of items that each take at least a byte, so that a forged one never asks for much memory.
static inline uint32_t unpacker_read_count(unpacker *unpacker) {
    return unpacker_read_index(unpacker,
                               unpacker->in.left < INT32_MAX ? (uint32_t)unpacker->in.left + 1 : INT32_MAX);
}

/// Pops the value on top, and keeps it alive until the end.
static inline void unpacker_anchor(unpacker *unpacker) {
    lua_rawseti(unpacker->L, unpacker->anchors, ++unpacker->anchor_count);
}

// unpacker_code.c

/// Reads the outlines, the functions and the sites.
void unpacker_read_code(unpacker *unpacker);

// unpacker_values.c

void unpacker_read_strings(unpacker *unpacker);

/// Reads the objects, and then their contents.
void unpacker_read_objects(unpacker *unpacker);

/// Reads a value, and pushes it.
void unpacker_push_value(unpacker *unpacker);

/// The same for a value that a script may find. In place of a lost function it pushes one that fails, and in
/// place of anything else that is lost, nil.
void unpacker_push_found_value(unpacker *unpacker);

// unpacker_threads.c

void unpacker_read_track(unpacker *unpacker, skulk_kept_track *track);
void unpacker_read_coroutine(unpacker *unpacker, lua_State *thread);
void unpacker_read_open_cells(unpacker *unpacker);

#endif
