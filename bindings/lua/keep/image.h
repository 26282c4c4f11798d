// An image is the scripts' state as bytes for a save: the objects in fields, the tracks' threads, and
// whatever has changed in the files' own objects. It holds no code. A closure is the place of its function in
// an outline, and a frame is a site.
//
// Saves hold images, so no number below may change. A `number` is an unsigned varint, with seven bits to a
// byte and the lowest first. A list is a number, and that many items. In order, an image has these
// lists, with these items:
//
// - Modules, in the order of running: a text, a u64 fingerprint, and a u8 that is 1 for a root.
// - Strings: a list of bytes.
// - Outlines: a u64 name, a text or NULL for the file, and a list of functions. Each has its parent's number,
//   a u32 label, shape and detail, and a list of marks: a u32 kind and two u16.
// - Functions: the numbers of an outline and a function in it, and a list of the u32 names of its cells.
// - Sites: the numbers of a function, a mark and a line; u32 temporaries; the number of values; and a list of
//   locals, each a u32 name and a u8 that is 1 if it closes.
// - Objects: a u8 with an image_kind in its low half and an image_origin in its high one; a u64 name unless
//   it was made in play; and what its kind calls for, which can name earlier objects.
// - Contents: no count, but an item for each table, cell and coroutine among the objects.
// - Roots: no count, but a value for each of the core's objects, and then for each of its codes.
// - Tracks: no count, but a thread for each of the core's tracks.
// - Shown: first the last number that `tostring` has given. An object's number, and its own as a value.
// - Orders: a table's number, and the order that `next` keeps for it, as a value.
// - Ages: an object's number. The oldest comes first.
// - Open cells: the numbers of a frame, a local and a cell. A track's frames count 0, 2, 4, and others 1, 3.
//
// A table has its metatable; the sizes of its array, its list and the rest; its list; and its pairs. A cell's
// contents are a value, and a coroutine's an image_status and what that calls for. A thread is two numbers of
// its hook, and a list of frames. A frame is a u8 of its frame_kind, plus IMAGE_TAIL_CALL; for Lua the number
// of its site and else that of its values; the number of its varargs; and its function, its varargs and its
// values.
#ifndef SKULK_LUA_KEEP_IMAGE_H
#define SKULK_LUA_KEEP_IMAGE_H

#include "lua/engine/scripts.h"
#include "lua/keep/catalogue.h"

/// A value is one of these as a u8, and what that calls for.
typedef enum image_tag {
    IMAGE_NIL,
    IMAGE_FALSE,
    IMAGE_TRUE,
    IMAGE_INTEGER,  ///< A number, whose lowest bit is the sign.
    IMAGE_FLOAT,    ///< An f64.
    IMAGE_STRING,   ///< Its number.
    IMAGE_OBJECT,   ///< Its number.
    IMAGE_AGENT,    ///< Its serial and its slot.
    IMAGE_OBSTACLE, ///< Its serial.
    IMAGE_WORLD,
    IMAGE_VECTOR, ///< A u8 of its form, and three f64.
    IMAGE_HANDLE, ///< A u64 id, and its type as a text.
    IMAGE_LOST    ///< What cannot be stored, where it is not needed.
} image_tag;

typedef enum image_kind {
    IMAGE_NAMED, ///< Nothing but its name is stored.
    IMAGE_TABLE,
    IMAGE_CELL,
    IMAGE_COROUTINE,
    IMAGE_CLOSURE,    ///< If it has a name, its build. The numbers of its function, and of each of its cells.
    IMAGE_CONDITION,  ///< A list of values, as engine/conditions.h takes them apart.
    IMAGE_KEY_VECTOR, ///< A vector that is a table's key. It is stored as after IMAGE_VECTOR.
    IMAGE_HOST_FUNCTION, ///< Two values: its name, and its type or nil.
    IMAGE_MATCHES,       ///< The iterator of `gmatch`, and its upvalues.
    IMAGE_LOST_FUNCTION  ///< One whose code a reload has taken away.
} image_kind;

typedef enum image_origin {
    IMAGE_MADE_IN_PLAY,
    IMAGE_AS_MADE, ///< It is as its file made it. What is stored is used only if it has no counterpart.
    IMAGE_CHANGED, ///< What is stored replaces what its file has made, unless that has been edited.
    IMAGE_PLAIN    ///< The same for a cell that is as its file made it, and holds a number or a boolean.
} image_origin;

typedef enum image_status {
    IMAGE_ENDED,
    IMAGE_FAILED,    ///< Its error.
    IMAGE_UNSTARTED, ///< Its function.
    IMAGE_SUSPENDED  ///< A thread.
} image_status;

enum { IMAGE_ORIGIN_SHIFT = 4, IMAGE_TAIL_CALL = 1 << 7, IMAGE_MATCHES_UPVALUES = 4 };

/// The C function of every closure that stands for one whose code is gone.
int image_call_lost_function(lua_State *L);

/// Each of these three does what the skulk_keeper's function of its name does.
skulk_status image_pack(void *user, skulk_keeping *keeping, skulk_error *error);
skulk_status image_prepare(void *user, const void *data, size_t size, skulk_error *error);
skulk_status image_unpack(void *user, const void *data, size_t size, skulk_keeping *keeping,
                          skulk_error *error);

#endif
