// Saves the members of a struct from one table, so that writing and reading cannot drift apart.
#ifndef SKULK_CROWD_FIELDS_H
#define SKULK_CROWD_FIELDS_H

#include "base/bytes.h"

typedef enum field_kind { FIELD_DOUBLES, FIELD_FLOATS, FIELD_SHORTS, FIELD_INTEGER } field_kind;

typedef struct field {
    field_kind kind;
    size_t offset, size;
} field;

#define FIELD(kind, type, member) \
    { (kind), offsetof(type, member), sizeof(((type *)NULL)->member) }
/// A member that is one double or a vector of them; the same of floats; the same of int16_t; an integer of up
/// to 32 bits.
#define DOUBLES(type, member) FIELD(FIELD_DOUBLES, type, member)
#define FLOATS(type, member) FIELD(FIELD_FLOATS, type, member)
#define SHORTS(type, member) FIELD(FIELD_SHORTS, type, member)
#define INTEGER(type, member) FIELD(FIELD_INTEGER, type, member)

void fields_write(const void *record, const field *fields, size_t count, writer *out);
/// Fails `in` on a number that is not finite, or is far larger than any that a crowd holds.
void fields_read(void *record, const field *fields, size_t count, reader *in);

#endif
