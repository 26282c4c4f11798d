// The objects in agents' fields, as bytes for a save. Tables that are shared, or that hold themselves, come
// back so.
//
// These bytes are part of version 1 of the save format, which is frozen. No constant below may change, and
// none may be derived from an enum or a size elsewhere.
//
// First comes each object, as a value. Then comes each table, in the order of first mention: a u32 count of
// entries, and then a key and a value for each, in the order of guard/keys.h. A value is a u8 tag, and what
// the tag calls for. All numbers are little-endian.
#ifndef SKULK_LUA_ENGINE_PACK_H
#define SKULK_LUA_ENGINE_PACK_H

#include <skulk/engine.h>

/// The tags are ASCII letters, which helps in reading a dump.
typedef enum pack_tag {
    PACK_FALSE = 0x46,           ///< F
    PACK_TRUE = 0x54,            ///< T
    PACK_INTEGER = 0x69,         ///< i, and an i64.
    PACK_FLOAT = 0x66,           ///< f, and an f64.
    PACK_VECTOR = 0x76,          ///< v, and an f64 for each of the level's axes x, y and z.
    PACK_STRING = 0x73,          ///< s, a u32 length, and that many bytes.
    PACK_REPEATED_STRING = 0x53, ///< S, and the u32 number, from 1, of an earlier long string.
    PACK_TABLE = 0x74,           ///< t, and the table's u32 number, from 1.
    PACK_AGENT = 0x61,           ///< a, a u64 serial, and a u32 slot.
    PACK_OBSTACLE = 0x6f,        ///< o, and a u64 serial.
    PACK_HANDLE = 0x68,          ///< h, a u64 id, a u32 length, and that many bytes of its type.
    PACK_WORLD = 0x77,           ///< w
    PACK_UNSTORABLE = 0x3f       ///< A question mark. It stands only in a hash, and is never read.
} pack_tag;

/// A string of at least this many bytes is long: it is numbered, and written only once.
enum { PACK_LONG_STRING = 64 };

/// The engine's `pack`, in pack.c. It fails with SKULK_INVALID for a value that cannot be stored.
skulk_status pack_objects(void *user, skulk_packing *packing, skulk_error *error);

/// The engine's `unpack`, in unpack.c. It fails with SKULK_BAD_DATA for bytes that no writer writes.
skulk_status unpack_objects(void *user, const void *data, size_t size, uint32_t *objects, size_t count,
                            skulk_error *error);

#endif
