// Values that own their memory. A copy keeps all of its strings and tables in one block.
#ifndef SKULK_BASE_VALUE_H
#define SKULK_BASE_VALUE_H

#include "base/bytes.h"

enum { VALUE_MOST_DEPTH = 32, VALUE_MOST_BYTES = 16 << 20 };

/// Checks `value`, which may come from a host, and copies it. `what` names it in messages.
skulk_status value_copy(const skulk_allocator *memory, const skulk_value *value, const char *what,
                        skulk_value *out, skulk_error *error);
/// Frees a copy, and leaves nil.
void value_free(const skulk_allocator *memory, skulk_value *copy);
/// The size of the block that a copy holds.
size_t value_size(const skulk_value *copy);

// Saves and baked levels encode a value as a u8 tag, and then:
//
// | Tag | Kind    | Bytes                                                         |
// |-----|---------|---------------------------------------------------------------|
// | 0   | nil     | None.                                                         |
// | 1   | boolean | A u8.                                                         |
// | 2   | integer | An i64.                                                       |
// | 3   | number  | An f64 that is not NaN.                                       |
// | 4   | string  | A u32 length, and that many bytes.                            |
// | 5   | point   | Three finite f64.                                             |
// | 6   | agent   | A u64 serial and a u32 slot.                                  |
// | 7   | table   | A u32 count, and that many keys, none nil, each with its value. |
// | 8   | object  | A u32. An object is never inside a table.                     |
// | 9   | handle  | A u8 length, that many bytes of its type, and a u64 id.       |

/// A value that has been checked, and is still in a file's bytes.
typedef struct encoded_value {
    reader bytes;
    bool has_block; ///< It is a string, a table or a handle.
    size_t block_size;
} encoded_value;

void value_write(writer *out, const skulk_value *value);

/// Checks the next value, and steps over it. Damaged data fails `in`, and the result must then not be used.
encoded_value value_scan(reader *in);
/// Makes a copy, and gives its agents the id of `world`. False, with nil, if memory runs out.
bool value_decode(const skulk_allocator *memory, const encoded_value *encoded, uint32_t world,
                  skulk_value *out);
/// Scans and decodes. Damaged data fails `in` and gives nil; the result is false only if memory runs out.
bool value_read(const skulk_allocator *memory, reader *in, uint32_t world, skulk_value *out);

/// Whether two handles name one object.
bool value_handles_are_equal(const skulk_value *a, const skulk_value *b);

/// "a string", "nil" and so on, for messages.
const char *value_kind_name(skulk_kind kind);

#endif
