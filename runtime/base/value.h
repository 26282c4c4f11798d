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

void value_write(writer *out, const skulk_value *value);
/// Reads a copy, giving its agents the id of `world`. Damaged data fails `in` and gives nil; the result is
/// false only if memory runs out.
bool value_read(const skulk_allocator *memory, reader *in, uint32_t world, skulk_value *out);

/// "a string", "nil" and so on, for messages.
const char *value_kind_name(skulk_kind kind);

#endif
